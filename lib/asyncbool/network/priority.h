/* Priority classes. An array of them has an entry for each flip, as weights have. */
#ifndef NETWORK_PRIORITY_H
#define NETWORK_PRIORITY_H

#include "network/network.h"

#include <asyncbool/priority.h>

/* The highest class of a network as given. */
uint32_t ab_count_classes(const ab_network *given);

/* Reads a list of variables for each class, into `classes` that are all 0. */
ab_status ab_classes_parse(ab_context *ctx, const ab_network *network, const char *const *texts,
                           size_t count, uint32_t *classes);

/* ab_network_prioritize() from an array. No class may be above the number of flips. */
ab_status ab_network_set_classes(ab_context *ctx, const ab_network *network,
                                 const uint32_t *classes, ab_network **out);

/* Makes a network with the classes of `like`, which has as many variables. */
ab_status ab_network_copy_classes(ab_context *ctx, const ab_network *network,
                                  const ab_network *like, ab_network **out);

#endif
