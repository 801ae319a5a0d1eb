/* Values for variables, as people type them. */
#ifndef NETWORK_SETTINGS_H
#define NETWORK_SETTINGS_H

#include "network/network.h"

/*
 * Reads "A=1, p53=1..2, B=0.3, @name, *=0" into a new array of each variable's probability of being
 * on, which is NaN for those left out. A fraction is an error unless `fractions` allows it. A
 * variable that a range leaves open has 0.5 if it does, and otherwise NaN.
 */
ab_status ab_settings_parse(ab_context *ctx, const ab_network *network, const char *text,
                            bool fractions, double **out);

/* As against such a list. */
bool ab_is_pattern_text(const char *text);

/*
 * Checks a pattern and copies it to `row`, one character a variable, filling in what levels
 * imply ("*1" is "11"). Spaces are skipped, and '-' and '?' mean '*'.
 */
ab_status ab_pattern_parse(ab_context *ctx, const ab_network *network, const char *text, char *row);

/* The same filling in, of the characters of one species. Fails if they fit no level. */
ab_status ab_pattern_complete(ab_context *ctx, const ab_network *network, uint32_t species,
                              char *characters);

/* Reads "A, p53" as a grouping: writes '*' into the terminated `marks` for each of their variables.
 */
ab_status ab_names_parse(ab_context *ctx, const ab_network *network, const char *names,
                         char *marks);

#endif
