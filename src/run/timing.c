#include "run/timing.h"

#include "sexpr/text.h"

#include <stdlib.h>

static int compare_numbers(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double timing_quantile(const timing_samples *samples, double share)
{
    size_t count = (size_t)samples->count;
    double *sorted = NEW_ARRAY(double, count);
    for (size_t k = 0; k < count; k++)
        sorted[k] = samples->items[k];
    qsort(sorted, count, sizeof *sorted, compare_numbers);
    return sorted[(size_t)(share * (double)(count - 1) + 0.5)];
}

double timing_ratio(const timing_samples *challenger, const timing_samples *holder)
{
    timing_samples ratios = {0};
    for (int k = 0; k < holder->count; k++)
        PUSH(ratios, holder->items[k] > 0 ? challenger->items[k] / holder->items[k] : 1);
    return timing_quantile(&ratios, 0.5);
}

bool timing_clearly_beats(const timing_samples *challenger, const timing_samples *holder)
{
    int losses = 0;
    for (int k = 0; k < holder->count; k++)
        losses += challenger->items[k] >= holder->items[k];
    return losses * 8 <= holder->count && timing_ratio(challenger, holder) <= 0.97;
}

const char *timing_text(double seconds)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    double number = seconds;
    int unit = 0;
    for (; number < 0.9995 && unit < 3; unit++)
        number *= 1000;
    int decimals = number < 0.9995 ? 3 : number < 9.995 ? 2 : number < 99.95;
    return text_format("%.*f %s", decimals, number, units[unit]);
}
