/* The probabilities of phenotypes at one time, in place of the long run. */
#ifndef SCREEN_TIMED_H
#define SCREEN_TIMED_H

#include "analysis/analysis.h"

/* Like ab_analyze_request(), but the findings have only the phenotypes. */
ab_status ab_analyze_at_time(ab_context *ctx, struct ab_request *request, double time);

#endif
