/* What the type of an input or output comes to: one array, or a tree of fields with an array at
   each leaf. It may be built in, a spec's record, or declared by a pack. */
#ifndef DSLGEN_SPEC_PARAMETER_TYPES_H
#define DSLGEN_SPEC_PARAMETER_TYPES_H

#include "spec/resolve.h"

typedef struct parameter_type {
    term *name;                /* of a field; otherwise NULL */
    term *read, *write, *cast; /* calls that lack their last operand; NULL for no change */
    VECTOR(struct parameter_type *) fields;
    term *notation; /* or NULL */

    /* Of a leaf. */
    term *stored;
    term *shape; /* as written, with the type's own axes */
    term *range; /* of what an input stores, or NULL */

    /* Of a leaf, once it is declared; and of an output, what reads it once it is defined. */
    term *variable, *declaration, *defined;
} parameter_type;

/* A new tree for `type` with this shape. Fails at what is no type. */
parameter_type *parameter_types_find(const spec_scope *scope, term *type, term *shape);

/* Gives it the (LOW HIGH) of a :range, unless that is NULL. */
void parameter_types_narrow(parameter_type *t, term *range);

/* Whether it is built in or a record. A record may hide a pack's type. */
bool parameter_types_has(const spec_scope *scope, const term *name);

/* Whether it stores any f64. `statements` declare the records, since no scope has them yet. */
bool parameter_types_holds_f64(const engine *e, const term *statements, const term *type);

#endif
