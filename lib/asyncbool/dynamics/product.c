#include "dynamics/product.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

enum {
    NODE_BYTES = 37 /* that every product needs */
};

/* A clock a little faster than any state keeps a cycle from alternating for ever. */
#define SPARE_PACE 1.02

struct piece_pass {
    const struct ab_product *product;
    ab_piece_task *task;
    void *job;
};

/* Neighbouring pieces read each other, so a thread takes several. */
enum {
    PIECES_PER_TASK = 8
};

static ab_status
run_pieces(ab_context *ctx, void *argument, size_t item, unsigned worker)
{
    const struct piece_pass *pass = argument;
    uint32_t first = (uint32_t)item * PIECES_PER_TASK;

    (void)worker;
    for (uint32_t piece = first;
         piece < BASE_MIN(first + PIECES_PER_TASK, pass->product->piece_count); piece++)
        pass->task(ctx, pass->job, piece);
    return base_poll(ctx, 0);
}

ab_status
ab_each_piece(ab_context *ctx, const struct ab_product *product, ab_piece_task *task, void *job)
{
    struct piece_pass pass = {product, task, job};
    size_t items = (product->piece_count - 1) / PIECES_PER_TASK + 1;
    double cost = product->count * (product->planes != NULL ? 1.6 : 8.0);

    return base_parallel(ctx, base_workers(ctx, items, cost), items, run_pieces, &pass);
}

struct building {
    const ab_chain *chain;
    struct ab_product *product;
    uint32_t first;
    bool forward;
    double factor; /* of every rate */
};

static void
find_outflows(const ab_context *ctx, void *argument, uint32_t piece)
{
    const struct building *job = argument;
    uint32_t first = piece << AB_PIECE_BITS;

    (void)ctx;
    for (uint32_t i = first; i < BASE_MIN(first + (1U << AB_PIECE_BITS), job->product->count); i++)
        job->product->own[i] = ab_chain_outflow(job->chain, job->first + i);
}

/* While `own` holds the outflows. */
static bool
is_released(const struct building *job, uint32_t i)
{
    return ab_chain_tick(job->chain) > 0 ? job->product->own[i] > 0
                                         : ab_chain_is_instant(job->chain, job->first + i);
}

/* Turns the outflows into `own` and `scale`. A fixed point keeps its value. */
static ab_status
set_diagonal(ab_context *ctx, struct building *job)
{
    struct ab_product *product = job->product;
    double *own = product->own, fastest = 0;

    BASE_TRY(ab_each_piece(ctx, product, find_outflows, job));
    if (product->scale != NULL) {
        for (size_t i = 0; i < product->count; i++) {
            product->scale[i] = own[i] > 0 ? 1 / own[i] : 1;
            own[i] = own[i] == 0;
        }
        return AB_OK;
    }
    for (uint32_t i = 0; i < product->count; i++)
        fastest =
            product->release != NULL && is_released(job, i) ? fastest : BASE_MAX(own[i], fastest);
    product->pace = SPARE_PACE * fastest;
    job->factor = fastest > 0 ? 1 / product->pace : 1;
    for (size_t i = 0; i < product->count && product->release == NULL; i++)
        own[i] = 1 - own[i] * job->factor;
    for (uint32_t i = 0; i < product->count && product->release != NULL; i++) {
        bool released = is_released(job, i);
        product->release[i] = released ? 1 / (own[i] * job->factor) : 0;
        own[i] = released ? 0 : 1 - own[i] * job->factor;
    }
    return AB_OK;
}

/* The plane of a tile's own neighbours along a low bit. */
static uint64_t
turn_plane(uint64_t plane, unsigned bit)
{
    static const uint64_t without[AB_TILE_BITS] = {0x5555555555555555, 0x3333333333333333,
                                                   0x0F0F0F0F0F0F0F0F, 0x00FF00FF00FF00FF,
                                                   0x0000FFFF0000FFFF, 0x00000000FFFFFFFF};

    return (plane & without[bit]) << (1U << bit) | (plane >> (1U << bit) & without[bit]);
}

static void
slice_piece(const ab_context *ctx, void *argument, uint32_t piece)
{
    const struct building *job = argument;
    const struct ab_product *product = job->product;
    const uint32_t *flips = job->chain->dag->graph->flips + job->first;

    for (size_t tile = (size_t)piece * AB_PIECE_TILES;
         tile < BASE_MIN((piece + 1) * AB_PIECE_TILES, product->tile_count); tile++) {
        uint64_t *planes = product->planes + tile * product->bits;
        uint32_t words[AB_TILE];

        memcpy(words, flips + tile * AB_TILE, sizeof words);
        for (unsigned bit = AB_TILE_BITS; bit < product->bits && job->forward; bit++) {
            const uint32_t *other = flips + (tile * AB_TILE ^ 1U << bit);
            for (unsigned i = 0; i < AB_TILE; i++)
                words[i] ^= (words[i] ^ other[i]) & 1U << bit;
        }
        BASE_SIMD_PICK(ctx, ab_slice_tile)(words, product->bits, planes);
        for (unsigned bit = 0; bit < product->bits; bit++) {
            if (bit < AB_TILE_BITS && job->forward)
                planes[bit] = turn_plane(planes[bit], bit);
            product->used[tile] |= (uint32_t)(planes[bit] != 0) << bit;
        }
    }
}

static ab_status
set_rates(ab_context *ctx, const struct building *job, unsigned bit)
{
    struct ab_product *product = job->product;
    uint32_t variable = job->chain->dag->graph->layout.variable[bit];
    const struct ab_flip_rate *rate = &job->chain->rates[variable];

    for (int value = 0; value < 2; value++)
        product->rates[bit][value] = job->factor * rate->factor[value ^ job->forward];
    for (unsigned i = 0; i < AB_TILE && bit < AB_TILE_BITS; i++)
        product->low_rates[bit][i] = product->rates[bit][i >> bit & 1];
    if (rate->case_of == NULL)
        return AB_OK;

    if ((product->varying[bit] = BASE_NEW(ctx, double, product->count)) == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t i = 0; i < product->count; i++) {
        uint32_t source = (job->first + i) ^ (uint32_t)job->forward << bit;
        product->varying[bit][i] = job->factor * ab_chain_rate(job->chain, source, variable);
        if ((i + 1) % BASE_POLL_STRIDE == 0)
            BASE_TRY(base_poll(ctx, 0));
    }
    return AB_OK;
}

static ab_status
build_planes(ab_context *ctx, struct building *job)
{
    struct ab_product *product = job->product;

    product->bits = (unsigned)__builtin_ctz(product->count);
    product->planes = BASE_NEW(ctx, uint64_t, (uint64_t)product->tile_count * product->bits);
    product->used = BASE_NEW(ctx, uint32_t, product->tile_count);
    if (product->planes == NULL || product->used == NULL)
        return AB_ERR_NO_MEMORY;
    for (unsigned bit = 0; bit < product->bits; bit++)
        BASE_TRY(set_rates(ctx, job, bit));
    return ab_each_piece(ctx, product, slice_piece, job);
}

/* Counts each row's entries two offsets ahead, or else fills them in and moves the offsets back. */
static ab_status
visit_edges(ab_context *ctx, const struct building *job, bool fill)
{
    const ab_graph *graph = job->chain->dag->graph;
    const struct ab_product *product = job->product;

    for (uint32_t i = 0; i < product->count; i++) {
        for (struct ab_edge edge = ab_edges(graph, job->first + i); ab_next_edge(&edge);) {
            uint32_t target = edge.target - job->first, row = job->forward ? target : i;
            uint64_t at = product->first[row + (fill ? 1 : 2)]++;
            if (!fill)
                continue;
            product->columns[at] = job->forward ? i : target;
            product->entries[at] = job->factor * ab_edge_rate(job->chain, 0, &edge);
        }
        if ((i + 1) % BASE_POLL_STRIDE == 0)
            BASE_TRY(base_poll(ctx, 0));
    }
    return AB_OK;
}

static ab_status
build_rows(ab_context *ctx, const struct building *job)
{
    struct ab_product *product = job->product;
    size_t rows = (size_t)product->tile_count * AB_TILE;

    if ((product->first = BASE_NEW(ctx, uint64_t, rows + 2)) == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(visit_edges(ctx, job, false));
    for (size_t row = 0; row <= rows; row++)
        product->first[row + 1] += product->first[row];
    product->columns = BASE_NEW(ctx, uint32_t, product->first[rows + 1]);
    product->entries = BASE_NEW(ctx, double, product->first[rows + 1]);
    if (product->columns == NULL || product->entries == NULL)
        return AB_ERR_NO_MEMORY;
    return visit_edges(ctx, job, true);
}

static bool
allocate_tiles(ab_context *ctx, struct ab_tiles *tiles, uint64_t count)
{
    tiles->values = BASE_NEW(ctx, double, count *AB_TILE);
    tiles->masses = BASE_NEW(ctx, double, count);
    return tiles->values != NULL && tiles->masses != NULL;
}

static ab_status
build(ab_context *ctx, struct building *job, bool scaled)
{
    struct ab_product *product = job->product;
    uint64_t padded = (uint64_t)product->tile_count * AB_TILE;

    if ((product->own = BASE_NEW(ctx, double, padded)) == NULL ||
        (scaled && (product->scale = BASE_NEW(ctx, double, padded)) == NULL) ||
        !allocate_tiles(ctx, &product->now, product->tile_count) ||
        !allocate_tiles(ctx, &product->next, product->tile_count))
        return AB_ERR_NO_MEMORY;
    if (!scaled && (ab_chain_tick(job->chain) > 0 || job->chain->instant != NULL) &&
        (product->release = BASE_NEW(ctx, double, padded)) == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(set_diagonal(ctx, job));
    if (ab_graph_is_list(job->chain->dag->graph) || product->count < AB_TILE)
        return build_rows(ctx, job);
    return build_planes(ctx, job);
}

ab_status
ab_product_new(ab_context *ctx, const ab_chain *chain, enum ab_product_kind kind, uint32_t first,
               uint32_t count, struct ab_product **out)
{
    struct ab_product *product = *out = BASE_NEW(ctx, struct ab_product, 1);

    if (product == NULL)
        return AB_ERR_NO_MEMORY;
    product->count = count;
    product->tile_count = (count - 1) / AB_TILE + 1;
    product->piece_count = (product->tile_count - 1) / AB_PIECE_TILES + 1;

    struct building job = {chain, product, first, kind != AB_PRODUCT_BACKWARD, 1};
    ab_status status = build(ctx, &job, kind != AB_PRODUCT_UNIFORM);
    if (status != AB_OK) {
        ab_product_free(product);
        *out = NULL;
    }
    return status;
}

void
ab_product_free(struct ab_product *product)
{
    if (product == NULL)
        return;
    const void *arrays[] = {product->own,         product->scale,       product->planes,
                            product->used,        product->first,       product->columns,
                            product->entries,     product->now.values,  product->now.masses,
                            product->next.values, product->next.masses, product->release};
    for (size_t i = 0; i < BASE_LENGTH(arrays); i++)
        base_free(arrays[i]);
    for (unsigned bit = 0; bit < product->bits; bit++)
        base_free(product->varying[bit]);
    base_free(product);
}

void
ab_product_load(struct ab_product *product, const double *values)
{
    memcpy(product->now.values, values, product->count * sizeof *values);
    for (size_t tile = 0; tile < product->tile_count; tile++) {
        double mass = 0;
        for (unsigned i = 0; i < AB_TILE; i++)
            mass += product->now.values[tile * AB_TILE + i];
        product->now.masses[tile] = mass;
    }
}

double
ab_product_release(const struct ab_product *product, uint32_t piece, double *held)
{
    double *values = product->now.values, going = 0;

    for (size_t tile = (size_t)piece * AB_PIECE_TILES;
         tile < BASE_MIN((piece + 1) * AB_PIECE_TILES, product->tile_count); tile++) {
        double mass = 0;

        if (product->now.masses[tile] == 0)
            continue;
        for (size_t i = tile * AB_TILE; i < (tile + 1) * AB_TILE; i++) {
            if (product->release[i] > 0) {
                going += values[i];
                values[i] *= product->release[i];
            } else if (held != NULL) {
                held[i] += values[i];
                values[i] = 0;
            }
            mass += values[i];
        }
        product->now.masses[tile] = mass;
    }
    return going;
}

double
ab_product_node_bytes(const ab_chain *chain)
{
    const ab_graph *graph = chain->dag->graph;
    double bytes = NODE_BYTES + (chain->instant != NULL ? 16 : ab_chain_tick(chain) > 0 ? 8 : 0);

    if (ab_graph_is_list(graph))
        return bytes + 4 + 12.0 * (double)graph->transition_count / graph->node_count;
    for (unsigned bit = 0; bit < graph->layout.block_bits; bit++)
        bytes += chain->rates[graph->layout.variable[bit]].case_of != NULL ? 8 : 0;
    return bytes;
}
