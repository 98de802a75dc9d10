#include "transform/laps.h"

#include "sexpr/memory.h"
#include "sexpr/text.h"

#include <time.h>

typedef struct {
    const char *phase, *step;
    double milliseconds;
    int64_t firings;
} lap;

struct lap_table {
    VECTOR(lap) laps; /* in order of first use */
    double last;
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

lap_table *laps_new(void)
{
    lap_table *table = NEW(lap_table);
    table->last = now();
    return table;
}

void laps_add(lap_table *table, const char *phase, const char *step, int64_t firings)
{
    double started = table->last;
    table->last = now();
    if (!phase)
        return;
    int at = 0;
    while (at < table->laps.count && !(text_equal(table->laps.items[at].phase, phase) &&
                                       text_equal(table->laps.items[at].step, step)))
        at++;
    if (at == table->laps.count)
        PUSH(table->laps, ((lap){.phase = phase, .step = step}));
    table->laps.items[at].milliseconds += table->last - started;
    table->laps.items[at].firings += firings;
}

/* The sum of a phase's laps, or of all if `phase` is NULL. Its step is the longest one. */
static lap total_of(const lap_table *table, const char *phase, double *longest)
{
    lap total = {.phase = phase ? phase : "total"};
    for (int i = 0; i < table->laps.count; i++) {
        const lap *l = &table->laps.items[i];
        if (phase && !text_equal(l->phase, phase))
            continue;
        total.milliseconds += l->milliseconds;
        total.firings += l->firings;
        if (!total.step || l->milliseconds > *longest) {
            total.step = l->step;
            *longest = l->milliseconds;
        }
    }
    return total;
}

static void add_row(text_buffer *out, const lap_table *table, const char *phase)
{
    double longest = 0;
    double whole = total_of(table, NULL, &longest).milliseconds;
    lap row = total_of(table, phase, &longest);
    text_add_format(out, "%-12s %9.2f %4.0f%% %8lld", row.phase, row.milliseconds,
                    whole > 0 ? 100 * row.milliseconds / whole : 0, (long long)row.firings);
    text_add(out, phase ? text_format("  %s (%.2f)\n", row.step, longest) : "\n");
}

const char *laps_report(const lap_table *table)
{
    text_buffer out = {0};
    if (!table->laps.count)
        return "";
    text_add_format(&out, "%-12s %9s %5s %8s  %s\n", "phase", "ms", "share", "firings",
                    "longest step (ms)");
    for (int i = 0; i < table->laps.count; i++) {
        const char *phase = table->laps.items[i].phase;
        int first = 0;
        while (!text_equal(table->laps.items[first].phase, phase))
            first++;
        if (first == i)
            add_row(&out, table, phase);
    }
    add_row(&out, table, NULL);
    return text_of(&out);
}
