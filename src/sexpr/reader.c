#include "sexpr/reader.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 500, MOST_FORMS = 300000, LONGEST_TOKEN = 1000 };

static const char digits[] = "0123456789";
static const char triple_quote[] = "\"\"\"";

typedef struct {
    const source_file *file;
    size_t at;
    int depth, forms;

    /* The first list in the form in hand that, by the indentation after it, should have ended. */
    size_t suspect_start, suspect_end;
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
    static const char *const wide[] = {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x81\xA0", "\xE3\x80\x80",
                                       "\xEF\xBB\xBF"};
    if (text_starts_with(text, "\xE2\x80") && (unsigned char)text[2] >= 0x80 &&
        (unsigned char)text[2] <= 0x8B)
        return 3; /* U+2000 to U+200B */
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

/* A word processor turns " into “ ” or „. */
static size_t curly_quote_length(const char *text)
{
    return text_starts_with(text, "\xE2\x80") && text[2] && strchr("\x9C\x9D\x9E", text[2]) ? 3 : 0;
}

static bool ends_token(const reader *r)
{
    const char *text = rest(r);
    return at_end(r) || (*text && strchr("()[]{}\";", *text)) || space_length(text) ||
           (text[0] == '#' && text[1] == '|') || (*text == '\xE2' && curly_quote_length(text));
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
        if (take(r, "\xE2\x88\x92") || take(r, "\xE2\x80\x93")) { /* a minus sign, an en dash */
            text_add_char(&token, '-');
            continue;
        }
        size_t length = character_length(r);
        text_add_bytes(&token, rest(r), length);
        r->at += length;
    }
    if (token.length > LONGEST_TOKEN)
        diag_fail(where, "this word is longer than %d bytes, which is the limit", LONGEST_TOKEN);
    term *number = number_from(text_of(&token), where);
    return number ? number : term_symbol(text_of(&token));
}

static bool take_curly_quote(reader *r)
{
    size_t length = curly_quote_length(rest(r));
    r->at += length;
    return length;
}

static term *read_string(reader *r, const source_position *where, bool is_curly)
{
    text_buffer text = {0};
    while (!take(r, "\"") && !(is_curly && take_curly_quote(r))) {
        if (!*rest(r))
            diag_fail(where, "this string is never closed with \"");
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
    while (*(end - margin - 1) == ' ' || *(end - margin - 1) == '\t')
        margin++;
    take(r, "\r");
    if (!take(r, "\n") || *(end - margin - 1) != '\n')
        diag_fail(where, "the text between \"\"\" and \"\"\" needs lines of its own");
    text_buffer text = {0};
    for (const char *line = rest(r); line < end - margin; line = strchr(line, '\n') + 1) {
        size_t indentation = strspn(line, " \t");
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

/* A bracket that is left out shows only much later, so the indentation says where it belonged. */

static size_t start_of_line(const reader *r, size_t offset)
{
    enum { FURTHEST = 1000 };
    size_t start = offset;
    while (start > 0 && offset - start < FURTHEST && r->file->text[start - 1] != '\n')
        start--;
    return start;
}

/* Whether the item at the reader starts a line too far left to belong to the list at `opener`. The
   operands of a call may hang anywhere right of its line's start, but not straight under it. */
static bool is_outdented(const reader *r, size_t opener, size_t previous_end, bool is_call)
{
    const char *text = r->file->text;
    if (!memchr(text + previous_end, '\n', r->at - previous_end))
        return false;
    size_t line = start_of_line(r, opener);
    size_t own_line = start_of_line(r, r->at);
    int column = text_width(text + own_line, r->at - own_line);
    int opener_column = text_width(text + line, opener - line);
    return column <= (int)strspn(text + line, " \t") || column == opener_column ||
           (!is_call && column < opener_column);
}

_Noreturn static void never_closed(const reader *r, size_t opener, size_t end)
{
    char bracket = r->file->text[opener];
    char closer = strchr("()[]{}", bracket)[1];
    diag_fail(position(r, end), "the %c at %s is never closed; a %c is missing here, or earlier",
              bracket, source_describe(position(r, opener)), closer);
}

static term *read_list(reader *r, word head, char closer, const source_position *where)
{
    term_vector items = {0};
    size_t end = r->at;
    for (skip_space(r); *rest(r) != closer; skip_space(r)) {
        if (at_end(r) && r->suspect_end)
            never_closed(r, r->suspect_start, r->suspect_end);
        if (at_end(r))
            never_closed(r, where->offset, end);
        if (*rest(r) && strchr(")]}", *rest(r)))
            diag_fail(position(r, r->at), "expected %c to close the %c at %s, but found %c", closer,
                      r->file->text[where->offset], source_describe(where), *rest(r));
        if (items.count && !r->suspect_end &&
            is_outdented(r, where->offset, end, head != W_BRACKETS && !items.items[0]->count)) {
            r->suspect_start = where->offset;
            r->suspect_end = end;
        }
        terms_add(&items, read_form(r));
        end = r->at;
    }
    r->at++;
    return head ? terms_form(head, &items) : terms_list(&items);
}

static term *read_unplaced(reader *r, const source_position *where)
{
    if (at_end(r))
        diag_fail(where, "the text ends where something should follow");
    if (*rest(r) && strchr(")]}", *rest(r)))
        diag_fail(where, "this %c closes nothing; remove it, or one before it", *rest(r));
    if (take(r, "("))
        return read_list(r, W_NONE, ')', where);
    if (take(r, "["))
        return read_list(r, W_BRACKETS, ']', where);
    if (take(r, "{"))
        return read_list(r, W_BRACES, '}', where);
    if (take(r, triple_quote))
        return read_long_string(r, where);
    if (take(r, "\""))
        return read_string(r, where, false);
    if (*rest(r) == '\xE2' && take_curly_quote(r))
        return read_string(r, where, true);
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
    if (++r->forms > MOST_FORMS)
        diag_fail(where,
                  "this text has more than %d words, numbers and lists, which is the limit; make a "
                  "large array an input",
                  MOST_FORMS);
    term *form = read_unplaced(r, where);
    r->depth--;
    return term_at(form, where);
}

typedef struct {
    reader reader;
    term_vector forms;
    size_t start; /* of the form in hand */
} file_reader;

static void read_rest(void *context)
{
    file_reader *f = context;
    reader *r = &f->reader;
    for (f->start = r->at, skip_space(r); !at_end(r); f->start = r->at, skip_space(r)) {
        f->start = r->at;
        r->suspect_end = 0;
        terms_add(&f->forms, read_form(r));
    }
}

/* After an error, reading goes on at the next bracket in the first column. That may read the rest
   again, so a large file gets only its first error. */
term *read_all(const source_file *file)
{
    enum { LARGEST_REREAD = 1 << 18 };
    file_reader f = {.reader = {.file = file}};
    diag_list errors = {0};
    while (!diag_attempt(&errors, read_rest, &f) && file->length <= LARGEST_REREAD) {
        const char *next = strstr(file->text + f.start, "\n(");
        if (!next || file->text[f.start] != '(')
            break;
        f.reader = (reader){.file = file, .at = (size_t)(next - file->text) + 1};
    }
    diag_report(&errors);
    return term_at(terms_list(&f.forms), position(&f.reader, 0));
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
