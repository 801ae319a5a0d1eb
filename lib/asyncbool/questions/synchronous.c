/* The attractors under synchronous update: counted by length, and listed with their cycles. */
#include "base/memory.h"
#include "questions/ask.h"
#include "symbolic/graph.h"
#include "synchronous/search.h"

#include <math.h>
#include <string.h>

struct listing {
    struct ab_answer *answer;
    struct ab_synchronous found;
    struct ab_cycles rows;
    struct ab_number attractors, states, number;
    struct ab_count total, count;
    ab_status partial;
    double basin_steps; /* for each; 0 once one was too costly */
    uint64_t *state;
    char *pattern;
    uint64_t work;
};

/* Leaves the number zero. */
static ab_status
put_number(ab_context *ctx, struct listing *l, struct ab_number *number)
{
    BASE_TRY(ab_count_take(ctx, &l->count, number));
    ab_put_count(&l->answer->writer, l->count.value, l->count.digits);
    return AB_OK;
}

/* Leaves in `number` how many cycles of the whole network a count stands for, times a factor. */
static ab_status
multiply(ab_context *ctx, struct listing *l, const struct ab_cycle_count *count, uint32_t factor)
{
    l->number.length = 0;
    BASE_TRY(ab_number_add(ctx, &l->number, &count->count));
    for (uint32_t i = 0; i < l->found.update->idle_count; i++)
        BASE_TRY(ab_number_scale(ctx, &l->number, 2));
    return ab_number_scale(ctx, &l->number, factor);
}

static ab_status
write_counts(ab_context *ctx, struct listing *l)
{
    const struct ab_cycles *cycles = &l->found.cycles;
    struct ab_writer *w = &l->answer->writer;

    AB_BEGIN_TABLE(w, "cycle_lengths", cycles->length_count, AB_COLUMN("length", COUNT),
                   AB_COLUMN("attractor_count", COUNT));
    for (size_t i = 0; i < cycles->length_count; i++) {
        BASE_TRY(multiply(ctx, l, &cycles->counts[i], cycles->counts[i].length));
        BASE_TRY(ab_number_add(ctx, &l->states, &l->number));
        BASE_TRY(multiply(ctx, l, &cycles->counts[i], 1));
        BASE_TRY(ab_number_add(ctx, &l->attractors, &l->number));
        ab_put_whole(w, cycles->counts[i].length);
        BASE_TRY(put_number(ctx, l, &l->number));
    }
    BASE_TRY(ab_count_take(ctx, &l->total, &l->attractors));
    ab_field_count(w, "attractor_count", l->total.value, l->total.digits);
    if (cycles->length_count > 0 && cycles->counts[0].length == 1)
        BASE_TRY(multiply(ctx, l, &cycles->counts[0], 1));
    ab_begin_field(w, (struct ab_heading)AB_COLUMN("fixed_point_count", COUNT));
    BASE_TRY(put_number(ctx, l, &l->number));
    ab_begin_field(w, (struct ab_heading)AB_COLUMN("attractor_states", COUNT));
    return put_number(ctx, l, &l->states);
}

/* Each variable divides the share by its number of levels, so nothing overflows. */
static double
share_of_states(const ab_network *network, const struct ab_number *number)
{
    size_t dropped = number->length - BASE_MIN(number->length, 128 / GMP_NUMB_BITS);
    struct ab_number top = {number->limbs + dropped, number->length - dropped, 0};
    double share = ab_number_value(&top);
    int exponent = (int)(dropped * GMP_NUMB_BITS), more;

    for (size_t s = 0; s < network->species_names.count; s++) {
        if (network->variables[network->species[s].first].fixed < 0) {
            share = frexp(share / (network->species[s].max_level + 1), &more);
            exponent += more;
        }
    }
    return ldexp(share, exponent);
}

/* Leaves the basin's size in `number`, or 0 if it is unknown. */
static ab_status
find_basin(ab_context *ctx, struct listing *l, const struct ab_cycle *cycle)
{
    l->number.length = 0;
    if (!isnan(cycle->weight))
        return ab_number_set(ctx, &l->number, (mp_limb_t)cycle->weight);
    if (l->basin_steps == 0)
        return AB_OK;
    ab_status status = ab_synchronous_basin(ctx, &l->found.whole, ab_cycle_state(&l->rows, cycle),
                                            cycle->length, l->basin_steps, &l->number);
    if (status == AB_OK)
        return AB_OK;
    l->basin_steps = 0;
    l->number.length = 0;
    return ab_too_costly(status)
               ? AB_OK
               : ab_keep_partial(ctx, &l->answer->request->options, status, &l->partial);
}

static ab_status
put_basin(ab_context *ctx, struct listing *l, const struct ab_cycle *cycle)
{
    struct ab_writer *w = &l->answer->writer;

    if (l->answer->request->options.start != NULL) {
        ab_put_number(w, cycle->weight);
        return AB_OK;
    }
    BASE_TRY(find_basin(ctx, l, cycle));
    if (l->number.length == 0) {
        ab_put_count(w, NAN, NULL);
        ab_put_number(w, NAN);
        return AB_OK;
    }
    double share = share_of_states(l->answer->request->network, &l->number);
    BASE_TRY(put_number(ctx, l, &l->number));
    ab_put_number(w, share);
    return AB_OK;
}

/* Goes once round a cycle, and puts each state or else the pattern of all. */
static ab_status
put_states(ab_context *ctx, struct listing *l, const struct ab_cycle *cycle, bool each)
{
    const struct ab_update *whole = &l->found.whole;
    char *state = l->answer->pattern;

    memcpy(l->state, ab_cycle_state(&l->rows, cycle), whole->words * sizeof *l->state);
    ab_synchronous_write(whole, l->state, l->pattern);
    if (each)
        ab_put_text(&l->answer->writer, l->pattern);
    for (uint32_t step = 1; step < cycle->length; step++) {
        BASE_TRY(ab_update_advance(ctx, whole, l->state, &l->work));
        ab_synchronous_write(whole, l->state, state);
        if (each)
            ab_put_text(&l->answer->writer, state);
        for (uint32_t v = 0; v < whole->network->variable_count && !each; v++)
            l->pattern[v] = (char)(l->pattern[v] == state[v] ? state[v] : '*');
    }
    if (!each)
        ab_put_text(&l->answer->writer, l->pattern);
    return l->answer->writer.status;
}

static ab_status
write_rows(ab_context *ctx, struct listing *l)
{
    const struct ab_request *request = l->answer->request;
    struct ab_writer *w = &l->answer->writer;

    BASE_TRY(AB_SCRATCH(ctx, l->answer, l->state, l->found.whole.words));
    BASE_TRY(
        AB_SCRATCH(ctx, l->answer, l->pattern, (uint64_t)request->network->variable_count + 1));
    AB_BEGIN_TABLE(w, "attractors", l->rows.count, AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("states", COUNT),
                   AB_COLUMN(request->options.start == NULL ? "basin" : NULL, COUNT),
                   AB_COLUMN("probability", NUMBER), AB_LIST("cycle", PATTERN));
    for (size_t row = 0; row < l->rows.count; row++) {
        const struct ab_cycle *cycle = &l->rows.cycles[row];

        BASE_TRY(put_states(ctx, l, cycle, false));
        ab_put_whole(w, cycle->length);
        BASE_TRY(put_basin(ctx, l, cycle));
        ab_begin_list(w);
        BASE_TRY(put_states(ctx, l, cycle, true));
        ab_end_list(w);
    }
    ab_field_left_out(w, "attractors_left_out", l->total.value, l->total.digits, l->rows.count);
    return AB_OK;
}

static ab_status
search(ab_context *ctx, const ab_network *network, struct listing *l)
{
    const struct ab_request *request = l->answer->request;
    ab_status status =
        ab_synchronous_find(ctx, network, &request->options,
                            request->options.start != NULL ? request->start : NULL, &l->found);

    if (status == AB_OK || l->found.update == NULL)
        return status;
    if (status == AB_ERR_TIME_LIMIT || status == AB_ERR_NO_MEMORY)
        base_prefix_error(ctx, "there may be more attractors: ");
    for (size_t i = 0; i < l->found.cycles.count; i++)
        l->found.cycles.cycles[i].weight = NAN;
    l->basin_steps = 0;
    return ab_keep_partial(ctx, &request->options, status, &l->partial);
}

static ab_status
write_answer(ab_context *ctx, const ab_network *network, struct listing *l)
{
    BASE_TRY(search(ctx, network, l));
    bool whole = l->partial == AB_OK;
    BASE_TRY(ab_cycles_finish(ctx, &l->found.cycles));
    ab_field_text(&l->answer->writer, "update", "synchronous");
    BASE_TRY(write_counts(ctx, l));
    if (!whole)
        ab_field_flag(&l->answer->writer, "all_fixed_points_found", l->found.has_fixed_points);
    double rows = fmin(l->total.value, l->found.list_size.wanted);
    if (rows > l->found.list_size.room)
        return base_fail(ctx, AB_ERR_NO_MEMORY,
                         "the memory limit leaves no room to list %.3g attractors; set a limit",
                         rows);
    BASE_TRY(ab_synchronous_list(ctx, &l->found, (uint64_t)rows, &l->rows));
    BASE_TRY(write_rows(ctx, l));
    ab_field_method(&l->answer->writer, l->found.method, whole, l->partial);
    return AB_OK;
}

static ab_status
find(ab_context *ctx, struct ab_answer *answer)
{
    const ab_options *options = &answer->request->options;
    struct listing l = {.answer = answer,
                        .basin_steps = options->basins ? AB_STEPS_PER_EFFORT * options->effort : 0};
    ab_network view;

    if (options->grouping != NULL || options->phenotype_count > 0)
        return base_fail(ctx, AB_ERR_UNSUPPORTED,
                         "synchronous attractors are not grouped by variables or phenotypes");
    ab_status status = write_answer(ctx, ab_network_as_given(answer->request->network, &view), &l);
    ab_synchronous_clear(&l.found);
    ab_cycles_clear(&l.rows);
    ab_number_clear(&l.attractors);
    ab_number_clear(&l.states);
    ab_number_clear(&l.number);
    ab_count_clear(&l.total);
    ab_count_clear(&l.count);
    return status;
}

ab_status
ab_ask_synchronous_attractors(ab_context *ctx, const ab_network *network, const ab_options *options,
                              ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    if (ab_has_priorities(network))
        return base_fail(ctx, AB_ERR_UNSUPPORTED,
                         "synchronous update moves all variables at once, so it does not go with "
                         "priority classes; leave those out");
    return ab_ask_directly(ctx, network, options, NULL, find, NULL, out);
}
