#include "run/specimens.h"

#include "eval/evaluate.h"
#include "formats/structure.h"

static bool is_field(const parameter *p)
{
    return p->structure && p->role == PARAMETER_INPUT;
}

static int64_t rows_wanted(const signature *kernel, array **arguments, const parameter *p)
{
    if (!p->rank)
        return -1;
    FOR_ITEMS (need, signature_needs(kernel, p->extents[0]))
        if (!arguments[need->integer])
            return -1;
    return evaluate_extent(kernel, arguments, p->extents[0]);
}

void specimens_invent(const signature *kernel, array **arguments, values_source *source,
                      bool is_for_timing)
{
    for (int i = 0; i < kernel->parameters.count; i++) {
        structure *s = structure_at(kernel, arguments, i);
        if (!s)
            continue;
        int64_t *wanted = NEW_ARRAY(int64_t, s->count);
        bool is_given = false;
        for (int k = 0; k < s->count; k++) {
            wanted[k] = rows_wanted(kernel, arguments, &s->fields[k]);
            is_given |= s->arrays[k] != NULL;
        }
        if (!is_given)
            s->kind->invent(s, source, wanted, is_for_timing);
    }
}

bool specimens_settle(const signature *kernel, int index)
{
    const parameter *all = kernel->parameters.items;
    if (all[index].role != PARAMETER_SIZE)
        return is_field(&all[index]);
    for (const parameter *p = all; p < all + kernel->parameters.count; p++)
        for (int axis = 0; axis < p->rank && is_field(p); axis++)
            if (term_find(signature_needs(kernel, p->extents[axis]), term_integer(index)) >= 0)
                return true;
    return false;
}

bool specimens_fit(const signature *kernel, array **arguments)
{
    for (int i = 0; i < kernel->parameters.count; i++) {
        const parameter *p = &kernel->parameters.items[i];
        for (int axis = 0; axis < p->rank && is_field(p); axis++)
            if (arguments[i]->extents[axis] != evaluate_extent(kernel, arguments, p->extents[axis]))
                return false;
    }
    return true;
}

static int64_t count_indexed(const signature *kernel, array **arguments, const char *kind)
{
    for (int i = 0; i < kernel->parameters.count; i++) {
        const structure *s = structure_at(kernel, arguments, i);
        if (s && s->kind->count_indexed && text_equal(s->kind->name, kind))
            return s->kind->count_indexed(s);
    }
    return 1;
}

bool specimens_fill_indices(const signature *kernel, array **arguments, int index,
                            values_source *source)
{
    array *a = arguments[index];
    int64_t limit = count_indexed(kernel, arguments, kernel->parameters.items[index].indexes);
    for (int64_t at = 0; at < a->count && limit; at++)
        array_set(a, at, (scalar){.integer = values_below(source, limit)});
    return limit || !a->count;
}
