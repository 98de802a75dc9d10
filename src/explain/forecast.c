#include "explain/forecast.h"

#include "infer/facts.h"
#include "infer/types.h"
#include "infer/waist.h"

/* Formulas */

static term *value_of(void *context, term *variable)
{
    const forecast *f = context;
    term *value = table_get(&f->values, variable);
    return value ? value : design_settled(f->kernel, f->given, 1, variable);
}

term *forecast_folded(forecast *f, term *t)
{
    return tally_folded(f->kernel->known->engine, t, value_of, f);
}

static void note_missing(forecast *f, const char *name)
{
    for (int k = 0; k < f->missing.count; k++)
        if (text_equal(f->missing.items[k], name))
            return;
    PUSH(f->missing, name);
}

const char *forecast_obstacle(forecast *f, term *folded)
{
    const design_cluster *c = f->kernel->cluster;
    const char *obstacle = NULL;
    bool lacks_sizes = false;
    FOR_ITEMS (variable, waist_free_variables(folded)) {
        bool *is_needed = table_get(&f->states, variable);
        if (variable == c->rank || variable == c->first || variable == c->end)
            continue;
        if (term_find(f->kernel->sizes, variable) >= 0 && !variable->notes->is_hidden) {
            note_missing(f, variable->text);
            lacks_sizes = true;
        } else if (is_needed) {
            *is_needed = true;
            obstacle = obstacle ? obstacle : "the step";
        } else {
            obstacle = "the data";
        }
    }
    return lacks_sizes ? "sizes that are not given" : obstacle;
}

amount forecast_amount(forecast *f, term *t)
{
    t = forecast_folded(f, t);
    const char *obstacle = forecast_obstacle(f, t);
    return t->kind == TERM_INTEGER ? amount_exact(t->integer)
                                   : amount_unknown(obstacle ? obstacle : "the data");
}

static void define(forecast *f, term *variable, term *formula)
{
    bool is_plain = formula && !waist_reads_array(formula) && !waist_holds(formula, W_OVER) &&
                    !waist_holds(formula, W_C);
    table_put(&f->values, variable, is_plain ? forecast_folded(f, formula) : variable);
}

/* Statements */

static void walk(forecast *f, const term *block, amount times);

static amount times_if(forecast *f, term *test, amount times)
{
    amount holds = forecast_amount(f, test);
    if (holds.certainty == AMOUNT_UNKNOWN)
        return amount_product(times, (amount){1, AMOUNT_AT_MOST, holds.depends_on});
    return holds.value ? times : amount_exact(0);
}

static void add_entries(forecast *f, const term *statement, amount times)
{
    const design_cluster *c = f->kernel->cluster;
    for (int at = 0; at < c->transfers.count; at++) {
        const design_transfer *t = &c->transfers.items[at];
        if (t->plan && term_equal(statement->items[1], t->plan))
            *(amount *)table_put(&f->plans, t->plan, NEW(amount)) = times;
        if (!term_equal(t->statement, statement))
            continue;
        term *load = forecast_folded(f, t->load);
        forecast_obstacle(f, load); /* tells a loop around it if its steps must be followed */
        PUSH(f->entries,
             ((forecast_entry){at, load, times, t->plan ? table_get(&f->plans, t->plan) : NULL}));
    }
}

static void walk_statement(forecast *f, term *statement, amount times, term *guard);

/* Loops */

typedef struct {
    const term *repeat;
    term_vector states, nexts, starts; /* of the scalars */
    bool is_needed;
} loop;

static loop loop_of(forecast *f, const term *repeat)
{
    loop l = {.repeat = repeat};
    FOR_OPERANDS (statement, term_last(repeat))
        FOR_ITEMS_FROM (pair, statement, statement->head == W_ADVANCE ? 1 : statement->count)
            if (!type_is_array(pair->items[0]->type)) {
                terms_add(&l.states, pair->items[0]);
                terms_add(&l.nexts, pair->items[1]);
                terms_add(&l.starts, forecast_folded(f, pair->items[0]));
            }
    return l;
}

/* Gives each state its value, if that is a number. */
static void set_states(forecast *f, const loop *l, const term *values)
{
    for (int k = 0; k < l->states.count; k++)
        define(f, l->states.items[k],
               values && term_is_number(values->items[k]) ? values->items[k] : NULL);
}

/* The states' next values in terms of their present ones. */
static term *steps_of(forecast *f, const loop *l)
{
    set_states(f, l, NULL);
    FOR_OPERANDS (statement, term_last(l->repeat))
        if (statement->head == W_DEFINE)
            walk_statement(f, statement, amount_exact(0), NULL);
    return forecast_folded(f, terms_list(&l->nexts));
}

static term *with_value(forecast *f, term *t, term *variable, term *value)
{
    return forecast_folded(f, waist_substitute(t, LIST(variable), LIST(value)));
}

/* The trips that (%lt COUNTER LIMIT) allows, where the counter rises evenly up to the limit. */
static amount counted_trips(forecast *f, const loop *l, const term *steps, const term *test,
                            int64_t *stride)
{
    int k = test->head == W_LT ? term_find(terms_list(&l->states), test->items[1]) : -1;
    if (k < 0 || l->starts.items[k]->kind != TERM_INTEGER)
        return amount_unknown("the data");
    amount limit = forecast_amount(f, test->items[2]);
    int64_t start = l->starts.items[k]->integer;
    if (limit.certainty != AMOUNT_EXACT || limit.value <= start)
        return limit.certainty == AMOUNT_EXACT ? amount_exact(0) : limit;
    const term *next = with_value(f, steps->items[k], test->items[1], l->starts.items[k]);
    if (next->kind != TERM_INTEGER || next->integer <= start || start < 0)
        return (amount){limit.value - start, start < 0 ? AMOUNT_UNKNOWN : AMOUNT_AT_MOST,
                        "the data"};
    *stride = next->integer - start;
    return amount_exact((limit.value - start - 1) / *stride + 1);
}

static amount trips_of(forecast *f, const loop *l, const term *steps, term *test, int64_t *stride)
{
    if (test->head == W_AND)
        return amount_least(trips_of(f, l, steps, test->items[1], stride),
                            trips_of(f, l, steps, test->items[2], stride));
    for (int k = 0; k < l->states.count; k++)
        if (term_is_number(l->starts.items[k]) && steps->items[k] == l->starts.items[k])
            test = with_value(f, test, l->states.items[k], l->starts.items[k]);
    test = forecast_folded(f, test);
    if (test->kind == TERM_INTEGER)
        return amount_exact(test->integer ? INT64_MAX : 0);
    return counted_trips(f, l, steps, test, stride);
}

/* One trip stands for all. Afterwards `l` says whether anything sent depends on the trip. */
static void walk_as_one(forecast *f, loop *l, amount times)
{
    set_states(f, l, NULL);
    FOR_ITEMS (state, terms_list(&l->states))
        table_put(&f->states, state, &l->is_needed);
    walk(f, term_last(l->repeat), times);
    FOR_ITEMS (state, terms_list(&l->states))
        table_put(&f->states, state, NULL);
}

static void walk_each_trip(forecast *f, const loop *l, int64_t trips, amount times)
{
    set_states(f, l, terms_list(&l->starts));
    for (; trips > 0; trips--) {
        times = times_if(f, l->repeat->items[1], times);
        walk(f, term_last(l->repeat), times);
        set_states(f, l, forecast_folded(f, terms_list(&l->nexts)));
    }
}

static void note_loop(forecast *f, traffic_loop made)
{
    for (traffic_loop *l = f->loops.items; l < f->loops.items + f->loops.count; l++)
        if (l->iterate == made.iterate) {
            bool is_known = l->trips.certainty != AMOUNT_UNKNOWN;
            l->trips = is_known ? amount_greatest(l->trips, made.trips) : made.trips;
            return;
        }
    PUSH(f->loops, made);
}

static void walk_loop(forecast *f, const term *repeat, amount times)
{
    loop l = loop_of(f, repeat);
    traffic_loop made = {.iterate = table_get(&f->kernel->cluster->iterates, repeat)};
    made.trips = trips_of(f, &l, steps_of(f, &l), repeat->items[1], &made.steps);
    if (made.trips.value == INT64_MAX)
        made.trips = amount_unknown("the data");
    note_loop(f, made);
    int before = f->entries.count;
    walk_as_one(f, &l, amount_product(times, made.trips));
    if (l.is_needed && made.trips.certainty != AMOUNT_UNKNOWN && made.trips.value &&
        made.trips.value <= f->steps_left) {
        f->steps_left -= made.trips.value;
        f->entries.count = before;
        walk_each_trip(f, &l, made.trips.value, times);
    } else {
        set_states(f, &l, NULL);
    }
}

/* A number that its guard passes over is zero. */
static void walk_statement(forecast *f, term *statement, amount times, term *guard)
{
    if (statement->head == W_WHEN) {
        walk_statement(f, statement->items[2], times_if(f, statement->items[1], times),
                       statement->items[1]);
    } else if (statement->head == W_REPEAT) {
        walk_loop(f, statement, times);
    } else if (statement->head == W_DEFINE && statement->items[1]->kind == TERM_VARIABLE &&
               !type_is_array(statement->items[1]->type)) {
        term *value = statement->items[DEFINE_VALUE];
        define(f, statement->items[1], guard ? FORM(W_IF, guard, value, term_integer(0)) : value);
    } else {
        add_entries(f, statement, times);
    }
}

static void walk(forecast *f, const term *block, amount times)
{
    FOR_OPERANDS (statement, block)
        walk_statement(f, statement, times, NULL);
}

forecast *forecast_of(const design_kernel *kernel, const design_sizes *given)
{
    enum { MOST_STEPS = 10000, MOST_STEPS_OF_RANKS = 50000000 };
    int64_t steps = MOST_STEPS_OF_RANKS / kernel->cluster->ranks;
    forecast *f = NEW(forecast);
    *f = (forecast){kernel, given, .steps_left = steps < MOST_STEPS ? steps : MOST_STEPS};
    walk(f, kernel->cluster->body, amount_exact(1));
    return f;
}
