#include "examine/attempt.h"

#include <string.h>

const char *attempt(facts *known, void (*body)(void *), void *context)
{
    engine *e = known->engine;
    facts *outer = e->facts;
    e->facts = known;
    const char *error = engine_catch(e, body, context);
    e->facts = outer;
    return error;
}

typedef struct {
    engine *engine;
    term *(*change)(engine *e, term *t); /* or else */
    const rule *rule;
    term *subject, *result;
} job;

static void do_job(void *context)
{
    job *j = context;
    j->result = j->change ? j->change(j->engine, j->subject)
                          : rule_apply(j->engine, j->rule, j->subject, &(cargo_hold){0});
}

static outcome outcome_of(facts *known, job j)
{
    const char *error = attempt(known, do_job, &j);
    return (outcome){j.result, error};
}

outcome attempt_change(facts *known, term *(*change)(engine *e, term *t), term *t)
{
    return outcome_of(known, (job){known->engine, .change = change, .subject = t});
}

outcome attempt_rule(facts *known, const rule *r, term *subject)
{
    return outcome_of(known, (job){known->engine, .rule = r, .subject = subject});
}

const char *attempt_message(const char *error)
{
    const char *line = text_copy(error, strcspn(error, "\n"));
    const char *mark = strstr(line, ": error: ");
    return mark ? mark + strlen(": error: ") : line;
}
