/* How variables are written: by label for people, and by name for programs. */
#ifndef ASYNCBOOL_NAMES_H
#define ASYNCBOOL_NAMES_H

#include "common/output.h"
#include "model.h"

/* What a variable's species is called. */
const char *names_species(const struct out *out, const ab_network *network, size_t variable);

/* What goes between the names in a list: a space, unless a name has one. */
const char *names_separator(const struct out *out, const ab_network *network);

/* One value: a variable. People see "p53>=2" for part of a multi-level one. */
void names_variable(struct out *out, const ab_network *network, size_t variable);

/* One value: the names of the variables that have `digit` in the pattern, with levels. */
void names_in_pattern(struct out *out, const ab_network *network, const char *pattern, char digit);

#endif
