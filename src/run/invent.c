#include "run/invent.h"

#include "eval/evaluate.h"
#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "run/bind.h"
#include "run/likely.h"
#include "run/mend.h"
#include "run/specimens.h"

#include <math.h>

enum {
    TEMPLATE_SIDE = 7,
    OUTPUT_SIDE = 512,
    OTHER_TABLE_ROWS = 1 << 14,
    KEYS_OF_ONE_TABLE = 256,
    NEARBY = 64
};

typedef struct {
    const signature *kernel;
    array **arguments;
    VECTOR(int) invented; /* the positions of those sizes and scalar inputs */
} inventor;

static const parameter *parameter_at(const inventor *v, int index)
{
    return &v->kernel->parameters.items[index];
}

static double number_in(const array *a)
{
    return element_convert(array_get(a, 0), a->type, W_F64).real;
}

static void set_number(array *a, int64_t position, double number)
{
    array_set(a, position, element_convert((scalar){.real = number}, W_F64, a->type));
}

static void invent_number(inventor *v, int index, double number)
{
    const parameter *p = parameter_at(v, index);
    v->arguments[index] = array_new(p->role == PARAMETER_SIZE ? W_I64 : p->type, 0, NULL);
    set_number(v->arguments[index], 0, number);
    PUSH(v->invented, index);
}

/* Sizes */

static bool axis_needs(const inventor *v, const parameter *p, int axis, int index)
{
    return parameter_at(v, index)->role == PARAMETER_SIZE &&
           term_find(signature_needs(v->kernel, p->extents[axis]), term_integer(index)) >= 0;
}

static int count_long_axes(const inventor *v, const parameter *p)
{
    int count = 0;
    for (int axis = 0; axis < p->rank; axis++) {
        bool is_long = false;
        for (int i = 0; i < v->kernel->parameters.count; i++)
            is_long |= axis_needs(v, p, axis, i);
        count += is_long;
    }
    return count;
}

/* Whether an array with this role has the size in its shape; or, `is_alone`, as a whole extent. */
static bool is_used(const inventor *v, int size, parameter_role role, bool is_alone)
{
    for (int i = 0; i < v->kernel->parameters.count; i++) {
        const parameter *p = parameter_at(v, i);
        for (int axis = 0; axis < p->rank && p->role == role; axis++)
            if (is_alone ? p->extents[axis] == parameter_at(v, size)->variable
                         : axis_needs(v, p, axis, size))
                return true;
    }
    return false;
}

/* The fields of the input tables that have this size as their rows. */
static int count_fields(const inventor *v, const term *rows)
{
    int count = 0;
    for (int i = 0; i < v->kernel->parameters.count; i++) {
        const parameter *p = parameter_at(v, i);
        count += p->record && !p->structure && p->role == PARAMETER_INPUT && p->rank &&
                 p->extents[0] == rows;
    }
    return count;
}

/* The picture, rather than a template: best of all, an input that gives an output its size.
   Of tables, the one with the most fields. */
static int importance(const inventor *v, const parameter *p)
{
    bool shapes_an_output = false;
    for (int axis = 0; axis < p->rank; axis++)
        for (int i = 0; i < v->kernel->parameters.count; i++)
            shapes_an_output |= axis_needs(v, p, axis, i) && is_used(v, i, PARAMETER_OUTPUT, true);
    int axes = count_long_axes(v, p);
    if (!axes || p->role != PARAMETER_INPUT)
        return axes;
    return axes + HIGHEST_RANK * (1 + shapes_an_output) + count_fields(v, p->extents[0]);
}

/* One or two million elements in all. */
static void invent_main_sizes(inventor *v)
{
    static const int sides[HIGHEST_RANK + 1] = {0, 1 << 20, 1080, 128, 32, 16, 10};
    const parameter *chosen = parameter_at(v, 0);
    for (int i = 1; i < v->kernel->parameters.count; i++)
        if (importance(v, parameter_at(v, i)) > importance(v, chosen))
            chosen = parameter_at(v, i);
    int axes = count_long_axes(v, chosen), done = 0;
    for (int axis = 0; axis < chosen->rank; axis++) {
        for (int i = 0; i < v->kernel->parameters.count; i++) {
            if (!axis_needs(v, chosen, axis, i))
                continue;
            if (!v->arguments[i])
                invent_number(v, i, axes == 2 && done ? 1920 : sides[axes]);
            done++;
            break;
        }
    }
}

static void invent_sizes(inventor *v)
{
    invent_main_sizes(v);
    for (int i = 0; i < v->kernel->parameters.count; i++) {
        if (parameter_at(v, i)->role != PARAMETER_SIZE || v->arguments[i])
            continue;
        bool is_large =
            is_used(v, i, PARAMETER_OUTPUT, true) || !is_used(v, i, PARAMETER_INPUT, false);
        bool is_rows = count_fields(v, parameter_at(v, i)->variable) > 0;
        invent_number(v, i, is_rows ? OTHER_TABLE_ROWS : is_large ? OUTPUT_SIDE : TEMPLATE_SIDE);
    }
}

/* Scalars. Their ranges are among the facts. */

static void invent_scalars(inventor *v)
{
    values_source source = {1};
    for (int i = 0; i < v->kernel->parameters.count; i++) {
        const parameter *p = parameter_at(v, i);
        if (p->role != PARAMETER_INPUT || p->rank > 0 || v->arguments[i])
            continue;
        invent_number(v, i, element_is_float(p->type) ? 1.5 : 3);
        if (p->notation != NOTATION_PLAIN)
            likely_fill(&source, v->arguments[i], p, 1);
        if (p->indexes)
            specimens_fill_indices(v->kernel, v->arguments, i, &source);
    }
}

/* Facts */

typedef VECTOR(double) number_vector;

static void add_constants(number_vector *numbers, term *t)
{
    if (term_is_number(t))
        PUSH(*numbers, t->kind == TERM_FLOAT ? t->real : (double)t->integer);
    FOR_ITEMS (item, t)
        add_constants(numbers, item);
}

/* What a value might become: one nearby, or one beside any number that the facts could mean. */
static number_vector candidates(const inventor *v, double now)
{
    number_vector marks = {0}, all = {0};
    add_constants(&marks, v->kernel->kernel->items[KERNEL_FACTS]);
    for (int i = 0; i < v->kernel->parameters.count; i++)
        if (v->arguments[i] && v->arguments[i]->rank == 0)
            PUSH(marks, number_in(v->arguments[i]));
    PUSH(marks, exp2(round(log2(fmax(now, 1)))));
    for (int k = 0; k < marks.count; k++) {
        double mark = marks.items[k];
        const double beside[] = {mark, mark - 1, mark + 1, mark / 2, mark * 2};
        for (size_t at = 0; at < sizeof beside / sizeof *beside; at++)
            PUSH(all, beside[at]);
        if (mark >= 1)
            PUSH(all, ceil(now / mark) * mark);
    }
    for (int step = -NEARBY; step <= NEARBY; step++)
        PUSH(all, now + step);
    return all;
}

static int count_broken(const inventor *v, term *condition)
{
    if (condition->head == W_AND)
        return count_broken(v, condition->items[1]) + count_broken(v, condition->items[2]);
    return !evaluate_extent(v->kernel, v->arguments, condition);
}

static int count_broken_facts(const inventor *v)
{
    int count = 0;
    FOR_OPERANDS (fact, v->kernel->kernel->items[KERNEL_FACTS])
        count += count_broken(v, fact->items[1]);
    return count;
}

/* Makes the least change to one value that mends the most. Returns false if none mends any. */
static bool mend_a_fact(inventor *v)
{
    int fewest = count_broken_facts(v);
    array *best = NULL;
    double best_number = 0, least_change = 0;
    for (int k = 0; k < v->invented.count && (fewest || best); k++) {
        array *a = v->arguments[v->invented.items[k]];
        bool is_size = parameter_at(v, v->invented.items[k])->role == PARAMETER_SIZE;
        double now = number_in(a);
        number_vector tries = candidates(v, now);
        for (int at = 0; at < tries.count; at++) {
            set_number(a, 0, is_size ? fmax(tries.items[at], 0) : tries.items[at]);
            double change = fabs(number_in(a) - now) / (1 + fabs(now));
            int broken = count_broken_facts(v);
            if (broken < fewest || (broken == fewest && change < least_change)) {
                best = a, best_number = number_in(a);
                fewest = broken, least_change = change;
            }
        }
        set_number(a, 0, now);
    }
    if (best)
        set_number(best, 0, best_number);
    return best != NULL;
}

/* Arrays */

/* Even noise. Wide integers stay small, as they may be counts or indices. */
static void fill(array *a, const term *promise, values_source *source)
{
    bool is_float = element_is_float(a->type), is_narrow = element_bits(a->type) <= 16;
    double low = is_narrow ? (double)element_least(a->type) : 0;
    double high = is_float || a->type == W_BOOL ? 1
                  : is_narrow                   ? (double)element_greatest(a->type)
                                                : 255;
    if (promise) {
        double least = element_convert(scalar_of(promise->items[0]), a->type, W_F64).real;
        double most = element_convert(scalar_of(promise->items[1]), a->type, W_F64).real;
        low = isfinite(least) ? least : fmin(most - 1, 0);
        high = isfinite(most) ? most : fmax(least + 1, 1);
    }
    for (int64_t at = 0; at < a->count; at++) {
        double share = ((double)values_below(source, 1 << 24) + 0.5) * 0x1p-24;
        double number = low * (1 - share) + (high + !is_float) * share;
        set_number(a, at, fmin(fmax(is_float ? number : floor(number), low), high));
    }
}

/* As many as the smallest of several tables has rows, so that a row joins about one of those. */
static int64_t count_keys(const inventor *v)
{
    int tables = 0;
    double fewest = INFINITY;
    for (int i = 0; i < v->kernel->parameters.count; i++) {
        if (parameter_at(v, i)->role == PARAMETER_SIZE &&
            count_fields(v, parameter_at(v, i)->variable)) {
            tables++;
            fewest = fmin(fewest, number_in(v->arguments[i]));
        }
    }
    return tables > 1 ? (int64_t)fmax(fewest, 1) : KEYS_OF_ONE_TABLE;
}

static void invent_arrays(inventor *v)
{
    values_source source = {0};
    for (int i = 0; i < v->kernel->parameters.count; i++) {
        const parameter *p = parameter_at(v, i);
        if (p->role != PARAMETER_INPUT || v->arguments[i])
            continue;
        v->arguments[i] = bind_new_array(v->kernel, v->arguments, i);
        if (p->indexes)
            specimens_fill_indices(v->kernel, v->arguments, i, &source);
        else if (likely_suits(p))
            likely_fill(&source, v->arguments[i], p, count_keys(v));
        else
            fill(v->arguments[i], p->variable->notes->promise, &source);
    }
}

void invent_arguments(const signature *kernel, array **arguments)
{
    inventor v = {.kernel = kernel, .arguments = arguments};
    array **given = NEW_ARRAY(array *, kernel->parameters.count);
    for (int i = 0; i < kernel->parameters.count; i++)
        given[i] = arguments[i];
    specimens_invent(kernel, arguments, &(values_source){0}, true);
    invent_scalars(&v);
    bind_sizes(kernel, arguments);
    invent_sizes(&v);
    while (mend_a_fact(&v))
        continue;
    bind_check_facts(kernel, arguments);
    invent_arrays(&v);
    mend_inputs(kernel, arguments, given);
    bind_arguments(kernel, arguments);
}
