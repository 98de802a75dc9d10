/* Resolving an expression of a spec. Names become what they stand for, `define`s and `let`s are
   written out, sugar is rewritten, and each call gets the border and precision in force. The
   result is still syntax, so that errors of type and shape can point into the user's text. */
#ifndef DSLGEN_SPEC_RESOLVE_H
#define DSLGEN_SPEC_RESOLVE_H

#include "transform/engine.h"

typedef struct record_declaration record_declaration; /* spec/records.h */

typedef struct spec_name {
    term *name;
    term *value;         /* NULL until an output or a function has been defined */
    term *parameters;    /* of a function, whose body is `value`; otherwise NULL */
    term *output;        /* the variable that an output is stored in; otherwise NULL */
    term *next, *stored; /* of a loop's state: its next value, once defined, and its type, if any */
    bool is_excused;     /* a statement that failed might have defined it */
    bool is_recurrence;  /* inside its own body */
    bool is_opened;      /* a record whose fields are names here */
    const record_declaration *record; /* of a type, which is also a function; otherwise NULL */
    struct spec_name *earlier;
} spec_name;

/* Copy one to open an inner scope. */
typedef struct {
    engine *engine;
    spec_name *names;
    term *border, *precision;
    bool goes_on;   /* after an error in an expression, which goes to the engine's list */
    int expansions; /* of sugar, around the text in hand */

    /* Where a name that nothing has declared may declare itself: a size in a shape, or a ?name
       in a component. Gives NULL if it may not. */
    term *(*declare)(void *context, term *name);
    void *context;
} spec_scope;

/* Types are not found, so a value may share its name with one. */
spec_name *scope_lookup(const spec_scope *scope, const term *name);

/* Binds a name, hiding any earlier one. */
spec_name *scope_bind(spec_scope *scope, term *name, term *value);

/* The same, but a name that is defined already is an error. */
spec_name *scope_bind_once(spec_scope *scope, term *name, term *value);

/* The list (FIRST END) of a binder, (NAME EXTENT) or (NAME FIRST LAST). */
term *resolve_bounds(const spec_scope *scope, const term *binder);

term *resolve_expression(const spec_scope *scope, term *syntax);

/* `call` with the resolved `value` as one more operand, as if written at `where`. A NULL call gives
   the value itself. */
term *resolve_applied(const spec_scope *scope, const term *call, term *value, const term *where);

term *resolve_border(const spec_scope *scope, term *syntax);
term *resolve_type(term *syntax);
term *resolve_precision(term *syntax);

/* The rules of the phase `expand`, applied at the root. */
term *resolve_sugar(engine *e, term *syntax);

#endif
