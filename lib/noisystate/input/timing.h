/* Each sample's series and time, as the labels give them. */
#ifndef NS_INPUT_TIMING_H
#define NS_INPUT_TIMING_H

#include "input/data.h"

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
    bool uses_names;     /* the names tell the series */
    size_t untimed, shared;          /* cells with no pseudotime, and with several */
    char problem[BASE_MESSAGE_SIZE]; /* why there is no order, or "" */
};

/* Finds the labels that hold the times. */
ns_status ns_timing_choose(ns_context *ctx, struct ns_timing *timing);

/* Fills in the keys, in the order of the samples, or else the problem. */
ns_status ns_timing_read(ns_context *ctx, struct ns_timing *timing);

#endif
