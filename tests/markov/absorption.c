/* Probabilities and expected steps of the state chain, against brute force and closed forms. */
#include "base/random.h"
#include "support/main.h"
#include "support/naive.h"

#include <asyncbool/builder.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

struct answer {
    ab_dag *dag;
    double probabilities[NAIVE_STATES], steps, bound;
};

static ab_status
absorb(ab_context *ctx, const ab_network *network, const ab_start *start, struct answer *answer)
{
    ab_graph *graph;
    ab_chain *chain;

    CHECK_OK(ctx, ab_graph_build(ctx, network, &graph));
    CHECK_OK(ctx, ab_dag_build(ctx, graph, &answer->dag));
    CHECK_OK(ctx, ab_chain_new(ctx, answer->dag, NULL, &chain));
    ab_graph_free(graph);
    ab_status status =
        ab_chain_absorb(ctx, chain, start, answer->probabilities, &answer->steps, &answer->bound);
    ab_chain_free(chain);
    return status;
}

/* The errors must lie within the bound that the answer states. */
static void
check_start(ab_context *ctx, const struct naive_model *model, const ab_start *start,
            const double *by_state)
{
    double arrival[NAIVE_STATES], steps = naive_absorb(model, by_state, arrival), error = 0;
    uint32_t component[NAIVE_STATES], attractors[NAIVE_STATES];
    struct answer answer;

    CHECK_OK(ctx, absorb(ctx, model->network, start, &answer));
    CHECK_OK(ctx, ab_dag_state_components(ctx, answer.dag, component));
    CHECK_OK(ctx, ab_dag_attractor_components(ctx, answer.dag, attractors));
    for (size_t a = 0; a < ab_dag_attractor_count(answer.dag); a++) {
        unsigned least = 0;
        while (component[least] != attractors[a])
            least++;
        error += fabs(answer.probabilities[a] - arrival[least]);
        ck_assert(arrival[least] > 0 || answer.probabilities[a] == 0);
    }
    ck_assert_double_le(answer.bound, 1e-9);
    ck_assert_double_le(error, answer.bound);
    ck_assert_double_le(fabs(answer.steps - steps) / fmax(steps, 1), answer.bound);
    ab_dag_free(answer.dag);
}

static void
check_patterns(ab_context *ctx, const struct naive_model *model, uint64_t seed)
{
    const double weights[] = {1, 3};
    char patterns[2][NAIVE_VARIABLES + 1] = {"", ""};
    double by_state[NAIVE_STATES] = {0};
    ab_start *start;

    for (int i = 0; i < 2; i++) {
        unsigned state = base_random_below(&seed, model->states), fitting = 0;
        unsigned care = base_random_below(&seed, model->states);
        care |= base_random_below(&seed, model->states);
        while (!model->admissible[state])
            state--;
        for (unsigned v = 0; v < model->variables; v++)
            patterns[i][v] = (char)(care >> v & 1 ? '0' + (state >> v & 1) : '*');
        for (unsigned x = 0; x < model->states; x++)
            fitting += model->admissible[x] && ((x ^ state) & care) == 0;
        for (unsigned x = 0; x < model->states; x++)
            by_state[x] +=
                model->admissible[x] && ((x ^ state) & care) == 0 ? weights[i] / 4 / fitting : 0;
    }
    CHECK_OK(ctx,
             ab_start_from_patterns(ctx, model->network, (const char *[]){patterns[0], patterns[1]},
                                    weights, 2, &start));
    check_start(ctx, model, start, by_state);
    ab_start_free(start);
}

static void
check_independent(ab_context *ctx, const struct naive_model *model, uint64_t seed)
{
    double on[NAIVE_VARIABLES], by_state[NAIVE_STATES];
    ab_start *start;

    for (unsigned v = 0; v < model->variables; v++)
        on[v] = base_random_below(&seed, 5) / 4.0;
    for (unsigned x = 0; x < model->states; x++) {
        by_state[x] = 1;
        for (unsigned v = 0; v < model->variables; v++)
            by_state[x] *= x >> v & 1 ? on[v] : 1 - on[v];
    }
    CHECK_OK(ctx, ab_start_from_probabilities(ctx, model->network, on, &start));
    check_start(ctx, model, start, by_state);
    ab_start_free(start);
}

START_TEST(random_networks_match_brute_force)
{
    ab_context *ctx = ab_context_new();
    unsigned features = (unsigned)_i < 8 ? (unsigned)_i : (unsigned)_i | NAIVE_RATES;

    ab_context_set_vector_bits(ctx, 128U << _i % 3);
    for (unsigned seed = 0; seed < 32; seed++) {
        struct naive_model *model =
            naive_new(ctx, 100 * (unsigned)_i + seed, seed < 8 ? 1 + seed : 7 + seed % 2, features);
        check_start(ctx, model, NULL, NULL);
        check_patterns(ctx, model, seed);
        if (!(features & NAIVE_LEVELS))
            check_independent(ctx, model, seed);
        naive_free(model);
    }
    ab_context_free(ctx);
}
END_TEST

/*
 * Some variables flip without end, each `ratio` times as fast as the last, until `west` or `east`
 * comes on, at rates `slow` and 3 `slow`. So east wins three times in four, after
 * 1 + (the flickers' rates) / (4 slow) steps.
 */
static ab_network *
flickering_race(ab_context *ctx, int flickers, double ratio, double slow)
{
    ab_builder *builder;
    ab_network *network;

    CHECK_OK(ctx, ab_builder_new(ctx, &builder));
    CHECK_OK(ctx, ab_builder_set_rule(ctx, builder, "west", "west | !east"));
    CHECK_OK(ctx, ab_builder_set_rule(ctx, builder, "east", "east | !west"));
    CHECK_OK(ctx, ab_builder_add_rate(ctx, builder, "west", AB_FLIP_UP, 1, slow));
    CHECK_OK(ctx, ab_builder_add_rate(ctx, builder, "east", AB_FLIP_UP, 1, 3 * slow));
    for (int i = 0; i < flickers; i++) {
        char name[16], rule[32];
        snprintf(name, sizeof name, "f%d", i);
        snprintf(rule, sizeof rule, "!f%d", i);
        CHECK_OK(ctx, ab_builder_set_rule(ctx, builder, name, rule));
        CHECK_OK(ctx, ab_builder_add_rate(ctx, builder, name, AB_FLIP_UP, 1, pow(ratio, i)));
        CHECK_OK(ctx, ab_builder_add_rate(ctx, builder, name, AB_FLIP_DOWN, 1, pow(ratio, i)));
    }
    CHECK_OK(ctx, ab_builder_finish(ctx, builder, &network));
    ab_builder_free(builder);
    return network;
}

static void
check_race(int flickers, double ratio, double slow)
{
    ab_context *ctx = ab_context_new();
    ab_network *network = flickering_race(ctx, flickers, ratio, slow);
    char text[64] = "west=0,east=0,f0=0.25", pattern[32];
    struct answer answer;
    ab_start *start;
    double steps = 1;

    for (int i = 0; i < flickers; i++)
        steps += pow(ratio, i) / (4 * slow);
    CHECK_OK(ctx, ab_start_parse(ctx, network, text, &start));
    CHECK_OK(ctx, absorb(ctx, network, start, &answer));
    ck_assert_double_le(fabs(answer.steps / steps - 1), answer.bound);
    for (size_t a = 0; a < 3; a++) {
        CHECK_OK(ctx, ab_dag_attractor_pattern(ctx, answer.dag, a, pattern));
        double expected = pattern[0] == pattern[1] ? 0 : pattern[0] == '1' ? 0.25 : 0.75;
        ck_assert_double_le(fabs(answer.probabilities[a] - expected), answer.bound);
    }
    ab_dag_free(answer.dag);
    ab_start_free(start);
    ab_network_free(network);
    ab_context_free(ctx);
}

START_TEST(rare_escapes_keep_their_digits)
{
    static const int flickers[] = {1, 4, 7, 11, 17};

    check_race(flickers[_i], 1, 1e-9);
}
END_TEST

/* The cycles are too large to factorise, and plain iteration stalls on them. */
START_TEST(many_time_scales_are_solved)
{
    check_race(15, 3 + _i, 0.01);
}
END_TEST

START_TEST(an_escape_too_rare_to_resolve_is_an_error)
{
    ab_context *ctx = ab_context_new();
    ab_network *network = flickering_race(ctx, 7, 1, 1e-40);
    struct answer answer;

    ck_assert_int_eq(absorb(ctx, network, NULL, &answer), AB_ERR_NUMERIC);
    ck_assert_ptr_nonnull(strstr(ab_context_error(ctx), "too rarely"));
    ab_dag_free(answer.dag);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_networks_match_brute_force, 0, 12);
    tcase_add_loop_test(tests, rare_escapes_keep_their_digits, 0, 5);
    tcase_add_loop_test(tests, many_time_scales_are_solved, 0, 2);
    tcase_add_test(tests, an_escape_too_rare_to_resolve_is_an_error);
}
