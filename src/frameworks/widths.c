#include "frameworks/widths.h"

#include "infer/backchain.h"
#include "infer/range.h"
#include "infer/types.h"

#include <math.h>

/* A size or index that a function is given is a place in an array, or not far outside one. A loop
   may step a little past its end. */
static const double given = 0x1p27, largest_limit = 0x1p30, largest_value = 0x1p31 - 1;

/* Deeper terms are judged by their range alone, since they may share their parts many times. */
enum { DEEPEST = 8 };

static double magnitude(const widths *w, facts *known, term *t, int depth);

static double from_operands(const widths *w, facts *known, term *t, int depth)
{
    double total = t->head == W_MUL ? 1 : 0;
    int first = t->head == W_IF ? 2 : t->head == W_TAGGED ? t->count - 1 : 1;
    FOR_ITEMS_FROM (operand, t, first) {
        double own = magnitude(w, known, operand, depth + 1);
        total = t->head == W_MUL                       ? total * own
                : t->head == W_ADD || t->head == W_SUB ? total + own
                                                       : fmax(total, own);
    }
    return total;
}

static double from_structure(const widths *w, facts *known, term *t, int depth)
{
    if (t->kind == TERM_VARIABLE) {
        const double *bound = table_get(&w->magnitudes, t);
        bool is_index = t->notes->role == VARIABLE_INDEX || t->notes->role == VARIABLE_SIZE;
        return bound ? *bound : is_index ? given : INFINITY;
    }
    switch (depth < DEEPEST ? t->head : W_NONE) {
    case W_ADD:
    case W_SUB:
    case W_MUL:
    case W_NEG:
    case W_ABS:
    case W_MIN:
    case W_MAX:
    case W_IF:
    case W_TAGGED: return from_operands(w, known, t, depth);
    case W_BIT_AND:
    case W_BIT_OR:
    case W_BIT_XOR: return 2 * from_operands(w, known, t, depth);
    case W_DIV:
        return 1 + magnitude(w, known, t->items[1], depth + 1) /
                       fmax(1, (double)range_of(known, t->items[2]).low);
    case W_SHR: return magnitude(w, known, t->items[1], depth + 1);
    case W_MOD: return magnitude(w, known, t->items[2], depth + 1);
    default: return INFINITY;
    }
}

static double magnitude(const widths *w, facts *known, term *t, int depth)
{
    range r = range_of(known, t);
    double most = fmax(-(double)r.low, (double)r.high);
    return most <= given ? most : fmin(most, from_structure(w, known, t, depth));
}

widths *widths_new(engine *e)
{
    widths *w = NEW(widths);
    w->is_wide = backchain_holds(e, LIST(term_symbol("wide-indices")));
    return w;
}

bool widths_fit(const widths *w, facts *known, term *t)
{
    return w->is_wide || magnitude(w, known, t, 0) <= largest_value;
}

term *widths_bind(widths *w, facts *known, term *index, const term *limits)
{
    if (w->is_wide)
        return index;
    double *most = NEW(double);
    FOR_ITEMS (limit, limits)
        *most = fmax(*most, magnitude(w, known, limit, 0));
    table_put(&w->magnitudes, index, most);
    if (*most > largest_limit && !table_get(&w->widened, index))
        table_put(&w->widened, index, term_variable(index->text, VARIABLE_VALUE, term_word(W_I64)));
    return widths_variable(w, index);
}

term *widths_variable(const widths *w, term *t)
{
    term *wide = table_get(&w->widened, t);
    return wide ? wide : t;
}
