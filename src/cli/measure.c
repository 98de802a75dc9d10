#include "cli/measure.h"

#include "run/invent.h"
#include "run/notation.h"

#include <stdlib.h>

enum { MOST_SECONDS = 3600 };

double measure_seconds(const char *text, double otherwise)
{
    char *end = NULL;
    double seconds = text ? strtod(text, &end) : otherwise;
    if (text && (*end || !(seconds > 0 && seconds <= MOST_SECONDS)))
        options_fail("--seconds takes a number above 0 and up to %d, not %s", MOST_SECONDS, text);
    return seconds;
}

const char *measure_prepare(call *c)
{
    call_load_kernel(c);
    call_refuse_outputs(c);
    call_read_inputs(c);
    invent_arguments(c->kernel, c->arguments);
    text_buffer values = {0}, noise = {0};
    for (int i = 0; i < c->kernel->parameters.count; i++) {
        const parameter *p = &c->kernel->parameters.items[i];
        const char *given = call_value_for(c, p);
        bool is_whole = p->record && !call_value_given(c, p->name);
        const char *name = is_whole ? p->record : p->name;
        bool is_array = is_whole || notation_rank(p) > 0;
        if (p->role == PARAMETER_OUTPUT || (is_whole && signature_is_later_field(c->kernel, i)))
            continue;
        if (is_array && !given)
            text_add_format(&noise, "%s %s", noise.length ? "," : ", and noise in", name);
        else
            text_add_format(&values, "%s %s=%s", values.length ? "" : " with", name,
                            is_array ? given : call_literal(c, i));
    }
    int ranks = generator_ranks(c->generator);
    const char *place = ranks ? text_format(" on %d rank%s", ranks, ranks == 1 ? "" : "s") : "";
    return text_format("%s%s%s%s", c->kernel->name, place, text_of(&values), text_of(&noise));
}
