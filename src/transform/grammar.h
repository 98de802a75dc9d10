/* Grammars: what a program may look like after each phase. A grammar is written as changes to
   the one that it extends. */
#ifndef DSLGEN_TRANSFORM_GRAMMAR_H
#define DSLGEN_TRANSFORM_GRAMMAR_H

#include "transform/engine.h"

/* (grammar NAME :version N [:extends NAME] PRODUCTION...) */
void grammar_declare(engine *e, term *form);

/* The deepest part of `program` that is outside the named grammar, or NULL. */
term *grammar_check(engine *e, const term *name, term *program);

/* Fails unless the named grammar is at the version that a pack was written for. */
void grammar_require(engine *e, term *form);

#endif
