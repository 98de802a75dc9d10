#include "run/notation.h"

#include "run/literal.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int64_t notation_text_length(const parameter *declared)
{
    return declared->extents[declared->rank - 1]->integer;
}

int notation_rank(const parameter *declared)
{
    return declared->rank - (declared->notation == NOTATION_TEXT);
}

const char *notation_type_name(const parameter *declared)
{
    switch (declared->notation) {
    case NOTATION_DECIMAL:
        return text_format("(decimal %d %d)", declared->precision, declared->scale);
    case NOTATION_DATE: return "date";
    case NOTATION_TEXT: return text_format("(text %" PRId64 ")", notation_text_length(declared));
    default: return element_name(declared->type);
    }
}

static const char *excess(const parameter *declared, const char *what)
{
    return text_format("%s for %s, which is %s", what, declared->name,
                       notation_type_name(declared));
}

/* Decimals */

enum { FARTHEST_EXPONENT = 100000 };

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static const char *past_digits(const char *at)
{
    while (is_digit(*at))
        at++;
    return at;
}

/* Gives what follows the exponent, or `at` if there is none. */
static const char *take_exponent(const char *at, long *exponent)
{
    if ((*at != 'e' && *at != 'E') || !is_digit(at[1 + (at[1] == '-' || at[1] == '+')]))
        return at;
    char *end;
    long written = strtol(at + 1, &end, 10);
    *exponent = written > FARTHEST_EXPONENT    ? FARTHEST_EXPONENT
                : written < -FARTHEST_EXPONENT ? -FARTHEST_EXPONENT
                                               : written;
    return end;
}

const char *notation_read_decimal(const parameter *declared, const char *plain, int64_t *units)
{
    const char *first = plain + (*plain == '-' || *plain == '+'), *point = past_digits(first);
    const char *end = *point == '.' ? past_digits(point + 1) : point;
    long exponent = 0;
    if (end - first == (*point == '.') || *take_exponent(end, &exponent))
        return "is not a decimal number";
    int64_t value = 0;
    long power =
        (point - first) + exponent + declared->scale; /* of ten, for the last digit taken */
    for (const char *at = first; at < end; at++) {
        power -= at != point;
        if (at != point && *at != '0' && power < 0)
            return excess(declared, "has too many places");
        if (at != point && *at != '0' && power >= declared->precision)
            return excess(declared, "has too many digits");
        if (at != point && power >= 0)
            value = value * 10 + (*at - '0');
    }
    for (; value && power > 0; power--)
        value *= 10;
    *units = *plain == '-' ? -value : value;
    return NULL;
}

int64_t notation_most_units(const parameter *declared)
{
    int64_t most = 0;
    for (int digit = 0; digit < declared->precision; digit++)
        most = most * 10 + 9;
    return most;
}

bool notation_is_beyond(const parameter *declared, int64_t units)
{
    int64_t most = notation_most_units(declared);
    return declared->notation == NOTATION_DECIMAL && (units > most || units < -most);
}

void notation_add_decimal(text_buffer *output, const parameter *declared, int64_t units, char mark)
{
    if (notation_is_beyond(declared, units)) {
        text_add(output, units < 0 ? "-inf" : "inf");
        return;
    }
    int scale = declared->scale;
    char text[48], *end = text + sizeof text, *at = end;
    uint64_t rest = units < 0 ? 0 - (uint64_t)units : (uint64_t)units;
    for (int place = 0; rest || place <= scale; place++, rest /= 10) {
        if (place == scale && scale)
            *--at = mark;
        *--at = (char)('0' + rest % 10);
    }
    if (units < 0)
        *--at = '-';
    text_add_bytes(output, at, (size_t)(end - at));
}

/* Dates, in the Gregorian calendar. Here a year starts in March, so that a leap day is its last. */

enum { DAYS_IN_400_YEARS = 146097, DAYS_BEFORE_1970 = 719468 };

typedef struct {
    int year, month, day;
} calendar_date;

/* From March of the year 0. */
static int64_t days_before_year(int64_t year)
{
    return 365 * year + year / 4 - year / 100 + year / 400;
}

static int days_before_month(int months_since_march)
{
    return (153 * months_since_march + 2) / 5;
}

static int64_t days_of(calendar_date date)
{
    return days_before_year(date.year + 400 - (date.month < 3)) - DAYS_IN_400_YEARS +
           days_before_month((date.month + 9) % 12) + date.day - 1 - DAYS_BEFORE_1970;
}

static calendar_date date_of(int64_t days)
{
    days += DAYS_BEFORE_1970;
    int64_t cycles = (days - (days < 0 ? DAYS_IN_400_YEARS - 1 : 0)) / DAYS_IN_400_YEARS;
    days -= cycles * DAYS_IN_400_YEARS;
    int64_t year = days / 365 - (days_before_year(days / 365) > days);
    int day = (int)(days - days_before_year(year)), month = (5 * day + 2) / 153;
    return (calendar_date){(int)(400 * cycles + year) + (month >= 10), (month + 2) % 12 + 1,
                           day - days_before_month(month) + 1};
}

static bool exists(calendar_date date)
{
    calendar_date next_month = {date.year + date.month / 12, date.month % 12 + 1, 1};
    return date.month >= 1 && date.month <= 12 && date.day >= 1 &&
           days_of(date) < days_of(next_month);
}

typedef struct {
    int numbers[3];
    char mark; /* between them */
    bool has_year_first;
} written_date;

/* Such as "T00:00:00.000Z" or " 0:00", or nothing. */
static bool is_midnight(const char *at, const char *end)
{
    if (at == end)
        return true;
    end -= end[-1] == 'Z';
    bool is_zeros = end - at > 4 && (*at == 'T' || *at == ' ');
    while (is_zeros && ++at < end)
        is_zeros = *at == '0' || *at == ':' || *at == '.';
    return is_zeros;
}

static bool split_date(const char *at, size_t length, written_date *date)
{
    const char *end = at + length;
    int digits[3] = {0};
    for (int k = 0; k < 3; k++) {
        for (; at < end && is_digit(*at) && digits[k] < 4; digits[k]++)
            date->numbers[k] = date->numbers[k] * 10 + (*at++ - '0');
        if (k == 0 && at < end && (*at == '-' || *at == '/' || *at == '.'))
            date->mark = *at;
        if (!digits[k] || (k < 2 && (!date->mark || at == end || *at++ != date->mark)))
            return false;
    }
    date->has_year_first = digits[0] == 4;
    return digits[date->has_year_first ? 0 : 2] == 4 && digits[date->has_year_first ? 2 : 0] <= 2 &&
           digits[1] <= 2 && is_midnight(at, end);
}

static bool is_open(const written_date *date)
{
    return !date->has_year_first && date->mark != '.';
}

bool notation_has_open_order(const char *text, size_t length)
{
    written_date written = {0};
    return split_date(text, length, &written) && is_open(&written);
}

const char *notation_read_date(const char *text, size_t length, date_order order, int64_t *days)
{
    written_date written = {0};
    if (!split_date(text, length, &written) || (is_open(&written) && order == DATES_UNTOLD))
        return "is not a date such as 1995-03-15";
    const int *n = written.numbers;
    calendar_date date = written.has_year_first       ? (calendar_date){n[0], n[1], n[2]}
                         : order == DATES_MONTH_FIRST ? (calendar_date){n[2], n[0], n[1]}
                                                      : (calendar_date){n[2], n[1], n[0]};
    if (!exists(date))
        return "is not a date: the calendar has no such day";
    *days = days_of(date);
    return NULL;
}

void notation_add_date(text_buffer *output, int64_t days)
{
    calendar_date date = date_of(days);
    char text[48];
    snprintf(text, sizeof text, "%s%04d-%02d-%02d", date.year < 0 ? "-" : "", abs(date.year),
             date.month, date.day);
    text_add(output, text);
}

/* Text */

const char *notation_read_text(const parameter *declared, const char *text, size_t length,
                               char *place)
{
    unsigned code = 0;
    for (size_t at = 0, step = 0; at < length; at += step) {
        step = text[at] & 0x80 ? (size_t)text_decode(text + at, &code) : 1;
        if (!step || at + step > length)
            return "is not UTF-8; save the file in that encoding";
    }
    if (length > (size_t)notation_text_length(declared))
        return excess(declared, text_format("has %zu bytes, too many", length));
    memcpy(place, text, length);
    return NULL;
}

/* Literals. They are rewritten with the stored numbers, and literal_read finds the shape. */

static const char *add_stored_text(text_buffer *stored, const parameter *declared, const char *word)
{
    unsigned char *bytes = memory_allocate_bytes((size_t)notation_text_length(declared) + 1);
    const char *fault = notation_read_text(declared, word, strlen(word), (char *)bytes);
    text_add_char(stored, '[');
    for (int64_t i = 0; i < notation_text_length(declared); i++)
        text_add_format(stored, " %d", bytes[i]);
    text_add_char(stored, ']');
    return fault;
}

static void add_stored(text_buffer *stored, const parameter *declared, const char *word)
{
    int64_t value = 0;
    const char *fault = declared->notation == NOTATION_TEXT
                            ? add_stored_text(stored, declared, word)
                        : declared->notation == NOTATION_DATE
                            ? notation_read_date(word, strlen(word), DATES_UNTOLD, &value)
                            : notation_read_decimal(declared, word, &value);
    if (fault)
        diag_fail(NULL, "%s: \"%s\" %s", declared->name, word, fault);
    if (declared->notation != NOTATION_TEXT)
        text_add_format(stored, " %" PRId64, value);
}

static const char breaks[] = "[] \t\r\n,";

/* Gives what follows the word. Inside quotes, a quote is written twice. */
static const char *take_word(const parameter *declared, const char *at, text_buffer *word)
{
    if (*at != '\'' && *at != '"') {
        text_add_bytes(word, at, strcspn(at, breaks));
        return at + word->length;
    }
    for (char quote = *at++; *at != quote || *++at == quote; at++) {
        if (!*at)
            diag_fail(NULL, "%s: a quote is never closed", declared->name);
        text_add_char(word, *at);
    }
    return at;
}

array *notation_read_literal(const parameter *declared, const char *text)
{
    if (declared->notation == NOTATION_PLAIN)
        return literal_read(declared, text);
    text_buffer stored = {0};
    if (notation_rank(declared) == 0)
        add_stored(&stored, declared, text);
    for (const char *at = text; notation_rank(declared) && *at;) {
        if (strchr(breaks, *at)) {
            text_add_char(&stored, *at++);
        } else {
            text_buffer word = {0};
            at = take_word(declared, at, &word);
            add_stored(&stored, declared, text_of(&word));
        }
    }
    return literal_read(declared, text_of(&stored));
}

static void add_text(text_buffer *output, const char *bytes, int64_t length, bool is_quoted)
{
    text_add(output, is_quoted ? "'" : "");
    for (int64_t i = 0; i < length && bytes[i]; i++)
        text_add_bytes(output, is_quoted && bytes[i] == '\'' ? "''" : bytes + i,
                       is_quoted && bytes[i] == '\'' ? 2 : 1);
    text_add(output, is_quoted ? "'" : "");
}

/* Gives the position after what it wrote. */
static int64_t add_values(text_buffer *output, const parameter *declared, const array *a, int axis,
                          int64_t position)
{
    if (axis < notation_rank(declared)) {
        text_add_char(output, '[');
        for (int64_t k = 0; k < a->extents[axis]; k++) {
            text_add(output, k ? " " : "");
            position = add_values(output, declared, a, axis + 1, position);
        }
        text_add_char(output, ']');
        return position;
    }
    if (declared->notation == NOTATION_TEXT) {
        add_text(output, (const char *)a->data + position, a->extents[axis], axis > 0);
        return position + a->extents[axis];
    }
    if (declared->notation == NOTATION_DATE)
        notation_add_date(output, array_get(a, position).integer);
    else
        notation_add_decimal(output, declared, array_get(a, position).integer, '.');
    return position + 1;
}

const char *notation_literal(const parameter *declared, const array *a)
{
    if (declared->notation == NOTATION_PLAIN)
        return literal_of_array(a);
    text_buffer output = {0};
    add_values(&output, declared, a, 0, 0);
    return text_of(&output);
}
