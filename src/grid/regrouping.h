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

/* That of a %reduce or a %scan. A bound on its integers, the zero included, serves as the identity
   of their minimum or maximum, and keeps the totals narrow. */
regrouping regrouping_of_loop(facts *known, const term *loop);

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

/* The same for an element of each of a tuple of arrays. */
term *regrouping_elements(term *arrays, const term *indices);

/* Whether a %reduce is a sum of sums, or the like, which may be shared out at either level. */
bool regrouping_is_nested(const term *reduction, regrouping r);

/* The trips of a binder; the most that the one at `at` may have; and the most of them all. */
term *regrouping_length(const term *binder);
int64_t regrouping_most_trips(facts *known, const term *over, int at);
double regrouping_most_terms(facts *known, const term *over);

#endif
