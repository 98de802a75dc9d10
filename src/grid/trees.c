#include "grid/trees.h"

#include "apc/layout.h"
#include "apc/remarks.h"
#include "apc/routine.h"
#include "grid/box.h"
#include "grid/kernel.h"
#include "grid/regrouping.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

static bool is_rectangular(const term *over)
{
    return !waist_mentions_any(
        LIST(waist_binders(over, BINDER_FIRST), waist_binders(over, BINDER_END)),
        waist_binders(over, BINDER_INDEX));
}

/* Shares */

typedef struct {
    term *total; /* of one thread's terms; NULL if there are too few to share */
    term *count; /* of what the threads divide among them */
} share;

/* Neighbouring threads take neighbouring values of the innermost long binder. */
static share by_turns(facts *known, const kernel *k, term *reduction, regrouping r)
{
    term *over = reduction->items[LOOP_OVER];
    reduction = term_with(reduction, REDUCE_ZERO, r.identity);
    share inner = regrouping_is_nested(reduction, r)
                      ? by_turns(facts_enter(known, over), k, reduction->items[REDUCE_VALUE], r)
                      : (share){0};
    if (inner.total)
        return (share){term_with(reduction, REDUCE_VALUE, inner.total), inner.count};
    int at = over->count - 1;
    while (at &&
           regrouping_most_trips(known, over, at) < backchain_number(known->engine, "least-tree"))
        at--;
    if (!at)
        return (share){0};
    const term *binder = over->items[at];
    term *turn = term_variable("turn", VARIABLE_INDEX, term_word(W_I64));
    term *place = FORM(W_ADD, FORM(W_ADD, binder->items[BINDER_FIRST], k->thread),
                       FORM(W_MUL, term_integer(k->threads), turn));
    term *turns = kernel_parts(FORM(W_SUB, regrouping_length(binder), k->thread), k->threads);
    term *index = LIST(binder->items[BINDER_INDEX]);
    term_vector binders = {0};
    FOR_OPERANDS (each, over)
        terms_add(&binders, each == binder ? LIST(turn, term_integer(0), turns)
                                           : waist_substitute(each, index, LIST(place)));
    term *rest = waist_substitute(term_rest(reduction, REDUCE_TEST), index, LIST(place));
    return (share){term_cons(term_word(W_REDUCE), term_cons(terms_form(W_OVER, &binders), rest)),
                   regrouping_length(binder)};
}

/* Each thread takes one stretch of the terms, in row-major order. */
static share by_stretches(facts *known, const kernel *k, term *reduction, regrouping r)
{
    const term *over = reduction->items[LOOP_OVER];
    if (!is_rectangular(over) ||
        regrouping_most_terms(known, over) < (double)backchain_number(known->engine, "least-tree"))
        return (share){0};
    term *position = term_variable("position", VARIABLE_INDEX, term_word(W_I64));
    term *count = term_integer(1), *rest = position, *places = term_list(NULL, 0);
    for (int at = over->count - 1; at > 0; at--) {
        term *length = regrouping_length(over->items[at]);
        term *digit = at > 1 ? FORM(W_MOD, rest, length) : rest;
        places = term_cons(FORM(W_ADD, over->items[at]->items[BINDER_FIRST], digit), places);
        rest = FORM(W_DIV, rest, length);
        count = FORM(W_MUL, length, count);
    }
    term *stretch = kernel_parts(count, k->threads);
    term *first = FORM(W_MUL, k->thread, stretch);
    term *binder = LIST(position, first, FORM(W_MIN, FORM(W_ADD, first, stretch), count));
    rest = waist_substitute(term_rest(term_with(reduction, REDUCE_ZERO, r.identity), REDUCE_TEST),
                            waist_binders(over, BINDER_INDEX), places);
    return (share){term_cons(term_word(W_REDUCE), term_cons(FORM(W_OVER, binder), rest)), count};
}

static share share_of(facts *known, const kernel *k, term *reduction)
{
    regrouping r = regrouping_of_loop(known, reduction);
    if (!r.identity)
        return (share){0};
    return r.commutes ? by_turns(known, k, reduction, r) : by_stretches(known, k, reduction, r);
}

/* The reductions in `t` that can be shared out and are evaluated just once, inner ones first. */
static void find_trees(facts *known, const kernel *k, term *t, term_table *seen, term_vector *trees)
{
    if (!t->count || !table_visit(seen, t))
        return;
    if (t->head != W_REDUCE) {
        FOR_ITEMS (item, t)
            find_trees(known, k, item, seen, trees);
        return;
    }
    find_trees(known, k, t->items[REDUCE_ZERO], seen, trees);
    if (share_of(known, k, t).total)
        terms_add(trees, t);
}

static term *trees_of(const kernel *k, const term *loop)
{
    term_vector trees = {0};
    find_trees(facts_enter(k->head.known, loop->items[LOOP_OVER]), k, loop->items[COLLECT_VALUE],
               &(term_table){0}, &trees);
    return terms_list(&trees);
}

/* Choosing */

static bool has_few_elements(facts *known, const term *loop)
{
    return regrouping_most_terms(known, loop->items[LOOP_OVER]) <=
           (double)backchain_number(known->engine, "few-elements");
}

/* Whether some read in `t` moves along its array's rows with `index`. */
static bool reads_along(engine *e, term *t, term *index, term_table *seen)
{
    if (!waist_mentions(t, index) || !table_visit(seen, t))
        return false;
    if (t->head == W_GET) {
        int axis = box_last_long_axis(e, waist_over(type_shape(t->items[1])));
        if (axis >= 0 && waist_mentions(t->items[axis + 2], index))
            return true;
    }
    FOR_ITEMS (item, t)
        if (reads_along(e, item, index, seen))
            return true;
    return false;
}

bool trees_are_wanted(facts *known, const term *loop)
{
    const term *over = loop->items[LOOP_OVER];
    if (over->count == 1)
        return true;
    kernel k = kernel_start(known);
    term *trees = trees_of(&k, loop);
    int axis = box_last_long_axis(known->engine, over);
    if (!trees->count || axis < 0 || has_few_elements(known, loop))
        return trees->count > 0;
    return waist_reads_array(trees) &&
           !reads_along(known->engine, trees, over->items[axis + 1]->items[BINDER_INDEX],
                        &(term_table){0});
}

term *trees_are_worth(facts *known, const term *loop)
{
    kernel k = kernel_start(known);
    term *least = term_integer(backchain_number(known->engine, "least-tree"));
    term *any = term_integer(has_few_elements(known, loop));
    const term *over = loop->items[LOOP_OVER];
    term_vector lasts = {0};
    FOR_ITEMS (end, waist_binders(over, BINDER_END))
        terms_add(&lasts, FORM(W_SUB, end, term_integer(1)));
    FOR_ITEMS (tree, trees_of(&k, loop)) {
        term *count = share_of(facts_enter(known, over), &k, tree).count;
        FOR_ITEMS (place, LIST(waist_binders(over, BINDER_FIRST), terms_list(&lasts))) {
            term *there = waist_substitute(count, waist_binders(over, BINDER_INDEX), place);
            any = FORM(W_OR, any,
                       kernel_is_known_on_host(there) ? FORM(W_LE, least, there) : term_integer(1));
        }
    }
    return pe_simplify(known, any);
}

/* The kernel */

/* Every field is worked out before any is stored. */
static term *store_total(facts *known, term *tiles, term *place, term *total)
{
    if (tiles->head != W_TUPLE)
        return layout_stores(known, tiles, LIST(place), kernel_clone(known, total));
    term_vector statements = {0}, fields = {0};
    FOR_OPERANDS (tile, tiles) {
        term *field = term_variable("field", VARIABLE_PARAMETER, type_element(tile->type));
        term *value = kernel_clone(known, regrouping_field(total, fields.count));
        terms_add(&statements, FORM(W_DEFINE, field, layout_loads(known, value)));
        terms_add(&fields, field);
    }
    terms_add(&statements, layout_stores(known, tiles, LIST(place), terms_form(W_TUPLE, &fields)));
    return terms_form(W_DO, &statements);
}

/* Adds the statements that leave the total in shared memory, and returns its value. */
static term *grow_tree(kernel *k, term *reduction, term_vector *statements)
{
    facts *known = k->head.known;
    term *function = reduction->items[REDUCE_COMBINE];
    regrouping r = regrouping_of_loop(known, reduction);
    term_vector arrays = {0};
    for (int field = 0; field < waist_fields(r.identity)->count; field++) {
        partial_type held = regrouping_type(known, reduction, r, field);
        terms_add(&arrays,
                  kernel_share(k, kernel_tile("totals", held.type, k->threads, held.bounds)));
    }
    term *tiles = regrouping_joined(r.identity, &arrays);
    terms_add(statements,
              store_total(known, tiles, k->thread, share_of(known, k, reduction).total));
    terms_add(statements, kernel_barrier(k));

    int64_t levels = kernel_levels(k);
    term *level = kernel_small("level", 0, levels - 1);
    preface p = {.known = known};
    term *apart = preface_define(&p, kernel_small("apart", 1, k->threads / 2),
                                 FORM(W_SHL, term_integer(1), level));
    term *left = preface_define(&p, kernel_small("left", 0, k->threads * k->threads),
                                FORM(W_MUL, FORM(W_MUL, term_integer(2), apart), k->thread));
    term *right = FORM(W_ADD, left, apart);
    term *pair = waist_apply(function, regrouping_elements(tiles, LIST(left)),
                             regrouping_elements(tiles, LIST(right)));
    term *step = FORM(W_WHEN, FORM(W_LT, right, term_integer(k->threads)),
                      store_total(known, tiles, left, pair));
    terms_add(statements,
              routine_loops(FORM(W_OVER, LIST(level, term_integer(0), term_integer(levels))),
                            FORM(W_DO, preface_before(&p, step), kernel_barrier(k))));
    return waist_apply(function, reduction->items[REDUCE_ZERO],
                       regrouping_elements(tiles, LIST(term_integer(0))));
}

term *trees_launch(facts *known, term *target, const term *loop, const span *rows)
{
    const term *over = kernel_within(loop->items[LOOP_OVER], rows);
    kernel k = kernel_start(known);
    term *trees = trees_of(&k, loop);
    kernel_spread_all(&k, term_rest(over, 1));
    term *value = loop->items[COLLECT_VALUE];
    term_vector statements = {0};
    int64_t most = backchain_number(known->engine, "most-trees");
    for (int at = 0; at < trees->count && at < most; at++) {
        term *tree = trees->items[at];
        term *total = grow_tree(&k, tree, &statements);
        value = waist_replace(value, LIST(tree), LIST(total));
        trees = waist_replace(trees, LIST(tree), LIST(total));
    }
    facts *inside = k.head.known;
    terms_add(&statements, FORM(W_WHEN, FORM(W_EQ, k.thread, term_integer(0)),
                                layout_stores(inside, target, waist_binders(over, BINDER_INDEX),
                                              kernel_clone(inside, value))));
    if (value->head == W_REDUCE && !regrouping_of_loop(inside, value).identity)
        REMARK(known->engine, NO_TREE, target);
    const char *comment = !trees->count ? "one thread works it out."
                          : over->count > 1
                              ? "a block for each element, whose threads share its terms."
                              : "the threads of one block share its terms.";
    return kernel_launch(&k, target, trees->count ? "tree" : "value", comment,
                         terms_form(W_DO, &statements));
}
