/* The types and meanings of operators' calls. A call's meaning is its operator's expansion, and
   its type and shape are those of that meaning. */
#ifndef DSLGEN_SPEC_MEANING_H
#define DSLGEN_SPEC_MEANING_H

#include "sexpr/table.h"
#include "transform/engine.h"

extern const helper meaning_helpers[];

/* Checks an expression, with errors at the user's text, and gives it as a plain term with a
   type. `checked` remembers the work between calls. */
term *meaning_check(engine *e, term_table *checked, term *expression);

/* Replaces the calls of the domains' operators by their meanings. */
term *meaning_lower(engine *e, term *t);

/* Replaces the calls of the waist's operators too, leaving only loops and primitives. */
term *meaning_open(engine *e, term *t);

/* A checked integer expression as an extent: opened, and simplified without the kernel's facts. */
term *meaning_extent(engine *e, term *t);

#endif
