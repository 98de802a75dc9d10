/* The pass `fuse-producers`: each stage is inlined into the loops that read it, or stored whole
   in the narrowest type that holds it, or dropped if nothing reads it.

   The domain logic decides, by (inlined COST READS READER): COST is the work for one element, READS
   how many times inlining would do that work, and READER is `parallel` or `ordered`; or `filter`,
   for a stage that a filter could take in. */
#ifndef DSLGEN_APC_FUSE_H
#define DSLGEN_APC_FUSE_H

#include "infer/facts.h"

term *fuse_producers(facts *known, term *block);

/* For a later pass that adds or rewrites stages. The first gives a new one its bounds and type. */
void fuse_choose_storage(facts *known, term *target, term *loop);
term *fuse_without_dead_stages(const term *block);

#endif
