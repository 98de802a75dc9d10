/* What a caller needs to know about a kernel. It depends on the spec alone. */
#ifndef DSLGEN_SPEC_SIGNATURE_H
#define DSLGEN_SPEC_SIGNATURE_H

#include "infer/element.h"
#include "transform/engine.h"

typedef enum { PARAMETER_INPUT, PARAMETER_OUTPUT, PARAMETER_SIZE } parameter_role;

/* How a file of text writes a parameter's stored values. */
typedef enum {
    NOTATION_PLAIN,
    NOTATION_DECIMAL, /* an integer counts units of the last of `scale` places, in `precision`
                         digits */
    NOTATION_DATE,    /* an integer counts days from 1970-01-01 */
    NOTATION_TEXT     /* the last axis holds UTF-8, padded with zeros */
} parameter_notation;

/* A record is a parameter for each of its fields, side by side and in the order declared. */
typedef struct {
    const char *name;    /* as the spec writes it; "t.x" for a field */
    const char *record;  /* "t" for the field t.x; NULL for what is no field */
    const char *field;   /* "x" for the field t.x */
    term *structure;     /* of a field: the notation of the whole, if one file holds it; or NULL */
    const char *indexes; /* the kind of structure whose elements its values number; or NULL */
    parameter_notation notation;
    int precision, scale;
    parameter_role role;
    word type;
    int rank;
    int stride_count;   /* the first axes, whose strides follow the pointer in C */
    bool unread;        /* a field of an input that the spec never uses, which may be NULL */
    bool ends_capacity; /* is the last output that shares its `capacity` */
    term *variable;
    term *extents[HIGHEST_RANK]; /* an integer, a size's variable, or an expression */
    const char *shape;           /* as the spec writes it, such as "(m n 3)"; "" for a scalar */

    /* Of an output whose first extent is `?`, and otherwise NULL: that extent, and the scalar that
       gets its rows. In C a capacity and a count follow the last output that shares them. */
    term *capacity, *count;
} parameter;

/* The parameters are in the order of the C function: inputs and outputs, then sizes. */
typedef struct {
    const char *name; /* as the spec or the command line gives it */
    VECTOR(parameter) parameters;
    term *kernel;
    term *prepared; /* the inputs that its handle stands for; NULL if it has no NAME_prepare */
    term *checks;   /* its distinct %valid, each after those inside it */
    engine *engine; /* has the formulas that the kernel calls */
} signature;

/* The evaluator needs a kernel whose operators have been replaced by their meanings. */
signature *signature_of(engine *e, term *kernel);

/* Whether there is a parameter at this position, and it is of the same record as the one before. */
bool signature_is_later_field(const signature *kernel, int index);

/* An array has a stride for each axis before the last whose extent is not a literal. */
int signature_stride_count(term *array);

/* The indices of the sizes and scalar inputs that an extent depends on, as a list of integers. */
term *signature_needs(const signature *kernel, term *extent);

#endif
