/* Runs a file of conformance cases, whose format is described at the top of tests/cases.sexp.

       cases FILE PLATFORM [N]

   With N, it takes only every Nth case. PLATFORM may be `reference`, for the evaluator. Specs find
   packs in tests/packs too. The cases that can be kernels of one file are compiled together. On a
   cluster each runs on 1 to 4 ranks, with its arrays on rank 0 and in blocks. */
#include "eval/evaluate.h"
#include "run/bind.h"
#include "run/driver.h"
#include "run/literal.h"
#include "sexpr/reader.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const term *form;
    const char *platform; /* NULL for the evaluator */

    /* For a case in the batch. */
    generator *generator;
    const driver *driver;
    int kernel;

    driver_settings settings;
} trial;

enum { MOST_RANKS = 4 };

/* The first item of `list` that starts with `head`, or NULL. */
static const term *find_form(const term *list, const char *head)
{
    FOR_ITEMS (item, list)
        if (item->count && item->items[0]->kind == TERM_SYMBOL &&
            text_equal(item->items[0]->text, head))
            return item;
    return NULL;
}

static const term *need_form(const term *list, const char *head)
{
    const term *found = find_form(list, head);
    if (!found)
        diag_fail(list->origin, "this case has no (%s ...)", head);
    return found;
}

/* A form exactly as the file spells it, since the spelling is under test too. */
static const char *spelling_of(const term *form)
{
    const char *start = form->origin->file->text + form->origin->offset;
    if (form->kind != TERM_LIST)
        return text_copy(start, strcspn(start, " \n)"));
    const char *end = start;
    for (int depth = 0; *end && (depth > 0 || end == start); end++)
        depth += (*end == '(' || *end == '[') - (*end == ')' || *end == ']');
    return text_copy(start, (size_t)(end - start));
}

static const char *spec_of(const term *form)
{
    text_buffer spec = {0};
    FOR_OPERANDS (statement, need_form(form, "spec"))
        text_add_format(&spec, "%s\n", spelling_of(statement));
    return text_of(&spec);
}

static generator *generator_for(const char *spec, const char *platform)
{
    generate_request request = {.spec = source_from_text("example.ins", spec),
                                .platform = platform ? platform : "c",
                                .home = DSLGEN_SOURCE_DIRECTORY};
    PUSH(request.directories, DSLGEN_SOURCE_DIRECTORY "/tests/packs");
    return generator_new(&request);
}

/* Cases with values */

static int position_of(const signature *kernel, const term *name)
{
    int position = bind_find(kernel, name->text);
    if (position < 0)
        diag_fail(name->origin, "the spec has no parameter called %s", name->text);
    return position;
}

static bool agree(scalar found, scalar wanted, word type, double tolerance)
{
    if (!element_is_float(type))
        return found.integer == wanted.integer;
    if (isnan(wanted.real))
        return isnan(found.real);
    if (isinf(wanted.real))
        return found.real == wanted.real;
    return fabs(found.real - wanted.real) <= tolerance * fmax(1, fabs(wanted.real));
}

static void compare(const parameter *output, const array *found, const term *value,
                    double tolerance)
{
    const array *wanted = literal_read(output, spelling_of(value));
    if (found->count != wanted->count ||
        (found->count && !text_equal(literal_of_shape(found), literal_of_shape(wanted))))
        diag_fail(value->origin, "%s has the shape %s", output->name, literal_of_shape(found));
    for (int64_t at = 0; at < found->count; at++)
        if (!agree(array_get(found, at), array_get(wanted, at), output->type, tolerance))
            diag_fail(value->origin, "element %" PRId64 " of %s is %s, not %s", at, output->name,
                      literal_of_element(found, at), literal_of_element(wanted, at));
}

static void call_and_compare(void *context)
{
    const trial *t = context;
    const signature *kernel = generator_signature(t->generator, t->kernel);
    const parameter *parameters = kernel->parameters.items;
    array **arguments = NEW_ARRAY(array *, kernel->parameters.count);
    FOR_OPERANDS (given, need_form(t->form, "given")) {
        int position = position_of(kernel, given->items[0]);
        arguments[position] = literal_read(&parameters[position], spelling_of(term_last(given)));
    }
    bind_arguments(kernel, arguments);
    if (t->driver)
        driver_call_as(t->driver, t->settings, arguments);
    else
        evaluate_kernel(kernel, arguments);
    const term *within = find_form(t->form, "within");
    for (int i = 0; i < kernel->parameters.count; i++)
        if (parameters[i].role == PARAMETER_OUTPUT)
            compare(&parameters[i], arguments[i],
                    term_last(need_form(need_form(t->form, "expect"), parameters[i].name)),
                    within ? term_last(within)->real : 0);
}

static void call_in_each_way(const driver *d, void *context)
{
    trial *t = context;
    t->driver = d;
    t->settings.kernel = t->kernel;
    if (!driver_code_in(d)->ranks) {
        call_and_compare(t);
        return;
    }
    for (int way = 0; way < 2 * MOST_RANKS; way++) {
        t->settings.ranks = 1 + way / 2;
        t->settings.is_on_rank_0 = way % 2;
        const char *error = diag_catch(call_and_compare, t);
        if (error)
            diag_rethrow(text_format("%son %d ranks, with the arrays %s\n", error,
                                     t->settings.ranks, way % 2 ? "on rank 0" : "in blocks"));
    }
}

static void with_driver(generator *g, void (*body)(const driver *d, void *context), void *context)
{
    driver_code *code = driver_code_of_all(g);
    code->ranks = code->ranks ? MOST_RANKS : 0;
    driver_with(code, body, context);
}

static void check_values(trial *t)
{
    if (!t->driver)
        t->generator = generator_for(spec_of(t->form), t->platform);
    if (t->driver)
        call_in_each_way(t->driver, t);
    else if (t->platform)
        with_driver(t->generator, call_in_each_way, t);
    else
        call_and_compare(t);
}

/* Refusals */

static void prepare(void *context)
{
    const trial *t = context;
    generator *g = generator_for(spec_of(t->form), t->platform);
    generator_signature(g, 0);
    if (t->platform)
        generator_source(g);
}

/* The message alone, without the position or the quoted line. */
static const char *refusal_of(trial *t)
{
    const char *error = diag_catch(prepare, t);
    if (!error)
        diag_fail(t->form->origin, "the spec is accepted");
    const char *message = strstr(error, ": error: ");
    if (!message || !text_starts_with(error, "example.ins:"))
        diag_fail(t->form->origin, "the error is not placed in the spec:\n%s", error);
    message += strlen(": error: ");
    return text_copy(message, strcspn(message, "\n"));
}

static void check_refusal(trial *t, const char *part)
{
    const char *message = refusal_of(t);
    if (!strstr(message, part))
        diag_fail(t->form->origin, "expected \"%s\", but the error is: %s", part, message);
}

static void check(void *context)
{
    trial *t = context;
    const term *refused = find_form(t->form, "refused");
    if (refused)
        check_refusal(t, term_last(refused)->text);
    else
        check_values(t);
}

/* The file */

static bool passes_here(trial *t)
{
    const char *error = diag_catch(check, t);
    fputs(error ? error : "", stderr);
    return !error;
}

/* Each case has a process of its own, so that a crash fails only that one. But ranks answer to the
   process that started them. */
static bool passes(trial *t)
{
    if (t->driver && driver_code_in(t->driver)->ranks)
        return passes_here(t);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        _exit(!passes_here(t));
    int status = 1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

typedef struct {
    VECTOR(trial) trials;
    int failed;
} batch;

static void run_batch(const driver *d, void *context)
{
    batch *b = context;
    for (trial *t = b->trials.items; t < b->trials.items + b->trials.count; t++) {
        t->driver = t->generator ? d : NULL;
        if (!passes(t)) {
            fprintf(stderr, "FAIL: %s\n", t->form->items[1]->text);
            b->failed++;
        }
    }
}

/* Kernels do not nest. */
static bool can_join(const trial *t)
{
    const term *spec = need_form(t->form, "spec");
    return t->platform && !find_form(t->form, "refused") && !find_form(spec, "kernel");
}

static void run_file(void *context)
{
    char **words = context;
    const char *platform = text_equal(words[1], "reference") ? NULL : words[1];
    batch b = {0};
    text_buffer together = {0};
    int joined = 0, seen = 0, every = words[2] ? (int)strtol(words[2], NULL, 10) : 1;
    FOR_ITEMS (form, read_all(source_read(words[0], NULL))) {
        if (!term_is_form(form, "case") || form->count < 4)
            diag_fail(form->origin, "expected (case NAME (spec ...) ...)");
        if (every > 1 && ++seen % every)
            continue;
        trial t = {.form = form, .platform = platform};
        if (can_join(&t)) {
            t.kernel = joined++;
            text_add_format(&together, "(kernel case-%s\n%s)\n", form->items[1]->text,
                            spec_of(form));
        }
        PUSH(b.trials, t);
    }
    generator *g = joined ? generator_for(text_of(&together), platform) : NULL;
    for (trial *t = b.trials.items; t < b.trials.items + b.trials.count; t++)
        t->generator = can_join(t) ? g : NULL;
    if (g)
        with_driver(g, run_batch, &b);
    else
        run_batch(NULL, &b);
    printf("%s: %d cases, %d failed\n", words[1], b.trials.count, b.failed);
    if (b.failed || !b.trials.count)
        diag_fail(NULL, "%s does not pass on %s", words[0], words[1]);
}

int main(int count, char **words)
{
    memory_start();
    if (count != 3 && count != 4) {
        fputs("usage: cases FILE PLATFORM [N]\n", stderr);
        return 2;
    }
    const char *error = diag_catch(run_file, words + 1);
    fputs(error ? error : "", stderr);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
