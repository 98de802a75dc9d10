/* What the two parts of the vectoriser share: lanes.c does values, and lanes_stores.c the stores
   and the width of a strip. */
#ifndef DSLGEN_APC_VECTORISER_H
#define DSLGEN_APC_VECTORISER_H

#include "apc/registers.h"
#include "infer/facts.h"

typedef struct {
    register_file *file;
    facts *known;
    term *index;
    term *varying; /* the index, and the totals of the reductions around the term in hand */
    bool is_final; /* not a trial, so its registers get their names */
    term_table vectors, masks;
} vectoriser;

/* `t` in the lanes that suit it. */
vector lanes_natural(vectoriser *v, term *t);

/* Whether `t` is the same in every lane. */
bool lanes_is_uniform(const vectoriser *v, term *t);

word lanes_stored_type(term *pointer);

/* How far the element of a %load or %store moves as the index moves by one; 0 if that is not a
   constant. */
int64_t lanes_stride_of(const vectoriser *v, const term *access);

#endif
