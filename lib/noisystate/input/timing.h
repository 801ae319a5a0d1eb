/* Each sample's series and time, as the labels give them. */
#ifndef NS_INPUT_TIMING_H
#define NS_INPUT_TIMING_H

#include "input/data.h"
#include "input/moment.h"

#define NS_NO_LABEL SIZE_MAX

struct ns_key {
    const char *series;
    size_t offset; /* of `series`, while the text may still move */
    double time;
    uint32_t sample;
    uint32_t replicate; /* tells apart the series that no label does */
};

struct ns_timing {
    ns_data *data;
    struct ns_key *keys;
    struct base_text series;
    size_t time_label;   /* the first, if each branch has a pseudotime */
    size_t name_label;   /* has names such as wt_t0, of which all but the time tells the series */
    size_t *own_lengths; /* of those names, without a repeat's number */
    bool is_renamed;     /* some have such a number */
    bool numbers_replicates;         /* the part after each time does, as in T0.1 and T0.2 */
    bool uses_names;                 /* the names tell the series */
    size_t untimed, shared;          /* cells with no pseudotime, and with several */
    const char *months;              /* a time such as 3m */
    bool has_days, has_shorter;      /* among the other times after 0 */
    char problem[BASE_MESSAGE_SIZE]; /* why there is no order, or "" */

    /* If the names hold identifiers: their words, of which only the repeated ones tell a series. */
    struct base_names words;
    bool *is_repeated;
    size_t word_capacity;
};

/* Finds the labels that hold the times. */
ns_status ns_timing_choose(ns_context *ctx, struct ns_timing *timing);

/* Fills in the keys, in the order of the samples, or else the problem. */
ns_status ns_timing_read(ns_context *ctx, struct ns_timing *timing);

/* Makes a label the `name_label` if each of its names has a time. */
ns_status ns_naming_try(ns_context *ctx, struct ns_timing *timing, size_t label);

/* Finds the time in a sample's name. */
bool ns_naming_read(const ns_context *ctx, const struct ns_timing *timing, size_t sample,
                    struct ns_moment *moment);

/* Appends the rest of the name to `series`. */
void ns_naming_add_series(struct ns_timing *timing, const char *name,
                          const struct ns_moment *moment);

/* Notes what is assumed of the names. */
ns_status ns_naming_note(ns_context *ctx, const struct ns_timing *timing);

/* Once the keys are read: sets the problem if names such as D1 may be no times at all. */
ns_status ns_naming_check(ns_context *ctx, struct ns_timing *timing);

/* Fills in the words, so that accession numbers and barcodes no longer tell series apart. */
ns_status ns_naming_find_identifiers(ns_context *ctx, struct ns_timing *timing);

#endif
