/* Going through a kernel's statements with no data, to find which loads (see tally.h) its transfers
   will have, and how often. */
#ifndef DSLGEN_EXPLAIN_FORECAST_H
#define DSLGEN_EXPLAIN_FORECAST_H

#include "explain/tally.h"
#include "explain/traffic.h"

typedef struct {
    int transfer; /* its position among the kernel's */
    term *load;   /* which keeps whatever variables are not settled */
    amount times;
    const amount *plans; /* if it is sent once for each plan: how many of those are made */
} forecast_entry;

typedef struct {
    const design_kernel *kernel;
    const design_sizes *given;
    VECTOR(forecast_entry) entries;
    VECTOR(traffic_loop) loops; /* without their bytes */
    text_vector missing;

    term_table values; /* scalar -> its formula, unless the data settles it */
    term_table plans;  /* name -> the amount of those that its latest statement made */
    term_table states; /* the scalars of the loops in hand -> whether anything has needed them */
    int64_t steps_left;
} forecast;

forecast *forecast_of(const design_kernel *kernel, const design_sizes *given);

/* `t` with what is known at the end of the kernel. */
term *forecast_folded(forecast *f, term *t);

/* What keeps a folded formula from being worked out, as a phrase; NULL if nothing does. */
const char *forecast_obstacle(forecast *f, term *folded);

/* The value of a formula that names no rank. */
amount forecast_amount(forecast *f, term *t);

#endif
