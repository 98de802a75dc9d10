#include "apc/marks.h"

#include "apc/layout.h"
#include "apc/routine.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"

static bool has_tag(const term *scatter, const char *tag)
{
    const term *index = scatter->items[SCATTER_INDEX];
    return index->head == W_TAGGED && term_is_symbol(index->items[1], tag);
}

bool marks_are_made_by(const term *scatter)
{
    return has_tag(scatter, "marks");
}

bool marks_is_unfilled(const term *scatter)
{
    return has_tag(scatter, "unfilled");
}

/* The pass */

static bool is_marked(const term *scatter, const term *siblings)
{
    FOR_ITEMS (other, siblings)
        if (marks_are_made_by(other) &&
            waist_scatter_place(other) == waist_scatter_place(scatter) &&
            type_shape(other->items[SCATTER_START]) == type_shape(scatter->items[SCATTER_START]))
            return true;
    return false;
}

/* `unfilled` gets the targets that need no start. */
static term *with_marks_used(term *loop, term_vector *unfilled)
{
    const term *siblings = waist_scatters(loop);
    term_vector scatters = {0};
    FOR_ITEMS (scatter, siblings) {
        term *target = scatter->items[SCATTER_START], *index = scatter->items[SCATTER_INDEX];
        if (marks_are_made_by(scatter))
            target->type = type_array(term_word(W_U8), type_shape(target));
        if (has_tag(scatter, "sparse") && is_marked(scatter, siblings)) {
            terms_add(unfilled, target);
            index = term_with(index, 1, term_symbol("unfilled"));
        }
        terms_add(&scatters, term_with(scatter, SCATTER_INDEX, index));
    }
    return term_inherit(waist_joined_scatters(terms_list(&scatters)), loop);
}

term *marks_leave_unfilled(facts *known, term *block)
{
    term_vector unfilled = {0}, changed = {0}, kept = {0};
    FOR_OPERANDS (statement, block) {
        term *last = term_last(statement);
        if (statement->head == W_REPEAT)
            last = marks_leave_unfilled(known, last);
        else if (statement->head == W_DEFINE && last->head == W_SCATTER)
            last = with_marks_used(last, &unfilled);
        terms_add(&changed, term_with(statement, statement->count - 1, last));
    }
    FOR_ITEMS (statement, terms_list(&changed))
        if (statement->head != W_DEFINE || term_last(statement)->head == W_SCATTER ||
            term_find(terms_list(&unfilled), statement->items[DEFINE_TARGET]) < 0)
            terms_add(&kept, statement);
    return terms_form(W_DO, &kept);
}

/* The pages */

static term *place_in(const term *scatter, term *bin)
{
    return term_with(waist_scatter_place(scatter), waist_scatter_axis(scatter), bin);
}

static term *first_value(engine *e, const term *scatter)
{
    if (marks_are_made_by(scatter))
        return term_integer(1);
    return CALL(e, "identity-of-copies", term_word(waist_combiner(scatter->items[SCATTER_COMBINE])),
                term_word(type_number(scatter->items[SCATTER_START])));
}

/* Fills the page around `bin` in the target of each of these scatters. */
static term *page_filled(facts *known, const term *scatters, term *bin)
{
    term *size = term_integer(backchain_number(known->engine, "bins-in-page"));
    term *first = FORM(W_MUL, FORM(W_DIV, bin, size), size);
    term_vector fills = {0};
    FOR_ITEMS (scatter, scatters) {
        term *target = scatter->items[SCATTER_START];
        term *length = FORM(W_MIN, FORM(W_SUB, term_last(type_shape(target)), first), size);
        const term *load = layout_loads(known, waist_get(target, place_in(scatter, first)));
        terms_add(&fills, CALL(known->engine, "page-filled", type_element(target->type), target,
                               term_last(load), layout_loads(known, length),
                               first_value(known->engine, scatter)));
    }
    return terms_form(W_DO, &fills);
}

term *marks_add_visit(facts *known, const term *scatters, term *bin, term_vector *statements)
{
    term *marker = NULL;
    term_vector unfilled = {0};
    FOR_ITEMS (scatter, scatters)
        if (marks_are_made_by(scatter) && !marker)
            marker = scatter;
        else if (marks_is_unfilled(scatter))
            terms_add(&unfilled, scatter);
    if (!marker && unfilled.count > 0)
        diag_bug("a scatter that is not filled has lost its marks");
    if (!marker)
        return NULL;
    term *marks = marker->items[SCATTER_START], *named = marker->items[SCATTER_VALUE];
    term *mark = layout_loads(known, waist_get(marks, place_in(marker, bin)));
    term *visit = layout_stores(known, marks, place_in(marker, bin), named);
    term *count = term_integer(unfilled.count);
    if (unfilled.count > 0) {
        terms_add(&unfilled, marker);
        visit = FORM(W_DO,
                     routine_when(FORM(W_EQ, mark, term_integer(0)),
                                  page_filled(known, terms_list(&unfilled), bin)),
                     visit);
    }
    if (backchain_holds(known->engine, QUESTION("marked-once", count)))
        visit = routine_when(FORM(W_NE, mark, named), visit);
    terms_add(statements, visit);
    return marks;
}
