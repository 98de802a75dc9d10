#include "run/driver.h"

#include "apc/instructions.h"
#include "infer/backchain.h"
#include "infer/waist.h"
#include "run/cache.h"
#include "run/files.h"
#include "run/fingerprint.h"
#include "run/ranks.h"
#include "sexpr/progress.h"
#include "spec/checks.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_SAMPLES = 200, FIRST_CAPACITY_BYTES = 1 << 20, MOST_GROWTHS = 4 };

/* What a driver has in common with those beside it. Only one at a time has ranks running. */
typedef struct {
    int others; /* counts the programs beside the first */
    ranks_job job;
    int64_t bytes_sent;
} common;

struct driver {
    const driver_code *code;
    toolchain tools;
    const char *directory, *program; /* a compiler for Windows adds .exe to a name without it */
    common *shared;
    void (*body)(const driver *d, void *context);
    void *context;
};

/* Files and commands */

static const char *path_of(const driver *d, const char *name)
{
    return text_format("%s/%s", d->directory, name);
}

static void write_file(const char *path, file_content content)
{
    FILE *stream = message_create_file(path);
    fwrite(content.bytes, 1, content.length, stream);
    message_close_file(stream, path);
}

static void add_source(const driver *d, text_vector *command, const char *name, const char *text)
{
    write_file(path_of(d, name), files_text(text));
    PUSH(*command, path_of(d, name));
}

/* An emulator may not tell a program its name, so that program must hold its directory's. */
static bool is_movable(const driver *d)
{
    return d->code->ranks || !d->tools.launcher.words.count;
}

static text_vector write_sources(const driver *d)
{
    text_vector arguments = {0};
    write_file(path_of(d, "kernel.h"), files_text(d->code->header));
    term *question = QUESTION("source-name", term_variable("name", VARIABLE_UNKNOWN, NULL));
    FOR_ITEMS (answer, backchain_all(d->code->engine, question))
        if (term_last(answer)->kind == TERM_STRING)
            add_source(d, &arguments, term_last(answer)->text, d->code->source);
    if (!arguments.count)
        add_source(d, &arguments, "kernel.c", d->code->source);
    if (driver_has_device(d->code))
        add_source(d, &arguments, "device.c", driver_text_of_device(d->code));
    add_source(d, &arguments, "call.c", driver_text_of_call(d->code));
    add_source(d, &arguments, "main.c",
               driver_text_of_main(d->code, is_movable(d) ? NULL : d->directory));
    return arguments;
}

static bool take_from_cache(const driver *d, const char *cache, const char *key)
{
    file_content program = cache_fetch(cache, key);
    if (!program.bytes)
        return false;
    write_file(path_of(d, d->program), program);
    return chmod(path_of(d, d->program), S_IRWXU) == 0;
}

/* A program that drew warnings is not kept, so that they are seen every time. */
static void put_in_cache(const driver *d, const char *cache, const char *key)
{
    const char *program = path_of(d, d->program);
    if (!files_read(path_of(d, "log")).length && access(program, R_OK | X_OK) == 0)
        cache_store(cache, key, files_read(program));
}

static void compile(driver *d)
{
    progress_step("compiling");
    d->tools = toolchain_of(d->code->engine);
    text_vector arguments = write_sources(d);
    const char *cache = is_movable(d) ? cache_folder() : NULL;
    const char *key =
        cache ? fingerprint_of(&d->tools, arguments, d->code->link_flags, d->directory) : NULL;
    if (!key || !take_from_cache(d, cache, key)) {
        for (int i = 0; i < d->code->link_flags.count; i++)
            PUSH(arguments, d->code->link_flags.items[i]);
        toolchain_compile(&d->tools, arguments, path_of(d, d->program), path_of(d, "log"));
        if (key)
            put_in_cache(d, cache, key);
    }
    progress_step(NULL);
}

/* The check whose words the driver has printed; of several, the one with the most. */
static const term *check_named(const signature *kernel, const char *log)
{
    const term *found = NULL;
    FOR_ITEMS (check, kernel->checks) {
        const char *what = check->items[VALID_WHAT]->text;
        if (strstr(log, what) && (!found || strlen(what) > strlen(found->items[VALID_WHAT]->text)))
            found = check;
    }
    return found;
}

/* Fails if the kernel has refused, unless for a check that the inputs break, which this returns. */
static const term *check_broken(const signature *kernel, int64_t status, const char *cause)
{
    if (status == DRIVER_INPUTS_INVALID && check_named(kernel, cause))
        return check_named(kernel, cause);
    if (status)
        diag_fail(NULL, "%s failed: %s%s", kernel->name, cause, toolchain_advice(cause));
    return NULL;
}

/* Calls. The next three return the check that the inputs break, or NULL. */

static const term *start_driver(const driver *d, const signature *kernel)
{
    const char *log = path_of(d, "log");
    progress_step("running the compiled code");
    process_result result = toolchain_launch(&d->tools, path_of(d, d->program), log);
    progress_step(NULL);
    if (result.status == DRIVER_KERNEL_REFUSED || result.status == DRIVER_INPUTS_INVALID)
        return check_broken(kernel, result.status, files_read(log).bytes);
    if (result.signal == SIGALRM)
        diag_fail(NULL, DRIVER_HANG);
    toolchain_report("the compiled code", result, log);
    return NULL;
}

static const term *call_alone(const driver *d, const message *m)
{
    message_send(m, path_of(d, "inputs"));
    const term *broken = start_driver(d, m->kernel);
    message_receive(m, path_of(d, "outputs"));
    return broken;
}

static const term *call_on_ranks(const driver *d, const message *m)
{
    ranks_answer answer = ranks_call(&d->shared->job, &d->tools, path_of(d, d->program), m);
    d->shared->bytes_sent = answer.bytes_sent;
    return check_broken(m->kernel, answer.status, answer.text);
}

static void call(const driver *d, message m)
{
    m.settings.is_on_device &= driver_has_device(d->code);
    m.settings.has_scratch |= !backchain_holds(d->code->engine, LIST(term_symbol("has-heap")));
    const term *broken = d->code->ranks ? call_on_ranks(d, &m) : call_alone(d, &m);
    if (broken)
        checks_fail(m.kernel->name, broken);
}

/* Arguments */

static driver_block dense_block(const array *a)
{
    driver_block block = {.bytes = a->data, .size = array_bytes(a), .region = a->region};
    uint64_t stride = 1; /* unsigned, because the extents of an empty array may be vast */
    for (int k = 0; k < a->rank; k++) {
        int axis = a->region && a->region->is_fortran ? k : a->rank - 1 - k;
        block.strides[axis] = (int64_t)stride;
        stride *= (uint64_t)a->extents[axis];
    }
    return block;
}

static const signature *kernel_at(const driver *d, int number)
{
    const driver_code *code = d->code;
    for (int k = 0; k < number; k++)
        code = code->next;
    return code->kernel;
}

static driver_block *dense_blocks(const signature *kernel, array *const *arguments)
{
    driver_block *blocks = NEW_ARRAY(driver_block, kernel->parameters.count + 1);
    for (int i = 0; i < kernel->parameters.count; i++) {
        blocks[i] = dense_block(arguments[i]);
        if (kernel->parameters.items[i].capacity) {
            blocks[i].capacity = arguments[i]->extents[0];
            blocks[i].count = NEW(int64_t);
        }
    }
    return blocks;
}

/* Enough for most results, so that one call is enough, and too little to cost much. */
static int64_t first_capacity(const signature *kernel, array *const *arguments)
{
    double row_bytes = 1;
    for (int i = 0; i < kernel->parameters.count; i++) {
        double bytes =
            kernel->parameters.items[i].capacity ? element_bits(arguments[i]->type) / 8 : 0;
        for (int axis = 1; axis < arguments[i]->rank; axis++)
            bytes *= (double)arguments[i]->extents[axis];
        row_bytes += bytes;
    }
    return (int64_t)(FIRST_CAPACITY_BYTES / row_bytes);
}

static void resize(const parameter *p, array *a, int64_t rows)
{
    if (rows < 0 || rows > LARGEST_EXTENT)
        diag_fail(NULL, "the output %s has more rows than any array can", p->name);
    array *resized = array_with_rows(a, rows);
    if (rows <= a->extents[0] && !a->region)
        memcpy(resized->data, a->data, array_bytes(resized));
    *a = *resized;
}

/* A GPU's float sums may vary from call to call, and a count with them. */
void driver_call_as(const driver *d, driver_settings settings, array *const *arguments)
{
    const signature *kernel = kernel_at(d, settings.kernel);
    const parameter *p = kernel->parameters.items;
    int64_t capacity = first_capacity(kernel, arguments);
    for (int i = 0; i < kernel->parameters.count; i++)
        if (p[i].capacity)
            resize(&p[i], arguments[i], capacity);
    for (int growths = 0; growths <= MOST_GROWTHS; growths++) {
        message m = {kernel, settings, .blocks = dense_blocks(kernel, arguments)};
        call(d, m);
        for (int i = 0; i < kernel->parameters.count; i++)
            if (p[i].capacity)
                resize(&p[i], arguments[i], *m.blocks[i].count);
        if (!message_lacks_capacity(&m))
            return;
    }
    diag_fail(NULL, "%s asks for more rows at each call", kernel->name);
}

void driver_call(const driver *d, int number, array *const *arguments)
{
    driver_call_as(d, (driver_settings){.kernel = number}, arguments);
}

int64_t driver_bytes_sent(const driver *d)
{
    return d->shared->bytes_sent;
}

const driver_code *driver_code_in(const driver *d)
{
    return d->code;
}

static bool has_unsized_output(const signature *kernel, array *const *arguments)
{
    for (int i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.items[i].capacity && !arguments[i]->extents[0])
            return true;
    return false;
}

/* Each array starts on a page, as one from an image library starts on a cache line. */
void driver_time(const driver *d, array *const *arguments, driver_settings settings, double seconds,
                 timing_samples *samples)
{
    const signature *kernel = d->code->kernel;
    int count = kernel->parameters.count;
    array *times = array_new(W_F64, 1, (int64_t[]){MOST_SAMPLES});
    if (has_unsized_output(kernel, arguments))
        driver_call(d, 0, arguments);
    driver_block *blocks = dense_blocks(kernel, arguments);
    blocks[count] = dense_block(times);
    for (int i = 0; i <= count; i++)
        blocks[i].guard = GUARD_BEFORE;
    settings.has_scratch = true;
    settings.handle = settings.handle == HANDLE_ONLY ? HANDLE_ONLY : HANDLE_KEPT;
    call(d, (message){kernel, settings, blocks, .nanoseconds = 1 + (int64_t)(seconds * 1e9)});
    for (int k = 0; k < MOST_SAMPLES && array_get(times, k).real >= 0; k++)
        PUSH(*samples, array_get(times, k).real);
}

void driver_call_on_blocks(const driver *d, driver_settings settings, const driver_block *blocks)
{
    call(d, (message){kernel_at(d, settings.kernel), settings, blocks, .is_whole = true});
}

/* Whether the machine lacks the platform's device, or else its best instruction set. */
static bool lacks_hardware(const driver *d)
{
    const message no_call = {0};
    if (d->code->ranks)
        return ranks_call(&d->shared->job, &d->tools, path_of(d, d->program), &no_call).status;
    message_send(&no_call, path_of(d, "inputs"));
    start_driver(d, d->code->kernel);
    const file_content answer = files_read(path_of(d, "outputs"));
    unlink(path_of(d, "outputs"));
    return answer.length && *(const char *)answer.bytes;
}

void driver_try_out(const driver *d)
{
    bool is_lacking = lacks_hardware(d);
    if (is_lacking && driver_has_device(d->code))
        diag_fail(NULL, "this machine has no device for the platform's GPU, or no driver for it");
    if (is_lacking)
        diag_warn(NULL, "this processor lacks %s, so the code for it will not run",
                  instructions_in_order(d->code->engine)->items[0]->text);
}

/* The driver's life */

driver_code driver_code_of(generator *g, int kernel)
{
    driver_code code = {.kernel = generator_signature(g, kernel)};
    code.source = generator_source(g);
    code.header = generator_header(g);
    code.function = generator_function_name(g, kernel);
    code.link_flags = generator_link_flags(g);
    code.engine = generator_runner(g);
    code.ranks = code.fewest_ranks = generator_ranks(g);
    return code;
}

bool driver_has_device(const driver_code *code)
{
    return backchain_holds(code->engine, LIST(term_symbol("takes-device-memory")));
}

driver_code *driver_code_of_all(generator *g)
{
    int count = generator_kernel_count(g);
    driver_code *codes = NEW_ARRAY(driver_code, count);
    for (int k = 0; k < count; k++) {
        codes[k] = driver_code_of(g, k);
        codes[k].next = k + 1 < count ? &codes[k + 1] : NULL;
    }
    return codes;
}

static void compile_and_use(void *context)
{
    driver *d = context;
    d->directory = files_make_directory(NULL);
    compile(d);
    d->body(d, d->context);
    ranks_finish(&d->shared->job);
}

static void remove_files(void *context)
{
    const driver *d = context;
    ranks_abandon(&d->shared->job);
    if (d->directory)
        files_remove_directory(d->directory);
}

void driver_with(const driver_code *code, void (*body)(const driver *d, void *context),
                 void *context)
{
    driver d = {.code = code,
                .program = "driver.exe",
                .shared = NEW(common),
                .body = body,
                .context = context};
    d.shared->job.count = code->ranks;
    process_protect(compile_and_use, remove_files, &d);
}

const driver *driver_beside(const driver *d, const driver_code *code)
{
    driver *other = NEW(driver);
    *other = *d;
    other->code = code;
    other->program = text_format("driver%d.exe", ++d->shared->others);
    compile(other);
    return other;
}

static void call_with(const driver *d, void *arguments)
{
    driver_call(d, 0, arguments);
}

void driver_call_once(const driver_code *code, array *const *arguments)
{
    driver_with(code, call_with, (void *)arguments);
}
