#include "input/timing.h"

#include <math.h>
#include <string.h>

static size_t
find_label(const ns_data *data, enum ns_role role, size_t from)
{
    for (size_t i = from; i < data->label_count; i++)
        if (data->labels[i].role == role)
            return i;
    return NS_NO_LABEL;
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
            BASE_TRY(ns_naming_try(ctx, timing, i));
    timing->uses_names = timing->time_label == NS_NO_LABEL && timing->name_label != NS_NO_LABEL;

    for (size_t i = 0; i < data->label_count; i++)
        if (data->labels[i].role == NS_ROLE_TIME && i != timing->time_label)
            BASE_TRY(ns_data_note(ctx, data, "\"%s\" was taken for the time, and \"%s\" not used",
                                  data->labels[timing->time_label].text, data->labels[i].text));
    return timing->uses_names ? ns_naming_note(ctx, timing) : NS_OK;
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

static bool
is_in_seconds(const struct ns_moment *moment)
{
    return moment->has_unit || moment->word_unit > 0;
}

static void
note_unit(struct ns_timing *timing, struct reference given)
{
    if (given.moment.time == 0)
        return;
    if (given.moment.may_be_months)
        timing->months = given.text;
    else if (given.moment.is_in_days)
        timing->has_days = true;
    else
        timing->has_shorter = true;
}

static void
set_time(const ns_context *ctx, struct ns_timing *timing, size_t sample, struct reference given,
         struct reference *known)
{
    bool same_prefix =
        given.moment.start == known->moment.start &&
        (given.moment.start == 0 || strncmp(given.text, known->text, given.moment.start) == 0);
    bool same_scale = is_in_seconds(&given.moment) == is_in_seconds(&known->moment) ||
                      given.moment.time == 0 || known->moment.time == 0;

    timing->keys[sample].time = given.moment.time * fmax(given.moment.word_unit, 1);
    note_unit(timing, given);
    if (sample > 0 && (!same_scale || (!same_prefix && timing->time_label != NS_NO_LABEL)))
        base_format(ctx, timing->problem, sizeof timing->problem,
                    "the times \"%s\" and \"%s\" cannot be compared; give times as numbers",
                    known->text, given.text);
    if (given.moment.is_clock && given.moment.time < timing->keys[0].time)
        base_format(
            ctx, timing->problem, sizeof timing->problem,
            "\"%s\" may be before the first sample, or on the next day; give the time since "
            "the start, as a number",
            given.text);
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

    ns_naming_read(ctx, timing, sample, &given.moment);
    ns_naming_add_series(timing, given.text, &given.moment);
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
    if (timing->months != NULL && timing->has_days && !timing->has_shorter)
        base_format(ctx, timing->problem, sizeof timing->problem,
                    "the m of \"%s\" may be minutes or months; write min, or give the time in days",
                    timing->months);
    if (timing->untimed == data->samples && timing->problem[0] == '\0')
        base_format(ctx, timing->problem, sizeof timing->problem, "\"%s\" has no numbers",
                    data->labels[timing->time_label].text);
    for (size_t s = 0; s < data->samples; s++)
        timing->keys[s].series = timing->series.data + timing->keys[s].offset;
    return NS_OK;
}
