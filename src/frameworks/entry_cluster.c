#include "cluster/blocks.h"
#include "frameworks/c_text.h"
#include "frameworks/framer.h"
#include "frameworks/rooms.h"
#include "frameworks/skeleton.h"
#include "infer/backchain.h"
#include "infer/waist.h"

/* The packs get each array as (AXIS ARRAY BYTES EXTENTS STRIDES GIVEN-STRIDES). A whole one has the
   axis -1. */
static term *with_axes(const term *arrays)
{
    term_vector result = {0};
    FOR_ITEMS (array, arrays) {
        int axis = array->items[2]->count ? blocks_axis(array->items[0]) : -1;
        terms_add(&result, term_cons(term_integer(axis), array));
    }
    return terms_list(&result);
}

static term *inputs_of(const framer *f)
{
    return with_axes(framer_arrays(f, PARAMETER_INPUT));
}

static term *outputs_of(const framer *f)
{
    if (f->prepared)
        return term_list(NULL, 0);
    return with_axes(
        CALL(f->engine, "with-counts", framer_arrays(f, PARAMETER_OUTPUT), framer_counts(f)));
}

/* The arguments that go by value: scalar inputs, capacities and sizes. */
static term *numbers_of(const framer *f)
{
    term_vector numbers = {0};
    for (int i = 0; i < f->signature->parameters.count; i++) {
        const parameter *p = &f->signature->parameters.items[i];
        if (framer_is_by_value(p))
            terms_add(&numbers, p->variable);
        if (p->ends_capacity)
            terms_add(&numbers, p->capacity);
    }
    return terms_list(&numbers);
}

static int axis_of(const parameter *p)
{
    return p->rank ? blocks_axis(p->variable) : -1;
}

static const char *placement_of(const parameter *p)
{
    if (!p->rank)
        return "";
    return axis_of(p) < 0 ? ", whole" : text_format(", split along axis %d", axis_of(p));
}

/* `body`, once the sizes and facts have passed on this rank. */
static term *unless_refused(const framer *f, term *body)
{
    return framer_checks(f, CALL(f->engine, "refusal", term_string("DSLGEN_BAD_SIZE"))->text,
                         CALL(f->engine, "refusal", term_string("DSLGEN_FALSE_FACT"))->text, body);
}

/* A function of this kind, `local` or `ordinary`, which all the ranks call. */
static term *collective(const framer *f, const char *kind, term *body)
{
    engine *e = f->engine;
    term *which = term_symbol(kind), *parameters = framer_parameters(f, true);
    if (f->prepared)
        return CALL(e, "collective-preparer", which, parameters, body);
    term *first = f->handle ? CALL(e, "with-handle-on-ranks", which, framer_arguments(f, false),
                                   framer_arguments(f, true))
                            : LIST(term_word(W_DO));
    return CALL(e, "collective-kernel", which, parameters, first, body);
}

static term *local_function(const framer *f, term *body)
{
    body = CALL(f->engine, "admitted-on-ranks", numbers_of(f), inputs_of(f), outputs_of(f), body);
    if (!f->prepared)
        body = framer_reading_handle(f, body);
    return collective(f, "local", unless_refused(f, body));
}

static term *ordinary_function(const framer *f)
{
    engine *e = f->engine;
    term *body = CALL(e, "through-blocks", term_string(f->prepared ? "local_prepare" : "local"),
                      framer_parameters(f, true), inputs_of(f), outputs_of(f), framer_counts(f));
    return collective(f, "ordinary",
                      FORM(W_DO, CALL(e, "share-numbers", numbers_of(f)), unless_refused(f, body)));
}

static term *block_function(const framer *f)
{
    term_vector arrays = {0};
    for (int i = 0; i < f->signature->parameters.count; i++) {
        const parameter *p = &f->signature->parameters.items[i];
        if (!framer_is_by_value(p))
            terms_add(&arrays, LIST(term_string(c_text_quoted(p->name)), term_integer(axis_of(p)),
                                    term_list(p->extents, p->rank)));
    }
    term *body = framer_checked(f, CALL(f->engine, "find-block", terms_list(&arrays)));
    return CALL(f->engine, "block-function", numbers_of(f), body);
}

/* NAME needs what NAME_local does, and room for the blocks whose sizes need no capacity. */
static term *size_function(const framer *f)
{
    engine *e = f->engine;
    term_vector sizes = {0};
    FOR_ITEMS (arrays, LIST(inputs_of(f), outputs_of(f)))
        FOR_ITEMS (array, arrays)
            if (!array->items[3]->count || scratch_is_known_on_entry(array->items[1]))
                terms_add(&sizes, CALL(e, "bytes-of-block", array));
    term *parameters = framer_parameters(f, false);
    term *whole = CALL(e, "scratch-with-blocks", terms_list(&sizes), parameters);
    return framer_function("size_t", framer_suffix(SCRATCH_SIZE), parameters,
                           framer_checks(f, "0", "0", whole));
}

/* What NAME_local or NAME_local_prepare does once it has admitted its arguments. */
typedef struct {
    scratch_plan plan;
    term *functions; /* a list of those that it calls */
} work;

static work work_on_processor(const framer *f)
{
    scratch_plan plan = framer_plan(f, scratch_allocate);
    plan.body = CALL(f->engine, f->prepared ? "in-new-handle" : "then-agreed", plan.body);
    return (work){plan, term_list(NULL, 0)};
}

/* The body is a function that takes blocks on the device. It needs no scratch on the host. */
static work work_on_device(const framer *f)
{
    engine *e = f->engine;
    term *body = framer_plan(f, rooms_allocate).body, *parameters = framer_parameters(f, true);
    if (f->prepared)
        body = CALL(e, "in-new-handle", body);
    else if (f->handle)
        body =
            CALL(e, "with-handle-of-device",
                 handle_readings(facts_of_kernel(e, f->signature->kernel), f->handle, body, false),
                 body);
    term *name = framer_suffix(f->prepared ? DEVICE_PREPARE : DEVICE), *none = term_list(NULL, 0);
    term *outputs = f->prepared ? none : with_axes(framer_arrays(f, PARAMETER_OUTPUT));
    term *call = CALL(e, "through-own-device", name, parameters, inputs_of(f), outputs,
                      f->prepared ? none : framer_counts(f));
    return (work){
        {.body = f->prepared ? CALL(e, "releasing-on-failure", call) : call,
         .bytes = term_integer(0)},
        LIST(CALL(e, "on-blocks-of-device", name, parameters, inputs_of(f), outputs, body))};
}

static work work_of(const framer *f)
{
    bool has_device = backchain_holds(f->engine, LIST(term_symbol("has-device")));
    return has_device ? work_on_device(f) : work_on_processor(f);
}

/* The parts of a file: those `before` the work, its functions, and those `after` it. */
static term *around_work(const framer *f, term *before, work w, term *after)
{
    term_vector parts = {0};
    FOR_ITEMS (list, LIST(before, w.functions, LIST(local_function(f, w.plan.body)), after))
        terms_add_all(&parts, list, 0);
    return terms_form(W_DO, &parts);
}

static term *frame_preparer(const framer *f)
{
    engine *e = f->engine;
    work w = work_of(f);
    term *prototypes = CALL(e, "cluster-prepare-prototypes", framer_prepare_prototypes(f),
                            framer_parameters(f, true));
    return around_work(f, LIST(prototypes, framer_handle_struct(f)), w,
                       LIST(ordinary_function(f), CALL(e, "release-function", f->handle->arrays)));
}

static term *frame_kernel(const framer *f)
{
    engine *e = f->engine;
    if (f->prepared)
        return frame_preparer(f);
    work w = work_of(f);
    term *prototypes = CALL(e, "cluster-prototypes", framer_prototypes(f, placement_of),
                            framer_parameters(f, true), framer_parameters(f, false), numbers_of(f));
    term *local_size =
        CALL(e, "local-size-function", framer_parameters(f, false), framer_size_body(f, &w.plan));
    return around_work(f, LIST(prototypes), w,
                       LIST(ordinary_function(f), block_function(f), local_size, size_function(f),
                            framer_message_function(f)));
}

term *entry_frame_cluster_kernels(engine *e, term *program)
{
    return framer_each(e, program, frame_kernel);
}
