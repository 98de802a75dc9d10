/* Failures, the use of Windows' pool, and the default number of threads. */
#include "system.h"

#include "kernels.h"

/* The linker sends the generated code's calls through these pointers. Wine has neither groups of
   processors nor rates, so those are only mocked. */
#define WRAP(name) __typeof__(name) *__wrap___imp_##name = mock_##name
#define REAL(name) __real___imp_##name

extern __typeof__(CreateThreadpoolWork) *REAL(CreateThreadpoolWork);
extern __typeof__(SubmitThreadpoolWork) *REAL(SubmitThreadpoolWork);
extern __typeof__(CloseThreadpoolWork) *REAL(CloseThreadpoolWork);
extern __typeof__(GetProcessAffinityMask) *REAL(GetProcessAffinityMask);

static int is_out_of_memory, is_pool_stuck, works_created, works_closed, submissions;

static PTP_WORK mock_CreateThreadpoolWork(PTP_WORK_CALLBACK body, void *data,
                                          PTP_CALLBACK_ENVIRON pool)
{
    static TP_CALLBACK_ENVIRON stuck;
    CHECK(pool == NULL); /* the one that the whole process shares */
    if (is_out_of_memory)
        return NULL;
    works_created++;
    if (is_pool_stuck && !stuck.Pool) {
        InitializeThreadpoolEnvironment(&stuck);
        SetThreadpoolCallbackPool(&stuck, CreateThreadpool(NULL));
        SetThreadpoolThreadMaximum(stuck.Pool, 1);
        CHECK(
            TrySubmitThreadpoolCallback((PTP_SIMPLE_CALLBACK)(void (*)(void))watch, NULL, &stuck));
    }
    return REAL(CreateThreadpoolWork)(body, data, is_pool_stuck ? &stuck : NULL);
}

static void mock_SubmitThreadpoolWork(PTP_WORK work)
{
    submissions++;
    REAL(SubmitThreadpoolWork)(work);
}

static void mock_CloseThreadpoolWork(PTP_WORK work)
{
    works_closed++;
    REAL(CloseThreadpoolWork)(work);
}

/* A machine with groups of 64, 48 and 16 processors. */
typedef struct {
    DWORD_PTR mask; /* 0: the real one */
    USHORT group_count, groups[3];
    DWORD rate_flags, rate;
    int expected;
} limits;

static limits given;

static BOOL mock_GetProcessAffinityMask(HANDLE process, DWORD_PTR *allowed, DWORD_PTR *present)
{
    *allowed = *present = given.mask;
    return given.mask || REAL(GetProcessAffinityMask)(process, allowed, present);
}

static BOOL mock_GetProcessGroupAffinity(HANDLE process, USHORT *count, USHORT *groups)
{
    CHECK(process == GetCurrentProcess() && *count >= 3);
    *count = given.group_count;
    memcpy(groups, given.groups, sizeof given.groups);
    return given.group_count > 0;
}

static DWORD mock_GetActiveProcessorCount(WORD group)
{
    return group == ALL_PROCESSOR_GROUPS ? 128 : (DWORD[]){64, 48, 16}[group];
}

static BOOL mock_QueryInformationJobObject(HANDLE job, JOBOBJECTINFOCLASS kind, void *into,
                                           DWORD size, DWORD *written)
{
    JOBOBJECT_CPU_RATE_CONTROL_INFORMATION control = {.ControlFlags = given.rate_flags};
    control.CpuRate = given.rate;
    CHECK(!job && kind == JobObjectCpuRateControlInformation && size == sizeof control && !written);
    memcpy(into, &control, size);
    return given.rate > 0;
}

WRAP(CreateThreadpoolWork);
WRAP(SubmitThreadpoolWork);
WRAP(CloseThreadpoolWork);
WRAP(GetProcessAffinityMask);
WRAP(GetProcessGroupAffinity);
WRAP(GetActiveProcessorCount);
WRAP(QueryInformationJobObject);

static void mocked_limits(void)
{
    enum {
        ON = JOB_OBJECT_CPU_RATE_CONTROL_ENABLE,
        CAP = JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP,
        WEIGHT = JOB_OBJECT_CPU_RATE_CONTROL_WEIGHT_BASED,
        RANGE = 0x10 /* JOB_OBJECT_CPU_RATE_CONTROL_MIN_MAX_RATE, which older headers lack */
    };
    static const limits cases[] = {
        {0x8000000100000005, 0, {0}, 0, 0, 4},
        {0xFF, 1, {2}, 0, 0, 8},
        {1, 2, {1, 2}, 0, 0, 64},
        {1, 3, {0, 1, 2}, ON | CAP, 2500, 32},
        {0xFF, 1, {0}, ON | CAP, 2500, 8},
        {0xFF, 1, {0}, ON | CAP, 200, 3},
        {0xFF, 1, {0}, ON | CAP, 1, 1},
        {0xFF, 1, {0}, CAP, 200, 8},
        {0xFF, 1, {0}, ON, 200, 8},
        {0xFF, 1, {0}, ON | WEIGHT, 5, 8},
        {0xFF, 1, {0}, ON | RANGE, 350 << 16 | 100, 5},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        given = cases[k];
        CHECK(planned_threads((dslgen_options){0}) == given.expected);
    }
    given = (limits){0};
}

static void changing_affinity(void)
{
    DWORD_PTR all, present, some = 0;
    CHECK(GetProcessAffinityMask(GetCurrentProcess(), &all, &present));
    for (int cores = 1; some != all; cores++) {
        some |= (all ^ some) & (0 - (all ^ some));
        CHECK(SetProcessAffinityMask(GetCurrentProcess(), some));
        CHECK(planned_threads((dslgen_options){0}) == cores);
    }
}

static void call_all(void)
{
    for (int which = 0; which < KERNELS; which++)
        call(which, (dslgen_options){.threads = 4, .slice_size = 2});
}

static void one_pool(void)
{
    meet(4, NULL);
    CHECK(works_created == 1 && submissions == 3);
    call_all();
    CHECK(works_created > KERNELS && works_closed == works_created);
}

static void no_threads(void)
{
    int *const failures[] = {&is_out_of_memory, &is_pool_stuck};
    for (int k = 0; k < 2; k++) {
        *failures[k] = 1;
        CHECK(call_visiting((dslgen_options){.threads = 4, .slice_size = 2}, NULL) == 1);
        call_all();
        *failures[k] = 0;
        meet(4, NULL);
    }
}

int main(int count, char **arguments)
{
    static const check checks[] = {
        {"mocked-limits", mocked_limits},
        {"changing-affinity", changing_affinity},
        {"one-pool", one_pool},
        {"no-threads", no_threads},
        {0},
    };
    (void)count;
    return run_checks(checks, arguments);
}
