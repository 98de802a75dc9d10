/* The statements of the grammar `distributed`.

   (%spread TARGET AXIS FIRST END EXCHANGE STATEMENT) does STATEMENT for this rank's block of
   TARGET, in pieces that are never empty: the rows from FIRST up to END. EXCHANGE is () if it reads
   only the same rows of other blocks, and whole arrays.

   (%exchange NAME TARGET AXIS FIRST END SOURCE...) says what else it reads. As a statement it plans
   the messages, for the rest of its block, and needs the arrays' extents but not yet their memory.
   A SOURCE is (%source VIEW ARRAY LOW HIGH BORDER CHANGE): a piece reads the rows from LOW up to
   HIGH of ARRAY, through the variable VIEW. A smaller piece never reads more. If BORDER is
   `clamped`, those rows are cut to the array's; if `periodic`, row k of VIEW is row k mod E. CHANGE
   is `steady` if ARRAY stays as it is while the plan lasts, and otherwise `changing`.

   (%collective TARGET KIND OPERAND...) is something that all ranks do together, and that fills
   TARGET. The packs' component (collective KIND TARGET OPERAND...) has the C. The core's are:

       (%collective COPY gather ARRAY LOW HIGH)   every rank gets those rows
       (%collective BLOCK keep WHOLE ROWS)        each copies its own rows, of the first ROWS

   Every rank runs any other statement, which mentions no split array. */
#ifndef DSLGEN_CLUSTER_STATEMENTS_H
#define DSLGEN_CLUSTER_STATEMENTS_H

#include "sexpr/term.h"

enum {
    SPREAD_TARGET = 1,
    SPREAD_AXIS,
    SPREAD_FIRST,
    SPREAD_END,
    SPREAD_EXCHANGE,
    SPREAD_STATEMENT
};
enum { EXCHANGE_NAME = 1, EXCHANGE_TARGET, EXCHANGE_AXIS, EXCHANGE_FIRST, EXCHANGE_END };
enum { EXCHANGE_SOURCES = EXCHANGE_END + 1 };
enum { SOURCE_VIEW = 1, SOURCE_ARRAY, SOURCE_LOW, SOURCE_HIGH, SOURCE_BORDER, SOURCE_CHANGE };
enum { COLLECTIVE_TARGET = 1, COLLECTIVE_KIND, COLLECTIVE_OPERANDS };

/* The variable or %tuple that a statement fills and keeps; NULL for a loop, or if there is none. */
term *statements_target(const term *statement);

/* A loop that works out each element of its target from a value: a %nest, a %collect or a product.
 */
typedef struct {
    term *target, *over, *value;
} filling;

/* All are NULL for a statement of another kind. */
filling statements_filling(const term *statement);

/* Every variable that it defines or changes, in its loops too. */
term *statements_changed(const term *statement);

/* A new variable for a number that differs among the ranks, as the FIRST of a %spread does. */
term *statements_row(const char *name);

#endif
