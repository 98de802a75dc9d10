/* Sparse matrices, as structures of the notation (sparse COLUMNS), where COLUMNS is the spec's
   extent. Their fields are starts, columns and values. */
#ifndef DSLGEN_FORMATS_SPARSE_H
#define DSLGEN_FORMATS_SPARSE_H

#include "formats/entries.h"
#include "formats/structure.h"

extern const structure_kind structure_sparse;

/* An empty list, with values of the matrix's type. */
entry_list sparse_new_entries(const structure *s);

/* Sets the fields, and the size that COLUMNS names. Fails if the spec has another number there. */
void sparse_set(transfer *t, structure *s, const entry_list *entries, int64_t rows,
                int64_t columns);

/* The value of COLUMNS; or -1 if it is not known yet, or is neither a number nor a name. */
int64_t sparse_columns(const structure *s);

#endif
