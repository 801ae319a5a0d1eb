/* Patterns side by side for people, by name: what tells them apart, and what all of them share. */
#ifndef ASYNCBOOL_COMPARISON_H
#define ASYNCBOOL_COMPARISON_H

#include "names.h"

enum {
    MOST_COMPARED = 20 /* as many as fit a line; more are compared in turns */
};

struct comparison {
    const ab_network *network;
    const char *patterns; /* one after another, each terminated */
    size_t count;
    uint64_t first_number;
    const char *asterisk; /* what * means, such as "oscillating" */
};

ab_status comparison_write(struct cli_call *call, struct comparison all);

#endif
