/* Walks: an index of a reduction or a scatter that goes down the rows of split arrays, so that each
   rank could take the values of it that are its own rows. Arrays are judged by their shapes. */
#ifndef DSLGEN_CLUSTER_WALKS_H
#define DSLGEN_CLUSTER_WALKS_H

#include "cluster/sharer.h"

typedef struct {
    term *index;         /* NULL if there is no such walk */
    term *leader;        /* the read of the array with most axes */
    term *extent;        /* of its rows */
    term *own;           /* the reads of just the row `index`, in arrays with that extent */
    term *neighbour;     /* a read of some other row that moves with the index; or NULL */
    const share *shared; /* if the leader reads a share */
} walk;

/* The walk of one of `indices` through `terms`, which `known` holds for. There is none if an array
   as large as its leader's goes by one of the `outer` indices instead. */
walk walks_find(const sharer *s, facts *known, const term *indices, const term *outer, term *terms);

/* Whether `index` goes along another axis of the rows that the walk reads. */
bool walks_go_across(const sharer *s, const walk *w, const term *index);

/* Whether one of `indices` moves the row that its leader reads. */
bool walks_move_with(const sharer *s, const walk *w, const term *indices);

/* Whether `index` goes down the rows of a split array in `terms`, and no other has more axes. */
bool walks_go_down_largest(const term *index, term *terms);

/* Whether an extent is so small that it must count the runs or parts of some other axis. */
bool walks_counts_parts(facts *known, term *extent);

/* The reads in `t` of arrays that have a share. */
term *walks_shared_reads(const sharer *s, term *t);

#endif
