/* Named values that are kept for a debugger, where the domain logic says (shows-names).

   Each statement of the spec is then followed by (%shown "NAME" "PLACE" VALUE). That keeps VALUE
   alive and, if it is an array, stored whole. It also ends the statement: the stages since the last
   %shown are that statement's work. A name inside a function has no PLACE, and ends nothing.
   Those who read the name see no difference, so it is as constant as it was. */
#ifndef DSLGEN_SPEC_SHOWN_H
#define DSLGEN_SPEC_SHOWN_H

#include "transform/engine.h"

enum { SHOWN_NAME = 1, SHOWN_PLACE, SHOWN_VALUE };

/* Adds the %shown for a name that `statement` gives, if names are shown at all. */
void shown_add(engine *e, term_vector *statements, const term *name, const term *statement,
               term *value);

/* NULL if it has none. */
const source_position *shown_place(const engine *e, const term *shown);

/* `t` with no %shown in it. */
term *shown_remove(term *t);

/* The pass `show-locals`, once loops are stages: shows those that a function names, and drops what
   is neither a number nor an array of them. */
term *shown_locals(engine *e, term *program);

#endif
