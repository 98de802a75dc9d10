/* Fuzzes the whole generator. An input is a platform on one line, and then a spec. */
#include "harness.h"
#include "mutate.h"

#include "frameworks/generate.h"
#include "sexpr/reader.h"

#include <string.h>

int LLVMFuzzerInitialize(const int *count, char ***arguments);

static engine *core;

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    memory_start();
    core = generator_engine(DSLGEN_SOURCE_DIRECTORY, (text_vector){0});
    return 0;
}

/* What a run finds must not depend on the other files of this machine. */
static bool names_a_far_file(const term *t)
{
    if (t->kind == TERM_SYMBOL || t->kind == TERM_STRING)
        return (t->text[0] == '/' && t->text[1]) || strstr(t->text, "../") ||
               (t->kind == TERM_STRING && t->text[0] == '/');
    FOR_ITEMS (item, t)
        if (names_a_far_file(item))
            return true;
    return false;
}

static void generate(void *context)
{
    const mutation_input *input = context;
    const char *text = text_copy((const char *)input->data, input->size);
    const char *spec = text + strcspn(text, "\n");
    generate_request request = {.spec = source_from_text("fuzzed.ins", spec),
                                .platform = "c",
                                .platform_text = text_copy(text, (size_t)(spec - text)),
                                .home = DSLGEN_SOURCE_DIRECTORY,
                                .core = core};
    if (names_a_far_file(read_all(request.spec)) ||
        names_a_far_file(read_all(source_from_text("fuzzed.exps", request.platform_text))))
        return;
    generator_source(generator_new(&request));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    harness_run_in_copy(generate, &(mutation_input){data, size});
    return 0;
}
