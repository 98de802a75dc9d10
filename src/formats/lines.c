#include "formats/lines.h"

#include "formats/numeral.h"
#include "run/literal.h"

#include <string.h>

enum { DIGITS_THAT_FIT = 18, LONGEST_QUOTE = 40 };

line_reader lines_open(const char *path, file_content content)
{
    const source_file *file = source_from_bytes(path, content.bytes, content.length);
    const char *start = file->text + (text_starts_with(file->text, "\xEF\xBB\xBF") ? 3 : 0);
    return (line_reader){file, start, start, .words = {0}};
}

/* Splitting */

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static bool is_separator(char c)
{
    return c == ',' || c == ';' || c == '|';
}

static bool ends_words(char c)
{
    return c == '\n' || c == '#' || c == '%';
}

static const char *past_blanks(const char *at, const char *end)
{
    while (at < end && is_blank(*at))
        at++;
    return at;
}

/* A space stands for blanks. */
static char separator_of(const char *at, const char *end)
{
    while (at < end && !is_blank(*at) && !is_separator(*at))
        at++;
    at = past_blanks(at, end);
    return (char)(at < end && is_separator(*at) ? *at : ' ');
}

static line_word trimmed(const char *start, const char *end)
{
    while (end > start && is_blank(end[-1]))
        end--;
    bool is_quoted = end - start >= 2 && *start == '"' && end[-1] == '"';
    return (line_word){start + is_quoted, (size_t)(end - start) - 2 * (size_t)is_quoted};
}

static void split(line_reader *r, const char *at, const char *end)
{
    at = past_blanks(at, end);
    char separator = separator_of(at, end);
    for (r->words.count = 0; at < end; at = past_blanks(at + (at < end), end)) {
        const char *start = at;
        while (at < end && (separator == ' ' ? !is_blank(*at) : *at != separator))
            at++;
        if (r->words.count < r->words.capacity)
            r->words.items[r->words.count++] = trimmed(start, at);
        else
            PUSH(r->words, trimmed(start, at));
    }
    while (r->words.count && !r->words.items[r->words.count - 1].length)
        r->words.count--;
}

bool lines_next(line_reader *r)
{
    const char *end = r->file->text + r->file->length;
    for (r->words.count = 0; !r->words.count && r->next < end;) {
        const char *at = r->start = r->next;
        while (at < end && !ends_words(*at))
            at++;
        split(r, r->start, at);
        at = at < end && *at == '\n' ? at : memchr(at, '\n', (size_t)(end - at));
        r->next = at ? at + 1 : end;
    }
    return r->words.count > 0;
}

/* Messages */

source_position lines_position(const line_reader *r, int index)
{
    const char *at =
        index < r->words.count ? r->words.items[index].text : r->start + strcspn(r->start, "\r\n");
    return (source_position){r->file, (size_t)(at - r->file->text)};
}

void lines_fail(const line_reader *r, int index, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = text_vformat(format, arguments);
    va_end(arguments);
    source_position where = lines_position(r, index);
    diag_fail(&where, "%s", reason);
}

const char *lines_quoted(const line_reader *r, int index)
{
    line_word w = r->words.items[index];
    text_buffer shown = {0};
    for (size_t at = 0; at < w.length && at < LONGEST_QUOTE; at++)
        text_add_char(&shown, (char)(w.text[at] >= ' ' && w.text[at] <= '~' ? w.text[at] : '?'));
    return text_format("\"%s%s\"", text_of(&shown), w.length > LONGEST_QUOTE ? "..." : "");
}

/* Meanings */

const char *lines_word(const line_reader *r, int index)
{
    return text_lower(text_copy(r->words.items[index].text, r->words.items[index].length));
}

static bool read_numeral(const line_reader *r, int index, char mark, numeral *n)
{
    return numeral_read(r->words.items[index].text, r->words.items[index].length, mark, n);
}

bool lines_is_number(const line_reader *r, int index)
{
    numeral n;
    return read_numeral(r, index, '.', &n) || read_numeral(r, index, ',', &n);
}

static bool is_plain_digits(line_word w, int64_t *count)
{
    if (!w.length || w.length > DIGITS_THAT_FIT)
        return false;
    *count = 0;
    for (size_t at = 0; at < w.length; at++) {
        if (w.text[at] < '0' || w.text[at] > '9')
            return false;
        *count = *count * 10 + (w.text[at] - '0');
    }
    return true;
}

/* Besides plain digits there is 1.000e+00, as numpy.savetxt writes it. */
bool lines_is_count(const line_reader *r, int index, int64_t *count)
{
    line_word w = r->words.items[index];
    if (is_plain_digits(w, count))
        return true;
    numeral n;
    scalar value = {0};
    bool is_count = strspn(w.text, "0123456789.eE+") >= w.length &&
                    read_numeral(r, index, '.', &n) && numeral_value(&n, W_I64, &value);
    *count = value.integer;
    return is_count;
}

int64_t lines_count(const line_reader *r, int index, const char *what)
{
    int64_t count;
    if (!lines_is_count(r, index, &count))
        lines_fail(r, index, "%s is not %s, which is a whole number from 0 to 2^63 - 1",
                   lines_quoted(r, index), what);
    return count;
}

scalar lines_number(const line_reader *r, int index, word type, const char *what)
{
    numeral n;
    scalar value;
    bool has_point = !r->has_decimal_commas && read_numeral(r, index, '.', &n);
    if (!has_point && !read_numeral(r, index, ',', &n))
        lines_fail(r, index, "%s is not a number, as %s must be", lines_quoted(r, index), what);
    if (has_point && n.has_groups && !n.has_fraction)
        lines_fail(r, index,
                   "the comma in %s may be a decimal mark; take it out, or give the setting "
                   "decimal-comma",
                   lines_quoted(r, index));
    if (!numeral_value(&n, type, &value))
        lines_fail(r, index, "%s does not fit %s, which is %s", lines_quoted(r, index), what,
                   literal_describe_type(type));
    return value;
}
