/* WAV, through libsndfile. */
#include "formats/codec.h"

static bool recognises(file_content content)
{
    return codec_has_bytes(content, 8, "WAVE") &&
           (codec_has_bytes(content, 0, "RIFF") || codec_has_bytes(content, 0, "RIFX") ||
            codec_has_bytes(content, 0, "RF64"));
}

#ifndef DSLGEN_WITHOUT_SNDFILE

#include "formats/library.h"
#include "formats/samples.h"

#include <inttypes.h>
#include <math.h>
#include <sndfile.h>

#ifndef DSLGEN_SNDFILE_LIBRARY
#define DSLGEN_SNDFILE_LIBRARY "libsndfile.so"
#endif

/* clang-format off */
#define FUNCTIONS(X) \
    X(sf_open_virtual) X(sf_close) X(sf_strerror) X(sf_command) X(sf_read_double) X(sf_write_double)
/* clang-format on */

static struct {
    FUNCTIONS(LIBRARY_FIELD)
} lib;

enum {
    USUAL_RATE = 44100,
    MOST_CHANNELS = 1024,
    BLOCK_SAMPLES = 4 * MOST_CHANNELS,
    MOST_SAMPLES_IN_A_BYTE = 256 /* MP3 at its lowest rate has 48 */
};

/* How samples are stored. Every one of these is exact as a double. */
typedef struct {
    int subtype;
    word type;
    int bits, silence;
} encoding;

/* The first also stands for the compressed ones, such as A-law. */
static const encoding encodings[] = {
    {SF_FORMAT_PCM_16, W_I16, 16, 0}, {SF_FORMAT_PCM_U8, W_U8, 8, 128},
    {SF_FORMAT_PCM_32, W_I32, 32, 0}, {SF_FORMAT_PCM_24, W_I32, 24, 0},
    {SF_FORMAT_FLOAT, W_F32, 32, 0},  {SF_FORMAT_DOUBLE, W_F64, 64, 0}};
enum { ENCODING_COUNT = sizeof encodings / sizeof *encodings };

/* The distance from silence to the loudest sample. */
static double full_scale(const encoding *e)
{
    return element_is_float(e->type) ? 1 : ldexp(1, e->bits - 1);
}

/* Calling libsndfile */

typedef struct {
    transfer *transfer;
    memory_file file;
    SNDFILE *sound;
    SF_INFO info;
    const encoding *encoding;
    array *samples;
} codec;

static sf_count_t on_size(void *file)
{
    return (sf_count_t)((const memory_file *)file)->content.length;
}

static sf_count_t on_seek(sf_count_t offset, int whence, void *file)
{
    return (sf_count_t)memory_file_seek(file, (uint64_t)offset, whence);
}

static sf_count_t on_read(void *bytes, sf_count_t length, void *file)
{
    return (sf_count_t)memory_file_read(file, bytes, (size_t)length);
}

static sf_count_t on_write(const void *bytes, sf_count_t length, void *file)
{
    memory_file_write(file, bytes, (size_t)length);
    return length;
}

static sf_count_t on_tell(void *file)
{
    return (sf_count_t)((const memory_file *)file)->position;
}

static void run(codec *c, int mode, void (*work)(void *))
{
    void *library = library_open(c->transfer, DSLGEN_SNDFILE_LIBRARY);
#define FIND(name) library_find(c->transfer, library, #name, &lib.name);
    FUNCTIONS(FIND)
    SF_VIRTUAL_IO calls = {on_size, on_seek, on_read, on_write, on_tell};
    c->sound = lib.sf_open_virtual(&calls, mode, &c->info, &c->file);
    if (!c->sound)
        codec_fail(c->transfer, "%s", lib.sf_strerror(NULL));
    const char *error = diag_catch(work, c);
    lib.sf_close(c->sound);
    if (error)
        diag_rethrow(error);
}

/* Whole frames, from `position` on. */
static int64_t block_length(const codec *c, int64_t position)
{
    int64_t most = BLOCK_SAMPLES - BLOCK_SAMPLES % c->info.channels;
    return c->samples->count - position < most ? c->samples->count - position : most;
}

/* Reading */

/* A program that writes to a pipe cannot go back, and leaves a length of about 2 or 4 GB. */
static bool is_unknown_length(uint64_t length)
{
    return length == UINT32_MAX || (length >= 0x7FFF0000 && length <= 0x80000100);
}

/* libsndfile reads as much as there is, so the lengths of the whole and of its samples are checked
   here. Each chunk is a name, a length, and that many bytes, padded to an even number. */
static void require_whole(transfer *t, file_content content)
{
    enum { CHUNK_HEADER = 8, FIRST_CHUNK = 12, RF64_LENGTH_AT = 20 };
    const char *bytes = content.bytes;
    if (content.length < RF64_LENGTH_AT + 8)
        codec_fail_cut_short(t);
    bool is_big = codec_has_bytes(content, 0, "RIFX"),
         is_long = codec_has_bytes(content, 0, "RF64");
    uint64_t length = is_long ? samples_unsigned(bytes + RF64_LENGTH_AT, 8, false)
                              : samples_unsigned(bytes + 4, 4, is_big);
    if (length > content.length - CHUNK_HEADER) {
        if (is_long || !is_unknown_length(length))
            codec_fail_cut_short(t);
        codec_note(t, "its header gives no length, so it cannot be known to be whole");
        return;
    }
    for (uint64_t at = FIRST_CHUNK; !is_long && at + CHUNK_HEADER <= content.length;) {
        length = samples_unsigned(bytes + at + 4, 4, is_big);
        if (codec_has_bytes(content, at, "data") && at + CHUNK_HEADER + length > content.length)
            codec_fail_cut_short(t);
        at += CHUNK_HEADER + length + length % 2;
    }
}

static const encoding *encoding_found(const codec *c)
{
    for (int i = 0; i < ENCODING_COUNT; i++)
        if (encodings[i].subtype == (c->info.format & SF_FORMAT_SUBMASK))
            return &encodings[i];
    return encodings;
}

/* libsndfile gives every encoding from -1 to 1, by a power of two, so no bit is lost. */
static void read_samples(void *context)
{
    codec *c = context;
    transfer *t = c->transfer;
    const encoding *e = c->encoding = encoding_found(c);
    codec_admit(t, text_format("%" PRId64 " frames", (int64_t)c->info.frames),
                (double)c->info.frames * c->info.channels, c->file.content.length,
                MOST_SAMPLES_IN_A_BYTE);
    bool is_scaled = codec_setting(t, "scaled") && !element_is_float(e->type);
    word type = !is_scaled ? e->type : t->declared->type == W_F32 ? W_F32 : W_F64;
    c->samples = codec_new_array(t, type, 2, (int64_t[]){c->info.frames, c->info.channels});
    double block[BLOCK_SAMPLES];
    for (int64_t at = 0, length; at < c->samples->count; at += length) {
        length = block_length(c, at);
        if (lib.sf_read_double(c->sound, block, length) != length)
            codec_fail_cut_short(t);
        for (int64_t i = 0; i < length; i++) {
            double sample =
                element_is_float(type) ? block[i] : block[i] * full_scale(e) + e->silence;
            array_set(c->samples, at + i, element_convert((scalar){.real = sample}, W_F64, type));
        }
    }
}

static array *chosen_channels(const transfer *t, array *sound)
{
    int64_t frames = sound->extents[0], channels = sound->extents[1];
    int64_t chosen = codec_number(t, "channel", 1, channels, 0);
    if (!chosen && channels > 1 && t->declared->rank < 2)
        codec_fail(
            t,
            "it has %" PRId64
            " channels, but %s takes one; declare it (frames channels), or pick one, as in %s",
            channels, t->declared->name, codec_spelled_with(t, "channel=1"));
    if (!chosen)
        return sound;
    array *one = codec_new_array(t, sound->type, 2, (int64_t[]){frames, 1});
    for (int64_t i = 0; i < frames; i++)
        array_set(one, i, array_get(sound, i * channels + chosen - 1));
    return one;
}

static array *decode(transfer *t, file_content content)
{
    require_whole(t, content);
    codec c = {.transfer = t, .file.content = content};
    run(&c, SFM_READ, read_samples);
    if (element_is_float(t->declared->type) && !element_is_float(c.samples->type))
        codec_note(t, "for samples from -1 to 1, give it as %s", codec_spelled_with(t, "scaled"));
    if (!t->sound->name)
        *t->sound =
            (sound_source){t->declared->name, c.info.samplerate, c.info.frames, c.encoding->bits};
    else if (t->sound->rate != c.info.samplerate)
        codec_note(t, "its rate is %d Hz, but that of %s is %" PRId64, c.info.samplerate,
                   t->sound->name, t->sound->rate);
    return chosen_channels(t, c.samples);
}

/* Writing */

static int rate_for(transfer *t, int64_t frames)
{
    const sound_source *source = t->sound;
    int rate = (int)codec_number(t, "rate", 1, INT32_MAX, source->name ? source->rate : USUAL_RATE);
    if (!codec_setting(t, "rate") && (!source->name || source->frames != frames))
        codec_note(t, "the rate is written as %d Hz%s; for another, give it as %s", rate,
                   source->name
                       ? text_format(", like that of %s, whose length differs", source->name)
                       : "",
                   codec_spelled_with(t, "rate=HZ"));
    return rate;
}

/* i32 from a sound of 24 bits goes back to 24, or it would be 256 times as quiet. */
static const encoding *encoding_for(const transfer *t, word type)
{
    int usual = type == W_I32 && t->sound->bits == 24 ? 24 : element_bits(type);
    int64_t bits = codec_number(t, "bits", 8, 64, usual);
    for (int i = 0; i < ENCODING_COUNT; i++)
        if (encodings[i].type == type && encodings[i].bits == bits)
            return &encodings[i];
    codec_fail(t, "%s values cannot be written in %" PRId64 " bits; cast them in the spec",
               element_name(type), bits);
}

static void write_samples(void *context)
{
    codec *c = context;
    const encoding *e = c->encoding;
    lib.sf_command(c->sound, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE); /* it would hold the time */
    lib.sf_command(c->sound, SFC_SET_NORM_DOUBLE, NULL, SF_FALSE);
    double block[BLOCK_SAMPLES], low = 0, high = 0;
    for (int64_t at = 0, length; at < c->samples->count; at += length) {
        length = block_length(c, at);
        for (int64_t i = 0; i < length; i++) {
            block[i] = element_convert(array_get(c->samples, at + i), e->type, W_F64).real;
            block[i] -= e->silence;
            low = fmin(low, block[i]);
            high = fmax(high, block[i]);
        }
        if (lib.sf_write_double(c->sound, block, length) != length)
            codec_fail(c->transfer, "%s", lib.sf_strerror(c->sound));
    }
    if (!element_is_float(e->type) && (low < -full_scale(e) || high >= full_scale(e)))
        codec_fail(c->transfer, "its samples do not fit in %d bits; give it as %s", e->bits,
                   codec_spelled_with(c->transfer, "bits=32"));
    if (fmax(-low, high) > full_scale(e))
        codec_note(c->transfer, "samples reach %g and are kept, but players clip floats at 1",
                   fmax(-low, high));
}

static file_content encode(transfer *t, const array *samples)
{
    int64_t channels = samples->extents[1];
    if (channels < 1 || channels > MOST_CHANNELS)
        codec_fail(t,
                   "a sound is (frames) or (frames channels), with 1 to %d channels, not %" PRId64,
                   MOST_CHANNELS, channels);
    codec c = {
        .transfer = t, .encoding = encoding_for(t, samples->type), .samples = (array *)samples};
    int container = array_bytes(samples) > INT32_MAX ? SF_FORMAT_RF64 : SF_FORMAT_WAV;
    c.info = (SF_INFO){.samplerate = rate_for(t, samples->extents[0]),
                       .channels = (int)channels,
                       .format = container | c.encoding->subtype};
    run(&c, SFM_WRITE, write_samples);
    return c.file.content;
}

#endif

const file_format format_wav = {
    .name = "WAV",
    .extensions = "wav",
    .reading_settings = "scaled channel=",
    .writing_settings = "rate= bits=",
    .layout = LAYOUT_TABLE,
    .recognises = recognises,
    .types = TYPE_BIT(W_U8) | TYPE_BIT(W_I16) | TYPE_BIT(W_I32) | TYPE_BIT(W_F32) | TYPE_BIT(W_F64),
    .usual_type = W_I16,
#ifndef DSLGEN_WITHOUT_SNDFILE
    .decode = decode,
    .encode = encode,
#endif
    .library = "libsndfile",
    .package = "libsndfile1-dev",
};
