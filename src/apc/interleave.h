/* Interleaving: one loop finds a number for each row of an array, and a later one goes through the
   same rows in runs, with those numbers. Each run then finds its own just beforehand, so that its
   rows come from memory once. The first loop is left with the rows that no run has.

   The numbers are still stored whole, and no result changes. */
#ifndef DSLGEN_APC_INTERLEAVE_H
#define DSLGEN_APC_INTERLEAVE_H

#include "infer/facts.h"

/* `block` with the statements of each such pair next to each other. */
term *interleave_pairs(facts *known, term *block);

/* The list of their two designs; NULL if they are no such pair. */
term *interleave_design(facts *known, term *producer, term *consumer);

#endif
