#include "run/process.h"

#include "run/files.h"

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

/* The command that is running, or its group negated, or 0. Global, for the handler. */
static volatile sig_atomic_t running;
static int protections;

static void note_interruption(int number)
{
    int saved = errno;
    interruption = number;
    if (running)
        kill(running, number);
    errno = saved;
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

    protections++;
    const char *error = diag_catch(body, context);
    protections--;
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

static char **environment_with(text_vector defaults, const char *temporary_directory)
{
    text_vector all = {0};
    if (temporary_directory)
        PUSH(all, text_format("TMPDIR=%s", temporary_directory));
    for (char **entry = environ; *entry; entry++)
        if (!temporary_directory || !text_starts_with(*entry, "TMPDIR="))
            PUSH(all, *entry);
    for (int i = 0; i < defaults.count; i++)
        if (!getenv(text_copy(defaults.items[i], strcspn(defaults.items[i], "="))))
            PUSH(all, defaults.items[i]);
    PUSH(all, NULL);
    return (char **)all.items;
}

typedef struct {
    const text_vector *command;
    text_vector defaults;
    const char *log;
    bool is_family;
} launch;

/* Returns 0 or an errno, as does the next. */
static int spawn(const launch *l, const posix_spawn_file_actions_t *actions, pid_t *child)
{
    char **words = NEW_ARRAY(char *, l->command->count + 1);
    for (int i = 0; i < l->command->count; i++)
        words[i] = (char *)l->command->items[i];
    char **environment =
        environment_with(l->defaults, l->is_family ? files_directory_of(l->log) : NULL);

    posix_spawnattr_t attributes;
    int error = posix_spawnattr_init(&attributes);
    if (error)
        return error;
    error = posix_spawnattr_setflags(&attributes, l->is_family ? POSIX_SPAWN_SETPGROUP : 0);
    if (!error)
        error = posix_spawnp(child, words[0], actions, &attributes, words, environment);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static int start(const launch *l, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, l->log,
                                             O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    /* A group of its own is in the background, where reading the terminal would stop it. */
    if (!error && l->is_family)
        error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!error)
        error = spawn(l, &actions, child);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int wait_for(pid_t child, const launch *l)
{
    running = l->is_family ? -child : child;
    if (interruption)
        kill(running, interruption);
    int status = 0;
    pid_t ended;
    while ((ended = waitpid(child, &status, 0)) != child && errno == EINTR)
        continue;
    running = 0;
    if (ended != child)
        diag_fail(NULL, "cannot wait for %s: %s", l->command->items[0], strerror(errno));
    return status;
}

static process_result run(const launch *l)
{
    interruption_obey();
    pid_t child = 0;
    int error = start(l, &child);
    if (error)
        return (process_result){.start_error = error};
    int status = wait_for(child, l);
    interruption_obey();
    if (WIFSIGNALED(status))
        return (process_result){.signal = WTERMSIG(status)};
    return (process_result){.status = WEXITSTATUS(status)};
}

process_result process_run(const text_vector *command, text_vector defaults, const char *log)
{
    return run(&(launch){command, defaults, log, .is_family = false});
}

/* Only a signal that is held can be passed on to another group. */
process_result process_run_family(const text_vector *command, text_vector defaults, const char *log)
{
    return run(&(launch){command, defaults, log, .is_family = protections > 0});
}
