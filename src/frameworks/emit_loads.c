#include "frameworks/emitter.h"
#include "frameworks/select.h"

/* A vector load, or the pointer to a row that a scalar load reads. */
typedef struct {
    term *value;
    const term *array;
    int64_t row, column;
} load;

typedef VECTOR(load) load_vector;

static bool is_operation(const term *t, const char *operation)
{
    return t->head == W_C && t->count == C_OPERANDS + 2 &&
           text_equal(t->items[C_OPERATION]->text, operation);
}

/* The k of i + k. */
static int64_t displacement(const term *index)
{
    if ((!is_operation(index, "+") && !is_operation(index, "-")) ||
        term_last(index)->kind != TERM_INTEGER || term_last(index)->integer < 0)
        return 0;
    return is_operation(index, "+") ? term_last(index)->integer : -term_last(index)->integer;
}

static load locate(term *value, const term *pointer)
{
    load found = {.value = value};
    for (; is_operation(pointer, "+"); pointer = pointer->items[C_OPERANDS]) {
        const term *step = term_last(pointer);
        if (is_operation(step, "*"))
            found.row = displacement(step->items[C_OPERANDS]);
        else
            found.column = displacement(step);
    }
    found.array = pointer;
    return found;
}

static bool comes_before(const load *a, const load *b)
{
    if (a->array != b->array)
        return a->array->id < b->array->id;
    return a->row != b->row ? a->row < b->row : a->column < b->column;
}

static void add_in_order(load_vector *loads, load added)
{
    if (added.array->kind != TERM_VARIABLE)
        return;
    PUSH(*loads, added);
    int at = loads->count - 1;
    for (; at > 0 && comes_before(&added, &loads->items[at - 1]); at--)
        loads->items[at] = loads->items[at - 1];
    loads->items[at] = added;
}

static void find_loads(term *t, term_table *seen, load_vector *loads)
{
    if (t->head != W_C || t->count == C_OPERANDS || !table_visit(seen, t))
        return;
    term *first = t->items[C_OPERANDS];
    bool reads_memory = select_type(first)->head == W_POINTER_TO;
    if (reads_memory && t->label && select_type(t)->head == W_VECTOR_OF)
        add_in_order(loads, locate(t, first));
    else if (is_operation(t, "[]") && first->label)
        add_in_order(loads, locate(first, first));
    else
        FOR_ITEMS_FROM (operand, t, C_OPERANDS)
            find_loads(operand, seen, loads);
}

void emit_loads(c_block *b, term *t)
{
    load_vector loads = {0};
    find_loads(t, &(term_table){0}, &loads);
    for (int i = 0; i < loads.count; i++)
        emit_value(b, loads.items[i].value);
}
