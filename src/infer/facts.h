/* Facts: the conditions that hold at some place in a program, and what follows from them.
   Every cache lives in the facts that it was filled under, since what holds on an edge is false
   in the centre. */
#ifndef DSLGEN_INFER_FACTS_H
#define DSLGEN_INFER_FACTS_H

#include "infer/linear.h"
#include "infer/range.h"
#include "transform/engine.h"

struct facts {
    engine *engine;
    facts *outer;
    facts *outside_loops;       /* NULL if these are */
    bool trusts_promises;       /* narrows by :range on arrays; never for an address */
    bool is_preparing;          /* the kernel runs once for each handle; see spec/aides.h */
    VECTOR(linear) constraints; /* each is >= 0; those of `outer` are included */
    term_vector conditions;     /* everything assumed, as written */
    term_vector implications;   /* (EXTENTS SIZE), whose extents are not yet known to be positive */
    term_table bounds;          /* atom -> the range that the constraints give it */

    term_table assumed, ranges, forms, verdicts, simplified;
};

facts *facts_new(engine *e);

/* The facts of a kernel. */
facts *facts_of_kernel(engine *e, const term *kernel);

facts *facts_assume(facts *known, term *condition);

/* Wherever all these extents turn out to be positive, so is `size`. */
facts *facts_imply(facts *known, term *extents, term *size);

/* Inside a loop, its indices are within their bounds. */
facts *facts_enter(facts *known, const term *over);

/* The facts to work on an array under. One that no index reaches into is the same in every loop
   that reads it, so all of them share the work. */
facts *facts_for_array(facts *known, term *array);

facts *facts_trusting_promises(facts *known);

/* The range that the constraints give an atom, or NULL if none mentions it. */
const range *facts_bounds(const facts *known, const term *atom);

#endif
