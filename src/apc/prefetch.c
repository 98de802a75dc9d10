#include "apc/prefetch.h"

#include "apc/footprint.h"
#include "apc/layout.h"
#include "apc/partition.h"
#include "apc/rings.h"
#include "apc/routine.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

static bool is_stored_picture(term *variable)
{
    return type_is_array(variable->type) && !variable->notes->ring &&
           layout_strides(variable)->count == 1 && type_rank(variable) >= 2;
}

/* Adds (ARRAY ROWS-AHEAD) for each picture that a member streams through. */
static void add_streams(facts *known, const term *member, term_vector *streams)
{
    term *const *nest = member->items[MEMBER_STATEMENT]->items;
    FOR_ITEMS (array, waist_free_variables(LIST(nest[NEST_TARGET], nest[NEST_VALUE]))) {
        if (!is_stored_picture(array))
            continue;
        footprint reads = footprint_of(known, nest[NEST_OVER], nest[NEST_VALUE], LIST(array));
        reach rows = footprint_along(&reads, 0);
        if (rows.is_known)
            terms_add(streams, LIST(array, term_integer(member->items[MEMBER_AHEAD]->integer +
                                                        rows.high + 1)));
    }
}

term *prefetch_before(facts *known, const term *group, int position, term *step,
                      const term *columns)
{
    engine *e = known->engine;
    int parts = group->count - GROUP_MEMBERS - 2;
    int part = position - GROUP_MEMBERS - 1;
    term_vector streams = {0};
    if (part >= 0 && part < parts &&
        backchain_holds(e, QUESTION("prefetched", term_integer(parts), group->items[GROUP_STEP]))) {
        add_streams(known, group->items[GROUP_MEMBERS], &streams);
        add_streams(known, term_last(group), &streams);
    }
    term_vector statements = {0};
    FOR_ITEMS (stream, terms_list(&streams)) {
        term *array = stream->items[0];
        term *last = FORM(W_SUB, type_shape(array)->items[0], term_integer(1));
        term *row =
            FORM(W_MAX, FORM(W_MIN, FORM(W_ADD, step, stream->items[1]), last), term_integer(0));
        term *pointer =
            FORM(W_ROW, array, pe_simplify(known, row), layout_strides(array)->items[0]);
        term *width = type_shape(array)->items[1];
        term *pixel = FORM(W_MUL, term_integer(element_bits(type_element(array->type)->word) / 8),
                           layout_dense_stride(known, array, 1));
        term *first = FORM(W_MUL, pixel, columns ? columns->items[0] : term_integer(0));
        term *end = FORM(W_MUL, pixel, columns ? FORM(W_MIN, columns->items[1], width) : width);
        terms_add(&statements,
                  CALL(e, "prefetch-part", pointer, pe_simplify(known, first),
                       pe_simplify(known, end), term_integer(part), term_integer(parts)));
    }
    return terms_form(W_DO, &statements);
}

/* Adds the first place in each row of a stored picture that a vector is loaded from or stored at.
 */
static void find_places(term *t, term_table *seen, term_vector *places)
{
    if (!t->count || (t->head != W_NONE && t->head != W_DO && t->head != W_DEFINE) ||
        !table_visit(seen, t))
        return;
    FOR_OPERANDS (operand, t) {
        term *row = operand->head == W_ROW ? operand->items[1] : operand;
        if (row == operand)
            find_places(operand, seen, places);
        else if (row->head == W_ROW && !row->items[1]->count && is_stored_picture(row->items[1]) &&
                 table_visit(seen, row))
            terms_add(places, operand);
    }
}

term *prefetch_in_descent(engine *e, term *descent)
{
    term *loop = term_last(descent);
    term_vector places = {0};
    find_places(loop->items[FOR_BODY], &(term_table){0}, &places);
    term_vector body = {0};
    FOR_ITEMS (place, terms_list(&places))
        terms_add(&body, CALL(e, "prefetch-ahead", place));
    terms_add(&body, loop->items[FOR_BODY]);
    return term_with(descent, descent->count - 1,
                     term_with(loop, FOR_BODY, terms_form(W_DO, &body)));
}
