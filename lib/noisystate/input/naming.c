/* Reads times and series from the samples' names. */
#include "input/timing.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EVEN_TOLERANCE 1e-6 /* of intervals that count as equal, relative to the first */

/* Of the numbers in their range, donors have this share, and days have not. */
#define NUMBERED_SHARE 0.75

enum {
    LEAST_TIMES = 3,
    MOST_REPLICATES = 99
};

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

bool
ns_naming_read(const ns_context *ctx, const struct ns_timing *timing, size_t sample,
               struct ns_moment *moment)
{
    const char *name = ns_data_label(timing->data, timing->name_label, sample);
    size_t length = timing->own_lengths[sample];

    if (!ns_moment_find(ctx, name, length, moment))
        return false;
    /* Bare numbers are times at the head of a column; beside a row they only number it. */
    bool is_time = moment->is_marked ||
                   (moment->start == 0 && moment->end == length && timing->data->genes_in_rows);
    if (timing->numbers_replicates) {
        moment->time = moment->whole_time;
        moment->end = moment->whole_end;
    }
    return is_time;
}

/* In T0.1, T0.2, T1.1 and T1.2, or in 0h01 and 0h02, the same few parts follow every time. */
static ns_status
find_numbering(ns_context *ctx, struct ns_timing *timing)
{
    size_t counts[MOST_REPLICATES + 1] = {0}, repeated = 0;
    struct ns_moment first, moment;
    bool has_times = false;

    ns_naming_read(ctx, timing, 0, &first);
    for (size_t s = 0; s < timing->data->samples; s++) {
        ns_naming_read(ctx, timing, s, &moment);
        if (moment.part == 0 || moment.part > MOST_REPLICATES)
            return NS_OK;
        repeated += ++counts[moment.part] == 2;
        has_times |= moment.whole_time != first.whole_time;
        BASE_TRY(base_poll(ctx, 0));
    }
    timing->numbers_replicates = has_times && counts[1] > 1 && repeated > 1;
    return NS_OK;
}

ns_status
ns_naming_try(ns_context *ctx, struct ns_timing *timing, size_t label)
{
    struct ns_moment moment;

    BASE_TRY(find_renaming(ctx, timing, label));
    timing->name_label = label;
    for (size_t s = 0; s < timing->data->samples; s++) {
        if (!ns_naming_read(ctx, timing, s, &moment)) {
            timing->name_label = NS_NO_LABEL;
            return NS_OK;
        }
        BASE_TRY(base_poll(ctx, 0));
    }
    return find_numbering(ctx, timing);
}

ns_status
ns_naming_note(ns_context *ctx, const struct ns_timing *timing)
{
    const char *first = ns_data_label(timing->data, timing->name_label, 0);
    struct ns_moment moment;

    ns_naming_read(ctx, timing, 0, &moment);
    int length = (int)(moment.end - moment.start);
    if (moment.has_rival)
        BASE_TRY(ns_data_note(ctx, timing->data,
                              "of the two times in \"%s\", %.*s was taken for the time, and the "
                              "other to name the series",
                              first, length, first + moment.start));
    if (timing->numbers_replicates)
        return ns_data_note(ctx, timing->data,
                            "in \"%s\", %.*s was taken for the time, and the number after it for "
                            "the replicate",
                            first, length, first + moment.start);
    if (!timing->is_renamed)
        return NS_OK;
    return ns_data_note(ctx, timing->data,
                        "the samples' names repeat with .1, .2 and so on after them, and these "
                        "were taken for replicates");
}

/* Donors, healthy subjects and controls are numbered from 1, with few gaps. */
static bool
may_number_subjects(double *numbers, size_t count)
{
    size_t distinct = 1;

    qsort(numbers, count, sizeof *numbers, ns_compare_numbers);
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] <= 0 || numbers[i] != floor(numbers[i]))
            return false;
        distinct += i > 0 && numbers[i] != numbers[i - 1];
    }
    return distinct < LEAST_TIMES ||
           (double)distinct >= NUMBERED_SHARE * (numbers[count - 1] - numbers[0] + 1);
}

ns_status
ns_naming_check(ns_context *ctx, struct ns_timing *timing)
{
    const ns_data *data = timing->data;
    const char *name = ns_data_label(data, timing->name_label, 0);
    struct ns_moment first, moment;
    bool has_one_letter = true;

    ns_naming_read(ctx, timing, 0, &first);
    for (size_t s = 0; s < data->samples; s++) {
        ns_naming_read(ctx, timing, s, &moment);
        if (moment.initial == '\0')
            return NS_OK;
        has_one_letter &= moment.initial == first.initial;
        BASE_TRY(base_poll(ctx, 0));
    }
    double *numbers = BASE_NEW(ctx, double, data->samples);
    if (numbers == NULL)
        return NS_ERR_NO_MEMORY;
    for (size_t s = 0; s < data->samples; s++) {
        ns_naming_read(ctx, timing, s, &moment);
        numbers[s] = moment.time;
    }
    bool is_in_doubt = !has_one_letter || may_number_subjects(numbers, data->samples);
    bool has_zero = numbers[0] == 0;
    int length = (int)(first.end - first.start);
    base_free(numbers);
    if (is_in_doubt)
        base_format(ctx, timing->problem, sizeof timing->problem,
                    "%.*s may be a time, or number a donor or a control; write times as in day1, "
                    "1h or t1",
                    length, name + first.start);
    if (is_in_doubt || has_zero)
        return NS_OK;
    return ns_data_note(ctx, timing->data,
                        "%.*s was taken for a time; if it numbers a donor or a control, choose the "
                        "steady mode",
                        length, name + first.start);
}

/* The length of the word at the start of a text, or 1 for a mark. */
static size_t
word_length(const char *text, size_t length)
{
    size_t end = 0;

    while (end < length && (ns_is_letter(text[end]) || ns_is_digit(text[end])))
        end++;
    return BASE_MAX(end, 1);
}

static bool
is_identifier(const struct ns_timing *timing, const char *word, size_t length)
{
    uint32_t number = base_names_find(&timing->words, word, length);

    return number != BASE_NO_NAME && !timing->is_repeated[number];
}

static void
append_words(struct ns_timing *timing, const char *text, size_t length)
{
    for (size_t at = 0, size; at < length; at += size) {
        size = word_length(text + at, length - at);
        if (!is_identifier(timing, text + at, size))
            base_append(&timing->series, text + at, size);
    }
}

void
ns_naming_add_series(struct ns_timing *timing, const char *name, const struct ns_moment *moment)
{
    append_words(timing, name, moment->start);
    append_words(timing, name + moment->end, strlen(name + moment->end));
}

static ns_status
count_words(ns_context *ctx, struct ns_timing *timing, const char *text, size_t length)
{
    for (size_t at = 0, size; at < length; at += size) {
        size_t known = timing->words.count;
        uint32_t number;
        size = word_length(text + at, length - at);
        BASE_TRY(BASE_RESERVE(ctx, timing->is_repeated, timing->word_capacity, known + 1));
        BASE_TRY(base_names_add(ctx, &timing->words, text + at, size, &number));
        /* A word such as "mock" names a series, however short that is. */
        timing->is_repeated[number] =
            number < known || (strcspn(timing->words.names[number], "0123456789") == size &&
                               strspn(timing->words.names[number], "ACGT") < NS_BARCODE_LENGTH);
    }
    return NS_OK;
}

ns_status
ns_naming_find_identifiers(ns_context *ctx, struct ns_timing *timing)
{
    struct ns_moment moment;

    for (size_t s = 0; s < timing->data->samples; s++) {
        const char *name = ns_data_label(timing->data, timing->name_label, s);
        ns_naming_read(ctx, timing, s, &moment);
        BASE_TRY(count_words(ctx, timing, name, moment.start));
        BASE_TRY(count_words(ctx, timing, name + moment.end, strlen(name + moment.end)));
        BASE_TRY(base_poll(ctx, 0));
    }
    return NS_OK;
}
