#include "cluster/walks.h"

#include "cluster/blocks.h"
#include "cluster/homes.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"

/* -1 if the array will be whole. */
static int axis_of(const sharer *s, term *array)
{
    if (array->kind != TERM_VARIABLE || table_get(&s->privates, array))
        return -1;
    return table_get(&s->shares, array) ? 0 : homes_is_prepared(array) ? -1 : blocks_axis(array);
}

static term *row_of(const sharer *s, const term *get)
{
    term *row = get->items[2 + axis_of(s, get->items[1])];
    return row->head == W_TAGGED ? term_last(row) : row;
}

static term *extent_of(const sharer *s, const term *get)
{
    return type_shape(get->items[1])->items[axis_of(s, get->items[1])];
}

static void add_reads(const sharer *s, term *t, bool enters_loops, term_table *seen,
                      term_vector *reads)
{
    if (!t->count || (!enters_loops && waist_is_loop(t)) || !table_visit(seen, t))
        return;
    if (t->head == W_GET && axis_of(s, t->items[1]) >= 0)
        terms_add(reads, t);
    FOR_ITEMS (item, t)
        add_reads(s, item, enters_loops, seen, reads);
}

static term *reads_in(const sharer *s, term *t, bool enters_loops)
{
    term_vector reads = {0};
    add_reads(s, t, enters_loops, &(term_table){0}, &reads);
    return terms_list(&reads);
}

term *walks_shared_reads(const sharer *s, term *t)
{
    term_vector reads = {0};
    FOR_ITEMS (get, reads_in(s, t, true))
        if (table_get(&s->shares, get->items[1]))
            terms_add(&reads, get);
    return terms_list(&reads);
}

/* Whether `t` mentions the index, other than to look something up. */
static bool moves_with(term *t, const term *index, term_table *seen)
{
    if (t->head == W_GET || !waist_mentions(t, index) || !table_visit(seen, t))
        return false;
    FOR_ITEMS (item, t)
        if (moves_with(item, index, seen))
            return true;
    return t == index;
}

static bool goes_by(const sharer *s, const term *get, const term *index)
{
    return moves_with(row_of(s, get), index, &(term_table){0});
}

/* Shares come first, then arrays with more axes, and then reads of just the index's row. */
static int weight(const sharer *s, const term *get, const term *index)
{
    return (table_get(&s->shares, get->items[1]) ? 100 : 0) + 2 * type_rank(get->items[1]) +
           (row_of(s, get) == index);
}

static bool is_outweighed(const sharer *s, const walk *w, const term *reads, const term *outer)
{
    FOR_ITEMS (get, reads)
        FOR_ITEMS (index, outer)
            if (goes_by(s, get, index) && !goes_by(s, get, w->index) &&
                type_rank(get->items[1]) >= type_rank(w->leader->items[1]))
                return true;
    return false;
}

/* The blocks cover only the array's rows. A read shows that the index stays within those, unless it
   is inside a further loop, which may have no trips. */
static bool stays_inside(const sharer *s, facts *known, const walk *w, term *terms)
{
    FOR_ITEMS (get, reads_in(s, terms, false))
        if (term_find(w->own, get) >= 0)
            return true;
    return prove(known, FORM(W_LE, term_integer(0), w->index)) &&
           prove(known, FORM(W_LT, w->index, w->extent));
}

walk walks_find(const sharer *s, facts *known, const term *indices, const term *outer, term *terms)
{
    const term *reads = reads_in(s, terms, true);
    walk w = {0};
    FOR_ITEMS (index, indices)
        FOR_ITEMS (get, reads)
            if (goes_by(s, get, index) &&
                (!w.index || weight(s, get, index) > weight(s, w.leader, w.index)))
                w = (walk){.index = index, .leader = get};
    if (!w.index)
        return w;
    w.extent = extent_of(s, w.leader);
    w.shared = table_get(&s->shares, w.leader->items[1]);
    term_vector own = {0};
    FOR_ITEMS (get, reads)
        if (row_of(s, get) == w.index && extent_of(s, get) == w.extent)
            terms_add(&own, get);
        else if (goes_by(s, get, w.index))
            w.neighbour = get;
    w.own = terms_list(&own);
    return (w.shared || !is_outweighed(s, &w, reads, outer)) && stays_inside(s, known, &w, terms)
               ? w
               : (walk){0};
}

/* A share has few rows, and so is smaller than what looks its elements up. */
bool walks_go_across(const sharer *s, const walk *w, const term *index)
{
    FOR_ITEMS (get, term_cons(w->leader, w->own)) {
        term *places = term_rest(term_with(get, 2 + axis_of(s, get->items[1]), w->index), 2);
        if (w->shared ? moves_with(places, index, &(term_table){0}) : waist_mentions(places, index))
            return true;
    }
    return false;
}

bool walks_move_with(const sharer *s, const walk *w, const term *indices)
{
    return waist_mentions_any(row_of(s, w->leader), indices);
}

bool walks_go_down_largest(const term *index, term *terms)
{
    const sharer none = {0};
    int most = 0, most_of_own = -1;
    FOR_ITEMS (get, reads_in(&none, terms, true)) {
        int rank = type_rank(get->items[1]);
        most = rank > most ? rank : most;
        if (row_of(&none, get) == index && rank > most_of_own)
            most_of_own = rank;
    }
    return most_of_own == most;
}

bool walks_counts_parts(facts *known, term *extent)
{
    return extent->kind != TERM_INTEGER &&
           range_of(known, extent).high <= backchain_number(known->engine, "most-runs");
}
