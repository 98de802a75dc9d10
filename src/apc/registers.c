#include "apc/registers.h"

#include "infer/element.h"
#include "infer/linear.h"
#include "infer/waist.h"
#include "pe/partial.h"

int registers_width(const register_file *file)
{
    return file->set->bits / file->floor;
}

int registers_needed(const register_file *file, word lane)
{
    return element_bits(lane) / file->floor;
}

static int lane_count(const register_file *file, word lane)
{
    return file->set->bits / element_bits(lane);
}

/* The operation with placeholders for its operands, as the instruction set is asked about it. */
static bool is_supported(const register_file *file, const term *operation, int first_operand)
{
    term_vector items = {0};
    for (int i = 0; i < operation->count; i++)
        terms_add(&items, i < first_operand ? operation->items[i] : term_symbol("register"));
    return instructions_support(file->engine, file->set, terms_list(&items));
}

static vector vector_of(const register_file *file, word lane, const term_vector *operations,
                        int first_operand)
{
    bool can = operations->count && is_supported(file, operations->items[0], first_operand);
    return (vector){lane, can ? terms_list(operations) : NULL};
}

static void note_use(register_file *file, word lane)
{
    if (element_bits(lane) < file->narrowest)
        file->narrowest = element_bits(lane);
}

vector registers_apply(register_file *file, const char *name, word lane, const term *words,
                       const vector *operands, int count, term *scalar)
{
    for (int k = 0; k < count; k++)
        if (!operands[k].registers)
            return (vector){lane, NULL};
    term_vector operations = {0};
    for (int r = 0; r < registers_needed(file, lane); r++) {
        term_vector items = {0};
        terms_add_all(&items, LIST(term_symbol(name), term_word(lane)), 0);
        if (words)
            terms_add_all(&items, words, 0);
        for (int k = 0; k < count; k++)
            terms_add(&items, operands[k].registers->items[r]);
        if (scalar)
            terms_add(&items, scalar);
        terms_add(&operations, terms_list(&items));
    }
    vector result = vector_of(file, lane, &operations, 2 + (words ? words->count : 0));
    if (result.registers && count && !text_equal(name, "vcast"))
        note_use(file, lane);
    return result;
}

static vector recast(register_file *file, vector v, word lane)
{
    return v.lane == lane
               ? v
               : registers_apply(file, "vcast", lane, LIST(term_word(v.lane)), &v, 1, NULL);
}

static word signed_lane(int bits)
{
    return element_integer(bits, true);
}

vector registers_splat(register_file *file, word lane, term *value)
{
    word filled = element_is_float(lane) ? lane : signed_lane(element_bits(lane));
    if (!element_is_float(lane))
        value = FORM(W_WRAP, term_word(filled), value);
    if (value->head == W_WRAP && term_is_number(value->items[2]))
        value = pe_simplify(file->engine->facts, value);
    return recast(file, registers_apply(file, "vsplat", filled, NULL, NULL, 0, value), lane);
}

static term *offset_by(const register_file *file, term *offset, int elements)
{
    return elements ? pe_simplify(file->engine->facts, FORM(W_ADD, offset, term_integer(elements)))
                    : offset;
}

static term *place_of(const register_file *file, word lane, int64_t stride, int r, term *pointer,
                      term *offset)
{
    return FORM(W_ROW, pointer, offset_by(file, offset, r * lane_count(file, lane) * (int)stride),
                term_integer(1));
}

vector registers_load(register_file *file, word lane, word stored, term *pointer, term *offset)
{
    if (element_is_float(lane))
        note_use(file, lane);
    term_vector loads = {0};
    for (int r = 0; r < registers_needed(file, lane); r++)
        terms_add(&loads, LIST(term_symbol("vload"), term_word(lane), term_word(stored),
                               place_of(file, lane, 1, r, pointer, offset)));
    return vector_of(file, lane, &loads, 3);
}

static vector widen(register_file *file, vector v, word lane)
{
    term_vector halves = {0};
    FOR_ITEMS (r, v.registers)
        for (int half = 0; half < 2; half++)
            terms_add(&halves, LIST(term_symbol(half ? "vwiden-high" : "vwiden-low"),
                                    term_word(lane), term_word(v.lane), r));
    note_use(file, v.lane);
    return vector_of(file, lane, &halves, 3);
}

static vector narrow(const register_file *file, vector v, word lane)
{
    term_vector pairs = {0};
    for (int r = 0; v.registers && r + 1 < v.registers->count; r += 2)
        terms_add(&pairs, LIST(term_symbol("vnarrow"), term_word(lane), term_word(v.lane),
                               v.registers->items[r], v.registers->items[r + 1]));
    return vector_of(file, lane, &pairs, 3);
}

vector registers_resize(register_file *file, vector v, word lane)
{
    int from = element_bits(v.lane);
    int to = element_bits(lane);
    if (!v.registers || from == to)
        return v.registers ? recast(file, v, lane) : (vector){lane, NULL};
    if (element_is_float(lane) || element_is_float(v.lane)) {
        note_use(file, lane);
        return from < to ? widen(file, v, lane) : narrow(file, v, lane);
    }
    const term *first = v.registers->items[0];
    if (from < to && term_is_form(first, "vsplat") && term_last(first)->kind == TERM_INTEGER &&
        first == term_last(v.registers))
        return registers_splat(file, lane, term_last(first));
    if (from < to)
        return registers_resize(file, widen(file, v, signed_lane(2 * from)), lane);
    v = narrow(file, recast(file, v, signed_lane(from)),
               from == 2 * to ? lane : signed_lane(from / 2));
    return registers_resize(file, v, lane);
}

term *registers_store(register_file *file, vector v, word stored, term *pointer, term *offset)
{
    word lane = element_bits(stored) < file->floor ? signed_lane(file->floor) : stored;
    v = registers_resize(file, v, lane);
    term_vector stores = {0};
    for (int r = 0; v.registers && r < v.registers->count; r++)
        terms_add(&stores,
                  LIST(term_symbol("vstore"), term_word(stored), term_word(lane),
                       place_of(file, lane, 1, r, pointer, offset), v.registers->items[r]));
    return vector_of(file, lane, &stores, 3).registers;
}

/* Which channel of a pixel `offset` is, if the strip also loads as far as the pixel's two ends;
   otherwise -1. The first attempt at a strip has shown all its loads. */
static int64_t channel_of(register_file *file, int64_t stride, term *pointer, term *offset)
{
    facts *known = file->engine->facts;
    terms_add_new(&file->strided, LIST(pointer, term_integer(stride), offset));
    int64_t channel = (linear_of(known, offset).constant.small % stride + stride) % stride;
    bool has_first = false, has_last = false;
    FOR_ITEMS (other, terms_list(&file->strided)) {
        if (other->items[0] != pointer || other->items[1]->integer != stride)
            continue;
        const term *gap = pe_simplify(known, FORM(W_SUB, other->items[2], offset));
        has_first |= gap->kind == TERM_INTEGER && gap->integer <= -channel;
        has_last |= gap->kind == TERM_INTEGER && gap->integer >= stride - 1 - channel;
    }
    return has_first && has_last ? channel : -1;
}

static vector load_channel(register_file *file, word stored, int64_t count, term *pointer,
                           term *offset)
{
    term *words = LIST(term_symbol("vload-channel"), term_word(stored), term_integer(count),
                       term_integer(0), pointer);
    int64_t channel = is_supported(file, words, 4) ? channel_of(file, count, pointer, offset) : -1;
    term_vector loads = {0};
    for (int r = 0; channel >= 0 && r < registers_needed(file, stored); r++)
        terms_add(&loads, term_with(term_with(words, 3, term_integer(channel)), 4,
                                    place_of(file, stored, count, r, pointer,
                                             offset_by(file, offset, (int)-channel))));
    return vector_of(file, stored, &loads, 4);
}

vector registers_load_strided(register_file *file, word stored, int64_t stride, term *pointer,
                              term *offset)
{
    enum { LONGEST_STRIDE = 64 };
    term_vector loads = {0};
    for (int r = 0;
         r < registers_needed(file, stored) && stride > -LONGEST_STRIDE && stride < LONGEST_STRIDE;
         r++)
        terms_add(&loads,
                  LIST(term_symbol("vload-strided"), term_word(stored), term_integer(stride),
                       place_of(file, stored, stride, r, pointer, offset)));
    vector loaded = vector_of(file, stored, &loads, 3);
    if (!loaded.registers)
        return loaded;
    note_use(file, stored);
    vector shared = load_channel(file, stored, stride, pointer, offset);
    return shared.registers ? shared : loaded;
}

term *registers_store_woven(register_file *file, const vector *parts, int count, word stored,
                            term *pointer, term *offset)
{
    note_use(file, stored);
    term_vector stores = {0};
    for (int r = 0; r < registers_needed(file, stored); r++) {
        term_vector items = {0};
        terms_add_all(&items,
                      LIST(term_symbol("vstore-woven"), term_word(stored), term_integer(count),
                           place_of(file, stored, count, r, pointer, offset)),
                      0);
        for (int k = 0; k < count; k++) {
            vector part = registers_resize(file, parts[k], stored);
            if (!part.registers)
                return NULL;
            terms_add(&items, part.registers->items[r]);
        }
        terms_add(&stores, terms_list(&items));
    }
    return vector_of(file, stored, &stores, 3).registers;
}
