#include "run/bind.h"

#include "eval/evaluate.h"
#include "run/literal.h"
#include "run/notation.h"

#include <inttypes.h>

/* An extent need not rise or fall steadily with a size, so the first values are tried in turn. */
enum { TRIED_IN_TURN = 256, MOST_ROUNDS = 256 };

/* One axis of an input: its declared extent must come to the length that it has. */
typedef struct {
    int input, axis;
    term *extent;
    int64_t length;
} demand;

typedef VECTOR(demand) demand_vector;

typedef struct {
    const signature *kernel;
    array **arguments;
    demand_vector demands;
    const char **sources; /* for each size, the input that it came from; NULL if it was given */
} binder;

int bind_find(const signature *kernel, const char *name)
{
    for (int i = 0; i < kernel->parameters.count; i++)
        if (text_equal(kernel->parameters.items[i].name, name))
            return i;
    return -1;
}

static const parameter *parameter_at(const binder *b, int index)
{
    return &b->kernel->parameters.items[index];
}

static int64_t value_of(const binder *b, term *extent)
{
    return evaluate_extent(b->kernel, b->arguments, extent);
}

/* Messages */

static const char *describe_input(const binder *b, int input)
{
    const parameter *declared = parameter_at(b, input);
    return text_format("%s is declared %s and has the shape %s", declared->name, declared->shape,
                       literal_of_shape(b->arguments[input]));
}

static void add_value(text_buffer *text, const binder *b, int index)
{
    text_add_format(text, "%s%s is %s", text->length ? ", and " : ", where ",
                    parameter_at(b, index)->name, literal_of_element(b->arguments[index], 0));
    if (b->sources[index])
        text_add_format(text, " because %s", b->sources[index]);
    else
        text_add(text, " as given");
}

/* ", where m is 3 because a is declared..." for what is known of the names in an extent. */
static const char *describe_needs(const binder *b, term *extent)
{
    text_buffer text = {0};
    FOR_ITEMS (need, signature_needs(b->kernel, extent))
        if (b->arguments[need->integer])
            add_value(&text, b, (int)need->integer);
    return text_of(&text);
}

static const char *describe_scalars(const binder *b)
{
    text_buffer text = {0};
    for (int i = 0; i < b->kernel->parameters.count; i++)
        if (b->arguments[i] && parameter_at(b, i)->rank == 0)
            text_add_format(&text, "%s%s=%s", text.length ? " " : ", with ",
                            parameter_at(b, i)->name,
                            notation_literal(parameter_at(b, i), b->arguments[i]));
    return text_of(&text);
}

/* Solving for one size */

static void set_size(binder *b, int size, int64_t value)
{
    if (!b->arguments[size])
        b->arguments[size] = array_new(W_I64, 0, NULL);
    array_set(b->arguments[size], 0, (scalar){.integer = value});
}

/* -1, 0 or 1 as the extent falls short, fits or is too long when the size has this value. */
static int try_size(binder *b, const demand *d, int size, int64_t value)
{
    set_size(b, size, value);
    int64_t extent = value_of(b, d->extent);
    return (extent > d->length) - (extent < d->length);
}

/* The least value from `low` on that meets the demand, or -1. */
static int64_t least_fitting(binder *b, const demand *d, int size, int64_t low)
{
    for (int i = 0; i < TRIED_IN_TURN; i++)
        if (try_size(b, d, size, low + i) == 0)
            return low + i;
    int side = try_size(b, d, size, low);
    int64_t high = low + TRIED_IN_TURN;
    for (; try_size(b, d, size, high) == side; high *= 2)
        if (high > LARGEST_EXTENT)
            return -1;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        *(try_size(b, d, size, middle) == side ? &low : &high) = middle;
    }
    return high <= LARGEST_EXTENT && try_size(b, d, size, high) == 0 ? high : -1;
}

/* The least value that meets every demand, or -1. */
static int64_t least_fitting_all(binder *b, const demand_vector *demands, int size)
{
    int64_t value = 0;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        int64_t before = value;
        for (int i = 0; i < demands->count && value >= 0; i++)
            value = least_fitting(b, &demands->items[i], size, value);
        if (value == before || value < 0)
            return value;
    }
    return -1;
}

/* The one size that an extent still lacks; -1 if it lacks none or several. */
static int only_unknown(const binder *b, term *extent)
{
    int unknown = -1;
    FOR_ITEMS (need, signature_needs(b->kernel, extent)) {
        if (b->arguments[need->integer])
            continue;
        if (unknown >= 0)
            return -1;
        unknown = (int)need->integer;
    }
    return unknown;
}

static void solve(binder *b, const demand *first, int size)
{
    demand_vector demands = {0};
    for (int i = 0; i < b->demands.count; i++)
        if (only_unknown(b, b->demands.items[i].extent) == size)
            PUSH(demands, b->demands.items[i]);
    const char *known = describe_needs(b, first->extent);
    int64_t value = least_fitting_all(b, &demands, size);
    /* If the demands conflict, meet the first, so that check_demand names both sides. */
    if (value < 0)
        value = least_fitting(b, first, size, 0);
    b->sources[size] = describe_input(b, first->input);
    if (value < 0)
        diag_fail(NULL, "%s, which fits no value of %s%s", b->sources[size],
                  parameter_at(b, size)->name, known);
    set_size(b, size, value);
}

/* The steps */

static void gather_demands(binder *b, int input)
{
    const parameter *declared = parameter_at(b, input);
    const array *given = b->arguments[input];
    if (given->type != declared->type || given->rank != declared->rank)
        diag_bug("the input %s does not have its declared type and rank", declared->name);
    for (int axis = 0; axis < declared->rank; axis++)
        PUSH(b->demands, ((demand){input, axis, declared->extents[axis], given->extents[axis]}));
}

static void bind_plain_sizes(binder *b)
{
    for (int i = 0; i < b->demands.count; i++) {
        const demand *d = &b->demands.items[i];
        int size = only_unknown(b, d->extent);
        if (size >= 0 && term_equal(d->extent, parameter_at(b, size)->variable)) {
            set_size(b, size, d->length);
            b->sources[size] = describe_input(b, d->input);
        }
    }
}

/* Returns whether it found a size, which may let it find another. */
static bool bind_size_in_expression(binder *b)
{
    for (int i = 0; i < b->demands.count; i++) {
        int size = only_unknown(b, b->demands.items[i].extent);
        if (size >= 0) {
            solve(b, &b->demands.items[i], size);
            return true;
        }
    }
    return false;
}

static bool is_record_untouched(const binder *b, const char *record)
{
    for (int i = 0; i < b->kernel->parameters.count; i++)
        if (b->arguments[i] && parameter_at(b, i)->record &&
            text_equal(parameter_at(b, i)->record, record))
            return false;
    return true;
}

/* Names every input, or every size, that has no value. */
static void require_all(const binder *b, parameter_role role)
{
    static const char *const forms_of_one[] = {"NUMBER", "NUMBER", "YYYY-MM-DD", "TEXT"};
    text_buffer names = {0}, forms = {0};
    int count = 0;
    for (int i = 0; i < b->kernel->parameters.count; i++) {
        const parameter *p = parameter_at(b, i);
        bool is_whole = p->record && is_record_untouched(b, p->record);
        if (p->role != role || b->arguments[i] ||
            (is_whole ? signature_is_later_field(b->kernel, i) : p->unread))
            continue;
        const char *name = is_whole ? p->record : p->name;
        text_add_format(&names, "%s%s", count++ ? ", " : "", name);
        text_add_format(&forms, " %s=%s", name,
                        is_whole || notation_rank(p) ? "FILE" : forms_of_one[p->notation]);
    }
    const char *plural = count > 1 ? "s" : "", *them = count > 1 ? "them" : "it";
    if (count && role == PARAMETER_SIZE)
        diag_fail(NULL, "the inputs do not settle the size%s %s; give %s as%s", plural,
                  text_of(&names), them, text_of(&forms));
    if (count)
        diag_fail(NULL, "the input%s %s %s no value; give %s as%s", plural, text_of(&names),
                  count > 1 ? "have" : "has", them, text_of(&forms));
}

static void check_demand(const binder *b, const demand *d)
{
    int64_t extent = value_of(b, d->extent);
    if (extent != d->length)
        diag_fail(NULL, "%s, but its axis %d should have length %" PRId64 "%s",
                  describe_input(b, d->input), d->axis, extent, describe_needs(b, d->extent));
}

typedef struct {
    const parameter *declared;
    int64_t extents[HIGHEST_RANK];
    bool has_data;
    array *made;
} order;

static void make_array(void *context)
{
    order *o = context;
    o->made =
        (o->has_data ? array_new : array_shaped)(o->declared->type, o->declared->rank, o->extents);
}

static array *new_array(const binder *b, const parameter *declared, bool has_data)
{
    order o = {.declared = declared, .has_data = has_data};
    int64_t *extents = o.extents;
    for (int axis = 0; axis < declared->rank; axis++) {
        extents[axis] = value_of(b, declared->extents[axis]);
        if (extents[axis] < 0 || extents[axis] > LARGEST_EXTENT)
            diag_fail(NULL, "%s is declared %s, so its axis %d would have length %" PRId64 "%s",
                      declared->name, declared->shape, axis, extents[axis],
                      describe_needs(b, declared->extents[axis]));
    }
    if (diag_catch(make_array, &o))
        diag_fail(NULL, "out of memory for %s, which is declared %s%s; try smaller sizes",
                  declared->name, declared->shape, describe_scalars(b));
    return o.made;
}

static binder binder_of(const signature *kernel, array **arguments)
{
    return (binder){kernel, arguments,
                    .sources = NEW_ARRAY(const char *, kernel->parameters.count)};
}

static void find_sizes(binder *b)
{
    for (int i = 0; i < b->kernel->parameters.count; i++)
        if (parameter_at(b, i)->role == PARAMETER_INPUT && b->arguments[i])
            gather_demands(b, i);
    bind_plain_sizes(b);
    while (bind_size_in_expression(b))
        continue;
}

void bind_sizes(const signature *kernel, array **arguments)
{
    binder b = binder_of(kernel, arguments);
    find_sizes(&b);
}

void bind_check_facts(const signature *kernel, array **arguments)
{
    binder b = binder_of(kernel, arguments);
    const char *fact = evaluate_broken_fact(kernel, arguments);
    if (fact)
        diag_fail(NULL, "the fact %s is false%s", fact, describe_scalars(&b));
}

array *bind_new_array(const signature *kernel, array **arguments, int index)
{
    binder b = binder_of(kernel, arguments);
    return new_array(&b, parameter_at(&b, index), true);
}

static void bind_all(const signature *kernel, array **arguments, bool has_data)
{
    binder b = binder_of(kernel, arguments);
    require_all(&b, PARAMETER_INPUT);
    find_sizes(&b);
    require_all(&b, PARAMETER_SIZE);
    for (int i = 0; i < b.demands.count; i++)
        check_demand(&b, &b.demands.items[i]);
    bind_check_facts(kernel, arguments);
    for (int i = 0; i < kernel->parameters.count; i++)
        if (parameter_at(&b, i)->role == PARAMETER_OUTPUT || !arguments[i])
            arguments[i] = new_array(&b, parameter_at(&b, i), has_data);
}

void bind_shapes(const signature *kernel, array **arguments)
{
    bind_all(kernel, arguments, false);
}

void bind_arguments(const signature *kernel, array **arguments)
{
    bind_all(kernel, arguments, true);
}
