/* Reductions whose bounds are the same in every lane. */
#include "apc/vectoriser.h"
#include "infer/apart.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* A tuple's fields, or a scalar as the only one. */
static term *fields_of(facts *known, term *t)
{
    term_vector fields = {0};
    for (int k = 0; k + 1 < type_of(t)->count; k++)
        terms_add(&fields, pe_simplify(known, FORM(W_FIELD, term_integer(k), t)));
    return fields.count ? terms_list(&fields) : LIST(t);
}

/* A variable for a running total, which `inside` knows to be in new registers. */
static term *new_total(vectoriser *inside, const char *name, word number, range r, int bits)
{
    word lane = number == W_I64 ? range_narrowest(r, bits) : number;
    int count = registers_needed(inside->file, lane);
    term *total = term_variable("total", VARIABLE_PARAMETER, term_word(number));
    total->notes->bounds = range_as_bounds(r, number);
    term_vector registers = {0};
    for (int k = 0; k < count; k++)
        terms_add(&registers, term_variable(lanes_register_name(name, k, count), VARIABLE_PARAMETER,
                                            FORM(W_VECTOR_OF, term_word(lane))));
    vector *so_far = table_put(&inside->vectors, total, NEW(vector));
    *so_far = (vector){lane, terms_list(&registers)};
    term_vector varying = {0};
    terms_add_all(&varying, inside->varying, 0);
    terms_add(&varying, total);
    inside->varying = terms_list(&varying);
    return total;
}

/* A count of comparisons is kept in their lanes, rather than narrowed on every trip. */
static int least_bits(const vectoriser *inside, term *value)
{
    int bits = inside->file->floor;
    if (value->head == W_AND || value->head == W_OR || value->head == W_NOT) {
        int first = least_bits(inside, value->items[1]),
            last = least_bits(inside, term_last(value));
        return first > last ? first : last;
    }
    if (value->head < W_EQ || value->head > W_LE || lanes_is_uniform(inside, value))
        return bits;
    if (type_number(value->items[1]) != W_I64)
        return element_bits(type_number(value->items[1]));
    range both = range_hull(range_of(inside->known, value->items[1]),
                            range_of(inside->known, value->items[2]));
    return element_bits(range_narrowest(both, bits));
}

static vectoriser enter(const vectoriser *v, const term *over)
{
    vectoriser inside = *v;
    inside.known = facts_enter(v->known, over);
    inside.vectors = inside.masks = inside.leaders = (term_table){0};
    FOR_OPERANDS (total, v->varying)
        table_put(&inside.vectors, total, table_get(&v->vectors, total));
    return inside;
}

/* A vector for each field of the result; or NULL. */
static vector *fold(vectoriser *v, term *t)
{
    term *over = t->items[LOOP_OVER];
    bool is_tuple = type_of(t)->head == W_TUPLE_OF;
    vectoriser inside = enter(v, over);
    term *zeros = fields_of(v->known, t->items[REDUCE_ZERO]);
    term_vector totals = {0};
    const term *apart = apart_totals(t);
    FOR_ITEMS (zero, zeros) {
        term *own = apart ? apart->items[totals.count] : t;
        terms_add(&totals,
                  new_total(&inside, t->label ? t->label : "total", type_number(zero),
                            range_of(v->known,
                                     apart ? own : FORM(W_FIELD, term_integer(totals.count), t)),
                            least_bits(&inside, own->items[REDUCE_VALUE])));
    }
    term *total = is_tuple ? terms_form(W_TUPLE, &totals) : term_last(inside.varying);
    term *test = t->items[REDUCE_TEST];
    term *step = waist_apply(t->items[REDUCE_COMBINE], total, t->items[REDUCE_VALUE]);
    if (!lanes_is_uniform(v, test)) {
        step = FORM(W_IF, test, step, total);
        test = term_integer(1);
    }
    inside.body = fields_of(inside.known, step);

    vector *results = NEW_ARRAY(vector, totals.count);
    term_vector bound = {0};
    term_vector starts = {0};
    term_vector nexts = {0};
    for (int k = 0; k < totals.count; k++) {
        results[k] = lanes_natural(&inside, totals.items[k]);
        vector start = lanes_in(v, zeros->items[k], results[k].lane);
        vector next = lanes_in(&inside, inside.body->items[k], results[k].lane);
        if (!start.registers || !next.registers)
            return NULL;
        terms_add_all(&bound, results[k].registers, 0);
        terms_add_all(&starts, start.registers, 0);
        terms_add_all(&nexts, next.registers, 0);
    }
    term *loop = FORM(W_FOLD, over, terms_form(W_BIND, &bound), terms_form(W_LIST, &starts), test,
                      terms_form(W_LIST, &nexts));
    for (int k = 0, at = 0; k < totals.count; k++) {
        term_vector fields = {0};
        while (fields.count < results[k].registers->count)
            terms_add(&fields, FORM(W_FIELD, term_integer(at++), loop));
        results[k].registers = terms_list(&fields);
    }
    return results;
}

vector lanes_reduction(vectoriser *v, term *t)
{
    term *loop = t->head == W_FIELD ? t->items[2] : t;
    if (loop->head != W_REDUCE)
        return (vector){0};
    if (!lanes_is_uniform(v, loop->items[LOOP_OVER]))
        return lanes_refuse(v, REMARK_BOUNDS_VARY, NULL);
    vector *results = table_get(&v->vectors, loop);
    if (!results)
        results = fold(v, loop);
    if (results && loop != t)
        table_put(&v->vectors, loop, results);
    return results ? results[loop == t ? 0 : t->items[1]->integer] : (vector){0};
}
