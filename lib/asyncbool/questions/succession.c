/* The succession diagram, as tables. A node's number there is its rank. */
#include "questions/succession.h"

#include "analysis/branches.h"
#include "base/memory.h"
#include "base/text.h"
#include "network/changes.h"
#include "network/setting_list.h"
#include "questions/sampled.h"
#include "subspace/cubes.h"

#include <string.h>

/* What may be asked for beside the diagram. */
struct parts {
    bool probabilities, interactions;
};

struct listing {
    struct ab_answer *answer;
    struct ab_succession diagram;
    struct ab_node_shares shares;             /* if they were found */
    struct ab_node_interactions interactions; /* likewise */
    uint32_t listed;                          /* nodes */
    struct base_text motif;
    char *source; /* the pattern of the node whose edges are being written */
    ab_status partial;
};

static bool
has_shares(const struct listing *l)
{
    return l->shares.entered != NULL;
}

static bool
is_sampled(const struct listing *l)
{
    return l->shares.trajectories > 0;
}

static bool
has_interactions(const struct listing *l)
{
    return l->interactions.at_work != NULL;
}

static const uint64_t *
at_work_in(const struct listing *l, uint32_t node)
{
    return l->interactions.at_work + node * l->interactions.words;
}

static void
put_share(const struct listing *l, uint32_t outer, uint32_t inner)
{
    if (is_sampled(l))
        ab_put_estimate(&l->answer->writer, ab_node_share(&l->shares, outer, inner));
    else if (has_shares(l))
        ab_put_number(&l->answer->writer, ab_node_share(&l->shares, outer, inner).value);
}

/* Those at work in a node, except the ones in `others`, which may be NULL. */
static void
put_interactions(const struct listing *l, uint32_t node, const uint64_t *others)
{
    struct ab_writer *w = &l->answer->writer;

    ab_begin_list(w);
    for (size_t i = 0; i < l->interactions.count; i++) {
        if (!ab_state_bit(at_work_in(l, node), i) || (others != NULL && ab_state_bit(others, i)))
            continue;
        ab_begin_list(w);
        ab_put_number(w, l->interactions.all[i].source);
        ab_put_number(w, l->interactions.all[i].target);
        ab_end_list(w);
    }
    ab_end_list(w);
}

static void
spell_node(const struct ab_succession *diagram, uint32_t node, char *pattern)
{
    ab_cube_write(ab_node_cube(diagram, node), diagram->words, diagram->network->variable_count,
                  pattern);
}

#define SHARE_COLUMNS(l)                                                                           \
    AB_COLUMN_IF(has_shares(l), "probability"), AB_COLUMN_IF(is_sampled(l), "lower"),              \
        AB_COLUMN_IF(is_sampled(l), "upper")

static void
write_nodes(const struct listing *l)
{
    const struct ab_succession *diagram = &l->diagram;
    struct ab_writer *w = &l->answer->writer;

    AB_BEGIN_TABLE(w, "nodes", l->listed, AB_COLUMN("node", INDEX), AB_COLUMN("level", COUNT),
                   AB_COLUMN("pattern", PATTERN), AB_COLUMN("leaf", FLAG), SHARE_COLUMNS(l),
                   AB_LISTS(has_interactions(l) ? "at_work" : NULL, VARIABLE));
    for (uint32_t rank = 0; rank < l->listed && w->status == AB_OK; rank++) {
        uint32_t node = diagram->order[rank];
        bool branches = diagram->nodes[node].branch_count > 0;

        ab_put_number(w, rank);
        ab_put_number(w, diagram->nodes[node].level);
        spell_node(diagram, node, l->answer->pattern);
        ab_put_text(w, l->answer->pattern);
        ab_put_number(w, branches ? 0 : node < diagram->expanded_count ? 1 : NAN);
        put_share(l, 0, node);
        if (has_interactions(l))
            put_interactions(l, node, NULL);
    }
    ab_field_left_out(w, "nodes_left_out", diagram->cubes.count, NULL, l->listed);
}

/* A motif as a pattern, with '*' for the other variables. */
static void
spell_motif(const struct ab_succession *diagram, const struct ab_branch *branch, char *pattern)
{
    memset(pattern, '*', diagram->network->variable_count);
    for (uint32_t i = 0; i < branch->setting_count; i++) {
        uint32_t setting = diagram->motifs.words.at[branch->first_setting + i];
        pattern[diagram->encoding.variables[ab_setting_position(setting)]] =
            "01"[ab_setting_value(setting)];
    }
    for (uint32_t i = 0; branch->setting_count == 0 && i < diagram->input_count; i++) {
        struct ab_span input = diagram->inputs[i];
        for (uint32_t v = input.first; v < input.first + input.count; v++)
            pattern[v] = "01"[ab_state_bit(ab_node_cube(diagram, branch->target), v)];
    }
}

/* The levels that are left to a species once a motif has formed in a node. */
static struct ab_levels
levels_in_motif(const struct ab_species *species, const char *motif, const char *node)
{
    struct ab_levels levels = {0, species->max_level};

    for (uint32_t level = 1, v = species->first; level <= species->max_level; level++, v++) {
        if (motif[v] == '1' || node[v] == '1')
            levels.low = level;
        if (motif[v] == '0' || node[v] == '0')
            levels.high = BASE_MIN(levels.high, level - 1);
    }
    return levels;
}

static void
put_motif(struct listing *l, const struct ab_branch *branch)
{
    const ab_network *network = l->diagram.network;
    char *pattern = l->answer->pattern;

    spell_motif(&l->diagram, branch, pattern);
    l->motif.length = 0;
    for (uint32_t s = 0; s < network->species_names.count; s++) {
        const struct ab_species *species = &network->species[s];
        struct ab_change change = {s, BASE_NO_NAME,
                                   .levels = levels_in_motif(species, pattern, l->source)};

        if (memchr(pattern + species->first, '0', species->max_level) != NULL ||
            memchr(pattern + species->first, '1', species->max_level) != NULL)
            ab_change_write(network, &change, &l->motif);
    }
    ab_put_text(&l->answer->writer, l->motif.data);
}

static void
put_edge(struct listing *l, uint32_t source, const struct ab_branch *branch)
{
    const struct ab_succession *diagram = &l->diagram;
    struct ab_writer *w = &l->answer->writer;

    ab_put_number(w, diagram->nodes[source].rank);
    ab_put_number(w, diagram->nodes[branch->target].rank);
    put_share(l, source, branch->target);
    ab_begin_list(w);
    put_motif(l, branch);
    for (uint32_t next = branch->next; next != AB_NO_BRANCH;
         next = diagram->alternatives.at[next].next)
        put_motif(l, &diagram->alternatives.at[next]);
    ab_end_list(w);
    if (has_interactions(l))
        put_interactions(l, source, at_work_in(l, branch->target));
}

/* Those between the nodes that are listed. */
static ab_status
write_edges(ab_context *ctx, struct listing *l)
{
    const struct ab_succession *diagram = &l->diagram;
    struct ab_writer *w = &l->answer->writer;
    uint64_t count = 0;

    BASE_TRY(AB_SCRATCH(ctx, l->answer, l->source, (size_t)diagram->network->variable_count + 1));
    AB_BEGIN_TABLE(w, "edges", l->listed, AB_COLUMN("source", INDEX), AB_COLUMN("target", INDEX),
                   SHARE_COLUMNS(l), AB_LIST("motifs", TEXT),
                   AB_LISTS(has_interactions(l) ? "drop_outs" : NULL, VARIABLE));
    for (uint32_t rank = 0; rank < l->listed; rank++) {
        uint32_t node = diagram->order[rank];

        spell_node(diagram, node, l->source);
        for (uint32_t i = 0; i < diagram->nodes[node].branch_count && w->status == AB_OK; i++) {
            const struct ab_branch *branch = &ab_node_branches(diagram, node)[i];
            if (diagram->nodes[branch->target].rank < l->listed) {
                put_edge(l, node, branch);
                count++;
            }
        }
    }
    ab_field_left_out(w, "edges_left_out", (double)diagram->branches.count, NULL, count);
    return l->motif.status;
}

struct interaction_totals {
    uint32_t nodes, leaves;
    uint32_t first_idle_level, last_level; /* 0 for none */
};

static ab_status
write_interactions(ab_context *ctx, const struct listing *l)
{
    const struct ab_succession *diagram = &l->diagram;
    struct ab_writer *w = &l->answer->writer;
    size_t count = l->interactions.count;
    struct interaction_totals *totals;

    BASE_TRY(AB_SCRATCH(ctx, l->answer, totals, count));
    for (uint32_t rank = 0; rank < diagram->cubes.count; rank++) {
        const struct ab_succession_node *node = &diagram->nodes[diagram->order[rank]];
        const uint64_t *at_work = at_work_in(l, diagram->order[rank]);

        for (size_t i = 0; i < count; i++) {
            if (ab_state_bit(at_work, i)) {
                totals[i].nodes++;
                totals[i].leaves += node->branch_count == 0;
                totals[i].last_level = node->level;
            } else if (totals[i].first_idle_level == 0) {
                totals[i].first_idle_level = node->level;
            }
        }
        BASE_TRY(base_poll(ctx, 0));
    }
    AB_BEGIN_TABLE(w, "interactions", count, AB_COLUMN("source", VARIABLE),
                   AB_COLUMN("target", VARIABLE), AB_COLUMN("nodes", COUNT),
                   AB_COLUMN("leaves", COUNT), AB_COLUMN("first_idle_level", COUNT),
                   AB_COLUMN("last_level", COUNT));
    for (size_t i = 0; i < count; i++) {
        ab_put_number(w, l->interactions.all[i].source);
        ab_put_number(w, l->interactions.all[i].target);
        ab_put_number(w, totals[i].nodes);
        ab_put_number(w, totals[i].leaves);
        ab_put_level(w, totals[i].first_idle_level);
        ab_put_level(w, totals[i].last_level);
    }
    return AB_OK;
}

static ab_status
write_listing(ab_context *ctx, struct listing *l, const char *method, bool by_node)
{
    const struct ab_succession *diagram = &l->diagram;
    const ab_options *options = &l->answer->request->options;
    struct ab_writer *w = &l->answer->writer;

    ab_field_whole(w, "node_count", diagram->cubes.count);
    ab_field_whole(w, "edge_count", diagram->branches.count);
    ab_field_whole(w, "leaf_count", diagram->leaf_count);
    ab_field_whole(w, "levels", diagram->level_count);
    ab_field_method(w, method, l->partial == AB_OK && !is_sampled(l), l->partial);
    if (has_shares(l)) {
        ab_field_text(w, "chain", ab_chain_kind_name(options->chain));
        ab_field_whole(w, "trajectories", l->shares.trajectories);
        ab_field_number(w, "error_bound", l->shares.error_bound);
    }
    if (is_sampled(l))
        ab_field_count(w, "unfinished", l->shares.undecided[0], NULL);
    if (by_node) {
        l->listed = (uint32_t)ab_rows_listed(options, diagram->cubes.count);
        write_nodes(l);
        BASE_TRY(write_edges(ctx, l));
    }
    return has_interactions(l) ? write_interactions(ctx, l) : AB_OK;
}

/* In the trap space around a start, which may be NULL. If it stays partial, the message says why.
 */
static ab_status
build(ab_context *ctx, struct listing *l, const ab_start *start)
{
    const struct ab_request *request = l->answer->request;
    char *within = l->answer->pattern;

    ab_subspace_whole(request->network, within);
    if (start != NULL) {
        ab_subspace_of_start(request->network, start, within);
        BASE_TRY(ab_subspace_enclose(ctx, request->network, within));
    }
    BASE_TRY(ab_succession_build(
        ctx, request->network, within,
        ab_budget_diagram_steps(AB_BUDGET_SUCCESSION, request->options.effort), &l->diagram));
    if (l->diagram.status != AB_OK)
        base_set_error(ctx,
                       "the %s ran out before the succession diagram was whole; fixing inputs or "
                       "key variables makes it much smaller",
                       l->diagram.status == AB_ERR_NO_MEMORY    ? "memory"
                       : l->diagram.status == AB_ERR_TIME_LIMIT ? "time"
                                                                : "effort");
    return AB_OK;
}

/* An analysis that meets a limit is left out, where the options keep the rest. */
static ab_status
analyze(ab_context *ctx, struct listing *l, struct parts parts)
{
    const struct ab_request *request = l->answer->request;
    struct ab_node_shares *shares = &l->shares;
    ab_status status = AB_OK;

    if (parts.interactions) {
        status = ab_node_interactions_find(ctx, &l->diagram, &l->interactions);
        if (status != AB_OK)
            ab_node_interactions_clear(&l->interactions);
    }
    if (status == AB_OK && parts.probabilities) {
        status = ab_node_shares_find(ctx, request, &l->diagram, shares);
        if (status != AB_OK)
            ab_node_shares_clear(shares);
        l->partial = shares->status;
    }
    BASE_TRY(ab_keep_partial(ctx, &request->options, status, &l->partial));
    if (!is_sampled(l))
        return AB_OK;
    return ab_check_sample_error(ctx, &shares->terms, shares->trajectories,
                                 (uint64_t)shares->undecided[0], shares->error_bound, &l->partial);
}

static ab_status
list_diagram(ab_context *ctx, struct listing *l)
{
    const struct ab_request *request = l->answer->request;
    struct parts parts = *(const struct parts *)l->answer->arguments;
    bool from_start = request->options.start != NULL || parts.probabilities;

    BASE_TRY(build(ctx, l, from_start ? ab_stand_in_start(request) : NULL));
    l->partial = l->diagram.status;
    if (l->partial == AB_OK)
        BASE_TRY(analyze(ctx, l, parts));
    else if (l->partial == AB_ERR_TOO_LARGE)
        BASE_TRY(base_warn(ctx, "%s", ctx->error));
    else
        BASE_TRY(ab_keep_partial(ctx, &request->options, l->diagram.status, &l->partial));
    if (l->diagram.status != AB_OK && (parts.probabilities || parts.interactions))
        BASE_TRY(base_warn(ctx, "probabilities and interactions need the whole diagram"));
    if (request->options.at_limit == AB_AT_LIMIT_KEEP)
        ab_deadline_lift(ctx);
    return write_listing(ctx, l, has_shares(l) ? l->shares.method : "symbolic", true);
}

static ab_status
list_map(ab_context *ctx, struct listing *l, bool by_node)
{
    const ab_start *start = ab_stand_in_start(l->answer->request);

    BASE_TRY(build(ctx, l, start));
    BASE_TRY(l->diagram.status);
    BASE_TRY(ab_node_interactions_find(ctx, &l->diagram, &l->interactions));
    BASE_TRY(base_warn(ctx,
                       "the states are too many to list, so this is the map of the succession "
                       "diagram%s, whose nodes are trap spaces",
                       start != NULL ? " around the start" : ""));
    return write_listing(ctx, l, "succession", by_node);
}

static void
clear_listing(struct listing *l)
{
    ab_succession_clear(&l->diagram);
    ab_node_shares_clear(&l->shares);
    ab_node_interactions_clear(&l->interactions);
    base_free(l->motif.data);
}

ab_status
ab_write_succession_map(ab_context *ctx, struct ab_answer *answer, bool by_node)
{
    struct listing l = {answer, .motif.ctx = ctx};
    ab_status status = list_map(ctx, &l, by_node);

    clear_listing(&l);
    return status;
}

static ab_status
find(ab_context *ctx, struct ab_answer *answer)
{
    struct listing l = {answer, .motif.ctx = ctx};
    ab_status status = list_diagram(ctx, &l);

    clear_listing(&l);
    return status;
}

ab_status
ab_ask_succession(ab_context *ctx, const ab_network *network, const ab_options *options,
                  int probabilities, int interactions, ab_result **out)
{
    struct parts parts = {probabilities != 0, interactions != 0};

    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask_directly(ctx, network, options, NULL, find, &parts, out);
}
