#include "apc/lanes.h"

#include "apc/layout.h"
#include "apc/vectoriser.h"
#include "infer/range.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

bool lanes_is_uniform(const vectoriser *v, term *t)
{
    return !waist_mentions_any(t, v->varying);
}

word lanes_stored_type(term *pointer)
{
    word type = type_element(type_of(pointer))->word;
    return type == W_BOOL ? W_U8 : type;
}

/* How far an integer moves as the index moves by one; 0 if that is not a constant. */
static int64_t step_of(const vectoriser *v, term *t)
{
    linear form = linear_of(v->known, t);
    for (int k = 0; k < form.count; k++)
        if (form.atoms[k] != v->index && !lanes_is_uniform(v, form.atoms[k]))
            return 0;
    return linear_weight(&form, v->index).small;
}

int64_t lanes_stride_of(const vectoriser *v, const term *access)
{
    bool has_one_row = access->items[1]->head != W_ARRAY && lanes_is_uniform(v, access->items[1]);
    return has_one_row ? step_of(v, access->items[2]) : 0;
}

static bool is_contiguous(const vectoriser *v, const term *access)
{
    return lanes_stride_of(v, access) == 1;
}

const char *lanes_register_name(const char *label, int which, int count)
{
    return count == 1 ? label : text_format("%s_%d", label, which);
}

static vector named(const vectoriser *v, vector result, const char *label)
{
    const term *registers = result.registers;
    for (int r = 0; v->is_final && label && registers && r < registers->count; r++)
        if (!registers->items[r]->label)
            registers->items[r]->label = lanes_register_name(label, r, registers->count);
    return result;
}

static vector load_in(vectoriser *v, const term *t, word lane)
{
    term *pointer = t->items[1];
    vector loaded = registers_load(v->file, lane, lanes_stored_type(pointer), pointer, t->items[2]);
    return named(v, loaded, t->label ? t->label : layout_element_name(v->known, t));
}

vector lanes_in(vectoriser *v, term *t, word lane)
{
    if (lanes_is_uniform(v, t))
        return registers_splat(v->file, lane, t);
    if (t->head == W_LOAD && is_contiguous(v, t) &&
        element_bits(lane) > element_bits(lanes_stored_type(t->items[1]))) {
        vector loaded = load_in(v, t, element_integer(element_bits(lane), true));
        if (loaded.registers)
            return registers_resize(v->file, loaded, lane);
    }
    return registers_resize(v->file, lanes_natural(v, t), lane);
}

/* The narrowest lanes for an operation that must see all of `values` and hold all of `r`. */
static word lane_for(vectoriser *v, const term *values, range r)
{
    int bits = v->file->floor;
    FOR_ITEMS (value, values)
        if (!lanes_is_uniform(v, value) && element_bits(lanes_natural(v, value).lane) > bits)
            bits = element_bits(lanes_natural(v, value).lane);
    return range_narrowest(r, bits);
}

/* Lane by lane */

/* `scalar` is an expression in `lane_index`. */
static vector from_scalars(vectoriser *v, term *t, term *lane_index, term *scalar)
{
    word lane = type_number(t) == W_I64 ? range_narrowest(range_of(v->known, t), v->file->floor)
                                        : type_number(t);
    term *over =
        FORM(W_OVER, LIST(lane_index, term_integer(0), term_integer(registers_width(v->file))));
    term *array = term_inherit(FORM(W_LANES, term_word(lane), over, scalar), t);
    return registers_load(v->file, lane, lane, array, term_integer(0));
}

/* One lane of a vector, through memory. */
static term *spilled(vectoriser *v, term *t, term *lane_index)
{
    vector whole = lanes_natural(v, t);
    term *array =
        term_variable("lanes", VARIABLE_PARAMETER, FORM(W_POINTER_TO, term_word(whole.lane)));
    term *stores = whole.registers
                       ? registers_store(v->file, whole, whole.lane, array, term_integer(0))
                       : NULL;
    if (!stores)
        diag_fail(t->origin, "the instruction set cannot load and store lanes of %s",
                  element_name(whole.lane));
    term *spill = FORM(W_SPILL, term_word(whole.lane), FORM(W_BIND, array),
                       term_integer(registers_width(v->file)), term_cons(term_word(W_DO), stores));
    return FORM(W_LOAD, spill, lane_index);
}

static bool has_load(const term *t, term_table *seen)
{
    for (int i = 0; i < t->count; i++)
        if (table_visit(seen, t->items[i]) && has_load(t->items[i], seen))
            return true;
    return t->head == W_LOAD;
}

/* Whether `t` is the low bits of something that moves steadily with the index, as parity is. */
static bool is_low_bits(const vectoriser *v, const term *t)
{
    return t->head == W_BIT_AND && t->items[2]->kind == TERM_INTEGER && t->items[2]->integer >= 0 &&
           t->items[2]->integer <= INT32_MAX &&
           !(t->items[2]->integer & (t->items[2]->integer + 1)) && step_of(v, t->items[1]) != 0;
}

static bool has_bare_index(const vectoriser *v, const term *t)
{
    for (int i = 0; i < t->count && !is_low_bits(v, t); i++)
        if (has_bare_index(v, t->items[i]))
            return true;
    return t == v->index;
}

static bool has_wide_integer(const vectoriser *v, term *t)
{
    if (type_number(t) == W_I64 && !range_fits(range_of(v->known, t), W_I32))
        return true;
    if (lanes_is_uniform(v, t) || !waist_is_primitive(t) || is_low_bits(v, t))
        return false;
    FOR_ITEMS_FROM (operand, t, waist_first_operand(t))
        if (has_wide_integer(v, operand))
            return true;
    return t->head == W_DIV || t->head == W_MOD;
}

/* Arithmetic on the whole of the index gains nothing from 64-bit lanes, or if it divides. */
static bool is_index_arithmetic(const vectoriser *v, term *t)
{
    return t->depth < 8 && has_bare_index(v, t) &&
           !waist_mentions_any(t, term_rest(v->varying, 1)) && !has_load(t, &(term_table){0}) &&
           has_wide_integer(v, t);
}

vector lanes_refuse(vectoriser *v, remark_kind why, term *details)
{
    v->refusal = (remark){why, details ? details : term_list(NULL, 0)};
    return (vector){0};
}

/* The lanes that an operation on `t` and its operands would need. */
static word widest_lane(const vectoriser *v, term *t)
{
    range r = type_number(t) == W_I64 ? range_of(v->known, t) : range_of_type(W_BOOL);
    FOR_ITEMS_FROM (operand, t, waist_is_primitive(t) ? waist_first_operand(t) : t->count) {
        if (type_number(operand) != W_I64)
            return type_number(operand);
        r = range_hull(r, range_of(v->known, operand));
    }
    return range_narrowest(r, 8);
}

/* The reason where nothing more particular has been said. */
static remark plain_refusal(const vectoriser *v, term *t)
{
    if (is_index_arithmetic(v, t))
        return (remark){REMARK_INDEX_ARITHMETIC, term_list(NULL, 0)};
    term *lane = term_word(widest_lane(v, t));
    term *name = t->count ? t->items[t->head == W_MATH] : t;
    if (lane->word == W_I64)
        return (remark){REMARK_WIDE_INTEGERS, LIST(name)};
    return t->head == W_CONVERT ? (remark){REMARK_NO_CAST, LIST(lane, t->items[1])}
                                : (remark){REMARK_NO_INSTRUCTION, LIST(name, lane)};
}

static void remark_lane_by_lane(vectoriser *v, term *t)
{
    engine *e = v->known->engine;
    if (e->keeps_history && v->is_final) {
        remark why = v->refusal.kind ? v->refusal : plain_refusal(v, t);
        remarks_add(e, why.kind, term_cons(remarks_in_hand(e), term_cons(t, why.details)));
    }
    v->refusal = (remark){0};
}

static vector lane_by_lane(vectoriser *v, term *t)
{
    remark_lane_by_lane(v, t);
    term *lane_index = term_variable("lane", VARIABLE_INDEX, term_word(W_I64));
    if (waist_is_primitive(t) && !is_index_arithmetic(v, t)) {
        term *scalar = t;
        for (int i = waist_first_operand(t); i < t->count; i++)
            if (!lanes_is_uniform(v, t->items[i]))
                scalar = term_with(scalar, i, spilled(v, t->items[i], lane_index));
        return from_scalars(v, t, lane_index, scalar);
    }
    term_vector values = {0};
    terms_add(&values, FORM(W_ADD, v->index, lane_index));
    FOR_OPERANDS (total, v->varying)
        terms_add(&values, spilled(v, total, lane_index));
    return from_scalars(v, t, lane_index, waist_substitute(t, v->varying, terms_list(&values)));
}

/* Operations */

static const char *vector_name(const term *primitive)
{
    return text_format("v%s", primitive->items[0]->text + 1);
}

/* The low bits of these results depend only on the low bits of their operands. */
static bool is_modular(word operation)
{
    return (operation >= W_ADD && operation <= W_NEG) || operation == W_SHL ||
           (operation >= W_BIT_AND && operation <= W_BIT_XOR);
}

static vector apply_in(vectoriser *v, const term *t, const term *operands, word lane, term *count)
{
    vector vectors[2];
    for (int k = 0; k < operands->count; k++)
        vectors[k] = lanes_in(v, operands->items[k], lane);
    bool is_comparison = t->head >= W_EQ && t->head <= W_LE;
    term *words = is_comparison       ? LIST(term_word(lane))
                  : t->head == W_MATH ? LIST(t->items[1])
                                      : NULL;
    return registers_apply(v->file, vector_name(t),
                           is_comparison ? element_integer(element_bits(lane), true) : lane, words,
                           vectors, operands->count, count);
}

/* Tries ever wider lanes until the instruction set has the operation. */
static vector operation(vectoriser *v, term *t)
{
    term *operands = term_rest(t, waist_first_operand(t));
    term *count = NULL;
    if (t->head == W_SHL || t->head == W_SHR) {
        if (!lanes_is_uniform(v, t->items[2]))
            return lanes_refuse(v, REMARK_SHIFT_VARIES, NULL);
        count = t->items[2]->count ? FORM(W_WRAP, term_word(W_I32), t->items[2]) : t->items[2];
        operands = LIST(t->items[1]);
    }
    if (type_number(operands->items[0]) != W_I64)
        return apply_in(v, t, operands, type_number(operands->items[0]), count);
    range r = range_of(v->known, t);
    for (int k = 0; k < operands->count && !is_modular(t->head); k++)
        r = range_hull(r, range_of(v->known, operands->items[k]));
    vector result = {0};
    for (int bits = element_bits(lane_for(v, operands, r)); bits <= 64 && !result.registers;
         bits *= 2)
        result = apply_in(v, t, operands, range_narrowest(r, bits), count);
    return result;
}

static vector index_ramp(vectoriser *v);

/* The low bits of `t`, as many as `lane` has. Sums and the like need no others of their operands.
 */
static vector wrapped_in(vectoriser *v, term *t, word lane)
{
    if (lanes_is_uniform(v, t))
        return registers_splat(v->file, lane, t);
    if (t == v->index)
        return registers_resize(v->file, index_ramp(v), lane);
    if (element_bits(range_narrowest(range_of(v->known, t), v->file->floor)) <= element_bits(lane))
        return element_bits(lanes_natural(v, t).lane) <= element_bits(lane) ? lanes_in(v, t, lane)
                                                                            : (vector){0};
    if (!is_modular(t->head) || (t->head == W_SHL && t->items[2]->kind != TERM_INTEGER))
        return (vector){0};
    term *key = LIST(t, term_word(lane));
    vector *result = table_get(&v->vectors, key);
    if (result)
        return *result;
    vector operands[2];
    int count = t->head == W_SHL ? 1 : t->count - 1;
    for (int k = 0; k < count; k++)
        operands[k] = wrapped_in(v, t->items[k + 1], lane);
    result = table_put(&v->vectors, key, NEW(vector));
    return *result = registers_apply(v->file, vector_name(t), lane, NULL, operands, count,
                                     t->head == W_SHL ? t->items[2] : NULL);
}

/* Arithmetic that is masked to 32 bits, as in a hash, needs no wider lanes. */
static vector masked_word(vectoriser *v, const term *t)
{
    const term *mask = t->items[2];
    if (mask->kind != TERM_INTEGER || mask->integer < 0 || mask->integer > UINT32_MAX ||
        v->file->floor > 32 || !is_modular(t->items[1]->head) ||
        element_bits(range_narrowest(range_of(v->known, t->items[1]), 32)) == 32)
        return (vector){0};
    vector parts[] = {wrapped_in(v, t->items[1], W_U32),
                      registers_splat(v->file, W_U32, t->items[2])};
    return mask->integer == UINT32_MAX
               ? parts[0]
               : registers_apply(v->file, "vbit-and", W_U32, NULL, parts, 2, NULL);
}

/* The top of a product of two 16-bit numbers needs no 32-bit lanes. */
static vector high_product(vectoriser *v, term *t)
{
    term *product = t->items[1];
    const term *count = t->items[2];
    if (product->head != W_MUL || count->kind != TERM_INTEGER || count->integer < 16)
        return (vector){0};
    term *factors = term_rest(product, 1);
    range both =
        range_hull(range_of(v->known, factors->items[0]), range_of(v->known, factors->items[1]));
    if (both.low < 0 || element_bits(lane_for(v, factors, both)) != 16)
        return (vector){0};
    vector operands[] = {lanes_in(v, factors->items[0], W_U16),
                         lanes_in(v, factors->items[1], W_U16)};
    vector high = registers_apply(v->file, "vmul-high", W_U16, NULL, operands, 2, NULL);
    if (count->integer > 16)
        high = registers_apply(v->file, "vshr", W_U16, NULL, &high, 1,
                               term_integer(count->integer - 16));
    return registers_resize(v->file, high, range_narrowest(range_of(v->known, t), 16));
}

/* The first lane's value plus a ramp, wrapping in lanes just wide enough for the bits kept. */
static vector low_bits(vectoriser *v, term *t)
{
    term *lane_index = term_variable("lane", VARIABLE_INDEX, term_word(W_I64));
    term *rise = FORM(W_BIT_AND, FORM(W_MUL, term_integer(step_of(v, t->items[1])), lane_index),
                      t->items[2]);
    vector ramp = from_scalars(v, t, lane_index, pe_simplify(v->known, rise));
    vector parts[] = {registers_splat(v->file, ramp.lane, t->items[1]), ramp};
    parts[0] = registers_apply(v->file, "vadd", ramp.lane, NULL, parts, 2, NULL);
    parts[1] = registers_splat(v->file, ramp.lane, t->items[2]);
    return registers_apply(v->file, "vbit-and", ramp.lane, NULL, parts, 2, NULL);
}

static vector index_ramp(vectoriser *v)
{
    word lane = v->file->floor > 32 ? W_I64 : W_I32;
    term *lane_index = term_variable("lane", VARIABLE_INDEX, term_word(W_I64));
    term *over =
        FORM(W_OVER, LIST(lane_index, term_integer(0), term_integer(registers_width(v->file))));
    term *ramp = FORM(W_LANES, term_word(lane), over, lane_index);
    ramp->label = "ramp";
    vector parts[] = {registers_splat(v->file, lane, v->index),
                      registers_load(v->file, lane, lane, ramp, term_integer(0))};
    return registers_apply(v->file, "vadd", lane, NULL, parts, 2, NULL);
}

/* Conditions. A mask has all the bits of a lane set where its condition holds. */

static vector mask_of(vectoriser *v, term *t);

vector lanes_mask_in(vectoriser *v, term *t, int bits)
{
    word lane = element_integer(bits, true);
    if (lanes_is_uniform(v, t))
        return registers_splat(v->file, lane, FORM(W_IF, t, term_integer(-1), term_integer(0)));
    return registers_resize(v->file, mask_of(v, t), lane);
}

static vector new_mask(vectoriser *v, term *t)
{
    if (t->head >= W_EQ && t->head <= W_LE && !is_index_arithmetic(v, t))
        return operation(v, t);
    if (t->head < W_AND || t->head > W_NOT || is_index_arithmetic(v, t))
        return (vector){0};
    int bits = v->file->floor;
    FOR_OPERANDS (part, t)
        if (!lanes_is_uniform(v, part) && element_bits(mask_of(v, part).lane) > bits)
            bits = element_bits(mask_of(v, part).lane);
    vector parts[] = {lanes_mask_in(v, t->items[1], bits),
                      lanes_mask_in(v, t->head == W_NOT ? term_integer(1) : t->items[2], bits)};
    const char *name = t->head == W_AND ? "vbit-and" : t->head == W_OR ? "vbit-or" : "vbit-xor";
    return registers_apply(v->file, name, parts[0].lane, NULL, parts, 2, NULL);
}

static vector mask_of(vectoriser *v, term *t)
{
    vector *mask = table_get(&v->masks, t);
    if (mask)
        return *mask;
    mask = NEW(vector);
    *mask = new_mask(v, t);
    if (!mask->registers) {
        bool is_condition = t->head >= W_EQ && t->head <= W_NOT;
        vector truth = lane_by_lane(v, is_condition ? t : FORM(W_NE, t, term_integer(0)));
        *mask = registers_apply(v->file, "vneg", truth.lane, NULL, &truth, 1, NULL);
    }
    table_put(&v->masks, t, mask);
    return *mask;
}

static vector choice(vectoriser *v, term *t)
{
    word lane = type_number(t) == W_I64 ? lane_for(v, term_rest(t, 2), range_of(v->known, t))
                                        : type_number(t);
    vector operands[] = {lanes_mask_in(v, t->items[1], element_bits(lane)),
                         lanes_in(v, t->items[2], lane), lanes_in(v, t->items[3], lane)};
    return registers_apply(v->file, "vif", lane, NULL, operands, 3, NULL);
}

/* Conversions */

static term *clamped(const vectoriser *v, term *value, word type)
{
    range r = range_of(v->known, value);
    if (r.low < element_least(type))
        value = FORM(W_MAX, value, term_integer(element_least(type)));
    return r.high > element_greatest(type)
               ? FORM(W_MIN, value, term_integer(element_greatest(type)))
               : value;
}

static vector conversion(vectoriser *v, term *t)
{
    word to = t->items[1]->word;
    term *operand = t->items[2];
    word from = type_number(operand);
    if (from == W_I64 && !element_is_float(to))
        return lanes_natural(v, clamped(v, operand, to));
    if (from == W_I64 && range_fits(range_of(v->known, operand), W_I32))
        from = W_I32;
    if (from == W_I64 || (!element_is_float(to) && to != W_I32))
        return (vector){0};
    vector source = lanes_in(v, operand, from);
    if (element_bits(from) != element_bits(to))
        return registers_resize(v->file, source, to);
    bool is_safe = to == W_I32 && range_rounds_into(range_of(v->known, operand), to);
    return registers_apply(v->file, is_safe ? "vround" : "vconvert", to, LIST(term_word(from)),
                           &source, 1, NULL);
}

static vector reinterpretation(vectoriser *v, term *t)
{
    term *operand = term_last(t);
    word real = type_number(t->head == W_BITS ? operand : t);
    word whole = element_integer(element_bits(real), true);
    bool is_too_wide =
        t->head == W_FROM_BITS &&
        element_bits(range_narrowest(range_of(v->known, operand), 32)) > element_bits(real);
    if (is_too_wide)
        return (vector){0};
    word from = t->head == W_BITS ? real : whole;
    vector source = lanes_in(v, operand, from);
    return registers_apply(v->file, vector_name(t), from == real ? whole : real, NULL, &source, 1,
                           NULL);
}

/* Any value */

static vector strided_load(vectoriser *v, term *t, int64_t stride)
{
    word stored = lanes_stored_type(t->items[1]);
    vector loaded = registers_load_strided(v->file, stored, stride, t->items[1], t->items[2]);
    if (!loaded.registers)
        return lanes_refuse(v, REMARK_NO_STRIDED_LOAD, LIST(t->items[1], term_integer(stride)));
    return named(v, loaded, t->label ? t->label : layout_element_name(v->known, t));
}

static vector load(vectoriser *v, term *t)
{
    word stored = lanes_stored_type(t->items[1]);
    int64_t stride = lanes_stride_of(v, t);
    if (stride == 0)
        return lanes_gather(v, t);
    if (stride != 1)
        return strided_load(v, t, stride);
    word lane =
        element_bits(stored) < v->file->floor ? element_integer(v->file->floor, true) : stored;
    return load_in(v, t, lane);
}

static vector by_instructions(vectoriser *v, term *t)
{
    if (lanes_is_uniform(v, t))
        return lanes_in(v, t,
                        type_number(t) == W_I64 ? lane_for(v, LIST(t), range_of(v->known, t))
                                                : type_number(t));
    vector paired = lanes_pairs(v, t);
    if (paired.registers)
        return paired;
    if (is_low_bits(v, t))
        return low_bits(v, t);
    vector masked = t->head == W_BIT_AND ? masked_word(v, t) : (vector){0};
    if (masked.registers)
        return masked;
    if (is_index_arithmetic(v, t))
        return (vector){0};
    if (t == v->index)
        return index_ramp(v);
    if (t->head >= W_EQ && t->head <= W_NOT) {
        vector mask = mask_of(v, t);
        return registers_apply(v->file, "vneg", mask.lane, NULL, &mask, 1, NULL);
    }
    switch (t->head) {
    case W_LOAD: return load(v, t);
    case W_IF: return choice(v, t);
    case W_CONVERT: return conversion(v, t);
    case W_BITS:
    case W_FROM_BITS: return reinterpretation(v, t);
    case W_FIELD:
    case W_REDUCE: return lanes_reduction(v, t);
    case W_WRAP: return (vector){0};
    default: break;
    }
    vector high = t->head == W_SHR ? high_product(v, t) : (vector){0};
    return high.registers || !waist_is_primitive(t) ? high : operation(v, t);
}

vector lanes_natural(vectoriser *v, term *t)
{
    const vector *known = table_get(&v->vectors, t);
    vector result = known ? *known : by_instructions(v, t);
    if (!result.registers)
        result = lane_by_lane(v, t);
    if (!result.registers)
        diag_fail(t->origin, "the instruction set cannot load lanes of %s",
                  element_name(result.lane));
    FOR_ITEMS (part, result.registers)
        term_derive(part, t);
    if (!known)
        *(vector *)table_put(&v->vectors, t, NEW(vector)) = named(v, result, t->label);
    return result;
}

term *lanes_of_function(facts *known, instruction_set *set, term *parameters, term *registers,
                        term *body)
{
    word lane = type_number(body);
    register_file file = {.engine = known->engine, .set = set, .floor = element_bits(lane)};
    term *index = term_variable("i", VARIABLE_INDEX, term_word(W_I64));
    vectoriser v = {.file = &file,
                    .known = known,
                    .index = index,
                    .varying = term_cons(index, parameters),
                    .is_final = true};
    for (int k = 0; k < parameters->count; k++) {
        vector *given = table_put(&v.vectors, parameters->items[k], NEW(vector));
        *given = (vector){lane, LIST(registers->items[k])};
    }
    return lanes_natural(&v, body).registers->items[0];
}
