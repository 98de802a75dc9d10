/* The search for the platform on which a kernel is fastest. */
#ifndef DSLGEN_RUN_TUNE_H
#define DSLGEN_RUN_TUNE_H

#include "run/driver.h"

typedef struct {
    const generate_request *request;
    generator *generator; /* made from that request */
    int kernel;
    array **arguments; /* as bind_arguments leaves them */
    double seconds;    /* for each timing */
} tune_job;

typedef struct {
    term *platform;                /* a list of features */
    int tried;                     /* other designs that were timed */
    bool has_changed;              /* whether one clearly beat the start */
    double seconds, start_seconds; /* for one call */
} tune_result;

/* Changes one choice at a time, and says what it finds on standard error. A candidate that cannot
   be built, or whose outputs disagree with the start's, is reported and left out. */
tune_result tune_kernel(const tune_job *job);

#endif
