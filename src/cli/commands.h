/* The commands. Each takes the words that follow its name. An error unwinds to main. */
#ifndef DSLGEN_CLI_COMMANDS_H
#define DSLGEN_CLI_COMMANDS_H

/* dslgen SPEC [PLATFORM] */
void command_generate(const char *program, char **words);

/* dslgen run SPEC [PLATFORM] NAME=VALUE... */
void command_run(const char *program, char **words);

/* dslgen check SPEC [PLATFORM] [NAME=VALUE...] */
void command_check(const char *program, char **words);

/* dslgen bench SPEC [PLATFORM] [NAME=VALUE...] */
void command_bench(const char *program, char **words);

/* dslgen tune SPEC [PLATFORM] [NAME=VALUE...] */
void command_tune(const char *program, char **words);

#endif
