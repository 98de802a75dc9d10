/* The pass `find-tiles`: fusion through shared memory. A stage whose readers all belong to one
   kernel, and read only near their own element, joins that kernel. Each block then computes the
   part that its tile needs, halo included, and the stage is never stored. An array that the kernel
   reads many times over is copied into shared memory in the same way, and so is one that it reads
   transposed, so that those loads coalesce too.

   Each %collect that goes by tiles becomes (%tiles ROWS COLUMNS MEMBER...), with itself as the last
   member. A MEMBER is (%member STATEMENT RUN (%list ABOVE LEFT HEIGHT WIDTH CROSSED) (%list
   ROOM...)): it is computed over that region by threads that each do RUN neighbours, and keeps each
   field in the room with that number. Rooms are used again once their stages are no longer needed.
 */
#ifndef DSLGEN_GRID_HALOS_H
#define DSLGEN_GRID_HALOS_H

#include "infer/facts.h"

enum { TILES_SIZE = 1, TILES_MEMBERS = 3 };
enum { TILED_STATEMENT = 1, TILED_RUN, TILED_REGION, TILED_ROOMS };

term *halos_find(facts *known, term *block);

/* The group of one %collect alone. */
term *halos_alone(facts *known, term *statement);

#endif
