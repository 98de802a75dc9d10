/* Selection networks. (%nth-least K (%list X...)...) is the element K, from 0, of all its integers
   X in order. It stays one node until a body has its final form, and then becomes minima and
   maxima.

   Each %list is sorted by itself first, so a list that two nodes have in common is sorted once.
   Nodes with most of their operands in common, as the outputs of neighbouring rows have, also
   share the merging of those. */
#ifndef DSLGEN_APC_NETWORKS_H
#define DSLGEN_APC_NETWORKS_H

#include "sexpr/term.h"

enum { NTH_RANK = 1, NTH_LISTS };

/* `t` with a network in the place of each %nth-least. */
term *networks_open(term *t);

/* About how many operations the network of one node has. */
int networks_cost(const term *node);

#endif
