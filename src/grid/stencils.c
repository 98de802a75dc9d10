#include "grid/stencils.h"

#include "apc/partition.h"
#include "apc/routine.h"
#include "grid/cover.h"
#include "grid/halos.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

static cover_job job_of(const term *member)
{
    const term *statement = member->items[TILED_STATEMENT];
    const term *loop = statement->items[DEFINE_VALUE];
    term *const *region = member->items[TILED_REGION]->items;
    return (cover_job){.name = kernel_stage_name(statement->items[DEFINE_TARGET]),
                       .over = loop->items[LOOP_OVER],
                       .value = loop->items[COLLECT_VALUE],
                       .region = {{region[1]->integer, region[2]->integer},
                                  {region[3]->integer, region[4]->integer},
                                  region[5]->integer},
                       .run = member->items[TILED_RUN]->integer,
                       .target = statement->items[DEFINE_TARGET]};
}

/* Each stage has a variable of its own for its tile, which knows its range. `rooms` gets the one
   that is declared for each of `tiles`: the longest of those that share it. */
static void add_residents(tiling *t, const term *group, term_vector *tiles, term_vector *rooms)
{
    term_table longest = {0};
    term_vector numbers = {0};
    FOR_ITEMS_FROM (member, term_list(group->items, group->count - 1), TILES_MEMBERS) {
        cover_job job = job_of(member);
        int64_t length = cover_area(&job.region) * box_channel_count(t->box, job.over);
        const term *arrays = waist_fields(job.target);
        for (int field = 0; field < arrays->count; field++) {
            term *array = arrays->items[field];
            term *number = member->items[TILED_ROOMS]->items[field + 1];
            resident *r = table_put(&t->residents, array, NEW(resident));
            *r = (resident){kernel_tile(array->text, type_element(array->type)->word,
                                        length > 0 ? length : 1, array->notes->bounds),
                            job.over, job.region};
            term *earlier = table_get(&longest, number);
            if (!earlier || type_shape(earlier)->items[0]->integer < length)
                table_put(&longest, number, r->tile);
            terms_add(tiles, r->tile);
            terms_add(&numbers, number);
        }
    }
    FOR_ITEMS (number, terms_list(&numbers)) {
        term *room = table_get(&longest, number);
        if (!terms_have(rooms, room))
            kernel_share(t->kernel, room);
        terms_add(rooms, room);
    }
}

/* A stage may have fewer planes than the last one, or not be needed at all. */
static term *member_statement(const tiling *t, const cover_job *job)
{
    facts *known = t->kernel->head.known;
    term *guard = partition_guard(known, job->target, job->over);
    for (int axis = 0; axis < t->box.planes; axis++)
        guard =
            FORM(W_AND, guard,
                 FORM(W_LT, t->planes->items[axis], job->over->items[axis + 1]->items[BINDER_END]));
    guard = pe_simplify(known, guard);
    if (term_is_integer(guard, 0))
        return LIST(term_word(W_DO));
    return routine_when(guard,
                        FORM(W_GIVEN, guard, cover_region(t, facts_assume(known, guard), job)));
}

static const char *comment_on(const tiling *t, const term *group)
{
    text_buffer text = {0};
    text_add(&text, "a block for each tile of ");
    if (t->box.axes[ROWS] >= 0)
        text_add_format(&text, "%d by ", (int)t->size[ROWS]);
    text_add_format(&text, "%d elements.", (int)t->size[COLUMNS]);
    for (int at = TILES_MEMBERS; at < group->count - 1; at++)
        text_add_format(&text, "%s%s%s",
                        at == TILES_MEMBERS ? " In shared memory, with halos: " : "",
                        job_of(group->items[at]).name, at == group->count - 2 ? "." : ", ");
    return text_of(&text);
}

overhang stencils_overhang(engine *e, const term *group, const term *member, int axis)
{
    cover_job last = job_of(term_last(group)), own = job_of(member);
    return cover_overhang(box_of(e, last.over, 0), last.region.size, &own.region, axis);
}

term *stencils_launch(facts *known, const term *group, const span *rows)
{
    cover_job last = job_of(term_last(group));
    kernel k = kernel_start(known);
    tiling t =
        cover_start(&k, box_of(known->engine, last.over, 0), last.over, last.region.size, rows);
    term_vector tiles = {0}, rooms = {0}, statements = {0};
    add_residents(&t, group, &tiles, &rooms);
    FOR_ITEMS_FROM (member, group, TILES_MEMBERS) {
        cover_job job = job_of(member);
        if (statements.count)
            terms_add(&statements, kernel_barrier(&k));
        terms_add(&statements, member_statement(&t, &job));
    }
    term *body =
        waist_substitute(terms_form(W_DO, &statements), terms_list(&tiles), terms_list(&rooms));
    return kernel_launch(&k, last.target, "tiles", comment_on(&t, group), body);
}
