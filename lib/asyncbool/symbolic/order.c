/*
 * The order of the variables in the diagrams. A net is a variable with its regulators, or with its
 * targets, and a diagram is about as wide as 2 to the number of nets that cross a var. The order
 * comes from FORCE (Aloul, Markov and Sakallah), and then from moving one variable at a time.
 */
#include "base/memory.h"
#include "base/random.h"
#include "symbolic/digraph.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOVES_PER_POLL = 256,
    FORCE_ROUNDS = 12,
    WIDEST_NET = 128, /* a wider one crosses most vars in any order */
    FARTHEST_MOVE = 200,

    /* Moves go on while a pass gains more than one part in so many of the cost. */
    QUICK_GAIN_PARTS = 10,
    THOROUGH_GAIN_PARTS = 100
};

struct weighted {
    float key;
    uint32_t vertex;
};

struct line {
    ab_context *ctx;
    uint32_t count;
    uint32_t *first_pin, *pins; /* net v has v's regulators, and net count + v its targets */
    uint32_t *first_net, *nets;
    uint32_t *at, *position;
    int32_t *crossing; /* for the gap before each position, and after the last */
    int32_t *ends;     /* zero between moves */
    struct weighted *centres;
    uint64_t seed;
};

/* Calls `add` for each pin: once to count them, and once to place them. */
static void
list_pins(struct line *l, const struct ab_digraph *graph,
          void (*add)(struct line *, uint32_t net, uint32_t vertex))
{
    for (uint32_t v = 0; v < l->count; v++) {
        add(l, v, v);
        add(l, l->count + v, v);
        for (uint32_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            if (graph->sources[e] != v) {
                add(l, v, graph->sources[e]);
                add(l, l->count + graph->sources[e], v);
            }
        }
    }
}

static void
count_pin(struct line *l, uint32_t net, uint32_t vertex)
{
    (void)vertex;
    l->first_pin[net]++;
}

static void
place_pin(struct line *l, uint32_t net, uint32_t vertex)
{
    l->pins[--l->first_pin[net]] = vertex;
}

static bool
counts(const struct line *l, uint32_t net)
{
    uint32_t size = l->first_pin[net + 1] - l->first_pin[net];

    return size > 1 && size <= WIDEST_NET;
}

static void
build_nets(struct line *l, const struct ab_digraph *graph)
{
    uint32_t used = 0;

    list_pins(l, graph, count_pin);
    for (uint32_t net = 0; net < 2 * l->count; net++)
        l->first_pin[net + 1] += l->first_pin[net];
    list_pins(l, graph, place_pin);

    /* A vertex lies in the target nets of its regulators, and the other way round. */
    for (uint32_t v = 0; v < l->count; v++) {
        for (uint32_t own = v; own < 2 * l->count; own += l->count) {
            for (uint32_t i = l->first_pin[own]; i < l->first_pin[own + 1]; i++) {
                uint32_t net = l->pins[i] + (own == v ? l->count : 0);
                if (counts(l, net))
                    l->nets[used++] = net;
            }
        }
        l->first_net[v + 1] = used;
    }
}

/* The first and last position of a net's pins other than `except`. */
static inline void
net_span(const struct line *l, uint32_t net, uint32_t except, uint32_t span[2])
{
    span[0] = UINT32_MAX;
    span[1] = 0;
    for (uint32_t i = l->first_pin[net]; i < l->first_pin[net + 1]; i++) {
        bool skipped = l->pins[i] == except;
        span[0] = BASE_MIN(span[0], skipped ? UINT32_MAX : l->position[l->pins[i]]);
        span[1] = BASE_MAX(span[1], skipped ? 0 : l->position[l->pins[i]]);
    }
}

static inline int64_t
gap_cost(int32_t crossing)
{
    return (int64_t)crossing * crossing;
}

/* Fills `position` and `crossing` from `at`, and returns the order's cost. */
static int64_t
measure(struct line *l)
{
    int64_t cost = 0;
    uint32_t span[2];

    for (uint32_t p = 0; p < l->count; p++)
        l->position[l->at[p]] = p;
    memset(l->crossing, 0, (l->count + 1) * sizeof *l->crossing);
    for (uint32_t net = 0; net < 2 * l->count; net++) {
        if (counts(l, net)) {
            net_span(l, net, AB_NO_VERTEX, span);
            l->crossing[span[0] + 1]++;
            l->crossing[span[1] + 1]--;
        }
    }
    for (uint32_t gap = 1; gap <= l->count; gap++)
        cost += gap_cost(l->crossing[gap] += l->crossing[gap - 1]);
    return cost;
}

static int
compare_centres(const void *left, const void *right)
{
    const struct weighted *a = left, *b = right;

    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->vertex < b->vertex ? -1 : 1;
}

/* Moves each vertex to the mean of its nets' centres. */
static void
force(struct line *l)
{
    for (uint32_t v = 0; v < l->count; v++)
        l->centres[v] = (struct weighted){(float)l->position[v], v};
    for (uint32_t net = 0; net < 2 * l->count; net++) {
        uint32_t first = l->first_pin[net], end = l->first_pin[net + 1], sum = 0;
        if (!counts(l, net))
            continue;
        for (uint32_t i = first; i < end; i++)
            sum += l->position[l->pins[i]];
        for (uint32_t i = first; i < end; i++)
            l->centres[l->pins[i]].key += (float)sum / (float)(end - first);
    }
    for (uint32_t v = 0; v < l->count; v++)
        l->centres[v].key /= (float)(l->first_net[v + 1] - l->first_net[v] + 1);
    qsort(l->centres, l->count, sizeof *l->centres, compare_centres);
    for (uint32_t p = 0; p < l->count; p++)
        l->position[l->at[p] = l->centres[p].vertex] = p;
}

/*
 * Slides the vertex at `from` towards `to`, and returns the position on the way that gains most.
 * Passing a net's first other pin makes it cross one more gap, and passing its last does too:
 * `pull` is what a gap gains when the vertex moves from its left to its right.
 */
static inline uint32_t
slide(struct line *l, uint32_t from, uint32_t to, int32_t pull, bool apply, int64_t *best)
{
    uint32_t chosen = from, vertex = l->at[from];
    bool right = to > from;
    int64_t gain = 0;

    for (uint32_t p = from, next; p != to; p = next) {
        next = right ? p + 1 : p - 1;
        uint32_t gap = right ? next : p;
        pull += right ? l->ends[next] : -l->ends[next];
        int32_t crossing = right ? l->crossing[gap + 1] + pull : l->crossing[gap - 1] - pull;

        gain += gap_cost(l->crossing[gap]) - gap_cost(crossing);
        if (gain >= *best) {
            *best = gain;
            chosen = next;
        }
        if (apply) {
            l->crossing[gap] = crossing;
            l->position[l->at[p] = l->at[next]] = p;
            l->position[l->at[next] = vertex] = next;
        }
    }
    return chosen;
}

/* Moves a vertex to its best position, and returns the gain. */
static int64_t
relocate(struct line *l, uint32_t vertex)
{
    uint32_t from = l->position[vertex], first = from, last = from, span[2];
    int32_t pull = 0;
    int64_t gain = 0, again = 0;

    for (uint32_t i = l->first_net[vertex]; i < l->first_net[vertex + 1]; i++) {
        net_span(l, l->nets[i], vertex, span);
        l->ends[span[0]]++;
        l->ends[span[1]]++;
        pull += (span[0] < from) + (span[1] < from) - 1;
        first = BASE_MIN(first, span[0]);
        last = BASE_MAX(last, span[1]);
    }
    uint32_t to = slide(l, from, BASE_MIN(last, from + FARTHEST_MOVE), pull, false, &gain);
    uint32_t left =
        slide(l, from, from - BASE_MIN(from - first, FARTHEST_MOVE), pull, false, &gain);
    slide(l, from, left != from ? left : to, pull, true, &again);
    memset(l->ends + first, 0, (last - first + 1) * sizeof *l->ends);
    return gain;
}

static ab_status
improve(struct line *l, unsigned force_rounds, int64_t *cost)
{
    measure(l);
    for (unsigned round = 0; round < force_rounds; round++) {
        force(l);
        BASE_TRY(base_poll(l->ctx, 0));
    }
    *cost = measure(l);
    int64_t parts = force_rounds > 0 ? THOROUGH_GAIN_PARTS : QUICK_GAIN_PARTS;
    for (int64_t gain = *cost; gain > *cost / parts; *cost -= gain) {
        gain = 0;
        for (uint32_t v = 0; v < l->count; v++) {
            gain += relocate(l, v);
            if (v % MOVES_PER_POLL == MOVES_PER_POLL - 1)
                BASE_TRY(base_poll(l->ctx, 0));
        }
    }
    return AB_OK;
}

static void
shuffle(struct line *l)
{
    for (uint32_t p = 1; p < l->count; p++) {
        uint32_t other = base_random_below(&l->seed, p + 1), vertex = l->at[p];
        l->at[p] = l->at[other];
        l->at[other] = vertex;
    }
}

/* Turns the order over if need be. Saturation starts at the bottom, so it cares. */
static void
orient(struct line *l, const struct ab_digraph *graph, bool upward, uint32_t *order)
{
    int64_t downward = 0;

    for (uint32_t p = 0; p < l->count; p++)
        l->position[l->at[p] = order[p]] = p;
    for (uint32_t v = 0; v < l->count; v++) {
        for (uint32_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            uint32_t source = l->position[graph->sources[e]];
            downward += (source < l->position[v]) - (source > l->position[v]);
        }
    }
    for (uint32_t p = 0; (downward > 0) == upward && p < l->count; p++)
        order[p] = l->at[l->count - 1 - p];
}

/* Leaves in `order` the best of some tries. */
static ab_status
try_orders(struct line *l, const struct ab_digraph *graph, unsigned tries, uint32_t *order)
{
    uint64_t n = graph->count, pins = 2 * (n + graph->first[n]);
    int64_t least = INT64_MAX, cost = 0;

    l->first_pin = BASE_NEW(l->ctx, uint32_t, 2 * n + 1);
    l->pins = BASE_NEW(l->ctx, uint32_t, pins);
    l->first_net = BASE_NEW(l->ctx, uint32_t, n + 1);
    l->nets = BASE_NEW(l->ctx, uint32_t, pins);
    l->crossing = BASE_NEW(l->ctx, int32_t, n + 1);
    l->ends = BASE_NEW(l->ctx, int32_t, n);
    l->centres = BASE_NEW(l->ctx, struct weighted, n);
    if (l->first_pin == NULL || l->pins == NULL || l->first_net == NULL || l->nets == NULL ||
        l->crossing == NULL || l->ends == NULL || l->centres == NULL)
        return AB_ERR_NO_MEMORY;
    build_nets(l, graph);
    memcpy(l->at, order, n * sizeof *order);
    for (unsigned attempt = 0; attempt < tries; attempt++) {
        if (attempt > 0)
            shuffle(l);
        BASE_TRY(improve(l, tries == 1 ? 0 : FORCE_ROUNDS, &cost));
        if (cost < least) {
            least = cost;
            memcpy(order, l->at, n * sizeof *order);
        }
    }
    return AB_OK;
}

ab_status
ab_digraph_order(ab_context *ctx, const struct ab_digraph *graph, struct ab_ordering ordering,
                 uint32_t *order)
{
    struct line l = {.ctx = ctx,
                     .count = graph->count,
                     .at = BASE_NEW(ctx, uint32_t, graph->count),
                     .position = BASE_NEW(ctx, uint32_t, graph->count),
                     .seed = ordering.seed};
    ab_status status = l.at != NULL && l.position != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    if (status == AB_OK && ordering.tries > 0)
        status = try_orders(&l, graph, ordering.tries, order);
    if (status == AB_OK)
        orient(&l, graph, ordering.upward, order);
    base_free(l.at);
    base_free(l.position);
    base_free(l.first_pin);
    base_free(l.pins);
    base_free(l.first_net);
    base_free(l.nets);
    base_free(l.crossing);
    base_free(l.ends);
    base_free(l.centres);
    return status;
}
