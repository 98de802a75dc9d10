/* Designs: partitions, merging, storage and lanes. */
#include "fixtures.h"

#include "apc/lanes.h"
#include "apc/margins.h"
#include "apc/partition.h"
#include "apc/rings.h"
#include "apc/specialise.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

#define GREY "(input a u8 (m n)) (output b u8 (m n))"
#define BOX "[[1 1 1] [1 1 1] [1 1 1]]"
#define SOBEL                                                                                      \
    "(= s [[-1 -2 -1] [0 0 0] [1 2 1]]) (= gy (⊕ a s)) (= gx (⊕ a (transpose s)))"             \
    "(= b (isqrt (+ (square gy) (square gx))))"

static term *kernel_after(generator *g, const char *phase)
{
    return generator_phase_result(g, phase)->items[1];
}

/* The block with the members of each group as statements of their own. */
static term *ungrouped(const term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        if (statement->head != W_GROUP)
            terms_add(&statements, statement);
        for (int at = GROUP_MEMBERS; statement->head == W_GROUP && at < statement->count; at++)
            terms_add(&statements, statement->items[at]->items[MEMBER_STATEMENT]);
    }
    return terms_form(W_DO, &statements);
}

static term *statements_after(const char *spec, const char *platform, const char *phase)
{
    return ungrouped(kernel_after(generator_for(spec, platform), phase)->items[KERNEL_BODY]);
}

/* Margins */

static const struct {
    const char *body, *low, *high;
} margin_cases[] = {
    {"(%lt i 2)", "2", "0"},
    {"(%le i 2)", "3", "0"},
    {"(%eq i 0)", "1", "0"},
    {"(%ne (%sub m 1) i)", "0", "1"},
    {"(%lt (%add i 3) m)", "0", "3"},
    {"(%min (%max (%sub i 2) 0) (%min (%add i 1) (%sub m 1)))", "2", "1"},
    {"(%reduce (%over (p -40 3)) (%le 0 (%add i p)) (%fn (%bind s t) (%add s t)) 0 1)", "40", "0"},
    {"(%lt i 1000)", "0", "0"},
    {"(%lt i (%div m 2))", "0", "0"},
    {"(%lt i j)", "0", "0"},
    {"(%lt i (%get a j))", "0", "0"},
};

START_TEST(finds_margins_from_conditions)
{
    declare("(m size) (n size) (a (%array-of u8 n))");
    term *loop =
        waist(text_format("(%%collect (%%over (i 0 m) (j 0 n)) %s)", margin_cases[_i].body));
    margins found =
        margins_of(assuming("1"), loop->items[LOOP_OVER], 0, term_last(loop), (margin_kind){0});
    ASSERT_PRINTS(found.low, margin_cases[_i].low);
    ASSERT_PRINTS(found.high, margin_cases[_i].high);
}
END_TEST

/* Partitions */

static const struct {
    const char *spec, *names;
} namings[] = {
    {GREY "(= b (average a " BOX " :border skip))",
     "top left corner, top edge, top right corner, left edge, centre, right edge, "
     "bottom left corner, bottom edge, bottom right corner"},
    {GREY SOBEL, "left edge, centre, right edge"},
    {GREY "(border (edge 0))" SOBEL, "top edge, left edge, centre, right edge, bottom edge"},
    {"(input a u8 (m n 3)) (output b u8 (m n 3)) (= b (⊕ a [[1 1 0]]))", "left edge, centre"},
    {"(input a u8 (n)) (output b u8 (n)) (= b (⊕ a [1 2 1]))",
     "leading edge, centre, trailing edge"},
    {"(input a u8 (l m n)) (output b u8 (l m n)) (= b (⊕ a [" BOX BOX BOX "] :border mirror))",
     "front edge, top edge, left edge, centre, right edge, bottom edge, back edge"},
    {GREY "(= b (forall ((i m) (j n)) (== j 0 (tags (constraints partitionmatrixtest seam)))))",
     "left seam, centre"},
    {GREY "(facts (<= m 1)) (= b (⊕ a [[1] [1] [1]]))", "whole"},
    {GREY "(= b (- 255 a))", "whole"},
    {GREY "(= b (forall ((i m) (j n)) (if (< j i) (at a i j) 0)))",
     "left triangle, right triangle"},
    {GREY "(= b (forall ((i m) (j n)) (cond ((< j i) (at a i j)) ((== i j) 1) (else 0))))",
     "left triangle, diagonal, right triangle"},
};

START_TEST(finds_and_names_the_natural_partitions)
{
    text_buffer names = {0};
    FOR_ITEMS_FROM (partition, term_last(statements_after(namings[_i].spec, "c", "logical")),
                    NEST_PARTITIONS)
        text_add_format(&names, "%s%s", names.length ? ", " : "",
                        partition->items[PARTITION_NAME]->text);
    ck_assert_str_eq(text_of(&names), namings[_i].names);
}
END_TEST

START_TEST(only_the_centre_is_sliced_and_only_whole_rows_are_stripped)
{
    const term *nest =
        term_last(statements_after(GREY "(border mirror)" SOBEL, "avx2-threads", "synthetic"));
    ck_assert_int_eq(nest->count, NEST_PARTITIONS + 9);
    FOR_ITEMS_FROM (partition, nest, NEST_PARTITIONS) {
        const char *name = partition->items[PARTITION_NAME]->text;
        bool is_row = text_equal(name, "top edge") || text_equal(name, "bottom edge");
        ASSERT_PRINTS(term_rest(partition, PARTITION_CONSTRAINTS),
                      text_equal(name, "centre") ? "((%slices) (%strips avx2))"
                      : is_row                   ? "((%long) (%strips avx2))"
                                                 : "()");
    }
}
END_TEST

/* Running a logical architecture */

typedef struct {
    machine *machine;
    facts *known;
    const char *sizes; /* for messages */
} trial;

static int64_t integer_of(const trial *t, term *value)
{
    return machine_evaluate(t->machine, value).number.integer;
}

static array *array_for(const trial *t, term *variable)
{
    int64_t extents[HIGHEST_RANK];
    int rank = 0;
    FOR_ITEMS (extent, type_shape(variable))
        extents[rank++] = integer_of(t, extent);
    return array_new(type_element(variable->type)->word, rank, extents);
}

typedef struct {
    const trial *trial;
    term *targets, *over, *body;
    array **stored, *visits;
    int64_t unvisited;
} filling;

static void store_element(filling *f, int64_t position)
{
    f->unvisited--;
    REQUIRE(!array_get(f->visits, position).integer, "partitions overlap, at %s", f->trial->sizes);
    array_set(f->visits, position, (scalar){.integer = 1});
    value element = machine_evaluate(f->trial->machine, f->body);
    for (int k = 0; k < f->targets->count; k++)
        array_set(f->stored[k], position,
                  f->targets->count > 1 ? element.fields[k].number : element.number);
}

static void fill_from(filling *f, int axis, int64_t position)
{
    if (axis == f->visits->rank) {
        store_element(f, position);
        return;
    }
    term *const *binder = f->over->items[axis + 1]->items;
    int64_t extent = f->visits->extents[axis];
    for (int64_t index = integer_of(f->trial, binder[BINDER_FIRST]);
         index < integer_of(f->trial, binder[BINDER_END]); index++) {
        REQUIRE(0 <= index && index < extent, "%s leaves the array, at %s", print_term(f->over),
                f->trial->sizes);
        machine_set(f->trial->machine, binder[BINDER_INDEX], (value){.number.integer = index});
        fill_from(f, axis + 1, position * extent + index);
    }
}

/* Fills the targets, in their stored types, from the body as each partition simplifies it. */
static void run_nest(const trial *t, const term *nest)
{
    filling f = {.trial = t, .targets = waist_fields(nest->items[NEST_TARGET])};
    term *needed_if = f.targets->items[0]->notes->needed_if;
    if (needed_if && !integer_of(t, needed_if))
        return;
    f.stored = NEW_ARRAY(array *, f.targets->count);
    for (int k = 0; k < f.targets->count; k++)
        f.stored[k] = array_for(t, f.targets->items[k]);
    f.visits = array_new(W_U8, f.stored[0]->rank, f.stored[0]->extents);
    f.unvisited = f.visits->count;
    for (int at = NEST_PARTITIONS; at < nest->count && f.visits->count; at++) {
        f.over = nest->items[at]->items[PARTITION_OVER];
        f.body = pe_simplify(facts_enter(t->known, f.over), nest->items[NEST_VALUE]);
        fill_from(&f, 0, 0);
    }
    REQUIRE(!f.unvisited, "the partitions leave a gap, at %s", t->sizes);
    for (int k = 0; k < f.targets->count; k++)
        machine_set(t->machine, f.targets->items[k], (value){.array = f.stored[k]});
}

static void run_statements(const trial *t, const term *block)
{
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_NEST)
            run_nest(t, statement);
        else
            machine_set(t->machine, statement->items[DEFINE_TARGET],
                        machine_evaluate(t->machine, statement->items[DEFINE_VALUE]));
    }
}

/* Gives the sizes the digits of `combination`, and the inputs random elements. Returns false once
   there are no more combinations. */
static bool set_arguments(trial *t, const signature *kernel, int combination, int base)
{
    t->sizes = "";
    for (int i = kernel->parameters.count - 1; i >= 0; i--) {
        const parameter *p = &kernel->parameters.items[i];
        if (p->role == PARAMETER_SIZE) {
            machine_set(t->machine, p->variable, (value){.number.integer = combination % base});
            t->sizes = text_format("%s = %d %s", p->name, combination % base, t->sizes);
            combination /= base;
        } else if (p->role == PARAMETER_INPUT) {
            array *a = array_for(t, p->variable);
            for (int64_t at = 0; at < a->count; at++)
                array_set(
                    a, at,
                    element_convert((scalar){.integer = random_between(-60, 300)}, W_I64, a->type));
            machine_set(t->machine, p->variable, (value){.array = a});
        }
    }
    return combination == 0;
}

/* The outputs as text. They are cleared, so that the next run must make its own. */
static const char *take_outputs(const trial *t, const signature *kernel)
{
    text_buffer out = {0};
    for (int i = 0; i < kernel->parameters.count; i++) {
        term *variable = kernel->parameters.items[i].variable;
        if (kernel->parameters.items[i].role != PARAMETER_OUTPUT)
            continue;
        text_add(&out, show_array(machine_evaluate(t->machine, variable).array));
        machine_set(t->machine, variable, (value){.array = array_for(t, variable)});
    }
    return text_of(&out);
}

#define WIDE "(input a u8 (m n)) (output b i32 (m n))"

static const char *const borders[] = {"clamp", "mirror",       "reflect", "wrap",
                                      "skip",  "(constant 7)", "(edge 5)"};

/* Each size runs from 0 to `largest`. */
static const struct {
    const char *spec;
    int largest;
} designs[] = {
    {WIDE "(= b (⊕ a [[1 2 3] [4 5 6] [7 8 9]]))", 9},
    {WIDE "(= b (convolve a [[1 0 0 0 0 2 0] [0 3 0 0 0 0 4]]))", 9},
    {WIDE "(= b (⊕ a [[1 2] [3 4]] :origin (-2 4)))", 9},
    {WIDE "(= b (average a [1 2 4 2 1] :axes (1)))", 9},
    {WIDE SOBEL, 9},
    {WIDE "(= b (⊕ a (box 9 13)))", 5},
    {WIDE "(= b (dilate a (box 13 14) :origin (2 12)))", 5},
    {WIDE "(= b (erode a (disk 4)))", 5},
    {WIDE "(input t i8 (h w)) (= b (+ (⊕ a (box h w)) (dilate a (box (+ h 1) (+ w 1)))))", 4},
    {WIDE "(= b (forall ((i m) (j n)) (if (<= (+ j 2) (* 2 i)) (at a i j) (== (+ i i) j))))", 9},
    {WIDE "(= t (⊕ a [[-1 0 300]])) (= b (⊕ t [[1] [2] [3]]))", 9},
    {WIDE "(output c i32 (m n)) (= t (⊕ a [[1 2 3]])) (= b (+ t 1)) (= c (⊕ a [[1] [2]]))"
          "(output d i32 (m n)) (= d (* t a))",
     9},
    {WIDE "(= b (+ a (forall ((i m) (j n)) (+ (< i 3) (* 2 (>= j (- n 4))) (* 4 (< j i))))))", 9},
    {"(input a u8 (m n 3)) (output b i32 (m n 3)) (= b (⊕ a [[0 1 0] [2 3 4] [0 5 0]]))", 9},
    {"(input a f32 (m n)) (output b f32 (m n)) (= b (⊕ (* a 0.5) [[0.25 -2 0.75]]))", 9},
    {"(input a u8 (12 n)) (output b i32 (12 n)) (= b (⊕ a [[1 2] [3 4] [5 6]]))", 9},
    {"(input a u8 (n)) (input t i8 (k)) (output b i32 (n)) (= b (⊕ a t))", 9},
    {"(input a u8 (n)) (output b i32 (n)) (= b (⊕ a (forall ((p -35 35)) p)))", 80},
    {WIDE "(input t i8 (h w)) (= b (convolve a t))", 4},
    {"(input a u8 (l m n)) (output b i32 (l m n)) (= b (⊕ a [[[1 0 2]] [[0 3 0]] [[4 0 5]]]))", 4},
    {"(input a u8 (l m n)) (output b i32 (l m n)) (= b (⊕ a [[[1 2] [3 4]] [[5 6] [7 8]]]))", 4},
};

START_TEST(partitions_tile_every_size_and_give_the_reference_values)
{
    const char *border = borders[_i % COUNT_OF(borders)];
    generator *g = generator_for(
        text_format("(border %s)%s", border, designs[_i / COUNT_OF(borders)].spec), "c");
    const signature *reference = generator_signature(g, 0);
    const term *kernel = kernel_after(g, "logical");
    trial t = {.machine = machine_new(core_engine()),
               .known = facts_of_kernel(core_engine(), kernel)};
    random_seed(_i);
    int base = designs[_i / COUNT_OF(borders)].largest + 1;
    for (int combination = 0; set_arguments(&t, reference, combination, base); combination++) {
        run_statements(&t, reference->kernel->items[KERNEL_BODY]);
        const char *wanted = take_outputs(&t, reference);
        run_statements(&t, ungrouped(kernel->items[KERNEL_BODY]));
        const char *made = take_outputs(&t, reference);
        REQUIRE(text_equal(made, wanted), "at %s: %.900s is not %.900s", t.sizes, made, wanted);
    }
}
END_TEST

/* Merging and storage */

#define TWO_OUTPUTS GREY "(output c u8 (m n))"

/* Each loop, as the NAME:TYPE of what it stores. */
static const struct {
    const char *spec, *loops;
} plans[] = {
    {GREY SOBEL, "b:u8"},
    {GREY "(= t (exp a)) (= u (* t t)) (= b (+ u t))", "b:u8"},
    {GREY "(= unused (⊕ a " BOX ")) (= b a)", "b:u8"},
    {GREY "(= t (+ a 1)) (= b (⊕ t " BOX "))", "b:u8"},
    {GREY "(= t (log (+ a 1))) (= b (⊕ t " BOX "))", "t:f32, b:u8"},
    {GREY "(= t (⊕ a [[1 2 1]])) (= b (⊕ t [[1] [2] [1]]))", "t:i16, b:u8"},
    {GREY "(= t (⊕ a [[100 50 100]])) (= b (⊕ t [[1] [2] [1]]))", "t:u16, b:u8"},
    {GREY "(= t (⊕ a [[100 -1 100]])) (= b (⊕ t [[1] [2] [1]]))", "t:i32, b:u8"},
    {GREY "(= t (div (⊕ a [[1 2 1]]) 4)) (= b (⊕ t [[1] [2] [1]]))", "t:u8, b:u8"},
    {GREY "(input k f32 (m)) (= gain (exp k)) (= b (* a gain))", "gain:f32, b:u8"},
    {"(input a u16 (m n) :range (0 3)) (output b u8 (m n))"
     "(= t (⊕ a [[1 2 1]])) (= b (⊕ t [[1] [2] [1]]))",
     "t:i32, b:u8"},
    {TWO_OUTPUTS "(= t (⊕ a " BOX ")) (= b (div t 9)) (= c (mod t 9))", "b:u8 c:u8"},
    {TWO_OUTPUTS "(= b (+ a 1)) (= c (+ a 2))", "b:u8, c:u8"},
    {TWO_OUTPUTS "(= t (exp a)) (= b t) (= c (+ t (⊕ b " BOX ")))", "t:f32, b:u8, c:u8"},
    {GREY "(output c u8 (n m)) (= t (exp a)) (= b t) (= c (transpose t))", "t:f32, b:u8, c:u8"},
};

START_TEST(merges_inlines_and_stores_stages)
{
    text_buffer loops = {0};
    FOR_OPERANDS (nest, statements_after(plans[_i].spec, "c", "logical")) {
        const char *joint = loops.length ? ", " : "";
        FOR_ITEMS (target, waist_fields(nest->items[NEST_TARGET])) {
            text_add_format(&loops, "%s%s:%s", joint, target->text,
                            type_element(target->type)->text);
            joint = " ";
        }
    }
    ck_assert_str_eq(text_of(&loops), plans[_i].loops);
}
END_TEST

/* Rings. Each stage is shown as NAME, or in a group as NAME:BEHIND:AHEAD:ROWS. */

#define FIRST "(= t (⊕ a " BOX "))"

static const struct {
    const char *spec, *passes;
} ring_plans[] = {
    {GREY FIRST "(= b (⊕ t " BOX "))", "[t:1:1:3 b:0:0:1]"},
    {GREY FIRST "(= b (⊕ t [[1 2 1]]))", "[t:0:0:1 b:0:0:1]"},
    {GREY FIRST "(= b (⊕ t [[1] [2]]))", "[t:1:0:2 b:0:0:1]"},
    {GREY FIRST "(= b (⊕ t [[1] [2]] :border mirror))", "[t:1:1:3 b:0:0:1]"},
    {GREY FIRST "(= b (erode t (box 9 9) :border skip))", "[t:4:4:9 columns:0:0:1 b:0:0:1]"},
    {GREY "(= b (⊕ a (box 9 15)))", "[running:0:0:2 blocks:0:0:1 b:0:0:1]"},
    {GREY "(= b (erode a (box 25 1)))", "[blocks:0:20:21 b:0:0:1]"},
    {GREY FIRST "(= u (⊕ t " BOX ")) (= b (+ t (⊕ u " BOX ")))", "[t:2:2:3 u:1:1:3 b:0:0:1]"},
    {GREY FIRST "(= b (⊕ t " BOX " :border wrap))", "t b"},
    {GREY FIRST "(= b (⊕ t (forall ((p 61) (q 1)) (+ p 1))))", "t b"},
    {GREY FIRST "(= b (+ (⊕ t " BOX ") (flip t)))", "t b"},
    {GREY "(input k u8 (h w))" FIRST "(= b (⊕ t k))", "padded b"},
};

START_TEST(keeps_stages_in_rings_where_their_readers_allow)
{
    text_buffer passes = {0};
    FOR_OPERANDS (
        pass,
        kernel_after(generator_for(ring_plans[_i].spec, "c"), "logical")->items[KERNEL_BODY]) {
        text_add(&passes, passes.length ? " " : "");
        if (pass->head == W_NEST)
            text_add(&passes, pass->items[NEST_TARGET]->text);
        for (int at = GROUP_MEMBERS; pass->head == W_GROUP && at < pass->count; at++) {
            term *const *member = pass->items[at]->items;
            text_add_format(&passes, "%s%s:%s:%s:%s%s", at == GROUP_MEMBERS ? "[" : " ",
                            member[MEMBER_STATEMENT]->items[NEST_TARGET]->text,
                            print_term(member[MEMBER_BEHIND]), print_term(member[MEMBER_AHEAD]),
                            print_term(member[MEMBER_ROWS]), at + 1 == pass->count ? "]" : "");
        }
    }
    ck_assert_str_eq(text_of(&passes), ring_plans[_i].passes);
}
END_TEST

/* Specialising */

static bool holds_form(const term *t, const char *head)
{
    FOR_ITEMS (item, t)
        if (holds_form(item, head))
            return true;
    return term_is_form(t, head);
}

static const term *first_store(const term *t)
{
    const term *found = t->head == W_STORE ? t : NULL;
    for (int i = 0; i < t->count && !found; i++)
        found = first_store(t->items[i]);
    return found;
}

START_TEST(edges_store_zero_and_the_centre_tests_nothing)
{
    const term *design =
        term_last(statements_after(GREY "(border (edge 0))" SOBEL, "c", "specialise"));
    ck_assert_int_eq(design->count, DESIGN_WORK + 5);
    FOR_ITEMS_FROM (work, design, DESIGN_WORK) {
        const term *stored = term_last(first_store(work));
        if (!term_is_symbol(work->items[1], "centre")) {
            ASSERT_PRINTS(stored, "0");
            continue;
        }
        ck_assert(holds_form(stored, "%load"));
        FOR_ITEMS (test, plain("(%if %min %max %reduce)"))
            ck_assert_msg(!holds_form(stored, test->text), "the centre holds %s", test->text);
    }
}
END_TEST

/* Lanes */

static void add_lanes(const term *t, const char *operation, term_vector *lanes)
{
    if (term_is_form(t, operation))
        terms_add_new(lanes, t->items[1]);
    FOR_ITEMS (item, t)
        add_lanes(item, operation, lanes);
}

#define A "(%load a j)"
#define B "(%load a (%add j 1))"

/* The lanes of every such operation in the stores, and the elements in a strip. */
static const struct {
    const char *target, *value, *operation, *lanes;
    int width;
} vectorisings[] = {
    {"bytes", "(%max " A " " B ")", "vmax", "(u8)", 32},
    {"bytes", "(%shr (%add " A " " B ") 1)", "vadd", "(i16)", 16},
    {"bytes", "(%shr (%mul " A " " B ") 8)", "vmul", "(u16)", 16},
    {"bytes", "(%shr (%mul " A " 7282) 16)", "vmul-high", "(u16)", 16},
    {"words", "(%mul (%sub " A " 200) " B ")", "vmul", "(i32)", 16},
    {"words", "(%convert i32 (%mul (%load words j) 3))", "vmul", "(i64)", 8},
    {"bytes", "(%lt " A " " B ")", "vlt", "(i8)", 32},
    {"floats", "(%sqrt (%convert f32 " A "))", "vsqrt", "(f32)", 8},
    {"floats", "(%math sin (%convert f32 " A "))", "vmath", "(f32)", 8},
    {"bytes", "(%mod " A " " B ")", "%lanes", "(u8)", 32},
    /* A promise narrows what fills an output, but not what fills a stage. */
    {"words", "(%add (%load promised j) 1)", "vadd", "(i16)", 16},
    {"stage", "(%add (%load promised j) 1)", "vadd", "(i32)", 8},
};

static term *vectorised(const char *store, int *width)
{
    engine *e = core_engine();
    load_pack(e, "(use targets/vectors targets/avx2)");
    declare("(n size) (j index) (a (%array-of u8 n)) (promised (%array-of u16 n))"
            "(bytes (%array-of u8 n)) (words (%array-of i32 n)) (floats (%array-of f32 n))"
            "(stage (%array-of i32 n))");
    FOR_ITEMS (output, waist("(bytes words floats)"))
        output->notes->is_output = true;
    waist("promised")->notes->promise = plain("(0 1023)");
    return lanes_vectorise(e->facts, instructions_of(e, term_symbol("avx2")), waist("j"),
                           FORM(W_DO, waist(store)), width);
}

START_TEST(lanes_are_as_narrow_as_ranges_allow)
{
    int width = 0;
    const term *body = vectorised(
        text_format("(%%store %s j %s)", vectorisings[_i].target, vectorisings[_i].value), &width);
    term_vector lanes = {0};
    add_lanes(body, vectorisings[_i].operation, &lanes);
    ASSERT_PRINTS(terms_list(&lanes), vectorisings[_i].lanes);
    ck_assert_int_eq(width, vectorisings[_i].width);
}
END_TEST

START_TEST(scattered_stores_stay_scalar)
{
    ck_assert_ptr_null(vectorised("(%store bytes (%mul 2 j) " A ")", &(int){0}));
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, finds_margins_from_conditions, margin_cases);
    ADD_TABLE_TEST(tests, finds_and_names_the_natural_partitions, namings);
    tcase_add_test(tests, only_the_centre_is_sliced_and_only_whole_rows_are_stripped);
    tcase_add_loop_test(tests, partitions_tile_every_size_and_give_the_reference_values, 0,
                        COUNT_OF(designs) * COUNT_OF(borders));
    ADD_TABLE_TEST(tests, merges_inlines_and_stores_stages, plans);
    ADD_TABLE_TEST(tests, keeps_stages_in_rings_where_their_readers_allow, ring_plans);
    tcase_add_test(tests, edges_store_zero_and_the_centre_tests_nothing);
    ADD_TABLE_TEST(tests, lanes_are_as_narrow_as_ranges_allow, vectorisings);
    tcase_add_test(tests, scattered_stores_stay_scalar);
}
