/* Regions with too many states to list, held as decision diagrams. */
#include "base/memory.h"
#include "operational/naming.h"
#include "operational/region.h"
#include "plan/budget.h"
#include "symbolic/graph.h"
#include "symbolic/listing.h"

#include <math.h>
#include <string.h>

enum {
    FEW_PATTERNS = 1 << 12 /* of a rule's regulators: these are simply listed */
};

struct explanation {
    const char *origin;
    ab_cursor *cursor; /* at the attractor, if that is the region */
    size_t limit;
    ab_operational **out;

    struct ab_symbolic_graph *graph;
    ab_set states;
    char *pattern;
    uint32_t *vars; /* room for one for each position */
    bool *kept;     /* for each position; false between projections */
};

/* The region as one rule sees it. */
struct projection {
    struct ab_symbolic_graph *graph;
    ab_set patterns, rule;
    const uint32_t *vars, *regulators; /* the former are those that `patterns` may read */
    uint32_t var_count;
    struct ab_rows *rows;
    uint64_t *row;
};

static uint32_t
column_var(const struct projection *p, uint32_t column)
{
    return ab_value_var(p->graph->encoding.positions[p->regulators[column]]);
}

/* Adds the first `most` patterns of a set. */
static ab_status
add_rows(const struct projection *p, ab_set set, uint64_t most)
{
    struct ab_dd *dd = &p->graph->dd;
    struct ab_listing listing;

    ab_listing_begin(dd, &listing, set, p->vars, p->var_count);
    ab_status status = dd->status;
    for (uint64_t turn = 0; status == AB_OK && turn < most && !listing.done;
         ab_listing_next(&listing)) {
        for (uint32_t i = 0; i < p->rows->width; i++)
            ab_put_bit(p->row, i, listing.values[column_var(p, i)]);
        status = ab_rows_mark(dd->ctx, p->rows, p->row,
                              ab_dd_evaluate(dd->nodes, p->rule, listing.values));
        if (status == AB_OK)
            status = base_poll_loop(dd->ctx, turn++);
    }
    ab_listing_end(&listing);
    return status;
}

/* For each sign that a column has, adds two patterns that show it. */
static ab_status
add_witnesses(const struct projection *p, uint32_t column, bool *necessary)
{
    struct ab_dd *dd = &p->graph->dd;
    uint32_t mark = ab_dd_mark(dd);
    ab_set on = ab_dd_variable(dd, column_var(p, column)), off = ab_dd_not(on);

    *necessary = false;
    for (int sign = 0; sign < 2; sign++) {
        ab_set value = sign ? p->rule : ab_dd_not(p->rule);
        ab_set high = ab_dd_and_exists(dd, p->patterns, ab_dd_and(dd, on, value), on);
        ab_set low = ab_dd_and_exists(dd, p->patterns, ab_dd_and(dd, off, ab_dd_not(value)), on);
        ab_set pairs = ab_dd_and(dd, high, low);

        *necessary |= pairs != AB_DD_FALSE;
        BASE_TRY(add_rows(p, ab_dd_and(dd, pairs, on), 1));
        BASE_TRY(add_rows(p, ab_dd_and(dd, pairs, off), 1));
    }
    ab_dd_collect(dd, mark, NULL, 0);
    return dd->status;
}

static ab_status
count_patterns(const struct projection *p, double *count)
{
    struct ab_dd *dd = &p->graph->dd;
    struct ab_number number = {0};
    ab_set var_set = AB_DD_TRUE;

    for (uint32_t i = p->var_count; i-- > 0;)
        var_set = ab_dd_branch(dd, p->vars[i], AB_DD_FALSE, var_set);
    ab_set sum = ab_dd_sum(dd, p->patterns, var_set);
    BASE_TRY(dd->status);
    ab_status status = ab_number_read(dd->ctx, &number, dd->nodes, sum);
    *count = ab_number_value(&number);
    ab_number_clear(&number);
    return status;
}

/* Where every regulator is necessary, the patterns that show their signs say all that is needed. */
static ab_status
add_enough_rows(const struct projection *p, uint32_t variable)
{
    double count = 0;
    bool necessary = true;

    if (ldexp(1, (int)p->rows->width) > FEW_PATTERNS)
        BASE_TRY(count_patterns(p, &count));
    if (count <= FEW_PATTERNS)
        return add_rows(p, p->patterns, UINT64_MAX);
    for (uint32_t column = 0; column < p->rows->width && necessary; column++)
        BASE_TRY(add_witnesses(p, column, &necessary));
    if (necessary)
        return AB_OK;
    if (count > ab_budget_states(AB_BUDGET_REGION_PATTERNS, 1))
        return base_fail(p->graph->dd.ctx, AB_ERR_TOO_LARGE,
                         "the regulators of %s have %.3g patterns in the region, too many to find "
                         "which of them suffice; give more variables a value, or fix some",
                         p->graph->network->names.names[variable], count);
    return add_rows(p, p->patterns, UINT64_MAX);
}

static ab_set
rule_of(struct ab_symbolic_graph *graph, uint32_t variable)
{
    const ab_network *network = graph->network;
    uint32_t position = graph->encoding.positions[variable];
    ab_set rule = AB_DD_FALSE;

    if (!ab_has_priorities(network))
        return position != AB_NO_VERTEX
                   ? graph->rules[position]
                   : ab_encoding_variable(&graph->dd, &graph->encoding, variable);
    ab_encoding_literals(&graph->dd, &graph->encoding, &network->given.logic,
                         &network->given.variables[variable].rule, 1, &rule);
    return rule;
}

static ab_status
project(ab_context *ctx, void *data, uint32_t variable, const uint32_t *regulators,
        struct ab_rows *rows)
{
    struct explanation *e = data;
    const struct ab_encoding *encoding = &e->graph->encoding;
    struct ab_dd *dd = &e->graph->dd;
    uint32_t mark = ab_dd_mark(dd), count = 0;
    ab_set others = AB_DD_TRUE, rule = rule_of(e->graph, variable);

    for (uint32_t i = 0; i < rows->width; i++)
        e->kept[encoding->positions[regulators[i]]] = true;
    for (uint32_t position = encoding->count; position-- > 0;) {
        if (!e->kept[position] && e->pattern[encoding->variables[position]] == '*')
            others = ab_dd_branch(dd, ab_value_var(position), AB_DD_FALSE, others);
        else
            e->vars[encoding->count - ++count] = ab_value_var(position);
        e->kept[position] = false;
    }
    struct projection p = {
        .graph = e->graph,
        .patterns = ab_dd_exists(dd, e->states, others),
        .rule = rule,
        .vars = e->vars + encoding->count - count,
        .regulators = regulators,
        .var_count = count,
        .rows = rows,
        .row = BASE_NEW(ctx, uint64_t, rows->words),
    };
    ab_status status = p.row != NULL ? add_enough_rows(&p, variable) : AB_ERR_NO_MEMORY;
    base_free(p.row);
    ab_dd_collect(dd, mark, NULL, 0);
    return status;
}

static void
find_pattern(struct explanation *e)
{
    const struct ab_encoding *encoding = &e->graph->encoding;
    struct ab_dd *dd = &e->graph->dd;
    uint32_t mark = ab_dd_mark(dd);

    memcpy(e->pattern, encoding->trap_space, encoding->width);
    for (uint32_t position = 0; position < encoding->count; position++) {
        ab_set on = ab_dd_variable(dd, ab_value_var(position));
        bool some_on = ab_dd_and_exists(dd, e->states, on, e->graph->var_set) != AB_DD_FALSE;
        bool some_off =
            ab_dd_and_exists(dd, e->states, ab_dd_not(on), e->graph->var_set) != AB_DD_FALSE;

        e->pattern[encoding->variables[position]] = "01*"[some_on + (some_on && some_off)];
        ab_dd_collect(dd, mark, NULL, 0);
    }
}

static ab_status
explain_in_graph(struct ab_symbolic_graph *graph, void *data)
{
    struct explanation *e = data;
    struct ab_dd *dd = &graph->dd;
    struct ab_number number = {0};
    struct ab_count count = {0};

    e->graph = graph;
    e->states = e->cursor != NULL ? ab_symbolic_graph_attractor(graph, e->cursor)
                                  : ab_dd_closure(dd, ab_symbolic_graph_pattern(graph, e->origin),
                                                  graph->flips, graph->encoding.count);
    BASE_TRY(dd->status);
    dd->budget = UINT64_MAX; /* what remains is linear in the diagram for each variable */
    find_pattern(e);

    ab_status status = ab_symbolic_graph_count(graph, e->states, &number);
    if (status == AB_OK)
        status = ab_count_take(dd->ctx, &count, &number);
    if (status == AB_OK) {
        struct ab_region region = {graph->network, false,   e->origin, e->pattern,
                                   count.digits,   project, e};
        status = ab_region_explain(dd->ctx, &region, e->limit, e->out);
    }
    ab_number_clear(&number);
    ab_count_clear(&count);
    return status;
}

static ab_status
explain(ab_context *ctx, const ab_network *network, const char *origin, ab_cursor *cursor,
        size_t limit, ab_operational **out)
{
    size_t n = network->variable_count;
    struct explanation e = {.origin = origin, .cursor = cursor, .limit = limit, .out = out};
    char *trap_space = base_copy(ctx, origin, n, 1);
    ab_status status = AB_ERR_NO_MEMORY;

    e.vars = BASE_NEW(ctx, uint32_t, n);
    e.kept = BASE_NEW(ctx, bool, n);
    e.pattern = BASE_NEW(ctx, char, n + 1);
    base_stage(ctx, "finding the region", 0);
    if (trap_space != NULL && e.vars != NULL && e.kept != NULL && e.pattern != NULL)
        status = ab_subspace_enclose(ctx, network, trap_space);
    if (status == AB_OK)
        status = ab_symbolic_graph_run(ctx, network, trap_space, INFINITY, explain_in_graph, &e);
    base_free(trap_space);
    base_free(e.vars);
    base_free(e.kept);
    base_free(e.pattern);
    return status;
}

ab_status
ab_explain_symbolically(ab_context *ctx, const ab_network *network, const char *pattern,
                        size_t limit, ab_operational **out)
{
    return explain(ctx, network, pattern, NULL, limit, out);
}

/* Offers every attractor, and copies a state of the best. */
static ab_status
offer_all(ab_context *ctx, ab_cursor *cursor, struct ab_naming *naming, char *state)
{
    int found = 1;

    if (ab_attractors_total(cursor->attractors, AB_TOTAL_ATTRACTORS) >
        ab_budget_states(AB_BUDGET_NAMED_ATTRACTORS, 1))
        return base_fail(
            ctx, AB_ERR_TOO_LARGE,
            "too many attractors have the inputs of '%.200s'; give more inputs, or a state",
            naming->text);
    for (uint64_t turn = 0;; turn++) {
        BASE_TRY(base_poll_loop(ctx, turn));
        BASE_TRY(ab_cursor_next(ctx, cursor, &found));
        if (!found)
            return AB_OK;
        if (ab_naming_offer(naming, cursor->pattern, false))
            memcpy(state, cursor->state, strlen(naming->wanted));
    }
}

/* Moves the cursor to the named attractor. A state can only name the one that holds it. */
static ab_status
choose(ab_context *ctx, ab_cursor *cursor, struct ab_naming *naming, char *state)
{
    int found = 0;

    if (ab_naming_wants_state(naming)) {
        BASE_TRY(ab_cursor_locate(ctx, cursor, naming->wanted, &found));
        if (found)
            ab_naming_offer(naming, cursor->pattern, true);
        return ab_naming_check(ctx, naming, naming->wanted);
    }
    BASE_TRY(offer_all(ctx, cursor, naming, state));
    BASE_TRY(ab_naming_check(ctx, naming, state));
    return ab_cursor_locate(ctx, cursor, state, &found);
}

ab_status
ab_find_named_attractor(ab_context *ctx, const ab_network *network, const char *which,
                        ab_cursor **cursor)
{
    ab_start *start = NULL;
    ab_attractors *attractors = NULL;
    char *wanted;

    *cursor = NULL;
    BASE_TRY(ab_states_parse(ctx, network, which, &wanted));
    char *state = base_copy(ctx, wanted, strlen(wanted) + 1, 1);
    ab_status status = state != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    if (status == AB_OK)
        status =
            ab_start_from_patterns(ctx, network, (const char *const[]){wanted}, NULL, 1, &start);
    if (status == AB_OK)
        status = ab_attractors_find(ctx, network, start, AB_AT_LIMIT_FAIL, &attractors);
    if (status == AB_OK)
        status = ab_cursor_new(ctx, attractors, cursor);
    if (status == AB_OK)
        status = choose(ctx, *cursor, &(struct ab_naming){.text = which, .wanted = wanted}, state);
    ab_attractors_free(attractors);
    ab_start_free(start);
    base_free(state);
    base_free(wanted);
    return status;
}

ab_status
ab_operational_from_named_attractor(ab_context *ctx, const ab_network *network, const char *which,
                                    size_t limit, ab_operational **out)
{
    ab_cursor *cursor;

    BASE_ENTER(ctx, out, network != NULL && which != NULL);
    ab_status status = ab_find_named_attractor(ctx, network, which, &cursor);
    if (status == AB_OK)
        status = explain(ctx, network, cursor->pattern, cursor, limit, out);
    ab_cursor_free(cursor);
    return status;
}
