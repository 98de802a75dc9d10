/* Taking apart the forms that packs and specs declare things with. */
#ifndef DSLGEN_TRANSFORM_FORM_H
#define DSLGEN_TRANSFORM_FORM_H

#include "sexpr/term.h"

/* Fails at `form`, showing `layout`, unless it is well formed. */
void form_need(bool well_formed, const term *form, const char *layout);

/* The items after the head, less each :keyword and its value. Fails at a keyword that is given
   twice, has no value, or is not among `keywords`, which are separated by spaces. */
term *form_operands(const term *form, const char *keywords);

/* The value after `keyword`, or `otherwise`. */
term *form_option(const term *form, const char *keyword, term *otherwise);

/* A list as it is; anything else as a list of one. */
term *form_as_list(term *t);

/* What messages call a declaration of this kind: "rule" for a `deferred`, and so on. */
const char *form_noun(const term *form);

#endif
