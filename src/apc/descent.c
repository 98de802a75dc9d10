#include "apc/descent.h"

#include "apc/routine.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

enum { FARTHEST = 2 };

/* In `distance` rows' time, a value will be what `source` is now. */
typedef struct {
    term *source;
    int distance;
} heir;

/* A variable holds what `value` will be `ahead` rows on, and then takes `next`. */
typedef struct {
    term *variable, *value, *next;
    int ahead;
} keeper;

typedef struct {
    facts *inside;
    term *row;
    term_table heirs, sources, done;
    term_vector definitions;
    VECTOR(keeper) keepers;
} descent;

static bool is_vector_operation(const term *t)
{
    return t->count > 2 && t->head == W_NONE && t->items[0]->kind == TERM_SYMBOL;
}

static bool is_statement(const term *t)
{
    return t->head == W_DO || t->head == W_STORE || t->head == W_TUPLE ||
           (is_vector_operation(t) && text_starts_with(t->items[0]->text, "vstore"));
}

/* Addresses, loops and the scalars in vector operations are left as they are. */
static bool looks_into(const term *t, const term *operand)
{
    if (is_vector_operation(t))
        return is_vector_operation(operand);
    return t->head == W_STORE ? operand == term_last(t) : is_statement(t) || waist_is_primitive(t);
}

static bool is_read(const term *t)
{
    return t->head == W_GET || t->head == W_LOAD ||
           (is_vector_operation(t) && text_starts_with(t->items[0]->text, "vload"));
}

/* Adds the values in `t` that are made from what the row reads. Returns whether `t` is one. */
static bool find_values(const descent *d, term *t, term_table *verdicts, term_vector *values)
{
    if (!t->count || !waist_mentions(t, d->row))
        return false;
    const term *verdict = table_get(verdicts, t);
    if (verdict)
        return match_is_true(verdict);
    bool reads = is_read(t);
    FOR_OPERANDS (operand, t)
        if (looks_into(t, operand))
            reads |= find_values(d, operand, verdicts, values);
    if (reads && !is_statement(t))
        terms_add(values, t);
    table_put(verdicts, t, match_truth(reads));
    return reads;
}

/* Values that do not change from row to row would otherwise inherit in a circle. */
static bool comes_from(const descent *d, const term *value, const term *source)
{
    const heir *h = table_get(&d->heirs, value);
    return value == source || (h && comes_from(d, h->source, source));
}

/* A kept value is used only if its row exists, so the comparison may assume that it does. */
static void find_heirs(descent *d, const term *binder, term *body)
{
    term_vector found = {0};
    find_values(d, body, &(term_table){0}, &found);
    term *values = terms_list(&found);
    for (int distance = 1; distance <= FARTHEST; distance++) {
        term *later = FORM(W_ADD, d->row, term_integer(distance));
        facts *known = facts_assume(d->inside, FORM(W_LT, later, binder->items[BINDER_END]));
        const term *moved = waist_substitute(values, LIST(d->row), LIST(later));
        term_table present = {0};
        FOR_ITEMS (value, values)
            table_put(&present, pe_simplify(known, value), value);
        for (int k = 0; k < values->count; k++) {
            term *source = table_get(&present, pe_simplify(known, moved->items[k]));
            if (source && !comes_from(d, source, values->items[k]) &&
                !table_get(&d->heirs, values->items[k]))
                *(heir *)table_put(&d->heirs, values->items[k], NEW(heir)) =
                    (heir){source, distance};
        }
    }
}

/* How many rows ago the value that a variable holds was new. */
static int age_of(const descent *d, const term *value)
{
    const heir *h = table_get(&d->heirs, value);
    return h ? h->distance + age_of(d, h->source) : 0;
}

static const char *name_of(const descent *d, const term *value)
{
    const heir *h = table_get(&d->heirs, value);
    return h ? name_of(d, h->source) : value->label ? value->label : "part";
}

static term *variable_for(const descent *d, term *value, int age)
{
    bool is_vector = is_vector_operation(value);
    term *type = is_vector ? FORM(W_VECTOR_OF, value->items[1]) : term_word(type_number(value));
    term *variable =
        term_variable(age ? text_format("%s_%d_ago", name_of(d, value), age) : name_of(d, value),
                      VARIABLE_VALUE, type);
    variable->notes->pinned = age > 0;
    if (!is_vector)
        variable->notes->bounds = range_as_bounds(range_of(d->inside, value), type->word);
    return variable;
}

/* Marks the sources of the outermost values that can be kept, and of theirs in turn. */
static void find_sources(descent *d, term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return;
    const heir *h = table_get(&d->heirs, t);
    if (h) {
        table_visit(&d->sources, h->source);
        find_sources(d, h->source, seen);
        return;
    }
    FOR_OPERANDS (operand, t)
        if (looks_into(t, operand))
            find_sources(d, operand, seen);
}

/* A keeper is listed after the one that it takes its next value from. */
static term *with_variables(descent *d, term *t)
{
    term *result = t->count ? table_get(&d->done, t) : t;
    if (result)
        return result;
    const heir *h = table_get(&d->heirs, t);
    if (h) {
        result = table_put(&d->done, t, variable_for(d, t, age_of(d, t)));
        term *next = with_variables(d, h->source);
        for (int ahead = h->distance - 1; ahead >= 0; ahead--) {
            keeper k = {ahead ? variable_for(d, t, age_of(d, t) - ahead) : result, t, next, ahead};
            PUSH(d->keepers, k);
            next = k.variable;
        }
        return result;
    }
    result = t;
    for (int at = 1; at < t->count; at++)
        if (looks_into(t, t->items[at]))
            result = term_with(result, at, with_variables(d, t->items[at]));
    if (table_get(&d->sources, t)) {
        term *variable = variable_for(d, t, 0);
        terms_add(&d->definitions, FORM(W_DEFINE, variable, result));
        result = variable;
    }
    return table_put(&d->done, t, result);
}

static term *rewritten(descent *d, const term *binder, term *body)
{
    d->row = binder->items[BINDER_INDEX];
    find_heirs(d, binder, body);
    find_sources(d, body, &(term_table){0});
    return with_variables(d, body);
}

term *descent_loop(facts *inside, const term *binder, term *first, term *end, term *stores)
{
    descent d = {.inside = inside};
    stores = rewritten(&d, binder, stores);
    term_vector body = {0};
    terms_add_all(&body, terms_list(&d.definitions), 0);
    terms_add(&body, stores);
    term *last = FORM(W_SUB, binder->items[BINDER_END], term_integer(1));
    facts *at_start =
        facts_assume(inside, FORM(W_AND, FORM(W_LE, binder->items[BINDER_FIRST], first),
                                  FORM(W_LE, first, last)));
    term_vector all = {0};
    for (int at = d.keepers.count - 1; at >= 0; at--) {
        const keeper *k = &d.keepers.items[at];
        term *row = FORM(W_MIN, FORM(W_ADD, first, term_integer(k->ahead)), last);
        term *start = pe_simplify(at_start, waist_substitute(k->value, LIST(d.row), LIST(row)));
        terms_add(&all, FORM(W_DEFINE, k->variable, start));
        terms_add(&body, FORM(W_SET, k->variable, k->next));
    }
    terms_add(&all, routine_loops(FORM(W_OVER, LIST(d.row, first, end)), terms_form(W_DO, &body)));
    return terms_form(W_DO, &all);
}

term *descent_work(facts *inside, const term *binder, term *value, int *kept)
{
    descent d = {.inside = inside};
    term_vector work = {0};
    value = rewritten(&d, binder, value);
    FOR_ITEMS (definition, terms_list(&d.definitions))
        terms_add(&work, definition->items[DEFINE_VALUE]);
    terms_add(&work, value);
    *kept = d.keepers.count;
    return terms_form(W_LIST, &work);
}
