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

#define MARGIN 1e-6 /* of a draw, so that rounding errors leave none over */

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
        posterior->defaults[rule.number] = rule.prior * exp(evidence - best);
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
    posterior->default_total = 0;
    for (size_t number = 0; number + 1 < posterior->powers[k]; number++)
        posterior->default_total += posterior->defaults[number];
    weigh_roots(posterior, roots);

    /* Where the other forms underflow, the rule is too intricate for them. */
    const double logs[NS_FORMS] = {log(posterior->default_total),
                                   log(roots[OFF] + roots[ON] + roots[TEST]), any_table};
    double largest = fmax(logs[0], fmax(logs[1], logs[2]));
    for (enum ns_form form = 0; form < NS_FORMS; form++)
        total += posterior->forms[form] = prior->forms[form] * exp(logs[form] - largest);
    for (enum ns_form form = 0; form < NS_FORMS; form++)
        posterior->forms[form] /= total;
    posterior->likelihood = largest + log(total);
}

/* A run of the tables that are being drawn. */
struct batch {
    uint64_t *tables;
    size_t count;
};

/* Shares a batch out among options by their weights: each gets its due, rounded at random. */
struct dealer {
    struct batch left;
    size_t words;
    double total;
    double size, due; /* in tables */
};

static struct dealer
start_dealing(const struct ns_posterior *posterior, struct batch batch, double total,
              uint64_t *seed)
{
    return (struct dealer){batch, NS_TABLE_WORDS(posterior->prior.regulators), total,
                           (double)batch.count, MARGIN + (1 - 2 * MARGIN) * base_random_unit(seed)};
}

static struct batch
deal(struct dealer *dealer, double weight)
{
    dealer->due += weight / dealer->total * dealer->size;
    struct batch part = {dealer->left.tables, dealer->due < (double)dealer->left.count
                                                  ? (size_t)dealer->due
                                                  : dealer->left.count};
    dealer->due -= (double)part.count;
    dealer->left.tables += part.count * dealer->words;
    dealer->left.count -= part.count;
    return part;
}

/* Sets or clears the rows of a subcube. */
static void
fill(const struct ns_posterior *posterior, struct digits digits, bool is_on, struct batch batch)
{
    size_t k = posterior->prior.regulators, words = NS_TABLE_WORDS(k);
    unsigned fixed = ~digits.open & ((1U << k) - 1);
    uint64_t rows = k < 6 ? ((uint64_t)1 << (1U << k)) - 1 : UINT64_MAX;

    for (unsigned left = fixed & 63; left != 0; left &= left - 1) {
        size_t j = (size_t)__builtin_ctz(left);
        rows &= digits.ones >> j & 1 ? ns_rows_with(j, 0) : ~ns_rows_with(j, 0);
    }
    for (size_t word = 0; word < words; word++)
        if ((word & fixed >> 6) == digits.ones >> 6)
            for (size_t i = word; i < batch.count * words; i += words)
                batch.tables[i] = is_on ? batch.tables[i] | rows : batch.tables[i] & ~rows;
}

static void
shuffle(const struct ns_posterior *posterior, struct batch batch, uint64_t *seed)
{
    size_t words = NS_TABLE_WORDS(posterior->prior.regulators);

    for (size_t i = batch.count; i > 1; i--) {
        uint64_t *last = batch.tables + (i - 1) * words;
        uint64_t *other = batch.tables + base_random_below(seed, (uint32_t)i) * words;
        for (size_t word = 0; word < words; word++) {
            uint64_t kept = last[word];
            last[word] = other[word];
            other[word] = kept;
        }
    }
}

static void draw_trees(const struct ns_posterior *posterior, const struct ns_subcube *cube,
                       struct digits digits, enum part part, uint64_t *seed, struct batch batch);

/* Draws the two sides of a test of regulator j, whose weight in the subcube is `weight`. */
static void
draw_sides(const struct ns_posterior *posterior, const struct ns_subcube *cube,
           struct digits digits, size_t j, double weight, uint64_t *seed, struct batch batch)
{
    const struct ns_test *test = &tests_for(posterior, digits)[j];
    const struct ns_subcube *without = cube - 2 * posterior->powers[j],
                            *with = cube - posterior->powers[j];
    struct digits off = {digits.ones, digits.open & ~(1U << j)},
                  on = {off.ones | 1U << j, off.open};
    struct dealer dealer = start_dealing(posterior, batch, weight, seed);

    for (enum part a = OFF; a < PARTS; a++) {
        for (enum part b = OFF; b < PARTS && dealer.left.count > 0; b++) {
            struct batch part =
                deal(&dealer, without->weights[a] * (test->priors[a][b] * with->weights[b]));
            if (part.count == 0)
                continue;
            draw_trees(posterior, without, off, a, seed, part);
            if (a == TEST && b == TEST) /* or the two sides would be dealt in step */
                shuffle(posterior, part, seed);
            draw_trees(posterior, with, on, b, seed, part);
        }
    }
}

static void
draw_trees(const struct ns_posterior *posterior, const struct ns_subcube *cube,
           struct digits digits, enum part part, uint64_t *seed, struct batch batch)
{
    if (part == ON)
        fill(posterior, digits, true, batch);
    if (part != TEST)
        return;
    const struct ns_test *tests = tests_for(posterior, digits);
    struct dealer dealer = start_dealing(posterior, batch, cube->weights[TEST], seed);

    for (unsigned open = digits.open; open != 0 && dealer.left.count > 0; open &= open - 1) {
        size_t j = (size_t)__builtin_ctz(open), step = posterior->powers[j];
        double weight = weigh_test(&tests[j], (cube - 2 * step)->weights, (cube - step)->weights);
        struct batch share = deal(&dealer, weight);
        if (share.count > 0)
            draw_sides(posterior, cube, digits, j, weight, seed, share);
    }
}

/* NOLINTEND(misc-no-recursion) */

static void
draw_roots(const struct ns_posterior *posterior, uint64_t *seed, struct batch batch)
{
    size_t k = posterior->prior.regulators;
    double roots[PARTS];

    weigh_roots(posterior, roots);
    struct dealer dealer =
        start_dealing(posterior, batch, roots[OFF] + roots[ON] + roots[TEST], seed);
    for (enum part part = OFF; part < PARTS && dealer.left.count > 0; part++)
        draw_trees(posterior, &posterior->subcubes[posterior->powers[k] - 1],
                   (struct digits){.open = (1U << k) - 1}, part, seed, deal(&dealer, roots[part]));
}

static void
draw_defaults(const struct ns_posterior *posterior, uint64_t *seed, struct batch batch)
{
    size_t k = posterior->prior.regulators, count = posterior->powers[k];
    struct dealer dealer = start_dealing(posterior, batch, posterior->default_total, seed);

    for (size_t number = 0; number + 1 < count && dealer.left.count > 0; number++) {
        struct batch part = deal(&dealer, posterior->defaults[number]);
        unsigned masks[FREE + 1] = {0};
        if (part.count == 0)
            continue;
        for (size_t j = 0, digits = number; j < k; j++, digits /= 3)
            masks[digits % 3] |= 1U << j;
        fill(posterior, (struct digits){.open = masks[1] | masks[FREE]}, true, part);
        if (masks[1] != 0)
            fill(posterior, (struct digits){.open = masks[FREE]}, false, part);
    }
}

static void
draw_tables(const struct ns_posterior *posterior, uint64_t *seed, struct batch batch)
{
    size_t k = posterior->prior.regulators, words = NS_TABLE_WORDS(k);

    for (size_t c = 0; c < (size_t)1 << k; c++) {
        double odds = posterior->evidence[c] != 0 ? exp(-posterior->evidence[c]) : 1;
        for (size_t i = c / 64; i < batch.count * words; i += words)
            batch.tables[i] |= (uint64_t)(base_random_unit(seed) * (1 + odds) < 1) << c % 64;
    }
}

void
ns_posterior_draw(const struct ns_posterior *posterior, size_t count, uint64_t *tables)
{
    uint64_t seed = 0;
    struct dealer dealer = start_dealing(posterior, (struct batch){tables, count}, 1, &seed);

    memset(tables, 0, count * dealer.words * sizeof *tables);
    for (enum ns_form form = 0; form < NS_FORMS; form++) {
        struct batch part = deal(&dealer, posterior->forms[form]);
        if (part.count > 0 && form == NS_FORM_DEFAULT)
            draw_defaults(posterior, &seed, part);
        else if (part.count > 0 && form == NS_FORM_TREE)
            draw_roots(posterior, &seed, part);
        else if (part.count > 0)
            draw_tables(posterior, &seed, part);
    }
}
