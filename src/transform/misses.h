/* The terms on which one rule came closest to firing, for --why-not. */
#ifndef DSLGEN_TRANSFORM_MISSES_H
#define DSLGEN_TRANSFORM_MISSES_H

#include "match/miss.h"
#include "transform/rule.h"

typedef struct miss_log miss_log;

/* Instructions, and the cases of a function, share a name; the log is about them all. */
miss_log *misses_new(const char *name);
bool misses_are_about(const miss_log *log, const rule *r);

/* Fails if the engine has no such rule. */
void misses_find_rule(miss_log *log, const engine *e);

void misses_add(miss_log *log, const engine *e, const rule *r, term *subject, int progress,
                miss_reason reason);
void misses_add_firing(miss_log *log);

const char *misses_report(const miss_log *log);

#endif
