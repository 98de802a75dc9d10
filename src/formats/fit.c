#include "formats/fit.h"

#include "formats/picture.h"
#include "run/literal.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_CHANNELS = 4 };

static double real_at(const array *a, int64_t position)
{
    return element_convert(array_get(a, position), a->type, W_F64).real;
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

static scalar luma(const array *picture, int64_t first)
{
    double sum = 299 * real_at(picture, first) + 587 * real_at(picture, first + 1) +
                 114 * real_at(picture, first + 2);
    scalar grey = {.real =
                       element_is_float(picture->type) ? sum / 1000 : floor((sum + 500) / 1000)};
    return element_convert(grey, W_F64, picture->type);
}

static scalar opaque(const transfer *t, word type)
{
    if (element_is_float(type))
        return (scalar){.real = 1};
    return (scalar){t->white ? t->white : element_greatest(type)};
}

/* One channel of a pixel, as it would be in a picture with `wanted` channels. */
static scalar sample_as(const transfer *t, const array *picture, int64_t pixel, int64_t channel,
                        int64_t wanted)
{
    int64_t found = picture->extents[CHANNELS];
    int64_t first = pixel * found;
    if (has_alpha(wanted) && channel == wanted - 1)
        return has_alpha(found) ? array_get(picture, first + found - 1) : opaque(t, picture->type);
    if (!has_colour(found))
        return array_get(picture, first);
    return has_colour(wanted) ? array_get(picture, first + channel) : luma(picture, first);
}

static array *with_channels(transfer *t, const array *picture, int64_t wanted)
{
    const int64_t *extents = picture->extents;
    int64_t found = extents[CHANNELS];
    if (found == wanted)
        return (array *)picture;
    if (has_colour(found) != has_colour(wanted))
        codec_note(t, has_colour(found) ? "colour is turned to grey (0.299 R + 0.587 G + 0.114 B)"
                                        : "grey is repeated as red, green and blue");
    if (has_alpha(found) != has_alpha(wanted))
        codec_note(t, has_alpha(found) ? "alpha is ignored" : "an opaque alpha channel is added");
    array *fitted =
        codec_new_array(t, picture->type, PICTURE_RANK,
                        (int64_t[]){extents[PAGES], extents[ROWS], extents[COLUMNS], wanted});
    for (int64_t i = 0; i < fitted->count; i++)
        array_set(fitted, i, sample_as(t, picture, i / wanted, i % wanted, wanted));
    return fitted;
}

/* The shapes of inputs */

/* Whether the first declared axis is the pages. */
static bool is_volume(const transfer *t, const array *picture)
{
    const parameter *declared = t->declared;
    if (declared->rank < 2 || declared->rank > PICTURE_RANK)
        codec_fail(t,
                   "it is a picture, but %s is not declared (rows columns), perhaps with pages "
                   "before and channels after; give it a .npy file",
                   declared->name);
    int64_t pages = picture->extents[PAGES];
    if (pages > 1 && declared->rank == 2)
        codec_fail(t,
                   "it has %" PRId64 " pages, but %s is declared %s; declare it (pages rows "
                   "columns), or pick one, as in %s",
                   pages, declared->name, declared->shape, codec_spelled_with(t, "page=1"));
    return declared->rank == PICTURE_RANK ||
           (declared->rank == 3 && (pages > 1 || codec_setting(t, "pages")));
}

static array *fit_picture(transfer *t, array *picture)
{
    const parameter *declared = t->declared;
    bool has_pages = is_volume(t, picture), has_channels = declared->rank - has_pages == 3;
    const term *last = declared->extents[declared->rank - 1];
    int64_t found = picture->extents[CHANNELS];
    int64_t wanted = !has_channels ? 1 : last->kind == TERM_INTEGER ? last->integer : found;
    if (wanted != found &&
        (wanted < 1 || wanted > MOST_CHANNELS || found > MOST_CHANNELS || t->has_plain_channels))
        codec_fail(t,
                   "its pixels have %" PRId64 " channel%s, but %s is declared %s; declare its last "
                   "axis as that, or give it a .npy file",
                   found, found == 1 ? "" : "s", declared->name, declared->shape);
    if (has_channels && wanted == 1 && found == 1)
        codec_note(t, "grey is read as one channel");
    if (t->white && t->white < element_greatest(picture->type) && declared->type != W_BOOL)
        codec_note(t, "its samples run from 0 to %" PRId64 ", and are not rescaled", t->white);
    picture = with_channels(t, picture, wanted);
    return codec_reshaped(picture, declared->rank, picture->extents + !has_pages);
}

/* One row or one column is a vector, and one cell a scalar. */
static array *fit_table(const transfer *t, array *table)
{
    int rank = t->declared->rank;
    bool is_line = table->extents[0] == 1 || table->extents[1] == 1;
    if ((rank == 1 && is_line) || (rank == 0 && table->count == 1))
        return codec_reshaped(table, rank, &table->count);
    return table;
}

/* Types */

static array *converted(const array *a, word type)
{
    array *result = array_new(type, a->rank, a->extents);
    for (int64_t i = 0; i < a->count; i++)
        array_set(result, i, element_convert(array_get(a, i), a->type, type));
    return result;
}

static array *fit_type(transfer *t, array *a)
{
    const parameter *declared = t->declared;
    word from = a->type, to = declared->type;
    if (from == to)
        return a;
    for (int64_t i = 0; i < a->count && to != W_BOOL && !a->region; i++)
        if (!literal_fits(array_get(a, i), from, to))
            diag_fail(NULL,
                      "%s holds %s values such as %s, but %s is %s; declare %s as %s, or convert "
                      "the file",
                      t->file.path, element_name(from), literal_of_element(a, i), declared->name,
                      literal_describe_type(to), declared->name, element_name(from));
    bool rounds = element_is_float(to) && element_bits(from) >= element_bits(to);
    codec_note(t, "%s values are read as %s, %s", element_name(from), element_name(to),
               to == W_BOOL ? "true where they are not 0"
               : rounds     ? "rounded to the nearest"
                            : "not rescaled");
    if (!a->region)
        return converted(a, to);
    a->type = to; /* the ranks convert what they read, and refuse what does not fit */
    return a;
}

array *fit_input(transfer *t, array *found)
{
    const parameter *declared = t->declared;
    if (t->file.format->layout == LAYOUT_PICTURE)
        found = fit_picture(t, found);
    if (t->file.format->layout == LAYOUT_TABLE)
        found = fit_table(t, found);
    if (found->rank != declared->rank)
        diag_fail(NULL, "%s has the shape %s, but %s is declared %s; reshape one of them",
                  t->file.path, literal_of_shape(found), declared->name,
                  declared->rank ? declared->shape : "as a scalar");
    return fit_type(t, found);
}

/* The shapes of outputs */

static _Noreturn void refuse_shape(const transfer *t, const array *result, const char *rule)
{
    codec_fail(t, "%s has the shape %s, but %s; write a .npy %sfile", t->declared->name,
               literal_of_shape(result), rule,
               t->file.format->layout == LAYOUT_PICTURE && !t->file.format->has_pages &&
                       result->count && (result->rank == 3 || result->rank == PICTURE_RANK)
                   ? "or .tif "
                   : "");
}

/* Of three axes, a short last one is the channels. */
static array *as_picture(const transfer *t, const array *result)
{
    const file_format *format = t->file.format;
    if (!result->count || result->rank < 2 || result->rank > PICTURE_RANK)
        refuse_shape(t, result, "a picture has at least one row and one column, and 2 to 4 axes");
    bool has_pages = result->rank == PICTURE_RANK ||
                     (result->rank == 3 && format->has_pages &&
                      (result->extents[2] > MOST_CHANNELS || codec_setting(t, "pages")));
    int64_t extents[] = {1, 1, 1, 1};
    for (int axis = 0; axis < result->rank; axis++)
        extents[axis + !has_pages] = result->extents[axis];
    if (extents[PAGES] > 1 && !format->has_pages)
        refuse_shape(t, result, text_format("a %s file has one page", format->name));
    if (format->channels && extents[CHANNELS] > MOST_CHANNELS)
        refuse_shape(t, result, "a picture has 1 to 4 channels");
    return codec_reshaped(result, PICTURE_RANK, extents);
}

static array *in_layout(const transfer *t, const array *result)
{
    file_layout layout = t->file.format->layout;
    if (layout == LAYOUT_PICTURE)
        return as_picture(t, result);
    if (layout != LAYOUT_TABLE || result->rank == 2)
        return (array *)result;
    if (result->rank > 2)
        refuse_shape(t, result, text_format("a %s file has at most 2 axes", t->file.format->name));
    return codec_reshaped(result, 2, (int64_t[]){result->count, 1});
}

void fit_check_output(const transfer *t, const array *result)
{
    in_layout(t, result);
}

/* The nearest that the format has: with no alpha, and then with or without colour. */
static int64_t channels_to_write(unsigned allowed, int64_t found)
{
    if (!allowed || allowed & CHANNELS_BIT(found))
        return found;
    int64_t plain = has_colour(found) ? 3 : 1;
    return allowed & CHANNELS_BIT(plain) ? plain : 4 - plain;
}

/* The types of outputs */

static array *black_and_white(const array *mask)
{
    array *picture = array_new(W_U8, mask->rank, mask->extents);
    for (int64_t i = 0; i < mask->count; i++)
        array_set(picture, i, (scalar){array_get(mask, i).integer ? UINT8_MAX : 0});
    return picture;
}

static void note_narrowing(transfer *t, const array *a, word type)
{
    int64_t low = element_least(type), high = element_greatest(type), clipped = 0;
    for (int64_t i = 0; i < a->count; i++) {
        double value = rint(real_at(a, i));
        clipped += !(value >= (double)low && value <= (double)high);
    }
    codec_note(t,
               "%s values are %s to %d bits, and %" PRId64 " of %" PRId64 " are clipped to %" PRId64
               "...%" PRId64 "; a .npy %sfile would keep them exactly",
               element_name(a->type), element_is_float(a->type) ? "rounded" : "narrowed",
               element_bits(type), clipped, a->count, low, high,
               t->file.format->layout == LAYOUT_PICTURE ? "or .tif " : "");
}

static array *in_a_stored_type(transfer *t, array *a)
{
    const file_format *format = t->file.format;
    word type = format->usual_type;
    if (!format->types || format->types & TYPE_BIT(a->type))
        return a;
    if (a->type == W_BOOL && type == W_U8) {
        codec_note(t, "bool values are written as 0 and 255");
        return black_and_white(a);
    }
    if (type == W_BOOL)
        codec_note(t, "0 is written as black, and every other value as white");
    else if (element_is_float(type) || element_bits(a->type) < element_bits(type))
        codec_note(t, "%s values are written as %s, not rescaled", element_name(a->type),
                   element_name(type));
    else
        note_narrowing(t, a, type);
    return converted(a, type);
}

array *fit_output(transfer *t, const array *result)
{
    array *a = in_layout(t, result);
    if (t->file.format->layout != LAYOUT_PICTURE)
        return in_a_stored_type(t, a);
    if (result->rank == 3 && a->extents[PAGES] > 1)
        codec_note(t, "its first axis is written as %" PRId64 " pages", a->extents[PAGES]);
    int64_t channels = channels_to_write(t->file.format->channels, a->extents[CHANNELS]);
    return in_a_stored_type(t, with_channels(t, a, channels));
}
