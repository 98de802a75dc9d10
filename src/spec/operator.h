/* Operators: the vocabulary of specs, as packs declare it.

   A call is written out in full as (NAME OPERAND... :KEYWORD VALUE...), with every option in the
   order declared. An operator whose name starts with % belongs to the waist: specs cannot call
   it, and it stays one node until the pass `open-operators`. */
#ifndef DSLGEN_SPEC_OPERATOR_H
#define DSLGEN_SPEC_OPERATOR_H

#include "transform/rule.h"

typedef enum {
    OPERAND_VALUE,     /* a number or an array; float literals among these follow each other */
    OPERAND_TEMPLATE,  /* a value, or an object with components */
    OPERAND_INTEGER,   /* a value of integers */
    OPERAND_TEST,      /* a value that float literals do not follow */
    OPERAND_LIST,      /* (INTEGER...), which becomes (%list ...) */
    OPERAND_NUMBERS,   /* likewise, but they may be floats */
    OPERAND_BINDERS,   /* ((NAME EXTENT) or (NAME FIRST LAST)...), which become (%over ...) */
    OPERAND_FUNCTION,  /* an operator or define of two operands, which becomes a %lambda */
    OPERAND_LINEAR,    /* anything, or a define of one operand, which becomes a %lambda */
    OPERAND_TYPE,      /* an element type */
    OPERAND_WORD,      /* any symbol */
    OPERAND_NAME,      /* of a field, which becomes a string */
    OPERAND_STRING,    /* words in double quotes, which are no value */
    OPERAND_STRINGS,   /* a list of those */
    OPERAND_FIELD,     /* (NAME VALUE) or NAME, which becomes (%list "NAME" VALUE) */
    OPERAND_BORDER,    /* becomes (%border MODE VALUE...) */
    OPERAND_PRECISION, /* f32 or f64 */
    OPERAND_ANY        /* a compound too */
} operand_kind;

typedef struct {
    term *keyword; /* NULL for one that goes by position */
    term *name;
    operand_kind kind;
    term *fallback; /* NULL for an option that takes the border or precision in force */
    bool repeats;
} operand;

typedef struct {
    term *name;
    VECTOR(operand) operands;
    VECTOR(operand) options;
    bool is_pointwise; /* declared for scalars, and applied to arrays element by element */
    const rule *meaning;
} operator_declaration;

extern const declarer operator_declarers[];

/* As a declaration spells it. */
const char *operator_kind_name(operand_kind kind);

/* The operator that `call` starts with, or NULL. */
const operator_declaration *operator_of(const engine *e, const term *call);

/* An operand of the kind `word`, as the operator's own pack spells it. */
term *operator_word(const engine *e, const operator_declaration *op, term *word);

/* `call` in full, with `border` and `precision` for the options that it leaves out. Fails if its
   operands miscount. */
term *operator_complete(engine *e, const operator_declaration *op, term *call, term *border,
                        term *precision);

/* What the item at `position` of a complete call is; NULL for the head and the keywords. */
const operand *operator_operand(const operator_declaration *op, const term *call, int position);

#endif
