#include "grid/placement.h"

#include "apc/remarks.h"
#include "grid/regrouping.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"

typedef struct {
    engine *engine;
    term_vector definitions; /* of scalars */
    term_vector pairs;       /* (STATE NEXT), of scalars */
    term_vector needed;      /* by the host */
    term_vector remote;      /* that stay on the device */
    term_vector cells;       /* the array for each of those */
} placer;

static term *targets_of(const term *definition)
{
    return waist_fields(definition->items[DEFINE_TARGET]);
}

static bool defines_scalars(const term *statement)
{
    return statement->head == W_DEFINE && !type_is_array(targets_of(statement)->items[0]->type);
}

static bool is_heavy(term *value)
{
    FOR_ITEMS (variable, waist_free_variables(value))
        if (type_is_array(variable->type))
            return true;
    return waist_holds(value, W_REDUCE);
}

/* Returns whether any was new. */
static bool add_variables(term_vector *set, term *t)
{
    int before = set->count;
    FOR_ITEMS (variable, waist_free_variables(t))
        terms_add_new(set, variable);
    return set->count > before;
}

static void survey_array(placer *p, const term *definition)
{
    term *loop = definition->items[DEFINE_VALUE];
    FOR_ITEMS (array, targets_of(definition)) {
        add_variables(&p->needed, type_shape(array));
        if (array->notes->needed_if)
            add_variables(&p->needed, array->notes->needed_if);
    }
    add_variables(&p->needed, loop->items[loop->head == W_FILTER ? FILTER_COUNT : LOOP_OVER]);
}

static void survey(placer *p, const term *block)
{
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_REPEAT) {
            add_variables(&p->needed, statement->items[1]);
            survey(p, statement->items[2]);
        } else if (defines_scalars(statement)) {
            terms_add(&p->definitions, statement);
            FOR_ITEMS (scalar, targets_of(statement))
                if (scalar->notes->is_hidden) /* for a handle, or a verdict */
                    add_variables(&p->needed, scalar);
        } else if (statement->head == W_DEFINE) {
            survey_array(p, statement);
        } else {
            FOR_OPERANDS (pair, statement)
                if (!type_is_array(pair->items[0]->type))
                    terms_add(&p->pairs, pair);
        }
    }
}

/* A state lives where its next value does. */
static bool spread_over_pairs(const placer *p, term_vector *set)
{
    bool grows = false;
    FOR_ITEMS (pair, terms_list(&p->pairs))
        if (waist_mentions_any(pair, terms_list(set)))
            grows |= add_variables(set, pair);
    return grows;
}

static void find_needed(placer *p)
{
    for (bool grows = true; grows;) {
        grows = spread_over_pairs(p, &p->needed);
        FOR_ITEMS (definition, terms_list(&p->definitions)) {
            term *value = definition->items[DEFINE_VALUE];
            if (!waist_mentions_any(targets_of(definition), terms_list(&p->needed)))
                continue;
            grows |= add_variables(&p->needed, targets_of(definition));
            grows |= !is_heavy(value) && add_variables(&p->needed, value);
        }
    }
}

static void find_remote(placer *p)
{
    for (bool grows = true; grows;) {
        grows = spread_over_pairs(p, &p->remote);
        FOR_ITEMS (definition, terms_list(&p->definitions)) {
            term *value = definition->items[DEFINE_VALUE];
            if (!waist_mentions_any(targets_of(definition), terms_list(&p->needed)) &&
                (is_heavy(value) || waist_mentions_any(value, terms_list(&p->remote))))
                grows |= add_variables(&p->remote, targets_of(definition));
        }
    }
}

static term *new_cell(const term *scalar, const char *name)
{
    term *cell = term_variable(name, VARIABLE_VALUE, type_array(scalar->type, term_list(NULL, 0)));
    cell->notes->bounds = scalar->notes->bounds;
    cell->notes->pinned = scalar->notes->pinned;
    return cell;
}

static term *reading_cells(const placer *p, term *t)
{
    term_vector elements = {0};
    FOR_ITEMS (cell, terms_list(&p->cells))
        terms_add(&elements, FORM(W_GET, cell));
    return waist_substitute(t, terms_list(&p->remote), terms_list(&elements));
}

static void place_scalars(const placer *p, term *definition, term_vector *statements)
{
    term *target = definition->items[DEFINE_TARGET];
    term *value = reading_cells(p, definition->items[DEFINE_VALUE]);
    term *cells = waist_substitute(target, terms_list(&p->remote), terms_list(&p->cells));
    if (cells == target && !is_heavy(value)) {
        terms_add(statements, definition);
        return;
    }
    term_vector fetched = {0};
    if (cells == target) {
        FOR_ITEMS (scalar, waist_fields(target))
            terms_add(&fetched, new_cell(scalar, text_format("%s-on-device", scalar->text)));
        cells = regrouping_joined(target, &fetched);
    }
    terms_add(statements, FORM(W_DEFINE, cells, FORM(W_COLLECT, LIST(term_word(W_OVER)), value)));
    for (int k = 0; k < fetched.count; k++)
        terms_add(statements, FORM(W_FETCH, waist_fields(target)->items[k], fetched.items[k]));
}

static term *place_block(const placer *p, const term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_REPEAT)
            terms_add(&statements, term_with(statement, 2, place_block(p, statement->items[2])));
        else if (defines_scalars(statement))
            place_scalars(p, statement, &statements);
        else if (statement->head == W_DEFINE)
            terms_add(&statements, reading_cells(p, statement));
        else
            terms_add(&statements,
                      waist_substitute(statement, terms_list(&p->remote), terms_list(&p->cells)));
    }
    return terms_form(W_DO, &statements);
}

/* Each kernel costs a launch. So a number that takes little work is worked out by all that need it,
   and one that only the next number needs is worked out with that. */

static bool is_one_element(const term *statement)
{
    return statement->head == W_DEFINE && statement->items[DEFINE_VALUE]->head == W_COLLECT &&
           statement->items[DEFINE_VALUE]->items[LOOP_OVER]->count == 1;
}

static bool is_inlined(const placer *p, const term *block, int at)
{
    const term *statement = block->items[at];
    term *cell = is_one_element(statement) ? statement->items[DEFINE_TARGET] : NULL;
    if (!cell || !terms_have(&p->cells, cell) || cell->notes->pinned)
        return false;
    term *value = term_last(statement->items[DEFINE_VALUE]);
    if (!waist_holds(value, W_REDUCE) &&
        backchain_holds(p->engine, QUESTION("inlined-scalar", term_integer(waist_size(value)))))
        return true;
    return at + 1 < block->count && is_one_element(block->items[at + 1]) &&
           !waist_holds(block->items[at + 1], W_REDUCE) &&
           !waist_mentions(term_rest(block, at + 2), cell);
}

static term *with_fewer_kernels(const placer *p, term *block)
{
    term_vector statements = {0};
    for (int at = 1; at < block->count; at++) {
        term *statement = block->items[at];
        if (statement->head == W_REPEAT)
            terms_add(&statements,
                      term_with(statement, 2, with_fewer_kernels(p, statement->items[2])));
        else if (is_inlined(p, block, at))
            block = waist_replace(block, LIST(FORM(W_GET, statement->items[DEFINE_TARGET])),
                                  LIST(term_last(statement->items[DEFINE_VALUE])));
        else
            terms_add(&statements, statement);
    }
    return terms_form(W_DO, &statements);
}

term *placement_of_scalars(facts *known, term *block)
{
    placer p = {.engine = known->engine};
    survey(&p, block);
    find_needed(&p);
    find_remote(&p);
    FOR_ITEMS (scalar, terms_list(&p.remote)) {
        term *cell = new_cell(scalar, scalar->text);
        terms_add(&p.cells, cell);
        REMARK(p.engine, RENAMED, scalar, cell);
    }
    return with_fewer_kernels(&p, place_block(&p, block));
}
