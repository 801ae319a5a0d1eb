#include "rules/posterior.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

#define CONSTANT 1e-4 /* the probability that a tree is a single leaf */
#define FORK 0.05     /* that neither side of a test is a leaf */

/* That a regulator's test alone can switch the gene off, rather than on. */
#define NECESSARY_ACTIVATOR 0.5
#define DOMINANT_INHIBITOR 0.75

enum {
    FREE = 2
};

/* What a tree has in a subcube. */
enum part {
    OFF,
    ON,
    TEST,
    PARTS
};

/* The likelihoods are relative to that of the best value in every row, so that none overflows. */
struct ns_subcube {
    double weights[PARTS]; /* for TEST, summed over the trees by their prior */
    double evidence;       /* summed over the rows */
};

/* The prior of a test's two sides, by the part on each. */
struct ns_test {
    double priors[PARTS][PARTS];
};

ns_status
ns_posterior_init(ns_context *ctx, size_t regulators, struct ns_posterior *posterior)
{
    *posterior = (struct ns_posterior){.powers = {1}};
    for (size_t j = 0; j < NS_MAX_REGULATORS; j++)
        posterior->powers[j + 1] = 3 * posterior->powers[j];
    posterior->subcubes = BASE_NEW(ctx, struct ns_subcube, posterior->powers[regulators]);
    posterior->defaults = BASE_NEW(ctx, double, posterior->powers[regulators]);
    posterior->tests = BASE_NEW(ctx, struct ns_test, regulators * regulators);
    return posterior->subcubes && posterior->defaults && posterior->tests ? NS_OK
                                                                          : NS_ERR_NO_MEMORY;
}

void
ns_posterior_clear(struct ns_posterior *posterior)
{
    base_free(posterior->subcubes);
    base_free(posterior->defaults);
    base_free(posterior->tests);
}

/* The length of a chain is binomial, as the number of regulators in a default rule is. */
static void
find_stops(struct ns_posterior *posterior)
{
    size_t k = posterior->prior.regulators;
    double used = posterior->prior.used, exactly = pow(used, (double)k), at_least = 0;

    for (size_t n = k; n > 0; n--) {
        at_least += exactly;
        posterior->stops[n] = exactly / at_least;
        exactly *= (1 - used) / used * (double)n / (double)(k - n + 1);
    }
    posterior->stops[0] = CONSTANT;
}

/* The test of a regulator, with `open` regulators to choose from. */
static struct ns_test
test_of(const struct ns_posterior *posterior, size_t regulator, size_t open)
{
    double stop = posterior->stops[posterior->prior.regulators - open + 1] / (double)open;
    double go = 1 / (double)open - stop, chain = go * (1 - FORK);
    double up = posterior->prior.activates[regulator], down = 1 - up;
    struct ns_test test = {{{0}}};

    test.priors[OFF][ON] = stop * up;
    test.priors[ON][OFF] = stop * down;
    test.priors[OFF][TEST] = chain * up * NECESSARY_ACTIVATOR;
    test.priors[TEST][ON] = chain * up * (1 - NECESSARY_ACTIVATOR);
    test.priors[TEST][OFF] = chain * down * DOMINANT_INHIBITOR;
    test.priors[ON][TEST] = chain * down * (1 - DOMINANT_INHIBITOR);
    test.priors[TEST][TEST] = go * FORK;
    return test;
}

static double
weigh_test(const struct ns_test *test, const double *without, const double *with)
{
    const double(*priors)[PARTS] = test->priors;

    return without[OFF] * (priors[OFF][ON] * with[ON] + priors[OFF][TEST] * with[TEST]) +
           without[ON] * (priors[ON][OFF] * with[OFF] + priors[ON][TEST] * with[TEST]) +
           without[TEST] * (priors[TEST][OFF] * with[OFF] + priors[TEST][ON] * with[ON] +
                            priors[TEST][TEST] * with[TEST]);
}

/* A subcube as masks of regulators. */
struct digits {
    unsigned ones, open;
};

static struct digits
next_digits(struct digits digits)
{
    unsigned changed = (digits.open + 1) & ~digits.open;

    return (struct digits){digits.ones ^ changed,
                           (digits.open & (digits.open + 1)) | (digits.ones & changed)};
}

static const struct ns_test *
tests_for(const struct ns_posterior *posterior, struct digits digits)
{
    return posterior->tests +
           (size_t)(__builtin_popcount(digits.open) - 1) * posterior->prior.regulators;
}

static void
sum_trees(struct ns_posterior *posterior)
{
    size_t k = posterior->prior.regulators;
    const size_t *powers = posterior->powers;
    struct digits digits = {0};

    for (size_t open = 1; open <= k; open++)
        for (size_t j = 0; j < k; j++)
            posterior->tests[(open - 1) * k + j] = test_of(posterior, j, open);
    for (size_t n = 0; n < powers[k]; n++, digits = next_digits(digits)) {
        struct ns_subcube *cube = &posterior->subcubes[n];
        if (digits.open == 0) {
            double evidence = posterior->evidence[digits.ones], worse = exp(-fabs(evidence));
            *cube =
                (struct ns_subcube){{evidence > 0 ? worse : 1, evidence > 0 ? 1 : worse}, evidence};
            continue;
        }
        size_t step = powers[__builtin_ctz(digits.open)];
        const struct ns_subcube *without = cube - 2 * step, *with = cube - step;
        const struct ns_test *choices = tests_for(posterior, digits);
        double trees = 0;
        for (unsigned left = digits.open; left != 0; left &= left - 1) {
            size_t j = (size_t)__builtin_ctz(left);
            trees += weigh_test(&choices[j], (cube - 2 * powers[j])->weights,
                                (cube - powers[j])->weights);
        }
        *cube = (struct ns_subcube){{without->weights[OFF] * with->weights[OFF],
                                     without->weights[ON] * with->weights[ON], trees},
                                    without->evidence + with->evidence};
    }
}

static double
used_by_default(const struct ns_rule_prior *prior, size_t regulator)
{
    return prior->doubtful >> regulator & 1 ? fmin(prior->used, 0.5) : prior->used;
}

/* A default rule under construction. It is on in the first subcube, but for the second. */
struct default_rule {
    size_t number, uninhibited, unregulated;
    double prior;
};

/* NOLINTBEGIN(misc-no-recursion): a level for each of at most NS_MAX_REGULATORS */

/* Digit j of a rule's number is 0 for an inhibitor, 1 for an activator, and FREE for neither. */
static void
sum_defaults(struct ns_posterior *posterior, size_t left, struct default_rule rule, double best)
{
    if (left == 0) {
        double evidence = posterior->subcubes[rule.uninhibited].evidence;
        if (rule.unregulated != rule.uninhibited)
            evidence -= posterior->subcubes[rule.unregulated].evidence;
        posterior->defaults[rule.number] =
            (rule.number > 0 ? posterior->defaults[rule.number - 1] : 0) +
            rule.prior * exp(evidence - best);
        return;
    }
    size_t power = posterior->powers[left - 1];
    double used = used_by_default(&posterior->prior, left - 1),
           up = posterior->prior.activates[left - 1];
    const double priors[] = {used * (1 - up), used * up, 1 - used};
    for (size_t digit = 0; digit <= FREE; digit++)
        sum_defaults(posterior, left - 1,
                     (struct default_rule){rule.number + digit * power,
                                           rule.uninhibited + (digit > 0 ? FREE * power : 0),
                                           rule.unregulated + (digit == FREE ? FREE * power : 0),
                                           rule.prior * priors[digit]},
                     best);
}

/* The weights of a whole tree that is off, on, or starts with a test. */
static void
weigh_roots(const struct ns_posterior *posterior, double *weights)
{
    const struct ns_subcube *root =
        &posterior->subcubes[posterior->powers[posterior->prior.regulators] - 1];

    for (enum part part = OFF; part < PARTS; part++)
        weights[part] = root->weights[part] *
                        (part == TEST ? 1 - posterior->stops[0] : posterior->stops[0] / 2);
}

void
ns_posterior_find(struct ns_posterior *posterior, const struct ns_rule_prior *prior,
                  const double *evidence)
{
    size_t k = prior->regulators;
    double best = 0, any_table = 0, roots[PARTS], total = 0;

    posterior->prior = *prior;
    posterior->evidence = evidence;
    find_stops(posterior);
    sum_trees(posterior);
    for (size_t c = 0; c < (size_t)1 << k; c++) {
        best += fmax(evidence[c], 0);
        any_table += evidence[c] != 0 ? log((1 + exp(-fabs(evidence[c]))) / 2) : 0;
    }
    /* The last default rule has no regulators, and is left out. */
    double has_none = 1;
    for (size_t j = 0; j < k; j++)
        has_none *= 1 - used_by_default(prior, j);
    sum_defaults(posterior, k, (struct default_rule){.prior = 1 / (1 - has_none)}, best);
    posterior->defaults[posterior->powers[k] - 1] = posterior->defaults[posterior->powers[k] - 2];
    weigh_roots(posterior, roots);

    /* Where the other forms underflow, the rule is too intricate for them. */
    const double logs[NS_FORMS] = {log(posterior->defaults[posterior->powers[k] - 1]),
                                   log(roots[OFF] + roots[ON] + roots[TEST]), any_table};
    double largest = fmax(logs[0], fmax(logs[1], logs[2]));
    for (enum ns_form form = 0; form < NS_FORMS; form++)
        total += posterior->forms[form] = prior->forms[form] * exp(logs[form] - largest);
    for (enum ns_form form = 0; form < NS_FORMS; form++)
        posterior->forms[form] /= total;
    posterior->likelihood = largest + log(total);
}

/* The index at which the running sum of some weights passes this share of their total. */
static size_t
pick(const double *weights, size_t count, double quantile)
{
    double total = 0;
    size_t last = 0;

    for (size_t i = 0; i < count; i++)
        total += weights[i];
    total *= quantile;
    for (size_t i = 0; i < count && total >= 0; i++) {
        last = weights[i] > 0 ? i : last;
        total -= weights[i];
    }
    return last;
}

/* Sets or clears the rows of a subcube. */
static void
fill(const struct ns_posterior *posterior, struct digits digits, bool is_on, uint64_t *table)
{
    size_t k = posterior->prior.regulators;
    unsigned fixed = ~digits.open & ((1U << k) - 1);
    uint64_t rows = k < 6 ? ((uint64_t)1 << (1U << k)) - 1 : UINT64_MAX;

    for (unsigned left = fixed & 63; left != 0; left &= left - 1) {
        size_t j = (size_t)__builtin_ctz(left);
        rows &= digits.ones >> j & 1 ? ns_rows_with(j, 0) : ~ns_rows_with(j, 0);
    }
    for (size_t word = 0; word < NS_TABLE_WORDS(k); word++)
        if ((word & fixed >> 6) == digits.ones >> 6)
            table[word] = is_on ? table[word] | rows : table[word] & ~rows;
}

static void
draw_tree(const struct ns_posterior *posterior, const struct ns_subcube *cube, struct digits digits,
          enum part part, uint64_t *seed, uint64_t *table)
{
    if (part != TEST) {
        if (part == ON)
            fill(posterior, digits, true, table);
        return;
    }
    const struct ns_test *tests = tests_for(posterior, digits);
    const struct ns_subcube *without = cube, *with = cube;
    double left = base_random_unit(seed) * cube->weights[TEST], sides[PARTS * PARTS];
    size_t j = 0;

    for (unsigned open = digits.open; open != 0 && left >= 0; open &= open - 1) {
        size_t next = (size_t)__builtin_ctz(open), step = posterior->powers[next];
        double weight =
            weigh_test(&tests[next], (cube - 2 * step)->weights, (cube - step)->weights);
        if (weight > 0 || without == cube) {
            j = next;
            without = cube - 2 * step;
            with = cube - step;
        }
        left -= weight;
    }
    for (size_t a = 0; a < PARTS; a++)
        for (size_t b = 0; b < PARTS; b++)
            sides[a * PARTS + b] = without->weights[a] * (tests[j].priors[a][b] * with->weights[b]);
    size_t side = pick(sides, BASE_LENGTH(sides), base_random_unit(seed));
    digits.open &= ~(1U << j);
    draw_tree(posterior, without, digits, side / PARTS, seed, table);
    digits.ones |= 1U << j;
    draw_tree(posterior, with, digits, side % PARTS, seed, table);
}

/* NOLINTEND(misc-no-recursion) */

static void
draw_default(const struct ns_posterior *posterior, uint64_t *seed, uint64_t *table)
{
    size_t k = posterior->prior.regulators, low = 0, high = posterior->powers[k] - 1;
    double wanted = base_random_unit(seed) * posterior->defaults[high];
    unsigned masks[FREE + 1] = {0};

    while (low < high) {
        size_t middle = (low + high) / 2;
        if (posterior->defaults[middle] > wanted)
            high = middle;
        else
            low = middle + 1;
    }
    for (size_t j = 0; j < k; j++, low /= 3)
        masks[low % 3] |= 1U << j;
    fill(posterior, (struct digits){.open = masks[1] | masks[FREE]}, true, table);
    if (masks[1] != 0)
        fill(posterior, (struct digits){.open = masks[FREE]}, false, table);
}

void
ns_posterior_draw(const struct ns_posterior *posterior, double quantile, uint64_t *seed,
                  uint64_t *table)
{
    size_t k = posterior->prior.regulators, form = pick(posterior->forms, NS_FORMS, quantile);
    double roots[PARTS];

    memset(table, 0, NS_TABLE_WORDS(k) * sizeof *table);
    if (form == NS_FORM_DEFAULT) {
        draw_default(posterior, seed, table);
    } else if (form == NS_FORM_TREE) {
        weigh_roots(posterior, roots);
        draw_tree(posterior, &posterior->subcubes[posterior->powers[k] - 1],
                  (struct digits){.open = (1U << k) - 1},
                  pick(roots, PARTS, base_random_unit(seed)), seed, table);
    } else {
        for (size_t c = 0; c < (size_t)1 << k; c++) {
            double odds = posterior->evidence[c] != 0 ? exp(-posterior->evidence[c]) : 1;
            table[c / 64] |= (uint64_t)(base_random_unit(seed) * (1 + odds) < 1) << c % 64;
        }
    }
}
