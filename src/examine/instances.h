/* Random terms that a rule's pattern is likely to match. The pack core/instances says what may
   stand in each place. Some are ill-typed, and guards reject more, so callers make many. */
#ifndef DSLGEN_EXAMINE_INSTANCES_H
#define DSLGEN_EXAMINE_INSTANCES_H

#include "infer/facts.h"
#include "run/values.h"
#include "transform/rule.h"

/* What a rule works on. */
typedef enum {
    LEVEL_TEXT,     /* the user's own, before names are resolved */
    LEVEL_COMPOUND, /* calls with compounds, which mean nothing but what the rules say */
    LEVEL_SPEC,     /* checked calls of the spec language */
    LEVEL_WAIST     /* that, or anything later */
} rule_level;

rule_level instances_level(const engine *e, const rule *r);

typedef struct instances instances;

/* The engine must have loaded core/instances. Makers with one engine may use one `shared` table,
   which starts empty, and holds their variables. */
instances *instances_new(engine *e, const rule *r, values_source *source, term_table *shared);

/* A term, and in `known` some facts about its variables. NULL if this try came to nothing, as all
   do for a pattern that is not of a value. */
term *instances_next(instances *maker, bool may_vary, facts **known);

/* The rule fired on the latest. With `may_vary`, later instances are slight changes of such ones,
   which gets them past a narrow guard. */
void instances_note_use(instances *maker);

#endif
