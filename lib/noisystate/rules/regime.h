/* How the network behaves as a whole, as estimated from some of its genes. */
#ifndef NS_RULES_REGIME_H
#define NS_RULES_REGIME_H

#include "rules/learn.h"
#include "rules/prior.h"

#define NS_USUAL_KINETICS ((struct ns_kinetics){.toward = 0.8, .away = 0.05})

struct ns_regime {
    struct ns_kinetics kinetics; /* of a typical gene */
    struct ns_trust trust;
    struct ns_network_prior prior;
};

/* Also sets the delay of `history`, which `rows` reads. The rules need only their regulators. */
ns_status ns_regime_find(ns_context *ctx, const struct ns_wiring *wiring, enum ns_process process,
                         const struct ns_rules *rules, struct ns_history *history,
                         struct ns_rows *rows, struct ns_posterior *posterior,
                         struct ns_regime *regime);

#endif
