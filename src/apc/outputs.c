#include "apc/outputs.h"

#include "apc/remarks.h"
#include "infer/types.h"
#include "infer/waist.h"

/* The array that a statement copies whole into an output, or NULL. */
static term *copied_array(const term *statement)
{
    if (statement->head != W_DEFINE || statement->items[DEFINE_VALUE]->head != W_COLLECT)
        return NULL;
    term *output = statement->items[DEFINE_TARGET];
    const term *loop = statement->items[DEFINE_VALUE];
    const term *value = loop->items[COLLECT_VALUE];
    bool is_copy =
        output->kind == TERM_VARIABLE && output->notes->is_output && value->head == W_GET &&
        term_rest(value, 2) == waist_binders(loop->items[LOOP_OVER], BINDER_INDEX) &&
        value->items[1]->kind == TERM_VARIABLE && type_shape(value->items[1]) == type_shape(output);
    return is_copy ? value->items[1] : NULL;
}

static int statements_naming(const term *block, const term *array)
{
    int count = 0;
    FOR_OPERANDS (statement, block)
        count += waist_mentions(statement, array);
    return count;
}

term *outputs_fill_directly(facts *known, term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        const term *array = copied_array(statement);
        term *earlier = statements.count ? statements.items[statements.count - 1] : statement;
        word kind = earlier->head == W_DEFINE ? earlier->items[DEFINE_VALUE]->head : W_NONE;
        bool is_free_to_move =
            kind == W_SCAN || kind == W_RECUR ||
            (kind == W_SKELETAL && array && array->type == statement->items[DEFINE_TARGET]->type);
        if (array && !array->notes->is_output && is_free_to_move &&
            earlier->items[DEFINE_TARGET] == array && statements_naming(block, array) == 2) {
            REMARK(known->engine, RENAMED, earlier->items[DEFINE_TARGET],
                   statement->items[DEFINE_TARGET]);
            statements.items[statements.count - 1] =
                term_with(earlier, DEFINE_TARGET, statement->items[DEFINE_TARGET]);
        } else {
            terms_add(&statements, statement);
        }
    }
    return terms_form(W_DO, &statements);
}
