#include "transform/helpers.h"

#include "sexpr/printer.h"

#include <math.h>

enum { LONGEST_RANGE = 1 << 16 };

int64_t helper_integer(const engine *e, const term *argument)
{
    if (argument->kind != TERM_INTEGER)
        diag_fail(engine_origin(e, argument), "expected a literal integer, not %s",
                  print_term(argument));
    return argument->integer;
}

term *helper_list(const engine *e, term *argument)
{
    if (argument->kind != TERM_LIST)
        diag_fail(engine_origin(e, argument), "expected a list, not %s", print_term(argument));
    return argument;
}

/* Tests */

#define TEST(name, condition)                                                                      \
    static term *name(engine *e, term *arguments)                                                  \
    {                                                                                              \
        const term *a = arguments->items[0];                                                       \
        const term *b = term_last(arguments);                                                      \
        (void)e, (void)b;                                                                          \
        return match_truth(condition);                                                             \
    }

enum { UNORDERED = 2 };

/* -1, 0 or 1. Anything but a number, and NaN, is UNORDERED, so every comparison of it is false. */
static int order(const term *a, const term *b)
{
    if (!term_is_number(a) || !term_is_number(b))
        return UNORDERED;
    if (a->kind == TERM_INTEGER && b->kind == TERM_INTEGER)
        return (a->integer > b->integer) - (a->integer < b->integer);
    double x = a->kind == TERM_FLOAT ? a->real : (double)a->integer;
    double y = b->kind == TERM_FLOAT ? b->real : (double)b->integer;
    return isunordered(x, y) ? UNORDERED : (x > y) - (x < y);
}

TEST(is_false, !match_is_true(a))
TEST(is_same, term_equal(a, b))
TEST(is_integer, a->kind == TERM_INTEGER)
TEST(is_number, term_is_number(a))
TEST(is_symbol, a->kind == TERM_SYMBOL)
TEST(is_variable, a->kind == TERM_VARIABLE)
TEST(is_typed, a->kind == TERM_VARIABLE && a->type)
TEST(is_member, term_find(b, a) >= 0)
TEST(is_equal, order(a, b) == 0)
TEST(is_less, order(a, b) < 0)
TEST(is_at_most, order(a, b) <= 0)
TEST(is_greater, order(b, a) < 0)
TEST(is_at_least, order(b, a) <= 0)

static term *all_true(engine *e, term *arguments)
{
    FOR_ITEMS (item, helper_list(e, arguments->items[0]))
        if (!match_is_true(item))
            return item;
    return match_truth(true);
}

/* Integers wrap at 64 bits, as in the language. */

static term *sum(engine *e, term *arguments)
{
    uint64_t total = 0;
    FOR_ITEMS (item, arguments)
        total += (uint64_t)helper_integer(e, item);
    return term_integer((int64_t)total);
}

static term *difference(engine *e, term *arguments)
{
    uint64_t from = arguments->count > 1 ? (uint64_t)helper_integer(e, arguments->items[0]) : 0;
    return term_integer((int64_t)(from - (uint64_t)helper_integer(e, term_last(arguments))));
}

static term *product(engine *e, term *arguments)
{
    uint64_t total = 1;
    FOR_ITEMS (item, arguments)
        total *= (uint64_t)helper_integer(e, item);
    return term_integer((int64_t)total);
}

/* k if the number is 2 to the k, else false. */
static term *exact_log2(engine *e, term *arguments)
{
    (void)e;
    const term *x = arguments->items[0];
    int exponent = 0;
    if (x->kind == TERM_INTEGER && x->integer > 0 && !(x->integer & (x->integer - 1)))
        return term_integer(ilogb((double)x->integer));
    if (x->kind == TERM_FLOAT && frexp(x->real, &exponent) == 0.5)
        return term_integer(exponent - 1);
    return match_truth(false);
}

/* Lists */

static term *length(engine *e, term *arguments)
{
    return term_integer(helper_list(e, arguments->items[0])->count);
}

static term *nth(engine *e, term *arguments)
{
    const term *list = helper_list(e, arguments->items[0]);
    int64_t index = helper_integer(e, arguments->items[1]);
    return index >= 0 && index < list->count ? list->items[index] : match_truth(false);
}

static term *concatenated(engine *e, term *arguments)
{
    term_vector items = {0};
    FOR_ITEMS (list, helper_list(e, arguments->items[0]))
        terms_add_all(&items, helper_list(e, list), 0);
    return terms_list(&items);
}

static term *position(engine *e, term *arguments)
{
    int found = term_find(helper_list(e, arguments->items[1]), arguments->items[0]);
    return found < 0 ? match_truth(false) : term_integer(found);
}

static term *range(engine *e, term *arguments)
{
    int64_t count = helper_integer(e, arguments->items[0]);
    if (count > LONGEST_RANGE)
        diag_fail(engine_origin(e, NULL), "a rule asks for more than %d items", LONGEST_RANGE);
    term_vector items = {0};
    for (int i = 0; i < count; i++)
        terms_add(&items, term_integer(i));
    return terms_list(&items);
}

/* {fold HEAD (a b c)} is (HEAD (HEAD a b) c). */
static term *fold(engine *e, term *arguments)
{
    term *result = NULL;
    FOR_ITEMS (item, helper_list(e, arguments->items[1]))
        result = result ? LIST(arguments->items[0], result, item) : item;
    return result ? result : match_truth(false);
}

/* Names and messages */

static term *joined(engine *e, term *arguments)
{
    (void)e;
    text_buffer text = {0};
    FOR_ITEMS (item, arguments)
        text_add(&text, item->kind == TERM_STRING ? item->text : print_term(item));
    return term_string(text_of(&text));
}

static term *symbol(engine *e, term *arguments)
{
    return term_symbol(joined(e, arguments)->text);
}

/* {fresh NAME} is a new loop index; {fresh NAME TYPE} a new parameter of a combining function. */
static term *fresh(engine *e, term *arguments)
{
    const char *name = joined(e, LIST(arguments->items[0]))->text;
    return arguments->count == 1 ? term_variable(name, VARIABLE_INDEX, term_word(W_I64))
                                 : term_variable(name, VARIABLE_PARAMETER, arguments->items[1]);
}

/* {once KEY X}: the first X that came with this key, so that two meanings can share one loop. */
static term *once(engine *e, term *arguments)
{
    term *key = arguments->items[0]->plain;
    if (!engine_find(e, "once", key))
        engine_register(e, "once", key, arguments->items[1]);
    return engine_find(e, "once", key);
}

/* {at SYNTAX TERM} is TERM, as if it had been written where SYNTAX is. */
static term *placed(engine *e, term *arguments)
{
    return term_at(arguments->items[1], engine_origin(e, arguments->items[0]));
}

/* {error TERM PIECE...} reports an error in the user's text, at TERM if that is still syntax. */
static term *report(engine *e, term *arguments)
{
    const term *at = arguments->items[0];
    diag_fail(engine_origin(e, at->plain != at ? at : NULL), "%s",
              joined(e, term_rest(arguments, 1))->text);
}

const helper basic_helpers[] = {
    {"not", 1, 1, is_false},
    {"same?", 2, 2, is_same},
    {"integer?", 1, 1, is_integer},
    {"number?", 1, 1, is_number},
    {"symbol?", 1, 1, is_symbol},
    {"variable?", 1, 1, is_variable},
    {"typed?", 1, 1, is_typed},
    {"member?", 2, 2, is_member},
    {"all?", 1, 1, all_true},
    {"=", 2, 2, is_equal},
    {"<", 2, 2, is_less},
    {"<=", 2, 2, is_at_most},
    {">", 2, 2, is_greater},
    {">=", 2, 2, is_at_least},
    {"+", 0, ANY_NUMBER, sum},
    {"-", 1, 2, difference},
    {"*", 0, ANY_NUMBER, product},
    {"log2", 1, 1, exact_log2},
    {"length", 1, 1, length},
    {"nth", 2, 2, nth},
    {"joined", 1, 1, concatenated},
    {"position", 2, 2, position},
    {"count-to", 1, 1, range},
    {"fold", 2, 2, fold},
    {"text", 0, ANY_NUMBER, joined},
    {"symbol", 1, ANY_NUMBER, symbol},
    {"fresh", 1, 2, fresh},
    {"once", 2, 2, once},
    {"at", 2, 2, placed},
    {"error", 2, ANY_NUMBER, report},
    {0},
};
