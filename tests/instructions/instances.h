/* Finding operations that put each rule of an instruction set to work. */
#ifndef DSLGEN_TESTS_INSTRUCTIONS_INSTANCES_H
#define DSLGEN_TESTS_INSTRUCTIONS_INSTANCES_H

#include "apc/instructions.h"

typedef VECTOR(const rule *) rule_vector;

/* An operation that the set can do, and whose preconditions can be met. */
typedef struct {
    const rule *rule; /* that it is meant to test */
    term *operation;
    rule_vector fired; /* all that its selection uses */
} instance;

/* The test of one instruction set. */
typedef struct {
    engine *engine;
    instruction_set *set;
    bool is_thorough; /* otherwise each type and number is tried, but not each combination */
    VECTOR(instance) instances;
    rule_vector found;   /* the rules that have instances */
    rule_vector missing; /* those that should have */
    rule_vector faulted;
} examination;

/* Prints an error at the rule's declaration, unless it has had one. */
void instances_fault(examination *x, const rule *r, const char *format, ...) PRINTF_LIKE(3, 4);

/* Finds instances of the set's own rules, and of those that it uses from the fallbacks and from any
   set that it extends. A fallback is missing only if nothing matches it. */
void instances_find(examination *x);

/* Prints the error for a rule that is missing. */
void instances_fault_missing(examination *x, const rule *r);

#endif
