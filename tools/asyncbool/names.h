/* How variables are written: by label for people, and by name for programs. */
#ifndef ASYNCBOOL_NAMES_H
#define ASYNCBOOL_NAMES_H

#include "common/output.h"
#include "model.h"

/* Whether a pattern has too many digits for people, who then get names. */
bool names_replace_patterns(const struct out *out, const ab_network *network);

/* Flags the outputs. It is part of writing a result, so a limit that has been met does not stop it.
 */
ab_status names_outputs(struct cli_call *call, const ab_network *network, uint8_t *flags);

/* The levels that a pattern allows the species which begins at a variable. */
struct levels {
    unsigned low, high;
};
struct levels names_levels(const ab_network *network, const char *pattern, size_t variable);

/* What a variable's species is called. */
const char *names_species(const struct out *out, const ab_network *network, size_t variable);

/* What goes between the names in a list: a space, unless a name has one. */
const char *names_separator(const struct out *out, const ab_network *network);

/* What a variable is called. People see "p53>=2" for part of a multi-level one. */
struct label {
    char text[2 * 4096 + 32]; /* two names at their limit, and a level */
};
const char *names_label(const struct out *out, const ab_network *network, size_t variable,
                        struct label *room);

/* One value: that name. */
void names_variable(struct out *out, const ab_network *network, size_t variable);

/* One value: the names of the variables that have `digit` in the pattern, with levels. */
void names_in_pattern(struct out *out, const ab_network *network, const char *pattern, char digit);

/* Whether there are any such, and a value for each, within a list. */
bool names_any(const ab_network *network, const char *pattern, char digit);
void names_each(struct out *out, const ab_network *network, const char *pattern, char digit);

/* One value: a pattern, or for people a long one as "on: A B; changing: C; any others off". */
void names_pattern(struct out *out, const ab_network *network, const char *pattern);

#endif
