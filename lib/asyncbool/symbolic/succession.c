/* Building the succession diagram. All its nodes share the diagrams of the rules. */
#include "symbolic/succession.h"

#include "base/memory.h"
#include "subspace/cubes.h"
#include "symbolic/motifs.h"

#include <inttypes.h>
#include <string.h>

enum {
    STEPS_PER_BRANCH = 32, /* more than one takes, for it also has to be kept */
    MOST_ENTRIES = 1 << 30 /* of the branches, and of their motifs' settings */
};

struct builder {
    struct ab_succession *diagram;
    struct ab_keeps *keeps; /* where failures are recorded */
    struct ab_motif_search motifs;
    uint32_t *first_reader, *readers; /* the positions whose keeps read each position */

    /* The node at hand. */
    uint32_t node;
    struct ab_keep *local; /* for each position: its keeps with the node's values put in */
    struct ab_keep *free;  /* those of its free variables, side by side */
    uint32_t *trail;       /* the positions that have got a value beyond the node's */
    uint32_t trail_count;
    uint64_t *cube;
    uint32_t *choices, *heights; /* for each input: its level, and the trail before that */
};

static void
find_readers(struct builder *b)
{
    struct ab_keeps *keeps = b->keeps;
    uint32_t n = keeps->position_count;

    for (uint32_t position = 0; position < n; position++)
        AB_FOR_READINGS (keeps, &keeps->all[position], value, r)
            b->first_reader[r.first->position]++;
    for (uint32_t position = 0; position < n; position++)
        b->first_reader[position + 1] += b->first_reader[position];
    b->readers = AB_DD_NEW(&keeps->dd, uint32_t, b->first_reader[n]);
    for (uint32_t position = 0; position < n && b->readers != NULL; position++)
        AB_FOR_READINGS (keeps, &keeps->all[position], value, r)
            b->readers[--b->first_reader[r.first->position]] = position;
}

static inline void
assign(struct builder *b, uint32_t position, unsigned value)
{
    b->keeps->values[position] = (uint8_t)value;
    b->trail[b->trail_count++] = position;
}

static inline void
undo(struct builder *b, uint32_t height)
{
    while (b->trail_count > height)
        b->keeps->values[b->trail[--b->trail_count]] = AB_VALUE_OPEN;
}

static inline void
assign_if_constant(struct builder *b, uint32_t position)
{
    const struct ab_keep *keep = &b->local[position];

    if (b->keeps->values[position] != AB_VALUE_OPEN)
        return;
    unsigned value = ab_keeps_evaluate(b->keeps, keep->at[1]);
    if (value != AB_VALUE_FREE &&
        (ab_keep_is_plain(keep) || ab_keeps_evaluate(b->keeps, keep->at[0]) == !value))
        assign(b, position, value);
}

/* Passes on the values of the trail from some height on. */
static void
percolate(struct builder *b, uint32_t height)
{
    for (uint32_t i = height; i < b->trail_count; i++)
        for (uint32_t r = b->first_reader[b->trail[i]]; r < b->first_reader[b->trail[i] + 1]; r++)
            assign_if_constant(b, b->readers[r]);
}

/* Finds or adds the node that has the trail's values beyond those of a cube. */
static ab_status
enter_node(ab_context *ctx, struct builder *b, const uint64_t *cube, uint32_t *node)
{
    struct ab_succession *diagram = b->diagram;

    memmove(b->cube, cube, 2 * diagram->words * sizeof *cube);
    for (uint32_t i = 0; i < b->trail_count; i++) {
        uint32_t v = diagram->encoding.variables[b->trail[i]];

        b->cube[v / 64] |= (uint64_t)b->keeps->values[b->trail[i]] << v % 64;
        ab_state_flip(b->cube + diagram->words, v);
    }
    BASE_TRY(BASE_RESERVE(ctx, diagram->nodes, diagram->node_capacity, diagram->cubes.count + 1U));
    return ab_state_set_add(ctx, &diagram->cubes, b->cube, node);
}

static ab_status
reserve_branch(ab_context *ctx, const struct ab_succession *diagram, struct ab_branch_list *list)
{
    if (list->count >= MOST_ENTRIES || diagram->motifs.words.count >= MOST_ENTRIES)
        return base_fail(ctx, AB_ERR_NO_MEMORY, "the diagram has outgrown a billion branches");
    return BASE_RESERVE(ctx, list->at, list->capacity, list->count + 1);
}

/*
 * Adds the branch that the trail leads to. Until the nodes are ranked, the `level` of each counts
 * its branches in, and its `rank` is the latest of them.
 */
static ab_status
add_branch(ab_context *ctx, struct builder *b, struct ab_branch branch)
{
    struct ab_succession *diagram = b->diagram;
    struct ab_branch_list *branches = &diagram->branches, *alternatives = &diagram->alternatives;

    BASE_TRY(b->keeps->dd.status); /* or else the trail may be short */
    BASE_TRY(reserve_branch(ctx, diagram, branches));
    BASE_TRY(enter_node(ctx, b, ab_node_cube(diagram, b->node), &branch.target));
    struct ab_succession_node *source = &diagram->nodes[b->node];
    struct ab_succession_node *target = &diagram->nodes[branch.target];

    if (target->level > 0 && target->rank >= source->first_branch) {
        BASE_TRY(reserve_branch(ctx, diagram, alternatives));
        branch.next = branches->at[target->rank].next;
        branches->at[target->rank].next = (uint32_t)alternatives->count;
        alternatives->at[alternatives->count++] = branch;
    } else {
        branch.next = AB_NO_BRANCH;
        target->level++;
        target->rank = (uint32_t)branches->count;
        source->branch_count++;
        branches->at[branches->count++] = branch;
    }
    ab_keeps_spend(b->keeps, STEPS_PER_BRANCH + diagram->words);
    return AB_OK;
}

static void
branch_on_inputs(ab_context *ctx, struct builder *b)
{
    const struct ab_succession *diagram = b->diagram;

    for (uint32_t depth = 0; ab_dd_ok(&b->keeps->dd); b->choices[depth]++) {
        for (; depth < diagram->input_count; depth++) {
            struct ab_span input = diagram->inputs[depth];

            b->heights[depth] = b->trail_count;
            for (uint32_t i = 0; i < input.count; i++)
                assign(b, diagram->encoding.positions[input.first + i], i < b->choices[depth]);
            percolate(b, b->heights[depth]);
        }
        ab_keeps_check(b->keeps, add_branch(ctx, b, (struct ab_branch){0}));
        while (depth > 0 && b->choices[depth - 1] == diagram->inputs[depth - 1].count)
            b->choices[--depth] = 0;
        if (depth == 0)
            break;
        undo(b, b->heights[--depth]);
    }
    undo(b, 0);
}

static void
branch_on_motifs(ab_context *ctx, struct builder *b, uint32_t free_count)
{
    struct ab_trap_graph *motifs = &b->diagram->motifs;

    motifs->open_count = 0;
    ab_motifs_find(&b->motifs, b->free, free_count);
    for (size_t m = 0; m < motifs->open_count && ab_dd_ok(&b->keeps->dd); m++) {
        const struct ab_trap_term *motif = &motifs->open_terms[m];
        struct ab_branch branch = {.first_setting = (uint32_t)motif->first_word,
                                   .setting_count = motif->setting_count};

        for (uint32_t i = 0; i < motif->setting_count; i++) {
            uint32_t setting = ab_term_word(motifs, motif, i);
            assign(b, ab_setting_position(setting), ab_setting_value(setting));
        }
        percolate(b, 0);
        ab_keeps_check(b->keeps, add_branch(ctx, b, branch));
        undo(b, 0);
    }
}

void
ab_succession_load(struct ab_succession *diagram, uint32_t node)
{
    const uint64_t *cube = ab_node_cube(diagram, node);

    for (uint32_t position = 0; position < diagram->encoding.count; position++) {
        uint32_t v = diagram->encoding.variables[position];

        diagram->keeps.values[position] =
            ab_state_bit(cube + diagram->words, v) ? AB_VALUE_OPEN : ab_state_bit(cube, v);
    }
}

static bool
is_fixed_point(const struct ab_succession *diagram, uint32_t node)
{
    uint64_t free = 0;

    for (size_t w = 0; w < diagram->words; w++)
        free |= ab_node_cube(diagram, node)[diagram->words + w];
    return free == 0;
}

static void
expand(ab_context *ctx, struct builder *b)
{
    struct ab_keeps *keeps = b->keeps;
    uint32_t free_count = 0;

    b->diagram->nodes[b->node].first_branch = (uint32_t)b->diagram->branches.count;
    if (is_fixed_point(b->diagram, b->node))
        return;
    ab_succession_load(b->diagram, b->node);
    for (uint32_t position = 0; position < keeps->position_count; position++) {
        if (keeps->values[position] != AB_VALUE_OPEN)
            continue;
        b->local[position] = keeps->all[position];
        ab_keeps_restrict_both(keeps, &b->local[position]);
        b->free[free_count++] = b->local[position];
    }
    if (b->node == 0 && b->diagram->input_count > 0)
        branch_on_inputs(ctx, b);
    else
        branch_on_motifs(ctx, b, free_count);
}

/* A rule may also give a variable its own value in a roundabout way. */
static bool
is_free_input(const struct ab_succession *diagram, uint32_t v)
{
    uint32_t position = diagram->encoding.positions[v];

    return position != AB_NO_VERTEX && (ab_network_is_input(diagram->network, v) ||
                                        (diagram->keeps.all[position].at[0] == AB_DD_TRUE &&
                                         diagram->keeps.all[position].at[1] == AB_DD_TRUE));
}

static ab_status
find_inputs(ab_context *ctx, struct ab_succession *diagram, double steps)
{
    const ab_network *network = diagram->network;
    double combinations = 1;

    for (uint32_t v = 0; v < network->variable_count; v++) {
        if (!is_free_input(diagram, v))
            continue;
        if (network->variables[v].threshold <= 1 || !is_free_input(diagram, v - 1))
            diagram->inputs[diagram->input_count++].first = v;
        diagram->inputs[diagram->input_count - 1].count++;
    }
    for (uint32_t i = 0; i < diagram->input_count; i++)
        combinations *= diagram->inputs[i].count + 1;
    if (combinations > 1 && combinations * STEPS_PER_BRANCH > steps)
        return base_fail(ctx, AB_ERR_TOO_LARGE,
                         "the succession diagram has a branch for each combination of the %" PRIu32
                         " inputs, and those are too many; fix some of them",
                         diagram->input_count);
    return AB_OK;
}

static ab_status
add_root(ab_context *ctx, struct builder *b, const char *within)
{
    struct ab_keeps *keeps = b->keeps;

    memcpy(b->local, keeps->all, keeps->position_count * sizeof *b->local);
    memset(keeps->values, AB_VALUE_OPEN, keeps->position_count);
    for (uint32_t position = 0; position < keeps->position_count; position++)
        assign_if_constant(b, position);
    percolate(b, 0);
    BASE_TRY(keeps->dd.status);
    ab_cube_read(b->cube, b->diagram->words, within);
    BASE_TRY(enter_node(ctx, b, b->cube, &b->node));
    b->trail_count = 0;
    return AB_OK;
}

static ab_status
open_builder(struct builder *b)
{
    struct ab_dd *dd = &b->keeps->dd;
    uint64_t n = b->keeps->position_count;

    b->diagram->inputs = AB_DD_NEW(dd, struct ab_span, n);
    b->first_reader = AB_DD_NEW(dd, uint32_t, n + 1);
    b->local = AB_DD_NEW(dd, struct ab_keep, n);
    b->free = AB_DD_NEW(dd, struct ab_keep, n);
    b->trail = AB_DD_NEW(dd, uint32_t, n);
    b->choices = AB_DD_NEW(dd, uint32_t, n);
    b->heights = AB_DD_NEW(dd, uint32_t, n);
    b->cube = AB_DD_NEW(dd, uint64_t, 2 * b->diagram->words);
    ab_motif_search_open(&b->motifs);
    if (ab_dd_ok(dd))
        find_readers(b);
    return dd->status;
}

static void
close_builder(struct builder *b)
{
    ab_motif_search_close(&b->motifs);
    base_free(b->first_reader);
    base_free(b->readers);
    base_free(b->local);
    base_free(b->free);
    base_free(b->trail);
    base_free(b->choices);
    base_free(b->heights);
    base_free(b->cube);
}

static ab_status
explore(ab_context *ctx, struct builder *b, const char *within, double steps)
{
    struct ab_succession *diagram = b->diagram;

    BASE_TRY(open_builder(b));
    BASE_TRY(find_inputs(ctx, diagram, steps));
    BASE_TRY(add_root(ctx, b, within));
    for (; b->node < diagram->cubes.count; b->node++) {
        expand(ctx, b);
        if (!ab_keeps_spend(b->keeps, 1))
            break;
        diagram->expanded_count++;
        diagram->leaf_count += diagram->nodes[b->node].branch_count == 0;
    }
    diagram->status = b->keeps->dd.status;
    return ab_is_limit(diagram->status) ? AB_OK : diagram->status;
}

/* A node joins the order once all its sources have, and the last of those has the highest level. */
static ab_status
rank_nodes(ab_context *ctx, struct ab_succession *diagram)
{
    struct ab_succession_node *nodes = diagram->nodes;
    uint32_t count = 1;

    diagram->order = BASE_NEW(ctx, uint32_t, diagram->cubes.count);
    if (diagram->order == NULL)
        return AB_ERR_NO_MEMORY;
    nodes[0].level = 1;
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t node = diagram->order[rank];

        nodes[node].rank = rank;
        diagram->level_count = nodes[node].level;
        for (uint32_t i = 0; i < nodes[node].branch_count; i++) {
            uint32_t target = ab_node_branches(diagram, node)[i].target;
            if (--nodes[target].level == 0) {
                nodes[target].level = nodes[node].level + 1;
                diagram->order[count++] = target;
            }
        }
        BASE_TRY(diagram->status == AB_OK ? base_poll_loop(ctx, rank) : AB_OK);
    }
    return AB_OK;
}

ab_status
ab_succession_build(ab_context *ctx, const ab_network *network, const char *within, double steps,
                    struct ab_succession *diagram)
{
    size_t words = ab_state_words(network);
    struct builder b = {diagram, &diagram->keeps,
                        .motifs = {&diagram->keeps, &diagram->motifs, .remembers = true}};

    *diagram = (struct ab_succession){network, .words = words, .cubes.words = 2 * words};
    base_stage(ctx, "searching for stable motifs", 0);
    ab_status status =
        ab_keeps_open(ctx, network, (struct ab_trap_query){.within = within, .steps = steps},
                      &diagram->encoding, &diagram->keeps);
    if (status == AB_ERR_TOO_LARGE)
        return base_fail(ctx, status, "the rules are too intricate for this effort; raise it");
    BASE_TRY(status);
    status = explore(ctx, &b, within, steps);
    close_builder(&b);

    /* No node is looked up again, and a diagram that has used up the memory needs the room. */
    base_free(diagram->cubes.slots);
    diagram->cubes.slots = NULL;
    return status == AB_OK ? rank_nodes(ctx, diagram) : status;
}

void
ab_succession_clear(struct ab_succession *diagram)
{
    ab_keeps_close(&diagram->keeps);
    ab_encoding_clear(&diagram->encoding);
    ab_state_set_clear(&diagram->cubes);
    ab_trap_graph_clear(&diagram->motifs);
    base_free(diagram->nodes);
    base_free(diagram->order);
    base_free(diagram->branches.at);
    base_free(diagram->alternatives.at);
    base_free(diagram->inputs);
}
