/* The pass `fuse-producers`: each stage is inlined into the loops that read it, or stored whole
   in the narrowest type that holds it, or dropped if nothing reads it.

   The domain logic decides, by (inlined COST READS READER): COST is the work for one element, READS
   how many times inlining would do that work, and READER is `parallel` or `ordered`. */
#ifndef DSLGEN_APC_FUSE_H
#define DSLGEN_APC_FUSE_H

#include "infer/facts.h"

term *fuse_producers(facts *known, term *block);

#endif
