#include "examine/algebra.h"

#include "examine/attempt.h"
#include "examine/compiled.h"
#include "examine/instances.h"
#include "examine/settings.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "sexpr/printer.h"
#include "spec/meaning.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

#include <string.h>

enum { MOST_TRIES = 3000, TRIES_FOR_A_MATCH = 100, ENOUGH_INSTANCES = 120, ROUNDS = 40 };
enum { ENOUGH_FAULTS = 20, ENOUGH_IN_C = 10, REAL_CASES_A_SPEC = 4, ENOUGH_REAL_CASES = 40 };

static bool may_be_algebraic(const engine *e, const rule *r)
{
    bool only_complains = r->written_right && r->written_right->head == W_BRACES &&
                          r->written_right->count > 1 &&
                          term_is_symbol(r->written_right->items[1], "error");
    return r->flavour == RULE_GENERAL && r->phases.count && !only_complains &&
           instances_level(e, r) != LEVEL_TEXT;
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
    s->instances += v.kind == CLAIM_HOLDS;
    s->is_algebraic |= v.kind == CLAIM_HOLDS;
}

/* Real cases */

void algebra_try_history(ledger *l, engine *e, uint64_t seed)
{
    values_source source = {seed};
    term_table tried = {0}, seen = {0};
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
        algebra_try_case(l, f.rule, (claim){f.known, f.before, f.after, false}, &source);
        s->real_cases += s->instances - earlier;
    }
}

/* Instances of the pattern */

typedef struct {
    standing *standing;
    const rule *rule;
    engine *engine;
    values_source source;
    instances *maker;
    term_table seen;
    claim claim;     /* the latest */
    bool is_matched; /* some instance was made, if only an ill-typed one */
    int held, faults;
    const char *fault; /* the shortest, as it is likely the easiest to follow */
    const char *why_not;
    compiled_cases *in_c;
    int in_c_count;
} campaign;

static void make_instance(void *context)
{
    campaign *c = context;
    term *subject = instances_next(c->maker, &c->claim.known);
    c->is_matched |= subject != NULL;
    if (!subject || !table_visit(&c->seen, subject))
        return;
    c->engine->facts = c->claim.known;
    subject = meaning_check(c->engine, &(term_table){0}, subject);
    type_of(subject);
    c->claim.before = subject;
}

static term *as_selected(engine *e, term *t)
{
    return rewrite_bottom_up(e, phase_rules(e, term_symbol("clone")), pe_simplify(e->facts, t));
}

/* Only a term that earlier rules leave alone would reach this rule in the generator. */
static void keep_for_compiling(campaign *c)
{
    c->why_not = settings_why_not_run(c->engine);
    if (c->why_not)
        c->why_not = text_format("its result is C, and %s", c->why_not);
    c->in_c_count += c->why_not != NULL;
    if (!c->why_not && compiled_can_take(&c->claim) &&
        attempt_change(c->claim.known, as_selected, c->claim.before).result == c->claim.before &&
        is_first(c->rule, c->claim)) {
        PUSH(*c->in_c, ((compiled_case){.standing = c->standing, .claim = c->claim}));
        c->in_c_count++;
    }
}

static void add_fault(campaign *c, const char *fault)
{
    if (!c->faults++ || strlen(fault) < strlen(c->fault))
        c->fault = fault;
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
    if (is_in_c(&c->claim)) {
        keep_for_compiling(c);
        return;
    }
    verdict v = judge(c->rule, c->claim, &c->source);
    c->held += v.kind == CLAIM_HOLDS;
    if (v.kind == CLAIM_UNDECIDED)
        c->why_not = v.text;
    if (v.kind == CLAIM_FAILS && is_first(c->rule, c->claim))
        add_fault(c, fault_text(&c->claim, v.text));
}

static void try_rule(ledger *l, standing *s, rule_copy copy, uint64_t seed, compiled_cases *in_c)
{
    campaign c = {s, copy.rule, copy.setting->engine, {seed}, .in_c = in_c};
    c.maker = instances_new(c.engine, c.rule, &c.source);
    for (int tries = 0;
         tries < (c.is_matched ? MOST_TRIES : TRIES_FOR_A_MATCH) && c.held < ENOUGH_INSTANCES &&
         c.faults < ENOUGH_FAULTS && c.in_c_count < ENOUGH_IN_C;
         tries++)
        try_instance(&c);
    s->is_algebraic |= c.is_matched;
    s->instances += c.held;
    s->why_not_tried = s->why_not_tried ? s->why_not_tried : c.why_not;
    if (c.fault)
        report(l, s, c.fault);
}

static void try_in_c(ledger *l, const setting *where, compiled_cases *cases, uint64_t seed)
{
    const char *error = compiled_try(where, cases, seed);
    if (error)
        ledger_fail(l, "the C that rules give for their instances does not run:\n%s", error);
    for (int i = 0; i < cases->count && !error; i++) {
        const compiled_case *c = &cases->items[i];
        if (c->verdict.kind == CLAIM_FAILS)
            report(l, c->standing, fault_text(&c->claim, c->verdict.text));
        c->standing->instances += c->verdict.kind == CLAIM_HOLDS;
    }
}

/* A rule is tried in each setting until it has held in one. The setting after that has the same
   platform without (Float Strict), where a rule may do more. */
void algebra_try_instances(ledger *l, uint64_t seed)
{
    int *held_in = NEW_ARRAY(int, l->standings.count); /* a setting, from 1 */
    for (int k = 0; k < l->settings.count; k++) {
        const setting *where = l->settings.items[k];
        compiled_cases in_c = {0};
        int *earlier = NEW_ARRAY(int, l->standings.count);
        for (int i = 0; i < l->standings.count; i++) {
            standing *s = l->standings.items[i];
            earlier[i] = s->instances;
            bool is_due = !held_in[i] || (held_in[i] == k && !claim_is_strict(where->engine));
            for (int at = 0; at < s->copies.count && is_due && !s->is_wrong; at++)
                if (s->copies.items[at].setting == where &&
                    may_be_algebraic(where->engine, s->copies.items[at].rule))
                    try_rule(l, s, s->copies.items[at], seed + (uint64_t)k, &in_c);
        }
        if (in_c.count)
            try_in_c(l, where, &in_c, seed);
        for (int i = 0; i < l->standings.count; i++)
            if (!held_in[i] && l->standings.items[i]->instances > earlier[i])
                held_in[i] = k + 1;
    }
}
