/* What the packs for a cluster ask about an array:

   {held-axis ARRAY}         the axis along which a rank has only some rows, or false if it has all
   {strides ARRAY}           a stride for every axis
   {stride-variables ARRAY}  those of them that are variables of the array's own
   {element-size ARRAY}      in bytes */
#ifndef DSLGEN_CLUSTER_HELPERS_H
#define DSLGEN_CLUSTER_HELPERS_H

#include "transform/engine.h"

extern const helper cluster_helpers[];

#endif
