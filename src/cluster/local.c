#include "cluster/local.h"

#include "cluster/blocks.h"
#include "cluster/reads.h"
#include "cluster/shares.h"
#include "cluster/statements.h"
#include "infer/types.h"
#include "infer/waist.h"

/* A %spread of a scatter, with its exchange. The binder at `axis` runs over the piece, at most. */
static term *with_exchange(distributor *d, term *spread, int axis)
{
    term *const *item = spread->items;
    term *statement = item[SPREAD_STATEMENT], *loop = statement->items[DEFINE_VALUE];
    term *target = waist_fields(item[SPREAD_TARGET])->items[0];
    reads *r = reads_new(d, item[SPREAD_FIRST], item[SPREAD_END], blocks_extent(target),
                         waist_fields(statement->items[DEFINE_TARGET]));
    const term *over = loop->items[LOOP_OVER];
    term *inner = term_cons(term_word(W_OVER), term_rest(over, axis + 2));
    reads_note(r, term_list(over->items, axis + 2), axis,
               term_cons(inner, term_rest(loop, SCATTER_COMBINE)), 0, 0);
    spread = term_with(spread, SPREAD_STATEMENT, reads_redirect(r, statement));
    return term_with(spread, SPREAD_EXCHANGE,
                     reads_exchange(r, item[SPREAD_TARGET], blocks_held_axis(target)));
}

static term *served(void *context, term *statement)
{
    distributor *d = context;
    if (statement->head == W_SPREAD) {
        const term *over = term_last(statement->items[SPREAD_STATEMENT])->items[LOOP_OVER];
        return with_exchange(
            d, statement,
            term_find(waist_binders(over, BINDER_INDEX), statement->items[SPREAD_EXCHANGE]));
    }
    reads *r = reads_new(d, NULL, NULL, NULL, term_list(NULL, 0));
    reads_note_others(r, statement);
    return reads_redirect(r, statement);
}

static bool add_local(distributor *d, term *local)
{
    if (local->head != W_LOCAL)
        return false;
    term_vector aliases = {0}, arrays = {0};
    FOR_ITEMS (pair, local->items[LOCAL_ALIASES]) {
        terms_add(&aliases, pair->items[0]);
        terms_add(&arrays, pair->items[1]);
    }
    d->reader = statements_target(term_last(local));
    FOR_ITEMS (statement, term_map(term_rest(local, LOCAL_STATEMENTS), served, d))
        distributor_add(d, waist_replace(statement, terms_list(&aliases), terms_list(&arrays)));
    return true;
}

const way local_way = {NULL, add_local};

static bool follows_rows(facts *known, term *statement)
{
    (void)known;
    if (statement->head != W_DEFINE || statement->items[DEFINE_VALUE]->head != W_SCATTER)
        return false;
    const term *targets = waist_fields(statement->items[DEFINE_TARGET]);
    if (waist_reads_array(statement->items[DEFINE_VALUE]->items[LOOP_OVER]->items[1]))
        return false;
    FOR_ITEMS (part, waist_scatters(statement->items[DEFINE_VALUE])) {
        term *target = part->items[SCATTER_START];
        if (waist_scatter_axis(part) == 0 || blocks_axis(target) != 0 ||
            type_shape(target)->items[0] != type_shape(targets->items[0])->items[0] ||
            waist_mentions_any(term_rest(part, SCATTER_INDEX), targets))
            return false;
    }
    return true;
}

static bool add_scatter(distributor *d, term *statement)
{
    if (!follows_rows(d->known, statement) ||
        !blocks_split_in(statement->items[DEFINE_TARGET])->count)
        return false;
    term *first = statements_row("first-row"), *end = statements_row("end-row");
    term *loop = statement->items[DEFINE_VALUE], *over = loop->items[LOOP_OVER];
    term *const *rows = over->items[1]->items;
    over = term_with(over, 1,
                     LIST(rows[BINDER_INDEX], FORM(W_MAX, rows[BINDER_FIRST], first),
                          FORM(W_MIN, rows[BINDER_END], end)));
    statement = term_with(statement, DEFINE_VALUE, term_with(loop, LOOP_OVER, over));
    term *spread = FORM(W_SPREAD, statement->items[DEFINE_TARGET], term_integer(0), first, end,
                        term_list(NULL, 0), statement);
    distributor_add(d, with_exchange(d, spread, 0));
    return true;
}

const way local_scatter_way = {follows_rows, add_scatter};
