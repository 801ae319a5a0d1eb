/* The quick ways to decide a candidate, whose counter-examples also refute other candidates. */
#ifndef CONTROL_QUICK_H
#define CONTROL_QUICK_H

#include "control/path.h"
#include "control/proof.h"
#include "control/recurrence.h"

struct ab_quick_tests {
    struct ab_control_cone cone;
    struct ab_constants constants;
    struct ab_explainer explainer;
    struct ab_control_path path;
    struct ab_recurrence recurrence;
    ab_literal *choices; /* room for both values of each variable */
    uint64_t random;
    bool oscillating; /* the goal */
};

/* Reorders the menu, as ab_control_cone_make() does. Close them even after a failure. */
ab_status ab_quick_tests_open(ab_context *ctx, const struct ab_screen_setup *setup,
                              struct ab_menu *menu, struct ab_quick_tests *quick);
void ab_quick_tests_close(struct ab_quick_tests *quick);

/* Cancellation or the time limit, if one has cut a test short. Its answer still holds. */
static inline ab_status
ab_quick_tests_status(const struct ab_quick_tests *quick)
{
    return quick->recurrence.status;
}

/* With the answer no, it fills the clause. */
enum ab_answer ab_quick_tests_run(struct ab_quick_tests *quick, const uint32_t *holds,
                                  unsigned count, struct ab_clause clause);

/* For a candidate that was refuted in another way: fills the clause if it can. */
bool ab_quick_tests_explain(struct ab_quick_tests *quick, const uint32_t *holds, unsigned count,
                            struct ab_clause clause);

#endif
