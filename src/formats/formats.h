/* Arrays in files: which format a name stands for, and the bytes on either side of its code. */
#ifndef DSLGEN_FORMATS_FORMATS_H
#define DSLGEN_FORMATS_FORMATS_H

#include "formats/structure.h"
#include "formats/table.h"

/* A file is named by a path with a known extension, in any letter case and perhaps followed by .gz,
   or with the format and its settings in front, as in png:/dev/stdout or csv,header:a.txt. A stream
   with neither is .npy. Columns may follow the path, as in a.csv:1-4. */
bool format_names_file(const char *text);

/* Fails, listing the formats, if `text` does not name a file. */
array_file format_file(const char *text);

/* The same among the formats that hold this kind of structure. Any name will do: the first of them
   is the usual one, whose settings may also stand alone, as in undirected:a.txt. */
array_file format_structure_file(const char *text, const structure_kind *kind);

/* Fails on a setting that would have no effect. */
void format_check_settings(const transfer *t);

/* Fails, naming the library, if this build cannot read or write the file. */
void format_require_library(const transfer *t);

/* Unless the format is raw, content that is gzipped or has the signature of another format is read
   as what it is, and `t` is left with that format. */
array *format_decode(transfer *t, file_content content);

/* `values` are as fit_output gives them. */
file_content format_encode(transfer *t, const array *values);

/* These two go between a file and the declared array, by way of fit.h or of a structure that the
   array belongs with. The first is not for a file with no shape. */
array *format_read_input(transfer *t, file_content content);
file_content format_write_output(transfer *t, const array *result);

/* For a format that has `encode_fields`, in place of format_write_output. */
file_content format_encode_fields(const file_fields *fields);

void format_decode_structure(transfer *t, file_content content, structure *s);
file_content format_encode_structure(transfer *t, const structure *s);

/* As format_decode and format_encode, for a table. */
void format_decode_table(transfer *t, file_content content, table columns);
file_content format_encode_table(transfer *t, table columns);

#endif
