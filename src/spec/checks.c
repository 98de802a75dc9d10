#include "spec/checks.h"

#include "infer/alike.h"
#include "infer/facts.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "spec/aides.h"
#include "spec/meaning.h"
#include "spec/shown.h"

static void find_checks(term *t, term_table *seen, term_vector *found)
{
    if (!t->count || !table_visit(seen, t))
        return;
    FOR_ITEMS (item, t)
        find_checks(item, seen, found);
    if (t->head == W_VALID)
        terms_add(found, t);
}

term *checks_in(term *t)
{
    term_vector found = {0};
    find_checks(t, &(term_table){0}, &found);
    return terms_list(&found);
}

_Noreturn void checks_fail(const char *kernel, const term *check)
{
    diag_fail(check->origin, "the inputs of %s" CHECKS_FAILURE "%s", kernel,
              check->items[VALID_WHAT]->text);
}

term *checks_standing_alone(const term *kernel, term *t, const term *where)
{
    const term *body = kernel->items[KERNEL_BODY];
    for (int at = body->count - 1; at > 0; at--) {
        term *const *statement = body->items[at]->items;
        if (body->items[at]->head == W_DEFINE && waist_mentions(t, statement[DEFINE_TARGET]))
            t = waist_replace(t, LIST(statement[DEFINE_TARGET]), LIST(statement[DEFINE_VALUE]));
    }
    t = shown_remove(t);
    FOR_ITEMS (variable, waist_free_variables(t)) {
        variable_role role = variable->notes->role;
        if (!variable->notes->is_input && role != VARIABLE_SIZE)
            diag_fail(where->origin, "%s before the kernel starts, so it cannot depend on %s; %s",
                      where->head == W_VALID ? "this condition is checked"
                                             : "this value is prepared",
                      role == VARIABLE_VALUE ? "the states of an iterate" : "the binders around it",
                      role == VARIABLE_VALUE ? "use the inputs that they start from"
                                             : "apply it to a whole array");
    }
    return t;
}

typedef struct {
    replacer replacer; /* which leaves out the checks */
    engine *engine;
    term_vector parameters;
    term_table keys, known; /* the second has the key of each check that has been met */
    term_table passed;      /* a %valid -> the input that stands for it once it has passed */
} mover;

/* Indices are kept in range even if their check has yet to be made. */
static term *clamped(engine *e, term *indices, term *end)
{
    term *over = waist_over(type_shape(meaning_check(e, &(term_table){0}, indices)));
    term *index = over->count > 1 ? waist_get(indices, waist_binders(over, BINDER_INDEX)) : indices;
    index = FORM(W_MAX, FORM(W_MIN, index, FORM(W_SUB, end, term_integer(1))), term_integer(0));
    return over->count > 1 ? FORM(W_COLLECT, over, index) : index;
}

static term *without_check(replacer *r, term *t)
{
    const mover *m = (mover *)r;
    if (t->head != W_VALID && t->head != W_PREPARED)
        return NULL;
    term *value = table_get(&m->passed, t);
    if (value)
        return value;
    value = aides_replace(r, t->items[VALID_VALUE]);
    if (t->count > VALID_END)
        value = clamped(m->engine, value, aides_replace(r, t->items[VALID_END]));
    return value->count ? term_inherit(value, t) : value;
}

/* An input whose indices have passed is read under another name, of which that is known. */
static void note_passed(mover *m, term *check)
{
    if (check->count <= VALID_END)
        return;
    term *input = aides_replace(&m->replacer, check->items[VALID_VALUE]);
    term *end = aides_replace(&m->replacer, check->items[VALID_END]);
    if (input->kind != TERM_VARIABLE || !input->notes->is_input || !type_rank(input) ||
        waist_holds(end, W_TAGGED) || waist_reads_array(meaning_open(m->engine, end)))
        return;
    term *twin = aides_new_input(text_format("checked-%s", input->text), input->type, input);
    range own = range_of(m->engine->facts, input);
    twin->notes->bounds = LIST(term_integer(0), term_integer(own.high > 0 ? own.high : 0));
    twin->notes->ceilings = LIST(meaning_extent(m->engine, end));
    twin->notes->alias_of = input;
    terms_add(&m->parameters, FORM(W_INPUT, twin, term_string("")));
    table_put(&m->passed, check, twin);
}

/* Adds to a kernel's parameters and statements, unless an equal check has been made. */
static void add_check(mover *m, const term *kernel, term *check, term_vector *parameters,
                      term_vector *statements)
{
    term *condition = checks_standing_alone(kernel, check->items[VALID_CONDITION], check);
    if (!table_visit(&m->known, alike_key(&m->keys, meaning_open(m->engine, condition))))
        return;
    condition = aides_replace(&m->replacer, condition);
    term *verdict = term_variable("is-valid", VARIABLE_VALUE, term_word(W_I64));
    verdict->notes->pinned = verdict->notes->is_hidden = true;
    verdict->origin = check->origin;
    terms_add(parameters, FORM(W_CHECK, verdict, check->items[VALID_WHAT]));
    terms_add(statements, FORM(W_DEFINE, verdict, condition));
}

static bool is_costly(term *condition)
{
    static const word heads[] = {W_SCAN,     W_SCATTER, W_FILTER, W_RECUR,
                                 W_SKELETAL, W_WHILE,   W_ORDER};
    for (size_t k = 0; k < sizeof heads / sizeof *heads; k++)
        if (waist_holds(condition, heads[k]))
            return true;
    return false;
}

static bool holds_any(term *t, const term *checks)
{
    FOR_ITEMS (inner, checks_in(t))
        if (term_find(checks, inner) >= 0)
            return true;
    return false;
}

/* Gives those of `waiting` that hold no other to a new checker, and returns the rest. */
static term *add_checker(mover *m, const term *kernel, int position, const term *waiting,
                         term_vector *program)
{
    term_vector parameters = {0}, statements = {0}, made = {0}, rest = {0};
    FOR_ITEMS (form, terms_list(&m->parameters))
        if (form->head == W_INPUT || form->head == W_SIZE)
            terms_add(&parameters, form);
    FOR_ITEMS (check, waiting) {
        term *condition = checks_standing_alone(kernel, check->items[VALID_CONDITION], check);
        terms_add(holds_any(condition, waiting) ? &rest : &made, check);
    }
    FOR_ITEMS (check, terms_list(&made))
        add_check(m, kernel, check, &parameters, &statements);
    if (statements.count)
        terms_add(program, aide_new(AIDE_CHECKER, kernel, position, terms_list(&parameters),
                                    terms_form(W_DO, &statements)));
    FOR_ITEMS (check, terms_list(&made))
        note_passed(m, check);
    return terms_list(&rest);
}

term *checks_move_out(engine *e, term *kernel, int position, const term *others,
                      term_vector *program)
{
    mover m = {{without_check, {0}}, .engine = e};
    e->facts = facts_of_kernel(e, kernel);
    terms_add_all(&m.parameters, kernel->items[KERNEL_PARAMETERS], 1);
    term_vector early = {0}, late = {0}, statements = {0};
    FOR_ITEMS (check, checks_in(term_cons(kernel->items[KERNEL_BODY], others))) {
        bool is_late =
            aide_kind_of(kernel) == AIDE_PREPARER && is_costly(check->items[VALID_CONDITION]);
        terms_add(is_late ? &late : &early, check);
    }
    for (const term *waiting = terms_list(&early); waiting->count;)
        waiting = add_checker(&m, kernel, position, waiting, program);
    terms_add_all(&statements, aides_replace(&m.replacer, kernel->items[KERNEL_BODY]), 1);
    /* A stage is named after its first reader, which should be a result and not a verdict. */
    FOR_ITEMS (check, terms_list(&late))
        add_check(&m, kernel, check, &m.parameters, &statements);
    kernel = term_with(kernel, KERNEL_PARAMETERS, terms_form(W_LIST, &m.parameters));
    return term_with(kernel, KERNEL_BODY, terms_form(W_DO, &statements));
}
