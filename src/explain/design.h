/* The design of a spec for a platform, as plain data: what `dslgen explain` prints or draws.

   It is read from the phases' results and from the remarks that the passes made as they decided, so
   the generator must have been asked to keep its history. Text here is never NULL unless it says
   so, and may come from the spec. Terms are in the waist (packs/core/grammars.pack). */
#ifndef DSLGEN_EXPLAIN_DESIGN_H
#define DSLGEN_EXPLAIN_DESIGN_H

#include "frameworks/generate.h"
#include "spec/aides.h"

typedef struct design_stage design_stage;
typedef struct design_loop design_loop;
typedef struct design_pass design_pass;
typedef VECTOR(design_stage *) design_stages;
typedef VECTOR(design_pass *) design_passes;

/* Why something is as it is. Together they read "VERDICT: REASON. ADVICE" */
typedef struct {
    const char *verdict;          /* such as "not a ring" or "no threads" */
    const char *reason;           /* a clause in the spec's terms */
    const char *advice;           /* a sentence on what the user can do; or NULL */
    const source_position *where; /* in the spec; or NULL */
} design_remark;

typedef VECTOR(design_remark) design_remarks;

/* Stages */

typedef enum {
    HOME_INPUT,
    HOME_OUTPUT,
    HOME_INLINED,  /* computed wherever its `hosts` need it */
    HOME_REGISTER, /* a single number in a variable */
    HOME_RING,     /* only its latest `ring_rows` rows, in scratch */
    HOME_SCRATCH,  /* whole, in the block whose size is known on entry */
    HOME_HEAP,     /* whole, in memory that is taken once data has settled its size */
    HOME_TABLE,    /* a constant in the C file */
    HOME_SHARED,   /* a tile with its halo, in the memory that a GPU's block shares */
    HOME_DEVICE,   /* whole, in a GPU's memory */
    HOME_COUNT
} design_home;

struct design_stage {
    int number;                   /* its position among the kernel's stages */
    const char *name;             /* unlike that of any other in the kernel */
    bool is_named;                /* by the spec; otherwise the name is made up */
    const source_position *where; /* in the spec; or NULL */
    const char *source;           /* the spec's text there, on one line and cut short; or "" */
    const char *kind;             /* of its loop: "map", "scan" and so on; or "" */
    const char *type;             /* of its elements, as they are stored */
    term *extents;                /* a list, empty for a single number */
    const char *shape;            /* such as "(m n 3)"; "" for a single number */
    term *variable;
    design_stages reads; /* directly, so through no other stage */

    design_home home;
    const char *place;   /* that as a phrase: "ring of 3 rows", "inlined into b" */
    design_stages hosts; /* the stages that compute it, if it is inlined */
    int64_t ring_rows;
    int split_axis; /* along which a cluster's ranks hold it in blocks; or -1 */
    term *bytes;    /* of memory that the kernel finds for it; or NULL */

    /* If `scratch_bytes` counts those: itself, or the first stage that has the same memory. */
    const design_stage *room;

    design_loop *loop; /* that fills it; NULL if it is an input, inlined or a table */
    design_remarks remarks;
};

/* Loops and their partitions */

/* One C function, or one kernel for a GPU. */
typedef struct {
    const char *name;   /* in the C file */
    const char *target; /* an instruction set, "scalar" or "gpu" */
    const char *comment;
    int width;         /* the elements of a strip; 0 without vectors */
    const char *lanes; /* the types that it computes in, such as "i16 i32 f32"; or "" */
    term *routine;     /* the %routine, from the phase `specialise` */
} design_routine;

typedef VECTOR(design_routine) design_routines;

/* first <= index < end. A bound may name sizes, scalar inputs and the indices of earlier axes. */
typedef struct {
    term *index, *first, *end;
} design_axis;

typedef VECTOR(design_axis) design_axes;

/* A synthetic partition. */
typedef struct {
    const char *kind; /* "slices", "strips", "tiles"... */
    const char *text; /* a phrase on it */
} design_constraint;

typedef VECTOR(design_constraint) design_constraints;

/* A part of a body, before and after a partition's facts have been applied to it. */
typedef struct {
    const char *name; /* an inlined stage, or a template's component such as "w of s" */
    term *general, *specialised;
} design_component;

typedef struct {
    const char *name;      /* "top left corner" */
    const char *kind;      /* "corner", "edge", "centre", "whole", "triangle" or "diagonal" */
    bool is_main;          /* its work grows with the array's area, and not just with a side */
    design_axes axes;      /* as many as its loop has; at some sizes it is empty */
    const char *condition; /* "i == 0 and 1 <= j < n - 1"; "" if it is the whole loop */
    design_constraints constraints;
    bool has_clone; /* otherwise it shares one general routine with others */
    term *body;     /* an element's value, under its facts; or NULL */
    VECTOR(design_component) components;
    design_routines routines;
} design_partition;

/* How a GPU's blocks cover a loop. Each pair is a list of two integers, the rows and the columns.
 */
typedef struct {
    design_axes centre;    /* where the body needs no border tests */
    const char *condition; /* that as text; "" if it is the whole loop */
    term *body;            /* an element's value there */
    term *tile, *patch;    /* pairs: what a block does, and what a thread does in the centre */
    term *behind,
        *region; /* pairs: how far the halo starts before the tile, and the size with it */
} design_tiling;

struct design_loop {
    design_stages stages; /* that it fills, at least one */
    const char *name;     /* theirs, with commas between */
    design_pass *pass;
    design_axes axes; /* none for a single number that is no reduction */
    term *body;       /* an element's value, with every test; or NULL */

    /* Disjoint, and together they cover the loop. A loop that is not cut in this way has none, and
       its routines are those of its pass. */
    VECTOR(design_partition) partitions;
    design_tiling *tiling;  /* or NULL */
    design_remarks remarks; /* on its vectors */
};

/* One trip through memory, one launch on a GPU, or an `iterate` around several. */
struct design_pass {
    int number;                  /* from 1, in the order of the C; 0 for an iterate */
    const char *method;          /* its constraints as one phrase; "" if it has none */
    bool has_threads;            /* or runs on a GPU */
    VECTOR(design_loop *) loops; /* in the order that they run; none for an iterate */
    design_passes steps;         /* of an iterate */
    design_stages states;        /* that it carries from step to step */
    design_stages nexts;         /* for each of those, its next value; or NULL */
    design_stages reads, writes; /* stored stages and inputs; an iterate's own are its states */
    const char *pattern;         /* the kind of its last loop, or "iterate" */
    bool has_reductions;         /* in that loop's body */
    int team, task; /* from 1 among the passes around it; 0 if it runs beside no other */
    design_constraints constraints;
    design_routines routines; /* those that belong to no one partition */
    design_remarks remarks;   /* on its threads */
};

/* Clusters */

/* What a statement makes the ranks send: the rows of one array that a stage reads of other blocks,
   or a collective. */
typedef struct {
    const char *kind;             /* "exchange", or that of the collective */
    const char *text;             /* a phrase: "halo of 2 rows" */
    design_stage *subject;        /* the array; or NULL */
    const design_stage *reader;   /* that it is sent for; or NULL */
    const source_position *where; /* in the spec; or NULL */
    const design_pass *iterate;   /* the innermost around it; or NULL */
    term *statement;
    term *plan; /* if it goes only once after each of the statements that have this name; or NULL */
    term *load; /* see tally.h */
} design_transfer;

typedef struct {
    int ranks;
    term *rank, *first, *end; /* the variables of the loads */
    term *parameters, *body;  /* of the kernel, in the grammar `distributed` */
    VECTOR(design_transfer) transfers;
    term_table stages;   /* by variable */
    term_table iterates; /* %repeat -> its design_pass */
} design_cluster;

/* Kernels */

typedef struct {
    const char *name;     /* as the spec gives it */
    const char *function; /* in C */
    aide_kind aide;       /* AIDE_NONE if it is the spec's own */
    int owner;            /* the position of the spec's own kernel that it is or works for */
    term *checks;         /* a list of strings: what it finds to hold, or else fails the call */
    term *sizes; /* a list of the variables that bounds may name: sizes and scalar inputs */
    design_stages stages; /* inputs first, and then each after those that it reads, loops aside */
    design_passes passes;
    bool is_on_device, has_threads; /* as far as the platform goes */
    term *sets;             /* a list of the names of its instruction sets, the best first */
    design_remarks remarks; /* on what it lacks */
    term *scratch_bytes;    /* what NAME_scratch_size gives, or NAME_device_scratch_size on a GPU */
    term *threads;          /* the variable for their number, which sizes in bytes may name */
    design_cluster *cluster; /* or NULL; sizes in bytes are then for the largest blocks */

    /* For design_settled: the facts, and the %define of each number that inputs alone settle. */
    facts *known;
    term_table scalars;
} design_kernel;

/* The whole file, or its part for one architecture. */
typedef struct {
    const char *condition; /* the preprocessor's test for the part; otherwise "" */
    const char *platform;  /* its features */
    engine *engine;        /* has the phases' results and the history */
    VECTOR(design_kernel *) kernels;
} design_part;

typedef struct {
    const source_file *spec;
    VECTOR(design_part) parts;
} design;

/* Of every kernel, or of the one at that position if `kernel` is not negative. */
design *design_of(generator *g, const source_file *spec, int kernel);

/* Numbers for some of a kernel's sizes and scalar inputs. */
typedef struct {
    const char *name;
    term *value;
} design_size;

typedef VECTOR(design_size) design_sizes;

/* The value of a bound, an extent or a number of bytes, with so many threads. Returns false if it
   depends on something that is not given. */
bool design_evaluate(const design_kernel *kernel, const design_sizes *given, int threads, term *t,
                     int64_t *value);

/* The same as a term, which keeps whatever is not given. */
term *design_settled(const design_kernel *kernel, const design_sizes *given, int threads, term *t);

/* "scratch" for HOME_SCRATCH, and so on. */
const char *design_home_name(design_home home);

/* Whether the remark says why a cluster gathers, replicates or sends something. */
bool design_is_on_cluster(const design_remark *made);

/* From 1. */
int design_line_of(const source_position *where);

/* A term as a formula on one line, such as "max(n - 1, 1)" or "a[i - 1, j] * 2", cut short if it is
   very long. */
const char *design_formula(term *t);

#endif
