/* Folds: a %reduce in a stage, together with those nested in it that combine in the same way, such
   as the blocks of a sum. It is seen as one loop, which may walk down split rows. */
#ifndef DSLGEN_CLUSTER_FOLDS_H
#define DSLGEN_CLUSTER_FOLDS_H

#include "cluster/walks.h"

typedef struct {
    term *total;
    term *over;     /* the binders of all its loops */
    term *tests;    /* and a list of their tests */
    term *value;    /* that the innermost combines */
    term *identity; /* if its terms may be grouped anyhow; or NULL */
    word combiner;  /* if they commute too, and a primitive combines them; or W_NONE */
    walk walk;
} fold;

/* That of a %reduce in a stage with these binders. */
fold folds_of(const sharer *s, const term *stage, term *total);

/* `t`, less the changes from one type of floats to another around it. */
term *folds_unconverted(term *t);

/* Whether `zero` is a number that changes nothing which is combined with it. */
bool folds_is_identity(const term *zero, const term *identity);

/* Whether every rank may start from the fold's zero. */
bool folds_may_repeat_zero(const fold *f);

/* How many results of the loops `over` there may be for each element in a row of the operand. */
double folds_results_per_term(const sharer *s, const fold *f, const term *over);

/* Every rank has all of a joined result, so that must be far smaller than the operand. */
bool folds_may_be_joined(const sharer *s, const fold *f, const term *over);

/* The fold's total, with only these values of its walk's index. */
term *folds_confined(const fold *f, row_range rows);

/* `value`, with a %reduce for each field of those that `merge-totals` and the like have made. */
term *folds_apart(term *value);

#endif
