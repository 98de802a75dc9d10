#include "infer/backchain.h"

#include "match/template.h"
#include "sexpr/printer.h"
#include "transform/form.h"

enum { DEEPEST_PROOF = 400, MOST_STEPS = 100000 };

typedef enum { GOAL_CALL, GOAL_TEST, GOAL_NOT, GOAL_IS } goal_kind;

typedef struct {
    goal_kind kind;
    const template *subject, *value;
} goal;

typedef struct {
    const term *syntax;
    int64_t priority;
    match_scope scope;
    int variable_count;
    const template *head;
    VECTOR(goal) goals;
} clause;

typedef VECTOR(clause *) clause_vector;

/* Loading */

/* Gives each ?variable a slot, and each _ a variable of its own. What only braces name is theirs
   to bind, as {each} does. */
static term *name_variables(void *context, term *t)
{
    match_scope *scope = context;
    if (t->head == W_BRACES)
        return t;
    if (term_is_symbol(t, "_"))
        t = term_symbol(text_format("?_%d", scope->names.count));
    if (match_is_variable(t) && scope_find(scope, t) < 0)
        scope_add(scope, t);
    return term_map(t, name_variables, context);
}

static goal compile_goal(match_scope *scope, term *syntax)
{
    if (syntax->head == W_BRACES)
        return (goal){GOAL_TEST, template_compile(scope, syntax), NULL};
    if (term_is_form(syntax, "not") && syntax->count == 2)
        return (goal){GOAL_NOT, template_compile(scope, syntax->items[1]), NULL};
    if (term_is_form(syntax, "is") && syntax->count == 3)
        return (goal){GOAL_IS, template_compile(scope, syntax->items[1]),
                      template_compile(scope, syntax->items[2])};
    return (goal){GOAL_CALL, template_compile(scope, syntax), NULL};
}

static void add_clause(engine *e, term *parts, int64_t priority)
{
    clause *c = NEW(clause);
    c->priority = priority;
    c->syntax = parts->items[0];
    c->scope.library = &e->library;
    parts = name_variables(&c->scope, parts);
    c->variable_count = c->scope.names.count;
    c->head = template_compile(&c->scope, parts->items[0]);
    FOR_OPERANDS (syntax, parts) {
        goal compiled = compile_goal(&c->scope, syntax);
        PUSH(c->goals, compiled);
    }
    term *predicate = parts->items[0]->items[0];
    if (!engine_find(e, "predicate", predicate))
        engine_register(e, "predicate", predicate, NEW(clause_vector));
    clause_vector *clauses = engine_find(e, "predicate", predicate);
    PUSH(*clauses, c);
    int at = clauses->count - 1;
    for (; at > 0 && clauses->items[at - 1]->priority < priority; at--)
        clauses->items[at] = clauses->items[at - 1];
    clauses->items[at] = c;
}

static void refuse_segments(const term *head)
{
    if (match_segment_name(head))
        diag_fail(head->origin,
                  "a clause cannot match a run of items; bind the list, and pass it to "
                  "a {function} that does");
    FOR_ITEMS (item, head)
        refuse_segments(item);
}

static void declare_clause(engine *e, term *form)
{
    form_need(form->count > 1 && form->items[1]->count &&
                  form->items[1]->items[0]->kind == TERM_SYMBOL,
              form, "(clause (PREDICATE TERM...) [:priority N] GOAL...)");
    refuse_segments(form->items[1]);
    const term *priority = form_option(form, ":priority", NULL);
    form_need(!priority || priority->kind == TERM_INTEGER, priority, "a whole number");
    add_clause(e, form_operands(form, ":priority"), priority ? priority->integer : 0);
}

const declarer backchain_declarers[] = {{"clause", declare_clause}, {0}};

void backchain_assert(engine *e, term *fact)
{
    add_clause(e, LIST(fact), 0);
}

/* Unification. Bindings are a list that only grows, so backtracking has nothing to undo. */

typedef struct binding {
    const term *unknown;
    term *value;
    const struct binding *earlier;
} binding;

static term *resolved(void *context, term *t)
{
    if (!t->has_unknown)
        return t;
    for (const binding *b = context; b && t->kind == TERM_VARIABLE; b = b->earlier)
        if (b->unknown == t)
            return resolved(context, b->value);
    return term_map(t, resolved, context);
}

static bool occurs(const term *unknown, const term *t)
{
    for (int i = 0; t->has_unknown && i < t->count; i++)
        if (occurs(unknown, t->items[i]))
            return true;
    return t == unknown;
}

static bool unify(term *a, term *b, const binding **bindings)
{
    a = resolved((void *)*bindings, a);
    b = resolved((void *)*bindings, b);
    if (term_equal(a, b))
        return true;
    if (b->kind == TERM_VARIABLE && b->has_unknown) {
        term *swapped = a;
        a = b;
        b = swapped;
    }
    if (a->kind == TERM_VARIABLE && a->has_unknown) {
        binding *added = NEW(binding);
        *added = (binding){a, b, *bindings};
        *bindings = added;
        return !occurs(a, b);
    }
    bool agree = a->count && a->count == b->count && (a->has_unknown || b->has_unknown);
    for (int i = 0; agree && i < a->count; i++)
        agree = unify(a->items[i], b->items[i], bindings);
    return agree;
}

/* Search: depth first, clauses by priority and then as loaded. */

typedef struct agenda {
    const clause *clause; /* NULL to note an answer and look for more */
    int next;
    const match_frame *frame;
    const struct agenda *then;
} agenda;

typedef struct {
    engine *engine;
    const binding *solution;
    int depth, steps;
    term *question;
    term_vector answers;
} search;

static bool solve(search *s, term *wanted, const binding *bindings, const agenda *then);

static term *fill(const template *t, const agenda *a, const binding *bindings)
{
    match_frame frame = scope_frame(&a->clause->scope);
    for (int slot = 0; slot < a->clause->variable_count; slot++)
        frame.slots[slot] = resolved((void *)bindings, a->frame->slots[slot]);
    return template_fill(t, &frame);
}

static bool proceed(search *s, const agenda *a, const binding *bindings)
{
    if (!a) {
        s->solution = bindings;
        return true;
    }
    if (!a->clause) {
        terms_add_new(&s->answers, resolved((void *)bindings, s->question)->plain);
        return false;
    }
    if (a->next == a->clause->goals.count)
        return proceed(s, a->then, bindings);
    const goal *g = &a->clause->goals.items[a->next];
    agenda rest = {a->clause, a->next + 1, a->frame, a->then};
    term *subject = fill(g->subject, a, bindings);
    switch (g->kind) {
    case GOAL_TEST: return match_is_true(subject) && proceed(s, &rest, bindings);
    case GOAL_NOT: return !solve(s, subject, bindings, NULL) && proceed(s, &rest, bindings);
    case GOAL_IS:
        return unify(subject, fill(g->value, a, bindings), &bindings) &&
               proceed(s, &rest, bindings);
    default: return solve(s, subject, bindings, &rest);
    }
}

static bool solve(search *s, term *wanted, const binding *bindings, const agenda *then)
{
    const clause_vector *clauses =
        wanted->count ? engine_find(s->engine, "predicate", wanted->items[0]) : NULL;
    bool solved = false;
    s->depth++;
    for (int i = 0; clauses && i < clauses->count && !solved; i++) {
        const clause *c = clauses->items[i];
        if (s->depth > DEEPEST_PROOF || ++s->steps > MOST_STEPS)
            diag_fail(c->syntax->origin, "the search for %s does not end", print_term(wanted));
        match_frame frame = scope_frame(&c->scope);
        for (int slot = 0; slot < c->variable_count; slot++)
            frame.slots[slot] =
                term_variable(c->scope.names.items[slot]->text, VARIABLE_UNKNOWN, NULL);
        const binding *extended = bindings;
        solved = unify(template_fill(c->head, &frame), wanted, &extended) &&
                 proceed(s, &(agenda){c, 0, &frame, then}, extended);
    }
    s->depth--;
    return solved;
}

/* The goal with its unknowns filled in, or NULL. */
static term *answer(engine *e, term *wanted)
{
    search s = {.engine = e};
    if (e->disabled[MECHANISM_BACKCHAINING] || !solve(&s, wanted, NULL, NULL))
        return NULL;
    return resolved((void *)s.solution, wanted);
}

bool backchain_holds(engine *e, term *wanted)
{
    return answer(e, wanted) != NULL;
}

term *backchain_which(engine *e, term *wanted)
{
    term_vector items = {0};
    terms_add_all(&items, wanted, 0);
    terms_add(&items, term_variable("?", VARIABLE_UNKNOWN, NULL));
    const term *found = answer(e, terms_list(&items));
    return found ? term_last(found) : NULL;
}

term *backchain_all(engine *e, term *wanted)
{
    search s = {.engine = e, .question = wanted};
    if (!e->disabled[MECHANISM_BACKCHAINING])
        solve(&s, wanted, NULL, &(agenda){0});
    return terms_list(&s.answers);
}

int64_t backchain_number(engine *e, const char *predicate)
{
    const term *number = backchain_which(e, LIST(term_symbol(predicate)));
    if (!number || number->kind != TERM_INTEGER)
        diag_fail(NULL, "the packs' domain logic gives no number for (%s ?n)", predicate);
    return number->integer;
}
