#include "explain/page.h"

#include "explain/page_data.h"

#include <string.h>

void page_prepare(generate_request *request)
{
    request->keep_history = true;
    term_log_replacements();
}

/* A line of the template that names a file, and the element that holds the file instead. */
typedef struct {
    const char *naming, *opener, *closer;
} inclusion;

static const inclusion inclusions[] = {
    {"<link rel=\"stylesheet\" href=\"", "<style>\n", "</style>"},
    {"<script src=\"", "<script>\n", "</script>"},
    {"<script type=\"application/json\" src=\"", "<script type=\"application/json\">", "</script>"},
};

static const char *page_file(const char *home, const char *name)
{
    return source_read(text_format("%s/page/%s", home, name), NULL)->text;
}

static const char *filled(const char *line, const char *home, const char *data)
{
    for (size_t i = 0; i < sizeof inclusions / sizeof *inclusions; i++) {
        if (!text_starts_with(line, inclusions[i].naming))
            continue;
        const char *start = line + strlen(inclusions[i].naming);
        const char *name = text_copy(start, strcspn(start, "\""));
        return text_format("%s%s%s", inclusions[i].opener,
                           text_equal(name, "design.json") ? data : page_file(home, name),
                           inclusions[i].closer);
    }
    return line;
}

const char *page_text(generator *g, const design *d, const design_sizes *sizes, const char *home)
{
    const char *rest = page_file(home, "page.html");
    const char *data = page_data(g, d, sizes, home);
    text_buffer page = {0};
    while (*rest) {
        size_t length = strcspn(rest, "\n");
        text_add(&page, filled(text_copy(rest, length), home, data));
        text_add_char(&page, '\n');
        rest += length + (rest[length] == '\n');
    }
    return text_of(&page);
}
