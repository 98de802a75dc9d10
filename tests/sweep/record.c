/* Records what the reference evaluator makes of every kernel of a spec, at every width.

       record SPEC DIRECTORY [PACK-DIRECTORY...]

   It writes DIRECTORY/recording, for play.c, and DIRECTORY/call.c, which defines sweep_call.
   That needs the macros IS_STRICT, IS_REPEATABLE and HAS_HEAP, each 0 or 1.

   The width and the height are the last and the first size in the shape of the first array that
   has any. Other sizes are small and random. */
#include "eval/evaluate.h"
#include "eval/value.h"
#include "frameworks/generate.h"
#include "recording.h"
#include "run/files.h"
#include "run/judge.h"
#include "run/mend.h"
#include "run/values.h"
#include "sexpr/printer.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    WIDEST_IN_TURN = 140,
    WIDE = 257,
    TALL = 97, /* with WIDE, enough work that a stencil is sliced without being asked */
    OTHER_SIZES_BELOW = 6,
    LONGEST_AXIS = 2000,
    DRAWS_TO_MEET_FACTS = 40
};

/* A call that would take the evaluator more steps is left out, but a few widths get longer. */
enum { USUAL_STEPS = 2000000, LONGER_STEPS = 60000000, LONGER_EVERY = 35 };

typedef struct {
    const signature *kernel;
    int number;
    int width, height; /* positions among the parameters, or -1 */
    values_source source;
    int kinds; /* of values to draw from */
    int64_t most_steps;
    int64_t too_large; /* an area that has taken more than the usual steps; or 0 */
    text_buffer *recording;
    int64_t elements; /* of the outputs, over all calls so far, that can be judged */
} recorder;

static bool is_full_run(void)
{
    const char *full = getenv("DSLGEN_FULL");
    return full && *full;
}

/* Arguments */

static array **draw_scalars(recorder *r, int64_t width, int64_t height)
{
    array **arguments = NEW_ARRAY(array *, r->kernel->parameters.count);
    for (int i = 0; i < r->kernel->parameters.count; i++) {
        const parameter *p = &r->kernel->parameters.items[i];
        if (p->role == PARAMETER_SIZE) {
            int64_t other = values_below(&r->source, OTHER_SIZES_BELOW);
            arguments[i] = array_new(W_I64, 0, NULL);
            array_set(arguments[i], 0,
                      (scalar){i == r->width ? width : (i == r->height ? height : other)});
        } else if (p->role == PARAMETER_INPUT && p->rank == 0) {
            arguments[i] = array_new(p->type, 0, NULL);
            values_fill(&r->source, arguments[i], (values_kind)values_below(&r->source, r->kinds),
                        NULL);
        }
    }
    return arguments;
}

/* Returns false if an extent is negative or would take too long. */
static bool draw_arrays(recorder *r, array **arguments)
{
    for (int i = 0; i < r->kernel->parameters.count; i++) {
        const parameter *p = &r->kernel->parameters.items[i];
        if (arguments[i])
            continue;
        int64_t extents[HIGHEST_RANK] = {0};
        for (int axis = 0; axis < p->rank; axis++) {
            extents[axis] = evaluate_extent(r->kernel, arguments, p->extents[axis]);
            bool is_fixed = term_is_number(p->extents[axis]);
            if (extents[axis] < 0 || (extents[axis] > LONGEST_AXIS && !is_fixed))
                return false;
        }
        arguments[i] = array_new(p->type, p->rank, extents);
        values_fill(&r->source, arguments[i], (values_kind)values_below(&r->source, r->kinds),
                    p->variable->notes->promise);
    }
    return true;
}

/* The recording */

static void write_array(recorder *r, const parameter *p, const array *a)
{
    recorded_array head = {.is_output = p->role == PARAMETER_OUTPUT,
                           .is_float = element_is_float(a->type),
                           .is_signed = element_is_signed(a->type),
                           .has_ranges = a->doubts != NULL,
                           .element_size = element_bits(a->type) / 8,
                           .rank = a->rank,
                           .stride_count = p->stride_count,
                           .count = a->count};
    snprintf(head.name, sizeof head.name, "%s", p->name);
    for (int axis = 0; axis < a->rank; axis++)
        head.extents[axis] = a->extents[axis];
    text_add_bytes(r->recording, (const char *)&head, sizeof head);
    text_add_bytes(r->recording, a->data, array_bytes(a));
    for (int64_t at = 0; head.has_ranges && at < a->count; at++) {
        doubt d = value_doubt(value_at(a, at));
        recorded_range range = {{d.low.integer}, {d.high.integer}};
        text_add_bytes(r->recording, (const char *)&range, sizeof range);
    }
}

static void write_call(recorder *r, array *const *arguments, bool breaks_a_fact)
{
    recorded_call head = {r->number, r->kernel->parameters.count, breaks_a_fact};
    text_add_bytes(r->recording, (const char *)&head, sizeof head);
    for (int i = 0; i < head.parameter_count; i++)
        write_array(r, &r->kernel->parameters.items[i], arguments[i]);
}

/* Records a call that meets the facts if it can find one, and before it at most one that fails. */
static judge_tally record_values(recorder *r, int64_t width, int64_t height, int kinds)
{
    r->kinds = kinds;
    bool has_broken = false;
    for (int draw = 0; draw < DRAWS_TO_MEET_FACTS; draw++) {
        array **arguments = draw_scalars(r, width, height);
        bool breaks_a_fact = evaluate_broken_fact(r->kernel, arguments) != NULL;
        if ((breaks_a_fact && has_broken) || !draw_arrays(r, arguments))
            continue;
        if (!breaks_a_fact &&
            (!mend_inputs(r->kernel, arguments, NULL) ||
             evaluate_broken_check(r->kernel, arguments, r->kernel->checks, r->most_steps)))
            continue;
        if (!breaks_a_fact && !evaluate_to_judge(r->kernel, arguments, r->most_steps)) {
            r->too_large = r->most_steps == USUAL_STEPS ? width * height : r->too_large;
            break;
        }
        write_call(r, arguments, breaks_a_fact);
        if (!breaks_a_fact)
            return judge_count(r->kernel, arguments);
        has_broken = true;
    }
    return (judge_tally){0};
}

/* Floats near the limits leave much unknown, so moderate ones then follow them. */
static void record_size(recorder *r, int64_t width, int64_t height)
{
    int64_t longer = is_full_run() ? LONGER_STEPS : LONGER_STEPS / 4;
    r->most_steps = width % LONGER_EVERY == 0 || width == WIDE ? longer : USUAL_STEPS;
    if (r->most_steps == USUAL_STEPS && r->too_large && width * height >= 2 * r->too_large)
        return;
    judge_tally tally = record_values(r, width, height, VALUES_KIND_COUNT);
    if (judge_has_many_vague(tally))
        tally = record_values(r, width, height, VALUES_MODERATE_COUNT);
    r->elements += tally.elements - tally.vague;
}

/* The last height leaves a centre under a 9 x 9 template. Short of a full run, only one width in
   three gets it. Past the longest vector the widths are then sampled too, and get one low height.
 */
static void record_width(recorder *r, int64_t width)
{
    enum { LONGEST_VECTOR = 64, MARGINS = 6 };
    bool is_full = is_full_run() || width == WIDE;
    bool is_narrow = width <= LONGEST_VECTOR + MARGINS;
    bool is_near_two_vectors = width / 4 == 2 * LONGEST_VECTOR / 4;
    if (!is_full && !is_narrow && !is_near_two_vectors && width % 7 != 1 && width % LONGER_EVERY)
        return;
    for (int64_t height = 0; height <= 2; height++)
        if (is_full || is_narrow || height == 1 + width % 2)
            record_size(r, width, height);
    if (is_full || (width % 3 && is_narrow))
        record_size(r, width, 3 + width % 5);
    if (is_full || width % 3 == 0)
        record_size(r, width, 9 + width / 3 % 3);
}

static void record_kernel(recorder *r)
{
    values_find_sides(r->kernel, &r->width, &r->height);
    for (int64_t width = 0; width <= WIDEST_IN_TURN; width++)
        record_width(r, width);
    record_width(r, WIDE);
    record_size(r, WIDE, TALL);
    if (r->elements < WIDEST_IN_TURN)
        diag_fail(NULL, "too few of the calls drawn for %s meet its facts and can be judged",
                  r->kernel->name);
}

/* The call */

static void add_argument(text_buffer *text, const parameter *p, int index)
{
    const char *argument = text_format("sweep_arguments[%d]", index);
    word type = p->role == PARAMETER_SIZE ? W_I64 : p->type;
    const char *c_type =
        element_is_float(type)
            ? (type == W_F32 ? "float" : "double")
            : text_format("%sint%d_t", element_is_signed(type) ? "" : "u", element_bits(type));
    text_add_format(text, "            %s%s(%s *)%s.data,\n",
                    p->role == PARAMETER_SIZE ? "(ptrdiff_t)" : "",
                    p->role != PARAMETER_OUTPUT && p->rank == 0 ? "*" : "", c_type, argument);
    for (int axis = 0; axis < p->stride_count; axis++)
        text_add_format(text, "            %s.strides[%d],\n", argument, axis);
}

static void add_call(text_buffer *text, const recorder *r, const char *function)
{
    text_add_format(text, "    case %d:\n        return %s(\n", r->number, function);
    for (int i = 0; i < r->kernel->parameters.count; i++)
        add_argument(text, &r->kernel->parameters.items[i], i);
    text_add(text, "            threads || !HAS_HEAP ? &options : NULL);\n");
}

static const char call_start[] =
    "#include \"kernel.h\"\n"
    "#include \"recording.h\"\n\n"
    "const int sweep_false_fact = DSLGEN_FALSE_FACT, sweep_is_strict = IS_STRICT;\n"
    "const int sweep_is_repeatable = IS_REPEATABLE;\n\n"
    "static char sweep_scratch[HAS_HEAP ? 1 : 3 << 20];\n\n"
    "int sweep_call(int kernel, const sweep_argument *sweep_arguments, int threads,\n"
    "               ptrdiff_t slice_size)\n"
    "{\n"
    "    const dslgen_options options = {.threads = threads, .slice_size = slice_size,\n"
    "        .scratch = sweep_scratch, .scratch_size = sizeof sweep_scratch};\n"
    "    switch (kernel) {\n";

static void record_spec(void *context)
{
    char **words = context;
    generate_request request = {
        .spec = source_read(words[0], NULL), .platform = "c", .home = DSLGEN_SOURCE_DIRECTORY};
    for (char **directory = words + 2; *directory; directory++)
        PUSH(request.directories, *directory);
    generator *g = generator_new(&request);
    text_buffer recording = {0}, call = {0};
    text_add(&call, call_start);
    for (int k = 0; k < generator_kernel_count(g); k++) {
        recorder r = {.kernel = generator_signature(g, k), .number = k, .recording = &recording};
        record_kernel(&r);
        add_call(&call, &r, generator_function_name(g, k));
    }
    text_add_format(&call, "    }\n    return 1;\n}\n\nconst char sweep_recording[] = %s;\n",
                    print_term(term_string(text_format("%s/recording", words[1]))));
    files_write(text_format("%s/recording", words[1]),
                (file_content){recording.bytes, recording.length});
    files_write(text_format("%s/call.c", words[1]), files_text(text_of(&call)));
}

int main(int count, char **words)
{
    memory_start();
    if (count < 3) {
        fputs("usage: record SPEC DIRECTORY [PACK-DIRECTORY...]\n", stderr);
        return 2;
    }
    const char *error = diag_catch(record_spec, words + 1);
    fputs(error ? error : "", stderr);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
