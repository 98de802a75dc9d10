/* VTK's legacy format, in binary, and its XML format for unstructured grids, in base 64. */
#include "formats/vtk.h"

#include "formats/samples.h"

#include <inttypes.h>
#include <math.h>
#include <nettle/base64.h>
#include <string.h>

enum { VTK_LINE = 3, VTK_TRIANGLE = 5, VTK_QUAD = 9, VTK_TETRA = 10, VTK_HEXAHEDRON = 12 };

static const struct {
    word type;
    const char *legacy, *xml;
} type_names[] = {{W_U8, "unsigned_char", "UInt8"},
                  {W_I8, "char", "Int8"},
                  {W_U16, "unsigned_short", "UInt16"},
                  {W_I16, "short", "Int16"},
                  {W_U32, "unsigned_int", "UInt32"},
                  {W_I32, "int", "Int32"},
                  {W_I64, NULL, "Int64"},
                  {W_F32, "float", "Float32"},
                  {W_F64, "double", "Float64"}};

/* A bool is a byte. Readers of the legacy format agree on no name for i64. */
static const char *type_name(word type, bool is_xml)
{
    size_t at = sizeof type_names / sizeof *type_names - 1;
    while (at && type_names[at].type != type)
        at--;
    return is_xml ? type_names[at].xml : type_names[at].legacy;
}

const transfer *vtk_with_setting(const file_fields *fields, const char *name)
{
    for (int i = 0; i < fields->count; i++)
        if (codec_setting(&fields->items[i].transfer, name))
            return &fields->items[i].transfer;
    return NULL;
}

const array *vtk_as_type(const array *a, word type)
{
    array *result = array_new(type, a->rank, a->extents);
    for (int64_t i = 0; i < a->count; i++)
        array_set(result, i, element_convert(array_get(a, i), a->type, type));
    return result;
}

/* The arrays that both formats hold */

static int64_t cells_before(const vtk_scene *scene, int block)
{
    int64_t count = 0;
    for (int i = 0; i < block; i++)
        count += scene->blocks.items[i].count;
    return count;
}

static int64_t cell_count(const vtk_scene *scene)
{
    return cells_before(scene, scene->blocks.count);
}

/* Copies rows of `width` elements to the start of wider ones. */
static void copy_rows(array *to, int64_t first, const array *from, int64_t width)
{
    for (int64_t row = 0; row < from->count / width; row++)
        for (int64_t k = 0; k < to->extents[1]; k++)
            array_set(to, (first + row) * to->extents[1] + k,
                      k < width
                          ? element_convert(array_get(from, row * width + k), from->type, to->type)
                          : (scalar){0});
}

static const array *points_of(const vtk_scene *scene)
{
    array *points = array_new(W_F64, 2, (int64_t[]){scene->vertex_count, 3});
    copy_rows(points, 0, scene->positions, scene->positions->extents[1]);
    return points;
}

/* (ROWS COMPONENTS). VTK has one list of cells, so a field on one block of several is NaN on the
   others. Only a vector of three can be drawn as an arrow, so one of two gains a zero. */
static const array *column_of(const vtk_scene *scene, const vtk_field *field)
{
    const array *values = field->given->values;
    int64_t width = 1;
    for (int axis = field->leading_axes; axis < values->rank; axis++)
        width *= values->extents[axis];
    if (!width)
        codec_fail(&field->given->transfer, "%s has no components",
                   field->given->transfer.declared->name);
    bool is_on_cells = field->block != ON_VERTICES;
    bool has_gaps = is_on_cells && scene->blocks.count > 1;
    int64_t extents[] = {is_on_cells ? cell_count(scene) : scene->vertex_count,
                         width == 2 ? 3 : width};
    if (!has_gaps && extents[1] == width)
        return codec_reshaped(values, 2, extents);
    array *column = array_new(has_gaps && values->type != W_F32 ? W_F64 : values->type, 2, extents);
    for (int64_t at = 0; at < column->count && has_gaps; at++)
        array_set(column, at, (scalar){.real = NAN});
    copy_rows(column, is_on_cells ? cells_before(scene, field->block) : 0, values, width);
    return column;
}

typedef struct {
    array *vertices, *ends, *types;
} cell_lists;

static uint8_t cell_type(int dimension, int vertices)
{
    if (dimension == 3)
        return vertices == 4 ? VTK_TETRA : VTK_HEXAHEDRON;
    return dimension == 1 ? VTK_LINE : vertices == 3 ? VTK_TRIANGLE : VTK_QUAD;
}

/* The legacy format has each cell's number of vertices in front of them. */
static cell_lists cells_of(const vtk_scene *scene, bool has_counts)
{
    int64_t cells = cell_count(scene), room = cells, used = 0, done = 0;
    for (int i = 0; i < scene->blocks.count; i++)
        room += scene->blocks.items[i].vertices->count;
    cell_lists lists = {array_new(W_I32, 1, &room), array_new(W_I64, 1, &cells),
                        array_new(W_U8, 1, &cells)};
    int32_t *all = lists.vertices->data;
    for (int i = 0; i < scene->blocks.count; i++) {
        const vtk_block *block = &scene->blocks.items[i];
        int most = (int)block->vertices->extents[1];
        for (int64_t row = 0; row < block->count; row++, done++) {
            const int32_t *own = (const int32_t *)block->vertices->data + row * most;
            int count = most - (own[most - 1] < 0);
            if (has_counts)
                all[used++] = count;
            memcpy(all + used, own, (size_t)count * sizeof *own);
            used += count;
            ((int64_t *)lists.ends->data)[done] = used;
            ((uint8_t *)lists.types->data)[done] = cell_type(block->dimension, count);
        }
    }
    lists.vertices->count = lists.vertices->extents[0] = used;
    return lists;
}

static vtk_scene scene_of(const file_fields *fields, bool may_be_lattice)
{
    vtk_scene scene = {0};
    for (int i = 0; i < fields->count; i++)
        if (!fields->items[i].values->rank)
            codec_fail(&fields->items[i].transfer, "%s is one number, not a field on a mesh",
                       fields->items[i].transfer.declared->name);
    if (vtk_with_setting(fields, "axes") && vtk_with_setting(fields, "mesh"))
        codec_fail(&fields->items->transfer, "give mesh= or axes=, not both");
    bool is_uniform = vtk_with_setting(fields, "axes") || fields->items->transfer.backdrop.cells;
    if (is_uniform || !vtk_place_on_mesh(&scene, fields))
        vtk_place_on_lattice(&scene, fields, may_be_lattice);
    return scene;
}

static bool is_cell_data(const vtk_field *field)
{
    return field->block != ON_VERTICES;
}

/* The legacy format */

static void add_legacy_values(text_buffer *output, const array *a)
{
    samples_append(output, a, 0, a->count, true);
    text_add_char(output, '\n');
}

/* A name is one word, with escapes as in a URL. */
static void add_legacy_name(text_buffer *output, const char *name)
{
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        text_add_format(output, *at <= ' ' || *at > '~' || strchr("%\"", *at) ? "%%%02X" : "%c",
                        *at);
}

static void add_legacy_data(text_buffer *output, const vtk_scene *scene, bool of_cells)
{
    int count = 0;
    for (int i = 0; i < scene->fields.count; i++)
        count += is_cell_data(&scene->fields.items[i]) == of_cells;
    if (count)
        text_add_format(output, "%s_DATA %" PRId64 "\nFIELD fields %d\n",
                        of_cells ? "CELL" : "POINT",
                        of_cells ? cell_count(scene) : scene->vertex_count, count);
    for (int i = 0; i < scene->fields.count; i++) {
        const vtk_field *field = &scene->fields.items[i];
        if (is_cell_data(field) != of_cells)
            continue;
        const array *column = column_of(scene, field);
        if (!type_name(column->type, false))
            column = vtk_as_type(column, W_F64);
        add_legacy_name(output, field->given->transfer.declared->name);
        text_add_format(output, " %" PRId64 " %" PRId64 " %s\n", column->extents[1],
                        column->extents[0], type_name(column->type, false));
        add_legacy_values(output, column);
    }
}

static void add_legacy_lattice(text_buffer *output, const vtk_scene *s)
{
    text_add_format(output,
                    "STRUCTURED_POINTS\nDIMENSIONS %" PRId64 " %" PRId64 " %" PRId64
                    "\nORIGIN %.17g %.17g %.17g\nSPACING %.17g %.17g %.17g\n",
                    s->sides[0], s->sides[1], s->sides[2], s->origin[0], s->origin[1], s->origin[2],
                    s->spacing[0], s->spacing[1], s->spacing[2]);
}

static void add_legacy_grid(text_buffer *output, const vtk_scene *scene)
{
    cell_lists cells = cells_of(scene, true);
    text_add_format(output, "UNSTRUCTURED_GRID\nPOINTS %" PRId64 " double\n", scene->vertex_count);
    add_legacy_values(output, points_of(scene));
    text_add_format(output, "CELLS %" PRId64 " %" PRId64 "\n", cells.types->count,
                    cells.vertices->count);
    add_legacy_values(output, cells.vertices);
    text_add_format(output, "CELL_TYPES %" PRId64 "\n", cells.types->count);
    add_legacy_values(output, vtk_as_type(cells.types, W_I32));
}

static file_content encode_legacy(const file_fields *fields)
{
    vtk_scene scene = scene_of(fields, true);
    text_buffer output = {0};
    text_add(&output, "# vtk DataFile Version 4.2\nWritten by dslgen\nBINARY\nDATASET ");
    (scene.positions ? add_legacy_grid : add_legacy_lattice)(&output, &scene);
    add_legacy_data(&output, &scene, false);
    add_legacy_data(&output, &scene, true);
    return (file_content){output.bytes, output.length};
}

/* XML */

/* XML has no way to write a control character. */
static void add_xml_name(text_buffer *output, const char *name)
{
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        text_add_format(output, strchr("<>&\"'", *at) ? "&#%d;" : "%c", *at < ' ' ? '?' : *at);
}

static void add_xml_array(text_buffer *output, const char *name, const array *a)
{
    text_add_format(output, "<DataArray type=\"%s\" Name=\"", type_name(a->type, true));
    add_xml_name(output, name);
    if (a->rank == 2 && a->extents[1] > 1)
        text_add_format(output, "\" NumberOfComponents=\"%" PRId64, a->extents[1]);
    text_add(output, "\" format=\"binary\">");

    text_buffer bytes = {0};
    array *length = array_new(W_I64, 0, NULL);
    array_set(length, 0, (scalar){.integer = (int64_t)array_bytes(a)});
    samples_append(&bytes, length, 0, 1, false);
    samples_append(&bytes, a, 0, a->count, false);
    char *encoded = memory_allocate_bytes(BASE64_ENCODE_RAW_LENGTH(bytes.length));
    base64_encode_raw(encoded, bytes.length, (const uint8_t *)bytes.bytes);
    text_add_bytes(output, encoded, BASE64_ENCODE_RAW_LENGTH(bytes.length));
    text_add(output, "</DataArray>\n");
}

static void add_xml_data(text_buffer *output, const vtk_scene *scene, bool of_cells)
{
    const char *tag = of_cells ? "CellData" : "PointData";
    text_add_format(output, "<%s>\n", tag);
    for (int i = 0; i < scene->fields.count; i++) {
        const vtk_field *field = &scene->fields.items[i];
        if (is_cell_data(field) == of_cells)
            add_xml_array(output, field->given->transfer.declared->name, column_of(scene, field));
    }
    text_add_format(output, "</%s>\n", tag);
}

static file_content encode_xml(const file_fields *fields)
{
    vtk_scene scene = scene_of(fields, false);
    cell_lists cells = cells_of(&scene, false);
    text_buffer output = {0};
    text_add_format(&output,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                    "<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" "
                    "byte_order=\"LittleEndian\" header_type=\"UInt64\">\n<UnstructuredGrid>\n"
                    "<Piece NumberOfPoints=\"%" PRId64 "\" NumberOfCells=\"%" PRId64 "\">\n"
                    "<Points>\n",
                    scene.vertex_count, cells.types->count);
    add_xml_array(&output, "Points", points_of(&scene));
    text_add(&output, "</Points>\n<Cells>\n");
    add_xml_array(&output, "connectivity", cells.vertices);
    add_xml_array(&output, "offsets", cells.ends);
    add_xml_array(&output, "types", cells.types);
    text_add(&output, "</Cells>\n");
    add_xml_data(&output, &scene, false);
    add_xml_data(&output, &scene, true);
    text_add(&output, "</Piece>\n</UnstructuredGrid>\n</VTKFile>\n");
    return (file_content){output.bytes, output.length};
}

static const char settings[] = "mesh= on= axes= spacing= origin=";

const file_format format_vtk = {.name = "VTK",
                                .extensions = "vtk",
                                .writing_settings = settings,
                                .encode_fields = encode_legacy};
const file_format format_vtu = {.name = "VTK XML",
                                .extensions = "vtu",
                                .writing_settings = settings,
                                .encode_fields = encode_xml};
