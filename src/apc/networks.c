#include "apc/networks.h"

#include "infer/waist.h"

/* A run is a list of terms whose values are in order. Networks are built whole: what the wanted
   element does not depend on is simply never reached from it. */

static term *slice(const term *list, int first, int end)
{
    return term_list(list->items + first, end > first ? end - first : 0);
}

static term *extreme(word which, term *a, term *b)
{
    if (a->kind == TERM_INTEGER && b->kind == TERM_INTEGER)
        return (a->integer < b->integer) == (which == W_MIN) ? a : b;
    return a == b ? a : FORM(which, a, b);
}

/* Merging */

static term *inserted(const term *run, term *x)
{
    term_vector result = {0};
    for (int k = 0; k <= run->count; k++) {
        term *above = k ? extreme(W_MAX, run->items[k - 1], x) : x;
        terms_add(&result, k < run->count ? extreme(W_MIN, run->items[k], above) : above);
    }
    return terms_list(&result);
}

static term *every_other(const term *run, int first)
{
    term_vector items = {0};
    for (int k = first; k < run->count; k += 2)
        terms_add(&items, run->items[k]);
    return terms_list(&items);
}

/* Batcher's odd-even merge, for runs of any lengths. */
static term *merged(term *a, term *b)
{
    if (!a->count || !b->count)
        return a->count ? a : b;
    if (a->count == 1 || b->count == 1)
        return b->count == 1 ? inserted(a, b->items[0]) : inserted(b, a->items[0]);
    const term *even = merged(every_other(a, 0), every_other(b, 0));
    const term *odd = merged(every_other(a, 1), every_other(b, 1));
    term_vector result = {0};
    terms_add(&result, even->items[0]);
    for (int k = 0; k < odd->count && k + 1 < even->count; k++) {
        terms_add(&result, extreme(W_MIN, odd->items[k], even->items[k + 1]));
        terms_add(&result, extreme(W_MAX, odd->items[k], even->items[k + 1]));
    }
    /* The greatest is found directly, which costs no more and depends on less. */
    result.count = a->count + b->count - 1;
    terms_add(&result, extreme(W_MAX, term_last(a), term_last(b)));
    return terms_list(&result);
}

static term *sorted(term *items)
{
    int half = items->count / 2;
    return half ? merged(sorted(slice(items, 0, half)), sorted(slice(items, half, items->count)))
                : items;
}

/* Selecting */

/* The element `rank` is wanted of `count` candidates. Those met so far are in `run`. */
typedef struct {
    int rank, count;
    term *run;
} search;

/* What is left of a run of candidates, without those that it shows to be too low or too high. */
static term *narrowed(search *s, const term *run)
{
    int first = s->rank - (s->count - run->count);
    int end = s->rank < run->count ? s->rank + 1 : run->count;
    first = first > 0 ? first : 0;
    s->count -= run->count - (end - first);
    s->rank -= first;
    return slice(run, first, end);
}

static term *merged_all(search *s, const term *runs)
{
    if (runs->count < 2)
        return runs->count ? narrowed(s, runs->items[0]) : term_list(NULL, 0);
    term *a = merged_all(s, slice(runs, 0, runs->count / 2));
    term *b = merged_all(s, slice(runs, runs->count / 2, runs->count));
    return narrowed(s, merged(a, b));
}

static search after(search s, const term *runs)
{
    term *more = merged_all(&s, runs);
    s.run = narrowed(&s, merged(s.run, more));
    return s;
}

static term *each_sorted(const term *lists)
{
    term_vector runs = {0};
    FOR_ITEMS (list, lists)
        if (list->count)
            terms_add(&runs, sorted(list));
    return terms_list(&runs);
}

/* The operands of a node, as a list of lists */

static term *flattened(const term *lists)
{
    term_vector all = {0};
    FOR_ITEMS (list, lists)
        terms_add_all(&all, list, 0);
    return terms_list(&all);
}

static term *lists_of(const term *node)
{
    term_vector lists = {0};
    FOR_ITEMS_FROM (list, node, NTH_LISTS)
        terms_add(&lists, term_rest(list, 1));
    return terms_list(&lists);
}

/* The items that `others` has too, or else those that it lacks. Repeated ones count each time. */
static term *sifted(const term *lists, const term *others, bool keeps_common)
{
    term_table supply = {0};
    term_table taken = {0};
    FOR_ITEMS (item, flattened(others))
        table_bump(&supply, item);
    term_vector result = {0};
    FOR_ITEMS (list, lists) {
        term_vector kept = {0};
        FOR_ITEMS (item, list)
            if ((table_bump(&taken, item) <= table_count(&supply, item)) == keeps_common)
                terms_add(&kept, item);
        terms_add(&result, terms_list(&kept));
    }
    return terms_list(&result);
}

/* Two constructions. A family is a list of the operands of several nodes that overlap. */

/* What the whole family has in common is merged and narrowed first, and then each half goes on. */
static void by_merging(search s, const term *family, term_vector *results)
{
    term *common = family->items[0];
    FOR_ITEMS_FROM (lists, family, 1)
        common = sifted(common, lists, true);
    s = after(s, each_sorted(common));
    if (family->count == 1) {
        terms_add(results, s.run->items[0]);
        return;
    }
    term_vector rest = {0};
    FOR_ITEMS (lists, family)
        terms_add(&rest, sifted(lists, common, false));
    int half = (family->count + 2) / 4 * 2;
    half = half < family->count ? half : 1;
    by_merging(s, term_list(rest.items, half), results);
    by_merging(s, term_list(rest.items + half, rest.count - half), results);
}

static term *sorted_column(const term *rows, int column)
{
    term_vector items = {0};
    FOR_ITEMS (row, rows)
        terms_add(&items, row->items[column]);
    return sorted(terms_list(&items));
}

/* In a grid whose rows and columns are sorted, an element's place bounds its rank. The rows that
   the `partner` has too are taken first. Gives NULL unless the lists are equally long. */
static term *by_grid(search s, const term *lists, const term *partner)
{
    int height = lists->count;
    int width = lists->items[0]->count;
    term_vector shared = {0};
    term_vector own = {0};
    FOR_ITEMS (list, lists) {
        if (list->count != width)
            return NULL;
        terms_add(term_find(partner, list) >= 0 ? &shared : &own, sorted(list));
    }
    search left = {.rank = s.rank, .run = s.run};
    term_vector runs = {0};
    for (int column = 0; column < width; column++) {
        const term *run = merged(sorted_column(terms_list(&shared), column),
                                 sorted_column(terms_list(&own), column));
        term_vector kept = {0};
        for (int row = 0; row < height; row++) {
            if ((height - row) * (width - column) > s.count - s.rank)
                left.rank--;
            else if ((row + 1) * (column + 1) <= s.rank + 1)
                terms_add(&kept, run->items[row]);
        }
        left.count += kept.count;
        terms_add(&runs, terms_list(&kept));
    }
    return after(left, terms_list(&runs)).run->items[0];
}

static term *cheapest_networks(int rank, const term *family)
{
    search s = {rank, flattened(family->items[0])->count, term_list(NULL, 0)};
    term_vector merges = {0};
    term_vector grids = {0};
    by_merging(s, family, &merges);
    for (int k = 0; k < family->count; k++) {
        term *grid =
            by_grid(s, family->items[k], family->items[(k ^ 1) < family->count ? k ^ 1 : k]);
        terms_add(&grids, grid ? grid : merges.items[k]);
    }
    return terms_list(waist_size(terms_list(&grids)) < waist_size(terms_list(&merges)) ? &grids
                                                                                       : &merges);
}

/* Finding the families */

typedef struct {
    term_vector nodes;
    term_table seen, networks, done;
} opener;

static void find_nodes(opener *o, term *t)
{
    if (!t->count || !table_visit(&o->seen, t))
        return;
    if (t->head == W_NTH_LEAST)
        terms_add(&o->nodes, t);
    FOR_ITEMS (item, t)
        find_nodes(o, item);
}

static bool are_neighbours(const term *a, const term *b)
{
    int count = flattened(lists_of(a))->count;
    return a->items[NTH_RANK] == b->items[NTH_RANK] && flattened(lists_of(b))->count == count &&
           2 * flattened(sifted(lists_of(a), lists_of(b), true))->count >= count;
}

static void build_family(opener *o, int first)
{
    term_vector members = {0};
    term_vector family = {0};
    for (int k = first; k < o->nodes.count; k++) {
        term *node = o->nodes.items[k];
        if (k == first || (!table_get(&o->networks, node) &&
                           are_neighbours(members.items[members.count - 1], node))) {
            terms_add(&members, node);
            terms_add(&family, lists_of(node));
        }
    }
    const term *networks =
        cheapest_networks((int)members.items[0]->items[NTH_RANK]->integer, terms_list(&family));
    for (int k = 0; k < members.count; k++)
        table_put(&o->networks, members.items[k], networks->items[k]);
}

static term *opened(void *context, term *t)
{
    opener *o = context;
    term *result = t->count ? table_get(&o->done, t) : t;
    if (result)
        return result;
    result = t->head == W_NTH_LEAST ? term_inherit(opened(o, table_get(&o->networks, t)), t)
                                    : term_map(t, opened, o);
    return table_put(&o->done, t, result);
}

/* Only the nodes of one routine can share anything. */
static term *open_together(term *t)
{
    opener o = {0};
    find_nodes(&o, t);
    for (int k = 0; k < o.nodes.count; k++)
        if (!table_get(&o.networks, o.nodes.items[k]))
            build_family(&o, k);
    return o.nodes.count ? opened(&o, t) : t;
}

static term *open_routines(void *done, term *t)
{
    term *result = t->count ? table_get(done, t) : t;
    if (result)
        return result;
    result = term_map(t, open_routines, done);
    return table_put(done, t, t->head == W_ROUTINE ? open_together(result) : result);
}

term *networks_open(term *t)
{
    return open_together(open_routines(&(term_table){0}, t));
}

int networks_cost(const term *node)
{
    int count = flattened(lists_of(node))->count;
    int cost = 0;
    for (int span = 1; span < count; span *= 2)
        cost += count;
    return cost;
}
