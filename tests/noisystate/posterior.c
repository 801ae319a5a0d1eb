/* The posterior over rules, against Bayes' rule applied to every table. */
#include "suites.h"

#include "base/random.h"
#include "rules/posterior.h"

#include <math.h>
#include <string.h>

enum {
    REGULATORS = 3,
    ROWS = 1 << REGULATORS,
    TABLES = 1 << ROWS,
    DRAWS = 200000
};

static void
count_tables(const struct ns_posterior *posterior, double *shares)
{
    static uint64_t tables[DRAWS];

    memset(shares, 0, TABLES * sizeof *shares);
    ns_posterior_draw(posterior, DRAWS, tables);
    for (size_t i = 0; i < DRAWS; i++)
        shares[tables[i] % TABLES] += 1.0 / DRAWS;
}

START_TEST(evidence_reweighs_the_prior)
{
    const struct ns_rule_prior prior = {REGULATORS, {0.3, 0.6, 0.1}, 0.7, {0.9, 0.2, 0.5}, 4};
    double evidence[ROWS] = {0}, before[TABLES], after[TABLES], total = 0;
    ns_context *ctx = ns_context_new();
    struct ns_posterior posterior;
    uint64_t seed = (uint64_t)_i;

    MUST(ctx, ns_posterior_init(ctx, REGULATORS, &posterior));
    ns_posterior_find(&posterior, &prior, evidence);
    ck_assert_double_eq_tol(posterior.likelihood, 0, 1e-12); /* the prior sums to 1 */
    count_tables(&posterior, before);
    for (size_t c = 0; c < ROWS; c++)
        evidence[c] = 3 * base_random_unit(&seed) - 1.5;
    ns_posterior_find(&posterior, &prior, evidence);
    count_tables(&posterior, after);
    for (size_t table = 0; table < TABLES; table++) {
        for (size_t c = 0; c < ROWS; c++)
            before[table] *= exp((table >> c & 1 ? evidence[c] : 0) - fmax(evidence[c], 0));
        total += before[table];
    }
    ck_assert_double_eq_tol(posterior.likelihood, log(total), 0.02);
    for (size_t table = 0; table < TABLES; table++)
        ck_assert_double_eq_tol(after[table], before[table] / total, 0.01);
    ns_posterior_clear(&posterior);
    ns_context_free(ctx);
}
END_TEST

/* The weights of all simpler forms underflow. */
START_TEST(a_large_random_table_is_drawn_as_it_is)
{
    enum {
        WIDE = 10
    };
    struct ns_rule_prior prior = {WIDE, {0.3, 0.6, 0.1}, 0.9, {0}, 0};
    uint64_t seed = 1, truth[NS_TABLE_WORDS(WIDE)], drawn[NS_TABLE_WORDS(WIDE)];
    double evidence[1 << WIDE];
    ns_context *ctx = ns_context_new();
    struct ns_posterior posterior;

    for (size_t j = 0; j < WIDE; j++)
        prior.activates[j] = 0.5;
    for (size_t word = 0; word < BASE_LENGTH(truth); word++)
        truth[word] = base_random(&seed);
    for (size_t c = 0; c < BASE_LENGTH(evidence); c++)
        evidence[c] = truth[c / 64] >> c % 64 & 1 ? 30 : -30;
    MUST(ctx, ns_posterior_init(ctx, WIDE, &posterior));
    ns_posterior_find(&posterior, &prior, evidence);
    ns_posterior_draw(&posterior, 1, drawn);
    ck_assert_mem_eq(drawn, truth, sizeof truth);
    ns_posterior_clear(&posterior);
    ns_context_free(ctx);
}
END_TEST

void
add_posterior_tests(TCase *tests)
{
    tcase_add_loop_test(tests, evidence_reweighs_the_prior, 0, 3);
    tcase_add_test(tests, a_large_random_table_is_drawn_as_it_is);
}
