/* PNG, through libpng. */
#include "formats/picture.h"

static bool recognises(file_content content)
{
    return codec_has_bytes(content, 0, "\x89PNG");
}

#ifndef DSLGEN_WITHOUT_PNG

#include "formats/samples.h"

#include <png.h>
#include <string.h>

typedef struct {
    transfer *transfer;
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
    codec_fail(c->transfer, "%s", message);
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
        codec_fail(c->transfer, "libpng did not start");
    png_set_user_limits(c->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
}

/* PNG puts the high byte first. */
static void use_host_byte_order(const codec *c)
{
    if (!samples_host_is_big_endian())
        png_set_swap(c->png);
}

static png_bytepp rows_of(const array *picture)
{
    png_bytepp rows = NEW_ARRAY(png_bytep, picture->extents[ROWS]);
    for (int64_t i = 0; i < picture->extents[ROWS]; i++)
        rows[i] = picture_row(picture, 0, i);
    return rows;
}

/* Reading */

static void take_bytes(png_structp png, png_bytep bytes, size_t length)
{
    codec *c = png_get_io_ptr(png);
    if (length > c->input.length - c->consumed)
        codec_fail_cut_short(c->transfer);
    memcpy(bytes, (const char *)c->input.bytes + c->consumed, length);
    c->consumed += length;
}

/* In unpacking grey samples of 1, 2 or 4 bits, libpng stretches them to 0...255. */
static void undo_stretch(array *picture, int depth)
{
    int factor = 255 / ((1 << depth) - 1);
    uint8_t *samples = picture->data;
    for (int64_t i = 0; i < picture->count; i += picture->extents[CHANNELS])
        samples[i] = (uint8_t)(samples[i] / factor);
}

static int orientation_of(const codec *c)
{
    png_uint_32 length = 0;
    png_bytep exif = NULL;
#ifdef PNG_eXIf_SUPPORTED
    png_get_eXIf_1(c->png, c->info, &length, &exif);
#endif
    return picture_exif_orientation((file_content){exif, length});
}

static void read_picture(void *context)
{
    codec *c = context;
    transfer *t = c->transfer;
    start(c);
    png_set_read_fn(c->png, c, take_bytes);
    png_set_chunk_malloc_max(c->png, c->input.length);
    png_read_info(c->png, c->info);
    int64_t rows = png_get_image_height(c->png, c->info);
    int64_t columns = png_get_image_width(c->png, c->info);
    codec_admit(t, picture_describe_size(rows, columns),
                (double)rows * (double)(png_get_rowbytes(c->png, c->info) + 1), c->input.length,
                DEFLATE_BEST_RATIO);
    int depth = png_get_bit_depth(c->png, c->info);
    bool is_shallow_grey = png_get_color_type(c->png, c->info) == PNG_COLOR_TYPE_GRAY && depth < 8;
    bool expands = !codec_setting(t, "stored");

    if (expands)
        png_set_expand(c->png); /* a palette becomes RGB, and a transparent colour becomes alpha */
    else
        png_set_packing(c->png);
    png_set_interlace_handling(c->png);
    use_host_byte_order(c);
    png_read_update_info(c->png, c->info);

    codec_admit(t, picture_describe_size(rows, columns),
                (double)rows * (double)png_get_rowbytes(c->png, c->info), c->input.length,
                UNBOUNDED_RATIO); /* a bit may now be four bytes */
    c->picture = picture_new(t, depth == 16 ? W_U16 : W_U8, rows, columns,
                             png_get_channels(c->png, c->info));
    png_read_image(c->png, rows_of(c->picture));
    png_read_end(c->png, c->info);
    if (is_shallow_grey)
        t->white = (1 << depth) - 1;
    if (is_shallow_grey && expands)
        undo_stretch(c->picture, depth);
    c->picture = picture_upright(t, c->picture, orientation_of(c));
}

static array *decode(transfer *t, file_content content)
{
    codec c = {.transfer = t, .input = content};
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
    if (picture->extents[ROWS] > PNG_UINT_31_MAX || picture->extents[COLUMNS] > PNG_UINT_31_MAX)
        png_error(c->png, "the picture is too large for PNG; write a .npy file");
    png_set_write_fn(c->png, c, give_bytes, flush_nothing);
    png_set_IHDR(c->png, c->info, (png_uint_32)picture->extents[COLUMNS],
                 (png_uint_32)picture->extents[ROWS], element_bits(picture->type),
                 colour_types[picture->extents[CHANNELS] - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(c->png, c->info);
    use_host_byte_order(c);
    png_write_image(c->png, rows_of(picture));
    png_write_end(c->png, NULL);
}

static file_content encode(transfer *t, const array *picture)
{
    codec c = {.transfer = t, .picture = (array *)picture};
    c.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &c, on_error, on_warning);
    const char *error = diag_catch(write_picture, &c);
    png_destroy_write_struct(&c.png, &c.info);
    if (error)
        diag_rethrow(error);
    return (file_content){c.output.bytes, c.output.length};
}

#endif

const file_format format_png = {
    .name = "PNG",
    .extensions = "png",
    .reading_settings = "stored",
    .layout = LAYOUT_PICTURE,
    .recognises = recognises,
    .types = TYPE_BIT(W_U8) | TYPE_BIT(W_U16),
    .channels = CHANNELS_BIT(1) | CHANNELS_BIT(2) | CHANNELS_BIT(3) | CHANNELS_BIT(4),
    .usual_type = W_U8,
#ifndef DSLGEN_WITHOUT_PNG
    .decode = decode,
    .encode = encode,
#endif
    .library = "libpng",
    .package = "libpng-dev",
};
