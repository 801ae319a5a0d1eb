#include "network/draw.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

enum {
    STATES_PER_POLL = 256
};

/* The levels that a row allows a species. */
struct levels {
    uint32_t least, count;
};

static struct levels
allowed_levels(const struct ab_start_choice *choice, uint32_t row)
{
    uint32_t least = 0, most = choice->span.count;

    if (choice->group == NULL)
        return (struct levels){0, most + 1};
    const char *digits = choice->group->rows + (size_t)row * choice->group->width + choice->column;
    for (uint32_t k = 0; k < choice->span.count; k++) {
        least = digits[k] == '1' ? k + 1 : least;
        most = digits[k] == '0' ? BASE_MIN(most, k) : most;
    }
    return (struct levels){least, most - least + 1};
}

static void
set_level(uint64_t *state, struct ab_span span, uint32_t level)
{
    for (uint32_t k = 0, v = span.first; k < span.count; k++, v++)
        state[v / 64] = (state[v / 64] & ~((uint64_t)1 << v % 64)) | (uint64_t)(k < level)
                                                                         << v % 64;
}

static struct ab_span
span_of(const ab_network *network, uint32_t variable)
{
    const struct ab_species *species = &network->species[network->species_of[variable]];

    return (struct ab_span){species->first, species->max_level};
}

static ab_status
add_row_choice(ab_context *ctx, struct ab_start_states *starts, const struct ab_start_group *group)
{
    double *cumulative = BASE_NEW(ctx, double, group->row_count), sum = 0;

    if (cumulative == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t row = 0; row < group->row_count; row++)
        cumulative[row] = sum += group->probabilities[row];
    struct ab_start_choice *choice = &starts->choices[starts->count++];
    *choice = (struct ab_start_choice){.group = group, .cumulative = cumulative};
    if (group->width == 1 && group->row_count == 2 &&
        group->rows[0] + group->rows[1] == '0' + '1') {
        double on = group->probabilities[group->rows[1] == '1'] / sum;
        choice->span.first = group->variables[0];
        choice->odds = on < 1 ? (uint64_t)ldexp(on, 64) : 0;
    }
    return AB_OK;
}

static ab_status
add_group(ab_context *ctx, const ab_network *network, struct ab_start_states *starts,
          const struct ab_start_group *group)
{
    double size = 0;

    if (group->row_count > 1)
        BASE_TRY(add_row_choice(ctx, starts, group));
    size_t first = starts->count;
    for (uint32_t column = 0; column < group->width;) {
        struct ab_start_choice choice = {group, NULL, span_of(network, group->variables[column]),
                                         column, 0};
        struct levels levels = allowed_levels(&choice, 0);
        if (group->row_count == 1 && levels.count == 1)
            set_level(starts->constant, choice.span, levels.least);
        else
            starts->choices[starts->count++] = choice;
        column += choice.span.count;
    }
    if (memchr(group->rows, '*', (size_t)group->row_count * group->width) == NULL) {
        starts->size *= group->row_count;
        return AB_OK;
    }
    for (uint32_t row = 0; row < group->row_count; row++) {
        double states = 1;
        for (size_t i = first; i < starts->count; i++)
            states *= allowed_levels(&starts->choices[i], row).count;
        size += states;
        BASE_TRY(base_poll_loop(ctx, row));
    }
    starts->size *= size;
    return AB_OK;
}

/* Adds the Boolean species outside the groups, or the multi-level ones. */
static void
add_ungrouped(const ab_network *network, struct ab_start_states *starts, const bool *grouped,
              bool boolean)
{
    for (uint32_t s = 0; s < network->species_names.count; s++) {
        struct ab_span span = span_of(network, network->species[s].first);
        if (grouped[span.first] || network->variables[span.first].fixed >= 0 ||
            (span.count == 1) != boolean)
            continue;
        starts->choices[starts->count++] = (struct ab_start_choice){.span = span};
        starts->size *= span.count + 1;
        starts->uniform_count += boolean;
        starts->uniform[span.first / 64] |= (uint64_t)boolean << span.first % 64;
    }
}

static ab_status
add_choices(ab_context *ctx, const ab_network *network, const ab_start *start, bool *grouped,
            struct ab_start_states *starts)
{
    for (uint32_t v = 0; v < network->variable_count; v++)
        starts->constant[v / 64] |= (uint64_t)(network->variables[v].fixed == 1) << v % 64;
    for (size_t g = 0; g < start->group_count; g++) {
        for (uint32_t i = 0; i < start->groups[g].width; i++)
            grouped[start->groups[g].variables[i]] = true;
        BASE_TRY(add_group(ctx, network, starts, &start->groups[g]));
    }
    add_ungrouped(network, starts, grouped, false);
    add_ungrouped(network, starts, grouped, true);
    for (size_t i = 0; i < starts->count; i++)
        set_level(starts->drawn, starts->choices[i].span, starts->choices[i].span.count);
    return AB_OK;
}

ab_status
ab_start_states_init(ab_context *ctx, const ab_network *network, const ab_start *start,
                     struct ab_start_states *starts)
{
    bool *grouped = BASE_NEW(ctx, bool, network->variable_count);
    ab_status status = AB_ERR_NO_MEMORY;

    *starts = (struct ab_start_states){.state_words = ab_state_words(network), .size = 1};
    starts->choices =
        BASE_NEW(ctx, struct ab_start_choice, start->group_count + network->species_names.count);
    starts->constant = BASE_NEW(ctx, uint64_t, starts->state_words);
    starts->uniform = BASE_NEW(ctx, uint64_t, starts->state_words);
    starts->drawn = BASE_NEW(ctx, uint64_t, starts->state_words);
    if (grouped && starts->choices && starts->constant && starts->uniform && starts->drawn)
        status = add_choices(ctx, network, start, grouped, starts);
    if (status != AB_OK)
        ab_start_states_clear(starts);
    base_free(grouped);
    return status;
}

void
ab_start_states_clear(struct ab_start_states *starts)
{
    for (size_t i = 0; i < starts->count; i++)
        base_free(starts->choices[i].cumulative);
    base_free(starts->choices);
    base_free(starts->constant);
    base_free(starts->uniform);
    base_free(starts->drawn);
    *starts = (struct ab_start_states){0};
}

static uint32_t
draw_row(const struct ab_start_choice *choice, uint64_t *random)
{
    uint32_t low = 0, high = choice->group->row_count - 1;
    double point = base_random_unit(random) * choice->cumulative[high];

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (point < choice->cumulative[middle])
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The row that a choice of level reads, given the last one chosen. */
static uint32_t
row_for(const struct ab_start_choice *choice, uint32_t chosen)
{
    return choice->group != NULL && choice->group->row_count > 1 ? chosen : 0;
}

void
ab_start_states_draw(const struct ab_start_states *starts, uint64_t *random, uint64_t *state)
{
    uint64_t stream = *random;
    uint32_t row = 0;

    for (size_t w = 0; w < starts->state_words; w++)
        state[w] = starts->constant[w] | (starts->uniform[w] & base_random(&stream));
    for (size_t i = 0, count = starts->count - starts->uniform_count; i < count; i++) {
        const struct ab_start_choice *choice = &starts->choices[i];
        if (choice->odds != 0) {
            uint32_t v = choice->span.first;
            state[v / 64] |= (uint64_t)(base_random(&stream) < choice->odds) << v % 64;
            i++;
            continue;
        }
        if (choice->cumulative != NULL) {
            row = draw_row(choice, &stream);
            continue;
        }
        struct levels levels = allowed_levels(choice, row_for(choice, row));
        set_level(state, choice->span,
                  levels.least + (levels.count > 1 ? base_random_below(&stream, levels.count) : 0));
    }
    *random = stream;
}

static double
level_chance(const struct ab_start_choice *choice, uint32_t row, const uint64_t *state,
             const uint64_t *mask)
{
    struct levels levels = allowed_levels(choice, row);
    uint32_t least = levels.least, end = least + levels.count;

    for (uint32_t k = 0; k < choice->span.count; k++) {
        if (!ab_state_bit(mask, choice->span.first + k))
            continue;
        if (ab_state_bit(state, choice->span.first + k))
            least = BASE_MAX(least, k + 1);
        else
            end = BASE_MIN(end, k + 1);
    }
    return least < end ? (double)(end - least) / levels.count : 0;
}

static bool
meets_mask(const struct ab_start_group *group, const uint64_t *mask)
{
    for (uint32_t i = 0; i < group->width; i++)
        if (ab_state_bit(mask, group->variables[i]))
            return true;
    return false;
}

double
ab_start_states_chance(const struct ab_start_states *starts, const uint64_t *state,
                       const uint64_t *mask)
{
    size_t count = starts->count - starts->uniform_count;
    double chance = 1;

    for (size_t w = 0; w < starts->state_words; w++) {
        if ((state[w] ^ starts->constant[w]) & mask[w] & ~starts->drawn[w])
            return 0;
        chance = ldexp(chance, -__builtin_popcountll(starts->uniform[w] & mask[w]));
    }
    for (size_t i = 0, end; i < count; i = end) {
        const struct ab_start_choice *choice = &starts->choices[i];
        double sum = choice->cumulative == NULL ? level_chance(choice, 0, state, mask) : 0;
        for (end = i + 1;
             choice->cumulative && end < count && starts->choices[end].group == choice->group;)
            end++;
        /* A start from an attractor has a row for each state, and no input among them. */
        if (choice->cumulative != NULL && !meets_mask(choice->group, mask))
            continue;
        for (uint32_t row = 0; choice->cumulative != NULL && row < choice->group->row_count;
             row++) {
            double share = choice->group->probabilities[row];
            for (size_t j = i + 1; j < end && share > 0; j++)
                share *= level_chance(&starts->choices[j], row, state, mask);
            sum += share;
        }
        chance *= sum;
    }
    return chance;
}

/* A choice as one digit of a counter, with what it and those before it amount to. */
struct digit {
    uint32_t value, radix, row;
    double probability;
};

static void
set_digit(const struct ab_start_choice *choice, struct digit *digit, uint32_t value,
          uint64_t *state)
{
    *digit = digit[-1];
    digit->value = value;
    if (choice->cumulative != NULL) {
        digit->radix = choice->group->row_count;
        digit->row = value;
        digit->probability *= choice->group->probabilities[value];
        return;
    }
    struct levels levels = allowed_levels(choice, row_for(choice, digit->row));
    digit->radix = levels.count;
    digit->probability /= levels.count;
    set_level(state, choice->span, levels.least + value);
}

/* Choice i has digit i + 1. */
static ab_status
visit_states(ab_context *ctx, const struct ab_start_states *starts, struct digit *digits,
             uint64_t *state, ab_state_task task, void *job)
{
    digits[0].probability = 1;
    for (size_t i = 0, visited = 0;; visited++) {
        for (; i < starts->count; i++)
            set_digit(&starts->choices[i], &digits[i + 1], 0, state);
        BASE_TRY(task(ctx, job, state, digits[i].probability));
        BASE_TRY(visited % STATES_PER_POLL == STATES_PER_POLL - 1 ? base_poll(ctx, 0) : AB_OK);
        while (i > 0 && digits[i].value + 1 == digits[i].radix)
            i--;
        if (i == 0)
            return AB_OK;
        set_digit(&starts->choices[i - 1], &digits[i], digits[i].value + 1, state);
    }
}

ab_status
ab_start_states_each(ab_context *ctx, const struct ab_start_states *starts, ab_state_task task,
                     void *job)
{
    struct digit *digits = BASE_NEW(ctx, struct digit, starts->count + 1);
    uint64_t *state = base_copy(ctx, starts->constant, starts->state_words, sizeof *state);
    ab_status status = AB_ERR_NO_MEMORY;

    if (digits != NULL && state != NULL)
        status = visit_states(ctx, starts, digits, state, task, job);
    base_free(digits);
    base_free(state);
    return status;
}
