/* Dense pictures in the host's memory. A failure to allocate or to write ends the program. */
#ifndef DSLGEN_BENCH_PICTURE_H
#define DSLGEN_BENCH_PICTURE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t size;
    const char *numpy_name;
} picture_type;

extern const picture_type picture_u8, picture_i32, picture_f32;

typedef struct {
    const picture_type *type;
    ptrdiff_t rows, length; /* the latter counts a row's elements, with all channels */
} picture_shape;

typedef struct {
    picture_shape shape;
    size_t bytes;
    void *data;
} picture;

/* Rounded floats may be off by 64 roundings of the largest one. Rounded integers may be off by 1,
   in one place out of 100. */
typedef enum { PICTURE_EXACT, PICTURE_ROUNDED } picture_agreement;

picture picture_new(picture_shape shape);

/* Whole numbers below 256: a ramp, under patches of noise of every strength. */
void picture_draw(const picture *p);

/* Makes every element of `p` disagree with that of `wanted`. */
void picture_spoil(const picture *p, const picture *wanted);

/* If not, it says why on standard error. */
bool picture_agrees(const picture *found, const picture *wanted, picture_agreement agreement);

/* As a .npy file. */
void picture_save(const picture *p, const char *path);

#endif
