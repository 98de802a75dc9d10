/* The pass `merge-scans`. A scan whose only reader is a scan along another axis, or a cast, need
   not be stored: together they are one recurrence, in the type of the result. The packs' function
   `merged-scans` says what that is, or gives false. */
#ifndef DSLGEN_APC_CHAINS_H
#define DSLGEN_APC_CHAINS_H

#include "infer/facts.h"

term *chains_merge_scans(facts *known, term *block);

#endif
