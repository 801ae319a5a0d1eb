#include "markov/slices.h"

/* The three arrays share a block, for the reason given at enum ab_scratch_use. */
static ab_status
take_slices(ab_context *ctx, const struct ab_component *component, enum ab_scratch_use use,
            uint64_t entries, struct ab_slices *slices)
{
    uint64_t offsets = (uint64_t)(component->rows / AB_SLICE / 8 + 1) * 8; /* aligns the rates */
    uint64_t rates = component->pass->chain->unit ? 0 : entries;

    slices->first = ab_scratch_take(ctx, &component->solver->scratch[use],
                                    8 * (offsets + rates) + entries * sizeof(uint32_t));
    if (slices->first == NULL)
        return AB_ERR_NO_MEMORY;
    slices->rates = component->pass->chain->unit ? NULL : (double *)(slices->first + offsets);
    slices->columns = (uint32_t *)(slices->first + offsets + rates);
    slices->first[0] = 0;
    return AB_OK;
}

/* Counts the edges that leave the component too, to spare a walk over them. */
static uint64_t
most_entries(const struct ab_component *component)
{
    const struct ab_block *block = component->block;
    uint64_t entries = 0;

    for (uint32_t first = 0; first < component->rows; first += AB_SLICE) {
        uint32_t longest = 0;
        for (uint32_t row = first; row < first + AB_SLICE && component->nodes[row] != AB_NO_NODE;
             row++) {
            uint32_t left = ab_inner_edges(block, component->nodes[row], !block->flips).left;
            longest = BASE_MAX(longest, block->flips ? (uint32_t)__builtin_popcount(left) : left);
        }
        entries += (uint64_t)longest * AB_SLICE;
    }
    return entries;
}

BASE_INLINE void
read_slice(struct ab_component *component, struct ab_slices *slices, uint32_t first, bool unit)
{
    size_t stride = (size_t)component->pass->chain->max_degree + 1;
    struct ab_range other = ab_other_half(component, first);
    uint32_t counts[AB_SLICE], longest = 0;
    uint64_t at = slices->first[first / AB_SLICE];

    for (uint32_t lane = 0; lane < AB_SLICE; lane++) {
        struct ab_row row = ab_read_row(component, first + lane, component->targets + lane * stride,
                                        component->rates + lane * stride, unit);
        component->known[first + lane] = row.known;
        component->outflow[first + lane] = row.outflow;
        counts[lane] = row.count;
        longest = BASE_MAX(longest, row.count);
    }
    for (uint32_t i = 0; i < longest; i++) {
        for (uint32_t lane = 0; lane < AB_SLICE; lane++, at++) {
            uint32_t column = component->targets[lane * stride + i] - other.first;
            uint32_t padding = -(uint32_t)(i >= counts[lane]);
            slices->columns[at] = (column & ~padding) | ((other.count - 1) & padding);
            if (!unit)
                slices->rates[at] = padding ? 0 : component->rates[lane * stride + i];
        }
    }
    slices->first[first / AB_SLICE + 1] = at;
}

static ab_status
read_successors(ab_context *ctx, struct ab_component *component, enum ab_scratch_use use,
                struct ab_slices *slices)
{
    BASE_TRY(take_slices(ctx, component, use, most_entries(component), slices));
    for (uint32_t first = 0; first < component->rows; first += AB_SLICE) {
        if (slices->rates == NULL)
            read_slice(component, slices, first, true);
        else
            read_slice(component, slices, first, false);
        BASE_TRY(ab_poll_rows(ctx, first + AB_SLICE - 1));
    }
    return AB_OK;
}

static ab_status
count_columns(ab_context *ctx, const struct ab_component *component, const struct ab_slices *slices,
              uint32_t *counts)
{
    memset(counts, 0, component->rows * sizeof *counts);
    for (uint32_t first = 0; first < component->rows; first += AB_SLICE) {
        uint32_t *other = counts + ab_other_half(component, first).first;
        for (uint64_t at = slices->first[first / AB_SLICE];
             at < slices->first[first / AB_SLICE + 1]; at++)
            other[slices->columns[at]]++;
        BASE_TRY(ab_poll_rows(ctx, first + AB_SLICE - 1));
    }
    counts[component->odd_start - 1] = counts[component->rows - 1] = 0;
    return AB_OK;
}

static uint64_t
slice_entries(const uint32_t *counts)
{
    uint32_t longest = 0;

    for (int lane = 0; lane < AB_SLICE; lane++)
        longest = BASE_MAX(longest, counts[lane]);
    return (uint64_t)longest * AB_SLICE;
}

/* Makes slices of padding alone, and points `next` at each row's first entry. */
static ab_status
lay_out(ab_context *ctx, const struct ab_component *component, const uint32_t *counts,
        struct ab_slices *slices, uint64_t *next)
{
    uint64_t entries = 0;

    for (uint32_t first = 0; first < component->rows; first += AB_SLICE)
        entries += slice_entries(counts + first);
    BASE_TRY(take_slices(ctx, component, AB_SCRATCH_MATRIX, entries + 1, slices));

    /* From the end, because `next` overwrites `counts`. */
    for (uint32_t first = component->rows; first > 0;) {
        uint64_t end = slices->first[first / AB_SLICE] = entries;
        first -= AB_SLICE;
        entries -= slice_entries(counts + first);
        uint32_t padding = ab_other_half(component, first).count - 1;
        for (uint64_t at = entries; at < end; at++)
            slices->columns[at] = padding;
        if (slices->rates != NULL)
            memset(slices->rates + entries, 0, (end - entries) * sizeof(double));
        for (uint32_t lane = 0; lane < AB_SLICE; lane++)
            memcpy(&next[first + lane], &(uint64_t){entries + lane}, sizeof *next);
        BASE_TRY(ab_poll_rows(ctx, first + AB_SLICE - 1));
    }
    return AB_OK;
}

static ab_status
transpose(ab_context *ctx, const struct ab_component *component, const struct ab_slices *from,
          struct ab_slices *to)
{
    void *scratch = component->solution;
    uint64_t *next = scratch;

    BASE_TRY(count_columns(ctx, component, from, scratch));
    BASE_TRY(lay_out(ctx, component, scratch, to, next));
    /* Padding goes to a spare entry at the end, which spares a branch. */
    next[component->odd_start - 1] = next[component->rows - 1] =
        to->first[component->rows / AB_SLICE];

    for (uint32_t first = 0; first < component->rows; first += AB_SLICE) {
        struct ab_range other = ab_other_half(component, first);
        uint32_t own = first - ab_half(component, first >= component->odd_start).first;
        for (uint64_t at = from->first[first / AB_SLICE], end = from->first[first / AB_SLICE + 1];
             at < end; at++) {
            uint32_t column = from->columns[at];
            uint64_t entry = next[other.first + column];
            next[other.first + column] = entry + (uint64_t)(column != other.count - 1) * AB_SLICE;
            to->columns[entry] = own + at % AB_SLICE;
            if (to->rates != NULL)
                to->rates[entry] = from->rates[at];
        }
        BASE_TRY(ab_poll_rows(ctx, first + AB_SLICE - 1));
    }
    return AB_OK;
}

ab_status
BASE_SIMD_NAME(ab_build_slices)(ab_context *ctx, struct ab_component *component,
                                struct ab_slices *slices)
{
    struct ab_slices successors;

    if (component->pass->direction == AB_BACKWARD)
        return read_successors(ctx, component, AB_SCRATCH_MATRIX, slices);
    BASE_TRY(read_successors(ctx, component, AB_SCRATCH_WORK, &successors));
    return transpose(ctx, component, &successors, slices);
}
