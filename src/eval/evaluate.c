#include "eval/evaluate.h"

#include "eval/machine.h"
#include "infer/backchain.h"
#include "infer/waist.h"
#include "sexpr/progress.h"
#include "spec/checks.h"

static machine *given_arguments(machine *m, const signature *kernel, array *const *arguments)
{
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

static machine *machine_with(const signature *kernel, array *const *arguments)
{
    return given_arguments(machine_new(kernel->engine), kernel, arguments);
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
    const term *checks;
    term *broken; /* the first %valid that has failed, or NULL */
} evaluation;

static void make_checks(void *context)
{
    evaluation *e = context;
    term *kernel = e->kernel->kernel;
    FOR_ITEMS (check, e->checks) {
        term *condition = checks_standing_alone(kernel, check->items[VALID_CONDITION], check);
        if (!e->broken && !machine_evaluate(e->machine, condition).number.integer)
            e->broken = check;
    }
}

static void store_output(const parameter *p, array *output, const array *result)
{
    if (p->capacity)
        *output = *array_with_rows(output, result->extents[0]);
    for (int64_t at = 0; at < output->count; at++)
        value_store(output, at, value_at(result, at));
}

static void run_statements(void *context)
{
    evaluation *e = context;
    machine *m = e->machine;
    const signature *kernel = e->kernel;
    array *const *arguments = e->arguments;
    e->checks = kernel->checks;
    make_checks(e);
    if (e->broken)
        checks_fail(kernel->name, e->broken);
    progress_step("running the evaluator");
    const parameter *parameters = kernel->parameters.items;
    for (int i = 0; i < kernel->parameters.count; i++)
        if (parameters[i].capacity)
            machine_set(m, parameters[i].capacity, (value){.number.integer = INT64_MAX});
    FOR_OPERANDS (statement, kernel->kernel->items[KERNEL_BODY]) {
        term *target = statement->items[DEFINE_TARGET];
        value result = machine_evaluate(m, statement->items[DEFINE_VALUE]);
        machine_set(m, target, result);
        for (int i = 0; i < kernel->parameters.count; i++)
            if (parameters[i].variable == target)
                store_output(&parameters[i], arguments[i], result.array);
    }
    for (int i = 0; i < kernel->parameters.count; i++)
        if (parameters[i].capacity)
            arguments[i]->has_rows_in_doubt =
                value_is_in_doubt(machine_evaluate(m, parameters[i].count));
    progress_step(NULL);
}

void evaluate_kernel(const signature *kernel, array *const *arguments)
{
    run_statements(&(evaluation){machine_with(kernel, arguments), kernel, .arguments = arguments});
}

term *evaluate_broken_check(const signature *kernel, array *const *arguments, const term *checks,
                            int64_t steps)
{
    evaluation e = {machine_with(kernel, arguments), kernel, arguments, .checks = checks};
    machine_limit(e.machine, steps);
    const char *error = diag_catch(make_checks, &e);
    if (error && !machine_is_spent(e.machine))
        diag_rethrow(error);
    return e.broken;
}

int64_t evaluate_to_judge(const signature *kernel, array *const *arguments, int64_t steps)
{
    machine *m = machine_new(kernel->engine);
    term *strict = LIST(term_symbol("float"), term_symbol("strict"));
    if (!backchain_holds(kernel->engine, QUESTION("platform", strict)))
        machine_carry_doubts(m);
    evaluation e = {given_arguments(m, kernel, arguments), kernel, .arguments = arguments};
    machine_limit(e.machine, steps);
    const char *error = diag_catch(run_statements, &e);
    if (error && !machine_is_spent(e.machine))
        diag_rethrow(error);
    return error ? 0 : 1 + machine_steps_taken(m);
}
