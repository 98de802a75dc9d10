/* The wind is steady, so a cell's next value is a fixed blend of its own and its neighbours'. Each
   step is one pass over the cells, which reads their weights in order and has no branch. */
#include "convection.h"

#include <math.h>
#include <stdlib.h>

enum { CURVE_BITS = 10 };

static double centre(const double *positions, const int32_t *corners, int axis)
{
    return (positions[2 * corners[0] + axis] + positions[2 * corners[1] + axis] +
            positions[2 * corners[2] + axis]) /
           3;
}

static int32_t place_on_curve(const double *positions, const int32_t *corners)
{
    int32_t place = 0;
    for (int axis = 0; axis < 2; axis++) {
        const int32_t x = (int32_t)(centre(positions, corners, axis) * ((1 << CURVE_BITS) - 1));
        for (int bit = 0; bit < CURVE_BITS; bit++)
            place |= (x >> bit & 1) << (2 * bit + axis);
    }
    return place;
}

/* Lists the numbers up to `count` in order of their keys, and returns where each key's begin. */
static int32_t *sort_by_key(const int32_t *keys, ptrdiff_t count, ptrdiff_t limit, int32_t *sorted)
{
    int32_t *starts = calloc((size_t)limit + 1, sizeof *starts);
    if (!starts)
        return NULL;
    for (ptrdiff_t k = 0; k < count; k++)
        starts[keys[k]]++;
    for (ptrdiff_t key = 0; key < limit; key++)
        starts[key + 1] += starts[key];
    for (ptrdiff_t k = count - 1; k >= 0; k--)
        sorted[--starts[keys[k]]] = (int32_t)k;
    return starts;
}

/* Two cells are neighbours if a side of each has the same lower and higher vertex. */
static int join_sides(const int32_t *low, const int32_t *high, ptrdiff_t nv, ptrdiff_t sides,
                      int32_t *sorted, int32_t *neighbours)
{
    int32_t *starts = sort_by_key(low, sides, nv, sorted);
    if (!starts)
        return 1;
    for (int32_t side = 0; side < sides; side++) {
        neighbours[side] = side / 3;
        for (int32_t k = starts[low[side]]; k < starts[low[side] + 1]; k++)
            if (sorted[k] != side && high[sorted[k]] == high[side])
                neighbours[side] = sorted[k] / 3;
    }
    free(starts);
    return 0;
}

int prepare_cells(const double *m_positions, const int32_t *m_corners, ptrdiff_t nv, ptrdiff_t nc,
                  int renumbers, int32_t *order, int32_t *neighbours, double *normals,
                  double *areas, double *start)
{
    int32_t *low = calloc(9 * (size_t)nc, sizeof *low);
    if (!low)
        return 1;
    int32_t *high = low + 3 * nc;
    for (ptrdiff_t c = 0; c < nc; c++)
        low[c] = renumbers ? place_on_curve(m_positions, m_corners + 3 * c) : 0;
    int32_t *places = sort_by_key(low, nc, 1 << 2 * CURVE_BITS, order);
    for (ptrdiff_t c = 0; places && c < nc; c++) {
        const int32_t *corners = m_corners + 3 * order[c];
        const double *p = m_positions + 2 * corners[0], *q = m_positions + 2 * corners[1];
        const double *r = m_positions + 2 * corners[2];
        const double twice = (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
        const double x = centre(m_positions, corners, 0) - 0.3;
        const double y = centre(m_positions, corners, 1) - 0.3;
        areas[c] = fabs(twice) / 2;
        start[c] = exp(-50 * (x * x + y * y));
        for (int k = 0; k < 3; k++) {
            const int32_t from = corners[k], to = corners[(k + 1) % 3];
            const double *a = m_positions + 2 * from, *b = m_positions + 2 * to;
            low[3 * c + k] = from < to ? from : to;
            high[3 * c + k] = from < to ? to : from;
            normals[6 * c + 2 * k] = copysign(1, twice) * (b[1] - a[1]);
            normals[6 * c + 2 * k + 1] = copysign(1, twice) * (a[0] - b[0]);
        }
    }
    const int status = !places || join_sides(low, high, nv, 3 * nc, high + 3 * nc, neighbours);
    free(places);
    free(low);
    return status;
}

static inline double flow(const double *wind, const double *normals, ptrdiff_t side)
{
    return wind[0] * normals[2 * side] + wind[1] * normals[2 * side + 1];
}

static void step(const int32_t *restrict neighbours, const double *restrict weights,
                 const double *restrict now, double *restrict next, ptrdiff_t nc)
{
#pragma omp for
    for (ptrdiff_t c = 0; c < nc; c++) {
        const double *w = weights + 4 * c;
        const int32_t *near = neighbours + 3 * c;
        next[c] = w[3] * now[c] + w[0] * now[near[0]] + w[1] * now[near[1]] + w[2] * now[near[2]];
    }
}

int convect(const int32_t *order, const int32_t *neighbours, const double *normals,
            const double *areas, const double *start, const double *wind, int steps, double *phi,
            double *room, ptrdiff_t nc, int threads)
{
    double *weights = room, longest = INFINITY;
#pragma omp parallel num_threads(threads)
    {
        double *now = room + 4 * nc, *next = room + 5 * nc;
#pragma omp for reduction(min : longest)
        for (ptrdiff_t c = 0; c < nc; c++) {
            double through = 0;
            for (int k = 0; k < 3; k++)
                through += fabs(flow(wind, normals, 3 * c + k));
            longest = fmin(longest, 2 * areas[c] / through);
        }
#pragma omp for
        for (ptrdiff_t c = 0; c < nc; c++) {
            weights[4 * c + 3] = 1;
            for (int k = 0; k < 3; k++) {
                const double out = flow(wind, normals, 3 * c + k) * 0.9 * longest / areas[c];
                weights[4 * c + 3] -= out > 0 ? out : 0;
                weights[4 * c + k] = out < 0 && neighbours[3 * c + k] != c ? -out : 0;
            }
            now[c] = start[c];
        }
        for (int done = 0; done < steps; done++) {
            step(neighbours, weights, now, next, nc);
            double *spare = now;
            now = next;
            next = spare;
        }
#pragma omp for
        for (ptrdiff_t c = 0; c < nc; c++)
            phi[order[c]] = now[c];
    }
    return 0;
}
