/* Measures functions.ins against the C library's long double functions, and checks that vector and
   scalar code give the same bits. It prints the worst error of each function. */
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef int kernel(const double *x, const double *y, float *narrow, ptrdiff_t narrow_stride,
                   double *wide, ptrdiff_t wide_stride, ptrdiff_t n, const void *options);
kernel in_scalars, in_vectors;

enum { FUNCTIONS = 10, BATCH = 4096, SKIPPED = 77 };

static const struct function {
    const char *name;
    long double (*unary)(long double);
    long double (*binary)(long double, long double);
    double limit; /* in ulp */
    bool is_periodic;
} functions[FUNCTIONS] = {
    {"exp", expl, NULL, 4, false},     {"log", logl, NULL, 4, false},
    {"log2", log2l, NULL, 4, false},   {"sin", sinl, NULL, 4, true},
    {"cos", cosl, NULL, 4, true},      {"tan", tanl, NULL, 4, true},
    {"tanh", tanhl, NULL, 4, false},   {"atan2", NULL, atan2l, 4, false},
    {"hypot", NULL, hypotl, 4, false}, {"pow", NULL, powl, 16, false},
};

static const struct format {
    const char *name;
    int digits, least_exponent;
    double largest_logarithm;
} formats[] = {{"f32", FLT_MANT_DIG, FLT_MIN_EXP, 104}, {"f64", DBL_MANT_DIG, DBL_MIN_EXP, 746}};

static double x[BATCH], y[BATCH], worst[2][FUNCTIONS];
static int failures;

static double rounded(int type, long double value)
{
    return type ? (double)value : (float)value;
}

/* Zeros, infinities and NaN must be just that, with the right sign. */
static double error_of(int type, double got, long double exact)
{
    double nearest = rounded(type, exact);
    if (isnan(exact) || isnan(got))
        return isnan(exact) && isnan(got) ? 0 : INFINITY;
    if (!signbit(got) != !signbit(exact))
        return INFINITY;
    if (exact == 0 || isinf(nearest))
        return got == nearest ? 0 : INFINITY;
    int exponent = ilogbl(exact) + 1;
    if (exponent < formats[type].least_exponent)
        exponent = formats[type].least_exponent;
    return (double)ldexpl(fabsl(got - exact), formats[type].digits - exponent);
}

/* A large angle may be out by about its own spacing as an f64. */
static bool is_sensible(const struct function *f, double angle, double got, long double exact)
{
    if (f->unary == tanl)
        return isfinite(got);
    return fabs(got) <= 1 && fabsl(got - exact) <= FLT_EPSILON + 4 * DBL_EPSILON * fabs(angle);
}

static void judge(int type, int which, int at, double scalar, double vector)
{
    const struct function *f = &functions[which];
    double a = rounded(type, x[at]);
    double b = rounded(type, y[at]);
    long double exact = f->unary ? f->unary(a) : f->binary(a, b);
    bool is_right =
        isnan(scalar) ? isnan(vector) : scalar == vector && !signbit(scalar) == !signbit(vector);
    if (f->is_periodic && isfinite(a) && fabs(a) > 1e4) {
        is_right &= is_sensible(f, a, scalar, exact);
    } else {
        double error = error_of(type, scalar, exact);
        worst[type][which] = fmax(worst[type][which], error);
        is_right &= error <= f->limit;
    }
    if (!is_right && failures++ < 20)
        printf("FAIL: %s %s of %a, %a is %La, but scalars give %a and vectors %a\n",
               formats[type].name, f->name, a, b, exact, scalar, vector);
}

static void try_batch(void)
{
    static float narrow[2][FUNCTIONS * BATCH];
    static double wide[2][FUNCTIONS * BATCH];
    if (in_scalars(x, y, narrow[0], BATCH, wide[0], BATCH, BATCH, NULL) ||
        in_vectors(x, y, narrow[1], BATCH, wide[1], BATCH, BATCH, NULL)) {
        puts("FAIL: a kernel refused its arguments");
        failures++;
    }
    for (int k = 0; k < FUNCTIONS * BATCH; k++) {
        judge(0, k / BATCH, k % BATCH, narrow[0][k], narrow[1][k]);
        judge(1, k / BATCH, k % BATCH, wide[0][k], wide[1][k]);
    }
}

static void try_special_values(void)
{
    static const double sizes[] = {0,
                                   DBL_TRUE_MIN,
                                   DBL_MIN,
                                   FLT_TRUE_MIN,
                                   FLT_MIN,
                                   0.5,
                                   1 - DBL_EPSILON / 2,
                                   1,
                                   1 + DBL_EPSILON,
                                   1 + FLT_EPSILON,
                                   2,
                                   2.5,
                                   3,
                                   10,
                                   88.72,
                                   88.73,
                                   103.9,
                                   104.1,
                                   709.78,
                                   709.79,
                                   745.1,
                                   745.2,
                                   0x1p23 + 1,
                                   0x1p24,
                                   0x1p52 + 1,
                                   0x1p53,
                                   1e25,
                                   FLT_MAX,
                                   1e200,
                                   DBL_MAX,
                                   INFINITY,
                                   NAN};
    enum { SIZES = sizeof sizes / sizeof *sizes };
    _Static_assert(4 * SIZES * SIZES == BATCH, "a batch holds each pair, with each sign");
    for (int at = 0; at < BATCH; at++) {
        x[at] = at & 1 ? -sizes[at / 4 % SIZES] : sizes[at / 4 % SIZES];
        y[at] = at & 2 ? -sizes[at / 4 / SIZES] : sizes[at / 4 / SIZES];
    }
    try_batch();
}

/* From -1 to 1. */
static double uniform(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1;
    return ldexp((double)(state >> 11), -52) - 1;
}

static double any_size(int type)
{
    int most = formats[type].digits - formats[type].least_exponent;
    double fraction = uniform();
    return ldexp(fraction, (int)(uniform() * most));
}

enum { KINDS = 8 };

static void draw(int kind, int type, double *a, double *b)
{
    double u = uniform();
    double v = uniform();
    double span = formats[type].largest_logarithm;
    switch (kind) {
    case 0: *a = 2 * u, *b = 2 * v; break;
    case 1: *a = 20 * u, *b = rint(20 * v); break;
    case 2: *a = span * u, *b = span * v; break;
    case 3: *a = 1e4 * u, *b = v; break;
    case 4: *a = (double)(rint(6366 * u) * acosl(0)), *b = any_size(type); break;
    case 5: *a = any_size(type), *b = *a * 4 * v; break;
    /* Powers from underflow to overflow. */
    case 6: *a = any_size(type), *b = span * v / log(fabs(*a)); break;
    default:
        *a = rounded(type, 1 + 0.5 * ldexp(u, -(int)(pow(uniform(), 4) * formats[type].digits)));
        *b = span * v / log(*a);
    }
}

/* An argument gives the number of batches of each kind. */
int main(int argc, char **argv)
{
    if (LDBL_MANT_DIG < DBL_MANT_DIG + 10)
        return SKIPPED;
    long batches = argc > 1 ? strtol(argv[1], NULL, 10) : 2;
    try_special_values();
    for (long batch = 0; batch < batches * KINDS; batch++) {
        for (int at = 0; at < BATCH; at++)
            draw((int)(batch % KINDS), at & 1, &x[at], &y[at]);
        try_batch();
    }
    for (int which = 0; which < FUNCTIONS; which++)
        printf("%-5s  f32 %.2f ulp  f64 %.2f ulp\n", functions[which].name, worst[0][which],
               worst[1][which]);
    return failures != 0;
}
