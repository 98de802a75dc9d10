#include "formats/samples.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

bool samples_host_is_big_endian(void)
{
    const uint16_t one = 1;
    return !*(const uint8_t *)&one;
}

sample_form samples_form_of(word type, bool is_big_endian)
{
    return (sample_form){*element_name(type), element_bits(type) / 8, is_big_endian};
}

static bool is_form(sample_form form, char kind, int bytes)
{
    return form.kind == kind && form.bytes == bytes;
}

word samples_type(sample_form form)
{
    for (word type = W_BOOL; type <= W_F64; type++)
        if (is_form(samples_form_of(type, false), form.kind, form.bytes))
            return type;
    return is_form(form, 'f', 2) ? W_F32 : is_form(form, 'u', 8) ? W_I64 : W_NONE;
}

uint64_t samples_unsigned(const void *bytes, int count, bool is_big_endian)
{
    uint64_t number = 0;
    for (int i = 0; i < count; i++)
        number = number << 8 | ((const uint8_t *)bytes)[is_big_endian ? i : count - 1 - i];
    return number;
}

/* A sign, 5 bits of exponent and 10 of fraction. */
static double half_float(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 0x1F), fraction = (int)(bits & 0x3FF);
    double size = exponent == 0x1F ? (fraction ? NAN : INFINITY)
                  : exponent       ? ldexp(0x400 + fraction, exponent - 25)
                                   : ldexp(fraction, -24);
    return bits & 0x8000 ? -size : size;
}

static void reorder(uint8_t *bytes, int64_t count, sample_form form)
{
    if (form.is_big_endian == samples_host_is_big_endian())
        return;
    for (int64_t i = 0; i < count; i++, bytes += form.bytes) {
        for (int low = 0, high = form.bytes - 1; low < high; low++, high--) {
            uint8_t kept = bytes[low];
            bytes[low] = bytes[high];
            bytes[high] = kept;
        }
    }
}

void samples_unpack(const transfer *t, array *to, int64_t position, int64_t count,
                    const void *bytes, sample_form form)
{
    if (is_form(form, 'f', 2)) {
        for (int64_t i = 0; i < count; i++) {
            uint64_t bits = samples_unsigned((const char *)bytes + 2 * i, 2, form.is_big_endian);
            array_set(to, position + i, (scalar){.real = half_float(bits)});
        }
        return;
    }
    uint8_t *start = (uint8_t *)to->data + position * form.bytes;
    memcpy(start, bytes, (size_t)(count * form.bytes));
    reorder(start, count, form);
    for (int64_t i = position; is_form(form, 'u', 8) && i < position + count; i++)
        if (array_get(to, i).integer < 0)
            codec_fail(t, "it holds %" PRIu64 ", which is past i64; save it as 64-bit floats",
                       (uint64_t)array_get(to, i).integer);
}

void samples_append(text_buffer *output, const array *from, int64_t position, int64_t count,
                    bool is_big_endian)
{
    sample_form form = samples_form_of(from->type, is_big_endian);
    size_t start = output->length;
    text_add_bytes(output, (const char *)from->data + position * form.bytes,
                   (size_t)(count * form.bytes));
    reorder((uint8_t *)output->bytes + start, count, form);
}
