#include "run/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static const char blanks[] = " \t\r\n";

void process_add_words(text_vector *command, const char *variable, const char *fallback)
{
    const char *text = getenv(variable);
    if (!text || !text[strspn(text, blanks)])
        text = fallback;
    for (text += strspn(text, blanks); *text; text += strspn(text, blanks)) {
        size_t length = strcspn(text, blanks);
        PUSH(*command, text_copy(text, length));
        text += length;
    }
}

/* Interruptions */

static const int held_signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
enum { HELD_COUNT = sizeof held_signals / sizeof *held_signals };

/* Global because a signal handler has no context. */
static volatile sig_atomic_t interruption;

static void note_interruption(int number)
{
    interruption = number;
}

void process_stop_if_interrupted(void)
{
    if (interruption)
        diag_fail(NULL, "interrupted");
}

void process_protect(void (*body)(void *), void (*clean_up)(void *), void *context)
{
    /* Without SA_RESTART, so that a signal ends a wait. */
    struct sigaction holding = {.sa_handler = note_interruption};
    struct sigaction before[HELD_COUNT];
    sigemptyset(&holding.sa_mask);
    for (int i = 0; i < HELD_COUNT; i++)
        if (sigaction(held_signals[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            sigaction(held_signals[i], &holding, NULL);

    const char *error = diag_catch(body, context);
    clean_up(context);

    for (int i = 0; i < HELD_COUNT; i++)
        sigaction(held_signals[i], &before[i], NULL);
    int held = interruption;
    interruption = 0;
    if (held)
        raise(held);
    if (error)
        diag_rethrow(error);
}

/* Commands */

static char **environment_with(text_vector defaults)
{
    text_vector all = {0};
    for (char **entry = environ; *entry; entry++)
        PUSH(all, *entry);
    for (int i = 0; i < defaults.count; i++)
        if (!getenv(text_copy(defaults.items[i], strcspn(defaults.items[i], "="))))
            PUSH(all, defaults.items[i]);
    PUSH(all, NULL);
    return (char **)all.items;
}

/* Returns 0 or an errno. */
static int start(const text_vector *command, text_vector defaults, const char *log, pid_t *child)
{
    char **words = NEW_ARRAY(char *, command->count + 1);
    for (int i = 0; i < command->count; i++)
        words[i] = (char *)command->items[i];

    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log,
                                             O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    if (!error)
        error = posix_spawnp(child, words[0], &actions, NULL, words, environment_with(defaults));
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int wait_for(pid_t child, const char *name)
{
    for (;;) {
        int status;
        if (interruption)
            kill(child, interruption);
        if (waitpid(child, &status, 0) == child)
            return status;
        if (errno != EINTR)
            diag_fail(NULL, "cannot wait for %s: %s", name, strerror(errno));
    }
}

process_result process_run(const text_vector *command, text_vector defaults, const char *log)
{
    process_stop_if_interrupted();
    pid_t child = 0;
    int error = start(command, defaults, log, &child);
    if (error)
        return (process_result){.start_error = error};
    int status = wait_for(child, command->items[0]);
    process_stop_if_interrupted();
    if (WIFSIGNALED(status))
        return (process_result){.signal = WTERMSIG(status)};
    return (process_result){.status = WEXITSTATUS(status)};
}
