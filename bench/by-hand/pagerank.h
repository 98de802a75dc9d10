/* PageRank, written by hand for `bench/run graphs`. Each function returns 0 for success. */
#include <stddef.h>
#include <stdint.h>

/* Fills the compressed rows of the edges that enter each node, with each row in order. */
int reverse_edges(const int64_t *g_starts, const int32_t *g_targets, int64_t *in_starts,
                  int32_t *sources, ptrdiff_t n);

/* `room` has 2 n elements. Unless `ahead` is 0, it prefetches that many edges ahead. */
int rank_nodes(const int64_t *g_starts, const int64_t *in_starts, const int32_t *sources,
               int iterations, double damping, double *ranks, double *room, ptrdiff_t n,
               int threads, int ahead);
