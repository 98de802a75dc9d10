#include "spec/calls.h"

#include "sexpr/printer.h"
#include "spec/resolve.h"
#include "transform/form.h"
#include "transform/phase.h"
#include "transform/privacy.h"
#include "transform/vocabulary.h"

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
    bool is_list = o->kind == OPERAND_LIST || o->kind == OPERAND_NUMBERS;
    if (is_list && t->kind == TERM_LIST && t->head != W_LIST && !is_computed(t) &&
        !is_pattern_form(t))
        return term_at(term_cons(term_word(W_LIST), t), t->origin);
    if (o->kind != OPERAND_BORDER)
        return t;
    term *mode = t->count ? t : LIST(t);
    const term *declared = mode->items[0]->kind == TERM_SYMBOL
                               ? vocabulary_find(e, "border", mode->items[0]->folded)
                               : NULL;
    if (!declared)
        return t;
    return term_at(term_cons(term_word(W_BORDER), term_with(mode, 0, declared->items[0]->folded)),
                   t->origin);
}

static bool has_segment(const term *call)
{
    FOR_OPERANDS (item, call)
        if (match_segment_name(item) || item->word == W_ELLIPSIS)
            return true;
    return false;
}

term *calls_spell_operands(const engine *e, const operator_declaration *op, term *call)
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
            call = term_with(call, at,
                             o->kind == OPERAND_WORD ? operator_word(e, op, call->items[at])
                                                     : spelt(e, o, call->items[at]));
    }
    return call;
}

static term *inherited(const speller *s, const char *name)
{
    term *variable = term_symbol(name);
    return s->is_pattern || terms_have(&s->bound, variable) ? variable : NULL;
}

static term *spell(void *context, term *t);

/* A skeleton's hole is no call, though it may have the name of an operator. */
static term *spell_hole(void *context, term *hole)
{
    return term_map(hole, spell, context);
}

static term *spell(void *context, term *t)
{
    speller *s = context;
    if (s->is_pattern && (is_computed(t) || term_is_form(t, "?when") || term_is_form(t, "?with")))
        return t;
    if (t->head == W_SKELETON)
        return term_map(t, spell_hole, s);
    term *result = term_map(t, spell, s);
    const operator_declaration *op = operator_of(s->engine, result);
    if (op && op->name->text[0] != '%' && !has_segment(result)) {
        result = calls_spell_operands(s->engine, op, result);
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

term *calls_spell_default(engine *e, const operand *o, term *syntax)
{
    if (term_is_symbol(syntax, "none"))
        return syntax;
    term *value = spelt(e, o, calls_spell(e, syntax));
    switch (o->kind) {
    case OPERAND_LIST:
    case OPERAND_NUMBERS: form_need(value->head == W_LIST, syntax, "a list in parentheses"); break;
    case OPERAND_BORDER: form_need(value->head == W_BORDER, syntax, "a border"); break;
    case OPERAND_WORD:
        form_need(value->kind == TERM_SYMBOL, syntax, "a word");
        return value->folded;
    case OPERAND_TYPE: return resolve_type(syntax);
    case OPERAND_PRECISION: return resolve_precision(syntax);
    case OPERAND_NAME:
    case OPERAND_STRING:
    case OPERAND_STRINGS:
    case OPERAND_FIELD:
    case OPERAND_BINDERS:
    case OPERAND_FUNCTION:
    case OPERAND_LINEAR:
        diag_fail(syntax->origin, "the only default for the kind %s is none",
                  operator_kind_name(o->kind));
    case OPERAND_ANY: break;
    default: form_need(value->count || term_is_number(value), syntax, "a number or an array");
    }
    return value;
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

/* Meanings. What is computed, and the forms of the waist, are checked when they are used. */

typedef struct {
    engine *engine;
    const operator_declaration *op;
} meaning;

static bool holds_symbol(const term *t, const term *symbol)
{
    FOR_ITEMS (item, t)
        if (holds_symbol(item, symbol))
            return true;
    return t->kind == TERM_SYMBOL && t->folded == symbol;
}

static bool is_sugar(engine *e, const term *call)
{
    const rule_set *sugar = phase_rules(e, term_symbol("expand"));
    for (int i = 0; i < sugar->rules.count; i++) {
        const term *head = pattern_head(sugar->rules.items[i]->left);
        if (head ? head == call->items[0]->folded
                 : holds_symbol(sugar->rules.items[i]->written_left, call->items[0]->folded))
            return true;
    }
    return false;
}

_Noreturn static void unknown_head(const engine *e, const term *head)
{
    text_speller speller = {.wanted = head->text};
    FOR_ITEMS (name, engine_names(e, "operator"))
        text_offer(&speller, name->text);
    bool computes = term_is_symbol(head, "let") || engine_find(e, "helper", head) ||
                    privacy_find_any(e, "function", head);
    diag_fail(head->origin, "there is no operator called %s%s", head->text,
              computes ? "; it is computed, so it is written in braces" : text_hint(&speller));
}

/* The variable for the operator's own option of this kind, which its calls inherit; or NULL. */
static term *passed_on(const operator_declaration *op, const char *keyword)
{
    for (int i = 0; i < op->options.count; i++)
        if (term_is_symbol(op->options.items[i].keyword, keyword))
            return op->options.items[i].name;
    return NULL;
}

static void check_value(const meaning *m, term *t);

static void check_call(const meaning *m, const operator_declaration *called, term *call)
{
    engine *e = m->engine;
    e->subject = call;
    term *border = passed_on(m->op, ":border");
    for (int i = 0; i < called->options.count && !border; i++) {
        const operand *o = &called->options.items[i];
        if (o->kind == OPERAND_BORDER && !o->fallback && !form_option(call, o->keyword->text, NULL))
            diag_fail(call->origin, "%s needs a :border here; give one, or declare it before %s",
                      called->name->text, m->op->name->text);
    }
    const term *full = operator_complete(e, called, call, border, term_symbol("?precision"));
    for (int at = 1; at < full->count; at++) {
        const operand *o = operator_operand(called, full, at);
        term *item = full->items[at];
        if (o && o->kind == OPERAND_BINDERS && item->count && !item->head)
            diag_fail(item->origin, "in a pack, binders are written (%%over (#i FIRST END)...)");
        if (o && o->kind <= OPERAND_TEST && item->plain != o->fallback)
            check_value(m, item);
    }
}

static bool is_hole(const term *t)
{
    return is_computed(t) || match_is_variable(t) || (t->kind == TERM_SYMBOL && t->text[0] == '#');
}

static void check_value(const meaning *m, term *t)
{
    if (is_hole(t) || term_is_number(t))
        return;
    if (!t->count)
        diag_fail(t->origin, "%s is not a value%s", print_term(t),
                  t->kind == TERM_SYMBOL ? "; an operand is written ?x, and a loop index #i" : "");
    const term *head = t->items[0];
    if (head->kind != TERM_SYMBOL || is_hole(head) || head->text[0] == '%' || t->head)
        return;
    const operator_declaration *called = operator_of(m->engine, t);
    if (called && !has_segment(t))
        check_call(m, called, t);
    if (!called && !is_sugar(m->engine, t))
        unknown_head(m->engine, head);
}

static void check_meaning(void *context)
{
    const meaning *m = context;
    check_value(m, m->op->meaning->written_right);
}

void calls_check_meanings(engine *e, bool shipped_too)
{
    FOR_ITEMS (name, engine_names(e, "operator")) {
        meaning m = {e, engine_find(e, "operator", name)};
        const char *error =
            shipped_too || m.op->meaning->is_users ? engine_catch(e, check_meaning, &m) : NULL;
        if (error)
            diag_rethrow_in(error, rule_title(m.op->meaning));
    }
}
