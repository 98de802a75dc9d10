/* The pass `place-scalars`: which single numbers live on the device.

   One that depends on an array is computed there, and stays there as an array with no axes, so that
   the host need not wait for it. Only those that an extent or the test of a loop needs are brought
   back, by (%fetch VARIABLE ARRAY). The host works out the rest, and passes them to kernels. */
#ifndef DSLGEN_GRID_PLACEMENT_H
#define DSLGEN_GRID_PLACEMENT_H

#include "infer/facts.h"

term *placement_of_scalars(facts *known, term *block);

#endif
