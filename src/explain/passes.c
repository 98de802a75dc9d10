#include "apc/clone.h"
#include "apc/describe.h"
#include "apc/instructions.h"
#include "apc/partition.h"
#include "apc/routine.h"
#include "apc/specialise.h"
#include "explain/reading.h"
#include "grid/halos.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"

#include <inttypes.h>
#include <string.h>

static design_axes axes_of(const term *over)
{
    design_axes axes = {0};
    FOR_OPERANDS (binder, over)
        PUSH(axes, ((design_axis){binder->items[BINDER_INDEX], binder->items[BINDER_FIRST],
                                  binder->items[BINDER_END]}));
    return axes;
}

static void add_new_remark(design_remarks *remarks, design_remark made)
{
    for (int k = 0; k < remarks->count; k++)
        if (text_equal(remarks->items[k].reason, made.reason) &&
            text_equal(remarks->items[k].verdict, made.verdict))
            return;
    PUSH(*remarks, made);
}

/* Partitions */

/* The partition takes the routines that were made for it, and the pass keeps the rest. */
static void take_routines(design_partition *p, const design_routines *all, const remark *made,
                          term_table *taken)
{
    for (int k = 0; k < all->count; k++) {
        design_routine routine = all->items[k];
        bool is_new = true;
        for (int own = 0; own < p->routines.count; own++)
            is_new &= p->routines.items[own].name != routine.name;
        if (!is_new ||
            routine.routine->items[ROUTINE_NAME] != made->details->items[0]->items[ROUTINE_NAME] ||
            routine.routine->items[ROUTINE_COMMENT] !=
                made->details->items[0]->items[ROUTINE_COMMENT])
            continue;
        routine.width = made->kind == REMARK_STRIPPED ? (int)made->details->items[1]->integer : 0;
        PUSH(p->routines, routine);
        table_visit(taken, routine.routine);
    }
}

static void add_constraints(design_partition *p, const design_pass *pass, const term *partition)
{
    for (int k = 0; k < pass->constraints.count; k++)
        if (text_equal(pass->constraints.items[k].kind, "slices") &&
            clone_constraint(partition, W_SLICES))
            PUSH(p->constraints, pass->constraints.items[k]);
    term_table sets = {0};
    for (int k = 0; k < p->routines.count; k++) {
        const design_routine *routine = &p->routines.items[k];
        if (routine->width && table_visit(&sets, term_string(routine->target)))
            PUSH(p->constraints,
                 ((design_constraint){"strips",
                                      text_format("%s: %d at a time, in %s", routine->target,
                                                  routine->width, routine->lanes)}));
    }
}

static design_partition partition_of(design_reader *r, const design_fill *fill, design_pass *pass,
                                     const term *partition, term_table *taken)
{
    term *over = partition->items[PARTITION_OVER];
    facts *known = facts_assume(r->known, partition_guard(r->known, fill->target, fill->over));
    design_partition p = {.name = partition->items[PARTITION_NAME]->text,
                          .kind = partition->items[PARTITION_KIND]->text,
                          .is_main = !backchain_holds(
                              r->engine, QUESTION("lightweight", partition->items[PARTITION_KIND])),
                          .axes = axes_of(over),
                          .condition = describe_conditions(known, fill->over, over),
                          .has_clone = !clone_constraint(partition, W_GENERAL)};
    remark_vector made = remarks_on(r->engine, partition);
    for (int k = 0; k < made.count; k++) {
        take_routines(&p, &pass->routines, &made.items[k], taken);
        if (made.items[k].kind == REMARK_CLONED)
            p.body = made.items[k].details->items[1];
    }
    add_constraints(&p, pass, partition);
    return p;
}

/* Remarks on vectors */

static bool goes_by_lanes(const design_partition *p, const term *set, const term *value)
{
    for (int k = 0; k < p->routines.count; k++)
        if (text_equal(p->routines.items[k].target, set->text) &&
            (!value || design_has_lanes(p->routines.items[k].routine, value->origin)))
            return true;
    return false;
}

/* The vectoriser tries several designs, so a remark counts only if the routine bears it out. */
static design_remarks remarks_for_set(const design_reader *r, const design_loop *loop,
                                      const design_partition *p, term *partition, term *set)
{
    design_remarks found = {0};
    const source_position *where = loop->stages.items[0]->where;
    const term *subject = LIST(partition, set);
    if (!goes_by_lanes(p, set, NULL)) {
        remark refusal = design_latest(r, subject, TOPIC_VECTORS);
        if (refusal.kind)
            PUSH(found, design_worded(r, refusal, where));
        return found;
    }
    remark_vector all = remarks_on(r->engine, subject);
    for (int k = 0; k < all.count; k++) {
        remark made = all.items[k];
        const term *value = design_topic(made.kind) == TOPIC_LANES ? made.details->items[0] : NULL;
        if (value && goes_by_lanes(p, set, value))
            add_new_remark(
                &found,
                design_worded(r, made, design_in_spec(value->origin) ? value->origin : where));
    }
    return found;
}

static bool has_reason(const design_remarks *remarks, const design_remark *wanted)
{
    for (int k = 0; k < remarks->count; k++)
        if (text_equal(remarks->items[k].reason, wanted->reason))
            return true;
    return false;
}

/* A remark names its instruction sets, unless it holds for all. */
static void add_vector_remarks(const design_reader *r, design_loop *loop, const design_partition *p,
                               term *partition)
{
    const term *strips = clone_constraint(partition, W_STRIPS);
    const term *sets = strips && p->is_main ? term_rest(strips, 1) : term_list(NULL, 0);
    design_remarks *each = NEW_ARRAY(design_remarks, sets->count);
    for (int at = 0; at < sets->count; at++)
        each[at] = remarks_for_set(r, loop, p, partition, sets->items[at]);
    for (int at = 0; at < sets->count; at++)
        for (int k = 0; k < each[at].count; k++) {
            design_remark made = each[at].items[k];
            text_buffer names = {0};
            int count = 0;
            for (int other = 0; other < sets->count; other++)
                if (has_reason(&each[other], &made))
                    text_add_format(&names, "%s%s", count++ ? ", " : "", sets->items[other]->text);
            if (count < sets->count)
                made.verdict = text_format("%s with %s", made.verdict, text_of(&names));
            add_new_remark(&loop->remarks, made);
        }
}

/* Loops */

/* A scatter's stage has two passes, of which the first fills it with its start. */
static term *subject_of(const design_fill *fill)
{
    term *loop = term_last(fill->statement);
    bool is_written = loop->head == W_SCATTER || loop->head == W_FILTER;
    return is_written ? loop : waist_fields(fill->target)->items[0];
}

static design_tiling *tiling_of(const design_reader *r, const design_fill *fill)
{
    const term *details = remarks_latest(r->engine, REMARK_COVERED, subject_of(fill));
    if (!details || !fill->over)
        return NULL;
    term *const *items = details->items;
    facts *known = facts_assume(r->known, partition_guard(r->known, fill->target, fill->over));
    design_tiling *tiling = NEW(design_tiling);
    *tiling = (design_tiling){.centre = axes_of(items[0]),
                              .condition = describe_conditions(known, fill->over, items[0]),
                              .body = items[1],
                              .tile = items[2],
                              .patch = items[3],
                              .behind = items[4],
                              .region = items[5]};
    return tiling;
}

static design_loop *loop_of(design_reader *r, const design_fill *fill, design_pass *pass,
                            term_table *taken)
{
    design_loop *loop = NEW(design_loop);
    FOR_ITEMS (target, waist_fields(fill->target)) {
        design_stage *stage = design_stage_of(r, target);
        stage->loop = loop;
        PUSH(loop->stages, stage);
    }
    loop->name = design_names(&loop->stages);
    loop->pass = pass;
    loop->axes = axes_of(fill->over ? fill->over : term_list(NULL, 0));
    loop->body = fill->value;
    loop->tiling = tiling_of(r, fill);
    remark refusal = design_latest(r, subject_of(fill), TOPIC_VECTORS);
    if (refusal.kind && r->kernel->sets->count)
        PUSH(loop->remarks, design_worded(r, refusal, loop->stages.items[0]->where));
    if (fill->statement->head != W_NEST)
        return loop;
    FOR_ITEMS_FROM (partition, fill->statement, NEST_PARTITIONS) {
        design_partition p = partition_of(r, fill, pass, partition, taken);
        add_vector_remarks(r, loop, &p, partition);
        PUSH(loop->partitions, p);
    }
    design_add_components(r, loop);
    return loop;
}

/* Passes */

static void add_constraint(const design_reader *r, design_pass *pass, const term *subject,
                           remark_topic topic)
{
    remark made = design_latest(r, subject, topic);
    if (!made.kind)
        return;
    design_remark worded = design_worded(r, made, NULL);
    PUSH(pass->constraints, ((design_constraint){worded.verdict, worded.reason}));
}

/* A kernel's comment is "STAGE: SENTENCE. MORE". Which of several is launched depends on sizes. */
static void add_launches(design_pass *pass, const char *stage)
{
    for (int k = 0; k < pass->routines.count; k++) {
        const design_routine *routine = &pass->routines.items[k];
        if (routine->routine->items[ROUTINE_TARGET]->head != W_GRID)
            continue;
        const char *text = routine->comment + strlen(stage) + strlen(": ");
        text = text_format("%s%.*s", pass->constraints.count ? "or, at some sizes, " : "",
                           (int)strcspn(text, "."), text);
        PUSH(pass->constraints, ((design_constraint){"launch", text}));
    }
}

static const char *method_of(const design_pass *pass, const char *otherwise)
{
    text_buffer text = {0};
    for (int k = 0; k < pass->constraints.count; k++)
        text_add_format(&text, "%s%s", k ? "; " : "", pass->constraints.items[k].text);
    return text.length ? text_of(&text) : otherwise;
}

static bool is_sliced(const term *made)
{
    FOR_ITEMS_FROM (work, made, made->head == W_DESIGN ? DESIGN_WORK : made->count)
        if (term_last(work)->head == W_SLICES)
            return true;
    return false;
}

static void add_stages(const design_reader *r, design_stages *stages, const term *variables)
{
    FOR_ITEMS (variable, variables) {
        design_stage *stage = design_stage_of(r, variable);
        if (stage)
            PUSH(*stages, stage);
    }
}

/* A reduction of one trip at most is only a guarded read. */
static bool has_loop(facts *known, term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return false;
    FOR_ITEMS_FROM (binder, t, t->head == W_OVER ? 1 : t->count)
        if (!partition_is_thin(known, binder))
            return true;
    FOR_ITEMS (item, t)
        if (has_loop(known, item, seen))
            return true;
    return false;
}

/* A scatter's first pass only copies its start. */
static void note_pattern(const design_reader *r, design_pass *pass, const design_fills *fills)
{
    for (const design_fill *fill = fills->items; fill < fills->items + fills->count; fill++) {
        add_stages(r, &pass->reads, waist_free_variables(fill->statement));
        add_stages(r, &pass->writes, waist_fields(fill->target));
    }
    const design_fill *last = &fills->items[fills->count - 1];
    const char *kind = design_stage_of(r, waist_fields(last->target)->items[0])->kind;
    bool is_start = text_equal(kind, "scatter") && !waist_holds(last->statement, W_SCATTER);
    pass->pattern = *kind && !is_start ? kind : "map";
    pass->has_reductions = last->value && has_loop(r->known, last->value, &(term_table){0});
}

static design_pass *pass_of(design_reader *r, const design_fills *fills, term *made)
{
    const design_fill *last = &fills->items[fills->count - 1];
    const term *subject = subject_of(last);
    design_pass *pass = NEW(design_pass);
    pass->number = ++r->pass_count;
    note_pattern(r, pass, fills);
    pass->routines = design_routines_of(r, made);
    for (remark_topic topic = TOPIC_ORDER; topic <= TOPIC_SLICES; topic++)
        add_constraint(r, pass, subject, topic);
    add_launches(pass, waist_fields(last->target)->items[0]->text);
    pass->method = method_of(pass, "");
    bool hands_out_jobs = r->kernel->has_threads && term_last(last->statement)->head == W_SKELETAL;
    pass->has_threads = is_sliced(made) || hands_out_jobs || r->kernel->is_on_device;

    term_table taken = {0};
    for (int k = 0; k < fills->count; k++) {
        design_loop *loop = loop_of(r, &fills->items[k], pass, &taken);
        PUSH(pass->loops, loop);
    }
    design_routines all = pass->routines;
    pass->routines = (design_routines){0};
    for (int k = 0; k < all.count; k++)
        if (!table_get(&taken, all.items[k].routine))
            PUSH(pass->routines, all.items[k]);

    remark refusal = design_latest(r, subject, TOPIC_THREADS);
    if (refusal.kind && r->kernel->has_threads && !is_sliced(made))
        PUSH(pass->remarks,
             design_worded(r, refusal,
                           design_stage_of(r, waist_fields(last->target)->items[0])->where));
    return pass;
}

static void note_guard(const design_reader *r, design_pass *pass, term *test)
{
    add_stages(r, &pass->reads, waist_free_variables(test));
    PUSH(pass->constraints,
         ((design_constraint){"guard", text_format("only if %s", design_formula(test))}));
    pass->method = method_of(pass, "");
}

static design_passes passes_of(design_reader *r, const term *planned, const term *specialised);

static design_pass *iterate_of(design_reader *r, const term *repeat, const term *specialised)
{
    const term *planned = term_last(repeat);
    design_pass *pass = NEW(design_pass);
    pass->pattern = "iterate";
    if (r->kernel->cluster)
        table_put(&r->kernel->cluster->iterates, repeat, pass);
    add_stages(r, &pass->reads, waist_free_variables(repeat->items[1]));
    pass->steps = passes_of(r, planned, specialised);
    term *first = NULL;
    FOR_OPERANDS (statement, planned)
        FOR_ITEMS_FROM (pair, statement, statement->head == W_ADVANCE ? 1 : statement->count) {
            design_stage *state = design_stage_of(r, pair->items[0]);
            first = first ? first : pair->items[0];
            add_stages(r, &pass->writes, LIST(pair->items[0]));
            if (state && (state->is_named || state->extents->count)) {
                PUSH(pass->states, state);
                PUSH(pass->nexts, design_stage_of(r, pair->items[1]));
            }
        }
    for (int k = 0; k < pass->writes.count; k++)
        PUSH(pass->reads, pass->writes.items[k]);
    if (first) {
        add_constraint(r, pass, first, TOPIC_SWEEPS);
        remark refusal = design_latest(r, first, TOPIC_ONE_SWEEP);
        if (refusal.kind && pass->states.count)
            PUSH(pass->remarks, design_worded(r, refusal, pass->states.items[0]->where));
    }
    pass->method = method_of(pass, "");
    return pass;
}

/* An array that has no elements makes no pass. A number makes one if it takes a loop; or, with a
   GPU, if it takes a launch. */
static bool is_pass(const design_reader *r, const design_fill *last, const term *made)
{
    if (made->head == W_DESIGN && made->count == DESIGN_WORK)
        return false;
    bool is_number = last->value && !type_rank(waist_fields(last->target)->items[0]);
    if (made->head == W_DESIGN && (r->kernel->is_on_device || !is_number))
        return true;
    return is_number && !r->kernel->is_on_device &&
           has_loop(r->known, last->value, &(term_table){0});
}

/* On a cluster, the design for a rank's own rows ends a %spread, and whatever stands around it. */
static term *design_for_block(term *made)
{
    bool has_work = made->head == W_DESIGN && made->count > DESIGN_WORK;
    term *inside = has_work ? term_last(term_last(made)) : made;
    if (inside->head != W_SPREAD)
        return made;
    while (inside->count && inside->head != W_DESIGN)
        inside = term_last(inside);
    return inside->head == W_DESIGN ? inside : made;
}

static design_passes passes_of(design_reader *r, const term *planned, const term *specialised)
{
    design_passes passes = {0};
    const term *ordered = remarks_latest(r->engine, REMARK_ORDERED, planned);
    for (int k = 0; k + 1 < planned->count; k++) {
        term *const *place = ordered ? ordered->items[0]->items[k]->items : NULL;
        int at = place ? (int)place[0]->integer : k + 1;
        term *made = design_for_block(specialised->items[at]);
        design_fills fills = design_fills_of(planned->items[at]);
        design_pass *pass = made->head == W_REPEAT
                                ? iterate_of(r, planned->items[at], term_last(made))
                            : fills.count && is_pass(r, &fills.items[fills.count - 1], made)
                                ? pass_of(r, &fills, made)
                                : NULL;
        if (!pass)
            continue;
        if (planned->items[at]->head == W_WHEN)
            note_guard(r, pass, planned->items[at]->items[1]);
        pass->team = place ? (int)place[1]->integer : 0;
        pass->task = place ? (int)place[2]->integer : 0;
        PUSH(passes, pass);
    }
    return passes;
}

static void add_packs_remarks(design_reader *r)
{
    FOR_ITEMS (made, terms_list(&r->engine->remarks))
        if (term_equal(made->items[0], r->planned->items[KERNEL_NAME]))
            PUSH(r->kernel->remarks, ((design_remark){made->items[1]->text, made->items[2]->text,
                                                      NULL, design_in_spec(made->origin)}));
}

void design_read_passes(design_reader *r)
{
    add_packs_remarks(r);
    r->kernel->passes =
        passes_of(r, r->planned->items[KERNEL_BODY], r->specialised->items[KERNEL_BODY]);
}
