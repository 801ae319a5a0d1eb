#include "network/phenotypes.h"

#include "base/memory.h"

ab_status
ab_phenotypes_parse(ab_context *ctx, const ab_network *network, const char *const *texts,
                    size_t count, struct ab_phenotypes *phenotypes)
{
    *phenotypes = (struct ab_phenotypes){.count = count};
    phenotypes->literals = BASE_NEW(ctx, ab_literal, count);
    if (phenotypes->literals == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(ab_circuit_init(ctx, &phenotypes->circuit, &network->logic));
    for (size_t i = 0; i < count; i++) {
        if (texts == NULL || texts[i] == NULL)
            return base_fail(ctx, AB_ERR_ARGUMENT, "phenotype %zu is NULL", i);
        ab_status status = ab_network_parse_condition(network, texts[i], &phenotypes->circuit,
                                                      &phenotypes->literals[i]);
        if (status != AB_OK) {
            base_prefix_error(ctx, "the phenotype '%.200s': ", texts[i]);
            return status;
        }
    }
    return phenotypes->circuit.status;
}

void
ab_phenotypes_clear(struct ab_phenotypes *phenotypes)
{
    ab_circuit_clear(&phenotypes->circuit);
    base_free(phenotypes->literals);
}

ab_status
ab_phenotypes_add_variables(ab_context *ctx, const ab_network *network,
                            struct ab_phenotypes *phenotypes)
{
    uint32_t variables = network->variable_count;
    ab_literal *literals = BASE_NEW(ctx, ab_literal, variables + (uint64_t)phenotypes->count);

    if (literals == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t v = 0; v < variables; v++)
        literals[v] = network->variables[v].fixed >= 0 ? network->variables[v].rule
                                                       : ab_read_variable(&phenotypes->circuit, v);
    for (size_t i = 0; i < phenotypes->count; i++)
        literals[variables + i] = phenotypes->literals[i];
    base_free(phenotypes->literals);
    phenotypes->literals = literals;
    phenotypes->count += variables;
    return phenotypes->circuit.status;
}
