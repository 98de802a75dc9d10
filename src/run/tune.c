#include "run/tune.h"

#include "eval/evaluate.h"
#include "run/choices.h"
#include "run/judge.h"
#include "run/process.h"
#include "sexpr/printer.h"
#include "sexpr/progress.h"

#include <string.h>

enum { PASSES = 2, FIRST_ROUNDS = 3, FINAL_ROUNDS = 9, FINALISTS = 3, MOST_STEPS = 1000000000 };

/* The search goes on from a candidate only if it takes less than this share of the leader's time.
 */
static const double WORTH_FOLLOWING = 0.98;

typedef struct {
    term *platform;
    const char *name;
    driver_code code;
    const driver *driver; /* NULL until it is known to be right */
    double ratio;         /* of its time to the start's */
    timing_samples rounds;
} candidate;

typedef VECTOR(candidate *) candidate_vector;

typedef struct {
    const tune_job *job;
    candidate_vector built; /* each with C of its own; the first is the start */
    term_table considered;  /* the names of candidates */
    candidate *leader, *latest;
    array **bounds; /* the evaluator's outputs, once they have been needed */
    bool has_bounds;
    tune_result result;
} tuner;

static candidate *start_of(const tuner *t)
{
    return t->built.items[0];
}

/* Outputs */

static array **with_new_outputs(const signature *kernel, array *const *arguments)
{
    array **copy = NEW_ARRAY(array *, kernel->parameters.count);
    for (int i = 0; i < kernel->parameters.count; i++) {
        array *a = arguments[i];
        bool is_output = kernel->parameters.items[i].role == PARAMETER_OUTPUT;
        copy[i] = is_output ? array_new(a->type, a->rank, a->extents) : a;
    }
    return copy;
}

static const char *first_difference(const signature *kernel, array *const *found,
                                    array *const *wanted, const char *source)
{
    const char *difference = NULL;
    for (int i = 0; i < kernel->parameters.count && !difference; i++)
        if (kernel->parameters.items[i].role == PARAMETER_OUTPUT)
            difference = judge_difference(kernel, i, found[i], wanted[i], source);
    return difference;
}

/* Two designs may group floats differently. Then both must be within the evaluator's bounds. */
static void check_outputs(tuner *t, const driver *d)
{
    const signature *kernel = start_of(t)->code.kernel;
    array **start = t->job->arguments, **found = with_new_outputs(kernel, start);
    driver_call(d, 0, found);
    const char *difference = first_difference(kernel, found, start, "the starting platform");
    if (!difference)
        return;
    if (!t->bounds) {
        progress_print("Outputs differ, so the evaluator will judge them.\n");
        t->bounds = with_new_outputs(kernel, start);
        t->has_bounds = evaluate_to_judge(kernel, t->bounds, MOST_STEPS);
    }
    if (!t->has_bounds)
        diag_fail(NULL, "%s, and the evaluator needs smaller sizes to judge that", difference);
    if (first_difference(kernel, found, t->bounds, "") ||
        first_difference(kernel, start, t->bounds, ""))
        diag_fail(NULL, "%s", difference);
}

/* Timing */

/* Each round starts with another of them, so that none always follows the same one. */
static void race(const tuner *t, const candidate_vector *field, int rounds)
{
    for (int k = 0; k < field->count; k++)
        field->items[k]->rounds = (timing_samples){0};
    for (int round = 0; round < rounds; round++) {
        for (int k = 0; k < field->count; k++) {
            candidate *c = field->items[(round + k) % field->count];
            timing_samples samples = {0};
            driver_time(c->driver, t->job->arguments, (driver_settings){.is_on_device = true},
                        t->job->seconds, &samples);
            PUSH(c->rounds, timing_quantile(&samples, 0.5));
        }
    }
    for (int k = 0; k < field->count; k++)
        field->items[k]->ratio = timing_ratio(&field->items[k]->rounds, &start_of(t)->rounds);
}

static void report_time(const candidate *c)
{
    progress_print("%s: %s, %.0f%% of the start's time\n", c->name,
                   timing_text(timing_quantile(&c->rounds, 0.5)), 100 * c->ratio);
}

/* Candidates */

/* The first comment names the platform. */
static const char *body_of(const candidate *c)
{
    const char *end = strstr(c->code.source, "*/");
    return end ? end : c->code.source;
}

static void try_latest(void *context)
{
    tuner *t = context;
    candidate *c = t->latest;
    generate_request request = *t->job->request;
    request.platform_text = choices_text(c->platform);
    request.warn_overflow = false;
    c->code = driver_code_of(generator_new(&request), t->job->kernel);

    for (int k = 0; k < t->built.count; k++) {
        if (text_equal(body_of(c), body_of(t->built.items[k]))) {
            progress_print("%s: the same C as %s\n", c->name, t->built.items[k]->name);
            return;
        }
    }
    PUSH(t->built, c);
    c->driver = driver_beside(start_of(t)->driver, &c->code);
    check_outputs(t, c->driver);
    race(t, &(candidate_vector){(candidate *[]){start_of(t), c}, 2, 2}, FIRST_ROUNDS);
    report_time(c);
    t->result.tried++;
    if (c->ratio < WORTH_FOLLOWING * t->leader->ratio)
        t->leader = c;
}

/* What a platform adds to the start, and what it leaves out. */
static const char *name_of(const term *platform, const term *start)
{
    text_buffer name = {0};
    FOR_ITEMS (feature, platform)
        if (term_find(start, feature) < 0)
            text_add_format(&name, " %s", print_term(feature));
    FOR_ITEMS (feature, start)
        if (choices_without(platform, feature)->count == platform->count)
            text_add_format(&name, " without %s", print_term(feature));
    return name.length ? text_of(&name) + 1 : NULL;
}

static void consider(tuner *t, term *platform)
{
    const char *name = name_of(platform, start_of(t)->platform);
    if (!name || !table_visit(&t->considered, term_string(name)))
        return;
    progress_task("trying %s", name);
    t->latest = NEW(candidate);
    *t->latest = (candidate){.platform = platform, .name = name};
    const char *error = diag_catch(try_latest, t);
    interruption_obey();
    if (error) {
        t->latest->driver = NULL;
        progress_print("%s is left out:\n%s", name, error);
    }
}

/* A choice may apply only once another has been made, so the leader's packs are asked each time. */
static term *next_choice(const tuner *t, term_vector *done)
{
    FOR_ITEMS (choice, choices_offered(t->leader->code.kernel->engine))
        if (terms_add_new(done, choice))
            return choice;
    return NULL;
}

static void try_each_choice(tuner *t)
{
    term_vector done = {0};
    for (term *choice; (choice = next_choice(t, &done));) {
        const term *from = t->leader->platform;
        consider(t, choices_without(from, choice->items[0]));
        FOR_ITEMS (feature, choice)
            consider(t, choices_with(from, feature));
    }
}

/* The final. The best of many noisy times flatters, so it is run afresh. */

static candidate_vector finalists(const tuner *t)
{
    candidate_vector field = {0};
    PUSH(field, start_of(t));
    bool *is_in = NEW_ARRAY(bool, t->built.count);
    while (field.count <= FINALISTS) {
        int best = 0;
        for (int k = 1; k < t->built.count; k++) {
            const candidate *c = t->built.items[k];
            if (c->driver && !is_in[k] && c->ratio < t->built.items[best]->ratio)
                best = k;
        }
        if (!best)
            break;
        is_in[best] = true;
        PUSH(field, t->built.items[best]);
    }
    return field;
}

static const candidate *winner(const tuner *t)
{
    candidate_vector field = finalists(t);
    const candidate *best = start_of(t);
    if (field.count > 1)
        progress_print("Timing the start and the best %d again, in turns.\n", field.count - 1);
    progress_task("timing the finalists");
    race(t, &field, field.count > 1 ? FINAL_ROUNDS : 1);
    for (int k = 1; k < field.count; k++) {
        const candidate *c = field.items[k];
        report_time(c);
        if (timing_clearly_beats(&c->rounds, &start_of(t)->rounds) && c->ratio < best->ratio)
            best = c;
    }
    return best;
}

static void search(const driver *d, void *context)
{
    tuner *t = context;
    start_of(t)->driver = d;
    driver_call(d, 0, t->job->arguments);
    for (int k = 0; k < PASSES; k++)
        try_each_choice(t);
    const candidate *best = winner(t);
    t->result.platform = best->platform;
    t->result.has_changed = best != start_of(t);
    t->result.start_seconds = timing_quantile(&start_of(t)->rounds, 0.5);
    t->result.seconds = timing_quantile(&best->rounds, 0.5);
}

tune_result tune_kernel(const tune_job *job)
{
    candidate start = {.platform = generator_platform(job->generator)->plain,
                       .name = "the start",
                       .code = driver_code_of(job->generator, job->kernel),
                       .ratio = 1};

    tuner t = {.job = job, .leader = &start};
    PUSH(t.built, &start);
    progress_print("The start is %s", choices_text(start.platform));
    driver_with(&start.code, search, &t);
    return t.result;
}
