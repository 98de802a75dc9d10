/* Building the physical architecture: loops, guards, and the routines that hold them. */
#ifndef DSLGEN_APC_ROUTINE_H
#define DSLGEN_APC_ROUTINE_H

#include "apc/instructions.h"
#include "infer/facts.h"

/* (%routine "NAME" "COMMENT" INSTRUCTION-SET (%bind PARAMETER...) BODY) */
enum { ROUTINE_NAME = 1, ROUTINE_COMMENT, ROUTINE_TARGET, ROUTINE_PARAMETERS, ROUTINE_BODY };

/* (%for (%over BINDER) STEP BODY) */
enum { FOR_STEP = 2, FOR_BODY };

/* (%fold OVER (%bind TOTAL...) (%list START...) TEST (%list NEXT...)): a reduction as C runs it.
   On each trip that passes TEST, every total takes its next value. */
enum { FOLD_TOTALS = 2, FOLD_STARTS, FOLD_TEST, FOLD_NEXTS };

/* (%either TEST QUICK GENERAL): two statements with one effect, of which QUICK is right only if
   TEST holds. Unlike the branches of a %when, they share values with their surroundings. */

/* (%lanes TYPE OVER VALUE) is a small array, filled by a loop. (%spill TYPE (%bind ARRAY) LENGTH
   STATEMENT) is one that the statement fills. */
enum { LANES_OVER = 2, LANES_VALUE };
enum { SPILL_ARRAY = 2, SPILL_LENGTH, SPILL_STORES };

/* (%call ROUTINE ARGUMENT...) for a new routine whose parameters are the free variables of
   `body`. It may assume `known`. `target` is an instruction set's name, or NULL; for a GPU see
   src/grid/kernel.h. */
term *routine_call(facts *known, const char *name, const char *comment, term *target, term *body);

/* The routine alone, with these parameters. */
term *routine_of(facts *known, const char *name, const char *comment, term *target,
                 const term *parameters, term *body);

bool routine_is_on_device(const term *routine);

/* NULL if it has no vectors. */
instruction_set *routine_instruction_set(engine *e, const term *routine);

/* The free variables of `t` in the order of a parameter list: each array before its strides. */
term *routine_captured(term *t);

/* `body` inside a %for for each binder of `over`. */
term *routine_loops(const term *over, term *body);

/* A %when of a %call, with its condition and arguments simplified. */
term *routine_simplified(facts *known, term *statement);

/* (%when CONDITION BODY), or less if the condition is constant. */
term *routine_when(term *condition, term *body);

#endif
