/* Making the map; map.h has the method. */
#include "operational/map.h"

#include "base/memory.h"

struct mapping {
    ab_context *ctx;
    const ab_dag *dag;
    ab_map *map;
    struct ab_regulators regulators;
    ab_literal *reads;         /* each variable, in `circuit` */
    struct ab_circuit circuit; /* the network's logic, and the evidence's */
    uint32_t *first_component; /* of each block */
    uint32_t *levels;          /* of each component */
    uint32_t *attractors;      /* the component of each */
    ab_evidence *reach;        /* a block's worth for each worker */
    uint32_t (*by_level)[2];   /* the bits that are idle, and at work, somewhere at each level */

    struct ab_map_batch batch;
    unsigned batch_size;
    uint32_t *at_work;
};

static ab_status
list_interactions(struct mapping *job)
{
    ab_network view;
    const ab_network *network = ab_network_without_priorities(job->dag->graph->network, &view);
    ab_map *map = job->map;

    BASE_TRY(ab_regulators_find(job->ctx, network, &job->regulators));
    for (uint32_t target = 0; target < network->variable_count; target++)
        for (size_t at = job->regulators.first[target]; at < job->regulators.first[target + 1];
             at++) {
            uint32_t source = job->regulators.variables[at];
            if (ab_network_is_input(network, source))
                continue;
            BASE_TRY(BASE_RESERVE(job->ctx, map->entries, map->capacity, map->count + 1));
            map->entries[map->count++] = (struct ab_map_entry){.source = source, .target = target};
        }
    return AB_OK;
}

/* Where flipping the source changes the target's rule. */
static ab_status
differentiate(struct mapping *job, const struct ab_map_entry *entry, ab_literal *sensitive)
{
    ab_network view;
    const ab_network *network = ab_network_without_priorities(job->dag->graph->network, &view);
    ab_literal source = job->reads[entry->source], rules[2];

    for (unsigned value = 0; value < 2; value++) {
        rules[value] = network->variables[entry->target].rule;
        job->reads[entry->source] = value ? AB_TRUE : AB_FALSE;
        BASE_TRY(ab_circuit_import(&job->circuit, &network->logic, job->reads, &rules[value], 1));
    }
    job->reads[entry->source] = source;
    *sensitive = ab_xor(&job->circuit, rules[0], rules[1]);
    return base_poll(job->ctx, 0);
}

static ab_status
find_own_evidence(struct mapping *job)
{
    const ab_graph *graph = job->dag->graph;
    struct ab_circuit *circuit = &job->circuit;
    ab_literal literals[AB_EVIDENCE_KINDS][AB_MAP_BATCH], sensitive;

    ab_circuit_clear(circuit);
    BASE_TRY(ab_circuit_init(job->ctx, circuit, &graph->network->logic));
    for (uint32_t v = 0; v < graph->network->variable_count; v++)
        job->reads[v] = ab_read_variable(circuit, v);
    for (unsigned i = 0; i < job->batch_size; i++) {
        const struct ab_map_entry *entry = &job->batch.entries[i];
        ab_literal on = job->reads[entry->source];
        ab_literal flips = ab_xor(circuit, on, graph->network->variables[entry->source].rule);
        BASE_TRY(differentiate(job, entry, &sensitive));
        literals[AB_SENSITIVE_OFF][i] = ab_and(circuit, sensitive, ab_not(on));
        literals[AB_SENSITIVE_ON][i] = ab_and(circuit, sensitive, on);
        literals[AB_SENSITIVE_FLIP][i] = ab_and(circuit, sensitive, flips);
    }
    BASE_TRY(circuit->status);
    for (unsigned kind = 0; kind < AB_EVIDENCE_KINDS; kind++)
        BASE_TRY(ab_graph_evaluate(job->ctx, graph, &circuit->logic, literals[kind],
                                   job->batch_size, job->batch.own[kind]));
    return AB_OK;
}

static ab_evidence *
reach_of(const struct mapping *job, const struct ab_block *block)
{
    return job->reach + (size_t)block->worker * block->node_count;
}

static ab_status
spread_slab(ab_context *ctx, void *argument, const struct ab_slab *slab, unsigned worker)
{
    const struct mapping *job = argument;

    (void)worker;
    return BASE_SIMD_PICK(ctx, ab_map_spread)(ctx, &job->batch, slab, reach_of(job, slab->block));
}

static ab_status
map_block(ab_context *ctx, void *argument, const struct ab_block *block)
{
    const struct mapping *job = argument;
    ab_evidence *reach = reach_of(job, block);
    uint32_t *at_work = job->at_work + job->first_component[block->number];

    BASE_TRY(ab_each_slab(ctx, block, AB_BACKWARD, spread_slab, argument));
    for (int pass = 0; pass < 2; pass++) {
        uint32_t count = 0, doubts = 0;
        for (uint32_t at = 0; at < block->state_count; at++) {
            ab_evidence reached = reach[block->order[at] & block->node_mask];
            count += !(block->order[at] & AB_CONTINUES);
            at_work[count - 1] = reached[AB_SENSITIVE_FLIP];
            doubts |= ab_in_doubt(reached);
            if ((at + 1) % BASE_POLL_STRIDE == 0)
                BASE_TRY(base_poll(ctx, 0));
        }
        if (pass == 1 || doubts == 0)
            break;
        BASE_TRY(ab_map_settle(ctx, &job->batch, block, doubts, reach));
    }
    return AB_OK;
}

/* Counting bytes by value costs 4 increments for a word, not 32. */
static ab_status
count_figures(const struct mapping *job, struct ab_map_entry *entries)
{
    const ab_dag *dag = job->dag;
    uint32_t bytes[4][256] = {{0}};

    for (uint32_t level = 0; level <= dag->level_count; level++)
        job->by_level[level][0] = job->by_level[level][1] = 0;
    for (uint32_t component = 0; component < dag->component_count; component++) {
        uint32_t word = job->at_work[component];
        job->by_level[job->levels[component]][0] |= ~word;
        job->by_level[job->levels[component]][1] |= word;
        for (unsigned i = 0; i < 4; i++)
            bytes[i][word >> 8 * i & 255]++;
        BASE_TRY(base_poll_loop(job->ctx, component));
    }
    for (unsigned bit = 0; bit < job->batch_size; bit++) {
        uint64_t *figures = entries[bit].figures;
        for (unsigned byte = 0; byte < 256; byte++)
            figures[AB_INTERACTION_COMPONENTS] += byte >> bit % 8 & 1 ? bytes[bit / 8][byte] : 0;
        for (size_t i = 0; i < dag->attractor_count; i++)
            figures[AB_INTERACTION_ATTRACTORS] += job->at_work[job->attractors[i]] >> bit & 1;
        for (uint32_t level = 1; level <= dag->level_count; level++) {
            if (job->by_level[level][1] >> bit & 1)
                figures[AB_INTERACTION_LAST_LEVEL] = level;
            if (figures[AB_INTERACTION_FIRST_IDLE_LEVEL] == 0 &&
                (job->by_level[level][0] >> bit & 1))
                figures[AB_INTERACTION_FIRST_IDLE_LEVEL] = level;
        }
    }
    return AB_OK;
}

static void
number_blocks(const struct mapping *job)
{
    uint32_t count = 0;

    for (uint32_t number = 0; number < job->dag->block_count; number++) {
        struct ab_block block = ab_dag_block(job->dag, number);
        job->first_component[number] = count;
        for (uint32_t at = 0; at < block.state_count; at++)
            count += !(block.order[at] & AB_CONTINUES);
    }
}

static ab_status
allocate(struct mapping *job)
{
    ab_context *ctx = job->ctx;
    const ab_dag *dag = job->dag;
    uint64_t nodes = dag->graph->node_count;
    uint64_t scratch = (uint64_t)ab_block_workers(ctx, dag->block_count, dag->graph->node_count) *
                       ab_dag_block(dag, 0).node_count;
    uint64_t words = (job->map->count + AB_MAP_BATCH - 1) / AB_MAP_BATCH * dag->component_count;

    BASE_TRY(base_check_memory(ctx,
                               4.0 * (double)((AB_EVIDENCE_KINDS + 1) * nodes + 4 * scratch +
                                              words + 2 * (uint64_t)dag->component_count),
                               "the operational map", "fix some variables, or raise the limit"));
    job->map->at_work = BASE_NEW(ctx, uint32_t, words);
    job->reads = BASE_NEW(ctx, ab_literal, dag->graph->network->variable_count);
    job->first_component = BASE_NEW(ctx, uint32_t, dag->block_count);
    job->levels = BASE_NEW(ctx, uint32_t, dag->component_count);
    job->attractors = BASE_NEW(ctx, uint32_t, dag->attractor_count);
    job->reach = BASE_NEW(ctx, ab_evidence, scratch);
    job->by_level = base_alloc(ctx, dag->level_count + 1, sizeof *job->by_level);
    job->batch.own[0] = BASE_NEW(ctx, uint32_t, AB_EVIDENCE_KINDS * nodes);
    if (!job->map->at_work || !job->reads || !job->first_component || !job->levels ||
        !job->attractors || !job->reach || !job->by_level || !job->batch.own[0])
        return AB_ERR_NO_MEMORY;
    for (unsigned kind = 1; kind < AB_EVIDENCE_KINDS; kind++)
        job->batch.own[kind] = job->batch.own[kind - 1] + nodes;
    return AB_OK;
}

static ab_status
make_map(struct mapping *job)
{
    const ab_dag *dag = job->dag;
    ab_map *map = job->map;

    map->dag = base_retain(dag);
    BASE_TRY(list_interactions(job));
    BASE_TRY(allocate(job));
    BASE_TRY(ab_dag_levels(job->ctx, dag, job->levels));
    BASE_TRY(ab_dag_attractor_components(job->ctx, dag, job->attractors));
    number_blocks(job);
    job->batch.regulators = &job->regulators;
    for (size_t first = 0; first < map->count; first += AB_MAP_BATCH) {
        job->batch.entries = map->entries + first;
        job->batch_size = (unsigned)BASE_MIN(map->count - first, AB_MAP_BATCH);
        job->at_work = map->at_work + first / AB_MAP_BATCH * dag->component_count;
        BASE_TRY(find_own_evidence(job));
        base_stage(job->ctx, "mapping interactions", dag->graph->state_count);
        BASE_TRY(ab_each_block(job->ctx, dag, map_block, job));
        BASE_TRY(count_figures(job, map->entries + first));
    }
    return AB_OK;
}

ab_status
ab_map_build(ab_context *ctx, const ab_dag *dag, ab_map **out)
{
    BASE_ENTER(ctx, out, dag != NULL);
    struct mapping job = {.ctx = ctx, .dag = dag, .map = BASE_NEW(ctx, ab_map, 1)};
    ab_status status = job.map != NULL ? make_map(&job) : AB_ERR_NO_MEMORY;

    ab_regulators_clear(&job.regulators);
    ab_circuit_clear(&job.circuit);
    base_free(job.reads);
    base_free(job.first_component);
    base_free(job.levels);
    base_free(job.attractors);
    base_free(job.reach);
    base_free(job.by_level);
    base_free(job.batch.own[0]);
    if (status == AB_OK)
        *out = job.map;
    else
        ab_map_free(job.map);
    return status;
}
