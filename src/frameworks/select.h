/* The pass `select-operations`: every operation becomes (%c TYPE "OPERATION" OPERAND...).

   Vector operations become the instructions of their routine's set. A scalar one becomes what the
   packs' `scalar` rules say, or else C's own operator, in `int` where its range allows. The
   OPERATION is a function's name, an operator, a member such as ".x", or one of "cast", "[]", "?:"
   and "{}". A pack may also write "as", for a cast of a value that fits, made only if C needs it.

   Each binder gains a fourth item, true if the loop certainly has a trip. Only then may anything
   be moved out of it, because its operations were chosen on the assumption that it runs. */
#ifndef DSLGEN_FRAMEWORKS_SELECT_H
#define DSLGEN_FRAMEWORKS_SELECT_H

#include "apc/instructions.h"

enum { C_TYPE = 1, C_OPERATION, C_OPERANDS };
enum { BINDER_IS_CERTAIN = 3 };

term *select_operations(engine *e, term *program);

/* The same for the body of one function. `set` is NULL if it has no vectors. */
term *select_body(engine *e, instruction_set *set, term *body);

/* The C type of a selected expression: an element type, `index`, (%vector-of LANE), or
   (%pointer-to TYPE), with a third item, `const` or `shared`, if it points to such memory. */
term *select_type(term *t);

#endif
