/* NumPy's .npy: a magic string, a version, the length of the header, a header such as
   {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), } and then the elements. */
#include "run/formats.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_BYTES = sizeof magic - 1, LENGTH_AT = MAGIC_BYTES + 2, HEADER_ALIGNMENT = 64 };

static char host_byte_order(void)
{
    const uint16_t one = 1;
    return *(const uint8_t *)&one ? '<' : '>';
}

static size_t bytes_of(word type)
{
    return (size_t)element_bits(type) / 8;
}

/* Such as "f4". */
static const char *code_of(word type)
{
    const char *kind = type == W_BOOL ? "b" : element_name(type);
    return text_format("%c%zu", *kind, bytes_of(type));
}

/* The header */

typedef struct {
    const char *path;
    const char *at; /* the text not yet read */
    word type;
    bool is_swapped, is_fortran;
    int rank; /* -1 until the shape is read */
    int64_t extents[HIGHEST_RANK];
} header;

static _Noreturn void refuse(const header *h, const char *reason)
{
    diag_fail(NULL, "cannot read %s: %s", h->path, reason);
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

static word type_of(const header *h, const char *code)
{
    for (word type = W_BOOL; type <= W_F64; type++)
        if (text_equal(code, code_of(type)))
            return type;
    if (text_equal(code, "u8"))
        refuse(h, "it holds uint64, which the language lacks; save it with astype('int64')");
    if (text_equal(code, "f2"))
        refuse(h, "it holds float16, which the language lacks; save it with astype('float32')");
    refuse(h,
           text_format("its dtype '%s' is not a bool, an integer, a float32 or a float64", code));
}

static void take_type(header *h)
{
    if (take(h, "["))
        refuse(h, "it holds records; save each field as an array of its own");
    const char *code = take_string(h);
    h->is_swapped = (*code == '<' || *code == '>') && *code != host_byte_order();
    h->type = type_of(h, code + (*code && strchr("<>|=", *code)));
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
    require(h, h->type != W_NONE && h->rank >= 0);
}

/* Returns the offset of the elements. */
static size_t read_header(header *h, file_content content)
{
    const uint8_t *bytes = content.bytes;
    if (content.length < LENGTH_AT || memcmp(bytes, magic, MAGIC_BYTES) != 0)
        refuse(h, "it is not a .npy file");
    int version = bytes[MAGIC_BYTES];
    if (version < 1 || version > 3)
        refuse(h, text_format("it is in version %d of the format; 1 to 3 are known", version));
    size_t start = LENGTH_AT + (version == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t i = start; i > LENGTH_AT && start <= content.length; i--)
        length = length << 8 | bytes[i - 1];
    if (start > content.length || length > content.length - start)
        refuse(h, "the file is cut short");
    h->at = text_copy((const char *)bytes + start, length);
    take_dictionary(h);
    return start + length;
}

/* The elements */

/* Done before allocating, so that a false header cannot ask for all of memory. */
static void require_elements(const header *h, size_t available_bytes)
{
    double needed = (double)bytes_of(h->type);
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

static void copy_rearranged(array *a, const header *h, const uint8_t *elements)
{
    size_t size = bytes_of(a->type);
    uint8_t *to = a->data;
    for (int64_t i = 0; i < a->count; i++) {
        const uint8_t *from =
            elements + size * (h->is_fortran ? fortran_position(a, i) : (size_t)i);
        for (size_t byte = 0; byte < size; byte++)
            *to++ = from[h->is_swapped ? size - 1 - byte : byte];
    }
}

static array *decode(const char *path, file_content content)
{
    header h = {.path = path, .rank = -1};
    size_t offset = read_header(&h, content);
    require_elements(&h, content.length - offset);
    array *a = array_new(h.type, h.rank, h.extents);
    const uint8_t *elements = (const uint8_t *)content.bytes + offset;
    if (h.is_fortran || h.is_swapped)
        copy_rearranged(a, &h, elements);
    else
        memcpy(a->data, elements, array_bytes(a));
    return a;
}

/* Writing */

static const char *header_of(const array *a)
{
    text_buffer text = {0};
    text_add_format(&text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                    bytes_of(a->type) == 1 ? '|' : host_byte_order(), code_of(a->type));
    for (int axis = 0; axis < a->rank; axis++)
        text_add_format(&text, "%s%" PRId64, axis ? ", " : "", a->extents[axis]);
    text_add(&text, a->rank == 1 ? ",), }" : "), }");
    while ((LENGTH_AT + 2 + text.length + 1) % HEADER_ALIGNMENT)
        text_add_char(&text, ' ');
    text_add_char(&text, '\n');
    return text_of(&text);
}

static uint8_t *put(uint8_t *to, const void *bytes, size_t length)
{
    memcpy(to, bytes, length);
    return to + length;
}

static file_content encode(const char *path, const array *a)
{
    (void)path;
    const char *text = header_of(a);
    size_t length = strlen(text);
    const uint8_t version_and_length[] = {1, 0, (uint8_t)length, (uint8_t)(length >> 8)};
    uint8_t *bytes = memory_allocate_bytes(LENGTH_AT + 2 + length + array_bytes(a));
    uint8_t *end = put(bytes, magic, MAGIC_BYTES);
    end = put(end, version_and_length, sizeof version_and_length);
    end = put(end, text, length);
    end = put(end, a->data, array_bytes(a));
    return (file_content){bytes, (size_t)(end - bytes)};
}

const file_format format_npy = {"npy", false, decode, encode};
