#include "cli/options.h"

#include "cli/home.h"
#include "run/files.h"
#include "transform/watch.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WRONG_USAGE = 2, LONGEST_SEED = 18 };

typedef VECTOR(command_option) option_vector;

/* Its report must outlive an error, which is when it is wanted most. */
static watch *watching;

void options_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vformat(format, arguments);
    va_end(arguments);
    fprintf(stderr, "dslgen: error: %s\nTry 'dslgen --help'.\n", message);
    exit(WRONG_USAGE);
}

static void add_options(option_vector *all, const command_option *list)
{
    for (; list->name; list++)
        PUSH(*all, *list);
}

/* The value in -Ipacks or --name=edges, if `text` is this option with one; else NULL. */
static const char *attached_value(const command_option *option, const char *text)
{
    size_t length = strlen(option->name);
    if (!text_starts_with(text, option->name) || !text[length])
        return NULL;
    if (!text_starts_with(option->name, "--"))
        return option->flag ? NULL : text + length;
    return text[length] == '=' ? text + length + 1 : NULL;
}

static const command_option *find_option(const option_vector *all, const char *text)
{
    text_speller speller = {.wanted = text_copy(text, strcspn(text, "="))};
    for (int i = 0; i < all->count; i++) {
        if (text_equal(text, all->items[i].name) || attached_value(&all->items[i], text))
            return &all->items[i];
        text_offer(&speller, all->items[i].name);
    }
    if (access(text, F_OK) == 0)
        options_fail("this command has no option %s; if it is the file, write ./%s", text, text);
    options_fail("this command has no option %s%s", speller.wanted, text_hint(&speller));
}

static void store(const command_option *option, const char *value)
{
    if (option->flag) {
        if (value)
            options_fail("%s takes no value", option->name);
        *option->flag = true;
    } else if (!value || !*value) {
        options_fail("%s needs a value", option->name);
    } else if (option->values) {
        PUSH(*option->values, value);
    } else if (*option->value) {
        options_fail("%s is given twice", option->name);
    } else {
        *option->value = value;
    }
}

/* Returns the word after the option and its value. */
static char **read_option(const option_vector *all, char **words)
{
    const command_option *option = find_option(all, *words);
    const char *value = attached_value(option, *words++);
    if (!value && !option->flag && *words)
        value = *words++;
    store(option, value);
    return words;
}

_Noreturn static void list_options(const option_vector *all)
{
    text_buffer text = {0};
    for (int i = 0; i < all->count; i++)
        text_add_format(&text, "%s%s\n", all->items[i].name, all->items[i].flag ? "" : " VALUE");
    files_write(NULL, files_text(text_of(&text)));
    exit(EXIT_SUCCESS);
}

text_vector options_read_own(char **words, const command_option *own, const command_option *more)
{
    option_vector all = {0};
    add_options(&all, own);
    add_options(&all, more ? more : &(command_option){0});
    text_vector operands = {0};
    while (*words && !text_equal(*words, "--")) {
        if (text_equal(*words, "--list-options"))
            list_options(&all);
        if (**words == '-')
            words = read_option(&all, words);
        else
            PUSH(operands, *words++);
    }
    for (words += *words != NULL; *words; words++)
        PUSH(operands, *words);
    return operands;
}

text_vector options_read(char **words, const command_option *own, generate_request *request)
{
    const char *trace = NULL;
    const char *why_not = NULL;
    bool keeps_times = false;
    text_vector operands =
        options_read_own(words, own,
                         (command_option[]){{"-I", .values = &request->directories},
                                            {"--disable", .values = &request->disabled},
                                            {"--trace", .value = &trace},
                                            {"--why-not", .value = &why_not},
                                            {"--time", .flag = &keeps_times},
                                            {"-Woverflow", .flag = &request->warn_overflow},
                                            {0}});
    if (operands.count == 0)
        options_fail("no spec is given");
    if (trace || why_not || keeps_times)
        request->watch = watching = watch_new(trace, why_not, keeps_times);
    return operands;
}

uint64_t options_seed(const char *text)
{
    if (text && (text[strspn(text, "0123456789")] || strlen(text) > LONGEST_SEED))
        options_fail("--seed takes a whole number of up to %d digits, not %s", LONGEST_SEED, text);
    return text ? strtoull(text, NULL, 10) : 0;
}

/* 0 unless the text up to `end` is a positive int. */
static int count_in(const char *text, const char *end)
{
    if (text == end || text + strspn(text, "0123456789") != end)
        return 0;
    long long count = strtoll(text, NULL, 10);
    return count <= INT_MAX ? (int)count : 0;
}

int options_ranks(const char *text, int *fewest)
{
    if (!text)
        return 0;
    const char *dash = fewest ? strchr(text, '-') : NULL;
    int most = count_in(dash ? dash + 1 : text, text + strlen(text));
    int least = dash ? count_in(text, dash) : most;
    if (!least || least > most)
        options_fail("--ranks takes a whole number from 1 to %d%s, not %s", INT_MAX,
                     fewest ? ", or a range such as 1-4" : "", text);
    if (fewest)
        *fewest = least;
    return most;
}

const char *options_report(void)
{
    return watching ? watch_report(watching) : "";
}

void options_complete(generate_request *request, const char *program, const char *spec)
{
    if (request->platform && text_ends_with(request->platform, ".ins") && access(spec, F_OK) != 0)
        diag_fail(NULL, "%s looks like the spec; the spec comes first: dslgen SPEC PLATFORM",
                  request->platform);
    request->spec = source_read(spec, NULL);
    request->home = home_find(program);
}

void options_check_output(const generate_request *request, const char *path)
{
    if (files_is_stream(path) && files_is_stream(request->spec->path))
        return; /* a terminal may be both */
    if (files_are_same(path, request->spec->path))
        diag_fail(NULL, "%s is the spec; write the output somewhere else", path);
    const char *name = request->platform ? request->platform : "native";
    bool is_given = access(name, F_OK) == 0 && files_are_same(path, name);
    if (is_given || files_are_same(path, text_format("%s/platforms/%s.exps", request->home, name)))
        diag_fail(NULL, "%s is the platform; write the output somewhere else", path);
}
