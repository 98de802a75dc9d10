#include "instances.h"

#include "meanings.h"
#include "samples.h"
#include "sexpr/printer.h"
#include "transform/phase.h"

#include <stdio.h>

static bool has_rule(const rule_vector *rules, const rule *r)
{
    for (int i = 0; i < rules->count; i++)
        if (rules->items[i] == r)
            return true;
    return false;
}

void instances_fault(examination *x, const rule *r, const char *format, ...)
{
    if (has_rule(&x->faulted, r))
        return;
    PUSH(x->faulted, r);
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: error: %s\n", source_describe(r->name->origin),
            text_vformat(format, arguments));
    va_end(arguments);
}

/* The search for one rule's instances */

typedef struct {
    examination *x;
    sampler *sampler;
    const rule *rule;
    term_table seen; /* the traits of the instances so far */
    int count;
    bool has_matched;
    bool is_own, is_shared; /* or else it is of a set that this one extends */
} search;

typedef VECTOR(search) search_vector;

static bool is_missing(const search *s)
{
    return !s->count && (s->is_own || (s->is_shared && !s->has_matched));
}

/* The rules that select the operation, in the order that they fire; none if the set cannot. */
static rule_vector selection_of(examination *x, term *operation)
{
    engine *e = x->engine;
    rule_vector fired = {0};
    if (!instructions_support(e, x->set, operation))
        return fired;
    e->keeps_history = true;
    e->history.count = 0;
    instructions_select(e, x->set, operation);
    e->keeps_history = false;
    for (int i = 0; i < e->history.count; i++)
        if (!has_rule(&fired, e->history.items[i].rule))
            PUSH(fired, e->history.items[i].rule);
    return fired;
}

/* A trait is an atom in its place, for one size of lane; or a rule that takes part. */
static void add_traits(term_vector *traits, term *t, term *path)
{
    if (!t->count)
        terms_add(traits, term_cons(t->kind == TERM_VARIABLE ? t->type : t, path));
    for (int at = 0; at < t->count; at++)
        add_traits(traits, t->items[at], term_cons(term_integer(at), path));
}

static bool can_run(search *s, term *operation)
{
    layout plain = {.bits = s->x->set->bits};
    return meanings_trial((trial){.layout = &plain, .dice = &s->sampler->dice}, operation);
}

static void consider(search *s, term *operation, bool is_at_root)
{
    rule_vector fired = selection_of(s->x, operation);
    if (!fired.count || (is_at_root ? fired.items[0] != s->rule : !has_rule(&fired, s->rule)))
        return;
    term_vector traits = {0};
    term *size = term_integer(size_of(operation->items[1]->word));
    add_traits(&traits, is_at_root ? operation : term_list(operation->items, 2), LIST(size));
    for (int i = 0; i < fired.count; i++)
        terms_add(&traits, fired.items[i]->written_left->plain);
    if (s->x->is_thorough)
        terms_add(&traits, operation);
    bool is_new = false;
    for (int i = 0; i < traits.count; i++)
        is_new |= !table_get(&s->seen, traits.items[i]);
    if (!is_new || !can_run(s, operation))
        return;
    for (int i = 0; i < traits.count; i++)
        table_visit(&s->seen, traits.items[i]);
    PUSH(s->x->instances, ((instance){s->rule, operation, fired}));
    s->count++;
}

/* In a random order, so that one instance brings several new traits. */
static void search_at_root(search *s)
{
    engine *e = s->x->engine;
    term_vector found = {0};
    FOR_ITEMS (name, samples_names(e, s->rule, true))
        FOR_ITEMS (signature, samples_signatures(e, name))
            terms_add_all(&found, samples_of(s->sampler, s->rule, signature), 0);
    for (; found.count; found.count--) {
        term **chosen = &found.items[dice_roll(&s->sampler->dice, 0, found.count - 1)];
        if (rule_apply(e, s->rule, *chosen, NULL)) {
            s->has_matched = true;
            consider(s, *chosen, true);
        }
        *chosen = found.items[found.count - 1];
    }
}

/* Whether the instance uses a rule for one of these operations. */
static bool leads_to(const engine *e, const instance *host, const term *names)
{
    for (int i = 0; i < host->fired.count; i++)
        FOR_ITEMS (name, samples_names(e, host->fired.items[i], true))
            if (term_find(names, name) >= 0)
                return true;
    return false;
}

/* A rule for vtable, or for a step that only a set's own rules ask for, is tested through the
   operations that lead to it. What its pattern wants goes in place of one of their operands. */
static void search_inside(search *s)
{
    enum { TRIES = 40, ENOUGH = 4 };
    examination *x = s->x;
    const term *names = samples_names(x->engine, s->rule, true);
    int hosts = x->instances.count;
    for (int i = 0; i < hosts; i++)
        s->count += has_rule(&x->instances.items[i].fired, s->rule);
    for (int i = 0, used = s->count; i < hosts && !used; i++) {
        int tries = leads_to(x->engine, &x->instances.items[i], names) ? TRIES : 0;
        for (int before = s->count; tries > 0 && s->count < before + ENOUGH; tries--) {
            term *made = samples_inside(s->sampler, s->rule, x->instances.items[i].operation);
            if (made)
                consider(s, made, false);
        }
    }
}

void instances_fault_missing(examination *x, const rule *r)
{
    FOR_ITEMS (name, samples_names(x->engine, r, false))
        if (!samples_signatures(x->engine, name)->count)
            instances_fault(x, r, "%s is not in the vocabulary, and nothing there leads to %s",
                            name->text, print_term(r->written_left->items[1]));
    instances_fault(x, r,
                    "no instance of %s was found: an earlier rule hides it, its types or guards "
                    "never hold, or the set cannot do its result",
                    print_term(r->written_left->items[1]));
}

static void add_searches(search_vector *searches, search blank, const rule_set *rules)
{
    for (int i = 0; i < rules->rules.count; i++) {
        blank.rule = rules->rules.items[i];
        PUSH(*searches, blank);
    }
}

void instances_find(examination *x)
{
    enum { MOST_ROUNDS = 20 };
    sampler maker = {.engine = x->engine};
    search_vector searches = {0};
    for (const instruction_set *part = x->set; part; part = part->base)
        add_searches(&searches, (search){x, &maker, .is_own = part == x->set}, &part->instructions);
    add_searches(&searches, (search){x, &maker, .is_shared = true},
                 phase_rules(x->engine, term_symbol("vector-fallbacks")));
    for (int i = 0; i < searches.count; i++) {
        search *s = &searches.items[i];
        for (int round = 0; round == 0 || (round < MOST_ROUNDS && is_missing(s)); round++)
            search_at_root(s);
    }
    for (int before = 0; before < x->instances.count;) {
        before = x->instances.count;
        for (int i = 0; i < searches.count; i++)
            if (is_missing(&searches.items[i]))
                search_inside(&searches.items[i]);
    }
    for (int i = 0; i < searches.count; i++) {
        const search *s = &searches.items[i];
        if (s->count)
            PUSH(x->found, s->rule);
        else if (is_missing(s))
            PUSH(x->missing, s->rule);
    }
}
