#include "graph/planes.h"

#include "base/memory.h"

/* The nanoseconds that an instruction or a variable adds to loading a batch. */
#define LOAD_COST 3.0

ab_status
ab_planes_init(ab_context *ctx, const ab_network *network, struct ab_planes *planes)
{
    const struct ab_layout *layout = &planes->layout;
    ab_literal rules[AB_NODE_BITS];

    *planes = (struct ab_planes){.network = network};
    BASE_TRY(ab_layout_choose(ctx, network, &planes->layout));
    planes->batch_count = 1U << (layout->bits - AB_BATCH_BITS);
    planes->node_bit = BASE_NEW(ctx, uint32_t, network->variable_count);
    if (planes->node_bit == NULL)
        return AB_ERR_NO_MEMORY;
    for (unsigned bit = 0; bit < layout->bits; bit++) {
        planes->node_bit[layout->variable[bit]] = 1U << bit;
        rules[bit] = network->variables[layout->variable[bit]].rule;
    }
    BASE_TRY(ab_program_compile(ctx, network, &network->logic, layout->variable, layout->bits,
                                rules, layout->bits, &planes->program));
    planes->load_cost = LOAD_COST * (double)(planes->program.length + layout->bits);
    planes->registers =
        BASE_NEW(ctx, uint32_t, (uint64_t)planes->program.register_count * AB_REGISTER_WORDS);
    return planes->registers != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

void
ab_planes_clear(struct ab_planes *planes)
{
    ab_program_clear(&planes->program);
    base_free(planes->registers);
    base_free(planes->node_bit);
}
