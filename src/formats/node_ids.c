#include "formats/node_ids.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_BITS = 6, FIRST_LARGE_ID = 1 << 24 };

struct id_slot {
    int64_t id;
    int32_t place; /* its number plus 1; 0 in a free slot */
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
    while (table->slots[at].place && table->slots[at].id != id)
        at = (at + 1) & (slot_count(table) - 1);
    return &table->slots[at];
}

static int32_t *large_place(id_table *table, int64_t id)
{
    if (2 * (uint64_t)table->large_count >= slot_count(table)) {
        id_table old = *table;
        table->bits = old.slots ? old.bits + 1 : FIRST_BITS;
        table->slots = memory_allocate_bytes(sizeof *table->slots << table->bits);
        for (uint64_t at = 0; at < slot_count(&old); at++)
            if (old.slots[at].place)
                *slot_of(table, old.slots[at].id) = old.slots[at];
    }
    struct id_slot *slot = slot_of(table, id);
    table->large_count += !slot->place;
    slot->id = id;
    return &slot->place;
}

static int32_t *small_place(id_table *table, int64_t id)
{
    if (id >= table->small_count) {
        int64_t count = 2 * id < FIRST_LARGE_ID ? 2 * id + 1 : FIRST_LARGE_ID;
        int32_t *room = memory_allocate_bytes((size_t)count * sizeof *room);
        if (table->small)
            memcpy(room, table->small, (size_t)table->small_count * sizeof *room);
        table->small = room;
        table->small_count = count;
    }
    return &table->small[id];
}

int32_t node_ids_find(const id_table *table, int64_t id)
{
    return (id < table->small_count ? table->small[id]
            : table->slots          ? slot_of(table, id)->place
                                    : 0) -
           1;
}

int32_t node_ids_add(id_table *table, int64_t id)
{
    int32_t *place = id < FIRST_LARGE_ID ? small_place(table, id) : large_place(table, id);
    if (!*place && table->count < INT32_MAX)
        *place = (int32_t)++table->count;
    return *place - 1;
}

static int compare_ids(const void *a, const void *b)
{
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

array *node_ids_in_order(const id_table *table, entry_list *edges)
{
    array *ids = array_new(W_I64, 1, &table->count);
    int64_t *sorted = ids->data, *next = sorted;
    for (int64_t id = 0; id < table->small_count; id++)
        if (table->small[id])
            *next++ = id;
    for (uint64_t at = 0; at < slot_count(table); at++)
        if (table->slots[at].place)
            *next++ = table->slots[at].id;
    qsort(next - table->large_count, (size_t)table->large_count, sizeof *sorted, compare_ids);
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
