#include "cli/commands.h"

#include "cli/home.h"
#include "cli/options.h"
#include "examine/examine.h"

static void command_test(const char *program, char **words)
{
    examination x = {0};
    const char *seed = NULL;
    const command_option options[] = {{"--seed", .value = &seed},
                                      {"--update", .flag = &x.updates},
                                      {"-v", .flag = &x.is_verbose},
                                      {"-I", .values = &x.request.directories},
                                      {"--disable", .values = &x.request.disabled},
                                      {0}};
    text_vector operands = options_read_own(words, options, NULL);
    if (!operands.count)
        options_fail("no pack is given");
    x.pack = operands.items[0];
    x.seed = options_seed(seed);
    x.request.home = home_find(program);
    for (int i = 1; i < operands.count; i++) {
        if (text_ends_with(operands.items[i], ".pack"))
            options_fail("one pack is tested at a time, but %s follows it", operands.items[i]);
        text_vector *kind = text_ends_with(operands.items[i], ".ins") ? &x.specs : &x.platforms;
        PUSH(*kind, operands.items[i]);
    }
    int failures = examine_pack(&x);
    if (failures)
        diag_fail(NULL, "%s has %d failure%s", x.pack, failures, failures == 1 ? "" : "s");
}

const command test_command = {
    "test",
    "PACK [SPEC.ins...] [PLATFORM...] [OPTION...]",
    "dslgen test runs a pack's examples, tries its algebraic rules on random values,\n"
    "compares the specs in the folder tests beside it with their golden files, and\n"
    "lists the rules that never fired. PACK is a file, a folder or a name. Its rules\n"
    "are also fired and tried on each SPEC, for each PLATFORM.\n"
    "  --update         write the golden files that differ or are missing\n"
    "  --seed N         draw other instances and values; the default is 0\n"
    "  -v               say more about each rule\n",
    command_test,
};
