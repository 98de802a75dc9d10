/* What the parts of the emitter share: emit.c does statements and routines, emit_value.c
   expressions, emit_loads.c the order of loads, emit_skeleton.c the holes in packs' text, and
   emit_notes.c where each statement comes from. */
#ifndef DSLGEN_FRAMEWORKS_EMITTER_H
#define DSLGEN_FRAMEWORKS_EMITTER_H

#include "apc/instructions.h"
#include "frameworks/names.h"
#include "frameworks/provenance.h"

/* The term whose C is being made. */
typedef struct {
    const source_position *place; /* its own in the spec, or that of what holds it */
    int first;                    /* its position in `printed` */
} c_span;

/* A kernel, or one of its routines. */
typedef struct {
    engine *engine;
    const char *kernel_name;
    term_vector *file_items;   /* what must stand ahead of this function */
    term_vector *device_items; /* the same for functions that run on a GPU */
    namer *kernel_names, *names;
    const instruction_set *set;
    term_vector written; /* the variables and arrays that it changes */
    int temporaries;
    provenance *notes;   /* NULL if none are taken */
    term_vector printed; /* the terms whose C is in no statement yet */
    c_span span;
} c_function;

/* A C block being filled. */
typedef struct c_block {
    c_function *function;
    struct c_block *outer; /* where to look for values; NULL if it must compute its own */
    bool lets_values_out;  /* it is a loop that certainly runs */
    term_vector bound;
    term_vector statements;
    const term *root; /* the value of the statement in hand */
    term_table *uses;
    term_table values;  /* term -> the C that holds it */
    term_table passing; /* the same, for values that the next store may change */
} c_block;

/* Each gives the span to go back to. A term that is not written in statements of its own by then
   is noted on the statement of the term around it. */
c_span emit_enter_value(c_function *function, term *value);
c_span emit_enter_statement(c_function *function, term *statement);
void emit_leave(c_function *function, c_span outer, bool is_written);

/* A C statement for the term in hand, with its note. `pack` is the place of its text, or NULL. */
term *emit_noted(c_function *function, const source_position *pack, term *statement);
void emit_add(c_block *b, term *statement);

/* A block that shares no values with any other. It will hold `statement`. */
c_block *emit_sealed_block(c_function *function, term *statement);

/* Opens a loop for each binder, and closes them again once `inner` is full. */
c_block *emit_open_loops(c_block *b, const term *over);
void emit_close_loops(c_block *inner, const term *over, term *step);

void emit_statement(c_block *b, term *statement);

/* The statement as a (c-block ...) of its own. */
term *emit_sealed(c_function *function, term *statement);

/* The C expression for a value. Any declarations that it needs go in the outermost block where
   they are valid. */
term *emit_value(c_block *b, term *t);

/* The same for the whole of a statement's value, which needs no name however long it is. */
term *emit_root(c_block *b, term *t);

/* The same for the test of a %when or a skeleton's hole, which shares nothing with its block. */
term *emit_alone(c_block *b, term *t);

/* The same for something that is assigned to. */
term *emit_place(c_block *b, term *t);

/* Declares `variable`, with this value. */
void emit_variable(c_block *b, term *variable, term *value);

/* Names the rows and vectors that `t` reads, in the order of their addresses, so that they stand
   together ahead of the arithmetic. */
void emit_loads(c_block *b, term *t);

/* Runs a %fold, leaving its results in its totals. */
void emit_fold(c_block *b, term *fold);

/* Defines a routine, unless that has been done, and gives its name. */
term *emit_routine(c_function *caller, term *routine);

static inline bool emit_is_on_device(const c_function *function)
{
    return function->file_items && function->file_items == function->device_items;
}

void emit_skeleton(c_block *b, term *use);

/* (c-declare "TYPE" NAME [VALUE]) */
term *emit_declaration(const c_function *function, term *type, bool is_constant, term *name,
                       term *value);
const char *emit_type(const c_function *function, term *type);

/* A variable whose type only the packs know, such as `options`, keeps the name that they use. */
term *emit_name(c_function *function, const term *variable);

/* The name of something of the file that belongs to this kernel; the same for the same `key`. */
term *emit_file_name(c_function *function, term *key, const char *suffix);

#endif
