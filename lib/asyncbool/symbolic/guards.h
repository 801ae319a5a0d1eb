/*
 * What a rule can do while the modules upstream stay in their attractor. They move through all its
 * states whatever happens downstream, so a rule can take a value if any of those states gives it.
 */
#ifndef SYMBOLIC_GUARDS_H
#define SYMBOLIC_GUARDS_H

#include "symbolic/part.h"

struct ab_translator {
    struct ab_dd *dd;
    const struct ab_part *part;
    uint32_t *stamps, stamp; /* for each position */
    uint32_t *drivers;
};

/* Functions of the labels upstream, and of the values in the rule's own module. */
struct ab_guards {
    ab_set rises, falls; /* where the rule can be true, and where it can be false */
    bool driven;         /* it reads something that may oscillate */
    bool reads_own;      /* it reads its own module */
};

void ab_translator_open(struct ab_dd *dd, const struct ab_part *part, struct ab_translator *t);
void ab_translator_close(struct ab_translator *t);

/* The modules before `module` must be solved. AB_NO_VERTEX stands for one after the last. */
struct ab_guards ab_translate(struct ab_translator *t, uint32_t module, ab_set rule);

#endif
