#include "run/process.h"

#include "run/files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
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
    const int *streams; /* its standard input, output and error; or NULL */
} launch;

/* Returns 0 or an errno, as do the next two. */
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

static int print_to_log(const launch *l, posix_spawn_file_actions_t *actions)
{
    int error = posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, l->log,
                                                 O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (!error)
        error = posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
    /* A group of its own is in the background, where reading the terminal would stop it. */
    if (!error && l->is_family)
        error = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    return error;
}

static int start(const launch *l, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int k = 0; l->streams && k <= STDERR_FILENO && !error; k++)
        error = posix_spawn_file_actions_adddup2(&actions, l->streams[k], k);
    if (!l->streams)
        error = print_to_log(l, &actions);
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

static process_result result_of(int status)
{
    if (WIFSIGNALED(status))
        return (process_result){.signal = WTERMSIG(status)};
    return (process_result){.status = WEXITSTATUS(status)};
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
    return result_of(status);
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

/* Partners */

enum { TICKS_A_SECOND = 10, SECONDS_TO_END = 20 };

static bool make_pipe(int ends[2])
{
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

process_partner process_meet(const text_vector *command, text_vector defaults, const char *log)
{
    interruption_obey();
    int output[2] = {-1, -1};
    process_partner p = {.input = {-1, -1}};
    p.log = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
    pid_t child = 0;
    if (p.log < 0 || !make_pipe(p.input) || !make_pipe(output))
        p.start_error = errno;
    else
        p.start_error = start(
            &(launch){command, defaults, log, true, (int[]){p.input[0], output[1], p.log}}, &child);
    close(output[1]);
    p.id = child;
    p.output = output[0];
    if (p.start_error)
        process_part(&p, false);
    return p;
}

static void write_if_possible(int descriptor, const char *text, size_t length)
{
    while (write(descriptor, text, length) < 0 && errno == EINTR)
        continue;
}

void process_tell(const process_partner *p, const char *text)
{
    write_if_possible(p->input[1], text, strlen(text));
}

enum { NOTHING_YET = -1, NO_MORE = -2 };

/* Waits for one tick at most. */
static int next_byte(const process_partner *p)
{
    unsigned char byte;
    if (poll(&(struct pollfd){.fd = p->output, .events = POLLIN}, 1, 1000 / TICKS_A_SECOND) <= 0)
        return NOTHING_YET;
    ssize_t count = read(p->output, &byte, 1);
    return count == 1 ? byte : count < 0 && errno == EINTR ? NOTHING_YET : NO_MORE;
}

const char *process_hear(process_partner *p, const char *mark, int most_seconds)
{
    for (int64_t ticks = 0; !interruption && !p->is_silent;) {
        int byte = next_byte(p);
        if (byte == NO_MORE)
            break;
        if (byte == NOTHING_YET) {
            p->is_silent = ++ticks == (int64_t)most_seconds * TICKS_A_SECOND;
        } else if (byte == '\n') {
            const char *line = text_copy(text_of(&p->line), p->line.length);
            p->line = (text_buffer){0};
            if (text_ends_with(line, mark))
                return text_copy(line, strlen(line) - strlen(mark));
            write_if_possible(p->log, text_format("%s\n", line), strlen(line) + 1);
        } else if (byte != '\r' && byte) {
            text_add_char(&p->line, (char)byte);
        }
    }
    return NULL;
}

/* A launcher that has been asked to terminate needs time to stop what it has started. */
process_result process_part(process_partner *p, bool is_forced)
{
    close(p->input[0]);
    close(p->input[1]);
    write_if_possible(p->log, text_of(&p->line), p->line.length);
    if (is_forced && p->id)
        kill(-p->id, SIGTERM);
    int status = 0, ticks = 0;
    for (int byte; p->id && (byte = next_byte(p)) != NO_MORE;) {
        if (byte != NOTHING_YET) {
            write_if_possible(p->log, &(char){(char)byte}, 1);
        } else if (++ticks == SECONDS_TO_END * TICKS_A_SECOND) {
            kill(-p->id, SIGKILL);
            break;
        }
    }
    while (p->id && waitpid(p->id, &status, 0) < 0 && errno == EINTR)
        continue;
    close(p->output);
    close(p->log);
    return result_of(status);
}
