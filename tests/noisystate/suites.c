#include "suites.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <stdio.h>

enum {
    SERIES_LENGTH = 10,
    MOST_GENES = 256,
    MOST_SAMPLES = 1024
};

static double
normal(uint64_t *seed)
{
    double radius = sqrt(-2 * log(1 - base_random_unit(seed)));

    return radius * cos(2 * M_PI * base_random_unit(seed));
}

/* Gene g is regulated by the genes 1, 4, 9... places after it. */
static size_t
regulator_of(size_t gene, size_t j, size_t genes)
{
    return (gene + (j + 1) * (j + 1)) % genes;
}

struct simulation
simulate(ns_context *ctx, size_t genes, size_t regulators, size_t samples, uint64_t seed)
{
    struct simulation made = {.truth = BASE_NEW(ctx, uint8_t, samples * genes)};
    double *values = BASE_NEW(ctx, double, samples *genes);
    char labels[MOST_SAMPLES][24];
    const char *names[MOST_GENES], *series[MOST_SAMPLES];
    const char *from[MOST_GENES * NS_MAX_REGULATORS], *to[MOST_GENES * NS_MAX_REGULATORS];
    uint64_t rules = base_random(&seed);

    ck_assert(genes <= MOST_GENES && samples <= MOST_SAMPLES && made.truth && values);
    for (size_t i = 0; i < MOST_SAMPLES; i++)
        snprintf(labels[i], sizeof labels[i], "g%zu", i);
    for (size_t g = 0; g < genes; g++) {
        names[g] = labels[g];
        for (size_t j = 0; j < regulators; j++) {
            from[g * regulators + j] = labels[regulator_of(g, j, genes)];
            to[g * regulators + j] = labels[g];
        }
    }
    for (size_t s = 0; s < samples; s++) {
        series[s] = labels[s / SERIES_LENGTH];
        for (size_t g = 0; g < genes; g++) {
            uint64_t row = g;
            for (size_t j = 0; j < regulators && s > 0; j++)
                row = 2 * row + made.truth[(s - 1) * genes + regulator_of(g, j, genes)];
            uint64_t state = s % SERIES_LENGTH == 0 ? base_random(&seed) : base_mix(rules + row);
            made.truth[s * genes + g] = state & 1;
            values[s * genes + g] = (state & 1 ? 1 : -1) + 1.1 * normal(&seed);
        }
    }
    MUST(ctx, ns_structure_new(ctx, from, to, genes * regulators, &made.structure));
    MUST(ctx, ns_data_new(ctx, samples, genes, values, names, series, NULL, &made.data));
    base_free(values);
    return made;
}

void
simulation_clear(struct simulation *simulation)
{
    ns_structure_free(simulation->structure);
    ns_data_free(simulation->data);
    base_free(simulation->truth);
}

void
add_tests(TCase *tests)
{
    add_kernel_tests(tests);
    add_method_tests(tests);
    add_library_tests(tests);
    add_posterior_tests(tests);
}
