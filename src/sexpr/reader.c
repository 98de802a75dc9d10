#include "sexpr/reader.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 500 };

static const char digits[] = "0123456789";
static const char triple_quote[] = "\"\"\"";

typedef struct {
    const source_file *file;
    size_t at;
    int depth;
} reader;

static const source_position *position(const reader *r, size_t offset)
{
    source_position *where = NEW(source_position);
    *where = (source_position){r->file, offset};
    return where;
}

static const char *rest(const reader *r)
{
    return r->file->text + r->at;
}

static bool at_end(const reader *r)
{
    return r->at >= r->file->length;
}

static bool take(reader *r, const char *text)
{
    if (*rest(r) != *text || !text_starts_with(rest(r), text))
        return false;
    r->at += strlen(text);
    return true;
}

/* White space and comments */

/* The length in bytes of the white space character at `text`, or 0. */
static size_t space_length(const char *text)
{
    if ((unsigned char)*text < 0x80)
        return isspace((unsigned char)*text) || *text == ',';
    static const char *const wide[] = {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x87", "\xEF\xBB\xBF"};
    for (size_t i = 0; i < sizeof wide / sizeof *wide; i++)
        if (text_starts_with(text, wide[i]))
            return strlen(wide[i]);
    return 0;
}

static void skip_block_comment(reader *r, size_t start)
{
    for (int depth = 1; depth > 0;) {
        if (at_end(r))
            diag_fail(position(r, start), "this #| comment is never closed with |#");
        if (take(r, "|#"))
            depth--;
        else if (take(r, "#|"))
            depth++;
        else
            r->at++;
    }
}

static void skip_space(reader *r)
{
    while (!at_end(r)) {
        while (*rest(r) == ' ')
            r->at++;
        size_t start = r->at;
        if (take(r, ";"))
            r->at += strcspn(rest(r), "\r\n");
        else if (take(r, "#|"))
            skip_block_comment(r, start);
        else if (space_length(rest(r)))
            r->at += space_length(rest(r));
        else
            return;
    }
}

/* Numbers */

static term *integer_from(const char *text, int base, const source_position *where)
{
    errno = 0;
    long long value = strtoll(text, NULL, base);
    if (errno)
        diag_fail(where, "%s does not fit in a 64-bit integer", text);
    return term_integer(value);
}

static bool consists_of(const char *text, const char *allowed)
{
    return *text && !text[strspn(text, allowed)];
}

static bool is_decimal(const char *text)
{
    size_t whole = strspn(text, digits);
    size_t fraction = text[whole] == '.' ? strspn(text + whole + 1, digits) : 0;
    const char *exponent = text + whole + (text[whole] == '.') + fraction;
    if (whole + fraction == 0 || (*exponent && *exponent != 'e'))
        return false;
    return !*exponent ||
           consists_of(exponent + 1 + (exponent[1] == '+' || exponent[1] == '-'), digits);
}

/* The number that `token` spells, or NULL. */
static term *number_from(const char *token, const source_position *where)
{
    if (!strchr("+-.0123456789pPiInN", *token))
        return NULL;
    const char *text = text_lower(token);
    double sign = *text == '-' ? -1 : 1;
    const char *body = text + (*text == '-' || *text == '+');
    size_t whole = strspn(body, digits);
    if (consists_of(body, digits))
        return integer_from(text, 10, where);
    if (text_starts_with(body, "0x") && consists_of(body + 2, "0123456789abcdef"))
        return integer_from(text, 16, where);
    if (is_decimal(body) || text_equal(body, "inf") || text_equal(body, "nan"))
        return term_literal(strtod(text, NULL), W_NONE);
    if (text_equal(body, "pi"))
        return term_literal(sign * 3.14159265358979323846, W_NONE);
    if (whole && body[whole] == '/' && consists_of(body + whole + 1, digits))
        return term_literal(strtod(text, NULL) / strtod(body + whole + 1, NULL), W_NONE);
    return NULL;
}

/* Atoms */

/* The length of the character at the reader, which must be UTF-8 and not a control code. */
static size_t character_length(const reader *r)
{
    const unsigned char *bytes = (const unsigned char *)rest(r);
    if (*bytes >= ' ' && *bytes < 0x7F)
        return 1;
    size_t length = *bytes < 0xC2   ? 0
                    : *bytes < 0xE0 ? 2
                    : *bytes < 0xF0 ? 3
                    : *bytes < 0xF5 ? 4
                                    : 0;
    for (size_t i = 1; i < length; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            length = 0;
    if (!length)
        diag_fail(position(r, r->at), "the byte 0x%02X is not text here; save the file as UTF-8",
                  *bytes);
    return length;
}

static bool ends_token(const reader *r)
{
    const char *text = rest(r);
    return at_end(r) || (*text && strchr("()[]{}\";", *text)) || space_length(text) ||
           (text[0] == '#' && text[1] == '|');
}

static term *read_token(reader *r, const source_position *where)
{
    text_buffer token = {0};
    size_t plain = 0; /* most tokens need no closer look */
    while ((rest(r)[plain] >= 'a' && rest(r)[plain] <= 'z') || rest(r)[plain] == '?')
        plain++;
    text_add_bytes(&token, rest(r), plain);
    r->at += plain;
    while (!ends_token(r)) {
        if (take(r, "\xE2\x88\x92")) { /* the minus sign */
            text_add_char(&token, '-');
            continue;
        }
        size_t length = character_length(r);
        text_add_bytes(&token, rest(r), length);
        r->at += length;
    }
    term *number = number_from(text_of(&token), where);
    return number ? number : term_symbol(text_of(&token));
}

static term *read_string(reader *r, const source_position *where)
{
    text_buffer text = {0};
    while (!take(r, "\"")) {
        if (!*rest(r))
            diag_fail(where, "this string is never closed");
        if (take(r, "\\n"))
            text_add_char(&text, '\n');
        else if (take(r, "\\\""))
            text_add_char(&text, '"');
        else if (take(r, "\\\\"))
            text_add_char(&text, '\\');
        else
            text_add_char(&text, r->file->text[r->at++]);
    }
    return term_string(text_of(&text));
}

/* The text starts on the line after the opening quotes. The closing quotes stand on a line of
   their own, and every line loses as much indentation as they have. */
static term *read_long_string(reader *r, const source_position *where)
{
    const char *end = strstr(rest(r), triple_quote);
    if (!end)
        diag_fail(where, "this string is never closed");
    size_t margin = 0;
    while (*(end - margin - 1) == ' ')
        margin++;
    take(r, "\r");
    if (!take(r, "\n") || *(end - margin - 1) != '\n')
        diag_fail(where, "the text between \"\"\" and \"\"\" needs lines of its own");
    text_buffer text = {0};
    for (const char *line = rest(r); line < end - margin; line = strchr(line, '\n') + 1) {
        size_t indentation = strspn(line, " ");
        const char *kept = line + (indentation < margin ? indentation : margin);
        if (line != rest(r))
            text_add_char(&text, '\n');
        text_add_bytes(&text, kept, strcspn(kept, "\r\n"));
    }
    r->at = (size_t)(end - r->file->text) + strlen(triple_quote);
    return term_string(text_of(&text));
}

/* Forms */

static term *read_form(reader *r);

static term *read_list(reader *r, word head, char closer, const source_position *where)
{
    char opener = r->file->text[where->offset];
    term_vector items = {0};
    for (skip_space(r); *rest(r) != closer; skip_space(r)) {
        if (at_end(r))
            diag_fail(where, "this %c is never closed with %c", opener, closer);
        if (*rest(r) && strchr(")]}", *rest(r)))
            diag_fail(position(r, r->at), "expected %c to close the %c at %s, but found %c", closer,
                      opener, source_describe(where), *rest(r));
        terms_add(&items, read_form(r));
    }
    r->at++;
    return head ? terms_form(head, &items) : terms_list(&items);
}

static term *read_unplaced(reader *r, const source_position *where)
{
    if (at_end(r))
        diag_fail(where, "the text ends where something should follow");
    if (*rest(r) && strchr(")]}", *rest(r)))
        diag_fail(where, "this %c closes nothing", *rest(r));
    if (take(r, "("))
        return read_list(r, W_NONE, ')', where);
    if (take(r, "["))
        return read_list(r, W_BRACKETS, ']', where);
    if (take(r, "{"))
        return read_list(r, W_BRACES, '}', where);
    if (take(r, triple_quote))
        return read_long_string(r, where);
    if (take(r, "\""))
        return read_string(r, where);
    if (take(r, "#.")) {
        term *name = read_form(r);
        return FORM(W_SHARED_PATTERN, name);
    }
    return read_token(r, where);
}

static term *read_form(reader *r)
{
    skip_space(r);
    const source_position *where = position(r, r->at);
    if (++r->depth > DEEPEST_NESTING)
        diag_fail(where, "brackets nest more than %d deep here, which is the limit",
                  DEEPEST_NESTING);
    term *form = read_unplaced(r, where);
    r->depth--;
    return term_at(form, where);
}

term *read_all(const source_file *file)
{
    reader r = {.file = file};
    term_vector forms = {0};
    for (skip_space(&r); !at_end(&r); skip_space(&r))
        terms_add(&forms, read_form(&r));
    return term_at(terms_list(&forms), position(&r, 0));
}

term *read_one(const char *name, const char *text)
{
    term *forms = read_all(source_from_text(name, text));
    if (forms->count != 1)
        diag_fail(forms->count ? forms->items[1]->origin : forms->origin, "expected one value");
    return forms->items[0];
}

size_t read_end(const source_position *where)
{
    reader r = {.file = where->file, .at = where->offset};
    skip_space(&r);
    if (!at_end(&r))
        read_form(&r);
    return r.at;
}
