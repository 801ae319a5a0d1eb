/* Questions that take a network of any size, and their options. */
#include "model.h"

KIND(ab_attractors)
KIND(ab_cursor)

ab_chain_kind
arg_chain_kind(const struct call *call)
{
    return has(call, "chain") ? (ab_chain_kind)CHOICE("chain", "states", "components")
                              : AB_CHAIN_STATES;
}

const char *
arg_text_or_null(struct call *call, const char *name)
{
    return has(call, name) ? arg_text(call, name) : NULL;
}

static uint32_t
arg_component(const struct call *call, const char *name)
{
    return has(call, name) ? (uint32_t)arg_index(call, name, AB_NO_COMPONENT) : AB_NO_COMPONENT;
}

static ab_at_limit
arg_at_limit(const struct call *call)
{
    return has(call, "partial") && arg_flag(call, "partial") ? AB_AT_LIMIT_KEEP : AB_AT_LIMIT_FAIL;
}

static ab_goal
arg_goal(const struct call *call)
{
    return has(call, "goal") ? (ab_goal)CHOICE("goal", "probabilities", "components", "phenotypes")
                             : AB_GOAL_PROBABILITIES;
}

static void
add_phenotypes(struct call *call, ab_options *options)
{
    size_t count = arg_length(call, "phenotypes");
    const char *const *conditions = arg_texts(call, "phenotypes", count);
    SEXP given = Rf_getAttrib(arg(call, "phenotypes"), R_NamesSymbol);
    const char *const *names = given != R_NilValue ? texts_of(given) : conditions;

    for (size_t i = 0; i < count; i++)
        RUN(ab_options_add_phenotype, options, NULL,
            names[i] != NULL && names[i][0] != '\0' ? names[i] : conditions[i], conditions[i]);
}

ab_options *
arg_options(struct call *call, const ab_network *network)
{
    ab_options *options;

    MAKE(ab_options, options, ab_options_new);
    ab_options_set_goal(options, arg_goal(call));
    ab_options_set_start(options, arg_start(call, network));
    ab_options_set_weights(options, arg_weights(call, network));
    ab_options_set_chain(options, arg_chain_kind(call));
    if (has(call, "engine"))
        ab_options_set_engine(
            options, (ab_engine)CHOICE("engine", "auto", "explicit", "reached", "sampling"));
    ab_options_set_tolerance(options, arg_amount(call, "tolerance"));
    ab_options_set_seed(options, arg_whole(call, "seed", UINT64_MAX));
    ab_options_set_effort(options, arg_amount(call, "effort"));
    ab_options_set_list_limit(options, arg_count(call, "limit"));
    ab_options_set_row_limit(options, arg_count(call, "rows"));
    ab_options_set_at_limit(options, arg_at_limit(call));
    ab_options_set_basins(options, has(call, "basins") && arg_flag(call, "basins"));
    ab_options_set_oscillating(options, has(call, "oscillating") && arg_flag(call, "oscillating"));
    if (has(call, "group_by"))
        RUN(ab_options_set_grouping, options, arg_text(call, "group_by"));
    add_phenotypes(call, options);
    return options;
}

/* A routine for a question, given its arguments after the network and the options. */
#define QUESTION(name, ...)                                                                        \
    static void ask_##name(struct call *call)                                                      \
    {                                                                                              \
        const ab_network *network = HANDLE(ab_network, "network");                                 \
        ANSWER(ab_ask_##name, network, arg_options(call, network), ##__VA_ARGS__);                 \
    }

QUESTION(info)
QUESTION(analysis)
QUESTION(times)
QUESTION(activity)
QUESTION(sensitivity, arg_text_or_null(call, "attractor"))
QUESTION(times_from_each, arg_text_or_null(call, "to"))
QUESTION(fundamental, arg_component(call, "row"), arg_component(call, "column"),
         arg_flag(call, "dense"))
QUESTION(matrix, arg_path(call, "path"))
QUESTION(map, arg_flag(call, "by_component"))
QUESTION(decision, arg_text(call, "first"), arg_text(call, "second"))
QUESTION(distribution, arg_whole(call, "steps", UINT64_MAX))
QUESTION(attractor_count)
QUESTION(synchronous_attractors)
QUESTION(trap_spaces, (ab_trap_kind)CHOICE("kind", "minimal", "maximal", "fixed"))
QUESTION(succession, arg_flag(call, "probabilities"), arg_flag(call, "interactions"))
QUESTION(reach, arg_text(call, "to"), arg_text_or_null(call, "avoid"),
         arg_flag(call, "probability"))
QUESTION(reachable_states, arg_text_or_null(call, "avoid"))
QUESTION(trajectory, arg_whole(call, "steps", UINT64_MAX))
QUESTION(cycle_order, arg_text_or_null(call, "attractor"), arg_text_or_null(call, "marker"))
QUESTION(response_at, arg_text(call, "switch"), arg_flag(call, "hold"),
         arg_numbers(call, "times", arg_length(call, "times")), arg_length(call, "times"))
QUESTION(reprogramming, arg_texts(call, "changes", arg_length(call, "changes")),
         arg_length(call, "changes"), arg_flag(call, "pulse"))
QUESTION(course, arg_numbers(call, "times", arg_length(call, "times")), arg_length(call, "times"))

static void
memory(struct call *call)
{
    RUN(ab_explicit_memory, HANDLE(ab_network, "network"), arg_goal(call),
        put_numbers(call->result, "bytes", 1));
}

static void
check_effort(const struct call *call)
{
    if (arg_flag(call, "basins") && arg_amount(call, "effort") == 0)
        refuse("effort", "above 0");
}

static void
attractors(struct call *call)
{
    const ab_network *network = HANDLE(ab_network, "network");
    uint64_t limit = arg_count(call, "limit");
    const ab_options *options = arg_options(call, network);
    ab_attractors *found;
    ab_cursor *cursor;

    check_effort(call);
    MAKE(ab_attractors, found, ab_attractors_find, network, arg_start(call, network),
         arg_at_limit(call));
    if (ab_attractors_status(found) != AB_OK)
        put_text(call->result, "stopped_by", ab_context_error(call->ab));
    MAKE(ab_cursor, cursor, ab_cursor_new, found);
    ANSWER(ab_cursor_result, cursor, options, limit > 0 ? limit : UINT64_MAX);
    put_handle(call, found);
}

static void
locate(struct call *call)
{
    size_t count = arg_length(call, "state");

    check_effort(call);
    ANSWER(ab_attractors_locate, HANDLE(ab_attractors, "x"), arg_options(call, NULL),
           arg_texts(call, "state", count), count);
}

const struct routine analysis_routines[] = {
    {"ask_info", ask_info},
    {"ask_analysis", ask_analysis},
    {"ask_times", ask_times},
    {"ask_activity", ask_activity},
    {"ask_sensitivity", ask_sensitivity},
    {"ask_times_from_each", ask_times_from_each},
    {"ask_fundamental", ask_fundamental},
    {"ask_matrix", ask_matrix},
    {"ask_map", ask_map},
    {"ask_decision", ask_decision},
    {"ask_distribution", ask_distribution},
    {"ask_attractor_count", ask_attractor_count},
    {"ask_synchronous_attractors", ask_synchronous_attractors},
    {"ask_trap_spaces", ask_trap_spaces},
    {"ask_succession", ask_succession},
    {"ask_reach", ask_reach},
    {"ask_reachable_states", ask_reachable_states},
    {"ask_trajectory", ask_trajectory},
    {"ask_cycle_order", ask_cycle_order},
    {"ask_response_at", ask_response_at},
    {"ask_reprogramming", ask_reprogramming},
    {"ask_course", ask_course},
    {"memory", memory},
    {"attractors", attractors},
    {"locate", locate},
    {0},
};
