/* The commands, one in each file. An error unwinds to main. */
#ifndef DSLGEN_CLI_COMMANDS_H
#define DSLGEN_CLI_COMMANDS_H

typedef struct {
    const char *name;  /* NULL for the command that needs none */
    const char *usage; /* what follows the name */
    const char *help;  /* what it does, and its own options */

    /* `words` are those that follow the name. */
    void (*run)(const char *program, char **words);
} command;

extern const command generate_command, run_command, check_command, explain_command, bench_command,
    tune_command, test_command, help_command, list_command;

#endif
