/* Trap spaces and fixed points, counted and listed; and the count of attractors that they give. */
#include "base/memory.h"
#include "questions/ask.h"
#include "symbolic/census.h"
#include "symbolic/residuals.h"

#include <math.h>

enum {
    MOST_LISTED_IN_PART = 1000 /* where they stand in for attractors */
};

static const char *const kind_names[] = {"minimal", "maximal", "fixed"};

struct names {
    const char *table, *count, *left_out, *complete;
};

static const struct names trap_names = {"trap_spaces", "trap_space_count", "trap_spaces_left_out",
                                        "all_trap_spaces_found"};
static const struct names fixed_names = {"fixed_points", "fixed_point_count",
                                         "fixed_points_left_out", "all_fixed_points_found"};

static ab_status
write_table(ab_context *ctx, struct ab_answer *answer, const struct ab_traps *traps,
            const struct names *names, size_t most)
{
    struct ab_writer *w = &answer->writer;
    double rows = fmin(traps->count.value, (double)most);
    struct ab_trap_reader reader;

    if (rows >= AB_MANY_TRAPS)
        return base_fail(ctx, AB_ERR_TOO_LARGE,
                         "there are over 4 billion trap spaces, too many to list; set a limit");
    BASE_TRY(base_check_memory(ctx, rows * (answer->request->network->variable_count + 1.0),
                               "listing the trap spaces", "set a limit"));
    ab_status status = ab_trap_reader_open(ctx, traps, &reader);
    AB_BEGIN_TABLE(w, names->table, (size_t)rows, AB_COLUMN("pattern", PATTERN));
    for (uint32_t row = 0; row < (uint32_t)rows && status == AB_OK && w->status == AB_OK; row++) {
        ab_trap_read(&reader, row, answer->pattern);
        ab_put_text(w, answer->pattern);
    }
    ab_trap_reader_close(&reader);
    ab_sort_by_patterns(w, "pattern", "pattern");
    ab_field_left_out(w, names->left_out, traps->count.value, traps->count.digits, (uint64_t)rows);
    return status;
}

static ab_status
write_known(ab_context *ctx, struct ab_answer *answer, const struct ab_traps *traps,
            const struct names *names, bool listed)
{
    listed = listed && traps != NULL;
    if (listed)
        ab_field_count(&answer->writer, names->count, traps->count.value, traps->count.digits);
    ab_field_flag(&answer->writer, names->complete, traps != NULL && traps->status == AB_OK);
    return listed ? write_table(ctx, answer, traps, names,
                                ab_rows_listed(&answer->request->options, MOST_LISTED_IN_PART))
                  : AB_OK;
}

ab_status
ab_write_known_traps(ab_context *ctx, struct ab_answer *answer, const ab_attractors *attractors,
                     bool list_fixed_points)
{
    /* A search in a reduced network has patterns of other variables. */
    if (attractors == NULL || attractors->status == AB_OK ||
        attractors->network != answer->request->network)
        return AB_OK;
    const struct ab_count *total = &attractors->census[AB_TOTAL_ATTRACTORS];
    ab_field_count(&answer->writer, "total_attractor_count", ab_count_value(total), total->digits);
    BASE_TRY(write_known(ctx, answer, attractors->fixed_points, &fixed_names, list_fixed_points));
    return write_known(ctx, answer, attractors->minimal_traps, &trap_names, true);
}

static ab_status
write_answer(ab_context *ctx, struct ab_answer *answer, ab_trap_kind kind,
             const struct ab_traps *traps)
{
    const ab_options *options = &answer->request->options;
    struct ab_writer *w = &answer->writer;
    ab_status partial = AB_OK;

    if (traps->status != AB_OK)
        base_set_error(ctx,
                       "the %s ran out before all trap spaces were found; fixing inputs makes the "
                       "search much smaller",
                       traps->status == AB_ERR_NO_MEMORY ? "memory" : "time");
    BASE_TRY(ab_keep_partial(ctx, options, traps->status, &partial));
    ab_field_text(w, "kind", kind_names[kind]);
    ab_field_count(w, trap_names.count, traps->count.value, traps->count.digits);
    ab_field_method(w, "symbolic", partial == AB_OK, partial);
    return write_table(ctx, answer, traps, &trap_names, ab_rows_listed(options, SIZE_MAX));
}

static ab_status
find(ab_context *ctx, struct ab_answer *answer)
{
    struct ab_trap_query query = {*(const ab_trap_kind *)answer->arguments, .steps = INFINITY};
    struct ab_traps *traps;

    BASE_TRY(ab_traps_find(ctx, answer->request->network, query, &traps));
    ab_status status = write_answer(ctx, answer, query.kind, traps);
    ab_traps_free(traps);
    return status;
}

ab_status
ab_ask_trap_spaces(ab_context *ctx, const ab_network *network, const ab_options *options,
                   ab_trap_kind kind, ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    if ((unsigned)kind >= BASE_LENGTH(kind_names))
        return base_fail(ctx, AB_ERR_ARGUMENT, "%d is no kind of trap space", (int)kind);
    return ab_ask_directly(ctx, network, options, NULL, find, &kind, out);
}

static ab_status
count_attractors(ab_context *ctx, struct ab_answer *answer)
{
    const char *const names[] = {[AB_TOTAL_ATTRACTORS] = "attractor_count",
                                 [AB_TOTAL_FIXED_POINTS] = fixed_names.count,
                                 [AB_CENSUS_TRAP_SPACES] = trap_names.count};
    const struct ab_request *request = answer->request;
    struct ab_count totals[AB_TOTAL_COUNT] = {{0}};

    BASE_TRY(ab_residuals_take_census(ctx, request->network,
                                      request->options.start != NULL ? request->start : NULL,
                                      INFINITY, totals));
    for (int t = 0; t < AB_TOTAL_COUNT; t++) {
        ab_field_count(&answer->writer, names[t], totals[t].value, totals[t].digits);
        ab_count_clear(&totals[t]);
    }
    ab_field_method(&answer->writer, "symbolic", true, AB_OK);
    return AB_OK;
}

ab_status
ab_ask_attractor_count(ab_context *ctx, const ab_network *network, const ab_options *options,
                       ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask_directly(ctx, network, options, NULL, count_attractors, NULL, out);
}
