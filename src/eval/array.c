#include "eval/array.h"

array *array_shaped(word type, int rank, const int64_t *extents)
{
    array *a = NEW(array);
    *a = (array){.type = type, .rank = rank, .count = 1};
    for (int axis = 0; axis < rank; axis++) {
        a->extents[axis] = extents[axis];
        if (extents[axis] == 0)
            a->count = 0;
    }
    for (int axis = 0; axis < rank && a->count; axis++) {
        if (extents[axis] < 0 || extents[axis] > LARGEST_EXTENT / a->count)
            diag_fail(NULL, "an array is too large for memory");
        a->count *= extents[axis];
    }
    return a;
}

array *array_new(word type, int rank, const int64_t *extents)
{
    array *a = array_shaped(type, rank, extents);
    a->data = memory_allocate_bytes(array_bytes(a));
    return a;
}

array *array_with_rows(const array *a, int64_t rows)
{
    array like = *a;
    like.extents[0] = rows;
    array *made = (a->region ? array_shaped : array_new)(like.type, like.rank, like.extents);
    made->region = a->region;
    return made;
}

size_t array_bytes(const array *a)
{
    return (size_t)a->count * (size_t)(element_bits(a->type) / 8);
}

scalar array_get(const array *a, int64_t position)
{
    switch (a->type) {
    case W_I8: return (scalar){.integer = ((const int8_t *)a->data)[position]};
    case W_U16: return (scalar){.integer = ((const uint16_t *)a->data)[position]};
    case W_I16: return (scalar){.integer = ((const int16_t *)a->data)[position]};
    case W_U32: return (scalar){.integer = ((const uint32_t *)a->data)[position]};
    case W_I32: return (scalar){.integer = ((const int32_t *)a->data)[position]};
    case W_I64: return (scalar){.integer = ((const int64_t *)a->data)[position]};
    case W_F32: return (scalar){.real = ((const float *)a->data)[position]};
    case W_F64: return (scalar){.real = ((const double *)a->data)[position]};
    default: return (scalar){.integer = ((const uint8_t *)a->data)[position]};
    }
}

void array_set(array *a, int64_t position, scalar value)
{
    switch (a->type) {
    case W_U16:
    case W_I16: ((uint16_t *)a->data)[position] = (uint16_t)value.integer; break;
    case W_U32:
    case W_I32: ((uint32_t *)a->data)[position] = (uint32_t)value.integer; break;
    case W_I64: ((int64_t *)a->data)[position] = value.integer; break;
    case W_F32: ((float *)a->data)[position] = (float)value.real; break;
    case W_F64: ((double *)a->data)[position] = value.real; break;
    default: ((uint8_t *)a->data)[position] = (uint8_t)value.integer; break;
    }
}

void array_set_doubt(array *a, int64_t position, const doubt *d)
{
    if (!a->doubts)
        a->doubts = memory_allocate_bytes((size_t)a->count * sizeof(doubt));
    a->doubts[position] = d ? *d : (doubt){0};
}
