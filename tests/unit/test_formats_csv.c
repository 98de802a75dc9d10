#include "arrays.h"

#include "formats/delimited.h"
#include "formats/fit.h"

#define PLAIN "f64 (2 2) 1.5 2.0 -3.0 4.0: "
#define COMMAS "commas are read as decimal marks"

static const struct {
    const char *settings;
    word type;
    int rank;
    const char *text, *expected;
} tables[] = {
    /* As people save it */
    {"", W_F64, 2, "1.5,2\n-3,4\n", PLAIN},
    {"", W_F64, 2, "\xEF\xBB\xBF\"a;\",\"b \"\"c\"\"\nd\"\r\n\"1.5\", +2\r\n-3 ,4e0,\r\n,,\r\n",
     PLAIN},
    {"", W_F64, 2,
     "a\tb\r1.5\t2\r\xE2\x88\x92"
     "3\t4\r",
     PLAIN},
    {"", W_F64, 2, "\n# 1 2 3\n  1.5  2\n -3\t 4 \n", PLAIN},
    {"", W_F64, 2, "sep=|\n1.5|2|\n-3|4|\n", PLAIN},
    {"", W_F64, 2, "L\xE4nge, mm;b\n1,5;2\n-3;4\n", PLAIN COMMAS},
    {"", W_F64, 2, "\"1,5\",2\n-3,4\n", PLAIN COMMAS},
    {"", W_F64, 2, "My table\n\na,b\n1.5,2\n-3,4\n",
     PLAIN "rows 1 to 3 are skipped as titles and a header"},
    {"", W_F64, 2, "1.5,2\n\n-3,4\n",
     PLAIN "blank rows and comments among the numbers are skipped (1)"},
    {"", W_F64, 2, "1.5,2\n-3,4", PLAIN "its last line has no end, so it may be cut short"},
    {"", W_F64, 2, ",a,b\nx,1.5,2\ny,-3,4\n",
     PLAIN "its first column has no name, and is skipped as the labels of the rows"},
    {"", W_F64, 2, ",1.5,2\n,-3,4\n", PLAIN "the empty columns before column 2 are skipped"},
    {"", W_F64, 2, "a,b\nmm,-\n1.5,2\n-3,4\n",
     PLAIN "rows 1 to 2 are skipped as titles and a header"},
    {",header", W_F64, 2, "a,b,c\n1.5,2,\n-3,4,\n",
     PLAIN "its header has 3 columns, but the numbers end at column 2"},
    {",header", W_F64, 2, "0,1\n1.5,2\n-3,4\n", PLAIN},
    {",skip=1,columns=2-3", W_F64, 2, "run,7\nx,1.5,2,y\nx,-3,4\n", PLAIN},
    {",decimal-comma", W_F64, 2, "1,5 2\n-3 4\n", PLAIN},
    {"", W_U8, 2, "0,1\n2,3\n",
     "u8 (2 2) 0 1 2 3: its first row is read as numbers; if it is a header, give it as "
     "csv,header:x"},
    {"", W_U8, 1, "1O\n2\n", "u8 (1) 2: row 1, which starts with \"1O\", is skipped as a header"},
    {"", W_U8, 1, "x\n#DIV/0!\n2\n",
     "!is not a number; if this row is a header, give it as csv,skip=2:x"},
    {"", W_U8, 1, "x\n\n2\n",
     "u8 (1) 2: row 1, which starts with \"x\", is skipped as a header; blank rows and comments "
     "among the numbers are skipped (1)"},

    /* Types and shapes */
    {"", W_I64, 1, "9007199254740993.0,-1e3,TRUE\n", "i64 (3) 9007199254740993 -1000 1: "},
    {"", W_F32, 1, "NaN\n-Infinity\n.5\n", "f32 (3) nan -inf 0.5: "},
    {"", W_U8, 0, "7\n", "u8 () 7: "},
    {"", W_U8, 2, "1,2\n3,256\n",
     "!x:2:3: error: row 2, column 2: 256 does not fit in x, which is u8"},
    {"", W_I32, 1, "0.5\n", "!declare it as f64"},
    {"", W_I64, 1, "-9223372036854775809\n", "!does not fit"},
    {"", W_F32, 1, "1e39\n", "!does not fit"},
    {"", W_F64, 1, "1,5\n2,5\n",
     "!if its commas are decimal marks, give it as csv,decimal-comma:x"},
    {",decimal-comma", W_F64, 1, "1,5\n2,5\n", "f64 (2) 1.5 2.5: "},

    /* Marks */
    {"", W_F64, 1, "1,234;5\n", "!\"1,234\" may have a decimal mark or a mark between thousands"},
    {"", W_F64, 1, "\"1,234\",5\n", "!csv,decimal-point:x or csv,decimal-comma:x"},
    {"", W_F64, 1, "1.234;5\n", "!may have a decimal mark"},
    {"", W_F64, 1, "1.200E+03;5\n", "f64 (2) 1200.0 5.0: "},
    {"", W_F64, 1, "1.234,5\n", "f64 (2) 1.234 5.0: "},
    {"", W_F64, 1, "1.234\n", "f64 (1) 1.234: the point in \"1.234\" is read as a decimal point"},
    {"", W_F64, 1, "1,234;0,125\n", "f64 (2) 1.234 0.125: " COMMAS},
    {"", W_F64, 1, "1.234;1 000,5\n",
     "f64 (2) 1234.0 1000.5: " COMMAS "; points are read as marks between thousands"},
    {",decimal-point", W_F64, 1, "1,234;5\n",
     "f64 (2) 1234.0 5.0: commas are read as marks between thousands"},
    {"", W_F64, 1, "1.5;2,5\n", "!\"2,5\" has a decimal comma, but \"1.5\" in row 1"},
    {"", W_F64, 2, "1.200\t3\n4\t5\n", "!may have a decimal mark"},

    /* Gaps and mistakes */
    {"", W_F64, 2, "1,2\n3\n", "!row 2, column 2: a number is missing"},
    {"", W_F64, 2, "1,2\n3,", "!as if it were cut short"},
    {"", W_F64, 2, "#N/A,2\n3,4\n", "!row 1, column 1: a number is missing"},
    {"", W_F64, 2, "1,2\n3,4,5\n", "!row 2, column 3: this row has 3 cells"},
    {",missing=nan", W_F64, 2, "1,\nNA,4\n", "f64 (2 2) 1.0 nan nan 4.0: "},
    {"", W_F64, 2, "1,2,setosa\n", "!give the file as csv,columns=1-2:x"},
    {"", W_F64, 2, "1,2\nTotal,2\n", "!row 2, column 1: \"Total\" is not a number"},
    {"", W_F64, 2, "5%,6%\n7%,8%\n", "!\"7%\" is not a number"},
    {"", W_F64, 2, "1,\"2\n3,4\n", "!row 1, column 2: this quote is never closed"},
    {"", W_F64, 2, "1,\"2\"3\n", "!more follows the closing quote"},
    {"", W_F64, 2, "a,b\n", "!it holds no numbers"},
    {"", W_F64, 2, "PK\3\4", "!it is a workbook"},
    {",columns=3", W_F64, 1, "1,2,3\n1,2\n", "!row 2, column 3: a number is missing"},
};

static void read_table(void *context)
{
    attempt *a = context;
    transfer *t = transfer_for(text_format("csv%s:x", tables[a->row].settings),
                               declared_as(tables[a->row].type, tables[a->row].rank, 0));
    array *found = format_decode(t, files_text(tables[a->row].text));
    a->result = shown_with_changes(fit_input(t, found), t);
}

START_TEST(reads_tables)
{
    assert_outcome(read_table, _i, tables[_i].expected);
}
END_TEST

START_TEST(splits_text_cells)
{
    static const char wide[] = "\xFF\xFE\xE9\0;\0\"\0;\0\n\0\"\0\"\0\"\0\n\0";
    delimited_reader reader = delimited_open("x", (file_content){wide, sizeof wide - 1}, 0, false);
    ck_assert(delimited_next_row(&reader));
    ck_assert_int_eq(reader.cells.count, 2);
    const delimited_cell *cells = reader.cells.items;
    ck_assert_str_eq(text_copy(cells[0].text, cells[0].length), "\xC3\xA9");
    ck_assert_str_eq(text_copy(cells[1].text, cells[1].length), ";\n\"");
    ck_assert(!delimited_next_row(&reader));
}
END_TEST

static const char *written(const char *name, word type, const char *values)
{
    const array *a = array_of(type, values);
    transfer *t = transfer_for(name, declared_as(type, a->rank, 0));
    return format_encode(t, fit_output(t, a)).bytes;
}

START_TEST(writes_numbers_that_read_back)
{
    ck_assert_str_eq(written("x.csv", W_F32, "[[0.1 16777216] [nan -inf]]"),
                     "0.1,16777216\nnan,-inf\n");
    ck_assert_str_eq(written("x.csv", W_F64, "[0.30000000000000004 -0.0]"),
                     "0.30000000000000004\n-0\n");
    ck_assert_str_eq(written("x.csv", W_F64, "[2 52.343 0.125]"), "2\n52.3430\n0.125\n");
    ck_assert_str_eq(written("x.tsv", W_I8, "[[-1 2]]"), "-1\t2\n");
    ck_assert_str_eq(written("csv,decimal-comma:x", W_F32, "[[1.5 2]]"), "1,5;2\n");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, reads_tables, tables);
    tcase_add_test(tests, splits_text_cells);
    tcase_add_test(tests, writes_numbers_that_read_back);
}
