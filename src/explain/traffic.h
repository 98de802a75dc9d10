/* The bytes that the ranks of a cluster will send in one call, and the memory that each will need,
   as far as the sizes and scalars that are given settle them. */
#ifndef DSLGEN_EXPLAIN_TRAFFIC_H
#define DSLGEN_EXPLAIN_TRAFFIC_H

#include "explain/amount.h"
#include "explain/design.h"

/* Bytes in all, and those of the rank that sends the most. */
typedef struct {
    amount all, busiest;
} traffic_bytes;

typedef struct {
    const design_transfer *transfer;
    traffic_bytes each; /* the most of any one time */
    amount times, total;

    /* If one number in the data settles `each`: its name, and about the bytes for each unit. */
    const char *unit;
    int64_t rate;
} traffic_line;

typedef struct {
    const design_pass *iterate;
    amount trips;       /* of its loop in the C, each time that it is entered */
    int64_t steps;      /* that one trip takes; 0 if that is not known */
    traffic_bytes each; /* in one trip, less inner iterations and what is fetched once */
} traffic_loop;

typedef struct {
    VECTOR(traffic_line) lines; /* one for each of the kernel's transfers */
    VECTOR(traffic_loop) loops; /* those that send anything */
    traffic_bytes sent;
    amount scattered, gathered;        /* besides, by the ordinary function */
    amount arguments, stages, buffers; /* the memory of the rank with the largest blocks */
    text_vector missing;               /* sizes and scalars that would settle more */
} traffic;

traffic traffic_of(const design_kernel *kernel, const design_sizes *given);

/* What the aides of a kernel send: its preparer and that one's checkers, or else its own checkers.
 */
amount traffic_of_aides(const design_part *part, const design_kernel *kernel,
                        const design_sizes *given, bool is_preparing);

#endif
