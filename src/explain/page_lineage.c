#include "explain/page_lineage.h"

#include "infer/waist.h"

#include <stdlib.h>

typedef struct ancestry ancestry;
typedef VECTOR(ancestry *) ancestries;

struct ancestry {
    ancestries sources;
    firing_numbers firings; /* that gave the term */
    int search;             /* the last one that came by */
};

struct lineage {
    term_table ancestries;
    int *search_of_firing;
    int search;
};

static ancestry *ancestry_of(lineage *l, const term *t)
{
    ancestry *found = table_get(&l->ancestries, t->plain);
    return found ? found : table_put(&l->ancestries, t->plain, NEW(ancestry));
}

static void add_source(lineage *l, const term *result, const term *replaced)
{
    ancestry *source = ancestry_of(l, replaced);
    ancestry *a = ancestry_of(l, result);
    PUSH(a->sources, source);
}

/* A part of a result that is older than what it replaced was only passed on. */
static bool is_new(const term *part, const term *replaced)
{
    return part->count && part->id > replaced->plain->id;
}

static void add_replacement(lineage *l, const term *result, const term *replaced)
{
    add_source(l, result, replaced);
    FOR_ITEMS (item, result->plain)
        if (is_new(item, replaced) && !ancestry_of(l, item)->sources.count)
            add_replacement(l, item, replaced);
}

static void credit(lineage *l, const term *made, const firing *f, int number)
{
    ancestry *a = ancestry_of(l, made);
    if (a->firings.count && a->firings.items[a->firings.count - 1] == number)
        return;
    PUSH(a->firings, number);
    add_source(l, made, f->before);
    FOR_ITEMS (item, made)
        if (is_new(item, f->before))
            credit(l, item, f, number);
}

lineage *lineage_new(const engine *e, const replacement_log *replacements)
{
    lineage *l = NEW(lineage);
    l->search_of_firing = NEW_ARRAY(int, e->history.count);
    for (int i = 0; i < replacements->count; i++)
        add_replacement(l, replacements->items[i].result, replacements->items[i].replaced);
    for (int i = 0; i < e->history.count; i++)
        if (e->history.items[i].after->count)
            credit(l, e->history.items[i].after->plain, &e->history.items[i], i);
    return l;
}

static void reach(const lineage *l, ancestries *reached, ancestry *a)
{
    if (a->search != l->search)
        PUSH(*reached, a);
    a->search = l->search;
}

/* Such a term as n - 1 is one term wherever it is written, so its history would be everyone's. */
static bool is_of_sizes_alone(term *t)
{
    const term *variables = waist_free_variables(t);
    FOR_ITEMS (variable, variables)
        if (variable->notes->role != VARIABLE_SIZE)
            return false;
    return variables->count > 0 && t->head == W_C;
}

static int compare_numbers(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

firing_numbers lineage_firings(lineage *l, const term *terms)
{
    ancestries reached = {0};
    firing_numbers found = {0};
    l->search++;
    FOR_ITEMS (t, terms)
        if (!is_of_sizes_alone(t))
            reach(l, &reached, ancestry_of(l, t));
    for (int at = 0; at < reached.count; at++) {
        const ancestry *a = reached.items[at];
        for (int i = 0; i < a->sources.count; i++)
            reach(l, &reached, a->sources.items[i]);
        for (int i = 0; i < a->firings.count; i++) {
            if (l->search_of_firing[a->firings.items[i]] != l->search)
                PUSH(found, a->firings.items[i]);
            l->search_of_firing[a->firings.items[i]] = l->search;
        }
    }
    if (found.count)
        qsort(found.items, (size_t)found.count, sizeof *found.items, compare_numbers);
    return found;
}
