#include "run/driver.h"

#include "run/files.h"
#include "run/process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct driver {
    const driver_code *code;
    const char *directory;
    void (*body)(const driver *d, void *context);
    void *context;
};

/* The driver reads a heading and then, for each argument, a record and the bytes that are sent.
   It writes the bytes that are returned, one argument after another. */
typedef struct {
    int64_t count, kernel, threads, slice_size;
} heading;

typedef struct {
    int64_t is_sent, is_returned, guard, host, bytes, first;
    int64_t strides[HIGHEST_RANK];
} record;

/* The driver's exit status when the kernel returns a code. */
enum { KERNEL_REFUSED = 3 };

/* The driver's text. The call has a file of its own, so that the kernel's name never meets the
   names in the C library's headers. */

static const char shared_text[] =
    "#include <stddef.h>\n"
    "#include <stdint.h>\n"
    "\n"
    "typedef struct {\n"
    "    int64_t count, kernel, threads, slice_size;\n"
    "} dslgen_driver_heading;\n"
    "\n"
    "typedef struct {\n"
    "    struct {\n"
    "        int64_t is_sent, is_returned, guard, host, bytes, first, "
    "strides[DSLGEN_HIGHEST_RANK];\n"
    "    } record;\n"
    "    char *block;\n"
    "    void *data;\n"
    "} dslgen_driver_argument;\n"
    "\n"
    "const char *dslgen_driver_call(const dslgen_driver_heading *dslgen_heading,\n"
    "                               const dslgen_driver_argument *dslgen_arguments);\n"
    "\n";

static const char main_text[] =
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "\n"
    "static void require(int holds, const char *what)\n"
    "{\n"
    "    if (!holds) {\n"
    "        perror(what);\n"
    "        exit(1);\n"
    "    }\n"
    "}\n"
    "\n"
    "static void *allocate(size_t bytes)\n"
    "{\n"
    "    void *memory = calloc(bytes ? bytes : 1, 1);\n"
    "    require(memory != NULL, \"allocating the arguments\");\n"
    "    return memory;\n"
    "}\n"
    "\n"
    "#if defined __unix__ || defined __APPLE__\n"
    "#include <fcntl.h>\n"
    "#include <sys/mman.h>\n"
    "#include <unistd.h>\n"
    "\n"
    "static char *allocate_guarded(size_t bytes, int is_guard_after)\n"
    "{\n"
    "    size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = (bytes + page - 1) / page * page;\n"
    "    int zeros = open(\"/dev/zero\", O_RDONLY);\n"
    "    char *pages = mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE, zeros, 0);\n"
    "    require(pages != MAP_FAILED && close(zeros) == 0 &&\n"
    "                (!usable || mprotect(pages + page, usable, PROT_READ | PROT_WRITE) == 0),\n"
    "            \"making guard pages\");\n"
    "    return pages + page + (is_guard_after ? usable - bytes : 0);\n"
    "}\n"
    "#else\n"
    "#define allocate_guarded(bytes, is_guard_after) allocate(bytes)\n"
    "#endif\n"
    "\n"
    "static void take(FILE *inputs, void *data, size_t bytes)\n"
    "{\n"
    "    require(fread(data, 1, bytes, inputs) == bytes, \"reading the inputs\");\n"
    "}\n"
    "\n"
    "int main(int path_count, char **paths)\n"
    "{\n"
    "    FILE *inputs = path_count == 3 ? fopen(paths[1], \"rb\") : NULL;\n"
    "    require(inputs != NULL, \"reading the inputs\");\n"
    "    dslgen_driver_heading heading;\n"
    "    take(inputs, &heading, sizeof heading);\n"
    "    int64_t count = heading.count;\n"
    "    dslgen_driver_argument *all = allocate((size_t)count * sizeof *all);\n"
    "    for (dslgen_driver_argument *a = all; a < all + count; a++) {\n"
    "        take(inputs, &a->record, sizeof a->record);\n"
    "        size_t bytes = (size_t)a->record.bytes;\n"
    "        a->block = a->record.guard\n"
    "                       ? allocate_guarded(bytes, a->record.guard == DSLGEN_GUARD_AFTER)\n"
    "                       : allocate(bytes);\n"
    "        a->data = a->block + a->record.first;\n"
    "        if (a->record.is_sent)\n"
    "            take(inputs, a->block, bytes);\n"
    "    }\n"
    "    fclose(inputs);\n"
    "    for (dslgen_driver_argument *a = all; a < all + count; a++)\n"
    "        if (a->record.host)\n"
    "            a->data = all[a->record.host - 1].data;\n"
    "\n"
    "    const char *refusal = dslgen_driver_call(&heading, all);\n"
    "    if (refusal)\n"
    "        fputs(refusal, stderr);\n"
    "\n"
    "    FILE *outputs = fopen(paths[2], \"wb\");\n"
    "    require(outputs != NULL, \"writing the outputs\");\n"
    "    for (dslgen_driver_argument *a = all; a < all + count; a++) {\n"
    "        size_t bytes = a->record.is_returned && !refusal ? (size_t)a->record.bytes : 0;\n"
    "        require(fwrite(a->block, 1, bytes, outputs) == bytes, \"writing the outputs\");\n"
    "        if (!a->record.guard)\n"
    "            free(a->block);\n"
    "    }\n"
    "    free(all);\n"
    "    require(fclose(outputs) == 0, \"writing the outputs\");\n"
    "    return refusal ? DSLGEN_KERNEL_REFUSED : 0;\n"
    "}\n";

static const char *c_type_of(word type)
{
    if (element_is_float(type))
        return type == W_F32 ? "float" : "double";
    return text_format("%sint%d_t", element_is_signed(type) ? "" : "u", element_bits(type));
}

static void add_argument(text_buffer *text, const parameter *p, int index)
{
    const char *argument = text_format("dslgen_arguments[%d]", index);
    if (p->role == PARAMETER_SIZE)
        text_add_format(text, "        (ptrdiff_t)*(int64_t *)%s.data,\n", argument);
    else
        text_add_format(text, "        %s(%s *)%s.data,\n",
                        p->role == PARAMETER_INPUT && p->rank == 0 ? "*" : "", c_type_of(p->type),
                        argument);
    for (int axis = 0; axis < p->stride_count; axis++)
        text_add_format(text, "        (ptrdiff_t)%s.record.strides[%d],\n", argument, axis);
}

static bool is_identifier(const char *name)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return *name && !name[strspn(name, allowed)];
}

static void add_call(text_buffer *text, const driver_code *code, int number)
{
    if (!is_identifier(code->function))
        diag_bug("the function's name, %s, is not a C identifier", code->function);
    text_add_format(text, "    if (dslgen_heading->kernel == %d) {\n    int dslgen_code = %s(\n",
                    number, code->function);
    for (int i = 0; i < code->kernel->parameters.count; i++)
        add_argument(text, &code->kernel->parameters.items[i], i);
    text_add_format(text,
                    "        dslgen_has_options ? &dslgen_given : NULL);\n"
                    "    return dslgen_code ? %s_message(dslgen_code) : NULL;\n"
                    "    }\n",
                    code->function);
}

static const char *call_text(const driver_code *code)
{
    text_buffer text = {0};
    text_add(&text,
             "#include \"kernel.h\"\n\n"
             "const char *dslgen_driver_call(const dslgen_driver_heading *dslgen_heading,\n"
             "                               const dslgen_driver_argument *dslgen_arguments)\n"
             "{\n"
             "    static dslgen_options dslgen_given;\n"
             "    dslgen_given.threads = (int)dslgen_heading->threads;\n"
             "    dslgen_given.slice_size = (ptrdiff_t)dslgen_heading->slice_size;\n"
             "    int dslgen_has_options = dslgen_given.threads || dslgen_given.slice_size;\n");
    for (int number = 0; code; code = code->next)
        add_call(&text, code, number++);
    text_add(&text, "    return \"there is no such kernel\";\n}\n");
    return text_of(&text);
}

static file_content driver_file(const char *text)
{
    return files_text(text_format("enum { DSLGEN_HIGHEST_RANK = %d, DSLGEN_KERNEL_REFUSED = %d, "
                                  "DSLGEN_GUARD_AFTER = %d };\n\n%s%s",
                                  HIGHEST_RANK, KERNEL_REFUSED, GUARD_AFTER, shared_text, text));
}

/* Commands */

static const char *path_of(const driver *d, const char *name)
{
    return text_format("%s/%s", d->directory, name);
}

static const char *read_log(const driver *d)
{
    return files_read(path_of(d, "log")).bytes;
}

/* Passes on what a command printed: as warnings, or in the error if it failed. */
static void report(const driver *d, const char *who, process_result result)
{
    const char *log = read_log(d);
    if (!result.status && !result.signal) {
        fputs(log, stderr);
        return;
    }
    const char *ending = result.signal ? text_format("was ended by signal %d (%s)", result.signal,
                                                     strsignal(result.signal))
                                       : text_format("failed with status %d", result.status);
    int shown = (int)strlen(log) - text_ends_with(log, "\n");
    diag_fail(NULL, "%s %s%s%.*s", who, ending, shown ? ":\n" : "", shown, log);
}

static void add_source(const driver *d, text_vector *command, const char *name, file_content text)
{
    files_write(path_of(d, name), text);
    PUSH(*command, path_of(d, name));
}

static void compile(const driver *d)
{
    text_vector command = {0};
    process_add_words(&command, "CC", "cc");
    process_add_words(&command, "CFLAGS", "-O2");
    PUSH(command, "-o");
    PUSH(command, path_of(d, "driver"));
    files_write(path_of(d, "kernel.h"), files_text(d->code->header));
    add_source(d, &command, "kernel.c", files_text(d->code->source));
    add_source(d, &command, "call.c", driver_file(call_text(d->code)));
    add_source(d, &command, "main.c", driver_file(main_text));
    for (int i = 0; i < d->code->link_flags.count; i++)
        PUSH(command, d->code->link_flags.items[i]);

    process_result result = process_run(&command, path_of(d, "log"));
    if (result.start_error)
        diag_fail(NULL, "cannot start the C compiler %s: %s; install it, or name another in CC",
                  command.items[0], strerror(result.start_error));
    report(d, text_format("the C compiler %s", command.items[0]), result);
}

static void start_driver(const driver *d, const signature *kernel)
{
    text_vector command = {0};
    process_add_words(&command, "DSLGEN_LAUNCHER", "");
    bool has_launcher = command.count > 0;
    PUSH(command, path_of(d, "driver"));
    PUSH(command, path_of(d, "inputs"));
    PUSH(command, path_of(d, "outputs"));

    process_result result = process_run(&command, path_of(d, "log"));
    if (result.start_error && has_launcher)
        diag_fail(NULL, "cannot start %s, which DSLGEN_LAUNCHER names: %s", command.items[0],
                  strerror(result.start_error));
    if (result.start_error)
        diag_fail(NULL, "cannot start the compiled code: %s; %s", strerror(result.start_error),
                  result.start_error == EACCES
                      ? "set TMPDIR to a place where programs may run"
                      : "if it is for another machine, name an emulator in DSLGEN_LAUNCHER");
    if (result.status == KERNEL_REFUSED)
        diag_fail(NULL, "%s failed: %s", kernel->name, read_log(d));
    report(d, "the compiled code", result);
}

/* Arguments */

/* One call. Unless `is_whole`, only inputs are sent and only outputs come back. */
typedef struct {
    const signature *kernel;
    driver_settings settings;
    const driver_block *blocks;
    bool is_whole;
} exchange;

static record record_of(const exchange *x, int index)
{
    const driver_block *block = &x->blocks[index];
    bool is_output = x->kernel->parameters.items[index].role == PARAMETER_OUTPUT;
    record r = {.is_sent = x->is_whole || !is_output,
                .is_returned = x->is_whole || is_output,
                .guard = block->guard,
                .host = block->host,
                .bytes = (int64_t)block->size,
                .first = (int64_t)block->first};
    memcpy(r.strides, block->strides, sizeof r.strides);
    return r;
}

static void send_inputs(const driver *d, const exchange *x)
{
    const char *path = path_of(d, "inputs");
    FILE *stream = fopen(path, "wb");
    if (!stream)
        diag_fail(NULL, "cannot write %s: %s", path, strerror(errno));
    heading h = {x->kernel->parameters.count, x->settings.kernel, x->settings.threads,
                 x->settings.slice_size};
    fwrite(&h, sizeof h, 1, stream);
    for (int i = 0; i < h.count; i++) {
        record r = record_of(x, i);
        fwrite(&r, sizeof r, 1, stream);
        if (r.is_sent)
            fwrite(x->blocks[i].bytes, 1, x->blocks[i].size, stream);
    }
    bool failed = ferror(stream);
    if (fclose(stream) != 0 || failed)
        diag_fail(NULL, "cannot write %s: %s", path, strerror(errno));
}

static void receive_outputs(const driver *d, const exchange *x)
{
    const char *path = path_of(d, "outputs");
    FILE *stream = fopen(path, "rb");
    bool complete = stream != NULL;
    for (int i = 0; i < x->kernel->parameters.count && complete; i++) {
        size_t bytes = record_of(x, i).is_returned ? x->blocks[i].size : 0;
        complete = fread(x->blocks[i].bytes, 1, bytes, stream) == bytes;
    }
    if (stream)
        fclose(stream);
    unlink(path); /* so that no later call can take these for its own */
    if (!complete)
        diag_fail(NULL, "the compiled code ended without writing its outputs");
}

static void call(const driver *d, const exchange *x)
{
    send_inputs(d, x);
    start_driver(d, x->kernel);
    receive_outputs(d, x);
}

static driver_block dense_block(const array *a)
{
    driver_block block = {.bytes = a->data, .size = array_bytes(a)};
    uint64_t stride = 1; /* unsigned, because the extents of an empty array may be vast */
    for (int axis = a->rank - 1; axis >= 0; axis--) {
        block.strides[axis] = (int64_t)stride;
        stride *= (uint64_t)a->extents[axis];
    }
    return block;
}

void driver_call(const driver *d, array *const *arguments)
{
    const signature *kernel = d->code->kernel;
    driver_block *blocks = NEW_ARRAY(driver_block, kernel->parameters.count);
    for (int i = 0; i < kernel->parameters.count; i++)
        blocks[i] = dense_block(arguments[i]);
    call(d, &(exchange){.kernel = kernel, .blocks = blocks});
}

void driver_call_on_blocks(const driver *d, driver_settings settings, const driver_block *blocks)
{
    const driver_code *code = d->code;
    for (int k = 0; k < settings.kernel; k++)
        code = code->next;
    call(d, &(exchange){code->kernel, settings, blocks, .is_whole = true});
}

/* The driver's life */

driver_code driver_code_of(generator *g, int kernel)
{
    driver_code code = {.kernel = generator_signature(g, kernel)};
    code.source = generator_source(g);
    code.header = generator_header(g);
    code.function = generator_function_name(g, kernel);
    code.link_flags = generator_link_flags(g);
    return code;
}

static void compile_and_use(void *context)
{
    driver *d = context;
    d->directory = files_make_directory(NULL);
    compile(d);
    d->body(d, d->context);
}

static void remove_files(void *context)
{
    const driver *d = context;
    if (d->directory)
        files_remove_directory(d->directory);
}

void driver_with(const driver_code *code, void (*body)(const driver *d, void *context),
                 void *context)
{
    driver d = {.code = code, .body = body, .context = context};
    process_protect(compile_and_use, remove_files, &d);
}

static void call_with(const driver *d, void *arguments)
{
    driver_call(d, arguments);
}

void driver_call_once(const driver_code *code, array *const *arguments)
{
    driver_with(code, call_with, (void *)arguments);
}
