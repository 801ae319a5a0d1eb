/* The inside of a DAG. Share one with base_retain(). */
#ifndef GRAPH_DAG_H
#define GRAPH_DAG_H

#include "graph/graph.h"

#include <asyncbool/dag.h>

/* Flags above the node number in an entry of `order`. */
#define AB_CONTINUES (1U << 31) /* in the same component as the entry before */
#define AB_TERMINAL (1U << 30)  /* in an attractor */

/* A run of entries in `order`. */
struct ab_range {
    uint32_t first, count;
};

struct ab_dag {
    ab_graph *graph;

    /*
     * All the states, component by component in topological order, and then a 0. That is the
     * whole hierarchy in 4 bytes a state: numbers, levels and edges are derived on request.
     */
    uint32_t *order;
    uint32_t component_count, largest_component, level_count;

    size_t attractor_count;
    struct ab_range *attractors;

    /* For graph/sweep.h. Blocks that hold no state are left out; the others are all one size. */
    uint32_t block_count, *block_base;
    uint32_t *first_attractor; /* of each block, and one more */
    uint32_t *fibre_order, *leaving, *entering;
    bool *cyclic; /* whether each block has a component of several states outside its attractors */
};

/* The size of the component whose first entry this is. */
static inline uint32_t
ab_component_size(const uint32_t *entry)
{
    uint32_t size = 1;

    while (entry[size] & AB_CONTINUES)
        size++;
    return size;
}

/* Refuse a caller's number that is out of range. */
ab_status ab_check_attractor(ab_context *ctx, const ab_dag *dag, size_t attractor);
ab_status ab_check_component(ab_context *ctx, const ab_dag *dag, uint32_t component);

/* Numbers for the components. */
struct ab_numbering {
    uint32_t *component; /* of each node; AB_NO_COMPONENT for a hole */
    uint32_t *first;     /* each component's first entry in `order`, and one more */
};

ab_status ab_dag_number(ab_context *ctx, const ab_dag *dag, struct ab_numbering *numbering);
void ab_numbering_clear(struct ab_numbering *numbering);

/* The bytes that ab_graph_build() and ab_dag_build() keep, and `scratch` for each node at work. */
double ab_dag_memory(const ab_context *ctx, const struct ab_layout *layout, double scratch);

#endif
