#include "transform/rule.h"

#include "sexpr/printer.h"
#include "transform/audit.h"
#include "transform/form.h"
#include "transform/phase.h"
#include "transform/privacy.h"
#include "transform/watch.h"

static const char *const flavour_names[] = {"rule",    "deferred", "method-transform",
                                            "generic", "function", "operator"};

/* Compiling */

static term *clause_value(const term *form, int at, int offset)
{
    if (at + offset >= form->count)
        diag_fail(form->items[at]->origin, "%s needs more after it", form->items[at]->text);
    return form->items[at + offset];
}

/* (?when {or TEST {error ...}}) */
static term *requirement(term *test, term *complaint)
{
    form_need(complaint->count >= 2 && complaint->head != W_BRACES, complaint,
              "the place and the message after the test, as in (?x \"must be odd\")");
    term *failure = term_cons(term_word(W_BRACES), term_cons(term_symbol("error"), complaint));
    return LIST(term_symbol("?when"), FORM(W_BRACES, term_symbol("or"), test, failure));
}

static rule *rule_new(engine *e, term *name, rule_flavour flavour)
{
    rule *r = NEW(rule);
    *r = (rule){.name = name,
                .flavour = flavour,
                .scope = {.library = &e->library},
                .firings = NEW(int64_t)};
    PUSH(e->rules, r);
    return r;
}

rule *rule_compile(engine *e, term *name, rule_flavour flavour, term *left, const term *form,
                   int first)
{
    rule *r = rule_new(e, name, flavour);
    r->form = form;
    term_vector conditions = {0};
    terms_add(&conditions, left);
    term *right = NULL;
    term *carried = NULL;
    for (int at = first; at < form->count; at += 2) {
        term *keyword = form->items[at];
        term *value = keyword->kind == TERM_SYMBOL ? clause_value(form, at, 1) : keyword;
        if (term_is_symbol(keyword, "=>") && right)
            diag_fail(keyword->origin, "there is a second => and result");
        else if (term_is_symbol(keyword, "=>"))
            right = value;
        else if (term_is_symbol(keyword, ":when"))
            terms_add(&conditions, LIST(term_symbol("?when"), value));
        else if (term_is_symbol(keyword, ":with"))
            terms_add(&conditions, LIST(term_symbol("?with"), value, clause_value(form, at++, 2)));
        else if (term_is_symbol(keyword, ":require"))
            terms_add(&conditions, requirement(value, clause_value(form, at++, 2)));
        else if (term_is_symbol(keyword, ":priority") && value->kind == TERM_INTEGER)
            r->priority = value->integer;
        else if (term_is_symbol(keyword, ":carry") && flavour == RULE_DEFERRED)
            carried = value;
        else if (term_is_symbol(keyword, ":to") && flavour == RULE_DEFERRED)
            r->destination = value->plain;
        else if (term_is_symbol(keyword, ":example"))
            terms_add(&r->examples, value);
        else if (term_is_symbol(keyword, ":doc") && value->kind == TERM_STRING)
            r->doc = value->text;
        else
            diag_fail(keyword->origin,
                      "expected :when, :with, :require, :priority, :example, :doc \"TEXT\" or =>");
    }
    if (!right)
        diag_fail(form->origin, "there is no => and result");
    if (flavour == RULE_DEFERRED && (!carried || !r->destination))
        diag_fail(form->origin, "a deferred rule needs :carry and :to");
    r->written_left = term_cons(term_symbol("?and"), terms_list(&conditions));
    r->written_right = right;
    r->left = pattern_compile(&r->scope, r->written_left);
    r->right = template_compile(&r->scope, right);
    r->carried = carried ? template_compile(&r->scope, carried) : NULL;
    return r;
}

/* Sets */

/* A generic component comes after every method-transform. */
static bool comes_before(const rule *a, const rule *b)
{
    if ((a->flavour == RULE_GENERIC) != (b->flavour == RULE_GENERIC))
        return b->flavour == RULE_GENERIC;
    return a->priority > b->priority;
}

void rules_add(rule_set *set, rule *r)
{
    r->set = r->set ? r->set : set;
    PUSH(set->rules, r);
    int at = set->rules.count - 1;
    for (; at > 0 && comes_before(r, set->rules.items[at - 1]); at--)
        set->rules.items[at] = set->rules.items[at - 1];
    set->rules.items[at] = r;
    set->by_head = (term_table){0};
}

static rule_set *cases_of_kind(engine *e, const char *kind, term *name)
{
    if (text_equal(kind, "function") && table_get(&e->helpers, name->plain))
        diag_fail(name->origin, "%s is a built-in helper", name->text);
    if (!engine_find(e, kind, name))
        engine_register(e, kind, name, NEW(rule_set));
    return engine_find(e, kind, name);
}

/* A component adds a case to whatever its name means already. */
static rule_set *component_cases(engine *e, term *name)
{
    rule_set *own = privacy_find(e, "function", name);
    return own ? own : cases_of_kind(e, "function", name);
}

/* A function or a generic component takes the name for its own pack. */
static rule_set *own_cases(engine *e, term *name)
{
    const rule_set *hidden = privacy_find_any(e, "function", name);
    rule_set *cases = cases_of_kind(e, privacy_own_kind(e, "function", name), name);
    for (int i = 0; hidden && hidden != cases && i < hidden->rules.count; i++) {
        const term *earlier = hidden->rules.items[i]->name;
        if (earlier->origin && earlier->origin->file == name->origin->file)
            diag_fail(name->origin, "this hides the component at %s; declare it before that",
                      source_describe(earlier->origin));
    }
    return cases;
}

void rules_add_method(engine *e, term *component, term *parameters, term *body)
{
    rule *r = rule_new(e, component, RULE_METHOD);
    r->left = pattern_compile(&r->scope, parameters);
    r->right = template_compile(&r->scope, body);
    rules_add(component_cases(e, component), r);
}

/* Declarations */

static void declare_rule(engine *e, term *form)
{
    form_need(form->count > 4 && form->items[1]->kind == TERM_SYMBOL &&
                  term_is_symbol(form->items[2], ":in"),
              form, "(rule NAME :in PHASES PATTERN CLAUSE... => RESULT)");
    form_need(form_as_list(form->items[3])->count, form->items[3], "a phase, or a list of them");
    term *name = form->items[1];
    rule_flavour flavour = term_is_form(form, "deferred") ? RULE_DEFERRED : RULE_GENERAL;
    bool takes_checked_calls = true;
    FOR_ITEMS (phase_name, form_as_list(form->items[3]))
        takes_checked_calls &= phase_grammars(e, phase_name)->count > 0;
    const term *full = takes_checked_calls && e->complete_calls ? e->complete_calls(e, form) : form;
    rule *r = rule_compile(e, name, flavour, full->items[4], full, 5);
    r->form = form;
    const source_file *file = form->origin->file;
    if (engine_find(e, "rule", LIST(name, term_string(file->path))))
        diag_fail(name->origin, "the rule %s is declared twice", name->text);
    engine_register(e, "rule", LIST(name, term_string(file->path)), r);
    terms_add_all(&r->phases, form_as_list(form->items[3]), 0);
    FOR_ITEMS (phase_name, terms_list(&r->phases))
        rules_add(phase_rules(e, phase_name), r);
    for (int at = 5; at + 1 < form->count; at++)
        if (term_is_symbol(form->items[at], ":example"))
            engine_register(e, "example", LIST(name, form->items[at + 1]), r);
}

static void declare_case(engine *e, term *form)
{
    form_need(form->count > 1 && form->items[1]->count &&
                  form->items[1]->items[0]->kind == TERM_SYMBOL,
              form, "(NAME PATTERN...), then any clauses, => and the result");
    term *name = form->items[1]->items[0];
    rule_flavour flavour = term_is_form(form, "component") ? RULE_METHOD
                           : term_is_form(form, "generic") ? RULE_GENERIC
                                                           : RULE_FUNCTION;
    rules_add(flavour == RULE_METHOD ? component_cases(e, name) : own_cases(e, name),
              rule_compile(e, name, flavour, term_with(form->items[1], 0, term_symbol("?ordered")),
                           form, 2));
}

const declarer rule_declarers[] = {
    {"rule", declare_rule},      {"deferred", declare_rule}, {"function", declare_case},
    {"component", declare_case}, {"generic", declare_case},  {0},
};

/* Applying */

static bool is_disabled(const engine *e, const rule *r)
{
    if (r->flavour == RULE_METHOD)
        return e->disabled[MECHANISM_METHOD_TRANSFORMS];
    if (r->flavour == RULE_DEFERRED && e->disabled[MECHANISM_DEFERRED_RULES])
        return true;
    return terms_have(&e->disabled_rules, r->name) && r->flavour <= RULE_DEFERRED;
}

_Noreturn static void too_many_firings(const engine *e, const rule *last)
{
    const source_position *where = engine_origin(e, NULL);
    diag_fail(
        where ? where : last->name->origin,
        "the phase %s takes more than %d rewriting steps, which is the limit; the last was %s",
        e->current_phase->name->text, MOST_FIRINGS, rule_title(last));
}

term *rule_apply(engine *e, const rule *r, term *subject, cargo_hold *hold)
{
    enum { USUAL_SLOTS = 16 };
    if (is_disabled(e, r) || (r->carried && !hold))
        return NULL;
    term *slots[USUAL_SLOTS] = {0};
    match_frame frame = r->scope.names.count <= USUAL_SLOTS
                            ? (match_frame){&e->library, slots, USUAL_SLOTS, NULL}
                            : scope_frame(&r->scope);
    const term *outer_subject = e->subject;
    if (subject->origin && r->flavour <= RULE_DEFERRED)
        e->subject = subject;
    const rule *outer_rule = e->at_work;
    e->at_work = r->is_users ? r : outer_rule;
    term *result = NULL;
    if (e->watch ? watch_match(e, r, subject, &frame) : pattern_match(r->left, subject, &frame)) {
        if (e->firings_left && !--e->firings_left)
            too_many_firings(e, r);
        result = template_fill(r->right, &frame);
        ++*r->firings;
        if (r->carried) {
            cargo load = {r->destination, template_fill(r->carried, &frame)};
            PUSH(*hold, load);
        }
        if (r->is_users)
            audit_suspect(e, r);
        if (r->grammars)
            audit_result(e, r, subject, result);
        if (e->watch)
            watch_firing(e, r, subject, result);
        if (e->keeps_history && r->flavour != RULE_FUNCTION) {
            const char *during = e->current_phase ? e->current_phase->name->text : "load";
            PUSH(e->history,
                 ((firing){during, r, subject, result, engine_origin(e, subject), e->facts}));
        }
    }
    e->subject = outer_subject;
    e->at_work = outer_rule;
    return result;
}

/* The rules that could match a subject with this head. */
static const rule_set *candidates(rule_set *set, const term *subject)
{
    bool has_head = subject->count && subject->items[0]->kind == TERM_SYMBOL;
    if (!has_head)
        return set;
    const term *head = subject->items[0]->folded;
    rule_set *found = table_get(&set->by_head, head);
    if (found)
        return found;
    found = table_put(&set->by_head, head, NEW(rule_set));
    for (int i = 0; i < set->rules.count; i++) {
        const term *wanted = pattern_head(set->rules.items[i]->left);
        if (!wanted || wanted == head)
            PUSH(found->rules, set->rules.items[i]);
    }
    return found;
}

term *rules_apply(engine *e, rule_set *set, term *subject, cargo_hold *hold)
{
    const rule_set *possible = candidates(set, subject);
    for (int i = 0; i < possible->rules.count; i++) {
        term *result = rule_apply(e, possible->rules.items[i], subject, hold);
        if (result) {
            set->last_fired = possible->rules.items[i];
            for (int later = i + 1; e->watch && later < possible->rules.count; later++)
                watch_passed_over(e, possible->rules.items[later], subject, set->last_fired);
            return result;
        }
    }
    return NULL;
}

const char *rule_flavour_name(const rule *r)
{
    return flavour_names[r->flavour];
}

const char *rule_title(const rule *r)
{
    return text_format("the %s %s", r->form ? form_noun(r->form) : "component", r->name->text);
}

term *rule_subject_as_call(const rule *r, term *subject)
{
    bool is_case =
        r->flavour > RULE_DEFERRED && r->flavour != RULE_OPERATOR && r->name->kind == TERM_SYMBOL;
    return is_case ? term_cons(term_word(W_BRACES), term_cons(r->name, subject)) : subject;
}

const char *rules_history(const engine *e)
{
    text_buffer out = {0};
    for (int i = 0; i < e->history.count; i++) {
        const firing *f = &e->history.items[i];
        text_add_format(&out, "%s: %s %s: %s => %s\n", f->phase, flavour_names[f->rule->flavour],
                        f->rule->name->text, print_term(f->before), print_term(f->after));
    }
    return text_of(&out);
}
