/* The attractors command under synchronous update. */
#ifndef ASYNCBOOL_SYNCHRONOUS_H
#define ASYNCBOOL_SYNCHRONOUS_H

#include "model.h"

ab_status synchronous_run(struct cli_call *call, const struct model *model, bool has_limit);

#endif
