/* Perturbation screens and interventions. */
#include "model.h"

KIND(ab_screen)

static ab_perturb
arg_perturb(const struct call *call)
{
    return (ab_perturb)CHOICE("perturb", "both", "knock-out", "over-express", "every-level");
}

static unsigned
arg_size(const struct call *call)
{
    return (unsigned)arg_whole(call, "size", UINT32_MAX);
}

/* NULL would mean all, so an empty vector must not become it. */
static const char *const *
arg_targets(const struct call *call)
{
    if (has(call, "targets") && arg_length(call, "targets") == 0)
        refuse("targets", "some names, or NULL for all");
    return arg_texts(call, "targets", arg_length(call, "targets"));
}

static void
new_screen(struct call *call)
{
    const ab_network *network = HANDLE(ab_network, "network");
    size_t listed = arg_length(call, "perturbations"), saved = arg_length(call, "saved");
    const char *const *perturbations = arg_texts(call, "perturbations", listed);
    const char *const *texts = arg_texts(call, "saved", saved);
    ab_screen *screen;

    MAKE(ab_screen, screen, ab_screen_new_at, network, arg_options(call, network),
         has(call, "at") ? arg_amount(call, "at") : R_PosInf);
    for (size_t i = 0; i < listed; i++)
        RUN(ab_screen_add, screen, perturbations[i], NULL);
    if (arg_flag(call, "stored"))
        RUN(ab_screen_add_stored, screen);
    if (has(call, "list"))
        RUN(ab_screen_add_file, screen, arg_path(call, "list"));
    if (arg_flag(call, "all"))
        RUN(ab_screen_add_all, screen, arg_targets(call), arg_length(call, "targets"),
            arg_perturb(call), arg_size(call));
    if (has(call, "resume"))
        RUN(ab_screen_resume, screen, arg_path(call, "resume"));
    for (size_t i = 0; i < saved; i++)
        RUN(ab_screen_restore, screen, texts[i]);
    put_handle(call, screen);
}

static void
run_screen(struct call *call)
{
    RUN(ab_screen_run, HANDLE(ab_screen, "screen"), NULL, 0);
}

static void
read_screen(struct call *call)
{
    ab_screen *screen = HANDLE(ab_screen, "screen");
    const char *saved;

    ANSWER(ab_screen_result, screen, (ab_rank)CHOICE("rank", "change", "increase", "decrease"), 0);
    RUN(ab_screen_save, screen, &saved);
    put_text(call->result, "saved", saved);
}

static void
doses(struct call *call)
{
    size_t count = arg_length(call, "doses");

    ANSWER(ab_screen_doses, HANDLE(ab_screen, "screen"), arg_text(call, "first"),
           arg_text_or_null(call, "second"),
           has(call, "doses") ? arg_numbers(call, "doses", count) : NULL, count);
}

static void
synergy(struct call *call)
{
    ab_screen *screen = HANDLE(ab_screen, "screen");

    RUN(ab_screen_run_parts, screen);
    ANSWER(ab_screen_synergy, screen, 0);
}

static void
interventions(struct call *call)
{
    const ab_network *network = HANDLE(ab_network, "network");

    ANSWER(ab_ask_interventions, network, arg_options(call, network), arg_targets(call),
           arg_length(call, "targets"), arg_perturb(call), arg_size(call));
}

const struct routine screen_routines[] = {
    {"screen", new_screen},
    {"run_screen", run_screen},
    {"read_screen", read_screen},
    {"doses", doses},
    {"synergy", synergy},
    {"interventions", interventions},
    {0},
};
