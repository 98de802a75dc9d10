/* What rank 0 does to split a mesh, for many ranks and awkward meshes. It needs no messages. */
#include "supports.h"

#include <stdio.h>
#include <string.h>

enum { MOST_CELLS = 20000 };

typedef enum { SQUARE, ISLANDS, LONE_CELLS, FAN, ONE_CELL_REPEATED, SOUP, SHAPE_COUNT } shape;

static uint32_t seed = 1;

static int64_t drawn(int64_t below)
{
    seed = seed * 1664525u + 1013904223u;
    return (int64_t)(seed >> 8) % below;
}

static void require(int holds, const char *what, shape kind, int side, int ranks)
{
    if (holds)
        return;
    fprintf(stderr, "shape %d, side %d, %d ranks: %s\n", (int)kind, side, ranks, what);
    exit(1);
}

/* Corner k of cell c, among 2 side^2 triangles. Most shapes leave some vertices in no cell. */
static int64_t corner(shape kind, int side, int64_t c, int k)
{
    static const int across[2][3] = {{0, 1, 1}, {0, 1, 0}}, down[2][3] = {{0, 0, 1}, {0, 1, 1}};
    const int64_t row = c / 2 / side, column = c / 2 % side + across[c % 2][k];
    switch (kind) {
    case SQUARE: return (row + down[c % 2][k]) * (side + 1) + column;
    case ISLANDS: return (row + row / 3 + down[c % 2][k]) * (side + 1) + column;
    case LONE_CELLS: return 3 * c + k;
    case FAN: return k ? c + k : 0;
    case ONE_CELL_REPEATED: return k;
    default: return drawn(side);
    }
}

/* Splits the shuffled cells, and gives the number of corners whose vertex is in another block. */
static int64_t cut_of(shape kind, int side, int ranks)
{
    static int64_t touched[3 * MOST_CELLS], order[8 * MOST_CELLS + 16];
    static int owners[4 * MOST_CELLS + 8];
    const int64_t cells = 2 * side * side;
    const int64_t vertices = kind == SQUARE ? (side + 1) * (side + 1) : 3 * cells + 8;
    const dslgen_mesh mesh = {touched, 3, 3, 2, 2, {cells, vertices}};
    for (int64_t c = 0; c < cells; c++)
        for (int k = 0; k < 3; k++)
            touched[c * 7919 % cells * 3 + k] = cells + corner(kind, side, c, k);
    for (int64_t x = 0; x < cells + vertices; x++) {
        order[x] = x < cells ? x : x - cells;
        owners[x] = -1;
    }
    dslgen_order_mesh(&mesh, ranks, cells + vertices, order);
    for (int64_t set = 0, first = 0; set < 2; first += mesh.counts[set++])
        for (int rank = 0; rank < ranks; rank++)
            for (int64_t slot = dslgen_block_start(mesh.counts[set], rank, ranks);
                 slot < dslgen_block_start(mesh.counts[set], rank + 1, ranks); slot++) {
                const int64_t x = order[first + slot];
                require(x >= 0 && x < mesh.counts[set] && owners[first + x] < 0, "no permutation",
                        kind, side, ranks);
                owners[first + x] = rank;
            }
    int64_t cut = 0;
    for (int64_t k = 0; k < 3 * cells; k++)
        cut += owners[k / 3] != owners[touched[k]];
    return cut;
}

int main(void)
{
    (void)dslgen_split_mesh; /* the support that holds dslgen_order_mesh */
    for (int kind = 0; kind < SHAPE_COUNT; kind++)
        for (int side = 3; side < 20; side += 4)
            for (int ranks = 2; 8 * ranks <= 2 * side * side; ranks += 1 + ranks / 2)
                cut_of((shape)kind, side, ranks);

    /* Square parts would cut 2 (root - 1) lines of `side` vertices, each with 3 corners beyond. */
    for (int root = 2; root <= 8; root *= 2) {
        const int side = 100, ranks = root * root;
        const int64_t cut = cut_of(SQUARE, side, ranks), least = 2 * (root - 1) * side * 3;
        require(cut < 2 * least, "the parts are not compact", SQUARE, side, ranks);
    }
    return 0;
}
