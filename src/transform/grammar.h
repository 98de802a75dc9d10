/* Grammars: what a program may look like after each phase. A grammar is written as changes to
   the one that it extends. */
#ifndef DSLGEN_TRANSFORM_GRAMMAR_H
#define DSLGEN_TRANSFORM_GRAMMAR_H

#include "transform/engine.h"

/* (grammar NAME :version N [:extends NAME] [:public true] PRODUCTION...) */
void grammar_declare(engine *e, term *form);

/* (markers HEAD...): forms that rules leave for other rules, and that are gone when the phase ends.
 */
void grammar_declare_markers(engine *e, term *form);

/* The deepest part of `program` that is outside the named grammar, or NULL. */
term *grammar_check(engine *e, const term *name, term *program);

/* Fails unless the named grammar is at the version that a pack was written for. */
void grammar_require(engine *e, term *form);

/* The declaration that a file with rules over this grammar lacks, or NULL. A public grammar only
   grows, so it needs none. */
const char *grammar_unstated(const engine *e, term *name, const source_file *file);

/* The whole grammar, with what it inherits. */
const char *grammar_text(const engine *e, const term *name);

/* Judges parts of programs, or their sketches (match/analysis.h), by a mixture of grammars. */
typedef struct grammar_judge grammar_judge;

grammar_judge *grammar_judge_of(engine *e, term *names, bool is_for_sketches);

/* The list of the places in which `part` could stand. */
term *grammar_roles(grammar_judge *j, term *part);

/* NULL if `part` could stand in one of those places; otherwise the piece of it to blame. */
term *grammar_misfit(grammar_judge *j, const term *roles, term *part);

#endif
