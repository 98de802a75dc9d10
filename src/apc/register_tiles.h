/* Tiles of registers: the innermost loops of a contraction. A tile holds the totals of a few rows
   by a few vectors, so each operand that is loaded serves several of them. */
#ifndef DSLGEN_APC_REGISTER_TILES_H
#define DSLGEN_APC_REGISTER_TILES_H

#include "infer/facts.h"

/* No tile has more rows. */
enum { TALLEST_TILE = 8 };

/* One run for one block. Tiles may reach past its last row and column, as far as the next multiple
   of register_tiles_width and fewer than TALLEST_TILE rows. */
typedef struct {
    term *totals;         /* an array */
    term *height, *width; /* of the block */
    term *row, *column;   /* indices in it */
    term *run;            /* a %reduce, for that row and column */
    term *total;          /* the next total there, in terms of `run` */
    /* What to prefetch meanwhile. Each (BINDER POINTER COUNT SIZE) is, for each value of the
       binder's index, so many elements of so many bytes. */
    term *pieces;
} block_run;

int register_tiles_width(engine *e);

/* The statement that does the run, with the best instruction set that the processor has. */
term *register_tiles_call(facts *known, const char *name, const block_run *b);

#endif
