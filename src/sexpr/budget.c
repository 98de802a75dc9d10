#include "sexpr/budget.h"

#include "sexpr/diag.h"

typedef struct {
    void (*refuse)(void *);
    void *context;
    const char *refusal; /* once it is spent */
} budget;

int64_t budget_left = INT64_MAX;
static budget *current;

void budget_fail(void)
{
    if (!current->refusal) {
        budget_left = INT64_MAX;
        current->refusal = diag_catch(current->refuse, current->context);
    }
    budget_left = 0;
    diag_rethrow(current->refusal);
}

void budget_run(int64_t work, void (*body)(void *), void (*refuse)(void *), void *context)
{
    budget own = {refuse, context, NULL};
    budget *outer = current;
    int64_t kept_back = budget_left > work ? budget_left - work : 0;
    current = &own;
    budget_left -= kept_back;
    const char *error = diag_catch(body, context);
    current = outer;
    budget_left = outer ? budget_left + kept_back : INT64_MAX;
    if (own.refusal || error)
        diag_rethrow(own.refusal ? own.refusal : error);
}
