/* Each node pulls from those that point to it. One pass in each iteration finds a node's rank, its
   share for each of its edges, and the total rank of the nodes that have none. */
#include "pagerank.h"

#include <string.h>

int reverse_edges(const int64_t *g_starts, const int32_t *g_targets, int64_t *in_starts,
                  int32_t *sources, ptrdiff_t n)
{
    memset(in_starts, 0, (size_t)(n + 1) * sizeof *in_starts);
    for (int64_t k = 0; k < g_starts[n]; k++)
        in_starts[g_targets[k]]++;
    for (ptrdiff_t v = 0; v < n; v++)
        in_starts[v + 1] += in_starts[v];
    for (ptrdiff_t u = n - 1; u >= 0; u--)
        for (int64_t k = g_starts[u]; k < g_starts[u + 1]; k++)
            sources[--in_starts[g_targets[k]]] = (int32_t)u;
    return 0;
}

/* Stores the node's share, and returns the rank that is stranded there. */
static inline double share_out(double rank, int64_t degree, double *share)
{
    *share = rank / (double)(degree > 0 ? degree : 1);
    return rank * (double)(degree == 0);
}

int rank_nodes(const int64_t *g_starts, const int64_t *in_starts, const int32_t *sources,
               int iterations, double damping, double *ranks, double *room, ptrdiff_t n,
               int threads, int ahead)
{
    double *shares = room, *next_shares = room + n, stranded = 0;
    const int64_t last_prefetch = ahead ? in_starts[n] - ahead : 0;
#pragma omp parallel for num_threads(threads) reduction(+ : stranded)
    for (ptrdiff_t v = 0; v < n; v++) {
        ranks[v] = 1 / (double)n;
        stranded += share_out(ranks[v], g_starts[v + 1] - g_starts[v], &shares[v]);
    }
    for (int left = iterations; left > 0; left--) {
        const double base = (1 - damping + damping * stranded) / (double)n;
        stranded = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : stranded) schedule(dynamic, 4096)
        for (ptrdiff_t v = 0; v < n; v++) {
            const int64_t end = in_starts[v + 1];
            double total = 0;
            if (end <= last_prefetch) {
                for (int64_t k = in_starts[v]; k < end; k++) {
                    __builtin_prefetch(&shares[sources[k + ahead]]);
                    total += shares[sources[k]];
                }
            } else {
                for (int64_t k = in_starts[v]; k < end; k++)
                    total += shares[sources[k]];
            }
            const double rank = base + damping * total;
            if (left == 1)
                ranks[v] = rank;
            stranded += share_out(rank, g_starts[v + 1] - g_starts[v], &next_shares[v]);
        }
        double *spare = shares;
        shares = next_shares;
        next_shares = spare;
    }
    return 0;
}
