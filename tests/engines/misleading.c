#include "engines/misleading.h"

#include "base/random.h"
#include "engines/coverage.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* So low that attractors of 2^15 states are averaged by runs, and never solved. */
#define LOW_EFFORT 0.025

enum {
    LATCH_VARIABLES = 15
};

struct term {
    char text[256];
};

static int
between(struct model *m, int least, int most)
{
    return least + (int)base_random_below(&m->random, (uint32_t)(most - least + 1));
}

__attribute__((format(printf, 2, 3))) static void
add_rule(struct model *m, const char *format, ...)
{
    size_t length = strlen(m->rules);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(m->rules + length, sizeof m->rules - length, format, arguments);
    va_end(arguments);
}

/* Such as "(!x0 & !x1)", for the prefix "!x". */
static struct term
all(const char *prefix, int count)
{
    struct term term;
    size_t length = 0;

    for (int i = 0; i < count; i++)
        length += (size_t)snprintf(term.text + length, sizeof term.text - length, "%s%s%d%s",
                                   i == 0 ? "(" : " & ", prefix, i, i == count - 1 ? ")" : "");
    return term;
}

static void
add_blinkers(struct model *m, int count)
{
    for (int i = 0; i < count; i++)
        add_rule(m, "x%d, !x%d\n", i, i);
}

/* The second phenotype reads every blinker, so that none can be left out. */
static void
add_readout(struct model *m, int blinkers, const char *latch)
{
    add_rule(m, "out, %s & x0 | %s\n", latch, all("x", blinkers).text);
    m->phenotypes[0] = latch;
    m->phenotypes[1] = "out";
    m->perturbations[0] = "x0=1";
    m->perturbations[1] = "x5=0";
    m->tolerance = 0.01;
    m->effort = LOW_EFFORT;
}

/* Set and reset by conditions that are each from common to very rare. */
static void
plain_latch(struct model *m)
{
    int count = LATCH_VARIABLES - 2, set = between(m, 1, count), reset = between(m, 1, count);

    add_blinkers(m, count);
    add_rule(m, "m, %s | m & !%s\n", all("x", set).text, all("!x", reset).text);
    add_readout(m, count, "m");
}

/* Blinkers that stick once they are all on: a few of the states, but much of the time. */
static void
corner_latch(struct model *m)
{
    int stuck = between(m, 5, 9), keys = LATCH_VARIABLES - 1 - stuck;

    for (int i = 0; i < stuck; i++)
        add_rule(m, "x%d, !x%d | %s & !%s\n", i, i, all("x", stuck).text, all("y", keys).text);
    for (int i = 0; i < keys; i++)
        add_rule(m, "y%d, !y%d\n", i, i);
    add_readout(m, stuck, "x1");
    m->perturbations[1] = "y0=1";
    snprintf(m->weights, sizeof m->weights, "y0/down,y1/down=%d", between(m, 1, 2));
}

/* The bit is handed back and forth between a and b, so every variable flips all the time. */
static void
moving_latch(struct model *m)
{
    int count = LATCH_VARIABLES - 4;
    struct term set = all("x", between(m, 2, count)), reset = all("!x", between(m, 2, count));

    add_blinkers(m, count);
    add_rule(m, "s, s & (a & !b | !a & b) | !s & (a & b | !a & !b)\n");
    add_rule(m, "a, s & !a | !s & (%s | a & !%s)\n", set.text, reset.text);
    add_rule(m, "b, !s & !b | s & (%s | b & !%s)\n", set.text, reset.text);
    add_readout(m, count, "(s & b | !s & a)");
}

/* Slow by its rates, while the blinkers run only as long as it is on. */
static void
rate_latch(struct model *m)
{
    int count = LATCH_VARIABLES - 2, up = between(m, 0, 4), down = between(m, 0, 4);

    for (int i = 0; i < count; i++)
        add_rule(m, "x%d, m & !x%d | !m & x%d\n", i, i, i);
    add_rule(m, "m, !m\n");
    add_readout(m, count, "m");
    snprintf(m->weights, sizeof m->weights, "m/up=%g; m/down=%g", pow(2, -up * up / 2.0),
             pow(2, -down * down / 2.0));
}

/* More sets of inputs than trajectories, or nearly so, and a race that is far from even. */
static void
rare_inputs(struct model *m)
{
    int count = between(m, 4, 11);

    for (int i = 0; i < count; i++)
        add_rule(m, "i%d, i%d\n", i, i);
    add_rule(m, "s, 0\nt, s\nfate, fate | s | t & i1 | %s\n", all("i", between(m, 2, count)).text);
    snprintf(m->start, sizeof m->start, "i0=%g,i1=%g", pow(3, -between(m, 1, 6)),
             between(m, 1, 9) / 10.0);
    m->phenotypes[0] = m->grouping = "fate";
    m->phenotypes[1] = "i0 & !fate";
    m->perturbations[0] = "s=0";
    m->perturbations[1] = "i1=1";
    m->tolerance = 0.03;
}

/* While the condition holds, the end waits for all blinkers to be on. */
static void
add_long_wait(struct model *m, const char *condition)
{
    int count = between(m, 3, 7);

    for (int i = 0; i < count; i++)
        add_rule(m, "x%d, !x%d & !done & %s\n", i, i, condition);
    add_rule(m, "done, done | !%s | %s\n", condition, all("x", count).text);
    size_t length = strlen(m->weights);
    snprintf(m->weights + length, sizeof m->weights - length, "done/up=%g",
             pow(10, -between(m, 0, 3)));
    m->phenotypes[0] = "done";
    m->phenotypes[1] = condition[0] == '(' ? "i0" : condition;
    m->perturbations[0] = "done=1";
    m->perturbations[1] = "x0=1";
    m->grouping = "done";
    m->tolerance = 0.05;
}

static void
long_runs_by_inputs(struct model *m)
{
    int count = between(m, 5, 9);

    for (int i = 0; i < count; i++)
        add_rule(m, "i%d, i%d\n", i, i);
    add_long_wait(m, all("i", count).text);
}

/* The rare start must also last, and acts through a relay. */
static void
long_runs_by_start(struct model *m)
{
    for (int i = 0; i < 4; i++)
        add_rule(m, "i%d, %s\n", i, all("i", 4).text);
    add_rule(m, "relay, i0\n");
    snprintf(m->start, sizeof m->start, "i0=%g,relay=1,done=0", pow(4, -between(m, 1, 6)));
    add_long_wait(m, "relay");
}

/* From one state, whose trajectories rarely lose a race. */
static void
long_runs_by_race(struct model *m)
{
    add_rule(m, "quick, quick | !slow\nslow, slow | !quick\n");
    snprintf(m->start, sizeof m->start, "quick=0,slow=0,done=0");
    snprintf(m->weights, sizeof m->weights, "slow/up=%g; ", pow(4, -between(m, 2, 7)));
    add_long_wait(m, "slow");
}

static void (*const families[FAMILIES])(struct model *) = {
    plain_latch, corner_latch,        moving_latch,       rate_latch,
    rare_inputs, long_runs_by_inputs, long_runs_by_start, long_runs_by_race};

ab_network *
misleading_network(ab_context *ctx, unsigned family, uint64_t seed, struct model *m)
{
    ab_network *network;

    *m = (struct model){.random = seed};
    families[family](m);
    CHECK_OK(ctx, ab_network_parse(ctx, m->rules, strlen(m->rules), AB_FORMAT_BNET, &network));
    return network;
}

ab_options *
model_options(ab_context *ctx, const struct model *m, const ab_network *network, uint64_t seed,
              bool exact)
{
    ab_options *options = sampling_options(ctx, seed, exact ? 0 : m->tolerance);
    ab_start *start = NULL;
    ab_weights *weights;

    if (m->start[0] != '\0')
        CHECK_OK(ctx, ab_start_parse(ctx, network, m->start, &start));
    CHECK_OK(ctx, ab_weights_new(ctx, network, &weights));
    char settings[sizeof m->weights], *rest;
    memcpy(settings, m->weights, sizeof settings);
    for (char *one = strtok_r(settings, ";", &rest); one != NULL; one = strtok_r(NULL, ";", &rest))
        CHECK_OK(ctx, ab_weights_parse(ctx, weights, one));
    ab_options_set_start(options, start);
    ab_options_set_weights(options, weights);
    ab_options_set_engine(options, exact ? AB_ENGINE_EXPLICIT : AB_ENGINE_SAMPLING);
    ab_options_set_effort(options, exact ? 1 : m->effort);
    CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, m->phenotypes, 2));
    CHECK_OK(ctx, ab_options_set_grouping(ctx, options, m->grouping));
    ab_weights_free(weights);
    ab_start_free(start);
    return options;
}
