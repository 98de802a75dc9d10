/* Where fields lie on an unstructured mesh. */
#include "formats/vtk.h"

#include "formats/mesh.h"
#include "run/literal.h"

#include <inttypes.h>

/* In the order in which a field's length is tried. */
typedef enum { CELLS, VERTICES, FACES, EDGES, SET_COUNT } mesh_set_kind;

static const char *const set_names[SET_COUNT] = {"cells", "vertices", "faces", "edges"};
static const char *const array_names[] = {"corners", "positions"};

typedef struct {
    vtk_scene *scene;
    const char *name;
    const mesh_layout *layout;
    const file_field *made_of[VERTICES + 1]; /* NULL for a mesh that is an input */
    term *sizes[VERTICES + 1];               /* as declared */
    const array *rows[SET_COUNT]; /* those of faces and edges are made when first needed */
    int blocks[SET_COUNT];        /* each plus 1; 0 if the scene has none yet */
} placer;

static int dimension_of(const placer *p, mesh_set_kind set)
{
    return set == EDGES ? 1 : p->layout->dimensions - (set == FACES);
}

static const array *rows_of(placer *p, mesh_set_kind set)
{
    if (!p->rows[set])
        p->rows[set] = mesh_parts(p->layout, p->rows[CELLS], p->scene->vertex_count,
                                  dimension_of(p, set) + 1, false);
    return p->rows[set];
}

static int block_of(placer *p, mesh_set_kind set)
{
    if (!p->blocks[set]) {
        const array *rows = rows_of(p, set);
        PUSH(p->scene->blocks, ((vtk_block){dimension_of(p, set), rows->extents[0], rows}));
        p->blocks[set] = p->scene->blocks.count;
    }
    return p->blocks[set] - 1;
}

/* By the setting, or else by its declared size, or else by its length. In a plane a face is an
 * edge.
 */
static mesh_set_kind set_of(placer *p, const file_field *field)
{
    const transfer *t = &field->transfer;
    const char *chosen = codec_setting(t, "on");
    for (mesh_set_kind set = CELLS; set <= VERTICES && !chosen; set++)
        if (p->sizes[set] && structure_has_rows(t->declared, p->sizes[set]))
            return set;
    for (mesh_set_kind set = CELLS; set < SET_COUNT; set++) {
        mesh_set_kind same = set == EDGES && p->layout->dimensions == 2 ? FACES : set;
        if ((!chosen || text_equal(chosen, set_names[set])) &&
            rows_of(p, same)->extents[0] == field->values->extents[0])
            return same;
    }
    text_buffer counts = {0};
    for (mesh_set_kind set = CELLS; set < SET_COUNT; set++)
        text_add_format(&counts, "%s%" PRId64 " %s",
                        set == EDGES ? " and "
                        : set        ? ", "
                                     : "",
                        rows_of(p, set)->extents[0], set_names[set]);
    codec_fail(t,
               "%s has the shape %s, so it is no field on %s%s%s, which has %s; name another "
               "mesh with mesh=NAME, or give the axes of a uniform one as in %s",
               t->declared->name, literal_of_shape(field->values),
               chosen ? text_format("the %s", chosen) : "", chosen ? " of " : "", p->name,
               text_of(&counts), codec_spelled_with(t, "axes=1"));
}

/* Which mesh */

static void take_input(placer *p, const structure *s)
{
    p->name = s->fields->record;
    p->layout = mesh_layout_of(s);
    for (mesh_set_kind set = CELLS; set <= VERTICES; set++) {
        p->rows[set] = structure_get(s, array_names[set]);
        p->sizes[set] = structure_size(s, array_names[set]);
    }
}

static bool has_field_on(const structure *s, const file_fields *fields)
{
    for (const file_field *f = fields->items; f < fields->items + fields->count; f++)
        for (mesh_set_kind set = CELLS; set <= VERTICES; set++)
            if (structure_has_rows(f->transfer.declared, structure_size(s, array_names[set])))
                return true;
    return false;
}

/* Of several, the first on which a field is declared. */
static bool find_input(placer *p, const file_fields *fields)
{
    const structure_list *all = &fields->items->transfer.structures;
    for (int i = 0; i < all->count; i++) {
        const structure *s = all->items[i];
        if (s->kind == &structure_mesh && (!p->name || has_field_on(s, fields)))
            take_input(p, s);
        if (s->kind == &structure_mesh && has_field_on(s, fields))
            break;
    }
    return p->name != NULL;
}

static bool find_backdrop(placer *p, const backdrop *made)
{
    if (!made->positions)
        return false;
    p->name = made->name;
    p->layout = mesh_layout_for(made->positions->extents[1], made->corners->extents[1]);
    p->rows[CELLS] = vtk_as_type(made->corners, W_I32);
    p->rows[VERTICES] = made->positions;
    return true;
}

static const file_field *field_called(const file_fields *fields, const char *name)
{
    for (const file_field *f = fields->items; f < fields->items + fields->count; f++)
        if (text_equal(f->transfer.declared->name, name) && f->values->rank == 2)
            return f;
    return NULL;
}

/* Two outputs may be the mesh, and are then no fields. */
static bool find_output(placer *p, const file_fields *fields)
{
    const file_field *cells = field_called(fields, array_names[CELLS]);
    const file_field *vertices = field_called(fields, array_names[VERTICES]);
    if (!cells || !vertices)
        return false;
    p->name = "the mesh of positions and corners";
    p->layout = mesh_layout_for(vertices->values->extents[1], cells->values->extents[1]);
    if (!p->layout || element_is_float(cells->values->type))
        codec_fail(&cells->transfer, "a mesh has 2 positions and 3 or 4 integer corners in each "
                                     "row, or 3 positions and 4 corners");
    p->made_of[CELLS] = cells;
    p->made_of[VERTICES] = vertices;
    for (mesh_set_kind set = CELLS; set <= VERTICES; set++) {
        p->rows[set] = vtk_as_type(p->made_of[set]->values, set == CELLS ? W_I32 : W_F64);
        p->sizes[set] = p->made_of[set]->transfer.declared->extents[0];
    }
    return true;
}

/* A mesh that came from no file may be anything, and the kernel may not have looked. */
static void check_corners(const placer *p, const transfer *t)
{
    const array *corners = p->rows[CELLS];
    for (int64_t at = 0; at < corners->count; at++) {
        int32_t vertex = ((const int32_t *)corners->data)[at];
        bool may_lack = at % p->layout->corners >= p->layout->fewest_corners;
        if (vertex < (may_lack ? NO_VERTEX : 0) || vertex >= p->scene->vertex_count)
            codec_fail(t, "cell %" PRId64 " of %s has the corner %" PRId32 ", which is no vertex",
                       at / p->layout->corners, p->name, vertex);
    }
}

bool vtk_place_on_mesh(vtk_scene *scene, const file_fields *fields)
{
    placer p = {.scene = scene};
    if (!find_output(&p, fields) && !find_backdrop(&p, &fields->items->transfer.backdrop) &&
        !find_input(&p, fields))
        return false;
    const transfer *spaced = vtk_with_setting(fields, "spacing");
    if (spaced || vtk_with_setting(fields, "origin"))
        codec_fail(&fields->items->transfer, "%s= is for a uniform mesh, but %s has its positions",
                   spaced ? "spacing" : "origin", p.name);
    scene->positions = p.rows[VERTICES];
    scene->vertex_count = scene->positions->extents[0];
    check_corners(&p, &fields->items->transfer);
    for (const file_field *f = fields->items; f < fields->items + fields->count; f++) {
        if (f == p.made_of[CELLS] || f == p.made_of[VERTICES])
            continue;
        mesh_set_kind set = set_of(&p, f);
        int block = block_of(&p, set == VERTICES ? CELLS : set);
        PUSH(scene->fields, ((vtk_field){f, set == VERTICES ? ON_VERTICES : block, 1}));
    }
    if (!scene->blocks.count)
        block_of(&p, CELLS);
    return true;
}
