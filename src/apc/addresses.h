/* Loads whose place does not move steadily with the index of a strip: look-ups and gathers. */
#ifndef DSLGEN_APC_ADDRESSES_H
#define DSLGEN_APC_ADDRESSES_H

#include "infer/facts.h"

/* A %load, taken apart. Everything is counted in elements. */
typedef struct {
    term *array;  /* a variable or a constant table */
    word stored;  /* the type of its elements in memory */
    term *base;   /* the part of the pointer that is the same in every lane */
    term *rows;   /* ((INDEX STRIDE)...): the steps from there to each lane's row */
    term *column; /* the offset in that row */
    term *length; /* of a row */
} address;

address address_of(facts *known, term *varying, term *load);

/* Whether a %load reads an array at a place that is no linear function of `varying`, a list of
   variables. */
bool address_is_scattered(facts *known, term *varying, const term *load);

/* The scattered loads in `t`, inner ones first; those inside reductions only if asked. */
term *address_scattered_loads(facts *known, term *varying, term *t, bool enters_reductions);

/* What must hold for 32-bit offsets to reach every element, and for a read of 32 bits to fit inside
   a row. */
term *address_gather_condition(facts *known, const address *place);

#endif
