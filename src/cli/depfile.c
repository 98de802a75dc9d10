#include "cli/depfile.h"

#include "run/files.h"

#include <string.h>

/* No escape for these suits both make and ninja, and make would run what follows a ; or a line
   break. */
static void check_path(const char *path)
{
    if (strpbrk(path, ";|\t\r\n") || text_ends_with(path, "\\"))
        diag_fail(NULL,
                  "a dependency file cannot name %s; rename it so that it has no ; or |, no tab "
                  "or line break, and no \\ at its end",
                  path);
}

static const char *escaped(const char *path)
{
    check_path(path);
    text_buffer text = {0};
    size_t backslashes = 0;
    for (const char *at = path; *at; at++) {
        if (strchr(" #:", *at))
            for (size_t i = 0; i <= backslashes; i++)
                text_add_char(&text, '\\');
        if (*at == '$')
            text_add_char(&text, '$');
        text_add_char(&text, *at);
        backslashes = *at == '\\' ? backslashes + 1 : 0;
    }
    return text_of(&text);
}

const char *depfile_text(text_vector targets, text_vector inputs, bool adds_empty_rules)
{
    text_buffer rule = {0};
    text_buffer empty_rules = {0};
    for (int i = 0; i < targets.count; i++)
        text_add_format(&rule, "%s%s", i ? " " : "", escaped(targets.items[i]));
    text_add_char(&rule, ':');
    for (int i = 0; i < inputs.count; i++) {
        if (files_is_stream(inputs.items[i]))
            continue;
        const char *input = escaped(inputs.items[i]);
        text_add_format(&rule, " \\\n %s", input);
        if (adds_empty_rules && i > 0)
            text_add_format(&empty_rules, "%s:\n", input);
    }
    return text_format("%s\n%s", text_of(&rule), text_of(&empty_rules));
}
