#include "cluster/shares.h"

#include "apc/arms.h"
#include "apc/contraction.h"
#include "apc/partition.h"
#include "apc/rings.h"
#include "cluster/launches.h"
#include "cluster/shared_bins.h"
#include "cluster/shared_totals.h"
#include "cluster/statements.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "spec/aides.h"

/* A group with such a reduction is taken apart, and stores what it would have kept in rings. */
static bool add_group(sharer *s, term *group)
{
    if (group->head != W_GROUP || waist_holds(group, W_SLIDE))
        return false;
    int before = s->statements.count;
    bool has_totals = false;
    FOR_ITEMS_FROM (member, group, GROUP_MEMBERS)
        if (shared_totals_add(s, member->items[MEMBER_STATEMENT]))
            has_totals = true;
        else
            sharer_add(s, member->items[MEMBER_STATEMENT]);
    if (!has_totals)
        s->statements.count = before;
    return has_totals;
}

static term *share_block(sharer *s, const term *block)
{
    term_vector outer = s->statements, statements = {0};
    int known_blocks = s->blocks.count;
    s->statements = (term_vector){0};
    FOR_OPERANDS (statement, block) {
        s->guard = statement->head == W_WHEN ? statement->items[1] : NULL;
        term *plain = arms_unguarded(statement);
        if (statement->head == W_REPEAT)
            statement = term_with(statement, 2, share_block(s, statement->items[2]));
        if (!shared_bins_add(s, plain) && !shared_totals_add(s, plain) && !add_group(s, plain))
            terms_add(&s->statements, statement);
    }
    FOR_ITEMS (statement, terms_list(&s->statements))
        if (statement->head != W_DO) /* a fill that is needed no longer */
            terms_add(&statements, statement);
    s->statements = outer;
    s->blocks.count = known_blocks;
    return terms_form(W_DO, &statements);
}

/* On a processor, the new loops get the designs that the others have had */

static void add_designed(facts *known, term *statement, bool is_relayed, term_vector *statements);

/* No memory may be allocated in a relay, since the ranks would have to agree on that. So its steps
   stay plain loops. */
static term *designed(facts *known, term *block, int first)
{
    term_vector statements = {0};
    terms_add_all(&statements, term_list(block->items, first), 0);
    for (int at = first; at < block->count; at++) {
        const term *before = block->items[at - 1];
        bool is_relayed = before->head == W_COLLECTIVE &&
                          term_is_symbol(before->items[COLLECTIVE_KIND], "take-over");
        add_designed(known, block->items[at], is_relayed, &statements);
    }
    return terms_list(&statements);
}

static void add_designed(facts *known, term *statement, bool is_relayed, term_vector *statements)
{
    term *last = term_last(statement);
    if (statement->head == W_REPEAT) {
        terms_add(statements, term_with(statement, 2, designed(known, last, 1)));
    } else if (statement->head == W_LOCAL) {
        terms_add(statements, designed(known, statement, LOCAL_STATEMENTS));
    } else if (statement->head == W_WHEN) {
        FOR_OPERANDS (step, designed(known, FORM(W_DO, last), 1))
            terms_add(statements, term_with(statement, 2, step));
    } else if (statement->head == W_DEFINE && last->head == W_COLLECT) {
        term *block = FORM(W_DO, term_with(statement, DEFINE_VALUE, pe_simplify(known, last)));
        terms_add_all(statements,
                      partition_loops(known, is_relayed ? block : contraction_mark(known, block)),
                      1);
    } else {
        terms_add(statements, statement);
    }
}

/* An array that is still mentioned is read in some way that its share cannot serve. */
static term *still_read(const sharer *s, term *body)
{
    term_vector arrays = {0};
    FOR_ITEMS (variable, waist_free_variables(body))
        if (table_get(&s->shares, variable))
            terms_add(&arrays, variable);
    return terms_list(&arrays);
}

static term *share_body(facts *known, term *body)
{
    term_vector unshared = {0};
    for (;;) {
        sharer s = {.known = known, .unshared = terms_list(&unshared)};
        term *shared = share_block(&s, body);
        const term *mistakes = still_read(&s, shared);
        terms_add_all(&unshared, mistakes, 0);
        if (mistakes->count)
            continue;
        FOR_ITEMS (note, known->engine->keeps_history ? terms_list(&s.remarks) : mistakes)
            remarks_add(known->engine, (remark_kind)note->items[0]->integer, term_rest(note, 1));
        return launches_are_wanted(known) ? shared : designed(known, shared, 1);
    }
}

/* Every rank runs the whole of a preparer. */
term *shares_of_totals(engine *e, term *program)
{
    facts *outer = e->facts;
    for (int position = 1; position < program->count; position++) {
        term *kernel = program->items[position];
        if (aide_kind_of(kernel) == AIDE_PREPARER)
            continue;
        e->facts = facts_of_kernel(e, kernel);
        term *body = share_body(e->facts, kernel->items[KERNEL_BODY]);
        program = term_with(program, position, term_with(kernel, KERNEL_BODY, body));
    }
    e->facts = outer;
    return program;
}
