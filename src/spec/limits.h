/* The limits on the size of a spec that can be checked before any design starts. docs/limits.md
   lists all limits. */
#ifndef DSLGEN_SPEC_LIMITS_H
#define DSLGEN_SPEC_LIMITS_H

#include "transform/engine.h"

/* Of what spec_read gives. */
void limits_check_statements(const term *statements);

/* Of what the phase `expand` gives. */
void limits_check_program(const engine *e, term *program);

#endif
