/* Arrays that stay in their files, so that each rank of a cluster reads or writes only its block.

   The format must store the elements side by side, in one of dslgen's types. Where a file of such a
   format cannot be left to the ranks, the transfer notes why. */
#ifndef DSLGEN_FORMATS_REGIONS_H
#define DSLGEN_FORMATS_REGIONS_H

#include "formats/codec.h"

/* What the file's decoder would give, but with a region for its data, found by reading its header
   alone. NULL if it must be read whole. */
array *regions_of_input(transfer *t);

bool regions_suit_output(transfer *t);

/* Gives an output that has no data a region, in a new file that files_reserve makes. */
void regions_reserve(const transfer *t, array *output);

/* Once the ranks have filled that file: what files_write_all needs to complete it. */
file_output regions_output(const transfer *t, const array *output);

#endif
