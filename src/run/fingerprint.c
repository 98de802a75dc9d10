#include "run/fingerprint.h"

#include "run/digest.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>

/* The starts of flags that reach beyond the sources and their headers. */
static const char *const unseen_files[] = {
    "@",         "-B",          "-L",         "-T",         "-Wl,",        "-Xlinker",
    "-Xclang",   "-specs",      "--specs",    "--config",   "-fplugin",    "-fpass-plugin",
    "-fprofile", "-fauto-prof", "--coverage", "-ftest-cov", "-save-temps", "--save-temps",
    "-fdump",    "-fopt-info",  "-arch=nat",  "--options-", NULL};

/* Those that steer a compiler without showing in what it preprocesses. */
static const char *const variables[] = {
    "COMPILER_PATH",     "GCC_EXEC_PREFIX", "LD_RUN_PATH",        "LIBRARY_PATH",
    "NVCC_APPEND_FLAGS", "NVCC_CCBIN",      "NVCC_PREPEND_FLAGS", NULL};

/* The lines of /proc/cpuinfo that -march=native follows, on x86, Arm, POWER and RISC-V. */
static const char *const processor_lines[] = {
    "vendor_id", "cpu family", "model", "flags", "Features", "CPU ", "cpu\t", "isa", NULL};

static bool starts_with_any(const char *text, const char *const *starts)
{
    for (; *starts; starts++)
        if (text_starts_with(text, *starts))
            return true;
    return false;
}

/* With its length, so that two lists never give one text. */
static void add_field(text_buffer *facts, const char *text)
{
    text_add_format(facts, "%zu:%s", strlen(text), text);
}

static void add_stamp(text_buffer *facts, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        add_field(facts,
                  text_format("%jd %jd %jd.%ld", (intmax_t)status.st_ino, (intmax_t)status.st_size,
                              (intmax_t)status.st_mtime, status.st_mtim.tv_nsec));
}

/* Every program of that name counts, since the first may be a wrapper of the next. */
static void add_programs(text_buffer *facts, const char *name)
{
    for (const char *at = getenv("PATH"); at && *at; at += *at == ':') {
        size_t length = strcspn(at, ":");
        add_stamp(facts, text_format("%.*s/%s", (int)length, at, name));
        at += length;
    }
}

/* Any word may name a program, as after ccache, or a file, as an object to link does. */
static bool add_words(text_buffer *facts, text_vector words)
{
    for (int i = 0; i < words.count; i++) {
        if (starts_with_any(words.items[i], unseen_files))
            return false;
        add_field(facts, words.items[i]);
        add_stamp(facts, words.items[i]);
        add_programs(facts, words.items[i]);
    }
    return true;
}

/* Where the system does not describe the processor, the machine's name stands for it. */
static void add_machine(text_buffer *facts)
{
    struct utsname system = {0};
    uname(&system);
    add_field(facts, system.sysname);
    add_field(facts, system.machine);
    FILE *stream = fopen("/proc/cpuinfo", "r");
    if (!stream) {
        add_field(facts, system.nodename);
        return;
    }
    char line[8192];
    while (fgets(line, sizeof line, stream) && *line != '\n')
        if (starts_with_any(line, processor_lines))
            add_field(facts, line);
    fclose(stream);
}

static const char *without(const char *text, const char *part)
{
    text_buffer rest = {0};
    for (const char *found; (found = strstr(text, part)); text = found + strlen(part))
        text_add_bytes(&rest, text, (size_t)(found - text));
    text_add(&rest, text);
    return text_of(&rest);
}

/* Adds what the compiler prints when it is given this option and these files. */
static bool add_answer(text_buffer *facts, const toolchain *tools, const char *option,
                       text_vector files, const char *directory)
{
    text_vector arguments = {0};
    PUSH(arguments, option);
    for (int i = 0; i < files.count; i++)
        PUSH(arguments, files.items[i]);
    const char *answer = toolchain_ask(tools, arguments, text_format("%s/answer", directory));
    if (answer)
        add_field(facts, digest_of(files_text(without(answer, directory))));
    return answer && *answer;
}

const char *fingerprint_of(const toolchain *tools, text_vector sources, text_vector link_flags,
                           const char *directory)
{
    text_buffer facts = {0};
    if (!add_words(&facts, toolchain_command(tools)) || !add_words(&facts, link_flags) ||
        !add_answer(&facts, tools, "--version", (text_vector){0}, directory) ||
        !add_answer(&facts, tools, "-E", sources, directory))
        return NULL;
    /* The preprocessor shows neither a pragma that it obeys itself nor what link flags enable. */
    for (int i = 0; i < sources.count; i++)
        add_field(&facts, digest_of(files_read(sources.items[i])));
    for (const char *const *name = variables; *name; name++) {
        const char *value = getenv(*name);
        add_field(&facts, value ? value : "");
    }
    add_machine(&facts);
    return digest_of(files_text(text_of(&facts)));
}
