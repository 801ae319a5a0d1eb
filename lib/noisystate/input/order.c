/* Puts the samples in the order of their series and times. */
#include "input/timing.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define ALL_ALONE 0.9 /* series for each sample; a few barcodes may repeat by chance */

enum {
    REPLICATED = 4 /* a series holds replicates if over one in this many samples repeats a time */
};

/* As strcmp(), but that a longer number comes later: "mouse 9" is before "mouse 10". */
static int
compare_names(const char *a, const char *b)
{
    for (;;) {
        size_t first = strspn(a, "0123456789"), second = strspn(b, "0123456789");
        if (first != second && first > 0 && second > 0)
            return first < second ? -1 : 1;
        size_t length = BASE_MAX(first, 1);
        int order = strncmp(a, b, length);
        if (order != 0 || *a == '\0')
            return order;
        a += length;
        b += length;
    }
}

static int
compare_samples(const void *left, const void *right)
{
    const struct ns_key *a = left, *b = right;

    return a->sample < b->sample ? -1 : a->sample > b->sample;
}

/* Series are sorted too, so that a result does not depend on the order of the rows. */
static int
compare_keys(const void *left, const void *right)
{
    const struct ns_key *a = left, *b = right;
    int by_series = strcmp(a->series, b->series) != 0 ? compare_names(a->series, b->series) : 0;

    if (by_series != 0)
        return by_series;
    if (a->replicate != b->replicate)
        return a->replicate < b->replicate ? -1 : 1;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return compare_samples(a, b);
}

/* Returns the number of samples that have the time of the one before them in their series. */
static size_t
take_order(const struct ns_timing *timing)
{
    ns_data *data = timing->data;
    const struct ns_key *keys = timing->keys;
    size_t ties = 0;

    data->series_count = 0;
    for (size_t i = 0; i < data->samples; i++) {
        data->order[i] = keys[i].sample;
        data->continues[i] = i + 1 < data->samples && keys[i].replicate == keys[i + 1].replicate &&
                             strcmp(keys[i].series, keys[i + 1].series) == 0;
        data->series_count += !data->continues[i];
        ties += data->continues[i] && keys[i].time == keys[i + 1].time;
    }
    return ties;
}

static ns_status
sort_samples(ns_context *ctx, struct ns_timing *timing, size_t *ties)
{
    BASE_TRY(ns_timing_read(ctx, timing));
    qsort(timing->keys, timing->data->samples, sizeof *timing->keys, compare_keys);
    *ties = take_order(timing);
    return NS_OK;
}

static bool
is_settled(const struct ns_timing *timing, size_t ties)
{
    return ties == 0 && timing->problem[0] == '\0' &&
           2 * timing->data->series_count <= timing->data->samples;
}

/* Where times repeat, the names or a label of any header may be what tells the series apart. */
static ns_status
try_other_labels(ns_context *ctx, struct ns_timing *timing, size_t *ties)
{
    ns_data *data = timing->data;

    if (!timing->uses_names && timing->name_label != NS_NO_LABEL) {
        timing->uses_names = true;
        BASE_TRY(sort_samples(ctx, timing, ties));
        if (is_settled(timing, *ties))
            return NS_OK;
        timing->uses_names = false;
    }
    for (size_t i = 0; i < data->label_count; i++) {
        enum ns_role role = data->labels[i].role;
        if (i == timing->name_label || (role != NS_ROLE_NAME && role != NS_ROLE_OTHER))
            continue;
        data->labels[i].role = NS_ROLE_SERIES;
        BASE_TRY(sort_samples(ctx, timing, ties));
        if (is_settled(timing, *ties))
            return base_warn(ctx, "\"%s\" was taken to name the series", data->labels[i].text);
        data->labels[i].role = role;
    }
    return sort_samples(ctx, timing, ties);
}

/* Names such as GSM1000_0h_rep1 make a series of each sample, until the identifier is left out. */
static ns_status
drop_identifiers(ns_context *ctx, struct ns_timing *timing, size_t *ties)
{
    ns_data *data = timing->data;
    const char *first = ns_data_label(data, timing->name_label, 0);

    BASE_TRY(ns_naming_find_identifiers(ctx, timing));
    BASE_TRY(sort_samples(ctx, timing, ties));
    if (2 * data->series_count <= data->samples)
        return ns_data_note(ctx, data,
                            "of names such as \"%s\", the part that no other sample has was taken "
                            "for an identifier, and the rest for the time and the series",
                            first);
    base_format(
        ctx, timing->problem, sizeof timing->problem,
        "names such as \"%.60s\" and \"%.60s\" differ in more than their times, so they give "
        "no series; give each sample a time and a series",
        first, ns_data_label(data, timing->name_label, 1));
    return NS_OK;
}

/*
 * Splits one series with repeated times. If the table lists whole replicates, time starts again
 * with each. Otherwise the first sample of each time is of the first replicate, and so on.
 */
static void
split_series(struct ns_key *keys, size_t count)
{
    uint32_t repeats = 0, restarts = 0;

    for (size_t i = 1; i < count; i++) {
        keys[i].replicate = keys[i].time == keys[i - 1].time ? keys[i - 1].replicate + 1 : 0;
        repeats = BASE_MAX(repeats, keys[i].replicate);
    }
    qsort(keys, count, sizeof *keys, compare_samples);
    for (size_t i = 1; i < count; i++)
        restarts += keys[i].time <= keys[i - 1].time;
    for (size_t i = 0; i < count && restarts == repeats; i++)
        keys[i].replicate = i > 0 ? keys[i - 1].replicate + (keys[i].time <= keys[i - 1].time) : 0;
    qsort(keys, count, sizeof *keys, compare_keys);
}

/* Times that mostly repeat are replicates. A few ties, or any in a pseudotime, stay as they are. */
static ns_status
resolve_ties(ns_context *ctx, struct ns_timing *timing)
{
    ns_data *data = timing->data;
    size_t labelled = data->series_count;

    for (size_t first = 0, end; first < data->samples && !data->is_pseudotime; first = end) {
        size_t ties = 0;
        for (end = first + 1; data->continues[end - 1]; end++)
            ties += timing->keys[end].time == timing->keys[end - 1].time;
        if (ties > 1 && REPLICATED * ties > end - first)
            split_series(timing->keys + first, end - first);
        BASE_TRY(base_poll(ctx, 0));
    }
    size_t ties = take_order(timing);
    const char *field = data->genes_in_rows ? "row" : "column";
    if (data->series_count > labelled)
        BASE_TRY(ns_data_note(ctx, data,
                              "times repeat, so the table's order was used to tell %zu series "
                              "apart; a %s called series can say which sample belongs to which",
                              data->series_count, field));
    for (size_t i = 0; ties > 0; i++)
        if (data->continues[i] && timing->keys[i].time == timing->keys[i + 1].time)
            return ns_data_note(ctx, data,
                                "samples of one series have the same time, such as %u and %u, and "
                                "were kept in the table's order; tell replicates apart in a %s "
                                "called series",
                                data->order[i] + 1, data->order[i + 1] + 1, field);
    return NS_OK;
}

/* A slip in a label, or names that are cut in the wrong place, give series with few samples each.
 */
static ns_status
check_lengths(ns_context *ctx, const struct ns_timing *timing)
{
    ns_data *data = timing->data;
    size_t shortest = SIZE_MAX, longest = 0, example = 0;

    for (size_t i = 0, length = 1; i < data->samples; i++, length++) {
        if (data->continues[i])
            continue;
        example = length < shortest ? data->order[i] : example;
        shortest = BASE_MIN(shortest, length);
        longest = BASE_MAX(longest, length);
        length = 0;
    }
    if (!timing->uses_names && shortest == 1 && longest > 2 && !data->is_pseudotime)
        return ns_data_note(ctx, data, "sample %zu is the only one of its series", example + 1);
    if (!timing->uses_names || 2 * shortest > longest)
        return NS_OK;
    return ns_data_note(ctx, data,
                        "the samples' names give %zu series of up to %zu times, but that of \"%s\" "
                        "has only %zu",
                        data->series_count, longest,
                        ns_data_label(data, timing->name_label, example), shortest);
}

static ns_status
keep_times(ns_context *ctx, const struct ns_timing *timing)
{
    ns_data *data = timing->data;

    data->times = BASE_NEW(ctx, double, data->samples);
    if (data->times == NULL)
        return NS_ERR_NO_MEMORY;
    for (size_t i = 0; i < data->samples; i++)
        data->times[i] = timing->keys[i].time;
    if (timing->untimed > 0)
        BASE_TRY(ns_data_note(ctx, data,
                              "samples without a pseudotime are in no series: %zu in all",
                              timing->untimed));
    if (timing->shared > 0)
        BASE_TRY(ns_data_note(ctx, data,
                              "samples with several pseudotimes were given the first: %zu in all",
                              timing->shared));
    return check_lengths(ctx, timing);
}

static ns_status
find_order(ns_context *ctx, struct ns_timing *timing, bool order_is_given)
{
    ns_data *data = timing->data;
    size_t ties;

    BASE_TRY(ns_timing_choose(ctx, timing));
    BASE_TRY(sort_samples(ctx, timing, &ties));
    if (timing->uses_names && timing->problem[0] == '\0')
        BASE_TRY(ns_naming_check(ctx, timing));
    if (timing->uses_names && timing->problem[0] == '\0' && data->samples > 1 &&
        (double)data->series_count > ALL_ALONE * (double)data->samples)
        BASE_TRY(drop_identifiers(ctx, timing, &ties));
    if (ties > 0 && timing->problem[0] == '\0' && !data->is_pseudotime)
        BASE_TRY(try_other_labels(ctx, timing, &ties));
    for (size_t i = 0; i < data->label_count; i++)
        if (data->labels[i].role == NS_ROLE_OTHER)
            BASE_TRY(base_warn(ctx,
                               "\"%s\" is no gene, and was not used; call it series if it names "
                               "the series",
                               data->labels[i].text));
    if (timing->problem[0] != '\0') {
        data->disorder = base_copy_text(ctx, timing->problem, strlen(timing->problem));
        return data->disorder != NULL ? NS_OK : NS_ERR_NO_MEMORY;
    }
    if (ties > 0)
        BASE_TRY(resolve_ties(ctx, timing));
    if (timing->time_label != NS_NO_LABEL || timing->uses_names)
        return keep_times(ctx, timing);
    if (order_is_given)
        return NS_OK;
    return ns_data_note(ctx, data,
                        "the samples have no times, so the table's order was taken for time; if it "
                        "is not, give each its time, or choose the steady mode");
}

ns_status
ns_data_sort(ns_context *ctx, ns_data *data, bool order_is_given)
{
    struct ns_timing timing = {.data = data, .series = {.ctx = ctx}};
    ns_status status = NS_ERR_NO_MEMORY;

    timing.keys = BASE_NEW(ctx, struct ns_key, data->samples);
    timing.own_lengths = BASE_NEW(ctx, size_t, data->samples);
    data->order = BASE_NEW(ctx, uint32_t, data->samples);
    data->continues = BASE_NEW(ctx, bool, data->samples);
    if (timing.keys && timing.own_lengths && data->order && data->continues)
        status = find_order(ctx, &timing, order_is_given);
    base_free(timing.keys);
    base_free(timing.own_lengths);
    base_free(timing.series.data);
    base_free(timing.is_repeated);
    base_names_clear(&timing.words);
    return status;
}
