/* A table keyed by the identity of terms. It cannot be listed, so no order depends on a hash. */
#ifndef DSLGEN_SEXPR_TABLE_H
#define DSLGEN_SEXPR_TABLE_H

#include "sexpr/term.h"

/* All zeros is an empty table. */
typedef struct {
    struct table_entry *entries;
    uint32_t capacity, used;
} term_table;

/* The value stored for `key`, or NULL. */
void *table_get(const term_table *table, const term *key);

/* Stores `value`, and returns it. */
void *table_put(term_table *table, const term *key, void *value);

/* Whether this is the first visit to `key`. */
bool table_visit(term_table *table, term *key);

/* A table used as a set of counters. `table_bump` returns the new count. */
int table_count(const term_table *table, const term *key);
int table_bump(term_table *table, const term *key);

#endif
