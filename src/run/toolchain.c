#include "run/toolchain.h"

#include "infer/backchain.h"
#include "run/files.h"
#include "sexpr/printer.h"
#include "sexpr/progress.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { MOST_STARTS = 3 };

static text_vector words_of(const term *list, const char *question)
{
    text_vector words = {0};
    FOR_ITEMS (item, list)
        if (item->kind == TERM_STRING)
            PUSH(words, item->text);
    if (list->kind != TERM_LIST || words.count != list->count)
        diag_fail(list->origin, "a pack's %s must be a list of strings, not %s", question,
                  print_term(list));
    return words;
}

/* Each is (QUESTION WORDS PACKAGE). */
static term *answers_for(engine *e, const char *question)
{
    return backchain_all(e, QUESTION(question, term_variable("words", VARIABLE_UNKNOWN, NULL),
                                     term_variable("package", VARIABLE_UNKNOWN, NULL)));
}

static tool tool_of(engine *e, const char *question, const char *variable)
{
    tool found = {.variable = variable};
    process_add_words(&found.words, variable, "");
    const term *answers = answers_for(e, question);
    if (!found.words.count && answers->count > 1)
        diag_fail(NULL, "the platform asks for two %ss, %s and %s; name one that serves in %s",
                  question, print_term(answers->items[0]->items[1]),
                  print_term(answers->items[1]->items[1]), variable);
    if (!found.words.count && answers->count) {
        found.words = words_of(answers->items[0]->items[1], question);
        const term *package = answers->items[0]->items[2];
        if (package->kind != TERM_STRING)
            diag_fail(package->origin, "a pack's package must be a string, not %s",
                      print_term(package));
        found.package = package->text;
    }
    return found;
}

static text_vector words_for(engine *e, const char *question)
{
    const term *answer = backchain_which(e, LIST(term_symbol(question)));
    return answer ? words_of(answer, question) : (text_vector){0};
}

toolchain toolchain_of(engine *e)
{
    const term *variable = backchain_which(e, LIST(term_symbol("compiler-variable")));
    bool is_named = variable && variable->kind == TERM_STRING;
    toolchain tools = {tool_of(e, "compiler", is_named ? variable->text : "CC"),
                       tool_of(e, "launcher", "DSLGEN_LAUNCHER"),
                       words_for(e, "launcher-false-starts"), words_for(e, "launcher-ranks"),
                       answers_for(e, "library")};
    if (!tools.compiler.words.count) {
        PUSH(tools.compiler.words, "cc");
        tools.compiler.package = "gcc";
    }
    tools.launcher.defaults = words_for(e, "launcher-environment");
    return tools;
}

static void add_words(text_vector *command, text_vector words)
{
    for (int i = 0; i < words.count; i++)
        PUSH(*command, words.items[i]);
}

/* Messages */

_Noreturn static void fail_to_start(const tool *t, const char *role, int error)
{
    diag_fail(NULL, "cannot start the %s %s: %s; install %s%s, or name another in %s", role,
              t->words.items[0], strerror(error), t->package ? "the package " : "it",
              t->package ? t->package : "", t->variable);
}

const char *toolchain_advice(const char *text)
{
    if (strstr(text, strerror(ENOSPC)) || strstr(text, strerror(EDQUOT)))
        return "; free some space for temporary files, or set TMPDIR to another disk";
    if (strstr(text, strerror(EFBIG)) || strstr(text, strsignal(SIGXFSZ)))
        return "; raise the limit on the size of files (ulimit -f)";
    if (strstr(text, strerror(ENOMEM)) || strstr(text, "out of memory") ||
        strstr(text, strsignal(SIGKILL)))
        return "; memory may have run out, so try smaller inputs or free some";
    return "";
}

void toolchain_report_with(const char *who, process_result result, const char *log,
                           const char *otherwise)
{
    const char *text = files_read(log).bytes;
    if (!result.status && !result.signal) {
        if (*text)
            progress_erase();
        fputs(text, stderr);
        return;
    }
    const char *ending = result.signal ? text_format("was ended by signal %d (%s)", result.signal,
                                                     strsignal(result.signal))
                                       : text_format("failed with status %d", result.status);
    /* On a full disk, even the complaint is lost. */
    bool is_full = !*text && !result.signal && files_is_disk_full(log);
    const char *advice =
        toolchain_advice(is_full ? strerror(ENOSPC) : text_format("%s %s", ending, text));
    advice = *advice ? advice : otherwise;
    int shown = (int)strlen(text) - text_ends_with(text, "\n");
    if (shown && *advice)
        advice = text_format("\ndslgen: note: %s", advice + strlen("; "));
    diag_fail(NULL, "%s %s%s%.*s%s", who, ending, shown ? ":\n" : "", shown, text, advice);
}

void toolchain_report(const char *who, process_result result, const char *log)
{
    toolchain_report_with(who, result, log, "");
}

/* Compiling */

text_vector toolchain_command(const toolchain *tools)
{
    text_vector command = {0};
    add_words(&command, tools->compiler.words);
    process_add_words(&command, "CFLAGS", "-O2");
    return command;
}

const char *toolchain_ask(const toolchain *tools, text_vector arguments, const char *log)
{
    text_vector command = toolchain_command(tools);
    add_words(&command, arguments);
    process_result result = process_run_family(&command, tools->compiler.defaults, log);
    bool has_failed = result.start_error || result.status || result.signal;
    const char *answer = has_failed ? NULL : files_read(log).bytes;
    remove(log);
    return answer;
}

/* A compiler that cannot find a library names its header or its flag. */
static const char *advice_on_compiling(const toolchain *tools, const char *log)
{
    const char *text = files_read(log).bytes;
    FOR_ITEMS (library, tools->libraries) {
        text_vector signs = words_of(library->items[1], "library");
        for (int i = 0; i < signs.count && library->items[2]->kind == TERM_STRING; i++)
            if (strstr(text, signs.items[i]))
                return text_format("; this spec needs %s, so install the package %s",
                                   signs.items[i], library->items[2]->text);
    }
    return text_format("; check %s and CFLAGS, or try the platform c, which needs only C99",
                       tools->compiler.variable);
}

void toolchain_compile(const toolchain *tools, text_vector arguments, const char *program,
                       const char *log)
{
    const tool *compiler = &tools->compiler;
    text_vector command = toolchain_command(tools);
    PUSH(command, "-o");
    PUSH(command, program);
    add_words(&command, arguments);
    process_result result = process_run_family(&command, compiler->defaults, log);
    if (result.start_error)
        fail_to_start(compiler, "C compiler", result.start_error);
    const char *needs = compiler->package ? text_format(" (from %s)", compiler->package) : "";
    toolchain_report_with(text_format("the C compiler %s%s", command.items[0], needs), result, log,
                          advice_on_compiling(tools, log));
}

/* Launching */

static bool is_false_start(const toolchain *tools, process_result result, const char *log)
{
    for (int i = 0; result.status && i < tools->false_starts.count; i++)
        if (strstr(files_read(log).bytes, tools->false_starts.items[i]))
            return true;
    return false;
}

process_result toolchain_launch(const toolchain *tools, const char *program, const char *log)
{
    const tool *launcher = &tools->launcher;
    text_vector command = {0};
    add_words(&command, launcher->words);
    PUSH(command, program);
    process_result result = process_run(&command, launcher->defaults, log);
    for (int tries = 1; tries < MOST_STARTS && is_false_start(tools, result, log); tries++)
        result = process_run(&command, launcher->defaults, log);
    if (result.start_error && launcher->words.count)
        fail_to_start(launcher, "launcher", result.start_error);
    if (result.start_error == ENOENT)
        diag_fail(NULL,
                  "the C compiler %s made no program that can start here; check CC and "
                  "CFLAGS, or name an emulator in DSLGEN_LAUNCHER",
                  tools->compiler.words.items[0]);
    if (result.start_error)
        diag_fail(NULL, "cannot start the compiled code in %s: %s; %s",
                  files_directory_of(files_directory_of(program)), strerror(result.start_error),
                  result.start_error == EACCES
                      ? "set TMPDIR to a place where programs may run"
                      : "if it is for another machine, name an emulator in DSLGEN_LAUNCHER");
    return result;
}

process_partner toolchain_launch_ranks(const toolchain *tools, const char *program, int ranks,
                                       const char *log)
{
    const tool *launcher = &tools->launcher;
    if (!launcher->words.count)
        diag_fail(NULL, "no pack names a launcher for the ranks; name one in DSLGEN_LAUNCHER");
    text_vector command = {0};
    add_words(&command, launcher->words);
    add_words(&command, tools->before_ranks);
    PUSH(command, text_format("%d", ranks));
    PUSH(command, program);
    process_partner started = process_meet(&command, launcher->defaults, log);
    if (started.start_error)
        fail_to_start(launcher, "launcher", started.start_error);
    return started;
}
