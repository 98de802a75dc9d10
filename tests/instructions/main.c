/* Tests each instruction of an instruction set against the meaning that its pack states.

       examine [-a] [-l] [-k DIRECTORY] [-I DIRECTORY]... PLATFORM-FILE [SET]

   It takes every set that the platform loads, or else SET. -a tries all combinations of types and
   numbers, on more values; -l lists the instances; -k keeps the C in DIRECTORY, which must exist.
   The status is 1 after a fault, and otherwise 77 if the processor lacks a set. */
#include "run/files.h"
#include "samples.h"
#include "sexpr/printer.h"
#include "spec/platform.h"
#include "transform/pack.h"
#include "verdicts.h"

#include <stdio.h>
#include <unistd.h>

#define OWN_FILE(name) DSLGEN_SOURCE_DIRECTORY "/tests/instructions/" name

enum { FAULT = 1, MISUSE = 2, SKIPPED = 77 };

typedef struct {
    const char *platform, *only, *directory;
    text_vector directories;
    bool is_thorough, lists, keeps_files;
    int status;
} request;

static void examine(request *r, engine *e, const term *name)
{
    examination x = {.engine = e, .set = instructions_of(e, name), .is_thorough = r->is_thorough};
    instances_find(&x);
    for (int i = 0; r->lists && i < x.instances.count; i++)
        printf("%s: %s\n", source_describe(x.instances.items[i].rule->name->origin),
               print_term(x.instances.items[i].operation));
    batch b = batch_build(&x, OWN_FILE("runner.c"), r->directory);
    bool has_run = verdicts_reach(&x, &b);
    printf("%s: %d instances of %d rules %s; faults: %d\n", name->text, x.instances.count,
           x.rule_count, has_run ? "ran" : "compiled, but the processor lacks the set",
           x.faulted.count);
    r->status = x.faulted.count ? FAULT : !has_run && !r->status ? SKIPPED : r->status;
}

static void examine_all(void *context)
{
    request *r = context;
    r->directory = r->keeps_files ? r->directory : files_make_directory(NULL);
    engine *e = generator_engine(DSLGEN_SOURCE_DIRECTORY, r->directories);
    platform_read(e, source_read(r->platform, NULL));
    pack_check_calls(e);
    samples_load(e, OWN_FILE("signatures.pack"));
    const term *names = r->only ? LIST(term_symbol(r->only)) : engine_names(e, "instruction set");
    if (!names->count)
        diag_fail(NULL, "%s loads no instruction set", r->platform);
    FOR_ITEMS (name, names)
        examine(r, e, name);
}

static void remove_files(void *context)
{
    const request *r = context;
    if (r->directory && !r->keeps_files)
        files_remove_directory(r->directory);
}

static void examine_and_tidy(void *context)
{
    process_protect(examine_all, remove_files, context);
}

int main(int count, char **words)
{
    memory_start();
    request r = {0};
    for (int option; (option = getopt(count, words, "alk:I:")) != -1;) {
        switch (option) {
        case 'a': r.is_thorough = true; break;
        case 'l': r.lists = true; break;
        case 'k': r.directory = optarg; break;
        case 'I': PUSH(r.directories, optarg); break;
        default: r.status = MISUSE;
        }
    }
    if (r.status || optind == count || optind + 2 < count) {
        fputs("usage: examine [-a] [-l] [-k DIRECTORY] [-I DIRECTORY]... PLATFORM-FILE [SET]\n",
              stderr);
        return MISUSE;
    }
    r.keeps_files = r.directory != NULL;
    r.platform = words[optind];
    r.only = words[optind + 1];
    const char *error = diag_catch(examine_and_tidy, &r);
    if (error)
        fprintf(stderr, "%s\n", error);
    return error ? FAULT : r.status;
}
