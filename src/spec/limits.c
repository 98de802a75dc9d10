#include "spec/limits.h"

#include "infer/waist.h"
#include "spec/operator.h"
#include "spec/statements.h"

enum { MOST_KERNELS = 500, MOST_PARAMETERS = 250, MOST_OPERATIONS = 10000 };

void limits_check_statements(const term *statements)
{
    int kernels = 0;
    FOR_OPERANDS (form, statements)
        if (term_is_form(form, "kernel") && ++kernels > MOST_KERNELS)
            diag_fail(form->origin,
                      "this file has more than %d kernels, which is the limit; divide it",
                      MOST_KERNELS);
}

static void check_parameters(const term *kernel)
{
    int count = 0;
    FOR_OPERANDS (parameter, kernel->items[KERNEL_PARAMETERS])
        if ((parameter->head == W_INPUT || parameter->head == W_OUTPUT) &&
            ++count > MOST_PARAMETERS)
            diag_fail(parameter->items[DECLARED_VARIABLE]->origin,
                      "this kernel has more than %d inputs and outputs, which is the limit; "
                      "make arrays of those that are alike",
                      MOST_PARAMETERS);
}

typedef struct {
    const engine *engine;
    term_table seen;
    int count;
} census;

/* `where` is the statement that holds `t`, since `t` itself may be deep in some define. */
static void count_operations(census *c, term *t, const source_position *where)
{
    if (!t->count || !table_visit(&c->seen, t->plain))
        return;
    FOR_ITEMS (item, t)
        count_operations(c, item, where ? where : t->origin);
    if (t->head != W_BRACKETS && operator_of(c->engine, t) && ++c->count > MOST_OPERATIONS)
        diag_fail(where ? where : t->origin,
                  "with its defines expanded, this spec has more than %d operations, which is the "
                  "limit; say what repeats with iterate or forall",
                  MOST_OPERATIONS);
}

void limits_check_program(const engine *e, term *program)
{
    census c = {.engine = e};
    FOR_OPERANDS (kernel, program) {
        check_parameters(kernel);
        count_operations(&c, kernel, NULL);
    }
}
