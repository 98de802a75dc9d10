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

/* A command that runs beside this program, and talks with it in lines. */
typedef struct {
    int start_error;
    int id;
    int input[2], output, log; /* descriptors; holding both ends of its input spares us SIGPIPE */
    text_buffer line;
    bool is_silent; /* it has let a time limit pass */
} process_partner;

/* Starts one as process_run_family would, with pipes for its standard input and output. */
process_partner process_meet(const text_vector *command, text_vector defaults, const char *log);

void process_tell(const process_partner *p, const char *text);

/* Waits for a line that ends with `mark`, and returns the rest of it. Other lines go to the log.
   NULL if the output ends first, or a signal comes, or `most_seconds` pass, unless that is 0. */
const char *process_hear(process_partner *p, const char *mark, int most_seconds);

/* Ends its input, or tells it to terminate, and waits for it. This never fails. */
process_result process_part(process_partner *p, bool is_forced);

/* Runs `body` and then `clean_up`, even after an error. A signal that would end the program, such
   as Ctrl-C, is passed to a running command and takes effect after `clean_up`. Long work in
   `body` must call interruption_obey. */
void process_protect(void (*body)(void *), void (*clean_up)(void *), void *context);

#endif
