/* A bound on work, so that no input makes the generator run for ever or fill memory. Work is
   counted where terms are made, looked up and walked, and not in time, so the same input always
   fares the same. A unit is roughly two nanoseconds, or half a byte of memory. */
#ifndef DSLGEN_SEXPR_BUDGET_H
#define DSLGEN_SEXPR_BUDGET_H

#include <stdint.h>

/* Runs `body` with this much work, or what an enclosing budget has left if that is less. When it is
   spent, `refuse` is called on the spot and must fail; that error ends the run, whoever catches it
   on the way. Outside any budget, work has no bound. */
void budget_run(int64_t work, void (*body)(void *), void (*refuse)(void *), void *context);

extern int64_t budget_left;

_Noreturn void budget_fail(void);

static inline void budget_spend(int64_t work)
{
    if ((budget_left -= work) < 0)
        budget_fail();
}

/* The same for code that errors themselves need. The next budget_spend fails in its stead. */
static inline void budget_owe(int64_t work)
{
    budget_left -= work;
}

#endif
