/* Fuzzes the decoding and reading of specs, platforms and packs. */
#include "harness.h"

#include "sexpr/printer.h"
#include "sexpr/reader.h"

/* Messages and explanations quote a form by its place, so that place must hold that form. */
static void check_place(void *context)
{
    const term *form = context;
    const source_position *where = form->origin;
    size_t end = read_end(where);
    if (end <= where->offset || end > where->file->length)
        diag_bug("the form at %s ends at byte %zu", source_describe(where), end);
    diag_note(where, "%s", print_term(form));
}

static void read_file(void *path)
{
    term *forms = read_all(source_read(path, NULL));
    print_pretty(forms);
    FOR_ITEMS (form, forms) {
        const char *error = diag_catch(check_place, form);
        if (error)
            diag_bug("a form that was read cannot be read again: %s", error);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    harness_run_afresh(read_file, (void *)harness_file(data, size));
    return 0;
}
