#include "apc/pairs.h"

#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    facts *known;
    term *index;
    term_table seen, rows;
    bool has_parity, has_neighbours, has_loop;
} survey;

static bool moves_by_one(const survey *s, term *t)
{
    linear form = linear_of(s->known, t);
    exact step = linear_weight(&form, s->index);
    return !step.big && (step.small == 1 || step.small == -1);
}

static bool tells_parity(const survey *s, const term *t)
{
    bool halves = (t->head == W_DIV || t->head == W_MOD) && term_is_integer(t->items[2], 2);
    bool is_low_bit = (t->head == W_BIT_AND || t->head == W_SHR) && term_is_integer(t->items[2], 1);
    return (halves || is_low_bit) && moves_by_one(s, t->items[1]);
}

static void look_at(survey *s, term *t)
{
    if (!t->count || !waist_mentions(t, s->index) || !table_visit(&s->seen, t))
        return;
    s->has_parity |= tells_parity(s, t);
    s->has_loop |= t->head == W_REDUCE;
    if (t->head == W_LOAD && type_element(type_of(t->items[1]))->word == W_U8 &&
        moves_by_one(s, t->items[2]))
        s->has_neighbours |= table_bump(&s->rows, t->items[1]) > 1;
    FOR_ITEMS (item, t)
        look_at(s, item);
}

static bool has_sum_of_loads(term *t, term_table *seen)
{
    if (!t->count || t->head == W_LOAD || !table_visit(seen, t))
        return false;
    FOR_OPERANDS (operand, t)
        if (operand->head == W_LOAD ? t->head == W_ADD || t->head == W_SUB
                                    : has_sum_of_loads(operand, seen))
            return true;
    return false;
}

pairs_kind pairs_kind_of(facts *known, term *index, term *stores)
{
    survey s = {.known = known, .index = index};
    look_at(&s, stores);
    if (s.has_parity)
        return PAIRS_FROM_EVEN;
    return s.has_neighbours && !s.has_loop && has_sum_of_loads(stores, &(term_table){0})
               ? PAIRS_FROM_ANYWHERE
               : PAIRS_USELESS;
}

/* The channels of one row are neighbours, and stay so in memory order. */
term *pairs_stores(facts *known, term *index, const term *stores, term *even)
{
    const term *columns[] = {
        waist_substitute((term *)stores, LIST(index), LIST(even)),
        waist_substitute((term *)stores, LIST(index), LIST(FORM(W_ADD, even, term_integer(1))))};
    term_vector both = {0};
    for (int first = 1, end = 1; first < stores->count; first = end) {
        while (end < stores->count &&
               stores->items[end]->items[1] == stores->items[first]->items[1])
            end++;
        for (int column = 0; column < 2; column++)
            terms_add_all(&both, term_list(columns[column]->items, end), first);
    }
    return pe_simplify(known, terms_form(W_DO, &both));
}
