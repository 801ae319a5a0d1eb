#include "headings.h"

#include <string.h>

static const struct heading common[] = {
    FIELD("variables", "Variables", .style = AS_COUNT),
    FIELD("display_names", NULL, .separators = {"; "}),
    FIELD("phenotypes", "Phenotypes", .style = IF_ANY),
    FIELD("states", "States"),
    FIELD("transitions", "Transitions"),
    FIELD("components", "Components"),
    FIELD("largest_component", "Largest component"),
    FIELD("node_count", "Nodes"),
    FIELD("edge_count", "Edges"),
    FIELD("leaf_count", "Leaves"),
    FIELD("levels", "Levels"),
    FIELD("attractor_count", "Attractors"),
    FIELD("total_attractor_count", "Attractors in all, found or not", .style = IF_ANY),
    FIELD("fixed_point_count", "Fixed points"),
    FIELD("all_fixed_points_found", "All fixed points found"),
    FIELD("trap_space_count", "Minimal trap spaces"),
    FIELD("all_trap_spaces_found", "All minimal trap spaces found"),
    FIELD("grouped_by", "Grouped by", .style = AS_VARIABLE),
    FIELD("expected_steps", "Expected flips to an attractor"),
    FIELD("expected_steps_error", "  sampled, give or take", .with = "trajectories"),
    FIELD("expected_steps_lower", "Expected flips, at least", .style = IF_ANY,
          .without = "expected_steps"),
    FIELD("chain", "Approximated by the chain of", .unless = "states"),
    FIELD("method", "Method", .style = WHEN_SAMPLED),
    FIELD("partial", "Partial", .style = IF_ANY),
    FIELD("trajectories", "Trajectories", .style = WHEN_SAMPLED),
    FIELD("unfinished", "Unfinished trajectories", .style = WHEN_SAMPLED | IF_ANY),
    FIELD("error_bound", "Error bound, at 95% confidence", .style = WHEN_SAMPLED),
    FIELD("error_bound", "Error bound, before rounding"),

    TITLE("fixed_points", "Fixed points", .style = IF_ANY),
    TITLE("trap_spaces", "Minimal trap spaces, each with at least one attractor", .style = IF_ANY),
    TITLE("nodes", "Nodes: trap spaces", .style = OWN_NUMBERS),
    TITLE("edges", "Edges: stable motifs", .style = IF_ANY),
    TITLE("interactions", "Interactions at work"),
    TITLE("loops", "Feedback loops"),
    COLUMN_OF("loops", "variables", "Loop", .style = AS_LOOP, .separators = {" > "}),

    COLUMN("pattern", "Pattern"),
    COLUMN("states", "States"),
    COLUMN("weak_basin", "Weak basin"),
    COLUMN("strong_basin", "Strong basin"),
    COLUMN("probability", "Probability"),
    COLUMN("probabilities", NULL, .style = AS_NUMBERS),
    COLUMN_OF("groups", "values", "Group", .style = AS_GROUP),
    COLUMN("lower", "From", .style = WHEN_SAMPLED),
    COLUMN("upper", "To", .style = WHEN_SAMPLED),
    COLUMN("lower", NULL, .style = HIDDEN),
    COLUMN("upper", NULL, .style = HIDDEN),
    COLUMN("error_bound", "+-", .style = ROUNDED_UP),
    COLUMN("component", "Component"),
    COLUMN("node", "Node"),
    COLUMN("leaf", "Leaf"),
    COLUMN("motifs", "Motif", .separators = {" or "}),
    COLUMN("nodes", "Nodes"),
    COLUMN("leaves", "Leaves"),
    COLUMN("drop_outs", "Drops out", .style = AS_COUNT, .separators = {" ", ">"}),
    COLUMN_OF("nodes", "at_work", "At work", .style = AS_COUNT, .separators = {" ", ">"}),
    COLUMN("at_work", "At work", .separators = {" ", ">"}),
    COLUMN("first_idle_level", "First idle at level"),
    COLUMN("last_level", "Last at work at level"),
    COLUMN("level", "Level"),
    COLUMN("time", "Time"),
    COLUMN("variable", "Variable"),
    COLUMN("source", "Source"),
    COLUMN("target", "Target"),
    COLUMN("sign", "Sign"),
    COLUMN("necessary", "Necessary"),
    {0},
};

static bool
same(const char *a, const char *b)
{
    return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

static const struct heading *
find_in(const struct heading *heading, unsigned excluded, const char *table, const char *column)
{
    for (; heading->table != NULL || heading->column != NULL; heading++)
        if (same(heading->column, column) && (heading->style & excluded) == 0 &&
            (heading->table != NULL ? same(heading->table, table) : !same(table, "summary")))
            break;
    return heading;
}

const struct heading *
heading_find(const struct heading *own, const ab_result *result, const char *table,
             const char *column)
{
    unsigned excluded = ab_result_is_exact(result) ? WHEN_SAMPLED : WHEN_EXACT;
    const struct heading *found = own != NULL ? find_in(own, excluded, table, column) : NULL;

    if (found != NULL && (found->table != NULL || found->column != NULL))
        return found;
    return find_in(common, excluded, table, column);
}
