#include "graph/batch.h"

#include "base/memory.h"
#include "network/draw.h"

/* Input v of the program is variable v. */
static ab_status
compile(ab_context *ctx, const ab_network *network, const struct ab_logic *logic,
        const ab_literal *literals, uint32_t count, struct ab_program *program)
{
    uint32_t n = network->variable_count, *inputs = BASE_NEW(ctx, uint32_t, n);
    ab_literal *rules = BASE_NEW(ctx, ab_literal, n);
    ab_status status = AB_ERR_NO_MEMORY;

    if (inputs != NULL && rules != NULL) {
        for (uint32_t v = 0; v < n; v++) {
            inputs[v] = v;
            rules[v] = network->variables[v].rule;
        }
        status =
            ab_program_compile(ctx, network, logic, inputs, n, literals != NULL ? literals : rules,
                               literals != NULL ? count : n, program);
    }
    base_free(inputs);
    base_free(rules);
    return status;
}

ab_status
ab_batch_init(ab_context *ctx, const ab_network *network, const struct ab_logic *logic,
              const ab_literal *literals, uint32_t count, struct ab_batch *batch)
{
    *batch = (struct ab_batch){.run = BASE_SIMD_PICK(ctx, ab_batch_run),
                               .state_words = ab_state_words(network)};
    BASE_TRY(compile(ctx, network, logic, literals, count, &batch->program));
    batch->result_words = BASE_MAX(((size_t)batch->program.output_count + 63) / 64, 1);
    batch->registers =
        BASE_NEW(ctx, uint32_t, (uint64_t)batch->program.register_count * AB_REGISTER_WORDS);
    batch->results = BASE_NEW(ctx, uint64_t, batch->result_words * AB_BATCH);
    return batch->registers != NULL && batch->results != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

void
ab_batch_clear(struct ab_batch *batch)
{
    ab_program_clear(&batch->program);
    base_free(batch->registers);
    base_free(batch->results);
    *batch = (struct ab_batch){0};
}
