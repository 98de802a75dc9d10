/* The mesh that a spec declares, from what a Gmsh file says. */
#include "formats/gmsh.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Of the width of a plane mesh: what rounding may leave in z after it was turned into place. */
#define FLATNESS 1e-9

/* Rows of vertices, each set of them once. Version 2 repeats an element for each of its groups. */
typedef struct {
    array *rows, *marks;
    int64_t count;
    int32_t *slots; /* a hash table of rows, each plus 1 */
    uint64_t mask;
} row_set;

typedef struct {
    transfer *transfer;
    const gmsh_file *file;
    const mesh_layout *layout;
    gmsh_marks marks;
    gmsh_index nodes;   /* to positions among the file's */
    int32_t *vertex_of; /* for each entry of `nodes`, or NO_VERTEX */
    gmsh_tags *tags;
    mesh_arrays made;
} builder;

static const gmsh_element *end_of_elements(const builder *b)
{
    return b->file->elements + b->file->element_count;
}

static const char *shape_of(const gmsh_element *e)
{
    static const char *const names[] = {"point", "line", "triangle", "quadrilateral"};
    return e->dimension == 3 ? "tetrahedron" : names[e->node_count - 1];
}

static _Noreturn void refuse_element(const builder *b, const gmsh_element *e, const char *fault)
{
    gmsh_fail_at(&b->file->scanner, e->offset, "element %" PRId64 ", a %s, %s", e->tag, shape_of(e),
                 fault);
}

static void *new_items(int64_t count, size_t size)
{
    return memory_allocate_bytes((size_t)count * size);
}

/* Sets of rows */

static row_set new_row_set(const transfer *t, int64_t room, int width)
{
    uint64_t slots = 1;
    while (slots < 2 * (uint64_t)room)
        slots *= 2;
    return (row_set){codec_new_array(t, W_I32, 2, (int64_t[]){room, width}),
                     codec_new_array(t, W_I32, 1, &room), 0,
                     new_items((int64_t)slots, sizeof(int32_t)), slots - 1};
}

static int32_t *row_at(const array *rows, int64_t row)
{
    return (int32_t *)rows->data + row * rows->extents[1];
}

static int32_t *slot_for(const row_set *set, mesh_part key)
{
    uint64_t hash = 0;
    for (int k = 0; k < MOST_CORNERS; k++)
        hash = (hash ^ hash >> 29 ^ (uint32_t)key.vertices[k]) * 0x9E3779B97F4A7C15U;
    for (hash >>= 32;; hash++) {
        int32_t *slot = &set->slots[hash & set->mask];
        if (!*slot)
            return slot;
        mesh_part there = mesh_part_of(row_at(set->rows, *slot - 1), (int)set->rows->extents[1]);
        if (!memcmp(&there, &key, sizeof key))
            return slot;
    }
}

static int64_t add_row(row_set *set, const int32_t *vertices, int32_t mark)
{
    int width = (int)set->rows->extents[1];
    int32_t *slot = slot_for(set, mesh_part_of(vertices, width));
    if (!*slot) {
        memcpy(row_at(set->rows, set->count), vertices, (size_t)width * sizeof *vertices);
        *slot = (int32_t)++set->count;
    }
    ((int32_t *)set->marks->data)[*slot - 1] |= mark;
    return *slot - 1;
}

static array *first_rows(const array *a, int64_t count)
{
    array *cut = codec_reshaped(a, a->rank, a->extents);
    cut->extents[0] = count;
    cut->count = count * (a->rank == 2 ? a->extents[1] : 1);
    return cut;
}

/* Kinds of cell */

static const char *kind_in_file(const builder *b)
{
    bool has[2] = {false, false};
    for (const gmsh_element *e = b->file->elements; e < end_of_elements(b); e++) {
        if (e->dimension == 3)
            return "tetrahedra";
        if (e->dimension == 2)
            has[e->node_count - 3] = true;
    }
    return has[0] && has[1] ? "mixed" : has[0] ? "triangles" : has[1] ? "quadrilaterals" : NULL;
}

static int64_t count_cells(const builder *b)
{
    const mesh_layout *layout = b->layout;
    const char *name = b->transfer->declared->record, *found = kind_in_file(b);
    if (!found || (layout->dimensions == 3 && !text_equal(found, layout->name)))
        codec_fail(b->transfer,
                   "%s is declared (mesh %s), but the file has %s; where there are physical "
                   "groups Gmsh saves only their elements, so the %s need one too",
                   name, layout->name, found ? text_format("only a (mesh %s)", found) : "no cells",
                   layout->dimensions == 3 ? "volumes" : "surfaces");
    int64_t count = 0;
    for (const gmsh_element *e = b->file->elements; e < end_of_elements(b); e++) {
        bool is_cell = e->dimension == layout->dimensions &&
                       e->node_count >= layout->fewest_corners && e->node_count <= layout->corners;
        if (!is_cell && e->dimension >= layout->dimensions &&
            (e->dimension == 3 || !text_equal(found, "tetrahedra")))
            refuse_element(b, e,
                           text_format("cannot be in %s, which is declared (mesh %s); the file "
                                       "has a (mesh %s)",
                                       name, layout->name, found));
        count += is_cell;
    }
    return count;
}

/* Vertices */

static void index_nodes(builder *b)
{
    const gmsh_node *nodes = b->file->nodes;
    gmsh_index all = {new_items(b->file->node_count, sizeof *all.entries), b->file->node_count};
    for (int64_t i = 0; i < all.count; i++)
        all.entries[i] = (gmsh_tagged){nodes[i].tag, i};
    gmsh_sort(&all);
    b->nodes.entries = all.entries;
    const gmsh_node *before = NULL;
    for (int64_t i = 0; i < all.count; i++) {
        const gmsh_node *node = &nodes[all.entries[i].number];
        bool is_repeated = before && before->tag == node->tag;
        for (int axis = 0; axis < 3 && is_repeated; axis++)
            if (before->position[axis] != node->position[axis])
                gmsh_fail_at(&b->file->scanner, node->offset,
                             "there is already a node %" PRId64 ", in another place", node->tag);
        if (!is_repeated)
            b->nodes.entries[b->nodes.count++] = all.entries[i];
        before = node;
    }
}

/* As entries of `nodes`, and then NO_VERTEX. */
static void find_nodes(const builder *b, const gmsh_element *e, int32_t found[MOST_CORNERS])
{
    for (int k = 0; k < MOST_CORNERS; k++)
        found[k] = NO_VERTEX;
    for (int k = 0; k < e->node_count; k++) {
        found[k] = (int32_t)gmsh_find(&b->nodes, e->nodes[k]);
        if (found[k] < 0)
            refuse_element(b, e,
                           text_format("has node %" PRId64 ", which is not listed", e->nodes[k]));
        for (int other = 0; other < k; other++)
            if (found[other] == found[k])
                refuse_element(b, e, text_format("has node %" PRId64 " twice", e->nodes[k]));
    }
}

static const gmsh_node *node_at(const builder *b, int64_t entry)
{
    return &b->file->nodes[b->nodes.entries[entry].number];
}

static void require_flat(const builder *b)
{
    const gmsh_node *first = NULL, *furthest = NULL;
    double width = 0, height = 0;
    for (int64_t i = 0; i < b->nodes.count; i++) {
        if (b->vertex_of[i] == NO_VERTEX)
            continue;
        const gmsh_node *node = node_at(b, i);
        first = first ? first : node;
        for (int axis = 0; axis < 2; axis++)
            width = fmax(width, fabs(node->position[axis] - first->position[axis]));
        if (fabs(node->position[2] - first->position[2]) > height) {
            height = fabs(node->position[2] - first->position[2]);
            furthest = node;
        }
    }
    if (furthest && height > FLATNESS * width)
        gmsh_fail_at(&b->file->scanner, furthest->offset,
                     "a plane mesh must have one z throughout, but node %" PRId64
                     " has %.10g and node %" PRId64 " has %.10g",
                     furthest->tag, furthest->position[2], first->tag, first->position[2]);
}

/* The cells hold entries of `nodes` until this has numbered those that they use. */
static void make_vertices(builder *b)
{
    int32_t *corners = b->made.corners->data;
    b->vertex_of = new_items(b->nodes.count, sizeof *b->vertex_of);
    for (int64_t at = 0; at < b->made.corners->count; at++)
        if (corners[at] != NO_VERTEX)
            b->vertex_of[corners[at]] = 1;
    gmsh_index *used = &b->tags->vertices;
    used->entries = new_items(b->nodes.count, sizeof *used->entries);
    for (int64_t i = 0; i < b->nodes.count; i++)
        b->vertex_of[i] = b->vertex_of[i] ? (int32_t)used->count++ : NO_VERTEX;
    for (int64_t at = 0; at < b->made.corners->count; at++)
        if (corners[at] != NO_VERTEX)
            corners[at] = b->vertex_of[corners[at]];

    int dimensions = b->layout->dimensions;
    b->made.positions = array_new(W_F64, 2, (int64_t[]){used->count, dimensions});
    for (int64_t i = 0; i < b->nodes.count; i++) {
        int64_t vertex = b->vertex_of[i];
        if (vertex == NO_VERTEX)
            continue;
        used->entries[vertex] = (gmsh_tagged){b->nodes.entries[i].tag, vertex};
        memcpy((double *)b->made.positions->data + vertex * dimensions, node_at(b, i)->position,
               (size_t)dimensions * sizeof(double));
    }
    if (used->count < b->nodes.count)
        codec_note(b->transfer, "%" PRId64 " of its %" PRId64 " nodes %s in no cell, and left out",
                   b->nodes.count - used->count, b->nodes.count,
                   b->nodes.count - used->count == 1 ? "is" : "are");
}

/* Cells */

static void make_cells(builder *b, int64_t room)
{
    row_set cells = new_row_set(b->transfer, room, b->layout->corners);
    gmsh_index *tags = &b->tags->cells;
    tags->entries = new_items(room, sizeof *tags->entries);
    for (const gmsh_element *e = b->file->elements; e < end_of_elements(b); e++) {
        int32_t nodes[MOST_CORNERS];
        find_nodes(b, e, nodes);
        if (e->dimension == b->layout->dimensions)
            tags->entries[tags->count++] =
                (gmsh_tagged){e->tag, add_row(&cells, nodes, gmsh_mark_of(&b->marks, e))};
    }
    gmsh_sort(tags);
    b->made.corners = first_rows(cells.rows, cells.count);
    b->made.cell_marks = first_rows(cells.marks, cells.count);
}

/* Marked faces and vertices */

static void find_vertices(const builder *b, const gmsh_element *e, int32_t found[MOST_CORNERS])
{
    find_nodes(b, e, found);
    for (int k = 0; k < e->node_count; k++) {
        found[k] = b->vertex_of[found[k]];
        if (found[k] == NO_VERTEX)
            refuse_element(b, e,
                           text_format("is in a group that the spec names, but no cell has its "
                                       "node %" PRId64,
                                       e->nodes[k]));
    }
}

static bool is_marked_face(const builder *b, const gmsh_element *e)
{
    return e->dimension == b->layout->dimensions - 1 && gmsh_mark_of(&b->marks, e);
}

/* For each row of `faces`, whether a cell has it. */
static bool *find_in_cells(const builder *b, const row_set *faces)
{
    int size = b->layout->dimensions;
    bool *is_found = new_items(faces->count, sizeof *is_found);
    bool *is_touched = new_items(b->made.positions->extents[0], sizeof *is_touched);
    for (int64_t at = 0; at < faces->count * size; at++)
        is_touched[row_at(faces->rows, 0)[at]] = true;
    for (int64_t cell = 0; cell < b->made.corners->extents[0]; cell++) {
        const int32_t *corners = row_at(b->made.corners, cell);
        int touched = 0;
        for (int k = 0; k < b->layout->corners; k++)
            touched += corners[k] != NO_VERTEX && is_touched[corners[k]];
        mesh_part own[MOST_PARTS];
        for (int k = touched < size ? 0 : mesh_parts_of_cell(b->layout, corners, size, own); k--;)
            if (*slot_for(faces, own[k]))
                is_found[*slot_for(faces, own[k]) - 1] = true;
    }
    return is_found;
}

static void mark_faces(builder *b)
{
    int size = b->layout->dimensions;
    int64_t room = 0;
    for (const gmsh_element *e = b->file->elements; e < end_of_elements(b); e++)
        room += is_marked_face(b, e);
    row_set faces = new_row_set(b->transfer, room, size);
    int64_t *sources = new_items(room, sizeof *sources);
    for (const gmsh_element *e = b->file->elements; e < end_of_elements(b); e++) {
        if (!is_marked_face(b, e))
            continue;
        if (e->node_count != size)
            refuse_element(b, e, "is in a group that the spec names, but is a face of no cell");
        int32_t vertices[MOST_CORNERS];
        find_vertices(b, e, vertices);
        sources[add_row(&faces, vertices, gmsh_mark_of(&b->marks, e))] = e - b->file->elements;
    }
    const bool *is_found = find_in_cells(b, &faces);
    for (int64_t row = 0; row < faces.count; row++)
        if (!is_found[row])
            refuse_element(b, &b->file->elements[sources[row]],
                           "is in a group that the spec names, but is a face of no cell");
    b->made.marked = first_rows(faces.rows, faces.count);
    b->made.marks = first_rows(faces.marks, faces.count);
}

static void mark_vertices(builder *b)
{
    b->made.vertex_marks = array_new(W_I32, 1, b->made.positions->extents);
    for (const gmsh_element *e = b->file->elements; e < end_of_elements(b); e++) {
        if (e->dimension || !gmsh_mark_of(&b->marks, e))
            continue;
        int32_t vertices[MOST_CORNERS];
        find_vertices(b, e, vertices);
        ((int32_t *)b->made.vertex_marks->data)[vertices[0]] |= gmsh_mark_of(&b->marks, e);
    }
}

/* As after Mesh.SaveAll in version 2, which keeps the names but puts no element in a group. */
static void note_empty_groups(builder *b, const structure *s)
{
    const array *const all[] = {b->made.marks, b->made.cell_marks, b->made.vertex_marks};
    int32_t used = 0;
    for (size_t i = 0; i < sizeof all / sizeof(array *); i++)
        for (int64_t at = 0; at < all[i]->count; at++)
            used |= ((const int32_t *)all[i]->data)[at];
    mesh_groups groups = mesh_groups_of(s);
    for (int bit = 0; bit < groups.count; bit++) {
        const char *chosen = codec_setting(b->transfer, text_lower(groups.items[bit].name));
        if (!(used >> bit & 1) && (!chosen || *chosen))
            codec_note(b->transfer, "no element is in \"%s\"", groups.items[bit].name);
    }
}

static void decode(transfer *t, file_content content, structure *s)
{
    builder b = {t, gmsh_read_sections(t, content, false), mesh_layout_of(s),
                 .tags = NEW(gmsh_tags)};
    int64_t cells = count_cells(&b);
    b.marks = gmsh_find_groups(t, b.file, s);
    index_nodes(&b);
    make_cells(&b, cells);
    make_vertices(&b);
    if (b.layout->dimensions == 2)
        require_flat(&b);
    mark_faces(&b);
    mark_vertices(&b);
    note_empty_groups(&b, s);
    mesh_set(s, &b.made);
    s->content = b.tags;
}

const file_format format_gmsh = {.name = "Gmsh",
                                 .extensions = "msh msh2 msh22 msh4 msh41",
                                 .checks_settings = true,
                                 .holds = &structure_mesh,
                                 .decode_structure = decode};
