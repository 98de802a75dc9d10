#include "formats/gmsh_scanner.h"

#include "formats/samples.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 400, MOST_DIGITS = 18, LONGEST_QUOTED = 40 };

_Noreturn void gmsh_fail_at(const gmsh_scanner *s, size_t offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = text_vformat(format, arguments);
    va_end(arguments);
    if (s->is_binary)
        codec_fail(s->transfer, "at byte %zu, %s", offset, reason);
    codec_fail_at(s->transfer, s->content, offset, "%s", reason);
}

const char *gmsh_quoted(const char *text)
{
    text_buffer shown = {0};
    while (*text && shown.length < LONGEST_QUOTED) {
        unsigned code;
        int length = text_decode(text, &code);
        if (length && code >= ' ' && (code < 0x7F || code >= 0xA0))
            text_add_bytes(&shown, text, (size_t)length);
        else
            text_add_char(&shown, '?');
        text += length ? length : 1;
    }
    return text_format("\"%s%s\"", text_of(&shown), *text ? "..." : "");
}

/* Text */

/* The end of the file is as the end of a line. */
static char peek(const gmsh_scanner *s)
{
    return *(s->at < s->content.length ? (const char *)s->content.bytes + s->at : "\n");
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static void skip_blanks(gmsh_scanner *s)
{
    while (is_blank(peek(s)))
        s->at++;
}

bool gmsh_skip_space(gmsh_scanner *s)
{
    while (s->at < s->content.length && (is_blank(peek(s)) || ends_line(peek(s))))
        s->at++;
    return s->at < s->content.length;
}

/* Gives the length of what is then at `last`. */
static size_t take_word(gmsh_scanner *s)
{
    skip_blanks(s);
    s->last = s->at;
    while (!is_blank(peek(s)) && !ends_line(peek(s)))
        s->at++;
    return s->at - s->last;
}

static const char *last_text(const gmsh_scanner *s)
{
    return (const char *)s->content.bytes + s->last;
}

static _Noreturn void refuse_word(const gmsh_scanner *s, const char *what)
{
    if (s->last == s->content.length)
        gmsh_fail_at(s, s->last, "the file is cut short, before %s", what);
    gmsh_fail_at(s, s->last, "expected %s, but found %s", what,
                 s->at == s->last ? "the end of the line"
                                  : gmsh_quoted(text_copy(last_text(s), s->at - s->last)));
}

/* Binary data may start with any byte, so only in text are blank lines passed. */
void gmsh_end_line(gmsh_scanner *s)
{
    size_t last = s->last;
    if (take_word(s))
        refuse_word(s, "the end of the line");
    s->last = last;
    if (!s->is_binary)
        gmsh_skip_space(s);
    else if (s->at < s->content.length)
        s->at += 1 + codec_has_bytes(s->content, s->at, "\r\n");
}

void gmsh_end_record(gmsh_scanner *s)
{
    if (!s->is_binary)
        gmsh_end_line(s);
}

const char *gmsh_line(gmsh_scanner *s)
{
    skip_blanks(s);
    s->last = s->at;
    while (!ends_line(peek(s)))
        s->at++;
    size_t length = s->at - s->last;
    while (length && is_blank(last_text(s)[length - 1]))
        length--;
    gmsh_end_line(s);
    return text_copy(last_text(s), length);
}

/* Numbers */

static uint64_t take_bytes(gmsh_scanner *s, int count, const char *what)
{
    s->last = s->at;
    if (s->content.length - s->at < (size_t)count)
        gmsh_fail_at(s, s->at, "the file is cut short, before %s", what);
    s->at += (size_t)count;
    return samples_unsigned(last_text(s), count, s->is_big_endian);
}

int64_t gmsh_integer(gmsh_scanner *s, gmsh_number form, const char *what)
{
    if (s->is_binary && form == GMSH_INT)
        return (int32_t)take_bytes(s, 4, what);
    if (s->is_binary && form == GMSH_SIZE)
        return (int64_t)take_bytes(s, s->size_bytes, what);
    size_t length = take_word(s);
    const char *text = last_text(s);
    size_t first = length > 1 && (*text == '-' || *text == '+');
    if (!length || length - first > MOST_DIGITS)
        refuse_word(s, what);
    int64_t value = 0;
    for (size_t at = first; at < length; at++) {
        if (text[at] < '0' || text[at] > '9')
            refuse_word(s, what);
        value = value * 10 + (text[at] - '0');
    }
    return *text == '-' ? -value : value;
}

int64_t gmsh_within(gmsh_scanner *s, gmsh_number form, int64_t low, int64_t high, const char *what)
{
    int64_t value = gmsh_integer(s, form, what);
    if (value < low || value > high)
        gmsh_fail_at(s, s->last, "%s cannot be %" PRId64, what, value);
    return value;
}

int64_t gmsh_count(gmsh_scanner *s, gmsh_number form, const char *what)
{
    int64_t count = gmsh_within(s, form, 0, INT32_MAX, what);
    if ((size_t)count > (s->content.length - s->at) / 2)
        gmsh_fail_at(s, s->last, "%s is %" PRId64 ", but the file is too short for so many", what,
                     count);
    return count;
}

double gmsh_real(gmsh_scanner *s, const char *what)
{
    double value;
    if (s->is_binary) {
        uint64_t bits = take_bytes(s, sizeof bits, what);
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    char text[LONGEST_NUMBER + 1], *end;
    size_t length = take_word(s);
    if (!length || length > LONGEST_NUMBER)
        refuse_word(s, what);
    memcpy(text, last_text(s), length);
    text[length] = 0;
    value = strtod(text, &end);
    if (end != text + length)
        refuse_word(s, what);
    return value;
}
