/* JPEG, through libjpeg. */
#include "formats/picture.h"

static bool recognises(file_content content)
{
    return codec_has_bytes(content, 0, "\xFF\xD8\xFF");
}

#ifndef DSLGEN_WITHOUT_JPEG

#include <stdio.h> /* jpeglib.h needs it */

#include <jerror.h>
#include <jpeglib.h>

enum {
    /* A Huffman code for a block of 8 by 8 has at least one bit. */
    MOST_PIXELS_IN_A_BYTE = 8 * 64,
    /* Each scan goes over the whole picture, and may take only a few bytes. Ten are usual. */
    MOST_SCANS = 500,
    USUAL_QUALITY = 95,
    EXIF_MARKER = JPEG_APP0 + 1,
    EXIF_NAME_BYTES = 6,
    LONGEST_MARKER = 0xFFFF
};

typedef struct {
    transfer *transfer;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    struct jpeg_decompress_struct reader;
    struct jpeg_compress_struct writer;
    struct jpeg_destination_mgr destination;
    array *picture;
    file_content input;
    text_buffer output;
    JOCTET block[4096];
} codec;

static void on_error(j_common_ptr jpeg)
{
    const codec *c = jpeg->client_data;
    if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        codec_fail_cut_short(c->transfer);
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    codec_fail(c->transfer, "%s", message);
}

/* Where data is missing or damaged, libjpeg only warns, and makes up the pixels. */
static void on_message(j_common_ptr jpeg, int level)
{
    const codec *c = jpeg->client_data;
    int code = jpeg->err->msg_code;
    if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL)
        return;
    if (code == JWRN_EXTRANEOUS_DATA) /* some cameras pad their files */
        codec_note(c->transfer, "it has stray bytes, which are skipped; it may be damaged");
    else
        on_error(jpeg);
}

static void run(codec *c, void (*work)(void *))
{
    c->reader.err = c->writer.err = jpeg_std_error(&c->errors);
    c->reader.client_data = c->writer.client_data = c;
    c->errors.error_exit = on_error;
    c->errors.emit_message = on_message;
    const char *error = diag_catch(work, c);
    jpeg_destroy_decompress(&c->reader);
    jpeg_destroy_compress(&c->writer);
    if (error)
        diag_rethrow(error);
}

/* Reading */

static void limit_scans(j_common_ptr jpeg)
{
    const codec *c = jpeg->client_data;
    if (c->reader.input_scan_number > MOST_SCANS)
        codec_fail(c->transfer, "it has more than %d scans, which is the limit", MOST_SCANS);
}

static int orientation_of(const codec *c)
{
    for (jpeg_saved_marker_ptr marker = c->reader.marker_list; marker; marker = marker->next)
        if (marker->data_length > EXIF_NAME_BYTES &&
            codec_has_bytes((file_content){marker->data, marker->data_length}, 0, "Exif"))
            return picture_exif_orientation((file_content){marker->data + EXIF_NAME_BYTES,
                                                           marker->data_length - EXIF_NAME_BYTES});
    return 1;
}

/* Adobe's programs, and all that follow them, store 255 for no ink. */
static array *from_inks(const codec *c)
{
    uint8_t *samples = c->picture->data;
    for (int64_t i = 0; i < c->picture->count; i++)
        samples[i] = (uint8_t)~samples[i];
    return picture_from_inks(c->transfer, c->picture);
}

static void read_picture(void *context)
{
    codec *c = context;
    j_decompress_ptr jpeg = &c->reader;
    jpeg_create_decompress(jpeg);
    c->progress.progress_monitor = limit_scans;
    jpeg->progress = &c->progress;
    jpeg_mem_src(jpeg, (unsigned char *)c->input.bytes, c->input.length);
    jpeg_save_markers(jpeg, EXIF_MARKER, LONGEST_MARKER);
    jpeg_read_header(jpeg, TRUE);
    int orientation = orientation_of(c);
    int64_t rows = jpeg->image_height, columns = jpeg->image_width;
    int channels = jpeg->num_components;
    codec_admit(c->transfer, picture_describe_size(rows, columns),
                (double)(rows * columns * channels), c->input.length,
                jpeg->arith_code ? UNBOUNDED_RATIO : MOST_PIXELS_IN_A_BYTE * channels);

    jpeg_start_decompress(jpeg);
    c->picture = picture_new(c->transfer, W_U8, rows, columns, jpeg->output_components);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){picture_row(c->picture, 0, jpeg->output_scanline)},
                            1);
    c->transfer->has_plain_channels = jpeg->out_color_space == JCS_UNKNOWN;
    if (jpeg->out_color_space == JCS_CMYK)
        c->picture = from_inks(c);
    jpeg_finish_decompress(jpeg);
    c->picture = picture_upright(c->transfer, c->picture, orientation);
}

static array *decode(transfer *t, file_content content)
{
    codec c = {.transfer = t, .input = content};
    run(&c, read_picture);
    return c.picture;
}

/* Writing */

static void start_block(j_compress_ptr jpeg)
{
    codec *c = jpeg->client_data;
    jpeg->dest->next_output_byte = c->block;
    jpeg->dest->free_in_buffer = sizeof c->block;
}

static boolean keep_full_block(j_compress_ptr jpeg)
{
    codec *c = jpeg->client_data;
    text_add_bytes(&c->output, (const char *)c->block, sizeof c->block);
    start_block(jpeg);
    return TRUE;
}

static void keep_last_block(j_compress_ptr jpeg)
{
    codec *c = jpeg->client_data;
    text_add_bytes(&c->output, (const char *)c->block,
                   sizeof c->block - jpeg->dest->free_in_buffer);
}

static void write_picture(void *context)
{
    codec *c = context;
    const int64_t *extents = c->picture->extents;
    if (extents[ROWS] > JPEG_MAX_DIMENSION || extents[COLUMNS] > JPEG_MAX_DIMENSION)
        codec_fail(c->transfer, "a JPEG has at most %ld pixels a side; write a .png file",
                   JPEG_MAX_DIMENSION);
    int quality = (int)codec_number(c->transfer, "quality", 1, 100, USUAL_QUALITY);
    if (!codec_setting(c->transfer, "quality"))
        codec_note(c->transfer, "JPEG keeps the values only roughly, here at quality %d", quality);

    j_compress_ptr jpeg = &c->writer;
    jpeg_create_compress(jpeg);
    c->destination = (struct jpeg_destination_mgr){.init_destination = start_block,
                                                   .empty_output_buffer = keep_full_block,
                                                   .term_destination = keep_last_block};
    jpeg->dest = &c->destination;
    jpeg->image_height = (JDIMENSION)extents[ROWS];
    jpeg->image_width = (JDIMENSION)extents[COLUMNS];
    jpeg->input_components = (int)extents[CHANNELS];
    jpeg->in_color_space = extents[CHANNELS] == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, quality, TRUE);
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1; /* full-size colour */
    jpeg_start_compress(jpeg, TRUE);
    for (int64_t row = 0; row < extents[ROWS]; row++)
        jpeg_write_scanlines(jpeg, &(JSAMPROW){picture_row(c->picture, 0, row)}, 1);
    jpeg_finish_compress(jpeg);
}

static file_content encode(transfer *t, const array *picture)
{
    codec c = {.transfer = t, .picture = (array *)picture};
    run(&c, write_picture);
    return (file_content){c.output.bytes, c.output.length};
}

#endif

const file_format format_jpeg = {
    .name = "JPEG",
    .extensions = "jpg jpeg",
    .reading_settings = "stored",
    .writing_settings = "quality=",
    .layout = LAYOUT_PICTURE,
    .recognises = recognises,
    .types = TYPE_BIT(W_U8),
    .channels = CHANNELS_BIT(1) | CHANNELS_BIT(3),
    .usual_type = W_U8,
#ifndef DSLGEN_WITHOUT_JPEG
    .decode = decode,
    .encode = encode,
#endif
    .library = "libjpeg",
    .package = "libjpeg-dev",
};
