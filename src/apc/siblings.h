/* The pass `merge-siblings`: outputs of one shape that share some work are filled by one loop,
   whose value is a tuple. Outputs that share none stay apart, so adding one changes no other. */
#ifndef DSLGEN_APC_SIBLINGS_H
#define DSLGEN_APC_SIBLINGS_H

#include "infer/facts.h"

term *siblings_merge(facts *known, term *block);

#endif
