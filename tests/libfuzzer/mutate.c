#include "mutate.h"

#include "harness.h"
#include "sexpr/printer.h"
#include "sexpr/reader.h"

#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

enum { LONGEST_RESULT = 1 << 16, ONE_IN_THIS_MANY_BY_BYTES = 12 };

/* Any member of a family may stand for another. */
static const char families[] =
    "((u8 i8 u16 i16 u32 i32 i64 f32 f64) (+ - * / min max div mod pow) (< <= > >= == !=) (and or)"
    " (abs sqrt square floor round exp log sin) (sum product minimum maximum mean median)"
    " (clamp wrap mirror reflect) (box disk) (m n)"
    " (0 1 2 3 -1 -2 5 7 8 16 17 31 32 63 64 255 256 1000 65536 2147483647 -2147483648 4294967296"
    "  281474976710656 9223372036854775807 -9223372036854775808)"
    " (0.0 -0.0 0.5 1.0 -1.5 1e-40 1e38 1e300 inf -inf nan))";

/* X is the expression that is replaced, and Y another from the same spec. */
static const char wrappers[] =
    "((+ X Y) (- Y X) (* X Y) (* X 3) (/ X 2) (div X 3) (mod X 4) (min X Y) (max X 0) (abs X) (- X)"
    " (if (< X Y) X Y) (if (> Y 2) 0 X) (f32 X) (i32 X) (u8 X) (shift X 1) (shift X -1 2) (sum X)"
    " (- X (mean X)) (transpose X) (let ((t X)) (* t t)) (flip X) (scan + X) (⊕ X [1 2 1])"
    " (median X (box 3 3)) (dilate X (disk 2)) (average X (box 5 9) :border skip) (at X Y))";

typedef struct {
    mutation_input input, donor;
    uint64_t state;
    struct result {
        size_t size;
        uint8_t data[LONGEST_RESULT];
    } * result;
} mutation;

static int below(mutation *m, int bound)
{
    m->state = m->state * 6364136223846793005U + 1442695040888963407U;
    return bound ? (int)((m->state >> 33) % (uint64_t)bound) : 0;
}

static term *any_of(mutation *m, const term *list)
{
    return list->count ? list->items[below(m, list->count)] : term_integer(1);
}

/* Parts of a spec. Each is syntax, and so unlike any other part with the same text. */

static void add_parts(term_vector *parts, const term *t, bool with_heads)
{
    for (int i = 0; i < t->count; i++) {
        if (i || (with_heads && !t->head) || t->items[0]->count)
            terms_add(parts, t->items[i]);
        add_parts(parts, t->items[i], with_heads);
    }
}

static term *any_part(mutation *m, const term *forms)
{
    term_vector parts = {0};
    add_parts(&parts, forms, true);
    return any_of(m, terms_list(&parts));
}

typedef struct {
    term_vector expressions, names;
} survey;

static void take_survey(survey *s, const term *statements)
{
    FOR_ITEMS (statement, statements) {
        bool assigns = term_is_form(statement, "=") && statement->count > 2;
        if (term_is_form(statement, "kernel"))
            take_survey(s, statement);
        if (assigns || (term_is_form(statement, "input") && statement->count > 2))
            terms_add(&s->names, statement->items[1]);
        if (assigns || term_is_form(statement, "define")) {
            terms_add(&s->expressions, term_last(statement));
            add_parts(&s->expressions, term_last(statement), false);
        }
    }
}

static term *any_expression(mutation *m, const term *forms)
{
    survey s = {0};
    take_survey(&s, forms);
    return any_of(m, terms_list(&s.expressions));
}

typedef struct {
    const term *old;
    term *new;
    bool by_text;
} change;

static term *changed(void *context, term *t)
{
    const change *c = context;
    return t == c->old || (c->by_text && term_equal(t, c->old)) ? c->new
                                                                : term_map(t, changed, context);
}

static term *replace(term *whole, const term *part, term *new)
{
    return changed(&(change){part, new, false}, whole);
}

static term *replace_all(term *whole, const term *text, term *new)
{
    return changed(&(change){text, new, true}, whole);
}

/* Mutations. `forms` holds the platform and then the statements. */

static term *to_relative(mutation *m, term *forms)
{
    const term *all = read_one("families", families);
    for (int tries = 0; tries < 50; tries++) {
        const term *part = any_part(m, forms);
        FOR_ITEMS (family, all)
            if (term_find(family, part) >= 0 ||
                (term_is_number(part) && part->kind == family->items[0]->kind))
                return (below(m, 3) ? replace : replace_all)(forms, part, any_of(m, family));
    }
    return forms;
}

static term *wrap(mutation *m, term *forms)
{
    term *part = any_expression(m, forms);
    term *wrapper = any_of(m, read_one("wrappers", wrappers));
    wrapper = replace_all(wrapper, term_symbol("Y"), any_expression(m, forms));
    return replace(forms, part, replace_all(wrapper, term_symbol("X"), part));
}

static term *with_item(mutation *m, const term *list, term *added)
{
    term_vector items = {0};
    int place = 1 + below(m, list->count);
    for (int i = 0; i < list->count; i++) {
        if (added || i != place)
            terms_add(&items, list->items[i]);
        if (added && i + 1 == place)
            terms_add(&items, added);
    }
    return terms_list(&items);
}

static term *mutate(mutation *m, term *forms)
{
    term *part = below(m, 4) ? any_expression(m, forms) : any_part(m, forms);
    switch (below(m, 10)) {
    case 0: return replace(forms, part, any_expression(m, forms));
    case 1: return replace(forms, part, any_of(m, term_rest(part, 1)));
    case 2: return replace(forms, part, with_item(m, part, below(m, 2) ? any_of(m, part) : NULL));
    case 3:
    case 4:
    case 5: return wrap(m, forms);
    default: return to_relative(m, forms);
    }
}

/* The donor's names become the host's, or the expression that the graft replaces. */
static term *graft(mutation *m, term *forms, const term *donor)
{
    survey host = {0};
    survey other = {0};
    take_survey(&host, forms);
    take_survey(&other, donor);
    term *part = any_of(m, terms_list(&host.expressions));
    term *scion = any_of(m, terms_list(&other.expressions));
    for (int tries = 0; tries < 5 && !scion->count; tries++)
        scion = any_of(m, terms_list(&other.expressions));
    FOR_ITEMS (name, terms_list(&other.names))
        scion = replace_all(scion, name, below(m, 2) ? part : any_of(m, terms_list(&host.names)));
    return replace(forms, part, scion);
}

static term *cross(mutation *m, term *forms, const term *donor)
{
    if (!forms->count || !donor->count)
        return forms;
    switch (below(m, 10)) {
    case 0:
    case 1:
    case 2: return term_with(forms, 0, donor->items[0]);
    case 3: return term_with(forms, 0, with_item(m, forms->items[0], any_of(m, donor->items[0])));
    case 4: return with_item(m, forms, any_of(m, donor));
    default: return graft(m, forms, donor);
    }
}

/* Text */

static void write_form(text_buffer *out, const term *t)
{
    if (t->kind != TERM_LIST) {
        text_add(out, print_term(t));
        return;
    }
    bool is_array = t->head == W_BRACKETS;
    text_add(out, is_array ? "[" : "(");
    for (int i = is_array; i < t->count; i++) {
        text_add(out, i > is_array ? " " : "");
        write_form(out, t->items[i]);
    }
    text_add(out, is_array ? "]" : ")");
}

static term *forms_of(mutation_input input)
{
    return read_all(source_from_text("input", text_copy((const char *)input.data, input.size)));
}

static void make_mutant(void *context)
{
    mutation *m = context;
    term *forms = forms_of(m->input);
    text_buffer out = {0};
    FOR_ITEMS (form, m->donor.data ? cross(m, forms, forms_of(m->donor)) : mutate(m, forms)) {
        write_form(&out, form);
        text_add_char(&out, '\n');
    }
    if (out.length <= LONGEST_RESULT)
        memcpy(m->result->data, text_of(&out), m->result->size = out.length);
}

/* The work is done in a copy, because terms are never freed. Gives 0 if nothing came of it. */
static size_t write_mutant(mutation m, uint8_t *out, size_t room)
{
    static struct result *result;
    if (!result)
        result = harness_shared_memory(sizeof *result);
    result->size = 0;
    m.result = result;
    harness_run_in_copy(make_mutant, &m);
    if (result->size > room)
        return 0;
    memcpy(out, result->data, result->size);
    return result->size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    size_t made = seed % ONE_IN_THIS_MANY_BY_BYTES
                      ? write_mutant((mutation){{data, size}, .state = seed}, data, room)
                      : 0;
    return made ? made : LLVMFuzzerMutate(data, size, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *out, size_t room, unsigned seed)
{
    return write_mutant((mutation){{data, size}, {donor, donor_size}, .state = seed}, out, room);
}
