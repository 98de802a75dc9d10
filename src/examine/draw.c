#include "examine/draw.h"

#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "run/literal.h"
#include "sexpr/printer.h"

#include <float.h>
#include <math.h>

enum { TRIES_A_VARIABLE = 24, MOST_ELEMENTS = 4096, PLAIN_ROUNDS = 6, LONGEST_SIDE = 7 };

struct draw {
    facts *known;
    term *subject;
    machine *machine;
    values_source *source;
    term_vector variables; /* each after those in its shape */
    term_vector numbers;   /* of the subject */
    term_vector near;      /* those, and the numbers drawn so far in this round */
    int round;
    bool keeps_small;
};

/* Numbers */

static bool one_in(values_source *source, int count)
{
    return values_below(source, count) == 0;
}

static scalar of_kind(values_source *source, word type, values_kind kind)
{
    scalar number = {0};
    array one = {.type = type, .count = 1, .data = &number};
    values_fill(source, &one, kind, NULL);
    return array_get(&one, 0);
}

static scalar edge_float(values_source *source, word type)
{
    bool is_single = type == W_F32;
    const double sizes[] = {0,
                            0,
                            1,
                            INFINITY,
                            NAN,
                            is_single ? FLT_MAX : DBL_MAX,
                            is_single ? FLT_TRUE_MIN : DBL_TRUE_MIN};
    double size = sizes[values_below(source, sizeof sizes / sizeof *sizes)];
    return (scalar){.real = one_in(source, 2) ? size : -size};
}

static int64_t wrapping_add(int64_t x, int64_t y)
{
    return (int64_t)((uint64_t)x + (uint64_t)y);
}

static scalar edge_integer(values_source *source, range r)
{
    const int64_t edges[] = {
        0, 1, -1, r.low, r.high, wrapping_add(r.low, 1), wrapping_add(r.high, -1)};
    return (scalar){.integer = edges[values_below(source, sizeof edges / sizeof *edges)]};
}

static scalar beside(values_source *source, word type, term *number)
{
    scalar x = element_convert(scalar_of(number), number->kind == TERM_FLOAT ? W_F64 : W_I64, type);
    if (type == W_I64)
        x.integer = wrapping_add(x.integer, values_below(source, 3) - 1);
    return x;
}

static scalar within(values_source *source, scalar x, word type, range r)
{
    if (type != W_I64) {
        double inside = fmin(fmax(x.real, r.real_low), r.real_high);
        return isnan(x.real) && r.may_be_nan
                   ? x
                   : element_convert((scalar){.real = inside}, W_F64, type);
    }
    if (r.high < r.low || (r.low <= x.integer && x.integer <= r.high))
        return x;
    uint64_t count = (uint64_t)r.high - (uint64_t)r.low + 1;
    uint64_t offset = (uint64_t)of_kind(source, W_I64, VALUES_SPREAD).integer % count;
    return (scalar){.integer = wrapping_add(r.low, (int64_t)offset)};
}

scalar draw_number(values_source *source, word type, range r, const term *near)
{
    scalar x;
    if (near->count && one_in(source, 5))
        x = beside(source, type, near->items[values_below(source, near->count)]);
    else if (one_in(source, 2))
        x = type == W_I64 ? edge_integer(source, r) : edge_float(source, type);
    else
        x = of_kind(source, type, (values_kind)values_below(source, VALUES_KIND_COUNT));
    return within(source, x, type, r);
}

static void add_numbers(term_vector *numbers, term *t, term_table *seen)
{
    if (term_is_number(t))
        terms_add_new(numbers, t->plain);
    if (t->count && table_visit(seen, t))
        FOR_ITEMS (item, t)
            add_numbers(numbers, item, seen);
}

void draw_add_numbers(term_vector *numbers, term *t)
{
    add_numbers(numbers, t, &(term_table){0});
}

/* Variables */

static void add_variables(draw *d, term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t)) {
        if (terms_have(&d->variables, variable))
            continue;
        add_variables(d, type_of(variable));
        terms_add(&d->variables, variable);
    }
}

draw *draw_new(facts *known, term *subject, machine *m, values_source *source)
{
    draw *d = NEW(draw);
    *d = (draw){facts_trusting_promises(known), subject, m, source, {0}, {0}, {0}, 0, false};
    add_variables(d, terms_list(&known->conditions));
    add_variables(d, subject);
    draw_add_numbers(&d->numbers, subject);
    return d;
}

void draw_keep_small(draw *d)
{
    d->keeps_small = true;
}

bool draw_has_variables(const draw *d)
{
    return d->variables.count > 0;
}

/* A rule may have looked into the loop that defines a stage; see spec/stage_ranges.h. */
static range range_of_variable(const draw *d, term *variable)
{
    term *twin = engine_find(d->known->engine, "bounded stage", variable);
    range own = range_of(d->known, variable);
    return twin ? range_meet(own, range_of(d->known, twin)) : own;
}

static scalar element(draw *d, word type, range r, const term *near)
{
    if (d->round >= PLAIN_ROUNDS && !d->keeps_small)
        return draw_number(d->source, type, r, near);
    scalar x = of_kind(d->source, type, VALUES_SMALL);
    if (d->keeps_small && type == W_I64 && x.integer < r.low)
        x.integer = r.low;
    return within(d->source, x, type, r);
}

/* Facts may want more room than the least size, so each try may stray further than the last. */
static scalar place(draw *d, range r, int tries)
{
    int side = 2 + d->round / 2 < LONGEST_SIDE ? 2 + d->round / 2 : LONGEST_SIDE;
    int64_t start = r.low < -LONGEST_SIDE ? -LONGEST_SIDE : r.low;
    int64_t step = values_below(d->source, side + 1 + tries * tries / 4);
    return (scalar){.integer = start > r.high - step ? r.high : wrapping_add(start, step)};
}

static bool set_array(draw *d, term *variable)
{
    int64_t extents[HIGHEST_RANK] = {0};
    int rank = 0;
    double count = 1;
    FOR_ITEMS (extent, type_shape(variable)) {
        extents[rank] = machine_evaluate(d->machine, extent).number.integer;
        count *= fmax((double)extents[rank], 1);
        if (extents[rank++] < 0 || count > MOST_ELEMENTS)
            return false;
    }
    array *a = array_new(type_number(variable), rank, extents);
    range r = range_of_variable(d, variable);
    const term *near = terms_list(&d->numbers);
    /* One NaN among its taps would hide all else about a window. */
    bool is_moderate = d->round >= PLAIN_ROUNDS && !d->keeps_small && one_in(d->source, 2);
    for (int64_t at = 0; at < a->count; at++)
        array_set(a, at,
                  is_moderate
                      ? within(d->source, of_kind(d->source, a->type, VALUES_SPREAD), a->type, r)
                      : element(d, a->type, r, near));
    machine_set(d->machine, variable, (value){.array = a});
    return true;
}

static void set_tuple(draw *d, term *variable)
{
    const term *type = type_of(variable);
    value tuple = {.fields = NEW_ARRAY(value, type->count - 1)};
    for (int k = 1; k < type->count; k++)
        tuple.fields[k - 1].number =
            element(d, type_widened(type->items[k])->word, range_of_type(type->items[k]->word),
                    terms_list(&d->near));
    machine_set(d->machine, variable, tuple);
}

static bool set_variable(draw *d, term *variable, int tries)
{
    term *type = type_of(variable);
    if (type->head == W_TUPLE_OF && !waist_holds(type, W_ARRAY_OF)) {
        set_tuple(d, variable);
        return true;
    }
    if (!element_is_type(type_element(type)->word) || (type->count && type->head != W_ARRAY_OF))
        diag_fail(NULL, "no value can be drawn for %s", print_term(type));
    if (type->count)
        return set_array(d, variable);
    range r = range_of_variable(d, variable);
    bool is_place =
        variable->notes->role == VARIABLE_SIZE || variable->notes->role == VARIABLE_INDEX;
    scalar x =
        is_place ? place(d, r, tries) : element(d, type_number(variable), r, terms_list(&d->near));
    machine_set(d->machine, variable, (value){.number = x});
    return true;
}

/* Whether the conditions hold that need no more than the first `count` variables. */
static bool keeps_facts(const draw *d, int count)
{
    const term *later = term_rest(terms_list(&d->variables), count);
    FOR_ITEMS (condition, terms_list(&d->known->conditions))
        if (!waist_mentions_any(condition, later) &&
            !machine_evaluate(d->machine, condition).number.integer)
            return false;
    return true;
}

bool draw_next(draw *d, int round)
{
    d->round = round;
    d->near.count = 0;
    terms_add_all(&d->near, terms_list(&d->numbers), 0);
    for (int k = 0; k < d->variables.count; k++) {
        term *variable = d->variables.items[k];
        for (int tries = 0;; tries++) {
            if (tries == TRIES_A_VARIABLE || !set_variable(d, variable, tries))
                return false;
            if (keeps_facts(d, k + 1))
                break;
        }
        if (!type_of(variable)->count)
            terms_add(&d->near, scalar_term(machine_evaluate(d->machine, variable).number,
                                            type_number(variable)));
    }
    return keeps_facts(d, d->variables.count);
}

/* Descriptions */

const char *draw_describe_variable(const term *variable, const char *shown_value)
{
    const term *bounds = variable->notes->role == VARIABLE_VALUE ? variable->notes->bounds : NULL;
    return text_format("%s = %s (%s%s)", print_term(variable), shown_value,
                       print_term(type_element(variable->type)),
                       bounds ? text_format(" from %s to %s", print_term(bounds->items[0]),
                                            print_term(bounds->items[1]))
                              : "");
}

static term *as_term(value v, term *type)
{
    if (type->head != W_TUPLE_OF)
        return scalar_term(v.number, type->word);
    term_vector fields = {0};
    for (int k = 1; k < type->count; k++)
        terms_add(&fields, as_term(v.fields[k - 1], type->items[k]));
    return terms_form(W_TUPLE, &fields);
}

const char *draw_describe(const draw *d, const char *indent)
{
    text_buffer text = {0};
    FOR_ITEMS (variable, waist_free_variables(d->subject)) {
        value v = machine_evaluate(d->machine, variable);
        const char *shown = type_is_array(variable->type) ? literal_of_array(v.array)
                                                          : print_term(as_term(v, variable->type));
        text_add_format(&text, "%s%s\n", indent, draw_describe_variable(variable, shown));
    }
    return text_of(&text);
}
