/* Starting other programs, and cleaning up when this one is interrupted. */
#ifndef DSLGEN_RUN_PROCESS_H
#define DSLGEN_RUN_PROCESS_H

#include "frameworks/generate.h"
#include "sexpr/interruption.h"

/* Adds the words of an environment variable, or of `fallback` if it has none. Words are split at
   white space; quotes mean nothing. */
void process_add_words(text_vector *command, const char *variable, const char *fallback);

typedef struct {
    int start_error; /* the errno, if it could not be started */
    int status;      /* that it exited with */
    int signal;      /* that ended it, or 0 */
} process_result;

/* Runs a command, with no shell, and waits for it. Its environment gains each NAME=VALUE of
   `defaults` that it lacks. All that it prints goes to the file `log`. */
process_result process_run(const text_vector *command, text_vector defaults, const char *log);

/* The same for a command that starts others, as a compiler does. Within process_protect a
   signal reaches them all, and their temporary files go beside `log`. */
process_result process_run_family(const text_vector *command, text_vector defaults,
                                  const char *log);

/* Runs `body` and then `clean_up`, even after an error. A signal that would end the program, such
   as Ctrl-C, is passed to a running command and takes effect after `clean_up`. Long work in
   `body` must call interruption_obey. */
void process_protect(void (*body)(void *), void (*clean_up)(void *), void *context);

#endif
