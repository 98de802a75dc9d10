/* The pass `factor-windows`: cheaper algorithms for windows, as packs/core/windows.pack allows.

   A small window is summed a row at a time, so that neighbours can share the rows. A larger one
   goes down its columns first, into a stage whose rows are padded with their own border. A long
   run of equal weights slides, or is totalled from overlapping blocks. */
#ifndef DSLGEN_APC_FACTOR_H
#define DSLGEN_APC_FACTOR_H

#include "infer/facts.h"

term *factor_windows(facts *known, term *block);

#endif
