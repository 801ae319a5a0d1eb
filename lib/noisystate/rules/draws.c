#include "rules/draws.h"

#include "base/random.h"

#include <string.h>

#define UNSEEN 0.25 /* draws that count for each outcome, so that none is certain */

static const uint64_t *
table_of(const struct ns_draws *draws, size_t number)
{
    return draws->tables + number * NS_TABLE_WORDS(draws->regulators);
}

/* The number of a drawn table among the distinct ones, which it joins if it is new. */
static size_t
number_table(struct ns_draws *draws, const uint64_t *table)
{
    size_t words = NS_TABLE_WORDS(draws->regulators);
    uint64_t hash = 0;

    for (size_t word = 0; word < words; word++)
        hash = base_mix(hash + table[word]);
    for (;; hash++) {
        uint16_t *slot = &draws->slots[hash % BASE_LENGTH(draws->slots)];
        if (*slot == 0) {
            memmove(draws->tables + draws->distinct * words, table, words * sizeof *table);
            draws->repeats[draws->distinct] = 0;
            *slot = (uint16_t)++draws->distinct;
        }
        if (memcmp(table_of(draws, *slot - 1U), table, words * sizeof *table) == 0)
            return *slot - 1U;
    }
}

void
ns_draws_take(struct ns_draws *draws, const struct ns_posterior *posterior, size_t count)
{
    draws->regulators = posterior->prior.regulators;
    draws->count = count;
    draws->distinct = 0;
    memset(draws->slots, 0, sizeof draws->slots);
    ns_posterior_draw(posterior, count, draws->tables);
    for (size_t i = 0, number = 0; i < count; i++) {
        /* Equal tables mostly follow one another. */
        if (i == 0 || NS_TABLE_WORDS(draws->regulators) > 1 ||
            draws->tables[i] != draws->tables[number])
            number = number_table(draws, table_of(draws, i));
        draws->repeats[number]++;
    }
}

static double
share_of(const struct ns_draws *draws, double count)
{
    return (count + UNSEEN) / ((double)draws->count + 2 * UNSEEN);
}

struct ns_effect
ns_draws_effect(const struct ns_draws *draws, size_t regulator)
{
    struct ns_effect effect = {0};

    for (size_t n = 0; n < draws->distinct; n++) {
        const uint64_t *table = table_of(draws, n);
        uint64_t rises = 0, falls = 0;
        for (size_t word = 0; word < NS_TABLE_WORDS(draws->regulators); word++) {
            uint64_t with = table[word], rows = ns_rows_with(regulator, word);
            uint64_t without = regulator < 6 ? with << (1U << regulator)
                                             : table[word ^ (size_t)1 << (regulator - 6)];
            rises |= rows & with & ~without;
            falls |= rows & ~with & without;
        }
        double share = (double)draws->repeats[n] / (double)draws->count;
        effect.used += rises != 0 || falls != 0 ? share : 0;
        effect.activates += rises != 0 && falls == 0 ? share : 0;
        effect.inhibits += rises == 0 && falls != 0 ? share : 0;
    }
    return effect;
}

void
ns_draws_add(const struct ns_draws *draws, double weight, double *table)
{
    for (size_t c = 0; c < (size_t)1 << draws->regulators; c++) {
        uint64_t on = 0;
        for (size_t n = 0; n < draws->distinct; n++)
            on += (table_of(draws, n)[c / 64] >> c % 64 & 1) * draws->repeats[n];
        table[c] += weight * share_of(draws, (double)on);
    }
}

double
ns_draws_choose(const struct ns_draws *draws, const double *table, bool *rule)
{
    size_t rows = (size_t)1 << draws->regulators, agreeing = 0, most = 0;
    uint64_t settled[NS_TABLE_WORDS(NS_MAX_REGULATORS)] = {0}, on[BASE_LENGTH(settled)] = {0};
    const uint64_t *chosen = on;

    for (size_t c = 0; c < rows; c++) {
        settled[c / 64] |= (uint64_t)!ns_row_is_open(table[c]) << c % 64;
        on[c / 64] |= (uint64_t)(table[c] > 0.5) << c % 64;
    }
    for (size_t n = 0; n < draws->distinct; n++) {
        uint64_t wrong = 0;
        for (size_t word = 0; word < NS_TABLE_WORDS(draws->regulators); word++)
            wrong |= (table_of(draws, n)[word] ^ on[word]) & settled[word];
        agreeing += wrong == 0 ? draws->repeats[n] : 0;
        if (wrong == 0 && draws->repeats[n] > most) {
            most = draws->repeats[n];
            chosen = table_of(draws, n);
        }
    }
    for (size_t c = 0; c < rows; c++)
        rule[c] = chosen[c / 64] >> c % 64 & 1;
    return share_of(draws, (double)agreeing);
}
