/* Where trajectories ended: in attractors or, if they are unfinished, in trap spaces. */
#ifndef SAMPLING_TALLY_H
#define SAMPLING_TALLY_H

#include "network/draw.h"
#include "network/state_set.h"
#include "sampling/interval.h"
#include "symbolic/attractors.h"

struct ab_endpoint {
    uint64_t hits;
    double size;           /* NaN for a trap space */
    char *digits;          /* of a size from 2^53 */
    ab_attractors *search; /* the one that found the attractor, if that is cyclic */
};

/* A trajectory of the sample, as sampling/retrace.h needs it. */
struct ab_path {
    uint64_t random; /* its stream, before the start is drawn */
    uint64_t steps;
    uint32_t endpoint;
};

struct ab_tally {
    size_t words;
    /* For each endpoint, its cube (subspace/cubes.h) and a word that tells equal cubes apart. */
    struct ab_state_set cubes;
    struct ab_endpoint *endpoints;
    uint64_t *members; /* a state of each attractor */
    size_t endpoint_capacity, member_capacity;
    uint64_t *key, *spare_cube; /* scratch space */

    uint64_t trajectories, unfinished;
    double flips;            /* that were simulated */
    struct ab_moments steps; /* of each timed trajectory: to its attractor, or so far */

    /*
     * Lower it from infinity to save time. Later trajectories may then stop anywhere in their
     * attractor, and one whose inputs are among the `deciding` ones is not simulated at all.
     */
    double most_timed;
    uint64_t *input_mask;
    struct ab_state_set deciding; /* the spare word is the only endpoint that they lead to */

    bool keeps_paths; /* set it to have them */
    struct ab_path *paths;
    size_t path_count, path_capacity;
};

/* Clear it even after a failure. */
ab_status ab_tally_init(ab_context *ctx, const ab_network *network, struct ab_tally *tally);
void ab_tally_clear(struct ab_tally *tally);

/* Adds all the attractors of a search to an empty tally. */
ab_status ab_tally_list(ab_context *ctx, struct ab_tally *tally, const ab_attractors *attractors);

/*
 * Finds or adds an attractor. `cube` holds the state that ab_cursor_identify() gives, and the
 * flags of its pattern. A fixed point needs no cursor.
 */
ab_status ab_tally_attractor(ab_context *ctx, struct ab_tally *tally, const uint64_t *cube,
                             ab_cursor *cursor, uint32_t *number);

/* Finds or adds a trap space. */
ab_status ab_tally_trap(ab_context *ctx, struct ab_tally *tally, const uint64_t *cube,
                        uint32_t *number);

/* The inputs of a state, in the tally's `key`. */
static inline const uint64_t *
ab_tally_inputs(const struct ab_tally *tally, const uint64_t *state)
{
    for (size_t w = 0; w < tally->words; w++)
        tally->key[w] = state[w] & tally->input_mask[w];
    return tally->key;
}

/* Notes that an attractor is the only one with its inputs. */
ab_status ab_tally_decide(ab_context *ctx, struct ab_tally *tally, uint32_t endpoint);

/* Flags the inputs, in a state that was all 0. */
static inline void
ab_flag_inputs(const ab_network *network, uint64_t *flags)
{
    for (uint32_t v = 0; v < network->variable_count; v++)
        if (ab_network_is_input(network, v))
            ab_state_flip(flags, v);
}

static inline bool
ab_endpoint_is_trap(const struct ab_endpoint *endpoint)
{
    return !(endpoint->size > 0);
}

/* After ab_cursor_identify(): writes the cube that ab_tally_attractor() takes. */
void ab_cursor_cube(const ab_cursor *cursor, size_t words, uint64_t *cube);

#endif
