#include "run/driver_text.h"

#include "apc/instructions.h"
#include "frameworks/file.h"
#include "infer/backchain.h"
#include "run/ranks.h"
#include "transform/pack.h"

#include <ctype.h>
#include <string.h>

static const char *c_type_of(word type)
{
    if (element_is_float(type))
        return type == W_F32 ? "float" : "double";
    return text_format("%sint%d_t", element_is_signed(type) ? "" : "u", element_bits(type));
}

static const char *c_string(const char *path)
{
    text_buffer text = {0};
    for (; *path; path++)
        text_add_format(&text, isalnum((unsigned char)*path) || *path == '/' ? "%c" : "\\%03o",
                        (unsigned char)*path);
    return text_format("\"%s\"", text_of(&text));
}

static bool is_by_value(const parameter *p)
{
    return p->role != PARAMETER_OUTPUT && p->rank == 0;
}

static void add_argument(text_buffer *text, const parameter *p, int index, bool is_on_device)
{
    const char *argument = text_format("dslgen_request->arguments[%d]", index);
    if (is_on_device && !is_by_value(p))
        text_add_format(text, "        dslgen_driver_mirror(dslgen_request, %d),\n", index);
    else if (p->role == PARAMETER_SIZE)
        text_add_format(text, "        (ptrdiff_t)*(int64_t *)%s.data,\n", argument);
    else
        text_add_format(text, "        %s(%s *)%s.data,\n",
                        p->role == PARAMETER_INPUT && p->rank == 0 ? "*" : "", c_type_of(p->type),
                        argument);
    for (int axis = 0; axis < p->stride_count; axis++)
        text_add_format(text, "        (ptrdiff_t)%s.record.strides[%d],\n", argument, axis);
    if (p->ends_capacity)
        text_add_format(text, "        (ptrdiff_t)%s.record.capacity, &%s.count,\n", argument,
                        argument);
}

static bool is_identifier(const char *name)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return *name && !name[strspn(name, allowed)];
}

static void add_arguments(text_buffer *text, const driver_code *code, bool is_on_device)
{
    for (int i = 0; i < code->kernel->parameters.count; i++)
        add_argument(text, &code->kernel->parameters.items[i], i, is_on_device);
}

static void add_values(text_buffer *text, const driver_code *code)
{
    for (int i = 0; i < code->kernel->parameters.count; i++)
        if (is_by_value(&code->kernel->parameters.items[i]))
            add_argument(text, &code->kernel->parameters.items[i], i, false);
}

static void add_device_call(text_buffer *text, const driver_code *code)
{
    text_add_format(
        text,
        "    if (dslgen_request->heading.on_device) {\n"
        "    dslgen_code = dslgen_driver_upload(dslgen_request, %s_device_scratch_size(\n",
        code->function);
    add_values(text, code);
    text_add_format(
        text,
        "        dslgen_driver_options(dslgen_request)));\n"
        "    if (!dslgen_code) dslgen_code = dslgen_driver_download(dslgen_request, %s_device(\n",
        code->function);
    add_arguments(text, code, true);
    text_add(
        text,
        "        dslgen_driver_options(dslgen_request), dslgen_driver_stream()));\n    } else\n");
}

static void add_refusal(text_buffer *text, const driver_code *code)
{
    text_add_format(text,
                    "    dslgen_request->is_invalid = dslgen_code == DSLGEN_INVALID;\n"
                    "    if (dslgen_request->is_invalid) return dslgen_request->broken;\n"
                    "    return dslgen_code ? %s_message(dslgen_code) : NULL;\n",
                    code->function);
}

static void add_inputs(text_buffer *text, const driver_code *code, bool is_on_device)
{
    for (int i = 0; i < code->kernel->parameters.count; i++)
        if (code->kernel->parameters.items[i].role != PARAMETER_OUTPUT)
            add_argument(text, &code->kernel->parameters.items[i], i, is_on_device);
}

static const char *options_text(const driver_code *code)
{
    return code->ranks ? "dslgen_ranks_options(dslgen_request)"
                       : "dslgen_options_of(dslgen_request)";
}

/* `start`, and then a call of NAME`suffix` with `arguments` and the options. A cluster has two. */
static void add_entry(text_buffer *text, const driver_code *code, const char *start,
                      const char *suffix, text_buffer *arguments)
{
    const char *rest = text_format("%s        %s);\n", text_of(arguments), options_text(code));
    if (code->ranks)
        text_add_format(
            text,
            "    if (dslgen_request->is_local)\n"
            "    %s %s_local%s(dslgen_ranks_communicator(dslgen_request),\n%s    else\n",
            start, code->function, suffix, rest);
    text_add_format(text, "    %s %s%s(\n%s", start, code->function, suffix, rest);
}

static void add_preparation(text_buffer *text, const driver_code *code)
{
    if (!code->kernel->prepared) {
        text_add(text, "    (void)dslgen_request;\n    return NULL;\n");
        return;
    }
    text_add_format(text, "    int dslgen_code;\n    %s_release(dslgen_request->prepared);\n",
                    code->function);
    if (driver_has_device(code)) {
        text_add_format(text,
                        "    if (dslgen_request->heading.on_device) {\n"
                        "    dslgen_code = dslgen_driver_upload(dslgen_request, 0);\n"
                        "    if (!dslgen_code) dslgen_code = %s_device_prepare(\n",
                        code->function);
        add_inputs(text, code, true);
        text_add(text, "        &dslgen_request->prepared, dslgen_driver_options(dslgen_request),\n"
                       "        dslgen_driver_stream());\n    } else\n");
    }
    text_buffer arguments = {0};
    add_inputs(&arguments, code, false);
    text_add(&arguments, "        &dslgen_request->prepared,\n");
    add_entry(text, code, "dslgen_code =", "_prepare", &arguments);
    add_refusal(text, code);
}

static void add_call(text_buffer *text, const driver_code *code)
{
    text_add(text, "    int dslgen_code;\n");
    if (driver_has_device(code))
        add_device_call(text, code);
    text_buffer arguments = {0};
    add_arguments(&arguments, code, false);
    add_entry(text, code, "dslgen_code =", "", &arguments);
    text_add(text, "    dslgen_request->lacks_capacity = dslgen_code == DSLGEN_NO_CAPACITY;\n"
                   "    if (dslgen_request->lacks_capacity) return NULL;\n");
    add_refusal(text, code);
}

static void add_scratch_size(text_buffer *text, const driver_code *code)
{
    text_buffer arguments = {0};
    add_values(&arguments, code);
    add_entry(text, code, "return", "_scratch_size", &arguments);
}

static void add_release(text_buffer *text, const driver_code *code)
{
    if (code->kernel->prepared)
        text_add_format(text, "    %s_release(dslgen_request->prepared);\n", code->function);
    text_add(text, "    (void)dslgen_request;\n    return;\n");
}

static void add_block(text_buffer *text, const driver_code *code)
{
    const parameter *p = code->kernel->parameters.items;
    text_add(text, "    static const char *const dslgen_names[] = {");
    for (int i = 0; i < code->kernel->parameters.count; i++)
        text_add_format(text, "%s%s", i ? ", " : "", c_string(p[i].name));
    text_add_format(text,
                    "};\n    dslgen_bounds dslgen_found;\n"
                    "    int dslgen_code = %s_block(dslgen_request->bounds.rank,\n"
                    "        dslgen_request->bounds.ranks,\n"
                    "        dslgen_names[dslgen_request->bounds.position],\n",
                    code->function);
    for (int i = 0; i < code->kernel->parameters.count; i++) {
        if (is_by_value(&p[i]))
            add_argument(text, &p[i], i, false);
        if (p[i].ends_capacity)
            text_add_format(
                text, "        (ptrdiff_t)dslgen_request->arguments[%d].record.capacity,\n", i);
    }
    text_add_format(text,
                    "        &dslgen_found);\n"
                    "    if (dslgen_code) return %s_message(dslgen_code);\n"
                    "    dslgen_ranks_note_block(&dslgen_request->bounds, &dslgen_found);\n"
                    "    return NULL;\n",
                    code->function);
}

/* A function with a case for each kernel. */
static void add_function(text_buffer *text, const char *head, const driver_code *code,
                         void (*add_case)(text_buffer *, const driver_code *))
{
    text_add_format(text, "%s(dslgen_driver_request *dslgen_request)\n{\n", head);
    for (int number = 0; code; code = code->next, number++) {
        if (!is_identifier(code->function))
            diag_bug("the function's name, %s, is not a C identifier", code->function);
        if (code->next)
            text_add_format(text, "    if (dslgen_request->heading.kernel == %d)\n", number);
        text_add(text, "    {\n");
        add_case(text, code);
        text_add(text, "    }\n");
    }
    text_add(text, "}\n\n");
}

static const char *with_support(const driver_code *code, const char *name)
{
    pack_use(code->engine, term_symbol("targets/driver"));
    if (driver_has_device(code))
        pack_use(code->engine, term_symbol("targets/gpu-driver"));
    if (code->ranks)
        pack_use(code->engine, term_symbol("targets/mpi-driver"));
    return text_format("enum { DSLGEN_HIGHEST_RANK = %d, DSLGEN_KERNEL_REFUSED = %d, "
                       "DSLGEN_INPUTS_INVALID = %d, DSLGEN_GUARD_AFTER = %d, "
                       "DSLGEN_HANDLE_KEPT = %d, DSLGEN_HANDLE_ONLY = %d };\n\n%s",
                       HIGHEST_RANK, DRIVER_KERNEL_REFUSED, DRIVER_INPUTS_INVALID, GUARD_AFTER,
                       HANDLE_KEPT, HANDLE_ONLY, file_of_supports(code->engine, name));
}

/* A file for several architectures may be compiled for another than the set's. */
static void add_test_of_set(text_buffer *text, engine *e)
{
    const char *head = "int dslgen_driver_is_lacking(void)";
    term *sets = instructions_in_order(e);
    if (!sets->count) {
        text_add_format(text, "%s { return 0; }\n", head);
        return;
    }
    term *condition =
        backchain_which(e, QUESTION("architecture", LIST(term_symbol("simd"), sets->items[0])));
    const char *test = instructions_of(e, sets->items[0])->test->text;
    text_add_format(text, "#if %s\n%s\n%s { return !%s(); }\n#else\n%s { return 0; }\n#endif\n",
                    condition ? condition->text : "1", file_of_supports(e, test), head, test, head);
}

const char *driver_text_of_call(const driver_code *code)
{
    text_buffer text = {0};
    bool has_device = driver_has_device(code);
    const char *supports = has_device    ? "dslgen_options_of dslgen_driver_mirror"
                           : code->ranks ? "dslgen_ranks_options"
                                         : "dslgen_options_of";
    text_add_format(&text, "%s#include \"kernel.h\"\n\n", with_support(code, supports));
    add_function(&text, "const char *dslgen_driver_call", code, add_call);
    add_function(&text, "const char *dslgen_driver_prepare", code, add_preparation);
    add_function(&text, "size_t dslgen_driver_scratch_size", code, add_scratch_size);
    if (code->ranks) {
        add_function(&text, "void dslgen_driver_release", code, add_release);
        add_function(&text, "const char *dslgen_driver_block", code, add_block);
    }
    if (!has_device) {
        text_add(&text, "void dslgen_driver_wait(void) {}\n\n");
        add_test_of_set(&text, code->engine);
    }
    return text_of(&text);
}

const char *driver_text_of_device(const driver_code *code)
{
    return with_support(code, "driver_device");
}

const char *driver_text_of_main(const driver_code *code, const char *directory)
{
    if (code->ranks)
        return text_format("#define DSLGEN_RANKS_DONE %s\n#define DSLGEN_LONGEST_TEXT %d\n\n%s",
                           c_string(RANKS_DONE), RANKS_LONGEST_TEXT,
                           with_support(code, "ranks_main"));
    const char *place =
        directory ? text_format("#define DSLGEN_DIRECTORY %s\n\n", c_string(directory)) : "";
    return text_format("%s%s", place, with_support(code, "driver_main"));
}
