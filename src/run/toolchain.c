#include "run/toolchain.h"

#include "infer/backchain.h"
#include "run/files.h"
#include "sexpr/printer.h"

#include <errno.h>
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

static tool tool_of(engine *e, const char *question, const char *variable)
{
    tool found = {0};
    process_add_words(&found.words, variable, "");
    const term *answers =
        backchain_all(e, QUESTION(question, term_variable("command", VARIABLE_UNKNOWN, NULL),
                                  term_variable("package", VARIABLE_UNKNOWN, NULL)));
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
    toolchain tools = {tool_of(e, "compiler", "CC"), tool_of(e, "launcher", "DSLGEN_LAUNCHER"),
                       words_for(e, "launcher-false-starts")};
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

_Noreturn static void fail_to_start(const tool *t, const char *role, const char *variable,
                                    int error)
{
    diag_fail(NULL, "cannot start the %s %s: %s; install %s%s, or name another in %s", role,
              t->words.items[0], strerror(error), t->package ? "the package " : "it",
              t->package ? t->package : "", variable);
}

void toolchain_report(const char *who, process_result result, const char *log)
{
    const char *text = files_read(log).bytes;
    if (!result.status && !result.signal) {
        fputs(text, stderr);
        return;
    }
    const char *ending = result.signal ? text_format("was ended by signal %d (%s)", result.signal,
                                                     strsignal(result.signal))
                                       : text_format("failed with status %d", result.status);
    int shown = (int)strlen(text) - text_ends_with(text, "\n");
    diag_fail(NULL, "%s %s%s%.*s", who, ending, shown ? ":\n" : "", shown, text);
}

void toolchain_compile(const toolchain *tools, text_vector arguments, const char *program,
                       const char *log)
{
    const tool *compiler = &tools->compiler;
    text_vector command = {0};
    add_words(&command, compiler->words);
    process_add_words(&command, "CFLAGS", "-O2");
    PUSH(command, "-o");
    PUSH(command, program);
    add_words(&command, arguments);
    process_result result = process_run(&command, compiler->defaults, log);
    if (result.start_error)
        fail_to_start(compiler, "C compiler", "CC", result.start_error);
    const char *needs = compiler->package ? text_format(" (from %s)", compiler->package) : "";
    toolchain_report(text_format("the C compiler %s%s", command.items[0], needs), result, log);
}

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
        fail_to_start(launcher, "launcher", "DSLGEN_LAUNCHER", result.start_error);
    if (result.start_error)
        diag_fail(NULL, "cannot start the compiled code: %s; %s", strerror(result.start_error),
                  result.start_error == EACCES
                      ? "set TMPDIR to a place where programs may run"
                      : "if it is for another machine, name an emulator in DSLGEN_LAUNCHER");
    return result;
}
