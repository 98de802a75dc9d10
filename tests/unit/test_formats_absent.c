/* Makefile.am builds this as if configure had found none of the optional libraries. */
#include "arrays.h"

#include <string.h>

static const struct {
    const char *name, *start, *library, *package;
} files[] = {
    {"x.png", "\x89PNG", "libpng", "libpng-dev"},
    {"x.jpg", "\xFF\xD8\xFF", "libjpeg", "libjpeg-dev"},
    {"x.tif", "II*", "libtiff", "libtiff-dev"},
    {"x.wav", "RIFF1234WAVE", "libsndfile", "libsndfile1-dev"},
    {"x.csv.gz", "\x1F\x8B", "zlib", "zlib1g-dev"},
};

static void write_named(void *name)
{
    format_encode(transfer_for(name, declared_as(W_U8, 2, 0)), array_of(W_U8, "[[1]]"));
}

/* Its signature alone says what it is. */
static void read_start(void *start)
{
    format_decode(transfer_for("x.npy", NULL), (file_content){start, strlen(start) + 1});
}

START_TEST(names_the_library_and_its_package)
{
    const char *advice = text_format("built without %s; install that (on Debian or Ubuntu, %s)",
                                     files[_i].library, files[_i].package);
    ASSERT_FAILS(write_named, files[_i].name, advice);
    ASSERT_FAILS(read_start, files[_i].start, advice);
}
END_TEST

START_TEST(still_reads_the_other_formats)
{
    transfer *t = transfer_for("x.pgm", declared_as(W_U8, 2, 0));
    ck_assert_str_eq(shown(format_decode(t, files_text("P5 1 1 255 a"))), "u8 (1 1 1 1) 97");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, names_the_library_and_its_package, files);
    tcase_add_test(tests, still_reads_the_other_formats);
}
