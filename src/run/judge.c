#include "run/judge.h"

#include "eval/value.h"
#include "infer/types.h"
#include "run/literal.h"

#include <inttypes.h>
#include <string.h>

static bool picks_among_floats(term *t, term_table *seen)
{
    if (table_get(seen, t))
        return false;
    table_put(seen, t, t);
    if ((t->head == W_MIN || t->head == W_MAX) && element_is_float(type_number(t)))
        return true;
    FOR_ITEMS (item, t)
        if (picks_among_floats(item, seen))
            return true;
    return false;
}

static bool admits(const doubt *d, scalar found, word type, bool zeros_agree)
{
    return doubt_admits(d, found, type) ||
           (zeros_agree && element_is_float(type) && found.real == 0 &&
            doubt_admits(d, (scalar){.real = -found.real}, type));
}

static const char *indices_text(const array *a, int64_t position)
{
    const char *text = "";
    for (int axis = a->rank - 1; axis >= 0; axis--) {
        text = text_format("[%" PRId64 "]%s", position % a->extents[axis], text);
        position /= a->extents[axis];
    }
    return text;
}

static const char *number_text(scalar number, word type)
{
    array *one = array_new(type, 0, NULL);
    array_set(one, 0, number);
    return literal_of_element(one, 0);
}

static const char *doubt_text(const doubt *d, word type)
{
    const char *own = number_text(d->number, type);
    return doubt_is_none(d) ? own
                            : text_format("%s and allows %s to %s", own, number_text(d->low, type),
                                          number_text(d->high, type));
}

const char *judge_difference(const signature *kernel, int index, const array *found,
                             const array *wanted, const char *source)
{
    if (found->rank && found->extents[0] != wanted->extents[0])
        return wanted->has_rows_in_doubt
                   ? NULL
                   : text_format("%s has the shape %s, but %s gives %s",
                                 kernel->parameters.items[index].name, literal_of_shape(found),
                                 source, literal_of_shape(wanted));
    if (memcmp(found->data, wanted->data, array_bytes(wanted)) == 0)
        return NULL;
    bool zeros_agree = picks_among_floats(kernel->kernel, &(term_table){0});
    for (int64_t at = 0; at < wanted->count; at++) {
        doubt d = value_doubt(value_at(wanted, at));
        if (!admits(&d, array_get(found, at), wanted->type, zeros_agree))
            return text_format("%s%s is %s, but %s gives %s", kernel->parameters.items[index].name,
                               indices_text(wanted, at), literal_of_element(found, at), source,
                               doubt_text(&d, wanted->type));
    }
    return NULL;
}

judge_tally judge_count(const signature *kernel, array *const *arguments)
{
    judge_tally tally = {0};
    for (int i = 0; i < kernel->parameters.count; i++) {
        const array *a = arguments[i];
        if (kernel->parameters.items[i].role != PARAMETER_OUTPUT)
            continue;
        tally.elements += a->count;
        for (int64_t at = 0; a->doubts && at < a->count; at++)
            tally.vague += doubt_is_vague(&a->doubts[at], a->type);
    }
    return tally;
}

bool judge_has_many_vague(judge_tally tally)
{
    return tally.vague * 20 > tally.elements;
}
