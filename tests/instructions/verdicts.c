#include "verdicts.h"

#include "meanings.h"
#include "sexpr/printer.h"

#include <math.h>
#include <string.h>

/* Messages */

static void fault(examination *x, const series *s, const char *complaint)
{
    const instance *it = &x->instances.items[s->instance];
    text_buffer others = {0};
    for (int i = 0; i < it->fired.count; i++)
        if (it->fired.items[i] != it->rule)
            text_add_format(&others, "\n  it also uses %s, from %s", it->fired.items[i]->name->text,
                            source_describe(it->fired.items[i]->name->origin));
    instances_fault(x, it->rule, "%s %s%s", print_term(it->operation), complaint, text_of(&others));
}

static lanes from_origin(const buffer *b, lanes v)
{
    return lanes_part(v, b->origin, v.count - b->origin);
}

static const char *difference(const trial *t, lanes found, int k)
{
    const buffer *written = batch_written(t);
    text_buffer text = {0};
    text_add_format(&text, "%s %s in %s %d, not %s", written->variable ? "leaves" : "gives",
                    lanes_text(lanes_part(found, k, 1)), written->variable ? "element" : "lane",
                    k - written->origin, lanes_text(lanes_part(written->wanted, k, 1)));
    for (int i = 0; i < t->buffers.count; i++) {
        const buffer *b = &t->buffers.items[i];
        if (b != written)
            text_add_format(&text, "\n  %-6s %s", b->variable->text,
                            lanes_text(from_origin(b, b->given)));
    }
    text_add_format(&text, "\n  found  %s\n  wanted %s", lanes_text(from_origin(written, found)),
                    lanes_text(from_origin(written, written->wanted)));
    return text_of(&text);
}

/* Comparing */

static bool agree(const trial *t, lanes found, lanes wanted, int k)
{
    int size = size_of(found.type);
    if (!memcmp(found.bytes + k * size, wanted.bytes + k * size, (size_t)size))
        return true;
    scalar x = lane_get(found, k);
    scalar y = lane_get(wanted, k);
    if (!element_is_float(found.type))
        return t->is_condition && !x.integer == !y.integer;
    return t->any_nan && isnan(x.real) && isnan(y.real);
}

static void judge(examination *x, const series *s)
{
    if (!s->results) {
        fault(x, s, text_format("may touch memory that is not its own; it ends in %s", s->ending));
        return;
    }
    const uint8_t *next = s->results;
    for (int i = 0; i < s->trials.count; i++) {
        const trial *t = s->trials.items[i];
        lanes wanted = batch_written(t)->wanted;
        lanes found = {wanted.type, wanted.count, (uint8_t *)next};
        next += found.count * size_of(found.type);
        for (int k = 0; k < found.count; k++) {
            if (!agree(t, found, wanted, k)) {
                fault(x, s, difference(t, found, k));
                return;
            }
        }
    }
}

/* The order of vspread and vpack is the set's to choose, but they must agree on it. So it is read
   from one vpack of each size, and then it is part of the meaning of them all. */

static bool is_plain_pack(const term *operation)
{
    return term_is_form(operation, "vpack") && !operation->items[3]->count &&
           !operation->items[4]->count && operation->items[3] != operation->items[4];
}

static void read_order(examination *x, const series *s, layout *learnt)
{
    const term *operation = x->instances.items[s->instance].operation;
    lanes found = batch_written(s->trials.items[0])->wanted;
    found.bytes = (uint8_t *)s->results;
    lanes numbers = lanes_new(W_I32, found.count);
    int *place = NEW_ARRAY(int, found.count);
    bool *is_seen = NEW_ARRAY(bool, found.count);
    for (int k = 0; k < found.count; k++) {
        meanings_cast(numbers, k, found, k);
        int64_t lane = lane_get(numbers, k).integer;
        if (lane < 0 || lane >= found.count || is_seen[lane]) {
            fault(x, s, text_format("loses some of the lanes 0, 1, 2...: %s", lanes_text(found)));
            return;
        }
        is_seen[lane] = true;
        place[lane] = k;
    }
    int **order = &learnt->place[size_of(operation->items[2]->word)];
    *order = *order ? *order : place;
}

static bool learn_layout(examination *x, const batch *b, layout *learnt)
{
    series_vector packs = {0};
    trial blank = {.layout = learnt, .dice = NEW(dice), .counts_lanes = true};
    for (int i = 0; i < x->instances.count; i++) {
        series s = {.instance = i};
        if (is_plain_pack(x->instances.items[i].operation)) {
            PUSH(s.trials, meanings_trial(blank, x->instances.items[i].operation));
            PUSH(packs, s);
        }
    }
    if (!batch_run(b, x, packs))
        return false;
    for (int i = 0; i < packs.count; i++)
        if (packs.items[i].results)
            read_order(x, &packs.items[i], learnt);
    return true;
}

/* Trials */

/* A rule with few instances has more trials of each. */
static series series_of(const examination *x, const layout *learnt, int number, int *bytes)
{
    enum { LANES_FOR_A_RULE = 2048, LEAST_TRIALS = 24, LARGE_TRIAL = 2048, THOROUGH = 4 };
    const instance *it = &x->instances.items[number];
    int siblings = 0;
    for (int i = 0; i < x->instances.count; i++)
        siblings += x->instances.items[i].rule == it->rule;
    int count = LANES_FOR_A_RULE * element_bits(it->operation->items[1]->word) / learnt->bits;
    count = (LEAST_TRIALS + count / siblings) * (x->is_thorough ? THOROUGH : 1);
    series s = {.instance = number};
    dice d = {(uint64_t)number << 32};
    for (int spent = 0; spent < count; spent++) {
        trial blank = {.layout = learnt, .dice = &d, .number = s.trials.count};
        const trial *t = meanings_trial(blank, it->operation);
        int size = 0;
        for (int k = 0; t && k < t->buffers.count; k++)
            size += t->buffers.items[k].given.count * size_of(t->buffers.items[k].given.type);
        spent += size > LARGE_TRIAL;
        *bytes += size;
        if (t)
            PUSH(s.trials, t);
    }
    return s;
}

bool verdicts_reach(examination *x, const batch *b)
{
    enum { BYTES_IN_A_RUN = 1 << 24 };
    layout learnt = {.bits = x->set->bits};
    if (!learn_layout(x, b, &learnt))
        return false;
    for (int next = 0; next < x->instances.count;) {
        series_vector some = {0};
        for (int bytes = 0; next < x->instances.count && bytes < BYTES_IN_A_RUN; next++)
            PUSH(some, series_of(x, &learnt, next, &bytes));
        batch_run(b, x, some);
        for (int i = 0; i < some.count; i++) {
            if (!some.items[i].trials.count)
                fault(x, &some.items[i], "has preconditions that were too seldom met");
            judge(x, &some.items[i]);
        }
    }
    return true;
}
