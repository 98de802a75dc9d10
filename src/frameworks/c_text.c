#include "frameworks/c_text.h"

#include "frameworks/select.h"
#include "frameworks/skeleton.h"

#include <string.h>

const char *c_text_quoted(const char *text)
{
    text_buffer out = {0};
    for (const char *at = text; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' &&
                        !text_starts_with(at, "??") &&
                        !(at > text && text_starts_with(at - 1, "??"));
        text_add_format(&out, is_plain ? "%c" : "\\%03o", byte);
    }
    return text_format("\"%s\"", text_of(&out));
}

static const char *text_argument(const engine *e, const term *argument)
{
    if (argument->kind != TERM_STRING)
        diag_fail(engine_origin(e, argument), "expected a string");
    return argument->text;
}

/* {quoted-lines TEXT}: a C string for each line, with a comma after it. No trigraph is left. */
static term *quoted_lines(engine *e, term *arguments)
{
    text_buffer out = {0};
    char previous = '\n';
    for (const char *at = text_argument(e, arguments->items[0]); *at; previous = *at++) {
        text_add(&out, previous == '\n' ? "\"" : "");
        if (*at == '"' || *at == '\\' || (*at == '?' && previous == '?'))
            text_add_char(&out, '\\');
        text_add(&out, *at == '\n' ? "\\n\",\n" : text_copy(at, 1));
    }
    text_add(&out, previous == '\n' ? "" : "\\n\",\n");
    return term_string(text_of(&out));
}

/* {replace-text TEXT OLD NEW} */
static term *replace_text(engine *e, term *arguments)
{
    const char *text = text_argument(e, arguments->items[0]);
    const char *old = text_argument(e, arguments->items[1]);
    text_buffer out = {0};
    for (const char *at; *old && (at = strstr(text, old)); text = at + strlen(old)) {
        text_add_bytes(&out, text, (size_t)(at - text));
        text_add(&out, text_argument(e, arguments->items[2]));
    }
    text_add(&out, text);
    return term_string(text_of(&out));
}

/* {names? TEXT NAME}: whether the C has that identifier. */
static term *names(engine *e, term *arguments)
{
    const term *all = skeleton_identifiers(text_argument(e, arguments->items[0]));
    return match_truth(term_find(all, arguments->items[1]) >= 0);
}

/* {held-type VARIABLE}: its type in C, as select_type gives it. */
static term *held_type(engine *e, term *arguments)
{
    (void)e;
    return select_type(arguments->items[0]);
}

const helper c_text_helpers[] = {{"quoted-lines", 1, 1, quoted_lines},
                                 {"replace-text", 3, 3, replace_text},
                                 {"names?", 2, 2, names},
                                 {"held-type", 1, 1, held_type},
                                 {0}};
