/* What the parts of covering share: cover.c does tilings and tiles in shared memory, cover_centre.c
   the elements that need no border tests, and cover_border.c the others. */
#ifndef DSLGEN_GRID_COVERER_H
#define DSLGEN_GRID_COVERER_H

#include "grid/bundles.h"
#include "grid/cover.h"
#include "infer/waist.h"

/* A region is divided into patches, each of which one thread does. Those that lie wholly from `low`
   up to `end` are in the centre. */
typedef struct {
    term *low[SIDES], *end[SIDES];
    term *over, *value;   /* the loop's binders cut down to the centre, and its body there */
    int64_t steps[SIDES]; /* the size of a patch */
} centre;

/* Cuts the elements from `low` up to `end` on one side of a job to those that the tiling's rows
   need. A rank may have no others of what the job reads and writes. */
void cover_confine(const tiling *t, const cover_job *job, int side, term **low, term **end);

centre cover_find_centre(const tiling *t, facts *known, const cover_job *job);

/* `is_inside` is NULL, or a variable that is true only if every patch is in the centre. */
term *cover_centre(const tiling *t, facts *known, const cover_job *job, const centre *c,
                   term *is_inside, bundler *bundles);

term *cover_border(const tiling *t, facts *known, const cover_job *job, const centre *c);

/* `variables` are indices of the whole loop, and `meanings` give them from the tile's corner. */
typedef struct {
    const tiling *tiling;
    term *variables, *meanings;
    term_table done;
} relocation;

/* `t`, reading the stages that are in shared memory from there. The context is a relocation. */
term *cover_reading_tiles(void *context, term *t);

/* What is done with the value of one element. */
term *cover_finish(relocation *r, facts *inside, const cover_job *job, term *places, term *value);

/* The job's indices, with those of the tile's plane. */
term *cover_places(const tiling *t, const cover_job *job);

static inline term *plus(term *t, int64_t amount)
{
    return FORM(W_ADD, t, term_integer(amount));
}

static inline term *times(int64_t factor, term *t)
{
    return FORM(W_MUL, term_integer(factor), t);
}

static inline int first_side(const tiling *t)
{
    return t->box.axes[ROWS] < 0 ? COLUMNS : ROWS;
}

static inline term *const *binder_on(const tiling *t, const term *over, int side)
{
    return over->items[t->box.axes[side] + 1]->items;
}

/* The side of the tile that a side of the region lies along. */
static inline int along(const region *r, int side)
{
    return r->is_crossed ? ROWS + COLUMNS - side : side;
}

static inline term *start_of(const tiling *t, const region *r, int side)
{
    return plus(times(t->size[along(r, side)], t->blocks[along(r, side)]), -r->behind[side]);
}

static inline term *value_at(const cover_job *job, term *value, term *places)
{
    return waist_substitute(value, waist_binders(job->over, BINDER_INDEX), places);
}

static inline term *channels_of(const tiling *t, const cover_job *job)
{
    return term_cons(term_word(W_OVER), box_channels(t->box, job->over));
}

#endif
