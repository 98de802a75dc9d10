/* What the commands share: reading the command line, and the request that it makes. */
#ifndef DSLGEN_CLI_OPTIONS_H
#define DSLGEN_CLI_OPTIONS_H

#include "frameworks/generate.h"

/* Exactly one of the destinations is set. A list of options ends with a NULL name. */
typedef struct {
    const char *name;
    bool *flag;
    const char **value;  /* may be given once */
    text_vector *values; /* may be repeated */
} command_option;

/* Reads the options of both lists, of which `more` may be NULL, and returns the other words.
   Options may stand anywhere before "--", and a value may be attached, as in -Ipacks and
   --name=edges. */
text_vector options_read_own(char **words, const command_option *own, const command_option *more);

/* The same, with the options of every command that generates, which go into `request`. The first of
   the other words is the spec. */
text_vector options_read(char **words, const command_option *own, generate_request *request);

/* The value of --seed; 0 for NULL. */
uint64_t options_seed(const char *text);

/* The value of --ranks; 0 for NULL. If `fewest` is not NULL it may be a range, such as 1-4. */
int options_ranks(const char *text, int *fewest);

/* What --why-not and --time have found. */
const char *options_report(void);

/* Reads the spec and finds the packs. */
void options_complete(generate_request *request, const char *program, const char *spec);

/* Fails if writing to `path` would replace the spec or the platform. */
void options_check_output(const generate_request *request, const char *path);

/* Reports wrong usage, and exits with status 2. */
_Noreturn void options_fail(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
