#include "eval/machine.h"

#include "eval/regroup.h"
#include "eval/sorted.h"
#include "infer/backchain.h"
#include "infer/ragged.h"
#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "sexpr/interruption.h"
#include "sexpr/printer.h"
#include "spec/meaning.h"

#include <math.h>

enum { MOST_KEPT_ELEMENTS = 1 << 26, LEAST_KEPT_ARRAY = 64, MOST_BINS_IN_DOUBT = 16 };

/* A term with its latest value, which stands until one of its free variables changes. */
typedef struct node {
    term *term;
    struct node **items;
    VECTOR(struct node *) variables;
    operation operation; /* of a primitive */
    bool starts_doubt;
    int width;        /* the number of its elements' fields; 0 unless they are tuples */
    bool is_kept;     /* an array that depends on the index of a loop around it */
    term_table *kept; /* its results, by setting_of */
    value value;
    uint64_t time; /* of the last change or evaluation; 0 before the first */
    doubt doubt;   /* holds that of the value */
} node;

struct machine {
    engine *engine;
    term_table nodes;
    uint64_t clock;
    int64_t kept_elements;
    double steps, most_steps; /* floats, because the size of an array may pass 64 bits */
    bool carries_doubts;
    int detours; /* evaluations under way that the evaluator's own numbers do not call for */
};

machine *machine_new(engine *e)
{
    machine *m = NEW(machine);
    m->engine = e;
    m->clock = 1;
    m->most_steps = INFINITY;
    return m;
}

void machine_limit(machine *m, int64_t steps)
{
    m->most_steps = m->steps + (double)steps;
}

int64_t machine_steps_taken(const machine *m)
{
    return (int64_t)fmin(m->steps, 0x1p62);
}

void machine_carry_doubts(machine *m)
{
    m->carries_doubts = true;
}

bool machine_is_spent(const machine *m)
{
    return m->steps > m->most_steps;
}

static void spend(machine *m, double steps)
{
    interruption_obey();
    m->steps += steps;
    if (machine_is_spent(m))
        diag_fail(NULL, "the evaluation takes too long");
}

static operation operation_of(const machine *m, term *t)
{
    operation op = {.primitive = t, .operand_type = type_number(term_last(t))};
    op.formula = t->head == W_MATH ? formula_called(m->engine, t) : NULL;
    if (m->carries_doubts) {
        op.result_type = type_number(t);
        op.is_monotone =
            op.formula && backchain_holds(m->engine, QUESTION("monotone", t->items[1]));
    }
    return op;
}

/* The loop that a %skeletal means. */
static term *declared_meaning(engine *e, const term *loop)
{
    const term *plan = loop->items[SKELETAL_PLAN];
    term *over = loop->items[LOOP_OVER];
    term *operands = term_cons(over, term_rest(plan, PLAN_OPERANDS));
    term *element =
        engine_call(e, term_symbol("meaning"), term_cons(plan->items[PLAN_NAME], operands));
    return meaning_open(e, meaning_check(e, &(term_table){0}, FORM(W_COLLECT, over, element)));
}

static node *node_of(machine *m, term *t)
{
    node *n = table_get(&m->nodes, t);
    if (n)
        return n;
    if (t->head == W_SKELETAL)
        return table_put(&m->nodes, t, node_of(m, declared_meaning(m->engine, t)));
    if (ragged_has_order(t))
        return table_put(&m->nodes, t, node_of(m, ragged_cut(t, NULL)));
    n = table_put(&m->nodes, t, NEW(node));
    n->term = t;
    n->items = NEW_ARRAY(node *, t->count);
    for (int i = 0; i < t->count; i++)
        n->items[i] = node_of(m, t->items[i]);
    if (term_is_number(t))
        n->value.number = scalar_of(t);
    if (waist_is_primitive(t)) {
        n->operation = operation_of(m, t);
        n->starts_doubt = m->carries_doubts && regroup_starts_at(&n->operation);
    }
    if (waist_is_loop(t) || t->head == W_GET) {
        const term *element = type_element(type_of(t));
        n->width = element->count ? element->count - 1 : 0;
    }
    for (int i = 0; t->count && i < waist_free_variables(t)->count; i++) {
        node *variable = node_of(m, waist_free_variables(t)->items[i]);
        PUSH(n->variables, variable);
        n->is_kept |= (waist_is_loop(t) || t->head == W_ORDER) && t->head != W_REDUCE &&
                      variable->term->notes->role == VARIABLE_INDEX;
    }
    return n;
}

static void set(machine *m, node *variable, value v)
{
    variable->value = value_held(v, &variable->doubt);
    variable->time = ++m->clock;
}

static value evaluate(machine *m, node *n);

static int64_t integer(machine *m, node *n)
{
    return evaluate(m, n).number.integer;
}

/* The same, for an integer that decides what is read or done. Notes whether it is in doubt. */
static int64_t deciding(machine *m, node *n, bool *is_in_doubt)
{
    value v = evaluate(m, n);
    *is_in_doubt |= value_is_in_doubt(v);
    return v.number.integer;
}

static value combine(machine *m, const node *function, value x, value y)
{
    set(m, function->items[1]->items[1], x);
    set(m, function->items[1]->items[2], y);
    return evaluate(m, function->items[2]);
}

/* Arrays */

static array *layout_of(const node *n, value elements)
{
    return n->width ? elements.fields[0].array : elements.array;
}

static value new_elements(const node *n, int rank, const int64_t *extents)
{
    const term *element = type_element(type_of(n->term));
    if (!n->width)
        return (value){.array = array_new(element->word, rank, extents)};
    value made = {.fields = NEW_ARRAY(value, n->width)};
    for (int k = 0; k < n->width; k++)
        made.fields[k].array = array_new(element->items[k + 1]->word, rank, extents);
    return made;
}

static value element_at(const node *n, value elements, int64_t position)
{
    if (!n->width)
        return value_at(elements.array, position);
    value tuple = {.fields = NEW_ARRAY(value, n->width)};
    for (int k = 0; k < n->width; k++)
        tuple.fields[k] = value_kept(value_at(elements.fields[k].array, position));
    return tuple;
}

static void set_element(const node *n, value elements, int64_t position, value v)
{
    if (!n->width)
        value_store(elements.array, position, v);
    for (int k = 0; k < n->width; k++)
        value_store(elements.fields[k].array, position, v.fields[k]);
}

static value get(machine *m, node *n)
{
    value elements = evaluate(m, n->items[1]);
    const array *layout = layout_of(n, elements);
    int64_t position = 0;
    bool is_in_doubt = false;
    for (int axis = 0; axis < layout->rank; axis++) {
        int64_t index = deciding(m, n->items[axis + 2], &is_in_doubt);
        bool is_outside = index < 0 || index >= layout->extents[axis];
        if (is_outside && m->detours && !n->width)
            return value_unknown((value){0}, type_of(n->term));
        if (is_outside)
            diag_fail(n->term->origin, "a pack reads outside an array, in %s", print_term(n->term));
        position = position * layout->extents[axis] + index;
    }
    value element = element_at(n, elements, position);
    if (!is_in_doubt)
        return element;
    return value_unknown(element, n->width ? type_of(n->term) : term_word(layout->type));
}

static value literal_array(machine *m, node *n)
{
    int64_t extents[HIGHEST_RANK] = {n->term->count - 1};
    int rank = type_rank(n->term);
    for (int axis = 1; axis < rank; axis++)
        extents[axis] = evaluate(m, n->items[1]).array->extents[axis - 1];
    value made = new_elements(n, rank, extents);
    int64_t position = 0;
    for (int i = 1; i < n->term->count; i++) {
        value part = evaluate(m, n->items[i]);
        for (int64_t at = 0; at < (rank > 1 ? part.array->count : 1); at++)
            value_store(made.array, position++, rank > 1 ? value_at(part.array, at) : part);
    }
    return made;
}

/* Loops */

typedef struct {
    node *loop;
    value result;
    int64_t position; /* of the next element */
    bool is_in_doubt; /* which steps it takes, so that nothing is known of the result */
    doubt doubt;      /* holds that of a reduction's result */
    node *place;      /* of a scatter: its index on each axis */
    int axis;         /* and that of its bins */
} progress;

static void reduce_step(machine *m, progress *p)
{
    node *const *items = p->loop->items;
    bool is_in_doubt = false;
    bool passes = deciding(m, items[REDUCE_TEST], &is_in_doubt);
    if (!passes && !is_in_doubt)
        return;
    m->detours += !passes;
    value next = combine(m, items[REDUCE_COMBINE], p->result, evaluate(m, items[REDUCE_VALUE]));
    m->detours -= !passes;
    if (is_in_doubt)
        next = value_either(passes ? next : p->result, passes ? p->result : next,
                            type_of(p->loop->term));
    p->result = value_held(next, &p->doubt);
}

static void scan_step(machine *m, progress *p)
{
    node *const *items = p->loop->items;
    const array *layout = layout_of(p->loop, p->result);
    int axis = (int)items[SCAN_AXIS]->term->integer;
    int64_t stride = 1;
    for (int inner = axis + 1; inner < layout->rank; inner++)
        stride *= layout->extents[inner];
    value v = evaluate(m, items[SCAN_VALUE]);
    if (p->position / stride % layout->extents[axis] > 0)
        v = combine(m, items[SCAN_COMBINE], element_at(p->loop, p->result, p->position - stride),
                    v);
    set_element(p->loop, p->result, p->position++, v);
}

/* Where the index is in doubt, each bin that it may name may or may not take the value. */
static void scatter_step(machine *m, progress *p)
{
    node *const *items = p->loop->items;
    const array *result = p->result.array;
    const node *place = p->place;
    value index = evaluate(m, place->items[p->axis]);
    int64_t first = index.number.integer, last = first, bins = result->extents[p->axis];
    bool is_in_doubt = value_is_in_doubt(index) && !p->is_in_doubt;
    if (is_in_doubt) {
        first = index.doubt->low.integer;
        last = index.doubt->high.integer;
        p->is_in_doubt = (double)last - (double)first >= MOST_BINS_IN_DOUBT;
    }
    int64_t start = 0, stride = 1;
    for (int axis = 0; axis < result->rank; axis++) {
        start =
            start * result->extents[axis] + (axis == p->axis ? 0 : integer(m, place->items[axis]));
        stride *= axis > p->axis ? result->extents[axis] : 1;
    }
    for (int64_t bin = first < 0 ? 0 : first; bin <= last && bin < bins; bin++) {
        bool is_own = bin == index.number.integer;
        m->detours += !is_own;
        value old = element_at(p->loop, p->result, start + bin * stride);
        value next = combine(m, items[SCATTER_COMBINE], old, evaluate(m, items[SCATTER_VALUE]));
        m->detours -= !is_own;
        if (is_in_doubt)
            next = value_either(is_own ? next : old, is_own ? old : next,
                                type_element(type_of(p->loop->term)));
        set_element(p->loop, p->result, start + bin * stride, next);
    }
}

static void recur_step(machine *m, progress *p)
{
    node *body = p->loop->items[RECUR_VALUE];
    set(m, p->loop->items[RECUR_SELF]->items[1], p->result);
    value v = evaluate(m, body);
    set_element(p->loop, p->result, p->position++,
                v.doubt ? value_settled(v, type_of(body->term)) : v);
}

static void step(machine *m, progress *p)
{
    node *loop = p->loop;
    node *const *items = loop->items;
    switch (loop->term->head) {
    case W_REDUCE: reduce_step(m, p); break;
    case W_SCAN: scan_step(m, p); break;
    case W_SCATTER: scatter_step(m, p); break;
    case W_FILTER:
        if (deciding(m, items[FILTER_TEST], &p->is_in_doubt) &&
            p->position < layout_of(loop, p->result)->count)
            set_element(loop, p->result, p->position++, evaluate(m, items[FILTER_VALUE]));
        break;
    case W_RECUR: recur_step(m, p); break;
    default: set_element(loop, p->result, p->position++, evaluate(m, items[COLLECT_VALUE])); break;
    }
}

static void sweep(machine *m, progress *p, int axis)
{
    const node *over = p->loop->items[LOOP_OVER];
    if (axis + 1 == over->term->count) {
        step(m, p);
        return;
    }
    node *const *binder = over->items[axis + 1]->items;
    int64_t end = deciding(m, binder[BINDER_END], &p->is_in_doubt);
    int64_t first = deciding(m, binder[BINDER_FIRST], &p->is_in_doubt);
    for (int64_t index = first; index < end; index++) {
        spend(m, 1);
        set(m, binder[BINDER_INDEX], (value){.number.integer = index});
        sweep(m, p, axis + 1);
    }
}

static value first_result(machine *m, progress *p)
{
    node *loop = p->loop;
    if (loop->term->head == W_REDUCE)
        return value_held(evaluate(m, loop->items[REDUCE_ZERO]), &p->doubt);
    int64_t extents[HIGHEST_RANK];
    int rank = 0;
    if (loop->term->head != W_SCATTER) {
        double count = 1;
        FOR_ITEMS (extent, type_shape(loop->term)) {
            extents[rank] = deciding(m, node_of(m, extent), &p->is_in_doubt);
            count *= (double)extents[rank++];
        }
        spend(m, fabs(count));
        return new_elements(loop, rank, extents);
    }
    p->place = node_of(m, waist_scatter_place(loop->term));
    p->axis = waist_scatter_axis(loop->term);
    const array *start = evaluate(m, loop->items[SCATTER_START]).array;
    value copy = new_elements(loop, start->rank, start->extents);
    for (int64_t at = 0; at < start->count; at++)
        value_store(copy.array, at, value_at(start, at));
    return copy;
}

static value run_loop(machine *m, node *n)
{
    progress p = {.loop = n};
    p.result = first_result(m, &p);
    if (n->term->head == W_REDUCE || layout_of(n, p.result)->count > 0)
        sweep(m, &p, 0);
    return p.is_in_doubt ? value_unknown(p.result, type_of(n->term))
                         : value_held(p.result, &n->doubt);
}

static value tuple(machine *m, const node *n)
{
    value made = {.fields = NEW_ARRAY(value, n->term->count - 1)};
    for (int i = 1; i < n->term->count; i++)
        made.fields[i - 1] = value_kept(evaluate(m, n->items[i]));
    return made;
}

static void define(machine *m, const node *definition)
{
    node *target = definition->items[DEFINE_TARGET];
    value v = evaluate(m, definition->items[DEFINE_VALUE]);
    if (target->term->head != W_TUPLE)
        set(m, target, v);
    for (int k = 1; k < target->term->count; k++)
        set(m, target->items[k], v.fields[k - 1]);
}

static value repeat(machine *m, const node *loop)
{
    const node *states = loop->items[WHILE_STATES];
    const node *body = loop->items[WHILE_BODY];
    value current = tuple(m, loop->items[WHILE_STARTS]);
    bool is_in_doubt = false;
    for (;;) {
        spend(m, 1);
        if (m->carries_doubts)
            current = value_settled(current, type_of(loop->term));
        for (int i = 1; i < states->term->count; i++)
            set(m, states->items[i], current.fields[i - 1]);
        if (!deciding(m, loop->items[WHILE_TEST], &is_in_doubt))
            return is_in_doubt ? value_unknown(current, type_of(loop->term)) : current;
        for (int i = 1; i < body->term->count - 1; i++)
            define(m, body->items[i]);
        current = tuple(m, body->items[body->term->count - 1]);
    }
}

/* Any term */

static value choose(machine *m, const node *n)
{
    bool is_in_doubt = false;
    bool passes = deciding(m, n->items[1], &is_in_doubt);
    value taken = evaluate(m, n->items[passes ? 2 : 3]);
    if (!is_in_doubt)
        return taken;
    m->detours++;
    value other = evaluate(m, n->items[passes ? 3 : 2]);
    m->detours--;
    return value_either(taken, other, type_of(n->term));
}

static value with_doubt(node *n, scalar result, value x, value y, bool is_one_term)
{
    doubt first = value_doubt(x), second = value_doubt(y);
    n->doubt = regroup_apply(&n->operation, result, &first, is_one_term ? &first : &second);
    return value_of(&n->doubt);
}

static value primitive(machine *m, node *n)
{
    const operation *op = &n->operation;
    node *first = n->items[waist_first_operand(n->term)], *last = n->items[n->term->count - 1];
    value x = evaluate(m, first), y = first == last ? x : evaluate(m, last);
    scalar operands[] = {x.number, y.number};
    scalar result = op->formula ? formula_apply(op->formula, operands)
                                : scalar_apply(n->term, op->operand_type, operands);
    if (x.doubt || y.doubt || n->starts_doubt)
        return with_doubt(n, result, x, y, first == last);
    return (value){.number = result};
}

/* The least operand that more than K of them do not exceed. */
static value nth_least(machine *m, const node *n)
{
    VECTOR(int64_t) xs = {0};
    for (int list = 2; list < n->term->count; list++)
        for (int k = 1; k < n->items[list]->term->count; k++)
            PUSH(xs, integer(m, n->items[list]->items[k]));
    int64_t least = INT64_MAX;
    for (int k = 0; k < xs.count; k++) {
        int at_most = 0;
        for (int other = 0; other < xs.count; other++)
            at_most += xs.items[other] <= xs.items[k];
        if (at_most > n->items[1]->term->integer && xs.items[k] < least)
            least = xs.items[k];
    }
    return (value){.number.integer = least};
}

static value order(machine *m, const node *n)
{
    const array *keys = evaluate(m, n->items[ORDER_KEYS]).array;
    bool is_in_doubt = false;
    for (int64_t at = 0; keys->doubts && at < keys->count; at++)
        is_in_doubt |= value_is_in_doubt(value_at(keys, at));
    spend(m, (double)keys->extents[0]);
    value rows = {.array = sorted_rows(keys, deciding(m, n->items[ORDER_LENGTH], &is_in_doubt))};
    return is_in_doubt ? value_unknown(rows, type_of(n->term)) : rows;
}

static value compute(machine *m, node *n)
{
    switch (n->term->head) {
    case W_IF: return choose(m, n);
    case W_GET: return get(m, n);
    case W_ARRAY: return literal_array(m, n);
    case W_TUPLE: return tuple(m, n);
    case W_FIELD: return evaluate(m, n->items[2]).fields[n->items[1]->term->integer];
    case W_NTH_LEAST: return nth_least(m, n);
    case W_ORDER: return order(m, n);
    case W_PREPARED:
    case W_VALID: return evaluate(m, n->items[VALID_VALUE]);
    case W_WHILE: return repeat(m, n);
    default: break;
    }
    if (waist_is_primitive(n->term))
        return primitive(m, n);
    if (!waist_is_loop(n->term))
        diag_bug("the evaluator met %s", print_term(n->term));
    return run_loop(m, n);
}

/* What a term's value depends on: the value of each index, and the time of any other variable. */
static term *setting_of(const node *n)
{
    term_vector parts = {0};
    for (int i = 0; i < n->variables.count; i++) {
        const node *variable = n->variables.items[i];
        bool is_index = variable->term->notes->role == VARIABLE_INDEX;
        terms_add(&parts, term_integer(is_index ? variable->value.number.integer
                                                : (int64_t)variable->time));
    }
    return terms_list(&parts);
}

/* An array under a binder, as in (sum ((d 8)) (⊕ (shift a d) t)), is asked for one element at a
   time, with d changing fastest. Unless it were kept, each element would cost the whole array. */
static value compute_array(machine *m, node *n)
{
    const value *kept = n->kept ? table_get(n->kept, setting_of(n)) : NULL;
    if (kept)
        return *kept;
    value result = compute(m, n);
    int64_t count = layout_of(n, result)->count;
    if (count < LEAST_KEPT_ARRAY || m->kept_elements + count > MOST_KEPT_ELEMENTS)
        return result;
    n->kept = n->kept ? n->kept : NEW(term_table);
    m->kept_elements += count;
    return *(value *)table_put(n->kept, setting_of(n), NEW(value)) = result;
}

static value evaluate(machine *m, node *n)
{
    bool is_stale = n->term->count && !n->time;
    for (int i = 0; i < n->variables.count && !is_stale; i++)
        is_stale = n->variables.items[i]->time > n->time;
    if (is_stale) {
        spend(m, 1);
        n->value = value_held(n->is_kept ? compute_array(m, n) : compute(m, n), &n->doubt);
        n->time = m->clock;
    }
    return n->value;
}

void machine_set(machine *m, term *variable, value v)
{
    set(m, node_of(m, variable), v);
}

value machine_evaluate(machine *m, term *t)
{
    return evaluate(m, node_of(m, t));
}
