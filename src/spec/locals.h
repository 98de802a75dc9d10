/* The statements that name things, and may stand in a kernel, a `define` or a loop's body. */
#ifndef DSLGEN_SPEC_LOCALS_H
#define DSLGEN_SPEC_LOCALS_H

#include "spec/resolve.h"

/* Extends `scope`, and adds a (%named NAME VALUE) to `named` for each value that `form` names,
   and its %shown if there is to be one. Returns false if `form` is not such a statement. */
bool locals_resolve(spec_scope *scope, term *form, term_vector *named);

/* The functions and records of an included file join `scope`. They see its own borders and
   constants, but not what it computes from its inputs. */
void locals_include(spec_scope *scope, const term *included);

/* A recurrence as a statement is (= NAME RECURRENCE). Any other statement stays as it is. */
term *locals_as_definition(term *form);

term *locals_first_border(void);

/* What (= NAME X) does, for a value that is already resolved. */
void locals_give_name(spec_scope *scope, const term *statement, term *name, term *value,
                      term_vector *named);

#endif
