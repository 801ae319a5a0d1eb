/* Where the engines write what they find. */
#include "analysis/analysis.h"
#include "base/memory.h"
#include "base/text.h"

#include <string.h>

ab_status
ab_findings_make_rows(ab_context *ctx, struct ab_findings *findings, size_t count, size_t variables)
{
    findings->listed = BASE_NEW(ctx, struct ab_listed, count);
    findings->patterns = base_alloc(ctx, count, variables + 1);
    if (findings->listed == NULL || findings->patterns == NULL)
        return AB_ERR_NO_MEMORY;
    base_stage(ctx, "listing attractors", 2 * count);
    for (size_t i = 0; i < count; i++) {
        findings->listed[i] = (struct ab_listed){
            findings->patterns + i * (variables + 1), {NAN, NAN, NAN}, {NAN, NAN, NAN}, NULL};
        BASE_TRY(base_poll_loop(ctx, i));
    }
    findings->listed_count = count;
    return AB_OK;
}

static ab_status
keep_digits(ab_context *ctx, char **kept, const char *digits)
{
    *kept = base_copy_text(ctx, digits, strlen(digits));
    return *kept != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

ab_status
ab_findings_set_count(ab_context *ctx, struct ab_findings *findings, ab_figure figure, double value,
                      const char *digits)
{
    findings->figures[figure] = value;
    return value >= 0x1p53 ? keep_digits(ctx, &findings->digits[figure], digits) : AB_OK;
}

ab_status
ab_listed_set_count(ab_context *ctx, struct ab_listed *listed, ab_attractor_figure figure,
                    double value, const char *digits)
{
    listed->counts[figure] = value;
    if (!(value >= 0x1p53))
        return AB_OK;
    if (listed->digits == NULL)
        listed->digits = BASE_NEW(ctx, char *, AB_ATTRACTOR_COUNTS);
    return listed->digits != NULL ? keep_digits(ctx, &listed->digits[figure], digits)
                                  : AB_ERR_NO_MEMORY;
}

void
ab_findings_free(struct ab_findings *findings)
{
    if (findings == NULL)
        return;
    for (size_t i = 0; i < findings->listed_count; i++) {
        for (int k = 0; findings->listed[i].digits != NULL && k < AB_ATTRACTOR_COUNTS; k++)
            base_free(findings->listed[i].digits[k]);
        base_free((void *)findings->listed[i].digits);
    }
    for (int figure = 0; figure < AB_FIGURE_COUNT; figure++)
        base_free(findings->digits[figure]);
    ab_attractors_free(findings->unfinished_search);
    base_free(findings->listed);
    base_free(findings->patterns);
    base_names_clear(&findings->group_patterns);
    base_free(findings->groups);
    base_free(findings->phenotypes);
    base_free(findings);
}
