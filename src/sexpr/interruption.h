/* A signal that is being held back until there has been time to clean up. */
#ifndef DSLGEN_SEXPR_INTERRUPTION_H
#define DSLGEN_SEXPR_INTERRUPTION_H

#include "sexpr/diag.h"

#include <signal.h>

/* Its number, or 0. Global because a signal handler has no context. */
extern volatile sig_atomic_t interruption;

/* Long work calls this often, so that it unwinds to whoever holds the signal. */
static inline void interruption_obey(void)
{
    if (interruption)
        diag_fail(NULL, "interrupted");
}

#endif
