/* NumPy's .npy: a magic string, a version, the length of the header, a header such as
   {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), } and then the elements. */
#include "formats/samples.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_BYTES = sizeof magic - 1, LENGTH_AT = MAGIC_BYTES + 2, HEADER_ALIGNMENT = 64 };

static bool recognises(file_content content)
{
    return codec_has_bytes(content, 0, magic);
}

/* The header */

typedef struct {
    const transfer *transfer;
    const char *at; /* the text not yet read */
    sample_form form;
    bool is_fortran;
    int rank; /* -1 until the shape is read */
    int64_t extents[HIGHEST_RANK];
} header;

static _Noreturn void refuse(const header *h, const char *reason)
{
    codec_fail(h->transfer, "%s", reason);
}

static void require(const header *h, bool holds)
{
    if (!holds)
        refuse(h, "its header is damaged");
}

static bool take(header *h, const char *text)
{
    h->at += strspn(h->at, " \t\r\n");
    if (!text_starts_with(h->at, text))
        return false;
    h->at += strlen(text);
    return true;
}

static const char *take_string(header *h)
{
    require(h, take(h, "'") || take(h, "\""));
    const char *start = h->at;
    for (; *h->at != start[-1]; h->at++)
        require(h, isprint((unsigned char)*h->at));
    return text_copy(start, (size_t)(h->at++ - start));
}

/* Such as '<f4'. */
static void take_type(header *h)
{
    if (take(h, "["))
        refuse(h, "it holds records; save each field as an array of its own");
    const char *dtype = take_string(h);
    const char *code = dtype + (*dtype && strchr("<>|=", *dtype));
    if (strlen(code) == 2)
        h->form = (sample_form){code[0], code[1] - '0',
                                *dtype == '>' || (*dtype != '<' && samples_host_is_big_endian())};
    if (*code == 'c')
        refuse(h, "it holds complex numbers; save np.stack([a.real, a.imag], -1)");
    if (strlen(code) != 2 || samples_type(h->form) == W_NONE)
        refuse(h,
               text_format("its dtype '%s' is not a bool, an integer or a float of up to 64 bits",
                           dtype));
}

static void take_order(header *h)
{
    h->is_fortran = take(h, "True");
    require(h, h->is_fortran || take(h, "False"));
}

static void take_shape(header *h)
{
    require(h, take(h, "("));
    for (h->rank = 0; !take(h, ")"); take(h, ",")) {
        require(h, isdigit((unsigned char)*h->at));
        if (h->rank == HIGHEST_RANK)
            refuse(h, text_format("it has more than %d axes, which is the limit", HIGHEST_RANK));
        char *end;
        long long extent = strtoll(h->at, &end, 10);
        if (extent > LARGEST_EXTENT)
            refuse(h, "its header gives an extent that is too large");
        h->extents[h->rank++] = extent;
        h->at = end + (*end == 'L'); /* as Python 2 wrote long integers */
    }
}

static void take_dictionary(header *h)
{
    for (require(h, take(h, "{")); !take(h, "}"); take(h, ",")) {
        const char *key = take_string(h);
        require(h, take(h, ":"));
        if (text_equal(key, "descr"))
            take_type(h);
        else if (text_equal(key, "fortran_order"))
            take_order(h);
        else if (text_equal(key, "shape"))
            take_shape(h);
        else
            require(h, false);
    }
    require(h, h->form.kind && h->rank >= 0);
}

/* Returns the offset of the elements. `content` is the start of a file of `file_length` bytes; if
   the header goes on past it, no more of that is read. */
static size_t read_header(header *h, file_content content, size_t file_length)
{
    const uint8_t *bytes = content.bytes;
    if (content.length < LENGTH_AT + 4)
        codec_fail_cut_short(h->transfer);
    int version = bytes[MAGIC_BYTES];
    if (version < 1 || version > 3)
        refuse(h, text_format("it is in version %d of the format; 1 to 3 are known", version));
    size_t start = LENGTH_AT + (version == 1 ? 2 : 4);
    size_t length = (size_t)samples_unsigned(bytes + LENGTH_AT, (int)(start - LENGTH_AT), false);
    if (length > file_length - start)
        codec_fail_cut_short(h->transfer);
    if (length > content.length - start)
        return start + length;
    h->at = text_copy((const char *)bytes + start, length);
    take_dictionary(h);
    return start + length;
}

/* The elements */

/* Done before allocating, so that a false header cannot ask for all of memory. */
static void require_elements(const header *h, size_t available_bytes)
{
    double needed = h->form.bytes;
    for (int axis = 0; axis < h->rank; axis++)
        needed *= (double)h->extents[axis];
    if (needed > (double)available_bytes)
        refuse(h, text_format("the file is cut short: its shape needs %.0f bytes, but %zu follow",
                              needed, available_bytes));
}

/* Where Fortran order, in which the first axis is the fastest, keeps a row-major position. */
static size_t fortran_position(const array *a, int64_t position)
{
    int64_t found = 0;
    for (int axis = a->rank - 1; axis >= 0; axis--) {
        found = found * a->extents[axis] + position % a->extents[axis];
        position /= a->extents[axis];
    }
    return (size_t)found;
}

static void note_unread(transfer *t, size_t bytes)
{
    if (bytes)
        codec_note(t, "the %zu bytes after its first array are ignored", bytes);
}

static array *decode(transfer *t, file_content content)
{
    header h = {.transfer = t, .rank = -1};
    size_t offset = read_header(&h, content, content.length);
    require_elements(&h, content.length - offset);
    array *a = codec_new_array(t, samples_type(h.form), h.rank, h.extents);
    const uint8_t *elements = (const uint8_t *)content.bytes + offset;
    size_t size = (size_t)h.form.bytes;
    if (h.is_fortran)
        for (int64_t i = 0; i < a->count; i++)
            samples_unpack(t, a, i, 1, elements + size * fortran_position(a, i), h.form);
    else
        samples_unpack(t, a, 0, a->count, elements, h.form);
    note_unread(t, content.length - offset - size * (size_t)a->count);
    return a;
}

static array *decode_header(transfer *t, file_content start, size_t length, array_region *region)
{
    header h = {.transfer = t, .rank = -1};
    size_t offset = read_header(&h, start, length);
    *region = (array_region){.offset = (int64_t)offset,
                             .is_swapped = h.form.is_big_endian != samples_host_is_big_endian(),
                             .is_fortran = h.is_fortran};
    if (h.rank < 0)
        return NULL;
    require_elements(&h, length - offset);
    sample_form own = samples_form_of(samples_type(h.form), false);
    if (own.kind != h.form.kind || own.bytes != h.form.bytes)
        return NULL;
    array *a = array_shaped(samples_type(h.form), h.rank, h.extents);
    note_unread(t, length - offset - array_bytes(a));
    return a;
}

/* Writing */

static const char *dictionary_of(const array *a, size_t least_length)
{
    sample_form form = samples_form_of(a->type, false);
    text_buffer text = {0};
    text_add_format(&text, "{'descr': '%c%c%d', 'fortran_order': False, 'shape': (",
                    form.bytes == 1 ? '|' : '<', form.kind, form.bytes);
    for (int axis = 0; axis < a->rank; axis++)
        text_add_format(&text, "%s%" PRId64, axis ? ", " : "", a->extents[axis]);
    text_add(&text, a->rank == 1 ? ",), }" : "), }");
    for (size_t end = LENGTH_AT + 2 + text.length + 1; end % HEADER_ALIGNMENT || end < least_length;
         end++)
        text_add_char(&text, ' ');
    text_add_char(&text, '\n');
    return text_of(&text);
}

static file_content encode_header(const array *a, size_t least_length)
{
    const char *text = dictionary_of(a, least_length);
    size_t length = strlen(text);
    const uint8_t version_and_length[] = {1, 0, (uint8_t)length, (uint8_t)(length >> 8)};
    text_buffer output = {0};
    text_add(&output, magic);
    text_add_bytes(&output, (const char *)version_and_length, sizeof version_and_length);
    text_add(&output, text);
    return (file_content){output.bytes, output.length};
}

static file_content encode(transfer *t, const array *a)
{
    (void)t;
    file_content start = encode_header(a, 0);
    text_buffer output = {.capacity = start.length + array_bytes(a) + 1};
    output.bytes = memory_allocate_bytes(output.capacity);
    text_add_bytes(&output, start.bytes, start.length);
    samples_append(&output, a, 0, a->count, false);
    return (file_content){output.bytes, output.length};
}

const file_format format_npy = {
    .name = "NumPy",
    .extensions = "npy",
    .layout = LAYOUT_ARRAY,
    .recognises = recognises,
    .decode = decode,
    .encode = encode,
    .decode_header = decode_header,
    .encode_header = encode_header,
};
