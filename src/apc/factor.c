#include "apc/factor.h"

#include "apc/factorer.h"
#include "apc/partition.h"
#include "apc/weights.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* Totals over two lines */

static window_line with_weights(const window_line *line, const double *weights)
{
    window_line weighted = *line;
    weighted.weights = weights;
    return weighted;
}

static term *separated(const site *s, const window_line *down, const window_line *across)
{
    term *sample = s->window->sample;
    site wider = site_widened(s, across->axis, across->first, across->end, &sample);
    term *column = site_stored(&wider, "columns", line_total(&wider, down, sample));
    window_line line = *across;
    /* A weight may be infinite, so a column with no taps is no tap either. */
    term *has_taps = pe_simplify(s->known, FORM(W_LT, down->first, down->end));
    if (line.weight && !term_is_integer(has_taps, 1))
        line.test = line.test ? FORM(W_AND, line.test, has_taps) : has_taps;
    return line_total(s, &line, site_narrowed(s, &wider, across->axis, across->first, column));
}

/* The total of each pattern, along `line`. */
static term *pattern_totals(const site *s, const window_line *line, const weight_patterns *p,
                            term *sample)
{
    term_vector totals = {0};
    for (int k = 0; k < p->patterns.count; k++) {
        window_line weighted = with_weights(line, p->patterns.items[k]);
        terms_add(&totals, line_each_tap(s, &weighted, sample, line->tap));
    }
    return terms_form(W_TUPLE, &totals);
}

/* The whole, from those totals, along the other line. */
static term *from_patterns(const site *s, const window_line *line, const weight_patterns *p,
                           const term *totals)
{
    term **values = NEW_ARRAY(term *, p->count);
    for (int k = 0; k < p->count; k++)
        if (p->scales[k] != 0)
            values[k] = site_shifted(s, totals->items[p->pattern_of[k] + 1], line->axis,
                                     term_integer(line->first->integer + k));
    return weights_total(s->window, p->scales, values, p->count);
}

static int count_totals(const window *w, term *t, term_table *seen)
{
    if ((t->head != w->combiner && t->head != W_SUB && t->head != W_MUL && t->head != W_TUPLE) ||
        !table_visit(seen, t))
        return 0;
    int count = t->head == w->combiner || t->head == W_SUB;
    FOR_OPERANDS (operand, t)
        count += count_totals(w, operand, seen);
    return count;
}

static term *count_taps(const window *w)
{
    int64_t taps = 0;
    for (int64_t k = 0; k < window_length(&w->lines[0]) * window_length(&w->lines[1]); k++)
        taps += w->table[k] != 0;
    return term_integer(taps);
}

static bool goes_by_columns(const site *s, const weight_patterns *columns)
{
    const window *w = s->window;
    /* Only the operations between samples are counted, so any that moves with the row will do. */
    term *any_sample = FORM(W_GET, s->over->items[w->lines[0].axis + 1]->items[BINDER_INDEX]);
    int64_t down =
        count_totals(w, pattern_totals(s, &w->lines[0], columns, any_sample), &(term_table){0});
    int64_t taps = down + 1 + columns->count;
    if (columns->patterns.count == 1)
        taps = line_cost(s, &w->lines[0], columns->patterns.items[0]) +
               line_cost(s, &w->lines[1], columns->scales);
    return backchain_holds(s->known->engine,
                           QUESTION("by-columns", count_taps(w), term_integer(taps),
                                    term_integer(columns->patterns.count)));
}

/* The sample, from a stage with its border all round if the packs think that worth while. */
static term *bordered(const site *s)
{
    const window_line *down = &s->window->lines[0];
    const window_line *across = &s->window->lines[1];
    term *sample = s->window->sample;
    if (!site_is_along_rows(s, across) || !site_finds_worth(s, "padded", across))
        return sample;
    site taller = site_widened(s, down->axis, down->first, down->end, &sample);
    return site_narrowed(s, &taller, down->axis, down->first, site_padded(&taller, across, sample));
}

static term *known_total(const site *s)
{
    const window *w = s->window;
    const window_line *down = &w->lines[0];
    const window_line *across = &w->lines[1];
    weight_patterns columns = weights_patterns(w, true);
    if (!columns.patterns.count)
        return w->zero;
    bool is_by_columns = goes_by_columns(s, &columns);
    if (is_by_columns && columns.patterns.count == 1) {
        window_line lines[] = {with_weights(down, columns.patterns.items[0]),
                               with_weights(across, columns.scales)};
        return separated(s, &lines[0], &lines[1]);
    }
    if (is_by_columns) {
        term *sample = w->sample;
        site wider = site_widened(s, across->axis, across->first, across->end, &sample);
        term *totals =
            site_stored(&wider, "columns", pattern_totals(&wider, down, &columns, sample));
        return from_patterns(s, across, &columns,
                             site_narrowed(s, &wider, across->axis, across->first, totals));
    }
    if (!backchain_holds(s->known->engine, QUESTION("by-rows", count_taps(w))))
        return NULL;
    weight_patterns rows = weights_patterns(w, false);
    const term *totals = pattern_totals(s, across, &rows, bordered(s));
    FOR_OPERANDS (total, totals)
        if (total->head == W_ADD || total->head == W_SUB)
            total->label = total->label ? total->label : "across";
    return from_patterns(s, down, &rows, totals);
}

/* The window as a loop again. Floats are added a row at a time, which keeps the error small. */
static term *looped_total(const site *s)
{
    const window *w = s->window;
    const window_line *down = &w->lines[0];
    const window_line *across = &w->lines[1];
    term *value = site_shifted(s, site_shifted(s, bordered(s), down->axis, down->tap), across->axis,
                               across->tap);
    term *test = w->test ? w->test : term_integer(1);
    term *weight = w->weight;
    if (w->table) {
        term *entry = weights_at_tap(w);
        test = CALL(s->known->engine, "truth", entry);
        weight = w->combiner == W_ADD ? entry : NULL;
    }
    if (across->test)
        test = FORM(W_AND, test, across->test);
    if (across->weight)
        value = FORM(W_MUL, across->weight, value);
    if (w->zero->kind == TERM_INTEGER && !down->test && !down->weight)
        return site_looped(s, LIST(line_binder(down), line_binder(across)), test, weight, value);
    return site_looped(s, LIST(line_binder(down)), down->test, down->weight,
                       site_looped(s, LIST(line_binder(across)), test, weight, value));
}

static term *window_total(const site *s)
{
    const window *w = s->window;
    const window_line *line = &w->lines[0];
    if (w->rank == 1)
        return line_total(s, line,
                          site_is_along_rows(s, line) && site_finds_worth(s, "padded", line)
                              ? site_padded(s, line, w->sample)
                              : w->sample);
    term *total = w->table ? known_total(s) : NULL;
    if (total)
        return total;
    return w->table || w->test || w->weight ? looped_total(s) : separated(s, line, line + 1);
}

/* The walk */

typedef struct {
    facts *known;
    term_table loops;
    term_vector *statements;
    term *over, *has_trips;
    term_table done;
} walk;

static term *read_through(const term *get)
{
    const term *loop = get->items[1];
    return waist_substitute(loop->items[COLLECT_VALUE],
                            waist_binders(loop->items[LOOP_OVER], BINDER_INDEX), term_rest(get, 2));
}

static term *factored(void *context, term *t)
{
    walk *k = context;
    term *result = t->count && t->head != W_ARRAY ? table_get(&k->done, t) : t;
    if (result)
        return result;
    facts *known = facts_assume(k->known, k->has_trips);
    window w = {0};
    if (t->head == W_GET && t->items[1]->head == W_COLLECT)
        result = factored(k, read_through(t));
    else if (t->head != W_REDUCE)
        result = term_map(t, factored, k);
    else if (!waist_is_closed(LIST(k->over, t)) || !window_of(known, &k->loops, k->over, t, &w))
        result = t;
    else
        result = window_total(&(site){known, &w, k->statements, k->over, k->has_trips});
    if (result != t && t->head == W_REDUCE) {
        if (w.unit)
            result = FORM(W_MUL, w.unit, FORM(W_CONVERT, term_word(type_number(t)), result));
        if (w.combiner != W_ADD)
            result = FORM(w.combiner, w.zero, result);
    }
    return table_put(&k->done, t, term_inherit(result, t));
}

static term *factor_block(walk *k, const term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        term *target = statement->items[DEFINE_TARGET];
        term *value = term_last(statement);
        if (statement->head != W_DEFINE) {
            terms_add(&statements, statement);
            continue;
        }
        if (value->head == W_WHILE) {
            value = term_with(value, WHILE_BODY, factor_block(k, value->items[WHILE_BODY]));
        } else if (value->head == W_COLLECT) {
            k->statements = &statements;
            k->over = pe_simplify(k->known, value->items[LOOP_OVER]);
            k->has_trips = partition_has_trips(k->known, k->over);
            k->done = (term_table){0};
            value = term_with(value, COLLECT_VALUE, factored(k, value->items[COLLECT_VALUE]));
            table_put(&k->loops, target, value);
        } else if (table_get(&k->loops, value)) {
            table_put(&k->loops, target, table_get(&k->loops, value));
        }
        terms_add(&statements, term_with(statement, DEFINE_VALUE, value));
    }
    return terms_form(W_DO, &statements);
}

term *factor_windows(facts *known, term *block)
{
    return factor_block(&(walk){.known = known}, block);
}
