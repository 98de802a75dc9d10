#include "grid/passes.h"

#include "apc/filters.h"
#include "apc/layout.h"
#include "apc/networks.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "grid/bins.h"
#include "grid/halos.h"
#include "grid/ordered.h"
#include "grid/placement.h"
#include "grid/scans.h"
#include "grid/splits.h"
#include "grid/stencils.h"
#include "grid/trees.h"
#include "infer/waist.h"
#include "pe/partial.h"

static term *by_trees(facts *known, term *definition, const span *rows)
{
    term *loop = definition->items[DEFINE_VALUE];
    term *test = trees_are_worth(known, loop);
    term *trees = trees_launch(known, definition->items[DEFINE_TARGET], loop, rows);
    if (term_is_integer(test, 1))
        return trees;
    return FORM(W_WHEN, test, trees, stencils_launch(known, halos_alone(known, definition), rows));
}

/* For a loop that fills an array with elements. */
static term *launches_of(facts *known, term *statement, const span *rows)
{
    if (statement->head == W_TILES)
        return stencils_launch(known, statement, rows);
    term *target = statement->items[DEFINE_TARGET], *loop = statement->items[DEFINE_VALUE];
    if (loop->head == W_SCAN && waist_combiner(loop->items[SCAN_COMBINE]) == W_ADD &&
        term_is_integer(loop->items[SCAN_VALUE], 0)) /* as when a filter keeps nothing */
        loop = FORM(W_COLLECT, loop->items[LOOP_OVER], term_integer(0));
    if (loop->head == W_COLLECT)
        return by_trees(known, term_with(statement, DEFINE_VALUE, loop), rows);
    term *test = loop->head == W_SCAN ? scans_are_worth(known, loop) : term_integer(0);
    if (test->kind == TERM_INTEGER)
        return test->integer ? scans_launch(known, target, loop, rows)
                             : ordered_recurrence(known, target, loop, rows);
    return FORM(W_WHEN, test, scans_launch(known, target, loop, rows),
                ordered_recurrence(known, target, loop, rows));
}

static term *design_of(term *target, term *guard, term *launches)
{
    return FORM(W_DESIGN, target, guard, FORM(W_WORK, term_symbol("launches"), launches));
}

term *grid_design(facts *known, term *statement, const span *rows)
{
    const term *definition =
        statement->head == W_TILES ? term_last(statement)->items[TILED_STATEMENT] : statement;
    if (definition->head != W_DEFINE)
        return statement;
    term *target = definition->items[DEFINE_TARGET], *loop = definition->items[DEFINE_VALUE];
    if (!waist_is_loop(loop) || loop->head == W_REDUCE)
        return FORM(W_DEFINE, target, layout_loads(known, loop));
    if (loop->head == W_SCATTER || loop->head == W_FILTER) {
        term *bins = loop->head == W_SCATTER ? bins_launch(known, target, loop) : NULL;
        if (!bins && !(loop->head == W_FILTER && filters_has_blocks(loop)))
            REMARK_AS(known->engine, loop->head == W_FILTER ? REMARK_KEEPS_ORDER : REMARK_NO_ATOMIC,
                      loop);
        return design_of(target, term_integer(1),
                         bins ? bins : ordered_writes(known, target, loop));
    }
    term *guard = partition_guard(known, target, loop->items[LOOP_OVER]);
    if (term_is_integer(guard, 0))
        return FORM(W_DESIGN, target, guard);
    return design_of(target, guard, launches_of(facts_assume(known, guard), statement, rows));
}

static term *design_statement(void *context, term *statement)
{
    facts *known = context;
    if (statement->head == W_REPEAT)
        return FORM(W_REPEAT, layout_loads(known, statement->items[1]),
                    term_map(statement->items[2], design_statement, known));
    return grid_design(known, statement, NULL);
}

static term *design_kernels(facts *known, term *block)
{
    return networks_open(term_map(block, design_statement, known));
}

PE_KERNEL_PASS(split, splits_of_reductions)
PE_KERNEL_PASS(place, placement_of_scalars)
PE_KERNEL_PASS(find_tiles, halos_find)
PE_KERNEL_PASS(design, design_kernels)

const pass grid_passes[] = {
    {"split-reductions", split},
    {"place-scalars", place},
    {"find-tiles", find_tiles},
    {"design-kernels", design},
    {0},
};
