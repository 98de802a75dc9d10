#include "apc/common.h"

#include "infer/alike.h"
#include "infer/waist.h"

typedef struct scope {
    term_table targets; /* by the key of their definition */
    const struct scope *outer;
} scope;

typedef struct {
    term_table keys;
    term_table renamed;     /* a term -> the same with the stages that were kept */
    term_table inner_loops; /* of the statement in hand, by key */
    term_table shared;      /* its parts, once they use those */
} sharer;

/* Moving invariants */

static term *notes_of(term *targets)
{
    term_vector notes = {0};
    FOR_ITEMS (target, waist_fields(targets)) {
        terms_add(&notes, target->type);
        terms_add(&notes, target->notes->needed_if ? target->notes->needed_if : term_word(W_TRUE));
    }
    return terms_list(&notes);
}

static term *with_invariants_out(const term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        term *loop = statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : statement;
        if (loop->head != W_WHILE) {
            terms_add(&statements, statement);
            continue;
        }
        term_vector changing = {0};
        term_vector steps = {0};
        terms_add_all(&changing, loop->items[WHILE_STATES], 1);
        FOR_OPERANDS (step, with_invariants_out(loop->items[WHILE_BODY])) {
            bool changes = step->head != W_DEFINE ||
                           waist_mentions_any(LIST(step, notes_of(step->items[DEFINE_TARGET])),
                                              terms_list(&changing));
            if (changes && step->head == W_DEFINE)
                terms_add_all(&changing, waist_fields(step->items[DEFINE_TARGET]), 0);
            terms_add(changes ? &steps : &statements, step);
        }
        loop = term_with(loop, WHILE_BODY, terms_form(W_DO, &steps));
        terms_add(&statements, term_with(statement, DEFINE_VALUE, loop));
    }
    return terms_form(W_DO, &statements);
}

/* Loops inside a stage */

static bool rebinds(term *t, const term *variables, term_table *seen)
{
    FOR_ITEMS (item, t) {
        if (!item->count || !table_visit(seen, item))
            continue;
        if (waist_mentions_any(alike_bound_variables(item), variables) ||
            rebinds(item, variables, seen))
            return true;
    }
    return false;
}

static term *share_inner(void *context, term *t)
{
    sharer *s = context;
    term *result = t->count ? table_get(&s->shared, t) : t;
    if (result)
        return result;
    result = term_map(t, share_inner, s);
    term *bound = alike_bound_variables(t);
    if (result != t && bound->count && rebinds(result, bound, &(term_table){0}))
        result = t; /* no loop may hold another with the same index */
    if (waist_is_loop(t)) {
        term *key = alike_key(&s->keys, t);
        term *first = table_get(&s->inner_loops, key);
        result = first ? first : table_put(&s->inner_loops, key, result);
    }
    return table_put(&s->shared, t, result);
}

/* Stages */

static bool may_go(term *targets)
{
    FOR_ITEMS (target, waist_fields(targets))
        if (target->notes->pinned || target->notes->is_input)
            return false;
    return true;
}

/* A new variable where there can be one, since what is remembered of the forms that read the old
   one, such as their meanings, has its old extents. */
static term *retyped(term *variable, term *type)
{
    if (type == variable->type || !may_go(variable)) {
        variable->type = type;
        return variable;
    }
    term *made = term_variable(variable->text, variable->notes->role, type);
    *made->notes = *variable->notes;
    made->origin = variable->origin;
    return made;
}

/* A variable's extents, and the condition under which it is needed, may name stages too. */
static term *renamed(void *context, term *t)
{
    sharer *s = context;
    term *result = t->count || t->kind == TERM_VARIABLE ? table_get(&s->renamed, t) : t;
    if (result)
        return result;
    if (t->kind != TERM_VARIABLE)
        return table_put(&s->renamed, t, term_map(t, renamed, s));
    if (t->notes->needed_if)
        t->notes->needed_if = renamed(s, t->notes->needed_if);
    return table_put(&s->renamed, t, t->type ? retyped(t, renamed(s, t->type)) : t);
}

static term *share_in_block(sharer *s, const scope *outer, const term *block);

static term *shared_value(sharer *s, const scope *here, term *value)
{
    if (value->head == W_WHILE) {
        term *body = share_in_block(s, here, value->items[WHILE_BODY]);
        value = term_with(value, WHILE_BODY, LIST(term_word(W_DO)));
        return term_with(renamed(s, value), WHILE_BODY, body);
    }
    s->inner_loops = s->shared = (term_table){0};
    return share_inner(s, renamed(s, value));
}

/* Whether an earlier stage has taken the place of this one. */
static bool is_replaced(sharer *s, scope *here, term *written, term *value)
{
    term *targets = renamed(s, written);
    term *key = alike_key(&s->keys, LIST(value, notes_of(targets)));
    term *earlier = NULL;
    for (const scope *around = here; around && !earlier; around = around->outer)
        earlier = table_get(&around->targets, key);
    if (!earlier) {
        table_put(&here->targets, key, targets);
        return false;
    }
    for (int k = 0; k < waist_fields(targets)->count; k++)
        table_put(&s->renamed, waist_fields(written)->items[k], waist_fields(earlier)->items[k]);
    return true;
}

static term *share_in_block(sharer *s, const scope *outer, const term *block)
{
    scope here = {.outer = outer};
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        if (statement->head != W_DEFINE) {
            terms_add(&statements, renamed(s, statement));
            continue;
        }
        term *targets = statement->items[DEFINE_TARGET];
        term *value = shared_value(s, &here, statement->items[DEFINE_VALUE]);
        term *define = term_with(statement, DEFINE_TARGET, renamed(s, targets));
        if (!may_go(targets) || !is_replaced(s, &here, targets, value))
            terms_add(&statements, term_with(define, DEFINE_VALUE, value));
    }
    return terms_form(W_DO, &statements);
}

term *common_share_loops(facts *known, term *block)
{
    (void)known;
    return share_in_block(&(sharer){0}, NULL, with_invariants_out(block));
}
