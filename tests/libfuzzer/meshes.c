#include "meshes.h"

#include "formats/formats.h"
#include "formats/mesh.h"

#include <string.h>

static const char *const names[] = {"x.msh", "msh,inlet=,steel=,pin=:x",
                                    "msh,inlet=4+1,steel=9,pin=:x"};
static const char *const kinds[] = {"mixed", "tetrahedra", "triangles", "quadrilaterals"};
enum { NAME_COUNT = sizeof names / sizeof *names, KIND_COUNT = sizeof kinds / sizeof *kinds };

static parameter field(const char *name, word type, int rank, const char *rows)
{
    return (parameter){.name = name,
                       .record = "m",
                       .field = name,
                       .type = type,
                       .rank = rank,
                       .extents = {term_symbol(rows), term_integer(2)},
                       .shape = "(SHAPE)"};
}

static structure *mesh_by(int choice)
{
    signature *kernel = NEW(signature);
    PUSH(kernel->parameters, field("positions", W_F64, 2, "nv"));
    PUSH(kernel->parameters, field("corners", W_I32, 2, "nc"));
    PUSH(kernel->parameters, field("marked", W_I32, 2, "nm"));
    PUSH(kernel->parameters, field("marks", W_I32, 1, "nm"));
    kernel->parameters.items->structure =
        LIST(term_symbol("mesh"), term_symbol(kinds[choice % KIND_COUNT]),
             LIST(term_string("inlet")), LIST(term_string("steel")), LIST(term_string("pin")));
    return structure_at(kernel, NEW_ARRAY(array *, kernel->parameters.count), 0);
}

static bool has_row(const array *rows, mesh_part wanted)
{
    int width = (int)rows->extents[1];
    for (int64_t row = 0; row < rows->extents[0]; row++) {
        mesh_part own = mesh_part_of((const int32_t *)rows->data + row * width, width);
        if (!memcmp(&own, &wanted, sizeof own))
            return true;
    }
    return false;
}

static void draw(void *fields)
{
    format_encode_fields(fields);
}

/* The writer checks the corners. Each marked face must be among those of the cells. */
static void examine(structure *s, const char *name)
{
    const array *positions = structure_get(s, "positions"), *marked = structure_get(s, "marked");
    file_fields fields = {0};
    file_field own = {{format_file(name), s->fields, .is_writing = true}, positions};
    PUSH(own.transfer.structures, s);
    PUSH(fields, own);
    const char *error = diag_catch(draw, &fields);
    if (error)
        diag_bug("the mesh cannot be written: %s", error);
    int size = mesh_layout_of(s)->dimensions;
    const array *faces = mesh_parts(mesh_layout_of(s), structure_get(s, "corners"),
                                    positions->extents[0], size, false);
    for (int64_t row = 0; row < marked->extents[0]; row++)
        if (!has_row(faces, mesh_part_of((const int32_t *)marked->data + row * size, size)))
            diag_bug("a marked face is in no cell");
}

void meshes_read(void *context)
{
    const file_content *input = context;
    const uint8_t *bytes = input->bytes;
    file_content content = {bytes + 2, input->length - 2};
    structure *s = mesh_by(bytes[1]);
    transfer t = {.file = format_structure_file(names[bytes[0] % NAME_COUNT], s->kind), s->fields};
    format_decode_structure(&t, content, s);
    examine(s, content.length % 2 ? "y.vtk" : "y.vtu");

    bool is_on_cells = bytes[1] / KIND_COUNT % 2;
    parameter declared = field("flow", W_F32, 1 + is_on_cells, is_on_cells ? "nc" : "nv");
    t = (transfer){.file = format_file("x.msh"), &declared};
    PUSH(t.structures, s);
    format_read_input(&t, content);
}
