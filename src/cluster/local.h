/* The ways for what shares.h makes, and for the scatters that it leaves. */
#ifndef DSLGEN_CLUSTER_LOCAL_H
#define DSLGEN_CLUSTER_LOCAL_H

#include "cluster/ways.h"

/* A %local. All that it needs from other ranks is gathered before its first statement. */
extern const way local_way;

/* A scatter whose targets follow its first binder: each rank fills its own block of them. */
extern const way local_scatter_way;

#endif
