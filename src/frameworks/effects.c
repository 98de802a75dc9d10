#include "frameworks/effects.h"

#include "apc/slices.h"
#include "apc/specialise.h"
#include "infer/types.h"
#include "infer/waist.h"

typedef struct {
    term_vector used, written, sized_by;
    term_vector own; /* numbers that live only inside a %repeat */
    bool is_barrier;
} finder;

static void add_each(term_vector *set, const term *variables, const term *exceptions)
{
    FOR_ITEMS (variable, variables)
        if (term_find(exceptions, variable) < 0)
            terms_add_new(set, variable);
}

static void add_used(finder *f, term *t)
{
    add_each(&f->used, waist_free_variables(t), terms_list(&f->own));
}

/* The framework defines the variables that say which slice a job does. */
static void add_work(finder *f, term *work)
{
    term *slices = term_last(work);
    term_vector given = {0};
    terms_add_all(&given, terms_list(&f->own), 0);
    for (int at = 1; slices->head == W_SLICES && at < slices->count; at++)
        if (at != SLICES_START && at != SLICES_STOP && at != SLICES_COST && at != SLICES_WIDTH)
            terms_add(&given, slices->items[at]);
    add_each(&f->used, waist_free_variables(work), terms_list(&given));
}

static void add_written(finder *f, term *targets)
{
    FOR_ITEMS (target, waist_fields(targets)) {
        terms_add_new(&f->written, target);
        add_each(&f->sized_by, waist_free_variables(target->type), term_list(NULL, 0));
    }
}

static void find(finder *f, term *statement, bool is_repeated)
{
    if (statement->head == W_DESIGN) {
        add_written(f, statement->items[DESIGN_TARGET]);
        add_used(f, statement->items[DESIGN_GUARD]);
        FOR_ITEMS_FROM (work, statement, DESIGN_WORK)
            add_work(f, work);
    } else if (statement->head == W_DEFINE) {
        add_written(f, statement->items[DEFINE_TARGET]);
        add_used(f, statement->items[DEFINE_VALUE]);
        if (is_repeated)
            terms_add_all(&f->own, waist_fields(statement->items[DEFINE_TARGET]), 0);
        f->is_barrier |= !is_repeated && statement->items[DEFINE_VALUE]->head == W_C;
    } else if (statement->head == W_REPEAT) {
        add_used(f, statement->items[1]);
        FOR_OPERANDS (step, statement->items[2])
            find(f, step, true);
    } else if (statement->head == W_ADVANCE && is_repeated) {
        add_used(f, statement);
        FOR_OPERANDS (pair, statement)
            add_written(f, term_cons(term_word(W_TUPLE), pair));
    } else {
        f->is_barrier = true;
    }
}

effects effects_of(term *statement)
{
    finder f = {0};
    find(&f, statement, false);
    return (effects){terms_list(&f.used), terms_list(&f.written), terms_list(&f.sized_by),
                     f.is_barrier};
}

bool effects_conflict(const effects *earlier, const effects *later)
{
    return earlier->is_barrier || later->is_barrier ||
           waist_mentions_any(earlier->written, later->used) ||
           waist_mentions_any(earlier->written, later->written) ||
           waist_mentions_any(earlier->written, later->sized_by) ||
           waist_mentions_any(earlier->used, later->written);
}
