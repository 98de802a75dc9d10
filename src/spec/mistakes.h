/* What to say of the mistakes that newcomers make, and how to go on after one. Text that had an
   error becomes a broken variable, and whatever uses that fails with no message of its own. */
#ifndef DSLGEN_SPEC_MISTAKES_H
#define DSLGEN_SPEC_MISTAKES_H

#include "spec/resolve.h"

_Noreturn void mistakes_unknown_name(const spec_scope *scope, const term *name);
_Noreturn void mistakes_unknown_operator(const spec_scope *scope, const term *call);
_Noreturn void mistakes_misplaced_statement(const term *head);
_Noreturn void mistakes_unknown_statement(engine *e, const term *form);

/* Fails if `name` comes with a pack that the spec has not used. */
void mistakes_refuse_unused_pack(engine *e, const term *name);

/* An = with too few or too many items. */
_Noreturn void mistakes_malformed_definition(const engine *e, const term *form);

term *mistakes_broken(void);
bool mistakes_is_broken(const term *value);

/* Gives a broken value to each name that the failed statement might have defined. */
void mistakes_excuse_names(spec_scope *scope, term *statement);

#endif
