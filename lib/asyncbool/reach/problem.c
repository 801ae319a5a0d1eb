#include "reach/problem.h"

#include "base/memory.h"
#include "network/draw.h"
#include "network/settings.h"
#include "reduce/reduce.h"

#include <math.h>
#include <string.h>

/* As typed, on the request's network. */
struct conditions {
    struct ab_circuit circuit;
    ab_literal literals[2]; /* the goal, and what to avoid */
    char *pattern;          /* scratch space */
};

/* Digits alone would also pass for a number, which is true. */
static bool
is_pattern(const ab_network *network, const char *text)
{
    size_t length = strlen(text);

    return strspn(text, "01*-? ") == length && (length > 1 || network->variable_count == 1) &&
           base_names_find(&network->species_names, text, length) == BASE_NO_NAME;
}

static ab_status
read_values(ab_context *ctx, const ab_network *network, const char *text, char *pattern)
{
    double *values;

    BASE_TRY(ab_settings_parse(ctx, network, text, false, &values));
    for (uint32_t v = 0; v < network->variable_count; v++)
        pattern[v] = (char)(isnan(values[v]) ? '*' : values[v] != 0 ? '1' : '0');
    base_free(values);
    return AB_OK;
}

static ab_status
read_condition(const ab_network *network, const char *text, struct conditions *c, ab_literal *out)
{
    struct ab_circuit *circuit = &c->circuit;

    if (is_pattern(network, text)) {
        BASE_TRY(ab_pattern_parse(circuit->ctx, network, text, c->pattern));
    } else {
        ab_status status = ab_network_parse_condition(network, text, circuit, out);
        if (status != AB_ERR_SYNTAX || strchr(text, ',') == NULL || strchr(text, '=') == NULL)
            return status;
        BASE_TRY(read_values(circuit->ctx, network, text, c->pattern));
    }
    *out = AB_TRUE;
    for (uint32_t v = 0; v < network->variable_count; v++)
        if (c->pattern[v] != '*')
            *out = ab_and(circuit, *out, ab_read_variable(circuit, v) ^ (c->pattern[v] == '0'));
    return circuit->status;
}

static ab_status
read_conditions(ab_context *ctx, const ab_network *network, const char *const texts[2],
                struct conditions *c)
{
    BASE_TRY(ab_circuit_init(ctx, &c->circuit, NULL));
    for (int i = 0; i < 2; i++) {
        ab_status status =
            texts[i] != NULL ? read_condition(network, texts[i], c, &c->literals[i]) : AB_OK;
        if (status == AB_ERR_SYNTAX || status == AB_ERR_ARGUMENT)
            base_prefix_error(ctx, "the condition to %s: ", i == 0 ? "reach" : "avoid");
        BASE_TRY(status);
    }
    return AB_OK;
}

/* Puts the conditions into the terms of the problem's present network. */
static ab_status
restate(ab_context *ctx, const struct conditions *c, struct ab_reach_problem *p)
{
    ab_literal literals[2] = {c->literals[0], c->literals[1]};

    ab_circuit_clear(&p->circuit);
    BASE_TRY(ab_circuit_init(ctx, &p->circuit, &p->network->logic));
    for (uint32_t v = 0; v < p->network->variable_count; v++) {
        int fixed = p->network->variables[v].fixed;
        p->reads[v] = fixed >= 0 ? (ab_literal)fixed : ab_read_variable(&p->circuit, v);
    }
    BASE_TRY(ab_circuit_import(&p->circuit, &c->circuit.logic, p->reads, literals, 2));
    p->avoided = literals[1];
    p->goal = ab_and(&p->circuit, literals[0], ab_not(p->avoided));
    return p->circuit.status;
}

static ab_status
keep_upstream(ab_context *ctx, struct ab_reach_problem *p)
{
    ab_network *whole = p->network;
    bool *upstream = BASE_NEW(ctx, bool, whole->variable_count);

    if (upstream == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = ab_upstream_find(ctx, whole, &p->circuit.logic,
                                        (ab_literal[]){p->goal, p->avoided}, 2, upstream);
    if (status == AB_OK) {
        status = ab_reduce_to_upstream(ctx, whole, upstream, &p->network);
        ab_network_free(whole);
    }
    base_free(upstream);
    return status;
}

static ab_status
reduce(ab_context *ctx, const struct conditions *c, bool has_goal, struct ab_reach_problem *p)
{
    const struct ab_request *request = p->request;
    ab_network process;

    ab_network_as_process(request->network, &process);
    process.tick = 0; /* the order of flips is all that counts here */
    ab_subspace_of_start(&process, request->start, p->trap_space);
    BASE_TRY(ab_reduce_around(ctx, &process, p->trap_space, &p->network));
    ab_subspace_whole(p->network, p->trap_space);
    BASE_TRY(restate(ctx, c, p));
    if (has_goal) {
        BASE_TRY(keep_upstream(ctx, p));
        BASE_TRY(restate(ctx, c, p));
    }
    ab_subspace_whole(p->network, p->subspace);
    return ab_start_resolve(ctx, p->network, request->start, &p->start);
}

ab_status
ab_reach_open(ab_context *ctx, const struct ab_request *request, const char *goal,
              const char *avoided, struct ab_reach_problem *problem)
{
    uint64_t count = request->network->variable_count;

    *problem = (struct ab_reach_problem){.request = request,
                                         .trap_space = BASE_NEW(ctx, char, count + 1),
                                         .subspace = BASE_NEW(ctx, char, count + 1),
                                         .reads = BASE_NEW(ctx, ab_literal, count)};
    if (problem->trap_space == NULL || problem->subspace == NULL || problem->reads == NULL)
        return AB_ERR_NO_MEMORY;

    struct conditions conditions = {.pattern = problem->subspace};
    ab_status status =
        read_conditions(ctx, request->network, (const char *const[]){goal, avoided}, &conditions);
    if (status == AB_OK)
        status = reduce(ctx, &conditions, goal != NULL, problem);
    ab_circuit_clear(&conditions.circuit);
    return status;
}

void
ab_reach_close(struct ab_reach_problem *problem)
{
    ab_network_free(problem->network);
    ab_start_free(problem->start);
    ab_circuit_clear(&problem->circuit);
    base_free(problem->trap_space);
    base_free(problem->subspace);
    base_free(problem->reads);
}

static bool
row_fits(const struct ab_reach_problem *problem, const struct ab_start_group *group,
         const char *row, const char *pattern)
{
    for (uint32_t i = 0; i < group->width; i++) {
        uint32_t v = group->variables[i];
        if (problem->subspace[v] == '*' && row[i] != '*' && row[i] != pattern[v])
            return false;
    }
    return true;
}

void
ab_reach_complete_start(const struct ab_reach_problem *problem, const uint64_t *state,
                        char *pattern)
{
    const ab_start *start = problem->request->start;

    for (uint32_t v = 0; v < start->variable_count; v++)
        pattern[v] = "01"[problem->subspace[v] == '*' ? ab_state_bit(state, v)
                                                      : problem->trap_space[v] == '1'];
    for (size_t g = 0; g < start->group_count; g++) {
        const struct ab_start_group *group = &start->groups[g];
        const char *row = group->rows;

        for (uint32_t r = 1; r < group->row_count && !row_fits(problem, group, row, pattern); r++)
            row += group->width;
        for (uint32_t i = 0; i < group->width; i++)
            if (row[i] != '*')
                pattern[group->variables[i]] = row[i];
    }
}
