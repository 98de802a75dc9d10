#include "pe/partial.h"

#include "infer/formula.h"
#include "infer/prove.h"
#include "infer/range.h"
#include "infer/scalar.h"
#include "infer/subsume.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/indices.h"
#include "sexpr/printer.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

typedef struct {
    facts *known;
    fuel *tank;
} evaluator;

static term *simplify(void *context, term *t);

bool pe_is_table(const term *t)
{
    FOR_OPERANDS (item, t)
        if (!term_is_number(item) && !pe_is_table(item))
            return false;
    return t->head == W_ARRAY;
}

/* Steps. Each takes a term whose operands are simplified, and gives a simpler one or NULL. */

static term *fold_constants(engine *e, term *t)
{
    scalar operands[3];
    int count = 0;
    FOR_ITEMS_FROM (operand, t, waist_first_operand(t)) {
        if (!term_is_number(operand) || count == 3)
            return NULL;
        operands[count++] = scalar_of(operand);
    }
    word type = type_number(t);
    if (t->head == W_MATH)
        return scalar_term(formula_apply(formula_called(e, t), operands), type);
    return scalar_term(scalar_apply(t, type_number(term_last(t)), operands), type);
}

static term *only_value(facts *known, term *t)
{
    bool is_scalar = waist_is_primitive(t) || t->head == W_GET || t->head == W_REDUCE ||
                     (t->kind == TERM_VARIABLE && t->type && !t->notes->pinned);
    if (!is_scalar || type_widened(type_of(t))->word != W_I64)
        return NULL;
    range r = range_of(known, t);
    return r.low == r.high ? term_integer(r.low) : NULL;
}

static term *decide(facts *known, term *t)
{
    if (t->head == W_AND || t->head == W_OR)
        return subsume(known, t);
    if (t->head >= W_EQ && t->head <= W_NOT)
        return prove(known, t) ? term_integer(1) : prove_false(known, t) ? term_integer(0) : NULL;
    if ((t->head != W_MIN && t->head != W_MAX) || type_number(t) != W_I64)
        return NULL;
    for (int lesser = 1; lesser <= 2; lesser++)
        if (prove(known, FORM(W_LE, t->items[lesser], t->items[3 - lesser])))
            return t->items[t->head == W_MIN ? lesser : 3 - lesser];
    return NULL;
}

static term *element_of(term *part, const term *indices)
{
    return indices->count ? waist_get(part, indices) : part;
}

/* An element of a loop is its body, and an element of a literal array is one of its parts. */
static term *read_through(term *t)
{
    term *array = t->items[1];
    if (array->head == W_COLLECT)
        return waist_substitute(array->items[COLLECT_VALUE],
                                waist_binders(array->items[LOOP_OVER], BINDER_INDEX),
                                term_rest(t, 2));
    if (array->head != W_ARRAY)
        return NULL;
    if (array->count == 1)
        return term_integer(0);
    term *index = t->items[2];
    term *rest = term_rest(t, 3);
    if (index->kind == TERM_INTEGER && index->integer >= 0 && index->integer < array->count - 1)
        return element_of(array->items[index->integer + 1], rest);
    if (pe_is_table(array) && index->kind != TERM_INTEGER)
        return NULL;
    term *choice = element_of(term_last(array), rest);
    for (int k = array->count - 3; k >= 0; k--)
        choice = FORM(W_IF, FORM(W_EQ, index, term_integer(k)),
                      element_of(array->items[k + 1], rest), choice);
    return choice;
}

static term *built_in_step(facts *known, term *t)
{
    term *result = waist_is_primitive(t) ? fold_constants(known->engine, t) : NULL;
    if (!result)
        result = only_value(known, t);
    if (!result && waist_is_primitive(t))
        result = decide(known, t);
    if (!result && waist_is_primitive(t))
        result = indices_divide(known, t);
    if (!result && t->head == W_GET)
        result = read_through(t);
    return result == t ? NULL : result;
}

static term *settle(evaluator *ev, term *t)
{
    term *result = built_in_step(ev->known, t);
    if (result)
        return simplify(ev, term_inherit(result, t));
    result = indices_tidy(ev->known, t);
    if (result && result != t)
        return result->count && result->head >= W_EQ ? simplify(ev, result) : result;

    engine *e = ev->known->engine;
    facts *outer = e->facts;
    e->facts = ev->known;
    rule_set *rules = phase_rules(e, term_symbol("partial-evaluation"));
    result = t->count ? rules_apply(e, rules, t, NULL) : NULL;
    e->facts = outer;
    if (!result || result == t)
        return t;
    fuel_burn(ev->tank, rules->last_fired);
    result = simplify(ev, term_inherit(result, t));
    fuel_restore(ev->tank);
    return result;
}

/* The walk */

static term *simplify_binder(void *context, term *binder)
{
    return binder->count
               ? LIST(binder->items[BINDER_INDEX], simplify(context, binder->items[BINDER_FIRST]),
                      simplify(context, binder->items[BINDER_END]))
               : binder;
}

/* What a loop evaluates before it starts must not lean on its having a trip. */
static bool is_outside_loop(const term *loop, int item)
{
    return (loop->head == W_REDUCE && item == REDUCE_ZERO) ||
           (loop->head == W_SCATTER && item == SCATTER_START) ||
           (loop->head == W_FILTER && item == FILTER_COUNT) ||
           (loop->head == W_SKELETAL && item == SKELETAL_PLAN);
}

static term *simplify_operands(evaluator *ev, term *t)
{
    if (t->head == W_BIND)
        return t;
    if (t->head == W_DEFINE)
        return term_with(t, DEFINE_VALUE, simplify(ev, t->items[DEFINE_VALUE]));
    if (t->count < 2 || t->items[LOOP_OVER]->head != W_OVER)
        return term_map(t, simplify, ev);
    term *over = term_map(t->items[LOOP_OVER], simplify_binder, ev);
    evaluator inside = {facts_enter(ev->known, over), ev->tank};
    term_vector items = {0};
    terms_add(&items, over);
    for (int item = LOOP_OVER + 1; item < t->count; item++)
        terms_add(&items, simplify(is_outside_loop(t, item) ? ev : &inside, t->items[item]));
    return term_inherit(terms_form(t->head, &items), t);
}

static term *simplify(void *context, term *t)
{
    evaluator *ev = context;
    if (!t->count && t->kind != TERM_VARIABLE)
        return t;
    if (t->head == W_PREPARED || t->head == W_VALID)
        return t; /* it is worked out elsewhere, where the facts of this place may not hold */
    if (t->head == W_COLLECT && facts_for_array(ev->known, t) != ev->known)
        return simplify(&(evaluator){facts_for_array(ev->known, t), ev->tank}, t);
    term *result = table_get(&ev->known->simplified, t);
    if (result)
        return result;
    term *test = t->head == W_IF ? simplify(ev, t->items[1]) : t;
    if (t->head == W_IF && test->kind == TERM_INTEGER)
        result = term_inherit(simplify(ev, t->items[test->integer ? 2 : 3]), t);
    else
        result = settle(ev, simplify_operands(ev, t));
    table_put(&ev->known->simplified, result, result);
    return table_put(&ev->known->simplified, t, result);
}

term *pe_simplify(facts *known, term *t)
{
    return simplify(&(evaluator){known, &(fuel){0}}, t);
}

/* Constant arrays */

static term *tabulate_from(facts *known, term *t, const term *extents, term *indices)
{
    if (indices->count == extents->count) {
        term *value = pe_simplify(known, element_of(t, indices));
        return term_is_number(value) ? value : NULL;
    }
    term_vector items = {0};
    for (int64_t k = 0; k < extents->items[indices->count]->integer; k++) {
        term_vector longer = {0};
        terms_add_all(&longer, indices, 0);
        terms_add(&longer, term_integer(k));
        term *item = tabulate_from(known, t, extents, terms_list(&longer));
        if (!item)
            return NULL;
        terms_add(&items, item);
    }
    return terms_form(W_ARRAY, &items);
}

/* A vector of plain arithmetic needs no terms but its elements. */
static term *tabulate_quickly(facts *known, term *loop, int64_t length)
{
    term *indices = waist_binders(loop->items[LOOP_OVER], BINDER_INDEX);
    formula *f = formula_of(known->engine, indices, loop->items[COLLECT_VALUE]);
    term_vector items = {0};
    for (int64_t k = 0; f && k < length; k++)
        terms_add(&items,
                  scalar_term(formula_apply(f, &(scalar){.integer = k}), type_number(loop)));
    return f ? terms_form(W_ARRAY, &items) : NULL;
}

term *pe_tabulate(facts *known, term *t, int64_t limit)
{
    term *extents = pe_simplify(known, type_shape(t));
    FOR_ITEMS (extent, extents) {
        if (extent->kind != TERM_INTEGER || extent->integer < 1 || extent->integer > limit)
            return NULL;
        limit /= extent->integer;
    }
    term *table = extents->count == 1 && t->head == W_COLLECT
                      ? tabulate_quickly(known, pe_simplify(known, t), extents->items[0]->integer)
                      : NULL;
    return table ? table : tabulate_from(known, t, extents, term_list(NULL, 0));
}

/* Helpers and passes */

/* {trips OVER}: how often a loop with constant bounds runs; otherwise false. */
static term *trips(engine *e, term *arguments)
{
    const term *over = arguments->items[0];
    bool is_over = over->head == W_OVER;
    FOR_OPERANDS (binder, over)
        is_over &= binder->count == 3;
    if (!is_over)
        diag_fail(engine_origin(e, NULL), "expected binders, not %s", print_term(over));
    exact count = exact_of(1);
    FOR_OPERANDS (binder, over) {
        const term *first = binder->items[BINDER_FIRST];
        const term *end = binder->items[BINDER_END];
        if (first->kind != TERM_INTEGER || end->kind != TERM_INTEGER)
            return match_truth(false);
        exact length = exact_subtract(exact_of(end->integer), exact_of(first->integer));
        count = exact_sign(length) > 0 ? exact_multiply(count, length) : exact_of(0);
    }
    return term_integer(exact_saturate(count));
}

/* {terms OVER TEST}: the same, less the trips that a test of the indices alone leaves out. */
static term *terms(engine *e, term *arguments)
{
    enum { MOST_COUNTED = 256 };
    term *over = arguments->items[0];
    term *test = arguments->items[1];
    term *all = trips(e, LIST(over));
    if (all->kind != TERM_INTEGER || all->integer < 1 || all->integer > MOST_COUNTED ||
        !test->count || waist_free_variables(LIST(over, test))->count)
        return all;
    term *indices = waist_binders(over, BINDER_INDEX);
    int64_t count = 0;
    for (int64_t trip = 0; trip < all->integer; trip++) {
        term_vector at = {0};
        int64_t rest = trip;
        FOR_OPERANDS (binder, over) {
            int64_t first = binder->items[BINDER_FIRST]->integer;
            int64_t length = binder->items[BINDER_END]->integer - first;
            terms_add(&at, term_integer(first + rest % length));
            rest /= length;
        }
        count += !term_is_integer(
            pe_simplify(e->facts, waist_substitute(test, indices, terms_list(&at))), 0);
    }
    return term_integer(count);
}

static term *unroll_from(facts *known, const term *loop, term *total, term_vector *at)
{
    const term *over = loop->items[LOOP_OVER];
    if (at->count == over->count - 1) {
        term *trip = waist_substitute(LIST(loop->items[REDUCE_TEST], loop->items[REDUCE_VALUE]),
                                      waist_binders(over, BINDER_INDEX), terms_list(at));
        term *combined = waist_apply(loop->items[REDUCE_COMBINE], total, trip->items[1]);
        return pe_simplify(known, FORM(W_IF, trip->items[0], combined, total));
    }
    const term *binder = over->items[at->count + 1];
    for (int64_t k = binder->items[BINDER_FIRST]->integer; k < binder->items[BINDER_END]->integer;
         k++) {
        terms_add(at, term_integer(k));
        total = unroll_from(known, loop, total, at);
        at->count--;
    }
    return total;
}

/* {unroll REDUCTION}, whose bounds must be constant. */
static term *unroll(engine *e, term *arguments)
{
    term *loop = arguments->items[0];
    if (loop->head != W_REDUCE)
        return loop;
    const term *count = trips(e, LIST(loop->items[LOOP_OVER]));
    if (count->kind != TERM_INTEGER)
        return loop;
    if (count->integer == 0)
        return loop->items[REDUCE_ZERO];
    return unroll_from(e->facts, loop, loop->items[REDUCE_ZERO], &(term_vector){0});
}

const helper pe_helpers[] = {
    {"trips", 1, 1, trips}, {"terms", 2, 2, terms}, {"unroll", 1, 1, unroll}, {0}};

term *pe_each_kernel(engine *e, term *program, term *(*change)(facts *known, term *body))
{
    facts *outer = e->facts;
    term_vector kernels = {0};
    FOR_OPERANDS (kernel, program) {
        e->facts = facts_of_kernel(e, kernel);
        term *body = change(e->facts, kernel->items[KERNEL_BODY]);
        terms_add(&kernels, term_with(kernel, KERNEL_BODY, body));
    }
    e->facts = outer;
    return term_inherit(terms_form(W_PROGRAM, &kernels), program);
}

static term *partially_evaluate(engine *e, term *program)
{
    return pe_each_kernel(e, program, pe_simplify);
}

static term *rewrite_body(facts *known, term *body)
{
    engine *e = known->engine;
    return rewrite_bottom_up(e, phase_rules(e, e->current_phase->name), body);
}

static term *rewrite(engine *e, term *program)
{
    return pe_each_kernel(e, program, rewrite_body);
}

const pass pe_passes[] = {{"partially-evaluate", partially_evaluate}, {"rewrite", rewrite}, {0}};
