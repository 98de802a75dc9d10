/* Which combining functions may be applied as a tree. The packs say so, by {regrouping FUNCTION}:
   (IDENTITY any-order), or (IDENTITY in-order) if its operands may not change places, or false. */
#ifndef DSLGEN_GRID_REGROUPING_H
#define DSLGEN_GRID_REGROUPING_H

#include "infer/facts.h"

typedef struct {
    term *identity; /* NULL if it may not */
    bool commutes;
} regrouping;

regrouping regrouping_of(engine *e, term *function);

/* What holds a part of the totals of a %reduce or %scan: the type and the bounds of a field. */
typedef struct {
    word type;
    term *bounds;
} partial_type;

partial_type regrouping_type(facts *known, term *loop, regrouping r, int field);

/* Field `k` of `t`, or `t` itself if it is no tuple. */
term *regrouping_field(term *t, int k);

/* A tuple of `fields` if `like` is one, and otherwise the only field. */
term *regrouping_joined(const term *like, const term_vector *fields);

#endif
