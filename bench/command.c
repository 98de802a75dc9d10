/* Times a command, from its start to its exit, with its output thrown away.

       command PROGRAM ARGUMENT... */
#include "timing.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 21 };

int main(int count, char **words, char **environment)
{
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    double times[RUNS];
    for (int run = 0; run < RUNS; run++) {
        double start = timing_now();
        pid_t child;
        int status;
        if (count < 2 || posix_spawn(&child, words[1], &quiet, NULL, words + 1, environment) != 0 ||
            waitpid(child, &status, 0) != child || status != 0) {
            fputs("command: the command failed\n", stderr);
            return 1;
        }
        times[run] = timing_now() - start;
    }
    double median = timing_median(times, RUNS);
    printf("%.1f ms (median of %d runs; least %.1f, most %.1f)\n", median, RUNS, times[0],
           times[RUNS - 1]);
    return 0;
}
