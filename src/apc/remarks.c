#include "apc/remarks.h"

#include "infer/waist.h"

typedef struct {
    term_table by_subject;
    term *in_hand;
} notebook;

static notebook *notebook_of(engine *e)
{
    term *name = term_word(W_PROGRAM);
    if (!engine_find(e, "remarks", name))
        engine_register(e, "remarks", name, NEW(notebook));
    return engine_find(e, "remarks", name);
}

void remarks_add(engine *e, remark_kind kind, const term *subject_and_details)
{
    term_table *table = &notebook_of(e)->by_subject;
    remark made = {kind, term_rest(subject_and_details, 1)};
    FOR_ITEMS (subject, waist_fields(subject_and_details->items[0])) {
        remark_vector *earlier = table_get(table, subject->plain);
        if (!earlier)
            earlier = table_put(table, subject->plain, NEW(remark_vector));
        PUSH(*earlier, made);
    }
}

void remarks_take_in_hand(engine *e, const term *partition, term *set)
{
    if (e->keeps_history)
        notebook_of(e)->in_hand = partition ? LIST(partition->plain, set) : NULL;
}

term *remarks_in_hand(engine *e)
{
    term *subject = notebook_of(e)->in_hand;
    return subject ? subject : term_word(W_FALSE);
}

remark_vector remarks_on(engine *e, const term *subject)
{
    const remark_vector *found = table_get(&notebook_of(e)->by_subject, subject->plain);
    return found ? *found : (remark_vector){0};
}

term *remarks_latest(engine *e, remark_kind kind, const term *subject)
{
    remark_vector all = remarks_on(e, subject);
    for (int at = all.count - 1; at >= 0; at--)
        if (all.items[at].kind == kind)
            return all.items[at].details;
    return NULL;
}
