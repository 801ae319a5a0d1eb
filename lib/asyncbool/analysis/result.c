/* What engines write into a result, and what callers read from it. */
#include "analysis/analysis.h"
#include "base/memory.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

ab_status
ab_analysis_make_rows(ab_context *ctx, ab_analysis *analysis, size_t count, size_t variables)
{
    analysis->listed = BASE_NEW(ctx, struct ab_listed, count);
    analysis->patterns = base_alloc(ctx, count, variables + 1);
    if (analysis->listed == NULL || analysis->patterns == NULL)
        return AB_ERR_NO_MEMORY;
    base_stage(ctx, "listing attractors", 2 * count);
    for (size_t i = 0; i < count; i++) {
        analysis->listed[i] = (struct ab_listed){
            analysis->patterns + i * (variables + 1), {NAN, NAN, NAN}, {NAN, NAN, NAN}, NULL};
        BASE_TRY(base_poll_loop(ctx, i));
    }
    analysis->listed_count = count;
    return AB_OK;
}

static ab_status
keep_digits(ab_context *ctx, char **kept, const char *digits)
{
    *kept = base_copy_text(ctx, digits, strlen(digits));
    return *kept != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

ab_status
ab_analysis_set_count(ab_context *ctx, ab_analysis *analysis, ab_figure figure, double value,
                      const char *digits)
{
    analysis->figures[figure] = value;
    return value >= 0x1p53 ? keep_digits(ctx, &analysis->digits[figure], digits) : AB_OK;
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
ab_analysis_free(ab_analysis *analysis)
{
    if (analysis == NULL)
        return;
    for (size_t i = 0; i < analysis->listed_count; i++) {
        for (int k = 0; analysis->listed[i].digits != NULL && k < AB_ATTRACTOR_COUNTS; k++)
            base_free(analysis->listed[i].digits[k]);
        base_free((void *)analysis->listed[i].digits);
    }
    for (int figure = 0; figure < AB_FIGURE_COUNT; figure++)
        base_free(analysis->digits[figure]);
    base_free(analysis->listed);
    base_free(analysis->patterns);
    base_names_clear(&analysis->group_patterns);
    base_free(analysis->groups);
    base_free(analysis->phenotypes);
    base_free(analysis);
}

const char *
ab_analysis_method(const ab_analysis *analysis)
{
    return analysis->method;
}

int
ab_analysis_is_exact(const ab_analysis *analysis)
{
    return analysis->exact;
}

ab_status
ab_analysis_status(const ab_analysis *analysis)
{
    return analysis->status;
}

double
ab_analysis_figure(const ab_analysis *analysis, ab_figure figure)
{
    return (unsigned)figure < AB_FIGURE_COUNT ? analysis->figures[figure] : NAN;
}

static size_t
write_digits(double count, const char *kept, char *digits, size_t size)
{
    if (isnan(count) || kept != NULL)
        return (size_t)snprintf(digits, size, "%s", kept != NULL ? kept : "");
    return (size_t)snprintf(digits, size, "%" PRIu64, (uint64_t)count);
}

size_t
ab_analysis_digits(const ab_analysis *analysis, ab_figure figure, char *digits, size_t size)
{
    if ((unsigned)figure >= AB_FIGURE_COUNT || figure == AB_FIGURE_STEPS_LOWER ||
        (figure >= AB_FIGURE_EXPECTED_STEPS && figure <= AB_FIGURE_STEPS_ERROR))
        return write_digits(NAN, NULL, digits, size);
    return write_digits(analysis->figures[figure], analysis->digits[figure], digits, size);
}

static double
estimate_figure(struct ab_estimate estimate, ab_attractor_figure figure)
{
    return figure == AB_ATTRACTOR_PROBABILITY ? estimate.value
           : figure == AB_ATTRACTOR_LOWER     ? estimate.lower
           : figure == AB_ATTRACTOR_UPPER     ? estimate.upper
                                              : NAN;
}

size_t
ab_analysis_listed(const ab_analysis *analysis)
{
    return analysis->listed_count;
}

const char *
ab_analysis_pattern(const ab_analysis *analysis, size_t attractor)
{
    return attractor < analysis->listed_count ? analysis->listed[attractor].pattern : NULL;
}

double
ab_analysis_attractor_figure(const ab_analysis *analysis, size_t attractor,
                             ab_attractor_figure figure)
{
    if (attractor >= analysis->listed_count)
        return NAN;
    const struct ab_listed *listed = &analysis->listed[attractor];
    return (unsigned)figure < AB_ATTRACTOR_COUNTS ? listed->counts[figure]
                                                  : estimate_figure(listed->probability, figure);
}

size_t
ab_analysis_attractor_digits(const ab_analysis *analysis, size_t attractor,
                             ab_attractor_figure figure, char *digits, size_t size)
{
    if (attractor >= analysis->listed_count || (unsigned)figure >= AB_ATTRACTOR_COUNTS)
        return write_digits(NAN, NULL, digits, size);
    const struct ab_listed *listed = &analysis->listed[attractor];
    return write_digits(listed->counts[figure],
                        listed->digits != NULL ? listed->digits[figure] : NULL, digits, size);
}

void
ab_analysis_patterns(const ab_analysis *analysis, char *patterns)
{
    size_t size = analysis->listed_count > 0 ? strlen(analysis->listed[0].pattern) + 1 : 0;

    for (size_t i = 0; i < analysis->listed_count; i++)
        memcpy(patterns + i * size, analysis->listed[i].pattern, size);
}

void
ab_analysis_attractor_figures(const ab_analysis *analysis, ab_attractor_figure figure,
                              double *values)
{
    for (size_t i = 0; i < analysis->listed_count; i++)
        values[i] = ab_analysis_attractor_figure(analysis, i, figure);
}

size_t
ab_analysis_group_count(const ab_analysis *analysis)
{
    return analysis->group_patterns.count;
}

const char *
ab_analysis_group_pattern(const ab_analysis *analysis, size_t group)
{
    return group < analysis->group_patterns.count ? analysis->groups[group].pattern : NULL;
}

double
ab_analysis_group_figure(const ab_analysis *analysis, size_t group, ab_attractor_figure figure)
{
    if (group >= analysis->group_patterns.count)
        return NAN;
    return estimate_figure(analysis->groups[group].probability, figure);
}

double
ab_analysis_phenotype_figure(const ab_analysis *analysis, size_t phenotype,
                             ab_attractor_figure figure)
{
    if (phenotype >= analysis->phenotype_count)
        return NAN;
    return estimate_figure(analysis->phenotypes[phenotype], figure);
}
