/*
 * The grammar of a list of settings, such as "A=1, p53=0..1, *=0, @name, A:B=0, C=1 if A & !B".
 * settings.c makes values of it, and changes.c a perturbation.
 */
#ifndef NETWORK_SETTING_LIST_H
#define NETWORK_SETTING_LIST_H

#include "base/text.h"
#include "network/network.h"

struct ab_setting {
    struct ab_span span;      /* empty for '*' */
    struct ab_span regulator; /* empty, unless the value is the one that the span's rule sees */
    double low, high;         /* equal except in a range; NaN if the value is no number */
    const char *value, *condition; /* as typed; the latter may be NULL */
    size_t value_length, condition_length;
    size_t entry; /* counts the typed entries from 1; all of a stored name's settings share one */
    bool stored;
};

struct ab_setting_list {
    const ab_network *network;
    bool mutants; /* whether a stored name may be a mutant's */
    ab_status (*take)(ab_context *ctx, const struct ab_setting *setting, void *job);
    void *job;
};

ab_status ab_setting_list_read(ab_context *ctx, const struct ab_setting_list *list,
                               const char *text);

/* Fails unless the value suits a span: a level, a range or, if allowed, a probability. */
ab_status ab_setting_check(ab_context *ctx, const ab_network *network,
                           const struct ab_setting *setting, struct ab_span span, bool fractions);

/* A number, "true", "on", "false" or "off"; otherwise NaN. */
double ab_read_value(const ab_context *ctx, const char *text, size_t length);

/* Whether a name may need them in a condition. */
bool ab_needs_quotes(const char *name);

/* Appends a name as a list needs it. */
void ab_append_name(struct base_text *text, const char *name);

#endif
