#include "examine/claim.h"

#include "examine/attempt.h"
#include "examine/draw.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "run/literal.h"
#include "sexpr/printer.h"
#include "spec/meaning.h"
#include "spec/operator.h"
#include "spec/shapes.h"

#include <math.h>
#include <string.h>

enum { MOST_STEPS = 2000000, MOST_STEPS_A_ROUND = MOST_STEPS / 4 };

/* What can be evaluated */

static bool is_known_form(const engine *e, const term *t)
{
    switch (t->head) {
    case W_DO:
    case W_DEFINE:
    case W_BORDER: return true;
    default:
        return t->items[0]->kind != TERM_SYMBOL || (t->head >= W_ADD && t->head <= W_NEXT) ||
               operator_of(e, t);
    }
}

static const term *find_obstacle(const engine *e, term *t, term_table *seen)
{
    if (!t->count || t->head == W_LAMBDA || !table_visit(seen, t))
        return NULL;
    const term *found = is_known_form(e, t) ? NULL : t;
    FOR_ITEMS (item, t)
        found = found ? found : find_obstacle(e, item, seen);
    return found;
}

const term *claim_obstacle(const engine *e, term *t)
{
    return find_obstacle(e, t, &(term_table){0});
}

static term *opened(engine *e, term *t)
{
    t = meaning_open(e, meaning_check(e, &(term_table){0}, t));
    type_of(t);
    return t;
}

bool claim_is_strict(engine *e)
{
    return backchain_holds(e,
                           QUESTION("platform", LIST(term_symbol("float"), term_symbol("strict"))));
}

/* Comparing values */

typedef VECTOR(array *) array_vector;

/* A number counts as an array with no axes, and a tuple as its fields. */
static void add_arrays(array_vector *arrays, value v, term *type)
{
    term *element = type_element(type);
    for (int k = 1; k < element->count; k++)
        add_arrays(arrays, v.fields[k - 1],
                   type_is_array(type) ? term_with(type, 1, element->items[k]) : element->items[k]);
    if (element->count)
        return;
    array *a = type_is_array(type) ? v.array : array_new(type_widened(type)->word, 0, NULL);
    if (!type_is_array(type))
        value_store(a, 0, v);
    PUSH(*arrays, a);
}

int64_t claim_first_difference(term *before, const array *wanted, const array *found)
{
    bool zeros_agree = element_is_float(wanted->type) &&
                       (waist_holds(before, W_MIN) || waist_holds(before, W_MAX));
    for (int64_t at = 0; at < wanted->count; at++) {
        doubt allowed = value_doubt(value_at(wanted, at));
        scalar x = array_get(found, at);
        if (!doubt_admits(&allowed, x, wanted->type) &&
            !(zeros_agree && x.real == 0 &&
              doubt_admits(&allowed, (scalar){.real = -x.real}, wanted->type)))
            return at;
    }
    return -1;
}

static bool have_equal_numbers(const array *wanted, const array *found)
{
    word common = element_is_float(wanted->type)  ? wanted->type
                  : element_is_float(found->type) ? W_F64
                                                  : W_I64;
    for (int64_t at = 0; at < wanted->count; at++) {
        scalar x = element_convert(array_get(wanted, at), wanted->type, common);
        scalar y = element_convert(array_get(found, at), found->type, common);
        if (common == W_I64 ? x.integer != y.integer
                            : x.real != y.real && !(isnan(x.real) && isnan(y.real)))
            return false;
    }
    return true;
}

static bool have_one_shape(const array *a, const array *b)
{
    return a->rank == b->rank &&
           memcmp(a->extents, b->extents, (size_t)a->rank * sizeof *a->extents) == 0;
}

static const char *show_arrays(const array_vector *arrays)
{
    text_buffer text = {0};
    for (int k = 0; k < arrays->count; k++)
        text_add_format(&text, "%s%s", k ? ", " : "", literal_of_array(arrays->items[k]));
    return text_of(&text);
}

/* The search */

typedef struct {
    facts *known;
    term *before, *after; /* opened */
    bool is_loose;
    values_source *source;
    machine *machine;
    draw *draw;
    int round;
    bool has_before; /* this round got as far as the value of `before` */
    const char *difference;
    bool is_of_reals;
} search;

static array_vector arrays_of(const search *s, term *t)
{
    array_vector arrays = {0};
    add_arrays(&arrays, machine_evaluate(s->machine, t), type_of(t));
    return arrays;
}

static bool agree(const search *s, const array_vector *wanted, const array_vector *found)
{
    for (int k = 0; k < wanted->count && k < found->count; k++) {
        const array *a = wanted->items[k], *b = found->items[k];
        if (!have_one_shape(a, b) || (s->is_loose ? !have_equal_numbers(a, b)
                                                  : claim_first_difference(s->before, a, b) >= 0))
            return false;
    }
    return wanted->count == found->count;
}

static void play_round(void *context)
{
    search *s = context;
    if (!s->draw)
        s->draw = draw_new(s->known, LIST(s->before, s->after), s->machine, s->source);
    if (s->is_of_reals)
        draw_keep_small(s->draw);
    if (!draw_next(s->draw, s->round))
        return;
    array_vector wanted = arrays_of(s, s->before);
    s->has_before = true;
    array_vector found = arrays_of(s, s->after);
    if (!agree(s, &wanted, &found))
        s->difference = text_format("  the first is  %s\n  the second is %s\n",
                                    show_arrays(&wanted), show_arrays(&found));
}

static verdict search_rounds(search *s, int rounds)
{
    verdict v = {CLAIM_UNDECIDED, "no values that were drawn meet the facts"};
    for (; s->round < rounds && machine_steps_taken(s->machine) < MOST_STEPS; s->round++) {
        s->has_before = false;
        machine_limit(s->machine, MOST_STEPS_A_ROUND);
        const char *error = attempt(s->known, play_round, s);
        if (error && s->has_before && !machine_is_spent(s->machine))
            s->difference = text_format("  the second fails: %s\n", attempt_message(error));
        if (s->difference)
            return (verdict){CLAIM_FAILS,
                             text_format("%s%s", draw_describe(s->draw, "  with "), s->difference)};
        if (s->has_before && !error)
            v.kind = CLAIM_HOLDS;
        if (error)
            v.text = attempt_message(error);
        if (!s->draw || !draw_has_variables(s->draw))
            break;
    }
    return v;
}

verdict claim_try(const claim *c, values_source *source, int rounds)
{
    engine *e = c->known->engine;
    const term *obstacle =
        claim_obstacle(e, LIST(c->before, c->after, terms_list(&c->known->conditions)));
    if (obstacle)
        return (verdict){CLAIM_UNDECIDED,
                         text_format("the evaluator does not know %s", obstacle->items[0]->text)};
    outcome before = attempt_change(c->known, opened, c->before);
    if (before.error)
        return (verdict){CLAIM_UNDECIDED, text_format("the first term has no value: %s",
                                                      attempt_message(before.error))};
    /* A literal will take the type of the floats beside it. */
    word type = type_number(before.result);
    bool adapts = c->after->is_literal && element_is_float(type);
    outcome after =
        attempt_change(c->known, opened, adapts ? term_float(c->after->real, type) : c->after);
    if (after.error)
        return (verdict){CLAIM_FAILS,
                         text_format("  the second fails: %s\n", attempt_message(after.error))};

    bool changes_type = type_number(after.result) != type;
    bool is_of_reals = c->is_of_reals && element_is_float(type);
    search s = {.known = c->known,
                .before = before.result,
                .after = after.result,
                .is_loose = c->is_loose || is_of_reals || changes_type,
                .source = source,
                .machine = machine_new(e),
                .is_of_reals = is_of_reals};
    if (!claim_is_strict(e))
        machine_carry_doubts(s.machine);
    verdict v = search_rounds(&s, rounds);
    if (v.kind == CLAIM_FAILS || c->is_loose || !changes_type)
        return v;
    return (verdict){CLAIM_FAILS, text_format("  the first is %s, but the second is %s\n",
                                              shapes_describe(s.before), shapes_describe(s.after))};
}
