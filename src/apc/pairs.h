/* Strips of pairs. The even and the odd columns are computed apart and stored by turns. Parity is
   then known, halved indices run contiguously, and bytes widen without moving between lanes. */
#ifndef DSLGEN_APC_PAIRS_H
#define DSLGEN_APC_PAIRS_H

#include "infer/facts.h"

typedef enum {
    PAIRS_USELESS,
    PAIRS_FROM_ANYWHERE, /* the stores sum neighbouring bytes */
    PAIRS_FROM_EVEN      /* they depend on the column's parity */
} pairs_kind;

pairs_kind pairs_kind_of(facts *known, term *index, term *stores);

/* `stores` for the columns `even` and `even` + 1. */
term *pairs_stores(facts *known, term *index, const term *stores, term *even);

#endif
