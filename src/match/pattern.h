/* Patterns, and the backtracking matcher. docs/packs.md describes each form. */
#ifndef DSLGEN_MATCH_PATTERN_H
#define DSLGEN_MATCH_PATTERN_H

#include "match/scope.h"

typedef struct pattern pattern;

/* Adds the pattern's variables to `scope`. Fails at the place of a malformed part. */
pattern *pattern_compile(match_scope *scope, term *syntax);

/* The symbol that every subject which can match starts with; NULL if there is none. */
term *pattern_head(const pattern *p);

/* Finds the first way to match, and leaves its bindings in `frame`. A slot that is bound already
   must agree. After a failure the frame is as it was. */
bool pattern_match(const pattern *p, term *subject, match_frame *frame);

#endif
