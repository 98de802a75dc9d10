#include "apc/interleave.h"

#include "apc/clone.h"
#include "apc/cost.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "apc/routine.h"
#include "apc/scatters.h"
#include "apc/slices.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* Pairs */

static term *targets_of(const term *statement)
{
    return waist_fields(statement->items[statement->head == W_NEST ? NEST_TARGET : DEFINE_TARGET]);
}

/* The binders of a loop whose first axis may be done in any order and pieces; otherwise NULL. */
static term *free_binders(engine *e, term *statement)
{
    if (statement->head == W_NEST) {
        term *over = statement->items[NEST_OVER];
        bool is_plain = statement->count == NEST_PARTITIONS + 1 && over->count > 1 &&
                        !partition_is_short(e, over->items[1]) &&
                        !waist_mentions_any(statement->items[NEST_VALUE], targets_of(statement));
        return is_plain ? over : NULL;
    }
    if (statement->head != W_DEFINE || statement->items[DEFINE_VALUE]->head != W_SCATTER)
        return NULL;
    FOR_ITEMS (part, waist_scatters(statement->items[DEFINE_VALUE]))
        if (waist_scatter_axis(part) == 0)
            return NULL;
    return statement->items[DEFINE_VALUE]->items[LOOP_OVER];
}

typedef struct {
    const term *arrays;
    term *run;    /* the index that counts the runs */
    term *length; /* of a run, once a read has shown it */
    bool strays;  /* some read may lie outside its run */
} run_finder;

/* `first` is where `place` is on the first trip of each loop inside the run. */
static void note_read(run_finder *f, facts *known, term *place, term *first)
{
    bool is_multiple = first->head == W_MUL && term_find(first, f->run) > 0;
    term *length = is_multiple ? first->items[first->items[1] == f->run ? 2 : 1] : NULL;
    if (!length || !waist_is_closed(length) || waist_reads_array(length) ||
        range_of(known, length).low < 0 || (f->length && f->length != length)) {
        f->strays = true;
        return;
    }
    f->length = length;
    term *next = waist_substitute(first, LIST(f->run), LIST(FORM(W_ADD, f->run, term_integer(1))));
    f->strays |= !prove(known, FORM(W_LE, first, place)) ||
                 !(prove(known, FORM(W_LT, place, FORM(W_ADD, first, length))) ||
                   prove(known, FORM(W_LT, place, next)));
}

/* `binders` are those of the loops around `t` within a run, innermost first. */
static void find_runs(run_finder *f, facts *known, term *t, term *binders, term_table *seen)
{
    if (!waist_mentions_any(t, f->arrays) || !table_visit(seen, t))
        return;
    f->strays |= !t->count;
    if (t->head == W_GET && term_find(f->arrays, t->items[1]) >= 0) {
        term *first = t->items[2];
        FOR_ITEMS (binder, binders)
            first = waist_substitute(first, LIST(binder->items[BINDER_INDEX]),
                                     LIST(binder->items[BINDER_FIRST]));
        note_read(f, known, t->items[2], pe_simplify(known, first));
        return;
    }
    term *over = t->head == W_NEST  ? t->items[NEST_OVER]
                 : waist_is_loop(t) ? t->items[LOOP_OVER]
                                    : NULL;
    if (over) {
        f->strays |= waist_mentions_any(over, f->arrays);
        known = facts_enter(known, over);
        FOR_OPERANDS (binder, over)
            if (binder->items[BINDER_INDEX] != f->run)
                binders = term_cons(binder, binders);
    }
    FOR_ITEMS (item, t)
        find_runs(f, known, item, binders, seen);
}

static bool share_rows(term *producer, term *consumer)
{
    FOR_ITEMS (variable, waist_free_variables(producer))
        if (type_is_array(variable->type) && type_rank(variable) > 1 &&
            waist_mentions(consumer, variable) &&
            type_shape(variable)->items[0] == type_shape(targets_of(producer)->items[0])->items[0])
            return true;
    return false;
}

/* The rows in each run of `consumer`, if it reads no others of `producer`; otherwise NULL. */
static term *run_length(facts *known, term *producer, term *consumer)
{
    const term *rows = producer->head == W_NEST ? free_binders(known->engine, producer) : NULL;
    if (!rows || rows->count != 2 || !term_is_integer(rows->items[1]->items[BINDER_FIRST], 0))
        return NULL;
    const term *over = free_binders(known->engine, consumer);
    if (!over || !term_is_integer(over->items[1]->items[BINDER_FIRST], 0) ||
        !share_rows(producer, consumer) || waist_mentions_any(producer, targets_of(consumer)))
        return NULL;
    run_finder f = {.arrays = targets_of(producer), .run = over->items[1]->items[BINDER_INDEX]};
    find_runs(&f, known, consumer, term_list(NULL, 0), &(term_table){0});
    return f.strays ? NULL : f.length;
}

static bool keep_order(term *a, term *b)
{
    return waist_mentions_any(a, targets_of(b)) || waist_mentions_any(b, targets_of(a));
}

/* The pair stands after those statements between its two that the consumer needs, and before the
   others. NULL if one of them must be between. */
static term *paired(const term *block, int first, int last)
{
    term *needed = LIST(block->items[last]), *others = term_list(NULL, 0);
    for (int at = last - 1; at > first; at--) {
        term *statement = block->items[at];
        bool is_needed = false;
        FOR_ITEMS (later, needed)
            is_needed |= keep_order(statement, later);
        if (is_needed && keep_order(statement, block->items[first]))
            return NULL;
        if (is_needed)
            needed = term_cons(statement, needed);
        else
            others = term_cons(statement, others);
    }
    term_vector statements = {0};
    terms_add_all(&statements, term_list(block->items, first), 0);
    terms_add_all(&statements, term_with(needed, needed->count - 1, block->items[first]), 0);
    terms_add(&statements, block->items[last]);
    terms_add_all(&statements, others, 0);
    terms_add_all(&statements, block, last + 1);
    return terms_list(&statements);
}

static bool is_stage(const term *statement)
{
    return statement->head == W_NEST || statement->head == W_DEFINE;
}

term *interleave_pairs(facts *known, term *block)
{
    for (int first = 1; first < block->count; first++) {
        term *producer = block->items[first];
        if (producer->head == W_REPEAT)
            block = term_with(block, first,
                              term_with(producer, 2, interleave_pairs(known, producer->items[2])));
        for (int last = first + 1; last < block->count && is_stage(block->items[last]); last++) {
            term *changed =
                run_length(known, producer, block->items[last]) ? paired(block, first, last) : NULL;
            if (changed) {
                block = changed;
                first = term_find(block, producer) + 1;
                break;
            }
        }
    }
    return block;
}

/* Designs */

/* A loop in pieces along its first axis. */
typedef struct {
    const char *name;
    slicing slice;
    term *guard, *call; /* which does the slice */
    term *cost;         /* of one trip */
} pieces;

static pieces pieces_of(facts *known, term *statement, bool is_sliced)
{
    term *over = free_binders(known->engine, statement);
    if (statement->head == W_NEST) {
        cloner c = clone_start(known, statement);
        slicing s = slices_of_binder(c.known, over->items[1]);
        if (is_sliced)
            clone_remark_slices(&c, REMARK_SLICED, 0);
        return (pieces){c.name, s, c.guard,
                        clone_slice(&c, s.known, term_last(statement), 0, s.first, s.end),
                        cost_of_step(c.known, statement, 0)};
    }
    term *loop = statement->items[DEFINE_VALUE];
    if (is_sliced)
        REMARK(known->engine, SLICED_PARTS, loop);
    slicing s = slices_of_binder(known, over->items[1]);
    return (pieces){targets_of(statement)->items[0]->text, s, term_integer(1),
                    scatters_slice(&s, statement->items[DEFINE_TARGET], loop),
                    term_float(SCATTERS_RUN_COST, W_F64)};
}

static term *piece(const pieces *p, term *first, term *end)
{
    return waist_substitute(p->call, LIST(p->slice.first, p->slice.end), LIST(first, end));
}

/* How many rows each run finds for itself. None, if too few runs would hold back the threads. */
static term *own_rows(facts *known, const pieces *rows, const pieces *runs, term *length)
{
    term *fewest = term_integer(backchain_number(known->engine, "fewest-interleaved"));
    term *is_worth =
        waist_all(LIST(rows->guard, runs->guard, FORM(W_LE, fewest, runs->slice.stop)));
    return pe_simplify(known, FORM(W_IF, is_worth, length, term_integer(0)));
}

static term *first_row(facts *known, const pieces *rows, term *run, term *length)
{
    return pe_simplify(known, FORM(W_MIN, FORM(W_MUL, run, length), rows->slice.stop));
}

static term *design_for_rest(const pieces *rows, const term *producer, term *start)
{
    slicing s = rows->slice;
    s.start = start;
    term *kind = term_last(producer)->items[PARTITION_KIND];
    term *work = slices_are_wanted(producer)
                     ? FORM(W_WORK, kind, rows->call, slices_constraint(&s, rows->cost))
                     : FORM(W_WORK, kind, piece(rows, start, s.stop));
    return FORM(W_DESIGN, producer->items[NEST_TARGET],
                FORM(W_AND, rows->guard, FORM(W_LT, start, s.stop)), work);
}

static term *new_index(const char *name, const term *like)
{
    term *index = term_variable(name, VARIABLE_INDEX, term_word(W_I64));
    index->notes->bounds = like->notes->bounds;
    return index;
}

/* The call that does the runs of a slice, or all of them. */
static term *runs_call(facts *known, const pieces *rows, const pieces *runs, term *length,
                       bool is_sliced)
{
    const slicing *s = &runs->slice;
    term *own = term_variable("rows-in-run", VARIABLE_VALUE, term_word(W_I64));
    own->notes->bounds = range_as_bounds(range_of(known, length), W_I64);
    term *run = new_index("run", s->first);
    term *next = FORM(W_ADD, run, term_integer(1));
    term *first = new_index("first_row", rows->slice.first);
    term *end = new_index("end_row", rows->slice.first);
    term *loop = routine_loops(
        FORM(W_OVER, is_sliced ? LIST(run, s->first, s->end) : LIST(run, s->start, s->stop)),
        FORM(W_DO, FORM(W_DEFINE, first, first_row(known, rows, run, own)),
             FORM(W_DEFINE, end, first_row(known, rows, next, own)),
             FORM(W_WHEN, FORM(W_LT, first, end), piece(rows, first, end)),
             piece(runs, run, next)));
    return routine_call(
        is_sliced ? s->known : known, text_format("%s runs", runs->name),
        text_format("%s: each run follows its own rows of %s, while their data are in the cache.",
                    runs->name, rows->name),
        NULL, FORM(W_DO, FORM(W_DEFINE, own, length), loop));
}

term *interleave_design(facts *known, term *producer, term *consumer)
{
    term *length = run_length(known, producer, consumer);
    if (!length)
        return NULL;
    REMARK(known->engine, INTERLEAVED, producer->items[NEST_TARGET],
           targets_of(consumer)->items[0]);
    bool is_sliced = slices_are_wanted(producer);
    pieces rows = pieces_of(known, producer, is_sliced);
    pieces runs = pieces_of(known, consumer, is_sliced);
    length = own_rows(known, &rows, &runs, length);
    term *call = runs_call(facts_assume(known, runs.guard), &rows, &runs, length, is_sliced);
    term *cost =
        FORM(W_ADD, runs.cost, FORM(W_MUL, rows.cost, FORM(W_CONVERT, term_word(W_F64), length)));
    term *kind = term_symbol("rows");
    term_vector targets = {0};
    terms_add_all(&targets, targets_of(consumer), 0);
    terms_add_all(&targets, targets_of(producer), 0);
    return LIST(design_for_rest(&rows, producer, first_row(known, &rows, runs.slice.stop, length)),
                FORM(W_DESIGN, terms_form(W_TUPLE, &targets), runs.guard,
                     is_sliced ? FORM(W_WORK, kind, call, slices_constraint(&runs.slice, cost))
                               : FORM(W_WORK, kind, call)));
}
