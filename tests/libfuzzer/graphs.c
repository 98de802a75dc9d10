#include "graphs.h"

#include "formats/formats.h"

#include <string.h>

static const char *const names[] = {"x", "x.txt", "x.adj", "undirected,decimal-comma:x.csv"};
enum { NAME_COUNT = sizeof names / sizeof *names, TYPE_COUNT = W_F64 - W_BOOL + 1 };
enum { PLAIN, WEIGHTED, UNDIRECTED, SPARSE, KIND_COUNT };
enum { FIELDS = 3, MOST_WRITTEN = 1 << 10 };

static parameter vector(const char *field, word type, const char *extent)
{
    return (parameter){.name = field,
                       .record = "g",
                       .field = field,
                       .type = type,
                       .rank = 1,
                       .extents = {term_symbol(extent)},
                       .shape = "(SHAPE)"};
}

static structure *structure_by(int choice)
{
    int kind = choice % KIND_COUNT;
    word type = (word)(W_BOOL + choice / KIND_COUNT % TYPE_COUNT);
    signature *kernel = NEW(signature);
    PUSH(kernel->parameters, vector("starts", W_I64, "n"));
    PUSH(kernel->parameters, vector(kind == SPARSE ? "columns" : "targets", W_I32, "e"));
    if (kind != PLAIN)
        PUSH(kernel->parameters, vector(kind == SPARSE ? "values" : "weights", type, "e"));
    for (int i = 0; i < kernel->parameters.count; i++)
        kernel->parameters.items[i].structure =
            kind == SPARSE ? LIST(term_symbol("sparse"), term_symbol("k"))
                           : LIST(term_symbol("graph"),
                                  term_symbol(kind == UNDIRECTED ? "undirected" : "directed"));
    PUSH(kernel->parameters, ((parameter){"k", .role = PARAMETER_SIZE, .type = W_I64}));
    return structure_at(kernel, NEW_ARRAY(array *, FIELDS + 1), 0);
}

static bool has_edge(const structure *s, int64_t tail, int64_t head)
{
    const int64_t *starts = s->arrays[0]->data;
    const int32_t *targets = s->arrays[1]->data;
    for (int64_t at = starts[tail]; at < starts[tail + 1]; at++)
        if (targets[at] == head)
            return true;
    return false;
}

static void examine_rows(const structure *s, int kind)
{
    const int64_t *starts = s->arrays[0]->data;
    const int32_t *targets = s->arrays[1]->data;
    int64_t rows = s->arrays[0]->count - 1;
    int64_t columns = kind == SPARSE ? array_get(s->arguments[FIELDS], 0).integer : rows;
    bool is_right = starts[0] == 0 && starts[rows] == s->arrays[1]->count;
    for (int64_t row = 0; row < rows && is_right; row++) {
        is_right = starts[row] <= starts[row + 1];
        for (int64_t at = starts[row]; at < starts[row + 1] && is_right; at++)
            is_right = targets[at] >= 0 && targets[at] < columns &&
                       (at == starts[row] || targets[at - 1] < targets[at] + (kind == SPARSE)) &&
                       (kind != UNDIRECTED || has_edge(s, targets[at], row));
    }
    if (!is_right)
        diag_bug("the rows are not valid");
}

typedef struct {
    transfer transfer;
    file_content content;
    array *values;
} copy;

static void read_copy(void *context)
{
    copy *c = context;
    c->values = format_read_input(&c->transfer, c->content);
}

/* A property that holds each node itself must read back, and then the input is tried as one. */
static void try_property(structure *s, file_content content)
{
    int64_t count = s->arrays[0]->count - 1;
    parameter declared = vector("p", W_I32, "n");
    declared.indexes = "graph";
    array *nodes = array_new(W_I32, 1, &count);
    for (int64_t node = 0; node < count; node++)
        array_set(nodes, node, (scalar){node});
    copy c = {.transfer = {format_file("p.csv"), &declared, .is_writing = true}};
    PUSH(c.transfer.structures, s);
    c.content = format_write_output(&c.transfer, nodes);
    c.transfer.is_writing = false;
    const char *error = diag_catch(read_copy, &c);
    if (error || memcmp(c.values->data, nodes->data, array_bytes(nodes)) != 0)
        diag_bug("the property does not read back: %s", error ? error : "it differs");
    declared = vector("p", W_F32, "n");
    c.content = content;
    read_copy(&c);
}

void graphs_read(void *context)
{
    const file_content *input = context;
    const uint8_t *bytes = input->bytes;
    file_content content = {bytes + 2, input->length - 2};
    structure *s = structure_by(bytes[1]);
    transfer t = {.file = format_structure_file(names[bytes[0] % NAME_COUNT], s->kind), s->fields};
    format_decode_structure(&t, content, s);
    examine_rows(s, bytes[1] % KIND_COUNT);
    if (s->arrays[0]->count > MOST_WRITTEN)
        return;
    if (bytes[1] % KIND_COUNT == SPARSE)
        format_encode_structure(&t, s);
    else if (s->arrays[0]->count > 1)
        try_property(s, content);
}
