#include "explain/reading.h"
#include "infer/types.h"
#include "infer/waist.h"

static const struct {
    remark_topic topic;
    const char *text, *advice;
} wordings[] = {
    {TOPIC_FACT, "", ""},
#define REMARK_KIND(name, topic, text, advice) {TOPIC_##topic, text, advice},
#include "apc/remarks.def"
#undef REMARK_KIND
};

static const char *const verdicts[] = {
    [TOPIC_FACT] = "",
    [TOPIC_ORDER] = "order",
    [TOPIC_TILES] = "tiles",
    [TOPIC_SLICES] = "slices",
    [TOPIC_SWEEPS] = "sweeps",
    [TOPIC_ONE_SWEEP] = "one sweep at a time",
    [TOPIC_INLINING] = "not inlined",
    [TOPIC_MERGING] = "not merged",
    [TOPIC_STORAGE] = "stored whole",
    [TOPIC_THREADS] = "no threads",
    [TOPIC_VECTORS] = "no vectors",
    [TOPIC_LANES] = "lane by lane",
    [TOPIC_GATHERING] = "gathered",
    [TOPIC_REPLICATION] = "replicated",
};

bool design_is_on_cluster(const design_remark *made)
{
    return made->verdict == verdicts[TOPIC_GATHERING] ||
           made->verdict == verdicts[TOPIC_REPLICATION];
}

remark_topic design_topic(remark_kind kind)
{
    return wordings[kind].topic;
}

remark design_latest(const design_reader *r, const term *subject, remark_topic topic)
{
    remark_vector all = remarks_on(r->engine, subject);
    for (int at = all.count - 1; at >= 0; at--)
        if (design_topic(all.items[at].kind) == topic)
            return all.items[at];
    return (remark){0};
}

const source_position *design_in_spec(const source_position *where)
{
    return where && !text_ends_with(where->file->path, ".pack") ? where : NULL;
}

static const char *detail_text(const design_reader *r, term *detail)
{
    while (detail->head == W_ROW || detail->head == W_TUPLE)
        detail = detail->items[1];
    const design_stage *stage = design_stage_of(r, detail);
    if (stage)
        return design_holder(stage)->name;
    if (detail->head == W_ARRAY)
        return detail->label ? detail->label : "a table";
    if (detail->kind == TERM_SYMBOL)
        return design_operation_name(detail);
    return detail->kind == TERM_STRING ? detail->text : design_formula(detail);
}

design_remark design_worded(const design_reader *r, remark made, const source_position *where)
{
    text_buffer reason = {0};
    const char *latest = "";
    for (const char *at = wordings[made.kind].text; *at; at++) {
        if (*at != '$') {
            text_add_char(&reason, *at);
        } else if (*++at == 's') {
            text_add(&reason, text_equal(latest, "1") ? "" : "s");
        } else {
            latest = detail_text(r, made.details->items[*at - '1']);
            text_add(&reason, latest);
        }
    }
    const char *advice = wordings[made.kind].advice;
    bool may_be_split = r->kernel->cluster && design_topic(made.kind) == TOPIC_STORAGE;
    return (design_remark){may_be_split ? "not a ring" : verdicts[design_topic(made.kind)],
                           text_of(&reason), *advice ? advice : NULL, where};
}

const char *design_home_name(design_home home)
{
    static const char *const names[HOME_COUNT] = {
        [HOME_INPUT] = "input",       [HOME_OUTPUT] = "output", [HOME_INLINED] = "inlined",
        [HOME_REGISTER] = "register", [HOME_RING] = "ring",     [HOME_SCRATCH] = "scratch",
        [HOME_HEAP] = "heap",         [HOME_TABLE] = "table",   [HOME_SHARED] = "shared",
        [HOME_DEVICE] = "device"};
    return names[home];
}

int design_line_of(const source_position *where)
{
    int line = 1;
    for (size_t at = 0; at < where->offset; at++)
        line += where->file->text[at] == '\n';
    return line;
}
