#include "symbolic/trap_graph.h"

#include "base/memory.h"

#include <string.h>

ab_status
ab_words_reserve(ab_context *ctx, struct ab_words *words, size_t more)
{
    /* One more, so that even an empty list has an address. */
    return BASE_RESERVE(ctx, words->at, words->capacity, (uint64_t)words->count + more + 1);
}

void
ab_trap_graph_clear(struct ab_trap_graph *graph)
{
    base_free(graph->words.at);
    base_free(graph->terms);
    base_free(graph->open_terms);
    base_free(graph->sums);
    *graph = (struct ab_trap_graph){0};
}

ab_status
ab_trap_graph_add_term(ab_context *ctx, struct ab_trap_graph *graph, const uint32_t *words,
                       size_t setting_count, size_t factor_count)
{
    size_t count = setting_count + factor_count;

    BASE_TRY(ab_words_reserve(ctx, &graph->words, count));
    BASE_TRY(BASE_RESERVE(ctx, graph->open_terms, graph->open_capacity, graph->open_count + 1));
    graph->open_terms[graph->open_count++] = (struct ab_trap_term){
        graph->words.count, (uint32_t)setting_count, (uint32_t)factor_count, 0};
    memcpy(graph->words.at + graph->words.count, words, count * sizeof *words);
    graph->words.count += count;
    return AB_OK;
}

ab_status
ab_trap_graph_add_sum(ab_context *ctx, struct ab_trap_graph *graph, size_t first, uint32_t *sum)
{
    size_t count = graph->open_count - first;
    uint64_t total = 0;

    *sum = AB_EMPTY_SUM;
    if (count == 0)
        return AB_OK;
    if (graph->sum_count >= AB_EMPTY_SUM)
        return base_fail(ctx, AB_ERR_NO_MEMORY, "the search has outgrown 4 billion results");
    BASE_TRY(BASE_RESERVE(ctx, graph->sums, graph->sum_capacity, graph->sum_count + 1));
    BASE_TRY(BASE_RESERVE(ctx, graph->terms, graph->term_capacity, graph->term_count + count));
    graph->sums[graph->sum_count] = (struct ab_trap_sum){graph->term_count, count};
    for (size_t i = first; i < graph->open_count; i++) {
        struct ab_trap_term term = graph->open_terms[i];
        uint64_t size = 1;

        for (uint32_t f = 0; f < term.factor_count; f++) {
            size *= ab_sum_size(graph, ab_term_factor(graph, &term, f));
            size = BASE_MIN(size, AB_MANY_TRAPS);
        }
        total = BASE_MIN(total + size, AB_MANY_TRAPS);
        term.size_so_far = (uint32_t)total;
        graph->terms[graph->term_count++] = term;
    }
    graph->open_count = first;
    *sum = (uint32_t)graph->sum_count++;
    return AB_OK;
}

ab_status
ab_trap_graph_reopen(ab_context *ctx, struct ab_trap_graph *graph, uint32_t sum)
{
    size_t count = sum != AB_EMPTY_SUM ? graph->sums[sum].term_count : 0;

    BASE_TRY(BASE_RESERVE(ctx, graph->open_terms, graph->open_capacity, graph->open_count + count));
    for (size_t t = 0; t < count; t++)
        graph->open_terms[graph->open_count++] = ab_sum_terms(graph, sum)[t];
    return AB_OK;
}

/* `sizes` has those of the earlier sums that reach AB_MANY_TRAPS. */
static ab_status
count_sum(ab_context *ctx, const struct ab_trap_graph *graph, uint32_t sum, struct ab_number *sizes,
          struct ab_number *product)
{
    for (size_t t = 0; t < graph->sums[sum].term_count; t++) {
        const struct ab_trap_term *term = ab_sum_terms(graph, sum) + t;

        BASE_TRY(ab_number_set(ctx, product, 1));
        for (uint32_t f = 0; f < term->factor_count; f++) {
            uint32_t factor = ab_term_factor(graph, term, f), size = ab_sum_size(graph, factor);
            BASE_TRY(size < AB_MANY_TRAPS ? ab_number_scale(ctx, product, size)
                                          : ab_number_multiply(ctx, product, &sizes[factor]));
        }
        BASE_TRY(ab_number_add(ctx, &sizes[sum], product));
    }
    return AB_OK;
}

static ab_status
count_many(ab_context *ctx, const struct ab_trap_graph *graph, uint32_t sum, struct ab_number *size)
{
    struct ab_number *sizes = BASE_NEW(ctx, struct ab_number, (uint64_t)sum + 1), product = {0};
    ab_status status = AB_OK;

    if (sizes == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t s = 0; s <= sum && status == AB_OK; s++)
        if (ab_sum_size(graph, s) == AB_MANY_TRAPS)
            status = count_sum(ctx, graph, s, sizes, &product);
    if (status == AB_OK)
        status = ab_number_add(ctx, size, &sizes[sum]);
    for (uint32_t s = 0; s <= sum; s++)
        ab_number_clear(&sizes[s]);
    ab_number_clear(&product);
    base_free(sizes);
    return status;
}

ab_status
ab_trap_graph_count(ab_context *ctx, const struct ab_trap_graph *graph, uint32_t sum,
                    struct ab_number *size)
{
    if (ab_sum_size(graph, sum) < AB_MANY_TRAPS)
        return ab_number_set(ctx, size, ab_sum_size(graph, sum));
    size->length = 0;
    return count_many(ctx, graph, sum, size);
}

const struct ab_trap_term *
ab_sum_select(const struct ab_trap_graph *graph, uint32_t sum, uint32_t *number)
{
    const struct ab_trap_term *terms = ab_sum_terms(graph, sum);
    size_t low = 0, high = graph->sums[sum].term_count - 1;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (terms[middle].size_so_far > *number)
            high = middle;
        else
            low = middle + 1;
    }
    if (low > 0)
        *number -= terms[low - 1].size_so_far;
    return &terms[low];
}
