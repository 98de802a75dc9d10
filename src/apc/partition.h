/* The pass `partition`: finds the natural partitions of each loop that fills arrays.

   Each axis is cut into a low margin, a centre and a high margin, and the cuts are crossed. A part
   whose body has no condition left on an axis is not cut there, and a part that is provably empty
   is dropped. A condition such as j < i cuts each row into a left and a right part, and perhaps a
   diagonal between. The partitions are disjoint and cover the loop at every size.

   The loop becomes (%nest TARGET OVER VALUE PARTITION...). Each PARTITION is
   (%partition "NAME" KIND OVER CONSTRAINT...); the constraint (%general) says that it gets no
   clone of the body, but shares the unspecialised one, and (%long) that it is an edge along whole
   rows, which is worth vectors. */
#ifndef DSLGEN_APC_PARTITION_H
#define DSLGEN_APC_PARTITION_H

#include "infer/facts.h"

enum { NEST_TARGET = 1, NEST_OVER, NEST_VALUE, NEST_PARTITIONS };
enum { PARTITION_NAME = 1, PARTITION_KIND, PARTITION_OVER, PARTITION_CONSTRAINTS };

term *partition_loops(facts *known, term *block);

/* The condition that every binder of `over` has a trip, simplified. */
term *partition_has_trips(facts *known, const term *over);

/* The condition under which the loop that fills `target` is run. */
term *partition_guard(facts *known, term *target, const term *over);

/* Whether a binder provably has one trip at most. */
bool partition_is_thin(facts *known, const term *binder);

/* Whether a binder's axis is as short as the channels of a picture. Such axes are never cut. */
bool partition_is_short(engine *e, const term *binder);

/* Whether the columns of some partition of a %nest depend on the row. */
bool partition_has_triangles(const term *nest);

#endif
