#include "explain/reporter.h"

#include <inttypes.h>
#include <string.h>

bool report_is_left_out(const reporter *r, int at, int count, int most)
{
    return !r->is_whole && count > most + 1 && at >= most - most / 2 && at < count - most / 2;
}

const char *report_gap(const reporter *r, int at, int count, int most, const char *items)
{
    bool is_first =
        report_is_left_out(r, at, count, most) && !report_is_left_out(r, at - 1, count, most);
    return is_first ? text_format("... %d more %s; --all lists them", count - most, items) : NULL;
}

const char *report_listed(const reporter *r, const text_vector *names)
{
    text_buffer text = {0};
    int shown = r->is_whole || names->count <= MOST_NAMES ? names->count : MOST_NAMES - 1;
    for (int k = 0; k < shown; k++)
        text_add_format(&text, "%s%s", k ? ", " : "", names->items[k]);
    if (shown < names->count)
        text_add_format(&text, " and %d more", names->count - shown);
    return text_of(&text);
}

const char *report_names(const reporter *r, const design_stages *stages)
{
    text_vector names = {0};
    for (int k = 0; k < stages->count; k++)
        PUSH(names, stages->items[k]->name);
    return report_listed(r, &names);
}

const char *report_number(int64_t number)
{
    return number < 1000
               ? text_format("%" PRId64, number)
               : text_format("%s,%03d", report_number(number / 1000), (int)(number % 1000));
}

const char *report_place(const source_position *where)
{
    const char *slash = strrchr(where->file->path, '/');
    return text_format("%s:%d", slash ? slash + 1 : where->file->path, design_line_of(where));
}

const char *report_joined(const text_vector *phrases, const char *joint)
{
    text_buffer text = {0};
    for (int k = 0; k < phrases->count; k++)
        text_add_format(&text, "%s%s", k ? joint : "", phrases->items[k]);
    return text_of(&text);
}
