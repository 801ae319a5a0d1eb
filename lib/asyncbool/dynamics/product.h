/*
 * One step of the state chain, as a product over a run of nodes that no edge leaves or enters:
 *
 *     out(x) = own(x) in(x) + scale(x) * sum over the neighbours y of rate in(y)
 *
 * Neighbours are predecessors going forward, and successors going backward.
 *
 * Nodes come in tiles of 64. In a graph of all states, the neighbours of a tile along one bit are
 * again a tile, and one word (a plane) says which of them count. So a step is masked vector
 * additions with no index to load, and it skips the tiles that hold nothing.
 */
#ifndef DYNAMICS_PRODUCT_H
#define DYNAMICS_PRODUCT_H

#include "base/simd.h"
#include "graph/sweep.h"
#include "markov/chain.h"
#include "markov/sum.h"
#include "markov/tile.h"

#include <stdalign.h>

enum {
    /* Threads take whole pieces, and sums go piece by piece, so the thread count changes none. */
    AB_PIECE_BITS = 2 * AB_TILE_BITS,
    AB_PIECE_TILES = AB_TILE
};

enum ab_product_kind {
    AB_PRODUCT_BACKWARD, /* one flip, on expected values */
    AB_PRODUCT_FORWARD,  /* one flip, on probabilities times `scale` */
    AB_PRODUCT_UNIFORM   /* one tick of a clock that runs at `pace`, on probabilities */
};

/* Not negative, and padded with zeros to whole tiles. */
struct ab_tiles {
    double *values;
    double *masses; /* the sum of each tile */
};

struct ab_product {
    alignas(64) double low_rates[AB_TILE_BITS][AB_TILE]; /* `rates`, for each node of a tile */
    uint32_t count, tile_count, piece_count;
    unsigned bits;
    double *own, *scale; /* `scale` is NULL if it is 1 */
    double pace;

    /*
     * For AB_PRODUCT_UNIFORM, if some nodes are left in one step whatever their rates: those that
     * take no time, or in discrete time all but fixed points. It is 0 for the other nodes. A step
     * moves all that such a node holds, if that was first multiplied by this.
     */
    double *release;

    /* For a run of 2^bits nodes. Rates go by the node that gets the sum. */
    uint64_t *planes;              /* `bits` for each tile; NULL for a list, or less than a tile */
    uint32_t *used;                /* by tile: which of its planes are not 0 */
    double rates[AB_NODE_BITS][2]; /* by the node's bit */
    double *varying[AB_NODE_BITS]; /* by node, where a rate depends on the state */

    /* Otherwise, compressed rows. */
    uint64_t *first;
    uint32_t *columns;
    double *entries;

    struct ab_tiles now, next;
};

/* For the `count` nodes from `first` on: some whole blocks. */
ab_status ab_product_new(ab_context *ctx, const ab_chain *chain, enum ab_product_kind kind,
                         uint32_t first, uint32_t count, struct ab_product **out);
void ab_product_free(struct ab_product *product);

/* Bounds the error of one step, relative to the sum (forward) or the greatest of the values. */
static inline double
ab_product_rounding(const ab_chain *chain)
{
    return AB_ROUNDOFF * (2 * chain->max_degree + 8);
}

/* Sets `now` from a value for each node. */
void ab_product_load(struct ab_product *product, const double *values);

/* The bytes that a product keeps for each node, roughly. */
double ab_product_node_bytes(const ab_chain *chain);

/* Runs a task on every piece, with the threads that the size repays. */
typedef void ab_piece_task(const ab_context *ctx, void *job, uint32_t piece);
ab_status ab_each_piece(ab_context *ctx, const struct ab_product *product, ab_piece_task *task,
                        void *job);

/* Makes `next` the present. */
static inline void
ab_product_swap(struct ab_product *product)
{
    struct ab_tiles before = product->now;

    product->now = product->next;
    product->next = before;
}

/*
 * Multiplies a piece of `now` by `release`, and returns the mass that this sets going. Unless
 * `held` is NULL, the rest moves from `now` to there, and so sits the step out.
 */
double ab_product_release(const struct ab_product *product, uint32_t piece, double *held);

/* Writes one piece of `next`. Tiles of at most `negligible` become 0; returns their sum. */
typedef double ab_multiply_fn(const struct ab_product *product, uint32_t piece, double negligible);
BASE_SIMD_DECLARE(ab_multiply_fn, ab_multiply);

/* The summed difference between `now` and `next` in a piece. */
typedef double ab_distance_fn(const struct ab_product *product, uint32_t piece);
BASE_SIMD_DECLARE(ab_distance_fn, ab_distance);

/*
 * Sums a piece of `tiles`: all of it, then for each of its AB_PIECE_BITS bits the nodes that
 * have it, then the nodes in each of `count` sets. `sets` has `count` planes for each tile.
 */
typedef void ab_observe_fn(const struct ab_product *product, struct ab_tiles tiles, uint32_t piece,
                           const uint64_t *sets, size_t count, double *sums);
BASE_SIMD_DECLARE(ab_observe_fn, ab_observe);

/* Bit i of planes[b] becomes bit b of words[i], for a tile of words and each b below `count`. */
typedef void ab_slice_fn(const uint32_t *words, unsigned count, uint64_t *planes);
BASE_SIMD_DECLARE(ab_slice_fn, ab_slice_tile);

#endif
