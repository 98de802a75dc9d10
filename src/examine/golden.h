/* A pack's specs. In the folder tests/ beside it, NAME.ins is generated for NAME.exps, or else for
   portable C, and must give NAME.c, and NAME.h if that is there. */
#ifndef DSLGEN_EXAMINE_GOLDEN_H
#define DSLGEN_EXAMINE_GOLDEN_H

#include "examine/ledger.h"

typedef struct {
    int matched, updated;  /* golden files */
    int agreed, generated; /* specs */
    text_buffer notes;     /* indented lines about specs that were left out or not run */
} golden_tally;

typedef struct {
    ledger *ledger;
    generate_request request;
    uint64_t seed;
    bool updates; /* golden files that differ are written, unless the code is wrong */
    golden_tally tally;
} golden_job;

/* The platforms in the folder. */
text_vector golden_platforms(const ledger *l);

/* Each spec is also compiled and compared with the evaluator, if that needs no special tools, and
   the rules that fire are tried. */
void golden_run_folder(golden_job *job);

/* Generates any spec, only to count and try the rules that fire. */
void golden_exercise(golden_job *job, const char *spec, const char *platform);

#endif
