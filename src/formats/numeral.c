#include "formats/numeral.h"

#include "run/literal.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What is put out is never longer than what was taken. */
typedef struct {
    const char *at, *end;
    char *out;
} scanner;

static bool take(scanner *s, const char *text, const char *meaning)
{
    if (s->at == s->end || tolower((unsigned char)*s->at) != (unsigned char)*text)
        return false;
    size_t length = strlen(text);
    if (length > (size_t)(s->end - s->at) || strncasecmp(s->at, text, length) != 0)
        return false;
    s->at += length;
    s->out = stpcpy(s->out, meaning);
    return true;
}

static int take_digits(scanner *s)
{
    int count = 0;
    for (; s->at < s->end && isdigit((unsigned char)*s->at); count++)
        *s->out++ = *s->at++;
    return count;
}

static void take_sign(scanner *s)
{
    if (!take(s, "-", "-") && !take(s, "+", ""))
        take(s, "\xE2\x88\x92", "-"); /* Unicode's minus */
}

static bool take_word(scanner *s)
{
    return take(s, "nan", "nan") || take(s, "infinity", "inf") || take(s, "inf", "inf") ||
           take(s, "true", "1") || take(s, "false", "0");
}

/* After the first digits of a number. False unless each group has three. */
static bool take_groups(scanner *s, char mark, numeral *n)
{
    const char *const marks[] = {mark == '.' ? "," : ".", " ",           "'", "\xC2\xA0",
                                 "\xE2\x80\xAF",          "\xE2\x80\x99"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        const char *start = s->at;
        while (take(s, marks[i], ""))
            if (take_digits(s) != 3)
                return false;
        if (s->at != start) {
            n->has_groups = i == 0;
            break;
        }
    }
    return true;
}

static bool take_decimal(scanner *s, char mark, numeral *n)
{
    const char *first = s->at;
    int digits = take_digits(s);
    if (digits >= 1 && digits <= 3 && *first != '0' && !take_groups(s, mark, n))
        return false;
    n->has_fraction = take(s, mark == '.' ? "." : ",", ".");
    if (digits + (n->has_fraction ? take_digits(s) : 0) == 0)
        return false;
    if (!take(s, "e", "e"))
        return true;
    take_sign(s);
    return take_digits(s) > 0 && !n->has_groups; /* nobody means 1200e3 by 1.200e3 */
}

bool numeral_read(const char *text, size_t length, char mark, numeral *n)
{
    if (length > LONGEST_NUMERAL)
        return false;
    scanner s = {text, text + length, n->plain};
    n->has_fraction = n->has_groups = false;
    take_sign(&s);
    bool is_number = take_word(&s) || take_decimal(&s, mark, n);
    *s.out = '\0';
    return is_number && s.at == s.end;
}

bool numeral_is_missing(const char *text, size_t length)
{
    static const char *const words[] = {"", "na", "n/a", "#n/a", "null", "none", "-", "?"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (length == strlen(words[i]) && !strncasecmp(text, words[i], length))
            return true;
    return false;
}

static bool integer_value(const numeral *n, word type, scalar *value)
{
    char *end;
    errno = 0;
    value->integer = strtoll(n->plain, &end, 10);
    if (*end == '.')
        end += 1 + strspn(end + 1, "0");
    if (!*end)
        return !errno && literal_fits(*value, W_I64, type);
    /* Such as 1e3. Past 2^53 a double may not be the number that is written. */
    errno = 0;
    scalar real = {.real = strtod(n->plain, NULL)};
    *value = element_convert(real, W_F64, type);
    return !errno && fabs(real.real) < 0x1p53 && literal_fits(real, W_F64, type);
}

bool numeral_value(const numeral *n, word type, scalar *value)
{
    if (!element_is_float(type))
        return integer_value(n, type, value);
    value->real = type == W_F32 ? strtof(n->plain, NULL) : strtod(n->plain, NULL);
    return !isinf(value->real) || strchr(n->plain, 'i');
}

static bool reads_back(const char *text, double value, word type)
{
    return type == W_F32 ? strtof(text, NULL) == value : strtod(text, NULL) == value;
}

void numeral_write(text_buffer *output, scalar value, word type, char mark)
{
    char text[32] = "nan";
    if (!element_is_float(type)) {
        snprintf(text, sizeof text, "%" PRId64, value.integer);
    } else if (!isnan(value.real)) {
        int digits = type == W_F32 ? FLT_DIG : DBL_DIG;
        do
            snprintf(text, sizeof text, "%.*g", digits++, value.real);
        while (!reads_back(text, value.real, type));
    }
    char *point = strchr(text, '.');
    if (point)
        *point = mark;
    text_add(output, text);
}

void numeral_settle_mark(text_buffer *output, size_t start, char mark)
{
    numeral n;
    char other = mark == '.' ? ',' : '.';
    if (numeral_read(output->bytes + start, output->length - start, other, &n) && n.has_groups)
        text_add_char(output, '0');
}
