#include "formats/formats.h"

#include "formats/fit.h"
#include "formats/gzip.h"
#include "formats/lines.h"

#include <string.h>
#include <unistd.h>

static const file_format *const formats[] = {
    &format_npy,        &format_png,   &format_jpeg,  &format_tiff,      &format_pnm,
    &format_pbm,        &format_pgm,   &format_ppm,   &format_pam,       &format_pfm,
    &format_csv,        &format_tsv,   &format_tbl,   &format_wav,       &format_raw,
    &format_mtx,        &format_graph, &format_edges, &format_adjacency, &format_mtx_graph,
    &format_mtx_sparse, &format_gmsh,  &format_vtk,   &format_vtu};
enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

/* Names */

static bool is_among(const char *name, const char *names)
{
    return *name && !strchr(name, ' ') &&
           strstr(text_format(" %s ", names), text_format(" %s ", name));
}

static const char *without_gz(const char *name)
{
    return text_ends_with(name, ".gz") ? text_copy(name, strlen(name) - strlen(".gz")) : name;
}

/* `kind` is NULL for any format. */
static const file_format *format_of_extension(const char *extension, const structure_kind *kind)
{
    for (int i = 0; i < FORMAT_COUNT; i++)
        if ((!kind || formats[i]->holds == kind) && is_among(extension, formats[i]->extensions))
            return formats[i];
    return NULL;
}

static array_file find_file_of(const char *text, const structure_kind *kind)
{
    const char *lower = text_lower(text);
    bool is_gzipped = text_ends_with(lower, ".gz");
    size_t name_end = strcspn(text, ",:"), prefix_end = strcspn(text, ":");
    const char *name = text_copy(lower, name_end);
    const file_format *named =
        text[prefix_end] ? format_of_extension(without_gz(name), kind) : NULL;
    if (named)
        return (array_file){text + prefix_end + 1, named,
                            text_copy(lower + name_end, prefix_end - name_end),
                            is_gzipped || text_ends_with(name, ".gz")};
    const char *dot = strrchr(without_gz(lower), '.');
    const file_format *format = dot ? format_of_extension(dot + 1, kind) : NULL;
    return (array_file){text, format, "", is_gzipped};
}

static array_file find_whole_file(const char *text)
{
    array_file file = find_file_of(text, NULL);
    if (!file.format && files_is_stream(text))
        file.format = &format_npy;
    return file;
}

/* a.csv:1,3 is short for csv,columns=1+3:a.csv. A colon that follows no extension is in the name.
 */
static array_file find_file(const char *text)
{
    array_file whole = find_whole_file(text);
    const char *colon = strrchr(whole.path, ':');
    if (!colon || !colon[1] || find_whole_file(colon).format)
        return whole;
    array_file part = find_whole_file(text_copy(text, (size_t)(colon - text)));
    if (!part.format || !part.format->holds_tables || !find_whole_file(part.path).format ||
        access(whole.path, F_OK) == 0)
        return whole;
    char *columns = (char *)text_lower(colon + 1);
    for (char *comma; (comma = strchr(columns, ','));)
        *comma = '+';
    part.settings = text_format("%s,columns=%s", part.settings, columns);
    return part;
}

bool format_names_file(const char *text)
{
    return find_file(text).format != NULL;
}

array_file format_file(const char *text)
{
    array_file file = find_file(text);
    if (file.format)
        return file;
    text_buffer known = {0};
    for (int i = 0; i < FORMAT_COUNT; i++)
        if (!formats[i]->holds)
            text_add_format(&known, " %s", formats[i]->extensions);
    diag_fail(NULL,
              "cannot tell the format of \"%s\": a file's name must end in one of these, or have "
              "it in front as in csv:FILE:%s",
              text, text_of(&known));
}

array_file format_structure_file(const char *text, const structure_kind *kind)
{
    const file_format *usual = NULL;
    for (int i = 0; i < FORMAT_COUNT && !usual; i++)
        if (formats[i]->holds == kind)
            usual = formats[i];
    const char *colon = strchr(text, ':');
    bool starts_with_setting =
        colon && usual && usual->reading_settings &&
        is_among(text_lower(text_copy(text, strcspn(text, ",:"))), usual->reading_settings);
    array_file file = find_file_of(starts_with_setting ? colon + 1 : text, kind);
    file.format = file.format ? file.format : usual;
    if (starts_with_setting)
        file.settings = text_format("%s,%s", file.settings,
                                    text_lower(text_copy(text, (size_t)(colon - text))));
    return file;
}

void format_check_settings(const transfer *t)
{
    const file_format *format = t->file.format;
    const char *known = t->is_writing ? format->writing_settings : format->reading_settings;
    if (format->checks_settings && !t->is_writing)
        return;
    for (const char *at = t->file.settings; (at = strchr(at, ','));) {
        size_t length = strcspn(++at, ",=");
        const char *name = text_copy(at, length + (at[length] == '='));
        if (!known || !is_among(name, known))
            codec_fail(t, "\"%s\" is not among the settings for %s %s: %s", name,
                       t->is_writing ? "writing" : "reading", format->name,
                       known ? known : "there are none");
    }
}

/* Contents */

static void require_array(const transfer *t)
{
    if (t->file.format->holds)
        codec_fail(t, "a file of the format %s holds a %s, %s", t->file.format->name,
                   t->file.format->holds->name,
                   t->is_writing ? "and can only be read" : "not an array");
}

void format_require_library(const transfer *t)
{
    if (t->is_writing && !t->file.format->encode_structure)
        require_array(t);
    if (t->file.format->library && !t->file.format->decode)
        codec_fail_absent(t, t->file.format->library, t->file.format->package);
    if (t->file.is_gzipped)
        gzip_require_library(t);
}

static void follow_signature(transfer *t, file_content content)
{
    const file_format *named = t->file.format;
    if (named->recognises && named->recognises(content))
        return;
    const file_format *found = NULL;
    for (int i = 0; i < FORMAT_COUNT; i++)
        if (formats[i]->recognises && formats[i]->recognises(content) &&
            (!found || (found->holds != named->holds && formats[i]->holds == named->holds)))
            found = formats[i];
    if (found && !files_is_stream(t->file.path))
        codec_note(t, "it is read as the %s file that it is", found->name);
    if (found)
        t->file.format = found;
    else if (named->recognises && named->holds) /* these are text */
        diag_fail(&(source_position){lines_open(t->file.path, content).file, 0},
                  "it is not a %s file, since this line is not the first of one", named->name);
    else if (named->recognises)
        codec_fail(t, "it is not a %s file%s", named->name,
                   content.length < 12 ? ", or is cut short" : "");
}

static file_content unpacked(transfer *t, file_content content)
{
    bool may_be_any_bytes = t->file.format->layout == LAYOUT_FLAT;
    if (t->file.is_gzipped || (!may_be_any_bytes && gzip_recognises(content)))
        content = gzip_unpack(t, content);
    if (!may_be_any_bytes && !content.length && !t->file.format->may_be_empty)
        codec_fail(t, "the file is empty");
    if (!may_be_any_bytes)
        follow_signature(t, content);
    format_require_library(t);
    return content;
}

static array *decoded(transfer *t, file_content content)
{
    require_array(t);
    if (t->file.format->encode_fields)
        codec_fail(t, "%s files are only written", t->file.format->name);
    return t->file.format->decode(t, content);
}

static file_content packed(transfer *t, file_content content)
{
    return t->file.is_gzipped ? gzip_pack(t, content) : content;
}

array *format_decode(transfer *t, file_content content)
{
    return decoded(t, unpacked(t, content));
}

array *format_read_input(transfer *t, file_content content)
{
    content = unpacked(t, content);
    array *found = structures_read_beside(t, content);
    return found ? found : fit_input(t, decoded(t, content));
}

void format_decode_structure(transfer *t, file_content content, structure *s)
{
    content = unpacked(t, content);
    if (t->file.format->holds != s->kind)
        codec_fail(t, "%s is a %s, which a file of the format %s does not hold", s->fields->record,
                   s->kind->name, t->file.format->name);
    s->path = t->file.path;
    t->file.format->decode_structure(t, content, s);
    for (int i = 0; i < s->count; i++)
        if (!s->arrays[i])
            codec_fail(t, "a %s in a file has nothing for %s", s->kind->name, s->fields[i].name);
}

file_content format_encode_fields(const file_fields *fields)
{
    transfer *first = &fields->items->transfer;
    format_require_library(first);
    return packed(first, first->file.format->encode_fields(fields));
}

file_content format_encode_structure(transfer *t, const structure *s)
{
    format_require_library(t);
    return packed(t, t->file.format->encode_structure(t, s));
}

void format_decode_table(transfer *t, file_content content, table columns)
{
    content = unpacked(t, content);
    if (!structures_read_table_beside(t, content, columns))
        table_read(t, content, columns);
}

file_content format_encode_table(transfer *t, table columns)
{
    format_require_library(t);
    return packed(t, table_write(t, structures_table_to_write(&t->structures, columns)));
}

file_content format_encode(transfer *t, const array *values)
{
    format_require_library(t);
    return packed(t, t->file.format->encode(t, values));
}

file_content format_write_output(transfer *t, const array *result)
{
    format_require_library(t);
    file_content content = structures_write_beside(t, result);
    return content.bytes ? packed(t, content) : format_encode(t, fit_output(t, result));
}
