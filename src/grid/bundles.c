#include "grid/bundles.h"

#include "apc/layout.h"
#include "grid/kernel.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"

#include <inttypes.h>

enum { MOST_LANES = 16, FARTHEST = 1 << 20 };

/* The accesses through one pointer whose offsets differ only by a constant. */
typedef struct {
    term *pointer, *array;
    linear common; /* the offset less that constant */
    int64_t lanes; /* divides it; 1 if there can be no bundles */
    int64_t least, greatest;
    term_table accesses; /* by the constant */
} line;

typedef struct {
    bundler *bundler;
    facts *known;
    term_table lines, line_of, seen, done;
} former;

static int64_t constant_of(const former *f, const term *access)
{
    return exact_saturate(linear_of(f->known, access->items[2]).constant);
}

static int64_t lanes_for(engine *e, const line *l)
{
    if (l->array->kind != TERM_VARIABLE || l->array->notes->is_shared)
        return 1;
    const term *most = backchain_which(e, QUESTION("bundle-lanes", type_element(l->array->type)));
    int64_t lanes =
        most && most->kind == TERM_INTEGER && most->integer <= MOST_LANES ? most->integer : 1;
    for (int k = 0; k < l->common.count; k++)
        while (lanes > 1 && (l->common.weights[k].big || l->common.weights[k].small % lanes))
            lanes /= 2;
    return lanes;
}

static void add_access(former *f, term *access)
{
    linear common = linear_of(f->known, access->items[2]);
    int64_t constant = exact_saturate(common.constant);
    common.constant = exact_of(0);
    if (!linear_term(&common) || constant < -FARTHEST || constant > FARTHEST)
        return;
    term *key = LIST(access->items[1], linear_term(&common));
    line *l = table_get(&f->lines, key);
    if (!l) {
        l = table_put(&f->lines, key, NEW(line));
        *l = (line){access->items[1], access->items[1], common, 1, constant, constant, {0}};
        while (l->array->head == W_ROW)
            l->array = l->array->items[1];
        l->lanes = lanes_for(f->known->engine, l);
    }
    l->least = constant < l->least ? constant : l->least;
    l->greatest = constant > l->greatest ? constant : l->greatest;
    table_put(&l->accesses, term_integer(constant), access);
    table_put(&f->line_of, access, l);
}

/* What a loop or a branch reads may lean on its being run. */
static bool is_conditional(const term *t)
{
    return t->head == W_REDUCE || t->head == W_FOR || t->head == W_WHEN;
}

static void find_accesses(former *f, term *t)
{
    if (!t->count || is_conditional(t) || !table_visit(&f->seen, t))
        return;
    FOR_ITEMS (item, t)
        find_accesses(f, item);
    if (t->head == W_LOAD || t->head == W_STORE)
        add_access(f, t);
}

/* A store must fill its bundle. A load may skip elements that lie between others that are read. */
static bool is_bundled(const line *l, word kind, int64_t first)
{
    int64_t used = 0;
    for (int64_t lane = 0; lane < l->lanes; lane++)
        used += table_get(&l->accesses, term_integer(first + lane)) != NULL;
    return used >= (kind == W_STORE ? l->lanes : 2) && l->lanes > 1 && l->least <= first &&
           first + l->lanes - 1 <= l->greatest;
}

static term *bundled(void *context, term *t);

static term *address_of(former *f, const line *l, int64_t first)
{
    linear offset = l->common;
    offset.constant = exact_of(first);
    terms_add_new(&f->bundler->arrays, LIST(l->array, term_integer(l->lanes)));
    return bundled(f, FORM(W_ROW, l->pointer, linear_term(&offset), term_integer(1)));
}

static term *bundled_load(former *f, const line *l, int64_t first, int64_t lane)
{
    term *bundle =
        FORM(W_BUNDLE, address_of(f, l, first), term_integer(l->lanes), f->bundler->is_aligned);
    const char *row = l->pointer->count && l->pointer->label ? l->pointer->label : l->array->text;
    bundle->label = text_format("%s_from_%s%" PRId64, row, first < 0 ? "minus" : "",
                                first < 0 ? -first : first);
    return FORM(W_LOAD, bundle, term_integer(lane));
}

/* The last store of a bundle does them all. */
static term *bundled_store(former *f, const line *l, int64_t first, int64_t lane)
{
    if (lane < l->lanes - 1)
        return LIST(term_word(W_DO));
    term_vector values = {0};
    for (lane = 0; lane < l->lanes; lane++)
        terms_add(&values,
                  bundled(f, term_last(table_get(&l->accesses, term_integer(first + lane)))));
    return CALL(f->known->engine, "store-bundle", type_element(l->array->type),
                address_of(f, l, first), f->bundler->is_aligned, terms_list(&values));
}

static term *bundled(void *context, term *t)
{
    former *f = context;
    term *result = t->count && !is_conditional(t) ? table_get(&f->done, t) : t;
    if (result)
        return result;
    const line *l = table_get(&f->line_of, t);
    int64_t lane = l ? (constant_of(f, t) % l->lanes + l->lanes) % l->lanes : 0;
    int64_t first = l ? constant_of(f, t) - lane : 0;
    if (!l || !is_bundled(l, t->head, first))
        result = term_map(t, bundled, f);
    else if (t->head == W_LOAD)
        result = bundled_load(f, l, first, lane);
    else
        result = bundled_store(f, l, first, lane);
    return table_put(&f->done, t, result);
}

bundler bundles_start(void)
{
    return (bundler){.is_aligned = kernel_small("is_aligned", 0, 1)};
}

term *bundles_form(bundler *b, facts *known, term *statements)
{
    former f = {.bundler = b, .known = known};
    find_accesses(&f, statements);
    return bundled(&f, statements);
}

term *bundles_dispatch(const bundler *b, engine *e, term *call)
{
    term_vector arrays = {0};
    FOR_ITEMS (entry, terms_list(&b->arrays))
        terms_add(&arrays, LIST(entry->items[0], entry->items[1], layout_strides(entry->items[0])));
    if (!arrays.count)
        return call;
    term *flag = LIST(b->is_aligned);
    return FORM(W_WHEN, CALL(e, "are-aligned", terms_list(&arrays)),
                waist_substitute(call, flag, LIST(term_integer(1))),
                waist_substitute(call, flag, LIST(term_integer(0))));
}
