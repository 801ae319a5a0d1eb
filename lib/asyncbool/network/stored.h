/* The states and mutants that a model's file names. Each is kept as a person would type it. */
#ifndef NETWORK_STORED_H
#define NETWORK_STORED_H

#include "base/names.h"

enum ab_stored_kind {
    AB_STORED_STATE,
    AB_STORED_INPUTS, /* a state of the inputs alone */
    AB_STORED_MUTANT,
    AB_STORED_KINDS
};

struct ab_stored_list {
    struct base_names names;
    char **definitions; /* for each name */
    size_t capacity;
};

/* Start from {0}. */
struct ab_stored {
    struct ab_stored_list lists[AB_STORED_KINDS];
    size_t longest_name;
};

void ab_stored_clear(struct ab_stored *stored);

/* A name that is taken gets its position in the list after it, unless the two are the same. */
ab_status ab_stored_add(ab_context *ctx, struct ab_stored *stored, enum ab_stored_kind kind,
                        const char *name, const char *definition);

/* NULL if there is none. */
const char *ab_stored_find(const struct ab_stored *stored, enum ab_stored_kind kind,
                           const char *name, size_t length);

bool ab_stored_has(const struct ab_stored *stored, const char *name, size_t length);

/* The length of the longest name that begins a list and ends one of its entries; 0 if none does. */
size_t ab_stored_match(const struct ab_stored *stored, const char *list);

/* Fails for a name that is no state's or, with `mutants`, no mutant's either. It lists those. */
ab_status ab_stored_refuse(ab_context *ctx, const struct ab_stored *stored, const char *name,
                           size_t length, bool mutants);

#endif
