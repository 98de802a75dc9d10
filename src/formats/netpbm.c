/* The Netpbm formats: PBM, PGM and PPM, as text (P1 to P3) or binary (P4 to P6); PAM (P7); and PFM
   (Pf and PF), which holds floats with the last row first. Pictures one after another are pages. */
#include "formats/picture.h"

#include "formats/samples.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { END = -1, LONGEST_WORD = 64 };

typedef struct {
    transfer *transfer;
    const uint8_t *start, *at, *end;
} cursor;

typedef struct {
    char kind; /* what follows the P */
    int64_t rows, columns, channels, white;
    bool is_big_endian, has_inks;
} header;

/* Editors on Windows put a byte-order mark before text. */
static size_t mark_length(file_content content)
{
    return codec_has_bytes(content, 0, "\xEF\xBB\xBF") ? 3 : 0;
}

static bool starts_picture(const uint8_t *at, size_t left)
{
    return left >= 3 && at[0] == 'P' && at[1] && strchr("1234567fF", at[1]) &&
           (isspace(at[2]) || at[2] == '#');
}

static bool recognises(file_content content)
{
    size_t mark = mark_length(content);
    return starts_picture((const uint8_t *)content.bytes + mark, content.length - mark);
}

static bool is_kind(const header *h, const char *kinds)
{
    return strchr(kinds, h->kind);
}

/* Words */

static int peek(const cursor *c)
{
    return c->at < c->end ? *c->at : END;
}

static size_t bytes_left(const cursor *c)
{
    return (size_t)(c->end - c->at);
}

static _Noreturn void expected(const cursor *c, const char *what)
{
    if (peek(c) == END)
        codec_fail_cut_short(c->transfer);
    int64_t line = 1;
    for (const uint8_t *at = c->start; at < c->at; at++)
        line += *at == '\n';
    codec_fail(c->transfer, "line %" PRId64 ": expected %s", line, what);
}

static void skip_line(cursor *c)
{
    while (peek(c) != END && peek(c) != '\n' && peek(c) != '\r')
        c->at++;
}

static void skip_space(cursor *c)
{
    while (isspace(peek(c)) || peek(c) == '#') {
        if (*c->at++ == '#')
            skip_line(c);
    }
}

static bool is_at_word_end(const cursor *c)
{
    return peek(c) == END || peek(c) == '#' || isspace(peek(c));
}

static const char *take_word(cursor *c)
{
    skip_space(c);
    const uint8_t *start = c->at;
    while (!is_at_word_end(c) && c->at - start < LONGEST_WORD)
        c->at++;
    return text_copy((const char *)start, (size_t)(c->at - start));
}

static int64_t take_number(cursor *c, const char *what, int64_t low, int64_t high)
{
    skip_space(c);
    const uint8_t *start = c->at;
    int64_t number = 0;
    while (isdigit(peek(c)) && number <= high)
        number = 10 * number + (*c->at++ - '0');
    if (c->at == start || number < low || number > high || !is_at_word_end(c)) {
        c->at = start;
        expected(c, text_format("%s from %" PRId64 " to %" PRId64, what, low, high));
    }
    return number;
}

/* Headers */

static void take_pam_fields(cursor *c, header *h)
{
    for (const char *key; !text_equal(key = take_word(c), "ENDHDR");) {
        if (text_equal(key, "WIDTH"))
            h->columns = take_number(c, "a width", 1, INT32_MAX);
        else if (text_equal(key, "HEIGHT"))
            h->rows = take_number(c, "a height", 1, INT32_MAX);
        else if (text_equal(key, "DEPTH"))
            h->channels = take_number(c, "a depth", 1, INT32_MAX);
        else if (text_equal(key, "MAXVAL"))
            h->white = take_number(c, "a maxval", 1, UINT16_MAX);
        else if (text_equal(key, "TUPLTYPE")) {
            h->has_inks = codec_has_bytes((file_content){c->at, bytes_left(c)}, 1, "CMYK");
            skip_line(c);
        } else
            expected(c, "WIDTH, HEIGHT, DEPTH, MAXVAL, TUPLTYPE or ENDHDR");
    }
    if (!h->columns || !h->rows || !h->channels || !h->white)
        expected(c, "WIDTH, HEIGHT, DEPTH and MAXVAL before ENDHDR");
}

/* Its sign is the byte order. Programs do not agree on what its size means. */
static void take_scale(cursor *c, header *h)
{
    char *end;
    double scale = strtod(take_word(c), &end);
    if (*end || !isnormal(scale))
        expected(c, "a scale such as -1.0");
    if (fabs(scale) != 1)
        codec_note(c->transfer, "the scale in its header is not applied");
    h->is_big_endian = scale > 0;
}

static header take_header(cursor *c)
{
    header h = {.kind = (char)c->at[1], .is_big_endian = true};
    c->at += 2;
    if (is_kind(&h, "7")) {
        take_pam_fields(c, &h);
        return h;
    }
    h.channels = is_kind(&h, "36F") ? 3 : 1;
    h.columns = take_number(c, "a width", 1, INT32_MAX);
    h.rows = take_number(c, "a height", 1, INT32_MAX);
    if (is_kind(&h, "fF"))
        take_scale(c, &h);
    else
        h.white = is_kind(&h, "14") ? 1 : take_number(c, "a maxval", 1, UINT16_MAX);
    return h;
}

/* Samples */

static word type_of(const header *h)
{
    return is_kind(h, "fF") ? W_F32 : h->white > UINT8_MAX ? W_U16 : W_U8;
}

/* For text, the least that it can be. */
static double row_bytes(const header *h)
{
    double samples = (double)h->columns * (double)h->channels;
    if (is_kind(h, "123"))
        return samples;
    return is_kind(h, "4") ? ceil(samples / 8) : samples * element_bits(type_of(h)) / 8;
}

/* One white character ends the header of binary samples, any of which may look like another. So
   CR LF counts as one only where the first line ends so too, or the length proves it. */
static void skip_end_of_header(cursor *c, const header *h)
{
    if (peek(c) == '#')
        skip_line(c);
    if (!isspace(peek(c)))
        expected(c, "the end of the line");
    file_content rest = {c->at, bytes_left(c)}, whole = {c->start, (size_t)(c->end - c->start)};
    bool is_pair = codec_has_bytes(rest, 0, "\r\n") &&
                   (codec_has_bytes(whole, 2, "\r\n") ||
                    (double)rest.length == 2 + row_bytes(h) * (double)h->rows);
    c->at += is_pair ? 2 : 1;
}

static int64_t take_bit(cursor *c)
{
    skip_space(c);
    if (peek(c) != '0' && peek(c) != '1')
        expected(c, "0 or 1");
    return *c->at++ - '0';
}

static void take_text(cursor *c, const header *h, array *page)
{
    int64_t sample = 0;
    for (int64_t i = 0; i < page->count; i++) {
        sample = is_kind(h, "1") ? take_bit(c) : take_number(c, "a sample", 0, h->white);
        array_set(page, i, (scalar){sample});
    }
    if (peek(c) == END && sample > 0 && 10 * sample <= h->white)
        codec_fail(c->transfer, "the file may be cut short inside its last number; if it is whole, "
                                "end its last line");
}

static void take_binary(cursor *c, const header *h, array *page)
{
    int64_t count = h->columns * h->channels;
    for (int64_t row = 0; row < h->rows; row++, c->at += (size_t)row_bytes(h)) {
        int64_t first = (is_kind(h, "fF") ? h->rows - 1 - row : row) * count;
        if (is_kind(h, "4"))
            for (int64_t i = 0; i < count; i++)
                array_set(page, first + i, (scalar){c->at[i / 8] >> (7 - i % 8) & 1});
        else
            samples_unpack(c->transfer, page, first, count, c->at,
                           samples_form_of(page->type, h->is_big_endian));
    }
    for (int64_t i = 0; h->white && i < page->count; i++)
        if (array_get(page, i).integer > h->white)
            codec_fail(c->transfer, "it holds %" PRId64 ", which is above its maxval of %" PRId64,
                       array_get(page, i).integer, h->white);
}

static array *take_page(cursor *c)
{
    transfer *t = c->transfer;
    header h = take_header(c);
    bool is_text = is_kind(&h, "123");
    if (!is_text)
        skip_end_of_header(c, &h);
    codec_admit(t, picture_describe_size(h.rows, h.columns), row_bytes(&h) * (double)h.rows,
                bytes_left(c), 1);
    array *page = picture_new(t, type_of(&h), h.rows, h.columns, h.channels);
    (is_text ? take_text : take_binary)(c, &h, page);
    t->white = h.white > t->white ? h.white : t->white;
    t->has_plain_channels |= h.has_inks;
    if (is_kind(&h, "14"))
        picture_invert(t, page, 1);
    return page;
}

static array *decode(transfer *t, file_content content)
{
    const uint8_t *bytes = content.bytes;
    cursor c = {t, bytes, bytes + mark_length(content), bytes + content.length};
    picture_pages pages = {0};
    int64_t total = 0;
    for (; peek(&c) != END; skip_space(&c)) {
        if (!starts_picture(c.at, bytes_left(&c)))
            codec_fail(t, "more follows the samples that its header counts");
        array *page = take_page(&c);
        if (picture_wants_page(t, ++total))
            PUSH(pages, page);
    }
    return picture_stack(t, &pages, total);
}

/* Writing */

static void add_header(text_buffer *output, const header *h)
{
    static const char *const names[] = {"GRAYSCALE", "GRAYSCALE_ALPHA", "RGB", "RGB_ALPHA"};
    if (!is_kind(h, "7")) {
        text_add_format(output, "P%c\n%" PRId64 " %" PRId64 "\n", h->kind, h->columns, h->rows);
        if (!is_kind(h, "4"))
            text_add(output, h->white ? text_format("%" PRId64 "\n", h->white) : "-1.0\n");
        return;
    }
    text_add_format(output,
                    "P7\nWIDTH %" PRId64 "\nHEIGHT %" PRId64 "\nDEPTH %" PRId64 "\nMAXVAL %" PRId64
                    "\n",
                    h->columns, h->rows, h->channels, h->white);
    if (h->channels <= 4)
        text_add_format(output, "TUPLTYPE %s\n", names[h->channels - 1]);
    text_add(output, "ENDHDR\n");
}

/* A set bit is black. */
static void add_bits(text_buffer *output, const array *picture, int64_t first, int64_t count)
{
    for (int64_t i = 0; i < count; i += 8) {
        int byte = 0;
        for (int64_t bit = i; bit < i + 8; bit++)
            byte = byte << 1 | (bit < count && !array_get(picture, first + bit).integer);
        text_add_char(output, (char)byte);
    }
}

static file_content encode(transfer *t, const array *picture)
{
    bool is_float = picture->type == W_F32;
    header h = {.rows = picture->extents[ROWS],
                .columns = picture->extents[COLUMNS],
                .channels = picture->extents[CHANNELS],
                .white = is_float ? 0 : element_greatest(picture->type)};
    h.kind = *(t->file.format == &format_pam ? "7"
               : picture->type == W_BOOL     ? "4"
               : h.channels == 1             ? (is_float ? "f" : "5")
                                             : (is_float ? "F" : "6"));
    text_buffer output = {0};
    add_header(&output, &h);
    int64_t count = h.columns * h.channels;
    for (int64_t row = 0; row < h.rows; row++) {
        int64_t first = (is_float ? h.rows - 1 - row : row) * count;
        if (is_kind(&h, "4"))
            add_bits(&output, picture, first, count);
        else
            samples_append(&output, picture, first, count, !is_float);
    }
    return (file_content){output.bytes, output.length};
}

/* The extension matters only in writing. */
#define NETPBM(extension, usual, other, channel_set)                                               \
    {                                                                                              \
        .name = "Netpbm", .extensions = extension,                                                 \
        .reading_settings = "stored page=", .layout = LAYOUT_PICTURE, .recognises = recognises,    \
        .types = TYPE_BIT(usual) | TYPE_BIT(other), .channels = channel_set, .usual_type = usual,  \
        .decode = decode, .encode = encode                                                         \
    }

const file_format format_pbm = NETPBM("pbm", W_BOOL, W_BOOL, CHANNELS_BIT(1));
const file_format format_pgm = NETPBM("pgm", W_U8, W_U16, CHANNELS_BIT(1));
const file_format format_ppm = NETPBM("ppm", W_U8, W_U16, CHANNELS_BIT(3));
const file_format format_pnm = NETPBM("pnm", W_U8, W_U16, CHANNELS_BIT(1) | CHANNELS_BIT(3));
const file_format format_pam = NETPBM("pam", W_U8, W_U16, 0);
const file_format format_pfm = NETPBM("pfm", W_F32, W_F32, CHANNELS_BIT(1) | CHANNELS_BIT(3));
