/* The inside of a network, which every engine reads. Share one with base_retain(). */
#ifndef NETWORK_NETWORK_H
#define NETWORK_NETWORK_H

#include "base/names.h"
#include "network/logic.h"
#include "network/stored.h"

#include <asyncbool/start.h>
#include <float.h>

enum {
    AB_MAX_LEVEL = 255,
    AB_MAX_VARIABLES = 1 << 22
};

/* Whether a number may be a weight or a rate: their products, sums and inverses must all fit. */
static inline bool
ab_is_factor(double number)
{
    return number >= 1e-100 && number <= 1e100;
}

/* Whether a model's rate means "at once": see network/instant.c. */
static inline bool
ab_is_instant(double rate)
{
    return rate >= 1e100 && rate <= DBL_MAX;
}

/* A rate that depends on the state is a list of these: the first that holds counts. */
struct ab_rate_case {
    ab_literal when; /* AB_TRUE in a list's last case */
    double rate;     /* never 0, since there the rule forbids the flip */
};

struct ab_rate {
    uint32_t first, count; /* in the network's `rate_cases`; no cases mean a rate of 1 */
};

struct ab_variable {
    /*
     * An input's rule is its own variable's gate. A fixed variable's rule is its constant, and
     * no rule or rate reads a fixed variable.
     */
    ab_literal rule;
    int fixed; /* 0, 1, or -1 if it is free */

    /*
     * 0 for a Boolean variable. A multi-level one becomes consecutive variables that mean "at
     * least level k", with k here. A state is admissible if each with k > 1 is on only when the
     * one before it is. Rules never lead out of the admissible states, and fixing sets all the
     * variables of a multi-level one together.
     */
    uint32_t threshold;

    struct ab_rate rates[2]; /* of leaving the value 0, and of leaving the value 1 */

    /* Where the variable's level tends to `threshold` or more. For a Boolean one, the rule. */
    ab_literal target;

    /*
     * The priority class of leaving each value: from 1, or 0 for after all classes. It is 0 once
     * the rules have taken the classes in, and only the network as given has them.
     */
    uint32_t classes[2];

    /* A range of levels leaves it one value to tend to, `bound`, and it starts at that. */
    bool confined, bound;
};

/* A variable as the model's author sees it: a Boolean one, or all those of a multi-level one. */
struct ab_species {
    uint32_t first, max_level; /* it has `max_level` variables, from `first` on */
    uint32_t display;          /* in the network's `display_names`, or BASE_NO_NAME */
    char *label;               /* NULL unless its display name is ambiguous */
};

/* A regulator that a file lists or mentions, whether or not it has an effect. May repeat. */
struct ab_mention {
    uint32_t source, target; /* species */
    int sign;                /* as the file declares it: 1, -1, or 0 if it does not */
};

enum ab_extra {
    AB_EXTRA_NAME = 1,
    AB_EXTRA_NOTES = 2,
    AB_EXTRA_ANNOTATIONS = 4,
    AB_EXTRA_LAYOUT = 8, /* more of a drawing than the positions */
    AB_EXTRA_ALL = 15
};

struct ab_position {
    double x, y;
    bool known;
};

/* What a file says beside its rules. No analysis reads it. */
struct ab_metadata {
    char *document; /* its XML without the rules, in its own encoding; or NULL */
    size_t length;
    unsigned extras;               /* those that the document has */
    struct ab_position *positions; /* for each species; NULL if none has one */
    char *simulations;             /* GINsim's XML of them, if it has priority classes; or NULL */
};

struct ab_network {
    uint32_t variable_count;
    struct base_names names;
    struct ab_variable *variables;
    struct ab_logic logic;

    struct ab_rate_case *rate_cases;
    size_t rate_case_count;

    /*
     * If some flips go before others (network/restrain.c), the three arrays above describe the
     * process that results, and these keep the model as it was given. Otherwise they are empty.
     */
    struct {
        struct ab_variable *variables;
        struct ab_logic logic;
        struct ab_rate_case *rate_cases; /* NULL unless some rates mean "at once" */
    } given;
    ab_literal instant; /* where a flip happens at once */

    double tick;              /* the time that every flip takes; 0 in continuous time */
    ab_start *declared_start; /* NULL unless the file has start values */
    bool *declared_outputs;   /* for each species; NULL unless the file names its outputs */
    double max_time;          /* at which the file's own runs end; or 0 */
    struct ab_stored stored;

    struct base_names species_names; /* without levels, `names` is this same table */
    struct base_names display_names;
    struct ab_species *species;
    uint32_t *species_of; /* for each variable */
    struct ab_mention *mentions;
    size_t mention_count;
    struct ab_metadata metadata;
    uint64_t identity; /* a hash of the variables, by which a start knows its network */

    /* A fixed network owns its variables, logic and rates, and borrows the rest from this one. */
    ab_network *origin;

    /* So does one with edited rules, from this one. It is the origin of those fixed from it. */
    ab_network *unedited;
};

/* For a network that is still being read. An unknown position changes nothing. */
ab_status ab_network_place(ab_context *ctx, ab_network *network, uint32_t species,
                           struct ab_position position);

/* Variables `first` to `first + count - 1`, whose level is the number of them that are on. */
struct ab_span {
    uint32_t first, count;
};

/* Whether it keeps its level. An input that is held to a range still does, within that. */
bool ab_species_is_input(const ab_network *network, const struct ab_species *species);

/* Whether neither fixing nor a range rules a level out. */
bool ab_species_may_take(const ab_network *network, const struct ab_species *species,
                         uint32_t level);

/* The value at which a variable is fixed or confined; otherwise -1. */
static inline int
ab_held_value(const struct ab_variable *variable)
{
    return variable->fixed < 0 && variable->confined ? variable->bound : variable->fixed;
}

/* Looks up a variable's name, a multi-level one's, or a display name. */
ab_status ab_network_span(ab_context *ctx, const ab_network *network, const char *name,
                          size_t length, struct ab_span *out);

/*
 * Parses a condition such as "Casp3 & !NFkB | p53 >= 2" into `circuit`, which may be empty or
 * start from the network's logic. A fixed variable reads as its value.
 */
ab_status ab_network_parse_condition(const ab_network *network, const char *text,
                                     struct ab_circuit *circuit, ab_literal *out);

/*
 * Gives a network without logic those gates of `from` that its rules and rates use. It reads
 * variable v as variable `numbers[v]`; or, if that is NULL, each fixed variable as its value.
 */
ab_status ab_network_adopt_logic(ab_context *ctx, ab_network *network, const struct ab_logic *from,
                                 const uint32_t *numbers);

/* Makes flips wait for those that go first, in a network that is otherwise finished. */
ab_status ab_network_order_flips(ab_context *ctx, ab_network *network);

/*
 * The network with its rules and rates as they were given, to show or to write. It may lie in
 * `view`, so it must not be retained.
 */
const ab_network *ab_network_as_given(const ab_network *network, ab_network *view);

/*
 * The same view of the process: an ordinary network with the same transitions. Fixing a variable in
 * it only sets a value in the rules, and releases no flip that waited for that variable.
 */
const ab_network *ab_network_as_process(const ab_network *network, ab_network *view);

/*
 * Whether some flips wait for others: those of an earlier priority class, or those that happen at
 * once. Fixing one variable may then change what any other does.
 */
static inline bool
ab_orders_flips(const ab_network *network)
{
    return network->given.variables != NULL;
}

/* Whether any rate means "at once", or one of the `rate_cases` does. */
static inline bool
ab_has_instant_rates(const ab_network *network)
{
    return network->given.rate_cases != NULL;
}

/* No network has both. */
static inline bool
ab_has_priorities(const ab_network *network)
{
    return ab_orders_flips(network) && !ab_has_instant_rates(network);
}

/* The rules that say who regulates whom in a region: waiting for a class is no regulation. */
static inline const ab_network *
ab_network_without_priorities(const ab_network *network, ab_network *view)
{
    return ab_has_priorities(network) ? ab_network_as_given(network, view) : network;
}

static inline bool
ab_case_is_instant(const ab_network *network, size_t rate_case)
{
    return ab_has_instant_rates(network) &&
           ab_is_instant(network->given.rate_cases[rate_case].rate);
}

/* When flip number `count` happens in discrete time: a hair early, so that 0.3 is 3 ticks of 0.1.
 */
static inline double
ab_tick_time(const ab_network *network, double count)
{
    return count * network->tick * (1 - 1e-12);
}

/*
 * ab_network_fix() from a pattern, which gives all of a multi-level variable or none. NULL fixes
 * nothing, and so makes a network of a view.
 */
ab_status ab_network_fix_pattern(ab_context *ctx, const ab_network *network, const char *pattern,
                                 ab_network **out);

/* The process in which nothing flips where `stop` holds. `circuit` extends the network's logic. */
ab_status ab_network_stop(const ab_network *network, struct ab_circuit *circuit, ab_literal stop,
                          ab_network **out);

/* The variables that each rule mentions, ascending: those of v begin at variables[first[v]]. */
struct ab_regulators {
    size_t *first; /* one more entry than there are variables */
    uint32_t *variables;
};

ab_status ab_regulators_find(ab_context *ctx, const ab_network *network, struct ab_regulators *out);
void ab_regulators_clear(struct ab_regulators *regulators);

static inline bool
ab_network_can_change(const ab_network *network, uint32_t variable)
{
    return network->variables[variable].fixed < 0 && !ab_network_is_input(network, variable);
}

#endif
