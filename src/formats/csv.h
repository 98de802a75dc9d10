/* The settings that a matrix and a table share, in CSV and its relatives. */
#ifndef DSLGEN_FORMATS_CSV_H
#define DSLGEN_FORMATS_CSV_H

#include "formats/codec.h"
#include "formats/delimited.h"

delimited_reader csv_open(const transfer *t, file_content content);

/* A point, a comma, or 0 if the settings name none. */
char csv_decimal_mark(const transfer *t);

/* The number that stands for a missing one, or NULL. */
const char *csv_missing_number(const transfer *t);

/* For writing. */
char csv_separator(const transfer *t);

#endif
