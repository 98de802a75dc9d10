#include "plain.h"

#include <math.h>
#include <string.h>

static int clamp(int x, int low, int high)
{
    return x < low ? low : x > high ? high : x;
}

/* The place of the pixel nearest to row i and column j. */
static int nearest(int i, int j, int m, int n)
{
    return clamp(i, 0, m - 1) * n + clamp(j, 0, n - 1);
}

static void sobel(const uint8_t *a, uint8_t *b, int m, int n, int c)
{
    int row = n * c;
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < row; j++) {
            if (i == 0 || j < c || i == m - 1 || j >= row - c) {
                b[i * row + j] = 0;
                continue;
            }
            const uint8_t *p = a + i * row + j;
            int gy = p[row - c] + 2 * p[row] + p[row + c] - p[-row - c] - 2 * p[-row] - p[-row + c];
            int gx = p[-row + c] + 2 * p[c] + p[row + c] - p[-row - c] - 2 * p[-c] - p[row - c];
            int length = (int)sqrtf((float)(gy * gy + gx * gx));
            b[i * row + j] = (uint8_t)(length > 255 ? 255 : length);
        }
    }
}

int plain_sobel(const uint8_t *a, uint8_t *b, int m, int n)
{
    sobel(a, b, m, n, 1);
    return 0;
}

int plain_sobel_rgb(const uint8_t *a, uint8_t *b, int m, int n)
{
    sobel(a, b, m, n, 3);
    return 0;
}

int plain_average3(const uint8_t *a, uint8_t *b, int m, int n)
{
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) {
            int sum = 0;
            for (int p = -1; p <= 1; p++)
                for (int q = -1; q <= 1; q++)
                    sum += a[nearest(i + p, j + q, m, n)];
            b[i * n + j] = (uint8_t)(sum / 9);
        }
    }
    return 0;
}

static inline int blurred(const uint8_t *a, int i, int j, int m, int n)
{
    static const int binomial[5] = {1, 4, 6, 4, 1};
    int sum = 0;
    for (int p = -2; p <= 2; p++)
        for (int q = -2; q <= 2; q++)
            sum += binomial[p + 2] * binomial[q + 2] * a[nearest(i + p, j + q, m, n)];
    return (sum + 128) >> 8;
}

int plain_gauss5(const uint8_t *a, uint8_t *b, int m, int n)
{
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            b[i * n + j] = (uint8_t)blurred(a, i, j, m, n);
    return 0;
}

int plain_unsharp(const uint8_t *a, uint8_t *b, int m, int n)
{
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            b[i * n + j] = (uint8_t)clamp(2 * a[i * n + j] - blurred(a, i, j, m, n), 0, 255);
    return 0;
}

static inline float around(const float *a, int i, int j, int m, int n)
{
    return a[nearest(i - 1, j, m, n)] + a[nearest(i, j - 1, m, n)] + a[nearest(i, j + 1, m, n)] +
           a[nearest(i + 1, j, m, n)];
}

int plain_wallis(const uint8_t *a, float *b, int m, int n, float *room)
{
    for (int at = 0; at < m * n; at++)
        room[at] = logf((float)(a[at] + 1));
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            b[i * n + j] = room[i * n + j] - around(room, i, j, m, n) / 4;
    return 0;
}

int plain_median3(const uint8_t *a, uint8_t *b, int m, int n)
{
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) {
            uint8_t sorted[9];
            for (int k = 0; k < 9; k++) {
                uint8_t value = a[nearest(i + k / 3 - 1, j + k % 3 - 1, m, n)];
                int at = k;
                for (; at > 0 && sorted[at - 1] > value; at--)
                    sorted[at] = sorted[at - 1];
                sorted[at] = value;
            }
            b[i * n + j] = sorted[4];
        }
    }
    return 0;
}

static inline void extreme5(const uint8_t *a, uint8_t *b, int m, int n, int greatest)
{
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) {
            uint8_t best = a[i * n + j];
            for (int p = -2; p <= 2; p++) {
                for (int q = -2; q <= 2; q++) {
                    uint8_t value = a[nearest(i + p, j + q, m, n)];
                    if (greatest ? value > best : value < best)
                        best = value;
                }
            }
            b[i * n + j] = best;
        }
    }
}

int plain_open5(const uint8_t *a, uint8_t *b, int m, int n, uint8_t *room)
{
    extreme5(a, room, m, n, 0);
    extreme5(room, b, m, n, 1);
    return 0;
}

int plain_harris(const float *a, float *b, int m, int n, float *room)
{
    float *gx = room, *gy = room + m * n;
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) {
            float across = 0, down = 0;
            for (int d = -1; d <= 1; d++) {
                float k = d ? 1 : 2;
                across += k * (a[nearest(i + d, j + 1, m, n)] - a[nearest(i + d, j - 1, m, n)]);
                down += k * (a[nearest(i + 1, j + d, m, n)] - a[nearest(i - 1, j + d, m, n)]);
            }
            gx[i * n + j] = across;
            gy[i * n + j] = down;
        }
    }
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) {
            float xx = 0, xy = 0, yy = 0;
            for (int p = -1; p <= 1; p++) {
                for (int q = -1; q <= 1; q++) {
                    int at = nearest(i + p, j + q, m, n);
                    xx += gx[at] * gx[at];
                    xy += gx[at] * gy[at];
                    yy += gy[at] * gy[at];
                }
            }
            b[i * n + j] = xx * yy - xy * xy - 0.04F * (xx + yy) * (xx + yy);
        }
    }
    return 0;
}

/* Down and then across: nobody would add up all 961. */
int plain_box31(const uint8_t *a, uint8_t *b, int m, int n, int *room)
{
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) {
            room[j] = 0;
            for (int p = -15; p <= 15; p++)
                room[j] += a[nearest(i + p, j, m, n)];
        }
        for (int j = 0; j < n; j++) {
            int sum = 0;
            for (int q = -15; q <= 15; q++)
                sum += room[clamp(j + q, 0, n - 1)];
            b[i * n + j] = (uint8_t)((sum + 480) / 961);
        }
    }
    return 0;
}

int plain_histeq(const uint8_t *a, uint8_t *b, int m, int n)
{
    int counts[256] = {0};
    for (int at = 0; at < m * n; at++)
        counts[a[at]]++;
    int darkest = 0;
    while (darkest < 255 && counts[darkest] == 0)
        darkest++;
    uint8_t table[256] = {0};
    float scale = 255 / (float)(m * n - counts[darkest]);
    for (int level = darkest + 1, sum = 0; level < 256; level++) {
        sum += counts[level];
        table[level] = sum ? (uint8_t)rintf((float)sum * scale) : 0;
    }
    for (int at = 0; at < m * n; at++)
        b[at] = table[a[at]];
    return 0;
}

int plain_jacobi(const float *a, float *b, int m, int n, float *room)
{
    for (int sweep = 0; sweep < 50; sweep++) {
        float *next = sweep % 2 ? b : room;
        for (int i = 0; i < m; i++)
            for (int j = 0; j < n; j++)
                next[i * n + j] = around(a, i, j, m, n) / 4;
        a = next;
    }
    return 0;
}

int plain_copy(const void *a, void *b, size_t length)
{
    memcpy(b, a, length);
    return 0;
}
