/* What the parts of the vectoriser share: lanes.c does values, lanes_gathers.c scattered loads,
   lanes_guesses.c strips that need no border, lanes_reductions.c inner loops, and lanes_stores.c
   the stores and the width of a strip. */
#ifndef DSLGEN_APC_VECTORISER_H
#define DSLGEN_APC_VECTORISER_H

#include "apc/registers.h"
#include "apc/remarks.h"
#include "infer/facts.h"

typedef struct {
    register_file *file;
    facts *known;
    term *index;
    term *varying;      /* the index, and the totals of the reductions around the term in hand */
    bool is_final;      /* not a trial, so its registers get their names */
    term *body;         /* all that the innermost loop computes, or NULL */
    term *paired_loads; /* the strip's loads of bytes two apart, or NULL */
    term_table vectors, masks, leaders;
    remark refusal; /* of the value that is about to go lane by lane, if more can be said of it */
} vectoriser;

/* No registers, so that the value goes lane by lane. `details` is a list, or NULL. */
vector lanes_refuse(vectoriser *v, remark_kind why, term *details);

/* `t` in the lanes that suit it. */
vector lanes_natural(vectoriser *v, term *t);

/* `t` in the given lanes, which must hold its values or else be no narrower than its own. */
vector lanes_in(vectoriser *v, term *t, word lane);

/* All the bits of a lane are set where the condition holds. */
vector lanes_mask_in(vectoriser *v, term *t, int bits);

/* The statement that does `stores`; NULL if they are not contiguous. */
term *lanes_stores(vectoriser *v, term *stores);

/* `general` does the stores of v->body. This adds a quicker way for the strips that allow one. */
term *lanes_with_guess(vectoriser *v, term *general);

/* A scattered %load, by a table in registers or by a gather; no registers if neither will do. */
vector lanes_gather(vectoriser *v, term *load);

/* A %reduce, or a field of one; no registers if its bounds differ between lanes. */
vector lanes_reduction(vectoriser *v, term *t);

const char *lanes_register_name(const char *label, int which, int count);

/* Whether `t` is the same in every lane. */
bool lanes_is_uniform(const vectoriser *v, term *t);

word lanes_stored_type(term *pointer);

/* How far the element of a %load or %store moves as the index moves by one; 0 if that is not a
   constant. */
int64_t lanes_stride_of(const vectoriser *v, const term *access);

/* lanes_pairs.c */

term *lanes_paired_loads(const vectoriser *v, term *stores);

/* A weighted sum of such loads from one row, or one alone. It fails for anything else. */
vector lanes_pairs(vectoriser *v, term *t);

/* The statements that store bytes from an even number of wider vectors by turns; or NULL. */
term *lanes_store_pairs(vectoriser *v, const vector *parts, int count, const term *first_store);

#endif
