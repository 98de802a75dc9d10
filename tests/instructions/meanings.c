/* Operations on registers. */
#include "meanings.h"

#include "infer/scalar.h"
#include "infer/waist.h"
#include "sexpr/printer.h"

#include <math.h>
#include <stdlib.h>

static lanes evaluate(trial *t, const term *operation);

static int64_t whole(lanes v, int k)
{
    return lane_get(v, k).integer;
}

static void set_whole(lanes v, int k, int64_t x)
{
    lane_set(v, k, (scalar){.integer = x});
}

/* The type in which the scalar primitives work on such lanes. */
static word number_type(word lane)
{
    return element_is_float(lane) ? lane : W_I64;
}

lanes meanings_operand(trial *t, const term *operation, int at, domain allowed)
{
    term *operand = operation->items[at];
    if (!operand->count)
        return trial_leaf(t, operand, allowed);
    domain outer = t->suggested;
    if (allowed.is_mask || allowed.is_bounded)
        t->suggested = allowed;
    lanes v = evaluate(t, operand);
    t->suggested = outer;
    trial_check(t, v, allowed);
    return v;
}

void meanings_cast(lanes to, int k, lanes from, int j)
{
    if (to.type == from.type)
        lane_copy(to, k, from, j);
    else
        lane_set(to, k, element_convert(lane_get(from, j), number_type(from.type), to.type));
}

int meanings_first_lane(const term *operation, int count)
{
    return text_ends_with(operation->items[0]->text, "-high") ? count : 0;
}

/* Each lane by itself */

/* vadd is %add, and so on. */
static void primitive(trial *t, const term *operation, lanes result)
{
    term *name = term_symbol(text_format("%%%s", operation->items[0]->text + 1));
    bool is_test = name->word >= W_EQ && name->word <= W_LE;
    bool is_shift = name->word == W_SHL || name->word == W_SHR;
    int first = is_test ? 3 : 2;
    lanes v = meanings_operand(t, operation, first, ANYTHING);
    lanes w = operation->count == first + 1
                  ? v
                  : meanings_operand(t, operation, first + 1, is_shift ? BETWEEN(0, 63) : ANYTHING);
    const term *binary = LIST(name, term_integer(0), term_integer(0));
    for (int k = 0; k < result.count; k++) {
        scalar operands[] = {lane_get(v, k), lane_get(w, is_shift ? 0 : k)};
        scalar x = scalar_apply(binary, number_type(v.type), operands);
        lane_set(result, k, is_test ? (scalar){.integer = -x.integer} : x);
    }
    t->any_nan |= element_is_float(result.type);
}

static void splat(trial *t, const term *operation, lanes result)
{
    bool is_unsigned = !element_is_float(result.type) && !element_is_signed(result.type);
    domain allowed = is_unsigned ? BETWEEN(0, element_greatest(result.type)) : ANYTHING;
    scalar x = lane_get(meanings_operand(t, operation, 2, allowed), 0);
    for (int k = 0; k < result.count; k++)
        lane_set(result, k, x);
    t->any_nan |= element_is_float(result.type);
}

static void same_bits(trial *t, const term *operation, lanes result)
{
    lanes v = lanes_as(result.type, meanings_operand(t, operation, operation->count - 1, ANYTHING));
    for (int k = 0; k < result.count; k++)
        lane_copy(result, k, v, k);
}

static void choice(trial *t, const term *operation, lanes result)
{
    lanes mask = meanings_operand(t, operation, 2, (domain){.is_mask = true});
    lanes v = meanings_operand(t, operation, 3, ANYTHING);
    lanes w = meanings_operand(t, operation, 4, ANYTHING);
    for (int k = 0; k < result.count; k++)
        lane_copy(result, k, whole(mask, k) ? v : w, k);
}

static void high_product(trial *t, const term *operation, lanes result)
{
    lanes v = meanings_operand(t, operation, 2, ANYTHING);
    lanes w = meanings_operand(t, operation, 3, ANYTHING);
    for (int k = 0; k < result.count; k++)
        set_whole(result, k, whole(v, k) * whole(w, k) >> element_bits(result.type));
}

/* A set may round the product or not, so the factors are whole numbers whose product is exact. */
static void multiply_add(trial *t, const term *operation, lanes result)
{
    lanes v = meanings_operand(t, operation, 2, BETWEEN(1000, 2000));
    lanes w = meanings_operand(t, operation, 3, BETWEEN(-2000, -1000));
    lanes x = meanings_operand(t, operation, 4, ANYTHING);
    const term *sum = FORM(W_ADD, term_integer(0), term_integer(0));
    for (int k = 0; k < result.count; k++) {
        double first = lane_get(v, k).real, second = lane_get(w, k).real;
        trial_need(t, first == floor(first) && second == floor(second));
        lane_set(
            result, k,
            scalar_apply(sum, result.type, (scalar[]){{.real = first * second}, lane_get(x, k)}));
    }
    t->any_nan = true;
}

static void capped_sum(trial *t, const term *operation, lanes result)
{
    int64_t greatest = element_greatest(result.type);
    lanes v = meanings_operand(t, operation, 2, BETWEEN(0, greatest));
    lanes w = meanings_operand(t, operation, 3, BETWEEN(0, greatest));
    for (int k = 0; k < result.count && !t->is_void; k++)
        set_whole(result, k,
                  whole(v, k) > greatest - whole(w, k) ? greatest : whole(v, k) + whole(w, k));
}

static void shift_each(trial *t, const term *operation, lanes result)
{
    lanes v = meanings_operand(t, operation, 2, ANYTHING);
    lanes counts = meanings_operand(t, operation, 3, BETWEEN(0, element_bits(v.type) - 1));
    for (int k = 0; k < result.count && !t->is_void; k++)
        set_whole(result, k, whole(v, k) >> whole(counts, k));
}

static void part(trial *t, const term *operation, lanes result)
{
    lanes parts = lanes_as(operation->items[2]->word, meanings_operand(t, operation, 3, ANYTHING));
    int per_lane = parts.count / result.count;
    lanes positions = meanings_operand(t, operation, 4, BETWEEN(0, per_lane - 1));
    for (int k = 0; k < result.count && !t->is_void; k++)
        meanings_cast(result, k, parts, k * per_lane + (int)whole(positions, k));
}

/* Casts */

/* Where lane k of two registers of `wide` lanes belongs in one register of narrow ones. */
static int place_of(const trial *t, const term *operation, word wide, int k)
{
    const char *name = operation->items[0]->text;
    bool is_open = text_equal(name, "vpack") || text_starts_with(name, "vspread");
    const int *place = is_open ? t->layout->place[size_of(wide)] : NULL;
    return place ? place[k] : k;
}

static void cast(trial *t, const term *operation, lanes result)
{
    enum { LAST_FLOAT_IN_I32 = INT32_MAX - 127 };
    bool fits = term_is_form(operation, "vround");
    lanes v =
        meanings_operand(t, operation, 3, fits ? BETWEEN(INT32_MIN, LAST_FLOAT_IN_I32) : ANYTHING);
    int first = meanings_first_lane(operation, result.count);
    for (int k = 0; k < result.count; k++)
        meanings_cast(result, k, v, place_of(t, operation, result.type, first + k));
    t->any_nan |= element_is_float(result.type);
}

static void narrow(trial *t, const term *operation, lanes result)
{
    for (int side = 0; side < 2; side++) {
        lanes v = meanings_operand(t, operation, 3 + side, ANYTHING);
        for (int k = 0; k < v.count; k++) {
            int place = term_is_form(operation, "vweave")
                            ? 2 * k + side
                            : place_of(t, operation, v.type, side * v.count + k);
            meanings_cast(result, place, v, k);
        }
    }
    t->any_nan |= element_is_float(result.type);
}

static void low_words(trial *t, const term *operation, lanes result)
{
    for (int side = 0; side < 2; side++) {
        lanes v = meanings_operand(t, operation, 2 + side, ANYTHING);
        for (int k = 0; k < v.count; k++)
            set_whole(result, side * v.count + k, whole(v, k));
    }
}

/* Across lanes */

static void weigh_pairs(trial *t, const term *operation, lanes result)
{
    bool has_weights = term_is_form(operation, "vweigh-pairs");
    int64_t even = has_weights ? operation->items[3]->integer : term_is_form(operation, "veven");
    int64_t odd = has_weights ? operation->items[4]->integer : !even;
    lanes v = meanings_operand(t, operation, operation->count - 1, ANYTHING);
    for (int k = 0; k < result.count && trial_need(t, llabs(even) + llabs(odd) < 128); k++)
        set_whole(result, k, even * whole(v, 2 * k) + odd * whole(v, 2 * k + 1));
}

static void between(trial *t, const term *operation, lanes result)
{
    enum { LONGEST_SPAN = 30 };
    int64_t span = operation->items[2]->integer;
    int64_t step = operation->items[3]->integer;
    if (!trial_need(t, step > 0 && step < span && span <= LONGEST_SPAN))
        return;
    lanes row = lanes_new(result.type, result.count + (int)span);
    lanes_invent(t->dice, row, (lanes){0});
    trial_fix(t, operation->items[4], lanes_part(row, 0, result.count));
    trial_fix(t, operation->items[5], lanes_part(row, (int)span, result.count));
    for (int k = 0; k < result.count; k++)
        lane_copy(result, k, row, k + (int)step);
}

static void slide(trial *t, const term *operation, lanes result)
{
    int64_t count = operation->items[2]->integer;
    lanes v = meanings_operand(t, operation, 3, ANYTHING);
    lanes w = meanings_operand(t, operation, 4, ANYTHING);
    trial_need(t, count > 0 && count < result.count && !(count & (count - 1)));
    for (int k = 0; k < result.count && !t->is_void; k++)
        lane_copy(result, k, k < count ? w : v, (k + result.count - (int)count) % result.count);
}

static void last(trial *t, const term *operation, lanes result)
{
    lanes v = meanings_operand(t, operation, 2, ANYTHING);
    for (int k = 0; k < result.count; k++)
        lane_copy(result, k, v, v.count - 1);
}

static void running_bytes(trial *t, const term *operation, lanes result)
{
    int64_t which = operation->items[2]->integer;
    lanes v = meanings_operand(t, operation, 3,
                               dice_roll(t->dice, 0, 3) ? ANYTHING : BETWEEN(UINT8_MAX, UINT8_MAX));
    trial_need(t, which >= 0 && which < size_of(result.type));
    int64_t sum = 0;
    for (int k = 0; k < v.count; k++) {
        sum += whole(v, k);
        if (k / result.count == which)
            set_whole(result, k % result.count, sum);
    }
}

static void all(trial *t, const term *operation, lanes result)
{
    lanes mask = meanings_operand(t, operation, 2, (domain){.is_mask = true});
    set_whole(result, 0, 1);
    for (int k = 0; k < mask.count; k++)
        if (!whole(mask, k))
            set_whole(result, 0, 0);
    t->is_condition = true;
}

static const meaning register_meanings[] = {
    {"vadd-capped", capped_sum},
    {"vall", all},
    {"vbetween", between},
    {"vbits", same_bits},
    {"vcast", same_bits},
    {"vconvert", cast},
    {"veven", weigh_pairs},
    {"vfrom-bits", same_bits},
    {"vfma", multiply_add},
    {"vif", choice},
    {"vlast", last},
    {"vlow-words", low_words},
    {"vmul-high", high_product},
    {"vnarrow", narrow},
    {"vodd", weigh_pairs},
    {"vpack", narrow},
    {"vpart", part},
    {"vround", cast},
    {"vrunning-bytes", running_bytes},
    {"vshr-each", shift_each},
    {"vslide", slide},
    {"vsplat", splat},
    {"vspread-high", cast},
    {"vspread-low", cast},
    {"vweave", narrow},
    {"vweigh-pairs", weigh_pairs},
    {"vwiden-high", cast},
    {"vwiden-low", cast},
    {0},
};

/* Any operation */

static const meaning *find_in(const meaning *table, const term *operation)
{
    while (table->name && !text_equal(operation->items[0]->text, table->name))
        table++;
    return table->name ? table : NULL;
}

term *meanings_result_type(const term *operation)
{
    if (text_starts_with(operation->items[0]->text, "vstore"))
        return term_word(W_VOID);
    return term_is_form(operation, "vall") ? operation->items[1]
                                           : FORM(W_VECTOR_OF, operation->items[1]);
}

static lanes evaluate(trial *t, const term *operation)
{
    word type = operation->items[1]->word;
    lanes result = lanes_new(type, term_is_form(operation, "vall") ? 1 : trial_lane_count(t, type));
    const meaning *m = find_in(register_meanings, operation);
    m = m ? m : find_in(memory_meanings, operation);
    if (!m &&
        !waist_is_primitive(LIST(term_symbol(text_format("%%%s", operation->items[0]->text + 1)))))
        diag_bug("%s has a signature and no meaning", print_term(operation));
    (m ? m->fill : primitive)(t, operation, result);
    return result;
}

trial *meanings_trial(trial blank, term *operation)
{
    enum { ATTEMPTS = 24 };
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        trial *t = NEW(trial);
        *t = blank;
        lanes result = evaluate(t, operation);
        if (t->is_void)
            continue;
        if (meanings_result_type(operation)->word != W_VOID)
            PUSH(t->buffers,
                 ((buffer){.given = lanes_new(result.type, result.count), .wanted = result}));
        return t;
    }
    return NULL;
}
