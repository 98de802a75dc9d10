/* Building the instances with runner.c, and running many trials in one process. */
#ifndef DSLGEN_TESTS_INSTRUCTIONS_BATCH_H
#define DSLGEN_TESTS_INSTRUCTIONS_BATCH_H

#include "instances.h"
#include "run/toolchain.h"
#include "trial.h"

typedef struct {
    toolchain tools;
    const char *directory;
} batch;

/* The trials of one instance. */
typedef struct {
    int instance;
    VECTOR(const trial *) trials;
    const uint8_t *results; /* what each trial wrote; NULL if the series did not finish */
    const char *ending;     /* in that case, what became of the process */
} series;

typedef VECTOR(series) series_vector;

/* Compiles into `directory`, which must exist. */
batch batch_build(const examination *x, const char *runner, const char *directory);

/* Runs every series, starting afresh after one that ends the process. Returns false if the
   processor lacks the instruction set. */
bool batch_run(const batch *b, const examination *x, series_vector all);

/* The buffer of the trial that the instance writes. */
const buffer *batch_written(const trial *t);

#endif
