#include "arrays.h"

#include "formats/fit.h"
#include "formats/picture.h"
#include "formats/samples.h"
#include "run/digest.h"
#include "run/literal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTES(text)                                                                                \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

static array *decoded(const char *name, file_content content)
{
    return format_decode(transfer_for(name, declared_as(W_U8, 2, 0)), content);
}

static file_content encoded(const char *name, const array *a)
{
    transfer *t = transfer_for(name, declared_as(a->type, a->rank, 0));
    return format_encode(t, fit_output(t, a));
}

static void require_library(void *name)
{
    format_require_library(transfer_for(name, NULL));
}

/* A build without a library skips its format. */
static bool is_supported(const char *name)
{
    const char *error = diag_catch(require_library, (void *)name);
    if (error && getenv("DSLGEN_REQUIRE_TOOLS"))
        ck_abort_msg("%s", error);
    if (error)
        printf("SKIP: %s", error);
    return !error;
}

/* Files from other programs. tests/formats/README.md says what a list of sums holds. */

static const char own_files[] = DSLGEN_SOURCE_DIRECTORY "/tests/formats/files";

static void for_each_sum(const char *list, const char *directory,
                         void (*check)(const char *path, const char *sum))
{
    char *text =
        (char *)files_read(text_format(DSLGEN_SOURCE_DIRECTORY "/tests/formats/%s", list)).bytes;
    int count = 0;
    for (char *end; (end = strchr(text, '\n')); text = end + 1, count++) {
        *end = '\0';
        int length = (int)strcspn(text, " ");
        const char *path = text_format("%s/%.*s", directory, length, text);
        if (is_supported(path))
            check(path, text + length + 1);
    }
    ck_assert_int_gt(count, 30);
}

static void check_sum(const char *path, const char *sum)
{
    const array *a = decoded(path, files_read(path));
    text_buffer bytes = {0};
    samples_append(&bytes, a, 0, a->count, false);
    const char *found = text_format("%s %s %.16s", element_name(a->type), literal_of_shape(a),
                                    digest_of((file_content){bytes.bytes, bytes.length}));
    ck_assert_msg(text_equal(found, sum), "%s gives %s, not %s", path, found, sum);
}

START_TEST(reads_what_other_programs_wrote)
{
    for_each_sum("files.sums", own_files, check_sum);
}
END_TEST

START_TEST(reads_the_public_pictures)
{
    for_each_sum("shared.sums", harness_data("."), check_sum);
}
END_TEST

/* Truncation */

typedef struct {
    const char *name;
    file_content content;
    const array *values;
} reading;

static void decode_reading(void *context)
{
    reading *r = context;
    r->values = decoded(r->name, r->content);
}

/* Other programs leave unused bytes at the end of a TIFF file, which nothing can miss. */
static void check_prefixes(const char *name, file_content whole, bool may_end_unused)
{
    const array *values = decoded(name, whole);
    for (size_t length = 0; length < whole.length; length++) {
        reading r = {name, {text_copy(whole.bytes, length), length}, NULL};
        const char *error = diag_catch(decode_reading, &r);
        if (error ? !strstr(error, "cannot read") : !(may_end_unused && same(r.values, values)))
            ck_abort_msg("%s at %zu bytes: %s", name, length, error ? error : "it was read");
    }
}

static void check_prefixes_of_file(const char *path, const char *sum)
{
    (void)sum;
    check_prefixes(path, files_read(path), text_ends_with(path, ".tif"));
}

START_TEST(refuses_every_truncated_file)
{
    for_each_sum("files.sums", own_files, check_prefixes_of_file);
}
END_TEST

/* Writing and reading again */

#define PICTURE_TYPES (TYPE_BIT(W_U8) | TYPE_BIT(W_U16))

static const struct {
    const char *name;
    unsigned types;
    int rank;
    int64_t extents[4];
} round_trips[] = {
    {"x.npy", ~0U, 0, {0}},
    {"x.npy", ~0U, 2, {0, 3}},
    {"x.npy.gz", ~0U, 3, {2, 3, 4}},
    {"x.png", PICTURE_TYPES, 2, {5, 7}},
    {"x.png", PICTURE_TYPES, 3, {5, 7, 2}},
    {"x.png", PICTURE_TYPES, 3, {5, 7, 3}},
    {"x.png", PICTURE_TYPES, 3, {5, 7, 4}},
    {"x.tif", ~TYPE_BIT(W_BOOL), 2, {3, 2}},
    {"x.tif", TYPE_BIT(W_F32), 3, {3, 2, 5}},
    {"x.tif", PICTURE_TYPES, 4, {2, 3, 2, 4}},
    {"x.tif", PICTURE_TYPES, 4, {1, 1, 2, 7}},
    {"x.pbm", TYPE_BIT(W_BOOL), 2, {3, 11}},
    {"x.pgm", PICTURE_TYPES, 2, {3, 2}},
    {"x.ppm", PICTURE_TYPES, 3, {3, 2, 3}},
    {"x.pam", PICTURE_TYPES, 3, {3, 2, 5}},
    {"x.pfm", TYPE_BIT(W_F32), 3, {3, 2, 3}},
    {"x.wav", TYPE_BIT(W_U8) | TYPE_BIT(W_I16) | TYPE_BIT(W_I32), 2, {5, 3}},
    {"x.wav", TYPE_BIT(W_F32) | TYPE_BIT(W_F64), 1, {4}},
    {"x.csv.gz", TYPE_BIT(W_U8), 2, {3, 4}},
};

/* From the least value of an integer type, over all of it. */
static array *varied(word type, int rank, const int64_t *extents)
{
    array *a = array_new(type, rank, extents);
    for (int64_t i = 0; i < a->count; i++) {
        if (element_is_float(type))
            array_set(a, i, (scalar){.real = (double)(i - 3) / 7});
        else if (type == W_BOOL)
            array_set(a, i, (scalar){i % 3 == 1});
        else
            array_set(a, i,
                      (scalar){(int64_t)((uint64_t)element_least(type) - (uint64_t)(i * i * i))});
    }
    return a;
}

START_TEST(reads_what_it_wrote_and_no_part_of_it)
{
    const char *name = round_trips[_i].name;
    for (word type = W_BOOL; type <= W_F64; type++) {
        if (!(round_trips[_i].types & TYPE_BIT(type)) || !is_supported(name))
            continue;
        const array *a = varied(type, round_trips[_i].rank, round_trips[_i].extents);
        file_content file = encoded(name, a);
        transfer *t = transfer_for(name, declared_as(type, a->rank, 0));
        ck_assert_str_eq(shown(fit_input(t, format_decode(t, file))), shown(a));
        check_prefixes(name, file, false);
    }
}
END_TEST

START_TEST(keeps_values_roughly_through_jpeg)
{
    if (!is_supported("x.jpg"))
        return;
    const array *a = varied(W_U8, 3, (int64_t[]){70, 90, 3});
    const array *b = decoded("x.jpg", encoded("jpg,quality=100:x", a));
    ck_assert_str_eq(literal_of_shape(b), "(1 70 90 3)");
    for (int64_t i = 0; i < a->count; i++)
        if (llabs(array_get(a, i).integer - array_get(b, i).integer) > 4)
            ck_abort_msg("sample %d is far off", (int)i);
}
END_TEST

START_TEST(packs_more_than_one_block)
{
    if (!is_supported("x.npy.gz"))
        return;
    const array *a = varied(W_I64, 1, (int64_t[]){50000});
    ck_assert(same(decoded("x.npy", encoded("x.npy.gz", a)), a));
}
END_TEST

/* Odd and false files */

#define TIFF_TAG(tag, value) tag "\4\0\1\0\0\0" value
#define VAST_TIFF(compression)                                                                     \
    "II*\0\10\0\0\0\6\0" TIFF_TAG("\0\1", "\0\0\1\0") TIFF_TAG("\1\1", "\0\0\1\0")                 \
        TIFF_TAG("\2\1", "\10\0\0\0") TIFF_TAG("\3\1", compression "\0\0\0")                       \
            TIFF_TAG("\21\1", "\10\0\0\0") TIFF_TAG("\27\1", "\10\0\0\0") "\0\0\0\0"
#define WAV(length, data_length)                                                                   \
    "RIFF" length "WAVEfmt \20\0\0\0\1\0\1\0\x40\x1F\0\0\x80\x3E\0\0\2\0\20\0data" data_length     \
    "\0\x40\0\x80"

static const struct {
    const char *name;
    file_content content;
    const char *expected;
} odd_files[] = {
    {"x.pbm", BYTES("P1 3 1 01#c\n1"),
     "u8 (1 1 3 1) 1 0 0: it stores white as 0, and is inverted so that black is 0"},
    {"pbm,stored:x", BYTES("P1 3 1 011"), "u8 (1 1 3 1) 0 1 1: "},
    {"x.pgm", BYTES("\xEF\xBB\xBFP2\r\n2 1\r\n300\r\n7 20\r\n"), "u16 (1 1 2 1) 7 20: "},
    {"x.pgm", BYTES("P5 2 1 255\r\n\1"), "u8 (1 1 2 1) 10 1: "},
    {"x.pgm", BYTES("P5 2 1 255\r\n\1\2"), "u8 (1 1 2 1) 1 2: "},
    {"x.pgm", BYTES("P5\r\n2 1\r\n255\r\n\1"), "!cut short"},
    {"x.pgm", BYTES("P5 1 1 255 aP5 1 1 255 b"), "u8 (2 1 1 1) 97 98: "},
    {"pgm,page=2:x", BYTES("P5 2 1 255 aaP5 1 1 255 b"), "u8 (1 1 1 1) 98: "},
    {"pgm,page=3:x", BYTES("P5 1 1 255 aP5 1 1 255 b"), "!its last page is 2"},
    {"x.pgm", BYTES("P5 2 1 255 aaP5 1 1 255 b"), "!but page 2 has 1 by 1 pixels"},
    {"x.pgm", BYTES("P2 1 1 9\n1 2\n"), "!more follows the samples"},
    {"x.pgm", BYTES("P2\n1 1 9\n10\n"), "!line 3: expected a sample from 0 to 9"},
    {"x.pgm", BYTES("P5 1 1 9 a"), "!97, which is above its maxval of 9"},
    {"x.png", BYTES("P5 1 1 255 a"), "u8 (1 1 1 1) 97: it is read as the Netpbm file that it is"},
    {"x.png", BYTES("GIF89a and so on"), "!it is not a PNG file"},
    {"x.npy.gz", BYTES("\x93NUMPY"), "!it is not gzipped"},
    {"raw,skip=1:x", BYTES("\x1F\x8B\1"), "u8 (2) 139 1: "},
    {"x.wav", BYTES(WAV("\x28\0\0\0", "\6\0\0\0")), "!cut short"},
    {"x.wav", BYTES(WAV("\xFF\xFF\xFF\xFF", "\xFF\xFF\xFF\xFF")),
     "i16 (2 1) 16384 -32768: its header gives no length, so it cannot be known to be whole"},
    {"wav,scaled:x", BYTES(WAV("\x28\0\0\0", "\4\0\0\0")), "f64 (2 1) 0.5 -1.0: "},
    {"x.ppm", BYTES("P6 2000000000 2000000000 255 abc"), "!too short for 2000000000 by"},
    {"x.png",
     BYTES("\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\1\0\0\0\1\0\0\10\0\0\0\0\111\357\157\77\0\0\0\0IDAT"),
     "!too short for 65536 by 65536 pixels"},
    {"x.jpg", BYTES("\xFF\xD8\xFF\xC2\0\13\10\xF0\0\xF0\0\1\1\x11\0\xFF\xDA\0\10\1\1\0\0\0\0"),
     "!too short for 61440 by 61440 pixels"},
    {"x.tif", BYTES(VAST_TIFF("\5")), "!too short for 65536 by 65536 pixels"},
    {"x.tif", BYTES(VAST_TIFF("\7")), "!past the limit of 4096 to 1"},
};

static void read_odd_file(void *context)
{
    attempt *a = context;
    transfer *t = transfer_for(odd_files[a->row].name, declared_as(W_U8, 2, 0));
    a->result = shown_with_changes(format_decode(t, odd_files[a->row].content), t);
}

START_TEST(reads_odd_files_and_refuses_false_ones)
{
    if (is_supported(odd_files[_i].name))
        assert_outcome(read_odd_file, _i, odd_files[_i].expected);
}
END_TEST

START_TEST(leaves_a_picture_as_stored_on_request)
{
    static const char *const files[][2] = {{"turned-6.jpg", "(1 2 3 1)"},
                                           {"palette.png", "(1 3 5 1)"},
                                           {"palette.tif", "(1 3 4 1)"},
                                           {"cmyk.tif", "(1 3 4 4)"}};
    for (int i = 0; i < COUNT_OF(files); i++) {
        const char *name = text_format("%s,stored:x", strchr(files[i][0], '.') + 1);
        file_content file = files_read(text_format("%s/%s", own_files, files[i][0]));
        if (is_supported(name))
            ck_assert_str_eq(literal_of_shape(decoded(name, file)), files[i][1]);
    }
}
END_TEST

START_TEST(refuses_a_stack_with_hidden_pages)
{
    reading r = {"x.tif", files_read(text_format("%s/imagej-one-directory.tif", own_files)), NULL};
    if (is_supported(r.name))
        ASSERT_FAILS(decode_reading, &r, "ImageJ counts 2 pages");
}
END_TEST

/* Names */

static void find_named(void *name)
{
    format_check_settings(transfer_for(name, NULL));
}

START_TEST(tells_formats_by_name)
{
    ck_assert_ptr_eq(format_file("A.PNG").format, &format_png);
    ck_assert_ptr_eq(format_file("png:a.npy").format, &format_png);
    ck_assert_str_eq(format_file("png:a.npy").path, "a.npy");
    ck_assert_str_eq(format_file("csv,header:a:b").path, "a:b");
    ck_assert_str_eq(format_file("csv,old.tif").path, "csv,old.tif");
    ck_assert_ptr_eq(format_file("/dev/stdout").format, &format_npy);
    ck_assert(format_file("a.Tiff.GZ").is_gzipped && format_file("csv.gz:a").is_gzipped);
    ck_assert(!format_names_file("1.5") && !format_names_file("a.gz"));
    ASSERT_FAILS(find_named, "a.gif", "npy png jpg jpeg tif tiff");
    ASSERT_FAILS(find_named, "wav,rate=1:a", "settings for reading WAV: scaled channel=");
}
END_TEST

/* .npy */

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
    {1, "{'descr': '<u8', 'shape': ()}", BYTES("\0\0\0\0\0\0\0\x80"),
     "!9223372036854775808, which is past i64"},
    {1, "{'descr': '<f2', 'shape': ()}", BYTES("\1\x7C"), "f32 () nan"},
    {1, "{'descr': '<c8', 'shape': ()}", BYTES("12345678"), "!complex"},
    {1, "{'descr': '|O', 'shape': ()}", BYTES(""), "!its dtype '|O'"},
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
    a->result = shown(decoded("x.npy", file));
}

START_TEST(reads_npy)
{
    assert_outcome(read_npy, _i, npy_files[_i].expected);
}
END_TEST

START_TEST(writes_npy_as_numpy_does)
{
    file_content file = encoded("x.npy", array_of(W_I8, "[1 -1]"));
    const char *header = "{'descr': '|i1', 'fortran_order': False, 'shape': (2,), }";
    file_content expected = npy_file(1, text_format("%-117s\n", header), files_text("\1\377"));
    ck_assert_uint_eq(file.length, expected.length);
    ck_assert_mem_eq(file.bytes, expected.bytes, file.length);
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
    {"a.tif", W_F32, W_F32, 3, 2, "[[[1 0 0]]]",
     "f32 (1 1 2) 0.299 1.0: colour is turned to grey (0.299 R + 0.587 G + 0.114 B); an opaque "
     "alpha channel is added"},
    {"a.tif", W_U8, W_U8, 3, 0, "[[[[1] [2]]] [[[3] [4]]]]", "u8 (2 1 2) 1 2 3 4: "},
    {"tif,pages:a", W_U8, W_U8, 3, 0, "[[1 2]]", "u8 (1 1 2) 1 2: "},
    {"a.tif", W_U8, W_U8, 4, 3, "[[[1 2 3]]]", "u8 (1 1 1 3) 1 2 3: "},
    {"a.tif", W_U8, W_U8, 2, 0, "[[[[1]]] [[[2]]]]", "!pick one, as in tif,page=1:a.tif"},
    {"a.tif", W_U8, W_U8, 2, 0, "[[[1 2 3 4 5]]]", "!its pixels have 5 channels"},
    {"a.wav", W_I16, W_I16, 1, 0, "[[1] [2]]", "i16 (2) 1 2: "},
    {"a.wav", W_I16, W_I16, 1, 0, "[[1 2] [3 4]]", "!a.wav has the shape (2 2), but x is"},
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
    transfer *t = transfer_for(input_fits[i].file, p);
    if (t->file.format->layout == LAYOUT_PICTURE && found->rank < PICTURE_RANK) {
        const int64_t *sides = found->extents;
        int64_t extents[] = {1, sides[0], sides[1], found->rank == 3 ? sides[2] : 1};
        found = codec_reshaped(found, PICTURE_RANK, extents);
    }
    a->result = shown_with_changes(fit_input(t, found), t);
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
    {"b.png", W_U16, "[[300]]", "u16 (1 1 1 1) 300: "},
    {"b.png", W_BOOL, "[[0 1]]", "u8 (1 1 2 1) 0 255: bool values are written as 0 and 255"},
    {"b.png", W_F32, "[[-1 2.5 255.4 300 nan]]",
     "u8 (1 1 5 1) 0 2 255 255 0: f32 values are rounded to 8 bits, and 3 of 5 are clipped to "
     "0...255; "
     "a .npy or .tif file would keep them exactly"},
    {"b.jpg", W_U8, "[[[1 2 3 4]]]", "u8 (1 1 1 3) 1 2 3: alpha is ignored"},
    {"b.ppm", W_U8, "[[7]]", "u8 (1 1 1 3) 7 7 7: grey is repeated as red, green and blue"},
    {"b.pbm", W_U8, "[[0 7]]",
     "bool (1 1 2 1) 0 1: 0 is written as black, and every other value as white"},
    {"b.tif", W_I8, "[[[1 2 3 4 5]] [[6 7 8 9 0]]]",
     "i8 (2 1 5 1) 1 2 3 4 5 6 7 8 9 0: its first axis is written as 2 pages"},
    {"b.wav", W_I8, "[-1 2]", "i16 (2 1) -1 2: i8 values are written as i16, not rescaled"},
    {"b.csv", W_U8, "[[[1]]]", "!a CSV file has at most 2 axes"},
    {"b.png", W_U8, "[1 2]", "!x has the shape (2), but a picture"},
    {"b.png", W_U8, "[[]]", "!x has the shape (1 0), but a picture"},
    {"b.png", W_U8, "[[[1 2 3 4 5]]]", "!write a .npy or .tif file"},
};

static void fit_an_output(void *context)
{
    attempt *a = context;
    array *result = array_of(output_fits[a->row].type, output_fits[a->row].values);
    const parameter *p = declared_as(result->type, result->rank, 0);
    transfer *t = transfer_for(output_fits[a->row].file, p);
    a->result = shown_with_changes(fit_output(t, result), t);
}

START_TEST(fits_outputs_and_says_how)
{
    assert_outcome(fit_an_output, _i, output_fits[_i].expected);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reads_what_other_programs_wrote);
    if (harness_data("pngsuite"))
        tcase_add_test(tests, reads_the_public_pictures);
    tcase_add_test(tests, refuses_every_truncated_file);
    ADD_TABLE_TEST(tests, reads_what_it_wrote_and_no_part_of_it, round_trips);
    tcase_add_test(tests, keeps_values_roughly_through_jpeg);
    tcase_add_test(tests, packs_more_than_one_block);
    ADD_TABLE_TEST(tests, reads_odd_files_and_refuses_false_ones, odd_files);
    tcase_add_test(tests, leaves_a_picture_as_stored_on_request);
    tcase_add_test(tests, refuses_a_stack_with_hidden_pages);
    tcase_add_test(tests, tells_formats_by_name);
    ADD_TABLE_TEST(tests, reads_npy, npy_files);
    tcase_add_test(tests, writes_npy_as_numpy_does);
    ADD_TABLE_TEST(tests, fits_inputs_and_says_how, input_fits);
    ADD_TABLE_TEST(tests, fits_outputs_and_says_how, output_fits);
}
