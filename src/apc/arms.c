#include "apc/arms.h"

#include "apc/partition.h"
#include "apc/rings.h"
#include "apc/scalars.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* A need is the condition under which something is read, and 1 for always. */
typedef struct {
    facts *known;
    term_table needs;       /* by variable */
    term_table last_writes; /* variable -> the position of the last statement to write it */
    term_table guarded;     /* the variables that may be left unfilled */
} guarder;

static term *always(void)
{
    return term_integer(1);
}

/* Statements */

static void add_targets(const term *statement, term_vector *targets)
{
    if (statement->head == W_DEFINE || statement->head == W_NEST || statement->head == W_CARRY)
        terms_add_all(targets, waist_fields(statement->items[DEFINE_TARGET]), 0);
    if (statement->head == W_MEMBER)
        add_targets(statement->items[MEMBER_STATEMENT], targets);
    if (statement->head == W_REPEAT)
        add_targets(statement->items[2], targets);
    FOR_OPERANDS (part, statement) {
        if (statement->head == W_DO || statement->head == W_GROUP)
            add_targets(part, targets);
        if (statement->head == W_ADVANCE)
            terms_add_all(targets, part, 0);
    }
}

static term *targets_of(const term *statement)
{
    term_vector targets = {0};
    add_targets(statement, &targets);
    return terms_list(&targets);
}

static bool is_number(const term *statement)
{
    return statement->head == W_DEFINE && !type_is_array(targets_of(statement)->items[0]->type);
}

static bool may_be_guarded(const term *statement)
{
    const term *targets = targets_of(statement);
    const term *value = term_last(statement);
    if (statement->head == W_REPEAT)
        return true;
    if (is_number(statement))
        return !scalars_is_definition(statement) &&
               (value->head == W_REDUCE || (targets->count == 1 && !waist_is_loop(value)));
    FOR_ITEMS (target, targets)
        if (!type_is_array(target->type))
            return false;
    return targets->count && statement->head != W_ADVANCE;
}

/* Choices */

/* Tests on sizes alone come from borders and empty arrays, and nearly always go one way. */
static bool is_test_on_data(term *test)
{
    bool has_data = false;
    FOR_ITEMS (variable, waist_free_variables(test))
        has_data |= variable->notes->role == VARIABLE_VALUE;
    return has_data && waist_is_closed(test) && !waist_reads_array(test);
}

static bool has_long_reduction(const guarder *g, term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return false;
    FOR_ITEMS_FROM (binder, t, t->head == W_OVER ? 1 : t->count)
        if (!prove(g->known,
                   FORM(W_LE, FORM(W_SUB, binder->items[BINDER_END], binder->items[BINDER_FIRST]),
                        term_integer(backchain_number(g->known->engine, "longest-short-axis")))))
            return true;
    FOR_ITEMS (item, t)
        if (has_long_reduction(g, item, seen))
            return true;
    return false;
}

static term *given(const guarder *g, term *nest, term *test, bool holds)
{
    term *value = waist_replace(nest->items[NEST_VALUE], LIST(test), LIST(term_integer(holds)));
    return term_with(nest, NEST_VALUE, pe_simplify(g->known, value));
}

/* Whether one way of the test does without a loop that the other needs. */
static bool spares_loop(const guarder *g, term *nest, term *test, bool counts_stages)
{
    for (int holds = 0; holds <= 1; holds++) {
        term *arm = given(g, nest, test, holds)->items[NEST_VALUE];
        if (!has_long_reduction(g, arm, &(term_table){0}) &&
            has_long_reduction(g, nest->items[NEST_VALUE], &(term_table){0}))
            return true;
        FOR_ITEMS (variable, waist_free_variables(nest->items[NEST_VALUE]))
            if (counts_stages && table_get(&g->last_writes, variable) &&
                !variable->notes->is_input && !variable->notes->needed_if &&
                !waist_mentions(LIST(arm, test), variable))
                return true;
    }
    return false;
}

/* The outermost test in `t` that is worth two versions of the nest; or NULL. */
static term *test_in(const guarder *g, term *nest, term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return NULL;
    if (t->head == W_IF && is_test_on_data(t->items[1]) && spares_loop(g, nest, t->items[1], true))
        return t->items[1];
    term *test = NULL;
    for (int at = 1; at < t->count && !test; at++)
        test = test_in(g, nest, t->items[at], seen);
    return test;
}

static bool may_be_split(const guarder *g, term *statement)
{
    return statement->head == W_NEST &&
           backchain_holds(
               g->known->engine,
               QUESTION("split-by-arms", term_integer(waist_size(statement->items[NEST_VALUE]))));
}

/* Needs, found backwards */

static void add_need(guarder *g, term *t, term *need)
{
    FOR_ITEMS (variable, waist_free_variables(t)) {
        const term *earlier = table_get(&g->needs, variable);
        if (earlier == need || earlier == always())
            continue;
        table_put(&g->needs, variable, earlier ? always() : need);
        add_need(g, variable->type, need);
        if (variable->notes->needed_if)
            add_need(g, variable->notes->needed_if, need);
    }
}

static term *need_of(const guarder *g, const term *statement, int position)
{
    term *need = NULL;
    FOR_ITEMS (target, targets_of(statement)) {
        term *own = target->notes->is_output ? always() : table_get(&g->needs, target);
        need = !own || own == need ? need : need ? always() : own;
    }
    FOR_ITEMS (variable, need ? waist_free_variables(need) : term_list(NULL, 0)) {
        const term *written = table_get(&g->last_writes, variable);
        if (written && written->integer >= position)
            return always();
    }
    return need && may_be_guarded(statement) ? need : always();
}

/* Gives the test that the statement may be split on, or NULL. */
static term *add_needs(guarder *g, term *statement, term *need)
{
    term *test = need == always() && may_be_split(g, statement)
                     ? test_in(g, statement, statement->items[NEST_VALUE], &(term_table){0})
                     : NULL;
    if (!test) {
        add_need(g, statement, need);
        return NULL;
    }
    add_need(g, term_with(statement, NEST_VALUE, test), always());
    add_need(g, given(g, statement, test, true), test);
    add_need(g, given(g, statement, test, false), prove_opposite(test));
    return test;
}

/* Rebuilding */

/* A loop of one trip or none keeps the work from being done early. */
static term *number_if(term *value, term *need)
{
    term *once =
        LIST(term_variable("needed", VARIABLE_INDEX, term_word(W_I64)), term_integer(0), need);
    if (value->head == W_REDUCE)
        return term_with(
            value, LOOP_OVER,
            term_cons(term_word(W_OVER), term_cons(once, term_rest(value->items[LOOP_OVER], 1))));
    word type = type_number(value);
    term *earlier = term_variable("earlier", VARIABLE_PARAMETER, term_word(type));
    term *later = term_variable("later", VARIABLE_PARAMETER, term_word(type));
    return FORM(W_REDUCE, FORM(W_OVER, once), always(),
                FORM(W_FN, FORM(W_BIND, earlier, later), later),
                type == W_I64 ? term_integer(0) : term_float(0, type), value);
}

static bool reads_guarded(const guarder *g, term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (table_get(&g->guarded, variable))
            return true;
    return false;
}

static term *guarded(guarder *g, term *statement, term *need)
{
    term *value = term_last(statement);
    if (is_number(statement) && !waist_reads_array(value) && !reads_guarded(g, value))
        return statement;
    need = pe_simplify(g->known, need);
    FOR_ITEMS (target, targets_of(statement))
        table_visit(&g->guarded, target);
    if (statement->head == W_REPEAT)
        return term_with(statement, 1, FORM(W_AND, need, statement->items[1]));
    return is_number(statement) ? term_with(statement, DEFINE_VALUE, number_if(value, need))
                                : FORM(W_WHEN, need, statement);
}

/* The stages in an iteration's step are guarded among themselves. A step that revisits only what
   has changed fills its stages piece by piece, and so must never skip one. */
static term *guard_steps(facts *known, term *statement)
{
    return statement->head == W_REPEAT && !waist_holds(statement->items[2], W_REVISIT)
               ? term_with(statement, 2, arms_guard(known, statement->items[2]))
               : statement;
}

term *arms_guard(facts *known, term *block)
{
    guarder g = {.known = known};
    term **needs = NEW_ARRAY(term *, block->count);
    term **tests = NEW_ARRAY(term *, block->count);
    for (int at = 1; at < block->count; at++)
        FOR_ITEMS (target, block->items[at]->head == W_ADVANCE ? term_list(NULL, 0)
                                                               : targets_of(block->items[at]))
            table_put(&g.last_writes, target, term_integer(at));
    for (int at = block->count - 1; at > 0; at--) {
        needs[at] = need_of(&g, block->items[at], at);
        tests[at] = add_needs(&g, block->items[at], needs[at]);
    }
    term_vector statements = {0};
    for (int at = 1; at < block->count; at++) {
        term *statement = guard_steps(known, block->items[at]);
        term *test = tests[at];
        if (test && (reads_guarded(&g, statement) || spares_loop(&g, statement, test, false))) {
            terms_add(&statements, FORM(W_WHEN, test, given(&g, statement, test, true)));
            terms_add(&statements,
                      FORM(W_WHEN, prove_opposite(test), given(&g, statement, test, false)));
        } else {
            terms_add(&statements,
                      needs[at] == always() ? statement : guarded(&g, statement, needs[at]));
        }
    }
    return terms_form(W_DO, &statements);
}

term *arms_unguarded(term *statement)
{
    return statement->head == W_WHEN ? statement->items[2] : statement;
}
