/* Tests each instruction of a platform's sets against the meaning that its pack states.

       examine [-a] [-l] [-k DIRECTORY] [-I DIRECTORY]... PLATFORM-FILE...

   A rule with no instance is a fault. Where rules ask about other features, such as (Float Strict),
   name more platforms: each tests only what those before it did not.

   -a tries all combinations of types and numbers, on more values; -l lists the instances; -k keeps
   the C in DIRECTORY, which must exist. The status is 1 after a fault, and otherwise 77 if the
   processor lacks a set. */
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
    text_vector platforms, directories;
    const char *directory;
    bool is_thorough, lists, keeps_files, has_skipped;
    term_table tested; /* the keys of rules and of instances */
    VECTOR(examination *) done;
} request;

/* Each platform has its own engine, so a rule is known by its place and text. */
static term *rule_key(const rule *r)
{
    return LIST(term_string(source_describe(r->name->origin)), r->written_left->plain);
}

/* The operation's name and types, and the rules that select it. */
static term *instance_key(const instance *it)
{
    term_vector key = {0};
    FOR_ITEMS (item, it->operation)
        if (item->kind == TERM_SYMBOL)
            terms_add(&key, item);
    for (int i = 0; i < it->fired.count; i++)
        terms_add(&key, rule_key(it->fired.items[i]));
    return terms_list(&key);
}

/* Leaves out what earlier platforms have tested, and returns whether anything was new. A vpack
   stays, to show the order of the lanes. */
static bool keep_untested(request *r, examination *x)
{
    int kept = 0;
    bool has_news = false;
    for (int i = 0; i < x->instances.count; i++) {
        const instance *it = &x->instances.items[i];
        bool is_new = !table_get(&r->tested, instance_key(it));
        has_news |= is_new;
        if (is_new || term_is_form(it->operation, "vpack"))
            x->instances.items[kept++] = *it;
    }
    x->instances.count = kept;
    for (int i = 0; i < kept; i++)
        table_visit(&r->tested, instance_key(&x->instances.items[i]));
    return has_news;
}

static void examine(request *r, engine *e, const term *name)
{
    examination *x = NEW(examination);
    *x = (examination){.engine = e, .set = instructions_of(e, name), .is_thorough = r->is_thorough};
    PUSH(r->done, x);
    instances_find(x);
    int new_rules = 0;
    for (int i = 0; i < x->found.count; i++)
        new_rules += table_visit(&r->tested, rule_key(x->found.items[i]));
    if (!keep_untested(r, x))
        return;
    for (int i = 0; r->lists && i < x->instances.count; i++)
        printf("%s: %s\n", source_describe(x->instances.items[i].rule->name->origin),
               print_term(x->instances.items[i].operation));
    batch b = batch_build(x, OWN_FILE("runner.c"), r->directory);
    bool has_run = verdicts_reach(x, &b);
    printf("%s: %d more rules; %d instances %s\n", name->text, new_rules, x->instances.count,
           has_run ? "ran" : "compiled, but the processor lacks the set");
    r->has_skipped |= !has_run;
}

static void examine_platform(request *r, const char *path)
{
    engine *e = generator_engine(DSLGEN_SOURCE_DIRECTORY, r->directories);
    platform_read(e, source_read(path, NULL));
    pack_check_calls(e);
    samples_load(e, OWN_FILE("signatures.pack"));
    const term *names = instructions_in_order(e);
    if (!names->count)
        diag_fail(NULL, "%s has no instruction set", path);
    FOR_ITEMS (name, names)
        examine(r, e, name);
}

static void examine_all(void *context)
{
    request *r = context;
    r->directory = r->keeps_files ? r->directory : files_make_directory(NULL);
    for (int i = 0; i < r->platforms.count; i++)
        examine_platform(r, r->platforms.items[i]);
    int faults = 0;
    for (int i = 0; i < r->done.count; i++) {
        examination *x = r->done.items[i];
        for (int k = 0; k < x->missing.count; k++)
            if (table_visit(&r->tested, rule_key(x->missing.items[k])))
                instances_fault_missing(x, x->missing.items[k]);
        faults += x->faulted.count;
    }
    if (faults)
        diag_fail(NULL, "%d of the rules failed", faults);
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

static int misuse(void)
{
    fputs("usage: examine [-a] [-l] [-k DIRECTORY] [-I DIRECTORY]... PLATFORM-FILE...\n", stderr);
    return MISUSE;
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
        default: return misuse();
        }
    }
    for (int i = optind; i < count; i++)
        PUSH(r.platforms, words[i]);
    if (!r.platforms.count)
        return misuse();
    r.keeps_files = r.directory != NULL;
    const char *error = diag_catch(examine_and_tidy, &r);
    if (error)
        fputs(error, stderr);
    return error ? FAULT : r.has_skipped ? SKIPPED : 0;
}
