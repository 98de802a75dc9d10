/* Elements and nothing else, in row-major order. The spec gives their type and shape. */
#include "formats/samples.h"

#include <inttypes.h>

static array *decode(transfer *t, file_content content)
{
    word type = t->declared->type;
    sample_form form = samples_form_of(type, codec_setting(t, "big-endian"));
    int64_t skipped = codec_number(t, "skip", 0, LARGEST_EXTENT, 0);
    int64_t bytes = (int64_t)content.length - skipped;
    if (bytes < 0)
        codec_fail_cut_short(t);
    if (bytes % form.bytes)
        codec_fail(t, "its %" PRId64 " bytes are not a whole number of %s values", bytes,
                   element_name(type));
    array *a = codec_new_array(t, type, 1, (int64_t[]){bytes / form.bytes});
    samples_unpack(t, a, 0, a->count, (const char *)content.bytes + skipped, form);
    return a;
}

static file_content encode(transfer *t, const array *a)
{
    text_buffer output = {0};
    samples_append(&output, a, 0, a->count, codec_setting(t, "big-endian"));
    return (file_content){output.bytes, output.length};
}

const file_format format_raw = {
    .name = "raw",
    .extensions = "raw bin yuv",
    .reading_settings = "big-endian skip=",
    .writing_settings = "big-endian",
    .layout = LAYOUT_FLAT,
    .decode = decode,
    .encode = encode,
};
