#ifndef TESTS_NOISYSTATE_SUITES_H
#define TESTS_NOISYSTATE_SUITES_H

#include "infer/options.h"
#include "support/main.h"

#include <noisystate/noisystate.h>

#define MUST(ctx, call) ck_assert_msg((call) == NS_OK, "%s", ns_context_error(ctx))

/* A random network's series of ten, at -1 and 1 with noise of 1.1. */
struct simulation {
    ns_structure *structure;
    ns_data *data;
    uint8_t *truth;
};

struct simulation simulate(ns_context *ctx, size_t genes, size_t regulators, size_t samples,
                           uint64_t seed);
void simulation_clear(struct simulation *simulation);

void add_kernel_tests(TCase *tests);
void add_method_tests(TCase *tests);
void add_library_tests(TCase *tests);
void add_posterior_tests(TCase *tests);

#endif
