#include "cluster/frames.h"

#include "cluster/blocks.h"
#include "infer/types.h"
#include "infer/waist.h"

/* The binders of a frame's elements, if the statement places one; or NULL. */
static term *frame_binders(const term *statement)
{
    const term *loop = statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : statement;
    if (loop->head != W_SCATTER || loop->items[SCATTER_START] != statement->items[DEFINE_TARGET])
        return NULL;
    const term *combine = loop->items[SCATTER_COMBINE], *all = loop->items[LOOP_OVER];
    if (combine->items[2] != term_last(combine->items[1]) || all->count < 3 ||
        term_rest(all->items[1], BINDER_FIRST) != LIST(term_integer(0), term_integer(1)))
        return NULL;
    term *over = term_cons(all->items[0], term_rest(all, 2));
    const term *place = waist_scatter_place(loop);
    FOR_ITEMS (first, waist_binders(over, BINDER_FIRST))
        if (!term_is_integer(first, 0))
            return NULL;
    bool is_row =
        waist_scatter_axis(loop) == 0 && waist_is_closed(place->items[0]) &&
        term_rest(place, 1) == waist_binders(over, BINDER_INDEX) &&
        waist_binders(over, BINDER_END) == term_rest(type_shape(loop->items[SCATTER_START]), 1) &&
        !waist_mentions(loop->items[SCATTER_VALUE], all->items[1]->items[BINDER_INDEX]);
    return is_row ? over : NULL;
}

static term *frame_type(term *frames)
{
    return type_array(type_element(frames->type), term_rest(type_shape(frames), 1));
}

/* The array that the statement places as it is; or NULL. */
static term *frame_of(const term *statement)
{
    const term *over = frame_binders(statement);
    const term *value = over ? statement->items[DEFINE_VALUE]->items[SCATTER_VALUE] : statement;
    bool is_stored = value->head == W_GET && value->items[1]->kind == TERM_VARIABLE &&
                     term_rest(value, 2) == waist_binders(over, BINDER_INDEX) &&
                     value->items[1]->type == frame_type(statement->items[DEFINE_TARGET]);
    return is_stored ? value->items[1] : NULL;
}

static void add_with_frame(term_vector *statements, term *statement, term *over)
{
    term *frames = statement->items[DEFINE_TARGET], *loop = statement->items[DEFINE_VALUE];
    term *frame =
        term_variable(text_format("%s-frame", frames->text), VARIABLE_VALUE, frame_type(frames));
    frame->origin = frames->origin;
    frame->notes->pinned = true;
    if (blocks_axis(frame) >= 0) {
        terms_add(statements,
                  FORM(W_DEFINE, frame, FORM(W_COLLECT, over, loop->items[SCATTER_VALUE])));
        loop = term_with(loop, SCATTER_VALUE, waist_get(frame, waist_binders(over, BINDER_INDEX)));
    }
    terms_add(statements, term_with(statement, DEFINE_VALUE, loop));
}

term *frames_store(facts *known, term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        term *over = frame_binders(statement);
        if (over && !frame_of(statement))
            add_with_frame(&statements, statement, over);
        else if (statement->head == W_REPEAT)
            terms_add(&statements,
                      term_with(statement, 2, frames_store(known, statement->items[2])));
        else
            terms_add(&statements, statement);
    }
    return terms_form(W_DO, &statements);
}

/* The frames are split by their numbers, or else each as the frame is. */
static bool fills_blocks(facts *known, term *statement)
{
    (void)known;
    term *frame = frame_of(statement);
    int axis = frame ? blocks_axis(statement->items[DEFINE_TARGET]) : -1;
    return axis == 0 || (axis > 0 && axis == blocks_axis(frame) + 1);
}

static bool add_frame(distributor *d, term *statement)
{
    if (!fills_blocks(d->known, statement) || !blocks_is_split(statement->items[DEFINE_TARGET]))
        return false;
    term *number = waist_scatter_place(statement->items[DEFINE_VALUE])->items[0];
    distributor_add(d,
                    FORM(W_COLLECTIVE, statement->items[DEFINE_TARGET], term_symbol("place-frame"),
                         frame_of(statement), distributor_on_copies(d, number)));
    return true;
}

const way frames_way = {fills_blocks, add_frame};
