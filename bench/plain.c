#include "plain.h"

#include <math.h>

static int clamp(int x, int low, int high)
{
    return x < low ? low : x > high ? high : x;
}

void plain_sobel(const uint8_t *a, uint8_t *b, int m, int n)
{
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) {
            if (i == 0 || j == 0 || i == m - 1 || j == n - 1) {
                b[i * n + j] = 0;
                continue;
            }
            const uint8_t *p = a + i * n + j;
            int gy = p[n - 1] + 2 * p[n] + p[n + 1] - p[-n - 1] - 2 * p[-n] - p[-n + 1];
            int gx = p[-n + 1] + 2 * p[1] + p[n + 1] - p[-n - 1] - 2 * p[-1] - p[n - 1];
            int length = (int)sqrtf((float)(gy * gy + gx * gx));
            b[i * n + j] = (uint8_t)(length > 255 ? 255 : length);
        }
    }
}

void plain_average(const uint8_t *a, uint8_t *b, int m, int n)
{
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) {
            int sum = 0, count = 0;
            for (int y = i - 1; y <= i + 1; y++) {
                for (int x = j - 1; x <= j + 1; x++) {
                    if (y >= 0 && y < m && x >= 0 && x < n) {
                        sum += a[y * n + x];
                        count++;
                    }
                }
            }
            b[i * n + j] = (uint8_t)rintf((float)sum / (float)count);
        }
    }
}

void plain_unsharp(const uint8_t *a, uint8_t *b, int m, int n)
{
    static const int binomial[5] = {1, 4, 6, 4, 1};
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) {
            int sum = 0;
            for (int p = -2; p <= 2; p++)
                for (int q = -2; q <= 2; q++)
                    sum += binomial[p + 2] * binomial[q + 2] *
                           a[clamp(i + p, 0, m - 1) * n + clamp(j + q, 0, n - 1)];
            b[i * n + j] = (uint8_t)clamp(2 * a[i * n + j] - ((sum + 128) >> 8), 0, 255);
        }
    }
}

void plain_wallis(const uint8_t *a, float *b, int m, int n, float *logs)
{
    for (int at = 0; at < m * n; at++)
        logs[at] = logf((float)(a[at] + 1));
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) {
            float around =
                logs[clamp(i - 1, 0, m - 1) * n + j] + logs[i * n + clamp(j - 1, 0, n - 1)] +
                logs[i * n + clamp(j + 1, 0, n - 1)] + logs[clamp(i + 1, 0, m - 1) * n + j];
            b[i * n + j] = logs[i * n + j] - around / 4;
        }
    }
}
