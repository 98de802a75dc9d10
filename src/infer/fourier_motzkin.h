/* Fourier-Motzkin elimination over exact integers. */
#ifndef DSLGEN_INFER_FOURIER_MOTZKIN_H
#define DSLGEN_INFER_FOURIER_MOTZKIN_H

#include "infer/exact.h"
#include "sexpr/memory.h"

/* A row r of `unknowns` + 1 numbers says r[0] x0 + r[1] x1 + ... + r[unknowns] >= 0. */
typedef struct {
    int unknowns;
    VECTOR(exact *) rows;
} inequalities;

/* True only if no integers satisfy every row. False means that some do, or that it cannot tell:
   elimination is exact over the rationals, and each row is tightened to the integers. */
bool fourier_motzkin_refutes(const inequalities *system);

#endif
