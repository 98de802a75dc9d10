#include "formats/mesh.h"

#include "formats/gmsh.h"
#include "sexpr/printer.h"

#include <stdlib.h>
#include <string.h>

enum { NOTATION_KIND = 1, NOTATION_GROUPS, NOTATION_LENGTH = 5, MOST_GROUPS = 31 };

const structure_kind structure_mesh = {"mesh", mesh_invent, .read_beside = gmsh_read_view};

static const mesh_layout layouts[] = {{"triangles", 2, 3, 3},
                                      {"mixed", 2, 3, 4},
                                      {"quadrilaterals", 2, 4, 4},
                                      {"tetrahedra", 3, 4, 4}};

const mesh_layout *mesh_layout_for(int64_t dimensions, int64_t corners)
{
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
        if (layouts[i].dimensions == dimensions && layouts[i].corners == corners)
            return &layouts[i];
    return NULL;
}

/* The notation */

static _Noreturn void refuse_notation(const structure *s)
{
    diag_fail(s->notation->origin,
              "expected the notation (mesh KIND SETS REGIONS POINTS), with up to %d names in "
              "quotes, but found %s",
              MOST_GROUPS, print_term(s->notation));
}

const mesh_layout *mesh_layout_of(const structure *s)
{
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
        if (s->notation->count == NOTATION_LENGTH &&
            term_is_symbol(s->notation->items[NOTATION_KIND], layouts[i].name))
            return &layouts[i];
    refuse_notation(s);
}

mesh_groups mesh_groups_of(const structure *s)
{
    mesh_groups groups = {0};
    for (int at = NOTATION_GROUPS; at < s->notation->count; at++) {
        FOR_ITEMS (name, s->notation->items[at]) {
            if (name->kind != TERM_STRING || groups.count == MOST_GROUPS)
                refuse_notation(s);
            PUSH(groups, ((mesh_group){name->text, (mesh_group_kind)(at - NOTATION_GROUPS)}));
        }
    }
    return groups;
}

void mesh_set(structure *s, const mesh_arrays *m)
{
    structure_set(s, "positions", m->positions);
    structure_set(s, "corners", m->corners);
    if (structure_field(s, "marked")) {
        structure_set(s, "marked", m->marked);
        structure_set(s, "marks", m->marks);
    }
    if (structure_field(s, "cell-marks"))
        structure_set(s, "cell-marks", m->cell_marks);
    if (structure_field(s, "vertex-marks"))
        structure_set(s, "vertex-marks", m->vertex_marks);
}

/* Parts */

mesh_part mesh_part_of(const int32_t *vertices, int count)
{
    mesh_part part = {{NO_VERTEX, NO_VERTEX, NO_VERTEX, NO_VERTEX}};
    for (int i = 0; i < count && vertices[i] != NO_VERTEX; i++) {
        int at = i;
        for (; at && part.vertices[at - 1] > vertices[i]; at--)
            part.vertices[at] = part.vertices[at - 1];
        part.vertices[at] = vertices[i];
    }
    return part;
}

int mesh_parts_of_cell(const mesh_layout *layout, const int32_t *corners, int size,
                       mesh_part parts[MOST_PARTS])
{
    int count = layout->corners - (corners[layout->corners - 1] == NO_VERTEX);
    for (int i = 0; i < count; i++) {
        int32_t run[] = {corners[i], corners[(i + 1) % count], corners[(i + 2) % count]};
        parts[i] = mesh_part_of(run, size == 2 ? 2 : 3);
    }
    if (size == layout->dimensions)
        return count;
    parts[count] = mesh_part_of((int32_t[]){corners[0], corners[2]}, 2);
    parts[count + 1] = mesh_part_of((int32_t[]){corners[1], corners[3]}, 2);
    return count + 2;
}

static int compare_parts(const void *a, const void *b)
{
    const int32_t *x = ((const mesh_part *)a)->vertices, *y = ((const mesh_part *)b)->vertices;
    int at = 0;
    while (at < MOST_CORNERS - 1 && x[at] == y[at])
        at++;
    return (x[at] > y[at]) - (x[at] < y[at]);
}

/* Those of every cell, by counting under their first vertices and then sorting each run. */
static mesh_part *sorted_parts(const mesh_layout *layout, const array *corners,
                               int64_t vertex_count, int size, int64_t *total)
{
    int64_t *ends = memory_allocate_bytes((size_t)(vertex_count + 1) * sizeof *ends);
    const int32_t *first = corners->data, *last = first + corners->count;
    mesh_part own[MOST_PARTS];
    for (const int32_t *cell = first; cell < last; cell += layout->corners)
        for (int k = mesh_parts_of_cell(layout, cell, size, own); k--;)
            ends[own[k].vertices[0] + 1]++;
    for (int64_t v = 0; v < vertex_count; v++)
        ends[v + 1] += ends[v];
    *total = ends[vertex_count];
    mesh_part *all = memory_allocate_bytes((size_t)*total * sizeof *all);
    for (const int32_t *cell = first; cell < last; cell += layout->corners)
        for (int k = mesh_parts_of_cell(layout, cell, size, own); k--;)
            all[ends[own[k].vertices[0]]++] = own[k];
    for (int64_t v = 0, start = 0; v < vertex_count; start = ends[v++])
        qsort(all + start, (size_t)(ends[v] - start), sizeof *all, compare_parts);
    return all;
}

array *mesh_parts(const mesh_layout *layout, const array *corners, int64_t vertex_count, int size,
                  bool only_of_one_cell)
{
    int64_t total, count = 0;
    mesh_part *all = sorted_parts(layout, corners, vertex_count, size, &total);
    for (int64_t at = 0, end = 0; at < total; at = end) {
        while (end < total && !compare_parts(&all[at], &all[end]))
            end++;
        if (!only_of_one_cell || end - at == 1)
            all[count++] = all[at];
    }
    array *parts = array_new(W_I32, 2, (int64_t[]){count, size});
    for (int64_t at = 0; at < count; at++)
        memcpy((int32_t *)parts->data + at * size, &all[at], (size_t)size * sizeof(int32_t));
    return parts;
}
