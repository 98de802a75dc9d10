/* Fitting what a file holds to what a spec declares, and the other way round. Each change is noted
   in the transfer; where there is no obvious one, the error says what to do. */
#ifndef DSLGEN_FORMATS_FIT_H
#define DSLGEN_FORMATS_FIT_H

#include "formats/codec.h"

/* What a decoder gave, in the declared type and rank. A picture also gets the declared channels:
   colour becomes grey by the Rec. 601 weights, grey is repeated, and alpha is dropped or made
   opaque. Values are never rescaled, so one that the type cannot hold is an error. Extents are left
   to bind.h. A file with no shape is for fit_flat instead. */
array *fit_input(transfer *t, array *found);

/* The elements in the declared shape. `arguments` is as in run/bind.h, and must settle all of the
   shape but one size, which their count then gives. */
array *fit_flat(transfer *t, const array *elements, const signature *kernel, array **arguments);

/* Fails unless the file's format can hold an array of this shape. */
void fit_check_output(const transfer *t, const array *result);

/* `result` as the file's encoder takes it. In a picture, bool becomes 0 and 255. Other types that
   the format lacks are rounded and clipped to its usual one. */
array *fit_output(transfer *t, const array *result);

#endif
