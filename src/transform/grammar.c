#include "transform/grammar.h"

#include "sexpr/printer.h"
#include "transform/form.h"

typedef struct {
    int64_t version;
    term_vector nonterminals;
    term_table alternatives; /* nonterminal -> a list */
} grammar;

static grammar *grammar_named(const engine *e, const term *name)
{
    grammar *found = engine_find(e, "grammar", name);
    if (!found)
        diag_fail(name->origin, "there is no grammar called %s", print_term(name));
    return found;
}

/* (NAME = ALTERNATIVE...) sets a nonterminal, += adds to it, and -= takes from it. */
static void add_production(grammar *g, const term *production)
{
    form_need(production->count >= 2 && (term_is_symbol(production->items[1], "=") ||
                                         term_is_symbol(production->items[1], "+=") ||
                                         term_is_symbol(production->items[1], "-=")),
              production, "(NONTERMINAL = ALTERNATIVE...), += or -=");
    term *name = production->items[0]->plain;
    term *listed = term_rest(production->plain, 2);
    term *old = table_get(&g->alternatives, name);
    bool removes = term_is_symbol(production->items[1], "-=");
    term_vector alternatives = {0};
    if (old && !term_is_symbol(production->items[1], "="))
        FOR_ITEMS (alternative, old)
            if (term_find(listed, alternative) < 0)
                terms_add(&alternatives, alternative);
    if (!removes)
        terms_add_all(&alternatives, listed, 0);
    terms_add_new(&g->nonterminals, name);
    table_put(&g->alternatives, name, terms_list(&alternatives));
}

void grammar_declare(engine *e, term *form)
{
    term *operands = form_operands(form, ":version :extends");
    term *version = form_option(form, ":version", form);
    form_need(operands->count && version->kind == TERM_INTEGER, form,
              "(grammar NAME :version N PRODUCTION...)");
    grammar *g = NEW(grammar);
    g->version = version->integer;
    term *base_name = form_option(form, ":extends", NULL);
    if (base_name) {
        const grammar *base = grammar_named(e, base_name);
        FOR_ITEMS (name, terms_list(&base->nonterminals)) {
            terms_add(&g->nonterminals, name);
            table_put(&g->alternatives, name, table_get(&base->alternatives, name));
        }
    }
    FOR_OPERANDS (production, operands)
        add_production(g, production);
    engine_register(e, "grammar", operands->items[0], g);
}

void grammar_require(engine *e, term *form)
{
    form_need(form->count == 3 && form->items[2]->kind == TERM_INTEGER, form,
              "(needs-grammar NAME VERSION)");
    int64_t version = grammar_named(e, form->items[1])->version;
    if (version != form->items[2]->integer)
        diag_fail(form->items[2]->origin,
                  "this pack was written for version %s of the grammar %s, which is now at %d",
                  print_term(form->items[2]), form->items[1]->text, (int)version);
}

/* Checking */

typedef struct {
    const engine *engine;
    const grammar *grammar;
    term_table verdicts; /* nonterminal -> a table from term to truth */
    term *culprit;
} checker;

static bool conforms(checker *c, term *shape, term *t);

/* Whether `t` is a call of a declared operator whose operands are of the given shape. */
static bool is_operator_call(checker *c, term *operand_shape, const term *t)
{
    if (!t->count || !engine_find(c->engine, "operator", t->items[0]))
        return false;
    FOR_OPERANDS (operand, t)
        if (!conforms(c, operand_shape, operand))
            return false;
    return true;
}

static bool conforms_as_list(checker *c, const term *shape, term *t)
{
    if (term_is_form(shape, "<operator>"))
        return is_operator_call(c, shape->items[1], t);
    if (t->kind != TERM_LIST)
        return false;
    int item = 0;
    for (int at = 0; at < shape->count; at++) {
        bool repeats = at + 1 < shape->count && shape->items[at + 1]->word == W_ELLIPSIS;
        int end = repeats ? t->count - (shape->count - at - 2) : item + 1;
        if (end > t->count || end < item)
            return false;
        for (; item < end; item++)
            if (!conforms(c, shape->items[at], t->items[item]))
                return false;
        at += repeats;
    }
    return item == t->count;
}

static bool conforms_as_nonterminal(checker *c, term *name, const term *alternatives, term *t)
{
    term_table *verdicts = table_get(&c->verdicts, name);
    if (!verdicts)
        verdicts = table_put(&c->verdicts, name, NEW(term_table));
    const term *known = table_get(verdicts, t);
    if (known)
        return match_is_true(known);
    table_put(verdicts, t, match_truth(false)); /* in case the nonterminal leads back to itself */
    term *culprit = c->culprit;
    bool found = false;
    for (int i = 0; i < alternatives->count && !found; i++)
        found = conforms(c, alternatives->items[i], t);
    if (found)
        c->culprit = culprit;
    else if (t->count && (!c->culprit || t->depth <= c->culprit->depth))
        c->culprit = t;
    table_put(verdicts, t, match_truth(found));
    return found;
}

static bool conforms(checker *c, term *shape, term *t)
{
    static const char *const classes[] = {"<symbol>", "<string>",   "<integer>",
                                          "<float>",  "<variable>", "<list>"};
    if (shape->kind == TERM_LIST)
        return conforms_as_list(c, shape, t);
    if (shape->kind != TERM_SYMBOL || shape->word)
        return term_equal(shape, t);
    const term *alternatives = table_get(&c->grammar->alternatives, shape);
    if (alternatives)
        return conforms_as_nonterminal(c, shape, alternatives, t);
    return term_equal(shape, t) || text_equal(shape->text, classes[t->kind]) ||
           text_equal(shape->text, "<anything>");
}

term *grammar_check(engine *e, const term *name, term *program)
{
    checker c = {.engine = e, .grammar = grammar_named(e, name)};
    if (conforms(&c, term_symbol("Program"), program))
        return NULL;
    return c.culprit ? c.culprit : program;
}
