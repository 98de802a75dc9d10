#include "program.h"

#include "frameworks/emitter.h"
#include "frameworks/file.h"
#include "frameworks/print_c.h"
#include "frameworks/select.h"
#include "meanings.h"
#include "samples.h"
#include "sexpr/printer.h"

static const char *declare(const c_function *f, text_buffer *out, const term *variable)
{
    const char *name = namer_variable(f->names, variable)->text;
    text_add_format(out, "    %s %s;\n", emit_type(f, variable->type), name);
    return name;
}

static void add_operand(const c_function *f, text_buffer *out, const term *variable, int k)
{
    const char *name = declare(f, out, variable);
    if (variable->type->head == W_POINTER_TO)
        text_add_format(out, "    %s = buffers[%d];\n", name, k);
    else if (variable->type->word == W_INDEX)
        text_add_format(out, "    %s = (ptrdiff_t)*(int64_t *)buffers[%d];\n", name, k);
    else
        text_add_format(out, "    memcpy(&%s, buffers[%d], sizeof %s);\n", name, k, name);
    text_add_format(out, "    (void)%s;\n", name);
}

/* The #line makes the compiler's complaints name the rule. */
static void add_function(const examination *x, text_buffer *out, int number)
{
    const instance *it = &x->instances.items[number];
    engine *e = x->engine;
    c_function f = {.engine = e, .names = namer_new(e, namer_new(e, NULL)), .set = x->set};
    namer_fresh(f.names, "buffers");
    text_add_format(
        out, "\n/* %s */\n#line 1 %s\n%s static void instance_%d(void *const *buffers)\n",
        print_term(it->operation), print_term(term_string(source_describe(it->rule->name->origin))),
        x->set->attribute->text, number);
    text_add(out, "{\n");
    term_vector variables = {0};
    samples_add_variables(&variables, it->operation);
    for (int k = 0; k < variables.count; k++)
        add_operand(&f, out, variables.items[k], k);
    term *type = meanings_result_type(it->operation);
    term *result = type->word == W_VOID ? NULL : term_variable("result", VARIABLE_PARAMETER, type);
    const char *name = result ? declare(&f, out, result) : NULL;
    term *statement = result ? FORM(W_SET, result, it->operation) : it->operation;
    text_add_format(out, "    %s", print_c(emit_sealed(&f, select_body(e, x->set, statement))));
    if (result)
        text_add_format(out, "    memcpy(buffers[%d], &%s, sizeof %s);\n", variables.count, name,
                        name);
    text_add(out, "}\n");
}

const char *program_text(const examination *x)
{
    text_buffer out = {0};
    text_add_format(&out, "int instances_can_run(void)\n{\n    return %s();\n}\n",
                    x->set->test->text);
    for (int i = 0; i < x->instances.count; i++)
        add_function(x, &out, i);
    text_add(&out, "\nvoid (*const instances[])(void *const *buffers) = {\n");
    for (int i = 0; i < x->instances.count; i++)
        text_add_format(&out, "    instance_%d,\n", i);
    text_add(&out, "    NULL};\n");
    return text_format("#include <stddef.h>\n#include <stdint.h>\n#include <string.h>\n%s%s",
                       file_of_supports(x->engine, text_of(&out)), text_of(&out));
}
