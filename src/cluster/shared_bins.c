#include "cluster/shared_bins.h"

#include "apc/arms.h"
#include "apc/marks.h"
#include "apc/partition.h"
#include "cluster/blocks.h"
#include "cluster/folds.h"
#include "cluster/statements.h"
#include "grid/regrouping.h"
#include "infer/types.h"
#include "infer/waist.h"

typedef struct {
    sharer *s;
    term *targets, *parts, *over; /* a %scatter for each target */
    int leading;                  /* the most binders that the axes of a target follow */
    walk walk;
} scatter;

static word combiner_of(const scatter *c, const term *part)
{
    term *function = part->items[SCATTER_COMBINE];
    return regrouping_of(c->s->known->engine, function).commutes ? waist_combiner(function)
                                                                 : W_NONE;
}

static term *identity_of(const scatter *c, const term *part)
{
    return regrouping_of(c->s->known->engine, part->items[SCATTER_COMBINE]).identity;
}

/* The fills */

/* The position of the statement in this block that fills `target`; or -1. */
static int fill_position(const sharer *s, const term *target)
{
    for (int at = s->statements.count - 1; at >= 0; at--) {
        term *filled = statements_target(s->statements.items[at]);
        if (filled && term_find(waist_fields(filled), target) >= 0)
            return term_last(arms_unguarded(s->statements.items[at]))->head == W_SCATTER ? -1 : at;
    }
    return -1;
}

/* The number that all of a part's bins start from, if there is one. */
static term *constant_start(const scatter *c, const term *part)
{
    const term *target = part->items[SCATTER_START];
    if (marks_is_unfilled(part))
        return identity_of(c, part);
    const term *fill = c->s->statements.items[fill_position(c->s, target)];
    fill = fill->head == W_WHEN && fill->items[1] == c->s->guard ? fill->items[2] : fill;
    term *value = statements_filling(fill).value;
    return value && term_is_number(value) ? value : NULL;
}

static bool starts_from_identity(const scatter *c, const term *part)
{
    const term *start = constant_start(c, part);
    return start && folds_is_identity(start, identity_of(c, part));
}

/* Leaves the part's target unfilled, and gives the element that it would have had. */
static term *take_start(const scatter *c, const term *part, const term *indices)
{
    term_vector *statements = &c->s->statements;
    term *target = part->items[SCATTER_START], *start = constant_start(c, part);
    int at = fill_position(c->s, target);
    if (start && at >= 0)
        statements->items[at] = LIST(term_word(W_DO));
    if (start)
        return start;
    term *twin = blocks_twin(target, text_format("%s-start", target->text));
    for (at = 0; at < statements->count; at++)
        statements->items[at] = waist_replace(statements->items[at], LIST(target), LIST(twin));
    return waist_get(twin, indices);
}

static term *binders_of(term *array)
{
    return waist_over(type_shape(array));
}

/* The loop */

static term *into(const scatter *c, const term *arrays, term *over, const term *old, term *new)
{
    term_vector parts = {0};
    for (int k = 0; k < arrays->count; k++) {
        term *part = waist_replace(term_with(c->parts->items[k], LOOP_OVER, over), old, new);
        terms_add(&parts, term_with(part, SCATTER_START, arrays->items[k]));
    }
    term *target = arrays->count > 1 ? term_cons(term_word(W_TUPLE), arrays) : arrays->items[0];
    return FORM(W_DEFINE, target, waist_joined_scatters(terms_list(&parts)));
}

static term *confined(const scatter *c, row_range rows)
{
    int at = term_find(waist_binders(c->over, BINDER_INDEX), c->walk.index) + 1;
    return term_with(c->over, at, sharer_confined(c->over->items[at], rows));
}

/* The scatter of this rank's rows into private arrays, which are shares if `runs` is not NULL. One
   that reads neighbouring rows is done in the pieces of an exchange. */
static term *own_scatter(const scatter *c, const term *arrays, const share *runs)
{
    row_range rows = c->walk.neighbour
                         ? (row_range){statements_row("first-row"), statements_row("end-row")}
                         : sharer_block(c->s, c->walk.extent);
    term *over = confined(c, rows), *run = c->over->items[1]->items[BINDER_INDEX];
    term *old = runs ? LIST(run) : term_list(NULL, 0);
    term *new = runs ? LIST(FORM(W_ADD, runs->low, run)) : old;
    term *statement = into(c, arrays, over, old, new);
    if (runs) {
        over = term_with(waist_replace(over, old, new), 1, LIST(run, term_integer(0), runs->count));
        statement = term_with(statement, DEFINE_VALUE,
                              term_with(statement->items[DEFINE_VALUE], LOOP_OVER, over));
    }
    if (!c->walk.neighbour)
        return statement;
    term *block = term_variable(arrays->items[0]->text, VARIABLE_VALUE,
                                type_array(term_word(W_U8), LIST(c->walk.extent)));
    block->notes->held = LIST(term_integer(0));
    return FORM(W_SPREAD, block, term_integer(0), rows.first, rows.end, c->walk.index, statement);
}

/* An exchange finds the reads of own rows by itself. */
static term *own_reads(const scatter *c)
{
    return c->walk.neighbour ? term_list(NULL, 0) : c->walk.own;
}

/* Three ways */

static bool is_in_runs(const scatter *c)
{
    return c->leading > 0 &&
           waist_mentions_any(term_rest(c->over, c->leading + 1),
                              term_list(waist_binders(c->over, BINDER_INDEX)->items, c->leading));
}

static bool may_share_runs(const scatter *c)
{
    FOR_ITEMS (part, c->parts)
        if (waist_scatter_axis(part) != 1 || !starts_from_identity(c, part) ||
            !sharer_may_share(c->s, part->items[SCATTER_START]))
            return false;
    return is_in_runs(c);
}

static void share_runs(const scatter *c)
{
    share runs = sharer_runs(c->s, c->targets->items[0], c->over, c->walk.index,
                             sharer_block(c->s, c->walk.extent));
    term_vector arrays = {0}, statements = {0};
    FOR_ITEMS (part, c->parts) {
        runs.combiner = combiner_of(c, part);
        runs.holds_marks = marks_are_made_by(part);
        term *array = sharer_share(c->s, part->items[SCATTER_START], runs);
        term *start = take_start(c, part, NULL);
        terms_add(&arrays, array);
        if (!marks_is_unfilled(part))
            terms_add(&statements, sharer_stage(LIST(array), binders_of(array), LIST(start)));
        SHARER_REMARK(c->s, SHARED_RUNS, part->items[SCATTER_START], array);
    }
    terms_add(&statements, own_scatter(c, terms_list(&arrays), &runs));
    term *run = c->over->items[1]->items[BINDER_INDEX];
    sharer_add_local(c->s, waist_replace(own_reads(c), LIST(run), LIST(FORM(W_ADD, runs.low, run))),
                     terms_list(&statements));
}

static term *private_bins(const scatter *c, term *target)
{
    return sharer_private(c->s, target, "bins", term_word(type_number(target)), type_shape(target));
}

static void join_bins(const scatter *c)
{
    term_vector arrays = {0}, statements = {0}, joins = {0}, ends = {0};
    FOR_ITEMS (part, c->parts) {
        term *target = part->items[SCATTER_START], *bins = private_bins(c, target);
        term *over = binders_of(target), *indices = waist_binders(over, BINDER_INDEX);
        bool is_all = starts_from_identity(c, part);
        term *start = take_start(c, part, indices), *joined = waist_get(bins, indices);
        terms_add(&arrays, bins);
        terms_add(&statements, sharer_stage(LIST(bins), binders_of(bins),
                                            LIST(is_all ? start : identity_of(c, part))));
        terms_add(&joins, sharer_join(bins, combiner_of(c, part)));
        joined = is_all ? joined : waist_apply(part->items[SCATTER_COMBINE], start, joined);
        terms_add(&ends, sharer_stage(LIST(target), over, LIST(joined)));
        SHARER_REMARK(c->s, JOINED_BINS, target, c->walk.leader->items[1]);
    }
    terms_add(&statements, own_scatter(c, terms_list(&arrays), NULL));
    terms_add_all(&statements, terms_list(&joins), 0);
    sharer_add_local(c->s, own_reads(c), terms_list(&statements));
    FOR_ITEMS (end, terms_list(&ends))
        sharer_add(c->s, end);
}

static void relay_bins(const scatter *c)
{
    term_vector arrays = {0}, statements = {0}, ends = {0};
    FOR_ITEMS (part, c->parts) {
        term *target = part->items[SCATTER_START], *bins = private_bins(c, target);
        term *over = binders_of(target), *indices = waist_binders(over, BINDER_INDEX);
        terms_add(&arrays, bins);
        terms_add(&statements, sharer_stage(LIST(bins), over, LIST(take_start(c, part, indices))));
        terms_add(&ends, sharer_stage(LIST(target), over, LIST(waist_get(bins, indices))));
        SHARER_REMARK(c->s, RELAYED_BINS, target, c->walk.leader->items[1]);
    }
    term *all = terms_list(&arrays);
    terms_add_all(&statements, sharer_relay(all, own_scatter(c, all, NULL), all), 0);
    sharer_add_local(c->s, c->walk.own, terms_list(&statements));
    FOR_ITEMS (end, terms_list(&ends))
        sharer_add(c->s, end);
}

/* Choosing */

/* An index that also goes along an axis of the target leaves that target as large as its operand.
 */
static walk walk_of(const scatter *c)
{
    term_vector terms = {0}, indices = {0}, others = {0};
    FOR_ITEMS (part, c->parts)
        terms_add_all(&terms, term_rest(part, SCATTER_INDEX), 0);
    FOR_ITEMS (index, waist_binders(c->over, BINDER_INDEX)) {
        bool is_place = false;
        FOR_ITEMS (part, c->parts)
            is_place |= term_find(waist_scatter_place(part), index) >= 0;
        terms_add(is_place ? &others : &indices, index);
    }
    return walks_find(c->s, facts_enter(c->s->known, c->over), terms_list(&indices),
                      terms_list(&others), terms_list(&terms));
}

static bool takes_rows_in_turn(const scatter *c)
{
    int at = term_find(waist_binders(c->over, BINDER_INDEX), c->walk.index) + 1;
    for (int before = c->leading + 1; before < at; before++)
        if (regrouping_most_trips(c->s->known, c->over, before) > 1)
            return false;
    return !c->walk.neighbour;
}

/* Whether the first axis of the copies is split, so that each rank can take whole runs. */
static bool has_split_runs(const scatter *c)
{
    return is_in_runs(c) && blocks_axis(c->targets->items[0]) == 0;
}

bool shared_bins_add(sharer *s, term *statement)
{
    if (statement->head != W_DEFINE || statement->items[DEFINE_VALUE]->head != W_SCATTER)
        return false;
    term *loop = statement->items[DEFINE_VALUE];
    scatter c = {s, waist_fields(statement->items[DEFINE_TARGET]), waist_scatters(loop),
                 .over = loop->items[LOOP_OVER]};
    bool commutes = true, reads_more = waist_reads_array(c.over);
    FOR_ITEMS (part, c.parts) {
        if (fill_position(s, part->items[SCATTER_START]) < 0 && !marks_is_unfilled(part))
            return false;
        c.leading = waist_scatter_axis(part) > c.leading ? waist_scatter_axis(part) : c.leading;
        commutes &= combiner_of(&c, part) != W_NONE;
        reads_more |= waist_mentions_any(term_rest(part, SCATTER_INDEX), c.targets);
    }
    c.walk = reads_more ? (walk){0} : walk_of(&c);
    if (!c.walk.index || c.walk.shared)
        return false;
    FOR_ITEMS (target, c.targets)
        table_visit(&s->runs, target);
    if (commutes && may_share_runs(&c))
        share_runs(&c);
    else if (commutes)
        join_bins(&c);
    else if (!has_split_runs(&c) && takes_rows_in_turn(&c))
        relay_bins(&c);
    else
        return false;
    return true;
}
