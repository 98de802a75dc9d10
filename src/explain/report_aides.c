/* What a short report says of the kernels that prepare and check for the one in hand. */
#include "explain/reporter.h"

#include "explain/sheet.h"
#include "infer/facts.h"

enum { MOST_KEPT = 8, MOST_CHECKS = 4 };

static void add_new(text_vector *texts, const char *text)
{
    for (int k = 0; k < texts->count; k++)
        if (text_equal(texts->items[k], text))
            return;
    PUSH(*texts, text);
}

static void add_list(reporter *r, const char *title, text_vector items, int most, const char *joint)
{
    const char *more = "";
    if (items.count > most + 1) {
        more = text_format("%sand %d more", joint, items.count - most);
        items.count = most;
    }
    if (items.count)
        sheet_add_paragraph(&r->out, 0, 4,
                            text_format("%s: %s%s", title, report_joined(&items, joint), more));
}

static void add_kept(reporter *r, const design_kernel *preparer)
{
    text_vector kept = {0};
    for (int at = 0; at < preparer->stages.count; at++) {
        const design_stage *stage = preparer->stages.items[at];
        if (stage->home == HOME_OUTPUT)
            PUSH(kept, text_format("%s %s", stage->name, stage->type));
    }
    int passes = preparer->passes.count;
    add_list(r,
             text_format("Kept by %s, in %d pass%s that --all shows", preparer->function, passes,
                         passes == 1 ? "" : "es"),
             kept, MOST_KEPT, ", ");
}

void report_add_aides(reporter *r, const design_part *part)
{
    text_vector each_call = {0}, once = {0};
    for (int at = 0; at < part->kernels.count; at++) {
        const design_kernel *k = part->kernels.items[at];
        if (k->owner != r->kernel->owner)
            continue;
        if (k->aide == AIDE_PREPARER)
            add_kept(r, k);
        FOR_ITEMS (what, k->checks)
            add_new(k->known->is_preparing ? &once : &each_call, what->text);
    }
    add_list(r, "Checked in preparing", once, MOST_CHECKS, "; ");
    add_list(r, "Checked in each call", each_call, MOST_CHECKS, "; ");
}
