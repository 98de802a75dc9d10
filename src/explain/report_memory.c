/* What the report says of scratch memory. */
#include "explain/reporter.h"

#include "cluster/blocks.h"
#include "cluster/statements.h"
#include "explain/report.h"
#include "explain/sheet.h"
#include "frameworks/scratch.h"
#include "infer/element.h"
#include "infer/range.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* So many bytes, times the extents that are not numbers. */
typedef struct {
    term *extents;
    double bytes;
    const design_stage *room;
} share;

typedef VECTOR(share) shares;

/* An extent that has a long formula but stays small, as a count of partial results does, is taken
   at its most. */
static term *rough_extent(const reporter *r, term *extent)
{
    enum { LONG_FORMULA = 8, SMALL = 1024 };
    if (extent->head == W_FDIV)
        return term_with(extent, 1, rough_extent(r, extent->items[1]));
    int64_t most = range_of(r->kernel->known, extent).high;
    return waist_size(extent) > LONG_FORMULA && most <= SMALL ? term_integer(most) : extent;
}

static share share_of(const reporter *r, const design_stage *stage)
{
    share s = {.bytes = element_bits(type_element(stage->variable->type)->word) / 8.0,
               .room = stage->room};
    term_vector extents = {0};
    term *shape = stage->extents;
    if (stage->ring_rows)
        shape = term_with(shape, 0, term_integer(stage->ring_rows));
    else if (stage->split_axis >= 0)
        shape = term_with(shape, stage->split_axis,
                          FORM(W_FDIV, shape->items[stage->split_axis], term_symbol("ranks")));
    FOR_ITEMS (exact_extent, shape) {
        term *extent = rough_extent(r, exact_extent);
        if (extent->kind == TERM_INTEGER)
            s.bytes *= (double)extent->integer;
        else
            terms_add(&extents, extent);
    }
    if (waist_mentions(stage->bytes, r->kernel->threads))
        terms_add(&extents, r->kernel->threads);
    s.extents = terms_list(&extents);
    return s;
}

/* Stages that take a room by turns need only as much as the largest. */
static void add_share(shares *all, share s, bool is_by_rooms)
{
    for (int k = 0; k < all->count; k++) {
        share *alike = &all->items[k];
        if (alike->extents == s.extents && (!is_by_rooms || alike->room == s.room)) {
            alike->bytes = !is_by_rooms             ? alike->bytes + s.bytes
                           : s.bytes > alike->bytes ? s.bytes
                                                    : alike->bytes;
            return;
        }
    }
    PUSH(*all, s);
}

/* The copy that a cluster's collective makes of a stage, as a stage of its own; or NULL. */
static const design_stage *copy_in_scratch(const reporter *r, const design_transfer *t)
{
    term *copy = t->statement->head == W_COLLECTIVE ? t->statement->items[COLLECTIVE_TARGET] : NULL;
    if (!copy || copy->count || !t->subject || copy->plain == t->subject->variable ||
        !scratch_is_known_on_entry(copy))
        return NULL;
    design_stage *stage = NEW(design_stage);
    *stage = (design_stage){.variable = copy,
                            .extents = type_shape(copy),
                            .split_axis = blocks_is_split(copy) ? blocks_held_axis(copy) : -1,
                            .bytes = term_integer(0),
                            .room = stage};
    const term *held = copy->notes->held;
    if (held && !blocks_is_split(copy)) {
        term *rows = FORM(W_SUB, held->items[HELD_HIGH], held->items[HELD_LOW]);
        stage->extents =
            term_with(stage->extents, blocks_held_axis(copy), pe_simplify(r->kernel->known, rows));
    }
    return stage;
}

static const char *rough_bytes(const reporter *r)
{
    shares rooms = {0}, sum = {0};
    for (int at = 0; at < r->kernel->stages.count; at++)
        if (r->kernel->stages.items[at]->room)
            add_share(&rooms, share_of(r, r->kernel->stages.items[at]), true);
    for (int at = 0; r->kernel->cluster && at < r->kernel->cluster->transfers.count; at++) {
        const design_stage *copy = copy_in_scratch(r, &r->kernel->cluster->transfers.items[at]);
        if (copy)
            add_share(&rooms, share_of(r, copy), true);
    }
    for (int at = 0; at < rooms.count; at++)
        add_share(&sum, rooms.items[at], false);
    text_buffer text = {0};
    for (int at = 0; at < sum.count; at++) {
        if (!r->is_whole && at == MOST_NAMES + 2)
            return text_format("%s + ...", text_of(&text));
        term *product = term_symbol(text_format("%.0f", sum.items[at].bytes));
        FOR_ITEMS (extent, sum.items[at].extents)
            product = term_is_symbol(product, "1") ? extent : FORM(W_MUL, product, extent);
        text_add_format(&text, "%s%s", at ? " + " : "", design_formula(product));
    }
    return text_of(&text);
}

static const char *scratch_text(const reporter *r)
{
    enum { MANY = 65 };
    int64_t one = 0, many = 0;
    term *bytes = r->kernel->scratch_bytes;
    if (!design_evaluate(r->kernel, r->given, 1, bytes, &one) ||
        !design_evaluate(r->kernel, r->given, MANY, bytes, &many))
        return text_format("about %s bytes", rough_bytes(r));
    if (one == many)
        return one ? text_format("%s bytes", report_number(one)) : "none";
    return text_format("%s bytes with one thread, and %s for each further one", report_number(one),
                       report_number((many - one + MANY - 2) / (MANY - 1)));
}

const char *report_scratch(const design_kernel *kernel, const design_sizes *given)
{
    return scratch_text(&(reporter){.given = given, .kernel = kernel});
}

void report_add_memory(reporter *r)
{
    design_stages late = {0};
    for (int at = 0; at < r->kernel->stages.count; at++)
        if (r->kernel->stages.items[at]->bytes && !r->kernel->stages.items[at]->room)
            PUSH(late, r->kernel->stages.items[at]);
    text_add(&r->out, "\n");
    sheet_add_paragraph(
        &r->out, 0, 4,
        text_format("%s: %s%s",
                    r->kernel->is_on_device ? "Scratch on the device"
                    : r->kernel->cluster    ? "Scratch of a rank"
                                            : "Scratch",
                    scratch_text(r),
                    late.count ? text_format(", and more for %s once the data has been read",
                                             report_names(r, &late))
                               : ""));
}
