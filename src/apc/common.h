/* The pass `share-loops`: common subexpressions among whole loops. Stages that differ only in the
   names of their binders become one, and so do such loops inside a stage. The stages of a %while
   that do not depend on its states move out in front of it, where later stages can share them. */
#ifndef DSLGEN_APC_COMMON_H
#define DSLGEN_APC_COMMON_H

#include "infer/facts.h"

term *common_share_loops(facts *known, term *block);

#endif
