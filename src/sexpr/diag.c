#include "sexpr/diag.h"

#include "sexpr/memory.h"
#include "sexpr/progress.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_AROUND_CARET = 120 };

static size_t line_start(const source_position *where)
{
    const char *text = where->file->text;
    size_t start = where->offset;
    while (start > 0 && text[start - 1] != '\n')
        start--;
    bool after_byte_order_mark = where->offset >= 3 && text_starts_with(text, "\xEF\xBB\xBF");
    return start == 0 && after_byte_order_mark ? 3 : start;
}

int source_line(const source_position *where)
{
    int line = 1;
    for (size_t i = 0; i < where->offset; i++)
        line += where->file->text[i] == '\n';
    return line;
}

bool source_share_line(const source_position *earlier, const source_position *later)
{
    return earlier->file == later->file && earlier->offset <= later->offset &&
           !memchr(earlier->file->text + earlier->offset, '\n', later->offset - earlier->offset);
}

const char *source_describe(const source_position *where)
{
    const char *text = where->file->text;
    size_t start = line_start(where);
    int column = text_width(text + start, where->offset - start) + 1;
    return text_format("%s:%d:%d", where->file->path, source_line(where), column);
}

static void add_line_and_caret(text_buffer *out, const source_position *where)
{
    const char *text = where->file->text;
    size_t start = line_start(where);
    size_t end = where->offset + strcspn(text + where->offset, "\r\n");
    if (where->offset - start > SHOWN_AROUND_CARET)
        start = where->offset - SHOWN_AROUND_CARET;
    if (end - where->offset > SHOWN_AROUND_CARET)
        end = where->offset + SHOWN_AROUND_CARET;
    for (size_t i = start; i < end; i++) {
        bool control = (unsigned char)text[i] < ' ' && text[i] != '\t';
        text_add_bytes(out, control ? "?" : text + i, 1);
    }
    text_add_char(out, '\n');
    for (size_t i = start; i < where->offset; i++)
        if (text_width(text + i, 1))
            text_add_char(out, text[i] == '\t' ? '\t' : ' ');
    text_add(out, "^\n");
}

static const char *lay_out(const source_position *where, const char *severity, const char *message)
{
    text_buffer out = {0};
    text_add_format(&out, "%s: %s: %s\n", where ? source_describe(where) : "dslgen", severity,
                    message);
    if (where)
        add_line_and_caret(&out, where);
    return text_of(&out);
}

static jmp_buf *boundary;
static const char *thrown;
static const source_position *thrown_at;

void diag_rethrow(const char *message)
{
    if (!boundary) {
        fputs(message, stderr);
        exit(1);
    }
    thrown = message;
    longjmp(*boundary, 1);
}

const char *diag_catch(void (*body)(void *), void *context)
{
    jmp_buf here;
    jmp_buf *outer = boundary;
    boundary = &here;
    if (setjmp(here)) {
        boundary = outer;
        return thrown;
    }
    body(context);
    boundary = outer;
    return NULL;
}

void diag_fail(const source_position *where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vformat(format, arguments);
    va_end(arguments);
    thrown_at = where;
    diag_rethrow(lay_out(where, "error", message));
}

void diag_bug(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vformat(format, arguments);
    va_end(arguments);
    diag_rethrow(lay_out(NULL, "internal error (please report it)", message));
}

void diag_warn(const source_position *where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    progress_erase();
    fputs(lay_out(where, "warning", text_vformat(format, arguments)), stderr);
    va_end(arguments);
}

const char *diag_note(const source_position *where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vformat(format, arguments);
    va_end(arguments);
    return lay_out(where, "note", message);
}

void diag_rethrow_in(const char *message, const char *place)
{
    const char *cause = strstr(message, ": error: ");
    cause = cause ? cause + strlen(": error: ") : NULL;
    if (!cause || text_starts_with(cause, "in the ") || strstr(cause, text_format("%s ", place)))
        diag_rethrow(message);
    diag_rethrow(text_format("%.*sin %s: %s", (int)(cause - message), message, place, cause));
}

/* Several errors */

enum { MOST_ERRORS = 20 };

static bool comes_after(const source_position *a, const source_position *b)
{
    return a && b && a->file == b->file && a->offset > b->offset;
}

bool diag_attempt(diag_list *errors, void (*body)(void *), void *context)
{
    errors->attempts++;
    const char *message = diag_catch(body, context);
    errors->attempts--;
    if (!message)
        return true;
    if (errors->is_closed) {
        errors->is_closed = errors->attempts > 0;
        diag_rethrow(message);
    }
    bool is_new = *message;
    for (int i = 0; i < errors->found.count; i++)
        is_new &= !text_equal(errors->found.items[i].message, message);
    if (is_new) {
        PUSH(errors->found, ((diag_error){message, thrown_at}));
        int at = errors->found.count - 1;
        for (; at > 0 && comes_after(errors->found.items[at - 1].where, thrown_at); at--)
            errors->found.items[at] = errors->found.items[at - 1];
        errors->found.items[at] = (diag_error){message, thrown_at};
    }
    if (errors->found.count == MOST_ERRORS)
        diag_report(errors);
    return false;
}

void diag_report(diag_list *errors)
{
    if (!errors->found.count)
        return;
    text_buffer all = {0};
    for (int i = 0; i < errors->found.count; i++)
        text_add(&all, errors->found.items[i].message);
    if (errors->found.count == MOST_ERRORS)
        text_add(&all, diag_note(NULL, "stopping after %d errors", MOST_ERRORS));
    *errors = (diag_list){.is_closed = errors->attempts > 0, .attempts = errors->attempts};
    diag_rethrow(text_of(&all));
}

void diag_fail_again(void)
{
    diag_rethrow("");
}
