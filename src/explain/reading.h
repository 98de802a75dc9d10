/* What the parts of design_of share: stages.c finds a kernel's stages, passes.c its passes, loops
   and partitions, routines.c their C functions, components.c the parts of their bodies,
   transfers.c what a cluster sends, and wording.c puts remarks into words. */
#ifndef DSLGEN_EXPLAIN_READING_H
#define DSLGEN_EXPLAIN_READING_H

#include "apc/remarks.h"
#include "explain/design.h"
#include "infer/facts.h"

typedef struct {
    engine *engine;
    facts *known;
    design_kernel *kernel;

    /* The kernel as the spec wrote it, with a statement for every stage, before it is specialised,
       and after. The last two have their statements in step. */
    term *expanded, *arranged, *planned, *specialised;

    term_table stages;      /* by variable */
    term_table definitions; /* variable -> the list of its values in `arranged` */
    term_table opened;      /* variable -> its value, with no inlined stage left in it */
    term_table originals;   /* a cluster's view or copy -> the array that it stands in for */
    term_table twins;       /* an output -> the whole array that it is kept from, on a cluster */
    term *cluster_in_c;     /* as sizes in bytes name it; `value-of-c` gets the ranks instead */
    term_table *functions;  /* comment -> the names of the C functions that are not yet claimed */
    term_table *components; /* index -> the firings of the components that were asked at it */
    int pass_count;
} design_reader;

/* A loop of `planned`, whatever form it has. `over` and `value` may be NULL. */
typedef struct {
    term *statement, *target, *over, *value;
    term *member; /* of a %group or a %tiles, or NULL */
} design_fill;

typedef VECTOR(design_fill) design_fills;

/* stages.c */

design_fills design_fills_of(term *statement);
void design_read_stages(design_reader *r);

/* NULL if the variable is no stage. */
design_stage *design_stage_of(const design_reader *r, const term *variable);

/* The %collect that an inlined stage stands for, in terms of stored stages; or NULL. */
term *design_opened(design_reader *r, const design_stage *stage);

/* The stage itself, or its first host if it is an inlined part with no name of its own. */
const design_stage *design_holder(const design_stage *stage);

const char *design_names(const design_stages *stages);

/* passes.c */

void design_read_passes(design_reader *r);

/* routines.c */

term_table *design_index_functions(const term *c_syntax);

/* Those that a statement calls or launches, however indirectly, and that are in the C. */
design_routines design_routines_of(design_reader *r, term *statement);

/* Whether a routine does anything lane by lane for the text at `where`, which may be NULL. */
bool design_has_lanes(const term *routine, const source_position *where);

/* components.c */

term_table *design_index_components(const engine *e);
void design_add_components(design_reader *r, design_loop *loop);

/* transfers.c. These come before the stages are read, and after the passes. */

void design_begin_cluster(design_reader *r, int ranks);
void design_end_cluster(design_reader *r);

/* wording.c */

typedef enum {
    TOPIC_FACT,

    /* How a pass runs */
    TOPIC_ORDER,
    TOPIC_TILES,
    TOPIC_SLICES,
    TOPIC_SWEEPS,

    /* Why something was not done */
    TOPIC_ONE_SWEEP,
    TOPIC_INLINING,
    TOPIC_MERGING,
    TOPIC_STORAGE,
    TOPIC_THREADS,
    TOPIC_VECTORS,
    TOPIC_LANES,
    TOPIC_GATHERING,
    TOPIC_REPLICATION
} remark_topic;

remark_topic design_topic(remark_kind kind);

/* The latest remark on the subject under this topic; REMARK_NONE if there is none. */
remark design_latest(const design_reader *r, const term *subject, remark_topic topic);

design_remark design_worded(const design_reader *r, remark made, const source_position *where);

/* formula.c: "scan" for %scan, and "recurrence" for %recur. */
const char *design_operation_name(const term *head);

/* `where`, or NULL if that is not in a spec. */
const source_position *design_in_spec(const source_position *where);

#endif
