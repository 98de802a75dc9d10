/* The shape of a file that has none; fit.h has the contract. */
#include "formats/fit.h"

#include "eval/evaluate.h"
#include "run/bind.h"
#include "run/literal.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    const transfer *transfer;
    const signature *kernel;
    array **arguments; /* a copy, in which sizes are tried */
    int unknown;       /* the size that nothing else settles, or -1 */
    array shape;
} shaper;

static const char *name_of(const shaper *s, int64_t index)
{
    return s->kernel->parameters.items[index].name;
}

static void find_unknown(shaper *s)
{
    const parameter *declared = s->transfer->declared;
    for (int axis = 0; axis < declared->rank; axis++) {
        FOR_ITEMS (need, signature_needs(s->kernel, declared->extents[axis])) {
            int index = (int)need->integer;
            if (s->arguments[index] || index == s->unknown)
                continue;
            if (s->kernel->parameters.items[index].role != PARAMETER_SIZE)
                codec_fail(s->transfer, "its shape depends on %s; give that as %s=NUMBER",
                           name_of(s, index), name_of(s, index));
            if (s->unknown >= 0)
                codec_fail(s->transfer,
                           "a raw file has no shape, and %s is declared %s; give %s=NUMBER and "
                           "%s=NUMBER",
                           declared->name, declared->shape, name_of(s, s->unknown),
                           name_of(s, index));
            s->unknown = index;
        }
    }
}

/* Sets the shape too. */
static double count_with(shaper *s, int64_t size)
{
    if (s->unknown >= 0)
        array_set(s->arguments[s->unknown], 0, (scalar){size});
    double count = 1;
    for (int axis = 0; axis < s->shape.rank; axis++) {
        term *extent = s->transfer->declared->extents[axis];
        s->shape.extents[axis] = evaluate_extent(s->kernel, s->arguments, extent);
        count *= fmax(0, (double)s->shape.extents[axis]);
    }
    return count;
}

/* The least size that gives at least `count` elements, as long as more gives more. */
static int64_t least_size(shaper *s, double count)
{
    int64_t low = -1, high = 0;
    while (count_with(s, high) < count && 2 * high < LARGEST_EXTENT)
        high = 2 * high + 1;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        *(count_with(s, middle) < count ? &low : &high) = middle;
    }
    return high;
}

array *fit_flat(transfer *t, const array *elements, const signature *kernel, array **arguments)
{
    const parameter *declared = t->declared;
    int count = kernel->parameters.count;
    shaper s = {t, kernel, NEW_ARRAY(array *, count), -1, {.rank = declared->rank}};
    memcpy(s.arguments, arguments, (size_t)count * sizeof *arguments);
    bind_sizes(kernel, s.arguments);
    find_unknown(&s);
    if (s.unknown >= 0)
        s.arguments[s.unknown] = array_new(W_I64, 0, NULL);
    int64_t size = s.unknown >= 0 ? least_size(&s, (double)elements->count) : 0;
    double needed = count_with(&s, size);
    if (needed != (double)elements->count)
        codec_fail(t, "it holds %" PRId64 " %s values, but the %sshape of %s, %s, needs %.0f; %s",
                   elements->count, element_name(elements->type), s.unknown >= 0 ? "nearest " : "",
                   declared->name, literal_of_shape(&s.shape), needed,
                   needed > (double)elements->count
                       ? "it is cut short, or the sizes or the type are wrong"
                       : "check the sizes and the type");
    if (s.unknown >= 0)
        codec_note(t, "its length makes %s %" PRId64, name_of(&s, s.unknown), size);
    for (int axis = 0; axis < s.shape.rank; axis++)
        if (s.shape.extents[axis] < 0)
            codec_fail(t, "%s would have the shape %s", declared->name, literal_of_shape(&s.shape));
    return codec_reshaped(elements, s.shape.rank, s.shape.extents);
}
