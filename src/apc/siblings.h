/* The pass `merge-siblings`: outputs of one shape that share some work are filled by one loop,
   whose value is a tuple. Outputs that share none stay apart, so adding one changes no other. */
#ifndef DSLGEN_APC_SIBLINGS_H
#define DSLGEN_APC_SIBLINGS_H

#include "infer/facts.h"

term *siblings_merge(facts *known, term *block);

/* The pass `merge-stored-siblings` does the same, after fusion, for stored stages that read an
   array in common and have the same readers. What only they read may then be inlined after all. */
term *siblings_merge_stored(facts *known, term *block);

#endif
