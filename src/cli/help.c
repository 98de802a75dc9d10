#include "cli/commands.h"

#include "cli/home.h"
#include "cli/options.h"
#include "run/files.h"
#include "spec/manual.h"
#include "transform/pack.h"

static void command_help(const char *program, char **words)
{
    text_vector directories = {0};
    text_vector packs = {0};
    const command_option options[] = {
        {"-I", .values = &directories}, {"--use", .values = &packs}, {0}};
    /* The operator - is no option. */
    bool is_minus = text_equal(*words, "-");
    text_vector names = options_read_own(words + is_minus, options, NULL);
    if (is_minus)
        PUSH(names, "-");
    if (names.count != 1)
        options_fail("expected the name of one operator");
    const char *home = home_find(program);
    engine *e = generator_engine(home, directories);
    const source_position *here = &(source_position){source_from_text("--use", ""), 0};
    for (int i = 0; i < packs.count; i++)
        pack_use(e, term_at(term_symbol(packs.items[i]), here));
    if (!packs.count && !manual_has(e, names.items[0]))
        manual_load_packs_for(e, names.items[0]);
    files_write(NULL, files_text(manual_page(e, names.items[0])));
}

const command help_command = {
    "help",
    "OPERATOR [--use PACK] [-I DIR]",
    "dslgen help prints an operator's documentation, from its pack. It also knows\n"
    "types, borders, rules and grammars; `dslgen help operators` lists the first.\n"
    "  --use PACK       look in this pack; by default, in any that can be found\n",
    command_help,
};
