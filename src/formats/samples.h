/* Numbers as binary files store them. */
#ifndef DSLGEN_FORMATS_SAMPLES_H
#define DSLGEN_FORMATS_SAMPLES_H

#include "formats/codec.h"

typedef struct {
    char kind; /* b for bool, u for unsigned, i for signed, f for a float */
    int bytes;
    bool is_big_endian;
} sample_form;

bool samples_host_is_big_endian(void);

sample_form samples_form_of(word type, bool is_big_endian);

/* W_NONE if there is none. Floats of 16 bits become f32, and unsigned numbers of 64 bits i64. */
word samples_type(sample_form form);

/* Of up to 8 bytes. */
uint64_t samples_unsigned(const void *bytes, int count, bool is_big_endian);

/* Fills `count` elements from `position` on. Fails on a number that i64 cannot hold. */
void samples_unpack(const transfer *t, array *to, int64_t position, int64_t count,
                    const void *bytes, sample_form form);

void samples_append(text_buffer *output, const array *from, int64_t position, int64_t count,
                    bool is_big_endian);

#endif
