#include "infer/types.h"

#include "infer/element.h"
#include "infer/waist.h"
#include "sexpr/printer.h"

term *type_array(term *element, const term *extents)
{
    return term_cons(term_word(W_ARRAY_OF), term_cons(element, extents));
}

bool type_is_array(const term *type)
{
    return type->head == W_ARRAY_OF || type->head == W_OBJECT_OF;
}

term *type_element(term *type)
{
    return type_is_array(type) || type->head == W_POINTER_TO ? type->items[1] : type;
}

term *type_extents(const term *type)
{
    return term_rest(type, type_is_array(type) ? 2 : type->count);
}

term *type_widened(term *type)
{
    if (type->head == W_ARRAY_OF)
        return term_with(type, 1, type_widened(type->items[1]));
    return element_is_type(type->word) && !element_is_float(type->word) ? term_word(W_I64) : type;
}

word type_number(term *t)
{
    return type_widened(type_element(type_of(t)))->word;
}

term *type_shape(term *t)
{
    return type_extents(type_of(t));
}

int type_rank(term *t)
{
    const term *type = type_of(t);
    return type_is_array(type) ? type->count - 2 : 0;
}

/* A user's mistakes are caught by the operators, so these are a pack's. */
static void need(bool well_typed, const term *t, const char *wanted)
{
    if (!well_typed)
        diag_fail(t->origin, "a pack made the ill-typed term %s: %s", print_term(t), wanted);
}

static term *value_type(term *t)
{
    return type_widened(type_of(t));
}

static bool is_integer(term *t)
{
    return value_type(t)->word == W_I64;
}

static int primitive_arity(const term *t)
{
    switch (t->head) {
    case W_NEG:
    case W_ABS:
    case W_ISQRT:
    case W_POPCOUNT:
    case W_SQRT:
    case W_FLOOR:
    case W_CEIL:
    case W_TRUNC:
    case W_NOT:
    case W_CONVERT:
    case W_WRAP:
    case W_BITS:
    case W_FROM_BITS:
    case W_TAGGED: return 1;
    case W_IF: return 3;
    case W_MATH: return t->count > 3 ? 2 : 1;
    default: return 2;
    }
}

static term *type_of_primitive(term *t)
{
    word head = t->head;
    need(t->count - waist_first_operand(t) == primitive_arity(t), t, "its operands miscount");
    term *type = value_type(term_last(t));
    FOR_ITEMS_FROM (operand, t, waist_first_operand(t) + (head == W_IF))
        need(value_type(operand) == type, t, "its operands must have one type");
    if (head == W_IF) {
        need(is_integer(t->items[1]) && !type_is_array(type), t,
             "it needs a condition and scalars");
        return type;
    }
    need(element_is_type(type->word), t, "its operands must be scalars");
    if (head == W_CONVERT || head == W_WRAP)
        need(t->items[1]->word > W_BOOL && t->items[1]->word <= (head == W_WRAP ? W_I64 : W_F64), t,
             "it needs a type that it can give");
    if (head == W_CONVERT)
        return type_widened(t->items[1]->plain);
    if (head >= W_EQ && head <= W_LE)
        return term_word(W_I64);
    if (head >= W_FDIV && head <= W_MATH)
        need(type->word != W_I64, t, "it needs floats");
    else if (head > W_MAX && head != W_TAGGED)
        need(type->word == W_I64, t, "it needs integers");
    if (head == W_FROM_BITS) {
        need(element_is_float(t->items[1]->word), t, "it needs a type that it can give");
        return t->items[1]->plain;
    }
    return head == W_BITS ? term_word(W_I64) : type;
}

static term *type_of_get(term *t)
{
    term *type = type_of(t->items[1]);
    FOR_ITEMS_FROM (index, t, 2)
        need(is_integer(index), t, "an index must be an integer");
    need(type->head == W_ARRAY_OF && type->count == t->count, t, "it needs an index for each axis");
    return type_widened(type_element(type));
}

static term *type_of_literal_array(term *t)
{
    term *first = t->count > 1 ? value_type(t->items[1]) : term_word(W_I64);
    FOR_OPERANDS (item, t)
        need(type_number(item) == type_element(first)->word &&
                 type_rank(item) == type_extents(first)->count,
             t, "its elements must have one type");
    return type_array(type_element(first),
                      term_cons(term_integer(t->count - 1), type_extents(first)));
}

static term *type_of_tuple(const term *t)
{
    term_vector fields = {0};
    FOR_OPERANDS (field, t) {
        need(type_element(type_of(field))->head != W_TUPLE_OF, t, "tuples do not nest");
        terms_add(&fields, value_type(field));
    }
    return terms_form(W_TUPLE_OF, &fields);
}

static term *type_of_field(term *t)
{
    need(t->count == 3, t, "its operands miscount");
    const term *tuple = type_of(t->items[2]);
    const term *which = t->items[1];
    need(tuple->head == W_TUPLE_OF && which->kind == TERM_INTEGER && which->integer >= 0 &&
             which->integer + 1 < tuple->count,
         t, "it needs a tuple with that field");
    return type_widened(tuple->items[which->integer + 1]);
}

static term *element_type(term *loop, int item)
{
    term *type = value_type(loop->items[item]);
    need(!type_is_array(type), loop, "the body of a loop gives one element");
    return type;
}

/* The type of the loop's elements, which its combining function must take and give. */
static term *combined_type(term *loop, int combine, int value)
{
    term *type = element_type(loop, value);
    const term *function = loop->items[combine];
    need(function->head == W_FN && function->count == 3 && function->items[1]->count == 3 &&
             value_type(function->items[1]->items[1]) == type &&
             value_type(function->items[1]->items[2]) == type &&
             value_type(function->items[2]) == type,
         loop, "its function must combine two of its values into one");
    return type;
}

static term *array_over(term *loop, term *element)
{
    FOR_ITEMS (first, waist_binders(loop->items[LOOP_OVER], BINDER_FIRST))
        need(term_is_integer(first, 0), loop, "the indices of an array start at 0");
    return type_array(element, waist_binders(loop->items[LOOP_OVER], BINDER_END));
}

static term *type_of_while(term *t)
{
    term *type = type_of_tuple(t->items[WHILE_STATES]);
    const term *next = term_last(t->items[WHILE_BODY]);
    need(next->head == W_NEXT && next->count == type->count &&
             t->items[WHILE_STARTS]->count == type->count && is_integer(t->items[WHILE_TEST]),
         t, "it needs a test, and a start and a next value for each state");
    for (int i = 1; i < type->count; i++) {
        term *state = t->items[WHILE_STATES]->items[i];
        need(!type_rank(state) || !waist_mentions(t->items[WHILE_TEST], state), t,
             "its test may read only scalar states");
        FOR_ITEMS (value, LIST(t->items[WHILE_STARTS]->items[i], next->items[i]))
            need(type_number(value) == type_number(state) && type_rank(value) == type_rank(state),
                 t, "each state keeps its type and shape");
    }
    return type;
}

static term *type_of_scatter(term *t)
{
    term *start = t->items[SCATTER_START];
    if (start->head == W_LIST)
        return type_of_tuple(term_cons(term_word(W_TUPLE), waist_scatters(t)));
    int axis = waist_scatter_axis(t);
    need(axis >= 0 && axis < t->items[LOOP_OVER]->count &&
             combined_type(t, SCATTER_COMBINE, SCATTER_VALUE) == term_word(type_number(start)),
         t, "it combines numbers into an array of their type");
    FOR_ITEMS (index, waist_scatter_place(t))
        need(is_integer(index), t, "an index must be an integer");
    return value_type(start);
}

static term *type_of_loop(term *t)
{
    static const int items[] = {3, 6, 5, 6, 5, 4, 4, 5};
    if (t->head == W_FILTER && t->count == FILTER_END + 1)
        return type_of(term_list(t->items, FILTER_START));
    need(t->count == items[t->head - W_COLLECT], t, "its operands miscount");
    if (t->head == W_WHILE)
        return type_of_while(t);
    need(t->items[LOOP_OVER]->head == W_OVER, t, "a loop starts with (%over ...)");
    FOR_OPERANDS (binder, t->items[LOOP_OVER])
        need(binder->count == 3 && binder->items[BINDER_INDEX]->kind == TERM_VARIABLE &&
                 is_integer(binder->items[BINDER_FIRST]) && is_integer(binder->items[BINDER_END]),
             t, "a binder is (INDEX FIRST END)");
    switch (t->head) {
    case W_SKELETAL:
        need(t->items[SKELETAL_PLAN]->head == W_LIST && t->items[SKELETAL_PLAN]->count > 1, t,
             "it needs a plan");
        return array_over(t, t->items[SKELETAL_VALUE]->head == W_LIST
                                 ? value_type(term_last(t->items[SKELETAL_VALUE]))
                                 : element_type(t, SKELETAL_VALUE));
    case W_COLLECT: return array_over(t, element_type(t, COLLECT_VALUE));
    case W_SCAN:
        need(t->items[SCAN_AXIS]->kind == TERM_INTEGER && t->items[SCAN_AXIS]->integer >= 0 &&
                 t->items[SCAN_AXIS]->integer + 1 < t->items[LOOP_OVER]->count,
             t, "it needs one of its axes");
        return array_over(t, combined_type(t, SCAN_COMBINE, SCAN_VALUE));
    case W_RECUR:
        need(element_type(t, RECUR_VALUE)->word == type_number(term_last(t->items[RECUR_SELF])), t,
             "it reads elements of the type that it gives");
        return array_over(t, element_type(t, RECUR_VALUE));
    case W_FILTER:
        need(is_integer(t->items[FILTER_TEST]) && is_integer(t->items[FILTER_COUNT]), t,
             "it needs a condition and a count");
        return type_array(type_element(value_type(t->items[FILTER_VALUE])),
                          term_cons(t->items[FILTER_COUNT], type_shape(t->items[FILTER_VALUE])));
    case W_SCATTER: return type_of_scatter(t);
    default:
        need(is_integer(t->items[REDUCE_TEST]) &&
                 value_type(t->items[REDUCE_ZERO]) ==
                     combined_type(t, REDUCE_COMBINE, REDUCE_VALUE),
             t, "it needs a condition, and a zero of its values' type");
        return value_type(t->items[REDUCE_ZERO]);
    }
}

static term *type_of_nth_least(term *t)
{
    int64_t count = 0;
    FOR_ITEMS_FROM (list, t, 2) {
        FOR_OPERANDS (item, list)
            need(is_integer(item), t, "it needs integers");
        count += list->count - 1;
    }
    const term *rank = t->items[1];
    need(rank->kind == TERM_INTEGER && rank->integer >= 0 && rank->integer < count, t,
         "it needs the rank of one of its values, from 0");
    return term_word(W_I64);
}

static term *type_of_order(term *t)
{
    need(t->count == 3 && type_number(t->items[ORDER_KEYS]) == W_I64 &&
             type_rank(t->items[ORDER_KEYS]) >= 1 && type_rank(t->items[ORDER_KEYS]) <= 2 &&
             is_integer(t->items[ORDER_LENGTH]),
         t, "it needs a vector or a matrix of integers, and a length");
    return type_array(term_word(W_I64), LIST(type_shape(t->items[ORDER_KEYS])->items[0]));
}

static term *infer(term *t)
{
    need(t->kind != TERM_FLOAT, t, "a rule must give a float its type, as in {number f32 0.5}");
    if (t->kind == TERM_INTEGER)
        return term_word(W_I64);
    if (waist_is_primitive(t))
        return type_of_primitive(t);
    if (waist_is_loop(t))
        return type_of_loop(t);
    need(t->count > 1 || t->head == W_ARRAY, t, "it is not a value");
    switch (t->head) {
    case W_GET: return type_of_get(t);
    case W_ARRAY: return type_of_literal_array(t);
    case W_TUPLE: return type_of_tuple(t);
    case W_FIELD: return type_of_field(t);
    case W_NTH_LEAST: return type_of_nth_least(t);
    case W_ORDER: return type_of_order(t);
    case W_PREPARED:
    case W_VALID: return value_type(t->items[VALID_VALUE]);
    case W_BUNDLE:
    case W_ROW: return FORM(W_POINTER_TO, type_element(type_of(t->items[1])));
    case W_LOAD: return type_widened(type_element(type_of(t->items[1])));
    case W_LANES:
    case W_SPILL: return FORM(W_POINTER_TO, t->items[1]);
    case W_C: return t->items[1];
    default: need(false, t, "it is not a value");
    }
    return NULL;
}

term *type_of(term *t)
{
    t = t->plain;
    if (!t->type)
        t->type = infer(t);
    return t->type;
}
