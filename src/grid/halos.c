#include "grid/halos.h"

#include "apc/footprint.h"
#include "apc/obstacles.h"
#include "apc/remarks.h"
#include "grid/cover.h"
#include "grid/trees.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"

/* How far beyond the tile a stage is needed. */
typedef struct {
    int64_t behind[SIDES], ahead[SIDES];
} halo;

typedef struct {
    term *statement;
    halo halo;
    bool is_crossed;
} member;

/* Its members are in reverse, so the first is the stage that is stored. */
typedef struct {
    facts *known;
    box box;
    VECTOR(member) members;
} group;

static term *targets_of(const term *statement)
{
    return waist_fields(statement->items[DEFINE_TARGET]);
}

static term *over_of(const term *statement)
{
    return statement->items[DEFINE_VALUE]->items[LOOP_OVER];
}

static term *value_of(const term *statement)
{
    return statement->items[DEFINE_VALUE]->items[COLLECT_VALUE];
}

static int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int64_t rounded_up(int64_t x, int64_t unit)
{
    return (x + unit - 1) / unit * unit;
}

/* Plans */

typedef struct {
    word type;
    int64_t length;
    int last_reader; /* a member's position, so it falls as time goes on */
} room;

typedef struct {
    term *form;
    int64_t bytes; /* of shared memory */
    VECTOR(room) rooms;
} plan;

static term *residents_of(const group *g)
{
    term_vector arrays = {0};
    for (int at = 1; at < g->members.count; at++)
        terms_add_all(&arrays, targets_of(g->members.items[at].statement), 0);
    return terms_list(&arrays);
}

static term *room_for(plan *p, const group *g, int position, term *array, int64_t length)
{
    room wanted = {type_element(array->type)->word, length, 0};
    while (wanted.last_reader < position &&
           !waist_mentions(value_of(g->members.items[wanted.last_reader].statement), array))
        wanted.last_reader++;
    int at = 0;
    while (at < p->rooms.count &&
           (p->rooms.items[at].type != wanted.type || p->rooms.items[at].last_reader <= position))
        at++;
    if (at == p->rooms.count)
        PUSH(p->rooms, (room){0});
    wanted.length = greater(length, p->rooms.items[at].length);
    p->bytes += (wanted.length - p->rooms.items[at].length) * element_bits(wanted.type) / 8;
    p->rooms.items[at] = wanted;
    return term_integer(at);
}

static int64_t run_of(const group *g, int position)
{
    const term *statement = g->members.items[position].statement;
    return cover_run(g->known->engine, statement->items[DEFINE_VALUE],
                     statement->items[DEFINE_TARGET], residents_of(g));
}

/* A stage that reads only global memory gets a halo of whole runs, which keeps them aligned. */
static term *planned_member(plan *p, const group *g, int position, const term *shape)
{
    const member *m = &g->members.items[position];
    int64_t rows = shape->items[m->is_crossed ? COLUMNS : ROWS]->integer;
    int64_t columns = shape->items[m->is_crossed ? ROWS : COLUMNS]->integer;
    int64_t run = run_of(g, position);
    while (columns % run)
        run--;
    halo h = m->halo;
    if (!waist_mentions_any(value_of(m->statement), residents_of(g))) {
        h.behind[COLUMNS] = rounded_up(h.behind[COLUMNS], run);
        h.ahead[COLUMNS] = rounded_up(h.ahead[COLUMNS], run);
    }
    region r = {
        {h.behind[ROWS], h.behind[COLUMNS]},
        {h.behind[ROWS] + rows + h.ahead[ROWS], h.behind[COLUMNS] + columns + h.ahead[COLUMNS]},
        m->is_crossed};
    while (r.size[COLUMNS] % run || columns % run)
        run--;
    term_vector rooms = {0};
    int64_t length = cover_area(&r) * box_channel_count(g->box, over_of(m->statement));
    for (int field = 0; position && field < targets_of(m->statement)->count; field++)
        terms_add(&rooms, room_for(p, g, position, targets_of(m->statement)->items[field], length));
    return FORM(W_MEMBER, m->statement, term_integer(run),
                FORM(W_LIST, term_integer(r.behind[ROWS]), term_integer(r.behind[COLUMNS]),
                     term_integer(r.size[ROWS]), term_integer(r.size[COLUMNS]),
                     term_integer(r.is_crossed)),
                terms_form(W_LIST, &rooms));
}

static bool is_shape(const term *shape)
{
    return shape->count == SIDES && shape->items[ROWS]->kind == TERM_INTEGER &&
           shape->items[COLUMNS]->kind == TERM_INTEGER && shape->items[ROWS]->integer > 0 &&
           shape->items[COLUMNS]->integer > 0;
}

/* The %tiles with the first shape that leaves room for the members; NULL if none does. */
static term *planned(const group *g)
{
    engine *e = g->known->engine;
    const term *last = g->members.items[0].statement;
    term *question = QUESTION(
        "tile-shape", term_symbol(g->box.axes[ROWS] < 0 ? "line" : "picture"),
        g->members.count > 1 ? term_symbol("fused") : cover_kind(e, over_of(last), value_of(last)),
        term_integer(run_of(g, 0)), term_variable("shape", VARIABLE_UNKNOWN, NULL));
    FOR_ITEMS (answer, backchain_all(e, question)) {
        const term *shape = term_last(answer);
        if (!is_shape(shape) || (g->box.axes[ROWS] < 0 && shape->items[ROWS]->integer > 1))
            diag_fail(NULL, "a pack's tile-shape must be (ROWS COLUMNS), with one row for a line");
        plan p = {0};
        term_vector items = {0};
        terms_add_all(&items, shape, 0);
        for (int position = g->members.count - 1; position >= 0; position--)
            terms_add(&items, planned_member(&p, g, position, shape));
        if (p.bytes <= backchain_number(e, "shared-bytes"))
            return terms_form(W_TILES, &items);
    }
    if (g->members.count == 1)
        diag_fail(NULL, "the packs' domain logic gives a loop no tile-shape");
    return NULL;
}

/* Joining */

static bool has_box(const group *g, const term *over)
{
    box b = over->count > 1 ? box_of(g->known->engine, over, 0) : (box){-1, {-1, -1}};
    return b.planes == g->box.planes && b.axes[COLUMNS] == g->box.axes[COLUMNS];
}

static void remark_reader(const group *g, const member *m, const member *reader, int axis, reach r)
{
    term *stage = m->statement->items[DEFINE_TARGET];
    if (r.is_known)
        REMARK(g->known->engine, READER_CROSSES_PLANES, stage,
               reader->statement->items[DEFINE_TARGET]);
    else
        obstacles_remark_reader(g->known, stage, reader->statement, axis);
}

/* Widens the halo of `m` to what `reader` needs of `arrays`, if that lies near its own elements.
   `*taps` gains how many elements it may read for one of those. */
static bool add_reader(const group *g, member *m, const member *reader, const term *arrays,
                       int64_t *taps)
{
    bool turns = m->is_crossed != reader->is_crossed;
    term *value = value_of(reader->statement), *over = over_of(reader->statement);
    int columns = g->box.axes[COLUMNS];
    if (turns)
        over = term_with(term_with(over, columns, over->items[columns + 1]), columns + 1,
                         over->items[columns]);
    footprint reads = footprint_of(g->known, over, value, arrays);
    int64_t area = 1;
    for (int axis = 0; reads.count && axis <= columns; axis++) {
        reach r = footprint_along(&reads, axis);
        if (!r.is_known || (axis < g->box.planes && r.low < r.high)) {
            if (!turns)
                remark_reader(g, m, reader, axis, r);
            return false;
        }
        if (axis < g->box.planes)
            continue;
        int side = axis == columns ? COLUMNS : ROWS, own = turns ? ROWS + COLUMNS - side : side;
        m->halo.behind[side] = greater(m->halo.behind[side], reader->halo.behind[own] - r.low);
        m->halo.ahead[side] = greater(m->halo.ahead[side], reader->halo.ahead[own] + r.high);
        area *= r.high - r.low + 1;
    }
    *taps += !reads.count                                          ? 0
             : reads.count < area && !waist_holds(value, W_REDUCE) ? reads.count
                                                                   : area;
    return true;
}

/* Adds the statement if the packs agree to its halo, and there is room. */
static bool join_as(group *g, member m, const char *question)
{
    engine *e = g->known->engine;
    term *stage = m.statement->items[DEFINE_TARGET];
    int64_t taps = 0;
    for (int at = 0; at < g->members.count; at++)
        if (!add_reader(g, &m, &g->members.items[at], targets_of(m.statement), &taps))
            return false;
    term *rows = term_integer(m.halo.behind[ROWS] + m.halo.ahead[ROWS]);
    term *columns = term_integer(m.halo.behind[COLUMNS] + m.halo.ahead[COLUMNS]);
    if (!backchain_holds(e, QUESTION(question, rows, columns, term_integer(taps),
                                     term_symbol(m.is_crossed ? "crossed" : "along")))) {
        obstacles_remark_halo(e, stage, rows, columns);
        return false;
    }
    PUSH(g->members, m);
    bool fits = planned(g) != NULL;
    g->members.count -= !fits;
    if (!fits)
        REMARK(e, TILE_IS_FULL, stage, term_integer(backchain_number(e, "shared-bytes")));
    return fits;
}

static bool join(group *g, term *statement, const char *question)
{
    return join_as(g, (member){.statement = statement}, question) ||
           (g->box.axes[ROWS] >= 0 &&
            join_as(g, (member){.statement = statement, .is_crossed = true}, question));
}

static bool join_as_stage(group *g, term *statement)
{
    if (has_box(g, over_of(statement)))
        return join(g, statement, "kept-in-tile");
    REMARK(g->known->engine, READER_HAS_OTHER_AXES, statement->items[DEFINE_TARGET],
           g->members.items[0].statement->items[DEFINE_TARGET]);
    return false;
}

static void join_as_copy(group *g, term *array)
{
    term *over = waist_over(type_shape(array));
    term *copy = term_variable(text_format("%s-tile", array->text), VARIABLE_VALUE, array->type);
    copy->notes->bounds = array->notes->bounds;
    group with_copy = {g->known, g->box, {0}};
    for (int at = 0; at < g->members.count; at++) {
        member reader = g->members.items[at];
        reader.statement = waist_replace(reader.statement, LIST(array), LIST(copy));
        PUSH(with_copy.members, reader);
    }
    term *loop = FORM(W_COLLECT, over, waist_get(array, waist_binders(over, BINDER_INDEX)));
    if (has_box(g, over) && join(&with_copy, FORM(W_DEFINE, copy, loop), "copied-to-tile"))
        *g = with_copy;
}

static term *finished(group *g)
{
    term_vector values = {0};
    for (int at = 0; at < g->members.count; at++)
        terms_add(&values, g->members.items[at].statement->items[DEFINE_VALUE]);
    /* A tile's copy might need rows that a rank does not hold. */
    FOR_ITEMS (variable, waist_free_variables(terms_list(&values)))
        if (type_rank(variable) > 0 && !variable->notes->held &&
            term_find(residents_of(g), variable) < 0)
            join_as_copy(g, variable);
    return planned(g);
}

static group *new_group(facts *known, term *statement)
{
    group *g = NEW(group);
    *g = (group){known, box_of(known->engine, over_of(statement), 0), {0}};
    PUSH(g->members, (member){.statement = statement});
    return g;
}

term *halos_alone(facts *known, term *statement)
{
    return finished(new_group(known, statement));
}

/* The pass */

static bool goes_by_tiles(facts *known, const term *statement)
{
    if (statement->head != W_DEFINE || !waist_is_loop(statement->items[DEFINE_VALUE]))
        return false;
    const term *loop = statement->items[DEFINE_VALUE];
    if (loop->head == W_COLLECT && !trees_are_wanted(known, loop))
        return true;
    if (!targets_of(statement)->items[0]->notes->pinned)
        REMARK_AS(known->engine, loop->head == W_COLLECT ? REMARK_IS_BY_TREES : REMARK_IS_ORDERED,
                  statement->items[DEFINE_TARGET], loop->items[0]);
    return false;
}

/* The group that holds every reader of the stage at `at`; or NULL. */
static group *only_reader(facts *known, const term *block, group *const *groups, int at)
{
    term *stage = block->items[at]->items[DEFINE_TARGET];
    const term *arrays = waist_fields(stage);
    int first = 0;
    FOR_ITEMS (array, arrays)
        if (array->notes->pinned)
            return NULL;
    for (int later = at + 1; later < block->count; later++) {
        if (!waist_mentions_any(block->items[later], arrays))
            continue;
        if (!groups[later]) {
            obstacles_remark_reader(known, stage, block->items[later], 0);
            return NULL;
        }
        first = first ? first : later;
        if (groups[first] != groups[later]) {
            REMARK(known->engine, READ_IN_TWO_PASSES, stage,
                   block->items[first]->items[DEFINE_TARGET],
                   block->items[later]->items[DEFINE_TARGET]);
            return NULL;
        }
    }
    return first ? groups[first] : NULL;
}

term *halos_find(facts *known, term *block)
{
    group **groups = NEW_ARRAY(group *, block->count);
    for (int at = block->count - 1; at > 0; at--) {
        term *statement = block->items[at];
        if (!goes_by_tiles(known, statement))
            continue;
        group *reader = only_reader(known, block, groups, at);
        groups[at] =
            reader && join_as_stage(reader, statement) ? reader : new_group(known, statement);
    }
    term_vector statements = {0};
    for (int at = 1; at < block->count; at++) {
        term *statement = block->items[at];
        if (statement->head == W_REPEAT)
            terms_add(&statements, term_with(statement, 2, halos_find(known, statement->items[2])));
        else if (!groups[at])
            terms_add(&statements, statement);
        else if (groups[at]->members.items[0].statement == statement)
            terms_add(&statements, finished(groups[at]));
    }
    return terms_form(W_DO, &statements);
}
