#include "eval/machine.h"

#include "infer/formula.h"
#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "sexpr/printer.h"

#include <math.h>

enum { MOST_KEPT_ELEMENTS = 1 << 26, LEAST_KEPT_ARRAY = 64 };

/* A term with its latest value, which stands until one of its free variables changes. */
typedef struct node {
    term *term;
    struct node **items;
    VECTOR(struct node *) variables;
    word operand_type; /* of a primitive */
    formula *formula;  /* of a %math */
    int width;         /* the number of its elements' fields; 0 unless they are tuples */
    bool is_kept;      /* an array that depends on the index of a loop around it */
    term_table *kept;  /* its results, by setting_of */
    value value;
    uint64_t time; /* of the last change or evaluation; 0 before the first */
} node;

struct machine {
    engine *engine;
    term_table nodes;
    uint64_t clock;
    int64_t kept_elements;
    double steps_left; /* a float, because the size of an array may pass 64 bits */
};

machine *machine_new(engine *e)
{
    machine *m = NEW(machine);
    m->engine = e;
    m->clock = 1;
    m->steps_left = INFINITY;
    return m;
}

void machine_limit(machine *m, int64_t steps)
{
    m->steps_left = (double)steps;
}

bool machine_is_spent(const machine *m)
{
    return m->steps_left < 0;
}

static void spend(machine *m, double steps)
{
    m->steps_left -= steps;
    if (machine_is_spent(m))
        diag_fail(NULL, "the evaluation takes too long");
}

static node *node_of(machine *m, term *t)
{
    node *n = table_get(&m->nodes, t);
    if (n)
        return n;
    n = table_put(&m->nodes, t, NEW(node));
    n->term = t;
    n->items = NEW_ARRAY(node *, t->count);
    for (int i = 0; i < t->count; i++)
        n->items[i] = node_of(m, t->items[i]);
    if (term_is_number(t))
        n->value.number = scalar_of(t);
    if (waist_is_primitive(t))
        n->operand_type = type_number(term_last(t));
    if (t->head == W_MATH)
        n->formula = formula_called(m->engine, t);
    if (waist_is_loop(t) || t->head == W_GET) {
        const term *element = type_element(type_of(t));
        n->width = element->count ? element->count - 1 : 0;
    }
    for (int i = 0; t->count && i < waist_free_variables(t)->count; i++) {
        node *variable = node_of(m, waist_free_variables(t)->items[i]);
        PUSH(n->variables, variable);
        n->is_kept |= waist_is_loop(t) && t->head != W_REDUCE &&
                      variable->term->notes->role == VARIABLE_INDEX;
    }
    return n;
}

static void set(machine *m, node *variable, value v)
{
    variable->value = v;
    variable->time = ++m->clock;
}

static value evaluate(machine *m, node *n);

static int64_t integer(machine *m, node *n)
{
    return evaluate(m, n).number.integer;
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
        return (value){.number = array_get(elements.array, position)};
    value tuple = {.fields = NEW_ARRAY(value, n->width)};
    for (int k = 0; k < n->width; k++)
        tuple.fields[k].number = array_get(elements.fields[k].array, position);
    return tuple;
}

static void set_element(const node *n, value elements, int64_t position, value v)
{
    if (!n->width)
        array_set(elements.array, position, v.number);
    for (int k = 0; k < n->width; k++)
        array_set(elements.fields[k].array, position, v.fields[k].number);
}

static value get(machine *m, node *n)
{
    value elements = evaluate(m, n->items[1]);
    const array *layout = layout_of(n, elements);
    int64_t position = 0;
    for (int axis = 0; axis < layout->rank; axis++) {
        int64_t index = integer(m, n->items[axis + 2]);
        if (index < 0 || index >= layout->extents[axis])
            diag_fail(n->term->origin, "a pack reads outside an array, in %s", print_term(n->term));
        position = position * layout->extents[axis] + index;
    }
    return element_at(n, elements, position);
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
            array_set(made.array, position++, rank > 1 ? array_get(part.array, at) : part.number);
    }
    return made;
}

/* Loops */

typedef struct {
    node *loop;
    value result;
    int64_t position; /* of the next element */
} progress;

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

static void scatter_step(machine *m, const progress *p)
{
    node *const *items = p->loop->items;
    int64_t index = integer(m, items[SCATTER_INDEX]);
    const array *result = p->result.array;
    if (index < 0 || index >= result->extents[result->rank - 1])
        return;
    int64_t position = 0;
    for (int axis = 0; axis + 1 < result->rank; axis++)
        position = (position + integer(m, items[LOOP_OVER]->items[axis + 1]->items[BINDER_INDEX])) *
                   result->extents[axis + 1];
    position += index;
    set_element(p->loop, p->result, position,
                combine(m, items[SCATTER_COMBINE], element_at(p->loop, p->result, position),
                        evaluate(m, items[SCATTER_VALUE])));
}

static void step(machine *m, progress *p)
{
    node *loop = p->loop;
    node *const *items = loop->items;
    switch (loop->term->head) {
    case W_REDUCE:
        if (integer(m, items[REDUCE_TEST]))
            p->result =
                combine(m, items[REDUCE_COMBINE], p->result, evaluate(m, items[REDUCE_VALUE]));
        break;
    case W_SCAN: scan_step(m, p); break;
    case W_SCATTER: scatter_step(m, p); break;
    case W_FILTER:
        if (integer(m, items[FILTER_TEST]) && p->position < layout_of(loop, p->result)->count)
            set_element(loop, p->result, p->position++, evaluate(m, items[FILTER_VALUE]));
        break;
    case W_RECUR:
        set(m, items[RECUR_SELF]->items[1], p->result);
        set_element(loop, p->result, p->position++, evaluate(m, items[RECUR_VALUE]));
        break;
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
    int64_t end = integer(m, binder[BINDER_END]);
    for (int64_t index = integer(m, binder[BINDER_FIRST]); index < end; index++) {
        spend(m, 1);
        set(m, binder[BINDER_INDEX], (value){.number.integer = index});
        sweep(m, p, axis + 1);
    }
}

static value first_result(machine *m, node *loop)
{
    if (loop->term->head == W_REDUCE)
        return evaluate(m, loop->items[REDUCE_ZERO]);
    int64_t extents[HIGHEST_RANK];
    int rank = 0;
    if (loop->term->head != W_SCATTER) {
        double count = 1;
        FOR_ITEMS (extent, type_shape(loop->term)) {
            extents[rank] = integer(m, node_of(m, extent));
            count *= (double)extents[rank++];
        }
        spend(m, fabs(count));
        return new_elements(loop, rank, extents);
    }
    const array *start = evaluate(m, loop->items[SCATTER_START]).array;
    value copy = new_elements(loop, start->rank, start->extents);
    for (int64_t at = 0; at < start->count; at++)
        array_set(copy.array, at, array_get(start, at));
    return copy;
}

static value tuple(machine *m, const node *n)
{
    value made = {.fields = NEW_ARRAY(value, n->term->count - 1)};
    for (int i = 1; i < n->term->count; i++)
        made.fields[i - 1] = evaluate(m, n->items[i]);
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
    for (;;) {
        spend(m, 1);
        for (int i = 1; i < states->term->count; i++)
            set(m, states->items[i], current.fields[i - 1]);
        if (!integer(m, loop->items[WHILE_TEST]))
            return current;
        for (int i = 1; i < body->term->count - 1; i++)
            define(m, body->items[i]);
        current = tuple(m, body->items[body->term->count - 1]);
    }
}

/* Any term */

static value primitive(machine *m, node *n)
{
    if (n->term->head == W_IF)
        return evaluate(m, n->items[integer(m, n->items[1]) ? 2 : 3]);
    scalar operands[2];
    int first = waist_first_operand(n->term);
    for (int i = first; i < n->term->count; i++)
        operands[i - first] = evaluate(m, n->items[i]).number;
    if (n->formula)
        return (value){.number = formula_apply(n->formula, operands)};
    return (value){.number = scalar_apply(n->term, n->operand_type, operands)};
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

static value compute(machine *m, node *n)
{
    switch (n->term->head) {
    case W_GET: return get(m, n);
    case W_ARRAY: return literal_array(m, n);
    case W_TUPLE: return tuple(m, n);
    case W_FIELD: return evaluate(m, n->items[2]).fields[n->items[1]->term->integer];
    case W_NTH_LEAST: return nth_least(m, n);
    case W_WHILE: return repeat(m, n);
    default: break;
    }
    if (waist_is_primitive(n->term))
        return primitive(m, n);
    if (!waist_is_loop(n->term))
        diag_bug("the evaluator met %s", print_term(n->term));
    progress p = {.loop = n, .result = first_result(m, n)};
    if (n->term->head == W_REDUCE || layout_of(n, p.result)->count > 0)
        sweep(m, &p, 0);
    return p.result;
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
        n->value = n->is_kept ? compute_array(m, n) : compute(m, n);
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
