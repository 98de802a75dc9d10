#include "formats/picture.h"

#include "formats/samples.h"

#include <inttypes.h>
#include <string.h>

array *picture_new(const transfer *t, word type, int64_t rows, int64_t columns, int64_t channels)
{
    return codec_new_array(t, type, PICTURE_RANK, (int64_t[]){1, rows, columns, channels});
}

const char *picture_describe_size(int64_t rows, int64_t columns)
{
    return text_format("%" PRId64 " by %" PRId64 " pixels", columns, rows);
}

static int64_t pixel_bytes(const array *picture)
{
    return picture->extents[CHANNELS] * (element_bits(picture->type) / 8);
}

uint8_t *picture_row(const array *picture, int64_t page, int64_t row)
{
    int64_t pixels = (page * picture->extents[ROWS] + row) * picture->extents[COLUMNS];
    return (uint8_t *)picture->data + pixels * pixel_bytes(picture);
}

/* Pages */

bool picture_wants_page(const transfer *t, int64_t number)
{
    return codec_number(t, "page", 1, INT32_MAX, number) == number;
}

static const char *describe_page(const array *page)
{
    return text_format("%s of %" PRId64 " %s",
                       picture_describe_size(page->extents[ROWS], page->extents[COLUMNS]),
                       page->extents[CHANNELS], element_name(page->type));
}

array *picture_stack(const transfer *t, const picture_pages *pages, int64_t total)
{
    if (!pages->count)
        codec_fail(t, "its last page is %" PRId64, total);
    array *first = pages->items[0];
    if (pages->count == 1)
        return first;
    for (int i = 1; i < pages->count; i++)
        if (pages->items[i]->type != first->type ||
            memcmp(pages->items[i]->extents, first->extents, sizeof first->extents) != 0)
            codec_fail(t, "page 1 has %s, but page %d has %s; pick one, as in %s",
                       describe_page(first), i + 1, describe_page(pages->items[i]),
                       codec_spelled_with(t, "page=1"));
    const int64_t *sides = first->extents;
    array *stack =
        codec_new_array(t, first->type, PICTURE_RANK,
                        (int64_t[]){pages->count, sides[ROWS], sides[COLUMNS], sides[CHANNELS]});
    for (int i = 0; i < pages->count; i++)
        memcpy(picture_row(stack, i, 0), pages->items[i]->data, array_bytes(first));
    return stack;
}

/* Orientation */

/* EXIF data is laid out as a TIFF file: a byte order, 42, and the offset of a directory. That has a
   count and then entries, each a tag, a type, a count and a value. */
int picture_exif_orientation(file_content exif)
{
    enum { HEADER_BYTES = 8, ENTRY_BYTES = 12, VALUE_AT = 8, ORIENTATION_TAG = 274 };
    const uint8_t *bytes = exif.bytes;
    if (exif.length < HEADER_BYTES)
        return 1;
    bool is_big = *bytes == 'M';
    uint64_t at = samples_unsigned(bytes + 4, 4, is_big) + 2;
    uint64_t count = at <= exif.length ? samples_unsigned(bytes + at - 2, 2, is_big) : 0;
    for (; count > 0 && at + ENTRY_BYTES <= exif.length; count--, at += ENTRY_BYTES)
        if (samples_unsigned(bytes + at, 2, is_big) == ORIENTATION_TAG)
            return (int)samples_unsigned(bytes + at + VALUE_AT, 2, is_big);
    return 1;
}

array *picture_upright(transfer *t, array *page, int orientation)
{
    /* The flips are of the stored rows and columns. */
    static const struct {
        bool transposes, flips_rows, flips_columns;
    } ways[] = {[2] = {0, 0, 1}, [3] = {0, 1, 1}, [4] = {0, 1, 0}, [5] = {1, 0, 0},
                [6] = {1, 1, 0}, [7] = {1, 1, 1}, [8] = {1, 0, 1}};
    if (orientation < 2 || orientation > 8 || codec_setting(t, "stored"))
        return page;
    codec_note(t, "it is turned upright, as its orientation tag asks");
    bool transposes = ways[orientation].transposes;
    int64_t rows = page->extents[ROWS], columns = page->extents[COLUMNS], size = pixel_bytes(page);
    array *upright = picture_new(t, page->type, transposes ? columns : rows,
                                 transposes ? rows : columns, page->extents[CHANNELS]);
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t column = 0; column < columns; column++) {
            int64_t i = ways[orientation].flips_rows ? rows - 1 - row : row;
            int64_t j = ways[orientation].flips_columns ? columns - 1 - column : column;
            memcpy(picture_row(upright, 0, transposes ? j : i) + (transposes ? i : j) * size,
                   picture_row(page, 0, row) + column * size, (size_t)size);
        }
    }
    return upright;
}

/* Colours */

void picture_invert(transfer *t, array *page, int64_t white)
{
    if (codec_setting(t, "stored"))
        return;
    codec_note(t, "it stores white as 0, and is inverted so that black is 0");
    for (int64_t i = 0; i < page->count; i += page->extents[CHANNELS])
        array_set(page, i, (scalar){white - array_get(page, i).integer});
}

array *picture_from_inks(transfer *t, array *page)
{
    enum { BLACK = 3 };
    if (codec_setting(t, "stored")) {
        t->has_plain_channels = true;
        return page;
    }
    codec_note(t, "CMYK is turned to RGB without a colour profile");
    int64_t channels = page->extents[CHANNELS] - 1, full = element_greatest(page->type);
    array *rgb = picture_new(t, page->type, page->extents[ROWS], page->extents[COLUMNS], channels);
    for (int64_t i = 0; i < rgb->count; i++) {
        int64_t channel = i % channels, first = i / channels * (channels + 1);
        int64_t sample = array_get(page, first + channel + (channel >= BLACK)).integer;
        int64_t light = full - array_get(page, first + BLACK).integer;
        array_set(rgb, i,
                  (scalar){channel < BLACK ? ((full - sample) * light + full / 2) / full : sample});
    }
    return rgb;
}
