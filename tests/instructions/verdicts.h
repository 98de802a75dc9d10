/* Comparing what the instances do with what they mean. */
#ifndef DSLGEN_TESTS_INSTRUCTIONS_VERDICTS_H
#define DSLGEN_TESTS_INSTRUCTIONS_VERDICTS_H

#include "batch.h"

/* Reports a fault for each rule with an instance that differs. Returns false if the processor
   lacks the instruction set. */
bool verdicts_reach(examination *x, const batch *b);

#endif
