/* Calls the instances on the machine under test. The target's compiler builds it with them.

   The file INPUT holds one trial after another: the instance's number and the count of its
   buffers, and then for each buffer its length, the offset that the instance is pointed to, its
   fence, whether to send it back, and its bytes. Numbers have 32 bits, low byte first. The buffers
   that are asked for go to the file OUTPUT, which is flushed before each new instance. */
#define _DEFAULT_SOURCE
#include <stdint.h>
#include <stdio.h>

#if defined __unix__ || defined __APPLE__
#include <sys/mman.h>
#endif

#ifndef INPUT
#define INPUT "trials"
#define OUTPUT "results"
#endif

extern void (*const instances[])(void *const *buffers);
int instances_can_run(void);

enum { FENCE_NONE, FENCE_BEFORE, FENCE_AFTER };
enum { MOST_BUFFERS = 16, PAGE = 1 << 16, ROOM = 8 * PAGE };
enum { BAD_INPUT = 2, NO_SUCH_PROCESSOR = 77 };

static uint64_t plain[MOST_BUFFERS][ROOM / 8];

/* ROOM bytes between two pages that cannot be touched, as far as the system has such a thing. */
static unsigned char *fenced_room(void)
{
#if defined __unix__ || defined __APPLE__
    unsigned char *all = mmap(NULL, ROOM + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (all == MAP_FAILED || mprotect(all + PAGE, ROOM, PROT_READ | PROT_WRITE) != 0)
        return NULL;
    return all + PAGE;
#elif defined __wasm__
    return (unsigned char *)(__builtin_wasm_memory_grow(0, ROOM / PAGE) * PAGE);
#else
    static uint64_t room[ROOM / 8];
    return (unsigned char *)room;
#endif
}

static int read_numbers(uint32_t *numbers, size_t count)
{
    return fread(numbers, sizeof *numbers, count, stdin) == count;
}

static int run_trial(uint32_t instance, uint32_t count, unsigned char *room)
{
    enum { LENGTH, ORIGIN, FENCE, IS_SENT_BACK, FIELDS };
    uint32_t fields[MOST_BUFFERS][FIELDS];
    unsigned char *starts[MOST_BUFFERS];
    void *pointers[MOST_BUFFERS] = {0};
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t *field = fields[k];
        if (!read_numbers(fields[k], FIELDS) || field[LENGTH] > ROOM)
            return 0;
        starts[k] = field[FENCE] == FENCE_NONE     ? (unsigned char *)plain[k]
                    : field[FENCE] == FENCE_BEFORE ? room
                                                   : room + ROOM - field[LENGTH];
        pointers[k] = starts[k] + field[ORIGIN];
        if (fread(starts[k], 1, field[LENGTH], stdin) != field[LENGTH])
            return 0;
    }
    instances[instance](pointers);
    for (uint32_t k = 0; k < count; k++)
        if (fields[k][IS_SENT_BACK])
            fwrite(starts[k], 1, fields[k][LENGTH], stdout);
    return 1;
}

int main(void)
{
    if (!instances_can_run())
        return NO_SUCH_PROCESSOR;
    if (!freopen(INPUT, "rb", stdin) || !freopen(OUTPUT, "wb", stdout))
        return BAD_INPUT;
    unsigned char *room = fenced_room();
    uint32_t heading[2];
    for (uint32_t last = 0; room && read_numbers(heading, 2); last = heading[0]) {
        if (heading[0] != last)
            fflush(stdout);
        if (heading[1] > MOST_BUFFERS || !run_trial(heading[0], heading[1], room))
            return BAD_INPUT;
    }
    return room && fflush(stdout) == 0 ? 0 : BAD_INPUT;
}
