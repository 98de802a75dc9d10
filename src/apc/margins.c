#include "apc/margins.h"

#include "apc/rows.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    facts *known, *inside;
    term *index, *extent;
    term *row; /* the index of the first axis, if this is the second */
    int64_t widest;
    bool is_padded;
    bool counts_rows;    /* a later axis is long, so that a clamp costs little */
    term_vector windows; /* the binders of the reductions around the term in hand */
    term_table seen;
    margins found;
} finder;

static bool is_fixed(const linear *form)
{
    for (int k = 0; k < form->count; k++)
        FOR_ITEMS (variable, waist_free_variables(form->atoms[k]))
            if (variable->notes->role > VARIABLE_SIZE || type_is_array(variable->type))
                return false;
    return true;
}

static linear constant(int64_t value)
{
    return (linear){.constant = exact_of(value)};
}

/* The extent of a padded stage holds its margins too, so there only sizes count. */
static bool depends_on_extent(const finder *f, term *amount)
{
    FOR_ITEMS (variable, waist_free_variables(f->extent))
        if (waist_mentions(amount, variable) &&
            (!f->is_padded || variable->notes->role == VARIABLE_SIZE))
            return true;
    return false;
}

/* Widens one margin to `width` at its greatest over the windows, if that is a margin at all. */
static bool widen(finder *f, term **margin, linear width)
{
    bool has_window = f->is_padded;
    for (int w = f->windows.count - 1; w >= 0; w--) {
        term *const *binder = f->windows.items[w]->items;
        exact weight = linear_weight(&width, binder[BINDER_INDEX]);
        linear extreme =
            exact_sign(weight) > 0
                ? linear_add(linear_of(f->known, binder[BINDER_END]), exact_of(-1), constant(1))
                : linear_of(f->known, binder[BINDER_FIRST]);
        width = linear_add(width, weight,
                           linear_add(extreme, exact_of(-1), linear_atom(binder[BINDER_INDEX])));
        has_window |= exact_sign(weight) != 0;
    }
    term *amount = is_fixed(&width) ? linear_term(&width) : NULL;
    if (!amount || depends_on_extent(f, amount) || (width.count && !has_window))
        return false;
    bool is_short_axis = f->extent->kind == TERM_INTEGER;
    int64_t limit = is_short_axis ? f->extent->integer / 2
                    : has_window  ? LARGEST_EXTENT
                                  : f->widest;
    if (width.constant.small > limit)
        return false;
    if (width.count)
        amount = FORM(W_MIN, amount, f->extent);
    *margin = pe_simplify(f->known, FORM(W_MAX, *margin, amount));
    return true;
}

/* The first such condition sets the slope. Others join it if they run close beside it. */
static void widen_diagonal(finder *f, linear first, linear end)
{
    linear fixed =
        linear_add(first, exact_negate(linear_weight(&first, f->row)), linear_atom(f->row));
    term *from = is_fixed(&fixed) && fixed.count < first.count ? linear_term(&first) : NULL;
    term *to = from ? linear_term(&end) : NULL;
    if (!to || range_of(f->inside, from).may_wrap || range_of(f->inside, to).may_wrap)
        return;
    if (f->found.diagonal) {
        linear apart = linear_gap(f->inside, f->found.diagonal, from, 0);
        if (apart.count || apart.constant.big || apart.constant.small > f->widest ||
            apart.constant.small < -f->widest)
            return;
        from = pe_simplify(f->inside, FORM(W_MIN, from, f->found.diagonal));
        to = pe_simplify(f->inside, FORM(W_MAX, to, f->found.diagonal_end));
    }
    f->found.diagonal = from;
    f->found.diagonal_end = to;
}

static bool is_settled(const finder *f, term *condition, int64_t low, int64_t high)
{
    facts *centre = facts_assume(
        f->inside, FORM(W_AND, FORM(W_LE, term_integer(low), f->index),
                        FORM(W_LT, f->index, FORM(W_SUB, f->extent, term_integer(high)))));
    return prove(centre, condition) || prove_false(centre, condition);
}

/* Where the index is scaled or halved, the margins are found by trial. */
static void probe(finder *f, term *condition)
{
    enum { WIDEST_PROBED = 8 };
    int64_t widths[] = {WIDEST_PROBED, WIDEST_PROBED};
    if (waist_reads_array(condition) || !is_settled(f, condition, widths[0], widths[1]))
        return;
    for (int side = 0; side < 2; side++) {
        widths[side] = 0;
        while (widths[side] < WIDEST_PROBED && !is_settled(f, condition, widths[0], widths[1]))
            widths[side]++;
    }
    widen(f, &f->found.low, constant(widths[0]));
    widen(f, &f->found.high, constant(widths[1]));
}

/* Of max(min(j, n), 0), the outer limit too applies only where j itself passes it. */
static term *unclamped(const finder *f, const term *condition, term *operand)
{
    bool is_clamp = condition->head == W_MAX && operand->head == W_MIN &&
                    !waist_mentions(operand->items[2], f->index);
    return is_clamp ? operand->items[1] : operand;
}

/* With b - a = +-(index - root), a comparison of a and b is settled from `root + after` upwards,
   and below `root + before`. */
static void consider(finder *f, const term *t, term *tag)
{
    term *operand = unclamped(f, t, t->items[1]);
    linear difference = linear_gap(f->inside, operand, t->items[2], 0);
    exact weight = linear_weight(&difference, f->index);
    if (weight.big || (weight.small != 1 && weight.small != -1)) {
        probe(f, FORM(t->head == W_MIN || t->head == W_MAX ? W_LE : t->head,
                      t->head == W_MAX ? t->items[2] : operand,
                      t->head == W_MAX ? operand : t->items[2]));
        return;
    }
    linear root = linear_add(linear_atom(f->index), exact_negate(weight), difference);
    int after = t->head == W_EQ || t->head == W_NE;
    int before = t->head == W_MIN || t->head == W_MAX;
    if (t->head == W_LT || t->head == W_LE)
        after = before = (t->head == W_LT) == (weight.small > 0);
    linear low = linear_add(root, exact_of(1), constant(after));
    linear high = linear_add(linear_of(f->known, f->extent), exact_of(-1),
                             linear_add(root, exact_of(1), constant(before)));
    if (f->row && t->head >= W_EQ)
        widen_diagonal(f, linear_add(root, exact_of(1), constant(before)), low);
    if ((widen(f, &f->found.low, low) || widen(f, &f->found.high, high)) && !f->found.tag)
        f->found.tag = tag;
}

/* An index plus a constant, between limits. */
static bool is_clamped_index(const finder *f, term *t)
{
    if (t->head != W_MIN && t->head != W_MAX)
        return linear_gap(f->inside, f->index, t, 0).count == 0;
    return !waist_mentions(t->items[2], f->index) && is_clamped_index(f, t->items[1]);
}

/* The bounds of a run for each index, where the runs are too long for their ends to matter. */
static bool is_long_run(const finder *f, const term *t)
{
    if (t->head != W_OVER || t->count != 2)
        return false;
    linear first = linear_of(f->inside, t->items[1]->items[BINDER_FIRST]);
    term *length = term_integer(exact_saturate(linear_weight(&first, f->index)));
    return backchain_holds(f->known->engine, QUESTION("lanes-along-run", length));
}

static void search(finder *f, term *t, term *tag)
{
    bool is_beyond = t->head == W_TAGGED && term_is_symbol(t->items[1], "folded");
    if (!t->count || is_beyond || !waist_mentions(t, f->index) || !table_visit(&f->seen, t) ||
        is_long_run(f, t))
        return;
    bool is_condition =
        (t->head >= W_EQ && t->head <= W_LE) || t->head == W_MIN || t->head == W_MAX;
    if (is_condition && type_number(t->items[1]) == W_I64)
        consider(f, t, tag);
    facts *outer = f->inside;
    int window_count = f->windows.count;
    if (t->head == W_REDUCE) {
        f->inside = facts_enter(outer, t->items[LOOP_OVER]);
        terms_add_all(&f->windows, t->items[LOOP_OVER], 1);
    }
    FOR_ITEMS (item, t)
        if (t->head != W_GET || !f->counts_rows || item == t->items[0] || item == t->items[1] ||
            !is_clamped_index(f, item))
            search(f, item, t->head == W_TAGGED ? t->items[1] : tag);
    f->windows.count = window_count;
    f->inside = outer;
}

margins margins_of(facts *known, const term *over, int axis, term *body, margin_kind kind)
{
    const term *binder = over->items[axis + 1];
    finder f = {.known = known,
                .inside = facts_enter(known, over),
                .index = binder->items[BINDER_INDEX],
                .extent = binder->items[BINDER_END],
                .widest = backchain_number(known->engine, "widest-margin"),
                .is_padded = kind.is_padded,
                .counts_rows = !kind.has_clamped_rows && axis <= rows_axis(known->engine, over),
                .row = axis == 1 ? over->items[1]->items[BINDER_INDEX] : NULL,
                .found = {.low = term_integer(0), .high = term_integer(0)}};
    search(&f, body, NULL);
    return f.found;
}
