#include "harness.h"

#include "infer/element.h"
#include "run/files.h"
#include "sexpr/printer.h"
#include "sexpr/reader.h"
#include "sexpr/table.h"

#include <float.h>
#include <gmp.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static term *plain(const char *text)
{
    return read_one("text", text)->plain;
}

static void read_text(void *text)
{
    read_one("text", text);
}

static const char *repeated(const char *text, int count)
{
    text_buffer buffer = {0};
    for (int i = 0; i < count; i++)
        text_add(&buffer, text);
    return text_of(&buffer);
}

/* The reader */

static const struct {
    const char *text, *printed;
} readings[] = {
    {"(a (b c) ())", "(a (b c) ())"},
    {"[[1, 2], [3, 4]]", "[[1 2] [3 4]]"},
    {"{a b}", "{a b}"},
    {"(a ; comment\r\n b)", "(a b)"},
    {"(a#| outer #| inner |# |#b)", "(a b)"},
    {"\xEF\xBB\xBF(a\xC2\xA0z)", "(a z)"},
    {"(⊕ größe edge-map)", "(⊕ größe edge-map)"},
    {"(−3 +4 0xFF -0x10 007)", "(-3 4 255 -16 7)"},
    {"(-9223372036854775808 9223372036854775807)", "(-9223372036854775808 9223372036854775807)"},
    {"(1.5 .5 2. 1e-3 1E3 1/16 -1/2)", "(1.5 0.5 2.0 0.001 1000.0 0.0625 -0.5)"},
    {"(PI inf -inf NaN -0.0)", "(3.141592653589793 inf -inf nan -0.0)"},
    {"\"a\\\"b\\\\c\\nd\"", "\"a\\\"b\\\\c\\nd\""},
    {"\"\"\"\n  if (a)\n    b(\"\\n\");\n\n  c\n  \"\"\"",
     "\"if (a)\\n  b(\\\"\\\\n\\\");\\n\\nc\""},
    {"\"\"\"\r\n  a\r\n  b\r\n  \"\"\"", "\"a\\nb\""},
};

START_TEST(reads_each_notation)
{
    ck_assert_str_eq(print_term(plain(readings[_i].text)), readings[_i].printed);
    ck_assert_ptr_eq(plain(readings[_i].printed), plain(readings[_i].text));
}
END_TEST

START_TEST(reads_shared_patterns)
{
    ck_assert_ptr_eq(plain("#.name"), FORM(W_SHARED_PATTERN, term_symbol("name")));
    ck_assert_ptr_eq(plain("#. name"), plain("#.name"));
}
END_TEST

static const char *const nearly_numbers[] = {"-",  "+",  ".",     "...",  "1e",  "1e+", "0x",
                                             "1/", "/2", "1.2.3", "info", "pie", "3x3", "--1"};

START_TEST(reads_other_tokens_as_symbols)
{
    ck_assert_ptr_eq(plain(nearly_numbers[_i]), term_symbol(nearly_numbers[_i]));
}
END_TEST

static const struct {
    const char *text, *error;
} misreadings[] = {
    {"", "text:1:1: error: expected one value"},
    {"a b", "text:1:3: error: expected one value"},
    {"(a\n  (b c", "text:2:7: error: the ( at text:2:3 is never closed"},
    {"a)", "text:1:2: error: this ) closes nothing"},
    {"(a]", "text:1:3: error: expected ) to close the ( at text:1:1"},
    {"a \"b", "text:1:3: error: this string is never closed"},
    {"\"b\\", "this string is never closed"},
    {"\"\"\"\nb", "this string is never closed"},
    {"\"\"\"b\"\"\"", "needs lines of its own"},
    {"a #| #| |#", "text:1:3: error: this #| comment is never closed"},
    {"#.", "the text ends"},
    {"9223372036854775808", "does not fit in a 64-bit integer"},
    {"gr\xF6z", "text:1:3: error: the byte 0xF6"},
    {"a\xE2\x8A", "the byte 0xE2"},
    {"a\x01", "the byte 0x01"},
};

START_TEST(places_each_reading_error)
{
    ASSERT_FAILS(read_text, misreadings[_i].text, misreadings[_i].error);
}
END_TEST

START_TEST(limits_nesting)
{
    ck_assert_int_eq(plain(text_format("%sa%s", repeated("(", 99), repeated(")", 99)))->depth, 99);
    ASSERT_FAILS(read_text, repeated("(", 100000), "which is the limit");
    ASSERT_FAILS(read_text, repeated("#.", 100000), "which is the limit");
}
END_TEST

START_TEST(gives_every_term_its_own_position)
{
    term *forms = read_all(source_from_text("x.ins", "\xEF\xBB\xBF(⊕ a a)\n  [1]"));
    ck_assert_int_eq(forms->count, 2);
    ck_assert_str_eq(source_describe(forms->items[0]->origin), "x.ins:1:1");
    ck_assert_str_eq(source_describe(forms->items[0]->items[1]->origin), "x.ins:1:4");
    ck_assert_str_eq(source_describe(forms->items[0]->items[2]->origin), "x.ins:1:6");
    ck_assert_str_eq(source_describe(forms->items[1]->items[1]->origin), "x.ins:2:4");
}
END_TEST

static void read_file(void *path)
{
    read_all(source_read(path, NULL));
}

START_TEST(reads_files)
{
    files_write("good", files_text("(a) b"));
    ck_assert_str_eq(print_term(read_all(source_read("good", NULL))), "((a) b)");
    files_write("binary", (file_content){"(a\0b)", 5});
    ASSERT_FAILS(read_file, "binary", "binary:1:3: error: the byte 0x00");
    ASSERT_FAILS(read_file, "absent", "cannot read absent");
    ASSERT_FAILS(read_file, ".", "cannot read .");
}
END_TEST

/* Terms */

START_TEST(shares_plain_terms)
{
    ck_assert_ptr_eq(LIST(term_symbol("f"), term_integer(1)), plain("(f 1)"));
    ck_assert_ptr_ne(term_symbol("a"), term_string("a"));
    ck_assert_ptr_ne(term_symbol("a"), term_symbol("A"));
    ck_assert_ptr_eq(term_symbol("u8"), term_word(W_U8));
    ck_assert_int_eq(plain("(%add 1 2)")->head, W_ADD);

    term *first = term_integer(0);
    for (int i = 0; i < 100000; i++) /* enough for the table of terms to grow */
        term_integer(i);
    ck_assert_ptr_eq(term_integer(0), first);
}
END_TEST

START_TEST(tells_floats_apart_by_type_and_bits)
{
    ck_assert_ptr_ne(term_float(0.0, W_F64), term_float(-0.0, W_F64));
    ck_assert_ptr_ne(term_float(1, W_F32), term_float(1, W_F64));
    ck_assert_ptr_ne(term_float(1, W_F64), term_literal(1, W_F64));
    ck_assert_ptr_eq(term_float(NAN, W_F32), term_float(-NAN, W_F32));
    ck_assert_ptr_eq(term_float(0.1, W_F32), term_float(0.1F, W_F32));
}
END_TEST

START_TEST(keeps_syntax_and_variables_apart)
{
    term *once = read_one("one", "(f x)");
    term *again = read_one("two", "(f x)");
    ck_assert(once != again && term_equal(once, again));
    ck_assert_ptr_null(once->plain->origin);

    term *i = term_variable("i", VARIABLE_INDEX, NULL);
    ck_assert(!term_equal(i, term_variable("i", VARIABLE_INDEX, NULL)));
    ck_assert(!LIST(i)->has_unknown);
    ck_assert(LIST(i, LIST(term_variable("x", VARIABLE_UNKNOWN, NULL)))->has_unknown);
}
END_TEST

static term *double_integer(void *context, term *item)
{
    (void)context;
    return item->kind == TERM_INTEGER ? term_integer(2 * item->integer) : item;
}

START_TEST(rebuilds_lists_and_keeps_their_origin)
{
    term *list = read_one("text", "(f 1 2)");
    term *doubled = term_map(list, double_integer, NULL);
    ck_assert_ptr_eq(doubled->plain, plain("(f 2 4)"));
    ck_assert_ptr_eq(doubled->origin, list->origin);
    ck_assert_ptr_eq(term_with(list, 1, term_symbol("x"))->origin, list->origin);
    ck_assert_ptr_eq(term_with(list, 1, list->items[1]), list);
    ck_assert_ptr_eq(term_cons(term_symbol("g"), term_rest(list, 2))->plain, plain("(g 2)"));
    ck_assert_ptr_eq(term_rest(list, 5), plain("()"));
    ck_assert_int_eq(term_find(list, term_integer(2)), 2);
    ck_assert_int_eq(term_find(list, term_integer(3)), -1);
}
END_TEST

START_TEST(matches_words_in_any_case)
{
    ck_assert(term_is_form(plain("(Input a)"), "input"));
    ck_assert(!term_is_form(plain("input"), "input") && !term_is_form(plain("()"), "input"));
    ck_assert(!term_is_symbol(term_string("input"), "input"));
    ck_assert(term_is_keyword(plain(":axis")) && !term_is_keyword(plain(":")));
}
END_TEST

START_TEST(builds_lists_in_vectors)
{
    term_vector items = {0};
    FOR_OPERANDS (item, read_one("text", "(f a b a c stop d)")) {
        if (term_is_symbol(item, "stop"))
            break;
        terms_add_new(&items, item);
    }
    ck_assert_ptr_eq(terms_form(W_ADD, &items)->plain, plain("(%add a b c)"));
}
END_TEST

static void nest_forever(void *unused)
{
    (void)unused;
    for (term *t = term_integer(0);;)
        t = LIST(t);
}

START_TEST(limits_the_depth_of_terms)
{
    ASSERT_FAILS(nest_forever, NULL, "levels deep");
}
END_TEST

/* The printer */

START_TEST(prints_the_shortest_float)
{
    ck_assert_str_eq(print_float(0.1F, true), "0.1");
    ck_assert_str_eq(print_float(0.1F, false), "0.10000000149011612");
    ck_assert_str_eq(print_float(100, false), "100.0");
    ck_assert_str_eq(print_float(1e30, false), "1e+30");
    ck_assert_str_eq(print_float(FLT_MAX, true), "3.4028235e+38");
    ck_assert_str_eq(print_float(DBL_TRUE_MIN, false), "5e-324");
}
END_TEST

START_TEST(prints_floats_that_read_back)
{
    uint64_t bits = 1;
    for (int i = 0; i < 3000; i++) {
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        double value = (scalar){.integer = (int64_t)bits}.real;
        ck_assert_ptr_eq(plain(print_float(value, false)), term_literal(value, W_NONE));
    }
}
END_TEST

START_TEST(cuts_long_terms_short_in_messages)
{
    const char *text = print_term(plain(text_format("(%s)", repeated("word ", 1000))));
    ck_assert(strlen(text) < 500 && text_ends_with(text, "..."));
}
END_TEST

START_TEST(pretty_prints_within_the_margin)
{
    term *wide = plain(text_format("(f %s)", repeated("(some (longer item) [1 2]) ", 40)));
    const char *text = print_pretty(wide);
    ck_assert_ptr_eq(plain(text), wide);
    for (const char *line = text; *line; line += strcspn(line, "\n") + 1)
        ck_assert_uint_le(strcspn(line, "\n"), 100);
}
END_TEST

START_TEST(pretty_prints_shared_parts_once)
{
    ck_assert_str_eq(print_pretty(LIST(term_variable("i", VARIABLE_INDEX, NULL),
                                       term_variable("i", VARIABLE_INDEX, NULL))),
                     "(i i'2)\n");
    ck_assert_str_eq(print_pretty(plain("(f ((((x)))) ((((x)))))")), "(f #1=((((x)))) #1)\n");

    term *vast = term_symbol("x");
    for (int i = 0; i < 60; i++)
        vast = FORM(W_ADD, vast, vast);
    ck_assert_uint_lt(strlen(print_pretty(vast)), 20000);
}
END_TEST

/* Tables, text and memory */

START_TEST(stores_terms_in_tables)
{
    term_table table = {0};
    ck_assert_ptr_null(table_get(&table, term_integer(0)));
    for (int i = 0; i < 1000; i++)
        table_put(&table, term_integer(i), term_integer(-i));
    table_put(&table, term_integer(7), term_integer(7));
    for (int i = 0; i < 1000; i++)
        ck_assert_ptr_eq(table_get(&table, term_integer(i)), term_integer(i == 7 ? 7 : -i));
    ck_assert_ptr_null(table_get(&table, term_integer(1000)));
}
END_TEST

START_TEST(counts_and_marks_terms)
{
    term_table counts = {0}, seen = {0};
    term *a = term_symbol("a");
    ck_assert_int_eq(table_count(&counts, a), 0);
    table_bump(&counts, a);
    ck_assert_int_eq(table_bump(&counts, a), 2);
    ck_assert_int_eq(table_count(&counts, a), 2);
    ck_assert(table_visit(&seen, a));
    ck_assert(!table_visit(&seen, a));
}
END_TEST

static const char *hint_for(const char *wanted)
{
    text_speller speller = {.wanted = wanted};
    text_offer(&speller, "correlate");
    text_offer(&speller, "convolve");
    text_offer(&speller, "sum");
    return text_hint(&speller);
}

START_TEST(suggests_only_close_words)
{
    ck_assert_str_eq(hint_for("Corelate"), "; did you mean correlate?");
    ck_assert_str_eq(hint_for("smu"), "; did you mean sum?");
    ck_assert_str_eq(hint_for("median"), "");
    ck_assert_str_eq(hint_for(repeated("long", 100)), "");
}
END_TEST

static void allocate_too_much(void *unused)
{
    (void)unused;
    memory_allocate(SIZE_MAX / 2, 4);
}

START_TEST(allocates_for_gmp_and_refuses_overflow)
{
    mpz_t factorial;
    mpz_init(factorial);
    mpz_fac_ui(factorial, 100000);
    ck_assert_uint_eq(mpz_scan1(factorial, 0), 100000 - 6); /* 100000 has six ones in binary */
    ASSERT_FAILS(allocate_too_much, NULL, "out of memory");
}
END_TEST

/* Diagnostics */

static void fail_at(void *where)
{
    diag_fail(where, "bad %d", 7);
}

START_TEST(shows_the_line_and_a_caret)
{
    term *form = read_one("x.ins", "(a\r\n\t⊕ here b\r\n)");
    ck_assert_str_eq(diag_catch(fail_at, (void *)form->items[2]->origin),
                     "x.ins:2:4: error: bad 7\n\t⊕ here b\n\t  ^\n");
    ck_assert_str_eq(diag_catch(fail_at, NULL), "dslgen: error: bad 7\n");
}
END_TEST

START_TEST(shows_only_part_of_a_long_line)
{
    term *form =
        read_one("x.ins", text_format("(%s here %s)", repeated("a ", 900), repeated("b ", 900)));
    const char *line = strchr(diag_catch(fail_at, (void *)form->items[900]->origin), '\n') + 1;
    const char *caret_line = strchr(line, '\n') + 1;
    ck_assert_int_lt(caret_line - line, 300);
    ck_assert(text_starts_with(line + strcspn(caret_line, "^"), "here"));
}
END_TEST

static void catch_and_pass_on(void *cleaned)
{
    const char *error = diag_catch(fail_at, NULL);
    *(bool *)cleaned = diag_catch(read_text, "fine") == NULL;
    diag_rethrow(error);
}

START_TEST(unwinds_to_the_nearest_boundary)
{
    bool cleaned = false;
    ASSERT_FAILS(catch_and_pass_on, &cleaned, "bad 7");
    ck_assert(cleaned);
}
END_TEST

START_TEST(exits_when_nothing_catches)
{
    diag_rethrow("");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, reads_each_notation, readings);
    ADD_TABLE_TEST(tests, reads_other_tokens_as_symbols, nearly_numbers);
    ADD_TABLE_TEST(tests, places_each_reading_error, misreadings);
    tcase_add_test(tests, reads_shared_patterns);
    tcase_add_test(tests, limits_nesting);
    tcase_add_test(tests, gives_every_term_its_own_position);
    tcase_add_test(tests, reads_files);
    tcase_add_test(tests, shares_plain_terms);
    tcase_add_test(tests, tells_floats_apart_by_type_and_bits);
    tcase_add_test(tests, keeps_syntax_and_variables_apart);
    tcase_add_test(tests, rebuilds_lists_and_keeps_their_origin);
    tcase_add_test(tests, matches_words_in_any_case);
    tcase_add_test(tests, builds_lists_in_vectors);
    tcase_add_test(tests, limits_the_depth_of_terms);
    tcase_add_test(tests, prints_the_shortest_float);
    tcase_add_test(tests, prints_floats_that_read_back);
    tcase_add_test(tests, cuts_long_terms_short_in_messages);
    tcase_add_test(tests, pretty_prints_within_the_margin);
    tcase_add_test(tests, pretty_prints_shared_parts_once);
    tcase_add_test(tests, stores_terms_in_tables);
    tcase_add_test(tests, counts_and_marks_terms);
    tcase_add_test(tests, suggests_only_close_words);
    tcase_add_test(tests, allocates_for_gmp_and_refuses_overflow);
    tcase_add_test(tests, shows_the_line_and_a_caret);
    tcase_add_test(tests, shows_only_part_of_a_long_line);
    tcase_add_test(tests, unwinds_to_the_nearest_boundary);
    tcase_add_exit_test(tests, exits_when_nothing_catches, 1);
}
