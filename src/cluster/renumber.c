#include "cluster/renumber.h"

#include "apc/remarks.h"
#include "cluster/numberings.h"
#include "cluster/slots.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"

typedef struct {
    slotted_loop loop;
    const term *numberings;
    term_vector definitions; /* of the steps, those of inner loops included */
    term_vector advances;    /* each (STATE NEXT) */
} renumberer;

static bool is_in_any_order(const term *loop)
{
    return loop->head == W_COLLECT && loop->items[COLLECT_VALUE]->head == W_TAGGED &&
           term_is_symbol(loop->items[COLLECT_VALUE]->items[1], "any-order");
}

/* Which arrays move */

static void survey(renumberer *r, const term *steps)
{
    FOR_OPERANDS (statement, steps) {
        if (statement->head == W_REPEAT) {
            survey(r, statement->items[2]);
        } else if (statement->head == W_DEFINE) {
            terms_add(&r->definitions, statement);
            terms_add_all(&r->loop.changing, waist_fields(statement->items[DEFINE_TARGET]), 0);
        } else if (statement->head == W_ADVANCE) {
            terms_add_all(&r->advances, statement, 1);
            terms_add_all(&r->loop.changing, waist_free_variables(statement), 0);
        }
    }
}

/* That of a %collect's first axis; or NULL. */
static term *numbering_for(const renumberer *r, term *loop)
{
    if (loop->head != W_COLLECT || !type_rank(loop))
        return NULL;
    term *rows = type_shape(loop)->items[0];
    FOR_ITEMS (numbering, r->numberings) {
        term *count = type_shape(numbering->items[NUMBERING_ORDER])->items[0];
        if (count == rows || prove(r->loop.known, FORM(W_EQ, count, rows)))
            return numbering;
    }
    return NULL;
}

/* An array stays as it is if another kind of loop fills it too, or if it is not always filled. */
static bool may_move(const renumberer *r, const term *targets)
{
    FOR_ITEMS (target, targets) {
        if (target->notes->is_output || target->notes->needed_if)
            return false;
        FOR_ITEMS (other, terms_list(&r->definitions))
            if (other->items[DEFINE_VALUE]->head != W_COLLECT &&
                term_find(waist_fields(other->items[DEFINE_TARGET]), target) >= 0)
                return false;
    }
    return true;
}

/* A state and its next value move together, or not at all. */
static void choose_arrays(renumberer *r)
{
    FOR_ITEMS (statement, terms_list(&r->definitions)) {
        term *loop = statement->items[DEFINE_VALUE];
        const term *arrays = waist_fields(statement->items[DEFINE_TARGET]);
        FOR_ITEMS (pair, terms_list(&r->advances))
            if (term_find(pair, statement->items[DEFINE_TARGET]) >= 0)
                arrays = pair;
        term *numbering = numbering_for(r, loop);
        if (numbering && !is_in_any_order(loop) && may_move(r, arrays))
            FOR_ITEMS (array, arrays)
                table_put(&r->loop.moved, array, numbering);
    }
}

static bool gathers_moved(const renumberer *r, term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return false;
    if (t->head == W_GET && table_get(&r->loop.moved, t->items[1]) &&
        waist_reads_array(t->items[2]) && !waist_is_closed(t->items[2]))
        return true;
    FOR_ITEMS (item, t)
        if (gathers_moved(r, item, seen))
            return true;
    return false;
}

/* The steps */

/* A scatter may run in only some steps, as for `emit`, so nothing is copied for it. */
static term *renumbered_definition(renumberer *r, slotted_block *block, term *statement)
{
    term *target = waist_fields(statement->items[DEFINE_TARGET])->items[0];
    term *loop = statement->items[DEFINE_VALUE];
    const term *numbering =
        is_in_any_order(loop) ? numbering_for(r, loop) : table_get(&r->loop.moved, target);
    FOR_ITEMS (field, waist_fields(statement->items[DEFINE_TARGET]))
        if (field->notes->needed_if)
            field->notes->needed_if = slots_read(&r->loop, NULL, field->notes->needed_if, NULL);
    if (numbering)
        loop = slots_permuted(loop, numbering);
    loop = slots_read(&r->loop, loop->head == W_SCATTER ? NULL : block, loop, numbering);
    return term_with(statement, DEFINE_VALUE, loop);
}

static term *renumbered_steps(renumberer *r, const term *steps)
{
    slotted_block block = {0};
    FOR_OPERANDS (statement, steps) {
        if (statement->head == W_REPEAT) {
            statement =
                term_with(statement, 1, slots_read(&r->loop, NULL, statement->items[1], NULL));
            statement = term_with(statement, 2, renumbered_steps(r, statement->items[2]));
        } else if (statement->head == W_DEFINE) {
            statement = renumbered_definition(r, &block, statement);
        } else if (statement->head != W_ADVANCE) {
            statement = slots_read(&r->loop, &block, statement, NULL);
        }
        terms_add(&block.statements, statement);
    }
    return terms_form(W_DO, &block.statements);
}

/* Before the loop and after it */

static void start_in_slots(const renumberer *r, term_vector *before)
{
    for (int at = 0; at < before->count; at++) {
        term *statement = before->items[at];
        term *state = statement->head == W_DEFINE ? statement->items[DEFINE_TARGET] : NULL;
        const term *numbering = state ? table_get(&r->loop.moved, state) : NULL;
        if (!numbering)
            continue;
        before->items[at] = term_with(statement, DEFINE_VALUE,
                                      slots_permuted(statement->items[DEFINE_VALUE], numbering));
        REMARK(r->loop.known->engine, STATE_IN_SLOTS, state);
    }
}

/* The variables of `t`, and those of the conditions under which they are filled. */
static void find_conditional(term *t, term_vector *stages)
{
    if (t->head == W_DO || t->head == W_REPEAT)
        FOR_OPERANDS (item, t)
            find_conditional(item, stages);
    if (t->head == W_DEFINE)
        FOR_ITEMS (stage, waist_fields(t->items[DEFINE_TARGET]))
            if (stage->notes->needed_if)
                terms_add_new(stages, stage);
}

/* Gives the block `after`, reading a copy in the old order for each state that it needs. */
static term *with_states_put_back(const renumberer *r, term_vector *statements, term *after)
{
    term_vector conditional = {0};
    find_conditional(after, &conditional);
    FOR_ITEMS (pair, terms_list(&r->advances)) {
        term *state = pair->items[0];
        bool is_needed = waist_mentions(after, state);
        FOR_ITEMS (stage, terms_list(&conditional))
            is_needed |= waist_mentions(stage->notes->needed_if, state);
        if (!is_needed || !table_get(&r->loop.moved, state))
            continue;
        term *copy = slots_put_back(&r->loop, statements, state);
        after = waist_replace(after, LIST(state), LIST(copy));
        FOR_ITEMS (stage, terms_list(&conditional))
            stage->notes->needed_if =
                waist_replace(stage->notes->needed_if, LIST(state), LIST(copy));
    }
    return after;
}

static term *renumbered_block(facts *known, const term *numberings, term *block)
{
    term_vector statements = {0};
    while (block->count > 1) {
        term *statement = block->items[1];
        block = term_cons(term_word(W_DO), term_rest(block, 2));
        renumberer r = {{.known = known, .before = &statements}, .numberings = numberings};
        if (statement->head == W_REPEAT) {
            survey(&r, statement->items[2]);
            choose_arrays(&r);
        }
        if (statement->head != W_REPEAT || !gathers_moved(&r, statement, &(term_table){0})) {
            terms_add(&statements, statement);
            continue;
        }
        start_in_slots(&r, &statements);
        term *steps = renumbered_steps(&r, statement->items[2]);
        terms_add(&statements, term_with(statement, 2, steps));
        block = with_states_put_back(&r, &statements, block);
    }
    return terms_form(W_DO, &statements);
}

/* The terms of a total go back into its loops, and their stage is left with no reader. */

typedef struct {
    term_table loops, done;
} inliner;

static term *with_terms_inlined(void *context, term *t)
{
    inliner *i = context;
    term *result = t->count ? table_get(&i->done, t) : t;
    if (result)
        return result;
    result = term_map(t, with_terms_inlined, i);
    const term *loop = t->head == W_GET ? table_get(&i->loops, t->items[1]) : NULL;
    if (loop)
        result = waist_substitute(term_last(loop->items[COLLECT_VALUE]),
                                  waist_binders(loop->items[LOOP_OVER], BINDER_INDEX),
                                  term_rest(result, 2));
    if (t->head == W_DEFINE && is_in_any_order(result->items[DEFINE_VALUE]))
        table_put(&i->loops, t->items[DEFINE_TARGET], result->items[DEFINE_VALUE]);
    return table_put(&i->done, t, result);
}

term *renumber_iterations(engine *e, term *program)
{
    facts *outer = e->facts;
    for (int position = 1; position < program->count; position++) {
        term *kernel = program->items[position], *body = kernel->items[KERNEL_BODY];
        const term *numberings = numberings_of(e, kernel);
        if (numberings->count) {
            e->facts = facts_of_kernel(e, kernel);
            body = renumbered_block(e->facts, numberings, body);
        }
        kernel = term_with(kernel, KERNEL_BODY, with_terms_inlined(&(inliner){0}, body));
        program = term_with(program, position, kernel);
    }
    e->facts = outer;
    return program;
}
