/* The statements that declare a kernel's inputs and outputs, and that define the outputs. A record
   becomes a parameter for each of its fields, called t.x. */
#ifndef DSLGEN_SPEC_PARAMETERS_H
#define DSLGEN_SPEC_PARAMETERS_H

#include "sexpr/table.h"
#include "spec/resolve.h"

/* All zeros but the scope, to start with. */
typedef struct {
    spec_scope *scope;
    term_vector declared, sizes;
    term_vector late_facts; /* syntax: a fact may name a size before any shape does */
    term_vector counted;    /* the capacities whose rows are defined */
    term_table types;       /* an output -> its parameter_type */
} parameter_list;

/* (input ...) or (output ...) */
void parameters_declare(parameter_list *list, const term *form);

/* (= OUTPUT VALUE), which adds its statements to `body`. */
void parameters_define(parameter_list *list, spec_name *output, const term *form,
                       term_vector *body);

/* The pass `find-unread-fields`, on a checked program. */
term *parameters_find_unread(engine *e, term *program);

#endif
