#include "run/compare.h"

#include "eval/evaluate.h"
#include "infer/backchain.h"
#include "run/bind.h"
#include "run/likely.h"
#include "run/mend.h"
#include "run/specimens.h"
#include "run/trial.h"
#include "sexpr/progress.h"

#include <string.h>

enum { DRAWS_TO_MEET_FACTS = 200, WIDEST_RADIUS = 35, MOST_SECONDS = 60 };
enum { DRAWS_TO_PASS_CHECKS = 4, REFUSALS_TRIED = TRIAL_LAYOUT_COUNT };
enum { CALLS_FOR_A_NEW_START = 500 }; /* of the ranks, after a crash */
enum { MOST_SHRINKING_CALLS = 3000, MOST_SHRINKING_STEPS = 1000000000 };

typedef struct {
    int width, height;
    int others_below;  /* for the other sizes that inputs have */
    int results_below; /* for those that only outputs have */
    int most_steps;    /* of the evaluator */
} extent_plan;

typedef struct {
    trial best; /* the last that was drawn, or the smallest that differs */
    values_source source;
    int kinds;         /* of values to draw from */
    int width, height; /* positions among the parameters, or -1 */
    comparison result;
    compare_effort effort;
    extent_plan plan;
    int plans_tried;
    bool
        has_costly_steps; /* ranks talk in each step of a loop, even one that the evaluator skips */
    double most_steps_an_element; /* that have proved too few; or 0 */
    term_table refusals;          /* how often each check has been seen to fail */
    bool is_about_refusal;
    int shrinking_calls;
    int64_t shrinking_steps;
} search;

static const parameter *parameter_at(const search *s, int index)
{
    return &s->best.kernel->parameters.items[index];
}

static int parameter_count(const search *s)
{
    return s->best.kernel->parameters.count;
}

static bool is_given_scalar(const parameter *p)
{
    return p->role != PARAMETER_OUTPUT && p->rank == 0;
}

static bool is_input_array(const parameter *p)
{
    return p->role == PARAMETER_INPUT && p->rank > 0;
}

static array *size_array(int64_t size)
{
    array *a = array_new(W_I64, 0, NULL);
    array_set(a, 0, (scalar){.integer = size});
    return a;
}

/* Drawing */

static void fill(search *s, array *a, const parameter *p, bool is_small)
{
    values_kind kind = (values_kind)values_below(&s->source, s->kinds);
    likely_fill_for_check(&s->source, a, p, is_small ? VALUES_SMALL : kind);
}

static bool shapes_an_input(const search *s, int size)
{
    for (int i = 0; i < parameter_count(s); i++) {
        const parameter *p = parameter_at(s, i);
        for (int axis = 0; axis < p->rank && is_input_array(p); axis++)
            if (term_find(signature_needs(s->best.kernel, p->extents[axis]), term_integer(size)) >=
                0)
                return true;
    }
    return false;
}

/* Facts may want other sizes than were asked for, so each draw may stray further than the last. */
static int64_t draw_size(search *s, int index, int draw)
{
    int limit = shapes_an_input(s, index) ? s->plan.others_below : s->plan.results_below;
    int64_t wanted = index == s->width    ? s->plan.width
                     : index == s->height ? s->plan.height
                                          : values_below(&s->source, limit);
    return wanted + values_below(&s->source, 1 + draw * draw / 100);
}

/* An integer may be a radius. Small values make no wide window, and the other kinds vast ones. */
static array *draw_scalar(search *s, const parameter *p)
{
    array *a = array_new(p->type, 0, NULL);
    bool may_count_steps = s->has_costly_steps && !element_is_float(p->type);
    fill(s, a, p, values_below(&s->source, 2) || may_count_steps);
    if (!element_is_float(p->type) && !likely_suits(p) && values_below(&s->source, 4) == 0)
        array_set(a, 0, (scalar){.integer = values_below(&s->source, WIDEST_RADIUS + 1)});
    return a;
}

static void bind_drawn_sizes(void *context)
{
    const trial *t = context;
    bind_sizes(t->kernel, t->arguments);
}

/* The sizes that were drawn for a structure give way to those of the one that is made. */
static bool draw_structures(search *s)
{
    trial *t = &s->best;
    specimens_invent(t->kernel, t->arguments, &s->source, false);
    bool has_any = false;
    for (int i = 0; i < parameter_count(s); i++) {
        has_any |= specimens_settle(t->kernel, i);
        if (parameter_at(s, i)->role == PARAMETER_SIZE && specimens_settle(t->kernel, i))
            t->arguments[i] = NULL;
    }
    if (has_any && diag_catch(bind_drawn_sizes, t))
        return false;
    for (int i = 0; i < parameter_count(s); i++)
        if (parameter_at(s, i)->role == PARAMETER_SIZE && !t->arguments[i])
            return false;
    for (int i = 0; i < parameter_count(s); i++)
        if (is_given_scalar(parameter_at(s, i)) && parameter_at(s, i)->indexes &&
            !specimens_fill_indices(t->kernel, t->arguments, i, &s->source))
            return false;
    return specimens_fit(t->kernel, t->arguments);
}

static bool draw_arguments(search *s, int draw)
{
    array **arguments = s->best.arguments = NEW_ARRAY(array *, parameter_count(s));
    for (int i = 0; i < parameter_count(s); i++) {
        const parameter *p = parameter_at(s, i);
        if (p->role == PARAMETER_SIZE)
            arguments[i] = size_array(draw_size(s, i, draw));
        else if (is_given_scalar(p) && !p->structure)
            arguments[i] = draw_scalar(s, p);
    }
    if (!draw_structures(s) || !trial_complete(&s->best))
        return false;
    for (int i = 0; i < parameter_count(s); i++) {
        const parameter *p = parameter_at(s, i);
        if (!is_input_array(p) || p->structure)
            continue;
        if (!p->indexes)
            fill(s, arguments[i], p, false);
        else if (!specimens_fill_indices(s->best.kernel, arguments, i, &s->source))
            return false;
    }
    return true;
}

static bool has_other_scalars(const search *s)
{
    for (int i = 0; i < parameter_count(s); i++)
        if (is_given_scalar(parameter_at(s, i)) && i != s->width && i != s->height)
            return true;
    return false;
}

/* Where only the two sides vary, one input that takes too long foretells others. */
static bool evaluate_in_time(search *s)
{
    double area = (double)s->plan.width * (s->height == s->width ? 1 : s->plan.height);
    double steps_an_element = s->plan.most_steps / (area + 1);
    if (steps_an_element <= s->most_steps_an_element)
        return false;
    if (evaluate_to_judge(s->best.kernel, s->best.arguments, s->plan.most_steps))
        return true;
    if (!has_other_scalars(s))
        s->most_steps_an_element = steps_an_element;
    return false;
}

static term *broken_check(const search *s, array *const *arguments)
{
    return evaluate_broken_check(s->best.kernel, arguments, s->best.kernel->checks,
                                 s->plan.most_steps);
}

/* On a cluster, the calls with whole arrays and with blocks take turns, out of step with layouts.
 */
static void set_ranks(search *s, int ranks)
{
    s->best.ranks = ranks;
    s->best.is_on_rank_0 = (ranks + s->plans_tried + s->plans_tried / TRIAL_LAYOUT_COUNT) % 2;
}

/* Makes the call, or expects its refusal if it breaks a check, on each number of ranks. */
static void call_on_each_count(search *s, const term *broken)
{
    const driver_code *code = driver_code_in(s->best.driver);
    for (int ranks = code->fewest_ranks; ranks <= code->ranks && !s->result.difference; ranks++) {
        set_ranks(s, ranks);
        s->result.difference = broken ? trial_refusal(&s->best, broken) : trial_call(&s->best);
        s->result.calls += !broken && !s->result.difference;
    }
}

/* The code must refuse what breaks a check. Returns whether the inputs could then be made valid. */
static bool make_valid(search *s, int draw)
{
    const term *broken = broken_check(s, s->best.arguments);
    if (!broken)
        return true;
    if (!draw && table_bump(&s->refusals, broken) <= REFUSALS_TRIED)
        call_on_each_count(s, broken);
    s->is_about_refusal = s->result.difference != NULL;
    return !s->is_about_refusal && mend_inputs(s->best.kernel, s->best.arguments, NULL) &&
           !broken_check(s, s->best.arguments);
}

/* Returns whether the code agreed with the evaluator. */
static bool try_values(search *s, int kinds)
{
    s->kinds = kinds;
    int invalid = 0;
    for (int draw = 0; draw < DRAWS_TO_MEET_FACTS && !s->result.difference; draw++) {
        if (!draw_arguments(s, draw))
            continue;
        if (!make_valid(s, invalid)) {
            if (++invalid == DRAWS_TO_PASS_CHECKS)
                return false;
            continue;
        }
        if (!evaluate_in_time(s)) {
            s->result.too_long++;
            return false;
        }
        call_on_each_count(s, NULL);
        return !s->result.difference;
    }
    return false;
}

/* Floats near the limits leave much unknown, so moderate ones then take their place. */
static void try_plan(search *s, extent_plan plan)
{
    if (s->result.difference)
        return;
    progress_task("checking %s, case %d", s->best.kernel->name, ++s->plans_tried);
    s->plan = plan;
    s->plan.most_steps /= (int)s->effort;
    s->best.layout = (s->best.layout + 1) % TRIAL_LAYOUT_COUNT;
    if (!try_values(s, VALUES_KIND_COUNT))
        return;
    judge_tally tally = judge_count(s->best.kernel, s->best.arguments);
    if (judge_has_many_vague(tally) && try_values(s, VALUES_MODERATE_COUNT))
        tally = judge_count(s->best.kernel, s->best.arguments);
    s->result.tally.elements += tally.elements;
    s->result.tally.vague += tally.vague;
}

static void try_size(search *s, int width, int height)
{
    try_plan(s, (extent_plan){width, height, 6, 6, 20000000});
}

/* On a cluster each call is slow, and the sizes that matter most have a list of their own. */
static bool is_sampled(const search *s)
{
    return s->effort != COMPARE_FULLY && driver_code_in(s->best.driver)->ranks > 1;
}

/* The first three leave several vectors and rows of centre under a 9 x 9 median, a 33 x 33 box and
   a run of 67. The others fill tiles, and repay tables and threads. */
static void try_large_sizes(search *s)
{
    static const extent_plan plans[] = {{75, 13, 10, 100, 200000000},
                                        {139, 43, 10, 70, 200000000},
                                        {70, 141, 8, 200, 50000000},
                                        {263, 137, 4, 300, 20000000},
                                        {2203, 21, 4, 100, 20000000}};
    size_t count = sizeof plans / sizeof *plans;
    for (size_t k = 0; k < count; k += is_sampled(s) ? 4 : 1)
        try_plan(s, plans[k]);
    /* A GPU's tiles are large, and those in the centre have code for each alignment. */
    bool has_device = backchain_holds(s->best.kernel->engine, LIST(term_symbol("has-device")));
    for (int k = 0; has_device && k < 4; k++)
        try_plan(s, (extent_plan){k % 2 ? 277 : 276, 81, 3, 300, 100000000});
}

/* The widths lie around those of vectors. The last height leaves a centre under a 9 x 9 template,
   and the last sizes fill several blocks of a reduction. */
static void try_sizes(search *s)
{
    static const int widths[] = {0,  1,  2,  3,  4,  5,  7,  8,  9,  12, 15, 16,
                                 17, 19, 31, 32, 33, 34, 37, 64, 66, 67, 73, 139};
    int step = is_sampled(s) ? 11 : 1;
    for (int k = 0; k < (int)(sizeof widths / sizeof *widths); k += step) {
        try_size(s, widths[k], k % 3);
        try_size(s, widths[k], 3 + k % 4);
        try_size(s, widths[k], 9 + k % 5);
    }
    try_size(s, 2, 130);
    try_size(s, 41, 67);
    try_size(s, 601, 3);
}

/* Whichever axis is split, some ranks are idle, then blocks have a row or two, which is less than
   most halos, and then each has an interior. */
static void try_sizes_for_ranks(search *s)
{
    enum { MOST_RANKS_TO_FILL = 4096 };
    int ranks = driver_code_in(s->best.driver)->ranks;
    if (ranks < 2 || ranks > MOST_RANKS_TO_FILL)
        return;
    const int extents[] = {ranks - 1, ranks + 1, 2 * ranks + 1, 7 * ranks + 2};
    for (size_t k = 0; k < sizeof extents / sizeof *extents; k++) {
        try_size(s, extents[k], 3);
        try_size(s, 11, extents[k]);
        try_plan(s, (extent_plan){9, 4, 2 * extents[k], 2 * extents[k], 20000000});
    }
}

/* Shrinking */

/* Each smaller input that hangs would cost the whole wait again. */
static bool has_shrunk_for_long(const search *s)
{
    return text_equal(s->result.difference, DRIVER_HANG) || s->is_about_refusal ||
           s->shrinking_calls >= MOST_SHRINKING_CALLS || s->shrinking_steps >= MOST_SHRINKING_STEPS;
}

static bool keep_if_it_differs(search *s, const trial *candidate)
{
    if (has_shrunk_for_long(s) || broken_check(s, candidate->arguments))
        return false;
    int64_t steps = evaluate_to_judge(candidate->kernel, candidate->arguments, s->plan.most_steps);
    s->shrinking_calls++;
    s->shrinking_steps += steps ? steps : s->plan.most_steps;
    const char *difference = steps ? trial_call(candidate) : NULL;
    if (difference && candidate->ranks && text_starts_with(difference, "the compiled code"))
        s->shrinking_calls += CALLS_FOR_A_NEW_START;
    if (difference) {
        s->best = *candidate;
        s->result.difference = difference;
    }
    return difference != NULL;
}

/* Fills `to` from a corner of `from`, its first or its last. Returns false if it does not fit. */
static bool copy_corner(array *to, const array *from, bool is_last)
{
    for (int64_t position = 0; position < to->count; position++) {
        int64_t rest = position, source = 0, stride = 1;
        for (int axis = to->rank - 1; axis >= 0; axis--) {
            int64_t spare = from->extents[axis] - to->extents[axis];
            if (spare < 0)
                return false;
            source += (rest % to->extents[axis] + (is_last ? spare : 0)) * stride;
            rest /= to->extents[axis];
            stride *= from->extents[axis];
        }
        array_set(to, position, array_get(from, source));
    }
    return true;
}

/* Tries another value of a size or a scalar input, with the arrays cut to fit. */
static bool try_scalar(search *s, int index, array *value, bool keeps_last)
{
    trial t = s->best;
    t.arguments = NEW_ARRAY(array *, parameter_count(s));
    for (int i = 0; i < parameter_count(s); i++)
        if (is_given_scalar(parameter_at(s, i)))
            t.arguments[i] = i == index ? value : s->best.arguments[i];
    if (!trial_complete(&t))
        return false;
    for (int i = 0; i < parameter_count(s); i++)
        if (is_input_array(parameter_at(s, i)) &&
            !copy_corner(t.arguments[i], s->best.arguments[i], keeps_last))
            return false;
    return keep_if_it_differs(s, &t);
}

static bool shrink_size(search *s, int index)
{
    int64_t size = array_get(s->best.arguments[index], 0).integer;
    for (int64_t less = 0; less < size && !has_shrunk_for_long(s); less += 1 + less / 64)
        if (try_scalar(s, index, size_array(less), false) ||
            try_scalar(s, index, size_array(less), true))
            return true;
    return false;
}

/* Makes a run of elements 0, or as near as their range allows; if that hides the difference, tries
   each half of the run. */
static bool clear_elements(search *s, int index, int64_t first, int64_t end)
{
    const array *old = s->best.arguments[index];
    array *cleared = array_new(old->type, old->rank, old->extents);
    memcpy(cleared->data, old->data, array_bytes(old));
    scalar plainest = values_plainest(old->type, parameter_at(s, index)->variable->notes->promise);
    for (int64_t at = first; at < end; at++)
        array_set(cleared, at, plainest);
    if (memcmp(cleared->data, old->data, array_bytes(old)) == 0)
        return false;
    if (old->rank == 0)
        return try_scalar(s, index, cleared, false);

    trial t = s->best;
    t.arguments = NEW_ARRAY(array *, parameter_count(s));
    for (int i = 0; i < parameter_count(s); i++)
        t.arguments[i] = i == index ? cleared : s->best.arguments[i];
    if (keep_if_it_differs(s, &t))
        return true;
    if (end - first == 1 || has_shrunk_for_long(s))
        return false;
    int64_t middle = first + (end - first) / 2;
    bool has_shrunk = clear_elements(s, index, first, middle);
    return clear_elements(s, index, middle, end) || has_shrunk;
}

static bool shrink_layout(search *s)
{
    trial t = s->best;
    for (t.layout = 0; t.layout < s->best.layout; t.layout++)
        if (keep_if_it_differs(s, &t))
            return true;
    return false;
}

/* A structure is left whole, since a part of one may not be valid. */
static void shrink(search *s)
{
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = shrink_layout(s);
        for (int i = 0; i < parameter_count(s); i++)
            if (parameter_at(s, i)->role == PARAMETER_SIZE && !specimens_settle(s->best.kernel, i))
                has_shrunk |= shrink_size(s, i);
        for (int i = 0; i < parameter_count(s); i++)
            if (parameter_at(s, i)->role == PARAMETER_INPUT && !specimens_settle(s->best.kernel, i))
                has_shrunk |= clear_elements(s, i, 0, s->best.arguments[i]->count);
    }
}

static bool iterates(term *t, term_table *seen)
{
    if (!table_visit(seen, t))
        return false;
    FOR_ITEMS (item, t)
        if (iterates(item, seen))
            return true;
    return t->head == W_WHILE;
}

comparison compare_kernel(const driver *d, const signature *kernel, int number, uint64_t seed,
                          compare_effort effort)
{
    search s = {
        .best = {.driver = d, .kernel = kernel, .number = number, .most_seconds = MOST_SECONDS},
        .source = {seed},
        .effort = effort};
    s.has_costly_steps = driver_code_in(d)->ranks && iterates(kernel->kernel, &(term_table){0});
    values_find_sides(kernel, &s.width, &s.height);
    try_sizes(&s);
    try_sizes_for_ranks(&s);
    try_large_sizes(&s);
    if (s.result.difference) {
        progress_task("looking for a smaller input on which %s differs", kernel->name);
        shrink(&s);
        s.result.difference =
            text_format("%s\n%s\n%s", s.result.difference, trial_describe_layout(&s.best),
                        trial_describe_inputs(&s.best));
    }
    return s.result;
}

comparison compare_given(const driver *d, const signature *kernel, array **arguments)
{
    progress_task("checking %s", kernel->name);
    evaluate_to_judge(kernel, arguments, INT64_MAX);
    comparison result = {.tally = judge_count(kernel, arguments)};
    trial t = {.driver = d, .kernel = kernel, .arguments = arguments};
    const driver_code *code = driver_code_in(d);
    int calls_a_count = code->ranks ? 2 * TRIAL_LAYOUT_COUNT : TRIAL_LAYOUT_COUNT;
    for (t.ranks = code->fewest_ranks; t.ranks <= code->ranks; t.ranks++) {
        for (int k = 0; k < calls_a_count && !result.difference; k++) {
            t.layout = k % TRIAL_LAYOUT_COUNT;
            t.is_on_rank_0 = k >= TRIAL_LAYOUT_COUNT;
            const char *difference = trial_call(&t);
            if (difference)
                result.difference = text_format("%s\n%s", difference, trial_describe_layout(&t));
            result.calls += !difference;
        }
    }
    return result;
}
