/* Operations that touch memory. */
#include "meanings.h"

#include <stdlib.h>

enum { LONGEST_STRIDE = 63 };

/* Loads and stores */

static void load(trial *t, const term *operation, lanes result)
{
    lanes from = trial_memory(t, operation->items[3], 0, result.count);
    for (int k = 0; k < result.count; k++)
        meanings_cast(result, k, from, k);
}

static void load_strided(trial *t, const term *operation, lanes result)
{
    int64_t stride = operation->items[2]->integer;
    if (!trial_need(t, stride != 0 && stride != 1 && llabs(stride) <= LONGEST_STRIDE))
        return;
    int64_t last = stride * (result.count - 1);
    int64_t first = last < 0 ? last : 0;
    lanes from = trial_memory(t, operation->items[3], first, first + llabs(last) + 1);
    for (int k = 0; k < result.count; k++)
        lane_copy(result, k, from, (int)(k * stride - first));
}

static void load_channel(trial *t, const term *operation, lanes result)
{
    int64_t count = operation->items[2]->integer;
    int64_t channel = operation->items[3]->integer;
    if (!trial_need(t, count > 1 && count <= LONGEST_STRIDE && channel >= 0 && channel < count))
        return;
    lanes from = trial_memory(t, operation->items[4], 0, count * result.count);
    for (int k = 0; k < result.count; k++)
        lane_copy(result, k, from, (int)(k * count + channel));
}

/* A plain store is a woven one of one register. */
static void store(trial *t, const term *operation, lanes unused)
{
    enum { FIRST_PART = 4 };
    int count = operation->count - FIRST_PART;
    lanes to = unused;
    for (int part = 0; part < count; part++) {
        lanes v = meanings_operand(t, operation, FIRST_PART + part, ANYTHING);
        if (part == 0)
            to = trial_memory(t, operation->items[3], 0, count * v.count);
        for (int k = 0; k < v.count; k++)
            meanings_cast(to, k * count + part, v, k);
    }
}

/* Rows of `length` bytes, with or without gaps, going up or down. */
typedef struct {
    lanes bytes;
    int first, step;
} rows;

static rows rows_at(trial *t, const term *operation, int at, int count, int length)
{
    lanes step = lanes_new(W_I64, 1);
    int distance = length + (dice_roll(t->dice, 0, 1) ? (int)dice_roll(t->dice, 1, 9) : 0);
    rows r = {.step = dice_roll(t->dice, 0, 3) ? distance : -distance};
    lane_set(step, 0, (scalar){.integer = r.step});
    trial_fix(t, operation->items[at + 1], step);
    r.first = r.step < 0 ? distance * (count - 1) : 0;
    r.bytes =
        trial_memory(t, operation->items[at], -r.first, distance * (count - 1) + length - r.first);
    return r;
}

static void store_transposed(trial *t, const term *operation, lanes one_register)
{
    enum { ROWS = 16, LARGEST_PIXEL = 32 };
    int64_t bytes = operation->items[2]->integer;
    if (!trial_need(t, bytes > 0 && bytes <= LARGEST_PIXEL))
        return;
    int size = (int)bytes;
    int columns = one_register.count;
    rows to = rows_at(t, operation, 3, ROWS, columns * size);
    rows from = rows_at(t, operation, 5, columns, ROWS * size);
    for (int row = 0; row < ROWS; row++)
        for (int k = 0; k < columns * size; k++)
            lane_copy(to.bytes, to.first + row * to.step + k, from.bytes,
                      from.first + k / size * from.step + row * size + k % size);
}

/* Tables and gathers */

static int64_t scalar_at(trial *t, const term *list, int at, domain allowed)
{
    return lane_get(meanings_operand(t, list, at, allowed), 0).integer;
}

/* Lane k of the result is what starts at the element of `from` that places[k] + shift names. */
static void fetch(trial *t, const term *operation, lanes result, lanes from, lanes places,
                  int shift)
{
    int first = meanings_first_lane(operation, result.count);
    for (int k = 0; k < result.count && !t->is_void; k++) {
        int place = (int)lane_get(places, first + k).integer + shift;
        lane_copy(result, k, lanes_as(result.type, lanes_part(from, place, from.count - place)), 0);
    }
}

static void look_up(trial *t, const term *operation, lanes result)
{
    const term *table = operation->items[5];
    int64_t entries = table->items[3]->integer;
    int64_t fewest = entries > 2 && dice_roll(t->dice, 0, 1) ? entries - 2 : 1;
    int64_t count = scalar_at(t, table, 5, BETWEEN(fewest, entries));
    if (!trial_need(t, entries - 1 <= element_greatest(table->items[2]->word)))
        return;
    lanes keys = meanings_operand(t, operation, 4, BETWEEN(0, count - 1));
    fetch(t, operation, result, trial_memory(t, table->items[4], 0, count), keys, 0);
}

static void gather(trial *t, const term *operation, lanes result)
{
    enum { FARTHEST = 100 };
    int64_t low = -dice_roll(t->dice, 0, FARTHEST);
    int64_t high = dice_roll(t->dice, 0, FARTHEST);
    int per_lane = size_of(result.type) / size_of(operation->items[2]->word);
    lanes offsets = meanings_operand(t, operation, 3, BETWEEN(low, high));
    fetch(t, operation, result, trial_memory(t, operation->items[4], low, high + per_lane), offsets,
          (int)-low);
}

/* The offsets lie in a window of any size, often at an end of the row. */
static void gather_near(trial *t, const term *operation, lanes result)
{
    enum { MOST_CHANNELS = 4 };
    const term *row = operation->items[6];
    int64_t channels = operation->items[3]->integer;
    int64_t shortest = size_of(result.type) / size_of(operation->items[2]->word);
    int64_t longest = (int64_t)8 << dice_roll(t->dice, 0, 7);
    int64_t length = scalar_at(t, row, 2, BETWEEN(shortest, longest));
    if (!trial_need(t, channels > 0 && channels <= MOST_CHANNELS))
        return;
    int64_t width = 1 + dice_roll(t->dice, 0, (length - 1) >> dice_roll(t->dice, 0, 3));
    int64_t end = dice_roll(t->dice, 0, 2) ? dice_roll(t->dice, width, length) : length;
    lanes offsets = meanings_operand(t, operation, 4, BETWEEN(end - width, end - 1));
    if (!operation->items[4]->count && dice_roll(t->dice, 0, 2))
        lane_set(offsets, 0, (scalar){.integer = end - width});
    meanings_operand(t, operation, 5,
                     dice_roll(t->dice, 0, 2) ? BETWEEN(end - width, end - width)
                                              : BETWEEN(0, length - 1));
    lanes from = trial_memory(t, row->items[1], 0, length);
    for (int k = 0; k < result.count && !t->is_void; k++)
        meanings_cast(result, k, from, (int)lane_get(offsets, k).integer);
}

static void look_ahead(trial *t, const term *operation, lanes result)
{
    lanes offsets = meanings_operand(t, operation, 3, ANYTHING);
    trial_memory(t, operation->items[4]->items[1], 0, 0);
    scalar_at(t, operation->items[4], 2, BETWEEN(-UINT16_MAX, UINT16_MAX));
    for (int k = 0; k < result.count; k++)
        lane_copy(result, k, offsets, k);
}

const meaning memory_meanings[] = {
    {"vgather", gather},
    {"vgather-high", gather},
    {"vgather-low", gather},
    {"vgather-near", gather_near},
    {"vload", load},
    {"vload-channel", load_channel},
    {"vload-strided", load_strided},
    {"vlook-ahead", look_ahead},
    {"vlook-up", look_up},
    {"vlook-up-high", look_up},
    {"vlook-up-low", look_up},
    {"vstore", store},
    {"vstore-transposed", store_transposed},
    {"vstore-woven", store},
    {0},
};
