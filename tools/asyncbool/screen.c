#include "commands.h"
#include "report.h"

#include <math.h>
#include <string.h>

CLI_OWNER(ab_screen)

enum {
    FIGURES = AB_COLUMN_CHANGE_UPPER + 1 /* the columns of each phenotype */
};

static const struct cli_option option_outcome = {
    .name = "phenotype",
    .kind = CLI_TEXT,
    .value = "NAME=CONDITION",
    .help = "The condition to follow, such as 'dying=C3a & !IAP'; the first one ranks the rows "
            "(default: the outputs that the file names)",
    .repeatable = true,
};

static const struct cli_option option_at = {
    .name = "at",
    .kind = CLI_NUMBER,
    .value = "TIME",
    .help = "Read the phenotypes at this time (default: in the long run)",
};

static const struct cli_option option_targets = {
    .name = "targets",
    .kind = CLI_TEXT,
    .value = "A,B",
    .help = "Perturb only these variables",
    .repeatable = true,
};

/* The words are in the order of ab_perturb. */
static const struct cli_option option_kind = {
    .name = "kind",
    .kind = CLI_CHOICE,
    .value = "both|knock-out|over-express|every-level",
    .help = "The levels at which to hold a target (default: both)",
};

static const struct cli_option option_size = {
    .name = "size",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "Perturb up to N targets at once (default: 1, or 2 with --certain or --synergy)",
};

static const struct cli_option option_perturb = {
    .name = "perturb",
    .kind = CLI_TEXT,
    .value = "A=0,B=1",
    .help = "Screen this perturbation, in place of all",
    .repeatable = true,
};

static const struct cli_option option_list = {
    .name = "list",
    .kind = CLI_PATH,
    .value = "FILE",
    .help = "Screen the perturbation on each line of this file, in place of all",
};

static const struct cli_option option_stored = {
    .name = "stored",
    .kind = CLI_FLAG,
    .help = "Screen the mutants that the model's file stores, in place of all",
};

static const struct cli_option option_drug = {
    .name = "drug",
    .kind = CLI_TEXT,
    .value = "A=0",
    .help =
        "List the phenotypes at each dose of this perturbation; give it twice for a grid of two",
    .repeatable = true,
};

static const struct cli_option option_doses = {
    .name = "doses",
    .kind = CLI_TEXT,
    .value = "0,0.5,1",
    .help = "The shares of cells in which a --drug acts (default: steps of 0.2)",
    .repeatable = true,
};

static const struct cli_option option_synergy = {
    .name = "synergy",
    .kind = CLI_FLAG,
    .help = "List the epistasis and Bliss synergy of each pair",
};

/* The words are in the order of ab_rank. */
static const struct cli_option option_rank = {
    .name = "rank",
    .kind = CLI_CHOICE,
    .value = "change|increase|decrease",
    .help = "What to list first (default: the greatest change)",
};

static const struct cli_option option_resume = {
    .name = "resume",
    .kind = CLI_OUTPUT,
    .value = "FILE",
    .help = "Keep each finished row in this file, and go on from those that it has",
};

static const struct cli_option option_certain = {
    .name = "certain",
    .kind = CLI_FLAG,
    .help = "Find the smallest interventions that make the phenotype certain",
};

static const struct cli_option option_oscillating = {
    .name = "oscillating",
    .kind = CLI_FLAG,
    .help = "With --certain: make the phenotype keep switching on and off",
};

/* Which perturbations to try. */
struct targets {
    const char **names; /* NULL for the default */
    size_t count;
    ab_perturb perturb;
    unsigned most;
};

static struct targets
read_targets(struct cli_call *call, unsigned default_size)
{
    const char *text = cli_joined(call, &option_targets);
    uint64_t size = cli_count(call, &option_size, default_size);
    struct targets targets = {NULL, 0, (ab_perturb)cli_count(call, &option_kind, AB_PERTURB_BOTH),
                              size < UINT32_MAX ? (unsigned)size : UINT32_MAX};

    if (text == NULL)
        return targets;
    targets.names = cli_alloc(call, strlen(text) + 1, sizeof(char *));
    for (text += strspn(text, ", "); *text != '\0'; text += strspn(text, ", ")) {
        size_t length = strcspn(text, ",");
        while (text[length - 1] == ' ')
            length--;
        targets.names[targets.count++] = memcpy(cli_alloc(call, length + 1, 1), text, length);
        text += length;
    }
    return targets;
}

/* `others` ends with NULL. */
static ab_status
exclude(struct cli_call *call, const struct cli_option *option,
        const struct cli_option *const *others)
{
    for (; cli_has(call, option) && *others != NULL; others++)
        if (cli_has(call, *others))
            return cli_misuse(call, "--%s does not go with --%s", (*others)->name, option->name);
    return AB_OK;
}

static ab_status
check_usage(struct cli_call *call)
{
    const struct cli_option *const *choosing =
        CLI_OPTIONS(&option_targets, &option_kind, &option_size, &option_certain);

    if (cli_is_dash(cli_text(call, &option_resume)))
        return cli_misuse(call, "--resume needs a file that it can read again, not '-'");
    if (cli_has(call, &option_oscillating) && !cli_has(call, &option_certain))
        return cli_misuse(call, "--oscillating needs --certain");
    const char *perturbation = cli_text(call, &option_perturb);
    if (perturbation != NULL && strpbrk(perturbation, "=@") == NULL && *perturbation != '\0')
        return cli_misuse(call, "--perturb takes values, such as A=0; for a kind of perturbation, "
                                "such as knock-out, use --kind");
    if (cli_has(call, &option_doses) && !cli_has(call, &option_drug))
        return cli_misuse(call, "--doses needs --drug");
    if (cli_nth(call, &option_drug, 2) != NULL)
        return cli_misuse(call, "a grid of doses has at most two of --drug");
    CLI_TRY(exclude(call, &option_drug, choosing));
    CLI_TRY(exclude(call, &option_drug,
                    CLI_OPTIONS(&option_perturb, &option_list, &option_stored, &option_synergy,
                                &option_rank, &option_limit)));
    CLI_TRY(exclude(call, &option_synergy, CLI_OPTIONS(&option_certain, &option_rank)));
    CLI_TRY(exclude(call, &option_perturb, choosing));
    CLI_TRY(exclude(call, &option_list, choosing));
    CLI_TRY(exclude(call, &option_stored, choosing));
    return exclude(call, &option_certain, CLI_OPTIONS(&option_at, &option_rank, &option_resume));
}

static ab_status
add_drugs(struct cli_call *call, ab_screen *screen)
{
    const char *first = cli_nth(call, &option_drug, 0), *second = cli_nth(call, &option_drug, 1);

    CLI_TRY(ab_screen_add(call->ctx, screen, first, NULL));
    if (second == NULL)
        return AB_OK;
    CLI_TRY(ab_screen_add(call->ctx, screen, second, NULL));
    return ab_screen_add(call->ctx, screen, cli_joined(call, &option_drug), NULL);
}

static ab_status
add_rows(struct cli_call *call, ab_screen *screen)
{
    if (cli_has(call, &option_drug))
        return cli_blame(call, &option_drug, add_drugs(call, screen));
    if (cli_has(call, &option_stored)) {
        CLI_TRY(ab_screen_add_stored(call->ctx, screen));
    } else if (!cli_has(call, &option_perturb) && !cli_has(call, &option_list)) {
        struct targets targets = read_targets(call, 1 + cli_has(call, &option_synergy));
        return ab_screen_add_all(call->ctx, screen, targets.names, targets.count, targets.perturb,
                                 targets.most);
    }
    for (size_t i = 0; cli_nth(call, &option_perturb, i) != NULL; i++)
        CLI_TRY(
            cli_blame(call, &option_perturb,
                      ab_screen_add(call->ctx, screen, cli_nth(call, &option_perturb, i), NULL)));
    if (!cli_has(call, &option_list))
        return AB_OK;
    return ab_screen_add_file(call->ctx, screen, cli_text(call, &option_list));
}

/*
 * Each phenotype has six columns, of which the first takes its name. People see a margin in place
 * of two bounds, and among several phenotypes only that of each change.
 */
static struct heading
figure_heading(const ab_result *result, const char *column, const char *phenotype, size_t figure,
               bool several)
{
    bool margin = !ab_result_is_exact(result) &&
                  (figure == AB_COLUMN_CHANGE_LOWER || (figure == AB_COLUMN_LOWER && !several));
    const char *label = figure == AB_COLUMN_PROBABILITY ? phenotype
                        : figure == AB_COLUMN_CHANGE    ? "Change"
                                                        : NULL;

    return (struct heading)COLUMN(column, margin ? "+-" : label,
                                  .style = margin ? AS_MARGIN : SIX_PLACES);
}

static const struct heading *
screen_headings(struct cli_call *call, const ab_result *result)
{
    static const struct heading fixed[] = {
        FIELD("variables", NULL),
        FIELD("method", NULL),
        FIELD("partial", NULL),
        FIELD("perturbation_count", "Perturbations"),
        FIELD("failed", "Failed", .style = IF_ANY),
        FIELD("pending", "Not run", .style = IF_ANY),
        FIELD("time", "Time"),
        COLUMN("perturbation", "Perturbation", .style = EMPTY_IS_NONE),
        COLUMN("state", "State"),
        COLUMN("message", "Why", .style = IF_ANY),
        COLUMN("name", "Stored as", .style = IF_ANY),
    };
    const ab_table *summary = ab_result_table(result, 0), *rows = ab_result_find(result, "rows");
    size_t names = ab_table_find(summary, "phenotypes");
    size_t count = ab_table_value_count(summary, names) * FIGURES;
    struct heading *headings = cli_alloc(call, CLI_LENGTH(fixed) + count + 2, sizeof *headings);

    for (size_t i = 0; i < count; i++)
        headings[i] = figure_heading(result, ab_table_column_name(rows, 1 + i),
                                     ab_table_texts(summary, names)[i / FIGURES], i % FIGURES,
                                     count > FIGURES);
    headings[count++] = (struct heading)TITLE("rows", isnan(ab_result_number(result, "time"))
                                                          ? "Long-run probability"
                                                          : "Probability at that time");
    memcpy(headings + count, fixed, sizeof fixed);
    return headings;
}

#define FIGURE(name, label) COLUMN(name, label, .style = SIX_PLACES)
#define ESTIMATE(name, prefix, label)                                                              \
    FIGURE(name, label), COLUMN(prefix "lower", "+-", .style = AS_MARGIN | WHEN_SAMPLED),          \
        COLUMN(prefix "lower", NULL), COLUMN(prefix "upper", NULL)

/* In place of the rows. People see the columns that fit a line, and JSON and CSV have them all. */
static ab_status
report_combinations(struct cli_call *call, const ab_screen *screen, struct times doses)
{
    ab_result *result;

    CLI_TRY(cli_has(call, &option_synergy)
                ? ab_screen_synergy(call->ctx, screen, model_limit(call), &result)
                : ab_screen_doses(call->ctx, screen, cli_nth(call, &option_drug, 0),
                                  cli_nth(call, &option_drug, 1), doses.values, doses.count,
                                  &result));
    const ab_table *summary = ab_result_table(result, 0);
    bool several = ab_table_value_count(summary, ab_table_find(summary, "phenotypes")) > 1;
    const struct heading *headings = HEADINGS(
        FIELD("variables", NULL), FIELD("method", NULL), FIELD("partial", NULL),
        FIELD("time", "Time"), FIELD("drugs", "Drugs", .separators = {" and "}),
        FIELD("drug_names", "Stored as", .separators = {" and "}), FIELD("pair_count", "Pairs"),
        TITLE("doses", "By the share of cells in which a drug acts"),
        TITLE("pairs", "Beyond the effects of each alone", .rows_read_as = several ? "rows" : NULL),
        COLUMN("phenotype", several ? "Phenotype" : NULL), COLUMN("first_dose", "Dose"),
        COLUMN("second_dose", "Dose 2"), COLUMN("first", "First"), COLUMN("second", "Second"),
        COLUMN("first_change", NULL), COLUMN("second_change", NULL),
        ESTIMATE("probability", "", "Probability"),
        COLUMN_OF("pairs", "change", NULL, .style = WHEN_SAMPLED),
        ESTIMATE("change", "change_", "Change"), ESTIMATE("epistasis", "epistasis_", "Epistasis"),
        ESTIMATE("bliss", "bliss_", "Bliss"),
        COLUMN("state", ab_result_status(result) != AB_OK ? "State" : NULL));

    return report_result(call, AB_OK, &result, headings);
}

/* Says what the rows lack, once all that were asked for have been run. */
static ab_status
check_rows(struct cli_call *call, const ab_screen *screen)
{
    size_t rows = ab_screen_row_count(screen), partial = 0, failed = 0;
    uint8_t *states = cli_alloc(call, rows, 1);

    ab_screen_states(screen, states);
    for (size_t row = 0; row < rows; row++)
        failed += states[row] == AB_ROW_FAILED;
    for (size_t row = 0; row < rows; row++) {
        if (states[row] == AB_ROW_FAILED)
            return cli_fail(call, "%zu of %zu rows failed, the first because %s", failed, rows,
                            ab_screen_message(screen, row));
        partial += states[row] == AB_ROW_PARTIAL;
    }
    if (partial > 0)
        cli_note(call, "the bounds are wider than the tolerance in %zu of %zu rows; raise --effort",
                 partial, rows);
    return AB_OK;
}

static ab_status
run_screen(struct cli_call *call, const struct model *model)
{
    const char *path = cli_text(call, &option_resume);
    double max_time = ab_network_max_time(model->network);
    struct times doses = {NULL, 0};
    ab_screen *screen;
    ab_result *result;

    if (cli_has(call, &option_doses))
        CLI_TRY(model_times(call, &option_doses, &doses));
    CLI_TRY(ab_screen_check_doses(call->ctx, doses.values, doses.count));
    if (max_time > 0 && !cli_has(call, &option_at))
        cli_note(call, "this is the long run; for the file's max_time, give --at %g", max_time);
    CLI_TRY(ab_screen_new_at(call->ctx, model->network, model->options,
                             cli_number(call, &option_at, INFINITY), &screen));
    own_ab_screen(call, screen);
    CLI_TRY(add_rows(call, screen));
    if (cli_has(call, &option_synergy))
        CLI_TRY(ab_screen_add_parts(call->ctx, screen));
    if (path != NULL)
        CLI_TRY(ab_screen_resume(call->ctx, screen, path));

    /* Whatever stops the run, its finished rows are worth having. */
    ab_status status = ab_screen_run(call->ctx, screen, NULL, 0);
    if (status == AB_OK && (cli_has(call, &option_drug) || cli_has(call, &option_synergy))) {
        CLI_TRY(report_combinations(call, screen, doses));
        return check_rows(call, screen);
    }
    CLI_TRY(ab_screen_result(call->ctx, screen,
                             (ab_rank)cli_count(call, &option_rank, AB_RANK_CHANGE),
                             model_limit(call), &result));
    CLI_TRY(report_result(call, AB_OK, &result, screen_headings(call, result)));
    if (status != AB_OK)
        return cli_fail(call, "%s; %.0f of %zu rows were not run. %s", ab_context_error(call->ctx),
                        ab_result_number(result, "pending"), ab_screen_row_count(screen),
                        path != NULL ? "Run the same command to go on"
                                     : "With --resume, a screen can go on where it stopped");
    return check_rows(call, screen);
}

static ab_status
run_certain(struct cli_call *call, const struct model *model)
{
    const struct heading *headings = HEADINGS(
        FIELD("variables", NULL), FIELD("goal", "Goal", .unless = "holds"),
        FIELD("size", "Most targets at once"), TITLE("interventions", "Smallest interventions"),
        COLUMN("perturbation", "Intervention", .style = EMPTY_IS_NONE), COLUMN("size", "Size"),
        COLUMN("verdict", "Verdict"));
    struct targets targets = read_targets(call, 2);
    ab_result *result;

    ab_options_set_oscillating(model->options, cli_has(call, &option_oscillating));
    CLI_TRY(ab_ask_interventions(call->ctx, model->network, model->options, targets.names,
                                 targets.count, targets.perturb, targets.most, &result));
    if (report_result(call, AB_OK, &result, headings) != AB_OK)
        return cli_fail(call, "the result is partial; raise --time-limit, or name fewer --targets");
    if (ab_result_status(result) == AB_OK &&
        ab_table_row_count(ab_result_find(result, "interventions")) == 0)
        out_remark(call->out, "None of this size makes the phenotype %s; try --size %u.",
                   cli_has(call, &option_oscillating) ? "oscillate for certain" : "certain",
                   targets.most + 1);
    return AB_OK;
}

static ab_status
run(struct cli_call *call)
{
    struct model model;

    CLI_TRY(check_usage(call));
    CLI_TRY(model_open(call, &model));
    if (!cli_has(call, &option_outcome) &&
        (cli_has(call, &option_certain) || !ab_network_has_outputs(model.network)))
        return cli_misuse(call, "--%s %s is missing", option_outcome.name, option_outcome.value);
    return (cli_has(call, &option_certain) ? run_certain : run_screen)(call, &model);
}

const struct cli_command command_screen = {
    .name = "screen",
    .operands = "MODEL",
    .summary = "Rank knock-outs and over-expressions by their effect on a phenotype",
    .description =
        "Hold each variable, or each pair, at its lowest or highest level, and rank these "
        "perturbations by how they change a phenotype's probability, in the long run or --at a "
        "time. "
        "The first row is the unperturbed network.\n\n"
        "With --certain, list instead the smallest interventions after which the phenotype holds "
        "in every state of every attractor that the start can reach. They are proved, not "
        "estimated. With --oscillating too, each of those attractors must have states in which the "
        "phenotype holds, and states in which it does not.",
    .options = CLI_OPTIONS(&option_outcome, &option_at, &option_targets, &option_kind, &option_size,
                           &option_perturb, &option_list, &option_stored, &option_drug,
                           &option_doses, &option_synergy, &option_rank, &option_resume,
                           &option_certain, &option_oscillating, MODEL_OPTIONS, &option_start,
                           WEIGHT_OPTIONS, ENGINE_OPTIONS, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"Which single perturbations change the cell's fate most?",
         "apoptosis.bnet --phenotype dying=C3a"},
        {"Which change it most by time 2?", "apoptosis.bnet --phenotype dying=C3a --at 2"},
        {"Which pairs of knock-outs protect it?",
         "apoptosis.bnet --phenotype dying=C3a --kind knock-out --size 2 --rank decrease"},
        {"Which pairs do more together than apart?",
         "apoptosis.bnet --phenotype dying=C3a --kind knock-out --synergy"},
        {"What do partial doses of two drugs do?",
         "apoptosis.bnet --phenotype dying=C3a --drug TNF=0 --drug C8a=0"},
        {"What makes it die for certain?", "apoptosis.bnet --phenotype dying=C3a --certain"},
        {"What keeps NFkB oscillating?",
         "apoptosis.bnet --phenotype NFkBnuc --certain --oscillating"}),
    .run = run,
};
