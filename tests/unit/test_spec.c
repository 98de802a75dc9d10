/* The spec language and platforms: what specs mean, and where their errors point. */
#include "fixtures.h"

#include "infer/backchain.h"
#include "spec/platform.h"

#include <string.h>
#include <sys/stat.h>

#define VECTORS "(input a i32 (n)) (output b i32 (n))"
#define LEFT "(⊕ a [1 0 0])"
#define GRID "a [[1 2 3] [4 5 6]]"

static const struct {
    const char *spec, *inputs, *outputs;
} meanings[] = {
    /* Names and scopes */
    {"(Input a U8) (input A u8) (OUTPUT b i32) (= b (MAX (- a A) -9))", "a 1 A 3", "-2"},
    {"(input x i32) (output b i32) (= b (+ (let ((x (* x 10)) (x (+ x 1))) x) x))", "x 2", "23"},
    {"(input max i32) (output b i32) (= b (max max 3))", "max 5", "5"},
    {"(input i i32) (output b i32 (2)) (= b (+ i (forall ((i 2)) i)))", "i 10", "[10 11]"},
    {"(output b u8) (output c i32) (= b 300) (= c (+ b 1))", "", "255 256"},
    {"(input t bool (n)) (output b i32 (n)) (output c bool (n)) (= b t) (= c (* t 0.25))",
     "t [0 1]", "[0 1] [0 1]"},
    {"(= k 2) (kernel first (output b i32) (= k2 1) (= b k))"
     "(kernel second (output b i32) (= k2 5) (= b (* k k2)))",
     "", "10"},

    /* Defines */
    {VECTORS "(define (f a) (= t (* a a)) (+ t 1)) (= b (+ (f (f 1)) (f a)))", "a [2 3]",
     "[10 15]"},
    {"(output b i32) (= k 1) (define (f x) (+ x k)) (= b (let ((k 100)) (f k)))", "", "101"},
    {"(output b i32) (define (abs x) 7) (= b (abs -1))", "", "7"},
    {"(output b i32) (define (f x) (define (g y) (- x y)) (g 1)) (= b (f (f 5)))", "", "3"},
    {"(output b i32 (2 2)) (define (ramp x) (forall ((i 2)) (+ (* 10 x) i))) (= b (ramp (ramp 1)))",
     "", "[[100 110] [101 111]]"},
    {VECTORS "(border wrap) (define (f a) " LEFT
             ") (border (constant 0)) (= b (+ (* 10 (f a)) " LEFT "))",
     "a [1 2 3]", "[30 11 22]"},
    {VECTORS "(define (f a) (border wrap) " LEFT ") (= b (+ (* 10 (f a)) " LEFT "))", "a [1 2 3]",
     "[31 11 22]"},

    /* Precision and literals */
    {"(output b f32) (= b (/ 1 3))", "", "0.33333334"},
    {"(output b f64) (= b (/ 1 3))", "", "0.3333333333333333"},
    {"(output b f64) (precision f32) (= b 0.1)", "", "0.10000000149011612"},
    {"(output b f64) (precision f32) (= b (f64 (/ 1 3)))", "", "0.3333333333333333"},
    {"(input x f32) (output b f64) (= b (* x 0.1))", "x 1", "0.10000000149011612"},
    {"(input x f64) (output b f64) (precision f32) (= b (* x 0.1))", "x 1", "0.1"},
    {"(input x f32 (2)) (output b f64 (2)) (= b (* x [0.1 0.5]))", "x [1 1]",
     "[0.10000000149011612 0.5]"},
    {"(output b i32) (output c i32) (= b (+ 16777217 0.0)) (precision f64) (= c (+ 16777217 0.0))",
     "", "16777216 16777217"},
    {"(input x u8) (output b i64) (= b (* x x x x x))", "x 255", "1078203909375"},
    {"(input x f32 (n)) (output b u8 (n)) (= b x)", "x [-1 0.5 1.5 300 nan]", "[0 0 2 255 0]"},

    /* Operators that packs define through others */
    {"(output b i32 (6)) (= b [(pow 3 5) (pow 0 0) (sign -7) (clamp 9 1 5) (bit-not 5) (<< 1 -3)])",
     "", "[243 1 -1 5 -6 1]"},
    {"(output b f32 (4)) (= b [(mod -7.5 2) (div -7.5 2) (round 2.5) (pow 4 -1)])", "",
     "[0.5 -4.0 2.0 0.25]"},
    {VECTORS "(= b (cond ((< a 0) -1) ((and a (not (> a 5))) 1) (else 9)))", "a [-3 0 2 6]",
     "[-1 9 1 9]"},

    /* Shapes */
    {"(input a i32 (m n)) (input k i32 (m)) (output b i32 (m n)) (= b (* a k))", GRID " k [1 10]",
     "[[1 2 3] [40 50 60]]"},
    {"(input a i32 (m n)) (output b i32 (n m)) (= b (transpose a))", GRID, "[[1 4] [2 5] [3 6]]"},
    {"(input a i32 (m n)) (= h (div n 2)) (output b i32 (h (+ m 1))) (= b m)", GRID, "[[2 2 2]]"},
    {"(input a i32 (m)) (input c i32 (n)) (facts (== m n)) (output b i32 (n)) (= b (+ a c))",
     "a [1 2] c [10 20]", "[11 22]"},
    {"(input a i32 (n)) (output b i32 ((+ 1 n n))) (= b (forall ((p (- n) n)) p))", "a [0 0]",
     "[-2 -1 0 1 2]"},

    /* Templates and borders */
    {VECTORS "(= b (⊕ a [1 0 0 0 0 0 0 0 0]))", "a [1 2 3]", "[1 1 1]"},
    {VECTORS "(= b (⊕ a [1 0 0 0 0 0 0 0 0] :border wrap))", "a [1 2 3]", "[3 1 2]"},
    {VECTORS "(= b (⊕ a [1 0 0 0 0 0 0] :border mirror))", "a [1 2 3]", "[2 3 2]"},
    {VECTORS "(= b (⊕ a [1 0 0 0 0 0 0] :border mirror))", "a [5]", "[5]"},
    {VECTORS "(= b (⊕ a [1 0 0 0 0 0 0 0 0] :border reflect))", "a [1 2 3]", "[3 3 2]"},
    {VECTORS "(= b (⊕ a [2 0 0] :border (constant 0.5)))", "a [1 2 3]", "[1 2 4]"},
    {VECTORS "(= b (⊕ a [1 0 0] :border (edge (- a))))", "a [1 2 3]", "[-1 1 -3]"},
    {VECTORS "(= b (average a [1 1 1] :border skip))", "a [2 4 12]", "[3 6 8]"},
    {VECTORS "(= b (convolve a [1 10]))", "a [1 2 3]", "[12 23 33]"},
    {VECTORS "(= b (correlate a [1 10] :origin (0)))", "a [1 2 3]", "[21 32 33]"},
    {"(input a i32 (m n)) (output b i32 (m n)) (= b (⊕ a [1 0 0] :axes (1)))", GRID,
     "[[1 1 2] [4 4 5]]"},
    {"(input a f32 (n)) (input t f32 (k)) (output b f32 (n)) (= b (⊕ a t))", "a [inf 1] t [0 2 0]",
     "[inf 2.0]"},

    /* The paper's notation */
    {"(DSDeclare DSNumber k) (DSDeclare DSNumber m :facts ((> m 1))) (DSDeclare DSNumber n)"
     "(DSDeclare BWImage a :form (array m n) :of BWPixel)"
     "(DSDeclare BWImage b :form (array m n) :of i16) (= b (* a k))",
     GRID " k -0.5", "[[0 -1 -2] [-2 -2 -3]]"},
    {"(DSDeclare IATemplate s :form (array (0 0) (0 1)) :of DSNumber)"
     "(input a i32 (m n)) (output b i32 (m n))"
     "(Defcomponent w (s #. ArrayReference ?p ?q)"
     "  (if (== ?j ?jhigh (tags (constraints partitionmatrixtest edge)))"
     "      (then 0) (else (+ 1 (* 9 ?q) ?i))))"
     "(= b (⊕ a s))",
     GRID, "[[21 32 0] [63 76 0]]"},
    {"(DSDeclare IATemplate s :form (array (0 0) (0 0)) :of DSNumber)"
     "(input a i32 (m n)) (output b i32 (m n))"
     "(Defcomponent w (s #.ArrayReference ?p ?q) 1)"
     "(Defcomponent col (s #.ArrayReference ?p ?q) (- ?jhigh ?j))"
     "(= b (⊕ a s))",
     GRID, "[[3 2 1] [6 5 4]]"},
};

START_TEST(means_what_the_language_says)
{
    ck_assert_str_eq(run_spec(meanings[_i].spec, meanings[_i].inputs), meanings[_i].outputs);
}
END_TEST

START_TEST(the_papers_sobel_is_the_short_one)
{
    static const char picture[] = "a [[9 2 30 4] [5 60 7 8] [1 10 11 120] [13 0 15 16]]";
    FOR_ITEMS (name, plain("(sobel sobel-paper)")) {
        const char *path =
            text_format("%s/specs/image/%s.ins", DSLGEN_SOURCE_DIRECTORY, name->text);
        ck_assert_str_eq(run_spec(source_read(path, NULL)->text, picture),
                         "[[0 0 0 0] [0 36 86 0] [0 106 187 0] [0 0 0 0]]");
    }
}
END_TEST

/* Signatures */

static const struct {
    const char *spec, *parameters; /* NAME:TYPE:STRIDES */
} signatures[] = {
    {"(output b u8 (n m 3)) (input k f32) (input a i16 (3 m n)) (input t u8 (3 3)) (= b 0)",
     "b:u8:1 k:f32:0 a:i16:2 t:u8:0 n:i64:0 m:i64:0 "},
    {"(DSDeclare DSNumber k) (DSDeclare DSNumber m) (DSDeclare ColorImage b :form (array m 4) "
     ":of RGBPixel) (= b k)",
     "k:f32:0 b:u8:0 m:i64:0 "},
};

START_TEST(lists_parameters_as_declared_and_then_sizes)
{
    const signature *kernel = generator_signature(generator_for(signatures[_i].spec, "c"), 0);
    text_buffer out = {0};
    for (int i = 0; i < kernel->parameters.count; i++) {
        const parameter *p = &kernel->parameters.items[i];
        text_add_format(&out, "%s:%s:%d ", p->name, element_name(p->type), p->stride_count);
    }
    ck_assert_str_eq(text_of(&out), signatures[_i].parameters);
}
END_TEST

/* Other files */

static void check_spec(void *spec)
{
    generator_for(spec, "c");
}

START_TEST(an_include_gives_its_defines_and_nothing_else)
{
    ck_assert_int_eq(mkdir("lib", 0700), 0);
    write_file("lib/inner.ins", "(define (twice x) (* 2 x))");
    write_file("lib/outer.ins", "(include \"inner.ins\") (input a u8 (m)) (output b u8 (m))"
                                "(border wrap) (= k 10) (= half (div a 2))"
                                "(define (f a) (* k (twice " LEFT "))) (= b (f half))");
    ck_assert_str_eq(run_spec("(include \"lib/outer.ins\") (include \"lib/inner.ins\")" VECTORS
                              "(= k 1) (= b (+ k (f a) " LEFT "))",
                              "a [1 2 3]"),
                     "[62 22 43]");
    ASSERT_FAILS(check_spec, "(include \"lib/outer.ins\") (output b u8) (= b k)",
                 "spec:1:46: error: k is not defined");
}
END_TEST

START_TEST(errors_in_an_include_point_into_it)
{
    write_file("one.ins", "(include \"two.ins\")");
    write_file("two.ins", "\n(include \"one.ins\")");
    ASSERT_FAILS(check_spec, "(include \"one.ins\")",
                 "two.ins:2:1: error: one.ins includes itself");
    write_file("root.ins", "(define (root x)\n  (isqrt (sqrt x)))");
    ASSERT_FAILS(check_spec, "(include \"root.ins\") (output b u8) (= b (root 2))",
                 "root.ins:2:10: error: isqrt takes integers");
}
END_TEST

START_TEST(a_pack_adds_an_operator)
{
    write_file("mine.pack",
               "(operator (rise ?a :by (?by value 1)) => (* ?by (- ?a (⊕ ?a [1 0 0]))))");
    ck_assert_str_eq(run_spec("(use mine)" VECTORS
                              "(border wrap) (= b (+ (rise a) (rise a :by 10 :border clamp)))",
                              "a [1 3 6]"),
                     "[-5 22 33]");
}
END_TEST

/* Errors. An @ marks where each must point, and is not part of the text. */

typedef struct {
    const char *marked, *message;
} mistake;

static void assert_mistake(void (*read)(void *), const char *file, const mistake *m)
{
    size_t offset = strcspn(m->marked, "@");
    const char *text = text_format("%.*s%s", (int)offset, m->marked, m->marked + offset + 1);
    const char *error = diag_catch(read, (void *)text);
    ASSERT_CONTAINS(error, text_format("%s:1:%d: error: ", file, text_width(text, offset) + 1));
    ASSERT_CONTAINS(error, m->message);
}

#define TEMPLATE "(DSDeclare IATemplate s :form (array (-1 1)) :of DSNumber)"

static const mistake mistakes[] = {
    {"@(input a u8)", "there is no (output ...)"},
    {"(output @b u8)", "the output b is never defined"},
    {"(@ouput b u8)", "did you mean output?"},
    {"(input a @u9)", "u9 is not a type"},
    {"(input @pi u8)", "expected a name"},
    {"(input a u8 @m)", "expected a shape"},
    {"(input a u8 @(a b c d e f g))", "at most 6 axes"},
    {"(output b u8 (@-1)) (= b 0)", "an extent must be from 0"},
    {"(output b u8 (m @(/ m 2))) (= b 0)", "an extent must be one integer"},
    {"(input a u8 (m)) (output b u8 (@a)) (= b 0)", "only on sizes and scalar inputs"},
    {"(input a u8 (m) :range (@9 1)) (output b u8) (= b 0)", "this range is empty"},
    {"(output b u8 @:range (0 1))", "output has no option :range"},
    {VECTORS "(facts (> n 5) @(< n 3)) (= b a)", "this fact can never hold"},
    {VECTORS "(= b a) (= @b a)", "b is already defined, at spec:1:40"},
    {VECTORS "(= @n 1)", "n is already defined"},
    {VECTORS "(= b (+ a @b))", "b is read before its = defines it"},
    {VECTORS "(= größe 1) (= b @größ)", "did you mean größe?"},
    {VECTORS "(= b @later) (= later 1)", "later is not defined before this point"},
    {VECTORS "(= b (+ (let ((t 1)) t) @t))", "t is not defined"},
    {VECTORS "(define (f x) (= t x) t) (= b @t)", "t is not defined"},
    {VECTORS "(define (f x) @(f x))", "f calls itself"},
    {VECTORS "(define (f x @x) x)", "two parameters called x"},
    {VECTORS "(define (f x) x) (= b @(f a a))", "f takes 1 operand, not 2"},
    {VECTORS "(define (f x) x) (= b @f)", "f is a function"},
    {VECTORS "(= b (@sqaure a))", "did you mean square?"},
    {VECTORS "(= b (a @+ 1))", "an operator comes first"},
    {VECTORS "(= b (@a 1))", "a is a value, not an operator"},
    {VECTORS "(= b @(abs a a))", "abs takes 1 operand, not 2"},
    {VECTORS "(= b (if @(= a 1) 1 0))", "to compare, write =="},
    {VECTORS "(= b @(cond ((< a 1) 1)))", "with the else last"},
    {VECTORS "(= b @(%add a a))", "%add is not part of the spec language"},
    {VECTORS "(= b @{+ 1 2})", "braces mean nothing"},
    {VECTORS "(= b @\"text\")", "not a string"},
    {VECTORS "(= b (isqrt @(/ a 2)))", "isqrt takes integers, but this is an f32 array"},
    {VECTORS "(= unused (>> a @1.5)) (= b a)", ">> takes integers"},
    {VECTORS "(= b (+ 1 @(* a [1 2])))", "have the shapes (n) and (2)"},
    {VECTORS "(= b @[1 2])", "the output b has the shape (n), but this has the shape (2)"},
    {VECTORS "(= t @[[1 2] [3]]) (= b a)", "must have one shape"},
    {VECTORS "(= b @(transpose a))", "transpose needs two axes"},
    {VECTORS "(= t @(forall ((i 3) (j i)) j)) (= b a)", "cannot depend on its own binders"},
    {VECTORS "(= b @(⊕ a [[1]]))", "cannot move over an operand of shape (n)"},
    {VECTORS "(= b @(⊕ a [1] :axes (1)))", ":axes needs 1 of the operand's axes"},
    {VECTORS "(= b (⊕ a [1] @:boarder wrap))", "has no option :boarder"},
    {VECTORS "(border @clip)", "clip is not a border"},
    {VECTORS "(border @constant)", "expected (constant VALUE)"},
    {VECTORS "(precision @i32)", "expected the precision f32 or f64"},
    {"(kernel k (output b u8) (= b 0)) (kernel @k)", "already a kernel called k"},
    {"(kernel k (output b u8) (= b 0)) @(= x 1)", "belongs to none"},
    {"(kernel k @(kernel inner))", "cannot stand inside another"},
    {"@(include \"absent.ins\")", "absent.ins"},
    {"(use @absent)", "cannot find the pack"},
    {"@(DSDeclare Picture a)", "expected (DSDeclare DSNumber NAME)"},
    {"(DSDeclare BWImage a @:from (array m n))", "expected :form"},
    {"(DSDeclare IATemplate s :form (array @(1 -1)))", "the lowest and highest offsets"},
    {VECTORS TEMPLATE "(= b @(⊕ a s))", "the template s has no weights"},
    {VECTORS TEMPLATE "(= b (+ a @s))", "only as the right operand"},
    {VECTORS TEMPLATE "(Defcomponent @weight (s #.ArrayReference ?p) 1)", "are w, row and col"},
    {VECTORS TEMPLATE "(Defcomponent w (s #.ArrayReference ?p) (+ ?p @?z)) (= b (⊕ a s))", "?z"},
    {VECTORS "(Defcomponent w (@a #.ArrayReference ?p) 1)", "a is not a declared template"},
};

START_TEST(places_each_mistake_in_a_spec)
{
    assert_mistake(check_spec, "spec", &mistakes[_i]);
}
END_TEST

/* Platforms */

static term *features_of(const char *text)
{
    return platform_read(core_engine(), source_from_text("platform", text));
}

static const struct {
    const char *text, *features;
} platforms[] = {
    {"(PL C)", "((PL C))"},
    {"((PL C) (PL c))", "((PL C))"},
    {"(simd avx2) (pl c)", "((simd avx2) (pl c))"},
    {"Mcore", "(Mcore (Threads POSIX))"},
    {"(Mcore 4)", "((Mcore 4) (Threads POSIX))"},
    {"(Mcore (SIMD AVX2))", "(Mcore (SIMD AVX2) (Threads POSIX))"},
    {"((threads posix) Mcore (LoadLevel (SliceSize 5)))",
     "((threads posix) Mcore (LoadLevel (SliceSize 5)))"},
};

START_TEST(reads_each_way_of_writing_a_platform)
{
    ASSERT_PRINTS(features_of(platforms[_i].text), platforms[_i].features);
}
END_TEST

START_TEST(features_load_packs_and_inform_the_domain_logic)
{
    engine *e = core_engine();
    write_file("mine.pack", "(feature \"(Turbo N)\" (turbo _) => ())"
                            "(clause (default (SIMD AVX2)) (platform (turbo _)))");
    ck_assert_ptr_null(engine_find(e, "instruction set", term_symbol("avx2")));
    features_of("((Turbo 3) (Use mine))");
    ck_assert_ptr_nonnull(engine_find(e, "instruction set", term_symbol("avx2")));
    ck_assert(backchain_holds(e, plain("(platform (turbo 3))")));
    ck_assert(backchain_holds(e, plain("(stripped centre ())")));
    ck_assert(!backchain_holds(e, plain("(sliced centre)")));
}
END_TEST

static const mistake platform_mistakes[] = {
    {"((PL C) @(SIMD MMX))", "the feature (SIMD MMX) is not known"},
    {"@(PL Fortran)", "the feature (PL Fortran) is not known"},
    {"((Mcore 2) @(Mcore 3))", "(Mcore 3) contradicts (Mcore 2)"},
    {"((Mcore @0))", "needs a positive whole number"},
    {"(LoadLevel (SliceSize @many))", "needs a positive whole number"},
    {"@", "this platform has no features"},
    {"(Use @absent)", "cannot find the pack"},
    {"@(input a u8) (output b u8)", "this is a spec, not a platform"},
};

static void check_platform(void *text)
{
    features_of(text);
}

START_TEST(places_each_mistake_in_a_platform)
{
    assert_mistake(check_platform, "platform", &platform_mistakes[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, means_what_the_language_says, meanings);
    tcase_add_test(tests, the_papers_sobel_is_the_short_one);
    ADD_TABLE_TEST(tests, lists_parameters_as_declared_and_then_sizes, signatures);
    tcase_add_test(tests, an_include_gives_its_defines_and_nothing_else);
    tcase_add_test(tests, errors_in_an_include_point_into_it);
    tcase_add_test(tests, a_pack_adds_an_operator);
    ADD_TABLE_TEST(tests, places_each_mistake_in_a_spec, mistakes);
    ADD_TABLE_TEST(tests, reads_each_way_of_writing_a_platform, platforms);
    tcase_add_test(tests, features_load_packs_and_inform_the_domain_logic);
    ADD_TABLE_TEST(tests, places_each_mistake_in_a_platform, platform_mistakes);
}
