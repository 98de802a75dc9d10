/* Fitting what a file holds to what a spec declares, and the other way round. Each change is
   described in `changes`, on one line; where there is no obvious one, the error says what to do. */
#ifndef DSLGEN_RUN_FIT_H
#define DSLGEN_RUN_FIT_H

#include "run/formats.h"
#include "spec/signature.h"

/* `found` in the declared type and rank. A picture also gets the declared channels: colour becomes
   grey by the Rec. 601 weights, grey is repeated, and alpha is dropped or made opaque. Values are
   never rescaled, so one that the type cannot hold is an error. Extents are left to bind.h. */
array *fit_input(array *found, array_file file, const parameter *declared, text_buffer *changes);

/* Fails unless the file's format can hold an array of this shape. */
void fit_check_output(const array *result, array_file file, const parameter *declared);

/* `result` as the file's format can hold it. In a picture, bool becomes 0 and 255, and the other
   types apart from u8 and u16 are rounded and clipped to 8 bits. */
array *fit_output(array *result, array_file file, const parameter *declared, text_buffer *changes);

#endif
