/* What the commands that call a kernel share: SPEC [PLATFORM] NAME=VALUE... [--kernel NAME]. */
#ifndef DSLGEN_CLI_CALL_H
#define DSLGEN_CLI_CALL_H

#include "cli/options.h"
#include "formats/formats.h"

typedef struct {
    const char *name, *value;
} assignment;

typedef struct {
    generate_request request;
    const char *kernel_name; /* the command's --kernel option goes here */
    VECTOR(assignment) assignments;

    generator *generator;
    int kernel_index;
    const signature *kernel;
    array **arguments;
    bool uses_regions; /* arrays stay in their files where they can; see formats/regions.h */
    sound_source sound;
    structure_list structures; /* among the inputs */
} call;

void call_read_command_line(call *c, const char *program, char **words, const command_option *own);

/* What the command line gives for this name, or NULL. */
const char *call_value_given(const call *c, const char *name);

/* The same for a parameter: under its own name, or else under its record's. */
const char *call_value_for(const call *c, const parameter *p);

/* Sets the generator and the kernel. */
void call_load_kernel(call *c);

/* The position of the parameter with this name, or of the first field of such a record; or -1. */
int call_find(const signature *kernel, const char *name);

text_speller call_nearest_parameter(const signature *kernel, const char *name);
_Noreturn void call_refuse_name(const signature *kernel, const char *name);

/* For a command that saves no arrays: fails unless each assignment is to an input or a size. */
void call_refuse_outputs(const call *c);

/* Sets the arguments that the command line gives, and leaves the others NULL. */
void call_read_inputs(call *c);

/* For the file that the command line gives to this parameter. */
transfer call_transfer(call *c, const parameter *p);

/* The table that this parameter starts, when it goes to or comes from `value`, which is NULL for
   printing. Its count is 0 if the parameter is then no table, or a later field of one. */
table call_table_at(const call *c, int index, const char *value);

/* A scalar as it is printed, and as the command line would give it. */
const char *call_literal(const call *c, int index);

void call_warn_of_changes(const transfer *t);

#endif
