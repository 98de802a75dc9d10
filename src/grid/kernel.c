#include "grid/kernel.h"

#include "apc/layout.h"
#include "apc/routine.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

/* Variables */

static term *bounded_index(const char *name, word type, int64_t low, int64_t high)
{
    term *index = term_variable(name, VARIABLE_INDEX, term_word(type));
    index->notes->bounds = LIST(term_integer(low), term_integer(high));
    return index;
}

term *kernel_small(const char *name, int64_t low, int64_t high)
{
    return bounded_index(name, W_I32, low, high);
}

term *kernel_index(const char *name)
{
    return bounded_index(name, W_I64, 0, LARGEST_EXTENT);
}

term *kernel_register(const char *name, word type, term *bounds)
{
    term *variable = term_variable(name, VARIABLE_PARAMETER, term_word(type));
    variable->notes->pinned = true;
    variable->notes->bounds = bounds;
    return variable;
}

term *kernel_tile(const char *name, word type, int64_t length, term *bounds)
{
    term *tile = term_variable(name, VARIABLE_VALUE,
                               type_array(term_word(type), LIST(term_integer(length))));
    tile->notes->is_shared = true;
    tile->notes->bounds = bounds;
    return tile;
}

/* Values */

term *kernel_clone(facts *known, term *value)
{
    engine *e = known->engine;
    value = pe_simplify(known, value);
    e->facts = known;
    return rewrite_bottom_up(e, phase_rules(e, term_symbol("clone")), value);
}

term *kernel_held(facts *known, term_vector *statements, const char *name, term *t)
{
    if (!t->count)
        return t;
    range r = range_of(known, t);
    word type = type_number(t) == W_I64 && range_fits(r, W_I32) ? W_I32 : type_number(t);
    term *variable = term_variable(name, VARIABLE_PARAMETER, term_word(type));
    variable->notes->bounds = range_as_bounds(r, type_number(t));
    terms_add(statements, FORM(W_DEFINE, variable, layout_loads(known, t)));
    return variable;
}

term *kernel_within(term *over, const span *rows)
{
    if (!rows)
        return over;
    term *index = over->items[rows->axis + 1]->items[BINDER_INDEX];
    return term_with(over, rows->axis + 1, LIST(index, rows->first, rows->end));
}

term *kernel_from(term *first, term *offset)
{
    return term_is_integer(first, 0) ? offset : FORM(W_ADD, first, offset);
}

term *kernel_trips_of(const term *binder)
{
    term *first = binder->items[BINDER_FIRST], *end = binder->items[BINDER_END];
    return term_is_integer(first, 0) ? end : FORM(W_SUB, end, first);
}

term *kernel_trips(const term *binders)
{
    term *trips = term_integer(1);
    FOR_ITEMS (binder, binders)
        trips = FORM(W_MUL, trips, kernel_trips_of(binder));
    return trips;
}

term *kernel_parts(term *count, int64_t size)
{
    return FORM(W_DIV, FORM(W_ADD, count, term_integer(size - 1)), term_integer(size));
}

bool kernel_is_known_on_host(term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (type_is_array(variable->type) ||
            !(waist_is_closed(variable) || variable->notes->is_of_rank))
            return false;
    return true;
}

const char *kernel_stage_name(term *target)
{
    return waist_fields(target)->items[0]->text;
}

/* Prefaces */

void preface_assume(preface *p, term *condition)
{
    terms_add(&p->conditions, condition);
    p->known = facts_assume(p->known, condition);
}

term *preface_define(preface *p, term *variable, term *value)
{
    terms_add(&p->definitions,
              FORM(W_DEFINE, variable, value->head == W_C ? value : pe_simplify(p->known, value)));
    return variable;
}

static void assume_within(preface *p, term *const *binder)
{
    preface_assume(p, FORM(W_AND, FORM(W_LE, binder[BINDER_FIRST], binder[BINDER_INDEX]),
                           FORM(W_LT, binder[BINDER_INDEX], binder[BINDER_END])));
}

void preface_unflatten(preface *p, term *number, const term *binders)
{
    for (int at = binders->count - 1; at >= 0; at--) {
        const term *binder = binders->items[at];
        term *digit = at ? FORM(W_MOD, number, kernel_trips_of(binder)) : number;
        preface_define(p, binder->items[BINDER_INDEX],
                       kernel_from(binder->items[BINDER_FIRST], digit));
        number = FORM(W_DIV, number, kernel_trips_of(binder));
    }
    FOR_ITEMS (binder, binders)
        assume_within(p, binder->items);
}

/* Backwards, since a definition may be needed only by a later one. */
term *preface_before(const preface *p, term *statement)
{
    term *kept = LIST(statement);
    for (int at = p->definitions.count - 1; at >= 0; at--)
        if (waist_mentions(kept, p->definitions.items[at]->items[DEFINE_TARGET]))
            kept = term_cons(p->definitions.items[at], kept);
    term_vector conditions = {0};
    FOR_ITEMS (condition, terms_list(&p->conditions)) {
        bool is_about_kept = true;
        FOR_ITEMS (variable, waist_free_variables(condition))
            is_about_kept &= waist_mentions(kept, variable);
        if (is_about_kept)
            terms_add(&conditions, condition);
    }
    term *given = FORM(W_GIVEN, waist_all(terms_list(&conditions)), statement);
    return term_cons(term_word(W_DO), term_with(kept, kept->count - 1, given));
}

/* Kernels */

kernel kernel_start(facts *known)
{
    engine *e = known->engine;
    term *one = term_integer(1);
    kernel k = {.head = {.known = known},
                .threads = backchain_number(e, "threads-in-block"),
                .origin = term_variable("first_block", VARIABLE_VALUE, term_symbol("origin")),
                .counts = {one, one, one}};
    k.thread = preface_define(&k.head, kernel_small("thread", 0, k.threads - 1),
                              engine_call(e, term_symbol("thread-number"), term_list(NULL, 0)));
    return k;
}

static term *block_number(kernel *k, grid_direction direction, term *count)
{
    k->counts[direction] = pe_simplify(k->head.known, count);
    if (term_is_integer(k->counts[direction], 1))
        return term_integer(0);
    return CALL(k->head.known->engine, "block-number", term_integer(direction), k->origin);
}

term *kernel_block(kernel *k, grid_direction direction, term *count)
{
    term *number = block_number(k, direction, count);
    if (!number->count)
        return number;
    return preface_define(&k->head, kernel_index(text_format("block_%c", 'x' + direction)), number);
}

void kernel_spread(kernel *k, grid_direction direction, const term *binders)
{
    term *count = kernel_trips(binders);
    bool is_index =
        binders->count == 1 && term_is_integer(binders->items[0]->items[BINDER_FIRST], 0);
    term *number = is_index ? block_number(k, direction, count) : kernel_block(k, direction, count);
    preface_unflatten(&k->head, number, binders);
}

void kernel_spread_all(kernel *k, const term *binders)
{
    int left = binders->count;
    for (grid_direction direction = GRID_X; direction < GRID_DIRECTIONS && left; direction++) {
        int taken = direction == GRID_Z ? left : 1;
        left -= taken;
        kernel_spread(k, direction, term_list(binders->items + left, taken));
    }
}

term *kernel_share(kernel *k, term *tile)
{
    terms_add(&k->shared, tile);
    terms_add(&k->declarations,
              CALL(k->head.known->engine, "shared-array", tile, type_shape(tile)->items[0]));
    return tile;
}

term *kernel_barrier(const kernel *k)
{
    return engine_call(k->head.known->engine, term_symbol("barrier"), term_list(NULL, 0));
}

int64_t kernel_levels(const kernel *k)
{
    int64_t levels = 0;
    while ((int64_t)1 << levels < k->threads)
        levels++;
    return levels;
}

term *kernel_by_turns(const kernel *k, term *index, term *count, term *body)
{
    if (count->kind != TERM_INTEGER || count->integer > k->threads)
        return FORM(W_FOR, FORM(W_OVER, LIST(index, k->thread, count)), term_integer(k->threads),
                    body);
    term *test = pe_simplify(k->head.known, FORM(W_LT, k->thread, count));
    return routine_when(test,
                        FORM(W_GIVEN, test, waist_substitute(body, LIST(index), LIST(k->thread))));
}

term *kernel_launch(const kernel *k, term *target, const char *part, const char *comment,
                    term *body)
{
    term_vector statements = {0};
    terms_add_all(&statements, terms_list(&k->declarations), 0);
    terms_add(&statements, preface_before(&k->head, body));
    body = terms_form(W_DO, &statements);

    term_vector own = k->shared;
    terms_add(&own, k->origin);
    term *arguments = routine_captured(LIST(terms_form(W_BIND, &own), body));
    const char *name = kernel_stage_name(target);
    term *routine = routine_of(
        k->head.known, text_format("%s %s", name, part), text_format("%s: %s", name, comment),
        term_cons(term_word(W_GRID), waist_fields(target)), term_cons(k->origin, arguments), body);
    term *counts = term_cons(term_word(W_LIST), term_list(k->counts, GRID_DIRECTIONS));
    return term_cons(term_word(W_LAUNCH), term_cons(routine, term_cons(counts, arguments)));
}
