#include "apc/invariants.h"

#include "infer/alike.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "spec/meaning.h"

typedef struct {
    facts *known;
    term_vector *statements;
    term *around;  /* the binders of the loops here, outermost first */
    int own_count; /* how many of them are the stage's axes */
    term_table done;
} hoister;

static term *trips_of(const hoister *h, const term *binder)
{
    term *trips = FORM(W_SUB, binder->items[BINDER_END], binder->items[BINDER_FIRST]);
    engine *e = h->known->engine;
    trips = meaning_open(e, meaning_check(e, &(term_table){0}, trips));
    return pe_simplify(h->known, FORM(W_MAX, trips, term_integer(0)));
}

static bool is_at_most(const hoister *h, term *trips, int64_t limit)
{
    return prove(h->known, FORM(W_LE, trips, term_integer(limit)));
}

static bool is_long(const hoister *h, const term *binder)
{
    return !is_at_most(h, trips_of(h, binder),
                       backchain_number(h->known->engine, "longest-short-axis"));
}

static bool may_be_axis(const hoister *h, term *binder)
{
    term *trips = trips_of(h, binder);
    return waist_is_closed(term_rest(binder, BINDER_FIRST)) && !waist_reads_array(trips) &&
           is_at_most(h, trips, LARGEST_EXTENT);
}

static bool is_worth_hoisting(const hoister *h, term *loop)
{
    const char *repeater = NULL;
    bool has_only_axes = true;
    int long_axes = 0;
    for (int at = 0; at < h->around->count; at++) {
        term *binder = h->around->items[at];
        if (waist_mentions(loop, binder->items[BINDER_INDEX])) {
            if (!may_be_axis(h, binder))
                return false;
            repeater = repeater ? "outer" : NULL;
            has_only_axes &= at < h->own_count;
            long_axes += is_long(h, binder);
        } else if (!repeater && is_long(h, binder)) {
            repeater = at < h->own_count ? "axis" : "reduction";
        }
    }
    bool is_long_loop = false;
    FOR_OPERANDS (binder, loop->items[LOOP_OVER])
        is_long_loop = is_long_loop || (repeater && is_long(h, binder));
    return is_long_loop &&
           backchain_holds(
               h->known->engine,
               QUESTION("hoisted", term_symbol(repeater),
                        term_symbol(has_only_axes || long_axes < 2 ? "small" : "large")));
}

/* What stands for the loop, once it is a stage over the binders `used`. */
static term *staged(const hoister *h, term *loop, const term *used)
{
    term_vector extents = {0};
    term_vector places = {0};
    term_vector values = {0};
    FOR_OPERANDS (binder, used)
        terms_add(&extents, trips_of(h, binder));
    term *over = waist_over(terms_list(&extents));
    for (int at = 1; at < used->count; at++) {
        term *const *binder = used->items[at]->items;
        terms_add(&places, FORM(W_SUB, binder[BINDER_INDEX], binder[BINDER_FIRST]));
        terms_add(&values, FORM(W_ADD, over->items[at]->items[BINDER_INDEX], binder[BINDER_FIRST]));
    }
    term *value = waist_substitute(loop, waist_binders(used, BINDER_INDEX), terms_list(&values));
    term *stage = term_inherit(FORM(W_COLLECT, over, value), loop);
    term *target = CALL(h->known->engine, "stage", stage);
    terms_add(h->statements, FORM(W_DEFINE, target, stage));
    term_vector elements = {0};
    FOR_ITEMS (array, waist_fields(target))
        terms_add(&elements, waist_get(array, terms_list(&places)));
    return target->head == W_TUPLE ? terms_form(W_TUPLE, &elements)
                                   : waist_get(target, terms_list(&places));
}

static term *hoist(void *context, term *t);

static term *hoist_inside(const hoister *outer, term *loop)
{
    term_vector around = {0};
    terms_add_all(&around, outer->around, 0);
    terms_add_all(&around, loop->items[LOOP_OVER], 1);
    hoister h = {outer->known, outer->statements, terms_list(&around), outer->own_count, {0}};
    for (int at = LOOP_OVER + 1; at < loop->count; at++)
        if (loop->head != W_REDUCE || at != REDUCE_ZERO)
            loop = term_with(loop, at, hoist(&h, loop->items[at]));
    return loop;
}

static term *hoist_reduction(const hoister *h, term *loop)
{
    loop = hoist_inside(h, loop);
    term_vector binders = {0};
    FOR_ITEMS (binder, h->around)
        if (waist_mentions(loop, binder->items[BINDER_INDEX]))
            terms_add(&binders, binder);
    term *used = terms_form(W_OVER, &binders);
    bool is_hoisted = binders.count && binders.count < h->around->count &&
                      binders.count <= HIGHEST_RANK && waist_is_closed(LIST(used, loop)) &&
                      is_worth_hoisting(h, loop);
    return is_hoisted ? staged(h, loop, used) : loop;
}

/* Windows, functions and arrays that are yet to be read through are left as they are. */
static term *hoist(void *context, term *t)
{
    hoister *h = context;
    term *result = t->count ? table_get(&h->done, t) : t;
    if (result)
        return result;
    if (t->head == W_REDUCE)
        result = hoist_reduction(h, t);
    else
        result = alike_bound_variables(t)->count ? t : term_map(t, hoist, h);
    return table_put(&h->done, t, result);
}

term *invariants_hoist(facts *known, term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        term *loop = statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : statement;
        term *less = loop;
        if (loop->head == W_WHILE) {
            less = term_with(loop, WHILE_BODY, invariants_hoist(known, loop->items[WHILE_BODY]));
        } else if (waist_is_loop(loop) && loop->head != W_SKELETAL) {
            int axes = loop->head == W_COLLECT ? loop->items[LOOP_OVER]->count - 1 : 0;
            less =
                hoist_inside(&(hoister){known, &statements, term_list(NULL, 0), axes, {0}}, loop);
        }
        terms_add(&statements, less == loop ? statement : term_with(statement, DEFINE_VALUE, less));
    }
    return terms_form(W_DO, &statements);
}
