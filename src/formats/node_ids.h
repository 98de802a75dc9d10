/* The ids that a file gives to a graph's nodes, which may be any numbers from 0 to 2^63 - 1. */
#ifndef DSLGEN_FORMATS_NODE_IDS_H
#define DSLGEN_FORMATS_NODE_IDS_H

#include "formats/entries.h"

/* Numbers the ids in the order in which they come. All zeros is an empty one. */
typedef struct {
    int64_t count;
    int32_t *small; /* for each of the first `small_count` ids, its number plus 1, or 0 */
    int64_t small_count;
    struct id_slot *slots; /* a hash table of the large ids */
    int64_t large_count;
    int bits; /* there are 2^bits slots */
} id_table;

/* The id's number, or -1. */
int32_t node_ids_find(const id_table *table, int64_t id);

/* The same, but a new id is added. Then -1 means that there are too many. */
int32_t node_ids_add(id_table *table, int64_t id);

/* The ids, as a vector in ascending order. The edges are renumbered to match. */
array *node_ids_in_order(const id_table *table, entry_list *edges);

/* The position of an id in such a vector, or -1. */
int32_t node_ids_position(const array *ids, int64_t id);

#endif
