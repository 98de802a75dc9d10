/* Ragged loops: reductions whose first binder has bounds that another loop's index reads from an
   array, as over one of a matrix's compressed rows. Most such rows are short and a few are huge.

   A ragged sum of floats has the function (%tagged in-pieces (%add X Y)), which fixes its order.
   The first RAGGED_RUN terms have a running total. The rest go in pieces of RAGGED_PIECE, each the
   total of its runs of RAGGED_RUN, and the pieces are added in order. */
#ifndef DSLGEN_INFER_RAGGED_H
#define DSLGEN_INFER_RAGGED_H

#include "sexpr/table.h"

enum { RAGGED_RUN = 128, RAGGED_PIECE = 128 * RAGGED_RUN };

bool ragged_is_loop(term *t);

/* The vector S, if the bounds of the reduction `t` read both S[row] and S[row + 1]; or NULL. */
term *ragged_offsets(term *t, term *row);

/* The ragged loops in `t` that no other loop in it holds. */
term *ragged_outermost(term *t);

/* The number of values of a reduction's first binder. */
term *ragged_length(const term *loop);

/* Whether `t` is a reduction with such a sum for its total, or for one of its tuple of totals. */
bool ragged_has_order(const term *t);

/* Whether cutting a reduction into pieces keeps its bits. */
bool ragged_may_be_cut(const term *loop);

/* Totals of pieces that were worked out beforehand. `size` is RAGGED_RUN or RAGGED_PIECE. For a
   whole piece that starts `offset` terms into the loop, `is_known` says whether `total` is its
   total. */
typedef struct {
    int64_t size;
    term *offset, *is_known, *total;
} ragged_help;

/* The loop as plain reductions, in the order above. `help` may be NULL. */
term *ragged_cut(const term *loop, const ragged_help *help);

/* The total of one piece of that size, which has `length` terms from `offset` on. */
term *ragged_piece(const term *loop, int64_t size, term *offset, term *length);

#endif
