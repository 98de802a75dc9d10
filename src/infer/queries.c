#include "infer/queries.h"

#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/range.h"
#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "transform/helpers.h"

static term *range_helper(engine *e, term *arguments)
{
    term *t = arguments->items[0];
    term *bounds = range_as_bounds(range_of(e->facts, t), type_number(t));
    return bounds ? bounds : match_truth(false);
}

/* {fits? TYPE X}: the integer type holds X, or X rounded if that is a float. */
static term *fits(engine *e, term *arguments)
{
    word type = arguments->items[0]->word;
    term *t = arguments->items[1];
    range r = range_of(e->facts, t);
    if (!element_is_type(type) || element_is_float(type))
        return match_truth(false);
    return match_truth(type_number(t) == W_I64 ? range_fits(r, type) : range_rounds_into(r, type));
}

static term *may_wrap(engine *e, term *arguments)
{
    return match_truth(range_of(e->facts, arguments->items[0]).may_wrap);
}

static term *is_provable(engine *e, term *arguments)
{
    return match_truth(prove(e->facts, arguments->items[0]));
}

static term *opposite(engine *e, term *arguments)
{
    (void)e;
    return prove_opposite(arguments->items[0]);
}

/* In a question, as in a clause, _ is anything. */
static term *with_blanks(void *unused, term *t)
{
    return term_is_symbol(t, "_") ? term_variable("_", VARIABLE_UNKNOWN, NULL)
                                  : term_map(t, with_blanks, unused);
}

static term *holds(engine *e, term *arguments)
{
    return match_truth(backchain_holds(e, with_blanks(NULL, arguments->items[0])));
}

static term *which(engine *e, term *arguments)
{
    term *found = backchain_which(e, with_blanks(NULL, arguments->items[0]));
    return found ? found : match_truth(false);
}

static term *is_closed(engine *e, term *arguments)
{
    (void)e;
    return match_truth(waist_is_closed(arguments->items[0]));
}

static term *is_constant(engine *e, term *arguments)
{
    (void)e;
    return match_truth(waist_free_variables(arguments->items[0])->count == 0);
}

static term *size(engine *e, term *arguments)
{
    (void)e;
    return term_integer(waist_size(arguments->items[0]));
}

static term *mentions(engine *e, term *arguments)
{
    return match_truth(
        waist_mentions_any(arguments->items[0], helper_list(e, arguments->items[1])));
}

static term *substitute(engine *e, term *arguments)
{
    term *variables = helper_list(e, arguments->items[1]);
    term *values = helper_list(e, arguments->items[2]);
    if (variables->count != values->count)
        diag_fail(engine_origin(e, NULL), "a rule substitutes %d values for %d variables",
                  values->count, variables->count);
    return waist_substitute(arguments->items[0], variables, values);
}

static void find_subterms(term *t, const term *heads, term_table *seen, term_vector *found)
{
    FOR_ITEMS (item, t) {
        if (!item->count || !table_visit(seen, item))
            continue;
        find_subterms(item, heads, seen, found);
        if (term_find(heads, item->items[0]) >= 0)
            terms_add(found, item);
    }
}

/* {subterms X (HEAD...)}: the lists inside X that have one of these heads, inner ones first. */
static term *subterms(engine *e, term *arguments)
{
    term_vector found = {0};
    find_subterms(arguments->items[0], helper_list(e, arguments->items[1])->plain, &(term_table){0},
                  &found);
    return terms_list(&found);
}

/* {replace X OLD NEW}, where OLD is any part of X. */
static term *replace(engine *e, term *arguments)
{
    (void)e;
    return waist_replace(arguments->items[0], LIST(arguments->items[1]), LIST(arguments->items[2]));
}

static term *over(engine *e, term *arguments)
{
    return waist_over(helper_list(e, arguments->items[0]));
}

/* {number TYPE 1} is 1 as a value of that type. */
static term *number(engine *e, term *arguments)
{
    word type = arguments->items[0]->word;
    const term *n = arguments->items[1];
    if (!term_is_number(n) || !element_is_type(type))
        diag_fail(engine_origin(e, NULL), "a rule's {number TYPE N} needs a type and a number");
    word from = n->kind == TERM_FLOAT ? W_F64 : W_I64;
    return scalar_term(element_convert(scalar_of(n), from, type), type);
}

/* {reciprocal D X} is (M S) such that X div D = X M >> S for every X in its range, which must not
   be negative; or false. That holds if X (M D - 2^S) < 2^S, with M the ceiling of 2^S / D. */
static term *reciprocal(engine *e, term *arguments)
{
    enum { LEAST_SHIFT = 16, GREATEST_SHIFT = 62 };
    int64_t divisor = helper_integer(e, arguments->items[0]);
    range r = range_of(e->facts, arguments->items[1]);
    for (int shift = LEAST_SHIFT; shift <= GREATEST_SHIFT && r.low >= 0 && divisor > 0; shift++) {
        int64_t power = (int64_t)1 << shift;
        int64_t multiplier = (power - 1) / divisor + 1;
        int64_t excess = divisor - 1 - (power - 1) % divisor;
        if (exact_compare(exact_multiply(exact_of(r.high), exact_of(excess)), exact_of(power)) < 0)
            return exact_multiply(exact_of(r.high), exact_of(multiplier)).big
                       ? match_truth(false)
                       : LIST(term_integer(multiplier), term_integer(shift));
    }
    return match_truth(false);
}

static term *is_preparing(engine *e, term *arguments)
{
    (void)arguments;
    return match_truth(e->facts->is_preparing);
}

const helper infer_helpers[] = {
    {"range", 1, 1, range_helper},
    {"fits?", 2, 2, fits},
    {"may-wrap?", 1, 1, may_wrap},
    {"provable?", 1, 1, is_provable},
    {"opposite", 1, 1, opposite},
    {"holds?", 1, 1, holds},
    {"which", 1, 1, which},
    {"preparing?", 0, 0, is_preparing},
    {"closed?", 1, 1, is_closed},
    {"constant?", 1, 1, is_constant},
    {"operations", 1, 1, size},
    {"mentions?", 2, 2, mentions},
    {"substitute", 3, 3, substitute},
    {"subterms", 2, 2, subterms},
    {"replace", 3, 3, replace},
    {"over", 1, 1, over},
    {"number", 2, 2, number},
    {"reciprocal", 2, 2, reciprocal},
    {0},
};
