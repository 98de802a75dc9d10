/* Source positions and diagnostics. An error unwinds to the nearest diag_catch. */
#ifndef DSLGEN_SEXPR_DIAG_H
#define DSLGEN_SEXPR_DIAG_H

#include "sexpr/memory.h"
#include "sexpr/text.h"

typedef struct {
    const char *path;
    const char *text;
    size_t length;
} source_file;

typedef struct {
    const source_file *file;
    size_t offset;
} source_position;

/* Fails, naming the cause, if the file cannot be read. `from` is what asked for it, or NULL. */
const source_file *source_read(const char *path, const source_position *from);

/* UTF-8, or UTF-16 or UTF-32 with a byte-order mark. Lines may end in LF, CRLF or CR. */
const source_file *source_from_bytes(const char *path, const char *bytes, size_t length);
const source_file *source_from_text(const char *path, const char *text);

/* Counted from 1. */
int source_line(const source_position *where);

/* Whether no line ends between the two, of which `earlier` comes first. */
bool source_share_line(const source_position *earlier, const source_position *later);

/* "file:line:column", both counted from 1 and the column in characters. */
const char *source_describe(const source_position *where);

/* An error in the input. It reads "file:line:column: error: ...", then the line and a caret;
   with no position, "dslgen: error: ...". */
_Noreturn void diag_fail(const source_position *where, const char *format, ...) PRINTF_LIKE(2, 3);

/* A broken invariant of the generator itself. */
_Noreturn void diag_bug(const char *format, ...) PRINTF_LIKE(1, 2);

/* Prints a warning to standard error, laid out like an error. */
void diag_warn(const source_position *where, const char *format, ...) PRINTF_LIKE(2, 3);

/* The text of a note, laid out like an error. */
const char *diag_note(const source_position *where, const char *format, ...) PRINTF_LIKE(2, 3);

/* Runs `body`. Returns NULL, or the whole text of the error that ended it. */
const char *diag_catch(void (*body)(void *), void *context);

/* Passes on an error that diag_catch returned, after cleaning up. */
_Noreturn void diag_rethrow(const char *message);

/* The same, with "in PLACE: " before its cause, unless it says that already. */
_Noreturn void diag_rethrow_in(const char *message, const char *place);

typedef struct {
    const char *message;
    const source_position *where;
} diag_error;

/* Errors that are held back, so that one run finds several. All zeros is an empty list. */
typedef struct {
    VECTOR(diag_error) found; /* in the order of the text */
    int attempts;             /* that are under way */
    bool is_closed;           /* its report is on its way out through those */
} diag_list;

/* Runs `body`, and gives false if it failed. Its error is then in the list. */
bool diag_attempt(diag_list *errors, void (*body)(void *), void *context);

/* Fails with all that the list holds, if anything, and empties it. */
void diag_report(diag_list *errors);

/* Fails with nothing new to say, because of an error that is in a list already. */
_Noreturn void diag_fail_again(void);

#endif
