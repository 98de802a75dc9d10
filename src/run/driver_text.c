#include "run/driver_text.h"

#include <string.h>

static const char shared_text[] =
    "#include <stddef.h>\n"
    "#include <stdint.h>\n"
    "\n"
    "typedef struct {\n"
    "    int64_t count, kernel, threads, slice_size, most_seconds, nanoseconds;\n"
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
    "void dslgen_driver_supply(const dslgen_driver_heading *dslgen_heading,\n"
    "                          const dslgen_driver_argument *dslgen_arguments,\n"
    "                          void *(*dslgen_allocate)(size_t));\n"
    "\n";

static const char clock_text[] =
    "#define _POSIX_C_SOURCE 200809L\n"
    "#include <time.h>\n"
    "\n"
    "static double now(void)\n"
    "{\n"
    "    struct timespec moment;\n"
    "    clock_gettime(CLOCK_MONOTONIC, &moment);\n"
    "    return (double)moment.tv_sec + 1e-9 * (double)moment.tv_nsec;\n"
    "}\n"
    "\n";

static const char memory_text[] =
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
    "#define alarm(seconds) ((void)0)\n"
    "#endif\n"
    "\n"
    "static void take(FILE *inputs, void *data, size_t bytes)\n"
    "{\n"
    "    require(fread(data, 1, bytes, inputs) == bytes, \"reading the inputs\");\n"
    "}\n"
    "\n";

static const char timed_text[] =
    "static void *scratch;\n"
    "\n"
    "static void *keep_scratch(size_t bytes)\n"
    "{\n"
    "    return scratch = allocate(bytes);\n"
    "}\n"
    "\n"
    "/* A fifth of the time warms up. Each sample then takes enough calls to be long for the "
    "clock. */\n"
    "static const char *time_calls(const dslgen_driver_heading *heading, dslgen_driver_argument "
    "*all)\n"
    "{\n"
    "    double *samples = all[heading->count - 1].data, seconds = 1e-9 * "
    "(double)heading->nanoseconds;\n"
    "    int64_t most = all[heading->count - 1].record.bytes / (int64_t)sizeof *samples, calls = "
    "0;\n"
    "    dslgen_driver_supply(heading, all, keep_scratch);\n"
    "    const char *refusal = NULL;\n"
    "    double start = now(), time = start;\n"
    "    for (; !refusal && time - start < seconds / 5; time = now(), calls++)\n"
    "        refusal = dslgen_driver_call(heading, all);\n"
    "    int64_t batch = 1 + 4 * calls / most;\n"
    "    for (int64_t k = 0; k < most; k++) {\n"
    "        samples[k] = -1;\n"
    "        if (k > 1 && time - start >= seconds)\n"
    "            continue;\n"
    "        double before = time;\n"
    "        for (int64_t call = 0; call < batch && !refusal; call++)\n"
    "            refusal = dslgen_driver_call(heading, all);\n"
    "        time = now();\n"
    "        samples[k] = (time - before) / (double)batch;\n"
    "    }\n"
    "    free(scratch);\n"
    "    return refusal;\n"
    "}\n"
    "\n"
    "static const char *run(const dslgen_driver_heading *heading, dslgen_driver_argument *all)\n"
    "{\n"
    "    return heading->nanoseconds ? time_calls(heading, all) : dslgen_driver_call(heading, "
    "all);\n"
    "}\n"
    "\n";

static const char untimed_text[] = "#define run dslgen_driver_call\n\n";

static const char main_text[] =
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
    "    alarm((unsigned)heading.most_seconds);\n"
    "    const char *refusal = run(&heading, all);\n"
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

static void add_supply(text_buffer *text, const driver_code *code)
{
    text_add_format(text,
                    "void dslgen_driver_supply(const dslgen_driver_heading *dslgen_heading,\n"
                    "                          const dslgen_driver_argument *dslgen_arguments,\n"
                    "                          void *(*dslgen_allocate)(size_t))\n"
                    "{\n"
                    "    (void)dslgen_arguments;\n"
                    "    dslgen_given.threads = (int)dslgen_heading->threads;\n"
                    "    dslgen_given.scratch_size = %s_scratch_size(\n",
                    code->function);
    for (int i = 0; i < code->kernel->parameters.count; i++) {
        const parameter *p = &code->kernel->parameters.items[i];
        if (p->role != PARAMETER_OUTPUT && p->rank == 0)
            add_argument(text, p, i);
    }
    text_add(text, "        &dslgen_given);\n"
                   "    dslgen_given.scratch = dslgen_allocate(dslgen_given.scratch_size);\n"
                   "}\n\n");
}

const char *driver_text_of_call(const driver_code *code)
{
    text_buffer text = {0};
    text_add_format(&text, "enum { DSLGEN_HIGHEST_RANK = %d };\n\n%s", HIGHEST_RANK, shared_text);
    text_add(&text, "#include \"kernel.h\"\n\n"
                    "static dslgen_options dslgen_given;\n\n");
    if (code->is_timed)
        add_supply(&text, code);
    text_add(&text,
             "const char *dslgen_driver_call(const dslgen_driver_heading *dslgen_heading,\n"
             "                               const dslgen_driver_argument *dslgen_arguments)\n"
             "{\n"
             "    dslgen_given.threads = (int)dslgen_heading->threads;\n"
             "    dslgen_given.slice_size = (ptrdiff_t)dslgen_heading->slice_size;\n"
             "    int dslgen_has_options =\n"
             "        dslgen_given.threads || dslgen_given.slice_size || "
             "dslgen_heading->nanoseconds;\n");
    for (int number = 0; code; code = code->next)
        add_call(&text, code, number++);
    text_add(&text, "    return \"there is no such kernel\";\n}\n");
    return text_of(&text);
}

const char *driver_text_of_main(const driver_code *code)
{
    return text_format("%senum { DSLGEN_HIGHEST_RANK = %d, DSLGEN_KERNEL_REFUSED = %d, "
                       "DSLGEN_GUARD_AFTER = %d };\n\n%s%s%s%s",
                       code->is_timed ? clock_text : "", HIGHEST_RANK, DRIVER_KERNEL_REFUSED,
                       GUARD_AFTER, shared_text, memory_text,
                       code->is_timed ? timed_text : untimed_text, main_text);
}
