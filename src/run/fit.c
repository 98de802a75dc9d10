#include "run/fit.h"

#include "run/literal.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_CHANNELS = 4 };

static void note(text_buffer *changes, const char *change)
{
    text_add_format(changes, "%s%s", changes->length ? "; " : "", change);
}

/* Channels */

static bool has_colour(int64_t channels)
{
    return channels >= 3;
}

static bool has_alpha(int64_t channels)
{
    return channels % 2 == 0;
}

static int64_t channels_of(const array *picture)
{
    return picture->rank == 2 ? 1 : picture->extents[2];
}

/* 0 if the declared shape is not that of a picture. */
static int64_t channels_wanted(const parameter *declared, int64_t found)
{
    if (declared->rank != 3)
        return declared->rank == 2;
    const term *last = declared->extents[2];
    if (last->kind != TERM_INTEGER)
        return found;
    return last->integer <= MOST_CHANNELS ? last->integer : 0;
}

static int64_t luma(const array *picture, int64_t first)
{
    int64_t red = array_get(picture, first).integer;
    int64_t green = array_get(picture, first + 1).integer;
    int64_t blue = array_get(picture, first + 2).integer;
    return (299 * red + 587 * green + 114 * blue + 500) / 1000;
}

/* One channel of a pixel, as it would be in a picture with `wanted` channels. */
static int64_t sample_as(const array *picture, int64_t pixel, int64_t channel, int64_t wanted)
{
    int64_t found = channels_of(picture);
    int64_t first = pixel * found;
    if (has_alpha(wanted) && channel == wanted - 1)
        return has_alpha(found) ? array_get(picture, first + found - 1).integer
                                : element_greatest(picture->type);
    if (!has_colour(found))
        return array_get(picture, first).integer;
    return has_colour(wanted) ? array_get(picture, first + channel).integer : luma(picture, first);
}

static void note_channels(text_buffer *changes, int64_t found, int64_t wanted)
{
    if (has_colour(found) != has_colour(wanted))
        note(changes, has_colour(found) ? "colour is turned to grey (0.299 R + 0.587 G + 0.114 B)"
                                        : "grey is repeated as red, green and blue");
    if (has_alpha(found) != has_alpha(wanted))
        note(changes, has_alpha(found) ? "alpha is ignored" : "an opaque alpha channel is added");
    if (found == wanted)
        note(changes, "grey is read as one channel");
}

static array *fit_channels(array *picture, const char *path, const parameter *declared,
                           text_buffer *changes)
{
    int64_t found = channels_of(picture);
    int64_t wanted = channels_wanted(declared, found);
    if (wanted < 1)
        diag_fail(NULL,
                  "%s is a picture, but %s is not declared (rows columns) or (rows columns "
                  "channels) with 1 to 4 channels; give it a .npy file",
                  path, declared->name);
    if (wanted == found && picture->rank == declared->rank)
        return picture;
    note_channels(changes, found, wanted);
    int64_t extents[HIGHEST_RANK] = {picture->extents[0], picture->extents[1], wanted};
    array *fitted = array_new(picture->type, declared->rank, extents);
    for (int64_t i = 0; i < fitted->count; i++)
        array_set(fitted, i, (scalar){sample_as(picture, i / wanted, i % wanted, wanted)});
    return fitted;
}

/* Types */

static array *converted(const array *a, word type)
{
    array *result = array_new(type, a->rank, a->extents);
    for (int64_t i = 0; i < a->count; i++)
        array_set(result, i, element_convert(array_get(a, i), a->type, type));
    return result;
}

static const char *describe_conversion(word from, word to)
{
    bool rounds = element_is_float(to) && element_bits(from) >= element_bits(to);
    return text_format("%s values are read as %s, %s", element_name(from), element_name(to),
                       to == W_BOOL ? "true where they are not 0"
                       : rounds     ? "rounded to the nearest"
                                    : "not rescaled");
}

static array *fit_type(array *a, const char *path, const parameter *declared, text_buffer *changes)
{
    if (a->type == declared->type)
        return a;
    for (int64_t i = 0; i < a->count && declared->type != W_BOOL; i++)
        if (!literal_fits(array_get(a, i), a->type, declared->type))
            diag_fail(NULL,
                      "%s holds %s values such as %s, but %s is %s; declare %s as %s, or convert "
                      "the file",
                      path, element_name(a->type), literal_of_element(a, i), declared->name,
                      literal_describe_type(declared->type), declared->name, element_name(a->type));
    note(changes, describe_conversion(a->type, declared->type));
    return converted(a, declared->type);
}

array *fit_input(array *found, array_file file, const parameter *declared, text_buffer *changes)
{
    if (file.format->is_picture)
        found = fit_channels(found, file.path, declared, changes);
    if (found->rank != declared->rank)
        diag_fail(NULL, "%s has the shape %s, but %s is declared %s; reshape one of them",
                  file.path, literal_of_shape(found), declared->name,
                  declared->rank ? declared->shape : "as a scalar");
    return fit_type(found, file.path, declared, changes);
}

/* Outputs */

void fit_check_output(const array *result, array_file file, const parameter *declared)
{
    bool is_picture = result->count > 0 && (result->rank == 2 || result->rank == 3) &&
                      channels_of(result) <= MOST_CHANNELS;
    if (file.format->is_picture && !is_picture)
        diag_fail(NULL,
                  "cannot write %s: %s has the shape %s, but a picture has at least one row and "
                  "column, and 1 to 4 channels; write a .npy file",
                  file.path, declared->name, literal_of_shape(result));
}

static array *black_and_white(const array *mask)
{
    array *picture = array_new(W_U8, mask->rank, mask->extents);
    for (int64_t i = 0; i < mask->count; i++)
        array_set(picture, i, (scalar){array_get(mask, i).integer ? UINT8_MAX : 0});
    return picture;
}

static int64_t count_clipped(const array *a)
{
    int64_t clipped = 0;
    for (int64_t i = 0; i < a->count; i++) {
        double value = rint(element_convert(array_get(a, i), a->type, W_F64).real);
        clipped += !(value >= 0 && value <= UINT8_MAX);
    }
    return clipped;
}

array *fit_output(array *result, array_file file, const parameter *declared, text_buffer *changes)
{
    fit_check_output(result, file, declared);
    if (!file.format->is_picture || result->type == W_U8 || result->type == W_U16)
        return result;
    if (result->type == W_BOOL) {
        note(changes, "bool values are written as 0 and 255");
        return black_and_white(result);
    }
    note(changes, text_format("%s values are %s to 8 bits, and %" PRId64 " of %" PRId64
                              " are clipped to 0...255; a .npy file would keep them exactly",
                              element_name(result->type),
                              element_is_float(result->type) ? "rounded" : "narrowed",
                              count_clipped(result), result->count));
    return converted(result, W_U8);
}
