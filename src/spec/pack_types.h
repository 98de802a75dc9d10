/* Types that packs declare, for the inputs and outputs of specs:

       (type NAME OPTION...)
       (type (NAME OPERAND...) CLAUSE... OPTION...)

   docs/packs.md has the options. The generator sees only what is stored. Each declaration makes
   three operators: NAME:read, from what is stored to what it means; NAME:write, the other way; and
   the cast NAME, which is both. Their operands are the type's own, those of its :shape, and ?x. */
#ifndef DSLGEN_SPEC_PACK_TYPES_H
#define DSLGEN_SPEC_PACK_TYPES_H

#include "transform/engine.h"

/* As declared. With operands or a :shape, its options are templates. */
typedef struct {
    term *name;
    term *declared; /* its operands and then its options, as an operator's */
    term *operands; /* the same, with a variable for each */
    term *extents;  /* the variables of its :shape, or NULL */
    term *stored;   /* or NULL */
    term *axes, *fields;
    term *options; /* all that say how it is stored */
} pack_type;

/* For one use of it. */
typedef struct {
    term *stored;              /* NULL if it has fields */
    term *fields;              /* a list, each as in a spec's record */
    term *shape, *axes;        /* of what is stored: those that the spec gave, and the type's own */
    term *range, *notation;    /* or NULL */
    term *read, *write, *cast; /* calls that lack their last operand; the cast may be NULL */
} pack_layout;

void pack_types_declare(engine *e, term *form);

/* Of NAME or (NAME OPERAND...); NULL if no pack declares it. */
const pack_type *pack_types_find(const engine *e, const term *type);

pack_layout pack_types_layout(engine *e, const pack_type *t, term *type, term *shape);

/* "stored as u8 with the axes (3)" */
const char *pack_types_describe(const pack_type *t);

#endif
