/* All attractors, from the symbolic engine: counted, grouped and listed. */
#include "symbolic/attractors.h"

#include "base/memory.h"
#include "questions/ask.h"

#include <math.h>
#include <string.h>

static const char *const total_names[] = {"attractor_count", "fixed_point_count",
                                          "attractor_states"};

/* Either the attractors after the cursor's, or those of some states. */
struct listing {
    ab_cursor *cursor;
    uint64_t most;
    const char *const *states;
    size_t state_count;
    ab_reachable *reachable; /* given a start, unless a limit was met */
    ab_status partial;       /* once it is set, no more basins are tried */
};

static void
put_count(struct ab_writer *w, const struct ab_count *count)
{
    ab_put_count(w, ab_count_value(count), count->digits);
}

static ab_status
put_basins(ab_context *ctx, struct ab_answer *answer, struct listing *l)
{
    const ab_options *options = &answer->request->options;

    if (l->partial == AB_OK)
        BASE_TRY(ab_keep_partial(
            ctx, options, ab_cursor_find_basins(ctx, l->cursor, options->effort), &l->partial));
    for (ab_basin basin = AB_BASIN_WEAK; basin <= AB_BASIN_STRONG; basin++)
        ab_put_count(&answer->writer, ab_cursor_basin(l->cursor, basin),
                     l->cursor->basins[basin].digits);
    return AB_OK;
}

static ab_status
put_reachable(ab_context *ctx, struct ab_answer *answer, struct listing *l)
{
    const char *state = l->cursor->state;
    uint8_t verdict = AB_REACHABILITY_UNKNOWN;

    if (l->reachable != NULL)
        BASE_TRY(ab_reachable_test(ctx, l->reachable, &state, 1, &verdict));
    ab_put_number(&answer->writer, verdict == AB_REACHABILITY_UNKNOWN ? NAN : (double)verdict);
    return AB_OK;
}

static ab_status
put_attractor(ab_context *ctx, struct ab_answer *answer, struct listing *l)
{
    struct ab_writer *w = &answer->writer;

    ab_put_text(w, l->cursor->pattern);
    put_count(w, &l->cursor->size);
    ab_put_text(w, l->cursor->state);
    if (answer->request->options.basins)
        BASE_TRY(put_basins(ctx, answer, l));
    if (answer->request->options.start != NULL)
        BASE_TRY(put_reachable(ctx, answer, l));
    return w->status;
}

static void
begin_attractors(struct ab_answer *answer, const struct listing *l, size_t rows)
{
    bool basins = answer->request->options.basins;
    bool with_start = answer->request->options.start != NULL;

    AB_BEGIN_TABLE(&answer->writer, "attractors", rows, AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("states", COUNT), AB_COLUMN("state", PATTERN),
                   AB_COLUMN(basins ? "weak_basin" : NULL, COUNT),
                   AB_COLUMN(basins ? "strong_basin" : NULL, COUNT),
                   AB_COLUMN(with_start ? "reachable" : NULL, FLAG),
                   AB_COLUMN(l->states != NULL ? "query" : NULL, INDEX));
}

static ab_status
write_next_attractors(ab_context *ctx, struct ab_answer *answer, struct listing *l)
{
    const struct ab_count *total = &l->cursor->attractors->totals[AB_TOTAL_ATTRACTORS];
    double rows = fmin(total->value - (double)l->cursor->listed, (double)l->most);
    int found;

    BASE_TRY(base_check_memory(ctx, rows * (2.0 * answer->request->network->variable_count + 10),
                               "listing the attractors", "set a limit, or count them by groups"));
    begin_attractors(answer, l, (size_t)rows);
    for (size_t row = 0; row < (size_t)rows; row++) {
        BASE_TRY(ab_cursor_next(ctx, l->cursor, &found));
        if (!found)
            break;
        l->cursor->listed++;
        BASE_TRY(put_attractor(ctx, answer, l));
    }
    ab_sort_by_patterns(&answer->writer, "pattern", "state");
    ab_field_left_out(&answer->writer, "attractors_left_out", total->value, total->digits,
                      l->cursor->listed);
    return AB_OK;
}

static ab_status
write_located(ab_context *ctx, struct ab_answer *answer, struct listing *l)
{
    int found;

    begin_attractors(answer, l, l->state_count);
    for (size_t i = 0; i < l->state_count; i++) {
        BASE_TRY(ab_cursor_locate(ctx, l->cursor, l->states[i], &found));
        if (found) {
            BASE_TRY(put_attractor(ctx, answer, l));
            ab_put_number(&answer->writer, (double)i);
        }
    }
    return AB_OK;
}

/* `text` has room for a character for each variable and phenotype, or for any count's digits. */
static void
put_group(struct ab_writer *w, const ab_groups *groups, size_t group, char *text, size_t size)
{
    const char *pattern = ab_groups_pattern(groups, group);

    ab_put_text(w, ab_grouped_values(pattern, text));
    for (ab_total total = AB_TOTAL_ATTRACTORS; total <= AB_TOTAL_STATES; total++) {
        ab_groups_total_digits(groups, group, total, text, size);
        ab_put_count(w, ab_groups_total(groups, group, total), text);
    }
    ab_put_text(w, pattern);
}

static ab_status
write_groups(ab_context *ctx, struct ab_answer *answer, const ab_attractors *attractors)
{
    const ab_options *options = &answer->request->options;
    const ab_network *network = attractors->network;
    struct ab_writer *w = &answer->writer;
    size_t size = network->variable_count + options->phenotype_count + 2;
    ab_groups *groups;
    char *text;

    BASE_TRY(AB_SCRATCH(ctx, answer, text, size));
    BASE_TRY(ab_groups_find(ctx, attractors, options->grouping, options->phenotypes,
                            options->phenotype_count, &groups));
    size_t count = ab_groups_count(groups);
    size_t listed = ab_rows_listed(options, count);
    ab_begin_field(w, (struct ab_heading)AB_LIST("grouped_by", TEXT));
    ab_begin_list(w);
    for (size_t v = 0; options->grouping != NULL && v < network->variable_count; v++)
        if (answer->request->grouping[v] != '-')
            ab_put_text(w, ab_network_variable_name(network, v));
    for (size_t i = 0; i < options->phenotype_count; i++)
        ab_put_text(w, options->phenotype_names[i]);
    ab_end_list(w);
    AB_BEGIN_TABLE(w, "groups", listed, AB_COLUMN("values", TEXT), AB_COLUMN(total_names[0], COUNT),
                   AB_COLUMN(total_names[1], COUNT), AB_COLUMN(total_names[2], COUNT),
                   AB_COLUMN("pattern", PATTERN));
    for (size_t group = 0; group < listed && w->status == AB_OK; group++)
        put_group(w, groups, group, text, size);
    ab_field_left_out(w, "groups_left_out", (double)count, NULL, listed);
    ab_groups_free(groups);
    return AB_OK;
}

static ab_status
write_listing(ab_context *ctx, struct ab_answer *answer, struct listing *l)
{
    const ab_attractors *attractors = l->cursor->attractors;
    const ab_options *options = &answer->request->options;
    bool grouped = options->grouping != NULL || options->phenotype_count > 0;
    struct ab_writer *w = &answer->writer;

    for (ab_total total = AB_TOTAL_ATTRACTORS; total <= AB_TOTAL_STATES; total++) {
        ab_begin_field(w, (struct ab_heading)AB_COLUMN(total_names[total], COUNT));
        put_count(w, &attractors->totals[total]);
    }
    if (grouped && l->cursor->listed == 0)
        BASE_TRY(ab_keep_partial(ctx, options, write_groups(ctx, answer, attractors), &l->partial));
    bool first_page = l->states == NULL && l->cursor->listed == 0;
    BASE_TRY(l->states != NULL ? write_located(ctx, answer, l)
                               : write_next_attractors(ctx, answer, l));
    if (first_page)
        BASE_TRY(ab_write_known_traps(ctx, answer, attractors, false));
    bool complete = attractors->status == AB_OK;
    ab_field_method(w, "symbolic", complete, complete ? l->partial : attractors->status);
    if (options->start != NULL)
        ab_field_text(w, "counted", "all with the start's inputs, reachable or not");
    return AB_OK;
}

/* The search of the start's reach ends quietly at the deadline, which must not cost the list. */
static ab_status
find_reachable(ab_context *ctx, const ab_options *options, struct listing *l)
{
    ab_status status = ab_reachable_find(ctx, l->cursor->attractors->network, options->start,
                                         options->effort, &l->reachable);
    return ab_keep_partial(ctx, options, status == AB_OK ? base_poll(ctx, 0) : status, &l->partial);
}

static ab_status
list(ab_context *ctx, struct ab_answer *answer)
{
    struct listing l = *(const struct listing *)answer->arguments;
    const ab_options *options = &answer->request->options;
    bool seeks = options->start != NULL && l.partial == AB_OK;
    ab_status status = seeks ? find_reachable(ctx, options, &l) : AB_OK;

    if (status == AB_OK)
        status = write_listing(ctx, answer, &l);
    ab_reachable_free(l.reachable);
    return status;
}

/* If the search has used up the time, what it found is still written. */
static ab_status
ask_for_list(ab_context *ctx, const ab_options *options, struct listing l, ab_result **out)
{
    const ab_attractors *attractors = l.cursor->attractors;
    struct ab_deadline outer = ab_deadline_share(ctx, 1);

    if (attractors->status == AB_ERR_TIME_LIMIT && options != NULL &&
        options->at_limit == AB_AT_LIMIT_KEEP) {
        l.partial = AB_ERR_TIME_LIMIT;
        ab_deadline_lift(ctx);
    }
    ab_status status = ab_ask_directly(ctx, attractors->network, options, NULL, list, &l, out);
    ab_deadline_restore(ctx, outer);
    return status;
}

ab_status
ab_cursor_result(ab_context *ctx, ab_cursor *cursor, const ab_options *options, uint64_t most,
                 ab_result **out)
{
    BASE_ENTER(ctx, out, cursor != NULL);
    return ask_for_list(ctx, options, (struct listing){.cursor = cursor, .most = most}, out);
}

static ab_status
list_with_new_cursor(ab_context *ctx, const ab_attractors *attractors, const ab_options *options,
                     struct listing l, ab_result **out)
{
    BASE_TRY(ab_cursor_new(ctx, attractors, &l.cursor));
    ab_status status = ask_for_list(ctx, options, l, out);
    ab_cursor_free(l.cursor);
    return status;
}

ab_status
ab_attractors_locate(ab_context *ctx, const ab_attractors *attractors, const ab_options *options,
                     const char *const *states, size_t count, ab_result **out)
{
    static const char *const none[] = {NULL};

    BASE_ENTER(ctx, out, attractors != NULL && (states != NULL || count == 0));
    return list_with_new_cursor(
        ctx, attractors, options,
        (struct listing){.states = count > 0 ? states : none, .state_count = count}, out);
}

ab_status
ab_ask_attractors(ab_context *ctx, const ab_network *network, const ab_options *options,
                  ab_result **out)
{
    ab_attractors *attractors;
    ab_options given;

    BASE_ENTER(ctx, out, network != NULL);
    BASE_TRY(ab_options_resolve(ctx, options, &given));
    BASE_TRY(ab_attractors_find(ctx, network, given.start, given.at_limit, &attractors));
    ab_status status = attractors->status == AB_OK
                           ? AB_OK
                           : base_warn(ctx, "there may be more attractors: %s", ctx->error);
    if (status == AB_OK)
        status =
            list_with_new_cursor(ctx, attractors, options,
                                 (struct listing){.most = ab_rows_listed(&given, SIZE_MAX)}, out);
    ab_attractors_free(attractors);
    return status;
}
