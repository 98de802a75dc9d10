/* Names, the C printer, comments and skeletons. */
#include "fixtures.h"

#include "frameworks/emitter.h"
#include "frameworks/lines.h"
#include "frameworks/print_c.h"
#include "frameworks/skeleton.h"

#include <string.h>

/* Names */

static namer *function_scope(void)
{
    return namer_new(core_engine(), namer_new(core_engine(), NULL));
}

static const struct {
    const char *wanted, *as_variable, *as_function;
} spellings[] = {
    {"Sobel", "Sobel", "Sobel"},
    {"edge-map", "edge_map", "edge_map"},
    {"a+*b", "a_b", "a_b"},
    {"größe", "groesse", "groesse"},
    {"σ'", "sigma_prime", "sigma_prime"},
    {"中", "u4e2d", "u4e2d"},
    {"3x3", "v3x3", "v3x3"},
    {"__x", "x", "x"},
    {"", "v", "v"},
    {"do", "do_", "do_kernel"},
    {"class", "class_", "class_kernel"},
    {"size-t", "size_t_", "size_t_kernel"},
    {"EOF", "EOF_", "EOF_kernel"},
    {"y0", "y0", "y0_kernel"},
    {"main", "main", "main_kernel"},
    {"dslgen_pool", "my_dslgen_pool", "my_dslgen_pool"},
};

START_TEST(any_text_becomes_an_identifier)
{
    ASSERT_PRINTS(namer_fresh(function_scope(), spellings[_i].wanted), spellings[_i].as_variable);
    ASSERT_PRINTS(namer_fresh_in_file(function_scope(), spellings[_i].wanted),
                  spellings[_i].as_function);
}
END_TEST

START_TEST(names_never_clash)
{
    load_pack(core_engine(), "(support helper \"int helper;\") (skeleton s \"int local;\")");
    namer *scope = function_scope();
    term_vector names = {0};
    terms_add_all(&names, plain("(helper local do)"), 0);
    FOR_ITEMS (wanted, plain("(x x x_2 x-2 x_ x- x_ do do do_ helper local ä ae)"))
        ck_assert_msg(terms_add_new(&names, namer_fresh(scope, wanted->text)), "%s clashes",
                      wanted->text);
    ck_assert(terms_add_new(&names, namer_fresh_in_file(scope, "x")));
    ck_assert(terms_add_new(&names, namer_fresh(namer_new(core_engine(), scope), "x")));
}
END_TEST

START_TEST(a_name_depends_only_on_its_own_scopes)
{
    namer *first = function_scope();
    namer *second = namer_new(core_engine(), first->outer);
    term *x = term_variable("x", VARIABLE_VALUE, NULL);
    term *other = term_variable("x", VARIABLE_VALUE, NULL);
    ASSERT_PRINTS(namer_variable(first, x), "x");
    ASSERT_PRINTS(namer_variable(first, other), "x_2");
    ASSERT_PRINTS(namer_variable(first, x), "x");
    ASSERT_PRINTS(namer_variable(second, other), "x");
    namer_release(first, x);
    ck_assert_ptr_null(namer_find(first, x));
    ASSERT_PRINTS(namer_fresh(first, "x"), "x");
}
END_TEST

/* Expressions */

/* (- a b) stands for (c-binary "-" a b), and (- a) for (c-prefix "-" a). */
static term *c_syntax(void *context, term *t)
{
    t = term_map(t, c_syntax, context);
    if (!t->count || t->head || t->items[0]->kind != TERM_SYMBOL)
        return t;
    return term_cons(term_word(t->count == 3 ? W_C_BINARY : W_C_PREFIX),
                     term_with(t, 0, term_string(t->items[0]->text)));
}

static const char *printed(const char *statement)
{
    return print_c(c_syntax(NULL, waist(statement)));
}

static const struct {
    const char *expression, *text;
} expressions[] = {
    {"(- (- a b) c)", "a - b - c"},
    {"(- a (- b c))", "a - (b - c)"},
    {"(+ a (+ b c))", "a + (b + c)"},
    {"(+ (* a b) (/ c d))", "a * b + c / d"},
    {"(* (+ a b) (% c d))", "(a + b) * (c % d)"},
    {"(= a (+ b c))", "a = b + c"},
    {"(&& (&& (< a b) (== c d)) (! e))", "a < b && c == d && !e"},
    {"(< 1 (- m 1))", "m - 1 > 1"},
    {"(<= 0 i)", "i >= 0"},
    /* Those that compilers warn of */
    {"(|| (&& a b) c)", "(a && b) || c"},
    {"(<< a (+ b 1))", "a << (b + 1)"},
    {"(>> (>> a 1) 2)", "(a >> 1) >> 2"},
    {"(| (& a b) (^ c d))", "(a & b) | (c ^ d)"},
    {"(== (& a 1) 0)", "(a & 1) == 0"},
    {"(== (< a b) (< c d))", "(a < b) == (c < d)"},
    {"(< (< a b) c)", "(a < b) < c"},
    {"(== (! a) b)", "(!a) == b"},
    /* Prefixes, choices and the rest */
    {"(- (- a))", "-(-a)"},
    {"(- -1)", "-(-1)"},
    {"(- (* a b))", "-(a * b)"},
    {"(c-cast \"int\" (+ a (c-cast \"float\" b)))", "(int)(a + (float)b)"},
    {"(c-index (+ a 1) (+ j 1))", "(a + 1)[j + 1]"},
    {"(c-index (c-cast \"int *\" a) 0)", "((int *)a)[0]"},
    {"(c-choice (< a b) (+ a 1) (c-choice c d e))", "a < b ? a + 1 : c ? d : e"},
    {"(c-choice (c-choice a b c) d e)", "(a ? b : c) ? d : e"},
    {"(+ (c-choice a b c) 1)", "(a ? b : c) + 1"},
    {"(c-call f (+ a b) (c-braces 1 2))", "f(a + b, {1, 2})"},
    {"(c-call f 0.1 (f64 0.1) 2.0 -0.0 -inf nan -9223372036854775808)",
     "f(0.1f, 0.1, 2.0f, -0.0f, -INFINITY, NAN, INT64_MIN)"},
};

START_TEST(prints_only_the_parentheses_that_are_wanted)
{
    ck_assert_str_eq(printed(text_format("(c-do %s)", expressions[_i].expression)),
                     text_format("%s;\n", expressions[_i].text));
}
END_TEST

static const struct {
    const char *statement, *text;
} statements[] = {
    {"(c-if a (c-block (c-do b)))", "if (a)\n    b;\n"},
    {"(c-if a (c-block (c-declare \"int *\" b 0)))", "if (a) {\n    int *b = 0;\n}\n"},
    {"(c-if a (c-block (c-if b (c-block (c-do c)))) (c-block (c-do d)))",
     "if (a) {\n    if (b)\n        c;\n} else {\n    d;\n}\n"},
    {"(c-if a (c-block (c-text (\"\" (c-block (c-do b) (c-do c)) \"\"))))",
     "if (a) {\n    b;\n    c;\n}\n"},
    {"(c-if a (c-block (c-text (\"b(); c();\"))))", "if (a) {\n    b(); c();\n}\n"},
    {"(c-for \"int\" i 0 (c-choice a b c) 8 (c-block))",
     "for (int i = 0; i < (a ? b : c); i += 8) {\n}\n"},
};

START_TEST(prints_only_the_braces_that_are_wanted)
{
    ck_assert_str_eq(printed(statements[_i].statement), statements[_i].text);
}
END_TEST

static int longest_line(const char *text)
{
    size_t longest = 0;
    for (size_t length; *text; text += length + 1) {
        length = strcspn(text, "\n");
        longest = length > longest ? length : longest;
    }
    return (int)longest;
}

static const char *without_spaces(const char *text)
{
    text_buffer out = {0};
    for (; *text; text++)
        text_add_bytes(&out, text, *text != ' ' && *text != '\n');
    return text_of(&out);
}

START_TEST(breaks_long_lines_and_loses_nothing)
{
    term *sum = term_symbol("first");
    text_buffer wanted = {0};
    text_add(&wanted, "first");
    for (int i = 0; i < 30; i++) {
        sum = c_syntax(NULL, LIST(term_symbol("+"), sum,
                                  plain(text_format("(c-call weigh (* sample %d) other)", i))));
        text_add_format(&wanted, "+weigh(sample*%d,other)", i);
    }
    const char *text = print_c(FORM(W_C_DO, sum));
    ck_assert_int_le(longest_line(text), 100);
    ck_assert_str_eq(without_spaces(text), text_format("%s;", text_of(&wanted)));
}
END_TEST

/* Comments */

static const char *comment_of(const char *prose, int indentation)
{
    text_buffer out = {0};
    lines_add_comment(&out, indentation, prose);
    return text_of(&out);
}

START_TEST(a_comment_keeps_its_words)
{
    ck_assert_str_eq(comment_of("größe: a * b / c.\n\nMore?", 4),
                     "    /* größe: a * b / c.\n\n       More? */\n");
    text_buffer prose = {0};
    for (int words = 1; words < 80; words++) {
        text_add(&prose, words % 2 ? " a" : " word");
        const char *comment = comment_of(text_of(&prose), 8);
        ck_assert_int_le(longest_line(comment), 100);
        ck_assert_str_eq(without_spaces(comment),
                         text_format("/*%s*/", without_spaces(text_of(&prose))));
    }
}
END_TEST

START_TEST(no_text_can_leave_a_comment)
{
    static const char right_to_left[] = {(char)0xE2, (char)0x80, (char)0xAE, 0};
    static const char *const pieces[] = {
        "*",    "*",
        "/",    "/",
        "?",    "?",
        "\\",   "\n",
        "\r",   " ",
        "\001", right_to_left,
        "\xE2", "a-word-that-is-long-enough-to-force-a-line-break"};
    static const char *const dangers[] = {"/*", "\\", "??", "\r", "\001", right_to_left};
    random_seed(0);
    for (int trial = 0; trial < 20000; trial++) {
        text_buffer prose = {0};
        for (int count = random_between(0, 10); count > 0; count--)
            text_add(&prose, pieces[random_between(0, COUNT_OF(pieces) - 1)]);
        const char *comment = comment_of(text_of(&prose), 0);
        REQUIRE(text_starts_with(comment, "/*"), "%s does not open a comment", comment);
        const char *end = strstr(comment + 2, "*/");
        REQUIRE(end && text_equal(end, "*/\n"), "%s is not one comment", comment);
        for (int i = 0; i < COUNT_OF(dangers); i++)
            REQUIRE(!strstr(comment + 2, dangers[i]), "%s holds %s", comment, dangers[i]);
    }
}
END_TEST

/* Skeletons */

START_TEST(finds_the_identifiers_in_c_text)
{
    ASSERT_PRINTS(skeleton_identifiers("int f(p) /* no */ { p->no = it.no + g(\"no\", 0x1F, "
                                       "${no:text}); f_2(p); }"),
                  "(int f p it g f_2)");
}
END_TEST

typedef struct {
    const char *skeleton, *holes, *result;
} use;

/* What goes ahead of the function, then the text itself. */
static const char *filled(const use *u)
{
    engine *e = core_engine();
    load_pack(e, text_format("(skeleton tried %s)", u->skeleton));
    declare("(m size) (gain f32) (edge-map (%array-of u8 m))");
    term_vector ahead = {0};
    namer *kernel_names = function_scope();
    c_function function = {.engine = e,
                           .kernel_name = "sobel",
                           .file_items = &ahead,
                           .kernel_names = kernel_names,
                           .names = namer_new(e, kernel_names)};
    term *text = emit_sealed(&function, waist(text_format("(%%skeleton tried %s)", u->holes)));
    return text_format("%s%s", print_c(terms_form(W_C_BLOCK, &ahead)), print_c(text));
}

#define SUM "(%c index \"+\" m 1)"
#define CALL_WITH_M "(%c void \"work\" m)"

static const use uses[] = {
    {"\"${a:type} *p = ${a:name};\"", "(a edge-map)", "uint8_t *p = edge_map;\n"},
    {"\"${f:name}(${f:name});\"", "(f \"job\")", "sobel_job(sobel_job);\n"},
    {"\"#include ${file:text}\"", "(file \"<x.h>\")", "#include <x.h>\n"},
    {"\"${note:comment}\"", "(note \"a */ b\")", "/* a * / b */\n"},
    {"\"p = ${x:expression}; f(${x:expression}, 2 * ${x:expression}, ${x:expression} * 2);\"",
     "(x " SUM ")", "p = m + 1; f(m + 1, 2 * (m + 1), (m + 1) * 2);\n"},
    {"\"f(${xs:arguments});\"", "(xs (%list gain " SUM "))", "f(gain, m + 1);\n"},
    {"\"{\\n  ${xs:rows}\\n}\"", "(xs (%list 1 " SUM "))", "{\n  1,\n  m + 1,\n}\n"},
    {"\"void f(${xs:parameters});\"", "(xs (%list m gain))", "void f(ptrdiff_t m, float gain);\n"},
    {"\"${xs:fields}\"", "(xs (%list m gain))", "ptrdiff_t m;\nfloat gain;\n"},
    {"\"${xs:locals}\"", "(xs (%list gain))", "const float gain = shared->gain;\n"},
    {"\"${xs:unused}\\n  ${body:statements}\"",
     "(xs (%list m gain)) (body (%do " CALL_WITH_M " " CALL_WITH_M "))",
     "(void)gain;\n  work(m);\n  work(m);\n"},
    {":before \"void ${f:name}(void);\" \"${f:name}();\"", "(f \"job\")",
     "void sobel_job(void);\nsobel_job();\n"},
    /* A variable gives way to the skeleton's own names. */
    {"\"int gain = ${x:expression};\"", "(x gain)", "int gain = gain_2;\n"},
};

START_TEST(fills_each_kind_of_hole)
{
    ck_assert_str_eq(filled(&uses[_i]), uses[_i].result);
}
END_TEST

/* The result is the error. */
static const use misuses[] = {
    {"\"${x}\"", "", "pack:1:17: error: in the skeleton tried: the hole ${x} needs a kind"},
    {"\"${x:number}\"", "",
     "pack:1:17: error: in the skeleton tried: the hole ${x:number} needs a kind"},
    {"\"${x:text\\n}\"", "",
     "pack:1:17: error: in the skeleton tried: a hole in this text is never closed"},
    {"\"if (x) ${body:statements}\"", "", "must stand alone on its line"},
    {"text", "", "pack:1:1: error: in the skeleton tried: expected (skeleton NAME"},
    {"\"${x:text}\"", "(y \"a\")", "without filling its hole x"},
    {"\"${x:text}\"", "(x m)", "of another kind"},
    {"\"f(${xs:parameters})\"", "(xs (%list 1))", "of another kind"},
    {"\"${x:statements}\"", "(x (%skeleton absent))", "there is no skeleton called absent"},
};

static void fill(void *u)
{
    filled(u);
}

START_TEST(refuses_a_misused_skeleton)
{
    ASSERT_FAILS(fill, &misuses[_i], misuses[_i].result);
}
END_TEST

START_TEST(a_file_gets_just_the_supports_that_it_mentions)
{
    write_file("mine.pack",
               "(needs-grammar physical 1)"
               "(rule mine :in scalar (%popcount ?x) :priority 1 => (%c i32 \"outer_help\" ?x))"
               "(support outer_help \"int outer_help(long x) { return inner_help(x); }\")"
               "(support inner_help :include \"mine.h\" :link \"-lmine\" \"int inner_help(long);\")"
               "(support spare_help :include \"spare.h\" \"int spare_help(long);\")");
    generator *g = generator_for("(use mine) (input a u8) (output b u8) (= b (popcount a))", "c");
    const char *source = generator_source(g);
    ASSERT_CONTAINS(source, "#include <mine.h>");
    ASSERT_CONTAINS(strstr(source, "int inner_help(long);"), "int outer_help(long x)");
    ck_assert_ptr_null(strstr(source, "spare_help"));
    ck_assert_ptr_null(strstr(source, "spare.h"));
    ck_assert_ptr_null(strstr(generator_header(g), "mine.h"));
    ck_assert_int_eq(generator_link_flags(g).count, 1);
    ck_assert_str_eq(generator_link_flags(g).items[0], "-lmine");
}
END_TEST

static const char *const followed_platforms[] = {"((PL C))", "(Mcore (SIMD SSE2) (SIMD NEON))",
                                                 "((GPU CUDA))", "((GPU OpenCL))"};

/* Each number is in just one line of the spec. */
START_TEST(each_line_knows_where_it_comes_from)
{
    generate_request request = {.spec = source_from_text("spec", "(input a f32 (n))\n"
                                                                 "(output b f32 (n))\n"
                                                                 "(= x (* a 1234.5))\n"
                                                                 "(= b (/ x (+ x 6789.5)))\n"),
                                .platform_text = followed_platforms[_i],
                                .home = DSLGEN_SOURCE_DIRECTORY};
    const char *plain = generator_source(generator_new(&request));
    request.keep_history = true;
    generator *g = generator_new(&request);
    const char *text = generator_source(g);
    ck_assert(text_equal(text, plain));
    line_vector lines = generator_lines(g);
    int computing = 0, supporting = 0;
    for (int k = 0; k < lines.count; k++, text = strchr(text, '\n') + 1) {
        const char *line = text_copy(text, strcspn(text, "\n"));
        const line_source *source = &lines.items[k];
        if (strstr(line, "1234.5") || strstr(line, "6789.5")) {
            ck_assert_ptr_nonnull(source->spec);
            ck_assert_int_eq(source_line(source->spec), strstr(line, "1234.5") ? 3 : 4);
            ck_assert_int_gt(source->terms->count, 0);
            computing++;
        } else if (strstr(line, "int dslgen_is_bad_size(")) {
            ck_assert_ptr_null(source->spec);
            ASSERT_CONTAINS(source_describe(source->pack), "kernel.pack");
            supporting++;
        }
    }
    ck_assert_str_eq(text, "");
    ck_assert(computing >= 2 && supporting >= 1);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, any_text_becomes_an_identifier, spellings);
    tcase_add_test(tests, names_never_clash);
    tcase_add_test(tests, a_name_depends_only_on_its_own_scopes);
    ADD_TABLE_TEST(tests, prints_only_the_parentheses_that_are_wanted, expressions);
    ADD_TABLE_TEST(tests, prints_only_the_braces_that_are_wanted, statements);
    tcase_add_test(tests, breaks_long_lines_and_loses_nothing);
    tcase_add_test(tests, a_comment_keeps_its_words);
    tcase_add_test(tests, no_text_can_leave_a_comment);
    tcase_add_test(tests, finds_the_identifiers_in_c_text);
    ADD_TABLE_TEST(tests, fills_each_kind_of_hole, uses);
    ADD_TABLE_TEST(tests, refuses_a_misused_skeleton, misuses);
    tcase_add_test(tests, a_file_gets_just_the_supports_that_it_mentions);
    ADD_TABLE_TEST(tests, each_line_knows_where_it_comes_from, followed_platforms);
}
