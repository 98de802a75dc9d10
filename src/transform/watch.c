#include "transform/watch.h"

#include "match/miss.h"
#include "match/regex.h"
#include "sexpr/printer.h"
#include "sexpr/progress.h"
#include "transform/laps.h"
#include "transform/misses.h"
#include "transform/phase.h"

#include <stdio.h>

struct watch {
    const regex *trace;
    term_table traced; /* a rule's name -> whether `trace` finds it */
    miss_log *misses;
    lap_table *laps;
    int64_t firings; /* since the last lap */
};

watch *watch_new(const char *trace, const char *why_not, bool keeps_times)
{
    watch *w = NEW(watch);
    w->trace = trace ? regex_compile_search(term_string(trace)) : NULL;
    w->misses = why_not ? misses_new(why_not) : NULL;
    w->laps = keeps_times ? laps_new() : NULL;
    return w;
}

static bool is_traced(watch *w, const rule *r)
{
    const term *verdict = w->trace ? table_get(&w->traced, r->name->plain) : match_truth(false);
    if (!verdict)
        verdict = table_put(&w->traced, r->name->plain,
                            match_truth(regex_match(w->trace, r->name->text) != NULL));
    return match_is_true(verdict);
}

void watch_start(engine *e)
{
    watch *w = e->watch;
    if (w && w->misses)
        misses_find_rule(w->misses, e);
    bool finds_any = !w || !w->trace;
    for (int i = 0; i < e->rules.count && !finds_any; i++)
        finds_any = is_traced(w, e->rules.items[i]);
    if (!finds_any)
        diag_warn(NULL, "--trace matches the name of no rule in the packs that are loaded");
}

static bool is_asked_about(const watch *w, const rule *r)
{
    return w->misses && misses_are_about(w->misses, r);
}

bool watch_match(engine *e, const rule *r, term *subject, match_frame *frame)
{
    if (!is_asked_about(e->watch, r))
        return pattern_match(r->left, subject, frame);
    match_miss miss = {0};
    frame->miss = &miss;
    bool matches = pattern_match(r->left, subject, frame);
    frame->miss = NULL;
    if (!matches && miss.part)
        misses_add(e->watch->misses, e, r, subject, miss.progress, miss_explain(&miss));
    return matches;
}

void watch_firing(engine *e, const rule *r, term *subject, term *result)
{
    watch *w = e->watch;
    w->firings++;
    if (is_asked_about(w, r))
        misses_add_firing(w->misses);
    if (!is_traced(w, r))
        return;
    const source_position *at = engine_origin(e, subject);
    progress_print("%s: %s %s%s%s\n      %s\n   => %s\n",
                   e->current_phase ? e->current_phase->name->text : "load", rule_flavour_name(r),
                   r->name->text, at ? " at " : "", at ? source_describe(at) : "",
                   print_term(rule_subject_as_call(r, subject)), print_term(result));
}

typedef struct {
    const rule *rule;
    term *subject;
    bool matches;
} attempt;

static void try_match(void *context)
{
    attempt *a = context;
    match_frame frame = scope_frame(&a->rule->scope);
    a->matches = pattern_match(a->rule->left, a->subject, &frame);
}

/* The rule's guards may count on the earlier rules, and so fail with an error here. */
void watch_passed_over(engine *e, const rule *r, term *subject, const rule *winner)
{
    if (!is_asked_about(e->watch, r))
        return;
    watch *w = e->watch;
    e->watch = NULL;
    attempt a = {r, subject, false};
    engine_catch(e, try_match, &a);
    e->watch = w;
    if (a.matches)
        misses_add(e->watch->misses, e, r, subject, r->scope.part_count,
                   (miss_reason){winner->name->origin, text_format("it matches, but %s comes first",
                                                                   rule_title(winner))});
}

void watch_lap(watch *w, const char *phase, const char *step)
{
    if (!w || !w->laps)
        return;
    laps_add(w->laps, phase, step, w->firings);
    w->firings = 0;
}

const char *watch_report(const watch *w)
{
    return text_format("%s%s", w->misses ? misses_report(w->misses) : "",
                       w->laps ? laps_report(w->laps) : "");
}
