/* One statement of an iteration whose arrays are stored by slots; see renumber.h. */
#ifndef DSLGEN_CLUSTER_SLOTS_H
#define DSLGEN_CLUSTER_SLOTS_H

#include "infer/facts.h"

typedef struct {
    facts *known;
    term_vector changing;    /* the variables that the steps define */
    term_table moved;        /* each array that is stored by slots -> its numbering */
    term_vector *before;     /* the statements ahead of the loop */
    term_table stored, keys; /* the new arrays there, by their loops; and for alike_key */
} slotted_loop;

/* A block of its steps, as far as it has been rewritten. */
typedef struct {
    term_vector statements;
    term_table copies; /* each moved array -> its copy in the old order */
} slotted_block;

/* A %collect whose first axis goes through the slots of a numbering, and no longer its elements. */
term *slots_permuted(term *loop, const term *numbering);

/* `t` with the moved arrays read where they now are. If it is a %collect that slots_permuted gave,
   `numbering` is that one, and otherwise NULL. Without a `block`, it asks for no copies. */
term *slots_read(slotted_loop *l, slotted_block *block, term *t, const term *numbering);

/* Adds the definition of a copy of a moved array in the old order, and gives the copy. */
term *slots_put_back(const slotted_loop *l, term_vector *statements, term *array);

#endif
