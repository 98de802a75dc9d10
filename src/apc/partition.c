#include "apc/partition.h"

#include "apc/margins.h"
#include "apc/order.h"
#include "apc/remarks.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/waist.h"
#include "pe/partial.h"

term *partition_has_trips(facts *known, const term *over)
{
    term_vector conditions = {0};
    FOR_OPERANDS (binder, over)
        terms_add(&conditions, FORM(W_LT, binder->items[BINDER_FIRST], binder->items[BINDER_END]));
    return pe_simplify(known, waist_all(terms_list(&conditions)));
}

term *partition_guard(facts *known, term *target, const term *over)
{
    term *needed_if = waist_fields(target)->items[0]->notes->needed_if;
    if (!needed_if)
        return partition_has_trips(known, over);
    return pe_simplify(
        known, FORM(W_AND, needed_if, partition_has_trips(facts_assume(known, needed_if), over)));
}

bool partition_is_thin(facts *known, const term *binder)
{
    return prove(known, FORM(W_LE, binder->items[BINDER_END],
                             FORM(W_ADD, binder->items[BINDER_FIRST], term_integer(1))));
}

bool partition_is_short(engine *e, const term *binder)
{
    const term *end = binder->items[BINDER_END];
    return term_is_integer(binder->items[BINDER_FIRST], 0) && end->kind == TERM_INTEGER &&
           end->integer <= backchain_number(e, "longest-short-axis");
}

bool partition_has_triangles(const term *nest)
{
    const term *indices = waist_binders(nest->items[NEST_OVER], BINDER_INDEX);
    FOR_ITEMS_FROM (partition, nest, NEST_PARTITIONS)
        FOR_OPERANDS (binder, partition->items[PARTITION_OVER])
            if (waist_mentions_any(term_rest(binder, BINDER_FIRST), indices))
                return true;
    return false;
}

/* A region of the loop, while it is being cut. */
typedef struct {
    term *over;
    term *body;  /* simplified for the region */
    term *sides; /* low, centre, high, left, diagonal, right or whole, for each long axis so far */
    term *tag;
    int margin_count;
    bool is_thin; /* each margin that it lies in is one element wide */
} region;

typedef struct {
    facts *known;
    bool crosses_margins; /* otherwise only the centre is cut again */
    bool is_uncut;        /* its order allows no partitions, or they would not pay */
    bool allows_diagonals, is_padded;
    VECTOR(region) regions;
} cutter;

static void cut(cutter *c, region r, int axis);

static region on_side(region r, const char *side)
{
    term_vector sides = {0};
    terms_add_all(&sides, r.sides, 0);
    terms_add(&sides, term_symbol(side));
    r.sides = terms_list(&sides);
    return r;
}

static void cut_interval(cutter *c, region r, int axis, term *first, term *end, const char *side)
{
    term *binder = LIST(r.over->items[axis + 1]->items[BINDER_INDEX], pe_simplify(c->known, first),
                        pe_simplify(c->known, end));
    if (term_is_integer(partition_has_trips(c->known, FORM(W_OVER, binder)), 0))
        return;
    r.over = term_with(r.over, axis + 1, binder);
    r.body = pe_simplify(facts_enter(c->known, r.over), r.body);
    if (text_equal(side, "low") || text_equal(side, "high")) {
        r.margin_count++;
        r.is_thin &= partition_is_thin(c->known, binder);
    }
    cut(c, on_side(r, side), axis + 1);
}

static void cut(cutter *c, region r, int axis)
{
    if (axis + 1 == r.over->count) {
        PUSH(c->regions, r);
        return;
    }
    if (partition_is_short(c->known->engine, r.over->items[axis + 1])) {
        cut(c, r, axis + 1);
        return;
    }
    term *zero = term_integer(0);
    margins m = {.low = zero, .high = zero};
    if (!c->is_uncut && (c->crosses_margins || !r.margin_count))
        m = margins_of(c->known, r.over, axis, r.body, (margin_kind){.is_padded = c->is_padded});
    term *extent = r.over->items[axis + 1]->items[BINDER_END];
    if (m.low == zero && m.high == zero && m.diagonal && c->allows_diagonals &&
        r.sides->count == 1) {
        term *start = FORM(W_MAX, m.diagonal, zero);
        term *stop = FORM(W_MAX, m.diagonal_end, zero);
        cut_interval(c, r, axis, zero, FORM(W_MIN, m.diagonal, extent), "left");
        if (m.diagonal != m.diagonal_end)
            cut_interval(c, r, axis, start, FORM(W_MIN, m.diagonal_end, extent), "diagonal");
        cut_interval(c, r, axis, stop, extent, "right");
        return;
    }
    if (m.low == zero && m.high == zero) {
        cut(c, on_side(r, "whole"), axis + 1);
        return;
    }
    r.tag = r.tag ? r.tag : m.tag;
    term *centre_end = FORM(W_SUB, extent, m.high);
    cut_interval(c, r, axis, zero, FORM(W_MIN, m.low, extent), "low");
    cut_interval(c, r, axis, m.low, centre_end, "centre");
    if (m.high != zero)
        cut_interval(c, r, axis, FORM(W_MAX, centre_end, m.low), extent, "high");
}

static term *partition_of(engine *e, const region *r)
{
    term *kind = backchain_which(e, QUESTION("partition-kind", r->sides));
    if (!kind)
        diag_fail(NULL, "the packs' domain logic gives a partition no kind");
    term *name = CALL(e, "partition-name", r->sides, kind, r->tag ? r->tag : kind);
    const term *along = r->sides->count ? term_last(r->sides) : name;
    bool is_long = term_is_symbol(along, "centre") || term_is_symbol(along, "whole");
    term *width = term_symbol(r->is_thin ? "thin" : is_long ? "thick" : "tall");
    term *size = term_integer(waist_size(r->body));
    term_vector items = {0};
    terms_add_all(&items, LIST(name, kind, r->over), 0);
    if (!backchain_holds(e, QUESTION("cloned", kind, width, size)))
        terms_add(&items, LIST(term_word(W_GENERAL)));
    if (is_long && backchain_holds(e, QUESTION("long", kind, size)))
        terms_add(&items, LIST(term_word(W_LONG)));
    return terms_form(W_PARTITION, &items);
}

static term *partition_loop(facts *known, term *target, const term *loop)
{
    term *over = waist_over(waist_binders(loop->items[LOOP_OVER], BINDER_END));
    if (over->count > 2 && partition_is_short(known->engine, term_last(over)))
        term_last(over)->items[BINDER_INDEX]->text = "c"; /* the channel */
    term *body = waist_substitute(loop->items[COLLECT_VALUE],
                                  waist_binders(loop->items[LOOP_OVER], BINDER_INDEX),
                                  waist_binders(over, BINDER_INDEX));
    cutter c = {.known = facts_assume(known, partition_guard(known, target, over)),
                .is_padded = waist_fields(target)->items[0]->notes->needed_if != NULL};
    region whole = {.over = over, .body = body, .sides = term_list(NULL, 0), .is_thin = true};
    int long_axes = 0;
    FOR_OPERANDS (binder, over)
        long_axes += !partition_is_short(known->engine, binder);
    c.crosses_margins = long_axes <= backchain_number(known->engine, "most-crossed-axes");
    order_kind kind = order_of(c.known, target, over, body).kind;
    c.is_uncut =
        kind == ORDER_WHOLE ||
        (kind == ORDER_ANY && !backchain_holds(known->engine, LIST(term_symbol("repays-code"))));
    c.allows_diagonals = kind == ORDER_ANY;
    cut(&c, whole, 0);
    term_vector items = {0};
    terms_add_all(&items, LIST(target, over, body), 0);
    for (int i = 0; i < c.regions.count; i++)
        terms_add(&items, partition_of(known->engine, &c.regions.items[i]));
    return terms_form(W_NEST, &items);
}

static term *partition_statement(void *context, term *statement)
{
    facts *known = context;
    if (statement->head == W_REPEAT)
        return term_with(statement, 2, partition_loops(known, statement->items[2]));
    if (statement->head == W_GROUP || statement->head == W_MEMBER)
        return term_map(statement, partition_statement, known);
    if (statement->head != W_DEFINE)
        return statement;
    term *target = statement->items[DEFINE_TARGET];
    term *loop = statement->items[DEFINE_VALUE];
    REMARK(known->engine, FILLED, target, loop);
    if (loop->head == W_SCAN || loop->head == W_RECUR)
        loop = pe_simplify(known, order_as_collect(target, loop));
    return loop->head == W_COLLECT ? partition_loop(known, target, loop) : statement;
}

term *partition_loops(facts *known, term *block)
{
    return term_map(block, partition_statement, known);
}
