#include "apc/between.h"

#include "infer/backchain.h"

/* (vload T T (%row POINTER OFFSET 1)) */
enum { LOAD_PLACE = 3 };

typedef struct {
    facts *inside;
    instruction_set *set;
    term_table rows; /* pointer -> a term_vector of its loads */
    term_table done;
} walk;

static bool is_plain_load(const term *t)
{
    return term_is_form(t, "vload") && t->items[1] == t->items[2] &&
           t->items[LOAD_PLACE]->head == W_ROW;
}

static bool is_in_strip(const term *t)
{
    return t->count && (t->head == W_NONE || t->head == W_DO);
}

static void find_loads(walk *w, term *t, term_table *seen)
{
    if (!is_in_strip(t) || !table_visit(seen, t))
        return;
    FOR_OPERANDS (operand, t)
        find_loads(w, operand, seen);
    if (!is_plain_load(t))
        return;
    const term *pointer = t->items[LOAD_PLACE]->items[1];
    term_vector *loads = table_get(&w->rows, pointer);
    terms_add(loads ? loads : table_put(&w->rows, pointer, NEW(term_vector)), t);
}

static term *from_neighbours(const walk *w, term *load)
{
    enum { NEAR = 16 };
    const term *place = load->items[LOAD_PLACE];
    term *outer[] = {load, load};
    int64_t gaps[] = {0, 0};
    int64_t count = 0;
    FOR_ITEMS (other, terms_list(table_get(&w->rows, place->items[1]))) {
        linear gap = linear_gap(w->inside, place->items[2], other->items[LOAD_PLACE]->items[2], 0);
        int64_t distance = exact_saturate(gap.constant);
        if (gap.count || distance <= -NEAR || distance >= NEAR)
            continue;
        count++;
        int side = distance > 0;
        if (side ? distance > gaps[side] : distance < gaps[side]) {
            gaps[side] = distance;
            outer[side] = other;
        }
    }
    engine *e = w->inside->engine;
    if (!gaps[0] || !gaps[1] || !backchain_holds(e, QUESTION("loads-between", term_integer(count))))
        return load;
    term *any = term_symbol("register");
    term *made = LIST(term_symbol("vbetween"), load->items[1], term_integer(gaps[1] - gaps[0]),
                      term_integer(-gaps[0]), any, any);
    if (!instructions_support(e, w->set, made))
        return load;
    return term_inherit(term_with(term_with(made, 4, outer[0]), 5, outer[1]), load);
}

static term *replaced(void *context, term *t)
{
    walk *w = context;
    term *result = is_in_strip(t) ? table_get(&w->done, t) : t;
    if (result)
        return result;
    return table_put(&w->done, t,
                     is_plain_load(t) ? from_neighbours(w, t) : term_map(t, replaced, w));
}

term *between_loads(facts *inside, instruction_set *set, term *strip)
{
    walk w = {.inside = inside, .set = set};
    find_loads(&w, strip, &(term_table){0});
    return replaced(&w, strip);
}
