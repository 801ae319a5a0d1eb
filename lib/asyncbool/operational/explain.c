/* From a region's projections to its operational graph and reduced network. */
#include "base/memory.h"
#include "base/text.h"
#include "network/builder.h"
#include "network/priority.h"
#include "operational/region.h"
#include "operational/result.h"

#include <string.h>

enum {
    ROWS_PER_POLL = 4096
};

struct explanation {
    ab_context *ctx;
    const struct ab_region *region;
    const ab_network *model; /* the region's network, without priorities */
    size_t limit;
    uint32_t given_up; /* searches for sets */
    ab_operational *result;
    struct ab_regulators regulators;

    ab_builder *builder;
    ab_literal *reads; /* each variable in the builder; a constant if it is one in the region */
    ab_literal *rules;

    /* Of the variable at hand, with room for any. */
    uint32_t *columns; /* its regulators that vary */
    ab_sign *signs, *chosen_signs;
    ab_literal *chosen_reads;
    uint64_t *row;
    struct ab_rows rows, chosen_rows;
};

/* The model's own rules, with the region's constants put in, are kept where they need no more. */
static ab_status
start_reduced(struct explanation *job)
{
    const ab_network *network = job->model;

    BASE_TRY(ab_builder_new(job->ctx, &job->builder));
    for (uint32_t v = 0; v < network->variable_count; v++) {
        bool boolean = network->variables[v].threshold == 0;
        char digit = job->region->pattern[v];
        BASE_TRY(ab_builder_add_variable(job->ctx, job->builder, network->names.names[v], 1,
                                         boolean ? ab_network_display_name(network, v) : NULL));
        job->reads[v] = digit == '*'   ? job->builder->species[v].active
                        : digit == '1' ? AB_TRUE
                                       : AB_FALSE;
        job->rules[v] = network->variables[v].rule;
    }
    return ab_circuit_import(&job->builder->circuit, &network->logic, job->reads, job->rules,
                             network->variable_count);
}

static uint32_t
list_columns(const struct explanation *job, uint32_t variable)
{
    const struct ab_region *region = job->region;
    size_t first = region->rules_unknown ? 0 : job->regulators.first[variable];
    size_t end = region->rules_unknown ? region->network->variable_count
                                       : job->regulators.first[variable + 1];
    uint32_t width = 0;

    for (size_t at = first; at < end; at++) {
        uint32_t regulator = region->rules_unknown ? (uint32_t)at : job->regulators.variables[at];
        if (region->pattern[regulator] == '*')
            job->columns[width++] = regulator;
    }
    return width;
}

/* Projects further, onto the first smallest set, for its signs and a rule over it alone. */
static ab_status
reduce_rule(struct explanation *job, const struct ab_sets *sets, ab_literal *rule)
{
    ab_state_set_clear(&job->chosen_rows.table);
    job->chosen_rows = ab_rows_empty(sets->size);
    memset(job->row, 0, job->chosen_rows.words * sizeof *job->row);
    for (uint32_t number = 0; number < job->rows.table.count; number++) {
        for (uint32_t i = 0; i < sets->size; i++)
            ab_put_bit(job->row, i, ab_state_bit(ab_row(&job->rows, number), sets->members[i]));
        BASE_TRY(
            ab_rows_mark(job->ctx, &job->chosen_rows, job->row, *ab_row_note(&job->rows, number)));
        if (number % ROWS_PER_POLL == 0)
            BASE_TRY(base_poll(job->ctx, 0));
    }
    for (uint32_t i = 0; i < sets->size; i++)
        job->chosen_reads[i] = job->reads[job->columns[sets->members[i]]];
    BASE_TRY(ab_find_signs(job->ctx, &job->chosen_rows, job->chosen_signs));
    return ab_fit_rule(&job->builder->circuit, &job->chosen_rows, job->chosen_reads, rule);
}

static ab_status
explain_variable(struct explanation *job, uint32_t variable)
{
    const struct ab_region *region = job->region;
    ab_operational *result = job->result;
    struct ab_sets *sets = &result->sets[variable];

    ab_state_set_clear(&job->rows.table);
    job->rows = ab_rows_empty(list_columns(job, variable));
    BASE_TRY(region->project(job->ctx, region->data, variable, job->columns, &job->rows));
    BASE_TRY(ab_find_signs(job->ctx, &job->rows, job->signs));
    BASE_TRY(ab_find_sets(job->ctx, &job->rows, job->signs, job->limit, job->given_up, sets));
    job->given_up += sets->extent != AB_EXTENT_ALL;

    bool keeps_rule = sets->size == job->rows.width && !region->rules_unknown;
    if (!keeps_rule)
        BASE_TRY(reduce_rule(job, sets, &job->rules[variable]));
    ab_draft_add_target(job->builder, variable, 1, job->rules[variable]);

    BASE_TRY(BASE_RESERVE(job->ctx, result->edges, result->edge_capacity,
                          result->edge_count + sets->size));
    for (uint32_t i = 0; i < sets->size; i++)
        result->edges[result->edge_count++] =
            (struct ab_operational_edge){job->columns[sets->members[i]], variable,
                                         (keeps_rule ? job->signs : job->chosen_signs)[i],
                                         job->signs[sets->members[i]] != AB_SIGN_NONE};
    for (size_t i = 0; i < sets->listed * sets->size; i++)
        sets->members[i] = job->columns[sets->members[i]];
    return AB_OK;
}

/* It needs the same classes to have the same transitions. */
static ab_status
finish_reduced(const struct explanation *job)
{
    ab_network **reduced = &job->result->reduced;

    BASE_TRY(ab_builder_finish(job->ctx, job->builder, reduced));
    if (!ab_has_priorities(job->region->network))
        return AB_OK;
    ab_network *plain = *reduced;
    ab_status status = ab_network_copy_classes(job->ctx, plain, job->region->network, reduced);
    ab_network_free(plain);
    return status;
}

static ab_status
warn_if_unproven(ab_context *ctx, const ab_operational *result)
{
    uint32_t count = 0, example = 0;

    for (uint32_t v = result->variable_count; v-- > 0;)
        if (result->sets[v].extent == AB_EXTENT_UNPROVEN) {
            count++;
            example = v;
        }
    if (count == 0)
        return AB_OK;
    return base_warn(ctx,
                     "the search for a smallest set was given up for %u of the variables, such as "
                     "%s: their regulators suffice, but fewer might; a limit of 0 searches on",
                     count, result->reduced->names.names[example]);
}

static ab_status
explain(struct explanation *job)
{
    const struct ab_region *region = job->region;
    ab_context *ctx = job->ctx;
    ab_operational *result = job->result;
    uint32_t count = region->network->variable_count;

    result->origin = base_copy_text(ctx, region->origin, count);
    result->pattern = base_copy_text(ctx, region->pattern, count);
    result->states = base_copy_text(ctx, region->states, strlen(region->states));
    result->sets = BASE_NEW(ctx, struct ab_sets, count);
    if (!result->origin || !result->pattern || !result->states || !result->sets)
        return AB_ERR_NO_MEMORY;
    result->variable_count = count;

    BASE_TRY(ab_regulators_find(ctx, job->model, &job->regulators));
    BASE_TRY(start_reduced(job));
    base_stage(ctx, "finding sufficient regulators", count);
    for (uint32_t v = 0; v < count; v++) {
        BASE_TRY(explain_variable(job, v));
        BASE_TRY(base_poll(ctx, 1));
    }
    BASE_TRY(finish_reduced(job));
    BASE_TRY(ab_find_loops(ctx, result, job->limit));
    return warn_if_unproven(ctx, result);
}

ab_status
ab_region_explain(ab_context *ctx, const struct ab_region *region, size_t limit,
                  ab_operational **out)
{
    size_t count = region->network->variable_count;
    ab_network view;
    struct explanation job = {
        .ctx = ctx,
        .region = region,
        .model = ab_network_without_priorities(region->network, &view),
        .limit = limit,
        .result = BASE_NEW(ctx, ab_operational, 1),
        .reads = BASE_NEW(ctx, ab_literal, count),
        .rules = BASE_NEW(ctx, ab_literal, count),
        .chosen_reads = BASE_NEW(ctx, ab_literal, count),
        .columns = BASE_NEW(ctx, uint32_t, count),
        .signs = BASE_NEW(ctx, ab_sign, count),
        .chosen_signs = BASE_NEW(ctx, ab_sign, count),
        .row = BASE_NEW(ctx, uint64_t, count / 64 + 1),
    };
    ab_status status = AB_ERR_NO_MEMORY;

    if (job.result && job.reads && job.rules && job.chosen_reads && job.columns && job.signs &&
        job.chosen_signs && job.row)
        status = explain(&job);
    ab_regulators_clear(&job.regulators);
    ab_builder_free(job.builder);
    ab_state_set_clear(&job.rows.table);
    ab_state_set_clear(&job.chosen_rows.table);
    base_free(job.reads);
    base_free(job.rules);
    base_free(job.chosen_reads);
    base_free(job.columns);
    base_free(job.signs);
    base_free(job.chosen_signs);
    base_free(job.row);
    *out = status == AB_OK ? job.result : NULL;
    if (status != AB_OK)
        ab_operational_free(job.result);
    return status;
}
