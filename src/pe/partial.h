/* The partial evaluator: folds constants, decides what the facts decide, tidies arithmetic on
   indices, and applies the packs' `partial-evaluation` rules. It never changes a value's bits. */
#ifndef DSLGEN_PE_PARTIAL_H
#define DSLGEN_PE_PARTIAL_H

#include "infer/facts.h"

extern const helper pe_helpers[];
extern const pass pe_passes[];

term *pe_simplify(facts *known, term *t);

/* An array or number that depends on nothing, written out; NULL if it has more than `limit`
   elements or they do not fold. */
term *pe_tabulate(facts *known, term *t, int64_t limit);

/* Whether `t` is an %array of nothing but numbers. */
bool pe_is_table(const term *t);

/* Applies `change` to the body of each kernel, with the engine's facts set to the kernel's. */
term *pe_each_kernel(engine *e, term *program, term *(*change)(facts *known, term *body));

/* Defines a pass that does that. */
#define PE_KERNEL_PASS(name, change)                                                               \
    static term *name(engine *e, term *program)                                                    \
    {                                                                                              \
        return pe_each_kernel(e, program, change);                                                 \
    }

#endif
