#include "sexpr/text.h"

#include "sexpr/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

void text_add_bytes(text_buffer *buffer, const char *bytes, size_t length)
{
    if (!buffer->bytes || buffer->length + length >= buffer->capacity) {
        buffer->capacity = 2 * (buffer->length + length) + 32;
        char *larger = memory_allocate_bytes(buffer->capacity);
        if (buffer->bytes)
            memcpy(larger, buffer->bytes, buffer->length);
        buffer->bytes = larger;
    }
    memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer->length += length;
    buffer->bytes[buffer->length] = '\0';
}

void text_add(text_buffer *buffer, const char *text)
{
    text_add_bytes(buffer, text, strlen(text));
}

void text_add_char(text_buffer *buffer, char byte)
{
    text_add_bytes(buffer, &byte, 1);
}

void text_add_spaces(text_buffer *buffer, int count)
{
    for (int i = 0; i < count; i++)
        text_add_char(buffer, ' ');
}

void text_add_format(text_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add(buffer, text_vformat(format, arguments));
    va_end(arguments);
}

const char *text_of(const text_buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

const char *text_vformat(const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = memory_allocate_bytes(size);
    vsnprintf(text, size, format, arguments);
    return text;
}

const char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

const char *text_copy(const char *bytes, size_t length)
{
    return memcpy(memory_allocate_bytes(length + 1), bytes, length);
}

const char *text_lower(const char *text)
{
    size_t length = strlen(text);
    char *lower = memory_allocate_bytes(length + 1);
    for (size_t i = 0; i < length; i++)
        lower[i] = (char)tolower((unsigned char)text[i]);
    return lower;
}

bool text_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t tail = strlen(suffix);
    return length >= tail && text_equal(text + length - tail, suffix);
}

int text_decode(const char *text, unsigned *code)
{
    const unsigned char *at = (const unsigned char *)text;
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    int length = *at < 0x80   ? 1
                 : *at < 0xC0 ? 0
                 : *at < 0xE0 ? 2
                 : *at < 0xF0 ? 3
                 : *at < 0xF8 ? 4
                              : 0;
    *code = length > 1 ? *at & (0x7FU >> length) : *at;
    for (int i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (at[i] & 0x3FU);
    }
    bool is_surrogate = *code >= 0xD800 && *code < 0xE000;
    return *code < least[length] || *code > 0x10FFFF || is_surrogate ? 0 : length;
}

int text_width(const char *bytes, size_t length)
{
    int width = 0;
    for (size_t i = 0; i < length; i++)
        width += ((unsigned char)bytes[i] & 0xC0) != 0x80;
    return width;
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours each count one. */
static int edit_distance(const char *a, const char *b)
{
    enum { LONGEST = 40 };
    int rows = (int)strlen(a);
    int columns = (int)strlen(b);
    if (rows >= LONGEST || columns >= LONGEST)
        return LONGEST;
    int cost[LONGEST][LONGEST] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int changed = cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]);
            cost[i][j] = least(changed, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

void text_offer(text_speller *speller, const char *candidate)
{
    int distance = edit_distance(text_lower(speller->wanted), text_lower(candidate));
    int allowed = least(((int)strlen(speller->wanted) + speller->has_few_candidates) / 3, 3);
    if (distance <= allowed && (!speller->best || distance < speller->distance)) {
        speller->best = candidate;
        speller->distance = distance;
    }
}

const char *text_hint(const text_speller *speller)
{
    return speller->best ? text_format("; did you mean %s?", speller->best) : "";
}
