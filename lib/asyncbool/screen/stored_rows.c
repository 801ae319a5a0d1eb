/*
 * The mutants that the model's file stores. A row holds a mutant's changes and not its name, so a
 * saved screen stays right if the file later gives that name another meaning.
 */
#include "base/memory.h"
#include "network/changes.h"
#include "screen/screen.h"

#include <string.h>

/* Mutants with the same changes share a row. */
static ab_status
add_name(ab_context *ctx, struct ab_row_names *known, const struct base_text *perturbation,
         const char *name)
{
    size_t count = known->perturbations.count;
    struct base_text joined = {.ctx = ctx};
    uint32_t number;

    BASE_TRY(BASE_RESERVE(ctx, known->names, known->capacity, count + 1));
    BASE_TRY(base_names_add(ctx, &known->perturbations, perturbation->data, perturbation->length,
                            &number));
    if (number < count)
        joined = known->names[number];
    joined.ctx = ctx;
    base_printf(&joined, "%s%s", number < count ? " / " : "", name);
    known->names[number] = joined;
    return joined.status;
}

static ab_status
leave_out(ab_context *ctx, const char *name)
{
    return base_warn(ctx, "the stored mutant '%.200s' is left out: %s", name, ctx->error);
}

ab_status
ab_row_names_find(ab_context *ctx, const ab_network *network, struct ab_row_names *known)
{
    const struct base_names *mutants = &network->stored.lists[AB_STORED_MUTANT].names;
    struct base_text typed = {.ctx = ctx}, text = {.ctx = ctx};
    ab_status status = AB_OK;

    for (size_t i = 0; i < mutants->count && status == AB_OK; i++) {
        typed.length = 0;
        base_printf(&typed, "@%s", mutants->names[i]);
        status = typed.status;
        if (status == AB_OK)
            status = ab_perturbation_normalise(network, typed.data, NULL, &text);
        if (status == AB_OK)
            status = add_name(ctx, known, &text, mutants->names[i]);
        else if (status == AB_ERR_ARGUMENT)
            status = leave_out(ctx, mutants->names[i]);
    }
    base_free(typed.data);
    base_free(text.data);
    return status;
}

void
ab_row_names_clear(struct ab_row_names *known)
{
    for (size_t i = 0; i < known->perturbations.count; i++)
        base_free(known->names[i].data);
    base_free(known->names);
    base_names_clear(&known->perturbations);
}

const char *
ab_screen_name(const ab_screen *screen, size_t row)
{
    const char *perturbation = ab_screen_perturbation(screen, row);

    if (perturbation == NULL)
        return NULL;
    uint32_t number =
        base_names_find(&screen->stored.perturbations, perturbation, strlen(perturbation));
    return number != BASE_NO_NAME ? screen->stored.names[number].data : "";
}

static ab_status
check_against_fixes(ab_context *ctx, const ab_network *network, const char *perturbation)
{
    struct ab_changes changes;
    ab_status status = ab_changes_parse(ctx, network, perturbation, &changes);

    if (status == AB_OK)
        status = ab_changes_check(ctx, network, &changes);
    ab_changes_clear(&changes);
    return status;
}

ab_status
ab_screen_add_stored(ab_context *ctx, ab_screen *screen)
{
    BASE_REQUIRE(ctx, screen != NULL);
    const struct ab_row_names *known = &screen->stored;
    if (known->perturbations.count == 0)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "the model's file stores no mutants; a .zginml file from GINsim can");
    for (size_t i = 0; i < known->perturbations.count; i++) {
        const char *perturbation = known->perturbations.names[i];
        ab_status status = check_against_fixes(ctx, screen->setup.network, perturbation);

        if (status == AB_ERR_ARGUMENT)
            BASE_TRY(leave_out(ctx, known->names[i].data));
        else
            BASE_TRY(status == AB_OK ? ab_screen_add(ctx, screen, perturbation, NULL) : status);
        BASE_TRY(base_poll(ctx, 0));
    }
    return AB_OK;
}
