/* A line on standard error that says what is taking so long, such as

       checking sobel, case 12: running the evaluator (3 s)

   A timer draws it, so the work need only say when it changes. It appears after half a second, and
   only on a terminal where this program is in the foreground. */
#ifndef DSLGEN_SEXPR_PROGRESS_H
#define DSLGEN_SEXPR_PROGRESS_H

#include "sexpr/text.h"

/* Until this is called, the others do nothing. */
void progress_allow(void);

/* The line's first half, which lasts until the next task or the end. */
void progress_task(const char *format, ...) PRINTF_LIKE(1, 2);

/* Its second half; NULL when the step is over. */
void progress_step(const char *text);

/* Call this before printing anything. The line comes back after another half second. */
void progress_erase(void);

/* Erases the line, and prints to standard error. */
void progress_print(const char *format, ...) PRINTF_LIKE(1, 2);

/* Erases the line and forgets both halves. */
void progress_end(void);

#endif
