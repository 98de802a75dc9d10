#include "eval/sorted.h"

#include <stdlib.h>

typedef struct {
    const array *keys;
    int64_t run, row;
} item;

static int sign_of(int64_t x, int64_t y)
{
    return (x > y) - (x < y);
}

static int compare_items(const void *first, const void *second)
{
    const item *a = first, *b = second;
    const array *keys = a->keys;
    int64_t columns = keys->rank > 1 ? keys->extents[1] : 1;
    int sign = sign_of(a->run, b->run);
    for (int64_t c = 0; c < columns && !sign; c++)
        sign = sign_of(array_get(keys, a->row * columns + c).integer,
                       array_get(keys, b->row * columns + c).integer);
    return sign ? sign : sign_of(a->row, b->row);
}

array *sorted_rows(const array *keys, int64_t length)
{
    array *order = array_new(W_I64, 1, keys->extents);
    item *items = array_new(W_U8, 2, (int64_t[]){order->count, sizeof(item)})->data;
    for (int64_t row = 0; row < order->count; row++)
        items[row] = (item){keys, length > 0 ? row / length : 0, row};
    if (order->count)
        qsort(items, (size_t)order->count, sizeof *items, compare_items);
    for (int64_t at = 0; at < order->count; at++)
        array_set(order, at, (scalar){.integer = items[at].row});
    return order;
}
