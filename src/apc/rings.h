/* The pass `find-rings`: a stored stage whose readers all belong to one pass down the rows, and
   read only rows near their own, joins that pass. It then keeps just a ring of its latest rows.

   The pass becomes (%group STEP MEMBER...), which goes STEP rows at a time and ends with the stage
   that is stored whole. Each MEMBER is
   (%member STATEMENT BEHIND AHEAD ROWS): to give the rows from f up to e of the last stage, this
   one is needed from f - BEHIND up to e + AHEAD. It runs AHEAD rows ahead, and keeps ROWS. */
#ifndef DSLGEN_APC_RINGS_H
#define DSLGEN_APC_RINGS_H

#include "infer/facts.h"

enum { GROUP_STEP = 1, GROUP_MEMBERS };
enum { MEMBER_STATEMENT = 1, MEMBER_BEHIND, MEMBER_AHEAD, MEMBER_ROWS };

term *rings_find(facts *known, term *block);

#endif
