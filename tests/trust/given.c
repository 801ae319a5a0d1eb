#include "asyncbool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 70 /* more than a word */
};

ab_status
make_race(ab_context *ctx, int flickers, double slow, ab_network **out)
{
    OWNED(ab_builder, builder);

    BASE_TRY(ab_builder_new(ctx, &builder));
    BASE_TRY(ab_builder_set_rule(ctx, builder, "west", "west | !east"));
    BASE_TRY(ab_builder_set_rule(ctx, builder, "east", "east | !west"));
    BASE_TRY(ab_builder_add_rate(ctx, builder, "west", AB_FLIP_UP, 1, slow));
    BASE_TRY(ab_builder_add_rate(ctx, builder, "east", AB_FLIP_UP, 1, 3 * slow));
    for (int i = 0; i < flickers; i++) {
        char rule[16];
        snprintf(rule, sizeof rule, "!f%d", i);
        BASE_TRY(ab_builder_set_rule(ctx, builder, rule + 1, rule));
    }
    return ab_builder_finish(ctx, builder, out);
}

/* `head` defines x0, which the other x follow in a line. */
static ab_network *
line_behind(ab_context *ctx, const char *head)
{
    char text[2048];
    int length = snprintf(text, sizeof text, "%s", head);
    ab_network *network;

    for (int i = 1; i < WIDTH; i++)
        length += snprintf(text + length, sizeof text - (size_t)length, "x%d, x%d\n", i, i - 1);
    MUST(ctx, ab_network_parse(ctx, text, strlen(text), AB_FORMAT_BNET, &network));
    return network;
}

static ab_network *
with_levels(ab_context *ctx)
{
    OWNED(ab_builder, builder);
    ab_expression when;
    ab_network *network;

    MUST(ctx, ab_builder_new(ctx, &builder));
    MUST(ctx, ab_builder_add_variable(ctx, builder, "p", 2, "p53"));
    MUST(ctx, ab_builder_set_rule(ctx, builder, "west", "west | !east & p >= 2"));
    MUST(ctx, ab_builder_set_rule(ctx, builder, "east", "east | !west & f0"));
    MUST(ctx, ab_builder_set_rule(ctx, builder, "f0", "!f0 & !west"));
    MUST(ctx, ab_builder_parse(ctx, builder, "!f0", &when));
    MUST(ctx, ab_builder_set_target(ctx, builder, "p", 2, when));
    MUST(ctx, ab_builder_add_rate(ctx, builder, "east", AB_FLIP_DOWN, when, 0.5));
    MUST(ctx, ab_builder_parse(ctx, builder, "p >= 1", &when));
    MUST(ctx, ab_builder_add_rate(ctx, builder, "f0", AB_FLIP_UP, when, 2.5));
    MUST(ctx, ab_builder_finish(ctx, builder, &network));
    return network;
}

static void
build_stack(ab_context *ctx, struct stack *stack)
{
    MUST(ctx, ab_weights_new(ctx, stack->network, &stack->weights));
    MUST(ctx, ab_weights_parse(ctx, stack->weights, "f0/down = 1.5"));
    MUST(ctx, ab_graph_build(ctx, stack->network, &stack->graph));
    MUST(ctx, ab_dag_build(ctx, stack->graph, &stack->dag));
    MUST(ctx, ab_chain_new(ctx, stack->dag, stack->weights, &stack->chain));
    MUST(ctx, ab_chain_lump(ctx, stack->chain, &stack->lumped));
}

static struct question
pose(ab_context *ctx, ab_network *network, const char *phenotype, const char *from)
{
    struct question question = {.network = network};
    OWNED(ab_start, start);

    MUST(ctx, ab_options_new(ctx, &question.options));
    MUST(ctx, ab_options_set_phenotypes(ctx, question.options, &phenotype, 1));
    if (from != NULL)
        MUST(ctx, ab_start_parse(ctx, network, from, &start));
    ab_options_set_start(question.options, start);
    MUST(ctx, ab_screen_new(ctx, network, question.options, &question.answers));
    MUST(ctx, ab_screen_add_all(ctx, question.answers, NULL, 0, AB_PERTURB_EVERY_LEVEL, 2));
    MUST(ctx, ab_screen_run(ctx, question.answers, NULL, 0));
    return question;
}

static void
pose_questions(ab_context *ctx, struct question *questions)
{
    static const char text[] = "a, a | b & c\nb, !c & !b | d\nc, c & !b\nd, !c & !a & !d\n";
    ab_network *network;

    questions[0] = pose(ctx, with_levels(ctx), "f0 | east", NULL);
    MUST(ctx, ab_network_parse(ctx, text, strlen(text), AB_FORMAT_BNET, &network));
    questions[1] = pose(ctx, network, "!a", "00*0");
}

struct given *
given_new(ab_context *ctx)
{
    static const char small[] = "west, west | !east & f0\neast, east | !west & f1\n"
                                "f0, !f0\nf1, !f1\nf2, !f2\nf3, !f3\nf4, !f4\nf5, !f5 | west\n";
    struct given *given = calloc(1, sizeof *given);
    char zeros[WIDTH + 4] = "";

    MUST(ctx, ab_network_parse(ctx, small, strlen(small), AB_FORMAT_BNET, &given->small.network));
    given->levels.network = with_levels(ctx);
    build_stack(ctx, &given->small);
    build_stack(ctx, &given->levels);
    MUST(ctx, ab_fundamental_new(ctx, given->small.lumped, &given->fundamental));
    MUST(ctx, ab_map_build(ctx, given->small.dag, &given->map));
    MUST(ctx, ab_switch_new(ctx, given->small.dag, "west=0", 0, &given->change));

    given->ring = line_behind(ctx, "west, west | !east & x69\neast, east | !west & x69 & !x0\n"
                                   "f0, 0\nx0, !x69 & !(west & east)\n");
    memset(zeros, '0', WIDTH + 3);
    MUST(ctx, ab_start_parse(ctx, given->ring, zeros, &given->ring_start));
    given->wide = line_behind(ctx, "west, !east\neast, !west | i & j\nf0, !f0 & west & i\n"
                                   "a, !c & east\nb, a\nc, b | a & j\nx0, east & i\n");
    MUST(ctx, ab_attractors_find(ctx, given->wide, NULL, AB_AT_LIMIT_FAIL, &given->attractors));

    MUST(ctx, ab_options_new(ctx, &given->sampling));
    MUST(ctx, ab_options_set_phenotypes(ctx, given->sampling, (const char *[]){"f0 | east"}, 1));
    MUST(ctx, ab_options_set_grouping(ctx, given->sampling, "west"));
    ab_options_set_engine(given->sampling, AB_ENGINE_SAMPLING);
    ab_options_set_tolerance(given->sampling, 0.3);
    pose_questions(ctx, given->questions);
    return given;
}

static void
free_stack(struct stack *stack)
{
    ab_network_free(stack->network);
    ab_weights_free(stack->weights);
    ab_graph_free(stack->graph);
    ab_dag_free(stack->dag);
    ab_chain_free(stack->chain);
    ab_chain_free(stack->lumped);
}

/* Each handle goes before those that were made from it. */
void
given_free(struct given *given)
{
    free_stack(&given->small);
    free_stack(&given->levels);
    ab_network_free(given->ring);
    ab_network_free(given->wide);
    ab_start_free(given->ring_start);
    ab_attractors_free(given->attractors);
    ab_fundamental_free(given->fundamental);
    ab_map_free(given->map);
    ab_switch_free(given->change);
    ab_options_free(given->sampling);
    for (size_t i = 0; i < BASE_LENGTH(given->questions); i++) {
        ab_network_free(given->questions[i].network);
        ab_options_free(given->questions[i].options);
        ab_screen_free(given->questions[i].answers);
    }
    free(given);
}
