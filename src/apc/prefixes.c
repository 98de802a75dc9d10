#include "apc/prefixes.h"

#include "apc/clone.h"
#include "apc/remarks.h"
#include "apc/routine.h"
#include "apc/vectoriser.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

#include <math.h>

/* Sums are taken apart without a memory of shared terms, so only down to this depth. */
enum { DEEPEST_SUM = 10 };

/* An element is `operation` of the one before and `news`, all in lanes of the stored type. For
   W_CONVERT that is a saturating sum of numbers that are not negative. */
typedef struct {
    word operation;
    term *news;
    term *gain, *loss; /* NULL, or a sum also has gain - loss, and the loss is the previous gain */
} step;

/* Taking the body apart */

static bool precedes(facts *known, const term *load, const term *access)
{
    if (load->head != W_LOAD || load->items[1] != access->items[1])
        return false;
    linear gap = linear_gap(known, load->items[2], access->items[2], 1);
    return !gap.count && !exact_sign(gap.constant);
}

static term *find_previous(facts *known, const term *store, term *t, term_table *seen)
{
    if (!t->count || waist_is_loop(t) || !table_visit(seen, t))
        return NULL;
    if (precedes(known, t, store))
        return t;
    term *found = NULL;
    for (int at = 1; at < t->count && !found; at++)
        found = find_previous(known, store, t->items[at], seen);
    return found;
}

static bool holds(const term *t, const term *part, term_table *seen)
{
    FOR_ITEMS (item, t)
        if (table_visit(seen, item) && holds(item, part, seen))
            return true;
    return t == part;
}

/* What `operation` must combine with `previous` to give `t`; NULL if it is not used just so. */
static term *without(term *t, const term *previous, word operation)
{
    if (t->head != operation && !(t->head == W_SUB && operation == W_ADD))
        return NULL;
    int at = holds(t->items[1], previous, &(term_table){0}) ? 1 : 2;
    term *other = t->items[3 - at];
    if (holds(other, previous, &(term_table){0}) || (t->head == W_SUB && at == 2))
        return NULL;
    if (t->items[at] == previous)
        return t->head == W_SUB ? FORM(W_NEG, other) : other;
    term *rest = without(t->items[at], previous, operation);
    return rest ? FORM(t->head, at == 1 ? rest : other, at == 1 ? other : rest) : NULL;
}

static bool is_count(facts *known, term *t, word lane)
{
    range r = range_of(known, t);
    return r.low >= 0 && range_fits(r, lane);
}

static step step_of(facts *known, term *value, term *previous, word lane)
{
    bool is_cast = (value->head == W_WRAP || value->head == W_CONVERT) &&
                   value->items[1]->word == lane && type_number(value->items[2]) == W_I64;
    term *inner = is_cast ? value->items[2] : value;
    word operation = inner->head == W_SUB ? W_ADD : inner->head;
    bool is_order = operation == W_MIN || operation == W_MAX;
    bool is_modular = operation == W_ADD || (operation >= W_BIT_AND && operation <= W_BIT_XOR);
    term *news = is_order || is_modular ? without(inner, previous, operation) : NULL;
    /* Floats keep their order, which decides between the two zeros. */
    if (!news || (element_is_float(lane) && (!is_order || value->items[1] != previous)))
        return (step){0};
    bool saturates = is_cast && value->head == W_CONVERT;
    if (is_modular && !saturates)
        return (step){.operation = operation, .news = news};
    if (element_is_float(lane) || (is_order && range_fits(range_of(known, news), lane)))
        return (step){.operation = operation, .news = news};
    range sum = range_of(known, inner);
    bool is_capped = operation == W_ADD && !sum.may_wrap && range_of(known, news).low >= 0 &&
                     is_count(known, previous, lane);
    if (!saturates || !(is_order || is_capped))
        return (step){0};
    return (step){.operation = is_order ? operation : W_CONVERT,
                  .news = pe_simplify(known, FORM(W_CONVERT, term_word(lane), news))};
}

/* `sides` are the terms that are added, and those that are subtracted. */
static void find_terms(term *t, bool is_subtracted, term_vector sides[2])
{
    if ((t->head != W_ADD && t->head != W_SUB) || t->depth > DEEPEST_SUM) {
        terms_add(&sides[is_subtracted], t);
        return;
    }
    find_terms(t->items[1], is_subtracted, sides);
    find_terms(t->items[2], is_subtracted != (t->head == W_SUB), sides);
}

/* The differences between neighbours in a row need no running total: the row is that total. */
static step telescoped(const vectoriser *v, step s)
{
    term_vector sides[2] = {0};
    find_terms(s.news, false, sides);
    for (int g = 0; g < sides[0].count && s.operation == W_ADD; g++) {
        for (int l = 0; l < sides[1].count; l++) {
            term *gain = sides[0].items[g], *loss = sides[1].items[l];
            if (gain->head != W_LOAD || lanes_stride_of(v, gain) != 1 ||
                !precedes(v->known, loss, gain))
                continue;
            term *rest = term_integer(0);
            for (int side = 0; side < 2; side++)
                for (int k = 0; k < sides[side].count; k++)
                    if (k != (side ? l : g))
                        rest = FORM(side ? W_SUB : W_ADD, rest, sides[side].items[k]);
            return (step){W_ADD, pe_simplify(v->known, rest), gain, loss};
        }
    }
    return s;
}

/* Vectors */

static term *operation_name(word operation)
{
    return term_symbol(operation == W_CONVERT ? "vadd-capped"
                                              : text_format("v%s", term_word(operation)->text + 1));
}

static vector combined(vectoriser *v, word operation, vector x, vector y)
{
    return registers_apply(v->file, operation_name(operation)->text, x.lane, NULL, (vector[]){x, y},
                           2, NULL);
}

static vector whole_value(vectoriser *v, term *t, word lane)
{
    engine *e = v->known->engine;
    if (!lanes_is_uniform(v, t))
        t = rewrite_bottom_up(e, phase_rules(e, term_symbol("vector-preparation")), t);
    return lanes_in(v, t, lane);
}

/* The low bits of `t`, where no wider lanes are needed to find them. */
static vector low_bits(vectoriser *v, term *t, word lane)
{
    if (element_is_float(lane) || lanes_is_uniform(v, t))
        return whole_value(v, t, lane);
    if (t->head == W_WRAP && element_bits(t->items[1]->word) >= element_bits(lane))
        return low_bits(v, t->items[2], lane);
    if ((t->head == W_ADD || t->head == W_SUB) && t->depth <= DEEPEST_SUM)
        return combined(v, t->head, low_bits(v, t->items[1], lane), low_bits(v, t->items[2], lane));
    const term *sum = t->head == W_CONVERT && t->items[1]->word == lane ? t->items[2] : t;
    if (sum != t && sum->head == W_ADD && type_number(sum->items[1]) == W_I64 &&
        is_count(v->known, sum->items[1], lane) && is_count(v->known, sum->items[2], lane))
        return combined(v, W_CONVERT, low_bits(v, sum->items[1], lane),
                        low_bits(v, sum->items[2], lane));
    return whole_value(v, pe_simplify(v->known, FORM(W_WRAP, term_word(lane), t)), lane);
}

static term *identity(word operation, word lane)
{
    if (element_is_float(lane))
        return term_float(operation == W_MIN ? INFINITY : -INFINITY, lane);
    return term_integer(operation == W_MIN       ? element_greatest(lane)
                        : operation == W_MAX     ? element_least(lane)
                        : operation == W_BIT_AND ? -1
                                                 : 0);
}

/* Within each register, by doubling distances. */
static vector running_totals(vectoriser *v, word operation, vector totals)
{
    word lane = totals.lane;
    vector none = registers_splat(v->file, lane, identity(operation, lane));
    for (int count = 1; count * element_bits(lane) < v->file->set->bits; count *= 2) {
        vector earlier = registers_apply(v->file, "vslide", lane, LIST(term_integer(count)),
                                         (vector[]){totals, none}, 2, NULL);
        totals = combined(v, operation, earlier, totals);
    }
    return totals;
}

/* Through all the registers of a strip, where one register of bytes is what is added. */
static vector running_bytes(vectoriser *v, step s, word lane)
{
    bool is_sum = s.operation == W_ADD || s.operation == W_CONVERT;
    const term *bytes = is_sum && v->file->floor == 8 && is_count(v->known, s.news, W_U8)
                            ? whole_value(v, s.news, W_U8).registers
                            : NULL;
    term_vector parts = {0};
    for (int r = 0; bytes && r < registers_needed(v->file, lane); r++) {
        term *part = LIST(term_symbol("vrunning-bytes"), term_word(lane), term_integer(r),
                          term_symbol("register"));
        if (!instructions_support(v->known->engine, v->file->set, part))
            break;
        terms_add(&parts, term_with(part, 3, bytes->items[0]));
    }
    return (vector){lane, parts.count ? terms_list(&parts) : NULL};
}

/* The stores of a strip, and then the statement that moves `carry` past it; or NULL. */
static term *strip_of(vectoriser *v, const term *store, step s, term *carry)
{
    word lane = lanes_stored_type(store->items[1]);
    vector totals = running_bytes(v, s, lane);
    bool is_joined = totals.registers != NULL;
    if (is_joined)
        v->file->narrowest = 8;
    else
        totals = running_totals(v, s.operation, low_bits(v, s.news, lane));
    vector lasts = registers_apply(v->file, "vlast", lane, NULL, &totals, 1, NULL);
    if (!lasts.registers)
        return NULL;
    term_vector before = {0};
    term *after = carry;
    FOR_ITEMS (last, lasts.registers) {
        terms_add(&before, is_joined ? carry : after);
        after = LIST(operation_name(s.operation), term_word(lane), is_joined ? carry : after, last);
    }
    if (s.gain)
        totals = combined(v, W_ADD, totals, low_bits(v, s.gain, lane));
    totals = combined(v, s.operation, (vector){lane, terms_list(&before)}, totals);
    term *stores = registers_store(v->file, totals, lane, store->items[1], store->items[2]);
    return stores ? FORM(W_DO, term_cons(term_word(W_DO), stores), FORM(W_SET, carry, after))
                  : NULL;
}

/* As for other strips, a first attempt shows how narrow the lanes get. */
static term *narrowest_strip(vectoriser *v, const term *store, step s, term *carry)
{
    vectoriser trial = *v;
    term *strip = strip_of(&trial, store, s, carry);
    for (int floor = v->file->narrowest; strip; floor /= 2) {
        v->file->floor = floor;
        trial = *v;
        trial.is_final = true;
        term *narrower = strip_of(&trial, store, s, carry);
        if (narrower)
            return narrower;
    }
    return NULL;
}

/* The carry is `before` in memory, where the first strip finds it, and a last that overlaps. */
static term *row_loop(const vectoriser *v, const term *binder, term *last, term *carry,
                      term *before, term *strip)
{
    word lane = carry->type->items[1]->word;
    term *first = binder->items[BINDER_FIRST];
    term *next = clone_bound("next", v->index);
    term *start = pe_simplify(v->known, waist_substitute(before, LIST(v->index), LIST(first)));
    start = registers_splat(v->file, lane, start).registers->items[0];
    term *restart = FORM(W_SET, carry, registers_splat(v->file, lane, before).registers->items[0]);
    return FORM(W_DO, FORM(W_DEFINE, carry, start),
                FORM(W_FOR, FORM(W_OVER, LIST(next, first, binder->items[BINDER_END])),
                     term_integer(registers_width(v->file)),
                     FORM(W_DO, FORM(W_DEFINE, v->index, FORM(W_MIN, next, last)),
                          FORM(W_WHEN, FORM(W_LT, last, next), restart), strip)));
}

static const char *refusal(engine *e, remark_kind why, term *detail)
{
    REMARK_AS(e, why, remarks_in_hand(e), detail);
    return NULL;
}

const char *prefixes_design(facts *known, const term *set_name, term *over, term *stores,
                            strips *result)
{
    engine *e = known->engine;
    if (stores->count != 2 || over->count < 2)
        return refusal(e, over->count < 2 ? REMARK_NO_ROW : REMARK_STEP_HAS_CHANNELS, stores);
    const term *store = stores->items[1];
    const term *binder = term_last(over);
    term *index = binder->items[BINDER_INDEX];
    word lane = lanes_stored_type(store->items[1]);
    register_file file = {
        .engine = e, .set = instructions_of(e, set_name), .floor = 8, .narrowest = 64};
    vectoriser v = {
        .file = &file, .known = facts_enter(known, over), .index = index, .varying = LIST(index)};
    e->facts = v.known;
    term *previous = find_previous(v.known, store, store->items[3], &(term_table){0});
    step s = previous ? step_of(v.known, store->items[3], previous, lane) : (step){0};
    if (!s.news || lanes_stride_of(&v, store) != 1)
        return refusal(e, s.news ? REMARK_STORES_APART : REMARK_STEP_HAS_ORDER, stores);
    s = telescoped(&v, s);
    term *carry = term_variable("carry", VARIABLE_PARAMETER, FORM(W_VECTOR_OF, term_word(lane)));
    carry->notes->pinned = true;
    term *strip = narrowest_strip(&v, store, s, carry);
    if (!strip)
        return refusal(e, REMARK_NO_RUNNING_TOTAL, term_word(lane));

    term *before = s.loss ? FORM(W_SUB, previous, s.loss) : previous;
    result->width = registers_width(&file);
    term *last =
        pe_simplify(known, FORM(W_SUB, binder->items[BINDER_END], term_integer(result->width)));
    result->loops = routine_loops(term_list(over->items, over->count - 1),
                                  row_loop(&v, binder, last, carry, before, strip));
    result->is_wide_enough = pe_simplify(known, FORM(W_LE, binder->items[BINDER_FIRST], last));
    return term_is_integer(result->is_wide_enough, 0)
               ? refusal(e, REMARK_ROW_TOO_SHORT, term_integer(result->width))
               : text_format("This finds the running totals of %d elements at a time, so a row "
                             "needs that many.",
                             result->width);
}
