/* Probabilities by pushing, against those of the chain. */
#include "markov/push.h"

#include "base/random.h"
#include "markov/chain.h"
#include "network/draw.h"
#include "network/weights.h"
#include "support/main.h"
#include "support/naive.h"

#include <string.h>

enum {
    MOST_ATTRACTORS = 4096
};

#define TOLERANCE 1e-10

/* By turns: uniform, patterns that leave the levels open, and a probability for each variable. */
static ab_start *
draw_start(ab_context *ctx, const ab_network *network, uint64_t seed, unsigned kind)
{
    char patterns[2][NAIVE_MOST_VARIABLES + 1] = {"", ""};
    double on[NAIVE_MOST_VARIABLES];
    ab_start *start = NULL, *resolved;
    bool levels = false;

    for (uint32_t v = 0; v < network->variable_count; v++) {
        levels |= network->variables[v].threshold > 0;
        on[v] = base_random_below(&seed, 5) / 4.0;
        for (int i = 0; i < 2; i++)
            patterns[i][v] =
                "*01*"[network->variables[v].threshold > 0 ? 0 : base_random_below(&seed, 4)];
    }
    if (kind == 2 && !levels)
        CHECK_OK(ctx, ab_start_from_probabilities(ctx, network, on, &start));
    else if (kind > 0)
        CHECK_OK(ctx,
                 ab_start_from_patterns(ctx, network, (const char *[]){patterns[0], patterns[1]},
                                        (double[]){1, 3}, 2, &start));
    CHECK_OK(ctx, ab_start_resolve(ctx, network, start, &resolved));
    ab_start_free(start);
    return resolved;
}

/* Returns how many attractors there are. */
static uint32_t
solve_chain(ab_context *ctx, const struct ab_push_job *job, uint64_t *members, double *truth)
{
    ab_graph *graph;
    ab_dag *dag;
    ab_chain *chain;
    double steps, bound;

    CHECK_OK(ctx, ab_graph_build(ctx, job->network, &graph));
    CHECK_OK(ctx, ab_dag_build(ctx, graph, &dag));
    uint32_t count = (uint32_t)dag->attractor_count;
    ck_assert_uint_le(count, MOST_ATTRACTORS);
    for (uint32_t a = 0; a < count; a++)
        members[a] = ab_graph_index(graph, dag->order[dag->attractors[a].first] & AB_NODE_MASK);
    CHECK_OK(ctx, ab_chain_new(ctx, dag, job->weights, &chain));
    CHECK_OK(ctx, ab_chain_absorb_within(ctx, chain, job->start, 1e-12, truth, &steps, &bound));
    ab_chain_free(chain);
    ab_dag_free(dag);
    ab_graph_free(graph);
    return count;
}

/* False if pushing ran out of its budget, or had nothing to do. */
static bool
compare(ab_context *ctx, struct ab_push_job job)
{
    static double truth[MOST_ATTRACTORS], found[MOST_ATTRACTORS], narrow[MOST_ATTRACTORS];
    static uint64_t members[MOST_ATTRACTORS];
    double error = 0, budget = job.budget;

    job.count = solve_chain(ctx, &job, members, truth);
    job.members = members;
    job.probabilities = found;
    ab_context_set_vector_bits(ctx, 512);
    ab_status status = ab_push_to_attractors(ctx, &job);
    if (status == AB_ERR_TOO_LARGE)
        return false;
    CHECK_OK(ctx, status);
    for (uint32_t a = 0; a < job.count; a++)
        error += fabs(found[a] - truth[a]);
    ck_assert_double_le(job.error, job.tolerance);
    ck_assert_double_le(error, job.error + 1e-11);

    job.probabilities = narrow;
    for (unsigned bits = 128; bits <= 256; bits *= 2) {
        ab_context_set_vector_bits(ctx, bits);
        job.budget = budget;
        CHECK_OK(ctx, ab_push_to_attractors(ctx, &job));
        ck_assert_mem_eq(found, narrow, job.count * sizeof *found);
    }
    return job.count > 1;
}

START_TEST(random_networks_match_the_chain)
{
    ab_context *ctx = ab_context_new();
    unsigned compared = 0, count = 180;

    ab_context_set_threads(ctx, 1);
    for (unsigned seed = 0; seed < count; seed++) {
        ab_network *network = naive_network(ctx, seed, AB_BATCH_BITS + seed % 5, seed % 4);
        ab_start *start = draw_start(ctx, network, seed, seed % 3);
        ab_weights *weights;
        uint64_t random = seed;

        CHECK_OK(ctx, ab_weights_new(ctx, network, &weights));
        for (size_t flip = 0; flip < 2 * (size_t)network->variable_count && seed % 7 < 4; flip++)
            weights->flips[flip].value = 0.25 + 4 * base_random_unit(&random);
        ck_assert(ab_push_suits(network, start));
        compared += compare(ctx, (struct ab_push_job){.network = network,
                                                      .weights = weights,
                                                      .start = start,
                                                      .tolerance = seed % 11 ? TOLERANCE : 0.01,
                                                      .budget = 5e6});
        ab_weights_free(weights);
        ab_start_free(start);
        ab_network_free(network);
    }
    ck_assert_uint_ge(compared, count / 2);
    ab_context_free(ctx);
}

START_TEST(a_failed_allocation_leaks_nothing)
{
    ab_context *ctx = ab_context_new();
    const char *ring = "a,b\nb,c\nc,d\nd,e\ne,f\nf,g\ng,h\nh,i\ni,j\nj,k\nk,l\nl,a\n";
    ab_network *network;
    ab_status status = AB_ERR_NO_MEMORY;
    double found[2];

    CHECK_OK(ctx, ab_network_parse(ctx, ring, strlen(ring), AB_FORMAT_BNET, &network));
    ab_start *start = draw_start(ctx, network, 0, 0);
    for (int64_t turn = 1; status == AB_ERR_NO_MEMORY; turn++) {
        uint64_t used = ctx->account->used;
        struct ab_push_job job = {network, NULL,  start, (uint64_t[]){0, 0xFFF}, 2, TOLERANCE,
                                  1e9,     found, 0};
        ctx->account->fail_after = turn;
        status = ab_push_to_attractors(ctx, &job);
        ck_assert_uint_eq(ctx->account->used, used);
    }
    ck_assert(status == AB_OK && ctx->account->fail_after > 0);
    ck_assert_double_eq_tol(found[0], 0.5, TOLERANCE);
    ab_start_free(start);
    ab_network_free(network);
    ab_context_free(ctx);
}

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, random_networks_match_the_chain);
    tcase_add_test(tests, a_failed_allocation_leaks_nothing);
}
