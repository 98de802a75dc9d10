#include "run/likely.h"

#include "infer/scalar.h"
#include "run/notation.h"
#include "sexpr/reader.h"

#include <math.h>
#include <string.h>

/* In days from 1970: years that hold TPC-H's dates, and those that have four digits. */
enum { FIRST_USUAL_DAY = 8035, USUAL_DAYS = 2557, FIRST_DAY = -719528, LAST_DAY = 2932896 };
enum { FEW_KEYS = 4, KEYS_IN_A_CHECK = 8, USUAL_WHOLE_UNITS = 50 };

bool likely_suits(const parameter *p)
{
    return p->notation != NOTATION_PLAIN || (p->record && !element_is_float(p->type));
}

/* Constants */

static bool names(const term *form, const parameter *p)
{
    const char *name = p->field ? p->field : p->name;
    if (form->kind == TERM_SYMBOL)
        return text_equal(form->text, name) || text_ends_with(form->text, text_format(".%s", name));
    return form->count == 3 && term_is_symbol(form->items[0], "field") && names(form->items[2], p);
}

/* The atoms among the form's items, and those of a conversion such as (date "1995-03-15"). */
static void add_atoms(term_vector *atoms, const term *form)
{
    FOR_OPERANDS (item, form) {
        term *atom = item->count == 2 ? item->items[1] : item;
        if (atom->kind != TERM_LIST)
            terms_add(atoms, atom);
    }
}

static void add_neighbours(term_vector *atoms, const term *form, const parameter *p)
{
    bool has_name = false;
    FOR_ITEMS_FROM (item, form, 1)
        has_name |= names(item, p);
    if (has_name)
        add_atoms(atoms, form);
    FOR_ITEMS (item, form)
        add_neighbours(atoms, item, p);
}

static term_vector neighbours_of(const parameter *p)
{
    term_vector atoms = {0};
    if (p->variable->origin && !p->unread)
        FOR_ITEMS (form, read_all(p->variable->origin->file))
            add_neighbours(&atoms, form, p);
    return atoms;
}

static bool stored_value(const parameter *p, const term *atom, int64_t *value)
{
    if (p->notation == NOTATION_DATE)
        return !term_is_number(atom) &&
               !notation_read_date(atom->text, strlen(atom->text), DATES_UNTOLD, value);
    if (!term_is_number(atom))
        return false;
    double number = atom->kind == TERM_FLOAT ? atom->real : (double)atom->integer;
    double units = rint(number * pow(10, p->scale));
    *value = fabs(units) < 1e15 ? (int64_t)units : 0;
    return fabs(units) < 1e15;
}

/* Numbers */

typedef struct {
    int64_t low, high;
} span;

static span span_allowed(const parameter *p)
{
    span all = {element_least(p->type), element_greatest(p->type)};
    if (p->notation == NOTATION_DATE)
        all = (span){FIRST_DAY, LAST_DAY};
    if (p->notation == NOTATION_DECIMAL)
        all = (span){-notation_most_units(p), notation_most_units(p)};
    return all;
}

static int64_t allowed_nearest(const parameter *p, span allowed, int64_t value)
{
    value = value < allowed.low ? allowed.low : value > allowed.high ? allowed.high : value;
    return values_within((scalar){.integer = value}, p->type, p->variable->notes->promise).integer;
}

/* From 0 to twice the largest constant; for dates, a year beyond the first and the last. */
static span span_usual(const parameter *p, const int64_t *constants, int count, int64_t keys)
{
    bool is_date = p->notation == NOTATION_DATE;
    span usual = {0, p->type == W_BOOL ? 1 : (element_bits(p->type) == 8 ? FEW_KEYS : keys) - 1};
    if (p->notation == NOTATION_DECIMAL)
        usual.high = count ? 1 : (int64_t)fmin(USUAL_WHOLE_UNITS * pow(10, p->scale), 1e15);
    if (is_date)
        usual = count ? (span){constants[0], constants[0]}
                      : (span){FIRST_USUAL_DAY, FIRST_USUAL_DAY + USUAL_DAYS - 1};
    for (int k = 0; k < count && p->type != W_BOOL; k++) {
        int64_t low = is_date ? constants[k] - 365 : 2 * constants[k];
        int64_t high = is_date ? constants[k] + 365 : 2 * constants[k];
        usual = (span){low < usual.low ? low : usual.low, high > usual.high ? high : usual.high};
    }
    span allowed = span_allowed(p);
    return (span){allowed_nearest(p, allowed, usual.low), allowed_nearest(p, allowed, usual.high)};
}

/* With `has_edges`, half of them are at or next to a constant. */
static void fill_numbers(values_source *source, array *a, const parameter *p, int64_t keys,
                         bool has_edges)
{
    term_vector atoms = neighbours_of(p);
    int64_t *constants = NEW_ARRAY(int64_t, atoms.count + 1);
    int count = 0;
    for (int k = 0; k < atoms.count; k++)
        count += stored_value(p, atoms.items[k], &constants[count]);
    span usual = span_usual(p, constants, count, keys), allowed = span_allowed(p);
    for (int64_t at = 0; at < a->count; at++) {
        int64_t value = usual.low + values_below(source, usual.high - usual.low + 1);
        if (has_edges && count && values_below(source, 2)) {
            value = constants[values_below(source, count)];
            value = allowed_nearest(p, allowed, value + values_below(source, 3) - 1);
        }
        array_set(a, at, (scalar){.integer = value});
    }
}

/* Text */

/* Two of the usual ones differ only in their last byte. */
static void fill_text(values_source *source, array *a, const parameter *p)
{
    size_t length = (size_t)notation_text_length(p);
    VECTOR(const char *) texts = {0};
    term_vector atoms = neighbours_of(p);
    for (int k = 0; k < atoms.count; k++)
        if (atoms.items[k]->kind == TERM_STRING && strlen(atoms.items[k]->text) <= length)
            PUSH(texts, atoms.items[k]->text);
    for (int k = 0; k < FEW_KEYS; k++) {
        size_t used = k < 2 ? 1 : length;
        char *text = memset(memory_allocate_bytes(used + 1), 'A', used);
        text[used - 1] = (char)('A' + k);
        PUSH(texts, text);
    }
    for (size_t at = 0; at < array_bytes(a); at += length)
        strncpy((char *)a->data + at, texts.items[values_below(source, texts.count)], length);
}

void likely_fill(values_source *source, array *a, const parameter *p, int64_t keys)
{
    if (p->notation == NOTATION_TEXT)
        fill_text(source, a, p);
    else
        fill_numbers(source, a, p, keys, false);
}

void likely_fill_for_check(values_source *source, array *a, const parameter *p, values_kind kind)
{
    /* A row gets through a query only if all its columns are likely, so most must be. */
    bool is_likely = likely_suits(p) && (kind < VALUES_MODERATE_COUNT || values_below(source, 3));
    if (p->notation == NOTATION_TEXT) {
        fill_text(source, a, p);
    } else if (is_likely) {
        fill_numbers(source, a, p, KEYS_IN_A_CHECK, true);
    } else {
        values_fill(source, a, kind, p->variable->notes->promise);
        for (int64_t at = 0; at < a->count && p->notation != NOTATION_PLAIN; at++)
            array_set(a, at,
                      (scalar){allowed_nearest(p, span_allowed(p), array_get(a, at).integer)});
    }
}
