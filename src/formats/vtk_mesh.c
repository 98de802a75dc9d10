/* Where fields lie on an unstructured mesh. */
#include "formats/vtk.h"

#include "formats/mesh.h"
#include "run/literal.h"

#include <inttypes.h>

/* In the order in which a field's length is tried. */
typedef enum { CELLS, VERTICES, FACES, EDGES, SET_COUNT } mesh_set_kind;

static const char *const set_names[SET_COUNT] = {"cells", "vertices", "faces", "edges"};

typedef struct {
    vtk_scene *scene;
    const structure *mesh;
    const mesh_layout *layout;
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

static bool is_declared_on(const structure *mesh, const file_field *field, mesh_set_kind set)
{
    return structure_has_rows(field->transfer.declared,
                              structure_size(mesh, set == CELLS ? "corners" : "positions"));
}

/* By the setting, or else by its declared size, or else by its length. In a plane a face is an
 * edge.
 */
static mesh_set_kind set_of(placer *p, const file_field *field)
{
    const transfer *t = &field->transfer;
    const char *chosen = codec_setting(t, "on");
    for (mesh_set_kind set = CELLS; set <= VERTICES && !chosen; set++)
        if (is_declared_on(p->mesh, field, set))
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
               "%s has the shape %s, so it is no field on %s%s%s, which has %s; for a uniform "
               "mesh, give its axes as in %s",
               t->declared->name, literal_of_shape(field->values),
               chosen ? text_format("the %s", chosen) : "", chosen ? " of " : "",
               p->mesh->fields->record, text_of(&counts), codec_spelled_with(t, "axes=1"));
}

/* Of several, the first on which a field is declared. */
static const structure *mesh_of(const file_fields *fields)
{
    const structure_list *all = &fields->items->transfer.structures;
    const structure *first = NULL;
    for (int i = 0; i < all->count; i++) {
        const structure *s = all->items[i];
        if (s->kind != &structure_mesh)
            continue;
        first = first ? first : s;
        for (const file_field *f = fields->items; f < fields->items + fields->count; f++)
            if (is_declared_on(s, f, CELLS) || is_declared_on(s, f, VERTICES))
                return s;
    }
    return first;
}

/* A mesh that was given field by field may be anything, and the kernel may not have looked. */
static void check_corners(const placer *p, const transfer *t)
{
    const array *corners = p->rows[CELLS];
    for (int64_t at = 0; at < corners->count; at++) {
        int32_t vertex = ((const int32_t *)corners->data)[at];
        bool may_lack = at % p->layout->corners >= p->layout->fewest_corners;
        if (vertex < (may_lack ? NO_VERTEX : 0) || vertex >= p->scene->vertex_count)
            codec_fail(t, "cell %" PRId64 " of %s has the corner %" PRId32 ", which is no vertex",
                       at / p->layout->corners, p->mesh->fields->record, vertex);
    }
}

bool vtk_place_on_mesh(vtk_scene *scene, const file_fields *fields)
{
    placer p = {.scene = scene, .mesh = mesh_of(fields)};
    if (!p.mesh)
        return false;
    const transfer *spaced = vtk_with_setting(fields, "spacing");
    if (spaced || vtk_with_setting(fields, "origin"))
        codec_fail(&fields->items->transfer, "%s= is for a uniform mesh, but %s has its positions",
                   spaced ? "spacing" : "origin", p.mesh->fields->record);
    p.layout = mesh_layout_of(p.mesh);
    p.rows[CELLS] = structure_get(p.mesh, "corners");
    p.rows[VERTICES] = scene->positions = structure_get(p.mesh, "positions");
    scene->vertex_count = scene->positions->extents[0];
    check_corners(&p, &fields->items->transfer);
    for (const file_field *f = fields->items; f < fields->items + fields->count; f++) {
        mesh_set_kind set = set_of(&p, f);
        int block = block_of(&p, set == VERTICES ? CELLS : set);
        PUSH(scene->fields, ((vtk_field){f, set == VERTICES ? ON_VERTICES : block, 1}));
    }
    return true;
}
