/* The pass `merge-followers`. A ring of rows serves only one pass, so a stage that two stored
   stages read must be stored whole. Where the second of those directly follows the first, and reads
   it only in step, the two become one loop, and what they both read can be a ring after all. */
#ifndef DSLGEN_APC_FOLLOWERS_H
#define DSLGEN_APC_FOLLOWERS_H

#include "infer/facts.h"

term *followers_merge(facts *known, term *block);

#endif
