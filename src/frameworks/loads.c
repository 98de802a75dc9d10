#include "frameworks/loads.h"

#include "apc/carry.h"
#include "apc/cost.h"
#include "apc/partition.h"
#include "apc/rings.h"
#include "apc/slices.h"
#include "apc/specialise.h"
#include "frameworks/effects.h"
#include "infer/backchain.h"
#include "infer/waist.h"
#include "pe/partial.h"

static term *real(int64_t value)
{
    return term_float((double)value, W_F64);
}

static term *as_real(term *integer)
{
    return FORM(W_CONVERT, term_word(W_F64), integer);
}

static bool is_known_ahead(term *t)
{
    return waist_is_closed(t) && !waist_reads_array(t);
}

/* Of a loop that is not cut into partitions. */
static term *work_of_loop(engine *e, const term *over, term *body)
{
    term *work = real(cost_of_value(e, body) + 1);
    FOR_OPERANDS (binder, over) {
        term *trips = FORM(W_SUB, binder->items[BINDER_END], binder->items[BINDER_FIRST]);
        if (is_known_ahead(trips))
            work = FORM(W_MUL, work, as_real(trips));
    }
    return work;
}

static term *work_of(facts *known, term *planned)
{
    if (planned->head == W_WHEN)
        return FORM(W_MUL, as_real(planned->items[1]), work_of(known, planned->items[2]));
    term *loop = planned->head == W_DEFINE ? planned->items[DEFINE_VALUE] : planned;
    if (planned->head == W_NEST)
        return cost_of_step(known, planned, -1);
    if (planned->head == W_CARRY)
        return work_of_loop(known->engine, planned->items[CARRY_OVER],
                            term_rest(planned, CARRY_VALUE));
    if (waist_is_loop(loop))
        return work_of_loop(known->engine, loop->items[LOOP_OVER], term_rest(loop, LOOP_OVER + 1));
    if (planned->head == W_DEFINE)
        return cost_of_step(
            known, FORM(W_NEST, planned->items[DEFINE_TARGET], LIST(term_word(W_OVER)), loop), -1);
    term *work = real(0);
    FOR_ITEMS_FROM (member, planned, planned->head == W_GROUP ? GROUP_MEMBERS : planned->count)
        work = FORM(W_ADD, work, work_of(known, member->items[MEMBER_STATEMENT]));
    return work;
}

/* The limit in a test such as `step < limit`, if the loop does not change it; or NULL. */
static term *limit_in(term *test, const term *changing)
{
    if (test->head == W_AND) {
        term *limit = limit_in(test->items[1], changing);
        return limit ? limit : limit_in(test->items[2], changing);
    }
    term *limit = test->head == W_LT ? test->items[2] : NULL;
    return limit && is_known_ahead(limit) && !waist_mentions_any(limit, changing) &&
                   !term_is_integer(limit, INT64_MAX)
               ? limit
               : NULL;
}

static term *loads_of_iteration(facts *known, const term *planned, term *statement)
{
    term *limit = limit_in(planned->items[1], effects_of(statement).written);
    term *times = limit ? as_real(FORM(W_MAX, limit, term_integer(0)))
                        : real(backchain_number(known->engine, "likely-steps"));
    const term *steps = statement->items[2];
    term_vector loads = {0};
    for (int at = 1; at < steps->count; at++)
        FOR_ITEMS (load, loads_of(known, planned->items[2]->items[at], steps->items[at]))
            terms_add(&loads,
                      term_with(load, LOAD_TIMES,
                                pe_simplify(known, FORM(W_MUL, times, load->items[LOAD_TIMES]))));
    return terms_list(&loads);
}

term *loads_of(facts *known, term *planned, term *statement)
{
    if (statement->head == W_REPEAT)
        return loads_of_iteration(known, planned, statement);
    const term *slices = loads_slices_of(statement);
    term *rows = slices ? FORM(W_SUB, slices->items[SLICES_STOP], slices->items[SLICES_START])
                        : term_integer(1);
    return LIST(LIST(real(1), pe_simplify(known, as_real(rows)),
                     pe_simplify(known, work_of(known, planned))));
}

term *loads_at_most(facts *known, const term *loads)
{
    term *total = real(0);
    FOR_ITEMS (load, loads)
        total = FORM(W_ADD, total, FORM(W_MUL, load->items[LOAD_TIMES], load->items[LOAD_WORK]));
    const term *bounds = range_as_bounds(range_of(known, total), W_F64);
    return bounds ? bounds->items[1] : NULL;
}

term *loads_slices_of(const term *statement)
{
    FOR_ITEMS_FROM (work, statement, statement->head == W_DESIGN ? DESIGN_WORK : statement->count)
        if (term_last(work)->head == W_SLICES)
            return term_last(work);
    return NULL;
}
