#include "cluster/blocks.h"
#include "frameworks/c_text.h"
#include "frameworks/framer.h"
#include "frameworks/skeleton.h"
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

static term *frame_preparer(const framer *f)
{
    engine *e = f->engine;
    term *body = CALL(e, "in-new-handle", framer_plan(f, scratch_allocate).body);
    return FORM(W_DO,
                CALL(e, "cluster-prepare-prototypes", framer_prepare_prototypes(f),
                     framer_parameters(f, true)),
                framer_handle_struct(f), local_function(f, body), ordinary_function(f),
                CALL(e, "release-function", f->handle->arrays));
}

static term *frame_kernel(const framer *f)
{
    engine *e = f->engine;
    if (f->prepared)
        return frame_preparer(f);
    scratch_plan plan = framer_plan(f, scratch_allocate);
    term *prototypes = CALL(e, "cluster-prototypes", framer_prototypes(f, placement_of),
                            framer_parameters(f, true), framer_parameters(f, false), numbers_of(f));
    term *local_size =
        CALL(e, "local-size-function", framer_parameters(f, false), framer_size_body(f, &plan));
    return FORM(W_DO, prototypes, local_function(f, CALL(e, "then-agreed", plan.body)),
                ordinary_function(f), block_function(f), local_size, size_function(f),
                framer_message_function(f));
}

term *entry_frame_cluster_kernels(engine *e, term *program)
{
    return framer_each(e, program, frame_kernel);
}
