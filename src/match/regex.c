#include "match/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

struct regex {
    pcre2_code *code;
    pcre2_match_data *groups;
    uint32_t group_count;
};

static void *allocate(size_t size, void *context)
{
    (void)context;
    return memory_allocate(1, size);
}

static void release(void *memory, void *context)
{
    (void)memory;
    (void)context;
}

static const regex *compile(const term *string, uint32_t options)
{
    pcre2_general_context *collected = pcre2_general_context_create(allocate, release, NULL);
    regex *made = NEW(regex);
    int error;
    size_t offset;
    made->code = pcre2_compile((PCRE2_SPTR)string->text, PCRE2_ZERO_TERMINATED, options, &error,
                               &offset, pcre2_compile_context_create(collected));
    if (!made->code) {
        PCRE2_UCHAR reason[200];
        pcre2_get_error_message(error, reason, sizeof reason);
        diag_fail(string->origin, "in the regular expression %s: %s", string->text,
                  (const char *)reason);
    }
    made->groups = pcre2_match_data_create_from_pattern(made->code, collected);
    pcre2_pattern_info(made->code, PCRE2_INFO_CAPTURECOUNT, &made->group_count);
    return made;
}

const regex *regex_compile(const term *string)
{
    return compile(string, PCRE2_ANCHORED | PCRE2_ENDANCHORED);
}

const regex *regex_compile_search(const term *string)
{
    return compile(string, 0);
}

static term *group_term(const char *text)
{
    size_t length = strlen(text);
    bool is_number = length > 0 && length < 19 && strspn(text, "0123456789") == length;
    return is_number ? term_integer(strtoll(text, NULL, 10)) : term_symbol(text);
}

term *regex_match(const regex *expression, const char *text)
{
    if (pcre2_match(expression->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0,
                    expression->groups, NULL) < 0)
        return NULL;
    const size_t *offsets = pcre2_get_ovector_pointer(expression->groups);
    term_vector groups = {0};
    for (size_t group = 1; group <= expression->group_count; group++) {
        size_t start = offsets[2 * group];
        size_t length = offsets[2 * group + 1] - start;
        terms_add(&groups, group_term(start == PCRE2_UNSET ? "" : text_copy(text + start, length)));
    }
    return terms_list(&groups);
}
