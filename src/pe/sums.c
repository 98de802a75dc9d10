#include "pe/sums.h"

#include "infer/types.h"
#include "sexpr/table.h"

/* Weights stay far from 64 bits, so that their products and negations are exact. */
enum { LARGEST_WEIGHT = 1 << 30 };

typedef struct {
    int64_t weight;
    term *value;
} part;

typedef VECTOR(part) part_vector;

typedef struct {
    term_table uses, done;
} regrouper;

static term *regroup(void *context, term *t);

static void count_uses(regrouper *r, term *t)
{
    if (table_bump(&r->uses, t) == 1)
        FOR_ITEMS (item, t)
            count_uses(r, item);
}

static int64_t magnitude(int64_t weight)
{
    return weight < 0 ? -weight : weight;
}

static bool scales(const term *t, int64_t weight)
{
    const term *factor = t->head == W_MUL ? t->items[1] : t;
    return t->head == W_MUL && factor->kind == TERM_INTEGER && factor->integer > -LARGEST_WEIGHT &&
           factor->integer < LARGEST_WEIGHT && magnitude(factor->integer * weight) < LARGEST_WEIGHT;
}

static void add_parts(regrouper *r, part_vector *parts, term *t, int64_t weight, bool is_root)
{
    bool is_private = is_root || (table_count(&r->uses, t) == 1 && !t->label);
    if (is_private && (t->head == W_ADD || t->head == W_SUB)) {
        add_parts(r, parts, t->items[1], weight, false);
        add_parts(r, parts, t->items[2], t->head == W_ADD ? weight : -weight, false);
    } else if (t->head == W_NEG && !t->label) {
        add_parts(r, parts, t->items[1], -weight, false);
    } else if (scales(t, weight) && !t->label && t->items[2]->head != W_ADD &&
               t->items[2]->head != W_SUB) {
        add_parts(r, parts, t->items[2], weight * t->items[1]->integer, false);
    } else {
        part made = {weight, regroup(r, t)};
        PUSH(*parts, made);
    }
}

/* The positive parts first, so that nothing is negated if that can be helped. */
static term *signed_sum(const part_vector *parts)
{
    term *sum = NULL;
    for (int i = 0; i < parts->count; i++)
        if (parts->items[i].weight > 0)
            sum = sum ? FORM(W_ADD, sum, parts->items[i].value) : parts->items[i].value;
    for (int i = 0; i < parts->count; i++)
        if (parts->items[i].weight < 0)
            sum =
                sum ? FORM(W_SUB, sum, parts->items[i].value) : FORM(W_NEG, parts->items[i].value);
    return sum ? sum : term_integer(0);
}

/* Takes every part whose weight has this magnitude out of `parts`, and gives them as one. */
static part take_group(part_vector *parts, int64_t size)
{
    part_vector members = {0};
    int64_t sign = -1;
    for (int i = 0; i < parts->count; i++) {
        if (magnitude(parts->items[i].weight) == size) {
            sign = parts->items[i].weight > 0 ? 1 : sign;
            PUSH(members, parts->items[i]);
            parts->items[i].weight = 0;
        }
    }
    for (int i = 0; i < members.count; i++)
        members.items[i].weight *= sign;
    return (part){sign, FORM(W_MUL, term_integer(size), signed_sum(&members))};
}

static term *regroup_sum(regrouper *r, term *t)
{
    part_vector parts = {0};
    add_parts(r, &parts, t, 1, true);
    part_vector groups = {0};
    for (int i = 0; i < parts.count; i++)
        if (magnitude(parts.items[i].weight) == 1 && parts.items[i].value->kind != TERM_INTEGER)
            PUSH(groups, parts.items[i]);
    for (int i = 0; i < parts.count; i++) {
        if (magnitude(parts.items[i].weight) > 1) {
            part group = take_group(&parts, magnitude(parts.items[i].weight));
            PUSH(groups, group);
        }
    }
    for (int i = 0; i < parts.count; i++)
        if (magnitude(parts.items[i].weight) == 1 && parts.items[i].value->kind == TERM_INTEGER)
            PUSH(groups, parts.items[i]);
    return term_inherit(signed_sum(&groups), t);
}

static term *regroup(void *context, term *t)
{
    regrouper *r = context;
    term *result = !t->count || t->head == W_GET || t->head == W_OVER || t->head == W_FN
                       ? t
                       : table_get(&r->done, t);
    if (result)
        return result;
    bool is_sum = (t->head == W_ADD || t->head == W_SUB) && type_number(t) == W_I64;
    return table_put(&r->done, t, is_sum ? regroup_sum(r, t) : term_map(t, regroup, r));
}

term *sums_regroup(term *t)
{
    regrouper r = {0};
    count_uses(&r, t);
    return regroup(&r, t);
}
