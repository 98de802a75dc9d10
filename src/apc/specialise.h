/* The pass `specialise`: clones the body of each loop for each of its partitions, partially
   evaluates the clone under the partition's facts, and applies its synthetic partitions.

   A %nest becomes (%design TARGET GUARD WORK...). Each WORK is (%work KIND STATEMENT), or for a
   sliced partition (%work KIND STATEMENT (%slices FIRST LAST START END COST)): the statement does
   the rows from FIRST up to LAST, the slices must cover START up to END, and COST is a row's.
   A %group becomes one such design; if it is sliced, each thread needs its own rings, and a last
   item of the %slices is the variable that says which. The %slices of a wavefront go on with LEFT
   RIGHT WIDTH SKEW: the statement does only the skewed columns from LEFT up to RIGHT. */
#ifndef DSLGEN_APC_SPECIALISE_H
#define DSLGEN_APC_SPECIALISE_H

#include "apc/order.h"
#include "apc/slices.h"
#include "infer/facts.h"

enum { DESIGN_TARGET = 1, DESIGN_GUARD, DESIGN_WORK };

term *specialise_block(facts *known, term *block);

/* The design of one statement. A %nest, a %group, a %carry, a contraction, a %filter in blocks
   or a skeleton of rows may be done only in `part`, which is otherwise NULL. */
term *specialise_statement(facts *known, term *statement, const span *part);

/* The same for a %nest that reads itself in that order, within a strip of some rows. The strip lies
   along its free axis if it has one, and is skewed as its wavefront is. */
term *specialise_tile(facts *known, const term *nest, const span *rows, const span *strip, order o);

/* A %design that is done only if `test` holds. */
term *specialise_guarded(facts *known, term *test, term *design);

#endif
