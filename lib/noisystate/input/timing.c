#include "input/timing.h"

#include "base/memory.h"
#include "input/moment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EVEN_TOLERANCE 1e-6 /* of intervals that count as equal, relative to the first */

static size_t
find_label(const ns_data *data, enum ns_role role, size_t from)
{
    for (size_t i = from; i < data->label_count; i++)
        if (data->labels[i].role == role)
            return i;
    return NS_NO_LABEL;
}

/* The length of a name without a last point and digits. */
static size_t
stem_length(const char *name)
{
    const char *point = strrchr(name, '.');
    bool has_suffix = point != NULL && point[1] != '\0' && point[1] != '0' &&
                      point[1 + strspn(point + 1, "0123456789")] == '\0';

    return has_suffix ? (size_t)(point - name) : strlen(name);
}

/* Such as t0, t0.1 and on to t0.9, t1 and t1.1, whose suffixes are decimals after all. */
static bool
are_evenly_spaced(const ns_context *ctx, const ns_data *data, size_t label)
{
    double last = 0, step = 0;

    for (size_t s = 0; s < data->samples; s++) {
        const char *name = ns_data_label(data, label, s);
        struct ns_moment moment;
        if (!ns_moment_find(ctx, name, strlen(name), &moment))
            return false;
        if (s == 1)
            step = moment.time - last;
        if (s > 0 && !(fabs(moment.time - last - step) < EVEN_TOLERANCE * step))
            return false;
        last = moment.time;
    }
    return true;
}

/*
 * pandas and R put .1, .2 and so on after a header that repeats. Sets the names' own lengths, which
 * leave that out.
 */
static ns_status
find_renaming(ns_context *ctx, struct ns_timing *timing, size_t label)
{
    const ns_data *data = timing->data;
    struct base_names stems = {0};
    uint32_t *repeats = BASE_NEW(ctx, uint32_t, data->samples);
    ns_status status = repeats != NULL ? NS_OK : NS_ERR_NO_MEMORY;
    size_t renamed = 0;

    for (size_t s = 0; s < data->samples && status == NS_OK; s++) {
        const char *name = ns_data_label(data, label, s);
        size_t length = stem_length(name);
        uint32_t stem = name[length] != '\0' ? base_names_find(&stems, name, length) : BASE_NO_NAME;
        if (stem != BASE_NO_NAME && strtoul(name + length + 1, NULL, 10) == repeats[stem] + 1) {
            repeats[stem]++;
            renamed++;
        } else {
            length = strlen(name);
            status = base_names_add(ctx, &stems, name, length, &stem);
        }
        timing->own_lengths[s] = length;
    }
    /* Replicates repeat most times; a lone 0.1 after 0 is a time. */
    timing->is_renamed =
        renamed > 1 && 2 * renamed > stems.count && !are_evenly_spaced(ctx, data, label);
    for (size_t s = 0; s < data->samples && !timing->is_renamed; s++)
        timing->own_lengths[s] = strlen(ns_data_label(data, label, s));
    base_names_clear(&stems);
    base_free(repeats);
    return status;
}

static bool
read_name(const ns_context *ctx, const struct ns_timing *timing, size_t label, size_t sample,
          struct ns_moment *moment)
{
    const char *name = ns_data_label(timing->data, label, sample);
    size_t length = timing->own_lengths[sample];

    /* Bare numbers are times at the head of a column; beside a row they only number it. */
    return ns_moment_find(ctx, name, length, moment) &&
           (moment->is_marked ||
            (moment->start == 0 && moment->end == length && timing->data->genes_in_rows));
}

static ns_status
try_names(ns_context *ctx, struct ns_timing *timing, size_t label)
{
    struct ns_moment moment;

    BASE_TRY(find_renaming(ctx, timing, label));
    for (size_t s = 0; s < timing->data->samples; s++) {
        if (!read_name(ctx, timing, label, s, &moment))
            return NS_OK;
        BASE_TRY(base_poll(ctx, 0));
    }
    timing->name_label = label;
    return NS_OK;
}

/* Such as T0.1, T0.2, T1.1 and T1.2, whose decimals may well number the replicates. */
static bool
may_number_replicates(const ns_context *ctx, const struct ns_timing *timing)
{
    const ns_data *data = timing->data;

    for (size_t s = 0; s < data->samples; s++) {
        const char *name = ns_data_label(data, timing->name_label, s);
        struct ns_moment moment;
        if (name[stem_length(name)] == '\0' ||
            !read_name(ctx, timing, timing->name_label, s, &moment) || name[moment.end] != '\0')
            return false;
    }
    return !are_evenly_spaced(ctx, data, timing->name_label);
}

static ns_status
note_names(ns_context *ctx, const struct ns_timing *timing)
{
    const char *first = ns_data_label(timing->data, timing->name_label, 0);
    struct ns_moment moment;

    if (read_name(ctx, timing, timing->name_label, 0, &moment) && moment.has_rival)
        BASE_TRY(ns_data_note(ctx, timing->data,
                              "of the two times in \"%s\", %.*s was taken for the time, and the "
                              "other to name the series",
                              first, (int)(moment.end - moment.start), first + moment.start));
    if (may_number_replicates(ctx, timing))
        return ns_data_note(ctx, timing->data,
                            "the end of \"%s\" was taken for a decimal of its time; if it numbers "
                            "a replicate, write _rep in place of the point",
                            first);
    if (!timing->is_renamed)
        return NS_OK;
    return ns_data_note(ctx, timing->data,
                        "the samples' names repeat with .1, .2 and so on after them, and these "
                        "were taken for replicates");
}

ns_status
ns_timing_choose(ns_context *ctx, struct ns_timing *timing)
{
    ns_data *data = timing->data;

    timing->time_label = find_label(data, NS_ROLE_PSEUDOTIME, 0);
    data->is_pseudotime = timing->time_label != NS_NO_LABEL;
    if (!data->is_pseudotime)
        timing->time_label = find_label(data, NS_ROLE_TIME, 0);
    timing->name_label = NS_NO_LABEL;
    for (size_t i = 0; i < data->label_count && timing->name_label == NS_NO_LABEL; i++)
        if (data->labels[i].role == NS_ROLE_NAME || data->labels[i].role == NS_ROLE_TITLE)
            BASE_TRY(try_names(ctx, timing, i));
    timing->uses_names = timing->time_label == NS_NO_LABEL && timing->name_label != NS_NO_LABEL;

    for (size_t i = 0; i < data->label_count; i++)
        if (data->labels[i].role == NS_ROLE_TIME && i != timing->time_label)
            BASE_TRY(ns_data_note(ctx, data, "\"%s\" was taken for the time, and \"%s\" not used",
                                  data->labels[timing->time_label].text, data->labels[i].text));
    return timing->uses_names ? note_names(ctx, timing) : NS_OK;
}

static bool
is_absent(const char *label)
{
    return label[0] == '\0' || ns_cell_is_token(label, " na n/a #n/a nan ");
}

static void
add_series_labels(const ns_context *ctx, struct ns_timing *timing, size_t sample)
{
    const ns_data *data = timing->data;

    for (size_t i = 0; i < data->label_count; i++) {
        const char *text = ns_data_label(data, i, sample);
        enum ns_role role = data->labels[i].role;
        if (role != NS_ROLE_SERIES && role != NS_ROLE_KNOCKOUT && role != NS_ROLE_OVEREXPRESSION)
            continue;
        if (role == NS_ROLE_SERIES && !data->is_pseudotime &&
            is_absent(text) != is_absent(ns_data_label(data, i, 0)))
            base_format(ctx, timing->problem, sizeof timing->problem,
                        "the %s of sample %zu is empty or NA; give it for every sample",
                        data->labels[i].text, is_absent(text) ? sample + 1 : 1);
        base_puts(&timing->series, text);
        base_puts(&timing->series, "\t");
    }
}

/* A cell belongs to the first branch that gives it a pseudotime, or else stands alone. */
static void
read_pseudotime(const ns_context *ctx, struct ns_timing *timing, size_t sample)
{
    const ns_data *data = timing->data;
    size_t branches = 0;

    for (size_t i = timing->time_label; i != NS_NO_LABEL;
         i = find_label(data, NS_ROLE_PSEUDOTIME, i + 1)) {
        const char *text = ns_data_label(data, i, sample);
        double time;
        enum ns_cell_kind kind = ns_cell_read(ctx, text, &time);
        if (kind == NS_CELL_TEXT && !ns_cell_is_word(text, " inf infinity "))
            base_format(ctx, timing->problem, sizeof timing->problem,
                        "the pseudotime of sample %zu, \"%s\", is not a number", sample + 1, text);
        if (isfinite(time) && branches++ == 0) {
            timing->keys[sample].time = time;
            base_printf(&timing->series, "%zu", i);
        }
    }
    if (branches == 0)
        base_printf(&timing->series, "alone %zu", sample);
    timing->untimed += branches == 0;
    timing->shared += branches > 1;
}

/* One sample's time, to which the others' must be comparable. */
struct reference {
    const char *text;
    struct ns_moment moment;
};

static void
set_time(const ns_context *ctx, struct ns_timing *timing, size_t sample, struct reference given,
         struct reference *known)
{
    bool same_prefix =
        given.moment.start == known->moment.start &&
        (given.moment.start == 0 || strncmp(given.text, known->text, given.moment.start) == 0);
    bool same_scale = given.moment.has_unit == known->moment.has_unit || given.moment.time == 0 ||
                      known->moment.time == 0;

    timing->keys[sample].time = given.moment.time;
    if (sample > 0 && (!same_scale || (!same_prefix && timing->time_label != NS_NO_LABEL)))
        base_format(ctx, timing->problem, sizeof timing->problem,
                    "the times \"%s\" and \"%s\" cannot be compared; give times as numbers",
                    known->text, given.text);
    if (known->moment.time == 0)
        *known = given;
}

static void
read_time(const ns_context *ctx, struct ns_timing *timing, size_t sample, struct reference *known)
{
    struct reference given = {.text = ns_data_label(timing->data, timing->time_label, sample)};
    size_t length = strlen(given.text);

    if (ns_moment_find(ctx, given.text, length, &given.moment) && given.moment.end == length &&
        !given.moment.has_rival && isfinite(given.moment.time))
        set_time(ctx, timing, sample, given, known);
    else
        base_format(ctx, timing->problem, sizeof timing->problem,
                    "the time of sample %zu, \"%s\", is not a number", sample + 1, given.text);
}

static void
add_name(const ns_context *ctx, struct ns_timing *timing, size_t sample, struct reference *known)
{
    struct reference given = {.text = ns_data_label(timing->data, timing->name_label, sample)};

    read_name(ctx, timing, timing->name_label, sample, &given.moment);
    base_append(&timing->series, given.text, given.moment.start);
    base_puts(&timing->series, given.text + given.moment.end);
    if (timing->time_label == NS_NO_LABEL)
        set_time(ctx, timing, sample, given, known);
}

ns_status
ns_timing_read(ns_context *ctx, struct ns_timing *timing)
{
    const ns_data *data = timing->data;
    struct reference known = {.text = ""};

    timing->problem[0] = '\0';
    timing->series.length = timing->untimed = timing->shared = 0;
    for (size_t s = 0; s < data->samples; s++) {
        timing->keys[s] = (struct ns_key){
            .offset = timing->series.length, .time = (double)s, .sample = (uint32_t)s};
        add_series_labels(ctx, timing, s);
        if (timing->problem[0] == '\0' && timing->uses_names)
            add_name(ctx, timing, s, &known);
        if (timing->problem[0] == '\0' && data->is_pseudotime)
            read_pseudotime(ctx, timing, s);
        else if (timing->problem[0] == '\0' && timing->time_label != NS_NO_LABEL)
            read_time(ctx, timing, s, &known);
        base_append(&timing->series, "", 1);
        BASE_TRY(timing->series.status);
        BASE_TRY(base_poll(ctx, 0));
    }
    if (timing->untimed == data->samples && timing->problem[0] == '\0')
        base_format(ctx, timing->problem, sizeof timing->problem, "\"%s\" has no numbers",
                    data->labels[timing->time_label].text);
    for (size_t s = 0; s < data->samples; s++)
        timing->keys[s].series = timing->series.data + timing->keys[s].offset;
    return NS_OK;
}
