/* The clock and the statistic that the benchmarks share. */
#ifndef DSLGEN_BENCH_TIMING_H
#define DSLGEN_BENCH_TIMING_H

/* Milliseconds since some fixed moment. */
double timing_now(void);

/* Sorts the times. */
double timing_median(double *times, int count);

#endif
