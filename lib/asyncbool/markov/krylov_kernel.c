#include "markov/krylov.h"

#include "markov/lanes.h"

enum {
    CACHED_PATCHES = 1 << 11,
    DISTANT_BIT = 17, /* packed */
    TILES_AHEAD = 2
};

struct totals {
    ab_lanes dot, norm, size;
};

BASE_INLINE ab_lanes
product(const struct ab_slices *slices, size_t slice, const double *in)
{
    const uint32_t *at = slices->columns + slices->first[slice];
    const uint32_t *end = slices->columns + slices->first[slice + 1];
    ab_lanes sum = {0};

    for (; at < end; at += AB_SLICE) {
        ab_lanes terms = {in[at[0]], in[at[1]], in[at[2]], in[at[3]],
                          in[at[4]], in[at[5]], in[at[6]], in[at[7]]};
        sum += slices->rates == NULL ? terms : terms * AB_AT(slices->rates, at - slices->columns);
    }
    return sum;
}

BASE_INLINE void
add_near(const struct ab_tiling *tiling, const struct ab_links *links, unsigned bit,
         const ab_doubles *in, bool unit, ab_doubles *sum)
{
    uint64_t offsets = links->near[bit], on = ab_near_on(links, bit);

    AB_EACH_VECTOR
    {
        ab_doubles term = ab_flip_tile(in, j, ab_offset_flip(bit));
        if (unit) {
            sum[j] = ab_add_picked(sum[j], term, offsets, j);
        } else {
            sum[j] = ab_add_picked(sum[j], tiling->rates[bit][0] * term, offsets & ~on, j);
            sum[j] = ab_add_picked(sum[j], tiling->rates[bit][1] * term, offsets & on, j);
        }
    }
}

/* Distant tiles come from memory, in more streams than the processor follows by itself. */
BASE_INLINE void
fetch_ahead(const struct ab_links *links, const double *in)
{
    for (uint32_t i = links->far_count; i-- > 0 && links->far[i].bit >= DISTANT_BIT;)
#pragma GCC unroll 8
        for (size_t offset = 0; offset < AB_TILE; offset += AB_SLICE)
            __builtin_prefetch(in + (size_t)links->far[i].patch * AB_TILE + offset, 0, 2);
}

BASE_INLINE void
multiply_tile(const struct ab_tiling *tiling, bool odd, size_t patch, const double *in, bool unit,
              double *out)
{
    size_t tile = patch + (odd ? tiling->patches : 0);
    const struct ab_links *links = ab_tile_links(tiling, tile);
    ab_doubles sum[AB_TILE_VECTORS] = {0};

    if (tiling->patches > CACHED_PATCHES && patch + TILES_AHEAD < tiling->patches)
        fetch_ahead(ab_tile_links(tiling, tile + TILES_AHEAD), in);
#pragma GCC unroll 7
    for (unsigned bit = 0; bit < AB_NEAR_BITS; bit++)
        add_near(tiling, links, bit, (const ab_doubles *)(in + patch * AB_TILE), unit, sum);
    for (const struct ab_far_link *far = links->far; far < links->far + links->far_count; far++) {
        const ab_doubles *other = (const ab_doubles *)(in + (size_t)far->patch * AB_TILE);
        double rate = unit ? 1 : tiling->rates[far->bit][far->value];
        AB_EACH_VECTOR
        {
            sum[j] = ab_add_picked(sum[j], rate * other[j], far->offsets, j);
        }
    }
    AB_EACH_VECTOR
    {
        ((ab_doubles *)out)[j] = sum[j];
    }
}

static void
tile_product(const struct ab_component *component, bool odd, size_t patch, const double *in,
             double *out)
{
    if (component->pass->chain->unit)
        multiply_tile(component->tiling, odd, patch, in, true, out);
    else
        multiply_tile(component->tiling, odd, patch, in, false, out);
}

/* A NaN is not lost: its bits compare above any number's. */
BASE_INLINE void
accumulate(ab_lanes *total, ab_lanes values, bool add)
{
    ab_lane_bits magnitude = (ab_lane_bits)values & INT64_MAX,
                 larger = magnitude > (ab_lane_bits)*total;

    if (add)
        *total += (ab_lanes)magnitude;
    else
        *total = (ab_lanes)((magnitude & larger) | ((ab_lane_bits)*total & ~larger));
}

BASE_INLINE void
run_slice(const struct ab_step *step, enum ab_step_kind kind, size_t row, ab_lanes flow,
          ab_lanes outflow, bool forward, bool add, struct totals *totals)
{
    ab_lanes out;

    if (kind == AB_STEP_RELAX) {
        out = (step->add != NULL ? AB_AT(step->add, row) + flow : flow) / outflow;
    } else if (kind == AB_STEP_APPLY) {
        out = AB_AT(step->own, row) - flow / outflow;
        totals->dot += out * AB_AT(step->add, row);
        totals->norm += out * out;
    } else if (kind == AB_STEP_RESIDUAL) {
        out = AB_AT(step->add, row) + flow - outflow * AB_AT(step->own, row);
        accumulate(&totals->norm, forward ? out : out / outflow, add);
        accumulate(&totals->size, forward ? outflow * AB_AT(step->own, row) : AB_AT(step->own, row),
                   add);
    } else if (kind == AB_STEP_ADVANCE) {
        out = AB_AT(step->add, row) +
              step->first * (AB_AT(step->own, row) + step->second * AB_AT(step->in, row));
    } else {
        AB_AT(step->x, row) +=
            step->first * AB_AT(step->in, row) + step->second * AB_AT(step->out, row);
        out = AB_AT(step->out, row) - step->second * AB_AT(step->own, row);
        totals->dot += out * AB_AT(step->add, row);
        accumulate(&totals->norm, forward ? outflow * out : out, add);
        accumulate(&totals->size, forward ? outflow * AB_AT(step->x, row) : AB_AT(step->x, row),
                   add);
    }
    AB_AT(step->out, row) = out;
}

BASE_INLINE struct ab_step_sums
run_rows(const struct ab_component *component, struct ab_slices slices, struct ab_step step,
         enum ab_step_kind kind, size_t first, size_t end)
{
    size_t start = ab_half(component, step.odd).first;
    const double *outflow = component->outflow + start;
    bool forward = component->pass->direction == AB_FORWARD,
         add = ab_sums_residuals(component->pass), tiled = component->tiling != NULL;
    alignas(64) double flows[AB_TILE];
    struct totals totals = {{0}, {0}, {0}};
    struct ab_step_sums sums = {0, 0, 0};

    for (size_t row = first; row < end; row += AB_SLICE) {
        ab_lanes flow = {0};
        if (kind < AB_STEP_ADVANCE && tiled && row % AB_TILE == 0)
            tile_product(component, step.odd, row / AB_TILE, step.in, flows);
        if (kind < AB_STEP_ADVANCE)
            flow = tiled ? AB_AT(flows, row % AB_TILE)
                         : product(&slices, (start + row) / AB_SLICE, step.in);
        run_slice(&step, kind, row, flow, AB_AT(outflow, row), forward, add, &totals);
    }
    for (int lane = 0; lane < AB_SLICE && kind != AB_STEP_RELAX && kind != AB_STEP_ADVANCE; lane++)
        ab_merge_sums(&sums,
                      (struct ab_step_sums){totals.dot[lane], totals.norm[lane], totals.size[lane]},
                      add || kind == AB_STEP_APPLY);
    return sums;
}

struct ab_step_sums
BASE_SIMD_NAME(ab_run_step)(const struct ab_component *component, const struct ab_slices *slices,
                            const struct ab_step *step, uint32_t first, uint32_t end)
{
    switch (step->kind) {
    case AB_STEP_RELAX:
        return run_rows(component, *slices, *step, AB_STEP_RELAX, first, end);
    case AB_STEP_APPLY:
        return run_rows(component, *slices, *step, AB_STEP_APPLY, first, end);
    case AB_STEP_RESIDUAL:
        return run_rows(component, *slices, *step, AB_STEP_RESIDUAL, first, end);
    case AB_STEP_ADVANCE:
        return run_rows(component, *slices, *step, AB_STEP_ADVANCE, first, end);
    default:
        return run_rows(component, *slices, *step, AB_STEP_UPDATE, first, end);
    }
}
