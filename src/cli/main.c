#include "cli/commands.h"
#include "run/files.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "Usage: dslgen SPEC [PLATFORM] [OPTION...]\n"
    "       dslgen run SPEC [PLATFORM] NAME=VALUE... [OPTION...]\n"
    "       dslgen check SPEC [PLATFORM] [NAME=VALUE...] [OPTION...]\n"
    "       dslgen bench SPEC [PLATFORM] [NAME=VALUE...] [OPTION...]\n"
    "       dslgen tune SPEC [PLATFORM] [NAME=VALUE...] [OPTION...]\n"
    "\n"
    "Turns a spec, which says what to compute, into C for a platform. PLATFORM is a\n"
    "file, or the name of a shipped one such as c or avx2-threads. The default is\n"
    "native: this machine's cores and vectors.\n"
    "\n"
    "dslgen SPEC prints the C.\n"
    "  -o FILE.c        write FILE.c and FILE.h instead\n"
    "  --name NAME      name the function; by default it is named after the spec\n"
    "  --dump PHASE     print the program as it stands after a phase, not the C\n"
    "  --history        list the rules that fired, on standard error\n"
    "\n"
    "dslgen run compiles the C and calls it, and prints the scalar outputs.\n"
    "  NAME=FILE        an input, an output, or an intermediate to save: .png or\n"
    "                   .npy, or with the format in front, as in png:/dev/stdout\n"
    "  NAME=VALUE       an input such as 1.5 or \"[[1 2] [3 4]]\", or a size\n"
    "  --kernel NAME    pick one of several kernels\n"
    "  --reference      use the reference evaluator, which needs no compiler\n"
    "\n"
    "dslgen check compares the compiled C with the reference evaluator on awkward\n"
    "sizes, strides and values, and prints the smallest input that differs.\n"
    "  --seed N         draw other inputs; the default is 0\n"
    "  --quick          leave out the inputs that take the evaluator longest\n"
    "  NAME=VALUE       compare on these inputs instead, given as for run\n"
    "  --kernel NAME    check only one of several kernels\n"
    "\n"
    "dslgen bench times the compiled C, on one thread and on all.\n"
    "  NAME=VALUE       an input or a size, as for run; the others are made up\n"
    "  --kernel NAME    pick one of several kernels\n"
    "  --seconds S      time each for this long; the default is 1\n"
    "\n"
    "dslgen tune times the design choices that a platform can state, and prints\n"
    "the best platform. It takes what bench takes; --seconds defaults to 0.1.\n"
    "  -o FILE.exps     write the platform there instead\n"
    "\n"
    "For all:\n"
    "  -I DIR           look for packs in DIR too\n"
    "  --disable NAME   turn off a rule or a mechanism; may be repeated\n"
    "  -Woverflow       show where integers might wrap at 64 bits\n"
    "  -h, --help       print this help\n"
    "  --version        print the version\n"
    "\n"
    "Environment:\n"
    "  CC, CFLAGS       the C compiler and its flags; by default cc -O2\n"
    "  DSLGEN_LAUNCHER  what starts the compiled code, such as qemu-aarch64\n"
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

static void dispatch(void *context)
{
    char **arguments = context;
    const char *program = arguments[0];
    char **words = arguments + 1;
    if (has_option(words, "--help") || has_option(words, "-h"))
        files_write(NULL, files_text(help));
    else if (has_option(words, "--version"))
        files_write(NULL, files_text("dslgen " PACKAGE_VERSION "\n"));
    else if (*words && text_equal(*words, "run"))
        command_run(program, words + 1);
    else if (*words && text_equal(*words, "check"))
        command_check(program, words + 1);
    else if (*words && text_equal(*words, "bench"))
        command_bench(program, words + 1);
    else if (*words && text_equal(*words, "tune"))
        command_tune(program, words + 1);
    else
        command_generate(program, words);
}

int main(int count, char **arguments)
{
    memory_start();
    /* A file that passes the size limit is then a write error, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    const char *error = diag_catch(dispatch, count ? arguments : (char *[]){"dslgen", NULL});
    if (error)
        fputs(error, stderr);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
