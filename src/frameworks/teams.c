#include "frameworks/teams.h"

#include "apc/routine.h"
#include "frameworks/effects.h"
#include "frameworks/loads.h"
#include "frameworks/select.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    facts *known;
    term *later;
    term *options, *most_threads; /* which the packs' text names */
    term_vector written;          /* by any of the tasks */
    term_vector declarations, arrays, pointers, calls, loads;
} team;

/* The variables that a statement defines, or gives new values. */
static void add_results(term *statement, term_vector *defined, term_vector *changed)
{
    if (statement->head == W_DEFINE)
        terms_add_all(defined, waist_fields(statement->items[DEFINE_TARGET]), 0);
    FOR_ITEMS_FROM (step, statement->head == W_REPEAT ? statement->items[2] : term_list(NULL, 0), 1)
        FOR_ITEMS_FROM (pair, step, step->head == W_ADVANCE ? 1 : step->count) {
            terms_add(changed, pair->items[0]);
            if (type_is_array(pair->items[1]->type))
                terms_add(changed, pair->items[1]);
        }
}

/* An iteration inside another changes places among arrays too, whose numbers stay its own. */
static void add_inner_states(term *statement, term_vector *changed)
{
    FOR_ITEMS_FROM (step, statement->head == W_REPEAT ? statement->items[2] : term_list(NULL, 0),
                    1) {
        term_vector states = {0};
        add_results(step, &(term_vector){0}, &states);
        FOR_ITEMS (state, terms_list(&states))
            if (type_is_array(state->type))
                terms_add(changed, state);
        add_inner_states(step, changed);
    }
}

static bool is_sliced(const term *statement)
{
    FOR_ITEMS_FROM (step, statement->head == W_REPEAT ? statement->items[2] : term_list(NULL, 0), 1)
        if (is_sliced(step))
            return true;
    return loads_slices_of(statement) != NULL;
}

static term *in_task(void *e, term *statement)
{
    return statement->head == W_REPEAT ? CALL(e, "repeated-in-task", statement->items[1],
                                              term_map(statement->items[2], in_task, e))
                                       : statement;
}

/* The statement that hands a variable back to the kernel. */
static term *handed_back(team *t, term *variable, term_vector *parameters)
{
    term *pointer = term_variable(text_format("%s-result", variable->text), VARIABLE_VALUE,
                                  FORM(W_POINTER_TO, select_type(variable)));
    terms_add(parameters, pointer);
    terms_add(&t->pointers, LIST(pointer, variable));
    return CALL(t->known->engine, "handed-back", pointer, variable);
}

/* The last stage that the task makes, or its first state. */
static const char *name_of(const task *one)
{
    term *last = one->statements.items[one->statements.count - 1];
    term_vector states = {0};
    add_results(last, &(term_vector){0}, &states);
    return states.count ? states.items[0]->text : effects_of(last).written->items[0]->text;
}

static void add_task(team *t, const task *one)
{
    engine *e = t->known->engine;
    term_vector used = {0}, defined = {0}, changed = {0}, body = {0}, parameters = {0};
    bool has_slices = false, has_copies = false;
    FOR_ITEMS (statement, terms_list(&one->statements)) {
        effects own = effects_of(statement);
        FOR_ITEMS (variable, own.used)
            if (!terms_have(&defined, variable))
                terms_add(&used, variable);
        FOR_ITEMS (target, own.written) {
            terms_add(&t->written, target);
            if (type_is_array(target->type))
                terms_add_new(&t->arrays, target);
            has_copies |=
                target->notes->ring && target->notes->ring->items[1]->kind == TERM_VARIABLE;
        }
        add_results(statement, &defined, &changed);
        add_inner_states(statement, &changed);
        has_slices |= is_sliced(statement);
        terms_add(&body, in_task(e, statement));
    }
    terms_add_all(&parameters, routine_captured(terms_list(&used)), 0);
    FOR_ITEMS (number, terms_list(&defined)) {
        terms_add(&t->declarations, CALL(e, "awaited", number));
        terms_add_new(&changed, number);
    }
    term_table seen = {0};
    FOR_ITEMS (variable, terms_list(&changed))
        if (table_visit(&seen, variable) &&
            (!t->later || terms_have(&defined, variable) || waist_mentions(t->later, variable)))
            terms_add(&body, handed_back(t, variable, &parameters));
    if (has_copies)
        terms_add(&parameters, t->most_threads);
    if (has_slices)
        terms_add(&parameters, t->options);
    term *routine = routine_of(t->known, text_format("%s task", name_of(one)),
                               CALL(e, "task-comment", term_string(name_of(one)))->text, NULL,
                               terms_list(&parameters), terms_form(W_DO, &body));
    terms_add(&t->calls, term_cons(term_word(W_CALL), term_cons(routine, terms_list(&parameters))));
}

/* Those that are alike are added up, and those that the team itself settles are left out. */
static void add_loads(team *t, const task *one, int number)
{
    int first = t->loads.count;
    FOR_ITEMS (load, terms_list(&one->loads)) {
        if (waist_mentions_any(load, terms_list(&t->written)))
            continue;
        term *kind = LIST(term_integer(number), load->items[LOAD_TIMES], load->items[LOAD_ROWS]);
        term *work = load->items[LOAD_WORK];
        int at = first;
        while (at < t->loads.count && t->loads.items[at]->items[0] != kind)
            at++;
        if (at == t->loads.count)
            terms_add(&t->loads, LIST(kind, work));
        else
            t->loads.items[at] =
                LIST(kind, pe_simplify(t->known, FORM(W_ADD, t->loads.items[at]->items[1], work)));
    }
    if (t->loads.count == first) {
        term *none = term_float(0, W_F64);
        terms_add(&t->loads, LIST(LIST(term_integer(number), none, none), none));
    }
}

term *teams_design(facts *known, const task *tasks, int count, term *later)
{
    team t = {.known = known,
              .later = later,
              .options = term_variable("options", VARIABLE_VALUE, term_symbol("options")),
              .most_threads =
                  term_variable("most_threads", VARIABLE_VALUE, term_symbol("threads"))};
    for (int k = 0; k < count; k++)
        add_task(&t, &tasks[k]);
    for (int k = 0; k < count; k++)
        add_loads(&t, &tasks[k], k);
    term *run = CALL(known->engine, "team", term_string(name_of(&tasks[0])), terms_list(&t.calls),
                     terms_list(&t.loads), terms_list(&t.pointers), t.options);
    terms_add(&t.declarations, FORM(W_DESIGN, terms_form(W_TUPLE, &t.arrays), term_integer(1),
                                    FORM(W_WORK, term_symbol("tasks"), run)));
    return terms_list(&t.declarations);
}
