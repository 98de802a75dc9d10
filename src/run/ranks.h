/* The driver on a cluster: ranks that are started once, and then serve one call after another.

   A call is a file in the program's directory, which every rank must be able to reach. It holds a
   driver_heading, a ranks_heading, a driver_record and a ranks_place for each argument, and then
   the bytes of those that are not in files of their own. A line on the launcher's standard input
   tells rank 0 of it. Each rank reads its blocks, and writes back those that are returned. Rank 0
   fills in the answers, and prints a line that ends in RANKS_DONE. It prints one at the start too,
   with the number of ranks before that word. The ranks end when their input does. */
#ifndef DSLGEN_RUN_RANKS_H
#define DSLGEN_RUN_RANKS_H

#include "run/message.h"
#include "run/toolchain.h"

#define RANKS_DONE " dslgen-ranks-wait"

enum { RANKS_LONGEST_TEXT = 4096 };

typedef struct {
    int64_t
        status; /* 0, DRIVER_KERNEL_REFUSED or DRIVER_INPUTS_INVALID; or 1 for the driver's own */
    int64_t lacks_capacity;
    int64_t bytes_sent; /* by all the ranks together */
    char text[RANKS_LONGEST_TEXT];
} ranks_answer;

typedef struct {
    int64_t ranks;      /* the first so many take part */
    int64_t is_local;   /* NAME_local is called, and not NAME */
    int64_t is_checked; /* blocks keep the gaps of their arrays, which must not be written */
    ranks_answer answer;
} ranks_heading;

/* Where an argument's bytes lie. */
typedef struct {
    int64_t offset, element_bytes, is_array, is_swapped;
    int64_t kind, stored_kind, stored_bytes; /* a kind is the first letter of a type's name */
    int64_t count;                           /* an answer */
    char path[RANKS_LONGEST_TEXT];
    char name[64]; /* for messages */
} ranks_place;

/* Starts zeroed, but for the count. */
typedef struct {
    int count;
    const char *program; /* that is running, or NULL */
    process_partner launcher;
    bool is_busy;
} ranks_job;

/* Starts the program if it is not running, which after a crash it is not. The blocks come back
   unless the status is 1 or DRIVER_KERNEL_REFUSED. */
ranks_answer ranks_call(ranks_job *job, const toolchain *tools, const char *program,
                        const message *m);

/* Lets the ranks end, and passes on what they printed; it fails if they end badly. */
void ranks_finish(ranks_job *job);

/* Ends them whatever they are doing. This never fails. */
void ranks_abandon(ranks_job *job);

#endif
