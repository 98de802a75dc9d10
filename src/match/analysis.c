#include "match/analysis.h"

#include "match/compiled.h"

/* Covering */

/* What a variable of the wide pattern stands for in the narrow one. */
typedef struct binding {
    int slot;
    const pattern *part; /* NULL for a run of items */
    const struct binding *earlier;
} binding;

typedef struct {
    const match_library *library;
    const binding *bindings;
} coverer;

static bool covers(coverer *c, const pattern *wide, const pattern *narrow);

static bool is_same_term(const pattern *a, const pattern *b)
{
    return a && b && a->kind == b->kind &&
           ((a->kind == PATTERN_VARIABLE && a->slot == b->slot) ||
            (a->kind == PATTERN_CONSTANT && a->constant == b->constant));
}

static bool variable_covers(coverer *c, const pattern *wide, const pattern *narrow)
{
    if (wide->kind == PATTERN_ANYTHING)
        return true;
    for (const binding *b = c->bindings; b; b = b->earlier)
        if (b->slot == wide->slot)
            return is_same_term(b->part, narrow);
    binding *added = NEW(binding);
    *added = (binding){wide->slot, narrow, c->bindings};
    c->bindings = added;
    return true;
}

static bool items_cover(coverer *c, pattern *const *wide, int wide_count, pattern *const *narrow,
                        int narrow_count)
{
    if (!wide_count)
        return !narrow_count;
    if (wide[0]->kind != PATTERN_SEGMENT)
        return narrow_count && narrow[0]->kind != PATTERN_SEGMENT &&
               covers(c, wide[0], narrow[0]) &&
               items_cover(c, wide + 1, wide_count - 1, narrow + 1, narrow_count - 1);
    if (!variable_covers(c, wide[0]->parts.items[0], NULL))
        return false;
    for (int taken = 0; taken <= narrow_count; taken++) {
        coverer trial = *c;
        if (items_cover(&trial, wide + 1, wide_count - 1, narrow + taken, narrow_count - taken))
            return *c = trial, true;
    }
    return false;
}

static bool list_covers(coverer *c, const pattern *wide, const pattern *narrow)
{
    pattern *const *items = narrow->parts.items;
    bool commutes = narrow->parts.count == 3 && items[0]->constant &&
                    table_get(&c->library->commutative, items[0]->constant);
    if (commutes && wide->is_ordered && !narrow->is_ordered)
        return false;
    coverer trial = *c;
    if (items_cover(&trial, wide->parts.items, wide->parts.count, items, narrow->parts.count))
        return *c = trial, true;
    return commutes && !wide->is_ordered &&
           items_cover(c, wide->parts.items, wide->parts.count,
                       (pattern *[]){items[0], items[2], items[1]}, 3);
}

static bool covers(coverer *c, const pattern *wide, const pattern *narrow)
{
    if (wide->kind == PATTERN_ANYTHING || wide->kind == PATTERN_VARIABLE)
        return variable_covers(c, wide, narrow);
    bool needs_all = wide->kind == PATTERN_AND || narrow->kind == PATTERN_OR;
    const pattern *split = wide->kind == PATTERN_AND     ? wide
                           : narrow->kind == PATTERN_OR  ? narrow
                           : narrow->kind == PATTERN_AND ? narrow
                           : wide->kind == PATTERN_OR    ? wide
                                                         : NULL;
    for (int i = 0; split && i < split->parts.count; i++) {
        const pattern *part = split->parts.items[i];
        coverer trial = *c;
        bool holds = split == wide ? covers(&trial, part, narrow) : covers(&trial, wide, part);
        if (holds)
            *c = trial;
        if (holds != needs_all)
            return holds;
    }
    if (split)
        return needs_all;
    if (wide->kind == PATTERN_LIST && narrow->kind == PATTERN_LIST)
        return list_covers(c, wide, narrow);
    return wide->kind == PATTERN_CONSTANT && is_same_term(wide, narrow);
}

bool analysis_covers(const match_library *library, const pattern *wide, const pattern *narrow)
{
    return covers(&(coverer){.library = library}, wide, narrow);
}

/* Instances */

bool analysis_pattern_computes(const pattern *p)
{
    for (int i = 0; i < p->parts.count; i++)
        if (analysis_pattern_computes(p->parts.items[i]))
            return true;
    return p->computed && analysis_template_computes(p->computed);
}

bool analysis_template_computes(const template *t)
{
    for (int i = 0; i < t->parts.count; i++)
        if (analysis_template_computes(t->parts.items[i]))
            return true;
    return t->kind > TEMPLATE_LIST;
}

term *analysis_instance(const pattern *p)
{
    term_vector items = {0};
    for (int i = 0; i < p->parts.count; i++)
        terms_add(&items, analysis_instance(p->parts.items[i]));
    switch (p->kind) {
    case PATTERN_CONSTANT: return p->constant;
    case PATTERN_VARIABLE: return p->syntax->plain;
    case PATTERN_LIST: return terms_list(&items);
    case PATTERN_SEGMENT:
    case PATTERN_OR:
    case PATTERN_AND:
        for (int i = 0; i < items.count; i++)
            if (items.items[i]->count)
                return items.items[i];
        return items.count ? items.items[0] : term_symbol("_");
    default: return term_symbol("_");
    }
}

/* Sketches. The first of each list holds all the others. */

static term *only_unknown(void)
{
    return LIST(term_symbol("_"));
}

static void add_item(term_vector *items, term *sketch, bool is_spliced)
{
    if (!is_spliced)
        terms_add(items, sketch);
    else if (sketch->kind == TERM_LIST)
        terms_add_all(items, sketch, 0);
    else
        terms_add(items, term_symbol("_..."));
}

/* `parts` has (SKETCHES IS-SPLICED) for each item. They vary one at a time. */
static term *list_sketches(const term *parts, const term *syntax)
{
    term_vector all = {0};
    for (int varied = -1; varied < parts->count; varied++) {
        int count = varied < 0 ? 2 : parts->items[varied]->items[0]->count;
        for (int choice = 1; choice < count; choice++) {
            term_vector items = {0};
            for (int i = 0; i < parts->count; i++)
                add_item(&items, parts->items[i]->items[0]->items[i == varied ? choice : 0],
                         match_is_true(parts->items[i]->items[1]));
            terms_add(&all, term_at(terms_list(&items), syntax ? syntax->origin : NULL));
        }
    }
    return terms_list(&all);
}

static term *choice_sketches(const term_vector *arms)
{
    term_vector all = {0};
    terms_add_all(&all, only_unknown(), 0);
    for (int i = 0; i < arms->count; i++)
        FOR_ITEMS (sketch, arms->items[i])
            terms_add_new(&all, sketch);
    return terms_list(&all);
}

term *analysis_pattern_sketches(const pattern *p)
{
    if (p->kind == PATTERN_CONSTANT)
        return LIST(p->constant);
    if (p->kind != PATTERN_LIST && p->kind != PATTERN_AND && p->kind != PATTERN_OR)
        return only_unknown();
    term_vector parts = {0};
    for (int i = 0; i < p->parts.count; i++) {
        term *own = analysis_pattern_sketches(p->parts.items[i]);
        bool is_run = p->parts.items[i]->kind == PATTERN_SEGMENT;
        terms_add(&parts, p->kind == PATTERN_LIST ? LIST(own, match_truth(is_run)) : own);
    }
    return p->kind == PATTERN_LIST ? list_sketches(terms_list(&parts), p->syntax)
                                   : choice_sketches(&parts);
}

term *analysis_template_sketches(const template *t)
{
    term_vector parts = {0};
    int last = t->parts.count - 1;
    switch (t->kind) {
    case TEMPLATE_CONSTANT: return LIST(t->syntax);
    case TEMPLATE_LET: return analysis_template_sketches(t->parts.items[last]);
    case TEMPLATE_LIST:
        for (int i = 0; i <= last; i++)
            terms_add(&parts, LIST(analysis_template_sketches(t->parts.items[i]),
                                   match_truth(t->parts.items[i]->is_spliced)));
        return list_sketches(terms_list(&parts), t->syntax);
    case TEMPLATE_IF:
        for (int i = 0; i <= last; i++)
            if (i % 2 || i == last)
                terms_add(&parts, analysis_template_sketches(t->parts.items[i]));
        return choice_sketches(&parts);
    case TEMPLATE_EACH:
        FOR_ITEMS (item, analysis_template_sketches(t->parts.items[last]))
            terms_add(&parts, LIST(LIST(term_symbol("_..."), item, term_symbol("_..."))));
        return choice_sketches(&parts);
    default: return only_unknown();
    }
}
