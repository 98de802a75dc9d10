#include "transform/rewrite.h"

enum { LONGEST_CHAIN = 500, RECENT = sizeof((fuel){0}).recent / sizeof(rule *) };

void fuel_burn(fuel *tank, const rule *fired)
{
    tank->recent[tank->nested++ % RECENT] = fired;
    if (tank->nested <= LONGEST_CHAIN)
        return;
    term_vector cycle = {0};
    text_buffer names = {0};
    for (int i = 0; i < RECENT; i++)
        if (terms_add_new(&cycle, tank->recent[i]->name))
            text_add_format(&names, "%s%s", i ? ", " : "", tank->recent[i]->name->text);
    diag_fail(fired->name->origin, "these rules cycle, and rewrite a term without end: %s",
              text_of(&names));
}

void fuel_restore(fuel *tank)
{
    tank->nested--;
}

term *rewrite_replace(term *result, const term *subject)
{
    bool is_syntax = subject->plain != subject;
    bool is_placed = result->plain != result && result->origin;
    if (is_syntax && !is_placed)
        return term_at(result, subject->origin);
    return term_inherit(result, subject);
}

term *rewrite_root(engine *e, rule_set *rules, term *subject)
{
    fuel tank = {0};
    for (term *result; (result = rules_apply(e, rules, subject, NULL)) && result != subject;) {
        fuel_burn(&tank, rules->last_fired);
        subject = rewrite_replace(result, subject);
    }
    return subject;
}

/* A result may name what was carried to an ancestor, so it is remembered only inside that one. */
typedef struct memory {
    term_table results;
    struct memory *outer;
} memory;

typedef struct {
    engine *engine;
    rule_set *rules;
    term_vector destinations;
    memory *memory;
    cargo_hold hold;
    fuel tank;
    int nested_rewrites;
    int functions;      /* around the term in hand */
    term_table untyped; /* the parameters of functions, and the terms that hold one */
} rewriter;

static term *recall(const rewriter *w, const term *subject)
{
    term *result = NULL;
    for (const memory *m = w->memory; m && !result; m = m->outer)
        result = table_get(&m->results, subject);
    return result;
}

static term *bottom_up(void *context, term *subject);

static term *receive_cargo(rewriter *w, term *ancestor)
{
    memory inner = {.outer = w->memory};
    w->memory = &inner;
    int first = w->hold.count;
    term_vector items = {0};
    FOR_ITEMS (item, ancestor) {
        term *rewritten = bottom_up(w, item);
        int kept = first;
        for (int i = first; i < w->hold.count; i++) {
            if (w->hold.items[i].destination == ancestor->items[0]->plain)
                terms_add(&items, w->hold.items[i].subtree);
            else
                w->hold.items[kept++] = w->hold.items[i];
        }
        w->hold.count = kept;
        terms_add(&items, rewritten);
    }
    w->memory = inner.outer;
    return term_inherit(terms_list(&items), ancestor);
}

typedef struct {
    rewriter *w;
    term *subject, *result;
} attempt;

static void apply_rules(void *context)
{
    attempt *a = context;
    a->result = rules_apply(a->w->engine, a->w->rules, a->subject, &a->w->hold);
}

/* The parameters of a function, such as the states of an iterate, have no types until it is
   applied. A rule that asks for one does not fire. */
static term *rewritten_once(rewriter *w, term *subject)
{
    attempt a = {w, subject, NULL};
    bool is_untyped = false;
    for (int i = 0; w->functions && i < subject->count; i++)
        is_untyped |= table_get(&w->untyped, subject->items[i]->plain) != NULL;
    if (!is_untyped) {
        apply_rules(&a);
        return a.result;
    }
    table_visit(&w->untyped, subject->plain);
    const term *outer_subject = w->engine->subject;
    const rule *outer_rule = w->engine->at_work;
    if (diag_catch(apply_rules, &a)) {
        w->engine->subject = outer_subject;
        w->engine->at_work = outer_rule;
    }
    return a.result;
}

static term *bottom_up(void *context, term *subject)
{
    rewriter *w = context;
    if (!subject->count)
        return subject;
    term *result = recall(w, subject);
    if (result)
        return result;
    if (subject->head == W_LAMBDA) {
        w->functions++;
        FOR_OPERANDS (parameter, subject->items[1])
            if (!parameter->plain->type)
                table_visit(&w->untyped, parameter->plain);
    }
    /* Until its function is applied, a binder may turn out to run over a set, and be no integer. */
    if (subject->head == W_OVER && w->functions)
        FOR_OPERANDS (binder, subject)
            if (binder->count)
                table_visit(&w->untyped, binder->items[0]->plain);
    term *rebuilt = terms_have(&w->destinations, subject->items[0])
                        ? receive_cargo(w, subject)
                        : term_map(subject, bottom_up, w);
    w->functions -= subject->head == W_LAMBDA;
    result = recall(w, rebuilt);
    if (result)
        return table_put(&w->memory->results, subject, result);
    result = rewritten_once(w, rebuilt);
    if (!result) {
        result = rebuilt;
    } else if (result != rebuilt) {
        fuel_burn(&w->tank, w->rules->last_fired);
        result = bottom_up(w, rewrite_replace(result, rebuilt));
        fuel_restore(&w->tank);
    }
    table_put(&w->memory->results, rebuilt, result);
    return table_put(&w->memory->results, subject, result);
}

term *rewrite_bottom_up(engine *e, rule_set *rules, term *subject)
{
    rewriter w = {.engine = e, .rules = rules, .memory = NEW(memory)};
    for (int i = 0; i < rules->rules.count; i++)
        if (rules->rules.items[i]->destination)
            terms_add_new(&w.destinations, rules->rules.items[i]->destination);
    term *result = bottom_up(&w, subject);
    if (w.hold.count)
        diag_fail(engine_origin(e, w.hold.items[0].subtree),
                  "a deferred rule carried this up, and found no %s to leave it in",
                  w.hold.items[0].destination->text);
    return result;
}

static term *top_down(void *context, term *subject)
{
    rewriter *w = context;
    if (!subject->count)
        return subject;
    term *result = recall(w, subject);
    if (result)
        return result;
    term *root = rewrite_root(w->engine, w->rules, subject);
    if (root != subject && ++w->nested_rewrites > DEEPEST_TERM)
        diag_fail(w->rules->last_fired->name->origin, "the rule %s makes a term grow without end",
                  w->rules->last_fired->name->text);
    result = term_map(root, top_down, w);
    w->nested_rewrites -= root != subject;
    return table_put(&w->memory->results, subject, result);
}

term *rewrite_top_down(engine *e, rule_set *rules, term *subject)
{
    return top_down(&(rewriter){.engine = e, .rules = rules, .memory = NEW(memory)}, subject);
}
