/* Where plain arrays lie on a uniform mesh. Along each axis, a field has as many elements as there
   are cells, which it then spans, or one more. So a field on the vertices spans no axis, one on the
   cells spans all, and one on faces or edges spans some. x runs along the last of the axes. */
#include "formats/vtk.h"

#include "run/literal.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_AXES = 3, MOST_COMPONENTS = 4 };

typedef struct {
    vtk_scene *scene;
    const file_fields *fields;
    const backdrop *mesh; /* without its `cells`, the shapes imply them */
    int axes;
    int blocks[1 << MOST_AXES]; /* by the axes that they span, with bit 0 for x; each plus 1 */
} placer;

static bool is_short_constant(const term *extent)
{
    return extent->kind == TERM_INTEGER && extent->integer <= MOST_COMPONENTS;
}

/* A last extent that is declared as a small number counts components, unless the one before is too.
 */
static int guess_axes(const parameter *p)
{
    bool has_components = p->rank > 1 && is_short_constant(p->extents[p->rank - 1]) &&
                          !is_short_constant(p->extents[p->rank - 2]);
    int axes = p->rank - has_components;
    return axes < MOST_AXES ? axes : MOST_AXES;
}

static int count_axes(const file_fields *fields)
{
    const transfer *told = vtk_with_setting(fields, "axes");
    const array *cells = fields->items->transfer.backdrop.cells;
    bool is_known = told || cells;
    int axes = told    ? (int)codec_number(told, "axes", 1, MOST_AXES, 0)
               : cells ? (int)cells->count
                       : MOST_AXES;
    for (const file_field *f = fields->items; f < fields->items + fields->count; f++) {
        if (is_known && f->values->rank < axes)
            codec_fail(&f->transfer, "%s has the shape %s, which is fewer than %d axes",
                       f->transfer.declared->name, literal_of_shape(f->values), axes);
        if (!is_known && guess_axes(f->transfer.declared) < axes)
            axes = guess_axes(f->transfer.declared);
    }
    if (!is_known && axes == 1)
        codec_fail(&fields->items->transfer,
                   "no mesh is known for it; name one in the spec, as in (= m (grid-mesh ...)), "
                   "or for a row of cells write %s",
                   codec_spelled_with(&fields->items->transfer, "axes=1"));
    return axes;
}

static double number_at(const array *a, int at)
{
    return element_convert(array_get(a, at), a->type, W_F64).real;
}

static int64_t extent_along(const placer *p, const file_field *f, int direction)
{
    return f->values->extents[p->axes - 1 - direction];
}

/* Whether the field is said to have one more than the cells, or is declared as (+ n 1). */
static bool is_known_long(const placer *p, const file_field *f, int direction)
{
    const char *chosen = codec_setting(&f->transfer, "on");
    if (chosen && !text_equal(chosen, "vertices") && !text_equal(chosen, "cells"))
        codec_fail(&f->transfer, "on a uniform mesh, on= takes vertices or cells; faces and edges "
                                 "are known by their shapes");
    const term *extent = f->transfer.declared->extents[p->axes - 1 - direction];
    return chosen ? text_equal(chosen, "vertices")
                  : extent->head == W_ADD && term_find(extent, term_integer(1)) > 0;
}

static void find_sides(placer *p)
{
    vtk_scene *scene = p->scene;
    double count = 1;
    for (int direction = 0; direction < MOST_AXES; direction++) {
        int64_t *side = &scene->sides[direction];
        *side = direction < p->axes ? INT64_MAX : 1;
        if (p->mesh->cells && direction < p->axes)
            *side = array_get(p->mesh->cells, direction).integer + 1;
        for (int i = 0; i < p->fields->count && direction < p->axes && !p->mesh->cells; i++) {
            const file_field *f = &p->fields->items[i];
            int64_t own = extent_along(p, f, direction) + !is_known_long(p, f, direction);
            *side = own < *side ? own : *side;
        }
        count *= (double)*side;
    }
    if (count > INT32_MAX)
        codec_fail(&p->fields->items->transfer, "it would have more than %d vertices", INT32_MAX);
    scene->vertex_count = (int64_t)count;
}

/* The setting has one number for every direction, or x+y+z. It overrides the mesh's `own`. */
static void read_numbers(const placer *p, const char *name, double numbers[MOST_AXES],
                         const array *own, double usual)
{
    const transfer *t = vtk_with_setting(p->fields, name);
    const char *text = t ? codec_setting(t, name) : NULL, *at = text;
    for (int direction = 0; direction < MOST_AXES; direction++)
        numbers[direction] = own && direction < p->axes ? number_at(own, direction) : usual;
    for (int direction = 0; direction < p->axes && text; direction++) {
        char *end;
        double number = numbers[direction] = strtod(at, &end);
        bool is_alone = at == text && !*end, is_last = direction == p->axes - 1;
        if (end == at || !isfinite(number) || (usual > 0 && number <= 0) ||
            (!is_alone && *end != (is_last ? 0 : '+')))
            codec_fail(t, "%s= takes one %snumber, or %d with + between them, not \"%s\"", name,
                       usual > 0 ? "positive " : "", p->axes, text);
        at = is_alone ? at : end + 1;
    }
}

static int spans_of(const placer *p, const file_field *f)
{
    int spans = 0;
    for (int direction = 0; direction < p->axes; direction++) {
        int64_t lack = p->scene->sides[direction] - extent_along(p, f, direction);
        if (lack != 0 && lack != 1)
            codec_fail(&f->transfer,
                       "%s has the shape %s, but %s %" PRId64
                       " cells along axis %d; give it a file of its own%s",
                       f->transfer.declared->name, literal_of_shape(f->values),
                       p->mesh->cells ? text_format("%s has", p->mesh->name)
                                      : "another field there makes",
                       p->scene->sides[direction] - 1, p->axes - 1 - direction,
                       p->mesh->cells ? ", with mesh= or axes=" : "");
        spans |= (int)lack << direction;
    }
    return spans;
}

static int64_t places_along(const vtk_scene *scene, int spans, int direction)
{
    int64_t side = scene->sides[direction];
    return side ? side - (spans >> direction & 1) : 0;
}

static int block_of(placer *p, int spans)
{
    if (!p->blocks[spans]) {
        vtk_block block = {.count = 1};
        for (int direction = 0; direction < MOST_AXES; direction++) {
            block.dimension += spans >> direction & 1;
            block.count *= places_along(p->scene, spans, direction);
        }
        PUSH(p->scene->blocks, block);
        p->blocks[spans] = p->scene->blocks.count;
    }
    return p->blocks[spans] - 1;
}

/* Listing the elements */

static array *list_positions(const vtk_scene *scene)
{
    array *positions = array_new(W_F64, 2, (int64_t[]){scene->vertex_count, MOST_AXES});
    double *to = positions->data;
    for (int64_t vertex = 0; vertex < scene->vertex_count; vertex++)
        for (int64_t d = 0, rest = vertex; d < MOST_AXES; rest /= scene->sides[d++])
            *to++ = scene->origin[d] + scene->spacing[d] * (double)(rest % scene->sides[d]);
    return positions;
}

/* VTK goes round a quadrilateral, and round a hexahedron's bottom and then its top. */
static array *list_elements(const vtk_scene *scene, const vtk_block *block, int spans)
{
    static const int corners[] = {0, 1, 3, 2, 4, 5, 7, 6};
    array *all = array_new(W_I32, 2, (int64_t[]){block->count, 1 << block->dimension});
    int32_t *to = all->data;
    int64_t places[MOST_AXES];
    for (int d = 0; d < MOST_AXES; d++) {
        places[d] = places_along(scene, spans, d);
        if (!places[d])
            return all;
    }
    for (int64_t at = 0; at < all->count; at++) {
        int64_t rest = at >> block->dimension, vertex = 0, stride = 1;
        int corner = corners[at % all->extents[1]];
        for (int d = 0; d < MOST_AXES; stride *= scene->sides[d++]) {
            int is_spanned = spans >> d & 1;
            vertex += (rest % places[d] + (corner & is_spanned)) * stride;
            rest /= places[d];
            corner >>= is_spanned;
        }
        to[at] = (int32_t)vertex;
    }
    return all;
}

void vtk_place_on_lattice(vtk_scene *scene, const file_fields *fields, bool may_be_lattice)
{
    placer p = {scene, fields, &fields->items->transfer.backdrop, .axes = count_axes(fields)};
    int all_axes = (1 << p.axes) - 1;
    find_sides(&p);
    read_numbers(&p, "spacing", scene->spacing, p.mesh->spacing, 1);
    read_numbers(&p, "origin", scene->origin, p.mesh->origin, 0);
    for (const file_field *f = fields->items; f < fields->items + fields->count; f++) {
        int spans = spans_of(&p, f), block = block_of(&p, spans ? spans : all_axes);
        PUSH(scene->fields, ((vtk_field){f, spans ? block : ON_VERTICES, p.axes}));
    }
    if (may_be_lattice && scene->blocks.count == 1 && p.blocks[all_axes] &&
        scene->blocks.items->count)
        return;
    scene->positions = list_positions(scene);
    for (int spans = 1; spans <= all_axes; spans++) {
        vtk_block *block = p.blocks[spans] ? &scene->blocks.items[p.blocks[spans] - 1] : NULL;
        if (block)
            block->vertices = list_elements(scene, block, spans);
    }
}
