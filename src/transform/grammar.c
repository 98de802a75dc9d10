#include "transform/grammar.h"

#include "sexpr/printer.h"
#include "transform/form.h"
#include "transform/vocabulary.h"

typedef struct {
    int64_t version;
    bool is_public;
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
    term *operands = form_operands(form, ":version :extends :public");
    term *version = form_option(form, ":version", form);
    form_need(operands->count && version->kind == TERM_INTEGER, form,
              "(grammar NAME :version N PRODUCTION...)");
    grammar *g = NEW(grammar);
    g->version = version->integer;
    g->is_public = match_is_true(form_option(form, ":public", match_truth(false)));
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

void grammar_declare_markers(engine *e, term *form)
{
    FOR_OPERANDS (head, form) {
        form_need(head->kind == TERM_SYMBOL, head, "(markers HEAD...)");
        engine_register(e, "marker", head, head);
    }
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
    term *key = LIST(term_string(form->origin->file->path), form->items[1]);
    if (!engine_find(e, "needed grammar", key))
        engine_register(e, "needed grammar", key, form);
}

const char *grammar_unstated(const engine *e, term *name, const source_file *file)
{
    const grammar *g = grammar_named(e, name);
    if (g->is_public || engine_find(e, "needed grammar", LIST(term_string(file->path), name)))
        return NULL;
    return text_format("(needs-grammar %s %d)", name->text, (int)g->version);
}

const char *grammar_text(const engine *e, const term *name)
{
    const grammar *g = grammar_named(e, name);
    text_buffer text = {0};
    text_add_format(&text, "grammar %s, version %d\n", name->text, (int)g->version);
    FOR_ITEMS (nonterminal, terms_list(&g->nonterminals)) {
        text_add_format(&text, "\n%s =\n", nonterminal->text);
        FOR_ITEMS (alternative, (term *)table_get(&g->alternatives, nonterminal))
            text_add_format(&text, "    %s\n", print_term(alternative));
    }
    return text_of(&text);
}

/* Checking */

typedef struct {
    const engine *engine;
    const grammar *grammar;
    term_table verdicts; /* nonterminal -> a table from term to truth */
    term *culprit;
    bool allows_markers;
    term *unknown, *unknown_run; /* of a sketch; otherwise NULL */
} checker;

static bool conforms(checker *c, term *shape, term *t);

static bool is_unknown(const checker *c, const term *t)
{
    return t->plain == c->unknown || t->plain == c->unknown_run ||
           (c->allows_markers && t->count && engine_find(c->engine, "marker", t->items[0]));
}

static bool is_repeated(const term *shape, int at)
{
    return at + 1 < shape->count && shape->items[at + 1]->word == W_ELLIPSIS;
}

/* Whether some items in place of the unknown runs make the rest of a sketch fit the rest of a
 * shape. */
static bool sketch_fits(checker *c, const term *shape, int at, const term *sketch, int item)
{
    bool repeats = is_repeated(shape, at);
    if (item < sketch->count && sketch->items[item]->plain == c->unknown_run)
        return sketch_fits(c, shape, at, sketch, item + 1) ||
               (at < shape->count && sketch_fits(c, shape, at + 1 + repeats, sketch, item));
    if (at == shape->count)
        return item == sketch->count;
    return (item < sketch->count && conforms(c, shape->items[at], sketch->items[item]) &&
            sketch_fits(c, shape, at + !repeats, sketch, item + 1)) ||
           (repeats && sketch_fits(c, shape, at + 2, sketch, item));
}

/* Whether `t` is a call of a declared operator whose operands are of the given shape. */
static bool is_operator_call(checker *c, term *operand_shape, const term *t)
{
    if (!t->count ||
        (!is_unknown(c, t->items[0]) && !vocabulary_find(c->engine, "operator", t->items[0])))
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
    if (c->unknown)
        return sketch_fits(c, shape, 0, t, 0);
    int item = 0;
    for (int at = 0; at < shape->count; at++) {
        bool repeats = is_repeated(shape, at);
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
    if (is_unknown(c, t))
        return true;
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

/* Parts of programs */

struct grammar_judge {
    checker checker;
    term_vector roles; /* the nonterminals, and the lists written inside their alternatives */
};

static void add_inner_roles(term_vector *roles, const term *shape)
{
    FOR_ITEMS (item, shape) {
        if (item->count)
            terms_add_new(roles, item);
        add_inner_roles(roles, item);
    }
}

static const grammar *union_of(const engine *e, const term *names)
{
    grammar *all = NEW(grammar);
    FOR_ITEMS (name, names) {
        const grammar *g = grammar_named(e, name);
        FOR_ITEMS (nonterminal, terms_list(&g->nonterminals))
            add_production(
                all, term_cons(nonterminal, term_cons(term_symbol("+="),
                                                      table_get(&g->alternatives, nonterminal))));
    }
    return all;
}

grammar_judge *grammar_judge_of(engine *e, term *names, bool is_for_sketches)
{
    term *key = LIST(names, match_truth(is_for_sketches));
    grammar_judge *j = engine_find(e, "judge", key);
    if (j)
        return j;
    j = NEW(grammar_judge);
    const grammar *g = union_of(e, names);
    j->checker = (checker){.engine = e,
                           .grammar = g,
                           .allows_markers = true,
                           .unknown = is_for_sketches ? term_symbol("_") : NULL,
                           .unknown_run = is_for_sketches ? term_symbol("_...") : NULL};
    FOR_ITEMS (nonterminal, terms_list(&g->nonterminals)) {
        terms_add(&j->roles, nonterminal);
        FOR_ITEMS (alternative, (term *)table_get(&g->alternatives, nonterminal))
            add_inner_roles(&j->roles, alternative);
    }
    engine_register(e, "judge", key, j);
    return j;
}

static int mentions_in(const term *shape, const term *nonterminal)
{
    int count = term_equal(shape, nonterminal);
    FOR_ITEMS (item, shape)
        count += mentions_in(item, nonterminal);
    return count;
}

/* A nonterminal that is mentioned once is only a name for some of another's alternatives. */
static bool stands_alone(const grammar *g, const term *nonterminal)
{
    int count = 0;
    FOR_ITEMS (other, terms_list(&g->nonterminals))
        count += mentions_in(table_get(&g->alternatives, other), nonterminal);
    return count > 1;
}

/* Whether a nonterminal only gathers several others, of which `part` is one. That a value is among
   them does not let a statement take its place. */
static bool is_mixture(grammar_judge *j, const term *role, term *part)
{
    const term_table *productions = &j->checker.grammar->alternatives;
    const term *alternatives = table_get(productions, role);
    int gathered = 0;
    bool holds_part = false;
    for (int i = 0; alternatives && i < alternatives->count; i++) {
        if (table_get(productions, alternatives->items[i])) {
            gathered++;
            holds_part |= conforms(&j->checker, alternatives->items[i], part) &&
                          stands_alone(j->checker.grammar, alternatives->items[i]);
        }
    }
    return gathered > 1 && holds_part && !is_unknown(&j->checker, part);
}

term *grammar_roles(grammar_judge *j, term *part)
{
    term_vector roles = {0};
    for (int i = 0; i < j->roles.count; i++)
        if (conforms(&j->checker, j->roles.items[i], part) &&
            !is_mixture(j, j->roles.items[i], part))
            terms_add(&roles, j->roles.items[i]);
    return terms_list(&roles);
}

term *grammar_misfit(grammar_judge *j, const term *roles, term *part)
{
    FOR_ITEMS (role, roles)
        if (conforms(&j->checker, role, part))
            return NULL;
    for (bool goes_deeper = true; goes_deeper;) {
        goes_deeper = false;
        for (int i = 0; i < part->count && !goes_deeper; i++) {
            goes_deeper = part->items[i]->count && !grammar_roles(j, part->items[i])->count;
            part = goes_deeper ? part->items[i] : part;
        }
    }
    return part;
}
