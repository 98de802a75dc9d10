#include "transform/phase.h"

#include "sexpr/printer.h"
#include "transform/audit.h"
#include "transform/form.h"
#include "transform/grammar.h"
#include "transform/privacy.h"
#include "transform/watch.h"

static const char *phase_names(const engine *e)
{
    text_buffer names = {0};
    for (int i = 0; i < e->phases.count; i++)
        text_add_format(&names, "%s%s", i ? ", " : "", e->phases.items[i]->name->text);
    return text_of(&names);
}

/* What `name` means where it is written. Where it means nothing, any user's will do. */
static rule_set *rules_named(const engine *e, const term *name)
{
    rule_set *rules = privacy_find_any(e, "rule set", name);
    return rules ? rules : engine_find(e, "users' rule set", name);
}

static int phase_position(const engine *e, const term *name)
{
    for (int i = 0; i < e->phases.count; i++)
        if (e->phases.items[i]->rules == rules_named(e, name))
            return i;
    diag_fail(name->origin, "there is no phase called %s; the phases are %s", print_term(name),
              phase_names(e));
}

rule_set *phase_rules(engine *e, const term *name)
{
    rule_set *rules = rules_named(e, name);
    if (rules)
        return rules;
    text_buffer names = {0};
    FOR_ITEMS (list, LIST(engine_names(e, "rule set"), engine_names(e, "users' rule set")))
        FOR_ITEMS (known, list)
            if (phase_applies_rules(e, known))
                text_add_format(&names, " %s", known->text);
    diag_fail(name->origin, "there is no phase or rule set called %s; these take rules:%s",
              print_term(name), text_of(&names));
}

static const phase *phase_named(const engine *e, const term *name)
{
    for (int i = 0; i < e->phases.count; i++)
        if (e->phases.items[i]->rules == rules_named(e, name))
            return e->phases.items[i];
    return NULL;
}

bool phase_applies_rules(const engine *e, const term *name)
{
    const phase *p = phase_named(e, name);
    return !p || p->has_own_strategy || term_find(p->steps, term_symbol("rewrite")) >= 0;
}

const char *phase_of_reference(const engine *e)
{
    const char *name = "check";
    for (int i = 0; i < e->phases.count; i++)
        if (e->phases.items[i]->is_of_reals)
            name = e->phases.items[i]->name->text;
    return name;
}

bool phase_has_rule_of_reals(const engine *e, const rule *r)
{
    const phase *p = r->phases.count == 1 ? phase_named(e, r->phases.items[0]) : NULL;
    return p && p->is_of_reals;
}

term *phase_grammars(engine *e, const term *name)
{
    term_vector names = {0};
    terms_add_all(&names, phase_rules(e, name)->grammars, 0);
    const phase *p = phase_named(e, name);
    if (names.count && p && p->grammar)
        terms_add_new(&names, p->grammar);
    return terms_list(&names)->plain;
}

static rule_set *add_rule_set(engine *e, term *name, term *grammars)
{
    rule_set *set = NEW(rule_set);
    set->grammars = form_as_list(grammars);
    engine_register(e, privacy_own_kind(e, "rule set", name), name, set);
    if (privacy_is_in_pack(e, name) && !engine_find(e, "users' rule set", name))
        engine_register(e, "users' rule set", name, set);
    return set;
}

static void declare_rule_set(engine *e, term *form)
{
    const term *operands = form_operands(form, ":rewrites");
    form_need(operands->count == 1 && operands->items[0]->kind == TERM_SYMBOL, form,
              "(rule-set NAME [:rewrites GRAMMARS])");
    add_rule_set(e, operands->items[0], form_option(form, ":rewrites", term_list(NULL, 0)));
}

static term *checked_steps(const engine *e, term *steps)
{
    FOR_ITEMS (step, form_as_list(steps))
        if (!table_get(&e->passes, step->plain))
            diag_fail(step->origin, "there is no pass called %s", print_term(step));
    return term_at(form_as_list(steps), steps->origin);
}

static void declare_phase(engine *e, term *form)
{
    term *operands = form_operands(form, ":after :steps :rewrites :gives :of-reals");
    form_need(operands->count == 1 && operands->items[0]->kind == TERM_SYMBOL, form,
              "(phase NAME [:after PHASE] [:steps (PASS...)] [:rewrites GRAMMARS] [:gives GRAMMAR] "
              "[:of-reals true])");
    phase *p = NEW(phase);
    p->name = operands->items[0];
    p->steps = checked_steps(e, form_option(form, ":steps", term_symbol("rewrite")));
    term *after = form_option(form, ":after", NULL);
    int position = after ? phase_position(e, after) + 1 : e->phases.count;
    term *given = position ? e->phases.items[position - 1]->grammar : NULL;
    p->grammar = form_option(form, ":gives", after ? given : NULL);
    p->follows_grammar = after && !form_option(form, ":gives", NULL);
    p->is_of_reals = match_is_true(form_option(form, ":of-reals", match_truth(false)));
    if (p->is_of_reals && !(after && term_is_symbol(after, phase_of_reference(e))))
        diag_fail(form->origin, "a phase of reals must come :after %s", phase_of_reference(e));
    p->has_own_strategy = form_option(form, ":rewrites", NULL) != NULL;
    p->rules = add_rule_set(e, p->name,
                            form_option(form, ":rewrites", given ? given : term_list(NULL, 0)));
    PUSH(e->phases, p);
    for (int i = e->phases.count - 1; i > position; i--)
        e->phases.items[i] = e->phases.items[i - 1];
    e->phases.items[position] = p;
}

static void revise_phase(engine *e, term *form)
{
    const term *operands = form_operands(form, ":steps :gives");
    form_need(operands->count == 1 && operands->items[0]->kind == TERM_SYMBOL, form,
              "(revise-phase NAME [:steps (PASS...)] [:gives GRAMMAR])");
    int position = phase_position(e, operands->items[0]);
    phase *p = e->phases.items[position];
    p->steps = checked_steps(e, form_option(form, ":steps", p->steps));
    p->grammar = form_option(form, ":gives", p->grammar);
    p->follows_grammar &= !form_option(form, ":gives", NULL);
    while (++position < e->phases.count && e->phases.items[position]->follows_grammar)
        e->phases.items[position]->grammar = p->grammar;
}

const declarer phase_declarers[] = {
    {"phase", declare_phase},
    {"revise-phase", revise_phase},
    {"rule-set", declare_rule_set},
    {"grammar", grammar_declare},
    {"markers", grammar_declare_markers},
    {"needs-grammar", grammar_require},
    {0},
};

static term *run_phase(engine *e, const phase *p, term *program)
{
    e->current_phase = p;
    FOR_ITEMS (step, p->steps) {
        const pass *algorithm = table_get(&e->passes, step->plain);
        e->firings_left = MOST_FIRINGS;
        program = algorithm->run(e, program);
        e->firings_left = 0;
        watch_lap(e->watch, p->name->text, step->text);
    }
    const term *culprit = p->grammar ? grammar_check(e, p->grammar, program) : NULL;
    if (culprit)
        diag_fail(culprit->origin, "the phase %s left %s, which is outside the grammar %s",
                  p->name->text, print_term(culprit), p->grammar->text);
    watch_lap(e->watch, p->name->text, "checking the grammar");
    return program;
}

typedef struct {
    engine *engine;
    term *program;
    int end;
} journey;

static void run_phases(void *context)
{
    journey *j = context;
    for (int i = 0; i <= j->end; i++) {
        phase *p = j->engine->phases.items[i];
        if (!p->result)
            p->result = run_phase(j->engine, p, j->program);
        j->program = p->result;
    }
}

term *phases_run(engine *e, term *input, const char *last)
{
    journey j = {e, input, phase_position(e, term_symbol(last))};
    if (!e->phases.items[0]->result)
        e->suspects.count = 0;
    watch_lap(e->watch, NULL, NULL);
    const char *error = engine_catch(e, run_phases, &j);
    if (error)
        diag_rethrow(text_format("%s%s", error, audit_blame(e)));
    return j.program;
}

term *phases_program_at(const engine *e, const char *name, bool is_before)
{
    for (int at = is_before; at < e->phases.count; at++)
        if (e->phases.items[at] == phase_named(e, term_symbol(name)))
            return e->phases.items[at - is_before]->result;
    return NULL;
}
