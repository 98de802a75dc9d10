/* An output that is written as a file for each index of its first axis, such as
   frames=heat-%04d.png. The first %d or %0Nd in the file's name that no letter follows stands for
   the index, from 0. All else is plain text. */
#ifndef DSLGEN_FORMATS_NUMBERED_H
#define DSLGEN_FORMATS_NUMBERED_H

#include "formats/codec.h"

bool numbered_is_pattern(const char *path);

/* The writing of one row, to its own file, as if the output lacked the first axis. */
transfer numbered_transfer(const transfer *whole, int64_t row);

/* It shares the array's memory. A row that the array lacks is good only for its shape. */
array *numbered_row(const array *whole, int64_t row);

#endif
