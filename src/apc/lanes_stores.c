#include "apc/addresses.h"
#include "apc/lanes.h"
#include "apc/networks.h"
#include "apc/vectoriser.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

static vector stored_value(vectoriser *v, const term *statement)
{
    word stored = lanes_stored_type(statement->items[1]);
    term *value = statement->items[3];
    /* Narrowing from signed lanes saturates by itself. */
    if (value->head == W_CONVERT && value->items[1]->word == stored &&
        type_number(value) == W_I64 && type_number(value->items[2]) == W_I64 &&
        !lanes_is_uniform(v, value)) {
        word lane = lanes_natural(v, value->items[2]).lane;
        if (element_is_signed(lane) && element_bits(lane) > element_bits(stored))
            value = value->items[2];
    }
    return lanes_natural(v, value);
}

/* The stores from `first` on that together fill a run of memory: one, or one for each channel. */
static term *store_run(vectoriser *v, const term *stores, int first, int64_t count)
{
    term *const *start = stores->items[first]->items;
    if (count < 1 || count > stores->count - first)
        return NULL;
    vector *parts = NEW_ARRAY(vector, count);
    for (int k = 0; k < count; k++) {
        const term *statement = stores->items[first + k];
        linear gap = linear_gap(v->known, start[2], statement->items[2], k);
        if (statement->items[1] != start[1] || gap.count || exact_sign(gap.constant))
            return NULL;
        parts[k] = stored_value(v, statement);
    }
    term *paired = lanes_store_pairs(v, parts, (int)count, stores->items[first]);
    if (paired)
        return paired;
    word stored = lanes_stored_type(start[1]);
    return count == 1
               ? registers_store(v->file, parts[0], stored, start[1], start[2])
               : registers_store_woven(v->file, parts, (int)count, stored, start[1], start[2]);
}

term *lanes_stores(vectoriser *v, term *stores)
{
    v->paired_loads = lanes_paired_loads(v, stores);
    v->body = stores;
    term_vector statements = {0};
    for (int at = 1; at < stores->count; at += (int)lanes_stride_of(v, stores->items[at])) {
        const term *made = store_run(v, stores, at, lanes_stride_of(v, stores->items[at]));
        if (!made)
            return NULL;
        terms_add_all(&statements, made, 0);
    }
    return terms_form(W_DO, &statements);
}

static term *all_stores(register_file *file, facts *known, term *index, term *stores, bool is_final)
{
    vectoriser v = {
        .file = file, .known = known, .index = index, .varying = LIST(index), .is_final = is_final};
    term *general = lanes_stores(&v, stores);
    return general ? lanes_with_guess(&v, general) : NULL;
}

term *lanes_vectorise_at(facts *known, instruction_set *set, term *index, term *stores, int floor)
{
    engine *e = known->engine;
    e->facts = known;
    stores = rewrite_bottom_up(e, phase_rules(e, term_symbol("vector-preparation")), stores);
    register_file file = {.engine = e, .set = set, .floor = floor, .narrowest = 64};
    return all_stores(&file, known, index, networks_open(stores), true);
}

static term *array_of(term *pointer)
{
    return pointer->head == W_ROW ? array_of(pointer->items[1]) : pointer;
}

static bool has_loop(term *t, const term *index, term_table *seen)
{
    if (!t->count || !waist_mentions(t, index) || !table_visit(seen, t))
        return false;
    FOR_ITEMS (item, t)
        if (has_loop(item, index, seen))
            return true;
    return t->head == W_REDUCE;
}

/* A first attempt, with a register of bytes as the strip, shows the narrowest lanes that anything
   is computed in. The strip is then one register of those, and at least half of one stored. */
term *lanes_vectorise(facts *known, instruction_set *set, term *index, term *stores, int *width)
{
    register_file file = {.engine = known->engine, .set = set, .floor = 8, .narrowest = 64};
    int narrowest_stored = 64;
    bool only_outputs = true;
    FOR_OPERANDS (statement, stores) {
        int bits = element_bits(lanes_stored_type(statement->items[1]));
        narrowest_stored = bits < narrowest_stored ? bits : narrowest_stored;
        only_outputs &= array_of(statement->items[1])->notes->is_output;
    }
    /* A broken promise may spoil an output, but not an address, or a stage that guards one. */
    if (only_outputs && !address_scattered_loads(known, LIST(index), stores, true)->count)
        known = facts_trusting_promises(known);
    if (!all_stores(&file, known, index, stores, false))
        return NULL;
    int floor =
        file.narrowest == 64 || narrowest_stored > 16 ? narrowest_stored : 2 * narrowest_stored;
    floor = floor < file.narrowest ? floor : file.narrowest;
    if (has_loop(stores, index, &(term_table){0}))
        while (floor > 8 &&
               file.narrowest / floor < backchain_number(known->engine, "registers-in-a-loop"))
            floor /= 2;
    term *body = NULL;
    for (file.floor = floor; !body; file.floor /= 2) {
        body = all_stores(&file, known, index, stores, true);
        *width = registers_width(&file);
    }
    return body;
}
