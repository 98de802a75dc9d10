#include "run/trial.h"

#include "eval/evaluate.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "run/judge.h"
#include "run/notation.h"
#include "run/process.h"
#include "spec/checks.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_ELEMENTS = 1 << 20, GAP = 0xA5 };

typedef enum { DENSE, PADDED, NEGATIVE, MIXED } stride_kind;

typedef struct {
    stride_kind strides;
    driver_guard guard;
    int threads, slice_size;
    bool has_scratch;
    bool is_in_place;  /* an output lies on an input, if two are of one size */
    bool is_on_device; /* if there is one */
    bool has_handle;   /* from NAME_prepare, if there is one */
} layout;

/* A stated slice size puts even the smallest work on the threads. The heap is where a sanitizer
   sees both ends of an array. */
static const layout layouts[TRIAL_LAYOUT_COUNT] = {
    {DENSE, GUARD_AFTER, 0, 0, false, false, false, false},
    {DENSE, GUARD_BEFORE, 2, 1, false, false, true, true},
    {PADDED, GUARD_AFTER, 3, 2, true, false, true, false},
    {NEGATIVE, GUARD_BEFORE, 2, 3, false, false, true, true},
    {MIXED, GUARD_NONE, 4, 5, false, false, false, true},
    {NEGATIVE, GUARD_AFTER, 1, 0, true, false, false, false},
    {PADDED, GUARD_BEFORE, 3, 1, false, false, false, true},
    {DENSE, GUARD_AFTER, 2, 2, false, true, true, false},
};

bool trial_complete(trial *t)
{
    if (evaluate_broken_fact(t->kernel, t->arguments))
        return false;
    for (int i = 0; i < t->kernel->parameters.count; i++) {
        const parameter *p = &t->kernel->parameters.items[i];
        int64_t extents[HIGHEST_RANK] = {0};
        double count = 1;
        for (int axis = 0; axis < p->rank; axis++) {
            extents[axis] = evaluate_extent(t->kernel, t->arguments, p->extents[axis]);
            count *= fmax((double)extents[axis], 1);
            if (extents[axis] < 0 || count > MOST_ELEMENTS)
                return false;
        }
        if (!t->arguments[i])
            t->arguments[i] = array_new(p->type, p->rank, extents);
    }
    return true;
}

/* Arrays in blocks */

static size_t element_size(const array *a)
{
    return (size_t)element_bits(a->type) / 8;
}

static unsigned char *place_of(const array *a, const driver_block *block, int64_t position)
{
    int64_t offset = 0;
    for (int axis = a->rank - 1; axis >= 0; axis--) {
        offset += position % a->extents[axis] * block->strides[axis];
        position /= a->extents[axis];
    }
    return block->bytes + block->first + offset * (int64_t)element_size(a);
}

/* A block of gaps that starts and ends with an element. `salt` varies the strides. */
static driver_block empty_block(const array *a, int stride_count, const layout *how, int salt)
{
    driver_block block = {.guard = how->guard};
    int64_t span = 1, first = 0;
    for (int axis = a->rank - 1; axis >= 0; axis--) {
        stride_kind kind =
            how->strides == MIXED ? (stride_kind)((salt + axis) % MIXED) : how->strides;
        kind = axis < stride_count ? kind : DENSE;
        int64_t step = span + (kind == PADDED     ? 1 + salt * 5 % 37
                               : kind == NEGATIVE ? salt % 3
                                                  : 0);
        int64_t reach = a->extents[axis] ? step * (a->extents[axis] - 1) : 0;
        block.strides[axis] = kind == NEGATIVE ? -step : step;
        first += kind == NEGATIVE ? reach : 0;
        span += reach;
    }
    block.size = a->count ? (size_t)span * element_size(a) : 0;
    block.first = a->count ? (size_t)first * element_size(a) : 0;
    block.bytes = memset(memory_allocate_bytes(block.size + 1), GAP, block.size);
    return block;
}

/* An output whose first extent is `?` gets its rows and some to spare, or else too few. */
static int64_t capacity_for(const trial *t, int64_t rows, bool is_short)
{
    if (is_short)
        return layouts[t->layout].guard == GUARD_AFTER && rows ? rows - 1 : rows / 2;
    return layouts[t->layout].guard == GUARD_AFTER ? rows : rows + t->layout;
}

/* An output starts as the complement of its result, so that a missed element shows. */
static driver_block block_of(const trial *t, int index, bool is_short)
{
    const parameter *p = &t->kernel->parameters.items[index];
    const array *a = t->arguments[index];
    const array *room =
        p->capacity ? array_with_rows(a, capacity_for(t, a->extents[0], is_short)) : a;
    driver_block block = empty_block(room, p->stride_count, &layouts[t->layout], index);
    if (p->capacity) {
        block.capacity = room->extents[0];
        block.count = NEW(int64_t);
    }
    const unsigned char *from = a->data;
    for (int64_t position = 0; position < a->count && position < room->count; position++) {
        unsigned char *to = place_of(a, &block, position);
        for (size_t k = 0; k < element_size(a); k++)
            to[k] = *from++ ^ (p->role == PARAMETER_OUTPUT ? 0xFF : 0);
    }
    return block;
}

/* Takes the elements out of a block, and leaves gaps in their place. */
static array *take_elements(const array *like, const driver_block *block)
{
    array *found = array_new(like->type, like->rank, like->extents);
    size_t size = element_size(like);
    for (int64_t position = 0; position < like->count; position++) {
        unsigned char *place = place_of(like, block, position);
        memcpy((char *)found->data + (size_t)position * size, place, size);
        memset(place, GAP, size);
    }
    return found;
}

/* Finds the first output and input that share memory in this trial. */
static bool find_in_place(const trial *t, int *output, int *input)
{
    const parameter *p = t->kernel->parameters.items;
    int count = layouts[t->layout].is_in_place ? t->kernel->parameters.count : 0;
    for (*output = 0; *output < count; ++*output) {
        for (*input = 0; *input < count; ++*input) {
            const array *written = t->arguments[*output], *read = t->arguments[*input];
            if (p[*output].role == PARAMETER_OUTPUT && p[*input].role == PARAMETER_INPUT &&
                read->rank > 0 && array_bytes(written) == array_bytes(read))
                return true;
        }
    }
    return false;
}

/* Differences */

/* Leaves the elements in `found`. After a call that lacked capacity, outputs may hold anything. */
static const char *difference_in(const trial *t, int index, const driver_block *block,
                                 bool lacks_capacity, array **found)
{
    const parameter *p = &t->kernel->parameters.items[index];
    const array *wanted = t->arguments[index];
    const array *filled = wanted;
    if (p->capacity && *block->count != wanted->extents[0] && !wanted->has_rows_in_doubt)
        return text_format("%s has %" PRId64 " rows, but the evaluator gives %" PRId64, p->name,
                           *block->count, wanted->extents[0]);
    if (p->capacity)
        filled = array_with_rows(
            wanted, lacks_capacity || wanted->has_rows_in_doubt ? block->capacity : *block->count);
    *found = take_elements(filled, block);
    for (size_t k = 0; k < block->size; k++)
        if (block->bytes[k] != GAP)
            return text_format("a gap %s the rows of %s was written",
                               p->capacity ? "between or after" : "between", p->name);
    if (p->role == PARAMETER_OUTPUT && (lacks_capacity || wanted->has_rows_in_doubt)) {
        *found = t->arguments[index];
        return NULL;
    }
    if (p->role == PARAMETER_OUTPUT)
        return judge_difference(t->kernel, index, *found, wanted, "the evaluator");
    if (memcmp((*found)->data, wanted->data, array_bytes(wanted)) != 0)
        return text_format("the input %s was written", p->name);
    return NULL;
}

typedef struct {
    const trial *trial;
    driver_block *blocks;
} placed_trial;

static void call_code(void *context)
{
    const placed_trial *placed = context;
    const trial *t = placed->trial;
    const layout *how = &layouts[t->layout];
    driver_call_on_blocks(t->driver,
                          (driver_settings){t->number, how->threads, how->slice_size,
                                            how->has_scratch, t->most_seconds, how->is_on_device,
                                            how->has_handle ? HANDLE_KEPT : HANDLE_NONE, t->ranks,
                                            t->is_on_rank_0},
                          placed->blocks);
}

/* A diagnostic, less what stands around its message. */
static const char *message_of(const char *error)
{
    const char *start = "dslgen: error: ";
    error += text_starts_with(error, start) ? strlen(start) : 0;
    return text_copy(error, strlen(error) - text_ends_with(error, "\n"));
}

static const char *call_and_judge(const trial *t, bool is_short, array **found)
{
    int count = t->kernel->parameters.count;
    placed_trial placed = {t, NEW_ARRAY(driver_block, count)};
    for (int i = 0; i < count; i++)
        placed.blocks[i] = block_of(t, i, is_short);
    int output, input;
    bool is_in_place = !is_short && find_in_place(t, &output, &input);
    if (is_in_place)
        placed.blocks[output].host = input + 1;
    const char *error = diag_catch(call_code, &placed);
    if (is_in_place)
        placed.blocks[output].bytes = placed.blocks[input].bytes;
    interruption_obey();
    const char *difference = error ? message_of(error) : NULL;
    bool lacks_capacity = false;
    for (const driver_block *block = placed.blocks; block < placed.blocks + count; block++)
        lacks_capacity |= block->count && *block->count > block->capacity;
    for (int i = 0; i < count && !difference; i++)
        if (!is_in_place || i != input)
            difference = difference_in(t, i, &placed.blocks[i], lacks_capacity, &found[i]);
    return difference;
}

/* Some layouts are tried with too little capacity as well. */
static const char *call_short(const trial *t)
{
    bool has_rows = false;
    for (int i = 0; i < t->kernel->parameters.count; i++)
        has_rows |= t->kernel->parameters.items[i].capacity && t->arguments[i]->extents[0] > 0;
    if (!has_rows || t->layout % 2)
        return NULL;
    const char *difference =
        call_and_judge(t, true, NEW_ARRAY(array *, t->kernel->parameters.count));
    return difference ? text_format("with too little capacity, %s", difference) : NULL;
}

const char *trial_refusal(const trial *t, const term *broken)
{
    int count = t->kernel->parameters.count;
    placed_trial placed = {t, NEW_ARRAY(driver_block, count)};
    for (int i = 0; i < count; i++)
        placed.blocks[i] = block_of(t, i, false);
    const char *error = diag_catch(call_code, &placed);
    interruption_obey();
    if (!error)
        return text_format("the code accepts inputs that break the condition: %s",
                           broken->items[VALID_WHAT]->text);
    if (!strstr(error, CHECKS_FAILURE))
        return message_of(error);
    for (int i = 0; i < count; i++)
        if (memcmp(placed.blocks[i].bytes, block_of(t, i, false).bytes, placed.blocks[i].size) != 0)
            return text_format("%s was written, though the inputs were refused",
                               t->kernel->parameters.items[i].name);
    return NULL;
}

static bool has_own_bits(const trial *t, array *const *found)
{
    for (int i = 0; i < t->kernel->parameters.count; i++)
        if (t->arguments[i]->doubts &&
            memcmp(found[i]->data, t->arguments[i]->data, array_bytes(found[i])) != 0)
            return true;
    return false;
}

static bool scatters_floats(term *t, term_table *seen)
{
    if (!table_visit(seen, t))
        return false;
    FOR_ITEMS (item, t)
        if (scatters_floats(item, seen))
            return true;
    return t->head == W_SCATTER && element_is_float(type_number(t));
}

static bool is_repeatable(const signature *kernel)
{
    return !backchain_holds(kernel->engine, LIST(term_symbol("unrepeatable-scatters"))) ||
           !scatters_floats(kernel->kernel, &(term_table){0});
}

const char *trial_call(const trial *t)
{
    int count = t->kernel->parameters.count;
    array **found = NEW_ARRAY(array *, count), **plain_found = NEW_ARRAY(array *, count);
    const char *difference = call_and_judge(t, false, found);
    if (!difference)
        difference = call_short(t);
    if (difference || t->layout == 0 || !has_own_bits(t, found) || !is_repeatable(t->kernel))
        return difference;
    trial plain = *t;
    plain.layout = 0;
    difference = call_and_judge(&plain, false, plain_found);
    for (int i = 0; i < count && !difference; i++)
        if (t->arguments[i]->doubts)
            difference = judge_difference(t->kernel, i, found[i], plain_found[i],
                                          "the same code with dense strides and no options");
    return difference;
}

/* Descriptions */

const char *trial_describe_layout(const trial *t)
{
    static const char *const strides[] = {"dense", "padded", "negative", "mixed"};
    static const char *const guards[] = {"no guard pages", "a guard page before each array",
                                         "a guard page after each array"};
    const layout *how = &layouts[t->layout];
    text_buffer text = {0};
    text_add_format(&text, "  with %s strides, %s, and ", strides[how->strides],
                    guards[how->guard]);
    if (how->threads)
        text_add_format(&text, "the options threads=%d slice_size=%d", how->threads,
                        how->slice_size);
    else
        text_add(&text, "no options");
    if (how->is_on_device &&
        backchain_holds(t->kernel->engine, LIST(term_symbol("takes-device-memory"))))
        text_add(&text, "\n  with the arrays on the device");
    if (t->ranks)
        text_add_format(&text, "\n  on %d rank%s, %s", t->ranks, t->ranks == 1 ? "" : "s",
                        t->is_on_rank_0 ? "with the arrays on rank 0" : "each with its own blocks");
    if (how->has_handle && t->kernel->prepared)
        text_add(&text, "\n  with a prepared handle");
    int output, input;
    if (find_in_place(t, &output, &input))
        text_add_format(&text, "\n  with %s in the memory of %s",
                        t->kernel->parameters.items[output].name,
                        t->kernel->parameters.items[input].name);
    return text_of(&text);
}

const char *trial_describe_inputs(const trial *t)
{
    text_buffer text = {0};
    text_add(&text, "  on");
    for (int i = 0; i < t->kernel->parameters.count; i++) {
        const parameter *p = &t->kernel->parameters.items[i];
        if (p->role == PARAMETER_OUTPUT || p->unread)
            continue;
        text_add_format(&text, " %s=%s", p->name, p->rank ? "\"" : "");
        text_add(&text, notation_literal(p, t->arguments[i]));
        text_add(&text, p->rank ? "\"" : "");
    }
    return text_of(&text);
}
