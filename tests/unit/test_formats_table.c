#include "arrays.h"

#include "run/notation.h"

#include <string.h>
#include <time.h>

/* A letter for each field: k an i16, p a (decimal 5 2), d a date, t a (text 6), x an f32, and u an
   i16 that is not read. */
static table table_of(const char *letters)
{
    int count = (int)strlen(letters);
    parameter *fields = NEW_ARRAY(parameter, count);
    for (int i = 0; i < count; i++) {
        parameter *p = &fields[i];
        switch (letters[i]) {
        case 'p':
            *p = *declared_as(W_I32, 1, 0);
            p->field = "unit_price", p->notation = NOTATION_DECIMAL, p->precision = 5, p->scale = 2;
            break;
        case 'd':
            *p = *declared_as(W_I32, 1, 0);
            p->field = "day", p->notation = NOTATION_DATE;
            break;
        case 't':
            *p = *declared_as(W_U8, 2, 6);
            p->field = "name", p->notation = NOTATION_TEXT;
            break;
        default:
            *p = *declared_as(letters[i] == 'x' ? W_F32 : W_I16, 1, 0);
            p->field = letters[i] == 'k' ? "key" : letters[i] == 'x' ? "=x" : "unused";
            p->unread = letters[i] == 'u';
        }
        p->record = "t";
        p->name = text_format("t.%s", p->field);
    }
    return (table){fields, NEW_ARRAY(array *, count), count};
}

static const char *read_into(table t, const char *name, const char *text)
{
    transfer *file = transfer_for(name, t.fields);
    format_decode_table(file, files_text(text), t);
    text_buffer result = {0};
    for (int i = 0; i < t.count; i++)
        text_add(&result, notation_literal(&t.fields[i], t.columns[i]));
    return text_format("%s%s", text_of(&result), text_of(&file->changes));
}

#define USUAL "[1 -2][1.50 -0.07][1995-03-15 2000-02-29]['a b' '']"
#define HEADER "key,unit_price,day,name\n"

static const struct {
    const char *file, *fields, *text, *expected;
} files[] = {
    /* As people save it */
    {"a.csv", "kpdt", HEADER "1,1.5,1995-03-15,a b\n-2,-.07,2000-02-29,\n", USUAL},
    {"a.csv", "kpdt", "1,1.500,1995/3/15,a b\n-2.0,-7e-2,2000-02-29 00:00:00,\"\"\n", USUAL},
    {"a.csv", "kpdt",
     "\xEF\xBB\xBF\"NAME\";Other;Day;Unit Price;Key\r\n a b "
     ";\"x;\r\ny\";15.03.1995;1,5;1\r\n;;;;\r\n"
     ";,,,;29.2.2000;-0,07;-2\r\n",
     USUAL "commas are read as decimal marks"},
    {"a.csv", "kpdt",
     "Sales\n\n" HEADER "1,\"1,50\",1995-03-15,a b\n# note\n-2,\"-0,07\",2000-02-29,\n",
     USUAL "what stands above its header, in row 3, is skipped; commas are read as decimal marks"},
    {"csv,month-first:a", "d", "3/4/1995\n", "[1995-03-04]"},
    {"csv,day-first:a", "d", "3/4/1995\n", "[1995-04-03]"},
    {"a.tbl", "kpdt", "1|1.50|1995-03-15|a b|\n \n-2|-0.07|2000-02-29||\n", USUAL},
    {"a.tbl", "tk", " \"a, |1|\r\nname|2|\r\n#b|3|\r\n", "[' \"a, ' 'name' '#b'][1 2 3]"},
    {"a.tbl", "kt", "", "[][]the file is empty, so there are no rows"},
    {"a.csv", "kt", "key,name\n", "[][]"},
    {"a.csv", "t", "name\na, b\n#1\n\"\"\n\n", "['a, b' '#1' '']"},
    {"a.csv", "t", "Name;;\na;;\n", "['a']"},
    {"a.csv", "p", "unit_price\n1,5\n", "[1.50]commas are read as decimal marks"},
    {"a.csv", "tk", "name,key\na;b,1\nc;d,2\n", "['a;b' 'c;d'][1 2]"},
    {"a.csv", "tk", "a;b;c,1\nc;d,2\n", "['a;b;c' 'c;d'][1 2]"},
    {"a.csv", "k", "a,key\nx,\"1,234\"\n", "[1234]"},
    {"a.csv", "kp", "key;unit_price\n1.234;2\n1;2,5\n",
     "[1234 1][2.00 2.50]commas are read as decimal marks"},
    {"a.csv", "ku", "key\n7\n", "[7][0]"},
    {"a.csv", "uk", "junk,7\n", "[0][7]"},
    {"csv,missing=0:a", "kp", "NA,\n", "[0][0.00]"},
    {"csv,header:a", "kp", "a,b\n1,2\n", "[1][2.00]"},
    {"csv,no-header:a", "tk", "name,1\n", "['name'][1]"},
    {"a.csv:2,1", "kp", "a,b\n1,2\n", "[2][1.00]"},
    {"a.csv:2", "t", "a,Name\n1,b\n", "['b']"},
    {"a.csv", "p", "Cost\n1\n", "[1.00]row 1, \"Cost\", is skipped as a header"},
    {"a.csv:3,1", "kp", "1,x,3\n", "[3][1.00]"},
    {"a.csv:ID,cost", "kp", "Title\ncost,b,id\n1,x,3\n", "[3][1.00]"},
    {"a.csv", "t", "gr\xC3\xB6\xC3\x9F\n",
     "['gr\xC3\xB6\xC3\x9F']its first row names no field, and is read as values; if it is a "
     "header, give it as csv,header:a.csv"},
    {"a.csv", "p", "999.99\n-999.990\n0e9999999999999999999\n00012",
     "[999.99 -999.99 0.00 12.00]its last line has no end, so it may be cut short"},

    /* Bad cells */
    {"a.csv", "kp", "key,unit_price\n1,2\n3,abc\n",
     "!a.csv:3:3: error: row 3, column 2: unit_price: \"abc\" is not a number"},
    {"a.csv", "p", "1000\n",
     "!\"1000\" has too many digits for t.unit_price, which is (decimal 5 2)"},
    {"a.csv", "p", "1e99999999999999999999\n", "!has too many digits"},
    {"a.csv", "kp", "1,0.125\n", "!column 2: unit_price: \"0.125\" has too many places"},
    {"a.csv", "p", "nan\n", "!is not a decimal number"},
    {"a.csv", "k", "1\n32768\n", "!row 2, column 1: key: \"32768\" does not fit in i16"},
    {"a.csv", "k", "1.5\n", "!does not fit in i16"},
    {"a.csv", "d", "1900-02-29\n", "!the calendar has no such day"},
    {"a.csv", "d", "1995-13-01\n", "!the calendar has no such day"},
    {"a.csv", "d", "day\n1995-03-15 12:00\n", "!is not a date such as"},
    {"a.csv", "d", "95-03-15\n", "!is not a date such as"},
    {"a.csv", "d", "3/4/1995\n", "!give the file as csv,day-first:a.csv or"},
    {"a.csv", "t",
     "name\ngr\xC3\xB6\xC3\x9F"
     "e\n",
     "!has 7 bytes, too many for t.name, which is (text 6)"},
    {"a.csv", "t", "name\ngr\xF6\n", "!is not UTF-8"},
    {"a.csv", "kp", "key,unit_price\n,2\n", "!row 2, column 1: key: the cell is empty"},
    {"a.csv", "kd", "1,\n", "!row 1, column 2: day: the cell is empty"},
    {"a.csv", "kt", "key,name\n1\n2,b\n",
     "!row 2, column 2: this row has 1 cell, but the header has 2"},
    {"a.tbl", "kt", "1|a|\n2|\n", "!row 2, column 2: this row has 1 cell, but the first has 2"},
    {"a.csv", "kp", "key,unit_price\n1,2,5\n", "!row 2, column 3: this row has 3 cells"},
    {"a.csv", "kp", "key;unit_price\n1;1.5\n1;2,5\n", "!where the decimal mark is a point"},
    {"a.csv", "kp", "key;unit_price\n1;1.230\n", "!no other cell shows which"},

    /* Bad columns */
    {"a.csv", "kp", "key,unit_prize\n1,2\n", "!has no column unit_price; did you mean unit_prize?"},
    {"a.csv", "kp", "a,b\n1,2\n", "!if this row is a header, it names no field of t"},
    {"a.csv", "k", "KEY,Key\n1,2\n", "!column 1 is called key too"},
    {"a.tbl", "kp", "1|2|3|\n",
     "!it has 3 columns between bars and no header that names the fields of t, which takes 2"},
    {"a.csv:1", "kp", "1,2\n", "!1 of its columns are chosen, but t takes 2"},
    {"a.raw", "kp", "12", "!t is a table"},
};

static void read_file(void *context)
{
    attempt *a = context;
    a->result = read_into(table_of(files[a->row].fields), files[a->row].file, files[a->row].text);
}

START_TEST(reads_tables)
{
    assert_outcome(read_file, _i, files[_i].expected);
}
END_TEST

static const struct {
    const char *file, *expected;
} choices[] = {
    {"a.csv:2-3", "i16 (1 2) 2 3"},
    {"a.csv:Class", "i16 (1 1) 4"},
    {"a.csv:-class", "i16 (1 3) 1 2 3"},
    {"a.csv:3,a,b-c", "i16 (1 3) 3 1 2"},
    {"a.csv:b-c-class", "i16 (1 3) 2 3 4"},
    {"csv,header,columns=1-4+-2:a", "i16 (1 3) 1 3 4"},
    {"a.csv:clas", "!no column called \"clas\"; did you mean class?"},
    {"a.csv:5", "!its last column is 4"},
    {"a.csv:3-1", "!columns must be such as"},
    {"a.csv:-1-4", "!leaves none"},
};

static void choose_columns(void *context)
{
    attempt *a = context;
    transfer *t = transfer_for(choices[a->row].file, declared_as(W_I16, 2, 0));
    a->result = shown(format_decode(t, files_text("a,b-c,d,class\n1,2,3,4\n")));
}

START_TEST(chooses_columns_of_a_matrix)
{
    assert_outcome(choose_columns, _i, choices[_i].expected);
}
END_TEST

/* It must also read back. */
static const char *written(const char *name, const char *fields, const char *const *columns)
{
    table t = table_of(fields);
    text_buffer given = {0};
    for (int i = 0; i < t.count; i++) {
        t.columns[i] = notation_read_literal(&t.fields[i], columns[i]);
        text_add(&given, notation_literal(&t.fields[i], t.columns[i]));
    }
    const char *text = format_encode_table(transfer_for(name, t.fields), t).bytes;
    ck_assert_str_eq(read_into(table_of(fields), name, text), text_of(&given));
    return text;
}

START_TEST(writes_tables)
{
    const char *const columns[] = {"[-2]", "[-0.07]", "[0001-01-01]", "['a\"b']", "[-1.125]"};
    ck_assert_str_eq(written("a.csv", "kpdtx", columns),
                     "key,unit_price,day,name,'=x\n-2,-0.07,0001-01-01,\"a\"\"b\",-1.125\n");
    ck_assert_str_eq(written("csv,decimal-comma:a", "kpdtx", columns),
                     "key;unit_price;day;name;'=x\n-2;-0,07;0001-01-01;\"a\"\"b\";-1,1250\n");
    ck_assert_str_eq(written("a.tbl", "kpdtx", columns), "-2|-0.07|0001-01-01|a\"b|-1.125|\n");
}
END_TEST

START_TEST(writes_no_formula)
{
    const char *texts = "[=1 +1 -1 @a '\tb' ' =1' '''=1' '''a' a=1 '' 'a;=1' \xEF\xBC\x9D"
                        "1]";
    ck_assert_str_eq(written("a.csv", "t", &texts),
                     "name\n'=1\n'+1\n'-1\n'@a\n\"'\tb\"\n\"' =1\"\n''=1\n'a\na=1\n\"\"\n\"a;=1\"\n"
                     "\"'\xEF\xBC\x9D"
                     "1\"\n");
}
END_TEST

START_TEST(writes_an_overflow_as_infinite)
{
    ck_assert_str_eq(
        notation_literal(table_of("p").fields, array_of(W_I32, "[99999 100000 -100000]")),
        "[999.99 inf -inf]");
}
END_TEST

START_TEST(agrees_with_the_calendar_of_libc)
{
    for (int64_t day = -719528; day <= 2932896; day += day > -30000 && day < 50000 ? 1 : 97) {
        struct tm parts;
        gmtime_r(&(time_t){(time_t)day * 86400}, &parts);
        const char *wanted =
            text_format("%04d-%02d-%02d", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
        text_buffer found = {0};
        notation_add_date(&found, day);
        int64_t again = 0;
        if (!text_equal(found.bytes, wanted) ||
            notation_read_date(wanted, strlen(wanted), DATES_UNTOLD, &again) || again != day)
            ck_abort_msg("%s is written as %s", wanted, found.bytes);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, reads_tables, files);
    ADD_TABLE_TEST(tests, chooses_columns_of_a_matrix, choices);
    tcase_add_test(tests, writes_tables);
    tcase_add_test(tests, writes_no_formula);
    tcase_add_test(tests, writes_an_overflow_as_infinite);
    tcase_add_test(tests, agrees_with_the_calendar_of_libc);
}
