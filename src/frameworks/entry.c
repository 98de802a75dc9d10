#include "frameworks/entry.h"

#include "frameworks/framer.h"
#include "frameworks/names.h"
#include "infer/waist.h"

term *entry_suffixes(void)
{
    return LIST(term_string("scratch_size"), term_string("message"), term_string("device"),
                term_string("device_scratch_size"), term_string("prepare"),
                term_string("device_prepare"), term_string("release"), term_string("handle"),
                term_string("owner"), term_string("local"), term_string("local_scratch_size"),
                term_string("local_prepare"), term_string("block"));
}

const char *entry_function_name(const char *name, aide_kind kind)
{
    return kind == AIDE_PREPARER ? namer_suffixed(term_symbol(name), framer_suffix(PREPARE))->text
                                 : name;
}

static term *frame_preparer(const framer *f)
{
    engine *e = f->engine;
    term *body = CALL(e, "admitted", framer_arrays(f, PARAMETER_INPUT), term_list(NULL, 0),
                      CALL(e, "in-new-handle", framer_plan(f, scratch_allocate).body));
    return FORM(W_DO, framer_prepare_prototypes(f), framer_handle_struct(f),
                framer_main_function(f, body), CALL(e, "release-function", f->handle->arrays));
}

static term *frame_kernel(const framer *f)
{
    engine *e = f->engine;
    if (f->prepared)
        return frame_preparer(f);
    scratch_plan plan = framer_plan(f, scratch_allocate);
    term *body = CALL(e, "admitted", framer_arrays(f, PARAMETER_INPUT),
                      CALL(e, "with-counts", framer_arrays(f, PARAMETER_OUTPUT), framer_counts(f)),
                      plan.body);
    return FORM(W_DO, framer_prototypes(f, NULL),
                framer_main_function(
                    f, framer_with_handle(f, "with-handle", framer_reading_handle(f, body))),
                framer_size_function(f, SCRATCH_SIZE, &plan), framer_message_function(f));
}

term *entry_frame_kernels(engine *e, term *program)
{
    return framer_each(e, program, frame_kernel);
}
