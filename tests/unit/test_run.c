#include "fixtures.h"

#include "run/bind.h"
#include "run/driver.h"
#include "run/fit.h"
#include "run/literal.h"
#include "run/process.h"

#include <glob.h>
#include <png.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A parameter named x. A positive `last` is its last extent; all others are left open. */
static const parameter *declared_as(word type, int rank, int last)
{
    parameter *p = NEW(parameter);
    *p = (parameter){.name = "x", .type = type, .rank = rank, .shape = "(SHAPE)"};
    for (int axis = 0; axis < rank; axis++)
        p->extents[axis] = axis == rank - 1 && last ? term_integer(last) : term_symbol("n");
    return p;
}

static array *array_of(word type, const char *text)
{
    return literal_read(declared_as(type, (int)strspn(text, "["), 0), text);
}

/* Such as "u8 (1 2) 5 6". */
static const char *shown(const array *a)
{
    text_buffer text = {0};
    text_add_format(&text, "%s %s", element_name(a->type), literal_of_shape(a));
    for (int64_t i = 0; i < a->count; i++)
        text_add_format(&text, " %s", literal_of_element(a, i));
    return text_of(&text);
}

static bool same(const array *a, const array *b)
{
    return a->type == b->type && text_equal(literal_of_shape(a), literal_of_shape(b)) &&
           memcmp(a->data, b->data, array_bytes(a)) == 0;
}

/* Most tables give one text for each row: the whole result, or "!" and a part of the error. */
typedef struct {
    int row;
    const char *result;
} attempt;

static void assert_outcome(void (*body)(void *), int row, const char *expected)
{
    attempt a = {.row = row};
    const char *error = diag_catch(body, &a);
    if (*expected == '!')
        ASSERT_CONTAINS(error, expected + 1);
    else
        ck_assert_str_eq(error ? error : a.result, expected);
}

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

/* .npy */

#define BYTES(text)                                                                                \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

static file_content npy_file(int version, const char *header, file_content elements)
{
    text_buffer file = {0};
    text_add_format(&file, "\x93NUMPY%c", version);
    const char after_version[] = {0, (char)strlen(header), 0, 0, 0};
    text_add_bytes(&file, after_version, version == 1 ? 3 : 5);
    text_add(&file, header);
    text_add_bytes(&file, elements.bytes, elements.length);
    return (file_content){file.bytes, file.length};
}

static const struct {
    int version;
    const char *header;
    file_content elements;
    const char *expected;
} npy_files[] = {
    {1, "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }\n", BYTES("\1\2\377\377"),
     "i16 (2) 513 -1"},
    {2, "{'descr': '>i2', 'fortran_order': False, 'shape': (2L,)}", BYTES("\1\2\377\376"),
     "i16 (2) 258 -2"},
    {3, "{\"shape\":(),\"descr\":\">f4\",\"fortran_order\":False}", BYTES("\x3F\xC0\0\0"),
     "f32 () 1.5"},
    {1, "{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3, 2)}",
     BYTES("\0\1\2\3\4\5\6\7\10\11\12\13"), "u8 (2 3 2) 0 6 2 8 4 10 1 7 3 9 5 11"},
    {1, "{'descr': '|b1', 'fortran_order': True, 'shape': (0, 5)}", BYTES(""), "bool (0 5)"},
    {1, "{'descr': '<u8', 'shape': ()}", BYTES("12345678"), "!uint64"},
    {1, "{'descr': '<f2', 'shape': ()}", BYTES("12"), "!float16"},
    {1, "{'descr': '|O', 'shape': ()}", BYTES(""), "!its dtype 'O'"},
    {1, "{'descr': [('x', '<f4')], 'shape': ()}", BYTES(""), "!it holds records"},
    {1, "{'descr': '|u1', 'shape': (1,1,1,1,1,1,1)}", BYTES("1"), "!more than 6 axes"},
    {1, "{'descr': '|u1', 'shape': (4294967296, 4294967296)}", BYTES("1"), "!cut short"},
    {1, "{'descr': '|u1', 'shape': (0, 99999999999999999999)}", BYTES(""), "!too large"},
    {1, "{'descr': '|u1', 'shape': (-1,)}", BYTES("1"), "!header is damaged"},
    {1, "{'descr': '|u1'}", BYTES("1"), "!header is damaged"},
    {1, "{'descr': '|u1", BYTES("1"), "!header is damaged"},
    {4, "{}", BYTES(""), "!version 4"},
};

static void read_npy(void *context)
{
    attempt *a = context;
    int row = a->row;
    file_content file =
        npy_file(npy_files[row].version, npy_files[row].header, npy_files[row].elements);
    a->result = shown(format_npy.decode("x.npy", file));
}

START_TEST(reads_npy)
{
    assert_outcome(read_npy, _i, npy_files[_i].expected);
}
END_TEST

START_TEST(writes_npy_as_numpy_does)
{
    file_content file = format_npy.encode("x.npy", array_of(W_I8, "[1 -1]"));
    const char *header = "{'descr': '|i1', 'fortran_order': False, 'shape': (2,), }";
    file_content expected = npy_file(1, text_format("%-117s\n", header), files_text("\1\377"));
    ck_assert_uint_eq(file.length, expected.length);
    ck_assert_mem_eq(file.bytes, expected.bytes, file.length);
}
END_TEST

START_TEST(keeps_every_type_through_npy)
{
    static const char *const values[] = {"1", "[]", "[[[0 1] [1 1] [0 0]]]"};
    for (word type = W_BOOL; type <= W_F64; type++) {
        for (int i = 0; i < COUNT_OF(values); i++) {
            const array *a = array_of(type, values[i]);
            ck_assert(same(format_npy.decode("x", format_npy.encode("x", a)), a));
        }
    }
}
END_TEST

/* PNG */

/* Writes x.png with libpng alone: one row as it is stored, or a header with too little after it. */
static file_content png_file(uint32_t columns, uint32_t rows, int depth, int kind, const char *row)
{
    FILE *stream = fopen("x.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, columns, rows, depth, kind, PNG_INTERLACE_NONE, 0, 0);
    if (kind == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{1, 2, 3}, {4, 5, 6}}, 2);
        png_set_tRNS(png, info, (png_byte[]){9}, 1, NULL);
    }
    png_set_gAMA(png, info, 0.25);
    png_write_info(png, info);
    if (rows == 1)
        png_write_row(png, (png_const_bytep)row);
    else
        png_write_chunk(png, (png_const_bytep) "IDAT", NULL, 0);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    return files_read("x.png");
}

static const struct {
    uint32_t columns, rows;
    int depth, kind;
    const char *row, *expected;
} png_files[] = {
    {3, 1, 1, PNG_COLOR_TYPE_GRAY, "\xA0", "u8 (1 3) 1 0 1"},
    {4, 1, 2, PNG_COLOR_TYPE_GRAY, "\x1B", "u8 (1 4) 0 1 2 3"},
    {2, 1, 4, PNG_COLOR_TYPE_GRAY, "\x7F", "u8 (1 2) 7 15"},
    {1, 1, 16, PNG_COLOR_TYPE_GRAY_ALPHA, "\1\2\3\4", "u16 (1 1 2) 258 772"},
    {1, 1, 8, PNG_COLOR_TYPE_RGB, "\1\2\3", "u8 (1 1 3) 1 2 3"},
    {2, 1, 1, PNG_COLOR_TYPE_PALETTE, "\x80", "u8 (1 2 4) 4 5 6 255 1 2 3 9"},
    {1000000, 1000000, 16, PNG_COLOR_TYPE_RGB, "", "!too short for 1000000 by 1000000 pixels"},
    {2, 2, 8, PNG_COLOR_TYPE_GRAY, "", "!cannot read x.png"},
};

static void read_png(void *context)
{
    attempt *a = context;
    int i = a->row;
    file_content file = png_file(png_files[i].columns, png_files[i].rows, png_files[i].depth,
                                 png_files[i].kind, png_files[i].row);
    a->result = shown(format_png.decode("x.png", file));
}

START_TEST(reads_png_samples_unscaled)
{
    assert_outcome(read_png, _i, png_files[_i].expected);
}
END_TEST

START_TEST(keeps_every_layout_through_png)
{
    for (int layout = 0; layout < 8; layout++) {
        int channels = layout / 2 + 1;
        array *a = array_new(layout % 2 ? W_U16 : W_U8, channels == 1 ? 2 : 3,
                             (int64_t[]){5, 7, channels});
        for (int64_t i = 0; i < a->count; i++)
            array_set(a, i, (scalar){i * 1237 % (element_greatest(a->type) + 1)});
        ck_assert(same(format_png.decode("x", format_png.encode("x", a)), a));
    }
}
END_TEST

static const char *png_suite;

/* Its names say what each file is: basi2c16 is interlaced (i), RGB (2) and has 16 bits. */
static void check_suite_file(const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    const array *a = format_read(format_file(path));
    ck_assert_msg((a->type == W_U16) == text_ends_with(name, "16.png"), "%s: the type", name);
    bool is_colour = a->rank == 3 && a->extents[2] >= 3;
    ck_assert_msg(is_colour == (strchr("236", name[4]) != NULL), "%s: the channels", name);
    ck_assert_msg(same(format_png.decode(name, format_png.encode(name, a)), a), "%s", name);
    if (name[3] == 'i' && !text_starts_with(name, "bg")) {
        const char *twin = text_format("%s/%.3sn%s", png_suite, name, name + 4);
        ck_assert_msg(same(format_read(format_file(twin)), a), "%s: the interlacing", name);
    }
}

START_TEST(reads_the_png_suite)
{
    glob_t found;
    ck_assert_int_eq(glob(text_format("%s/*.png", png_suite), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        check_suite_file(found.gl_pathv[i]);
    globfree(&found);
}
END_TEST

/* Formats */

static void read_named(void *name)
{
    format_read(format_file(name));
}

START_TEST(refuses_every_truncated_file)
{
    static const char *const names[] = {"x.npy", "x.png"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        file_content file = format_file(names[i]).format->encode("x", array_of(W_U16, "[[1 2]]"));
        while (file.length-- > 0) {
            files_write(names[i], file);
            ASSERT_FAILS(read_named, names[i], text_format("cannot read %s", names[i]));
        }
    }
}
END_TEST

START_TEST(tells_formats_by_name)
{
    ck_assert_ptr_eq(format_file("A.PNG").format, &format_png);
    ck_assert_ptr_eq(format_file("png:a.npy").format, &format_png);
    ck_assert_str_eq(format_file("png:a.npy").path, "a.npy");
    ck_assert_ptr_eq(format_file("/dev/stdout").format, &format_npy);
    ck_assert(!format_names_file("1.5"));
    ASSERT_FAILS(read_named, "a.gif", "must end in .npy or .png");
    ASSERT_FAILS(read_named, "absent.png", "cannot read absent.png");
}
END_TEST

/* Fitting. A result is the array and then the changes. */

static const struct {
    const char *file;
    word found_type, type;
    int rank, last;
    const char *values, *expected;
} input_fits[] = {
    {"a.png", W_U8, W_U8, 2, 0, "[[1 2]]", "u8 (1 2) 1 2: "},
    {"a.png", W_U8, W_U8, 3, 0, "[[[1 2 3 4]]]", "u8 (1 1 4) 1 2 3 4: "},
    {"a.png", W_U8, W_U8, 2, 0, "[[[255 0 0 9] [255 255 255 9]]]",
     "u8 (1 2) 76 255: colour is turned to grey (0.299 R + 0.587 G + 0.114 B); alpha is ignored"},
    {"a.png", W_U16, W_U16, 3, 4, "[[7]]",
     "u16 (1 1 4) 7 7 7 65535: grey is repeated as red, green and blue; an opaque alpha channel is "
     "added"},
    {"a.png", W_U8, W_U8, 3, 4, "[[[7 9]]]",
     "u8 (1 1 4) 7 7 7 9: grey is repeated as red, green and blue"},
    {"a.png", W_U8, W_U8, 3, 0, "[[7]]", "u8 (1 1 1) 7: grey is read as one channel"},
    {"a.png", W_U8, W_F32, 2, 0, "[[255]]",
     "f32 (1 1) 255.0: u8 values are read as f32, not rescaled"},
    {"a.png", W_U16, W_U8, 2, 0, "[[255]]",
     "u8 (1 1) 255: u16 values are read as u8, not rescaled"},
    {"a.png", W_U16, W_U8, 2, 0, "[[1 256]]",
     "!such as 256, but x is u8 (whole numbers from 0 to 255); declare x as u16"},
    {"a.png", W_U8, W_U8, 1, 0, "[[1]]", "!give it a .npy file"},
    {"a.png", W_U8, W_U8, 3, 5, "[[1]]", "!give it a .npy file"},
    {"a.npy", W_F64, W_F32, 1, 0, "[0.1]",
     "f32 (1) 0.1: f64 values are read as f32, rounded to the nearest"},
    {"a.npy", W_F32, W_BOOL, 1, 0, "[0 -0.5]",
     "bool (2) 0 1: f32 values are read as bool, true where they are not 0"},
    {"a.npy", W_F32, W_I32, 1, 0, "[1 0.5]", "!such as 0.5"},
    {"a.npy", W_U8, W_U8, 2, 0, "[[[1 2 3]]]",
     "!a.npy has the shape (1 1 3), but x is declared (SHAPE)"},
};

static void fit_an_input(void *context)
{
    attempt *a = context;
    int i = a->row;
    const parameter *p = declared_as(input_fits[i].type, input_fits[i].rank, input_fits[i].last);
    array *found = array_of(input_fits[i].found_type, input_fits[i].values);
    text_buffer changes = {0};
    const array *fitted = fit_input(found, format_file(input_fits[i].file), p, &changes);
    a->result = text_format("%s: %s", shown(fitted), text_of(&changes));
}

START_TEST(fits_inputs_and_says_how)
{
    assert_outcome(fit_an_input, _i, input_fits[_i].expected);
}
END_TEST

static const struct {
    const char *file;
    word type;
    const char *values, *expected;
} output_fits[] = {
    {"b.npy", W_F32, "[-1.5]", "f32 (1) -1.5: "},
    {"b.png", W_U16, "[[300]]", "u16 (1 1) 300: "},
    {"b.png", W_BOOL, "[[0 1]]", "u8 (1 2) 0 255: bool values are written as 0 and 255"},
    {"b.png", W_F32, "[[-1 2.5 255.4 300 nan]]",
     "u8 (1 5) 0 2 255 255 0: f32 values are rounded to 8 bits, and 3 of 5 are clipped to 0...255; "
     "a .npy file would keep them exactly"},
    {"b.png", W_U8, "[1 2]", "!x has the shape (2), but a picture"},
    {"b.png", W_U8, "[[]]", "!x has the shape (1 0), but a picture"},
    {"b.png", W_U8, "[[[1 2 3 4 5]]]", "!write a .npy file"},
};

static void fit_an_output(void *context)
{
    attempt *a = context;
    array *result = array_of(output_fits[a->row].type, output_fits[a->row].values);
    const parameter *p = declared_as(result->type, result->rank, 0);
    text_buffer changes = {0};
    const array *fitted = fit_output(result, format_file(output_fits[a->row].file), p, &changes);
    a->result = text_format("%s: %s", shown(fitted), text_of(&changes));
}

START_TEST(fits_outputs_and_says_how)
{
    assert_outcome(fit_an_output, _i, output_fits[_i].expected);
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
        kernel,
        "rename",
        text_format("%s%s", scaling_header, scaling_source),
        scaling_header,
        {0},
        NULL,
        generator_signature(generator_for("(output x u8) (= x 1)", "c"), 0)->engine};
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
    ADD_TABLE_TEST(tests, reads_npy, npy_files);
    tcase_add_test(tests, writes_npy_as_numpy_does);
    tcase_add_test(tests, keeps_every_type_through_npy);
    ADD_TABLE_TEST(tests, reads_png_samples_unscaled, png_files);
    tcase_add_test(tests, keeps_every_layout_through_png);
    png_suite = harness_data("pngsuite/png");
    if (png_suite)
        tcase_add_test(tests, reads_the_png_suite);
    tcase_add_test(tests, refuses_every_truncated_file);
    tcase_add_test(tests, tells_formats_by_name);
    ADD_TABLE_TEST(tests, fits_inputs_and_says_how, input_fits);
    ADD_TABLE_TEST(tests, fits_outputs_and_says_how, output_fits);
    tcase_add_test(tests, writes_all_files_or_none);
    tcase_add_test(tests, leaves_files_alone_when_space_runs_out);
    tcase_add_test(tests, keeps_links_and_permissions);
    tcase_add_test(tests, cleans_up_before_a_signal_takes_effect);
    ADD_TABLE_TEST(tests, binds_sizes, bindings);
    tcase_add_test(tests, calls_compiled_code);
    ADD_TABLE_TEST(tests, explains_a_failed_call_and_cleans_up, failed_calls);
}
