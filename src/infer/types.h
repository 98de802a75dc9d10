/* Types and shapes of waist terms.

   A type is an element type, (%tuple-of TYPE...) or (%array-of TYPE EXTENT...). Only variables
   have the narrow integer types, which say how they are stored: a value is i64, f32 or f64. */
#ifndef DSLGEN_INFER_TYPES_H
#define DSLGEN_INFER_TYPES_H

#include "infer/element.h"

/* Fails if the term is ill-typed. The call of an operator has a type once it has been checked. */
term *type_of(term *t);

term *type_array(term *element, const term *extents);
bool type_is_array(const term *type);

/* Of an array type; a scalar type is its own element and has no extents. */
term *type_element(term *type);
term *type_extents(const term *type);

/* The type of a value that is read from storage of this type. */
term *type_widened(term *type);

/* Of a term. Its number is W_I64, W_F32 or W_F64, for arrays too; W_NONE for a tuple. */
word type_number(term *t);
term *type_shape(term *t);
int type_rank(term *t);

#endif
