/* Contractions: loops like the product of two matrices.

   A contraction is a %collect whose last two indices are i and j, and whose body holds a reduction
   over some k. What that combines is made of operands that each miss i or miss j, so each is worth
   reading once for many elements. The reduction may be cut into runs, by another around it. Its
   function is any at all, and so is the rest of the body.

   contraction_blocks.h gives such a loop its design, which keeps the order of every total. */
#ifndef DSLGEN_APC_CONTRACTION_H
#define DSLGEN_APC_CONTRACTION_H

#include "infer/facts.h"

typedef struct {
    term *total;   /* the %reduce in the body */
    term *run;     /* the one over k: `total` itself, or the one inside it */
    term *longest; /* no run of several has more terms; NULL if there is but one */
    term *i, *j, *k;
    term *row_operands, *column_operands; /* the largest parts of a term that miss j; that miss i */
} contraction;

/* Whether a %collect or %skeletal is one. If so, `found` describes the first in its body. */
bool contraction_find(facts *known, const term *loop, contraction *found);

/* The pass `feed-contractions`. An operand is read once for a whole block, so a cheap stage that
   gives one, such as a transpose, is computed there. */
term *contraction_feed(facts *known, term *block);

/* The pass `find-contractions`. Each becomes a %skeletal, which later passes leave whole. Where a
   body has several, all but the last get stages of their own. */
term *contraction_mark(facts *known, term *block);

bool contraction_is_marked(const term *loop);

/* {contracts? REDUCTION}: whether it would make a contraction of some two indices around it. */
term *contraction_helper(engine *e, term *arguments);

#endif
