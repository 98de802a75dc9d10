#include "apc/passes.h"

#include "apc/abreast.h"
#include "apc/arms.h"
#include "apc/carry.h"
#include "apc/chains.h"
#include "apc/common.h"
#include "apc/contraction.h"
#include "apc/dead.h"
#include "apc/factor.h"
#include "apc/filters.h"
#include "apc/fitting.h"
#include "apc/followers.h"
#include "apc/fuse.h"
#include "apc/hubs.h"
#include "apc/instructions.h"
#include "apc/interleave.h"
#include "apc/invariants.h"
#include "apc/marks.h"
#include "apc/neighbours.h"
#include "apc/outputs.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "apc/revisits.h"
#include "apc/rings.h"
#include "apc/routine.h"
#include "apc/scalars.h"
#include "apc/siblings.h"
#include "apc/specialise.h"
#include "apc/stages.h"
#include "apc/steady.h"
#include "apc/sweeps.h"
#include "apc/tables.h"
#include "apc/totals.h"
#include "pe/partial.h"

PE_KERNEL_PASS(share_loops, common_share_loops)
PE_KERNEL_PASS(hoist_loops, invariants_hoist)
PE_KERNEL_PASS(drop_dead_code, dead_drop)
PE_KERNEL_PASS(name_scalars, scalars_name)
PE_KERNEL_PASS(factor, factor_windows)
PE_KERNEL_PASS(join_sweeps, sweeps_join)
PE_KERNEL_PASS(merge_sibling_loops, abreast_merge)
PE_KERNEL_PASS(leave_bins_unfilled, marks_leave_unfilled)
PE_KERNEL_PASS(merge_siblings, siblings_merge)
PE_KERNEL_PASS(feed_contractions, contraction_feed)
PE_KERNEL_PASS(find_contractions, contraction_mark)
PE_KERNEL_PASS(fuse, fuse_producers)
PE_KERNEL_PASS(store_steady, steady_store_gathers)
PE_KERNEL_PASS(fit_skeletons, fitting_of_skeletons)
PE_KERNEL_PASS(narrow_operands, fitting_of_types)
PE_KERNEL_PASS(merge_stored, siblings_merge_stored)
PE_KERNEL_PASS(tabulate_values, tables_of_values)
PE_KERNEL_PASS(tabulate_columns, tables_of_columns)
PE_KERNEL_PASS(arrange_ragged, neighbours_arrange)
PE_KERNEL_PASS(cut_ragged, hubs_cut_loops)
PE_KERNEL_PASS(merge_totals, totals_merge)
PE_KERNEL_PASS(merge_scans, chains_merge_scans)
PE_KERNEL_PASS(join_filters, filters_join)
PE_KERNEL_PASS(fill_outputs, outputs_fill_directly)
PE_KERNEL_PASS(revisit, revisits_find)
PE_KERNEL_PASS(merge_followers, followers_merge)
PE_KERNEL_PASS(find_rings, rings_find)
PE_KERNEL_PASS(carry, carry_scans)
PE_KERNEL_PASS(partition, partition_loops)
PE_KERNEL_PASS(guard_arms, arms_guard)
PE_KERNEL_PASS(pair_runs, interleave_pairs)
PE_KERNEL_PASS(specialise, specialise_block)

static term *arrange_stages(engine *e, term *program)
{
    program = pe_each_kernel(e, program, stages_arrange);
    REMARK(e, ARRANGED, term_word(W_PROGRAM), program);
    return program;
}

const pass apc_passes[] = {
    {"share-loops", share_loops},
    {"hoist-loops", hoist_loops},
    {"drop-dead-code", drop_dead_code},
    {"name-scalars", name_scalars},
    {"factor-windows", factor},
    {"join-sweeps", join_sweeps},
    {"arrange-stages", arrange_stages},
    {"merge-sibling-loops", merge_sibling_loops},
    {"leave-bins-unfilled", leave_bins_unfilled},
    {"merge-siblings", merge_siblings},
    {"feed-contractions", feed_contractions},
    {"find-contractions", find_contractions},
    {"fuse-producers", fuse},
    {"store-steady-gathers", store_steady},
    {"fit-skeletons", fit_skeletons},
    {"narrow-operands", narrow_operands},
    {"merge-stored-siblings", merge_stored},
    {"tabulate-values", tabulate_values},
    {"tabulate-columns", tabulate_columns},
    {"arrange-ragged-loops", arrange_ragged},
    {"cut-ragged-loops", cut_ragged},
    {"merge-totals", merge_totals},
    {"merge-scans", merge_scans},
    {"join-filters", join_filters},
    {"fill-outputs-directly", fill_outputs},
    {"revisit-changes", revisit},
    {"merge-followers", merge_followers},
    {"find-rings", find_rings},
    {"carry-scans", carry},
    {"partition", partition},
    {"guard-arms", guard_arms},
    {"pair-with-runs", pair_runs},
    {"specialise", specialise},
    {0},
};

/* {captured TERM EXCEPTION...} */
static term *captured(engine *e, term *arguments)
{
    (void)e;
    term *exceptions = term_cons(term_word(W_BIND), term_rest(arguments, 1));
    return routine_captured(LIST(exceptions, arguments->items[0]));
}

static term *instruction_sets(engine *e, term *arguments)
{
    (void)arguments;
    return instructions_in_order(e);
}

const helper apc_helpers[] = {{"captured", 1, ANY_NUMBER, captured},
                              {"contracts?", 1, 1, contraction_helper},
                              {"instruction-sets", 0, 0, instruction_sets},
                              {0}};
