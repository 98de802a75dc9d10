/* Growable text and a few string operations, all in collected memory. */
#ifndef DSLGEN_SEXPR_TEXT_H
#define DSLGEN_SEXPR_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __GNUC__
#define PRINTF_LIKE(at, first) __attribute__((format(printf, at, first)))
#else
#define PRINTF_LIKE(at, first)
#endif

/* All zeros is an empty buffer. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} text_buffer;

void text_add(text_buffer *buffer, const char *text);
void text_add_bytes(text_buffer *buffer, const char *bytes, size_t length);
void text_add_char(text_buffer *buffer, char byte);
void text_add_spaces(text_buffer *buffer, int count);
void text_add_format(text_buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
const char *text_of(const text_buffer *buffer);

const char *text_format(const char *format, ...) PRINTF_LIKE(1, 2);
const char *text_vformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);
const char *text_copy(const char *bytes, size_t length);
const char *text_lower(const char *text);

bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* The number of characters in the first `length` bytes of UTF-8. */
int text_width(const char *bytes, size_t length);

/* The length of the UTF-8 character that starts here, or 0 if none does. */
int text_decode(const char *text, unsigned *code);

/* Finds the candidate that a misspelt word most probably means. Set `wanted`, offer each
   candidate, then ask for the hint. */
typedef struct {
    const char *wanted, *best;
    int distance;
    bool has_few_candidates; /* so that even a word of two letters may be a slip */
} text_speller;

void text_offer(text_speller *speller, const char *candidate);

/* "; did you mean X?", or "" when no candidate was close. */
const char *text_hint(const text_speller *speller);

#endif
