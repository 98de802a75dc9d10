#include "cluster/statements.h"

#include "apc/contraction.h"
#include "apc/partition.h"
#include "apc/rings.h"
#include "cluster/shares.h"
#include "grid/halos.h"
#include "infer/element.h"
#include "infer/waist.h"

term *statements_target(const term *statement)
{
    switch (statement->head) {
    case W_WHEN: return statements_target(term_last(statement));
    case W_GROUP: return statements_target(term_last(statement)->items[MEMBER_STATEMENT]);
    case W_TILES: return statements_target(term_last(statement)->items[TILED_STATEMENT]);
    case W_FETCH:
    case W_DEFINE:
    case W_NEST:
    case W_CARRY:
    case W_SPREAD:
    case W_COLLECTIVE: return statement->items[1];
    default: return NULL;
    }
}

filling statements_filling(const term *statement)
{
    term *const *item = statement->items;
    if (statement->head == W_NEST)
        return (filling){item[NEST_TARGET], item[NEST_OVER], item[NEST_VALUE]};
    const term *loop = statement->head == W_DEFINE ? item[DEFINE_VALUE] : NULL;
    if (!loop || !(loop->head == W_COLLECT || contraction_is_marked(loop)))
        return (filling){0};
    return (filling){item[DEFINE_TARGET], loop->items[LOOP_OVER],
                     loop->items[loop->head == W_COLLECT ? COLLECT_VALUE : SKELETAL_VALUE]};
}

static void add_changed(term_vector *variables, const term *statement)
{
    term *target = statements_target(statement);
    if (target) {
        terms_add_all(variables, waist_fields(target), 0);
    } else if (statement->head == W_ADVANCE) {
        FOR_OPERANDS (pair, statement)
            terms_add_all(variables, pair, 0);
    } else if (statement->head == W_WHEN) {
        add_changed(variables, term_last(statement));
    } else if (statement->head == W_LOCAL) {
        FOR_ITEMS_FROM (step, statement, LOCAL_STATEMENTS)
            add_changed(variables, step->head == W_SPREAD ? term_last(step) : step);
    } else if (statement->head == W_REPEAT) {
        FOR_OPERANDS (step, term_last(statement))
            add_changed(variables, step);
    }
}

term *statements_changed(const term *statement)
{
    term_vector variables = {0};
    add_changed(&variables, statement);
    return terms_list(&variables);
}

term *statements_row(const char *name)
{
    term *bound = term_variable(name, VARIABLE_INDEX, term_word(W_I64));
    bound->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT));
    bound->notes->is_of_rank = true;
    return bound;
}
