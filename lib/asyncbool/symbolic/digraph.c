#include "symbolic/digraph.h"

#include "base/memory.h"
#include "symbolic/dd.h"

enum {
    VISITS_PER_STEP = 2 /* vertices and edges that take as long as a step of the diagrams */
};

void
ab_digraph_clear(struct ab_digraph *graph)
{
    base_free(graph->first);
    base_free(graph->sources);
    base_free(graph->signs);
    *graph = (struct ab_digraph){0};
}

ab_status
ab_components_new(ab_context *ctx, uint32_t size, struct ab_components *components)
{
    components->count = 0;
    components->of = BASE_NEW(ctx, uint32_t, size);
    components->finished = BASE_NEW(ctx, uint32_t, size);
    components->low = BASE_NEW(ctx, uint32_t, size);
    components->next_edge = BASE_NEW(ctx, uint32_t, size);
    components->path = BASE_NEW(ctx, uint32_t, size);
    components->open = BASE_NEW(ctx, uint32_t, size);
    if (components->of == NULL || components->finished == NULL || components->low == NULL ||
        components->next_edge == NULL || components->path == NULL || components->open == NULL)
        return AB_ERR_NO_MEMORY;
    return AB_OK;
}

void
ab_components_clear(struct ab_components *components)
{
    base_free(components->of);
    base_free(components->finished);
    base_free(components->low);
    base_free(components->next_edge);
    base_free(components->path);
    base_free(components->open);
}

/* `low` is a height in the stack of open vertices: 0 before the visit, the highest after it. */
static void
search_from(const struct ab_digraph *graph, uint32_t root, struct ab_components *c,
            uint32_t *finished)
{
    uint32_t depth = 0, open = 0;

    c->path[depth++] = root;
    while (depth > 0) {
        uint32_t v = c->path[depth - 1];

        if (c->low[v] == 0) {
            c->open[open++] = v;
            c->low[v] = open;
            c->next_edge[v] = graph->first[v];
        }
        if (c->next_edge[v] < graph->first[v + 1]) {
            uint32_t u = graph->sources[c->next_edge[v]];
            if (c->low[u] == 0) {
                c->path[depth++] = u;
            } else {
                c->low[v] = BASE_MIN(c->low[v], c->low[u]);
                c->next_edge[v]++;
            }
            continue;
        }
        depth--;
        c->finished[(*finished)++] = v;
        if (c->open[c->low[v] - 1] != v)
            continue;
        while (c->low[v] != UINT32_MAX) {
            c->of[c->open[--open]] = c->count;
            c->low[c->open[open]] = UINT32_MAX;
        }
        c->count++;
    }
}

void
ab_components_find(const struct ab_digraph *graph, const bool *removed,
                   struct ab_components *components)
{
    uint32_t finished = 0;

    components->count = 0;
    for (uint32_t v = 0; v < graph->count; v++) {
        components->of[v] = AB_NO_VERTEX;
        components->low[v] = removed != NULL && removed[v] ? UINT32_MAX : 0;
    }
    for (uint32_t v = 0; v < graph->count; v++) {
        if (components->low[v] == 0)
            search_from(graph, v, components, &finished);
    }
}

struct loop_search {
    const struct ab_digraph *graph;
    struct ab_components components;
    struct vertex {
        uint32_t side, in_degree, out_degree;
    } * vertices;
    uint32_t *queue;
};

/*
 * A component has no negative loop exactly if it has two sides with only its inhibitions between
 * them. Returns AB_NO_VERTEX if so, and otherwise the vertex that lies on most paths.
 */
static uint32_t
check_component(struct loop_search *s, uint32_t root)
{
    const struct ab_digraph *graph = s->graph;
    uint32_t count = 0, best = root;
    bool negative = false;

    s->vertices[root].side = 1;
    s->queue[count++] = root;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t v = s->queue[i];
        for (uint32_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            uint32_t u = graph->sources[e];
            uint32_t side =
                graph->signs[e] == AB_DD_RAISES ? s->vertices[v].side : 3 - s->vertices[v].side;

            if (s->components.of[u] != s->components.of[v])
                continue;
            if (u == v && (graph->signs[e] & AB_DD_LOWERS))
                return v;
            if (s->vertices[u].side == 0) {
                s->vertices[u].side = side;
                s->queue[count++] = u;
            }
            negative |=
                s->vertices[u].side != side || graph->signs[e] == (AB_DD_RAISES | AB_DD_LOWERS);
            s->vertices[v].in_degree += u != v;
            s->vertices[u].out_degree += u != v;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t v = s->queue[i];
        if ((uint64_t)s->vertices[v].in_degree * s->vertices[v].out_degree >
            (uint64_t)s->vertices[best].in_degree * s->vertices[best].out_degree)
            best = v;
    }
    return negative ? best : AB_NO_VERTEX;
}

/* A good vertex to cut next, or AB_NO_VERTEX if no negative loop is left. */
static uint32_t
find_negative_loop(struct loop_search *s, const bool *cut)
{
    uint32_t found = AB_NO_VERTEX;

    ab_components_find(s->graph, cut, &s->components);
    for (uint32_t v = 0; v < s->graph->count; v++)
        s->vertices[v] = (struct vertex){0};
    for (uint32_t v = 0; v < s->graph->count && found == AB_NO_VERTEX; v++) {
        if (!cut[v] && s->vertices[v].side == 0)
            found = check_component(s, v);
    }
    return found;
}

/* There is a search for each cut, so in a large module they can outweigh all the diagrams' work. */
static ab_status
charge_search(struct ab_dd *dd, const struct ab_digraph *graph)
{
    dd->steps += ((uint64_t)graph->count + graph->first[graph->count]) / VISITS_PER_STEP;
    ab_dd_poll(dd);
    return dd->status;
}

ab_status
ab_digraph_cut_negative_loops(struct ab_dd *dd, const struct ab_digraph *graph, bool *cut)
{
    ab_context *ctx = dd->ctx;
    size_t n = graph->count, count = 0;
    uint32_t *chosen = BASE_NEW(ctx, uint32_t, n);
    struct loop_search s = {.graph = graph,
                            .vertices = BASE_NEW(ctx, struct vertex, n),
                            .queue = BASE_NEW(ctx, uint32_t, n)};
    ab_status status = AB_ERR_NO_MEMORY;

    if (chosen != NULL && s.vertices != NULL && s.queue != NULL)
        status = ab_components_new(ctx, graph->count, &s.components);

    for (uint32_t v; status == AB_OK && (v = find_negative_loop(&s, cut)) != AB_NO_VERTEX;) {
        cut[chosen[count++] = v] = true;
        status = charge_search(dd, graph);
    }
    /* Later cuts may have made an earlier one needless. */
    for (size_t i = count; status == AB_OK && i-- > 1;) {
        cut[chosen[i - 1]] = false;
        cut[chosen[i - 1]] = find_negative_loop(&s, cut) != AB_NO_VERTEX;
        status = charge_search(dd, graph);
    }
    ab_components_clear(&s.components);
    base_free(s.vertices);
    base_free(s.queue);
    base_free(chosen);
    return status;
}
