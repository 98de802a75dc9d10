#include "samples.h"

#include "infer/scalar.h"
#include "meanings.h"
#include "transform/form.h"
#include "transform/pack.h"
#include "transform/privacy.h"

/* Signatures */

static void declare_signature(engine *e, term *form)
{
    form_need(form->count == 2 && form->items[1]->count > 2, form,
              "(signature (OPERATION LANE OPERAND...))");
    term *name = form->items[1]->items[0];
    if (!engine_find(e, "signatures", name))
        engine_register(e, "signatures", name, NEW(term_vector));
    terms_add(engine_find(e, "signatures", name), form->items[1]->plain);
}

void samples_load(engine *e, const char *path)
{
    static const declarer declarers[] = {{"signature", declare_signature}, {0}};
    engine_add_declarers(e, declarers);
    pack_load(e, source_read(path, NULL));
}

term *samples_signatures(const engine *e, const term *name)
{
    const term_vector *found = engine_find(e, "signatures", name);
    return found ? terms_list(found) : term_list(NULL, 0);
}

/* Reading patterns */

static bool is_conjunction(const term *pattern)
{
    return term_is_form(pattern, "?and") || term_is_form(pattern, "?as");
}

static bool is_constant(const term *pattern)
{
    return !pattern->count && !match_is_variable(pattern) && !match_segment_name(pattern) &&
           !term_is_symbol(pattern, "_");
}

static term *unshared(const engine *e, term *pattern)
{
    while (pattern->head == W_SHARED_PATTERN)
        pattern = e->library.find_pattern(e->library.context, pattern->items[1]);
    return pattern;
}

/* (?ordered P...) as (P...). */
static term *as_list(term *pattern)
{
    return term_is_form(pattern, "?ordered") ? term_rest(pattern, 1) : pattern;
}

static bool is_list(term *pattern)
{
    return term_is_form(pattern, "?ordered") ||
           (pattern->count && !term_is_form(pattern, "?not") && !term_is_form(pattern, "?when") &&
            !term_is_form(pattern, "?with") && !term_is_form(pattern, "?regex"));
}

/* The constants and lists that a pattern offers, through its ?and and ?or. */
static void add_choices(const engine *e, term_vector *choices, term *pattern)
{
    pattern = unshared(e, pattern);
    if (is_conjunction(pattern) || term_is_form(pattern, "?or")) {
        FOR_OPERANDS (part, pattern)
            add_choices(e, choices, part);
    } else if (is_constant(pattern) || is_list(pattern)) {
        terms_add(choices, as_list(pattern));
    }
}

static term *choices_of(const engine *e, term *pattern)
{
    term_vector choices = {0};
    add_choices(e, &choices, pattern);
    return terms_list(&choices);
}

static void add_names(const engine *e, term_vector *names, term *pattern, bool is_root_only)
{
    FOR_ITEMS (choice, choices_of(e, pattern)) {
        if (!choice->count)
            continue;
        FOR_ITEMS (name, choices_of(e, choice->items[0]))
            if (name->kind == TERM_SYMBOL && !name->word)
                terms_add_new(names, name->folded);
        for (int at = 1; at < choice->count && !is_root_only; at++)
            add_names(e, names, choice->items[at], false);
    }
}

term *samples_names(const engine *e, const rule *r, bool is_root_only)
{
    term_vector names = {0};
    add_names(e, &names, r->written_left, is_root_only);
    return terms_list(&names);
}

/* Clues: what a rule's guards and result may look for, beyond what its pattern says. */

typedef struct {
    term_vector numbers;  /* those that its pattern and guards mention, and their neighbours */
    term_vector patterns; /* the operations that the functions it calls take apart */
    term_table functions;
} clues;

static void add_numbers(clues *c, const term *syntax)
{
    FOR_ITEMS (item, syntax)
        add_numbers(c, item);
    bool is_modest =
        syntax->kind == TERM_INTEGER && syntax->integer > INT64_MIN && syntax->integer < INT64_MAX;
    for (int step = -1; is_modest && step <= 1; step++)
        terms_add_new(&c->numbers, term_integer(syntax->integer + step));
}

static void add_pattern(const engine *e, clues *c, term *pattern)
{
    term_vector names = {0};
    add_names(e, &names, pattern, true);
    if (names.count && samples_signatures(e, names.items[0])->count)
        terms_add(&c->patterns, pattern);
}

static void add_patterns(const engine *e, clues *c, const term *syntax)
{
    FOR_ITEMS (item, syntax)
        add_patterns(e, c, item);
    if (term_is_form(syntax, "?with"))
        add_pattern(e, c, syntax->items[1]);
    if (syntax->head != W_BRACES || syntax->count < 2 ||
        !table_visit(&c->functions, syntax->items[1]->plain))
        return;
    const rule_set *cases = privacy_find_any(e, "function", syntax->items[1]);
    for (int i = 0; cases && i < cases->rules.count; i++) {
        const rule *r = cases->rules.items[i];
        FOR_OPERANDS (parameter, r->written_left->items[1])
            add_pattern(e, c, parameter);
        add_patterns(e, c, LIST(r->written_left, r->written_right));
    }
}

static const clues *clues_of(const engine *e, const rule *r)
{
    clues *c = NEW(clues);
    add_numbers(c, r->written_left);
    add_patterns(e, c, LIST(r->written_left, r->written_right));
    return c;
}

/* Filling a signature. Each function gives NULL if its choices came to nothing. */

typedef struct {
    sampler *sampler;
    const clues *clues;
    term_vector bound; /* (NAME SLOT VALUE) for the pattern's variables */
    int variable_count;
    bool is_in_clue;
} sample;

static term *pick(sample *s, const term *list, int first)
{
    return list->count > first ? list->items[dice_roll(&s->sampler->dice, first, list->count - 1)]
                               : NULL;
}

static term *new_variable(sample *s, const char *prefix, term *type)
{
    term *key = LIST(term_integer(s->variable_count), type);
    const char *name = text_format("%s%d", prefix, s->variable_count++);
    term *known = table_get(&s->sampler->variables, key);
    return known ? known
                 : table_put(&s->sampler->variables, key,
                             term_variable(name, VARIABLE_PARAMETER, type));
}

static term *fill_number(sample *s, const term *slot, term *core)
{
    bool is_scalar = term_is_form(slot, "scalar");
    int first = is_scalar ? 2 : 1;
    if (is_scalar && !core && (slot->count == first || !dice_roll(&s->sampler->dice, 0, 2)))
        return new_variable(s, "x", slot->items[1]);
    bool is_mentioned = s->clues->numbers.count && !dice_roll(&s->sampler->dice, 0, 3);
    term *number = core           ? core->plain
                   : is_mentioned ? pick(s, terms_list(&s->clues->numbers), 0)
                                  : pick(s, slot, first);
    word type = is_scalar && slot->items[1]->word != W_INDEX ? slot->items[1]->word : W_I64;
    if (element_is_float(type) && term_is_number(number))
        return term_float(number->kind == TERM_FLOAT ? number->real : (double)number->integer,
                          type);
    bool fits = number->kind == TERM_INTEGER && number->integer >= element_least(type) &&
                number->integer <= element_greatest(type);
    return fits ? number : NULL;
}

/* Whether the constants of a pattern and of a signature agree. */
static bool may_fit(const engine *e, const term *pattern, const term *signature)
{
    for (int at = 0; at < pattern->count; at++) {
        if (match_segment_name(pattern->items[at]))
            return true;
        if (at == signature->count)
            return false;
        const term *choices = choices_of(e, pattern->items[at]);
        if (!signature->items[at]->count && choices->count &&
            term_find(choices, signature->items[at]) < 0)
            return false;
    }
    return pattern->count == signature->count;
}

static term *fill(sample *s, term *pattern, term *slot);

static term *fill_list(sample *s, const term *pattern, const term *signature)
{
    term_vector items = {0};
    bool is_open = !pattern;
    for (int at = 0; at < signature->count; at++) {
        is_open = is_open || at >= pattern->count || match_segment_name(pattern->items[at]);
        term *item = fill(s, is_open ? term_symbol("_") : pattern->items[at], signature->items[at]);
        if (!item)
            return NULL;
        terms_add(&items, item);
    }
    return terms_list(&items);
}

static term *fill_operation(sample *s, const term *pattern, const term *type)
{
    const engine *e = s->sampler->engine;
    term_vector fitting = {0};
    FOR_ITEMS (name, choices_of(e, pattern->items[0]))
        FOR_ITEMS (signature, samples_signatures(e, name))
            if (signature->items[1] == type->items[1] && meanings_result_type(signature) == type &&
                may_fit(e, pattern, signature))
                terms_add(&fitting, signature);
    int64_t start = fitting.count > 1 ? dice_roll(&s->sampler->dice, 0, fitting.count - 1) : 0;
    for (int i = 0; i < fitting.count; i++) {
        sample before = *s;
        term *filled = fill_list(s, pattern, fitting.items[(start + i) % fitting.count]);
        if (filled)
            return filled;
        *s = before;
    }
    return NULL;
}

/* One way through a pattern's ?and and ?or: the variables on it, and its constant or list. */
static term *core_of(sample *s, term *pattern, term_vector *names)
{
    pattern = unshared(s->sampler->engine, pattern);
    if (term_is_form(pattern, "?or") && pattern->count > 1)
        return core_of(s, pick(s, pattern, 1), names);
    if (match_is_variable(pattern))
        terms_add(names, pattern->plain);
    if (!is_conjunction(pattern))
        return is_constant(pattern) || is_list(pattern) ? as_list(pattern) : NULL;
    term *core = NULL;
    FOR_OPERANDS (part, pattern) {
        term *found = core_of(s, part, names);
        core = core ? core : found;
    }
    return core;
}

/* A clue has variables of its own. */
static term *fill_by_clue(sample *s, term *slot)
{
    sample inner = {s->sampler, s->clues, .variable_count = s->variable_count, .is_in_clue = true};
    term *filled = fill(&inner, pick(s, terms_list(&s->clues->patterns), 0), slot);
    s->variable_count = inner.variable_count;
    return filled;
}

static term *fill_anew(sample *s, term *core, term *slot)
{
    if (term_is_form(slot, "constant") || term_is_form(slot, "scalar"))
        return fill_number(s, slot, core);
    if (term_is_form(slot, "source"))
        return new_variable(s, "p", FORM(W_POINTER_TO, slot->items[1], term_symbol("const")));
    if (term_is_form(slot, "target"))
        return new_variable(s, "p", FORM(W_POINTER_TO, slot->items[1]));
    if (!term_is_form(slot, "vector"))
        return fill_list(s, core, slot);
    if (!core && s->clues->patterns.count && !s->is_in_clue && dice_roll(&s->sampler->dice, 0, 1))
        return fill_by_clue(s, slot);
    term *type = FORM(W_VECTOR_OF, slot->items[1]);
    return core && core->count ? fill_operation(s, core, type) : new_variable(s, "v", type);
}

static term *fill(sample *s, term *pattern, term *slot)
{
    if (!slot->count)
        return slot;
    term_vector names = {0};
    term *core = core_of(s, pattern, &names);
    for (int i = 0; i < s->bound.count; i++) {
        const term *earlier = s->bound.items[i];
        if (terms_have(&names, earlier->items[0]))
            return earlier->items[1] == slot ? earlier->items[2] : NULL;
    }
    term *filled = fill_anew(s, core, slot);
    for (int i = 0; filled && i < names.count; i++)
        terms_add(&s->bound, LIST(names.items[i], slot, filled));
    return filled;
}

term *samples_of(sampler *s, const rule *r, const term *signature)
{
    /* It stops after so many tries in a row that give nothing new. */
    enum { PATIENCE = 100, MOST = 400 };
    term_vector found = {0};
    FOR_ITEMS (pattern, choices_of(s->engine, r->written_left)) {
        if (!may_fit(s->engine, pattern, signature))
            continue;
        const clues *c = clues_of(s->engine, r);
        for (int idle = 0; idle < PATIENCE && found.count < MOST; idle++) {
            uint64_t before = s->dice.state;
            term *made = fill_list(&(sample){.sampler = s, .clues = c}, pattern, signature);
            if (made && terms_add_new(&found, made))
                idle = 0;
            if (s->dice.state == before)
                break;
        }
    }
    return terms_list(&found);
}

/* Hosts */

void samples_add_variables(term_vector *variables, term *operation)
{
    if (operation->kind == TERM_VARIABLE)
        terms_add_new(variables, operation);
    FOR_ITEMS (item, operation)
        samples_add_variables(variables, item);
}

static term *replaced(term *t, const term *variable, term *value)
{
    for (int at = 0; at < t->count; at++)
        t = term_with(t, at, replaced(t->items[at], variable, value));
    return t == variable ? value : t;
}

term *samples_inside(sampler *s, const rule *r, term *host)
{
    term_vector variables = {0};
    samples_add_variables(&variables, host);
    sample inner = {
        .sampler = s, .clues = clues_of(s->engine, r), .variable_count = 2 * variables.count};
    const term *variable = pick(&inner, terms_list(&variables), 0);
    const term *pattern = pick(&inner, choices_of(s->engine, r->written_left), 0);
    term *operand = pattern ? pick(&inner, pattern, 1) : NULL;
    if (!operand || !variable || variable->type->head != W_VECTOR_OF)
        return NULL;
    term *value = fill(&inner, operand, LIST(term_symbol("vector"), variable->type->items[1]));
    return value ? replaced(host, variable, value) : NULL;
}
