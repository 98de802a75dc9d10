/* Numberings: the orders in which an iteration stores its arrays, so that each rank's block of a
   set of elements is a compact part of their mesh. renumber.h uses them.

   A numbering belongs to an extent. Any permutation would give the right results, and only the
   bytes sent depend on which it is. It is prepared, and so is a tuple of hidden inputs:

       (%tuple ORDER SLOTS (%tuple OFFSETS STARTS ENTRIES)...)

   ORDER gives the element in each slot, and SLOTS is its inverse. Each of the others is for some
   compressed rows, one for each element, that start at OFFSETS. With the rows in the order of their
   slots, they start at STARTS, and ENTRIES gives the number that each entry had before.

   The packs say what the sets are, and how they are split:

       (clause (has-element-sets OPERATOR))   the calls of this operator are tables of a mesh
       {element-sets OPERATOR CALL}   that mesh, as (JOINING (NAME COUNT ...)...), or false
       {numberings-of MESH (NAME...)}   (ORDER SLOTS) for each of those sets
       {rows-in-order ORDER OFFSETS}   (STARTS ENTRIES) */
#ifndef DSLGEN_CLUSTER_NUMBERINGS_H
#define DSLGEN_CLUSTER_NUMBERINGS_H

#include "transform/engine.h"

enum { NUMBERING_ORDER = 1, NUMBERING_SLOTS, NUMBERING_ROWS };
enum { ROWS_OFFSETS = 1, ROWS_STARTS, ROWS_ENTRIES };

/* The passes `ask-for-numberings` and `note-numberings`, on either side of `split-kernels`. The
   first adds a statement that needs each numbering, and the second takes it away again. */
term *numberings_ask(engine *e, term *program);
term *numberings_note(engine *e, term *program);

/* Those that were noted for a kernel. */
term *numberings_of(const engine *e, const term *kernel);

#endif
