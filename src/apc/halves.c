#include "apc/halves.h"

#include "infer/backchain.h"
#include "infer/element.h"

typedef struct {
    engine *engine;
    instruction_set *set;
    term_table done;
} walk;

static bool is_lanewise(engine *e, const term *t)
{
    term *verdict = engine_find(e, "lanewise", t->items[0]);
    if (!verdict) {
        verdict = match_truth(backchain_holds(e, QUESTION("lanewise", t->items[0])));
        engine_register(e, "lanewise", t->items[0], verdict);
    }
    return match_is_true(verdict);
}

/* `t` under another name, if the instruction set has that. Its operands start at 3. */
static term *renamed(const walk *w, term *t, const char *name)
{
    term *operation = term_with(t, 0, term_symbol(name));
    term *question = operation;
    for (int at = 3; at < t->count; at++)
        question = term_with(question, at, term_symbol("register"));
    return instructions_support(w->engine, w->set, question) ? operation : NULL;
}

/* The list (LOW HIGH) in the other order, if they are one function of the two halves of the same
   registers, widened to `bits`; otherwise NULL. */
static term *twins(const walk *w, term *low, term *high, int bits, term_table *known)
{
    if (!low->count || low->head != W_NONE || term_is_form(low, "vsplat"))
        return low == high ? LIST(low, high) : NULL;
    term *result = table_get(known, LIST(low, high));
    if (result)
        return result;
    if (term_is_form(low, "vwiden-low")) {
        bool match = high == term_with(low, 0, term_symbol("vwiden-high")) &&
                     element_bits(low->items[1]->word) == bits;
        low = match ? renamed(w, low, "vspread-low") : NULL;
        high = low ? renamed(w, high, "vspread-high") : NULL;
        return high ? LIST(low, high) : NULL;
    }
    if (low->count != high->count || low->items[0] != high->items[0] ||
        !is_lanewise(w->engine, low))
        return NULL;
    term *both[] = {low, high};
    for (int at = 1; at < low->count; at++) {
        const term *operands = twins(w, low->items[at], high->items[at], bits, known);
        if (!operands)
            return NULL;
        for (int k = 0; k < 2; k++)
            both[k] = term_with(both[k], at, operands->items[k]);
    }
    return table_put(known, LIST(low, high), term_list(both, 2));
}

static term *reordered(void *context, term *t)
{
    walk *w = context;
    term *result = t->count && t->head != W_ROW ? table_get(&w->done, t) : t;
    if (result)
        return result;
    result = term_map(t, reordered, w);
    term *packed = term_is_form(result, "vnarrow") ? renamed(w, result, "vpack") : NULL;
    const term *halves = packed ? twins(w, result->items[3], result->items[4],
                                        element_bits(result->items[2]->word), &(term_table){0})
                                : NULL;
    if (halves)
        result = term_with(term_with(packed, 3, halves->items[0]), 4, halves->items[1]);
    return table_put(&w->done, t, result);
}

term *halves_reorder(engine *e, instruction_set *set, term *strip)
{
    return reordered(&(walk){.engine = e, .set = set}, strip);
}
