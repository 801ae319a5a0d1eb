/*
 * Networks large enough for threads, sweeps, leaps and iteration, against plain methods on the
 * graph's own flip masks: flooding, and following the probability step by step.
 */
#include "base/context.h"
#include "base/random.h"
#include "support/main.h"
#include "support/naive.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    VARIABLES = 16,
    STATES = 1 << VARIABLES
};

struct subject {
    ab_dag *dag;
    uint32_t flips[STATES], component[STATES], attractors[STATES];
    uint64_t weak[STATES], strong[STATES];
    double probabilities[STATES], steps, bound;
};

/* The variables form `modules` equal groups, each regulated by itself and those before it. */
static ab_network *
random_network(ab_context *ctx, uint64_t seed, unsigned variables, unsigned modules)
{
    char text[4096] = "";
    ab_network *network;

    for (unsigned v = 0; v < variables; v++) {
        unsigned group = variables / modules, pick[3];
        for (int i = 0; i < 3; i++)
            pick[i] =
                base_random_below(&seed, v < group * modules ? (v / group + 1) * group : variables);
        uint64_t bits = base_random(&seed);
        snprintf(text + strlen(text), 100, "x%u, %sx%u %c (%sx%u %c %sx%u)\n", v,
                 bits & 1 ? "!" : "", pick[0], bits & 2 ? '&' : '|', bits & 4 ? "!" : "", pick[1],
                 bits & 8 ? '&' : '|', bits & 16 ? "!" : "", pick[2]);
    }
    CHECK_OK(ctx, ab_network_parse(ctx, text, strlen(text), AB_FORMAT_BNET, &network));
    return network;
}

static struct subject *
subject_new(uint64_t seed, unsigned threads, unsigned vector_bits)
{
    struct subject *s = calloc(1, sizeof *s);
    ab_context *ctx = ab_context_new();
    ab_network *network = random_network(ctx, seed, VARIABLES, 1U << seed % 4);
    ab_graph *graph;
    ab_chain *chain;

    ab_context_set_threads(ctx, threads);
    ab_context_set_vector_bits(ctx, vector_bits);
    CHECK_OK(ctx, ab_graph_build(ctx, network, &graph));
    CHECK_OK(ctx, ab_graph_flip_masks(ctx, graph, s->flips));
    CHECK_OK(ctx, ab_dag_build(ctx, graph, &s->dag));
    CHECK_OK(ctx, ab_dag_state_components(ctx, s->dag, s->component));
    CHECK_OK(ctx, ab_dag_attractor_components(ctx, s->dag, s->attractors));
    CHECK_OK(ctx, ab_dag_basins(ctx, s->dag, s->weak, s->strong));
    CHECK_OK(ctx, ab_chain_new(ctx, s->dag, NULL, &chain));
    CHECK_OK(ctx, ab_chain_absorb(ctx, chain, NULL, s->probabilities, &s->steps, &s->bound));
    ab_chain_free(chain);
    ab_graph_free(graph);
    ab_network_free(network);
    ab_context_free(ctx);
    return s;
}

/* Marks the states that `from` reaches, or that reach it, within its component if `confined`. */
static uint32_t
flood(const struct subject *s, uint32_t from, bool backward, bool confined, uint32_t *marks,
      uint32_t mark)
{
    static uint32_t queue[STATES];
    uint32_t count = 0;

    marks[queue[count++] = from] = mark;
    for (uint32_t at = 0; at < count; at++) {
        for (uint32_t bit = 1; bit < STATES; bit *= 2) {
            uint32_t x = queue[at], y = x ^ bit;
            if ((s->flips[backward ? y : x] & bit) && marks[y] != mark &&
                (!confined || s->component[y] == s->component[x]))
                marks[queue[count++] = y] = mark;
        }
    }
    return count;
}

/* Parts that are strongly connected, with no edge back to an earlier part, are the components. */
static void
check_components(const struct subject *s, uint32_t *member)
{
    static uint32_t size[STATES], marks[STATES], level[STATES], next[STATES];
    uint32_t count = (uint32_t)ab_dag_component_count(s->dag), highest = 0, largest = 0;
    bool right = true;

    memset(size, 0, sizeof size);
    memset(marks, 0, sizeof marks);
    memset(level, 0, sizeof level);
    for (uint32_t x = 0; x < STATES; x++) {
        next[x] = member[s->component[x]];
        member[s->component[x]] = x;
        size[s->component[x]]++;
    }
    for (uint32_t c = 0; c < count; c++) {
        right &= flood(s, member[c], false, true, marks, 1) == size[c] &&
                 flood(s, member[c], true, true, marks, 2) == size[c];
        for (uint32_t i = 0, x = member[c]; i < size[c]; i++, x = next[x]) {
            for (uint32_t bit = 1; bit < STATES; bit *= 2) {
                uint32_t to = s->component[x ^ (s->flips[x] & bit)];
                right &= to >= c;
                level[to] = to != c && level[to] <= level[c] ? level[c] + 1 : level[to];
            }
        }
        highest = level[c] > highest ? level[c] : highest;
        largest = size[c] > largest ? size[c] : largest;
    }
    ck_assert(right);
    ck_assert_uint_eq(ab_dag_level_count(s->dag), highest + 1);
    ck_assert_uint_eq(ab_dag_largest_component(s->dag), largest);
}

static void
check_basins(const struct subject *s, const uint32_t *member)
{
    static uint32_t marks[STATES], fates[STATES];
    size_t count = ab_dag_attractor_count(s->dag);
    static uint64_t strong[STATES];

    memset(marks, 0, sizeof marks);
    memset(fates, 0, sizeof fates);
    memset(strong, 0, sizeof strong);
    for (uint32_t a = 0; a < count; a++) {
        ck_assert_uint_eq(flood(s, member[s->attractors[a]], true, false, marks, a + 1),
                          s->weak[a]);
        for (uint32_t x = 0; x < STATES; x++)
            fates[x] += marks[x] == a + 1;
    }
    for (uint32_t x = 0; x < STATES; x++)
        strong[fates[x] == 1 ? marks[x] - 1 : STATES - 1]++;
    ck_assert_mem_eq(strong, s->strong, count * sizeof *strong);
}

static void
check_chain(const struct subject *s)
{
    static double mass[STATES], arrived[STATES];
    static bool terminal[STATES];
    double steps = 0, moving = 1;

    memset(terminal, 0, sizeof terminal);
    memset(arrived, 0, sizeof arrived);
    for (size_t a = 0; a < ab_dag_attractor_count(s->dag); a++)
        terminal[s->attractors[a]] = true;
    for (uint32_t x = 0; x < STATES; x++)
        mass[x] = 1.0 / STATES;
    for (uint32_t sweep = 0; moving > 1e-13; sweep++) {
        moving = 0;
        for (uint32_t i = 0; i < STATES; i++) {
            uint32_t x = sweep % 2 ? i : STATES - 1 - i;
            double here = mass[x];
            mass[x] = 0;
            if (terminal[s->component[x]]) {
                arrived[s->component[x]] += here;
                continue;
            }
            moving += here;
            here /= __builtin_popcount(s->flips[x]);
            for (uint32_t left = s->flips[x]; left != 0; left &= left - 1)
                mass[x ^ (left & -left)] += here;
        }
        steps += moving;
    }
    ck_assert_double_le(fabs(s->steps - steps), (s->bound + 1e-10) * fmax(steps, 1));
    for (size_t a = 0; a < ab_dag_attractor_count(s->dag); a++)
        ck_assert_double_le(fabs(s->probabilities[a] - arrived[s->attractors[a]]),
                            s->bound + 1e-10);
}

START_TEST(random_networks_match_plain_methods)
{
    struct subject *s = subject_new((uint64_t)_i, 1, 0),
                   *other = subject_new((uint64_t)_i, 3, 128U << _i / 4 % 2);
    uint32_t *member = calloc(STATES, sizeof *member);

    check_components(s, member);
    check_basins(s, member);
    check_chain(s);
    ab_dag_free(s->dag);
    ab_dag_free(other->dag);
    ck_assert_mem_eq(s->flips, other->flips, sizeof *s - offsetof(struct subject, flips));
    free(member);
    free(other);
    free(s);
}
END_TEST

/* A search of this size orders its roots, and that of a list does not. */
START_TEST(a_large_search_matches_that_of_a_list)
{
    ab_context *ctx = ab_context_new();
    ab_network *network = random_network(ctx, (uint64_t)_i, 19 + _i / 2, 1);
    ab_graph *graphs[2];
    ab_dag *dags[2];

    CHECK_OK(ctx, ab_graph_build(ctx, network, &graphs[0]));
    CHECK_OK(ctx, ab_graph_explore(ctx, network, NULL, &graphs[1]));
    for (int i = 0; i < 2; i++)
        CHECK_OK(ctx, ab_dag_build(ctx, graphs[i], &dags[i]));
    ck_assert_uint_eq(ab_dag_component_count(dags[0]), ab_dag_component_count(dags[1]));
    ck_assert_uint_eq(ab_dag_largest_component(dags[0]), ab_dag_largest_component(dags[1]));
    ck_assert_uint_eq(ab_dag_level_count(dags[0]), ab_dag_level_count(dags[1]));
    ck_assert_uint_eq(ab_dag_attractor_count(dags[0]), ab_dag_attractor_count(dags[1]));
    for (int i = 0; i < 2; i++) {
        ab_dag_free(dags[i]);
        ab_graph_free(graphs[i]);
    }
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_networks_match_plain_methods, 0, 24);
    tcase_add_loop_test(tests, a_large_search_matches_that_of_a_list, 0, 3);
}
