#include "match/miss.h"

#include "match/compiled.h"
#include "sexpr/printer.h"

static const template *first_false(const template *test, match_frame *frame)
{
    for (int i = 0; test->kind == TEMPLATE_AND && i < test->parts.count; i++)
        if (!match_is_true(template_fill(test->parts.items[i], frame)))
            return first_false(test->parts.items[i], frame);
    return test;
}

/* A call with the values of its arguments in their places. */
static term *with_values(const template *test, match_frame *frame)
{
    if (test->kind != TEMPLATE_CALL)
        return test->syntax;
    bool negates = term_is_symbol(test->syntax->items[1], "not") && test->parts.count == 1 &&
                   test->parts.items[0]->kind == TEMPLATE_CALL;
    template arguments = {.kind = TEMPLATE_LIST,
                          .parts = {test->parts.items, test->parts.count, 0}};
    term *values =
        negates ? LIST(with_values(test->parts.items[0], frame)) : template_fill(&arguments, frame);
    return term_cons(term_word(W_BRACES), term_cons(test->syntax->items[1], values));
}

static const char *mismatch(const match_miss *miss)
{
    const pattern *p = miss->part;
    const char *subject = print_term(miss->subject);
    const char *wanted = p->syntax ? print_term(p->syntax) : "the groups";
    if (p->kind == PATTERN_VARIABLE)
        return text_format("%s is %s already, and not %s", wanted,
                           print_term(miss->frame.slots[p->slot]), subject);
    if (p->kind == PATTERN_NOT)
        return text_format("%s matches %s", subject, print_term(p->parts.items[0]->syntax));
    if (p->kind == PATTERN_LIST && miss->subject->kind == TERM_LIST)
        return text_format("%s has the wrong number of items for %s", subject, wanted);
    return text_format("%s does not match %s", subject, wanted);
}

miss_reason miss_explain(match_miss *miss)
{
    const pattern *p = miss->part;
    if (p->kind != PATTERN_WHEN)
        return (miss_reason){p->syntax ? p->syntax->origin : NULL, mismatch(miss)};
    const template *test = first_false(p->computed, &miss->frame);
    return (miss_reason){
        test->syntax->origin,
        text_format("the guard %s is false", print_term(with_values(test, &miss->frame)))};
}
