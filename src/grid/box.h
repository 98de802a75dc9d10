/* Boxes: how the axes of a loop lie on a grid. The last long axis holds the columns, which
   neighbouring threads take, so that their accesses coalesce. A long axis just before it holds the
   rows. Each index of the axes before those is a plane, and the short axes after them are the
   channels of one element. */
#ifndef DSLGEN_GRID_BOX_H
#define DSLGEN_GRID_BOX_H

#include "transform/engine.h"

enum { ROWS, COLUMNS, SIDES };

typedef struct {
    int planes;      /* how many axes */
    int axes[SIDES]; /* that of the rows is -1 if there are none */
} box;

/* The first `planes` axes are planes in any case. There must be another. */
box box_of(engine *e, const term *over, int planes);

/* The last long axis; -1 if all are short. */
int box_last_long_axis(engine *e, const term *over);

/* Lists of binders. */
term *box_planes(box b, const term *over);
term *box_channels(box b, const term *over);

int64_t box_channel_count(box b, const term *over);

#endif
