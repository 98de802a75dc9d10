#include "sexpr/table.h"

struct table_entry {
    const term *key;
    void *value;
};

static struct table_entry *find_entry(const term_table *table, const term *key)
{
    budget_spend(8);
    uint32_t at = (key->id * 0x9E3779B1U >> 7) & (table->capacity - 1);
    while (table->entries[at].key && table->entries[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return &table->entries[at];
}

static void grow(term_table *table)
{
    term_table old = *table;
    table->capacity = old.capacity ? (old.capacity < 512 ? 4 : 2) * old.capacity : 8;
    table->entries = NEW_ARRAY(struct table_entry, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find_entry(table, old.entries[i].key) = old.entries[i];
}

void *table_get(const term_table *table, const term *key)
{
    return table->capacity ? find_entry(table, key)->value : NULL;
}

void *table_put(term_table *table, const term *key, void *value)
{
    if (table->used >= table->capacity / 4 * 3)
        grow(table);
    struct table_entry *entry = find_entry(table, key);
    table->used += !entry->key;
    *entry = (struct table_entry){key, value};
    return value;
}

bool table_visit(term_table *table, term *key)
{
    return !table_get(table, key) && table_put(table, key, key);
}

int table_count(const term_table *table, const term *key)
{
    const int *count = table_get(table, key);
    return count ? *count : 0;
}

int table_bump(term_table *table, const term *key)
{
    int *count = table_get(table, key);
    if (!count)
        count = table_put(table, key, NEW(int));
    return ++*count;
}
