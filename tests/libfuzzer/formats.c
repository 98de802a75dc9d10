/* Fuzzes the reading of data: every file format, gzip around them, and values on the command line.
   An input's first byte picks the name of the file, and its second the declared type and shape. */
#include "harness.h"

#include "formats/fit.h"
#include "formats/formats.h"
#include "run/literal.h"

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
                                    "x.npy"};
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size >= 2)
        harness_run_afresh(read_input, &(file_content){data, size});
    return 0;
}
