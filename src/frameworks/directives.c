#include "frameworks/directives.h"

#include "frameworks/c_text.h"
#include "frameworks/debug.h"

#include <string.h>

/* What is still open at the end of a line. */
typedef struct {
    int parentheses;
    bool is_in_comment, is_continued;
    bool is_in_statement; /* the line was code, and broken inside parentheses */
} lexer;

typedef struct {
    text_buffer out;
    line_vector lines;
    const char *own_name;
    const char *presumed_name; /* where the compiler takes the next line to be; NULL if unsure */
    int presumed_line;
    bool has_directives;
} writer;

static const char *end_of_literal(const char *at)
{
    for (char quote = *at++; *at && *at != quote; at++)
        at += at[0] == '\\' && at[1];
    return *at ? at : at - 1;
}

/* Gives whether the line has anything but comments, strings and spaces, and is no directive. */
static bool scan(lexer *l, const char *line)
{
    bool has_code = false;
    for (const char *at = line; *at; at++) {
        if (text_starts_with(at, l->is_in_comment ? "*/" : "/*")) {
            l->is_in_comment = !l->is_in_comment;
            at++;
        } else if (!l->is_in_comment && *at != ' ') {
            has_code |= *at != '"' && *at != ',';
            l->parentheses += (*at == '(') - (*at == ')');
            at = *at == '"' || *at == '\'' ? end_of_literal(at) : at;
        }
    }
    has_code &= line[strspn(line, " ")] != '#' && !l->is_continued;
    l->is_continued = text_ends_with(line, "\\");
    l->is_in_statement = has_code && l->parentheses > 0 && !strstr(line, "//");
    return has_code;
}

static void add_line(writer *w, const char *line, line_source source)
{
    text_add_format(&w->out, "%s%s", w->lines.count ? "\n" : "", line);
    PUSH(w->lines, source);
    w->presumed_line++;
}

static void move_to(writer *w, const source_position *place)
{
    const char *name = place ? place->file->path : w->own_name;
    int number = place ? source_line(place) : w->lines.count + 1;
    bool is_in_file = w->presumed_name && text_equal(w->presumed_name, name);
    if ((!place && !w->has_directives) || (is_in_file && w->presumed_line == number))
        return;
    number += !place; /* for the directive itself */
    add_line(w,
             is_in_file ? text_format("#line %d", number)
                        : text_format("#line %d %s", number, c_text_quoted(name)),
             (line_source){.terms = term_list(NULL, 0)});
    w->presumed_name = name;
    w->presumed_line = number;
    w->has_directives = true;
}

/* The directives in a group that the preprocessor skips have no effect. */
static bool ends_group(const char *code)
{
    return text_starts_with(code, "#el") || text_starts_with(code, "#endif");
}

/* gdb finds the end of a function's prologue by where the line first changes, so a routine's
   heading keeps the file's own. */
static const source_position *place_to_give(line_source source, const char *code)
{
    bool is_heading =
        source.terms->count && source.terms->items[0]->head == W_ROUTINE && *code != '}';
    return is_heading ? NULL : source.spec;
}

/* A directive may not stand among a macro's arguments, and any call may be of a macro. So a line of
   the spec's that was broken inside parentheses is made one again. */
const char *directives_add(const char *text, line_vector *lines, const char *own_name)
{
    writer w = {.own_name = own_name};
    lexer l = {0};
    const source_position *statement = NULL;
    for (int k = 0; k < lines->count; k++) {
        const char *line = text_copy(text, strcspn(text, "\n"));
        const char *code = line + strspn(line, " ");
        text += strlen(line) + (text[strlen(line)] == '\n');
        line_source source = lines->items[k];
        if (source.terms->count && debug_is_mark(source.terms->items[0]))
            statement = source.spec;
        source.spec = statement ? statement : source.spec;
        const source_position *place = place_to_give(source, code);

        lexer before = l;
        bool is_code = scan(&l, line) && !before.is_in_comment;
        if (is_code && before.is_in_statement && place) {
            text_add_format(&w.out, " %s", code);
            continue;
        }
        if (is_code && before.parentheses <= 0)
            move_to(&w, place);
        add_line(&w, line, source);
        if (ends_group(code))
            w.presumed_name = NULL;
    }
    *lines = w.lines;
    return text_format("%s\n", text_of(&w.out));
}
