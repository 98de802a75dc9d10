/* Builds a program and runs it, with the tools that `dslgen run` would use for a spec on a
   platform.

       build-and-run SPEC PLATFORM PACK-DIRECTORY PROGRAM COMPILER-ARGUMENT...
       build-and-run PLATFORM

   The second form prints a line for each tool that the packs name: its command and its package.
   If the compiler cannot link a program, it adds a line for a command that does not exist. */
#include "run/files.h"
#include "run/toolchain.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    toolchain tools;
    const char *directory;
} probe;

static void link_a_program(void *context)
{
    const probe *p = context;
    text_vector arguments = {0};
    PUSH(arguments, text_format("%s/empty.c", p->directory));
    files_write(arguments.items[0],
                files_text("#include <stdio.h>\nint main(void) { return 0; }\n"));
    toolchain_compile(&p->tools, arguments, text_format("%s/empty.exe", p->directory),
                      text_format("%s/log", p->directory));
}

static void list_tools(const char *platform)
{
    generate_request request = {.spec = source_from_text("one.ins", "(output x u8) (= x 1)"),
                                .platform = platform,
                                .home = DSLGEN_SOURCE_DIRECTORY};
    toolchain tools = toolchain_of(generator_runner(generator_new(&request)));
    const tool *both[] = {&tools.compiler, &tools.launcher};
    for (int k = 0; k < 2; k++)
        if (both[k]->package)
            printf("%s %s\n", both[k]->words.items[0], both[k]->package);
    probe p = {tools, files_make_directory(NULL)};
    if (tools.compiler.package && diag_catch(link_a_program, &p))
        printf("library-for-%s %s\n", tools.compiler.words.items[0], tools.compiler.package);
    files_remove_directory(p.directory);
}

static void build_and_run(void *context)
{
    char **words = context;
    if (!words[1]) {
        list_tools(words[0]);
        return;
    }
    generate_request request = {
        .spec = source_read(words[0], NULL), .platform = words[1], .home = DSLGEN_SOURCE_DIRECTORY};
    PUSH(request.directories, words[2]);
    generator *g = generator_new(&request);
    text_vector arguments = {0};
    for (char **word = words + 4; *word; word++)
        PUSH(arguments, *word);
    text_vector flags = generator_link_flags(g);
    for (int i = 0; i < flags.count; i++)
        PUSH(arguments, flags.items[i]);

    const char *program = words[3], *log = text_format("%s.log", program);
    toolchain tools = toolchain_of(generator_runner(g));
    toolchain_compile(&tools, arguments, program, log);
    process_result result = toolchain_launch(&tools, program, log);
    if (result.status || result.signal)
        toolchain_report(program, result, log);
    files_write(NULL, files_read(log));
}

int main(int count, char **words)
{
    memory_start();
    if (count != 2 && count < 6) {
        fputs("usage: build-and-run SPEC PLATFORM PACK-DIRECTORY PROGRAM COMPILER-ARGUMENT...\n",
              stderr);
        return 2;
    }
    const char *error = diag_catch(build_and_run, words + 1);
    fputs(error ? error : "", stderr);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
