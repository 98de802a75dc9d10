/* PNG, through libpng. */
#include "run/formats.h"

#include <png.h>
#include <string.h>

/* Deflate cannot shrink data more than this, so a header that claims more is false. */
enum { BEST_COMPRESSION = 1032, SIGNATURE_BYTES = 8 };

typedef struct {
    const char *path, *verb;
    png_structp png;
    png_infop info;
    array *picture;
    file_content input;
    size_t consumed;
    text_buffer output;
} codec;

static void on_error(png_structp png, png_const_charp message)
{
    const codec *c = png_get_error_ptr(png);
    diag_fail(NULL, "cannot %s %s: %s", c->verb, c->path, message);
}

/* libpng warns about colour profiles and text, which do not bear on the samples. */
static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void start(codec *c)
{
    c->info = png_create_info_struct(c->png);
    if (!c->info)
        diag_fail(NULL, "cannot %s %s: libpng did not start", c->verb, c->path);
    png_set_user_limits(c->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
}

/* PNG puts the high byte first. */
static void use_host_byte_order(const codec *c)
{
    const uint16_t one = 1;
    if (*(const uint8_t *)&one)
        png_set_swap(c->png);
}

static png_bytepp rows_of(const array *picture)
{
    png_bytepp rows = NEW_ARRAY(png_bytep, picture->extents[0]);
    size_t row_bytes = array_bytes(picture) / (size_t)picture->extents[0];
    for (int64_t i = 0; i < picture->extents[0]; i++)
        rows[i] = (png_bytep)picture->data + (size_t)i * row_bytes;
    return rows;
}

/* Reading */

static void take_bytes(png_structp png, png_bytep bytes, size_t length)
{
    codec *c = png_get_io_ptr(png);
    if (length > c->input.length - c->consumed)
        png_error(png, "the file is cut short");
    memcpy(bytes, (const char *)c->input.bytes + c->consumed, length);
    c->consumed += length;
}

static void refuse_false_size(const codec *c)
{
    size_t rows = png_get_image_height(c->png, c->info);
    size_t columns = png_get_image_width(c->png, c->info);
    if (png_get_rowbytes(c->png, c->info) / BEST_COMPRESSION > c->input.length / rows ||
        rows / BEST_COMPRESSION > c->input.length)
        png_error(c->png,
                  text_format("the file is too short for %zu by %zu pixels", columns, rows));
}

/* In unpacking grey samples of 1, 2 or 4 bits, libpng stretches them to 0...255. */
static void undo_stretch(array *picture, int depth, int channels)
{
    int factor = 255 / ((1 << depth) - 1);
    uint8_t *samples = picture->data;
    for (int64_t i = 0; i < picture->count; i += channels)
        samples[i] = (uint8_t)(samples[i] / factor);
}

static void read_picture(void *context)
{
    codec *c = context;
    start(c);
    png_set_read_fn(c->png, c, take_bytes);
    png_read_info(c->png, c->info);
    refuse_false_size(c);
    int depth = png_get_bit_depth(c->png, c->info);
    bool is_grey = png_get_color_type(c->png, c->info) == PNG_COLOR_TYPE_GRAY;

    png_set_expand(c->png); /* a palette becomes RGB, and a transparent colour becomes alpha */
    png_set_interlace_handling(c->png);
    use_host_byte_order(c);
    png_read_update_info(c->png, c->info);

    int channels = png_get_channels(c->png, c->info);
    int64_t extents[] = {png_get_image_height(c->png, c->info),
                         png_get_image_width(c->png, c->info), channels};
    c->picture = array_new(depth == 16 ? W_U16 : W_U8, channels == 1 ? 2 : 3, extents);
    png_read_image(c->png, rows_of(c->picture));
    png_read_end(c->png, NULL);
    if (is_grey && depth < 8)
        undo_stretch(c->picture, depth, channels);
}

static array *decode(const char *path, file_content content)
{
    if (content.length < SIGNATURE_BYTES || png_sig_cmp(content.bytes, 0, SIGNATURE_BYTES) != 0)
        diag_fail(NULL, "cannot read %s: it is not a PNG file", path);
    codec c = {.path = path, .verb = "read", .input = content};
    c.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &c, on_error, on_warning);
    const char *error = diag_catch(read_picture, &c);
    png_destroy_read_struct(&c.png, &c.info, NULL);
    if (error)
        diag_rethrow(error);
    return c.picture;
}

/* Writing */

static void give_bytes(png_structp png, png_bytep bytes, size_t length)
{
    codec *c = png_get_io_ptr(png);
    text_add_bytes(&c->output, (const char *)bytes, length);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static void write_picture(void *context)
{
    static const int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                       PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    codec *c = context;
    const array *picture = c->picture;
    start(c);
    if (picture->extents[0] > PNG_UINT_31_MAX || picture->extents[1] > PNG_UINT_31_MAX)
        png_error(c->png, "the picture is too large for PNG; write a .npy file");
    png_set_write_fn(c->png, c, give_bytes, flush_nothing);
    png_set_IHDR(c->png, c->info, (png_uint_32)picture->extents[1],
                 (png_uint_32)picture->extents[0], element_bits(picture->type),
                 colour_types[picture->rank == 2 ? 0 : picture->extents[2] - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(c->png, c->info);
    use_host_byte_order(c);
    png_write_image(c->png, rows_of(picture));
    png_write_end(c->png, NULL);
}

static file_content encode(const char *path, const array *picture)
{
    codec c = {.path = path, .verb = "write", .picture = (array *)picture};
    c.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &c, on_error, on_warning);
    const char *error = diag_catch(write_picture, &c);
    png_destroy_write_struct(&c.png, &c.info);
    if (error)
        diag_rethrow(error);
    return (file_content){c.output.bytes, c.output.length};
}

const file_format format_png = {"png", true, decode, encode};
