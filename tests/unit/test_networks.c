/* Selection networks. By the 0-1 principle, one that is right for all bits is right for all
 * numbers. */
#include "fixtures.h"

#include "apc/networks.h"
#include "infer/waist.h"

enum { WIDEST = 9, TALLEST = 12, MOST_EXHAUSTED = 20, TRIALS = 2000 };

/* `outputs` windows, each one row below the last. Each digit is the width of a centred row. */
static const struct {
    const char *rows;
    int outputs;
} windows[] = {
    {"1", 1},       {"2", 1},         {"7", 1},         {"11111", 4},   {"22", 2},
    {"333", 1},     {"333", 2},       {"333", 3},       {"333", 4},     {"131", 2},
    {"4444", 2},    {"555", 2},       {"33333", 2},     {"13531", 2},   {"11511", 4},
    {"55555", 1},   {"55555", 4},     {"666666", 3},    {"1557551", 4}, {"7777777", 1},
    {"7777777", 4}, {"999999999", 1}, {"999999999", 2},
};

static term *nodes_for(const char *rows, int outputs, int rank)
{
    static term *pixels[TALLEST][WIDEST];
    term_vector nodes = {0};
    for (int top = 0; top < outputs; top++) {
        term_vector items = {0};
        terms_add(&items, term_integer(rank));
        for (int i = 0; rows[i]; i++) {
            term_vector row = {0};
            for (int width = rows[i] - '0', j = 0; j < width; j++) {
                term **pixel = &pixels[top + i][(WIDEST - width) / 2 + j];
                *pixel = *pixel ? *pixel : term_variable("x", VARIABLE_VALUE, term_word(W_I64));
                terms_add(&row, *pixel);
            }
            terms_add(&items, terms_form(W_LIST, &row));
        }
        terms_add(&nodes, terms_form(W_NTH_LEAST, &items));
    }
    return terms_list(&nodes);
}

/* A network as steps on words, each bit of which is one trial. The inputs come first. */
typedef struct {
    word operation;
    int a, b;
    uint64_t bits;
} gate;

typedef struct {
    VECTOR(gate) gates;
    term_table places;
} circuit;

static int place_of(circuit *c, term *t)
{
    const term *known = table_get(&c->places, t);
    if (known)
        return (int)known->integer;
    gate g = {.operation = t->head};
    if (t->count) {
        g.a = place_of(c, t->items[1]);
        g.b = place_of(c, t->items[2]);
    }
    table_put(&c->places, t, term_integer(c->gates.count));
    PUSH(c->gates, g);
    return c->gates.count - 1;
}

/* All inputs if they are few. Otherwise random ones, with just too few or just enough zeros. */
static void set_trial(gate *inputs, int count, int rank, int trial)
{
    int bit = trial % 64;
    int zeros = rank + trial % 2;
    for (int k = 0; k < count; k++) {
        bool is_one =
            count <= MOST_EXHAUSTED ? trial >> k & 1 : random_between(1, count - k) > zeros;
        zeros -= !is_one;
        inputs[k].bits = (bit ? inputs[k].bits : 0) | (uint64_t)is_one << bit;
    }
}

static void check_network(term *node, term *network, int rank)
{
    circuit c = {0};
    FOR_ITEMS (input, waist_free_variables(node))
        place_of(&c, input);
    int count = c.gates.count;
    int output = place_of(&c, network);
    gate *gates = c.gates.items;
    for (int first = 0; first < (count <= MOST_EXHAUSTED ? 1 << count : TRIALS); first += 64) {
        for (int bit = 0; bit < 64; bit++)
            set_trial(gates, count, rank, first + bit);
        for (gate *g = gates + count; g < gates + c.gates.count; g++)
            g->bits = g->operation == W_MIN ? gates[g->a].bits & gates[g->b].bits
                                            : gates[g->a].bits | gates[g->b].bits;
        for (int bit = 0; bit < 64; bit++) {
            int zeros = 0;
            for (int k = 0; k < count; k++)
                zeros += !(gates[k].bits >> bit & 1);
            REQUIRE((gates[output].bits >> bit & 1) == (zeros <= rank), "rank %d is wrong", rank);
        }
    }
}

START_TEST(selects_every_rank)
{
    random_seed(_i);
    int count = waist_free_variables(nodes_for(windows[_i].rows, 1, 0))->count;
    for (int rank = 0; rank < count; rank += count < 40 ? 1 : 4) {
        term *nodes = nodes_for(windows[_i].rows, windows[_i].outputs, rank);
        const term *networks = networks_open(nodes);
        for (int k = 0; k < nodes->count; k++)
            check_network(nodes->items[k], networks->items[k], rank);
    }
}
END_TEST

static const struct {
    const char *rows;
    int rank, outputs, operations;
} costs[] = {
    {"333", 0, 1, 8},           {"333", 4, 1, 30},       {"333", 4, 2, 44},
    {"333", 4, 4, 76},          {"55555", 12, 1, 206},   {"55555", 12, 2, 216},
    {"55555", 12, 4, 334},      {"7777777", 24, 1, 570}, {"7777777", 24, 4, 788},
    {"999999999", 40, 4, 1524},
};

START_TEST(takes_few_operations)
{
    term *networks = networks_open(nodes_for(costs[_i].rows, costs[_i].outputs, costs[_i].rank));
    ck_assert_int_le(waist_size(networks) - 1, costs[_i].operations);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, selects_every_rank, windows);
    ADD_TABLE_TEST(tests, takes_few_operations, costs);
}
