/* A reduction of tuples whose fields never meet is several reductions that share a loop. */
#ifndef DSLGEN_INFER_APART_H
#define DSLGEN_INFER_APART_H

#include "sexpr/term.h"

/* A %reduce of numbers for each field of `loop`, or just itself if it has none. NULL if some field
   needs another. */
term *apart_totals(term *loop);

#endif
