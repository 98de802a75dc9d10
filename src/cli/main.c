#include "cli/commands.h"
#include "cli/home.h"
#include "cli/options.h"
#include "run/files.h"
#include "sexpr/progress.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const command *const commands[] = {
    &generate_command, &run_command,  &check_command, &explain_command, &bench_command,
    &tune_command,     &test_command, &help_command,  &list_command,    NULL,
};

static const char introduction[] =
    "Turns a spec, which says what to compute, into C for a platform. PLATFORM is a\n"
    "file, or the name of a shipped one such as c or avx2-threads. The default is\n"
    "native: this machine's cores and vectors.\n";

static const char for_all[] =
    "For the commands that take a spec:\n"
    "  -I DIR           look for packs in DIR too\n"
    "  --disable NAME   turn off a rule or a mechanism; may be repeated\n"
    "  --trace REGEX    print the rules whose names match, as they fire\n"
    "  --why-not RULE   say where the rule's match or guard failed\n"
    "  --time           give the cost of each phase\n"
    "  -Woverflow       show where integers might wrap at 64 bits\n"
    "  -h, --help       print this help\n"
    "  --list-options   print the options that the command takes, for completion\n"
    "  --gdb-script     print the path of the script for gdb -x\n"
    "  --version        print the version\n"
    "\n"
    "Environment:\n"
    "  CC, CFLAGS       the C compiler and its flags; by default cc -O2\n"
    "  MPICC            in place of CC, for a cluster; by default mpicc\n"
    "  DSLGEN_CACHE     where compiled code is kept, or off; by default\n"
    "                   ~/.cache/dslgen\n"
    "  DSLGEN_LAUNCHER  what starts the compiled code, such as qemu-aarch64 or srun\n"
    "  DSLGEN_PATH      more directories to look for packs in, with : between\n"
    "  DSLGEN_HOME      the directory that holds packs/ and platforms/\n"
    "\n"
    "Exit status: 0 for success, 1 for an error in the input or a difference that\n"
    "check found, 2 for wrong usage.\n"
    "\n"
    "Examples:\n"
    "  dslgen specs/image/sobel.ins avx2-threads -o sobel.c\n"
    "  dslgen run specs/image/sobel.ins a=photo.png b=edges.png\n"
    "  dslgen tune specs/image/sobel.ins m=480 n=640 -o sobel.exps\n";

static bool has_option(char **words, const char *name)
{
    for (; *words && !text_equal(*words, "--"); words++)
        if (text_equal(*words, name))
            return true;
    return false;
}

static const char *manual(void)
{
    text_buffer text = {0};
    for (const command *const *c = commands; *c; c++)
        text_add_format(&text, "%s dslgen %s%s%s\n", c == commands ? "Usage:" : "      ",
                        (*c)->name ? (*c)->name : "", (*c)->name ? " " : "", (*c)->usage);
    text_add_format(&text, "\n%s\n", introduction);
    for (const command *const *c = commands; *c; c++)
        text_add_format(&text, "%s\n", (*c)->help);
    text_add(&text, for_all);
    return text_of(&text);
}

static const command *command_named(const char *name)
{
    for (const command *const *c = commands; name && *c; c++)
        if ((*c)->name && text_equal((*c)->name, name))
            return *c;
    return &generate_command;
}

/* A first word that is no command is taken for the spec. */
static void refuse_misspelt_command(const char *word)
{
    if (!word || *word == '-' || strpbrk(word, "./") || access(word, F_OK) == 0)
        return;
    text_speller speller = {.wanted = word, .has_few_candidates = true};
    text_buffer names = {0};
    for (const command *const *c = commands; *c; c++) {
        if (!(*c)->name)
            continue;
        text_offer(&speller, (*c)->name);
        text_add_format(&names, "%s%s", names.length ? ", " : "", (*c)->name);
    }
    const char *spec = text_format("%s.ins", word);
    if (access(spec, F_OK) == 0)
        speller.best = spec;
    options_fail("%s is neither a file nor a command (%s)%s", word, text_of(&names),
                 text_hint(&speller));
}

static void dispatch(void *context)
{
    char **arguments = context;
    char **words = arguments + 1;
    const command *chosen = command_named(*words);
    if (chosen == &generate_command && !has_option(words, "--help") && !has_option(words, "-h"))
        refuse_misspelt_command(*words);
    bool asks_for_manual =
        chosen == &help_command &&
        (!words[1] || (!words[2] && command_named(words[1]) != &generate_command));
    if (asks_for_manual || has_option(words, "--help") || has_option(words, "-h"))
        files_write(NULL, files_text(manual()));
    else if (has_option(words, "--version"))
        files_write(NULL, files_text("dslgen " PACKAGE_VERSION "\n"));
    else if (has_option(words, "--gdb-script"))
        files_write(NULL, files_text(text_format("%s/gdb/dslgen.py\n", home_find(arguments[0]))));
    else
        chosen->run(arguments[0], words + (chosen->name != NULL));
}

static int run_command_line(void *arguments)
{
    /* A file that passes the size limit is then a write error, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    progress_allow();
    const char *error = diag_catch(dispatch, arguments);
    progress_end();
    fputs(options_report(), stderr);
    if (error)
        fputs(error, stderr);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int count, char **arguments)
{
    return memory_run_program(run_command_line, count ? arguments : (char *[]){"dslgen", NULL});
}
