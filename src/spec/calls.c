#include "spec/calls.h"

#include "spec/operator.h"

typedef struct {
    engine *engine;
    bool is_pattern, adds_options;
    term_vector bound; /* of ?border and ?precision, those that the pattern has */
} speller;

static bool is_computed(const term *t)
{
    return t->head == W_BRACES || t->head == W_SHARED_PATTERN;
}

static bool is_pattern_form(const term *t)
{
    static const char *const heads[] = {"?and", "?as", "?or", "?not", "?when", "?with", "?regex"};
    for (size_t i = 0; i < sizeof heads / sizeof *heads; i++)
        if (term_is_form(t, heads[i]))
            return true;
    return false;
}

static term *spelt(const engine *e, const operand *o, term *t)
{
    if (o->kind == OPERAND_LIST && t->kind == TERM_LIST && t->head != W_LIST && !is_computed(t) &&
        !is_pattern_form(t))
        return term_at(term_cons(term_word(W_LIST), t), t->origin);
    term *mode = t->count ? t : LIST(t);
    if (o->kind == OPERAND_BORDER && engine_find(e, "border", mode->items[0]))
        return term_at(term_cons(term_word(W_BORDER), mode), t->origin);
    return t;
}

static bool has_segment(const term *call)
{
    FOR_OPERANDS (item, call)
        if (match_segment_name(item) || item->word == W_ELLIPSIS)
            return true;
    return false;
}

static term *spell_operands(const engine *e, const operator_declaration *op, term *call)
{
    int position = 0;
    for (int at = 1; at < call->count; at++) {
        const operand *o = NULL;
        if (!term_is_keyword(call->items[at]) && position < op->operands.count)
            o = &op->operands.items[position++];
        for (int i = 0; i < op->options.count && !o && at + 1 < call->count; i++)
            if (term_equal(op->options.items[i].keyword, call->items[at]))
                o = &op->options.items[i], at++;
        if (o)
            call = term_with(call, at, spelt(e, o, call->items[at]));
    }
    return call;
}

static term *inherited(const speller *s, const char *name)
{
    term *variable = term_symbol(name);
    return s->is_pattern || terms_have(&s->bound, variable) ? variable : NULL;
}

static term *spell(void *context, term *t)
{
    speller *s = context;
    if (s->is_pattern && (is_computed(t) || term_is_form(t, "?when") || term_is_form(t, "?with")))
        return t;
    term *result = term_map(t, spell, s);
    const operator_declaration *op = operator_of(s->engine, result);
    if (op && op->name->text[0] != '%' && !has_segment(result)) {
        result = spell_operands(s->engine, op, result);
        if (s->adds_options)
            result = operator_complete(s->engine, op, result, inherited(s, "?border"),
                                       inherited(s, "?precision"));
    }
    return result == t ? t : term_at(result, t->origin);
}

static void find_bound(speller *s, term *t)
{
    if (term_is_symbol(t, "?border") || term_is_symbol(t, "?precision"))
        terms_add_new(&s->bound, t);
    FOR_ITEMS (item, t)
        find_bound(s, item);
}

term *calls_spell(engine *e, term *template_text)
{
    return spell(&(speller){.engine = e}, template_text);
}

term *calls_complete(engine *e, term *declaration)
{
    enum { PATTERN = 4 };
    speller s = {.engine = e, .is_pattern = true, .adds_options = true};
    term *full = term_with(declaration, PATTERN, spell(&s, declaration->items[PATTERN]));
    s.is_pattern = false;
    for (int at = PATTERN; at + 1 < full->count; at++) {
        if (at == PATTERN || term_is_symbol(full->items[at - 1], ":with"))
            find_bound(&s, full->items[at]);
        if (term_is_symbol(full->items[at], "=>"))
            full = term_with(full, at + 1, spell(&s, full->items[at + 1]));
    }
    return full;
}
