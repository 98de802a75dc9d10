#include "explain/traffic.h"

#include "cluster/blocks.h"
#include "explain/forecast.h"
#include "infer/facts.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "spec/capacities.h"

typedef struct {
    forecast *forecast;
    const design_cluster *cluster;
    tally tally;
    traffic traffic;
    int64_t *sent;         /* by each rank */
    int64_t **sent_a_trip; /* the same for each loop */
} accountant;

/* Those of one transfer with one load become one, if they have the same plan or `across_plans`. */
static void merge_entries(forecast *f, bool across_plans)
{
    term_table latest = {0};
    int count = 0;
    for (int at = 0; at < f->entries.count; at++) {
        forecast_entry e = f->entries.items[at];
        term *key = LIST(term_integer(e.transfer), e.load);
        forecast_entry *earlier = table_get(&latest, key);
        if (earlier && (across_plans || earlier->plans == e.plans))
            earlier->times = amount_sum(earlier->times, e.times);
        else
            *(forecast_entry *)table_put(&latest, key, &f->entries.items[count++]) = e;
    }
    f->entries.count = count;
    for (forecast_entry *e = f->entries.items; e < f->entries.items + count; e++)
        if (e->plans && !across_plans)
            e->times = amount_least(e->times, *e->plans);
}

static traffic_bytes greatest(traffic_bytes a, traffic_bytes b)
{
    return (traffic_bytes){amount_greatest(a.all, b.all), amount_greatest(a.busiest, b.busiest)};
}

/* If the load has one number from the data, sees how it grows with that. */
static void find_rate(accountant *a, traffic_line *line, term *load)
{
    const design_cluster *c = a->cluster;
    term_vector unknown = {0};
    FOR_ITEMS (variable, waist_free_variables(load))
        if (variable != c->rank && variable != c->first && variable != c->end)
            terms_add(&unknown, variable);
    const design_stage *stage = unknown.count == 1 ? table_get(&c->stages, unknown.items[0]) : NULL;
    if (!stage || stage->extents->count || stage->home == HOME_INPUT)
        return;
    int64_t some = (int64_t)c->ranks << 10, bytes[2];
    for (int k = 0; k < 2; k++) {
        term *value = term_integer(some << k);
        term *guess = waist_substitute(load, terms_list(&unknown), LIST(value));
        bytes[k] = tally_load(&a->tally, forecast_folded(a->forecast, guess)).all.value;
    }
    line->rate = (bytes[1] - bytes[0] + some / 2) / some;
    line->unit = line->rate > 0 ? stage->name : NULL;
}

static void add_shares(const accountant *a, int64_t *sum, int64_t times)
{
    for (int rank = 0; sum && times && rank < a->tally.ranks; rank++)
        sum[rank] =
            amount_saturated_sum(sum[rank], amount_saturated_product(a->tally.shares[rank], times));
}

static tallied add_entry(accountant *a, traffic_line *line, const forecast_entry *e)
{
    const char *obstacle = forecast_obstacle(a->forecast, e->load);
    tallied each = {amount_unknown(obstacle), amount_unknown(obstacle), 0};
    if (obstacle) {
        find_rate(a, line, e->load);
    } else {
        each = tally_load(&a->tally, e->load);
        add_shares(a, a->sent, e->times.certainty == AMOUNT_UNKNOWN ? 0 : e->times.value);
    }
    line->each = greatest(line->each, (traffic_bytes){each.all, each.busiest});
    line->times = amount_sum(line->times, e->times);
    line->total = amount_sum(line->total, amount_product(each.all, e->times));
    return each;
}

/* A trip's bytes are those of the heaviest load of each transfer. */
static void add_line(accountant *a, int position)
{
    const forecast *f = a->forecast;
    traffic_line line = {.transfer = &a->cluster->transfers.items[position]};
    const forecast_entry *heaviest = NULL, *latest = NULL;
    int64_t buffers = 0;
    for (const forecast_entry *e = f->entries.items; e < f->entries.items + f->entries.count; e++) {
        if (e->transfer != position)
            continue;
        int64_t before = line.each.all.value;
        tallied each = add_entry(a, &line, latest = e);
        buffers = each.buffers > buffers ? each.buffers : buffers;
        heaviest = each.all.value > before ? e : heaviest;
    }
    for (int k = 0; k < f->loops.count && !line.transfer->plan; k++) {
        traffic_loop *loop = &f->loops.items[k];
        if (loop->iterate != line.transfer->iterate)
            continue;
        loop->each.all = amount_sum(loop->each.all, line.each.all);
        if (!heaviest)
            continue;
        if (heaviest != latest)
            tally_load(&a->tally, heaviest->load);
        a->sent_a_trip[k] = a->sent_a_trip[k] ? a->sent_a_trip[k] : tally_new_shares(&a->tally);
        add_shares(a, a->sent_a_trip[k], 1);
    }
    a->traffic.buffers = amount_sum(a->traffic.buffers, amount_exact(buffers));
    a->traffic.sent.all = amount_sum(a->traffic.sent.all, line.total);
    PUSH(a->traffic.lines, line);
}

static void add_loops(accountant *a)
{
    for (int k = 0; k < a->forecast->loops.count; k++) {
        traffic_loop loop = a->forecast->loops.items[k];
        if (amount_is_none(loop.each.all))
            continue;
        loop.each.busiest = loop.each.all.value
                                ? tally_busiest(&a->tally, a->sent_a_trip[k], loop.each.all)
                                : loop.each.all;
        PUSH(a->traffic.loops, loop);
    }
}

/* Arguments and memory */

static amount rows_of(accountant *a, term *array, term *rows)
{
    term *axis = term_integer(blocks_is_split(array) ? blocks_held_axis(array) : -1);
    return forecast_amount(a->forecast,
                           FORM(W_MUL, rows, LIST(term_symbol("%row-bytes"), array, axis)));
}

static void add_argument(accountant *a, term *array, bool is_input)
{
    traffic *t = &a->traffic;
    term *ranks = term_integer(a->cluster->ranks), *others = term_integer(a->cluster->ranks - 1);
    term *extent = blocks_is_split(array) ? blocks_extent(array) : NULL;
    term *largest = extent ? FORM(W_DIV, FORM(W_ADD, extent, others), ranks) : term_integer(1);
    t->arguments = amount_sum(t->arguments, rows_of(a, array, largest));
    if (array->notes->is_hidden || (!extent && !is_input))
        return;
    amount moved =
        rows_of(a, array, extent ? FORM(W_SUB, extent, FORM(W_DIV, extent, ranks)) : others);
    if (extent && capacity_is_variable(extent) && moved.certainty == AMOUNT_EXACT && moved.value)
        moved = (amount){moved.value, AMOUNT_AT_MOST, "the data"};
    amount *sum = is_input ? &t->scattered : &t->gathered;
    *sum = amount_sum(*sum, moved);
}

static void add_memory(accountant *a)
{
    const design_kernel *k = a->forecast->kernel;
    FOR_OPERANDS (parameter, a->cluster->parameters) {
        term *array = parameter->items[1];
        if ((parameter->head == W_INPUT || parameter->head == W_OUTPUT) &&
            type_is_array(array->type) && !array->notes->is_unread && !array->notes->alias_of)
            add_argument(a, array, parameter->head == W_INPUT);
    }
    a->traffic.stages = forecast_amount(a->forecast, k->scratch_bytes);
    for (int at = 0; at < k->stages.count; at++)
        if (k->stages.items[at]->bytes && !k->stages.items[at]->room)
            a->traffic.stages = amount_sum(
                a->traffic.stages, forecast_amount(a->forecast, k->stages.items[at]->bytes));
}

traffic traffic_of(const design_kernel *kernel, const design_sizes *given)
{
    const design_cluster *c = kernel->cluster;
    accountant a = {.forecast = forecast_of(kernel, given),
                    .cluster = c,
                    .tally = tally_new(kernel->known->engine, c->ranks, c->rank, c->first, c->end)};
    a.sent = tally_new_shares(&a.tally);
    a.sent_a_trip = NEW_ARRAY(int64_t *, a.forecast->loops.count);
    merge_entries(a.forecast, false);
    merge_entries(a.forecast, true);
    for (int at = 0; at < c->transfers.count; at++)
        add_line(&a, at);
    a.traffic.sent.busiest = tally_busiest(&a.tally, a.sent, a.traffic.sent.all);
    add_loops(&a);
    add_memory(&a);
    a.traffic.missing = a.forecast->missing;
    return a.traffic;
}

amount traffic_of_aides(const design_part *part, const design_kernel *kernel,
                        const design_sizes *given, bool is_preparing)
{
    amount sum = amount_exact(0);
    for (int at = 0; at < part->kernels.count && !kernel->aide; at++) {
        const design_kernel *k = part->kernels.items[at];
        if (k->aide && k->owner == kernel->owner && k->known->is_preparing == is_preparing)
            sum = amount_sum(sum, traffic_of(k, given).sent.all);
    }
    return sum;
}
