#include "apc/rings.h"

#include "apc/footprint.h"
#include "apc/obstacles.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "apc/rows.h"
#include "apc/tiles.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"

typedef struct {
    int last; /* the position of the statement that ends its group */
    int64_t behind, ahead;
    int64_t rows; /* that it keeps besides those of the latest step */
} member;

/* REMARK_NONE if the loop fills arrays of rows: it has two long axes or more, and no tiles. */
static remark_kind why_not_rows(engine *e, const term *loop)
{
    if (loop->head != W_COLLECT)
        return REMARK_IS_ORDERED;
    const term *over = loop->items[LOOP_OVER];
    if (over->count <= 2 || partition_is_short(e, over->items[1]) ||
        partition_is_short(e, over->items[2]) ||
        backchain_holds(e, QUESTION("too-few-rows", over->items[1]->items[BINDER_END])))
        return REMARK_HAS_NO_ROWS;
    return tiles_are_wanted(e, loop) ? REMARK_IS_TRANSPOSING : REMARK_NONE;
}

static bool may_be_ring(engine *e, const term *statement)
{
    if (statement->head != W_DEFINE)
        return false;
    term *stage = statement->items[DEFINE_TARGET];
    const term *loop = statement->items[DEFINE_VALUE];
    if (!waist_is_loop(loop) || waist_fields(stage)->items[0]->notes->pinned)
        return false;
    remark_kind obstacle = why_not_rows(e, loop);
    if (obstacle)
        REMARK_AS(e, obstacle, stage, loop->items[0]);
    return !obstacle;
}

/* The rows of `stage` that a statement reads, if it goes down rows. */
static reach rows_read(facts *known, const term *reader, term *stage)
{
    if (reader->head != W_DEFINE || why_not_rows(known->engine, reader->items[DEFINE_VALUE]))
        return (reach){0};
    const term *loop = reader->items[DEFINE_VALUE];
    footprint reads = footprint_of(known, loop->items[LOOP_OVER], loop->items[COLLECT_VALUE],
                                   waist_fields(stage));
    return footprint_along(&reads, 0);
}

/* Whether it needs its own row above. It is then in a group, if only by itself. */
static bool slides(const term *statement)
{
    const term *loop = statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : statement;
    return loop->head == W_COLLECT && loop->items[COLLECT_VALUE]->head == W_SLIDE;
}

static int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* What the stage at `at` would need as a ring; it ends its own group if it cannot be one. */
static member as_ring(facts *known, const term *block, const member *members, int at)
{
    const member whole = {.last = at};
    const term *producer = block->items[at];
    term *stage = producer->items[DEFINE_TARGET];
    term *first_reader = NULL;
    member ring = {0};
    int64_t oldest = INT64_MAX; /* the earliest row that is read, counted from the last stage's */
    for (int later = at + 1; later < block->count; later++) {
        term *reader = block->items[later];
        if (!waist_mentions_any(reader, waist_fields(stage)))
            continue;
        reach rows = rows_read(known, reader, stage);
        if (!rows.is_known) {
            obstacles_remark_reader(known, stage, reader, 0);
            return whole;
        }
        first_reader = first_reader ? first_reader : reader->items[DEFINE_TARGET];
        if (ring.last && ring.last != members[later].last) {
            REMARK(known->engine, READ_IN_TWO_PASSES, stage, first_reader,
                   reader->items[DEFINE_TARGET]);
            return whole;
        }
        ring.last = members[later].last;
        ring.behind = greater(ring.behind, members[later].behind - rows.low);
        ring.ahead = greater(ring.ahead, members[later].ahead + rows.high);
        oldest = -greater(-oldest, -(members[later].ahead + rows.low));
    }
    if (!ring.last)
        return whole;
    term *halo = term_integer(ring.behind + ring.ahead);
    if (!backchain_holds(known->engine, QUESTION("ring", halo))) {
        obstacles_remark_halo(known->engine, stage, halo, NULL);
        return whole;
    }
    ring.rows = greater(ring.ahead - oldest, slides(producer));
    return ring;
}

static int64_t longest_step(engine *e, const term *block, const member *members, int last)
{
    int64_t bits = 0;
    for (int at = 1; at < last; at++)
        if (members[at].last == last)
            FOR_ITEMS (ring, waist_fields(block->items[at]->items[DEFINE_TARGET]))
                bits += element_bits(type_element(ring->type)->word);
    const term *step = backchain_which(e, QUESTION("longest-step", term_integer(bits / 8)));
    return step && step->kind == TERM_INTEGER ? step->integer : 1;
}

/* As many rows as any member would compute together. */
static int64_t step_of(facts *known, const term *block, const member *members, int last)
{
    int64_t most = longest_step(known->engine, block, members, last);
    int64_t step = 1;
    for (int at = 1; at <= last && step < most; at++) {
        const term *loop = term_last(block->items[at]);
        if (members[at].last != last || slides(block->items[at]) ||
            rows_axis(known->engine, loop->items[LOOP_OVER]) != 0)
            continue;
        rows_plan plan =
            rows_plan_for(known, loop->items[LOOP_OVER], 0, block->items[at]->items[DEFINE_TARGET],
                          loop->items[COLLECT_VALUE], most);
        step = greater(step, greater(plan.together, plan.band));
    }
    return step;
}

static term *group_ending_at(facts *known, const term *block, const member *members, int last)
{
    int first = 1;
    while (members[first].last != last)
        first++;
    if (first == last && !slides(block->items[last]))
        return block->items[last];
    int64_t step = step_of(known, block, members, last);
    term_vector group = {0};
    terms_add(&group, term_integer(step));
    for (int at = first; at <= last; at++)
        if (members[at].last == last)
            terms_add(&group,
                      FORM(W_MEMBER, block->items[at], term_integer(members[at].behind),
                           term_integer(members[at].ahead), term_integer(members[at].rows + step)));
    return terms_form(W_GROUP, &group);
}

term *rings_find(facts *known, term *block)
{
    member *members = NEW_ARRAY(member, block->count);
    for (int at = block->count - 1; at > 0; at--)
        members[at] = may_be_ring(known->engine, block->items[at])
                          ? as_ring(known, block, members, at)
                          : (member){.last = at};
    term_vector statements = {0};
    for (int at = 1; at < block->count; at++) {
        term *statement = block->items[at];
        if (statement->head == W_REPEAT)
            terms_add(&statements, term_with(statement, 2, rings_find(known, statement->items[2])));
        else if (members[at].last == at)
            terms_add(&statements, group_ending_at(known, block, members, at));
    }
    return terms_form(W_DO, &statements);
}
