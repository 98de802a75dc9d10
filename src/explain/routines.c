#include "apc/routine.h"
#include "explain/reading.h"
#include "infer/types.h"
#include "infer/waist.h"

/* The C functions, which have their routines' comments */

static void index_functions(term_table *functions, term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return;
    if (t->head != W_C_FUNCTION) {
        FOR_ITEMS (item, t)
            index_functions(functions, item, seen);
        return;
    }
    const term *comment = t->items[1]->items[1];
    term_vector *names = table_get(functions, comment);
    terms_add(names ? names : table_put(functions, comment, NEW(term_vector)), t->items[3]);
}

term_table *design_index_functions(const term *c_syntax)
{
    term_table *functions = NEW(term_table);
    index_functions(functions, c_syntax->plain, &(term_table){0});
    return functions;
}

static const term *claim_name(design_reader *r, const term *routine)
{
    term_vector *names = table_get(r->functions, routine->items[ROUTINE_COMMENT]);
    const char *prefix = text_format("%s_", r->kernel->function);
    for (int at = 0; names && at < names->count; at++) {
        const term *name = names->items[at];
        if (name && text_starts_with(name->text, prefix)) {
            names->items[at] = NULL;
            return name;
        }
    }
    return NULL;
}

/* Lanes */

/* The word after a vector operation's name is the type of its lanes; for a store, of memory.
   The second branch of a test is for arrays that are too narrow, and does not count. */
static void find_lanes(term *t, bool *found, term_table *seen)
{
    if (t->count < 2 || !table_visit(seen, t))
        return;
    const term *name = t->items[0];
    if (!t->head && name->kind == TERM_SYMBOL && name->text[0] == 'v' &&
        !text_starts_with(name->text, "vstore") && element_is_type(t->items[1]->word))
        found[t->items[1]->word] = true;
    FOR_ITEMS (item, t->head == W_WHEN ? LIST(t->items[2]) : t)
        find_lanes(item, found, seen);
}

static const char *lanes_of(term *body)
{
    bool found[W_F64 + 1] = {0};
    find_lanes(body, found, &(term_table){0});
    text_buffer text = {0};
    for (word lane = W_BOOL; lane <= W_F64; lane++)
        if (found[lane])
            text_add_format(&text, "%s%s", text.length ? " " : "", element_name(lane));
    return text_of(&text);
}

/* One that depends on nothing is a constant. */
static bool has_lanes(term *t, const source_position *where, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return false;
    if (t->head == W_LANES && waist_free_variables(t)->count && t->origin == where)
        return true;
    FOR_ITEMS (item, t)
        if (has_lanes(item, where, seen))
            return true;
    return false;
}

bool design_has_lanes(const term *routine, const source_position *where)
{
    return has_lanes(routine->items[ROUTINE_BODY], where, &(term_table){0});
}

/* Routines */

static design_routine routine_called(const design_reader *r, term *routine, const char *name)
{
    bool has_vectors = routine_instruction_set(r->engine, routine) != NULL;
    return (design_routine){.name = name,
                            .target = has_vectors ? routine->items[ROUTINE_TARGET]->text
                                      : routine_is_on_device(routine) ? "gpu"
                                                                      : "scalar",
                            .comment = routine->items[ROUTINE_COMMENT]->text,
                            .lanes = has_vectors ? lanes_of(routine->items[ROUTINE_BODY]) : "",
                            .routine = routine};
}

/* In the order of the C, where a function follows those that it calls. */
static void add_routines(design_reader *r, term *t, term_table *seen, design_routines *all)
{
    if (!t->count || !table_visit(seen, t))
        return;
    FOR_ITEMS (item, t)
        add_routines(r, item, seen, all);
    const term *name = t->head == W_ROUTINE ? claim_name(r, t) : NULL;
    if (name)
        PUSH(*all, routine_called(r, t, name->text));
}

design_routines design_routines_of(design_reader *r, term *statement)
{
    design_routines all = {0};
    add_routines(r, statement, &(term_table){0}, &all);
    return all;
}
