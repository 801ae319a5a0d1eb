/* Markov chains on a state space, and the response to a switch. */
#include "model.h"

KIND(ab_chain)
KIND(ab_fundamental)
KIND(ab_switch)

static ab_chain *
make_chain(struct call *call, const ab_dag *dag)
{
    ab_chain *states, *components;

    MAKE(ab_chain, states, ab_chain_new, dag, arg_weights(call, network_of(dag)));
    if (arg_chain_kind(call) == AB_CHAIN_STATES)
        return states;
    MAKE(ab_chain, components, ab_chain_lump, states);
    return components;
}

static void
new_chain(struct call *call)
{
    const ab_chain *chain = make_chain(call, HANDLE(ab_dag, "space"));

    put_text(call->result, "chain", arg_text(call, "chain"));
    put_number(call->result, "places", (double)ab_chain_size(chain));
    put_handle(call, chain);
}

/* The chain that a question is put to, with what most questions need of it. */
struct subject {
    const ab_chain *chain;
    const ab_dag *dag;
    const ab_start *start;
    size_t places, attractors, variables;
};

static struct subject
arg_subject(struct call *call)
{
    const ab_chain *chain = HANDLE(ab_chain, "chain");
    const ab_dag *dag = ab_chain_dag(chain);

    return (struct subject){chain,
                            dag,
                            arg_start(call, network_of(dag)),
                            ab_chain_size(chain),
                            ab_dag_attractor_count(dag),
                            ab_network_variable_count(network_of(dag))};
}

static ab_clock
arg_clock(const struct call *call)
{
    return (ab_clock)CHOICE("clock", "steps", "time");
}

static double *
values(struct call *call, size_t count)
{
    return put_numbers(call->result, "values", count);
}

static double *
bounds(struct call *call, size_t count)
{
    return put_numbers(call->result, "error_bound", count);
}

static void
absorption(struct call *call)
{
    struct subject s = arg_subject(call);

    RUN(ab_chain_absorb, s.chain, s.start, values(call, s.attractors),
        put_numbers(call->result, "expected_steps", 1), bounds(call, 1));
}

static void
probabilities(struct call *call)
{
    struct subject s = arg_subject(call);

    RUN(ab_chain_probabilities, s.chain, arg_attractor(call, "attractor", s.dag),
        values(call, s.places), bounds(call, 1));
}

static void
times(struct call *call)
{
    struct subject s = arg_subject(call);

    if (has(call, "attractor"))
        RUN(ab_chain_conditional_times, s.chain, arg_attractor(call, "attractor", s.dag),
            arg_clock(call), values(call, s.places), bounds(call, s.places));
    else
        RUN(ab_chain_times, s.chain, arg_clock(call), values(call, s.places), bounds(call, 1));
}

static void
mean_time(struct call *call)
{
    struct subject s = arg_subject(call);

    RUN(ab_chain_mean_time, s.chain, s.start, arg_clock(call), values(call, 1), bounds(call, 1));
}

static void
arrival_times(struct call *call)
{
    struct subject s = arg_subject(call);

    RUN(ab_chain_arrival_times, s.chain, s.start, arg_clock(call), values(call, s.attractors),
        bounds(call, s.attractors));
}

static void
distribution(struct call *call)
{
    struct subject s = arg_subject(call);

    RUN(ab_chain_distribution, s.chain, s.start, arg_whole(call, "steps", UINT64_MAX),
        values(call, s.places), bounds(call, 1));
}

static void
sensitivities(struct call *call)
{
    struct subject s = arg_subject(call);

    RUN(ab_chain_sensitivities, s.chain, s.start, arg_attractor(call, "attractor", s.dag),
        values(call, 2 * s.variables), bounds(call, 2 * s.variables));
}

static void
activities(struct call *call)
{
    struct subject s = arg_subject(call);
    size_t count = arg_length(call, "phenotypes");

    RUN(ab_chain_activities, s.chain, arg_texts(call, "phenotypes", count), count,
        put_transposed(call->result, "values", s.attractors, s.variables + count), bounds(call, 1));
}

static void
step_matrix(struct call *call)
{
    ab_csr *csr;

    MAKE(ab_csr, csr, ab_chain_matrix, HANDLE(ab_chain, "chain"));
    put_csr(call, csr);
}

/* Some rows or some columns, from one factorisation. Each has its bound. */
static void
fundamental_lines(struct call *call, const ab_fundamental *matrix, size_t size, bool by_row)
{
    const char *name = by_row ? "rows" : "columns";
    size_t count = arg_length(call, name);
    const double *numbers = arg_numbers(call, name, count);
    double *lines = put_transposed(call->result, "values", count, size);
    double *errors = bounds(call, count);

    for (size_t i = 0; i < count; i++) {
        if (numbers[i] < 1 || numbers[i] > (double)size || numbers[i] != (uint32_t)numbers[i])
            refuse(name, "numbers of components");
        RUN((by_row ? ab_fundamental_row : ab_fundamental_column), matrix, (uint32_t)numbers[i] - 1,
            lines + i * size, &errors[i]);
    }
}

static void
fundamental(struct call *call)
{
    struct subject s = arg_subject(call);
    ab_fundamental *matrix;

    MAKE(ab_fundamental, matrix, ab_fundamental_new, s.chain);
    if (has(call, "rows") || has(call, "columns"))
        fundamental_lines(call, matrix, s.places, has(call, "rows"));
    else if ((double)s.places * (double)s.places * 2 * sizeof(double) >
             (double)ab_context_memory_limit(call->ab))
        refuse("rows", "given, or `columns`: the whole matrix does not fit in memory");
    else
        RUN(ab_fundamental_dense, matrix,
            put_transposed(call->result, "values", s.places, s.places), bounds(call, 1));
}

static void
step_moments(struct call *call)
{
    struct subject s = arg_subject(call);
    SEXP table = put_table(call->result, "values", (double)s.places);
    double *means = put_numbers(table, "mean", s.places);
    ab_fundamental *matrix;

    MAKE(ab_fundamental, matrix, ab_fundamental_new, s.chain);
    RUN(ab_fundamental_steps, matrix, means, put_numbers(table, "variance", s.places),
        bounds(call, 1));
}

static void
new_switch(struct call *call)
{
    ab_switch *change;

    if (has(call, "space")) {
        MAKE(ab_switch, change, ab_switch_new, HANDLE(ab_dag, "space"), arg_text(call, "switch"),
             arg_flag(call, "hold"));
    } else {
        const ab_network *network = HANDLE(ab_network, "network");
        MAKE(ab_switch, change, ab_switch_find, network, arg_options(call, network),
             arg_text(call, "switch"), arg_flag(call, "hold"));
    }
    put_number(call->result, "indices",
               (double)ab_graph_index_count(ab_dag_graph(ab_switch_dag(change))));
    put_handle(call, change);
}

static void
respond(struct call *call)
{
    const ab_switch *change = HANDLE(ab_switch, "switch");

    ANSWER(ab_switch_result, change, arg_options(call, network_of(ab_switch_dag(change))),
           arg_count(call, "steps"));
}

const struct routine chain_routines[] = {
    {"chain", new_chain},
    {"absorption", absorption},
    {"probabilities", probabilities},
    {"times", times},
    {"mean_time", mean_time},
    {"arrival_times", arrival_times},
    {"distribution", distribution},
    {"sensitivities", sensitivities},
    {"activities", activities},
    {"step_matrix", step_matrix},
    {"fundamental", fundamental},
    {"step_moments", step_moments},
    {"switch", new_switch},
    {"respond", respond},
    {0},
};
