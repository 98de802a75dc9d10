#include "arrays.h"
#include "fixtures.h"

#include "run/bind.h"
#include "run/driver.h"
#include "run/literal.h"
#include "run/process.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static size_t count_matches(const char *pattern)
{
    glob_t found;
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

/* Inline values */

static const struct {
    word type;
    int rank;
    const char *text, *expected;
} literals[] = {
    {W_F32, 0, "0.1", "f32 () 0.1"},
    {W_F64, 0, "-3", "f64 () -3.0"},
    {W_F32, 0, "-inf", "f32 () -inf"},
    {W_I16, 0, "1e3", "i16 () 1000"},
    {W_I64, 0, "9223372036854775807", "i64 () 9223372036854775807"},
    {W_I8, 2, "[[1, 2, 3], [4 5 -128]]", "i8 (2 3) 1 2 3 4 5 -128"},
    {W_U8, 2, "[]", "u8 (0 0)"},
    {W_U8, 0, "256", "!256 does not fit in x, which is u8 (whole numbers from 0 to 255)"},
    {W_U32, 1, "[1 -1]", "!<x>:1:4: error: -1 does not fit"},
    {W_I32, 0, "1.5", "!1.5 does not fit"},
    {W_I32, 0, "nan", "!nan does not fit"},
    {W_I64, 0, "9223372036854775808.0", "!does not fit"},
    {W_BOOL, 0, "2", "!bool (0 or 1)"},
    {W_F32, 0, "1e39", "!does not fit"},
    {W_F32, 0, "wide", "!expected a number for x"},
    {W_F32, 1, "[[1]]", "!expected a number for x"},
    {W_F32, 2, "[1]", "!expected [...], because x has the shape (SHAPE)"},
    {W_F32, 2, "[[1 2] [3]]", "!<x>:1:8: error: this row has length 1, but the first has length 2"},
};

static void read_literal(void *context)
{
    attempt *a = context;
    const parameter *p = declared_as(literals[a->row].type, literals[a->row].rank, 0);
    a->result = shown(literal_read(p, literals[a->row].text));
}

START_TEST(reads_inline_values)
{
    assert_outcome(read_literal, _i, literals[_i].expected);
}
END_TEST

/* Writing files */

static const char *text_in(const char *path)
{
    return files_read(path).bytes;
}

static void write_kept_and(void *path)
{
    file_outputs outputs = {0};
    files_add(&outputs, "kept", files_text("new"));
    files_add(&outputs, path, files_text(text_format("%*s", 1 << 20, "")));
    files_write_all(&outputs);
}

static void assert_untouched(void)
{
    ck_assert_str_eq(text_in("kept"), "old");
    ck_assert_uint_eq(count_matches(".dslgen-*"), 0);
}

START_TEST(writes_all_files_or_none)
{
    files_write("kept", files_text("old"));
    ASSERT_FAILS(write_kept_and, "absent/other", "cannot write absent/other");
    ASSERT_FAILS(write_kept_and, ".", "cannot write .");
    ASSERT_FAILS(write_kept_and, "./kept", "two outputs would both be written to ./kept");
    assert_untouched();
    write_kept_and("other");
    ck_assert_str_eq(text_in("kept"), "new");
    ck_assert_uint_eq(files_read("other").length, 1 << 20);
}
END_TEST

START_TEST(leaves_files_alone_when_space_runs_out)
{
    files_write("kept", files_text("old"));
    signal(SIGXFSZ, SIG_IGN);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 19, 1 << 19}), 0);
    ASSERT_FAILS(write_kept_and, "other", "cannot write other");
    assert_untouched();
    ck_assert_uint_eq(count_matches("other"), 0);
}
END_TEST

START_TEST(keeps_links_and_permissions)
{
    ck_assert_int_eq(mkdir("inner", 0700), 0);
    ck_assert_int_eq(symlink("../target", "inner/link"), 0);
    umask(027);
    files_write("inner/link", files_text("first"));
    struct stat status;
    ck_assert(stat("target", &status) == 0 && (status.st_mode & 0777) == 0640);
    ck_assert_int_eq(chmod("target", 0604), 0);
    files_write("inner/link", files_text("second"));
    ck_assert(stat("target", &status) == 0 && (status.st_mode & 0777) == 0604);
    ck_assert_str_eq(text_in("target"), "second");
}
END_TEST

static void make_mark_and_stop(void *unused)
{
    (void)unused;
    files_write("mark", files_text(""));
    raise(SIGTERM);
    interruption_obey();
    files_write("too-far", files_text(""));
}

static void rename_mark(void *unused)
{
    (void)unused;
    rename("mark", "cleaned");
}

START_TEST(cleans_up_before_a_signal_takes_effect)
{
    pid_t child = fork();
    if (child == 0) {
        signal(SIGTERM, SIG_DFL);
        process_protect(make_mark_and_stop, rename_mark, NULL);
        _exit(0);
    }
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    ck_assert(count_matches("cleaned") == 1 && count_matches("too-far") == 0);
}
END_TEST

/* Binding. Each spec has the u8 vectors a and b as inputs; a result is the shape of its output. */

static const struct {
    const char *a, *b, *output, *facts;
    int64_t a_length, b_length, given_m; /* 0 leaves m to be found */
    const char *expected;
} bindings[] = {
    {"m", "n", "n m 3", NULL, 2, 0, 0, "(0 2 3)"},
    {"m", "3", "(* 2 m)", "(> m 1)", 2, 3, 2, "(4)"},
    {"(div m 2)", "1", "m", NULL, 3, 1, 0, "(6)"},
    {"(div m 2)", "1", "m", NULL, 3, 1, 7, "(7)"},
    {"(div m 2)", "m", "m", NULL, 3, 7, 0, "(7)"},
    {"(div m 2)", "(div (+ m 1) 2)", "m", NULL, 50000, 50001, 0, "(100001)"},
    {"(- 5000 m)", "1", "m", NULL, 1000, 1, 0, "(4000)"},
    {"(* m n)", "(+ n 1)", "m n", NULL, 12, 4, 0, "(4 3)"},
    {"m", "m", "m", NULL, 2, 3, 0,
     "!b is declared (m) and has the shape (3), but its axis 0 should have length 2, where m is 2 "
     "because a is declared (m) and has the shape (2)"},
    {"m", "1", "m", NULL, 2, 1, 5, "!should have length 5, where m is 5 as given"},
    {"m", "3", "m", NULL, 2, 4, 0, "!has the shape (4), but its axis 0 should have length 3"},
    {"(* 2 m)", "1", "m", NULL, 1001, 1, 0, "!has the shape (1001), which fits no value of m"},
    {"(+ m 1)", "(+ m 2)", "m", NULL, 4, 9, 0, "!should have length 5, where m is 3 because a"},
    {"n", "n", "m", NULL, 1, 1, 0, "!the inputs do not settle the size m; give it as m=NUMBER"},
    {"m", "n", "m", "(> m n)", 2, 3, 0, "!the fact (> m n) is false, with m=2 n=3"},
    {"m", "1", "(- m 3)", NULL, 2, 1, 0, "!would have length -1, where m is 2"},
};

static void bind_a_spec(void *context)
{
    attempt *a = context;
    int i = a->row;
    const char *facts = bindings[i].facts ? text_format("(facts %s)", bindings[i].facts) : "";
    const char *spec =
        text_format("(input a u8 (%s)) (input b u8 (%s)) (output c u8 (%s)) %s (= c 0)",
                    bindings[i].a, bindings[i].b, bindings[i].output, facts);
    generate_request request = {.spec = source_from_text("bound.ins", spec),
                                .platform = "c",
                                .home = DSLGEN_SOURCE_DIRECTORY};
    const signature *kernel = generator_signature(generator_new(&request), 0);

    array **arguments = NEW_ARRAY(array *, kernel->parameters.count);
    arguments[0] = array_new(W_U8, 1, &bindings[i].a_length);
    arguments[1] = array_new(W_U8, 1, &bindings[i].b_length);
    if (bindings[i].given_m)
        arguments[bind_find(kernel, "m")] =
            array_of(W_I64, text_format("%d", (int)bindings[i].given_m));
    bind_arguments(kernel, arguments);
    a->result = literal_of_shape(arguments[2]);
}

START_TEST(binds_sizes)
{
    assert_outcome(bind_a_spec, _i, bindings[_i].expected);
}
END_TEST

/* The driver, on code written by hand. It has a name that <stdio.h> also declares. */

static const char scaling_header[] =
    "#include <stddef.h>\n"
    "#include <stdint.h>\n"
    "size_t rename_scratch_size(float gain, ptrdiff_t n, const void *options);\n"
    "const char *rename_message(int code);\n"
    "int rename(const int16_t *a, ptrdiff_t a_plane, ptrdiff_t a_row, float gain,\n"
    "           double *results, uint8_t *is_long, ptrdiff_t n, const void *options);\n";

static const char scaling_source[] =
    "#include <stdlib.h>\n"
    "size_t rename_scratch_size(float gain, ptrdiff_t n, const void *options)\n"
    "{ return gain && n && options; }\n"
    "const char *rename_message(int code) { return code == -7 ? \"no gain\" : \"?\"; }\n"
    "int rename(const int16_t *a, ptrdiff_t a_plane, ptrdiff_t a_row, float gain,\n"
    "           double *results, uint8_t *is_long, ptrdiff_t n, const void *options)\n"
    "{\n"
    "    if (gain < 0)\n"
    "        abort();\n"
    "    results[0] = (double)a_plane;\n"
    "    results[1] = (double)a_row;\n"
    "    results[2] = n ? gain * a[a_plane - 1] : 0;\n"
    "    *is_long = n > 1 && !options;\n"
    "    return gain ? 0 : -7;\n"
    "}\n";

static driver_code scaling_code(void)
{
    static const parameter parameters[] = {
        {.name = "*/ \"a", .role = PARAMETER_INPUT, .type = W_I16, .rank = 3, .stride_count = 2},
        {.name = "gain", .role = PARAMETER_INPUT, .type = W_F32},
        {.name = "results", .role = PARAMETER_OUTPUT, .type = W_F64, .rank = 1},
        {.name = "long?", .role = PARAMETER_OUTPUT, .type = W_BOOL},
        {.name = "n", .role = PARAMETER_SIZE, .type = W_I64}};
    signature *kernel = NEW(signature);
    kernel->name = "scaling";
    for (int i = 0; i < COUNT_OF(parameters); i++)
        PUSH(kernel->parameters, parameters[i]);
    return (driver_code){
        .kernel = kernel,
        .function = "rename",
        .source = text_format("%s%s", scaling_header, scaling_source),
        .header = scaling_header,
        .engine = generator_signature(generator_for("(output x u8) (= x 1)", "c"), 0)->engine};
}

static const char *call_scaling(const driver *d, const char *values, const char *gain)
{
    array *a = array_of(W_I16, values);
    array *arguments[] = {a, array_of(W_F32, gain), array_of(W_F64, "[9 9 9]"),
                          array_of(W_BOOL, "0"),
                          array_of(W_I64, text_format("%d", (int)a->extents[2]))};
    driver_call(d, 0, arguments);
    return text_format("%s, %s", shown(arguments[2]), shown(arguments[3]));
}

static void call_on_two_sizes(const driver *d, void *calls)
{
    ck_assert_str_eq(call_scaling(d, "[[[1 2 3] [4 5 -6]]]", "0.5"),
                     "f64 (3) 6.0 3.0 -3.0, bool () 1");
    ck_assert_str_eq(call_scaling(d, "[[[]]]", "1"), "f64 (3) 0.0 0.0 0.0, bool () 0");
    *(int *)calls = 2;
}

static void use_awkward_directory(void)
{
    const char *name = "a $(b) \"c'";
    ck_assert_int_eq(mkdir(name, 0700), 0);
    setenv("TMPDIR", name, 1);
}

START_TEST(calls_compiled_code)
{
    use_awkward_directory();
    setenv("CFLAGS", " -std=c99  -Wall -Wextra -pedantic -Werror", 1);
    setenv("DSLGEN_LAUNCHER", "env -i", 1);
    driver_code code = scaling_code();
    int calls = 0;
    driver_with(&code, call_on_two_sizes, &calls);
    ck_assert_int_eq(calls, 2);
    ck_assert_uint_eq(count_matches("*/*"), 0);
}
END_TEST

static const struct {
    const char *variable, *value, *gain, *expected;
} failed_calls[] = {
    {"CFLAGS", "-O0", "0", "scaling failed: no gain"},
    {"CFLAGS", "-O0", "-1", "the compiled code was ended by signal"},
    {"CFLAGS", "-Dabort=", "1", "failed with status 1:\n"},
    {"CC", "absent-compiler -O1", "1", "cannot start the C compiler absent-compiler"},
    {"DSLGEN_LAUNCHER", "absent-launcher", "1", "cannot start the launcher absent-launcher"},
    {"DSLGEN_LAUNCHER", "true", "1", "without writing its outputs"},
    {"TMPDIR", "absent", "1", "cannot make a temporary directory in absent"},
};

static void call_with_gain(const driver *d, void *gain)
{
    call_scaling(d, "[[[1]]]", gain);
}

static void compile_and_call(void *gain)
{
    driver_code code = scaling_code();
    driver_with(&code, call_with_gain, gain);
}

START_TEST(explains_a_failed_call_and_cleans_up)
{
    use_awkward_directory();
    setenv(failed_calls[_i].variable, failed_calls[_i].value, 1);
    ASSERT_FAILS(compile_and_call, failed_calls[_i].gain, failed_calls[_i].expected);
    ck_assert_uint_eq(count_matches("*/*"), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, reads_inline_values, literals);
    tcase_add_test(tests, writes_all_files_or_none);
    tcase_add_test(tests, leaves_files_alone_when_space_runs_out);
    tcase_add_test(tests, keeps_links_and_permissions);
    tcase_add_test(tests, cleans_up_before_a_signal_takes_effect);
    ADD_TABLE_TEST(tests, binds_sizes, bindings);
    tcase_add_test(tests, calls_compiled_code);
    ADD_TABLE_TEST(tests, explains_a_failed_call_and_cleans_up, failed_calls);
}
