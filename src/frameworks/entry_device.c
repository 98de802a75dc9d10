#include "frameworks/framer.h"
#include "frameworks/rooms.h"
#include "frameworks/skeleton.h"
#include "infer/waist.h"

static term *frame_device_preparer(const framer *f)
{
    engine *e = f->engine;
    term *inputs = framer_arrays(f, PARAMETER_INPUT), *none = term_list(NULL, 0);
    term *name = framer_suffix(DEVICE_PREPARE), *all = framer_parameters(f, true);
    term *on_device = CALL(e, "device-parameters", all), *ending = term_symbol("preparation");
    term *body = CALL(e, "admitted-on-device", inputs, none, none,
                      CALL(e, "in-new-handle", framer_plan(f, rooms_allocate).body), ending);
    return FORM(
        W_DO,
        SKELETON("device-prepare-prototypes", HOLE("others", framer_prepare_prototypes(f)),
                 HOLE("name", name), HOLE("parameters", on_device)),
        framer_handle_struct(f), framer_function("int", name, on_device, framer_checked(f, body)),
        framer_main_function(f, CALL(e, "through-device", name, all, inputs, none, none, ending)),
        CALL(e, "release-function", f->handle->arrays));
}

static term *frame_device_kernel(const framer *f)
{
    engine *e = f->engine;
    if (f->prepared)
        return frame_device_preparer(f);
    scratch_plan plan = framer_plan(f, rooms_allocate);
    term *inputs = framer_arrays(f, PARAMETER_INPUT), *outputs = framer_arrays(f, PARAMETER_OUTPUT);
    term *name = framer_suffix(DEVICE), *all = framer_parameters(f, true);
    term *on_device = CALL(e, "device-parameters", all), *ending = term_symbol("call");
    term *declarations = SKELETON("device-prototypes", HOLE("others", framer_prototypes(f, NULL)),
                                  HOLE("name", name), HOLE("parameters", on_device),
                                  HOLE("size-name", framer_suffix(DEVICE_SCRATCH_SIZE)),
                                  HOLE("size-parameters", framer_parameters(f, false)));
    term *body = f->handle ? CALL(e, "on-device-of-handle", plan.body) : plan.body;
    body = CALL(e, "admitted-on-device", inputs, outputs, framer_counts(f), body, ending);
    body = framer_checked(
        f, framer_with_handle(f, "with-handle-on-device", framer_reading_handle(f, body)));
    term *through = CALL(e, "through-device", name, all, inputs, outputs, framer_counts(f), ending);
    return FORM(W_DO, declarations, framer_function("int", name, on_device, body),
                framer_main_function(f, framer_with_handle(f, "with-handle", through)),
                framer_size_function(f, DEVICE_SCRATCH_SIZE, &plan),
                framer_size_function(f, SCRATCH_SIZE, &(scratch_plan){.bytes = term_integer(0)}),
                framer_message_function(f));
}

term *entry_frame_device_kernels(engine *e, term *program)
{
    return framer_each(e, program, frame_device_kernel);
}
