/* What the parts of the random-spec generator share. C leaves the order of arguments open, so no
   call has two that draw. */
#ifndef DSLGEN_FUZZ_WRITER_H
#define DSLGEN_FUZZ_WRITER_H

#include "run/values.h"
#include "sexpr/memory.h"

enum { MOST_AXES = 4 };

typedef struct {
    int rank;
    const char *extents[MOST_AXES];
} shape;

typedef struct {
    const char *text;
    bool is_integer; /* false where it may be a float */
    shape shape;
} value;

typedef struct {
    values_source source;
    text_buffer text;
    VECTOR(value) values;
    int names;
} writer;

/* One way to make a value from another. A table of them ends with one that has no `take`. */
typedef struct {
    value (*take)(writer *w, value x);
    int weight;
} step;

extern const step array_steps[], fast_steps[], pattern_steps[], ordered_steps[];

/* writer.c */

int below(writer *w, int limit);
bool one_in(writer *w, int odds);
/* One of the choices that bars separate. */
const char *pick(writer *w, const char *choices);
const char *fresh(writer *w, const char *stem);
const char *any_type(writer *w);
const char *literal(writer *w, bool is_integer);
const char *shape_text(shape s);
bool starts(shape part, shape whole);
shape without_axis(shape s, int axis);
const char *other_extent(writer *w, const char *extent);
const char *binders_of(shape s);
value add_input(writer *w, const char *type, shape s, const char *range);
value any_input(writer *w, shape s);
value named(writer *w, value x);
/* An integer from 0 to 2, which may be known only at run time. */
const char *radius(writer *w);
value as_integer(writer *w, value x);
/* Something that agrees with an array of this shape. */
value partner(writer *w, shape s);
/* `y` agrees with `x`, and the result has the shape of `x`. */
value binary(writer *w, value x, value y);
value arithmetic(writer *w, value x);
/* Long sums and products of small integers, which narrow lanes must get right. */
value small_integers(writer *w, value x);

/* Whether an extent is known only once the kernel has run. */
bool is_from_data(const char *extent);

/* arrays.c */

/* The option, or nothing. A border's value may make `x` a float. */
const char *border(writer *w, value *x);
value ready_made(writer *w, int rank);
value stencil(writer *w, value x);
const char *reduction_name(writer *w, value *x);
/* Defines a function that is associative but does not commute, and gives its name. */
const char *ordered_function(writer *w);
value reduce(writer *w, value x);
value scan(writer *w, value x);
value recurrence(writer *w, value x);
value iterate(writer *w, value x);

#endif
