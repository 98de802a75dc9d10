/* Templates: the right-hand sides of rules, and their guards. docs/rules.md describes each form. */
#ifndef DSLGEN_MATCH_TEMPLATE_H
#define DSLGEN_MATCH_TEMPLATE_H

#include "match/scope.h"

typedef struct template template;

/* Fails at a variable that `scope` does not bind. */
const template *template_compile(match_scope *scope, term *syntax);

/* The same for one of which only the truth counts. Fails at a list, which is always true. */
const template *template_compile_test(match_scope *scope, term *syntax);

term *template_fill(const template *t, match_frame *frame);

#endif
