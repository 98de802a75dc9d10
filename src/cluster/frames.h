/* What an `iterate` emits: a %scatter that puts one whole row, a frame, into an array where it
   lies. The frame stays split, and (%collective FRAMES place-frame FRAME NUMBER) takes each block
   of it to the rank that holds that part of FRAMES. */
#ifndef DSLGEN_CLUSTER_FRAMES_H
#define DSLGEN_CLUSTER_FRAMES_H

#include "cluster/ways.h"

/* The pass `store-frames`: a long frame that is not yet an array of the right type becomes one. */
term *frames_store(facts *known, term *block);

extern const way frames_way;

#endif
