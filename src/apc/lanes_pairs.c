/* Bytes two apart. A load of both bytes of each pair has them in 16-bit lanes already, and one
   instruction can weigh and add the two. */
#include "apc/layout.h"
#include "apc/vectoriser.h"
#include "infer/range.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

#include <stdlib.h>

enum { WIDEST_SUM = 64, HEAVIEST_PAIR = 127 };

static bool is_paired_load(const vectoriser *v, const term *t)
{
    return t->head == W_LOAD && lanes_stored_type(t->items[1]) == W_U8 &&
           lanes_stride_of(v, t) == 2;
}

static void find_loads(const vectoriser *v, term *t, term_table *seen, term_vector *loads)
{
    if (!t->count || t->head == W_REDUCE || !table_visit(seen, t))
        return;
    if (is_paired_load(v, t))
        terms_add(loads, t);
    FOR_ITEMS (item, t)
        find_loads(v, item, seen, loads);
}

term *lanes_paired_loads(const vectoriser *v, term *stores)
{
    term_vector loads = {0};
    find_loads(v, stores, &(term_table){0}, &loads);
    return loads.count ? terms_list(&loads) : NULL;
}

/* Whether `b` reads the row that `a` does, `*gap` elements further on. */
static bool is_beside(const vectoriser *v, const term *a, const term *b, int64_t *gap)
{
    if (a->items[1] != b->items[1])
        return false;
    linear apart = linear_gap(v->known, a->items[2], b->items[2], 0);
    *gap = apart.constant.small;
    return !apart.count && !apart.constant.big && *gap > -WIDEST_SUM && *gap < WIDEST_SUM;
}

/* The weights of some loads from one row, by their distance from the first that was met. */
typedef struct {
    const term *anchor;
    int64_t weights[2 * WIDEST_SUM + 1];
} row_sum;

static bool add_terms(const vectoriser *v, row_sum *sum, const term *t, int64_t weight)
{
    int64_t gap;
    if (weight > HEAVIEST_PAIR || weight < -HEAVIEST_PAIR || t->depth > WIDEST_SUM)
        return false;
    switch (t->head) {
    case W_ADD:
    case W_SUB:
        return add_terms(v, sum, t->items[1], weight) &&
               add_terms(v, sum, t->items[2], t->head == W_ADD ? weight : -weight);
    case W_MUL:
        return t->items[1]->kind == TERM_INTEGER &&
               range_fits(range_of(v->known, t->items[1]), W_I8) &&
               add_terms(v, sum, t->items[2], weight * t->items[1]->integer);
    default:
        sum->anchor = sum->anchor ? sum->anchor : t;
        if (!is_paired_load(v, t) || !is_beside(v, sum->anchor, t, &gap))
            return false;
        sum->weights[WIDEST_SUM + gap] += weight;
        return true;
    }
}

static vector pairs_at(vectoriser *v, const term *anchor, int64_t gap)
{
    register_file bytes = *v->file;
    bytes.floor /= 2;
    term *offset = pe_simplify(v->known, FORM(W_ADD, anchor->items[2], term_integer(gap)));
    vector loaded = registers_load(&bytes, W_U8, W_U8, anchor->items[1], offset);
    term *first =
        pe_simplify(v->known, waist_substitute(offset, LIST(v->index), LIST(term_integer(0))));
    for (int r = 0; v->is_final && loaded.registers && r < loaded.registers->count; r++)
        loaded.registers->items[r]->label =
            layout_element_name(v->known, FORM(W_LOAD, anchor->items[1], first));
    return loaded;
}

/* `total` plus the two bytes of each pair, weighed. A total with no lane is none yet. */
static vector add_pair(vectoriser *v, vector total, vector pairs, int64_t even, int64_t odd)
{
    if (llabs(even) + llabs(odd) > HEAVIEST_PAIR)
        return (vector){W_I16, NULL};
    bool is_single = llabs(even) + llabs(odd) == 1 && (total.lane || even + odd > 0);
    term *words = is_single ? LIST(term_word(W_U8))
                            : LIST(term_word(W_U8), term_integer(even), term_integer(odd));
    const char *name = !is_single ? "vweigh-pairs" : even ? "veven" : "vodd";
    vector parts[] = {total, registers_apply(v->file, name, W_I16, words, &pairs, 1, NULL)};
    if (!total.lane)
        return parts[1];
    return registers_apply(v->file, is_single && even + odd < 0 ? "vsub" : "vadd", W_I16, NULL,
                           parts, 2, NULL);
}

vector lanes_pairs(vectoriser *v, term *t)
{
    row_sum sum = {0};
    if (!v->paired_loads || v->file->floor > 16 || type_number(t) != W_I64 ||
        !add_terms(v, &sum, t, 1))
        return (vector){0};
    word lane = range_narrowest(range_of(v->known, t), 16);
    /* Only the bytes between the strip's outermost loads of this row are known to exist. */
    int64_t lowest = 0;
    int64_t highest = 0;
    FOR_ITEMS (load, v->paired_loads) {
        int64_t gap;
        if (is_beside(v, sum.anchor, load, &gap)) {
            lowest = gap < lowest ? gap : lowest;
            highest = gap > highest ? gap : highest;
        }
    }
    if (lowest == highest || element_bits(lane) > 16 || term_find(v->paired_loads, sum.anchor) < 0)
        return (vector){0};
    const int64_t *weights = sum.weights + WIDEST_SUM;
    vector total = {0};
    for (int64_t gap = lowest; gap <= highest; gap += 2) {
        if (gap == highest && weights[gap])
            total = add_pair(v, total, pairs_at(v, sum.anchor, gap - 1), 0, weights[gap]);
        else if (weights[gap] || weights[gap + 1])
            total =
                add_pair(v, total, pairs_at(v, sum.anchor, gap), weights[gap], weights[gap + 1]);
    }
    return total.registers ? registers_resize(v->file, total, lane) : (vector){0};
}

term *lanes_store_pairs(vectoriser *v, const vector *parts, int count, const term *first_store)
{
    word stored = lanes_stored_type(first_store->items[1]);
    bool is_wide = false;
    for (int k = 0; k < count; k++)
        is_wide |= element_bits(parts[k].lane) > 8;
    if (count % 2 || element_bits(stored) != 8 || !is_wide || v->file->floor > 16)
        return NULL;
    register_file bytes = *v->file;
    bytes.floor /= 2;
    vector *channels = NEW_ARRAY(vector, count / 2);
    for (int c = 0; c < count / 2; c++) {
        vector both[] = {registers_resize(v->file, parts[c], W_I16),
                         registers_resize(v->file, parts[c + count / 2], W_I16)};
        channels[c] =
            registers_apply(&bytes, "vweave", stored, LIST(term_word(W_I16)), both, 2, NULL);
    }
    term *const *place = first_store->items;
    return count == 2
               ? registers_store(&bytes, channels[0], stored, place[1], place[2])
               : registers_store_woven(&bytes, channels, count / 2, stored, place[1], place[2]);
}
