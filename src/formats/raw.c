/* Elements and nothing else, in row-major order. The spec gives their type and shape. */
#include "formats/samples.h"

#include <inttypes.h>

static array *decode_header(transfer *t, file_content start, size_t length, array_region *region)
{
    (void)start;
    word type = t->declared->type;
    int size = element_bits(type) / 8;
    region->offset = codec_number(t, "skip", 0, LARGEST_EXTENT, 0);
    region->is_swapped = (codec_setting(t, "big-endian") != NULL) != samples_host_is_big_endian();
    int64_t bytes = (int64_t)length - region->offset;
    if (bytes < 0)
        codec_fail_cut_short(t);
    if (bytes % size)
        codec_fail(t, "its %" PRId64 " bytes are not a whole number of %s values", bytes,
                   element_name(type));
    return array_shaped(type, 1, (int64_t[]){bytes / size});
}

static array *decode(transfer *t, file_content content)
{
    array_region region = {0};
    const array *shape = decode_header(t, content, content.length, &region);
    array *a = codec_new_array(t, shape->type, 1, shape->extents);
    samples_unpack(t, a, 0, a->count, (const char *)content.bytes + region.offset,
                   samples_form_of(a->type, codec_setting(t, "big-endian")));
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
    .decode_header = decode_header,
};
