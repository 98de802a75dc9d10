#include "examine/examples.h"

#include "examine/algebra.h"
#include "examine/attempt.h"
#include "examine/instances.h"
#include "examine/written.h"
#include "infer/types.h"
#include "sexpr/printer.h"
#include "sexpr/progress.h"
#include "spec/meaning.h"
#include "transform/form.h"
#include "transform/privacy.h"

enum { ROUNDS = 100 };

typedef struct {
    ledger *ledger;
    engine *engine;
    const rule *rule;
    const term *example;
    values_source source;
    bool has_applied;
    const char *complaint; /* indented lines, or NULL if the example holds */
} run;

static term *statements_of(const term *example)
{
    return term_list(example->items, example->count - 2);
}

static term *before_of(const term *example)
{
    return example->items[example->count - 2];
}

static void compare_values(run *r, claim c)
{
    verdict v = claim_try(&c, &r->source, ROUNDS);
    r->has_applied = true;
    if (v.kind == CLAIM_UNDECIDED)
        r->complaint = text_format("  it cannot be evaluated: %s\n", v.text);
    if (v.kind == CLAIM_FAILS)
        r->complaint = text_format("  %s\n  and %s differ:\n%s", print_term(before_of(r->example)),
                                   print_term(term_last(r->example)), v.text);
}

/* A float that is written as the value has the digits of an f64, until it meets the result. */
static void run_call(run *r)
{
    term *after = term_last(r->example);
    term *wide = term_at(FORM(W_F64, after), after->origin);
    written_spec spec = written_read(r->engine, statements_of(r->example),
                                     LIST(before_of(r->example), after, wide));
    term *const *values = spec.values->items;
    compare_values(r,
                   (claim){spec.known, values[0],
                           values[element_is_float(type_number(values[0])) ? 2 : 1], true, false});
}

static written_spec read_terms(const run *r, rule_level level)
{
    term *terms = term_rest(r->example, r->example->count - 2);
    written_spec spec = written_read(r->engine, statements_of(r->example),
                                     level == LEVEL_SPEC ? terms : term_list(NULL, 0));
    if (level == LEVEL_TEXT)
        spec.values = terms;
    if (level == LEVEL_WAIST)
        spec.values = LIST(written_term(spec.variables, terms->items[0]),
                           written_term(spec.variables, terms->items[1]));
    r->engine->facts = spec.known;
    return spec;
}

static void compare_terms(run *r, const written_spec *spec, term *result)
{
    r->has_applied = true;
    if (!written_are_alike(spec->variables, result, term_last(spec->values)))
        r->complaint =
            text_format("  %s\n  gives   %s\n  and not %s\n", print_term(before_of(r->example)),
                        print_term(result), print_term(term_last(spec->values)));
}

static void run_rule(run *r)
{
    rule_level level = instances_level(r->engine, r->rule);
    written_spec spec = read_terms(r, level);
    term *before = spec.values->items[0];
    term *result = rule_apply(r->engine, r->rule, before, &(cargo_hold){0});
    if (!result) {
        r->complaint = text_format("  it does not apply to %s\n", print_term(before));
        return;
    }
    compare_terms(r, &spec,
                  level == LEVEL_SPEC ? meaning_check(r->engine, &(term_table){0}, result)
                                      : result);
    if (level != LEVEL_TEXT)
        algebra_try_case(r->ledger, r->rule, (claim){spec.known, before, result, false, false},
                         &r->source);
}

static void run_case(run *r)
{
    const term *call = before_of(r->example);
    form_need(call->count && term_equal(call->items[0], r->rule->name), call,
              text_format("a call, (%s ARGUMENT...)", r->rule->name->text));
    written_spec spec = read_terms(r, LEVEL_WAIST);
    int64_t earlier = *r->rule->firings;
    term *result = engine_call(r->engine, call->items[0], term_rest(spec.values->items[0], 1));
    if (*r->rule->firings == earlier)
        r->complaint = text_format("  another case of it takes %s\n", print_term(call));
    else
        compare_terms(r, &spec, result);
}

static void run_example(void *context)
{
    run *r = context;
    form_need(r->example->count >= 2 && !r->example->head, r->example,
              "an example, (STATEMENT... BEFORE AFTER)");
    if (r->rule->flavour == RULE_OPERATOR && r->rule->name->text[0] == '%') {
        written_spec spec = read_terms(r, LEVEL_WAIST);
        compare_values(
            r, (claim){spec.known, spec.values->items[0], spec.values->items[1], true, false});
    } else if (r->rule->flavour == RULE_OPERATOR ||
               instances_level(r->engine, r->rule) == LEVEL_COMPOUND) {
        run_call(r);
    } else if (privacy_find_any(r->engine, "function", r->rule->name) &&
               r->rule->flavour > RULE_DEFERRED) {
        run_case(r);
    } else {
        run_rule(r);
    }
}

/* A guard may ask about the platform, so an example need apply in only one setting. */
static const char *complaint_about(ledger *l, const standing *s, int which, uint64_t seed)
{
    const char *first = NULL;
    for (int i = 0; i < s->copies.count; i++) {
        rule_copy copy = s->copies.items[i];
        run r = {
            l,   copy.setting->engine, copy.rule, copy.rule->examples.items[which], {seed}, false,
            NULL};
        const char *error = attempt(facts_new(r.engine), run_example, &r);
        if (r.has_applied && !error)
            return r.complaint;
        first = first ? first : error ? error : r.complaint;
    }
    return first;
}

int examples_run(ledger *l, uint64_t seed)
{
    int count = 0;
    for (int i = 0; i < l->standings.count; i++) {
        const standing *s = l->standings.items[i];
        for (int k = 0; k < s->rule->examples.count && s->copies.count; k++) {
            progress_task("running the examples of %s", s->rule->name->text);
            const char *complaint = complaint_about(l, s, k, seed);
            const source_position *where = s->rule->examples.items[k]->origin;
            count += !complaint;
            if (complaint)
                ledger_fail(l, "%s: an example of %s fails:\n%s",
                            ledger_place(where ? where : s->rule->form->origin),
                            s->rule->name->text, complaint);
        }
    }
    return count;
}
