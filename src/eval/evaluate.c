#include "eval/evaluate.h"

#include "eval/machine.h"
#include "infer/waist.h"

static machine *machine_with(const signature *kernel, array *const *arguments)
{
    machine *m = machine_new(kernel->engine);
    for (int i = 0; i < kernel->parameters.count; i++) {
        const parameter *p = &kernel->parameters.items[i];
        if (!arguments[i] || p->role == PARAMETER_OUTPUT)
            continue;
        value given = {.array = arguments[i]};
        if (p->rank == 0)
            given = (value){.number = array_get(arguments[i], 0)};
        machine_set(m, p->variable, given);
    }
    return m;
}

int64_t evaluate_extent(const signature *kernel, array *const *arguments, term *extent)
{
    return machine_evaluate(machine_with(kernel, arguments), extent).number.integer;
}

const char *evaluate_broken_fact(const signature *kernel, array *const *arguments)
{
    machine *m = machine_with(kernel, arguments);
    FOR_OPERANDS (fact, kernel->kernel->items[KERNEL_FACTS])
        if (!machine_evaluate(m, fact->items[1]).number.integer)
            return fact->items[2]->text;
    return NULL;
}

typedef struct {
    machine *machine;
    const signature *kernel;
    array *const *arguments;
} evaluation;

static void run_statements(void *context)
{
    const evaluation *e = context;
    machine *m = e->machine;
    const signature *kernel = e->kernel;
    array *const *arguments = e->arguments;
    FOR_OPERANDS (statement, kernel->kernel->items[KERNEL_BODY]) {
        term *target = statement->items[DEFINE_TARGET];
        value result = machine_evaluate(m, statement->items[DEFINE_VALUE]);
        machine_set(m, target, result);
        for (int i = 0; i < kernel->parameters.count; i++)
            for (int64_t at = 0;
                 kernel->parameters.items[i].variable == target && at < arguments[i]->count; at++)
                array_set(arguments[i], at, array_get(result.array, at));
    }
}

void evaluate_kernel(const signature *kernel, array *const *arguments)
{
    run_statements(&(evaluation){machine_with(kernel, arguments), kernel, arguments});
}

bool evaluate_kernel_within(const signature *kernel, array *const *arguments, int64_t steps)
{
    evaluation e = {machine_with(kernel, arguments), kernel, arguments};
    machine_limit(e.machine, steps);
    const char *error = diag_catch(run_statements, &e);
    if (error && !machine_is_spent(e.machine))
        diag_rethrow(error);
    return !error;
}
