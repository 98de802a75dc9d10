/* A float literal takes the type of the floats beside it, and so does an array of such. */
#ifndef DSLGEN_SPEC_LITERALS_H
#define DSLGEN_SPEC_LITERALS_H

#include "spec/operator.h"

/* A checked call, with a type given to each literal among its values. */
term *literals_settle(engine *e, const operator_declaration *op, term *call);

#endif
