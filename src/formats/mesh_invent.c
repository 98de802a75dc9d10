/* Made-up meshes. A grid of boxes is cut into cells, until there are as many as are wanted. For a
   check, the numbering and each cell's orientation are random too. */
#include "formats/mesh.h"

#include <math.h>

enum { CELLS_FOR_TIMING = 1 << 20, MOST_CELLS = 1 << 28, MOST_IN_A_BOX = 6 };

typedef struct {
    const mesh_layout *layout;
    values_source *source;
    bool is_shuffled;
    int64_t side;     /* in boxes */
    int32_t *numbers; /* for each point of the grid: its vertex plus 1, or 0 if no cell has it */
    int64_t point_count, vertex_count;
    mesh_arrays made;
} inventor;

/* Bit k of a box's corner is its place along axis k. The tetrahedra are the ways from corner 0 to
   corner 7, which meet those of the next box face to face. */
typedef struct {
    int count;
    int corners[MOST_IN_A_BOX][MOST_CORNERS];
} cut;

static const cut cuts_of_squares[] = {
    {2, {{0, 1, 3, -1}, {0, 3, 2, -1}}}, {2, {{0, 1, 2, -1}, {1, 3, 2, -1}}}, {1, {{0, 1, 3, 2}}}};
static const cut cut_of_cubes = {
    6, {{0, 1, 3, 7}, {0, 5, 1, 7}, {0, 3, 2, 7}, {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 6, 4, 7}}};

static const cut *next_cut(inventor *v)
{
    if (v->layout->dimensions == 3)
        return &cut_of_cubes;
    int first = v->layout->fewest_corners == 3 ? 0 : 2, end = v->layout->corners - 1;
    return &cuts_of_squares[first + values_below(v->source, end - first)];
}

static int fewest_in_a_box(const mesh_layout *layout)
{
    return layout->dimensions == 3 ? cut_of_cubes.count : layout->corners == 3 ? 2 : 1;
}

static int32_t point_at(const inventor *v, int64_t box, int corner)
{
    int64_t point = 0, stride = 1;
    for (int axis = 0; axis < v->layout->dimensions; axis++) {
        point += (box % v->side + (corner >> axis & 1)) * stride;
        box /= v->side;
        stride *= v->side + 1;
    }
    return (int32_t)point;
}

static void add_cell(inventor *v, int32_t *cell, int64_t box, const int *corners)
{
    int count = MOST_CORNERS - (corners[MOST_CORNERS - 1] < 0);
    int first = v->is_shuffled ? (int)values_below(v->source, count) : 0;
    int step = v->is_shuffled && values_below(v->source, 2) ? count - 1 : 1;
    cell[v->layout->corners - 1] = NO_VERTEX;
    for (int k = 0; k < count; k++) {
        cell[k] = point_at(v, box, corners[(first + k * step) % count]);
        v->numbers[cell[k]] = 1;
    }
}

static void make_cells(inventor *v, int64_t count)
{
    v->made.corners = array_new(W_I32, 2, (int64_t[]){count, v->layout->corners});
    int32_t *cells = v->made.corners->data;
    for (int64_t box = 0, done = 0; done < count; box++) {
        const cut *c = next_cut(v);
        for (int k = 0; k < c->count && done < count; k++)
            add_cell(v, cells + done++ * v->layout->corners, box, c->corners[k]);
    }
}

static void number_vertices(inventor *v)
{
    int32_t *points = memory_allocate_bytes((size_t)v->point_count * sizeof *points);
    for (int32_t point = 0; point < v->point_count; point++) {
        if (!v->numbers[point])
            continue;
        int64_t last = v->vertex_count++;
        int64_t place = v->is_shuffled ? values_below(v->source, last + 1) : last;
        points[last] = points[place];
        points[place] = point;
    }
    for (int32_t vertex = 0; vertex < v->vertex_count; vertex++)
        v->numbers[points[vertex]] = vertex + 1;
    int32_t *corners = v->made.corners->data;
    for (int64_t at = 0; at < v->made.corners->count; at++)
        corners[at] = corners[at] == NO_VERTEX ? NO_VERTEX : v->numbers[corners[at]] - 1;
}

/* Each moves by under an eighth of a box, which turns no cell inside out. Any beyond those that the
   cells have stay at the origin. */
static void place_vertices(inventor *v, int64_t count)
{
    int dimensions = v->layout->dimensions;
    v->made.positions = array_new(W_F64, 2, (int64_t[]){count, dimensions});
    double *positions = v->made.positions->data;
    for (int64_t point = 0; point < v->point_count; point++) {
        int64_t rest = point, vertex = v->numbers[point] - 1;
        for (int axis = 0; axis < dimensions && vertex >= 0; axis++, rest /= v->side + 1) {
            int64_t place = rest % (v->side + 1);
            double shake = place % v->side ? (double)(values_below(v->source, 255) - 127) : 0;
            positions[vertex * dimensions + axis] =
                ((double)place + shake / 1024) / (double)v->side;
        }
    }
}

/* Groups take turns in stretches. For a check they also overlap, and leave gaps. */
static array *new_marks(inventor *v, const mesh_groups *groups, mesh_group_kind kind, int64_t rows)
{
    int first = 0, count = 0;
    for (int k = 0; k < groups->count; k++) {
        first += groups->items[k].kind < kind;
        count += groups->items[k].kind == kind;
    }
    array *marks = array_new(W_I32, 1, &rows);
    for (int64_t at = 0; at < rows && count; at++) {
        int64_t bits = v->is_shuffled ? values_below(v->source, (int64_t)1 << count)
                                      : (int64_t)1 << (at * count / rows);
        array_set(marks, at, (scalar){.integer = bits << first});
    }
    return marks;
}

static void make_groups(inventor *v, const structure *s)
{
    mesh_groups groups = mesh_groups_of(s);
    mesh_arrays *m = &v->made;
    if (structure_field(s, "marked")) {
        m->marked = mesh_parts(v->layout, m->corners, v->vertex_count, v->layout->dimensions, true);
        m->marks = new_marks(v, &groups, GROUP_OF_FACES, m->marked->extents[0]);
    }
    m->cell_marks = new_marks(v, &groups, GROUP_OF_CELLS, m->corners->extents[0]);
    m->vertex_marks = new_marks(v, &groups, GROUP_OF_VERTICES, m->positions->extents[0]);
}

static int64_t count_cells(const mesh_layout *layout, int64_t vertices, int64_t cells,
                           bool is_for_timing)
{
    if (!is_for_timing)
        return vertices > cells ? vertices : cells;
    if (cells >= 0 || vertices < 0)
        return cells >= 0 ? cells : CELLS_FOR_TIMING;
    double side = fmax(floor(pow((double)vertices + 0.5, 1.0 / layout->dimensions)) - 1, 0);
    return (int64_t)pow(side, layout->dimensions) * fewest_in_a_box(layout);
}

void mesh_invent(structure *s, values_source *source, const int64_t *wanted, bool is_for_timing)
{
    inventor v = {mesh_layout_of(s), source, .is_shuffled = !is_for_timing, .side = 1};
    int64_t vertices = structure_wanted(s, wanted, "positions");
    int64_t cells =
        count_cells(v.layout, vertices, structure_wanted(s, wanted, "corners"), is_for_timing);
    if (cells > MOST_CELLS)
        diag_fail(NULL, "a mesh that is made up can have at most %d cells", MOST_CELLS);
    while (pow((double)v.side, v.layout->dimensions) * fewest_in_a_box(v.layout) < (double)cells)
        v.side++;
    v.point_count = (int64_t)pow((double)v.side + 1, v.layout->dimensions);
    v.numbers = memory_allocate_bytes((size_t)v.point_count * sizeof *v.numbers);
    make_cells(&v, cells);
    number_vertices(&v);
    place_vertices(&v, is_for_timing && vertices > v.vertex_count ? vertices : v.vertex_count);
    make_groups(&v, s);
    mesh_set(s, &v.made);
}
