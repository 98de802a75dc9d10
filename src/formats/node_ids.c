#include "formats/node_ids.h"

#include <stdlib.h>

enum { FIRST_BITS = 6 };

struct id_slot {
    int64_t id;
    int32_t number;
    bool is_used;
};

static uint64_t slot_count(const id_table *table)
{
    return table->slots ? (uint64_t)1 << table->bits : 0;
}

/* Where the id is, or would go. */
static struct id_slot *slot_of(const id_table *table, int64_t id)
{
    uint64_t mixed = (uint64_t)id * 0x9E3779B97F4A7C15U;
    uint64_t at = ((mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93U) >> (64 - table->bits);
    while (table->slots[at].is_used && table->slots[at].id != id)
        at = (at + 1) & (slot_count(table) - 1);
    return &table->slots[at];
}

static void enlarge(id_table *table)
{
    id_table old = *table;
    table->bits = old.slots ? old.bits + 1 : FIRST_BITS;
    table->slots = memory_allocate_bytes(sizeof *table->slots << table->bits);
    for (uint64_t at = 0; at < slot_count(&old); at++)
        if (old.slots[at].is_used)
            *slot_of(table, old.slots[at].id) = old.slots[at];
}

int32_t node_ids_find(const id_table *table, int64_t id)
{
    const struct id_slot *slot = table->slots ? slot_of(table, id) : NULL;
    return slot && slot->is_used ? slot->number : -1;
}

int32_t node_ids_add(id_table *table, int64_t id)
{
    if (2 * (uint64_t)table->count >= slot_count(table))
        enlarge(table);
    struct id_slot *slot = slot_of(table, id);
    if (!slot->is_used && table->count == INT32_MAX)
        return -1;
    if (!slot->is_used)
        *slot = (struct id_slot){id, (int32_t)table->count++, true};
    return slot->number;
}

static int compare_ids(const void *a, const void *b)
{
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

array *node_ids_in_order(const id_table *table, entry_list *edges)
{
    array *ids = array_new(W_I64, 1, &table->count);
    int64_t *sorted = ids->data;
    for (uint64_t at = 0; at < slot_count(table); at++)
        if (table->slots[at].is_used)
            sorted[table->slots[at].number] = table->slots[at].id;
    qsort(sorted, (size_t)ids->count, sizeof *sorted, compare_ids);
    int32_t *renumbered = array_new(W_I32, 1, &table->count)->data;
    for (int32_t node = 0; node < ids->count; node++)
        renumbered[node_ids_find(table, sorted[node])] = node;
    for (int64_t at = 0; at < edges->count; at++) {
        edges->rows[at] = renumbered[edges->rows[at]];
        edges->columns[at] = renumbered[edges->columns[at]];
    }
    return ids;
}

int32_t node_ids_position(const array *ids, int64_t id)
{
    const int64_t *all = ids->data;
    const int64_t *found = bsearch(&id, all, (size_t)ids->count, sizeof id, compare_ids);
    return found ? (int32_t)(found - all) : -1;
}
