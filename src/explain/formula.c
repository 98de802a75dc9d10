/* Terms as formulas, and as numbers. */
#include "explain/reading.h"
#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "sexpr/printer.h"

#include <math.h>

const char *design_operation_name(const term *head)
{
    switch (head->word) {
    case W_COLLECT: return "map";
    case W_REDUCE: return "reduction";
    case W_RECUR: return "recurrence";
    case W_SKELETAL: return "skeleton";
    case W_CONVERT: return "cast";
    case W_FDIV: return "division";
    default: return head->text + (head->text[0] == '%');
    }
}

/* Text */

enum { LONGEST_FORMULA = 2000 };
enum { CHOICE, EITHER, BOTH, COMPARISON, SUM, PRODUCT, TIGHTEST };

static const struct {
    word head;
    int level;
    const char *sign;
} signs[] = {
    {W_OR, EITHER, "or"},     {W_AND, BOTH, "and"},    {W_EQ, COMPARISON, "=="},
    {W_NE, COMPARISON, "!="}, {W_LT, COMPARISON, "<"}, {W_LE, COMPARISON, "<="},
    {W_ADD, SUM, "+"},        {W_SUB, SUM, "-"},       {W_MUL, PRODUCT, "*"},
    {W_FDIV, PRODUCT, "/"},
};

static void add_formula(text_buffer *out, term *t, int level);

static void add_items(text_buffer *out, const char *open, const term *items, const char *close)
{
    text_add(out, open);
    for (int at = 0; at < items->count && out->length <= LONGEST_FORMULA; at++) {
        text_add(out, at ? ", " : "");
        add_formula(out, items->items[at], CHOICE);
    }
    text_add(out, close);
}

static bool add_infix(text_buffer *out, const term *t, int level)
{
    for (size_t k = 0; k < sizeof signs / sizeof *signs; k++) {
        if (signs[k].head != t->head)
            continue;
        text_add(out, signs[k].level < level ? "(" : "");
        add_formula(out, t->items[1], signs[k].level + (signs[k].level == COMPARISON));
        text_add_format(out, " %s ", signs[k].sign);
        add_formula(out, t->items[2], signs[k].level + 1);
        text_add(out, signs[k].level < level ? ")" : "");
        return true;
    }
    return false;
}

static void add_choice(text_buffer *out, const term *t, int level)
{
    text_add(out, level > CHOICE ? "(" : "");
    add_formula(out, t->items[1], EITHER);
    text_add(out, " ? ");
    add_formula(out, t->items[2], EITHER);
    text_add(out, " : ");
    add_formula(out, t->items[3], CHOICE);
    text_add(out, level > CHOICE ? ")" : "");
}

/* sum(a[p] for 0 <= p < n if TEST) */
static void add_reduction(text_buffer *out, const term *t)
{
    word combiner = waist_combiner(t->items[REDUCE_COMBINE]);
    text_add_format(out, "%s(",
                    combiner == W_ADD ? "sum"
                    : combiner        ? design_operation_name(term_word(combiner))
                                      : "reduce");
    add_formula(out, t->items[REDUCE_VALUE], CHOICE);
    FOR_OPERANDS (binder, t->items[LOOP_OVER]) {
        text_add(out, " for ");
        add_formula(out, binder->items[BINDER_FIRST], SUM);
        text_add_format(out, " <= %s < ", binder->items[BINDER_INDEX]->text);
        add_formula(out, binder->items[BINDER_END], SUM);
    }
    if (!term_is_integer(t->items[REDUCE_TEST], 1)) {
        text_add(out, " if ");
        add_formula(out, t->items[REDUCE_TEST], EITHER);
    }
    text_add(out, ")");
}

static void add_call(text_buffer *out, const term *t)
{
    bool is_by_word = t->head == W_MATH || t->head == W_CONVERT;
    if (t->items[0]->kind == TERM_SYMBOL && t->head != W_TUPLE && t->head != W_LIST)
        text_add(out, design_operation_name(t->items[is_by_word]));
    add_items(out, "(", term_rest(t, (t->items[0]->kind == TERM_SYMBOL) + is_by_word), ")");
}

static void add_formula(text_buffer *out, term *t, int level)
{
    if (out->length > LONGEST_FORMULA || add_infix(out, t, level))
        return;
    if (!t->count) {
        text_add(out, print_term(t));
    } else if (t->head == W_TAGGED || t->head == W_SLIDE) {
        add_formula(out, t->items[t->head == W_TAGGED ? 2 : 1], level);
    } else if (t->head == W_NEG) {
        text_add(out, "-");
        add_formula(out, t->items[1], TIGHTEST);
    } else if (t->head == W_GET) {
        add_formula(out, t->items[1], TIGHTEST);
        if (t->count > 2)
            add_items(out, "[", term_rest(t, 2), "]");
    } else if (t->head == W_ARRAY && t->label) {
        text_add(out, t->label);
    } else if (t->head == W_ARRAY) {
        add_items(out, "[", term_rest(t, 1), "]");
    } else if (t->head == W_IF) {
        add_choice(out, t, level);
    } else if (t->head == W_REDUCE) {
        add_reduction(out, t);
    } else {
        add_call(out, t);
    }
}

const char *design_formula(term *t)
{
    text_buffer out = {0};
    add_formula(&out, t, CHOICE);
    if (out.length > LONGEST_FORMULA)
        text_add(&out, " ...");
    return text_of(&out);
}

/* Numbers */

typedef struct {
    const design_kernel *kernel;
    const design_sizes *given;
    int threads;
    term_table done;
} settler;

static term *value_given(const settler *s, term *variable)
{
    if (variable == s->kernel->threads)
        return term_integer(s->threads);
    for (int k = 0; k < s->given->count && term_find(s->kernel->sizes, variable) >= 0; k++)
        if (text_equal(s->given->items[k].name, variable->text))
            return s->given->items[k].value;
    return variable;
}

/* The language wraps, but a number of bytes that did would mislead. */
static bool overflows(const term *t)
{
    if ((t->head != W_ADD && t->head != W_MUL) || t->items[1]->kind != TERM_INTEGER ||
        t->items[2]->kind != TERM_INTEGER)
        return false;
    double x = (double)t->items[1]->integer, y = (double)t->items[2]->integer;
    return fabs(t->head == W_ADD ? x + y : x * y) >= 0x1p62;
}

static term *settled(void *context, term *t)
{
    settler *s = context;
    if (t->kind == TERM_VARIABLE) {
        const term *definition = table_get(&s->kernel->scalars, t);
        return definition ? settled(s, definition->items[DEFINE_VALUE]) : value_given(s, t);
    }
    term *result = t->count ? table_get(&s->done, t) : t;
    if (result)
        return result;
    result = term_map(t, settled, s);
    bool is_constant = waist_is_primitive(t) && !overflows(result);
    FOR_ITEMS_FROM (operand, result, waist_first_operand(t))
        is_constant &= term_is_number(operand);
    return table_put(&s->done, t, is_constant ? pe_simplify(s->kernel->known, result) : result);
}

term *design_settled(const design_kernel *kernel, const design_sizes *given, int threads, term *t)
{
    return settled(&(settler){.kernel = kernel, .given = given, .threads = threads}, t);
}

bool design_evaluate(const design_kernel *kernel, const design_sizes *given, int threads, term *t,
                     int64_t *value)
{
    t = design_settled(kernel, given, threads, t);
    *value = t->kind == TERM_INTEGER ? t->integer : 0;
    return t->kind == TERM_INTEGER;
}
