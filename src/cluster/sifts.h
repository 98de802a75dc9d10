/* A %filter in blocks, on a cluster. The stages that count are split like any others, and so is
   the array of the blocks' first rows, STARTS. Each rank keeps the rows of the blocks whose starts
   it has, in buffers, and then deals them to the ranks that own them in the result:

       (%collective SPAN kept-rows STARTS COUNT)         the first and the end of this rank's rows
       (%spread STARTS 0 FIRST END EXCHANGE (%define BUFFERS (%filter ...)))
       (%collective TARGET deal BUFFERS LOW COUNT)

   LOW, and so the rows that a buffer holds, differ from rank to rank. */
#ifndef DSLGEN_CLUSTER_SIFTS_H
#define DSLGEN_CLUSTER_SIFTS_H

#include "cluster/ways.h"

extern const way sifts_way;

#endif
