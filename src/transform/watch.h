/* Watching the rules at work: --trace, --why-not and --time. An engine with no watch does none of
   this. Several engines may share one. */
#ifndef DSLGEN_TRANSFORM_WATCH_H
#define DSLGEN_TRANSFORM_WATCH_H

#include "transform/rule.h"

/* Rules whose names hold a match for `trace` are printed on standard error as they fire. `why_not`
   names a rule whose failures are kept. Either may be NULL. */
watch *watch_new(const char *trace, const char *why_not, bool keeps_times);

/* Once the packs are loaded. Fails if no rule has the name in `why_not`. */
void watch_start(engine *e);

/* pattern_match, for the rule's own pattern. */
bool watch_match(engine *e, const rule *r, term *subject, match_frame *frame);

void watch_firing(engine *e, const rule *r, term *subject, term *result);

/* `r` was not tried, because `winner` fired first. */
void watch_passed_over(engine *e, const rule *r, term *subject, const rule *winner);

/* Gives the time since the last lap to this step of this phase, or to nothing if `phase` is NULL.
   `w` may be NULL. */
void watch_lap(watch *w, const char *phase, const char *step);

/* Why the rule did not fire, and the table of times. */
const char *watch_report(const watch *w);

#endif
