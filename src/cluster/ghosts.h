/* The way for a stage that reads split arrays through indices which no step changes, as a cell
   reads its neighbours or a sparse row its columns. The rows that it reads of other ranks are its
   ghosts.

   (%ghosts NAME ROWS FIRST END INSPECTOR SETS TABLES FIELDS) finds them once, for the rest of its
   block. The stage has ROWS rows, and INSPECTOR notes what those from FIRST up to END read. The
   longest run of rows that reads no ghost is the interior, which reads the fields where they lie.
   The rows before and after it are the edges. They read copies of just the rows that they need, own
   ones and ghosts, in order. Either way the stage finds a row's place in a table, so it has one
   body. SETS are extents: the fields with one extent share a list of rows. A TABLE is (VARIABLE
   SET), and a FIELD is (ARRAY SET steady|changing), where SET is a position in SETS.

   The stage is a %spread whose exchange is (%through NAME USE...). A USE is (VIEW ARRAY FIELD
   WHEN): the ghosts of ARRAY go to the field with that number each time if WHEN is `changing`, and
   the first time if it is `steady`. If it is `kept`, an earlier stage has fetched them.

   (%reach VIEW ARRAY ROWS FIRST END INSPECTOR) is for a steady array that is read in runs, as the
   entries of compressed rows are. For the rest of its block, VIEW has the rows of ARRAY from the
   least to the greatest that INSPECTOR notes.

   (%release NAME) gives back the memory of a plan, or of a reach's VIEW, before its block ends. */
#ifndef DSLGEN_CLUSTER_GHOSTS_H
#define DSLGEN_CLUSTER_GHOSTS_H

#include "cluster/ways.h"

enum { GHOSTS_NAME = 1, GHOSTS_ROWS, GHOSTS_FIRST, GHOSTS_END, GHOSTS_INSPECTOR };
enum { GHOSTS_SETS = GHOSTS_INSPECTOR + 1, GHOSTS_TABLES, GHOSTS_FIELDS };
enum { THROUGH_PLAN = 1, THROUGH_USES };
enum { USE_VIEW, USE_ARRAY, USE_FIELD, USE_WHEN };
enum { REACH_VIEW = 1, REACH_ARRAY, REACH_ROWS, REACH_FIRST, REACH_END, REACH_INSPECTOR };

extern const way ghosts_way;

/* A %ghosts or a %reach, as `specialise` leaves it. */
term *ghosts_design(facts *known, term *statement);

/* The pass `release-ghosts`, which puts a %release after the last use of each. */
term *ghosts_release(facts *known, term *block);

#endif
