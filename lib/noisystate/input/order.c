/* Puts the samples in the order of their series and times. */
#include "input/data.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define NONE SIZE_MAX

struct key {
    const char *series;
    size_t offset; /* of `series`, while the text may still move */
    double time;
    uint32_t sample;
};

struct sorting {
    ns_data *data;
    struct key *keys;
    struct base_text series;
    size_t time_label;
    bool times_are_names; /* such as wt_t0, where the rest of the name tells the series */
    char problem[BASE_MESSAGE_SIZE]; /* why there is no order, or "" */
};

static size_t
find_label(const ns_data *data, enum ns_role role)
{
    for (size_t i = 0; i < data->label_count; i++)
        if (data->labels[i].role == role)
            return i;
    return NONE;
}

/* Bare numbers are times at the head of a column; beside a row they only number it. */
static bool
names_are_times(const ns_context *ctx, const ns_data *data, size_t label)
{
    struct ns_moment moment;

    for (size_t s = 0; s < data->samples; s++)
        if (!ns_cell_read_moment(ctx, ns_data_label(data, label, s), &moment) ||
            !(moment.is_marked || (moment.prefix == 0 && data->genes_in_rows)))
            return false;
    return true;
}

/* Returns the length of the part of the label that names a series. */
static size_t
read_time(const ns_context *ctx, struct sorting *sorting, size_t sample, struct ns_moment *first)
{
    const char *text = ns_data_label(sorting->data, sorting->time_label, sample);
    const char *first_text = ns_data_label(sorting->data, sorting->time_label, 0);
    struct ns_moment moment;

    if (!ns_cell_read_moment(ctx, text, &moment)) {
        base_format(ctx, sorting->problem, sizeof sorting->problem,
                    "the time of sample %zu, \"%s\", is not a number", sample + 1, text);
        return 0;
    }
    sorting->keys[sample].time = moment.time;
    if (sample == 0)
        *first = moment;
    bool same_prefix =
        moment.prefix == first->prefix && strncmp(text, first_text, moment.prefix) == 0;
    bool same_scale = moment.has_unit == first->has_unit || moment.time == 0 || first->time == 0;
    if (!same_scale || (!same_prefix && !sorting->times_are_names))
        base_format(ctx, sorting->problem, sizeof sorting->problem,
                    "the times \"%s\" and \"%s\" cannot be compared; give times as numbers",
                    first_text, text);
    return sorting->times_are_names ? moment.prefix : 0;
}

static bool
is_absent(const char *label)
{
    return label[0] == '\0' || ns_cell_is_token(label, " na n/a #n/a nan ");
}

static ns_status
make_keys(ns_context *ctx, struct sorting *sorting)
{
    const ns_data *data = sorting->data;
    struct ns_moment first = {0};

    sorting->series.length = 0;
    for (size_t s = 0; s < data->samples; s++) {
        sorting->keys[s] = (struct key){NULL, sorting->series.length, (double)s, (uint32_t)s};
        for (size_t i = 0; i < data->label_count; i++) {
            const char *text = ns_data_label(data, i, s);
            if (data->labels[i].role != NS_ROLE_SERIES)
                continue;
            if (is_absent(text) != is_absent(ns_data_label(data, i, 0)))
                base_format(ctx, sorting->problem, sizeof sorting->problem,
                            "the %s of sample %zu is empty or NA; give it for every sample",
                            data->labels[i].text, is_absent(text) ? s + 1 : 1);
            base_puts(&sorting->series, text);
            base_puts(&sorting->series, "\t");
        }
        if (sorting->time_label != NONE && sorting->problem[0] == '\0')
            base_append(&sorting->series, ns_data_label(data, sorting->time_label, s),
                        read_time(ctx, sorting, s, &first));
        base_append(&sorting->series, "", 1);
        BASE_TRY(sorting->series.status);
        BASE_TRY(base_poll(ctx, 0));
    }
    for (size_t s = 0; s < data->samples; s++)
        sorting->keys[s].series = sorting->series.data + sorting->keys[s].offset;
    return NS_OK;
}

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

/* Series are sorted too, so that a result does not depend on the order of the rows. */
static int
compare_keys(const void *left, const void *right)
{
    const struct key *a = left, *b = right;
    int by_series = compare_names(a->series, b->series);

    if (by_series != 0)
        return by_series;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a->sample < b->sample ? -1 : a->sample > b->sample;
}

static ns_status
sort_samples(ns_context *ctx, struct sorting *sorting)
{
    ns_data *data = sorting->data;
    const struct key *keys = sorting->keys;

    sorting->problem[0] = '\0';
    BASE_TRY(make_keys(ctx, sorting));
    qsort(sorting->keys, data->samples, sizeof *keys, compare_keys);
    data->series_count = 0;
    for (size_t i = 0; i < data->samples; i++) {
        data->order[i] = keys[i].sample;
        data->continues[i] =
            i + 1 < data->samples && strcmp(keys[i].series, keys[i + 1].series) == 0;
        data->series_count += !data->continues[i];
        if (data->continues[i] && keys[i].time == keys[i + 1].time && sorting->problem[0] == '\0')
            base_format(ctx, sorting->problem, sizeof sorting->problem,
                        "samples %u and %u of one series both have the time %s; tell replicates "
                        "apart in a %s called series",
                        keys[i].sample + 1, keys[i + 1].sample + 1,
                        ns_data_label(data, sorting->time_label, keys[i].sample),
                        data->genes_in_rows ? "row" : "column");
    }
    return NS_OK;
}

/* Where times repeat, a label of any name may be what tells the series apart. */
static ns_status
try_other_labels(ns_context *ctx, struct sorting *sorting)
{
    ns_data *data = sorting->data;

    for (size_t i = 0; i < data->label_count; i++) {
        enum ns_role role = data->labels[i].role;
        if (i == sorting->time_label || (role != NS_ROLE_NAME && role != NS_ROLE_OTHER))
            continue;
        data->labels[i].role = NS_ROLE_SERIES;
        BASE_TRY(sort_samples(ctx, sorting));
        if (sorting->problem[0] == '\0' && 2 * data->series_count <= data->samples)
            return base_warn(ctx, "\"%s\" was taken to name the series", data->labels[i].text);
        data->labels[i].role = role;
    }
    return sort_samples(ctx, sorting);
}

static ns_status
find_order(ns_context *ctx, struct sorting *sorting)
{
    ns_data *data = sorting->data;
    size_t names = find_label(data, NS_ROLE_NAME);

    sorting->time_label = find_label(data, NS_ROLE_TIME);
    if (sorting->time_label == NONE && names != NONE && names_are_times(ctx, data, names)) {
        sorting->time_label = names;
        sorting->times_are_names = true;
    }
    BASE_TRY(sort_samples(ctx, sorting));
    if (sorting->problem[0] != '\0' && sorting->time_label != NONE)
        BASE_TRY(try_other_labels(ctx, sorting));
    for (size_t i = 0; i < data->label_count; i++)
        if (data->labels[i].role == NS_ROLE_OTHER)
            BASE_TRY(base_warn(ctx,
                               "\"%s\" is no gene, and was not used; call it series if it names "
                               "the series",
                               data->labels[i].text));
    if (sorting->problem[0] == '\0')
        return NS_OK;
    data->disorder = base_copy_text(ctx, sorting->problem, strlen(sorting->problem));
    return data->disorder != NULL ? NS_OK : NS_ERR_NO_MEMORY;
}

static ns_status
keep_times(ns_context *ctx, const struct sorting *sorting)
{
    ns_data *data = sorting->data;

    data->times = BASE_NEW(ctx, double, data->samples);
    if (data->times == NULL)
        return NS_ERR_NO_MEMORY;
    for (size_t i = 0; i < data->samples; i++)
        data->times[i] = sorting->keys[i].time;
    return NS_OK;
}

ns_status
ns_data_sort(ns_context *ctx, ns_data *data)
{
    struct sorting sorting = {.data = data, .series = {.ctx = ctx}};
    ns_status status = NS_ERR_NO_MEMORY;

    sorting.keys = BASE_NEW(ctx, struct key, data->samples);
    data->order = BASE_NEW(ctx, uint32_t, data->samples);
    data->continues = BASE_NEW(ctx, bool, data->samples);
    if (sorting.keys != NULL && data->order != NULL && data->continues != NULL)
        status = find_order(ctx, &sorting);
    if (status == NS_OK && sorting.time_label != NONE)
        status = keep_times(ctx, &sorting);
    base_free(sorting.keys);
    base_free(sorting.series.data);
    return status;
}
