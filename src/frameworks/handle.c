#include "frameworks/handle.h"

#include "apc/layout.h"
#include "frameworks/c_text.h"
#include "frameworks/names.h"
#include "frameworks/scratch.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "spec/aides.h"
#include "spec/checks.h"

enum { FIELD_NAME, FIELD_IN_PREPARER, FIELD_IN_KERNEL };

static term *new_field(namer *names, term *in_preparer, term *in_kernel)
{
    return LIST(term_string(namer_fresh(names, in_kernel->text)->text), in_preparer, in_kernel);
}

handle_layout *handle_layout_of(engine *e, const term *kernel, const term *preparer)
{
    namer *names = namer_new(e, namer_new(e, NULL));
    term_vector arguments = {0}, numbers = {0}, arrays = {0};
    FOR_OPERANDS (form, kernel->items[KERNEL_PARAMETERS]) {
        term *variable = form->items[1];
        if (form->head == W_SIZE || (variable->notes->is_in_handle && !type_rank(variable)))
            terms_add(&arguments, new_field(names, variable, variable));
    }
    const term *outputs = aides_hidden(preparer, W_OUTPUT), *inputs = aides_hidden(kernel, W_INPUT);
    for (int k = 0; k < outputs->count; k++) {
        term *field = new_field(names, outputs->items[k], inputs->items[k]);
        terms_add(type_rank(outputs->items[k]) ? &arrays : &numbers, field);
        if (!engine_find(e, "field of handle", outputs->items[k]))
            engine_register(e, "field of handle", outputs->items[k], field);
    }
    handle_layout *layout = NEW(handle_layout);
    *layout = (handle_layout){terms_list(&arguments), terms_list(&numbers), terms_list(&arrays)};
    return layout;
}

bool handle_has_array(const term *array)
{
    return array->notes->is_hidden && array->notes->is_output;
}

/* The handle's arrays are dense. */
static term *define_strides(facts *known, term *array, term *body)
{
    term_vector definitions = {0};
    const term *strides = layout_strides(array);
    for (int axis = 0; axis < strides->count; axis++)
        if (scratch_needs_stride(known->engine, body, strides->items[axis]))
            terms_add(&definitions, FORM(W_DEFINE, strides->items[axis],
                                         layout_dense_stride(known, array, axis)));
    return terms_form(W_DO, &definitions);
}

term *handle_allocation(facts *known, term *array, term *rest)
{
    engine *e = known->engine;
    term *size = term_integer(element_bits(type_element(array->type)->word) / 8);
    return CALL(e, "kept-array", engine_find(e, "field of handle", array),
                CALL(e, "array-bytes", size, type_shape(array)),
                FORM(W_DO, define_strides(known, array, rest), rest));
}

term *handle_readings(facts *known, const handle_layout *layout, term *body, bool may_be_absent)
{
    engine *e = known->engine;
    term_vector numbers = {0}, arrays = {0};
    FOR_ITEMS (field, layout->arrays) {
        term *array = field->items[FIELD_IN_KERNEL];
        if (waist_mentions(body, array))
            terms_add(&arrays, CALL(e, "array-from-handle", field));
        terms_add(&arrays, define_strides(known, array, body));
    }
    FOR_ITEMS (field, layout->numbers)
        if (waist_mentions(LIST(body, terms_list(&arrays)), field->items[FIELD_IN_KERNEL]))
            terms_add(&numbers, CALL(e, "number-from-handle", field, match_truth(may_be_absent)));
    term *readings = FORM(W_DO, terms_form(W_DO, &numbers), terms_form(W_DO, &arrays));
    return may_be_absent && numbers.count ? CALL(e, "with-handle-if-any", readings) : readings;
}

/* Backwards, since one may be a name for another. */
term *handle_aliases(engine *e, const term *kernel, term *body)
{
    const term *inputs = aides_hidden(kernel, W_INPUT);
    term *definitions = term_list(NULL, 0);
    for (int k = inputs->count - 1; k >= 0; k--) {
        term *alias = inputs->items[k], *input = alias->notes->alias_of;
        term *later = LIST(body, definitions);
        if (!input)
            continue;
        const term *strides = layout_strides(alias);
        for (int axis = 0; axis < strides->count; axis++)
            if (scratch_needs_stride(e, later, strides->items[axis]))
                definitions = term_cons(
                    FORM(W_DEFINE, strides->items[axis], layout_strides(input)->items[axis]),
                    definitions);
        if (waist_mentions(later, alias))
            definitions = term_cons(CALL(e, "second-name", alias, input), definitions);
    }
    return term_cons(term_word(W_DO), definitions);
}

term *handle_verdicts(engine *e, const term *kernel)
{
    term_vector statements = {0};
    FOR_OPERANDS (form, kernel->items[KERNEL_PARAMETERS])
        if (form->head == W_CHECK)
            terms_add(&statements, CALL(e, "report-verdict", form->items[CHECK_VERDICT],
                                        term_string(c_text_quoted(form->items[CHECK_WHAT]->text))));
    return terms_list(&statements);
}
