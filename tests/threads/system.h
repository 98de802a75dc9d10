/* What the tests need of Linux and of Windows. Include it first. */
#ifndef DSLGEN_TESTS_THREADS_SYSTEM_H
#define DSLGEN_TESTS_THREADS_SYSTEM_H

#define _GNU_SOURCE

#include "../support/check.h"

enum { HANG_SECONDS = 120 };

#ifdef _WIN32

#include <windows.h>

#include <tlhelp32.h>

typedef HANDLE thread;

/* On x86-64 the two kinds of function are called alike. */
static inline thread start_thread(void *(*body)(void *), void *data)
{
    HANDLE started =
        CreateThread(NULL, 0, (LPTHREAD_START_ROUTINE)(void (*)(void))body, data, 0, 0);
    CHECK(started != NULL);
    return started;
}

static inline void join_thread(thread other)
{
    CHECK(WaitForSingleObject(other, INFINITE) == WAIT_OBJECT_0 && CloseHandle(other));
}

static inline void doze(void)
{
    Sleep(1);
}

static inline int threads_in_process(void)
{
    HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 entry = {.dwSize = sizeof entry};
    int count = 0;
    for (BOOL more = Thread32First(all, &entry); more; more = Thread32Next(all, &entry))
        count += entry.th32OwnerProcessID == GetCurrentProcessId();
    CHECK(count > 0 && CloseHandle(all));
    return count;
}

static inline void *watch(void *unused)
{
    Sleep(1000 * HANG_SECONDS);
    CHECK(!"hung");
    return unused;
}

static inline void fail_if_hung(void)
{
    start_thread(watch, NULL);
}

typedef struct {
    volatile LONG absent, present;
} gathering;

static inline void CALLBACK gather(PTP_CALLBACK_INSTANCE instance, void *data)
{
    gathering *all = data;
    (void)instance;
    InterlockedDecrement(&all->absent);
    while (all->absent > 0)
        doze();
    InterlockedDecrement(&all->present);
}

/* Wine's pool does not grow for work that is submitted several times, however long it waits. */
static inline void stock_system_pool(int threads)
{
    gathering all = {threads, threads};
    for (int i = 0; i < threads; i++)
        CHECK(TrySubmitThreadpoolCallback(gather, &all, NULL));
    while (all.present > 0)
        doze();
}

#define LOAD(path) ((void *)LoadLibraryA(path))
#define FUNCTION(library, name) ((void (*)(void))GetProcAddress(library, name))
#define UNLOAD(library, path) CHECK(FreeLibrary(library) && !GetModuleHandleA(path))

#else

#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

typedef pthread_t thread;

static inline thread start_thread(void *(*body)(void *), void *data)
{
    pthread_t started;
    CHECK(pthread_create(&started, NULL, body, data) == 0);
    return started;
}

static inline void join_thread(thread other)
{
    CHECK(pthread_join(other, NULL) == 0);
}

static inline void doze(void)
{
    usleep(1000);
}

static inline int threads_in_process(void)
{
    DIR *all = opendir("/proc/self/task");
    CHECK(all != NULL);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(all));)
        count += entry->d_name[0] != '.';
    closedir(all);
    return count;
}

static inline void fail_if_hung(void)
{
    alarm(HANG_SECONDS);
}

static inline void stock_system_pool(int threads)
{
    (void)threads;
}

#define LOAD(path) dlopen(path, RTLD_NOW)
#define FUNCTION(library, name) dlsym(library, name)
#define UNLOAD(library, path) CHECK(dlclose(library) == 0 && !dlopen(path, RTLD_NOW | RTLD_NOLOAD))

#endif

#endif
