/* The pass `warn`: arithmetic that is well defined, but probably not what was meant. */
#ifndef DSLGEN_SPEC_WARNINGS_H
#define DSLGEN_SPEC_WARNINGS_H

#include "transform/engine.h"

/* Warns of each store or cast that always saturates, and under -Woverflow of each place where a
   wrap at 64 bits cannot be ruled out. Gives the program back as it was. */
term *warnings_report(engine *e, term *program);

#endif
