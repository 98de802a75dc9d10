#include "transform/audit.h"

#include "match/analysis.h"
#include "sexpr/printer.h"
#include "transform/grammar.h"
#include "transform/locate.h"
#include "transform/phase.h"

static const source_file *file_of(const rule *r)
{
    return r->form->origin->file;
}

/* Shadows */

/* A pack may replace another pack's rule on purpose, with a higher priority, and a component may
   replace a generic one. */
static bool may_replace(const rule *earlier, const rule *r)
{
    return (earlier->priority > r->priority && file_of(earlier) != file_of(r)) ||
           (earlier->flavour != RULE_GENERIC && r->flavour == RULE_GENERIC);
}

/* One of those that a `for` makes may give way to a special case. */
static bool is_repeated(const engine *e, const rule *r)
{
    for (int i = 0; i < e->rules.count; i++)
        if (e->rules.items[i] != r && e->rules.items[i]->form &&
            e->rules.items[i]->form->origin == r->form->origin)
            return true;
    return false;
}

/* A rule that ships later must not break a user's pack, so to shadow it is only worth a warning. */
static void check_shadows(const engine *e, const rule_set *set, const rule *r)
{
    for (int i = 0; set->rules.items[i] != r; i++) {
        const rule *earlier = set->rules.items[i];
        if (!earlier->form || may_replace(earlier, r) ||
            (!term_equal(earlier->written_left, r->written_left) &&
             !analysis_covers(&e->library, earlier->left, r->left)))
            continue;
        if (is_repeated(e, r) && !is_repeated(e, earlier))
            return;
        const char *message = text_format(
            "%s is shadowed, and can never fire: %s at %s comes first and matches all that it "
            "does; "
            "give it a higher :priority",
            rule_title(r), r->flavour <= RULE_DEFERRED ? rule_title(earlier) : "the case",
            source_describe(earlier->form->origin));
        if (!locate_is_shipped(e, file_of(earlier)) || locate_is_shipped(e, file_of(r)))
            diag_fail(r->form->origin, "%s", message);
        diag_warn(r->form->origin, "%s", message);
        return;
    }
}

/* Cycles. A rule's own pattern is rewritten by the rules that compute nothing, so what is found is
   certain. Other cycles end when they run out of fuel. */

enum { LONGEST_CHAIN = 40, MOST_STEPS = 2000 };

typedef struct {
    const rule_set *set;
    const rule *chain[LONGEST_CHAIN];
    int depth, steps;
    term_table results;
} rehearsal;

_Noreturn static void report_cycle(const rehearsal *h)
{
    term_vector names = {0};
    text_buffer text = {0};
    const rule *blamed = h->chain[0];
    for (int i = LONGEST_CHAIN / 2; i < LONGEST_CHAIN; i++) {
        const rule *r = h->chain[i];
        if (terms_add_new(&names, r->name) && r != blamed)
            text_add_format(&text, "%s%s (%s)", text.length ? ", " : ", with ", r->name->text,
                            source_describe(r->name->origin));
    }
    diag_fail(blamed->name->origin, "%s cycles: it rewrites a term without end%s",
              rule_title(blamed), text_of(&text));
}

static term *rehearse(void *context, term *t)
{
    rehearsal *h = context;
    term *known = table_get(&h->results, t);
    if (known || !t->count || ++h->steps > MOST_STEPS)
        return known ? known : t;
    term *result = term_map(t, rehearse, h);
    for (int i = 0; i < h->set->rules.count; i++) {
        const rule *r = h->set->rules.items[i];
        match_frame frame = scope_frame(&r->scope);
        if (analysis_pattern_computes(r->left) || !pattern_match(r->left, result, &frame))
            continue;
        term *next = analysis_template_computes(r->right) ? term_symbol("?computed")
                                                          : template_fill(r->right, &frame);
        if (h->depth == LONGEST_CHAIN)
            report_cycle(h);
        h->chain[h->depth++] = r;
        result = next == result ? result : rehearse(h, next);
        h->depth--;
        break;
    }
    return table_put(&h->results, t, result);
}

static void check_cycles(const rule_set *set, const rule *r)
{
    if (!analysis_pattern_computes(r->left))
        rehearse(&(rehearsal){.set = set}, analysis_instance(r->left));
}

/* New loop indices */

/* A function that is given the index may bind it. */
static bool may_bind(const term *t, const term *index, bool is_computed)
{
    is_computed |= t->head == W_BRACES;
    for (int at = 0; at < t->count; at++)
        if (term_equal(t->items[at], index) ? at == 0 || is_computed || t->head == W_BIND
                                            : may_bind(t->items[at], index, is_computed))
            return true;
    return false;
}

static void check_indices(const rule *r, const term *t)
{
    if (t->kind == TERM_SYMBOL && t->text[0] == '#' && t->text[1] && !may_bind(r->form, t, false))
        diag_fail(t->origin, "in %s: no loop binds the new index %s", rule_title(r), t->text);
    FOR_ITEMS (item, t)
        check_indices(r, item);
}

/* Grammars */

static void check_version(const engine *e, const rule *r, const term *set_name, term *grammar)
{
    const char *missing =
        locate_is_shipped(e, file_of(r)) ? NULL : grammar_unstated(e, grammar, file_of(r));
    if (missing)
        diag_fail(set_name->origin,
                  "%s works on the internal grammar %s, which may change; its pack must say %s",
                  rule_title(r), grammar->text, missing);
}

_Noreturn static void report_misfit(const rule *r, const char *verb, const term *misfit,
                                    const term *grammars, const source_position *where)
{
    diag_fail(where, "%s %s %s, which the grammar %s does not allow there; see dslgen help %s",
              rule_title(r), verb, print_term(misfit), grammars->items[0]->text,
              grammars->items[0]->text);
}

static void check_grammar(engine *e, const rule *r, term *grammars)
{
    grammar_judge *judge = grammar_judge_of(e, grammars, true);
    term *anywhere = grammar_roles(judge, term_symbol("_"));
    term_vector roles = {0};
    FOR_ITEMS (sketch, analysis_pattern_sketches(r->left)) {
        const term *misfit = grammar_misfit(judge, anywhere, sketch);
        if (misfit)
            report_misfit(r, "looks for", misfit, grammars,
                          misfit->origin ? misfit->origin : r->form->items[4]->origin);
        FOR_ITEMS (role, sketch->count ? grammar_roles(judge, sketch) : term_list(NULL, 0))
            terms_add_new(&roles, role);
    }
    FOR_ITEMS (sketch, analysis_template_sketches(r->right)) {
        const term *misfit =
            grammar_misfit(judge, roles.count ? terms_list(&roles) : anywhere, sketch);
        if (misfit)
            report_misfit(r, "gives", misfit, grammars,
                          misfit->origin ? misfit->origin : r->name->origin);
    }
}

void audit_result(engine *e, const rule *r, term *subject, term *result)
{
    grammar_judge *judge = grammar_judge_of(e, r->grammars, false);
    const term *roles = grammar_roles(judge, subject);
    const term *misfit = roles->count ? grammar_misfit(judge, roles, result) : NULL;
    if (misfit)
        report_misfit(r, "gave", misfit, r->grammars, r->name->origin);
}

static void audit_rule(engine *e, rule *r)
{
    r->is_users = !locate_is_shipped(e, file_of(r));
    if (r->flavour <= RULE_DEFERRED || r->flavour == RULE_OPERATOR)
        check_indices(r, r->written_right);
    if (r->set && !r->phases.count)
        check_shadows(e, r->set, r);
    term_vector all_grammars = {0};
    FOR_ITEMS (name, terms_list(&r->phases)) {
        if (!phase_applies_rules(e, name))
            diag_fail(name->origin,
                      "%s can never fire: the phase %s applies no rules; add a phase of your own, "
                      "with :after %s",
                      rule_title(r), name->text, name->text);
        term *grammars = phase_grammars(e, name);
        if (grammars->count) {
            check_version(e, r, name, grammars->items[0]);
            check_grammar(e, r, grammars);
        }
        FOR_ITEMS (grammar, grammars)
            terms_add_new(&all_grammars, grammar);
        check_shadows(e, phase_rules(e, name), r);
        check_cycles(phase_rules(e, name), r);
    }
    r->grammars = all_grammars.count ? terms_list(&all_grammars) : NULL;
}

static bool is_users(const engine *e, const term *syntax)
{
    return syntax->origin && !locate_is_shipped(e, syntax->origin->file);
}

/* What the last of the shipped phases gives is printed as C. */
static void check_last_phase(const engine *e)
{
    int last = e->phases.count - 1;
    while (last >= 0 && is_users(e, e->phases.items[last]->name))
        last--;
    if (last < 0)
        return;
    const phase *p = e->phases.items[last];
    if (last + 1 < e->phases.count)
        diag_fail(e->phases.items[last + 1]->name->origin,
                  "the phase %s comes after %s, which must be the last; give it an earlier :after",
                  e->phases.items[last + 1]->name->text, p->name->text);
    if (p->grammar && is_users(e, p->grammar))
        diag_fail(p->grammar->origin, "the phase %s is the last, so what it gives cannot change",
                  p->name->text);
}

void audit_rules(engine *e, bool shipped_too)
{
    check_last_phase(e);
    const source_file *passed_over = NULL;
    for (int i = 0; i < e->rules.count; i++) {
        rule *r = e->rules.items[i];
        if (!r->form || !r->form->origin || file_of(r) == passed_over)
            continue;
        if (!shipped_too && locate_is_shipped(e, file_of(r)))
            passed_over = file_of(r);
        else
            audit_rule(e, r);
    }
}

/* Blame */

/* A fault in sugar, a function or an operator's meaning shows at once, so an error that comes later
   is more likely the spec's. */
void audit_suspect(engine *e, const rule *r)
{
    bool is_component = r->flavour == RULE_METHOD || r->flavour == RULE_GENERIC;
    if (!r->grammars && (!is_component || e->caller))
        return;
    for (int i = 0; i < e->suspects.count; i++)
        if (e->suspects.items[i] == r)
            return;
    PUSH(e->suspects, r);
}

const char *audit_blame(const engine *e)
{
    enum { MOST_NAMED = 3 };
    text_buffer notes = {0};
    const phase *p = e->current_phase;
    if (p && (is_users(e, p->steps) || is_users(e, p->name)))
        text_add(&notes, diag_note((p->steps->origin ? p->steps : p->name)->origin,
                                   "this arose in the phase %s", p->name->text));
    for (int i = e->suspects.count - 1; i >= 0 && i >= e->suspects.count - MOST_NAMED; i--)
        text_add(&notes, diag_note(e->suspects.items[i]->form->origin, "%s had changed the program",
                                   rule_title(e->suspects.items[i])));
    return text_of(&notes);
}
