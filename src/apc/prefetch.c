#include "apc/prefetch.h"

#include "apc/footprint.h"
#include "apc/layout.h"
#include "apc/partition.h"
#include "apc/rings.h"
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
