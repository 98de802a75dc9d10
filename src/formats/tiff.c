/* TIFF, through libtiff. Each directory is a page, apart from thumbnails and masks. */
#include "formats/picture.h"

#include "formats/samples.h"

static bool recognises(file_content content)
{
    enum { CLASSIC = 42, BIG = 43 };
    bool is_big_endian = codec_has_bytes(content, 0, "MM");
    if (content.length < 4 || !(is_big_endian || codec_has_bytes(content, 0, "II")))
        return false;
    uint64_t version = samples_unsigned((const char *)content.bytes + 2, 2, is_big_endian);
    return version == CLASSIC || version == BIG;
}

#ifndef DSLGEN_WITHOUT_TIFF

#include "formats/library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

#ifndef DSLGEN_TIFF_LIBRARY
#define DSLGEN_TIFF_LIBRARY "libtiff.so"
#endif

/* clang-format off */
#define FUNCTIONS(X) \
    X(TIFFClientOpen) X(TIFFClose) X(TIFFSetErrorHandler) X(TIFFSetWarningHandler) \
    X(TIFFSetErrorHandlerExt) X(TIFFSetWarningHandlerExt) X(TIFFGetField) \
    X(TIFFSetField) X(TIFFIsTiled) X(TIFFLastDirectory) X(TIFFReadDirectory) X(TIFFWriteDirectory) \
    X(TIFFReadEncodedStrip) X(TIFFReadEncodedTile) X(TIFFWriteScanline) X(TIFFDefaultStripSize)
/* clang-format on */

static struct {
    FUNCTIONS(LIBRARY_FIELD)
} lib;

typedef struct {
    transfer *transfer;
    memory_file file;
    TIFF *tiff;
    const char *complaint; /* libtiff's first since the last call that went well */
    array *picture;
    double claimed_bytes; /* by the pages so far */
} codec;

/* Calling libtiff */

/* Its handlers belong to the process, and not every call of them says which file it is about. */
static codec *current;

static void on_error(thandle_t handle, const char *module, const char *format, va_list arguments)
{
    (void)handle;
    (void)module;
    if (!current->complaint)
        current->complaint = text_vformat(format, arguments);
}

/* Most warnings are about tags. A decoder's means that it makes up pixels. */
static void on_warning(thandle_t handle, const char *module, const char *format, va_list arguments)
{
    if (module && (text_equal(module, "JPEGLib") || text_starts_with(module, "Fax")))
        on_error(handle, module, format, arguments);
}

static void require(codec *c, bool went_well)
{
    if (c->file.was_overrun && !c->transfer->is_writing)
        codec_fail_cut_short(c->transfer);
    if (!went_well)
        codec_fail(c->transfer, "%s", c->complaint ? c->complaint : "the file is damaged");
    c->complaint = NULL;
}

static tmsize_t on_read(thandle_t file, void *bytes, tmsize_t length)
{
    return (tmsize_t)memory_file_read(file, bytes, (size_t)length);
}

static tmsize_t on_write(thandle_t file, void *bytes, tmsize_t length)
{
    memory_file_write(file, bytes, (size_t)length);
    return length;
}

static toff_t on_seek(thandle_t file, toff_t offset, int whence)
{
    return memory_file_seek(file, offset, whence);
}

static int on_close(thandle_t file)
{
    (void)file;
    return 0;
}

static toff_t on_size(thandle_t file)
{
    return ((const memory_file *)file)->content.length;
}

static void run(codec *c, const char *mode, void (*work)(void *))
{
    void *library = library_open(c->transfer, DSLGEN_TIFF_LIBRARY);
#define FIND(name) library_find(c->transfer, library, #name, &lib.name);
    FUNCTIONS(FIND)
    lib.TIFFSetErrorHandler(NULL);
    lib.TIFFSetWarningHandler(NULL);
    lib.TIFFSetErrorHandlerExt(on_error);
    lib.TIFFSetWarningHandlerExt(on_warning);
    current = c;
    c->tiff = lib.TIFFClientOpen("TIFF", mode, &c->file, on_read, on_write, on_seek, on_close,
                                 on_size, NULL, NULL);
    const char *error = c->tiff ? diag_catch(work, c) : NULL;
    if (c->tiff)
        lib.TIFFClose(c->tiff);
    current = NULL;
    if (error)
        diag_rethrow(error);
    require(c, c->tiff);
}

static int short_tag(const codec *c, uint32_t tag, uint16_t otherwise)
{
    lib.TIFFGetField(c->tiff, tag, &otherwise);
    return otherwise;
}

static int64_t long_tag(const codec *c, uint32_t tag, uint32_t otherwise)
{
    lib.TIFFGetField(c->tiff, tag, &otherwise);
    return otherwise;
}

/* How a page is stored */

/* A block is a tile, or a strip of whole rows. It holds every channel, or one if they are in
   separate planes. Each of its rows starts at a byte. */
typedef struct {
    int64_t rows, columns, channels;
    int64_t block_rows, block_columns, block_channels;
    int bits, photometric, compression;
    bool is_tiled;
    sample_form form; /* wide enough for `bits` */
} storage;

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t round_up(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit * unit;
}

static int64_t block_row_bytes(const storage *s)
{
    return round_up(s->block_columns * s->block_channels * s->bits, 8) / 8;
}

static sample_form form_of_samples(const codec *c, int bits)
{
    static const char kinds[] = {[SAMPLEFORMAT_UINT] = 'u',
                                 [SAMPLEFORMAT_INT] = 'i',
                                 [SAMPLEFORMAT_IEEEFP] = 'f',
                                 [SAMPLEFORMAT_VOID] = 'u'};
    int format = short_tag(c, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (format >= (int)sizeof kinds)
        codec_fail(c->transfer, "it holds complex numbers; save their parts as two channels");
    sample_form form = {kinds[format], 1, samples_host_is_big_endian()};
    while (8 * form.bytes < bits)
        form.bytes *= 2;
    bool is_packed = 8 * form.bytes != bits;
    if (samples_type(form) == W_NONE || bits < 1 || (is_packed && (form.kind != 'u' || bits > 16)))
        codec_fail(c->transfer, "its samples of %d bits cannot be read; save it with 16 or 32",
                   bits);
    return form;
}

static storage storage_of_page(codec *c)
{
    storage s = {.rows = long_tag(c, TIFFTAG_IMAGELENGTH, 0),
                 .columns = long_tag(c, TIFFTAG_IMAGEWIDTH, 0),
                 .channels = short_tag(c, TIFFTAG_SAMPLESPERPIXEL, 1),
                 .bits = short_tag(c, TIFFTAG_BITSPERSAMPLE, 1),
                 .photometric = short_tag(c, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
                 .compression = short_tag(c, TIFFTAG_COMPRESSION, COMPRESSION_NONE),
                 .is_tiled = lib.TIFFIsTiled(c->tiff)};
    s.form = form_of_samples(c, s.bits);
    s.block_rows = s.is_tiled ? long_tag(c, TIFFTAG_TILELENGTH, 0)
                              : least(s.rows, long_tag(c, TIFFTAG_ROWSPERSTRIP, UINT32_MAX));
    s.block_columns = s.is_tiled ? long_tag(c, TIFFTAG_TILEWIDTH, 0) : s.columns;
    bool has_planes = short_tag(c, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    s.block_channels = has_planes ? 1 : s.channels;
    require(c, s.rows && s.columns && s.channels && s.block_rows && s.block_columns);
    if (long_tag(c, TIFFTAG_IMAGEDEPTH, 1) != 1)
        codec_fail(c->transfer, "it has a depth within one page; save a page for each slice");
    if (s.photometric == PHOTOMETRIC_YCBCR && s.compression == COMPRESSION_JPEG && !has_planes) {
        require(c, lib.TIFFSetField(c->tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB));
        s.photometric = PHOTOMETRIC_RGB;
    }
    return s;
}

static int best_ratio_of(int compression)
{
    switch (compression) {
    case COMPRESSION_NONE: return 1;
    case COMPRESSION_PACKBITS: return 128 / 2;
    case COMPRESSION_LZW: return 4096 * 8 / 12;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE: return DEFLATE_BEST_RATIO;
    default: return UNBOUNDED_RATIO;
    }
}

/* Pages may share their data, so it is their total that is held against the file's length. */
static void admit_page(codec *c, const storage *s)
{
    const char *size = picture_describe_size(s->rows, s->columns);
    double rows = (double)(s->is_tiled ? round_up(s->rows, s->block_rows) : s->rows);
    double samples = rows * (double)round_up(s->columns, s->block_columns) * (double)s->channels;
    size_t stored = c->file.content.length;
    codec_admit(c->transfer, size, samples * s->bits / 8, stored, best_ratio_of(s->compression));
    c->claimed_bytes += samples * s->form.bytes;
    codec_admit(c->transfer, size, c->claimed_bytes, stored, UNBOUNDED_RATIO);
    codec_require_memory(c->transfer, c->claimed_bytes);
}

/* Samples */

static int64_t packed_sample(const uint8_t *row, int64_t index, int bits)
{
    int64_t sample = 0;
    for (int64_t bit = index * bits; bit < (index + 1) * bits; bit++)
        sample = sample << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    return sample;
}

/* The samples of one plane go a pixel apart. */
static void place_row(const codec *c, const storage *s, array *page, const uint8_t *row,
                      int64_t position, int64_t count)
{
    int64_t step = s->channels / s->block_channels;
    if (s->bits != 8 * s->form.bytes)
        for (int64_t i = 0; i < count; i++)
            array_set(page, position + i * step, (scalar){packed_sample(row, i, s->bits)});
    else if (step == 1)
        samples_unpack(c->transfer, page, position, count, row, s->form);
    else
        for (int64_t i = 0; i < count; i++)
            samples_unpack(c->transfer, page, position + i * step, 1, row + i * s->form.bytes,
                           s->form);
}

static void read_block(codec *c, const storage *s, uint32_t index, uint8_t *block, int64_t rows)
{
    tmsize_t size = block_row_bytes(s) * (s->is_tiled ? s->block_rows : rows);
    tmsize_t found = s->is_tiled ? lib.TIFFReadEncodedTile(c->tiff, index, block, size)
                                 : lib.TIFFReadEncodedStrip(c->tiff, index, block, size);
    require(c, found == size && !c->complaint);
}

static array *read_samples(codec *c, const storage *s)
{
    array *page = picture_new(c->transfer, samples_type(s->form), s->rows, s->columns, s->channels);
    uint8_t *block = memory_allocate_bytes((size_t)(block_row_bytes(s) * s->block_rows));
    uint32_t index = 0;
    for (int64_t channel = 0; channel < s->channels; channel += s->block_channels) {
        for (int64_t top = 0; top < s->rows; top += s->block_rows) {
            for (int64_t left = 0; left < s->columns; left += s->block_columns) {
                int64_t rows = least(s->block_rows, s->rows - top);
                read_block(c, s, index++, block, rows);
                for (int64_t row = 0; row < rows; row++)
                    place_row(c, s, page, block + row * block_row_bytes(s),
                              ((top + row) * s->columns + left) * s->channels + channel,
                              least(s->block_columns, s->columns - left) * s->block_channels);
            }
        }
    }
    return page;
}

/* Colours */

/* Entries have 16 bits, but nearly always stand for 8: times 257, times 256, or by an old mistake
   as they are. Returns the shift that gives those 8. */
static int palette_shift(const codec *c, uint16_t *const *palette, int bits)
{
    bool is_small = true, is_exact = true;
    for (int64_t i = 0; i < (int64_t)3 << bits; i++) {
        int entry = palette[i % 3][i / 3];
        is_small &= entry <= UINT8_MAX;
        is_exact &= entry % 257 == 0 || entry % 256 == 0;
    }
    if (!is_small && !is_exact)
        codec_note(c->transfer, "its palette's colours are cut from 16 bits to 8");
    return is_small ? 0 : 8;
}

static array *through_palette(codec *c, const storage *s, array *page)
{
    uint16_t *palette[3];
    require(c, s->form.kind == 'u' && s->bits <= 16 &&
                   lib.TIFFGetField(c->tiff, TIFFTAG_COLORMAP, palette, palette + 1, palette + 2));
    int shift = palette_shift(c, palette, s->bits);
    int64_t channels = s->channels > 1 ? 4 : 3;
    array *colours = picture_new(c->transfer, W_U8, s->rows, s->columns, channels);
    for (int64_t i = 0; i < colours->count; i++) {
        int64_t first = i / channels * s->channels, channel = i % channels;
        int64_t sample = array_get(page, first + (channel == 3)).integer;
        array_set(colours, i,
                  (scalar){channel < 3 ? palette[channel][sample] >> shift
                                       : sample * UINT8_MAX / ((1 << s->bits) - 1)});
    }
    return colours;
}

static array *interpreted(codec *c, const storage *s, array *page)
{
    transfer *t = c->transfer;
    bool is_whole = s->form.kind == 'u' && s->bits <= 32, is_stored = codec_setting(t, "stored");
    int64_t white = is_whole ? ((int64_t)1 << s->bits) - 1 : 0;
    if (s->photometric == PHOTOMETRIC_PALETTE)
        return is_stored ? page : through_palette(c, s, page);
    t->white = white;
    if (s->photometric == PHOTOMETRIC_SEPARATED && s->channels >= 4 && is_whole &&
        (s->bits == 8 || s->bits == 16))
        return picture_from_inks(t, page);
    if (s->photometric == PHOTOMETRIC_MINISWHITE && is_whole)
        picture_invert(t, page, white);
    else if (s->photometric == PHOTOMETRIC_MINISWHITE)
        codec_note(t, "it asks that 0 be shown as white, but is read as it is stored");
    else if (s->photometric != PHOTOMETRIC_MINISBLACK && s->photometric != PHOTOMETRIC_RGB) {
        codec_note(t, "its channels are not grey or RGB, and are read as they are stored");
        t->has_plain_channels = true;
    }
    return page;
}

/* Reading */

static array *read_page(codec *c)
{
    storage s = storage_of_page(c);
    if (s.photometric == PHOTOMETRIC_YCBCR || s.photometric == PHOTOMETRIC_LOGL ||
        s.photometric == PHOTOMETRIC_LOGLUV)
        codec_fail(c->transfer, "its colours are in YCbCr or LogLuv; save it as grey or RGB");
    admit_page(c, &s);
    array *page = interpreted(c, &s, read_samples(c, &s));
    return picture_upright(c->transfer, page, short_tag(c, TIFFTAG_ORIENTATION, 1));
}

/* ImageJ counts the pages in a description. Past 4 GB, it gives only the first a directory. */
static long imagej_pages(const codec *c)
{
    const char *text = "";
    lib.TIFFGetField(c->tiff, TIFFTAG_IMAGEDESCRIPTION, &text);
    const char *count = text_starts_with(text, "ImageJ=") ? strstr(text, "\nimages=") : NULL;
    return count ? strtol(count + strlen("\nimages="), NULL, 10) : 0;
}

static void read_pages(void *context)
{
    codec *c = context;
    picture_pages pages = {0};
    int64_t total = 0;
    long promised = imagej_pages(c);
    for (;;) {
        bool is_page =
            !(long_tag(c, TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
        if (!is_page)
            codec_note(c->transfer, "its thumbnails and masks are ignored");
        else if (picture_wants_page(c->transfer, ++total))
            PUSH(pages, read_page(c));
        if (lib.TIFFLastDirectory(c->tiff))
            break;
        require(c, lib.TIFFReadDirectory(c->tiff));
    }
    if (!total)
        codec_fail(c->transfer, "it holds only thumbnails or masks");
    if (total < promised && !codec_setting(c->transfer, "page"))
        codec_fail(c->transfer,
                   "ImageJ counts %ld pages in it, but not all are stored as TIFF pages; save it "
                   "as BigTIFF, or read one, as in %s",
                   promised, codec_spelled_with(c->transfer, "page=1"));
    c->picture = picture_stack(c->transfer, &pages, total);
}

static array *decode(transfer *t, file_content content)
{
    codec c = {.transfer = t, .file.content = content};
    run(&c, "rmc", read_pages); /* no mapping, and strips as they are */
    return c.picture;
}

/* Writing */

static void set_tag(codec *c, uint32_t tag, int64_t value)
{
    require(c, value <= UINT32_MAX && lib.TIFFSetField(c->tiff, tag, (uint32_t)value));
}

static void describe_page(codec *c)
{
    word type = c->picture->type;
    int64_t channels = c->picture->extents[CHANNELS];
    if (channels > UINT16_MAX)
        codec_fail(c->transfer, "a TIFF has at most %d channels; write a .npy file", UINT16_MAX);
    int colours = channels == 3 || channels == 4 ? 3 : 1;
    set_tag(c, TIFFTAG_IMAGELENGTH, c->picture->extents[ROWS]);
    set_tag(c, TIFFTAG_IMAGEWIDTH, c->picture->extents[COLUMNS]);
    set_tag(c, TIFFTAG_SAMPLESPERPIXEL, channels);
    set_tag(c, TIFFTAG_BITSPERSAMPLE, element_bits(type));
    set_tag(c, TIFFTAG_SAMPLEFORMAT,
            element_is_float(type)    ? SAMPLEFORMAT_IEEEFP
            : element_is_signed(type) ? SAMPLEFORMAT_INT
                                      : SAMPLEFORMAT_UINT);
    set_tag(c, TIFFTAG_PHOTOMETRIC, colours == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    set_tag(c, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set_tag(c, TIFFTAG_ROWSPERSTRIP, lib.TIFFDefaultStripSize(c->tiff, 0));
    if (channels > colours) {
        uint16_t *extra = NEW_ARRAY(uint16_t, channels);
        extra[0] = channels <= 4 ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
        require(c, lib.TIFFSetField(c->tiff, TIFFTAG_EXTRASAMPLES, (int)channels - colours, extra));
    }
}

static void write_pages(void *context)
{
    codec *c = context;
    for (int64_t page = 0; page < c->picture->extents[PAGES]; page++) {
        describe_page(c);
        for (uint32_t row = 0; row < c->picture->extents[ROWS]; row++)
            require(c,
                    lib.TIFFWriteScanline(c->tiff, picture_row(c->picture, page, row), row, 0) > 0);
        require(c, lib.TIFFWriteDirectory(c->tiff));
    }
}

/* Uncompressed, which every program reads. Offsets past 32 bits need BigTIFF. */
static file_content encode(transfer *t, const array *picture)
{
    enum { ROOM_FOR_A_DIRECTORY = 1024 };
    double bytes = 1.01 * (double)array_bytes(picture) +
                   (double)picture->extents[PAGES] * ROOM_FOR_A_DIRECTORY;
    codec c = {.transfer = t, .picture = (array *)picture};
    run(&c, bytes > UINT32_MAX ? "w8" : "w", write_pages);
    return c.file.content;
}

#endif

const file_format format_tiff = {
    .name = "TIFF",
    .extensions = "tif tiff",
    .reading_settings = "stored page= pages",
    .writing_settings = "pages",
    .layout = LAYOUT_PICTURE,
    .recognises = recognises,
    .types = ~TYPE_BIT(W_BOOL),
    .usual_type = W_U8,
    .has_pages = true,
#ifndef DSLGEN_WITHOUT_TIFF
    .decode = decode,
    .encode = encode,
#endif
    .library = "libtiff",
    .package = "libtiff-dev",
};
