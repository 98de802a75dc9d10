/* Formulas: the float functions that packs define in scalar primitives.

   (%math NAME X...) calls one. It stays a single operation through the whole design, and whatever
   evaluates or writes it does so from the one definition, so all agree to the bit. A formula is
   read only when it is first called. packs/core/elementary.pack describes the declaration. */
#ifndef DSLGEN_INFER_FORMULA_H
#define DSLGEN_INFER_FORMULA_H

#include "infer/element.h"
#include "transform/engine.h"

typedef struct formula_step formula_step;

typedef struct {
    term *name, *type; /* the type is that of the parameters and of the result */
    term *comment;
    term *parameters, *body;
    VECTOR(formula_step *) steps; /* the parameters, then each operation after its operands */
} formula;

extern const declarer formula_declarers[];

formula *formula_named(engine *e, term *name, term *type);

/* The formula of (%math NAME X...). */
formula *formula_called(engine *e, term *call);

/* A formula that no pack declares; NULL unless `body` is an operation made of just primitives and
 * parameters. */
formula *formula_of(engine *e, term *parameters, term *body);

scalar formula_apply(formula *f, const scalar *operands);

#endif
