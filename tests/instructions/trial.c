#include "trial.h"

#include "infer/scalar.h"

#include <string.h>

bool trial_need(trial *t, bool holds)
{
    t->is_void |= !holds;
    return !t->is_void;
}

int trial_lane_count(const trial *t, word type)
{
    return t->layout->bits / element_bits(type);
}

buffer *trial_buffer(const trial *t, const term *variable)
{
    for (int i = 0; i < t->buffers.count; i++)
        if (t->buffers.items[i].variable == variable)
            return &t->buffers.items[i];
    return NULL;
}

void trial_fix(trial *t, term *variable, lanes value)
{
    if (trial_need(t, variable->kind == TERM_VARIABLE && !trial_buffer(t, variable)))
        PUSH(t->buffers, ((buffer){.variable = variable, .given = value}));
}

/* Domains */

static bool is_inside(lanes v, int k, domain allowed)
{
    scalar x = lane_get(v, k);
    if (allowed.is_mask)
        return x.integer == 0 || x.integer == -1;
    if (!allowed.is_bounded)
        return true;
    return element_is_float(v.type)
               ? x.real >= (double)allowed.low && x.real <= (double)allowed.high
               : x.integer >= allowed.low && x.integer <= allowed.high;
}

void trial_check(trial *t, lanes v, domain allowed)
{
    for (int k = 0; k < v.count && (allowed.is_mask || allowed.is_bounded); k++)
        trial_need(t, is_inside(v, k, allowed));
}

/* A mask often has all its lanes alike, or all but one. */
static void invent_mask(dice *d, lanes v)
{
    int64_t usual = dice_roll(d, -1, 1);
    int64_t exception = dice_roll(d, 0, 2 * v.count);
    for (int k = 0; k < v.count; k++) {
        int64_t x = usual > 0 ? dice_roll(d, -1, 0) : k == exception ? ~usual : usual;
        lane_set(v, k, (scalar){.integer = x});
    }
}

static void confine(dice *d, lanes v, domain allowed)
{
    for (int k = 0; k < v.count; k++) {
        if (is_inside(v, k, allowed) && (element_is_float(v.type) || dice_roll(d, 0, 1)))
            continue;
        int64_t choice = dice_roll(d, 0, 7);
        scalar x = {.integer = choice == 0   ? allowed.low
                               : choice == 1 ? allowed.high
                                             : dice_roll(d, allowed.low, allowed.high)};
        lane_set(v, k, element_convert(x, W_I64, v.type));
    }
}

static lanes invent(trial *t, const term *type, domain allowed)
{
    bool is_register = type->head == W_VECTOR_OF;
    word lane = is_register ? type->items[1]->word : type->word == W_INDEX ? W_I64 : type->word;
    lanes v = lanes_new(lane, is_register ? trial_lane_count(t, lane) : 1);
    if (!allowed.is_mask && !allowed.is_bounded && dice_roll(t->dice, 0, 1))
        allowed = t->suggested;
    lanes_invent(t->dice, v, t->latest);
    if (allowed.is_mask)
        invent_mask(t->dice, v);
    if (allowed.is_bounded)
        confine(t->dice, v, allowed);
    for (int k = 0; t->counts_lanes && k < v.count; k++) {
        scalar number = {.integer = t->buffers.count * v.count + k};
        lane_set(v, k, element_convert(number, W_I64, lane));
    }
    return t->latest = v;
}

lanes trial_leaf(trial *t, term *leaf, domain allowed)
{
    lanes v;
    if (term_is_number(leaf)) {
        v = lanes_new(leaf->kind == TERM_FLOAT ? W_F64 : W_I64, 1);
        lane_set(v, 0, scalar_of(leaf));
    } else if (trial_buffer(t, leaf)) {
        v = trial_buffer(t, leaf)->given;
    } else {
        v = invent(t, leaf->type, allowed);
        trial_fix(t, leaf, v);
    }
    trial_check(t, v, allowed);
    return v;
}

/* Memory. The runner has one fence, which a target leaves to a source every other time. Without
   it a buffer has margins, which catch stray writes and leave it unaligned. */

lanes trial_memory(trial *t, term *pointer, int64_t first, int64_t end)
{
    enum { MARGIN = 65 };
    bool is_target = pointer->type->count == 2;
    fence side = is_target && t->number % 2 ? FENCE_NONE : (fence)(t->number % 3);
    for (int i = 0; i < t->buffers.count; i++)
        side = t->buffers.items[i].fenced ? FENCE_NONE : side;
    int before = side == FENCE_BEFORE ? 0 : MARGIN;
    int count = (int)(end - first);
    buffer b = {.variable = pointer, .origin = before - (int)first, .fenced = side};
    b.given = lanes_new(pointer->type->items[1]->word,
                        before + count + (side == FENCE_AFTER ? 0 : MARGIN));
    lanes_invent(t->dice, b.given, (lanes){0});
    if (is_target) {
        b.wanted = lanes_new(b.given.type, b.given.count);
        memcpy(b.wanted.bytes, b.given.bytes, (size_t)b.given.count * size_of(b.given.type));
    }
    if (trial_need(t, !trial_buffer(t, pointer)))
        PUSH(t->buffers, b);
    return lanes_part(b.wanted.count ? b.wanted : b.given, before, count);
}
