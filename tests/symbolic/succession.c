/* The succession diagram and its analyses, against their definitions. */
#include "base/text.h"
#include "operational/decision.h"
#include "symbolic/spans.h"
#include "symbolic/suites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct oracle {
    const struct naive_model *model;
    const ab_network *network; /* the model's, perhaps with a variable fixed */
    struct span whole, traps[MOST_SUBSPACES];
    size_t trap_count;

    const ab_table *nodes, *edges;
};

static const double *
numbers(const ab_table *table, const char *column)
{
    return ab_table_numbers(table, ab_table_find(table, column));
}

static const char *
pattern_at(const struct oracle *o, const ab_table *table, size_t row)
{
    return ab_table_patterns(table, ab_table_find(table, "pattern")) +
           row * (o->model->variables + 1);
}

static struct span
node_at(const struct oracle *o, double node)
{
    return span_of(pattern_at(o, o->nodes, (size_t)node));
}

static bool
same(struct span a, struct span b)
{
    return a.off == b.off && a.on == b.on;
}

static bool
has_state(const struct oracle *o, struct span span, unsigned state)
{
    return o->model->admissible[state] && holds(span, span_of_state(o->model, state));
}

/* Whether each free variable's rule takes both values. */
static bool
is_percolated(const struct oracle *o, struct span span)
{
    unsigned off = 0, on = 0;

    for (unsigned x = 0; x < o->model->states; x++) {
        off |= has_state(o, span, x) ? ~(x ^ o->model->flips[x]) : 0;
        on |= has_state(o, span, x) ? x ^ o->model->flips[x] : 0;
    }
    return (span.off & span.on & ~(off & on)) == 0;
}

/* The largest percolated trap space inside one. */
static struct span
percolate(const struct oracle *o, struct span span)
{
    struct span largest = {0, 0};

    for (size_t i = 0; i < o->trap_count; i++)
        if (holds(span, o->traps[i]) && !holds(largest, o->traps[i]) &&
            is_percolated(o, o->traps[i]))
            largest = (struct span){largest.off | o->traps[i].off, largest.on | o->traps[i].on};
    return largest;
}

static unsigned
find_inputs(const struct oracle *o)
{
    unsigned inputs = o->whole.off & o->whole.on;

    for (unsigned x = 0; x < o->model->states; x++)
        inputs &= has_state(o, o->whole, x) ? ~o->model->flips[x] : ~0U;
    for (unsigned v = 0; v < o->model->variables; v++)
        if (ab_network_threshold(o->network, v) > 0 && !ab_network_is_input(o->network, v))
            inputs &= ~(1U << v);
    return inputs;
}

/* Whether a trap space is one of the largest inside a node that have values for some inputs. */
static bool
is_motif(const struct oracle *o, struct span node, unsigned inputs, struct span span)
{
    if (!holds(node, span) || same(node, span) || (span.off & span.on & inputs) != 0)
        return false;
    for (size_t i = 0; i < o->trap_count; i++) {
        struct span other = o->traps[i];
        if (holds(node, other) && holds(other, span) && !same(other, node) && !same(other, span) &&
            (other.off & other.on & inputs) == 0)
            return false;
    }
    return true;
}

/* A node with some levels, such as "a=1,b=0..1". */
static struct span
with_values(const struct oracle *o, struct span span, const char *text)
{
    for (char *end; strchr(text, '=') != NULL; text = end + (*end == ',')) {
        size_t length = strcspn(text, "=");
        unsigned long low = strtoul(text + length + 1, &end, 10);
        unsigned long high = *end == '.' ? strtoul(end + 2, &end, 10) : low;

        for (unsigned v = 0; v < o->model->variables; v++) {
            const char *name = ab_network_species_name(o->network, v);
            unsigned threshold = ab_network_threshold(o->network, v);

            if (strlen(name) != length || strncmp(name, text, length) != 0)
                continue;
            threshold += threshold == 0;
            span.off &= ~((unsigned)(threshold <= low) << v);
            span.on &= ~((unsigned)(threshold > high) << v);
        }
    }
    return span;
}

/* Each motif is on exactly one edge, which leads to what it percolates to. */
static void
check_edges(const struct oracle *o, size_t row)
{
    size_t column = ab_table_find(o->edges, "motifs"), expected = 0, listed = 0;
    const int64_t *offsets = ab_table_offsets(o->edges, column, 0);
    const char *const *texts = ab_table_texts(o->edges, column);
    const double *sources = numbers(o->edges, "source"), *targets = numbers(o->edges, "target");
    struct span node = node_at(o, (double)row);
    unsigned inputs = row == 0 ? find_inputs(o) : 0;

    for (size_t i = 0; i < o->trap_count; i++)
        expected += is_motif(o, node, inputs, o->traps[i]);
    for (size_t e = 0; e < ab_table_row_count(o->edges); e++) {
        for (int64_t at = offsets[e]; sources[e] == (double)row && at < offsets[e + 1]; at++) {
            struct span motif = with_values(o, node, texts[at]);

            ck_assert(is_motif(o, node, inputs, motif));
            ck_assert(same(percolate(o, motif), node_at(o, targets[e])));
            for (int64_t earlier = at - (int64_t)listed++; earlier < at; earlier++)
                ck_assert_str_ne(texts[earlier], texts[at]);
        }
        for (size_t f = 0; sources[e] == (double)row && f < e; f++)
            ck_assert(sources[f] != sources[e] || targets[f] != targets[e]);
    }
    ck_assert_uint_eq(listed, expected);
    ck_assert(numbers(o->nodes, "leaf")[row] == (expected == 0));
}

static void
check_level(const struct oracle *o, size_t row)
{
    const double *levels = numbers(o->nodes, "level");
    double highest = 0;

    for (size_t e = 0; e < ab_table_row_count(o->edges); e++)
        if (numbers(o->edges, "target")[e] == (double)row)
            highest = fmax(highest, levels[(size_t)numbers(o->edges, "source")[e]]);
    ck_assert(levels[row] == highest + 1 && (row == 0 || levels[row - 1] <= levels[row]));
    for (size_t earlier = 0; earlier < row; earlier++)
        ck_assert(!same(node_at(o, (double)earlier), node_at(o, (double)row)));
}

static void
check_interactions(const struct oracle *o, size_t row)
{
    size_t column = ab_table_find(o->nodes, "at_work");
    const int64_t *offsets = ab_table_offsets(o->nodes, column, 0);
    const double *pairs = ab_table_numbers(o->nodes, column);
    struct span node = node_at(o, (double)row);
    unsigned listed[MOST_VARIABLES] = {0};

    for (int64_t at = offsets[row]; at < offsets[row + 1]; at++)
        listed[(size_t)pairs[2 * at]] |= 1U << (unsigned)pairs[2 * at + 1];
    for (unsigned u = 0; u < o->model->variables; u++) {
        unsigned targets = 0;

        for (unsigned x = 0; x < o->model->states && !ab_network_is_input(o->network, u); x++) {
            unsigned y = x ^ 1U << u;
            if (has_state(o, node, x) && has_state(o, node, y))
                targets |= x ^ o->model->flips[x] ^ y ^ o->model->flips[y];
        }
        ck_assert_uint_eq(listed[u], targets & o->whole.off & o->whole.on);
    }
}

/* The point is the smallest trap space that holds both, and a loop decides there. */
static void
check_decision(ab_context *ctx, const struct oracle *o, const char *const names[2])
{
    struct span both = {span_of(names[0]).off | span_of(names[1]).off,
                        span_of(names[0]).on | span_of(names[1]).on};
    struct span least = o->whole;
    bool apart = false, decides = false;
    ab_decision *decision;

    for (size_t i = 0; i < o->trap_count; i++)
        if (holds(o->traps[i], both))
            least = (struct span){least.off & o->traps[i].off, least.on & o->traps[i].on};
    for (unsigned v = 0; v < o->model->variables; v++)
        apart |= names[0][v] != names[1][v] && ab_network_is_input(o->network, v);
    CHECK_OK(ctx, ab_decision_among_traps(ctx, o->network, NULL, names, 0, &decision));
    ck_assert_uint_eq(ab_decision_count(decision), !apart);
    if (!apart) {
        const ab_operational *graph = ab_decision_operational(decision, 0);

        ck_assert(same(span_of(ab_operational_origin(graph)), least));
        for (size_t loop = 0; loop < ab_operational_loops_listed(graph); loop++)
            decides |= ab_decision_loop_decides(decision, 0, loop) != 0;
        ck_assert(decides);
    }
    ab_decision_free(decision);
}

static void
check_diagram(ab_context *ctx, struct oracle *o, const ab_network *network)
{
    const char *leaves[2] = {NULL, NULL};
    ab_result *result;

    o->network = network;
    o->whole = (struct span){0, 0};
    for (unsigned v = 0; v < o->model->variables; v++) {
        o->whole.off |= (unsigned)(ab_network_fixed_value(network, v) != 1) << v;
        o->whole.on |= (unsigned)(ab_network_fixed_value(network, v) != 0) << v;
    }
    o->trap_count = list_trap_spaces(o->model, o->whole, o->traps);
    CHECK_OK(ctx, ab_ask_succession(ctx, network, NULL, 0, 1, &result));
    o->nodes = ab_result_find(result, "nodes");
    o->edges = ab_result_find(result, "edges");
    ck_assert(same(node_at(o, 0), percolate(o, o->whole)));
    for (size_t row = 0; row < ab_table_row_count(o->nodes); row++) {
        check_edges(o, row);
        check_level(o, row);
        check_interactions(o, row);
        if (numbers(o->nodes, "leaf")[row] == 0)
            continue;
        leaves[0] = leaves[1];
        leaves[1] = pattern_at(o, o->nodes, row);
        if (leaves[0] != NULL)
            check_decision(ctx, o, leaves);
    }
    ab_result_free(result);
}

static const unsigned features[] = {0, NAIVE_MODULES, NAIVE_MODULES | NAIVE_LEVELS,
                                    NAIVE_LEVELS | NAIVE_RATES};

START_TEST(the_diagram_matches_its_definition)
{
    ab_context *ctx = ab_context_new();
    struct oracle *o = calloc(1, sizeof *o);
    char assignment[64];

    for (unsigned seed = 0; seed < 100; seed++) {
        struct naive_model *model = naive_new(ctx, seed, 3 + seed % 5, features[_i]);
        ab_network *fixed;

        o->model = model;
        check_diagram(ctx, o, model->network);
        base_format(ctx, assignment, sizeof assignment, "%s=1",
                    ab_network_species_name(model->network, 0));
        CHECK_OK(ctx, ab_network_fix(ctx, model->network, assignment, &fixed));
        check_diagram(ctx, o, fixed);
        ab_network_free(fixed);
        naive_free(model);
    }
    free(o);
    ab_context_free(ctx);
}
END_TEST

struct coverage {
    unsigned intervals, misses;
};

static void
check_share(const ab_result *result, const ab_table *table, size_t row, double truth,
            struct coverage *coverage)
{
    if (ab_result_is_exact(result)) {
        ck_assert_double_eq_tol(numbers(table, "probability")[row], truth, 1e-6);
    } else if (truth < 1 - 1e-9) {
        coverage->intervals++;
        coverage->misses +=
            !(numbers(table, "lower")[row] <= truth && truth <= numbers(table, "upper")[row]);
    }
}

static double
probability_of(const struct oracle *o, const double *arrival, double node)
{
    double sum = 0;

    for (unsigned x = 0; x < o->model->states; x++)
        sum += has_state(o, node_at(o, node), x) ? arrival[x] : 0;
    return sum;
}

static void
check_probabilities(ab_context *ctx, struct oracle *o, const ab_options *options,
                    struct coverage *coverage)
{
    double arrival[NAIVE_STATES] = {0};
    ab_result *result;

    naive_absorb(o->model, NULL, arrival);
    CHECK_OK(ctx, ab_ask_succession(ctx, o->model->network, options, 1, 0, &result));
    ck_assert(ab_result_is_exact(result) == (options == NULL));
    o->nodes = ab_result_find(result, "nodes");
    o->edges = ab_result_find(result, "edges");
    for (size_t row = 0; row < ab_table_row_count(o->nodes); row++)
        check_share(result, o->nodes, row, probability_of(o, arrival, (double)row), coverage);
    for (size_t row = 0; row < ab_table_row_count(o->edges); row++)
        check_share(result, o->edges, row,
                    probability_of(o, arrival, numbers(o->edges, "target")[row]) /
                        probability_of(o, arrival, numbers(o->edges, "source")[row]),
                    coverage);
    ab_result_free(result);
}

START_TEST(probabilities_match_the_chain)
{
    ab_context *ctx = ab_context_new();
    struct oracle *o = calloc(1, sizeof *o);
    struct coverage coverage = {0, 0};
    ab_options *sampling;

    CHECK_OK(ctx, ab_options_new(ctx, &sampling));
    ab_options_set_engine(sampling, AB_ENGINE_SAMPLING);
    ab_options_set_tolerance(sampling, 0.03);
    ab_options_set_effort(sampling, 0.005);
    for (unsigned seed = 0; seed < 160; seed++) {
        struct naive_model *model = naive_new(ctx, seed, 4 + seed / 4 % 4, features[seed % 4]);

        o->model = model;
        ab_options_set_seed(sampling, seed);
        check_probabilities(ctx, o, NULL, &coverage);
        check_probabilities(ctx, o, sampling, &coverage);
        naive_free(model);
    }
    ck_assert_uint_gt(coverage.intervals, 500);
    ck_assert_double_lt(coverage.misses, 0.08 * coverage.intervals);
    ab_options_free(sampling);
    free(o);
    ab_context_free(ctx);
}
END_TEST

void
add_succession_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_diagram_matches_its_definition, 0, 4);
    tcase_add_test(tests, probabilities_match_the_chain);
}
