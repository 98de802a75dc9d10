#include "apc/window.h"

#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

#include <math.h>

int64_t window_length(const window_line *line)
{
    return line->first->kind == TERM_INTEGER && line->end->kind == TERM_INTEGER
               ? line->end->integer - line->first->integer
               : -1;
}

term *window_shifted(const term *over, term *sample, int axis, term *offset)
{
    term *index = over->items[axis + 1]->items[BINDER_INDEX];
    return waist_substitute(sample, LIST(index), LIST(FORM(W_ADD, index, offset)));
}

/* Taking the reduction apart */

typedef struct {
    facts *known; /* the stage has an element */
    const term_table *loops;
    term *indices;
    term_vector binders;
    term_vector tests, weights; /* of the taps alone */
    term_vector conditions, factors;
    int looks; /* into earlier stages, so far */
} parts;

static bool is_plain(const term *reduction, word combiner)
{
    const term *zero = reduction->head == W_REDUCE ? reduction->items[REDUCE_ZERO] : reduction;
    return reduction->head == W_REDUCE &&
           waist_combiner(reduction->items[REDUCE_COMBINE]) == combiner && term_is_number(zero) &&
           (combiner != W_ADD || (zero->kind == TERM_INTEGER ? !zero->integer : zero->real == 0));
}

/* A template that is a formula of its offsets, such as a box or an outer product, is that. */
static term *looked_through(void *context, term *t)
{
    enum { LARGEST_FORMULA = 12, MOST_LOOKS = 8 };
    parts *p = context;
    const term *loop = t->head == W_GET ? table_get(p->loops, t->items[1]) : NULL;
    if (!loop || p->looks++ >= MOST_LOOKS ||
        waist_size(loop->items[COLLECT_VALUE]) > LARGEST_FORMULA ||
        (t->count == 3 && waist_reads_array(loop->items[COLLECT_VALUE])))
        return t->head == W_ARRAY ? t : term_map(t, looked_through, context);
    return looked_through(context,
                          waist_substitute(loop->items[COLLECT_VALUE],
                                           waist_binders(loop->items[LOOP_OVER], BINDER_INDEX),
                                           term_rest(t, 2)));
}

static void add_operands(term_vector *operands, word operation, term *t)
{
    if (t->head != operation) {
        terms_add(operands, t);
        return;
    }
    FOR_OPERANDS (operand, t)
        add_operands(operands, operation, operand);
}

static void sort_operands(parts *p, word operation, term *t, term_vector *own, term_vector *others)
{
    enum { DEEPEST_WEIGHT = 12 };
    if (!waist_mentions_any(t, p->indices)) {
        add_operands(own, operation, t->depth > DEEPEST_WEIGHT ? t : looked_through(p, t));
    } else if (t->head == operation && t->items[1] != t->items[2] &&
               (operation == W_AND || !waist_mentions_any(t->items[1], p->indices) ||
                !waist_mentions_any(t->items[2], p->indices))) {
        FOR_OPERANDS (operand, t)
            sort_operands(p, operation, operand, own, others);
    } else {
        terms_add(others, t);
    }
}

static void take_apart(parts *p, const term *reduction, word combiner)
{
    term *tap = LIST(reduction->items[REDUCE_TEST], reduction->items[REDUCE_VALUE]);
    FOR_OPERANDS (binder, reduction->items[LOOP_OVER]) {
        term *first = binder->items[BINDER_FIRST];
        if (prove(p->known,
                  FORM(W_EQ, binder->items[BINDER_END], FORM(W_ADD, first, term_integer(1)))))
            tap = waist_substitute(tap, LIST(binder->items[BINDER_INDEX]), LIST(first));
        else
            terms_add(&p->binders, binder);
    }
    sort_operands(p, W_AND, tap->items[0], &p->tests, &p->conditions);
    term *value = tap->items[1];
    if (is_plain(value, combiner) && value->items[REDUCE_ZERO] == reduction->items[REDUCE_ZERO])
        take_apart(p, value, combiner);
    else if (combiner == W_ADD)
        sort_operands(p, W_MUL, value, &p->weights, &p->factors);
    else
        terms_add(&p->factors, value);
}

static term *joined(word operation, const term_vector *operands)
{
    term *all = NULL;
    FOR_ITEMS (operand, terms_list(operands))
        all = all ? FORM(operation, all, operand) : operand;
    return all;
}

/* The sample */

static bool is_moderate(facts *known, term *offset)
{
    range r = range_of(known, offset);
    return r.low >= -LARGEST_EXTENT && r.high <= LARGEST_EXTENT;
}

/* Finds the axis that a tap moves along, forwards or backwards: the one whose index can cancel
   it. What is left of `*reads` is in `places`, variables that nothing is known of. */
static bool find_axis(parts *p, facts *inside, const term *binder, const term *places, term **reads,
                      window_line *line)
{
    term *tap = binder->items[BINDER_INDEX];
    for (int choice = 0; choice < 2 * places->count && waist_mentions(*reads, tap); choice++) {
        term *place = places->items[choice / 2];
        bool is_backwards = choice % 2;
        term *rest = pe_simplify(
            inside, waist_substitute(*reads, LIST(place),
                                     LIST(FORM(is_backwards ? W_ADD : W_SUB, place, tap))));
        if (waist_mentions(rest, tap))
            continue;
        *reads = rest;
        term *one = term_integer(1);
        term *first = binder->items[BINDER_FIRST];
        term *end = binder->items[BINDER_END];
        *line = (window_line){
            .axis = choice / 2,
            .tap = tap,
            .first = pe_simplify(p->known, is_backwards ? FORM(W_SUB, one, end) : first),
            .end = pe_simplify(p->known, is_backwards ? FORM(W_SUB, one, first) : end)};
        term_vector *const of_taps[] = {&p->tests, &p->weights};
        for (int k = 0; k < 2 && is_backwards; k++)
            for (int at = 0; at < of_taps[k]->count; at++)
                of_taps[k]->items[at] =
                    waist_substitute(of_taps[k]->items[at], LIST(tap), LIST(FORM(W_NEG, tap)));
        return true;
    }
    return false;
}

/* Gives the list (CONDITION SAMPLE), or NULL. */
static term *find_lines(parts *p, window *w)
{
    term *taps = terms_form(W_OVER, &p->binders);
    FOR_OPERANDS (binder, taps) {
        term *ends = term_rest(binder, BINDER_FIRST);
        if (!waist_is_closed(ends) || !is_moderate(p->known, ends->items[0]) ||
            !is_moderate(p->known, ends->items[1]))
            return NULL;
    }
    term_vector places = {0};
    FOR_ITEMS (index, p->indices) {
        terms_add(&places, term_variable(index->text, VARIABLE_INDEX, term_word(W_I64)));
        places.items[places.count - 1]->notes->bounds =
            LIST(term_integer(-4 * LARGEST_EXTENT), term_integer(4 * LARGEST_EXTENT));
    }
    term *reads = LIST(waist_all(terms_list(&p->conditions)), joined(W_MUL, &p->factors));
    reads = waist_substitute(reads, p->indices, terms_list(&places));
    facts *inside = facts_enter(p->known, taps);
    for (int k = 0; k < w->rank; k++)
        if (!find_axis(p, inside, p->binders.items[k], terms_list(&places), &reads, &w->lines[k]))
            return NULL;
    if (w->rank == 2 && w->lines[0].axis > w->lines[1].axis) {
        window_line inner = w->lines[0];
        w->lines[0] = w->lines[1];
        w->lines[1] = inner;
    }
    bool is_whole = (w->rank == 1 || w->lines[0].axis != w->lines[1].axis) &&
                    !waist_mentions_any(reads, waist_binders(taps, BINDER_INDEX));
    return is_whole ? waist_substitute(reads, terms_list(&places), p->indices) : NULL;
}

/* The weights */

static term *at_offsets(facts *known, const window *w, term *t, int64_t down, int64_t across)
{
    const window_line *inner = &w->lines[w->rank - 1];
    t = waist_substitute(t, LIST(inner->tap), LIST(term_integer(across)));
    return pe_simplify(known, waist_substitute(t, LIST(w->lines[0].tap), LIST(term_integer(down))));
}

/* Sums of such weights are exact in a double, and their ratios neither overflow nor vanish. */
static bool is_tame(const term *weight)
{
    return weight->kind == TERM_INTEGER
               ? weight->integer > -(1 << 30) && weight->integer < 1 << 30
               : weight->kind == TERM_FLOAT && (weight->real == 0 || (fabs(weight->real) > 1e-18 &&
                                                                      fabs(weight->real) < 1e18));
}

static double *tabulated(facts *known, const window *w, term *test, term *weight)
{
    const window_line *inner = &w->lines[w->rank - 1];
    int64_t height = w->rank == 2 ? window_length(&w->lines[0]) : 1;
    int64_t width = window_length(inner);
    int64_t longest = backchain_number(known->engine, "longest-written-window");
    if (height < 1 || width < 1 || height > longest || width > longest)
        return NULL;
    double *table = NEW_ARRAY(double, height *width);
    for (int64_t k = 0; k < height * width; k++) {
        const term *tap =
            at_offsets(known, w, LIST(test, weight), w->lines[0].first->integer + k / width,
                       inner->first->integer + k % width);
        const term *value = tap->items[1];
        if (tap->items[0]->kind != TERM_INTEGER || !is_tame(value))
            return NULL;
        bool is_zero = value->kind == TERM_FLOAT && value->real == 0;
        if (tap->items[0]->integer && is_zero)
            return NULL; /* it counts, and 0 times infinity is not 0 */
        if (tap->items[0]->integer)
            table[k] = value->kind == TERM_FLOAT ? value->real : (double)value->integer;
    }
    return table;
}

static void multiply_by(term **product, word operation, term *factor)
{
    *product = *product ? FORM(operation, *product, factor) : factor;
}

/* Each factor goes to the line that it depends on, if there is just one. */
static void share_out(facts *known, window *w, word operation, term *factor)
{
    factor = pe_simplify(known, factor);
    if (term_is_integer(factor, 1) || (factor->kind == TERM_FLOAT && factor->real == 1))
        return;
    if (w->combiner == W_ADD && operation == W_AND && factor->head == W_NE &&
        factor->items[1]->head == W_MUL && factor->items[2] == w->zero) {
        FOR_OPERANDS (part, factor->items[1])
            share_out(known, w, operation, FORM(W_NE, part, w->zero));
        return;
    }
    window_line *line = &w->lines[w->rank == 2 && waist_mentions(factor, w->lines[1].tap)];
    bool is_joint = line != w->lines && waist_mentions(factor, w->lines[0].tap);
    term **tests = is_joint ? &w->test : &line->test;
    term **weights = is_joint ? &w->weight : &line->weight;
    multiply_by(operation == W_AND ? tests : weights, operation, factor);
}

/* Small integers under float weights such as 1/16 and 3/16 are summed as integers. */
static void count_in_units(facts *known, window *w, double *table, int64_t count)
{
    enum { MOST_UNITS = 1 << 12 };
    term *whole = w->sample->head == W_CONVERT ? w->sample->items[2] : w->sample;
    if (w->zero->kind != TERM_FLOAT || type_number(whole) != W_I64 ||
        !range_fits(range_of(known, whole), range_of(known, whole).low < 0 ? W_I16 : W_U16))
        return;
    double unit = 0;
    for (int64_t k = 0; k < count; k++) {
        for (double other = fabs(table[k]); other > 0;) {
            double rest = fmod(unit, other);
            unit = other;
            other = rest;
        }
    }
    double total = 0;
    for (int64_t k = 0; k < count && unit > 0; k++)
        total += fabs(table[k]) / unit;
    if (unit == 0 || total > MOST_UNITS)
        return;
    for (int64_t k = 0; k < count; k++)
        table[k] /= unit;
    w->unit = term_float(unit, type_number(w->zero));
    w->zero = term_integer(0);
    w->sample = whole;
}

static void share_out_all(const parts *p, window *w)
{
    FOR_ITEMS (test, terms_list(&p->tests))
        share_out(p->known, w, W_AND, test);
    FOR_ITEMS (factor, terms_list(&p->weights))
        share_out(p->known, w, W_MUL, factor);
}

/* Where known float weights are written as a product for each line, each line gets its own. */
static bool find_factors(const parts *p, window *w)
{
    window shared = *w;
    share_out_all(p, &shared);
    if (shared.test || shared.weight || !shared.lines[0].weight || !shared.lines[1].weight)
        return false;
    const double *weights[2];
    for (int k = 0; k < 2; k++) {
        const window_line *line = &shared.lines[k];
        window alone = {.rank = 1};
        alone.lines[0] = *line;
        weights[k] =
            tabulated(p->known, &alone, line->test ? line->test : term_integer(1), line->weight);
    }
    for (int k = 0; k < 2 && weights[0] && weights[1]; k++)
        w->lines[k].weights = weights[k];
    return weights[0] && weights[1];
}

/* Returns whether they are all finite numbers, as they must be if a tap can be left out. */
static bool find_weights(const parts *p, window *w)
{
    term *weight = joined(W_MUL, &p->weights);
    double *table =
        tabulated(p->known, w, waist_all(terms_list(&p->tests)), weight ? weight : term_integer(1));
    if (table && w->combiner == W_ADD)
        count_in_units(p->known, w, table,
                       window_length(&w->lines[0]) *
                           (w->rank == 2 ? window_length(&w->lines[1]) : 1));
    if (table && w->rank == 2 && w->zero->kind == TERM_FLOAT && find_factors(p, w))
        return true;
    *(w->rank == 2 ? &w->table : &w->lines[0].weights) = table;
    if (table)
        return true;
    share_out_all(p, w);
    return w->zero->kind == TERM_INTEGER ||
           !(w->weight || w->lines[0].weight || w->lines[1].weight);
}

/* If the tap at offset 0 always counts, a bound on the samples serves as the zero of a minimum or
   maximum, and it keeps the lanes narrow. */
static void narrow_zero(const parts *p, const term *over, term *condition, window *w)
{
    term_vector needs = {0};
    terms_add(&needs, condition);
    for (int k = 0; k < w->rank; k++)
        terms_add(&needs, FORM(W_AND, FORM(W_LE, w->lines[k].first, term_integer(0)),
                               FORM(W_LT, term_integer(0), w->lines[k].end)));
    facts *inside = facts_enter(p->known, over);
    if (w->combiner == W_ADD || w->zero->kind != TERM_INTEGER ||
        !prove(inside, waist_all(terms_list(&needs))) ||
        !term_is_integer(at_offsets(inside, w, waist_all(terms_list(&p->tests)), 0, 0), 1))
        return;
    term *sample = w->sample;
    for (int k = 0; k < w->rank; k++)
        sample = window_shifted(over, sample, w->lines[k].axis, w->lines[k].tap);
    range r = range_of(p->known, sample);
    w->zero = pe_simplify(
        p->known, FORM(w->combiner, w->zero, term_integer(w->combiner == W_MIN ? r.high : r.low)));
}

bool window_of(facts *known, const term_table *loops, const term *over, term *reduction,
               window *result)
{
    word combiner = waist_combiner(reduction->items[REDUCE_COMBINE]);
    if ((combiner != W_ADD && combiner != W_MIN && combiner != W_MAX) ||
        !is_plain(reduction, combiner) ||
        !backchain_holds(known->engine, QUESTION("regrouped", term_word(combiner),
                                                 term_word(type_number(reduction)))))
        return false;
    parts p = {.known = known, .loops = loops, .indices = waist_binders(over, BINDER_INDEX)};
    take_apart(&p, reduction, combiner);
    window w = {
        .combiner = combiner, .zero = reduction->items[REDUCE_ZERO], .rank = p.binders.count};
    const term *reads = w.rank >= 1 && w.rank <= 2 && p.factors.count ? find_lines(&p, &w) : NULL;
    if (!reads)
        return false;
    term *condition = reads->items[0];
    w.sample = reads->items[1];
    narrow_zero(&p, over, condition, &w);
    bool is_finite = find_weights(&p, &w);
    if (!term_is_integer(condition, 1))
        w.sample = FORM(W_IF, condition, w.sample, w.zero);
    *result = w;
    return is_finite || term_is_integer(condition, 1);
}
