#include "rules/rows.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

#define TYPICAL_WEIGHT 5.0 /* how many steps the other genes' kinetics count for */
#define LEAST_RATE 0.002
#define CLEAR_LEAN 3.0 /* standard errors of a correlation */
#define LEAST_SURENESS 0.01F
#define OFTEN 8.0 /* moments in one row */

enum {
    FITTING_ROUNDS = 4,
    SHARES = 7
};

/*
 * Real genes lag behind their regulators and respond by degrees, so the outcomes of a row are no
 * independent trials of one value. A row acts as 1 in one of these shares of its moments.
 */
static const double shares[SHARES] = {0, 0.12, 0.3, 0.5, 0.7, 0.88, 1};

/* How likely each share is: in a mixed row whose value is 1, and where a gene keeps either state.
 */
static const double of_mixed[SHARES] = {0, 0.05, 0.12, 0.22, 0.27, 0.34, 0};
static const double of_bistable[SHARES] = {0.25, 0.1, 0.1, 0.1, 0.1, 0.1, 0.25};

ns_status
ns_rows_init(ns_context *ctx, const struct ns_history *history, size_t regulators,
             struct ns_rows *rows)
{
    *rows = (struct ns_rows){.history = history,
                             .activities = BASE_NEW(ctx, float, history->moments),
                             .weights = BASE_NEW(ctx, float, history->moments),
                             .numbers = BASE_NEW(ctx, uint16_t, history->moments),
                             .outcomes = BASE_NEW(ctx, struct ns_outcomes, 1U << regulators)};
    bool has_all = rows->activities && rows->weights && rows->numbers && rows->outcomes;
    return has_all ? NS_OK : NS_ERR_NO_MEMORY;
}

void
ns_rows_clear(struct ns_rows *rows)
{
    base_free(rows->activities);
    base_free(rows->weights);
    base_free(rows->numbers);
    base_free(rows->outcomes);
}

/* 0 for a probability of a half, and 1 for a certain one. */
static float
sureness(float probability)
{
    return fabsf(2 * probability - 1);
}

static void
add_regulator(struct ns_rows *rows, size_t regulator, size_t bit, bool weighs)
{
    size_t moments = rows->history->moments;
    float surest = 0;

    ns_history_trace(rows->history, regulator, regulator == rows->gene, rows->activities);
    for (size_t i = 0; i < moments; i++) {
        rows->numbers[i] |= (uint16_t)((rows->activities[i] > 0.5F + LEAST_SURENESS / 2) << bit);
        surest = BASE_MAX(surest, sureness(rows->activities[i]));
    }
    /* A regulator that could not be called stays in one row, and casts no doubt on the others. */
    if (!weighs || surest < LEAST_SURENESS)
        return;
    for (size_t i = 0; i < moments; i++)
        rows->weights[i] *= sureness(rows->activities[i]) / surest;
}

void
ns_rows_count(struct ns_rows *rows, size_t gene, const struct ns_regulators *regulators,
              bool weighs)
{
    const struct ns_history *history = rows->history;
    const float *states = ns_history_states(history, gene);

    rows->gene = gene;
    rows->regulators = regulators->count;
    for (size_t i = 0; i < history->moments; i++) {
        bool is_used = (!history->has_steps || history->intervals[i] > 0) &&
                       !ns_history_is_forced(history, gene, i);
        rows->weights[i] = is_used ? sureness(states[i]) : 0;
        rows->numbers[i] = 0;
    }
    rows->own_bit = 0;
    for (size_t j = 0; j < regulators->count; j++) {
        if (regulators->genes[j] == gene && !history->has_steps)
            rows->own_bit = (size_t)1 << j;
        else
            add_regulator(rows, regulators->genes[j], j, weighs);
    }
    memset(rows->outcomes, 0, sizeof *rows->outcomes << regulators->count);
    for (size_t i = history->has_steps; i < history->moments; i++) {
        struct ns_outcomes *outcomes = &rows->outcomes[rows->numbers[i]];
        float was_on = history->has_steps ? states[i - 1] : 0;
        outcomes->counts[0][states[i] > 0.5F] += rows->weights[i] * (1 - was_on);
        outcomes->counts[1][states[i] > 0.5F] += rows->weights[i] * was_on;
    }
}

static double
total_of(const struct ns_outcomes *outcomes)
{
    const double(*counts)[2] = outcomes->counts;

    return counts[0][0] + counts[0][1] + counts[1][0] + counts[1][1];
}

/* The logarithms of the outcomes' probabilities, for a row that acts as 1 in this share. */
static struct ns_outcomes
predict(struct ns_kinetics kinetics, double share)
{
    double rises = share * kinetics.toward + (1 - share) * kinetics.away;
    double falls = share * kinetics.away + (1 - share) * kinetics.toward;

    return (struct ns_outcomes){{{log1p(-rises), log(rises)}, {log(falls), log1p(-falls)}}};
}

static double
likelihood_of(const struct ns_outcomes *outcomes, const struct ns_outcomes *predicted)
{
    double sum = 0;

    for (size_t before = 0; before < 2; before++)
        for (size_t after = 0; after < 2; after++)
            sum += outcomes->counts[before][after] * predicted->counts[before][after];
    return sum;
}

/* One round of expectation and maximisation. Returns the log-likelihood before it. */
static double
refit(const struct ns_rows *rows, struct ns_kinetics typical, struct ns_kinetics *kinetics)
{
    const struct ns_outcomes if_off = predict(*kinetics, 0), if_on = predict(*kinetics, 1);
    double likelihood = 0, steps[2][2] = {{0}}; /* by whether the gene agreed before, and after */

    for (size_t c = 0; c < (size_t)1 << rows->regulators; c++) {
        const struct ns_outcomes *outcomes = &rows->outcomes[c];
        if (total_of(outcomes) == 0)
            continue;
        double off = likelihood_of(outcomes, &if_off), on = likelihood_of(outcomes, &if_on);
        double odds = exp(-fabs(on - off)), is_on = (on > off ? 1 : odds) / (1 + odds);
        likelihood += fmax(on, off) + log((1 + odds) / 2);
        for (size_t before = 0; before < 2; before++)
            for (size_t after = 0; after < 2; after++)
                steps[before][after] += is_on * outcomes->counts[before][after] +
                                        (1 - is_on) * outcomes->counts[!before][!after];
    }
    for (size_t after = 0; after < 2 && !rows->history->has_steps; after++)
        steps[0][after] = steps[1][after] = steps[0][after] + steps[1][after];
    double toward = (steps[0][1] + TYPICAL_WEIGHT * typical.toward) /
                    (steps[0][0] + steps[0][1] + TYPICAL_WEIGHT);
    double away = (steps[1][0] + TYPICAL_WEIGHT * typical.away) /
                  (steps[1][0] + steps[1][1] + TYPICAL_WEIGHT);
    kinetics->away = fmin(fmax(away, LEAST_RATE), 0.5);
    kinetics->toward = fmax(fmin(toward, 1 - LEAST_RATE), kinetics->away);
    return likelihood;
}

double
ns_rows_fit(const struct ns_rows *rows, struct ns_kinetics typical, struct ns_kinetics *kinetics)
{
    double likelihood = 0;

    *kinetics = typical;
    for (size_t round = 0; round < FITTING_ROUNDS; round++)
        likelihood = refit(rows, typical, kinetics);
    return likelihood;
}

struct weighing {
    struct ns_outcomes predicted[SHARES];
    double priors[SHARES]; /* of each share, for a row whose value is 1 */
};

static struct weighing
prepare(struct ns_kinetics kinetics, struct ns_trust trust)
{
    struct weighing weighing;

    for (size_t s = 0; s < SHARES; s++) {
        weighing.predicted[s] = predict(kinetics, shares[s]);
        weighing.priors[s] = trust.mixed * of_mixed[s];
    }
    weighing.priors[0] = trust.misleading;
    weighing.priors[SHARES - 1] = 1 - trust.mixed;
    return weighing;
}

/* The likelihood of each share, relative to the largest. */
static void
compare_shares(const struct weighing *weighing, const struct ns_outcomes *outcomes,
               double *likelihoods)
{
    double largest = -INFINITY;

    for (size_t s = 0; s < SHARES; s++) {
        likelihoods[s] = likelihood_of(outcomes, &weighing->predicted[s]);
        largest = fmax(largest, likelihoods[s]);
    }
    for (size_t s = 0; s < SHARES; s++)
        likelihoods[s] = exp(likelihoods[s] - largest);
}

void
ns_rows_find_mixed(const struct ns_rows *rows, struct ns_kinetics kinetics,
                   struct ns_mixed_rows *tally)
{
    const struct weighing weighing =
        prepare(kinetics, (struct ns_trust){.mixed = NS_USUALLY_MIXED});
    double likelihoods[SHARES];

    for (size_t c = 0; c < (size_t)1 << rows->regulators; c++) {
        double all = 0, mixed = 0;
        if (total_of(&rows->outcomes[c]) < OFTEN)
            continue;
        compare_shares(&weighing, &rows->outcomes[c], likelihoods);
        for (size_t s = 0; s < SHARES; s++) {
            double weight = (weighing.priors[s] + weighing.priors[SHARES - 1 - s]) * likelihoods[s];
            all += weight;
            mixed += s > 0 && s < SHARES - 1 ? weight : 0;
        }
        tally->seen++;
        tally->mixed += mixed / all;
    }
}

double
ns_rows_lean(const struct ns_rows *rows, size_t regulator)
{
    double n[2][2] = {{0.5, 0.5}, {0.5, 0.5}}; /* by the regulator's state, and the gene's */

    for (size_t c = 0; c < (size_t)1 << rows->regulators; c++)
        for (size_t after = 0; after < 2; after++)
            n[c >> regulator & 1][after] +=
                rows->outcomes[c].counts[0][after] + rows->outcomes[c].counts[1][after];
    double off = n[0][0] + n[0][1], on = n[1][0] + n[1][1];
    double variance = off * on * (n[0][0] + n[1][0]) * (n[0][1] + n[1][1]) / (off + on);
    double errors = (n[1][1] * n[0][0] - n[1][0] * n[0][1]) / sqrt(variance);
    return errors / sqrt(off + on) * tanh(fabs(errors) / CLEAR_LEAN);
}

/* A row's outcomes, less what may be miscalled or passing moments of its neighbours. */
static struct ns_outcomes
discount(const struct ns_rows *rows, size_t row, struct ns_trust trust)
{
    struct ns_outcomes outcomes = rows->outcomes[row];

    for (size_t before = 0; before < 2; before++) {
        for (size_t after = 0; after < 2; after++) {
            double *count = &outcomes.counts[before][after], leaked = 0;
            for (size_t j = 0; j < rows->regulators; j++)
                leaked += trust.leak * rows->outcomes[row ^ (size_t)1 << j].counts[before][after];
            if (*count > 0)
                *count *= trust.worth / (1 + leaked / *count * (leaked / *count));
        }
    }
    return outcomes;
}

/*
 * Within one sample a gene always agrees with itself, which says nothing. So the two rows that
 * differ in its own state share their outcomes, and together give off, on, or either.
 */
void
ns_rows_weigh(const struct ns_rows *rows, struct ns_kinetics kinetics, struct ns_trust trust,
              double *evidence)
{
    const struct weighing weighing = prepare(kinetics, trust);
    double likelihoods[SHARES];

    memset(evidence, 0, sizeof *evidence << rows->regulators);
    for (size_t c = 0; c < (size_t)1 << rows->regulators; c++) {
        double on = 0, off = 0, either = 0;
        if (total_of(&rows->outcomes[c]) == 0)
            continue;
        struct ns_outcomes outcomes = discount(rows, c, trust);
        compare_shares(&weighing, &outcomes, likelihoods);
        for (size_t s = 0; s < SHARES; s++) {
            on += weighing.priors[s] * likelihoods[s];
            off += weighing.priors[SHARES - 1 - s] * likelihoods[s];
            either += of_bistable[s] * likelihoods[s];
        }
        evidence[c] = log(on / (rows->own_bit != 0 ? either : off));
        if (rows->own_bit != 0)
            evidence[c | rows->own_bit] = log(either / off);
    }
}
