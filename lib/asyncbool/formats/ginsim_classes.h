/* The sets of priority classes that a .zginml file stores. They are read when they are asked for.
 */
#ifndef FORMATS_GINSIM_CLASSES_H
#define FORMATS_GINSIM_CLASSES_H

#include "network/network.h"

/* Adds the name of each set. Clear the names even after a failure. */
ab_status ab_stored_priorities(ab_context *ctx, const ab_network *network,
                               struct base_names *names);

#endif
