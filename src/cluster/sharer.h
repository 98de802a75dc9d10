/* What the parts of the pass `share-totals` have in common: the block that is being written, and
   the arrays that each rank has to itself.

   A private array is whole on every rank, but its elements and even its extents differ from one
   rank to the next. The variables that differ so have the role of indices, so that no window of an
   exchange or a gather is made of them. */
#ifndef DSLGEN_CLUSTER_SHARER_H
#define DSLGEN_CLUSTER_SHARER_H

#include "apc/remarks.h"
#include "infer/facts.h"

/* The rows from `first` up to `end`. */
typedef struct {
    term *first, *end;
} row_range;

/* A rank's share of an array of partial results, which has a row for each run of some rows. It has
   the `count` runs from `low` on that touch the rank's block, and holds only what that block gives
   them. So neighbours may both have a run, and only a total over the runs has a meaning. */
typedef struct {
    term *array; /* the private one */
    term *low, *count;
    word combiner;
    bool holds_marks; /* see apc/marks.h */
    bool has_bound;   /* each run starts from a bound on its terms, and not from an identity */
} share;

typedef struct {
    facts *known;
    term_vector statements; /* of the block, so far */
    term *guard;            /* of the statement in hand; or NULL */
    term_vector blocks;     /* (EXTENT FIRST END), for those whose bounds have been defined */
    term_table shares;      /* by the array that each stands for */
    term_table privates;
    term_table runs;      /* the arrays whose rows are runs of split rows, shared or not */
    const term *unshared; /* the arrays that have turned out to be read in other ways */
    term_vector remarks;  /* (KIND SUBJECT DETAIL...), which count only if this attempt stands */
} sharer;

/* This rank's block of an axis with that extent. */
row_range sharer_block(sharer *s, term *extent);

/* `binder`, less its values outside `rows`. */
term *sharer_confined(term *binder, row_range rows);

term *sharer_private(sharer *s, const term *model, const char *suffix, term *element, term *shape);

/* Defines `low` and `count` of a share. The first binder of `over` counts the runs, and each of
   them has the values of `row`, one of its later indices. */
share sharer_runs(sharer *s, const term *model, const term *over, term *row, row_range block);

/* Makes that share of `array`, and gives its private array. */
term *sharer_share(sharer *s, term *array, share runs);

/* Whether `array` might have a share. */
bool sharer_may_share(const sharer *s, const term *array);

/* (%define TARGET (%collect OVER VALUE)), for lists of targets and values. */
term *sharer_stage(term *targets, term *over, term *values);

/* Add an ordinary statement; and a %local of these, in which `own` are reads of the rank's rows. */
void sharer_add(sharer *s, term *statement);
void sharer_add_local(sharer *s, const term *own, term *statements);

/* The same, and if `merges`, the like totals of each stage become one loop. That renames their
   indices, so it must wait until the reads in `own` have been found. */
void sharer_add_merged(sharer *s, const term *own, term *statements, bool merges);

/* The statement that joins all the ranks' elements of a private array, and leaves it whole. */
term *sharer_join(term *array, word combiner);

/* The statements in which each rank in turn gets `before` from the one ahead of it, and does `step`
   to fill `after`. All then get that of the last. Both are lists of arrays, which have memory. */
term *sharer_relay(term *before, term *step, term *after);

#define SHARER_REMARK(s, kind, ...)                                                                \
    terms_add(&(s)->remarks, LIST(term_integer(REMARK_##kind), __VA_ARGS__))

#endif
