#include "run/mend.h"

#include "eval/evaluate.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "run/values.h"
#include "spec/checks.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_STEPS = 200000000 };

typedef enum {
    REMEDY_FOLDED,
    REMEDY_POSITIVE,
    REMEDY_SORTED,
    REMEDY_OFFSETS,
    REMEDY_COUNTING,
    REMEDY_ZEROS,
    REMEDY_COUNT
} remedy;

typedef struct {
    const signature *kernel;
    array **arguments;
    term *checks; /* that the free inputs bear on */
    int passed;   /* of those, from the first on */
} mender;

static int compare_reals(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double changed(remedy how, double x, int64_t position, double end)
{
    x = isfinite(x) ? x : 0;
    switch (how) {
    case REMEDY_FOLDED: return fmod(fabs(x), fmax(end, 1));
    case REMEDY_OFFSETS: return fmod(fabs(x) * (double)(position + 1), end + 1);
    case REMEDY_POSITIVE: return fmax(fabs(x), 1);
    case REMEDY_COUNTING: return (double)position;
    case REMEDY_ZEROS: return 0;
    default: return x;
    }
}

static array *remedied(const array *a, const parameter *p, remedy how, double end)
{
    double *numbers = NEW_ARRAY(double, a->count + 1);
    for (int64_t at = 0; at < a->count; at++)
        numbers[at] = changed(how, element_convert(array_get(a, at), a->type, W_F64).real, at, end);
    if (how == REMEDY_SORTED || how == REMEDY_OFFSETS)
        qsort(numbers, (size_t)a->count, sizeof *numbers, compare_reals);
    if (how == REMEDY_OFFSETS && a->count) {
        numbers[a->count - 1] = end;
        numbers[0] = 0;
    }
    array *result = array_new(a->type, a->rank, a->extents);
    for (int64_t at = 0; at < a->count; at++) {
        scalar number = element_convert((scalar){.real = numbers[at]}, W_F64, a->type);
        array_set(result, at, values_within(number, a->type, p->variable->notes->promise));
    }
    return result;
}

static int count_passed(const mender *m)
{
    const term *broken = evaluate_broken_check(m->kernel, m->arguments, m->checks, MOST_STEPS);
    return broken ? term_find(m->checks, broken) : m->checks->count;
}

/* Keeps the change if more checks pass with it. */
static bool try_remedy(mender *m, int index, remedy how, term *end)
{
    array *old = m->arguments[index];
    m->arguments[index] = remedied(old, &m->kernel->parameters.items[index], how,
                                   (double)evaluate_extent(m->kernel, m->arguments, end));
    int passed = evaluate_broken_fact(m->kernel, m->arguments) ? 0 : count_passed(m);
    if (passed <= m->passed) {
        m->arguments[index] = old;
        return false;
    }
    m->passed = passed;
    return true;
}

/* Where indices and offsets may end: at the check's own bound, or at any size. */
static term *ends_for(const mender *m, term *check)
{
    term_vector ends = {0};
    if (check->count > VALID_END)
        terms_add(&ends, checks_standing_alone(m->kernel->kernel, check->items[VALID_END], check));
    for (int i = 0; i < m->kernel->parameters.count; i++)
        if (m->kernel->parameters.items[i].role == PARAMETER_SIZE)
            terms_add_new(&ends, m->kernel->parameters.items[i].variable);
    return terms_list(&ends);
}

static bool mend_next(mender *m, const term *free_inputs)
{
    term *check = m->checks->items[m->passed];
    for (remedy how = 0; how < REMEDY_COUNT; how++) {
        bool has_end = how == REMEDY_FOLDED || how == REMEDY_OFFSETS;
        for (int i = 0; i < m->kernel->parameters.count; i++) {
            const term *input = m->kernel->parameters.items[i].variable;
            if (term_find(free_inputs, input) < 0 ||
                !waist_mentions(check->items[VALID_CONDITION], input))
                continue;
            FOR_ITEMS (end, has_end ? ends_for(m, check) : LIST(term_integer(0)))
                if (try_remedy(m, i, how, end))
                    return true;
        }
    }
    return false;
}

static bool is_in_a_shape(const signature *kernel, const term *input)
{
    for (int i = 0; i < kernel->parameters.count; i++)
        if (waist_mentions(type_shape(kernel->parameters.items[i].variable), input))
            return true;
    return false;
}

bool mend_inputs(const signature *kernel, array **arguments, array *const *given)
{
    term_vector free_inputs = {0}, checks = {0};
    for (int i = 0; i < kernel->parameters.count; i++) {
        const parameter *p = &kernel->parameters.items[i];
        if (p->role == PARAMETER_INPUT && !p->structure && !(given && given[i]) &&
            !is_in_a_shape(kernel, p->variable))
            terms_add(&free_inputs, p->variable);
    }
    FOR_ITEMS (check, kernel->checks)
        if (waist_mentions_any(check->items[VALID_CONDITION], terms_list(&free_inputs)))
            terms_add(&checks, check);
    mender m = {kernel, arguments, .checks = terms_list(&checks)};
    m.passed = count_passed(&m);
    while (m.passed < checks.count)
        if (!mend_next(&m, terms_list(&free_inputs)))
            return false;
    return true;
}
