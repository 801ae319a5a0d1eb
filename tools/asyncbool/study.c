#include "study.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct cli_option option_phenotype = {
    .name = "phenotype",
    .kind = CLI_TEXT,
    .value = "NAME=CONDITION",
    .help = "Also report a condition, such as 'dying=C3a & !IAP'",
    .repeatable = true,
};

/* The name of a variable or, past those, of a phenotype. */
static const char *
column_name(const ab_network *network, const struct phenotypes *phenotypes, size_t column)
{
    size_t variables = ab_network_variable_count(network);

    return column < variables ? ab_network_variable_name(network, column)
                              : phenotypes->names[column - variables];
}

/* The '=' after a name, as against one in a comparison such as A=1. NULL if there is no name. */
static const char *
find_naming(const char *text)
{
    const char *equals = text + strcspn(text, "=<>!&|()");

    if (*equals != '=' || equals == text || equals[1] == '=' || equals[1] == '>')
        return NULL;
    const char *value = equals + 1 + strspn(equals + 1, " ");
    size_t digits = strspn(value, "0123456789");
    return digits > 0 && strchr(" &|,", value[digits]) != NULL ? NULL : equals;
}

ab_status
study_phenotypes(struct cli_call *call, const ab_network *network, struct phenotypes *phenotypes)
{
    return study_phenotypes_of(call, &option_phenotype, network, phenotypes);
}

ab_status
study_phenotypes_of(struct cli_call *call, const struct cli_option *option,
                    const ab_network *network, struct phenotypes *phenotypes)
{
    size_t variables = ab_network_variable_count(network), count = 0;

    while (cli_nth(call, option, count) != NULL)
        count++;
    *phenotypes = (struct phenotypes){cli_alloc(call, count + 1, sizeof(char *)),
                                      cli_alloc(call, count + 1, sizeof(char *)), count};
    for (size_t i = 0; i < count; i++) {
        const char *text = cli_nth(call, option, i), *equals = find_naming(text);
        size_t length = equals != NULL ? (size_t)(equals - text) : strlen(text);

        while (length > 0 && text[length - 1] == ' ')
            length--;
        phenotypes->names[i] = memcpy(cli_alloc(call, length + 1, 1), text, length);
        phenotypes->conditions[i] = equals != NULL ? equals + 1 : text;
        /* A variable may stand for itself, but may not lend its name to another condition. */
        for (size_t column = equals != NULL ? 0 : variables; column < variables + i; column++)
            if (!strcmp(column_name(network, phenotypes, column), phenotypes->names[i]))
                return cli_fail(call,
                                "--phenotype: the name %s is taken; write NAME=CONDITION with a "
                                "new name",
                                phenotypes->names[i]);
    }
    return AB_OK;
}

void
study_phenotype_names(struct out *out, const struct phenotypes *phenotypes)
{
    out_field(out, "phenotypes", phenotypes->count > 0 ? "Phenotypes" : NULL);
    out_begin_list(out, " ");
    for (size_t i = 0; i < phenotypes->count; i++)
        out_text(out, phenotypes->names[i]);
    out_end_list(out);
}

void
study_begin_table(struct cli_call *call, const ab_network *network,
                  const struct phenotypes *phenotypes, const char *key, const char *title,
                  const struct out_column *leading, size_t leading_count)
{
    size_t names = ab_network_variable_count(network) + phenotypes->count, count = 0;
    struct out_column *columns = cli_alloc(call, leading_count + names + 2, sizeof *columns);

    for (; count < leading_count; count++)
        columns[count] = leading[count];
    if (out_format(call->out) == OUT_JSON) {
        columns[count++] = (struct out_column){"variables", NULL, 0};
        columns[count++] = (struct out_column){"phenotypes", NULL, 0};
    } else {
        for (size_t i = 0; i < names; i++) {
            const char *name = column_name(network, phenotypes, i);
            columns[count++] = (struct out_column){name, name, 0};
        }
    }
    out_begin_table(call->out, key, title, columns, count);
}

void
study_row(struct out *out, const ab_network *network, const struct phenotypes *phenotypes,
          const double *values, double bound)
{
    size_t variables = ab_network_variable_count(network);

    study_probabilities(out, values, variables, bound);
    study_probabilities(out, values + variables, phenotypes->count, bound);
}

void
study_probabilities(struct out *out, const double *values, size_t count, double bound)
{
    double scale = pow(10, ceil(-log10(fmax(bound, 1e-15))) - (bound < 1e-6));

    if (out_format(out) == OUT_JSON)
        out_begin_list(out, " ");
    for (size_t i = 0; i < count; i++)
        out_number(out,
                   out_format(out) == OUT_PLAIN ? round(values[i] * scale) / scale : values[i]);
    if (out_format(out) == OUT_JSON)
        out_end_list(out);
}

void
study_error(struct out *out, double bound)
{
    double unit = pow(10, floor(log10(bound)));

    out_number(out, out_format(out) == OUT_PLAIN && bound > 0 ? ceil(bound / unit) * unit : bound);
}

void
study_bound(struct out *out, double bound)
{
    out_field(out, "error_bound", "Error bound, before rounding");
    out_number(out, bound);
}

static ab_status
build_graph(struct cli_call *call, const struct study *study, enum scope scope, ab_graph **graph)
{
    if (scope == SCOPE_ENOUGH)
        return ab_graph_cover(call->ctx, study->network, study->start, graph);
    if (study->start == NULL && !ab_network_has_start(study->network))
        return ab_graph_build(call->ctx, study->network, graph);
    if (study->start == NULL && scope == SCOPE_EXACTLY) {
        ab_status status = ab_graph_build(call->ctx, study->network, graph);
        if (status == AB_OK)
            cli_note(call, "every state is listed, also those that the file's start cannot reach");
        if (status != AB_ERR_TOO_LARGE)
            return status;
        cli_note(call,
                 "the states are too many, so only those that the file's start reaches count");
    }
    return ab_graph_explore(call->ctx, study->network, study->start, graph);
}

ab_status
study_dag(struct cli_call *call, enum scope scope, struct study *study)
{
    ab_graph *graph;
    ab_dag *dag;

    CLI_TRY(model_load(call, &study->network));
    study->start = NULL;
    if (scope != SCOPE_EXACTLY || cli_has(call, &option_start))
        CLI_TRY(model_start(call, study->network, &study->start));
    CLI_TRY(model_weights(call, study->network, &study->weights));
    CLI_TRY(build_graph(call, study, scope, &graph));
    own_ab_graph(call, graph);
    CLI_TRY(ab_dag_build(call->ctx, graph, &dag));
    own_ab_dag(call, dag);
    study->dag = dag;
    study->lumped = cli_count(call, &option_chain, AB_CHAIN_STATES) == AB_CHAIN_COMPONENTS;
    study->members = NULL;
    study->pattern = cli_alloc(call, 2, ab_network_variable_count(study->network) + 1);
    return AB_OK;
}

ab_status
study_chain(struct cli_call *call, struct study *study)
{
    CLI_TRY(ab_chain_new(call->ctx, study->dag, study->weights, &study->chain));
    own_ab_chain(call, study->chain);
    if (!study->lumped)
        return AB_OK;
    CLI_TRY(ab_chain_lump(call->ctx, study->chain, &study->chain));
    own_ab_chain(call, study->chain);
    return AB_OK;
}

ab_status
study_begin(struct cli_call *call, enum scope scope, struct study *study)
{
    CLI_TRY(study_dag(call, scope, study));
    return study_chain(call, study);
}

ab_status
study_place(struct cli_call *call, struct study *study, uint64_t place)
{
    const ab_graph *graph = ab_dag_graph(study->dag);
    size_t variables = ab_network_variable_count(study->network);
    char *member = study->pattern + variables + 1;

    if (!study->lumped)
        return ab_graph_state(call->ctx, graph, place, study->pattern);
    if (study->members == NULL) {
        CLI_TRY(ab_dag_members(call->ctx, study->dag, &study->members));
        own_ab_csr(call, study->members);
    }
    const int64_t *offsets = ab_csr_offsets(study->members) + place;
    for (int64_t at = offsets[0]; at < offsets[1]; at++) {
        CLI_TRY(
            ab_graph_state(call->ctx, graph, (uint64_t)ab_csr_columns(study->members)[at], member));
        for (size_t v = 0; v < variables; v++)
            study->pattern[v] =
                (char)(at == offsets[0] || study->pattern[v] == member[v] ? member[v] : '*');
    }
    return AB_OK;
}

static int
compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;

    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

struct ranking
study_rank(struct cli_call *call, const double *values, size_t count, bool zeros)
{
    struct ranking ranking = {NULL, 0, 0};

    for (size_t i = 0; i < count; i++)
        ranking.count += zeros || fabs(values[i]) > 0;
    ranking.items = cli_alloc(call, ranking.count + 1, sizeof *ranking.items);
    for (size_t i = 0, at = 0; i < count; i++)
        if (zeros || fabs(values[i]) > 0)
            ranking.items[at++] = (struct ranked){(float)fabs(values[i]), (uint32_t)i};
    qsort(ranking.items, ranking.count, sizeof *ranking.items, compare_ranked);
    ranking.listed =
        ranking.count < report_limit(call) ? ranking.count : (size_t)report_limit(call);
    return ranking;
}

void
study_left_out(struct cli_call *call, const char *things, uint64_t count, uint64_t listed)
{
    char total[24], *key = cli_alloc(call, strlen(things) + sizeof "_left_out", 1);

    snprintf(total, sizeof total, "%" PRIu64, count);
    snprintf(key, strlen(things) + sizeof "_left_out", "%s_left_out", things);
    report_left_out(call, key, things, total, listed);
}

double *
study_numbers(struct cli_call *call, uint64_t rows, uint64_t columns)
{
    double bytes = (double)rows * (double)columns * sizeof(double);

    if (bytes <= (double)ab_context_memory_limit(call->ctx))
        return cli_alloc(call, rows * columns + 1, sizeof(double));
    cli_fail(call,
             "a table of %" PRIu64 " by %" PRIu64 " numbers needs %.3g GiB, which is over the "
             "memory limit; fix some variables",
             rows, columns, bytes / (1 << 30));
    return NULL;
}
