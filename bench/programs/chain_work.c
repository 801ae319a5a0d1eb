/* Times work on chains through the API, and prints the fastest seconds of each as JSON. */
#include "build_dag.h"
#include "stopwatch.h"

#include <asyncbool/asyncbool.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct work {
    ab_context *ctx;
    ab_network *network;
    ab_weights *weights;
    ab_dag *dag;
    ab_chain *chain;
    size_t attractor;
    double *values, *bounds;
};

static void
analyze(const struct work *work)
{
    ab_analysis *analysis;

    MUST(work->ctx, ab_analyze(work->ctx, work->network, NULL, &analysis));
    ab_analysis_free(analysis);
}

static void
absorb(const struct work *work, const ab_chain *chain)
{
    MUST(work->ctx,
         ab_chain_absorb(work->ctx, chain, NULL, work->values, work->bounds, work->bounds + 1));
}

static void
solve(const struct work *work)
{
    absorb(work, work->chain);
}

static void
reweigh(const struct work *work)
{
    ab_chain *chain;

    MUST(work->ctx, ab_chain_new(work->ctx, work->dag, work->weights, &chain));
    absorb(work, chain);
    ab_chain_free(chain);
}

static void
differentiate(const struct work *work)
{
    MUST(work->ctx, ab_chain_sensitivities(work->ctx, work->chain, NULL, work->attractor,
                                           work->values, work->bounds));
}

/* From the network on, graph and DAG included. */
static void
table_4(const struct work *work)
{
    static const int rows[][3] = {{1, 1, 1}, {1, 1, 5}, {1, 5, 1}, {1, 5, 5}, {5, 1, 1},
                                  {5, 1, 5}, {5, 5, 1}, {3, 1, 1}, {10, 1, 1}};
    ab_context *ctx = work->ctx;
    ab_dag *dag = build_dag(work->ctx, work->network);
    ab_switch *change;

    MUST(ctx, ab_switch_new(ctx, dag, "TNF=0", 0, &change));
    for (size_t row = 0; row < sizeof rows / sizeof *rows; row++) {
        ab_chain *states, *components;
        char text[128];

        snprintf(text, sizeof text, "NFkB,NFkBnuc,IkB,IKKa=%d C3a,C8a,T2=%d A20a,FLIP,IAP,CARP=%d",
                 rows[row][0], rows[row][1], rows[row][2]);
        MUST(ctx, ab_weights_parse(ctx, work->weights, text));
        MUST(ctx, ab_chain_new(ctx, dag, work->weights, &states));
        MUST(ctx, ab_chain_lump(ctx, states, &components));
        MUST(ctx, ab_switch_respond(ctx, change, components, 50, work->values, work->bounds));
        MUST(ctx,
             ab_switch_respond(ctx, change, states, AB_IN_THE_LIMIT, work->values, work->bounds));
        ab_chain_free(components);
        ab_chain_free(states);
    }
    ab_switch_free(change);
    ab_dag_free(dag);
}

static double
fastest(void (*job)(const struct work *), const struct work *work)
{
    double best = INFINITY, began = stopwatch();

    do {
        double before = stopwatch();
        job(work);
        best = fmin(best, stopwatch() - before);
    } while (stopwatch() - began < 0.25);
    return best;
}

/* The attractor with the greatest basin that it shares, since any other needs no solve. */
static size_t
most_contested(const struct work *work)
{
    size_t count = ab_dag_attractor_count(work->dag), best = 0;
    uint64_t *weak = calloc(2 * count, sizeof *weak);

    if (weak == NULL)
        err(1, "basins");
    MUST(work->ctx, ab_dag_basins(work->ctx, work->dag, weak, weak + count));
    for (size_t a = 0; a < count; a++)
        best = weak[a] - weak[count + a] > weak[best] - weak[count + best] ? a : best;
    free(weak);
    return best;
}

int
main(int argc, char **argv)
{
    struct work work = {.ctx = ab_context_new()};

    if (argc != 3 || work.ctx == NULL)
        errx(2, "usage: chain-work table|solves MODEL");
    ab_context_set_threads(work.ctx, 1);
    MUST(work.ctx, ab_network_load(work.ctx, argv[2], AB_FORMAT_AUTO, &work.network));
    MUST(work.ctx, ab_weights_new(work.ctx, work.network, &work.weights));
    work.dag = build_dag(work.ctx, work.network);
    MUST(work.ctx, ab_chain_new(work.ctx, work.dag, NULL, &work.chain));
    size_t room = ab_dag_attractor_count(work.dag) * ab_dag_level_count(work.dag) + 64;
    if ((work.values = calloc(2 * room, sizeof(double))) == NULL)
        err(1, "results");
    work.bounds = work.values + room;
    work.attractor = most_contested(&work);
    for (size_t flip = 0; flip < 2 * ab_network_variable_count(work.network); flip++)
        MUST(work.ctx, ab_weights_set(work.ctx, work.weights, flip / 2, (ab_flip)(flip % 2),
                                      flip < 2 ? 1 : (double)(1 + flip % 3)));

    printf("{\"analyze\": %g, ", fastest(analyze, &work));
    if (strcmp(argv[1], "table") == 0) {
        printf("\"table\": %g}\n", fastest(table_4, &work));
    } else {
        printf("\"solve\": %g, \"reweigh\": %g, ", fastest(solve, &work), fastest(reweigh, &work));
        printf("\"sensitivities\": %g}\n", fastest(differentiate, &work));
    }
    free(work.values);
    ab_chain_free(work.chain);
    ab_dag_free(work.dag);
    ab_weights_free(work.weights);
    ab_network_free(work.network);
    ab_context_free(work.ctx);
    return 0;
}
