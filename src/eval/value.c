#include "eval/value.h"

#include "eval/regroup.h"
#include "infer/types.h"

value value_kept(value v)
{
    return v.doubt ? value_held(v, memory_allocate_bytes(sizeof(doubt))) : v;
}

value value_of(const doubt *d)
{
    return (value){.number = d->number, .doubt = doubt_matters(d) ? d : NULL};
}

doubt value_doubt(value v)
{
    return v.doubt ? *v.doubt : doubt_none(v.number);
}

typedef doubt change(const doubt *own, const doubt *other, word type);

static value changed_array(const array *own, const array *other, change *how)
{
    array *copy = array_new(own->type, own->rank, own->extents);
    for (int64_t at = 0; at < own->count; at++) {
        doubt x = value_doubt(value_at(own, at)), y = value_doubt(value_at(other, at));
        doubt d = how(&x, &y, own->type);
        value_store(copy, at, value_of(&d));
    }
    return (value){.array = copy};
}

/* Changes each number of `own`, given the one at the same place in `other`. */
static value changed(value own, value other, term *type, change *how)
{
    term *element = type_element(type);
    if (element->head == W_TUPLE_OF) {
        value made = {.fields = NEW_ARRAY(value, element->count - 1)};
        for (int k = 1; k < element->count; k++) {
            term *field = element->items[k];
            made.fields[k - 1] = changed(own.fields[k - 1], other.fields[k - 1],
                                         element == type ? field : term_with(type, 1, field), how);
        }
        return made;
    }
    if (type_is_array(type))
        return changed_array(own.array, other.array, how);
    doubt x = value_doubt(own), y = value_doubt(other), d = how(&x, &y, type->word);
    return value_kept(value_of(&d));
}

static doubt unknown(const doubt *own, const doubt *other, word type)
{
    (void)other;
    return doubt_unknown(own->number, type);
}

static doubt settled(const doubt *own, const doubt *other, word type)
{
    (void)other, (void)type;
    return (doubt){.number = own->number, .low = own->low, .high = own->high};
}

value value_unknown(value v, term *type)
{
    return changed(v, v, type, unknown);
}

value value_settled(value v, term *type)
{
    return changed(v, v, type, settled);
}

/* Two arrays may differ in their extents. */
value value_either(value taken, value other, term *type)
{
    return type_is_array(type) ? value_unknown(taken, type)
                               : changed(taken, other, type, regroup_either);
}
