#include "cluster/passes.h"

#include "apc/arms.h"
#include "apc/layout.h"
#include "apc/networks.h"
#include "apc/specialise.h"
#include "cluster/backwards.h"
#include "cluster/blocks.h"
#include "cluster/frames.h"
#include "cluster/gathered_terms.h"
#include "cluster/ghosts.h"
#include "cluster/homes.h"
#include "cluster/kept_values.h"
#include "cluster/launches.h"
#include "cluster/numberings.h"
#include "cluster/pinned_totals.h"
#include "cluster/relay.h"
#include "cluster/renumber.h"
#include "cluster/scans.h"
#include "cluster/shares.h"
#include "cluster/stage_axes.h"
#include "cluster/statements.h"
#include "cluster/ways.h"
#include "infer/waist.h"
#include "pe/partial.h"

static void distribute_block(distributor *d, const term *block);

static void distribute_loop(distributor *d, const term *loop)
{
    term *test = distributor_on_copies(d, loop->items[1]);
    distributor inside = distributor_enter(d, loop);
    distribute_block(&inside, term_last(loop));
    distributor_add(d, FORM(W_REPEAT, test, terms_form(W_DO, &inside.statements)));
}

static void distribute_block(distributor *d, const term *block)
{
    FOR_OPERANDS (statement, block) {
        d->reader = statements_target(statement);
        d->guard = statement->head == W_WHEN ? distributor_on_copies(d, statement->items[1]) : NULL;
        if (statement->head == W_REPEAT)
            distribute_loop(d, statement);
        else if (statement->head == W_ADVANCE)
            distributor_add(d, statement);
        else
            ways_add(d, arms_unguarded(statement));
        distributor_forget(d, statements_changed(statement));
    }
}

static term *distribute(engine *e, term *program)
{
    facts *outer = e->facts;
    for (int position = 1; position < program->count; position++) {
        term *kernel = program->items[position], *keeps;
        distributor d = {.known = e->facts = facts_of_kernel(e, kernel)};
        distribute_block(&d, homes_choose(d.known, kernel, &keeps));
        terms_add_all(&d.statements, keeps, 0);
        kernel = term_with(kernel, KERNEL_BODY, terms_form(W_DO, &d.statements));
        program = term_with(program, position, kernel);
    }
    e->facts = outer;
    return program;
}

/* What one rank does by itself, on its processor or its GPU. */
static term *own_design(facts *known, term *statement, const span *rows)
{
    return launches_are_wanted(known) ? launches_design(known, statement, rows)
                                      : specialise_statement(known, statement, rows);
}

static term *shared_design(term *target, term *guard, term *form)
{
    return FORM(W_DESIGN, target, guard, FORM(W_WORK, term_symbol("shared"), form));
}

/* Whether there is anything to do is the same on all ranks, unless it depends on the piece. */
static term *design_spread(facts *known, term *spread)
{
    term *const *item = spread->items;
    span rows = {(int)item[SPREAD_AXIS]->integer, item[SPREAD_FIRST], item[SPREAD_END]};
    term *extent = blocks_extent(waist_fields(item[SPREAD_TARGET])->items[0]);
    known = facts_assume(
        known, FORM(W_AND, FORM(W_LT, rows.first, rows.end), FORM(W_LE, rows.end, extent)));
    if (relay_depth(known, item[SPREAD_STATEMENT], rows.axis)) {
        term *arrays, *relay = relay_design(known, item[SPREAD_STATEMENT], &rows, &arrays);
        return shared_design(arrays, term_integer(1), term_with(spread, SPREAD_STATEMENT, relay));
    }
    term *design = own_design(known, item[SPREAD_STATEMENT], &rows);
    return shared_design(design->items[DESIGN_TARGET], term_integer(1),
                         term_with(spread, SPREAD_STATEMENT, design));
}

static term *design_statement(void *context, term *statement)
{
    facts *known = context;
    switch (statement->head) {
    case W_SPREAD: return design_spread(known, statement);
    case W_GHOSTS:
    case W_REACH: return ghosts_design(known, statement);
    case W_COLLECTIVE:
        return shared_design(statement->items[COLLECTIVE_TARGET], term_integer(1),
                             layout_loads(known, statement));
    case W_WHEN:
        return specialise_guarded(known, statement->items[1],
                                  design_statement(known, statement->items[2]));
    case W_REPEAT:
        return FORM(W_REPEAT, layout_loads(known, statement->items[1]),
                    term_map(statement->items[2], design_statement, known));
    default:
        if (backwards_is_turned(statement))
            diag_bug("a recurrence that has been turned round is not split");
        return own_design(known, statement, NULL);
    }
}

static term *design_block(facts *known, term *block)
{
    return networks_open(term_map(block, design_statement, known));
}

PE_KERNEL_PASS(pin_totals, pinned_totals_pin)
PE_KERNEL_PASS(store_gathered_terms, gathered_terms_store)
PE_KERNEL_PASS(pass_over_parts, stage_axes_pass_over_parts)
PE_KERNEL_PASS(keep_totals_whole, stage_axes_keep_totals_whole)
PE_KERNEL_PASS(release_ghosts, ghosts_release)
PE_KERNEL_PASS(keep_values, kept_values_add)
PE_KERNEL_PASS(store_frames, frames_store)
PE_KERNEL_PASS(turn_recurrences, backwards_turn)
PE_KERNEL_PASS(total_blocks, scans_total_blocks)
PE_KERNEL_PASS(specialise_blocks, design_block)

const pass cluster_passes[] = {
    {"ask-for-numberings", numberings_ask},
    {"note-numberings", numberings_note},
    {"renumber-iterations", renumber_iterations},
    {"pin-totals", pin_totals},
    {"store-gathered-terms", store_gathered_terms},
    {"pass-over-parts", pass_over_parts},
    {"share-totals", shares_of_totals},
    {"keep-totals-whole", keep_totals_whole},
    {"keep-values", keep_values},
    {"store-frames", store_frames},
    {"total-blocks", total_blocks},
    {"turn-recurrences", turn_recurrences},
    {"distribute", distribute},
    {"release-ghosts", release_ghosts},
    {"specialise-blocks", specialise_blocks},
    {0},
};
