#include "picture.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATCH = 16, NOISE_LEVELS = 9, ROUNDINGS = 64, RARELY = 100, NPY_TEXT = 118 };

const picture_type picture_u8 = {1, "|u1"}, picture_i32 = {4, "<i4"}, picture_f32 = {4, "<f4"};

static void require(bool holds, const char *what)
{
    if (!holds) {
        perror(what);
        exit(EXIT_FAILURE);
    }
}

static ptrdiff_t count_of(const picture *p)
{
    return p->shape.rows * p->shape.length;
}

static double element(const picture *p, ptrdiff_t at)
{
    if (p->shape.type == &picture_u8)
        return ((const uint8_t *)p->data)[at];
    if (p->shape.type == &picture_i32)
        return ((const int32_t *)p->data)[at];
    return ((const float *)p->data)[at];
}

static void set_element(const picture *p, ptrdiff_t at, uint8_t value)
{
    if (p->shape.type == &picture_u8)
        ((uint8_t *)p->data)[at] = value;
    else if (p->shape.type == &picture_i32)
        ((int32_t *)p->data)[at] = value;
    else
        ((float *)p->data)[at] = value;
}

picture picture_new(picture_shape shape)
{
    const size_t bytes = (size_t)(shape.rows * shape.length) * shape.type->size;
    const picture p = {shape, bytes, malloc(bytes)};
    require(p.data != NULL, "cannot allocate a picture");
    return p;
}

void picture_draw(const picture *p)
{
    uint64_t state = 1;
    for (ptrdiff_t y = 0; y < p->shape.rows; y++) {
        for (ptrdiff_t x = 0; x < p->shape.length; x++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            const ptrdiff_t noise =
                (ptrdiff_t)(state >> 56) >> (x / PATCH + y / PATCH) % NOISE_LEVELS;
            set_element(p, y * p->shape.length + x, (uint8_t)(x / 7 + y / 5 + noise));
        }
    }
}

/* A float with every bit set is a NaN. */
void picture_spoil(const picture *p, const picture *wanted)
{
    const bool is_float = p->shape.type == &picture_f32;
    for (size_t at = 0; at < p->bytes; at++)
        ((uint8_t *)p->data)[at] = is_float ? 0xFF : ((const uint8_t *)wanted->data)[at] ^ 0x80;
}

static double tolerance(const picture *wanted, picture_agreement agreement)
{
    if (agreement == PICTURE_EXACT)
        return 0;
    if (wanted->shape.type != &picture_f32)
        return 1;
    double largest = 0;
    for (ptrdiff_t at = 0; at < count_of(wanted); at++)
        largest = fmax(largest, fabs(element(wanted, at)));
    return ldexp(ROUNDINGS * largest, -24);
}

bool picture_agrees(const picture *found, const picture *wanted, picture_agreement agreement)
{
    if (memcmp(found->data, wanted->data, wanted->bytes) == 0)
        return true;
    const double allowed = tolerance(wanted, agreement);
    ptrdiff_t unequal = 0;
    for (ptrdiff_t at = 0; at < count_of(wanted); at++) {
        const double x = element(found, at), y = element(wanted, at);
        if (!(fabs(x - y) <= allowed)) {
            fprintf(stderr, "element %td of row %td is %.10g, not %.10g\n",
                    at % wanted->shape.length, at / wanted->shape.length, x, y);
            return false;
        }
        unequal += x != y;
    }
    if (agreement == PICTURE_ROUNDED &&
        (wanted->shape.type == &picture_f32 || unequal <= 1 + count_of(wanted) / RARELY))
        return true;
    if (unequal)
        fprintf(stderr, "%td elements are off by 1\n", unequal);
    else
        fputs("a zero has the wrong sign\n", stderr);
    return false;
}

void picture_save(const picture *p, const char *path)
{
    const char start[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, NPY_TEXT, 0};
    char text[NPY_TEXT];
    snprintf(text, sizeof text, "{'descr': '%s', 'fortran_order': False, 'shape': (%td, %td)}",
             p->shape.type->numpy_name, p->shape.rows, p->shape.length);
    FILE *file = fopen(path, "wb");
    require(file != NULL, path);
    fwrite(start, 1, sizeof start, file);
    fprintf(file, "%-*s\n", NPY_TEXT - 1, text);
    const bool is_whole = fwrite(p->data, 1, p->bytes, file) == p->bytes;
    require(fclose(file) == 0 && is_whole, path);
}
