/* Compounds: values that are made of several arrays, or that carry facts known at generation time.

       (%compound (KIND FACT...) PART...)

   Each part is a checked value, which may be a compound. A record is (%compound (record "x" "y")
   X Y). They exist only while a spec is checked: a call that takes or gives one is replaced there
   and then, by a rule of the set `compounds` or by its operator's meaning, so a part that nothing
   asks for is gone with it. The generator knows no kind; packs/core/records.pack has the first. */
#ifndef DSLGEN_SPEC_COMPOUNDS_H
#define DSLGEN_SPEC_COMPOUNDS_H

#include "spec/operator.h"

enum { COMPOUND_TAG = 1, COMPOUND_PARTS };

extern const helper compound_helpers[];

/* Whether one of the list's own items is a compound. */
bool compounds_among(const term *list);

/* What a checked call with a compound operand stands for, still to be checked. Fails at the
   operand in `syntax` unless a rule applies or the operator takes anything there. */
term *compounds_expand(engine *e, const operator_declaration *op, term *call, const term *syntax);

/* What a call stands for that has a compound as the end of a binder or as an item of a list, by a
   rule of the set `ranges`; or NULL. Nothing after that compound has been checked. */
term *compounds_as_range(engine *e, term *call);

/* "a record of x and y"; of what is no compound, as shapes_describe. */
const char *compounds_describe(engine *e, term *value);

/* A (%shown ...) for each array in the compound that `shown` holds. */
term *compounds_shown(engine *e, term *shown);

#endif
