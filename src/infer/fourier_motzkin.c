#include "infer/fourier_motzkin.h"

#include "sexpr/budget.h"

/* Each elimination may square the number of rows. Leaving rows out only proves less. */
enum { MOST_ROWS = 300 };

/* A system on the stack: each elimination makes a new one. */
typedef struct {
    int unknowns, count;
    exact *rows[MOST_ROWS];
} tableau;

static bool same_coefficients(const exact *a, const exact *b, int unknowns)
{
    for (int k = 0; k < unknowns; k++)
        if (exact_compare(a[k], b[k]) != 0)
            return false;
    return true;
}

/* Of two rows that differ only in their constants, the tighter says it all. */
static void keep_row(tableau *system, exact *row)
{
    int n = system->unknowns;
    budget_spend((int64_t)system->count * n);
    for (int i = 0; i < system->count; i++) {
        if (same_coefficients(system->rows[i], row, n)) {
            if (exact_compare(row[n], system->rows[i][n]) < 0)
                system->rows[i] = row;
            return;
        }
    }
    if (system->count < MOST_ROWS)
        system->rows[system->count++] = row;
}

/* Adds `row` in its tightest form. Returns false if it can never hold. */
static bool add_row(tableau *system, exact *row)
{
    int n = system->unknowns;
    exact divisor = exact_of(0);
    for (int k = 0; k < n && divisor.small != 1; k++)
        divisor = exact_gcd(divisor, row[k]);
    if (exact_sign(divisor) == 0)
        return exact_sign(row[n]) >= 0;
    exact *tight = divisor.small == 1 ? row : NEW_ARRAY(exact, n + 1);
    for (int k = 0; k <= n && tight != row; k++)
        tight[k] = exact_floor_divide(row[k], divisor);
    keep_row(system, tight);
    return true;
}

/* The unknown whose elimination makes the fewest rows, or -1 if none is left. */
static int cheapest_unknown(const tableau *system)
{
    int best = -1;
    int best_cost = 0;
    for (int k = 0; k < system->unknowns; k++) {
        int below = 0;
        int above = 0;
        for (int i = 0; i < system->count; i++) {
            below += exact_sign(system->rows[i][k]) > 0;
            above += exact_sign(system->rows[i][k]) < 0;
        }
        if (below + above > 0 && (best < 0 || below * above < best_cost)) {
            best = k;
            best_cost = below * above;
            if (!best_cost)
                break;
        }
    }
    return best;
}

/* Pairs each lower bound on unknown `k` with each upper bound. */
static bool eliminate(const tableau *system, int k, tableau *rest)
{
    for (int i = 0; i < system->count; i++)
        if (exact_sign(system->rows[i][k]) == 0) /* these differ from each other already */
            rest->rows[rest->count++] = system->rows[i];
    for (int i = 0; i < system->count; i++) {
        const exact *lower = system->rows[i];
        for (int j = 0; exact_sign(lower[k]) > 0 && j < system->count; j++) {
            const exact *upper = system->rows[j];
            if (exact_sign(upper[k]) >= 0)
                continue;
            exact *sum = NEW_ARRAY(exact, system->unknowns + 1);
            for (int c = 0; c <= system->unknowns; c++)
                sum[c] = exact_subtract(exact_multiply(lower[k], upper[c]),
                                        exact_multiply(upper[k], lower[c]));
            if (!add_row(rest, sum))
                return false;
        }
    }
    return true;
}

bool fourier_motzkin_refutes(const inequalities *system)
{
    tableau both[2];
    tableau *current = both;
    current->unknowns = system->unknowns;
    current->count = 0;
    for (int i = 0; i < system->rows.count; i++)
        if (!add_row(current, system->rows.items[i]))
            return true;
    for (int k; (k = cheapest_unknown(current)) >= 0;) {
        tableau *rest = &both[current == both];
        rest->unknowns = system->unknowns;
        rest->count = 0;
        if (!eliminate(current, k, rest))
            return true;
        current = rest;
    }
    return false;
}
