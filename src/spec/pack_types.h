/* Types that packs declare, for the inputs and outputs of specs:

       (type NAME :stored TYPE [:axes (N...)] [:range (LOW HIGH)] [:read X] [:write X] ...)

   The generator sees only the stored type. Each declaration makes three operators: NAME:read, from
   what is stored to what it means; NAME:write, the other way; and the cast NAME, which is both. */
#ifndef DSLGEN_SPEC_PACK_TYPES_H
#define DSLGEN_SPEC_PACK_TYPES_H

#include "transform/engine.h"

typedef struct {
    term *stored;
    term *axes;         /* a list of extents, which follow those of the parameter's own shape */
    term *range;        /* of what is stored, or NULL */
    term *read, *write; /* the names of operators; NULL for a built-in type */
} parameter_type;

void pack_types_declare(engine *e, term *form);

/* Built in or declared. Fails at any other name. */
const parameter_type *pack_types_find(const engine *e, term *name);

/* False for what is no type. */
bool pack_types_is_stored_as(const engine *e, const term *name, word stored);

#endif
