/* What the evaluator computes with: numbers, arrays and tuples, each number with its doubt. */
#ifndef DSLGEN_EVAL_VALUE_H
#define DSLGEN_EVAL_VALUE_H

#include "eval/array.h"

/* An array of tuples is held as a tuple of arrays. */
typedef struct value {
    union {
        scalar number;
        array *array;
        struct value *fields;
    };
    const doubt *doubt; /* of a number, or NULL. It is borrowed: see value_held. */
} value;

static inline bool value_is_in_doubt(value v)
{
    return v.doubt && !doubt_is_none(v.doubt);
}

/* `v` with its doubt copied to `place`, so that it outlasts the next evaluation. */
static inline value value_held(value v, doubt *place)
{
    if (v.doubt && v.doubt != place) {
        *place = *v.doubt;
        v.doubt = place;
    }
    return v;
}

/* The same, in new memory. */
value value_kept(value v);

/* The number of `d`, which it borrows. */
value value_of(const doubt *d);
doubt value_doubt(value v);

static inline value value_at(const array *a, int64_t position)
{
    return (value){.number = array_get(a, position), .doubt = array_doubt(a, position)};
}

static inline void value_store(array *a, int64_t position, value v)
{
    array_set(a, position, v.number);
    if (v.doubt || a->doubts)
        array_set_doubt(a, position, v.doubt);
}

/* These give copies. `type` is that of the value, as in infer/types.h. */

/* The same numbers, with nothing known of any. */
value value_unknown(value v, term *type);

/* As stored: its sums and products cannot be regrouped with later ones. */
value value_settled(value v, term *type);

/* `taken`, where it might have been `other`. */
value value_either(value taken, value other, term *type);

#endif
