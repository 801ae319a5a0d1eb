/* Builds the grids. */
#include "markov/multigrid.h"

#include "base/memory.h"

enum {
    SWEEPS_PER_POLL = 16
};

#define UNSEEN (AB_NO_GROUP - 1)
#define ON_PATH (AB_NO_GROUP - 2)

/* Keeps every state's time above 0, and far below any that matters. */
#define TRICKLE 1e-40

enum {
    JOINING_PATH = 2,
    WATCHED_SWEEPS = 8
};

static ab_status
new_grid(ab_context *ctx, uint32_t count, uint64_t edges, struct ab_grid **out)
{
    struct ab_grid *grid = *out = BASE_NEW(ctx, struct ab_grid, 1);

    if (grid == NULL)
        return AB_ERR_NO_MEMORY;
    grid->count = count;
    grid->first = BASE_NEW(ctx, uint64_t, (uint64_t)count + 1);
    grid->targets = BASE_NEW(ctx, uint32_t, edges);
    grid->rates = BASE_NEW(ctx, double, edges);
    grid->exit_rate = BASE_NEW(ctx, double, count);
    grid->outflow = BASE_NEW(ctx, double, count);
    grid->group = BASE_NEW(ctx, uint32_t, count);
    grid->share = BASE_NEW(ctx, double, count);
    grid->right = BASE_NEW(ctx, double, count);
    grid->solution = BASE_NEW(ctx, double, count);
    if (grid->first == NULL || grid->targets == NULL || grid->rates == NULL ||
        grid->exit_rate == NULL || grid->outflow == NULL || grid->group == NULL ||
        grid->share == NULL || grid->right == NULL || grid->solution == NULL)
        return AB_ERR_NO_MEMORY;
    return AB_OK;
}

void
ab_multigrid_free(struct ab_grid *finest)
{
    while (finest != NULL) {
        struct ab_grid *coarser = finest->coarser;
        base_free(finest->first);
        base_free(finest->targets);
        base_free(finest->rates);
        base_free(finest->exit_rate);
        base_free(finest->outflow);
        base_free(finest->group);
        base_free(finest->share);
        base_free(finest->right);
        base_free(finest->solution);
        base_free(finest);
        finest = coarser;
    }
}

static ab_status
read_finest(ab_context *ctx, const struct ab_component *component, struct ab_grid **out)
{
    const struct ab_block *block = component->block;
    uint64_t edges = 0;

    for (uint32_t row = 0; row < component->rows; row++) {
        if (component->nodes[row] != AB_NO_NODE)
            edges += ab_graph_degree(block->graph, block->base + component->nodes[row]);
        BASE_TRY(ab_poll_rows(ctx, row));
    }
    BASE_TRY(new_grid(ctx, component->rows, edges, out));

    struct ab_grid *grid = *out;
    for (uint32_t row = 0; row < component->rows; row++) {
        uint64_t first = grid->first[row];
        struct ab_row found =
            ab_read_row(component, row, grid->targets + first, grid->rates + first, false);
        grid->first[row + 1] = first + found.count;
        grid->exit_rate[row] = found.exit_rate;
        grid->outflow[row] = found.outflow;
        BASE_TRY(ab_poll_rows(ctx, row));
    }
    return AB_OK;
}

static uint32_t
fastest_target(const struct ab_grid *grid, uint32_t state)
{
    uint64_t best = grid->first[state];

    for (uint64_t at = best + 1; at < grid->first[state + 1]; at++)
        best = grid->rates[at] > grid->rates[best] ? at : best;
    return grid->targets[best];
}

/* Follows fastest edges from each state. A path is a new group unless it soon joins an old one. */
static ab_status
form_groups(ab_context *ctx, const struct ab_grid *grid, uint32_t *count)
{
    uint32_t *group = grid->group;

    *count = 0;
    for (uint32_t state = 0; state < grid->count; state++)
        group[state] = grid->first[state] < grid->first[state + 1] ? UNSEEN : AB_NO_GROUP;
    for (uint32_t start = 0; start < grid->count; start++) {
        uint32_t state = start, length = 0;
        for (; group[state] == UNSEEN; state = fastest_target(grid, state), length++)
            group[state] = ON_PATH;
        uint32_t found =
            group[state] == ON_PATH || length > JOINING_PATH ? (*count)++ : group[state];
        for (state = start; group[state] == ON_PATH; state = fastest_target(grid, state))
            group[state] = found;
        BASE_TRY(ab_poll_rows(ctx, start));
    }
    return AB_OK;
}

/* Lets the process run from all states until the fast flips have settled, then times its stays. */
static ab_status
watch_process(ab_context *ctx, const struct ab_grid *grid, unsigned settling)
{
    for (uint32_t state = 0; state < grid->count; state++)
        grid->right[state] = 1;
    for (unsigned sweep = 0; sweep < settling + WATCHED_SWEEPS; sweep++) {
        for (uint32_t state = 0; state < grid->count; state++)
            grid->right[state] += TRICKLE;
        if (sweep == settling)
            BASE_TRY(ab_copy_rows(ctx, grid->solution, NULL, grid->count));
        BASE_TRY(ab_grid_push(ctx, grid, sweep % 2 == 0));
        BASE_TRY(sweep % SWEEPS_PER_POLL == SWEEPS_PER_POLL - 1 ? base_poll(ctx, 0) : AB_OK);
    }
    return AB_OK;
}

/* Each group's states, as a list that runs from `head` through `next`. */
struct grouping {
    uint32_t count, *head, *next;
    uint64_t *last_edge; /* of each group: 1 more than where its last edge in was put */
};

static void
share_time(const struct ab_grid *fine, const struct grouping *groups, uint32_t group)
{
    double time = 0;

    for (uint32_t state = groups->head[group]; state != AB_NO_GROUP; state = groups->next[state])
        time += fine->solution[state];
    for (uint32_t state = groups->head[group]; state != AB_NO_GROUP; state = groups->next[state])
        fine->share[state] = fine->solution[state] / time;
}

/* Adds a state's edges to its group's, from `first` to `end`. Without a coarser grid, counts. */
static uint64_t
merge_edges(const struct ab_grid *fine, uint32_t state, const struct grouping *groups,
            uint64_t first, uint64_t end)
{
    const struct ab_grid *coarse = fine->coarser;
    uint32_t group = fine->group[state];
    double share = fine->share[state], exit_rate = fine->exit_rate[state];

    for (uint64_t at = fine->first[state]; at < fine->first[state + 1]; at++) {
        uint32_t target = fine->group[fine->targets[at]];
        exit_rate += target == AB_NO_GROUP ? fine->rates[at] : 0;
        if (target == group || target == AB_NO_GROUP)
            continue;
        if (groups->last_edge[target] <= first)
            groups->last_edge[target] = ++end;
        if (coarse != NULL) {
            coarse->targets[groups->last_edge[target] - 1] = target;
            coarse->rates[groups->last_edge[target] - 1] += share * fine->rates[at];
            coarse->outflow[group] += share * fine->rates[at];
        }
    }
    if (coarse != NULL) {
        coarse->exit_rate[group] += share * exit_rate;
        coarse->outflow[group] += share * exit_rate;
        coarse->first[group + 1] = end;
    }
    return end;
}

static ab_status
merge_groups(ab_context *ctx, const struct ab_grid *fine, const struct grouping *groups,
             uint64_t *edges)
{
    uint32_t turn = 0;

    *edges = 0;
    memset(groups->last_edge, 0, groups->count * sizeof *groups->last_edge);
    for (uint32_t group = 0; group < groups->count; group++) {
        uint64_t first = *edges;
        share_time(fine, groups, group);
        for (uint32_t state = groups->head[group]; state != AB_NO_GROUP;
             state = groups->next[state]) {
            *edges = merge_edges(fine, state, groups, first, *edges);
            BASE_TRY(ab_poll_rows(ctx, turn++));
        }
    }
    return AB_OK;
}

static void
list_members(const struct ab_grid *fine, const struct grouping *groups)
{
    memset(groups->head, 0xFF, groups->count * sizeof *groups->head);
    for (uint32_t state = fine->count; state-- > 0;) {
        if (fine->group[state] != AB_NO_GROUP) {
            groups->next[state] = groups->head[fine->group[state]];
            groups->head[fine->group[state]] = state;
        }
    }
}

static ab_status
coarsen(ab_context *ctx, struct ab_grid *fine, uint32_t count)
{
    struct grouping groups = {.count = count,
                              .head = BASE_NEW(ctx, uint32_t, count),
                              .next = BASE_NEW(ctx, uint32_t, fine->count),
                              .last_edge = BASE_NEW(ctx, uint64_t, count)};
    uint64_t edges = 0;
    ab_status status = AB_ERR_NO_MEMORY;

    if (groups.head != NULL && groups.next != NULL && groups.last_edge != NULL) {
        list_members(fine, &groups);
        status = merge_groups(ctx, fine, &groups, &edges);
    }
    if (status == AB_OK)
        status = new_grid(ctx, count, edges, &fine->coarser);
    if (status == AB_OK) {
        fine->coarser->finer = fine;
        status = merge_groups(ctx, fine, &groups, &edges);
    }
    base_free(groups.head);
    base_free(groups.next);
    base_free(groups.last_edge);
    return status;
}

/* A group has two states or more, so each grid is at most half the last. */
ab_status
ab_multigrid_new(ab_context *ctx, const struct ab_component *component, unsigned settling,
                 struct ab_grid **finest)
{
    *finest = NULL;
    BASE_TRY(read_finest(ctx, component, finest));
    for (struct ab_grid *grid = *finest; grid->count > 1; grid = grid->coarser) {
        uint32_t count;
        BASE_TRY(form_groups(ctx, grid, &count));
        BASE_TRY(watch_process(ctx, grid, settling));
        BASE_TRY(coarsen(ctx, grid, count));
    }
    return AB_OK;
}
