/* device.h, on a real OpenCL. The linker sends every call of the driver here, to be counted or
   failed. */
#define CL_TARGET_OPENCL_VERSION 120
#include "../support/check.h"
#include "kernels.h"

#include <CL/cl.h>
#include <pthread.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

const failure device_failures[] = {
    {CL_OUT_OF_RESOURCES, DSLGEN_DEVICE_FAILED},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, DSLGEN_NO_MEMORY},
    {CL_DEVICE_NOT_AVAILABLE, DSLGEN_NO_DEVICE},
    {CL_INVALID_WORK_GROUP_SIZE, DSLGEN_UNFIT_DEVICE},
    {CL_OUT_OF_HOST_MEMORY, DSLGEN_NO_MEMORY},
};
const int device_failure_count = COUNT(device_failures);
const size_t device_most_scratch_offset = 0;
void *device_stream;

static cl_device_id device;
static cl_context context;

static _Atomic long calls, allocations, copies, waits, live, builds;
static _Atomic size_t bytes_to_host;
static long failing_call;
static const char *failing_function;
static int failing_error, lacks_memory, is_confined;

/* If is_out_of_order, whether something has been queued since the last barrier. */
static int is_out_of_order, is_unordered;

static cl_int enter(const char *function)
{
    const int is_named = failing_function && strcmp(function, failing_function) == 0;
    return ++calls == failing_call || is_named ? failing_error : CL_SUCCESS;
}

static void note_command(cl_command_queue queue)
{
    CHECK(!is_confined || queue == device_stream);
    if (is_out_of_order) {
        CHECK(!is_unordered);
        is_unordered = 1;
    }
}

static void note_copy(cl_command_queue queue, size_t to_host)
{
    note_command(queue);
    copies++;
    bytes_to_host += to_host;
}

/* The wrappers */

#define WRAP(name, parameters, arguments, effect)                                                  \
    cl_int __real_##name parameters;                                                               \
    cl_int __wrap_##name parameters                                                                \
    {                                                                                              \
        const cl_int error = enter(#name);                                                         \
        if (error)                                                                                 \
            return error;                                                                          \
        effect;                                                                                    \
        return __real_##name arguments;                                                            \
    }

#define WRAP_CREATE(type, name, parameters, arguments, refusal)                                    \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        if ((*error = enter(#name)) || (*error = (refusal)))                                       \
            return NULL;                                                                           \
        type made = __real_##name arguments;                                                       \
        live += made != NULL;                                                                      \
        return made;                                                                               \
    }

/* Nothing could be done about an object that stayed, so it goes even when this fails. */
#define WRAP_RELEASE(type, name)                                                                   \
    cl_int __real_##name(type object);                                                             \
    cl_int __wrap_##name(type object)                                                              \
    {                                                                                              \
        CHECK(__real_##name(object) == CL_SUCCESS);                                                \
        live--;                                                                                    \
        return enter(#name);                                                                       \
    }

#define WRAP_QUESTION(type, name)                                                                  \
    WRAP(name, (type object, cl_uint what, size_t size, void *answer, size_t *given),              \
         (object, what, size, answer, given), )

#define EVENTS cl_uint count, const cl_event *earlier, cl_event *event
#define RECTANGLE                                                                                  \
    const size_t *from, const size_t *to, const size_t *box, size_t row, size_t slice,             \
        size_t other_row, size_t other_slice
#define RECTANGLE_GIVEN from, to, box, row, slice, other_row, other_slice

static cl_int refuse_buffer(void)
{
    allocations++;
    return lacks_memory ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
}

/* clang-format off */
WRAP_QUESTION(cl_command_queue, clGetCommandQueueInfo)
WRAP_QUESTION(cl_device_id, clGetDeviceInfo)
WRAP_QUESTION(cl_mem, clGetMemObjectInfo)
WRAP_RELEASE(cl_context, clReleaseContext)
WRAP_RELEASE(cl_command_queue, clReleaseCommandQueue)
WRAP_RELEASE(cl_kernel, clReleaseKernel)
WRAP_RELEASE(cl_mem, clReleaseMemObject)
WRAP_RELEASE(cl_program, clReleaseProgram)

WRAP_CREATE(cl_context, clCreateContext,
            (const cl_context_properties *how, cl_uint count, const cl_device_id *devices,
             void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *error),
            (how, count, devices, notify, data, error), 0)
WRAP_CREATE(cl_command_queue, clCreateCommandQueue,
            (cl_context c, cl_device_id d, cl_command_queue_properties how, cl_int *error),
            (c, d, how, error), 0)
WRAP_CREATE(cl_mem, clCreateBuffer,
            (cl_context c, cl_mem_flags how, size_t size, void *host, cl_int *error),
            (c, how, size, host, error), refuse_buffer())
WRAP_CREATE(cl_mem, clCreateSubBuffer,
            (cl_mem whole, cl_mem_flags how, cl_uint kind, const void *region, cl_int *error),
            (whole, how, kind, region, error), 0)
WRAP_CREATE(cl_program, clCreateProgramWithSource,
            (cl_context c, cl_uint count, const char **lines, const size_t *sizes, cl_int *error),
            (c, count, lines, sizes, error), 0)
WRAP_CREATE(cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *error),
            (program, name, error), 0)

WRAP(clGetPlatformIDs, (cl_uint most, cl_platform_id *list, cl_uint *count), (most, list, count), )
WRAP(clGetDeviceIDs,
     (cl_platform_id platform, cl_device_type type, cl_uint most, cl_device_id *list,
      cl_uint *count),
     (platform, type, most, list, count), )
WRAP(clRetainProgram, (cl_program program), (program), live++)
WRAP(clBuildProgram,
     (cl_program program, cl_uint count, const cl_device_id *devices, const char *flags,
      void (*notify)(cl_program, void *), void *data),
     (program, count, devices, flags, notify, data), builds++)
WRAP(clSetKernelArg, (cl_kernel k, cl_uint position, size_t size, const void *value),
     (k, position, size, value), )
WRAP(clFinish, (cl_command_queue q), (q), waits++; CHECK(!is_confined || q == device_stream))
WRAP(clEnqueueBarrierWithWaitList, (cl_command_queue q, EVENTS), (q, count, earlier, event),
     is_unordered = 0)
WRAP(clEnqueueNDRangeKernel,
     (cl_command_queue q, cl_kernel k, cl_uint rank, const size_t *first, const size_t *all,
      const size_t *block, EVENTS),
     (q, k, rank, first, all, block, count, earlier, event),
     note_command(q); CHECK(all[1] <= 65535 && all[2] <= 65535))
WRAP(clEnqueueReadBuffer,
     (cl_command_queue q, cl_mem m, cl_bool blocks, size_t at, size_t size, void *host, EVENTS),
     (q, m, blocks, at, size, host, count, earlier, event),
     note_copy(q, size); if (is_out_of_order) is_unordered = !blocks)
WRAP(clEnqueueWriteBuffer,
     (cl_command_queue q, cl_mem m, cl_bool blocks, size_t at, size_t size, const void *host,
      EVENTS),
     (q, m, blocks, at, size, host, count, earlier, event), note_copy(q, 0))
WRAP(clEnqueueCopyBuffer,
     (cl_command_queue q, cl_mem a, cl_mem b, size_t from, size_t to, size_t size, EVENTS),
     (q, a, b, from, to, size, count, earlier, event), note_copy(q, 0))
WRAP(clEnqueueReadBufferRect,
     (cl_command_queue q, cl_mem m, cl_bool blocks, RECTANGLE, void *host, EVENTS),
     (q, m, blocks, RECTANGLE_GIVEN, host, count, earlier, event), note_copy(q, box[0] * box[1]))
WRAP(clEnqueueWriteBufferRect,
     (cl_command_queue q, cl_mem m, cl_bool blocks, RECTANGLE, const void *host, EVENTS),
     (q, m, blocks, RECTANGLE_GIVEN, host, count, earlier, event), note_copy(q, 0))
WRAP(clEnqueueCopyBufferRect, (cl_command_queue q, cl_mem a, cl_mem b, RECTANGLE, EVENTS),
     (q, a, b, RECTANGLE_GIVEN, count, earlier, event),
     note_copy(q, 0); CHECK(a != b || row == other_row))
/* clang-format on */

/* device.h */

static void open_queue(cl_command_queue_properties properties)
{
    cl_platform_id platform;
    cl_int error;
    CHECK(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
    CHECK((context = clCreateContext(NULL, 1, &device, NULL, NULL, &error)));
    CHECK((device_stream = clCreateCommandQueue(context, device, properties, &error)));
}

void device_open(void)
{
    open_queue(0);
}

place device_new(size_t bytes)
{
    cl_int error;
    const place p = {clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &error), 0};
    CHECK(p.memory);
    return p;
}

void device_free(place p)
{
    CHECK(clFinish(device_stream) == CL_SUCCESS && clReleaseMemObject(p.memory) == CL_SUCCESS);
}

void device_write(place to, const void *from, size_t bytes)
{
    CHECK(clEnqueueWriteBuffer(device_stream, to.memory, CL_TRUE, to.offset, bytes, from, 0, NULL,
                               NULL) == CL_SUCCESS);
}

void device_read(void *to, place from, size_t bytes)
{
    CHECK(clEnqueueReadBuffer(device_stream, from.memory, CL_TRUE, from.offset, bytes, to, 0, NULL,
                              NULL) == CL_SUCCESS);
}

void *device_scratch(place p)
{
    return p.memory;
}

counts device_counts(void)
{
    return (counts){calls, allocations, copies, waits, live, bytes_to_host};
}

void device_fail(long call, int error)
{
    failing_call = call;
    failing_error = error;
}

int device_calls_to_free(void)
{
    return 1;
}

void device_lack_memory(int lacks)
{
    lacks_memory = lacks;
}

void device_confine(int confines)
{
    is_confined = confines;
}

/* OpenCL's own checks */

/* What is set up once is tried again after a failure. Only what is complete is kept. */
static void first_call(void)
{
    static const struct {
        const char *function;
        failure failure;
        long kept;
    } steps[] = {
        {"clGetPlatformIDs", {CL_OUT_OF_HOST_MEMORY, DSLGEN_NO_MEMORY}, 0},
        {"clGetDeviceIDs", {CL_OUT_OF_RESOURCES, DSLGEN_DEVICE_FAILED}, 0},
        {"clGetDeviceIDs", {CL_DEVICE_NOT_FOUND, DSLGEN_NO_DEVICE}, 0},
        {"clCreateContext", {CL_DEVICE_NOT_AVAILABLE, DSLGEN_NO_DEVICE}, 0},
        {"clCreateCommandQueue", {CL_OUT_OF_HOST_MEMORY, DSLGEN_NO_MEMORY}, 0},
        {"clGetDeviceInfo", {CL_OUT_OF_RESOURCES, DSLGEN_DEVICE_FAILED}, 2},
        {"clCreateProgramWithSource", {CL_OUT_OF_HOST_MEMORY, DSLGEN_NO_MEMORY}, 2},
        {"clBuildProgram", {CL_BUILD_PROGRAM_FAILURE, DSLGEN_UNFIT_DEVICE}, 2},
        {"clBuildProgram", {CL_COMPILER_NOT_AVAILABLE, DSLGEN_UNFIT_DEVICE}, 2},
        {"clRetainProgram", {CL_OUT_OF_RESOURCES, DSLGEN_DEVICE_FAILED}, 3},
    };
    trial t = trial_small("stencil");
    for (int k = 0; k < COUNT(steps); k++) {
        int error = 0;
        const dslgen_options options = {.device_error = &error};
        failing_function = steps[k].function;
        failing_error = steps[k].failure.error;
        CHECK(trial_from_host(&t, &options) == steps[k].failure.code && error == failing_error);
        CHECK(trial_is_untouched(&t) && live == steps[k].kept);
    }
    failing_function = NULL;
    CHECK(trial_from_host(&t, NULL) == DSLGEN_OK && trial_is_right(&t));
    CHECK(live == 3 && builds == 1);
    trial_free(&t);
}

static place part_of(place whole, size_t start, size_t size)
{
    const cl_buffer_region region = {start, size};
    cl_int error;
    const place p = {
        clCreateSubBuffer(whole.memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error), 0};
    CHECK(p.memory);
    return p;
}

/* The input and the output are each in a sub-buffer. Returns the copies that the call made. */
static long through_parts(ptrdiff_t a_first, ptrdiff_t b_first)
{
    enum { START = 1024, ELEMENTS = 3 * START };
    problem q = {2, 3, 5, {a_first, 15, 5}, {b_first, 15, 5}};
    trial t = trial_new(kernel_named("stencil"), q, ELEMENTS);
    trial_upload(&t);
    const place a = part_of(t.mirror, 0, 8 * START), b = part_of(t.mirror, 4 * START, 8 * START);
    const long before = copies;
    q.b.first -= START;
    CHECK(call_on_device(t.kernel, q, a, b, NULL) == DSLGEN_OK);
    const long made = copies - before;
    device_free(a);
    device_free(b);
    trial_download(&t);
    CHECK(trial_is_right(&t));
    trial_free(&t);
    return made;
}

static void sub_buffers(void)
{
    device_open();
    CHECK(through_parts(3, 1024 + 3) == 0);
    CHECK(through_parts(1030, 1031) == 1);
}

static void outside_buffers(void)
{
    device_open();
    trial t = trial_small("stencil");
    trial_upload(&t);
    const place whole = t.mirror, part = part_of(whole, 0, t.bytes - 4);
    const place past = {whole.memory, 4}, before = {whole.memory, (size_t)-4};
    const place odd = {whole.memory, 1};
    problem backwards = t.problem;
    backwards.a.row = -5;
    CHECK(call_on_device(t.kernel, t.problem, whole, past, NULL) == DSLGEN_BAD_SIZE);
    CHECK(call_on_device(t.kernel, t.problem, whole, part, NULL) == DSLGEN_BAD_SIZE);
    CHECK(call_on_device(t.kernel, t.problem, before, whole, NULL) == DSLGEN_BAD_SIZE);
    CHECK(call_on_device(t.kernel, t.problem, odd, whole, NULL) == DSLGEN_BAD_SIZE);
    CHECK(call_on_device(t.kernel, backwards, whole, whole, NULL) == DSLGEN_BAD_SIZE);
    const dslgen_options overstated = {.scratch = device_new(64).memory, .scratch_size = 65};
    CHECK(trial_on_device(&t, &overstated) == DSLGEN_BAD_SIZE);
    trial_download(&t);
    CHECK(trial_is_untouched(&t));
    trial_free(&t);
}

/* The scratch is the start of the buffer that holds an array which is filtered in place. */
static void one_buffer(void)
{
    enum { SCRATCH = 128 };
    device_open();
    const problem q = {2, 3, 5, {SCRATCH, 21, 7}, {SCRATCH, 21, 7}};
    trial t = trial_new(kernel_named("stencil"), q, SCRATCH + 42);
    trial_upload(&t);
    const dslgen_options options = {.scratch = t.mirror.memory, .scratch_size = 4 * SCRATCH};
    CHECK(trial_on_device(&t, &options) == DSLGEN_OK && allocations == 1);
    trial_download(&t);
    CHECK(memcmp(t.found + SCRATCH, t.wanted + SCRATCH, 4 * 42) == 0);
    trial_free(&t);
}

/* The wrappers insist on a barrier between any two commands, the caller's included. */
static void out_of_order(void)
{
    open_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    is_out_of_order = 1;
    trial t = trial_new(kernel_named("settle"), (problem){2, 3, 5, {0, 19, 6}, {2, 15, 5}}, 40);
    trial_upload(&t);
    CHECK(trial_on_device(&t, NULL) == DSLGEN_OK);
    trial_download(&t);
    CHECK(trial_is_right(&t));
    trial_free(&t);
}

static void call_in_context(const char *name)
{
    trial t = trial_small(name);
    trial_upload(&t);
    CHECK(trial_on_device(&t, NULL) == DSLGEN_OK);
    trial_download(&t);
    CHECK(trial_is_right(&t));
    trial_free(&t);
}

static void *call_from_thread(void *name)
{
    trial t = trial_small(name);
    CHECK(trial_from_host(&t, NULL) == DSLGEN_OK && trial_is_right(&t));
    trial_free(&t);
    return NULL;
}

/* Threads that make the first call together share one context, one queue and one program. */
static void built_once(void)
{
    pthread_t threads[4];
    for (int k = 0; k < COUNT(threads); k++)
        CHECK(pthread_create(&threads[k], NULL, call_from_thread, "stencil") == 0);
    for (int k = 0; k < COUNT(threads); k++)
        CHECK(pthread_join(threads[k], NULL) == 0);
    CHECK(builds == 1 && live == 3);
}

/* One program serves all the kernels of a file. The latest 16 are kept. */
static void contexts(void)
{
    device_open();
    call_in_context("stencil");
    call_in_context("march");
    CHECK(builds == 1);

    trial t = trial_small("stencil");
    trial_upload(&t);
    void *first_queue = device_stream;
    for (int k = 2; k <= 17; k++) {
        device_open();
        call_in_context("stencil");
        CHECK(builds == k);
        int error = 0;
        const dslgen_options options = {.device_error = &error};
        CHECK(trial_on_device(&t, &options) == DSLGEN_DEVICE_FAILED && error == CL_INVALID_CONTEXT);
        CHECK(clReleaseCommandQueue(device_stream) == CL_SUCCESS);
        CHECK(clReleaseContext(context) == CL_SUCCESS);

        device_stream = first_queue;
        CHECK(trial_on_device(&t, NULL) == DSLGEN_OK && builds == (k <= 16 ? k : 18));
    }
    trial_download(&t);
    CHECK(trial_is_right(&t));
    trial_free(&t);
    CHECK(live == 2 + 16);
}

int device_check(const char *name)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } checks[] = {
        {"first-call", first_call}, {"sub-buffers", sub_buffers},
        {"one-buffer", one_buffer}, {"outside-buffers", outside_buffers},
        {"contexts", contexts},     {"out-of-order", out_of_order},
        {"built-once", built_once},
    };
    for (int k = 0; k < COUNT(checks); k++)
        if (strcmp(checks[k].name, name) == 0) {
            checks[k].run();
            return 1;
        }
    return 0;
}
