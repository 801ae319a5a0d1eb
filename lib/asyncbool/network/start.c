#include "network/start.h"

#include "base/memory.h"
#include "network/settings.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    FEW_ROWS = 16 /* are copied in less time than a poll takes */
};

/* A start's group is one block, which begins with the probabilities. Copies of it share that. */
static bool
allocate_group(ab_context *ctx, uint32_t width, uint32_t row_count, struct ab_start_group *group)
{
    uint64_t bytes = (uint64_t)row_count * (sizeof(double) + width) + width * sizeof(uint32_t);

    *group = (struct ab_start_group){.probabilities = base_alloc(ctx, bytes, 1)};
    if (group->probabilities == NULL)
        return false;
    group->variables = (uint32_t *)(group->probabilities + row_count);
    group->rows = (char *)(group->variables + width);
    return true;
}

static void
clear_group(struct ab_start_group *group)
{
    if (base_release(group->probabilities))
        base_free(group->probabilities);
}

void
ab_start_free(ab_start *start)
{
    if (start == NULL || !base_release(start))
        return;
    for (size_t i = 0; i < start->group_count; i++)
        clear_group(&start->groups[i]);
    base_free(start->groups);
    base_free(start);
}

ab_status
ab_start_new(ab_context *ctx, const ab_network *network, ab_start **out)
{
    *out = BASE_NEW(ctx, ab_start, 1);
    if (*out == NULL)
        return AB_ERR_NO_MEMORY;
    (*out)->variable_count = network->variable_count;
    (*out)->identity = network->identity;
    return AB_OK;
}

/* Ends a constructor. */
static ab_status
keep_if_ok(ab_status status, ab_start **start)
{
    if (status != AB_OK) {
        ab_start_free(*start);
        *start = NULL;
    }
    return status;
}

static double
weight_of(const struct ab_start_group *group, uint32_t row)
{
    return group->probabilities != NULL ? group->probabilities[row] : 1;
}

static ab_status
sum_weights(ab_context *ctx, const struct ab_start_group *group, double *sum)
{
    *sum = 0;
    for (uint32_t row = 0; row < group->row_count; row++) {
        if (!(weight_of(group, row) >= 0))
            return base_fail(ctx, AB_ERR_ARGUMENT, "a start's weights cannot be %g",
                             weight_of(group, row));
        *sum += weight_of(group, row);
    }
    if (*sum == 0 || isinf(*sum))
        return base_fail(ctx, AB_ERR_ARGUMENT, "a start's weights cannot add up to %g", *sum);
    /* Weights that are probabilities already keep their bits, so that a copy is exact. */
    if (fabs(*sum - 1) <= (group->row_count - 1) * DBL_EPSILON)
        *sum = 1;
    return AB_OK;
}

static uint32_t
count_kept(const struct ab_start_group *group, const bool *dropped)
{
    uint32_t width = 0;

    for (uint32_t i = 0; i < group->width; i++)
        width += dropped == NULL || !dropped[group->variables[i]];
    return width;
}

/* Adds the group without the variables that `dropped` marks, which may be NULL. */
static ab_status
add_marginal(ab_context *ctx, ab_start *start, const struct ab_start_group *group,
             const bool *dropped)
{
    uint32_t width = count_kept(group, dropped);
    struct ab_start_group copy;
    double sum;

    BASE_TRY(sum_weights(ctx, group, &sum));
    if (width == 0)
        return AB_OK;
    BASE_TRY(BASE_RESERVE(ctx, start->groups, start->group_capacity, start->group_count + 1));
    if (!allocate_group(ctx, width, group->row_count, &copy))
        return AB_ERR_NO_MEMORY;
    for (uint32_t i = 0; i < group->width; i++)
        if (dropped == NULL || !dropped[group->variables[i]])
            copy.variables[copy.width++] = group->variables[i];
    char *next = copy.rows;
    for (uint32_t row = 0; row < group->row_count; row++) {
        if (weight_of(group, row) / sum == 0)
            continue;
        copy.probabilities[copy.row_count++] = weight_of(group, row) / sum;
        for (uint32_t i = 0; i < group->width; i++)
            if (dropped == NULL || !dropped[group->variables[i]])
                *next++ = group->rows[(size_t)row * group->width + i];
    }
    start->groups[start->group_count++] = copy;
    return group->row_count > FEW_ROWS ? base_poll(ctx, 0) : AB_OK;
}

ab_status
ab_start_add_group(ab_context *ctx, ab_start *start, const struct ab_start_group *group)
{
    return add_marginal(ctx, start, group, NULL);
}

void
ab_start_drop_group(ab_start *start, size_t index)
{
    clear_group(&start->groups[index]);
    start->groups[index] = start->groups[--start->group_count];
}

static ab_status
add_species(ab_context *ctx, ab_start *start, const struct ab_species *species, char *rows,
            double *weights, uint32_t row_count)
{
    uint32_t variables[AB_MAX_LEVEL];

    for (uint32_t k = 0; k < species->max_level; k++)
        variables[k] = species->first + k;
    return ab_start_add_group(
        ctx, start,
        &(struct ab_start_group){species->max_level, row_count, variables, rows, weights});
}

ab_status
ab_start_add_level(ab_context *ctx, ab_start *start, const struct ab_species *species,
                   uint32_t level)
{
    char row[AB_MAX_LEVEL];

    memset(row, '0', species->max_level);
    memset(row, '1', level);
    return add_species(ctx, start, species, row, NULL, 1);
}

/* From the probabilities of "at least 1", "at least 2" and so on. */
static ab_status
add_distribution(ab_context *ctx, const ab_network *network, ab_start *start, uint32_t number,
                 const double *at_least)
{
    const struct ab_species *species = &network->species[number];
    uint32_t width = species->max_level;
    double weights[AB_MAX_LEVEL + 1];

    if (width == 1 && at_least[0] == 0.5)
        return AB_OK;
    for (uint32_t level = 0; level <= width; level++) {
        weights[level] =
            (level > 0 ? at_least[level - 1] : 1) - (level < width ? at_least[level] : 0);
        if (!(weights[level] >= 0))
            return base_fail(ctx, AB_ERR_ARGUMENT, "the probability for %s must be from 0 to 1%s",
                             network->species_names.names[number],
                             width > 1 ? ", and must not rise with the level" : "");
    }
    char *rows = BASE_NEW(ctx, char, (uint64_t)width *(width + 1));
    if (rows == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t i = 0; i < width * (width + 1); i++)
        rows[i] = i % width < i / width ? '1' : '0';
    ab_status status = add_species(ctx, start, species, rows, weights, width + 1);
    base_free(rows);
    return status;
}

ab_status
ab_start_from_probabilities(ab_context *ctx, const ab_network *network, const double *probabilities,
                            ab_start **out)
{
    BASE_ENTER(ctx, out, network != NULL && probabilities != NULL);
    ab_status status = ab_start_new(ctx, network, out);
    for (uint32_t s = 0; status == AB_OK && s < network->species_names.count; s++)
        status = add_distribution(ctx, network, *out, s, probabilities + network->species[s].first);
    return keep_if_ok(status, out);
}

static ab_status
warn_if_overruled(ab_context *ctx, const ab_network *network, uint32_t number, const char *row)
{
    const struct ab_species *species = &network->species[number];

    for (uint32_t k = 0; k < species->max_level; k++) {
        int fixed = network->variables[species->first + k].fixed;
        if (fixed >= 0 && row[k] != '*' && row[k] != '0' + fixed)
            return base_warn(ctx, "%s is fixed, so it starts at its fixed value",
                             network->species_names.names[number]);
    }
    return AB_OK;
}

/* The species of a single pattern are independent, and engines do better knowing it. */
static ab_status
add_pattern(ab_context *ctx, const ab_network *network, ab_start *start, char *row)
{
    for (uint32_t s = 0; s < network->species_names.count; s++) {
        const struct ab_species *species = &network->species[s];
        char *part = row + species->first;

        BASE_TRY(warn_if_overruled(ctx, network, s, part));
        if (part[0] != '*' || part[species->max_level - 1] != '*')
            BASE_TRY(add_species(ctx, start, species, part, NULL, 1));
    }
    return AB_OK;
}

static ab_status
add_patterns(ab_context *ctx, const ab_network *network, ab_start *start,
             const char *const *patterns, struct ab_start_group *group)
{
    double sum;

    for (uint32_t v = 0; v < group->width; v++)
        group->variables[v] = v;
    for (size_t i = 0; i < group->row_count; i++) {
        if (patterns[i] == NULL)
            return base_fail(ctx, AB_ERR_ARGUMENT, "pattern %zu is NULL", i);
        BASE_TRY(ab_pattern_parse(ctx, network, patterns[i], group->rows + i * group->width));
        BASE_TRY(base_poll(ctx, 0));
    }
    BASE_TRY(sum_weights(ctx, group, &sum));
    return group->row_count == 1 ? add_pattern(ctx, network, start, group->rows)
                                 : ab_start_add_group(ctx, start, group);
}

ab_status
ab_start_from_patterns(ab_context *ctx, const ab_network *network, const char *const *patterns,
                       const double *weights, size_t count, ab_start **out)
{
    BASE_ENTER(ctx, out, network != NULL && patterns != NULL);
    if (count == 0 || count > UINT32_MAX)
        return base_fail(ctx, AB_ERR_ARGUMENT, "a start cannot have %zu patterns", count);

    uint32_t n = network->variable_count;
    struct ab_start_group group = {n, (uint32_t)count, BASE_NEW(ctx, uint32_t, n),
                                   BASE_NEW(ctx, char, (uint64_t)n *count), (double *)weights};
    ab_status status = group.variables != NULL && group.rows != NULL
                           ? ab_start_new(ctx, network, out)
                           : AB_ERR_NO_MEMORY;
    if (status == AB_OK)
        status = add_patterns(ctx, network, *out, patterns, &group);
    base_free(group.variables);
    base_free(group.rows);
    return keep_if_ok(status, out);
}

static ab_status
share_group(ab_context *ctx, ab_start *start, const struct ab_start_group *group)
{
    BASE_TRY(BASE_RESERVE(ctx, start->groups, start->group_capacity, start->group_count + 1));
    base_retain(group->probabilities);
    start->groups[start->group_count++] = *group;
    return AB_OK;
}

/*
 * A copy of `from`, which may be NULL, without the groups' columns that `dropped` marks. Its rows
 * must stay as they are, unless they are its `own`.
 */
static ab_status
copy_start(ab_context *ctx, const ab_network *network, const ab_start *from, const bool *dropped,
           bool own, ab_start **out)
{
    ab_status status = ab_start_new(ctx, network, out);

    for (size_t i = 0; status == AB_OK && from != NULL && i < from->group_count; i++) {
        const struct ab_start_group *group = &from->groups[i];
        status = !own && count_kept(group, dropped) == group->width
                     ? share_group(ctx, *out, group)
                     : add_marginal(ctx, *out, group, dropped);
    }
    return keep_if_ok(status, out);
}

static ab_status
add_setting(ab_context *ctx, const ab_network *network, ab_start *start, uint32_t number,
            const double *values)
{
    const struct ab_species *species = &network->species[number];
    char row[AB_MAX_LEVEL];

    for (uint32_t k = 0; k < species->max_level; k++)
        row[k] = (char)(isnan(values[k]) ? '*' : values[k] == 1 ? '1' : values[k] == 0 ? '0' : '?');
    BASE_TRY(warn_if_overruled(ctx, network, number, row));
    for (uint32_t k = 0; k < species->max_level; k++)
        row[k] = (char)(row[k] == '?' ? '*' : row[k]);
    return species->max_level == 1 ? add_distribution(ctx, network, start, number, values)
                                   : add_species(ctx, start, species, row, NULL, 1);
}

ab_status
ab_start_change(ab_context *ctx, const ab_network *network, const ab_start *start,
                const double *values, ab_start **out)
{
    bool *given = BASE_NEW(ctx, bool, network->variable_count);

    *out = NULL;
    if (given == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t v = 0; v < network->variable_count; v++) {
        const struct ab_species *species = &network->species[network->species_of[v]];
        if (!isnan(values[v]))
            memset(given + species->first, true, species->max_level);
    }
    ab_status status = copy_start(ctx, network, start, given, false, out);
    for (uint32_t s = 0; status == AB_OK && s < network->species_names.count; s++)
        if (given[network->species[s].first])
            status = add_setting(ctx, network, *out, s, values + network->species[s].first);
    base_free(given);
    return keep_if_ok(status, out);
}

ab_status
ab_start_parse(ab_context *ctx, const ab_network *network, const char *text, ab_start **out)
{
    double *values;

    BASE_ENTER(ctx, out, network != NULL && text != NULL);
    const char *first = text + strspn(text, " \t\r\n");
    if (*first != '\0' && strchr("0123456789*-?", *first) != NULL && ab_is_pattern_text(text))
        return ab_start_from_patterns(ctx, network, &text, NULL, 1, out);

    BASE_TRY(ab_settings_parse(ctx, network, text, true, &values));
    ab_status status = ab_start_change(ctx, network, network->declared_start, values, out);
    base_free(values);
    return status;
}

/* Moves a level outside its range to the nearest within. `placed` marks the fixed variables. */
static ab_status
keep_to_ranges(ab_context *ctx, const ab_network *network, ab_start *start, bool *placed)
{
    char row[AB_MAX_LEVEL];

    for (size_t g = 0; g < start->group_count; g++) {
        struct ab_start_group *group = &start->groups[g];
        for (uint32_t i = 0; i < group->width; i++) {
            int held = ab_held_value(&network->variables[group->variables[i]]);
            placed[group->variables[i]] = true;
            for (size_t r = 0; held >= 0 && r < group->row_count; r++)
                group->rows[r * group->width + i] = (char)('0' + held);
        }
    }
    for (size_t s = 0; s < network->species_names.count; s++) {
        const struct ab_species *species = &network->species[s];
        bool is_held = false;
        for (uint32_t k = 0; k < species->max_level; k++) {
            row[k] = "*01"[ab_held_value(&network->variables[species->first + k]) + 1];
            is_held |= row[k] != '*';
        }
        if (!placed[species->first] && is_held)
            BASE_TRY(add_species(ctx, start, species, row, NULL, 1));
    }
    return AB_OK;
}

ab_status
ab_start_resolve(ab_context *ctx, const ab_network *network, const ab_start *given, ab_start **out)
{
    *out = NULL;
    if (given != NULL &&
        (given->variable_count != network->variable_count || given->identity != network->identity))
        return base_fail(ctx, AB_ERR_ARGUMENT, "the start belongs to another network");

    bool *fixed = BASE_NEW(ctx, bool, network->variable_count);
    if (fixed == NULL)
        return AB_ERR_NO_MEMORY;
    bool confined = false;
    for (uint32_t v = 0; v < network->variable_count; v++) {
        fixed[v] = network->variables[v].fixed >= 0;
        confined |= network->variables[v].confined;
    }
    ab_status status = copy_start(ctx, network, given != NULL ? given : network->declared_start,
                                  fixed, confined, out);
    if (status == AB_OK && confined)
        status = keep_to_ranges(ctx, network, *out, fixed);
    base_free(fixed);
    return keep_if_ok(status, out);
}

char
ab_group_column(const struct ab_start_group *group, uint32_t column)
{
    for (uint32_t r = 1; r < group->row_count; r++)
        if (group->rows[(size_t)r * group->width + column] != group->rows[column])
            return '*';
    return group->rows[column];
}

bool
ab_start_limits_only_inputs(const ab_network *network, const ab_start *start)
{
    for (size_t g = 0; g < start->group_count; g++) {
        const struct ab_start_group *group = &start->groups[g];
        if (group->width == 1 && ab_group_column(group, 0) == '*')
            continue;
        for (size_t cell = 0; cell < (size_t)group->row_count * group->width; cell++)
            if (group->rows[cell] != '*' &&
                !ab_network_is_input(network, group->variables[cell % group->width]))
                return false;
    }
    return true;
}
