/* Scattered loads, in the vocabulary of packs/targets/vector-gathers.pack. */
#include "apc/addresses.h"
#include "apc/layout.h"
#include "apc/vectoriser.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* (NAME LANE WORD... REGISTER SCALAR) for each register of `places`. Where the result's lanes are
   twice as wide, NAME-low and NAME-high give the halves. */
static vector fetch(vectoriser *v, const char *name, word lane, term *words, vector places,
                    term *scalar)
{
    if (element_bits(lane) == element_bits(places.lane))
        return registers_apply(v->file, name, lane, words, &places, 1, scalar);
    term_vector registers = {0};
    vector halves[2];
    for (int half = 0; half < 2; half++) {
        halves[half] = registers_apply(v->file, text_format("%s-%s", name, half ? "high" : "low"),
                                       places.lane, words, &places, 1, scalar);
        if (!halves[half].registers)
            return (vector){0};
    }
    for (int r = 0; r < 2 * places.registers->count; r++)
        terms_add(&registers, term_with(halves[r % 2].registers->items[r / 2], 1, term_word(lane)));
    return (vector){lane, terms_list(&registers)};
}

/* Asks without leaving a mark on the width of the strip. */
static bool can_fetch(const vectoriser *v, const char *name, word lane, term *words, word places)
{
    register_file file = *v->file;
    vectoriser trial = {.file = &file};
    term *any = term_symbol("register");
    file.floor = element_bits(places);
    return element_bits(places) >= v->file->floor &&
           fetch(&trial, name, lane, words, (vector){places, LIST(any)}, any).registers;
}

/* Tables in registers */

static vector look_up_in(vectoriser *v, const address *place, term *start, term *count, term *key)
{
    int bits = element_bits(place->stored);
    term *entries = term_integer(range_of(v->known, key).high + 1);
    term *words = LIST(term_word(place->stored), entries);
    for (int key_bits = bits; key_bits >= bits / 2 && key_bits >= 8; key_bits /= 2) {
        word key_lane = element_integer(key_bits, key_bits > 8);
        if (!can_fetch(v, "vlook-up", place->stored, words, key_lane))
            continue;
        term *table = LIST(term_symbol("vtable"), term_word(place->stored), term_word(key_lane),
                           entries, start, pe_simplify(v->known, FORM(W_MIN, count, entries)));
        return fetch(v, "vlook-up", place->stored, words, lanes_in(v, key, key_lane), table);
    }
    return (vector){0};
}

/* The table is the start of the row, or else a part of it that is the same for every lane. */
static vector look_up(vectoriser *v, const address *place)
{
    enum { LONGEST_TABLE = 4096 };
    if (place->rows->count)
        return (vector){0};
    range r = range_of(v->known, place->column);
    vector found = r.low >= 0 && r.high < LONGEST_TABLE
                       ? look_up_in(v, place, place->base, place->length, place->column)
                       : (vector){0};
    linear form = linear_of(v->known, place->column);
    linear varying = {0};
    for (int k = 0; k < form.count; k++)
        if (!lanes_is_uniform(v, form.atoms[k]))
            varying = linear_add(varying, form.weights[k], linear_atom(form.atoms[k]));
    term *key = found.registers ? NULL : linear_term(&varying);
    linear fixed = linear_add(form, exact_of(-1), varying);
    term *first = key ? linear_term(&fixed) : NULL;
    r = first ? range_of(v->known, key) : r;
    if (!first || term_is_integer(first, 0) || r.low < 0 || r.high >= LONGEST_TABLE ||
        !prove(v->known, FORM(W_LE, term_integer(0), first)))
        return found;
    return look_up_in(v, place, FORM(W_ROW, place->base, first, term_integer(1)),
                      FORM(W_SUB, place->length, first), key);
}

/* Offsets */

/* Whether vectors would make a poor job of an index, so that the whole load is better in scalars.
 */
static bool is_awkward(const vectoriser *v, term *t, term_table *seen)
{
    if (!waist_is_primitive(t) || lanes_is_uniform(v, t) || !table_visit(seen, t))
        return false;
    FOR_OPERANDS (operand, t)
        if (is_awkward(v, operand, seen))
            return true;
    return t->head == W_DIV || t->head == W_MOD;
}

static vector combine(vectoriser *v, const char *name, vector x, vector y)
{
    return registers_apply(v->file, name, W_I32, NULL, (vector[]){x, y}, 2, NULL);
}

/* The low 32 bits of `t`. They are all there is to an offset, which lies inside its array. */
static vector low_word(vectoriser *v, term *t)
{
    if (lanes_is_uniform(v, t) || range_fits(range_of(v->known, t), W_I32))
        return lanes_in(v, t, W_I32);
    if (t->head >= W_ADD && t->head <= W_MUL && t->depth < 16)
        return combine(v, text_format("v%s", t->items[0]->text + 1), low_word(v, t->items[1]),
                       low_word(v, t->items[2]));
    vector whole = lanes_natural(v, t);
    if (element_bits(whole.lane) <= 32)
        return registers_resize(v->file, whole, W_I32);
    term_vector halves[2] = {0};
    for (int r = 0; r < whole.registers->count; r++)
        terms_add(&halves[r % 2], whole.registers->items[r]);
    return combine(v, "vlow-words", (vector){W_I64, terms_list(&halves[0])},
                   (vector){W_I64, terms_list(&halves[1])});
}

/* The first load from the rows of an array asks ahead for all of them. */
static vector offsets_from(vectoriser *v, const address *place, vector columns)
{
    FOR_ITEMS (step, place->rows) {
        vector rows = combine(v, "vmul", low_word(v, step->items[0]), low_word(v, step->items[1]));
        columns = combine(v, "vadd", rows, columns);
    }
    if (!place->rows->count)
        return columns;
    term *rows = FORM(W_LIST, place->base, term_last(term_last(place->rows)));
    vector *first = table_get(&v->vectors, rows);
    if (first && first->registers != columns.registers)
        return columns;
    *(vector *)table_put(&v->vectors, rows, NEW(vector)) = columns;
    vector same = fetch(v, "vlook-ahead", W_I32, LIST(term_word(place->stored)), columns, rows);
    return same.registers ? same : columns;
}

/* Gathers */

static bool reads_input(term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (variable->notes->is_input && type_is_array(variable->type))
            return true;
    return false;
}

/* A load from the same row whose word also holds this one: the first of a run, or this itself.
   Its place needs just the same gathers, so neither waits for the other. */
static term *leader_of(vectoriser *v, term *load, int per_word)
{
    term *leader = table_get(&v->leaders, load);
    if (leader)
        return leader;
    table_put(&v->leaders, load, load);
    term *column = load->items[2];
    const term *inner = address_scattered_loads(v->known, v->varying, column, true);
    term *around = v->body ? v->body : load;
    FOR_ITEMS (other, address_scattered_loads(v->known, v->varying, around, false))
        if (other != load && other->items[1] == load->items[1] &&
            address_scattered_loads(v->known, v->varying, other->items[2], true) == inner &&
            prove(v->known, FORM(W_LE, other->items[2], column)) &&
            prove(v->known,
                  FORM(W_LT, column, FORM(W_ADD, other->items[2], term_integer(per_word)))) &&
            leader_of(v, other, per_word) == other)
            return table_put(&v->leaders, load, other);
    return load;
}

/* A gather reads whole words, so near the end of a row it starts early. */
static vector gather_parts(vectoriser *v, term *load, const address *place)
{
    int per_word = 32 / element_bits(place->stored);
    term *last = pe_simplify(v->known, FORM(W_SUB, place->length, term_integer(per_word)));
    term *leader = leader_of(v, load, per_word)->items[2];
    bool has_room = prove(v->known, FORM(W_LE, leader, last));
    vector starts =
        has_room ? low_word(v, leader) : combine(v, "vmin", low_word(v, leader), low_word(v, last));
    linear apart = linear_gap(v->known, leader, place->column, 0);
    term *stored = LIST(term_word(place->stored));
    vector parts[] = {
        fetch(v, "vgather", W_I32, stored, offsets_from(v, place, starts), place->base),
        has_room && !apart.count ? low_word(v, term_integer(apart.constant.small))
                                 : combine(v, "vsub", low_word(v, place->column), starts)};
    return registers_apply(v->file, "vpart", W_I32, stored, parts, 2, NULL);
}

/* The first such load from a row, innermost first, is the anchor of the others. */
static vector gather_near(vectoriser *v, const address *place, word lane)
{
    enum { MOST_CHANNELS = 4 };
    linear form = linear_of(v->known, place->column);
    int64_t channels = form.count == 1 ? exact_saturate(form.weights[0]) : 1;
    term *words = LIST(term_word(place->stored),
                       term_integer(channels > 0 && channels <= MOST_CHANNELS ? channels : 1));
    term *row = FORM(W_LIST, place->base, place->length);
    vector offsets = low_word(v, place->column);
    term *anchor = table_get(&v->leaders, row);
    if (!anchor)
        anchor = table_put(&v->leaders, row, place->column);
    vector places[] = {offsets, low_word(v, anchor)};
    return registers_apply(v->file, "vgather-near", lane, words, places, 2, row);
}

/* A load that is neither along a row nor scattered. */
static vector refuse_steady(vectoriser *v, term *pointer)
{
    remark_kind why = pointer->head == W_ARRAY       ? REMARK_ALONG_CONSTANT
                      : lanes_is_uniform(v, pointer) ? REMARK_PLACE_VARIES
                                                     : REMARK_DOWN_COLUMN;
    return lanes_refuse(v, why, LIST(pointer));
}

vector lanes_gather(vectoriser *v, term *load)
{
    if (!address_is_scattered(v->known, v->varying, load))
        return refuse_steady(v, load->items[1]);
    address place = address_of(v->known, v->varying, load);
    term_table seen = {0};
    FOR_ITEMS (step, term_cons(LIST(place.column), place.rows))
        if (is_awkward(v, step->items[0], &seen))
            return lanes_refuse(v, REMARK_PLACE_DIVIDES, LIST(place.array));
    bool is_cut = layout_has_cut_rows(place.array); /* so no neighbour of an element may be read */
    vector found = is_cut ? (vector){0} : look_up(v, &place);
    bool is_narrow = element_bits(place.stored) < 32;
    word lane = is_narrow ? W_I32 : place.stored;
    term *stored = LIST(term_word(place.stored));
    if (found.registers)
        return found;
    if ((is_cut && is_narrow) || !can_fetch(v, "vgather", lane, stored, W_I32))
        return lanes_refuse(v, REMARK_NO_GATHER, LIST(place.array, stored->items[0]));
    if (!prove(v->known, address_gather_condition(v->known, &place)))
        return lanes_refuse(v, REMARK_GATHER_TOO_FAR, LIST(place.array));
    /* Places that come from the indices alone tend to lie close together. */
    if (!place.rows->count && place.length->kind != TERM_INTEGER && !reads_input(place.column) &&
        element_bits(lane) == 32 && !is_cut)
        found = gather_near(v, &place, lane);
    if (found.registers)
        return found;
    if (is_narrow)
        return gather_parts(v, load, &place);
    return fetch(v, "vgather", lane, stored, offsets_from(v, &place, low_word(v, place.column)),
                 place.base);
}
