/* Tables: costly work that depends on little is done once, by a small stage of its own. The
   elements are the same expression, so no bit changes. */
#ifndef DSLGEN_APC_TABLES_H
#define DSLGEN_APC_TABLES_H

#include "infer/facts.h"

/* Tabulates what depends on the data only through one integer of small range. */
term *tables_of_values(facts *known, term *block);

/* Tabulates what depends only on the column, in loops that have many rows. */
term *tables_of_columns(facts *known, term *block);

#endif
