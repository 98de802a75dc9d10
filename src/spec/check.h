/* The passes that take a spec from its statements down to the waist. */
#ifndef DSLGEN_SPEC_CHECK_H
#define DSLGEN_SPEC_CHECK_H

#include "transform/engine.h"

extern const pass spec_passes[];

#endif
