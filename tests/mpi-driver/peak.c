/* peak COMMAND...: prints the most kilobytes that it, or any process under it, had in memory. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words)
{
    if (count > 1 && fork() == 0) {
        execvp(words[1], words + 1);
        _exit(1);
    }
    int status = 1;
    struct rusage usage;
    if (wait(&status) < 0 || status || getrusage(RUSAGE_CHILDREN, &usage) != 0)
        return 1;
    printf("%ld\n", usage.ru_maxrss);
    return 0;
}
