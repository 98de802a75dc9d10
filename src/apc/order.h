/* Loops that read their own earlier elements: scans and recurrences. They are partitioned like any
   other, and this file says in which ways their order may then be changed. */
#ifndef DSLGEN_APC_ORDER_H
#define DSLGEN_APC_ORDER_H

#include "infer/facts.h"

/* A %scan or %recur as a %collect whose value reads `target`. */
term *order_as_collect(term *target, const term *loop);

typedef enum {
    ORDER_ANY,          /* it does not read itself */
    ORDER_BY_PARTITION, /* each partition may be finished before the next starts */
    ORDER_BY_ROW,       /* each row must be finished, through all its partitions, before the next */
    ORDER_WHOLE         /* it cannot be partitioned */
} order_kind;

typedef struct {
    order_kind kind;
    int free_axis; /* a long one along which nothing is carried; -1 if there is none */

    /* Where there is none in a picture: with j + skew i for j, no element reads one below it or to
       its right, so tiles can go as a wavefront. -1 if that is not so. */
    int64_t skew;
} order;

order order_of(facts *known, term *target, const term *over, term *value);

/* Whether the elements of one row, short axes included, may be computed together. */
bool order_frees_rows(facts *known, term *target, const term *over, term *value);

/* Whether they may but for one read, of the element before along the last axis. */
bool order_carries_one(facts *known, term *target, const term *over, term *value);

#endif
