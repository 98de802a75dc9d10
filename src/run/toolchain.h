/* The tools that build and start a program for a platform. $CC and $DSLGEN_LAUNCHER come first,
   then what the platform's packs name:

       (clause (compiler ("COMMAND" "OPTION"...) "PACKAGE") GOAL...)
       (clause (compiler-variable "NAME") GOAL...)
       (clause (launcher ("COMMAND" "OPTION"...) "PACKAGE") GOAL...)
       (clause (launcher-environment ("NAME=VALUE"...)) GOAL...)
       (clause (launcher-false-starts ("TEXT"...)) GOAL...)
       (clause (library ("HEADER" "-lNAME") "PACKAGE") GOAL...)
       (clause (launcher-ranks ("OPTION"...)) GOAL...)

   The second names a variable to take the place of $CC.
   Failing both, `cc` builds a program that starts by itself. $CFLAGS is -O2 unless it is set. */
#ifndef DSLGEN_RUN_TOOLCHAIN_H
#define DSLGEN_RUN_TOOLCHAIN_H

#include "run/process.h"

typedef struct {
    text_vector words;    /* none for a launcher that is not needed */
    const char *package;  /* Debian's, if the packs named the tool; or NULL */
    const char *variable; /* that names another */
    text_vector defaults; /* NAME=VALUE, for its environment */
} tool;

typedef struct {
    tool compiler, launcher;
    text_vector false_starts; /* what the launcher may print when it fails by chance */
    text_vector before_ranks; /* the launcher's option for their number */
    term *libraries;          /* the answers to `library` */
} toolchain;

toolchain toolchain_of(engine *e);

/* The compiler's words and then its flags. */
text_vector toolchain_command(const toolchain *tools);

/* What the compiler prints for these arguments, by way of the file `log`; NULL if it fails. */
const char *toolchain_ask(const toolchain *tools, text_vector arguments, const char *log);

/* Compiles and links `arguments`, which are files and options, into `program`. What the compiler
   prints passes through the file `log` into the error, or else to standard error. */
void toolchain_compile(const toolchain *tools, text_vector arguments, const char *program,
                       const char *log);

/* Runs the program, with no arguments, and again after a false start. It fails only if the program
   cannot be started. */
process_result toolchain_launch(const toolchain *tools, const char *program, const char *log);

/* Starts the program on so many ranks of a cluster. */
process_partner toolchain_launch_ranks(const toolchain *tools, const char *program, int ranks,
                                       const char *log);

/* "; WHAT TO DO" if this text tells of a lack of room for temporary files, or of memory; or "". */
const char *toolchain_advice(const char *text);

/* Passes on what a command printed: as warnings, or in an error about `who` if it failed. */
void toolchain_report(const char *who, process_result result, const char *log);

/* The same, with "; WHAT TO DO" about a failure that toolchain_advice knows nothing of. */
void toolchain_report_with(const char *who, process_result result, const char *log,
                           const char *otherwise);

#endif
