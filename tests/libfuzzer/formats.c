/* Fuzzes the reading of data: every file format, gzip around them, and values on the command line.
   An input's first byte picks the name of the file, and its second the declared type and shape,
   or if the first is 128 or more the fields of a table. From 224 on, see graphs.h and
   meshes.h. */
#include "graphs.h"
#include "harness.h"
#include "meshes.h"

#include "formats/fit.h"
#include "formats/formats.h"
#include "run/literal.h"
#include "run/notation.h"

#include <math.h>
#include <string.h>

/* A signature overrules the name, so the first serves for most formats. NULL is for a literal. */
static const char *const names[] = {"x.csv",
                                    NULL,
                                    "x.raw",
                                    "raw.gz,big-endian,skip=3:x",
                                    "tif,stored:x",
                                    "tif,page=2:x",
                                    "tif,pages:x",
                                    "wav,scaled,channel=1:x",
                                    "csv,header,missing=nan:x",
                                    "csv,decimal-comma,skip=1:x",
                                    "csv,decimal-point,columns=2-3,missing=0:x",
                                    "x.npy",
                                    "x.csv:-a,b-c,2"};
enum { NAME_COUNT = sizeof names / sizeof *names, TYPE_COUNT = W_F64 - W_BOOL + 1 };
enum { MOST_FITTED = 1 << 16, MOST_WRITTEN = 1 << 10 }; /* elements; more would only be slow */

/* 10 types, 5 ranks, and a last extent that is open or from 1 to 4. */
static const parameter *declared_by(int choice)
{
    parameter *p = NEW(parameter);
    *p = (parameter){.name = "x", .shape = "(SHAPE)"};
    p->type = (word)(W_BOOL + choice % TYPE_COUNT);
    p->rank = choice / TYPE_COUNT % 5;
    int last = choice / TYPE_COUNT / 5;
    for (int axis = 0; axis < p->rank; axis++)
        p->extents[axis] = axis == p->rank - 1 && last ? term_integer(last) : term_symbol("n");
    return p;
}

static bool are_equal(const array *a, const array *b)
{
    if (a->type != b->type || a->count != b->count)
        return false;
    for (int64_t i = 0; i < a->count; i++) {
        scalar x = array_get(a, i), y = array_get(b, i);
        if (x.integer != y.integer && !(element_is_float(a->type) && isnan(x.real + y.real)))
            return false;
    }
    return true;
}

typedef struct {
    transfer transfer;
    file_content content;
    array *values;
} copy;

static void decode_copy(void *context)
{
    copy *c = context;
    c->values = format_decode(&c->transfer, c->content);
}

/* Whatever is written must read back as it was, except through JPEG. */
static void write_and_read_again(const transfer *first, const array *values)
{
    parameter declared = *first->declared;
    transfer t = {{"y", first->file.format, "", first->file.is_gzipped},
                  &declared,
                  .is_writing = true,
                  .sound = first->sound};
    const array *stored = fit_output(&t, values);
    copy c = {.content = format_encode(&t, stored)};
    c.transfer = t;
    const char *error = diag_catch(decode_copy, &c);
    bool is_exact = t.file.format != &format_jpeg && stored->type != W_BOOL;
    if (error || (is_exact && !are_equal(c.values, stored)))
        diag_bug("what was written does not read back: %s", error ? error : "it differs");
}

static void read_input(void *context)
{
    const file_content *input = context;
    const uint8_t *bytes = input->bytes;
    const char *name = names[bytes[0] % NAME_COUNT];
    const parameter *declared = declared_by(bytes[1]);
    file_content content = {bytes + 2, input->length - 2};
    if (!name) {
        array *a = literal_read(declared, text_copy(content.bytes, content.length));
        if (a->count && !are_equal(literal_read(declared, literal_of_array(a)), a))
            diag_bug("%s does not read back", literal_of_array(a));
        return;
    }
    transfer t = {format_file(name), declared, .sound = NEW(sound_source)};
    array *values = format_decode(&t, content);
    if (t.file.format->layout != LAYOUT_FLAT && values->count <= MOST_FITTED)
        values = fit_input(&t, values);
    if (values->count && values->count <= MOST_WRITTEN)
        write_and_read_again(&t, values);
}

/* Tables */

static const char *const table_names[] = {"x.csv",
                                          "x.tbl",
                                          NULL,
                                          "csv,header,missing=0,day-first:x",
                                          "csv,no-header,decimal-comma,month-first:x",
                                          "x.csv:b,1"};
enum { FIRST_TABLE = 128, TABLE_NAME_COUNT = sizeof table_names / sizeof *table_names };

/* The fields are called a, b and c. Their kinds are the digits of `choice` + 1 in base 7. */
static table table_by(int choice)
{
    static const struct {
        word type;
        parameter_notation notation;
        int precision, scale;
    } kinds[] = {{W_I16, NOTATION_PLAIN, 0, 0},    {W_I64, NOTATION_PLAIN, 0, 0},
                 {W_F32, NOTATION_PLAIN, 0, 0},    {W_I16, NOTATION_DECIMAL, 4, 3},
                 {W_I64, NOTATION_DECIMAL, 18, 2}, {W_I32, NOTATION_DATE, 0, 0},
                 {W_U8, NOTATION_TEXT, 0, 0}};
    parameter *fields = NEW_ARRAY(parameter, 3);
    int count = 0;
    for (int rest = choice + 1; rest; rest /= 7, count++) {
        parameter *p = &fields[count];
        int k = rest % 7;
        *p = (parameter){.type = kinds[k].type,
                         .notation = kinds[k].notation,
                         .precision = kinds[k].precision,
                         .scale = kinds[k].scale,
                         .unread = k == 0};
        p->record = "t";
        p->name = p->field = text_format("%c", 'a' + count);
        p->shape = "(SHAPE)";
        p->rank = 1 + (p->notation == NOTATION_TEXT);
        p->extents[0] = term_symbol("n");
        p->extents[1] = term_integer(9);
    }
    return (table){fields, NEW_ARRAY(array *, count), count};
}

typedef struct {
    transfer transfer;
    file_content content;
    table table;
} table_copy;

static void decode_table(void *context)
{
    table_copy *c = context;
    format_decode_table(&c->transfer, c->content, c->table);
}

static void write_table_and_read_again(const table_copy *first, int choice, const char *name)
{
    table_copy c = {{.file = format_file(name), first->table.fields}, .table = table_by(choice)};
    c.content = format_encode_table(&c.transfer, first->table);
    const char *error = diag_catch(decode_table, &c);
    for (int i = 0; i < c.table.count; i++)
        if (error || !are_equal(c.table.columns[i], first->table.columns[i]))
            diag_bug("the table does not read back: %s", error ? error : "it differs");
}

static void read_table(void *context)
{
    const file_content *input = context;
    const uint8_t *bytes = input->bytes;
    const char *name = table_names[(bytes[0] - FIRST_TABLE) % TABLE_NAME_COUNT];
    table_copy c = {.content = {bytes + 2, input->length - 2}, .table = table_by(bytes[1])};
    const parameter *first = c.table.fields;
    if (!name) {
        array *a = notation_read_literal(first, text_copy(c.content.bytes, c.content.length));
        if (!are_equal(notation_read_literal(first, notation_literal(first, a)), a))
            diag_bug("%s does not read back", notation_literal(first, a));
        return;
    }
    c.transfer = (transfer){.file = format_file(name), first};
    decode_table(&c);
    write_table_and_read_again(&c, bytes[1], "y.csv");
    write_table_and_read_again(&c, bytes[1], "csv,decimal-comma:y");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size >= 2)
        harness_run_afresh(*data < FIRST_TABLE   ? read_input
                           : *data < FIRST_GRAPH ? read_table
                           : *data < FIRST_MESH  ? graphs_read
                                                 : meshes_read,
                           &(file_content){data, size});
    return 0;
}
