#include "frameworks/schedule.h"

#include "apc/remarks.h"
#include "apc/specialise.h"
#include "frameworks/effects.h"
#include "frameworks/loads.h"
#include "frameworks/provenance.h"
#include "frameworks/teams.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "transform/phase.h"

/* Where a statement stands while a team is planned, if not in the task with that number. */
enum { DONE = -3, BEFORE, AFTER };

typedef enum {
    WEIGHT_APART, /* it stays out of tasks */
    WEIGHT_LIGHT, /* it may go into the task that it follows from */
    WEIGHT_TASK
} weight;

typedef struct node {
    term *planned, *statement;
    effects effects;
    weight weight;
    VECTOR(const struct node *) waits_for;
    int place;
} node;

typedef struct {
    facts *known;
    node *nodes;
    int count, teams;
    term_vector statements;
    term_vector order; /* as REMARK_ORDERED has it */
} scheduler;

/* Weights */

static bool has_skeleton(term *t, term_table *seen)
{
    FOR_ITEMS (item, t)
        if (t->head != W_ROUTINE && table_visit(seen, item) && has_skeleton(item, seen))
            return true;
    return t->head == W_SKELETON;
}

/* A pack's text may hand out jobs itself, or define what later statements need; and a task takes no
   memory as it goes. */
static bool may_be_in_task(const node *n)
{
    const term *s = n->statement;
    FOR_ITEMS (target, n->effects.written)
        if (s->head != W_REPEAT && type_is_array(target->type) != (s->head == W_DESIGN))
            return false;
    return !n->effects.is_barrier && !has_skeleton(n->statement, &(term_table){0}) &&
           !waist_mentions_any(n->effects.written, n->effects.sized_by);
}

static bool reads_arguments(const node *n)
{
    FOR_ITEMS (variable, n->effects.used)
        if (type_is_array(variable->type) && term_find(n->effects.written, variable) < 0 &&
            (variable->notes->is_input || variable->notes->is_output))
            return true;
    return false;
}

static term *kind_of(const node *n)
{
    const term *s = n->statement;
    if (s->head == W_REPEAT)
        return term_symbol("iteration");
    term *kind = s->head == W_DESIGN && s->count > DESIGN_WORK ? s->items[DESIGN_WORK]->items[1]
                                                               : term_symbol("whole");
    if (term_is_symbol(kind, "whole") && !loads_slices_of(s))
        return term_symbol(reads_arguments(n) ? "reduction" : "total");
    return kind;
}

static weight weight_of(facts *known, const node *n)
{
    if (!may_be_in_task(n))
        return WEIGHT_APART;
    bool is_sliced = loads_slices_of(n->statement) != NULL;
    if (backchain_holds(known->engine, QUESTION("task", kind_of(n),
                                                term_symbol(is_sliced ? "sliced" : "unsliced")))) {
        term *most = loads_at_most(known, loads_of(known, n->planned, n->statement));
        return most && backchain_holds(known->engine, QUESTION("light-task", most)) ? WEIGHT_LIGHT
                                                                                    : WEIGHT_TASK;
    }
    return is_sliced || n->statement->head == W_REPEAT ? WEIGHT_APART : WEIGHT_LIGHT;
}

/* Teams */

/* The earliest place for a statement, given those of the earlier ones; `tasks` for a new task. */
static int place_for(const node *n, int tasks)
{
    int place = BEFORE;
    for (int k = 0; k < n->waits_for.count; k++) {
        const node *earlier = n->waits_for.items[k];
        if (earlier->place < AFTER)
            continue;
        if (earlier->place == AFTER || (place >= 0 && place != earlier->place) ||
            n->weight == WEIGHT_APART ||
            waist_mentions_any(earlier->effects.written, n->effects.sized_by))
            return AFTER;
        place = earlier->place;
    }
    return place == BEFORE && n->weight == WEIGHT_TASK ? tasks : place;
}

/* Places the statements that are not yet done, and gives the number of tasks. */
static int plan_team(node *nodes, int count)
{
    int tasks = 0;
    for (int at = 0; at < count; at++) {
        if (nodes[at].place == DONE)
            continue;
        nodes[at].place = place_for(&nodes[at], tasks);
        tasks += nodes[at].place == tasks;
    }
    return tasks;
}

static term *schedule_block(facts *known, term *planned, term *block, bool is_repeated);

static void mark_done(scheduler *s, node *n, int team, int task_number)
{
    n->place = DONE;
    terms_add(&s->order,
              LIST(term_integer(n - s->nodes + 1), term_integer(team), term_integer(task_number)));
}

static void add_alone(scheduler *s, node *n)
{
    term *statement = n->statement;
    if (statement->head == W_REPEAT)
        statement =
            term_with(statement, 2,
                      schedule_block(s->known, n->planned->items[2], statement->items[2], true));
    terms_add(&s->statements, statement);
    mark_done(s, n, 0, 0);
}

/* What the statements that are not yet done mention. */
static term *still_wanted(const scheduler *s)
{
    term_vector wanted = {0};
    for (const node *n = s->nodes; n < s->nodes + s->count; n++)
        if (n->place != DONE)
            terms_add(&wanted, LIST(waist_free_variables(n->statement), n->effects.sized_by));
    return terms_list(&wanted);
}

static void add_team(scheduler *s, int task_count, bool is_repeated)
{
    for (node *n = s->nodes; n < s->nodes + s->count; n++)
        if (n->place == BEFORE)
            add_alone(s, n);
    task *tasks = NEW_ARRAY(task, task_count);
    s->teams++;
    for (int k = 0; k < task_count; k++)
        for (node *n = s->nodes; n < s->nodes + s->count; n++) {
            if (n->place != k)
                continue;
            terms_add(&tasks[k].statements, n->statement);
            terms_add_all(&tasks[k].loads, loads_of(s->known, n->planned, n->statement), 0);
            mark_done(s, n, s->teams, k + 1);
        }
    term *later = is_repeated ? NULL : still_wanted(s);
    terms_add_all(&s->statements, teams_design(s->known, tasks, task_count, later), 0);
}

static term *schedule_block(facts *known, term *planned, term *block, bool is_repeated)
{
    scheduler s = {
        .known = known, .nodes = NEW_ARRAY(node, block->count), .count = block->count - 1};
    for (int at = 0; at < s.count; at++) {
        node *n = &s.nodes[at];
        *n = (node){
            .planned = planned->items[at + 1], .statement = block->items[at + 1], .place = AFTER};
        n->effects = effects_of(n->statement);
        n->weight = weight_of(known, n);
        for (const node *earlier = s.nodes; earlier < n; earlier++)
            if (effects_conflict(&earlier->effects, &n->effects))
                PUSH(n->waits_for, earlier);
    }
    for (node *n = s.nodes; n < s.nodes + s.count; n++) {
        int tasks = n->place != DONE && n->weight == WEIGHT_TASK ? plan_team(s.nodes, s.count) : 0;
        if (tasks > 1)
            add_team(&s, tasks, is_repeated);
        else if (n->place != DONE)
            add_alone(&s, n);
    }
    REMARK(known->engine, ORDERED, planned, terms_list(&s.order));
    return terms_form(W_DO, &s.statements);
}

/* The work of a loop is plain only before it is specialised. Those statements are in step with
   these, unless a pack has put a phase between. */
term *schedule_tasks(engine *e, term *program)
{
    if (!backchain_holds(e, LIST(term_symbol("has-tasks"))) ||
        program != phases_program_at(e, "specialise", false))
        return program;
    const term *planned = phases_program_at(e, "specialise", true);
    for (int k = 1; k < program->count; k++) {
        term *kernel = program->items[k];
        term *body = kernel->items[KERNEL_BODY];
        e->facts = facts_of_kernel(e, kernel);
        provenance_place_designs(e, body);
        term *scheduled =
            schedule_block(e->facts, planned->items[k]->items[KERNEL_BODY], body, false);
        REMARK(e, SCHEDULED, body, scheduled);
        program = term_with(program, k, term_with(kernel, KERNEL_BODY, scheduled));
    }
    return program;
}
