#include "apc/tables.h"

#include "apc/cost.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct tabulator tabulator;

struct tabulator {
    facts *known;
    term *(*change)(void *tabulator, term *value);
    term *index;            /* of every table, so that equal tables are one term */
    term_table tables;      /* by their loops */
    term_vector statements; /* of the block, so far */

    /* Of the stage in hand */
    const term *over;
    const char *name;
    int count; /* of its tables */
    term_table keys, done;
};

/* A constant if it can be, or else a new stage. */
static term *table_of(tabulator *tb, term *length, term *value, remark_kind purpose)
{
    term *loop = pe_simplify(
        tb->known, FORM(W_COLLECT, FORM(W_OVER, LIST(tb->index, term_integer(0), length)), value));
    term *table = table_get(&tb->tables, loop);
    if (table)
        return table;
    const char *name =
        text_format("%s-%s", tb->name, purpose == REMARK_OF_VALUES ? "table" : "columns");
    if (tb->count++)
        name = text_format("%s-%d", name, tb->count);
    if (!waist_free_variables(loop)->count)
        table = pe_tabulate(tb->known, loop, backchain_number(tb->known->engine, "largest-table"));
    if (table) {
        table->label = name;
        REMARK_AS(tb->known->engine, purpose, table);
        return table_put(&tb->tables, loop, table);
    }
    range r = range_of(tb->known, loop);
    word type = type_number(value) == W_I64 ? range_narrowest(r, 8) : type_number(value);
    table = term_variable(name, VARIABLE_VALUE, type_array(term_word(type), LIST(length)));
    table->notes->bounds = range_as_bounds(r, type_number(value));
    terms_add(&tb->statements, FORM(W_DEFINE, table, loop));
    REMARK_AS(tb->known->engine, purpose, table);
    return table_put(&tb->tables, loop, table);
}

static term *tabulate_block(tabulator outer, term *block)
{
    tabulator tb = {.known = outer.known, .change = outer.change, .index = outer.index};
    FOR_OPERANDS (statement, block) {
        term *loop = statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : statement;
        if (statement->head == W_REPEAT) {
            statement = term_with(statement, 2, tabulate_block(tb, statement->items[2]));
        } else if (loop->head == W_COLLECT) {
            tb.over = loop->items[LOOP_OVER];
            tb.name = waist_fields(statement->items[DEFINE_TARGET])->items[0]->text;
            tb.count = 0;
            tb.keys = tb.done = (term_table){0};
            loop = term_with(loop, COLLECT_VALUE, tb.change(&tb, loop->items[COLLECT_VALUE]));
            statement = term_with(statement, DEFINE_VALUE, loop);
        }
        terms_add(&tb.statements, statement);
    }
    return terms_form(W_DO, &tb.statements);
}

static term *tabulate(facts *known, term *block, term *(*change)(void *, term *))
{
    term *index = waist_over(LIST(term_integer(0)))->items[1]->items[BINDER_INDEX];
    return tabulate_block((tabulator){.known = known, .change = change, .index = index}, block);
}

/* A read may lean on its loop's having a trip, so it cannot move out of the loop. */
static bool is_fixed(term *t)
{
    return waist_is_closed(t) && !waist_reads_array(t);
}

/* Tables of values */

static term *replaced(term *t, term *old, term *new)
{
    return waist_replace(t, LIST(old), LIST(new));
}

/* How many values an integer may have; 0 if they are too many for a table. */
static int64_t entries_for(const tabulator *tb, term *t)
{
    enum { MOST = 1 << 16 };
    range r = type_number(t) == W_I64 ? range_of(tb->known, t) : range_of_type(W_I64);
    return range_fits(r, W_I32) && r.high - r.low < MOST ? r.high - r.low + 1 : 0;
}

/* The innermost small integer through which all that varies reaches `t`; or false. */
static term *key_of(tabulator *tb, term *t)
{
    term *key = table_get(&tb->keys, t);
    if (key)
        return key;
    for (int at = waist_first_operand(t); at < t->count && waist_is_primitive(t); at++) {
        term *own = is_fixed(t->items[at]) ? key : key_of(tb, t->items[at]);
        key = !key || key == own ? own : match_truth(false);
    }
    if (!key || !match_is_true(key))
        key = (waist_is_primitive(t) || t->head == W_GET) && waist_reads_array(t) &&
                      entries_for(tb, t)
                  ? t
                  : match_truth(false);
    return table_put(&tb->keys, t, key);
}

/* A square does not care about the sign, which halves the table. */
static term *without_sign(tabulator *tb, term *t, term *key)
{
    term *size = FORM(W_ABS, key);
    term *even = replaced(t, FORM(W_MUL, key, key), FORM(W_MUL, size, size));
    for (word type = W_F32; type <= W_F64; type++) {
        term *real = FORM(W_CONVERT, term_word(type), key);
        term *real_size = FORM(W_CONVERT, term_word(type), size);
        even = replaced(even, FORM(W_MUL, real, real), FORM(W_MUL, real_size, real_size));
    }
    bool is_even = !waist_reads_array(replaced(even, size, tb->index));
    return is_even && range_of(tb->known, key).low < 0 ? even : t;
}

typedef struct {
    term *whole, *key;
    int64_t entries;
    term_table seen;
} choice;

/* Of the integers in `part` that would serve as the key, the one with the fewest values. */
static void choose_key(tabulator *tb, choice *best, term *part)
{
    if (!part->count || is_fixed(part) || !table_visit(&best->seen, part))
        return;
    for (int at = 1; at < part->count && key_of(tb, part) != part; at++)
        choose_key(tb, best, part->items[at]);
    int64_t entries = entries_for(tb, part);
    if (!entries || (best->key && entries >= best->entries))
        return;
    term *element = replaced(best->whole, part, tb->index);
    engine *e = tb->known->engine;
    if (!waist_reads_array(element) &&
        backchain_holds(e, QUESTION("tabulated", term_integer(cost_of_value(e, element)),
                                    term_integer(entries), term_word(type_number(element)),
                                    term_integer(tb->count)))) {
        best->key = part;
        best->entries = entries;
    }
}

/* Scaling a float is left outside, so that tables which differ only by that are one. */
static bool only_scales(term *t)
{
    return t->head >= W_ADD && t->head <= W_MUL && type_number(t) != W_I64 &&
           (is_fixed(t->items[1]) || is_fixed(t->items[2]));
}

static bool has_more_trips(const term *over, int64_t entries)
{
    FOR_ITEMS (extent, waist_binders(over, BINDER_END))
        entries = extent->kind != TERM_INTEGER ? 0 : entries / (extent->integer + !extent->integer);
    return entries == 0;
}

static term *look_up_value(tabulator *tb, term *t)
{
    enum { LEAST_COST = 4 };
    term *key = waist_is_primitive(t) && !only_scales(t) ? key_of(tb, t) : t;
    if (key == t || !match_is_true(key) ||
        cost_of_value(tb->known->engine, t) - cost_of_value(tb->known->engine, key) < LEAST_COST)
        return NULL;
    choice best = {.whole = without_sign(tb, t, key)};
    choose_key(tb, &best, best.whole);
    if (!best.key || !has_more_trips(tb->over, 2 * best.entries))
        return NULL;
    term *least = term_integer(range_of(tb->known, best.key).low);
    term *table =
        table_of(tb, term_integer(best.entries),
                 replaced(best.whole, best.key, FORM(W_ADD, tb->index, least)), REMARK_OF_VALUES);
    term *place = tb->change(tb, best.key);
    return FORM(W_GET, table, least->integer ? FORM(W_SUB, place, least) : place);
}

static term *look_up_values(void *context, term *t)
{
    tabulator *tb = context;
    term *result = t->count && !waist_is_closed(t) ? table_get(&tb->done, t) : t;
    if (result)
        return result;
    result = look_up_value(tb, t);
    return table_put(&tb->done, t,
                     result ? term_inherit(result, t) : term_map(t, look_up_values, tb));
}

term *tables_of_values(facts *known, term *block)
{
    return tabulate(known, block, look_up_values);
}

/* Tables of columns */

/* The binder of the last long axis, if another comes before it. */
static const term *column_binder(const tabulator *tb)
{
    const term *binder = NULL;
    int long_axes = 0;
    FOR_OPERANDS (each, tb->over)
        if (!partition_is_short(tb->known->engine, each)) {
            binder = each;
            long_axes++;
        }
    return long_axes > 1 ? binder : NULL;
}

/* The work that no vector does cheaply and no partition removes; negative if `t` holds a choice
   that a partition may settle. */
static int64_t slow_work(tabulator *tb, term *t, term_table *seen)
{
    if (is_fixed(t) || !t->count || !table_visit(seen, t))
        return 0;
    bool divides = (t->head == W_DIV || t->head == W_MOD) && t->items[2]->kind != TERM_INTEGER;
    int64_t work = 0;
    FOR_OPERANDS (operand, t) {
        int64_t more = slow_work(tb, operand, seen);
        if (more < 0 || (t->head == W_IF && operand == t->items[1] &&
                         !slow_work(tb, operand, &(term_table){0})))
            return -1;
        work += more;
    }
    term *cost = divides || t->head == W_MATH
                     ? backchain_which(tb->known->engine, QUESTION("cost", t->items[0]))
                     : NULL;
    return work + (cost ? cost->integer : 0);
}

static term *look_up_columns(void *context, term *t)
{
    tabulator *tb = context;
    const term *binder = t->count ? column_binder(tb) : NULL;
    term *column = binder ? binder->items[BINDER_INDEX] : NULL;
    term *result = binder && waist_mentions(t, column) ? table_get(&tb->done, t) : t;
    if (result)
        return result;
    bool is_of_column = waist_is_primitive(t) && is_fixed(replaced(t, column, term_integer(0)));
    int64_t work = is_of_column ? slow_work(tb, t, &(term_table){0}) : 0;
    bool is_condition = t->head >= W_EQ && t->head <= W_NOT;
    if (work < 0)
        result = t;
    else if (work && !is_condition &&
             backchain_holds(tb->known->engine, QUESTION("tabulated-by-column", term_integer(work),
                                                         term_integer(tb->count))))
        result =
            FORM(W_GET,
                 table_of(tb, binder->items[BINDER_END],
                          waist_substitute(t, LIST(column), LIST(tb->index)), REMARK_OF_COLUMNS),
                 column);
    else
        result = term_map(t, look_up_columns, tb);
    return table_put(&tb->done, t, result);
}

term *tables_of_columns(facts *known, term *block)
{
    return tabulate(known, block, look_up_columns);
}
