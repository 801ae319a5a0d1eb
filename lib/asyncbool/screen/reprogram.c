#include "screen/reprogram.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "dynamics/attractor_start.h"
#include "dynamics/switch.h"
#include "network/setting_list.h"
#include "network/settings.h"
#include "reduce/reduce.h"
#include "screen/subcontext.h"
#include "screen/targets.h"

#include <string.h>

#define ANALYSIS_NANOSECONDS 2e5

struct job {
    const ab_network *network;
    ab_options options; /* of each analysis */
    struct ab_reprogramming *r;
    size_t first;     /* of the attractors in this round */
    bool following;   /* the first attractors have been found */
    bool broad_start; /* they were too many to list */
};

static void
clear_fates(struct ab_fates *fates)
{
    base_names_clear(&fates->patterns);
    base_free(fates->items);
}

static void
free_all_fates(const struct ab_reprogramming *r, struct ab_fates *fates)
{
    for (size_t c = 0; fates != NULL && c < r->changes.count; c++)
        clear_fates(&fates[c]);
    base_free(fates);
}

void
ab_reprogramming_clear(struct ab_reprogramming *r)
{
    for (size_t a = 0; a < r->patterns.count; a++) {
        free_all_fates(r, r->attractors[a].fates);
        base_free(r->attractors[a].refusal);
        base_names_clear(&r->attractors[a].met);
    }
    for (size_t c = 0; c < r->changes.count; c++)
        base_free(r->values[c]);
    base_free((void *)r->values);
    base_free(r->attractors);
    base_names_clear(&r->changes);
    base_names_clear(&r->patterns);
}

double
ab_fates_error(const struct ab_fates *fates)
{
    double error = fmin(fates->error + fates->rest, 1);

    for (size_t i = 0; i < fates->count; i++)
        error = fmax(error, ab_estimate_error(ab_fate_estimate(fates, i)));
    return error;
}

static ab_status
check_switch(ab_context *ctx, const ab_network *network, const char *text)
{
    char *pattern = BASE_NEW(ctx, char, network->variable_count);
    ab_status status =
        pattern != NULL ? ab_switch_parse(ctx, network, text, pattern) : AB_ERR_NO_MEMORY;

    base_free(pattern);
    return status;
}

/* Stored inputs name every input, so a fixed one among them is no mistake: it stays fixed. */
static ab_status
add_change(ab_context *ctx, const ab_network *network, const char *name, const char *text,
           bool stored, struct ab_reprogramming *r)
{
    size_t count = r->changes.count;
    uint32_t number;
    double *values;

    if (!stored)
        BASE_TRY(check_switch(ctx, network, text));
    BASE_TRY(BASE_RESERVE(ctx, r->values, r->value_capacity, count + 1));
    BASE_TRY(ab_settings_parse(ctx, network, text, false, &values));
    for (uint32_t v = 0; v < network->variable_count; v++)
        values[v] = network->variables[v].fixed >= 0 ? NAN : values[v];
    ab_status status = base_names_add(ctx, &r->changes, name, strlen(name), &number);
    if (r->changes.count > count)
        r->values[count] = values;
    else
        base_free(values);
    return status;
}

static ab_status
add_each_level(ab_context *ctx, const ab_network *network, bool only_inputs, struct base_text *text,
               struct ab_reprogramming *r)
{
    for (size_t s = 0; s < network->species_names.count; s++) {
        const struct ab_species *species = &network->species[s];
        bool input = ab_species_is_input(network, species);

        for (uint32_t level = 0; level <= species->max_level; level++) {
            if ((only_inputs && !input) || network->variables[species->first].fixed >= 0 ||
                !ab_species_may_take(network, species, level))
                continue;
            text->length = 0;
            ab_append_name(text, network->species_names.names[s]);
            base_printf(text, "=%u", level);
            BASE_TRY(text->status);
            BASE_TRY(add_change(ctx, network, text->data, text->data, false, r));
        }
    }
    return AB_OK;
}

static ab_status
add_default_changes(ab_context *ctx, const ab_network *network, struct base_text *text,
                    struct ab_reprogramming *r)
{
    const struct ab_stored_list *inputs = &network->stored.lists[AB_STORED_INPUTS];

    for (size_t i = 0; i < inputs->names.count; i++) {
        text->length = 0;
        base_printf(text, "@%s", inputs->names.names[i]);
        BASE_TRY(text->status);
        BASE_TRY(add_change(ctx, network, text->data, inputs->definitions[i], true, r));
    }
    if (r->changes.count == 0)
        BASE_TRY(add_each_level(ctx, network, true, text, r));
    return r->changes.count == 0 ? add_each_level(ctx, network, false, text, r) : AB_OK;
}

/* It is named as a screen would name it, unless it is a stored name or sets '*'. */
static ab_status
add_typed_change(ab_context *ctx, const ab_network *network, const char *typed,
                 struct base_text *text, struct ab_reprogramming *r)
{
    ab_status status =
        *typed == '@' ? AB_ERR_ARGUMENT : ab_perturbation_normalise(network, typed, NULL, text);

    if (status != AB_OK && status != AB_ERR_ARGUMENT)
        return status;
    return add_change(ctx, network, status == AB_OK ? text->data : typed, typed, *typed == '@', r);
}

static ab_status
read_changes(ab_context *ctx, const ab_network *network, const char *const *changes, size_t count,
             struct ab_reprogramming *r)
{
    struct base_text text = {.ctx = ctx};
    ab_status status = count == 0 ? add_default_changes(ctx, network, &text, r) : AB_OK;

    for (size_t c = 0; c < count && status == AB_OK; c++)
        status = add_typed_change(ctx, network, changes[c], &text, r);
    base_free(text.data);
    return status;
}

static ab_status
add_fate(ab_context *ctx, struct ab_fates *fates, const char *pattern, double states,
         struct ab_estimate share)
{
    size_t count = fates->count;
    uint32_t number;

    BASE_TRY(BASE_RESERVE(ctx, fates->items, fates->capacity, count + 1));
    BASE_TRY(base_names_add(ctx, &fates->patterns, pattern, strlen(pattern), &number));
    if (number == count)
        fates->items[fates->count++] = (struct ab_fate){.states = states, .attractor = number};
    fates->items[number].probability.value += share.value;
    fates->items[number].probability.lower += share.lower;
    fates->items[number].probability.upper += share.upper;
    return AB_OK;
}

/* Of attractors that are very many or not all found, only some that were met have a share. */
static double
unlisted_probability(const struct ab_findings *found)
{
    double rest = 1;

    if (found->figures[AB_FIGURE_ATTRACTORS] <= (double)found->listed_count)
        return 0;
    for (size_t i = 0; i < found->listed_count; i++)
        rest -= found->listed[i].probability.value;
    return fmax(rest, 0);
}

/*
 * Adds the ends of a share of the runs. Only its lower bound is surely theirs, so the caller counts
 * the remainder in `rest`. Attractors that are missing may have had what the listed ones leave, and
 * a sample's error as well.
 */
static ab_status
add_findings(ab_context *ctx, const struct ab_findings *found, struct ab_estimate share,
             struct ab_fates *fates)
{
    double unlisted = unlisted_probability(found), error = found->figures[AB_FIGURE_ERROR_BOUND];
    double missed = unlisted + (found->exact ? 0 : error);

    fates->unlisted |= unlisted > error;
    fates->sampled |= !found->exact;
    fates->partial |= found->status != AB_OK;
    fates->rest += share.lower * missed;
    for (size_t i = 0; i < found->listed_count; i++) {
        const struct ab_listed *end = &found->listed[i];
        struct ab_estimate p = end->probability;

        if (p.value > 0)
            BASE_TRY(add_fate(ctx, fates, end->pattern, end->counts[AB_ATTRACTOR_STATES],
                              (struct ab_estimate){share.value * p.value, share.lower * p.lower,
                                                   share.lower * (p.upper - missed)}));
        BASE_TRY(base_poll_loop(ctx, i));
    }
    return AB_OK;
}

/* The trap space around a start is often far smaller than the network. */
static ab_status
reduce_around_start(ab_context *ctx, const ab_network *network, const ab_start *given,
                    ab_network **out)
{
    char *pattern = BASE_NEW(ctx, char, network->variable_count);
    ab_start *start = NULL;
    ab_status status =
        pattern != NULL ? ab_start_resolve(ctx, network, given, &start) : AB_ERR_NO_MEMORY;

    if (status == AB_OK) {
        ab_subspace_of_start(network, start, pattern);
        status = ab_reduce_around(ctx, network, pattern, out);
    }
    ab_start_free(start);
    base_free(pattern);
    return status;
}

static ab_status
settle(ab_context *ctx, const struct job *job, const ab_network *network, ab_start *start,
       struct ab_estimate share, struct ab_fates *fates)
{
    ab_options options = job->options;
    struct ab_request request;
    ab_network *inside = NULL;

    options.start = start;
    BASE_TRY(reduce_around_start(ctx, network, start, &inside));
    ab_status status = ab_request_open(ctx, inside, &options, &request);
    request.one_of_many = job->following;
    if (status == AB_OK)
        status = ab_analyze_request(ctx, &request);
    if (status == AB_OK)
        status = add_findings(ctx, request.findings, share, fates);
    ab_findings_free(request.findings);
    ab_request_close(ctx, &request);
    ab_network_free(inside);
    return status;
}

static ab_status
settle_changed(ab_context *ctx, const struct job *job, const ab_start *before, const double *values,
               struct ab_estimate share, struct ab_fates *fates)
{
    ab_start *start;

    BASE_TRY(ab_start_change(ctx, job->network, before, values, &start));
    ab_status status = settle(ctx, job, job->network, start, share, fates);
    ab_start_free(start);
    return status;
}

static const struct ab_estimate all_runs = {1, 1, 1};

struct pulse {
    char *held;       /* a pattern */
    double *restored; /* the inputs' earlier values */
    ab_network *network;
    struct ab_fates during;
};

static ab_status
release(ab_context *ctx, const struct job *job, const struct pulse *pulse, size_t fate,
        struct ab_fates *fates)
{
    struct ab_estimate share = pulse->during.items[fate].probability;
    ab_start *start;
    double error;

    share.lower = fmax(share.lower, 0);
    BASE_TRY(ab_attractor_start(ctx, pulse->network, &job->options,
                                pulse->during.patterns.names[fate], &start, &error));
    fates->error += share.lower * error;
    fates->rest -= share.lower;
    ab_status status = settle_changed(ctx, job, start, pulse->restored, share, fates);
    ab_start_free(start);
    return status;
}

static ab_status
run_pulse(ab_context *ctx, const struct job *job, const char *origin, ab_start *start,
          const double *values, struct pulse *pulse, struct ab_fates *fates)
{
    const ab_network *network = job->network;

    for (uint32_t v = 0; v < network->variable_count; v++) {
        bool input = ab_species_is_input(network, &network->species[network->species_of[v]]);
        pulse->held[v] = (char)(isnan(values[v]) ? '*' : values[v] != 0 ? '1' : '0');
        pulse->restored[v] = input && !isnan(values[v]) ? (double)(origin[v] == '1') : NAN;
    }
    BASE_TRY(ab_network_fix_pattern(ctx, network, pulse->held, &pulse->network));
    BASE_TRY(settle(ctx, job, pulse->network, start, all_runs, &pulse->during));
    fates->sampled = pulse->during.sampled;
    fates->partial = pulse->during.partial;
    fates->unlisted = pulse->during.unlisted;
    fates->rest = 1;
    for (size_t i = 0; i < pulse->during.count; i++)
        BASE_TRY(release(ctx, job, pulse, i, fates));
    fates->rest = fmax(fates->rest, 0);
    return AB_OK;
}

static ab_status
follow_pulse(ab_context *ctx, const struct job *job, const char *origin, ab_start *start,
             const double *values, struct ab_fates *fates)
{
    uint32_t n = job->network->variable_count;
    struct pulse pulse = {BASE_NEW(ctx, char, n), .restored = BASE_NEW(ctx, double, n)};
    ab_status status = pulse.held != NULL && pulse.restored != NULL
                           ? run_pulse(ctx, job, origin, start, values, &pulse, fates)
                           : AB_ERR_NO_MEMORY;

    base_free(pulse.held);
    base_free(pulse.restored);
    ab_network_free(pulse.network);
    clear_fates(&pulse.during);
    return status;
}

static bool
changes_anything(const double *values, const char *pattern)
{
    for (size_t v = 0; pattern[v] != '\0'; v++)
        if (!isnan(values[v]) && pattern[v] != (values[v] != 0 ? '1' : '0'))
            return true;
    return false;
}

/* Most changes have one fate, and a table of patterns for each would take most of the memory. */
static ab_status
pack_fates(ab_context *ctx, struct ab_fates *fates, struct base_names *met)
{
    struct ab_fate *items = base_copy(ctx, fates->items, fates->count, sizeof *items);

    if (items == NULL)
        return AB_ERR_NO_MEMORY;
    base_free(fates->items);
    fates->items = items;
    fates->capacity = fates->count;
    for (size_t i = 0; i < fates->count; i++) {
        const char *pattern = fates->patterns.names[i];
        BASE_TRY(base_names_add(ctx, met, pattern, strlen(pattern), &items[i].attractor));
    }
    base_names_clear(&fates->patterns);
    return AB_OK;
}

static ab_status
follow_changes(ab_context *ctx, const struct job *job, size_t attractor, struct ab_fates *fates)
{
    const struct ab_reprogramming *r = job->r;
    const char *origin = r->patterns.names[attractor];
    ab_start *start;
    double error;
    ab_status status = ab_attractor_start(ctx, job->network, &job->options, origin, &start, &error);

    for (size_t c = 0; c < r->changes.count && status == AB_OK; c++) {
        if (!changes_anything(r->values[c], origin)) {
            status = add_fate(ctx, &fates[c], origin, r->attractors[attractor].states, all_runs);
        } else {
            fates[c].error = error;
            status = r->pulse ? follow_pulse(ctx, job, origin, start, r->values[c], &fates[c])
                              : settle_changed(ctx, job, start, r->values[c], all_runs, &fates[c]);
        }
        if (status == AB_OK)
            status = pack_fates(ctx, &fates[c], &r->attractors[attractor].met);
    }
    ab_start_free(start);
    return status;
}

/* An attractor that is too large to start from, or that shares its pattern, spoils no other. */
static ab_status
follow_attractor(ab_context *ctx, void *argument, size_t item, unsigned worker)
{
    const struct job *job = argument;
    struct ab_origin *origin = &job->r->attractors[job->first + item];
    struct ab_fates *fates = BASE_NEW(ctx, struct ab_fates, job->r->changes.count);
    struct ab_subcontext sub;

    (void)worker;
    if (fates == NULL)
        return AB_ERR_NO_MEMORY;
    ab_subcontext_open(ctx, &sub);
    ab_status status = follow_changes(&sub.ctx, job, job->first + item, fates);
    if (status == AB_OK)
        origin->fates = fates;
    else
        free_all_fates(job->r, fates);
    if (status == AB_ERR_NO_MEMORY) {
        base_set_error(ctx, "%s", sub.ctx.error);
    } else if (status != AB_OK && sub.stop == AB_OK) {
        origin->refusal = base_copy_text(ctx, sub.ctx.error, strlen(sub.ctx.error));
        status = origin->refusal != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    }
    ab_status closed = ab_subcontext_close(&sub);
    return closed != AB_OK ? closed : status;
}

/* Turns numbers among `patterns` into those of the reprogramming. */
static ab_status
number_fates(ab_context *ctx, struct ab_reprogramming *r, char *const *patterns,
             struct ab_fates *fates)
{
    r->sampled |= fates->sampled;
    r->partial |= fates->partial;
    r->unlisted |= fates->unlisted;
    for (size_t i = 0; i < fates->count; i++) {
        struct ab_fate *fate = &fates->items[i];
        const char *pattern = patterns[fate->attractor];
        size_t count = r->patterns.count;

        BASE_TRY(BASE_RESERVE(ctx, r->attractors, r->attractor_capacity, count + 1));
        BASE_TRY(base_names_add(ctx, &r->patterns, pattern, strlen(pattern), &fate->attractor));
        if (fate->attractor == count)
            r->attractors[count] = (struct ab_origin){.states = fate->states};
    }
    return AB_OK;
}

static ab_status
find_origins(ab_context *ctx, struct job *job, ab_start *start, double most)
{
    struct ab_fates fates = {0};
    struct ab_subcontext sub;

    ab_subcontext_open(ctx, &sub);
    ab_status status = settle(&sub.ctx, job, job->network, start, all_runs, &fates);
    if (status != AB_OK && sub.stop == AB_OK)
        base_set_error(ctx, "%s", sub.ctx.error);
    ab_status closed = ab_subcontext_close(&sub);
    status = closed != AB_OK ? closed : status;
    if (status == AB_OK && (double)fates.count > most)
        status = base_fail(ctx, AB_ERR_TOO_LARGE,
                           "the start leads to %zu attractors or more, and %.0f can be followed; "
                           "give a narrower start, such as '*=0', or raise the effort",
                           fates.count, most);
    if (status == AB_OK)
        status = number_fates(ctx, job->r, fates.patterns.names, &fates);
    for (size_t i = 0; i < fates.count && status == AB_OK; i++)
        job->r->attractors[i].probability = fates.items[i].probability.value;
    job->r->start_error = ab_fates_error(&fates);
    job->broad_start = fates.unlisted;
    clear_fates(&fates);
    return status;
}

static ab_status
run_round(ab_context *ctx, const struct ab_request *request, struct job *job, size_t count)
{
    struct ab_reprogramming *r = job->r;
    double work = ANALYSIS_NANOSECONDS * (double)count * (double)r->changes.count;

    base_stage(ctx, "following attractors", count);
    ab_status status =
        base_parallel(ctx, base_workers(ctx, count, work), count, follow_attractor, job);
    BASE_TRY(ab_keep_partial(ctx, &request->options, status, &r->status));
    for (size_t a = job->first; a < job->first + count; a++) {
        for (size_t c = 0; r->attractors[a].fates != NULL && c < r->changes.count; c++)
            BASE_TRY(number_fates(ctx, r, r->attractors[a].met.names, &r->attractors[a].fates[c]));
        base_names_clear(&r->attractors[a].met);
    }
    job->first += count;
    return AB_OK;
}

static bool
met_a_limit(const struct ab_reprogramming *r)
{
    return r->status == AB_ERR_TIME_LIMIT || r->status == AB_ERR_NO_MEMORY;
}

static ab_status
warn_of_wide_bounds(ab_context *ctx, const struct job *job)
{
    struct ab_reprogramming *r = job->r;

    if (!r->unlisted && !r->partial)
        return AB_OK;
    if (r->status == AB_OK)
        r->status = AB_ERR_TOO_LARGE;
    if (r->partial)
        BASE_TRY(base_warn(ctx, "some analyses were cut short, so their bounds may be wider than "
                                "the tolerance; raise the effort"));
    if (!r->unlisted)
        return AB_OK;
    return base_warn(
        ctx, "the attractors are too many to list, so some are missing; %s, or fix some variables",
        job->broad_start ? "give a narrower start, such as '*=0'" : "try other changes");
}

static ab_status
warn_of_unfollowed(ab_context *ctx, struct ab_reprogramming *r)
{
    const char *why = NULL;
    size_t count = 0;

    for (size_t a = r->patterns.count; a-- > 0;) {
        count += r->attractors[a].fates == NULL;
        why = r->attractors[a].refusal != NULL ? r->attractors[a].refusal : why;
    }
    if (count == 0 || met_a_limit(r))
        return AB_OK;
    r->status = AB_ERR_TOO_LARGE;
    return base_warn(ctx, "%zu of %zu attractors were not followed: %s", count, r->patterns.count,
                     why != NULL ? why : "they are too many; raise the effort");
}

ab_status
ab_reprogram(ab_context *ctx, const struct ab_request *request, const char *const *changes,
             size_t change_count, bool pulse, struct ab_reprogramming *out)
{
    const ab_options *given = &request->options;
    double most = floor(ab_budget_states(AB_BUDGET_FOLLOWED_ATTRACTORS, given->effort));
    struct job job = {request->network,
                      {.weights = given->weights,
                       .engine = given->engine,
                       .tolerance = given->tolerance,
                       .effort = given->effort,
                       .seed = given->seed},
                      .r = out};

    *out = (struct ab_reprogramming){.pulse = pulse};
    BASE_TRY(read_changes(ctx, request->network, changes, change_count, out));
    base_stage(ctx, "finding the first attractors", 1);
    BASE_TRY(find_origins(ctx, &job, request->start, most));
    job.following = true;
    while (!met_a_limit(out)) {
        size_t end = (size_t)fmin((double)out->patterns.count, most);
        if (job.first == end)
            break;
        BASE_TRY(run_round(ctx, request, &job, end - job.first));
    }
    BASE_TRY(warn_of_wide_bounds(ctx, &job));
    return warn_of_unfollowed(ctx, out);
}
