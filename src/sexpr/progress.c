#include "sexpr/progress.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/time.h>
#include <unistd.h>

enum { TICKS_A_SECOND = 4, QUIET_TICKS = 2, LONGEST_HALF = 120, USUAL_COLUMNS = 80 };

static const char blank_line[] = "\r\033[K";

/* Global because a signal handler has no context. It leaves them alone while `is_changing`. */
static char task[LONGEST_HALF], step[LONGEST_HALF];
static volatile sig_atomic_t is_changing, is_shown, ticks, ticks_to_wait;
static bool is_allowed, is_ticking;
static size_t columns = USUAL_COLUMNS;

/* Drawing. Handlers call these, so they use neither stdio nor the heap. */

static void put(const char *bytes, size_t length)
{
    if (write(STDERR_FILENO, bytes, length) < 0)
        is_shown = false;
}

static char *add_number(char *end, int number)
{
    if (number >= 10)
        end = add_number(end, number / 10);
    *end = (char)('0' + number % 10);
    return end + 1;
}

static void draw(void)
{
    char line[3 * LONGEST_HALF];
    char *start = stpcpy(line, blank_line);
    char *end = stpcpy(stpcpy(stpcpy(start, task), *task && *step ? ": " : ""), step);
    if (ticks >= TICKS_A_SECOND)
        end = stpcpy(add_number(stpcpy(end, " ("), ticks / TICKS_A_SECOND), " s)");
    /* A line that wrapped could not be erased. No character has more columns than bytes. */
    if ((size_t)(end - start) >= columns)
        for (end = start + columns - 1; end > start && (*end & 0xC0) == 0x80;)
            end--;
    is_shown = true;
    put(line, (size_t)(end - line));
}

static void erase(void)
{
    if (is_shown)
        put(blank_line, sizeof blank_line - 1);
    is_shown = false;
}

static bool is_in_background(void)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground >= 0 && foreground != getpgrp();
}

static void tick(int number)
{
    (void)number;
    int saved = errno;
    ticks++;
    if (ticks_to_wait)
        ticks_to_wait--;
    if (!is_changing && !ticks_to_wait && !is_in_background())
        draw();
    errno = saved;
}

static void erase_and_die(int number)
{
    erase();
    signal(number, SIG_DFL);
    raise(number);
}

/* The timer, which runs while there is something to say */

static void set_timer(bool is_on)
{
    struct timeval period = {.tv_usec = is_on ? 1000000 / TICKS_A_SECOND : 0};
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
    is_ticking = is_on;
}

static void start_ticking(void)
{
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col)
        columns = window.ws_col;
    ticks = 0;
    ticks_to_wait = QUIET_TICKS;
    set_timer(true);
}

/* Names come from users, so none of their characters may steer the terminal. */
static void set_half(char *half, const char *text)
{
    is_changing = true;
    snprintf(half, LONGEST_HALF, "%s", text);
    for (unsigned char *at = (unsigned char *)half; *at; at++) {
        if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0)
            at[0] = at[1] = '?';
        else if (*at < ' ' || *at == 0x7F)
            *at = '?';
    }
    if (!*task && !*step) {
        set_timer(false);
        erase();
    } else if (!is_ticking) {
        start_ticking();
    }
    is_changing = !is_ticking;
}

void progress_allow(void)
{
    const char *terminal = getenv("TERM");
    is_allowed = isatty(STDERR_FILENO) && terminal && !text_equal(terminal, "dumb");
    if (!is_allowed)
        return;
    struct sigaction action = {.sa_handler = tick, .sa_flags = SA_RESTART}, before;
    sigfillset(&action.sa_mask);
    sigaction(SIGALRM, &action, NULL);
    action.sa_handler = erase_and_die;
    for (const int *fatal = (const int[]){SIGHUP, SIGINT, SIGPIPE, SIGTERM, 0}; *fatal; fatal++)
        if (sigaction(*fatal, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(*fatal, &action, NULL);
}

void progress_task(const char *format, ...)
{
    if (!is_allowed)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vformat(format, arguments);
    va_end(arguments);
    set_half(task, text);
}

void progress_step(const char *text)
{
    if (is_allowed)
        set_half(step, text ? text : "");
}

void progress_erase(void)
{
    ticks_to_wait = QUIET_TICKS;
    erase();
}

void progress_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vformat(format, arguments);
    va_end(arguments);
    progress_erase();
    fputs(text, stderr);
}

void progress_end(void)
{
    progress_task("%s", "");
    progress_step(NULL);
}
