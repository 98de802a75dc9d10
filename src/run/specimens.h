/* Made-up structures, such as graphs and meshes, for which noise would not be valid.
   `arguments` is as in run/bind.h. */
#ifndef DSLGEN_RUN_SPECIMENS_H
#define DSLGEN_RUN_SPECIMENS_H

#include "run/values.h"

/* Makes each input structure that has no array yet, as near as it can to the sizes that are set. */
void specimens_invent(const signature *kernel, array **arguments, values_source *source,
                      bool is_for_timing);

/* Whether the parameter is a field of an input structure, or a size in the shape of one. */
bool specimens_settle(const signature *kernel, int index);

/* Whether each of their arrays has the shape that the sizes give it. */
bool specimens_fit(const signature *kernel, array **arguments);

/* Fills an input of the notation (index KIND) with valid indices. Gives false if there are none. */
bool specimens_fill_indices(const signature *kernel, array **arguments, int index,
                            values_source *source);

#endif
