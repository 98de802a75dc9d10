/* Guesses: partitions that are found at run time, a strip at a time. Where rows and columns come
   from float coordinates, most strips lie well inside the array, and need no border at all. */
#include "apc/addresses.h"
#include "apc/layout.h"
#include "apc/vectoriser.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    vectoriser inside;      /* with what is known if the guess is right */
    term_vector olds, news; /* what then becomes simpler */
    term_vector tests;
} guess;

static bool is_rounding(const term *t)
{
    return t->head == W_CONVERT && !element_is_float(t->items[1]->word) &&
           element_bits(t->items[1]->word) >= 32 && type_number(t->items[2]) != W_I64;
}

/* The float that an index follows, through sums and borders; NULL if there is none. */
static term *coordinate_of(const vectoriser *v, term *t, term_table *seen)
{
    if (!waist_is_primitive(t) || lanes_is_uniform(v, t) || !table_visit(seen, t))
        return NULL;
    if (is_rounding(t))
        return t->items[2];
    term *found = NULL;
    for (int at = t->head == W_IF ? 2 : 1; at < t->count && !found; at++)
        found = coordinate_of(v, t->items[at], seen);
    return found;
}

static term *without_far_limits(term *t)
{
    bool is_limited = (t->head == W_MIN || t->head == W_MAX) && t->items[2]->kind == TERM_FLOAT;
    return is_limited && (t->head == W_MIN ? t->items[2]->real > INT32_MAX : t->items[2]->real <= 0)
               ? without_far_limits(t->items[1])
               : t;
}

static void add_change(guess *g, term *old, term *new)
{
    if (terms_add_new(&g->olds, old))
        terms_add(&g->news, new);
}

/* The variable for a coordinate's index. */
static term *index_of(guess *g, term *coordinate, term *plain)
{
    term *rounding = FORM(W_CONVERT, term_word(W_I32), coordinate);
    int at = term_find(terms_list(&g->olds), rounding);
    if (at >= 0)
        return g->news.items[at];
    vectoriser *v = &g->inside;
    term *index = term_variable("k", VARIABLE_INDEX, term_word(W_I64));
    index->notes->bounds = LIST(term_integer(0), term_integer(INT32_MAX));
    add_change(g, rounding, index);
    add_change(g, term_with(rounding, 1, term_word(W_I64)), index);
    vector source = lanes_natural(v, plain);
    vector *places = table_put(&v->vectors, index, NEW(vector));
    *places = source.lane == W_F32 ? registers_apply(v->file, "vround", W_I32,
                                                     LIST(term_word(W_F32)), &source, 1, NULL)
                                   : registers_resize(v->file, source, W_I32);
    term_vector varying = {0};
    terms_add_all(&varying, v->varying, 0);
    terms_add(&varying, index);
    v->varying = terms_list(&varying);
    return index;
}

/* Guesses that the coordinate of `place` keeps clear of both ends of an axis. However the extent
   rounds, a float below it is at most the extent itself. */
static void guess_axis(guess *g, const vectoriser *v, term *place, term *extent)
{
    term *coordinate = coordinate_of(v, place, &(term_table){0});
    if (!coordinate || !range_fits(range_of(v->known, extent), W_I32))
        return;
    FOR_ITEMS (variable, waist_free_variables(coordinate))
        if (!waist_mentions(v->body, variable))
            return;
    bool is_whole = coordinate->head >= W_FLOOR && coordinate->head <= W_TRUNC;
    term *limited = is_whole ? coordinate->items[1] : coordinate;
    term *x = without_far_limits(limited);
    add_change(g, limited, x);
    term *index = index_of(g, coordinate, is_whole ? term_with(coordinate, 1, x) : x);
    engine *e = v->known->engine;
    term *low = term_integer(backchain_number(e, "guessed-low-margin"));
    term *high = FORM(W_SUB, extent, term_integer(backchain_number(e, "guessed-high-margin")));
    term *type = term_word(type_number(x));
    terms_add_new(&g->tests,
                  FORM(W_AND, FORM(W_LE, term_float((double)low->integer, type->word), x),
                       FORM(W_LT, x, pe_simplify(v->known, FORM(W_CONVERT, type, high)))));
    g->inside.known =
        facts_assume(g->inside.known, FORM(W_AND, FORM(W_LE, low, index), FORM(W_LE, index, high)));
}

static void guess_load(guess *g, const vectoriser *v, term *load)
{
    address place = address_of(v->known, v->varying, load);
    if (!place.rows->count)
        return;
    const term *strides = layout_strides(place.array);
    const term *shape = type_shape(place.array);
    FOR_ITEMS (step, place.rows)
        guess_axis(g, v, step->items[0], shape->items[term_find(strides, step->items[1])]);
    guess_axis(g, v, place.column, shape->items[strides->count]);
}

/* Whether the tests hold in every lane, as a scalar; NULL if the instruction set cannot tell. */
static term *in_every_lane(vectoriser *v, const term *tests)
{
    term *all = NULL;
    FOR_ITEMS (mask, lanes_mask_in(v, waist_all(tests), 32).registers)
        all = all ? LIST(term_symbol("vbit-and"), term_word(W_I32), all, mask) : mask;
    term *question = LIST(term_symbol("vall"), term_word(W_I32), term_symbol("register"));
    return instructions_support(v->file->engine, v->file->set, question)
               ? term_with(question, 2, all)
               : NULL;
}

term *lanes_with_guess(vectoriser *v, term *general)
{
    guess g = {.inside = *v};
    g.inside.vectors = g.inside.masks = g.inside.leaders = (term_table){0};
    vector *ramp = table_get(&v->vectors, v->index);
    if (ramp)
        table_put(&g.inside.vectors, v->index, ramp);
    FOR_ITEMS (load, address_scattered_loads(v->known, v->varying, v->body, true))
        if (v->file->floor <= 32)
            guess_load(&g, v, load);
    if (!g.tests.count)
        return general;
    term *stores = pe_simplify(g.inside.known,
                               waist_replace(v->body, terms_list(&g.olds), terms_list(&g.news)));
    term *saved = term_integer(waist_size(v->body) - waist_size(stores));
    if (!backchain_holds(v->known->engine, QUESTION("guessed", saved)))
        return general;
    term *test = in_every_lane(v, terms_list(&g.tests));
    term *quick = test ? lanes_stores(&g.inside, stores) : NULL;
    return quick ? FORM(W_DO, FORM(W_EITHER, test, quick, general)) : general;
}
