#include "examine/algebra.h"

#include "examine/attempt.h"
#include "examine/compiled.h"
#include "examine/instances.h"
#include "examine/settings.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "sexpr/printer.h"
#include "sexpr/progress.h"
#include "spec/meaning.h"
#include "spec/operator.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

#include <string.h>

enum { MOST_TRIES = 3000, FRESH_TRIES = 400, TRIES_FOR_A_MATCH = 20, TRIES_FOR_A_TYPE = 200 };
enum { ENOUGH_INSTANCES = 120, ENOUGH_FAULTS = 20, ENOUGH_IN_C = 8, ROUNDS = 40 };
enum { REAL_CASES_A_SPEC = 4, ENOUGH_REAL_CASES = 40 };

static bool may_be_algebraic(const engine *e, const rule *r)
{
    bool only_complains = r->written_right && r->written_right->head == W_BRACES &&
                          r->written_right->count > 1 &&
                          term_is_symbol(r->written_right->items[1], "error");
    return r->flavour == RULE_GENERAL && r->phases.count && !only_complains &&
           instances_level(e, r) >= LEVEL_SPEC;
}

static bool is_about_a_value(const engine *e, const rule *r)
{
    term *head = pattern_head(r->left);
    const term *call = head ? LIST(head) : NULL;
    return call && (waist_is_primitive(call) || waist_is_loop(call) || operator_of(e, call) ||
                    (call->head >= W_GET && call->head <= W_FIELD));
}

/* One case */

static rule_set *set_of(engine *e, const rule *r)
{
    return phase_rules(e, r->phases.items[0]);
}

typedef struct {
    const rule *rule;
    claim claim;
    bool is_first; /* see find_first */
} rewrite;

/* A result may leave forms for other rules of its phase, which may make stages of them. */
static void finish_result(void *context)
{
    rewrite *w = context;
    engine *e = w->claim.known->engine;
    term *block = rewrite_bottom_up(e, set_of(e, w->rule), FORM(W_DO, w->claim.after));
    term *result = term_last(block);
    for (int at = block->count - 2; at > 0; at--)
        result = waist_replace(result, LIST(block->items[at]->items[DEFINE_TARGET]),
                               LIST(block->items[at]->items[DEFINE_VALUE]));
    w->claim.after = result;
}

/* A rule may count on those before it to take the terms that it would get wrong. */
static void find_first(void *context)
{
    rewrite *w = context;
    engine *e = w->claim.known->engine;
    FOR_ITEMS (name, terms_list(&w->rule->phases)) {
        rule_set *set = phase_rules(e, name);
        w->is_first |=
            rules_apply(e, set, w->claim.before, &(cargo_hold){0}) && set->last_fired == w->rule;
    }
}

static bool is_first(const rule *r, claim c)
{
    rewrite w = {r, c, false};
    return !attempt(c.known, find_first, &w) && w.is_first;
}

static bool is_in_c(const claim *c)
{
    return waist_holds(c->after, W_C);
}

static verdict judge(const rule *r, claim c, values_source *source)
{
    rewrite w = {r, c, false};
    if (claim_obstacle(c.known->engine, c.after) && !is_in_c(&c))
        attempt(c.known, finish_result, &w);
    w.claim.is_of_reals =
        phase_has_rule_of_reals(c.known->engine, r) && !claim_is_strict(c.known->engine);
    return claim_try(&w.claim, source, ROUNDS);
}

static const char *fault_text(const claim *c, const char *difference)
{
    text_buffer text = {0};
    text_add_format(&text, "  it turns %s\n  into     %s\n", print_term(c->before),
                    print_term(c->after));
    FOR_ITEMS (condition, terms_list(&c->known->conditions))
        text_add_format(&text, "  where %s\n", print_term(condition));
    text_add(&text, difference);
    return text_of(&text);
}

static void report(ledger *l, standing *s, const char *fault)
{
    if (!s->is_wrong)
        ledger_fail(l, "%s: the rule %s is wrong:\n%s", ledger_place(s->rule->form->origin),
                    s->rule->name->text, fault);
    s->is_wrong = s->is_algebraic = true;
}

void algebra_try_case(ledger *l, const rule *r, claim c, values_source *source)
{
    standing *s = ledger_standing(l, r);
    if (s->is_wrong || !may_be_algebraic(c.known->engine, r))
        return;
    verdict v = judge(r, c, source);
    if (v.kind == CLAIM_FAILS)
        report(l, s, fault_text(&c, v.text));
    if (v.kind == CLAIM_UNDECIDED && !s->why_not_tried)
        s->why_not_tried = v.text;
    s->instances += v.kind == CLAIM_HOLDS;
    s->is_algebraic |= v.kind == CLAIM_HOLDS;
}

/* Real cases */

static void note_binders(term_table *binders, term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return;
    for (int i = 1; t->head == W_OVER && i < t->count; i++)
        if (t->items[i]->count == 3 && !table_get(binders, t->items[i]->items[BINDER_INDEX]))
            table_put(binders, t->items[i]->items[BINDER_INDEX], t->items[i]);
    FOR_ITEMS (item, t)
        note_binders(binders, item, seen);
}

/* Not every strategy tells the facts about the loops around a term, but a rule may still count on
   their indices being in bounds. */
static facts *inside_loops(facts *known, const term_table *binders, term *t)
{
    FOR_ITEMS (index, waist_free_variables(t)) {
        term *binder = table_get(binders, index);
        if (!binder || waist_mentions(terms_list(&known->conditions), index))
            continue;
        outcome over = attempt_change(known, meaning_open, FORM(W_OVER, binder));
        if (over.result)
            known =
                facts_enter(inside_loops(known, binders, over.result->items[1]->items[BINDER_END]),
                            over.result);
    }
    return known;
}

void algebra_try_history(ledger *l, engine *e, uint64_t seed)
{
    values_source source = {seed};
    term_table tried = {0}, seen = {0}, binders = {0};
    /* The first phase's loops are not yet checked. */
    for (int i = 1; i < e->phases.count; i++)
        if (e->phases.items[i]->result)
            note_binders(&binders, e->phases.items[i]->result, &(term_table){0});
    int count = e->history.count;
    e->keeps_history = false;
    /* From a random place on, so that the first stages do not use up a rule's share. */
    int start = count ? (int)values_below(&source, count) : 0;
    for (int i = 0; i < count; i++) {
        firing f = e->history.items[(start + i) % count];
        standing *s = ledger_standing(l, f.rule);
        if (!s || !may_be_algebraic(e, f.rule) || s->real_cases >= ENOUGH_REAL_CASES ||
            waist_holds(f.after, W_C) || !table_visit(&seen, LIST(f.rule->name->plain, f.before)) ||
            table_bump(&tried, f.rule->name->plain) > REAL_CASES_A_SPEC)
            continue;
        int earlier = s->instances;
        facts *known = inside_loops(f.known, &binders, f.before);
        algebra_try_case(l, f.rule, (claim){known, f.before, f.after, false, false}, &source);
        s->real_cases += s->instances - earlier;
    }
}

/* Instances of the pattern */

typedef struct {
    standing *standing;
    const rule *rule;
    const setting *setting;
    engine *engine;
    values_source source;
    instances *maker;
    term_table spent; /* instances that another try would learn nothing from */
    int share;        /* it gets the usual effort divided by this */
    term *key;        /* of the latest instance and its facts */
    claim claim;      /* the latest */
    bool is_matched;  /* some instance was made, if only an ill-typed one */
    bool is_typed;
    int tries, held, faults;
    const char *fault;
    size_t fault_cost;
    const char *why_not;
    compiled_cases *in_c;
    int in_c_count;
} campaign;

static void make_instance(void *context)
{
    campaign *c = context;
    term *subject =
        instances_next(c->maker, c->tries > FRESH_TRIES && c->tries % 4, &c->claim.known);
    c->is_matched |= subject != NULL;
    if (!subject)
        return;
    c->key = LIST(subject, terms_list(&c->claim.known->conditions));
    if (table_get(&c->spent, c->key) == match_truth(true))
        return;
    table_put(&c->spent, c->key, match_truth(true));
    c->engine->facts = c->claim.known;
    subject = meaning_check(c->engine, &(term_table){0}, subject);
    type_of(subject);
    c->claim.before = subject;
    c->is_typed = true;
}

static term *as_selected(engine *e, term *t)
{
    return rewrite_bottom_up(e, phase_rules(e, term_symbol("clone")), pe_simplify(e->facts, t));
}

/* Only a term that earlier rules leave alone would reach this rule in the generator. */
static void keep_for_compiling(campaign *c)
{
    const char *why_not = c->setting->is_named ? NULL : settings_why_not_run(c->engine);
    if (why_not)
        c->why_not = text_format("its result is C, and %s; name the platform to run it", why_not);
    if (why_not || c->standing->held_in)
        c->in_c_count++;
    else if (compiled_can_take(&c->claim) &&
             attempt_change(c->claim.known, as_selected, c->claim.before).result ==
                 c->claim.before &&
             is_first(c->rule, c->claim)) {
        PUSH(*c->in_c, ((compiled_case){.standing = c->standing, .claim = c->claim}));
        c->in_c_count++;
    }
}

/* The easiest to follow is short, and shows values of variables. */
static void add_fault(campaign *c, const char *fault)
{
    enum { COST_OF_NO_VALUES = 200 };
    size_t cost = strlen(fault) + (strstr(fault, "\n  with ") ? 0 : COST_OF_NO_VALUES);
    if (c->faults++ && cost >= c->fault_cost)
        return;
    c->fault = fault;
    c->fault_cost = cost;
}

static void try_instance(campaign *c)
{
    c->claim = (claim){0};
    if (attempt(facts_new(c->engine), make_instance, c) || !c->claim.before)
        return;
    int64_t earlier = *c->rule->firings;
    outcome fired = attempt_rule(c->claim.known, c->rule, c->claim.before);
    /* It fired, and the engine refused the result. */
    if (fired.error && *c->rule->firings > earlier)
        add_fault(c, text_format("  on %s\n  %s\n", print_term(c->claim.before),
                                 attempt_message(fired.error)));
    if (fired.error && !c->why_not)
        c->why_not = text_format("it failed on %s: %s", print_term(c->claim.before),
                                 attempt_message(fired.error));
    if (!fired.result || fired.result == c->claim.before)
        return;
    c->claim.after = fired.result;
    instances_note_use(c->maker);
    if (is_in_c(&c->claim)) {
        keep_for_compiling(c);
        return;
    }
    verdict v = judge(c->rule, c->claim, &c->source);
    c->held += v.kind == CLAIM_HOLDS;
    /* Its variables may take other values next time. */
    if (waist_free_variables(c->claim.before)->count)
        table_put(&c->spent, c->key, match_truth(false));
    if (v.kind == CLAIM_UNDECIDED)
        c->why_not = v.text;
    if (v.kind == CLAIM_FAILS && is_first(c->rule, c->claim))
        add_fault(c, fault_text(&c->claim, v.text));
}

static void credit(standing *s, const setting *where, int count)
{
    s->instances += count;
    if (count && !s->held_in)
        s->held_in = where;
}

/* A rule that has held already gets a quarter of the effort. So does a rule of reals under strict
   floats, where it should not even fire. */
static int share_of(const standing *s, rule_copy copy)
{
    engine *e = copy.setting->engine;
    return s->held_in || (phase_has_rule_of_reals(e, copy.rule) && claim_is_strict(e)) ? 4 : 1;
}

static bool is_over(const campaign *c)
{
    int most_tries = !c->is_matched ? TRIES_FOR_A_MATCH
                     : !c->is_typed ? TRIES_FOR_A_TYPE
                                    : MOST_TRIES / c->share;
    return c->tries >= most_tries || c->held >= ENOUGH_INSTANCES / c->share ||
           c->faults >= ENOUGH_FAULTS || c->in_c_count >= ENOUGH_IN_C;
}

static void try_rule(ledger *l, standing *s, rule_copy copy, uint64_t seed, term_table *shared,
                     compiled_cases *in_c)
{
    campaign c = {s, copy.rule, copy.setting, copy.setting->engine, {seed}, .in_c = in_c};
    c.share = share_of(s, copy);
    progress_task("trying the rule %s", c.rule->name->text);
    c.maker = instances_new(c.engine, c.rule, &c.source, shared);
    for (; !is_over(&c); c.tries++)
        try_instance(&c);
    s->is_algebraic |= c.is_matched || is_about_a_value(c.engine, c.rule);
    credit(s, copy.setting, c.held);
    s->why_not_tried = s->why_not_tried ? s->why_not_tried : c.why_not;
    if (c.fault)
        report(l, s, c.fault);
}

static void try_in_c(ledger *l, const setting *where, compiled_cases *cases, uint64_t seed)
{
    progress_task("trying the rules that give C");
    const char *error = compiled_try(where, cases, seed);
    const char *lack =
        error && settings_why_not_run(where->engine) ? compiled_why_not_here(where) : NULL;
    for (int i = 0; i < cases->count && lack; i++)
        cases->items[i].standing->why_not_tried = text_format("its result is C, and %s", lack);
    if (error && !lack)
        ledger_fail(l, "the C that rules give for their instances does not run:\n%s", error);
    for (int i = 0; i < cases->count && !error; i++) {
        const compiled_case *c = &cases->items[i];
        if (c->verdict.kind == CLAIM_FAILS)
            report(l, c->standing, fault_text(&c->claim, c->verdict.text));
        credit(c->standing, where, c->verdict.kind == CLAIM_HOLDS);
    }
}

static void try_setting(ledger *l, const setting *where, uint64_t seed)
{
    compiled_cases in_c = {0};
    term_table shared = {0};
    for (int i = 0; i < l->standings.count; i++) {
        standing *s = l->standings.items[i];
        for (int at = 0; at < s->copies.count && !s->is_wrong; at++) {
            rule_copy copy = s->copies.items[at];
            /* Without (Float Strict) a rule may do more. */
            bool is_due = !s->held_in || s->held_in == where->strict_twin;
            if (copy.setting == where && is_due && may_be_algebraic(where->engine, copy.rule))
                try_rule(l, s, copy, seed, &shared, &in_c);
        }
    }
    try_in_c(l, where, &in_c, seed);
}

void algebra_try_instances(ledger *l, uint64_t seed)
{
    values_source seeds = {seed};
    for (int k = 0; k < l->settings.count; k++)
        try_setting(l, l->settings.items[k], (uint64_t)values_below(&seeds, INT64_MAX));
}
