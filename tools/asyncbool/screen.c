#include "commands.h"
#include "study.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

CLI_OWNER(ab_screen)
CLI_OWNER(ab_interventions)

static const struct cli_option option_outcome = {
    .name = "phenotype",
    .kind = CLI_TEXT,
    .value = "NAME=CONDITION",
    .help = "The condition to follow, such as 'dying=C3a & !IAP'; the first one ranks the rows",
    .repeatable = true,
    .required = true,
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
    .help = "Perturb up to N targets at once (default: 1, or 2 with --certain)",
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

static const char *const state_names[] = {"pending", "exact", "sampled", "partial", "failed"};
static const char *const column_keys[] = {"probability", "lower", "upper", "change"};

enum {
    FIGURES = CLI_LENGTH(column_keys)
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
    CLI_TRY(exclude(call, &option_perturb, choosing));
    CLI_TRY(exclude(call, &option_list, choosing));
    return exclude(call, &option_certain, CLI_OPTIONS(&option_rank, &option_resume));
}

static ab_status
add_rows(struct cli_call *call, ab_screen *screen)
{
    if (!cli_has(call, &option_perturb) && !cli_has(call, &option_list)) {
        struct targets targets = read_targets(call, 1);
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

static void
write_perturbation(struct out *out, const char *perturbation)
{
    out_text(out, *perturbation == '\0' && out_format(out) == OUT_PLAIN ? "(none)" : perturbation);
}

/* A screen's figures, as a column for each figure of each phenotype. */
struct table {
    const ab_screen *screen;
    const struct phenotypes *phenotypes;
    size_t rows, tally[CLI_LENGTH(state_names)];
    uint8_t *states;
    double *figures;
};

static struct table
read_table(struct cli_call *call, const ab_screen *screen, const struct phenotypes *phenotypes)
{
    struct table table = {screen, phenotypes, .rows = ab_screen_row_count(screen)};

    table.states = cli_alloc(call, table.rows, 1);
    table.figures = cli_alloc(call, table.rows, phenotypes->count * FIGURES * sizeof(double));
    ab_screen_states(screen, table.states);
    for (size_t row = 0; row < table.rows; row++)
        table.tally[table.states[row]]++;
    for (size_t i = 0; i < phenotypes->count * FIGURES; i++)
        ab_screen_column(screen, i / FIGURES, (ab_column)(i % FIGURES),
                         table.figures + i * table.rows);
    return table;
}

/* The first phenotype has the plain keys, and each other one's follow its name. */
static void
begin_rows(struct cli_call *call, const struct table *table)
{
    static const char *const headings[] = {NULL, "From", "To", "Change"};
    const struct phenotypes *phenotypes = table->phenotypes;
    struct out_column *columns = cli_alloc(call, phenotypes->count * FIGURES + 3, sizeof *columns);
    bool inexact = table->tally[AB_ROW_SAMPLED] + table->tally[AB_ROW_PARTIAL] > 0;
    bool troubled = table->tally[AB_ROW_FAILED] + table->tally[AB_ROW_PARTIAL] > 0;
    size_t count = 0;

    columns[count++] = (struct out_column){"perturbation", "Perturbation", 0};
    for (size_t i = 0; i < phenotypes->count * FIGURES; i++) {
        const char *name = phenotypes->names[i / FIGURES], *figure = column_keys[i % FIGURES];
        size_t size = strlen(name) + strlen(figure) + 2;
        char *key = cli_alloc(call, size, 1);
        bool bound = i % FIGURES == AB_COLUMN_LOWER || i % FIGURES == AB_COLUMN_UPPER;

        snprintf(key, size, "%s_%s", name, figure);
        columns[count++] = (struct out_column){i < FIGURES ? figure : key,
                                               i % FIGURES == 0 ? name : headings[i % FIGURES],
                                               bound && !inexact ? OUT_PLAIN : 0};
    }
    columns[count++] = (struct out_column){"state", "State", 0};
    columns[count++] = (struct out_column){"message", troubled ? "Why" : NULL, 0};
    out_begin_table(call->out, "rows", "Long-run probability", columns, count);
}

static void
write_row(struct out *out, const struct table *table, size_t row)
{
    const char *message = ab_screen_message(table->screen, row);

    write_perturbation(out, ab_screen_perturbation(table->screen, row));
    for (size_t i = 0; i < table->phenotypes->count * FIGURES; i++) {
        double value = table->figures[i * table->rows + row];
        /* Adding 0 turns -0 into 0. */
        out_number(out, out_format(out) == OUT_PLAIN ? round(value * 1e6) / 1e6 + 0.0 : value);
    }
    out_text(out, state_names[table->states[row]]);
    out_text(out, *message != '\0' ? message : NULL);
}

/* The unperturbed row comes first, and counts against no limit. */
static ab_status
write_table(struct cli_call *call, const struct table *table)
{
    struct out *out = call->out;
    size_t *order = cli_alloc(call, table->rows, sizeof *order), listed = 0;

    CLI_TRY(ab_screen_rank(call->ctx, table->screen, 0,
                           (ab_rank)cli_count(call, &option_rank, AB_RANK_CHANGE), order));
    study_phenotype_names(out, table->phenotypes);
    out_field(out, "perturbation_count", "Perturbations");
    out_count(out, table->rows - 1);
    out_field(out, "failed", table->tally[AB_ROW_FAILED] > 0 ? "Failed" : NULL);
    out_count(out, table->tally[AB_ROW_FAILED]);
    out_field(out, "pending", table->tally[AB_ROW_PENDING] > 0 ? "Not run" : NULL);
    out_count(out, table->tally[AB_ROW_PENDING]);
    out_field(out, "partial", NULL);
    out_flag(out, table->tally[AB_ROW_EXACT] + table->tally[AB_ROW_SAMPLED] < table->rows);
    begin_rows(call, table);
    write_row(out, table, 0);
    for (size_t i = 0; i < table->rows && listed < report_limit(call); i++) {
        if (order[i] != 0) {
            write_row(out, table, order[i]);
            listed++;
        }
    }
    out_end_table(out);
    study_left_out(call, "rows", table->rows - 1, listed);
    return AB_OK;
}

static ab_status
run_screen(struct cli_call *call, const ab_network *network, const ab_options *options,
           const struct phenotypes *phenotypes)
{
    const char *path = cli_text(call, &option_resume);
    ab_screen *screen;

    CLI_TRY(ab_screen_new(call->ctx, network, options, &screen));
    own_ab_screen(call, screen);
    CLI_TRY(add_rows(call, screen));
    if (path != NULL)
        CLI_TRY(ab_screen_resume(call->ctx, screen, path));

    /* Whatever stops the run, its finished rows are worth having. */
    ab_status status = ab_screen_run(call->ctx, screen, NULL, 0);
    struct table table = read_table(call, screen, phenotypes);
    CLI_TRY(write_table(call, &table));
    if (status != AB_OK)
        return cli_fail(call, "%s; %zu rows were not run. %s", ab_context_error(call->ctx),
                        table.tally[AB_ROW_PENDING],
                        path != NULL ? "Run the same command to go on"
                                     : "With --resume, a screen can go on where it stopped");
    for (size_t row = 0; row < table.rows; row++)
        if (table.states[row] == AB_ROW_FAILED)
            return cli_fail(call, "%zu of %zu rows failed, the first because %s",
                            table.tally[AB_ROW_FAILED], table.rows, ab_screen_message(screen, row));
    if (table.tally[AB_ROW_PARTIAL] > 0)
        cli_note(call, "%zu rows have wider bounds than the tolerance; raise --effort",
                 table.tally[AB_ROW_PARTIAL]);
    return AB_OK;
}

static void
write_interventions(struct cli_call *call, const ab_interventions *found)
{
    static const struct out_column columns[] = {
        {"perturbation", "Intervention", 0}, {"size", "Size", 0}, {"verdict", "Verdict", 0}};
    size_t count = ab_interventions_count(found), listed = 0;

    out_begin_table(call->out, "interventions", "Smallest interventions", columns,
                    CLI_LENGTH(columns));
    for (; listed < count && listed < report_limit(call); listed++) {
        write_perturbation(call->out, ab_interventions_perturbation(found, listed));
        out_count(call->out, ab_interventions_size(found, listed));
        out_text(call->out, ab_interventions_is_proved(found, listed) ? "certain" : "undecided");
    }
    out_end_table(call->out);
    study_left_out(call, "interventions", count, listed);
}

static ab_status
run_certain(struct cli_call *call, const ab_network *network, ab_options *options,
            const struct phenotypes *phenotypes)
{
    struct targets targets = read_targets(call, 2);
    ab_interventions *found;

    ab_options_set_at_limit(options, AB_AT_LIMIT_KEEP);
    CLI_TRY(ab_interventions_find(call->ctx, network, options, targets.names, targets.count,
                                  targets.perturb, targets.most, &found));
    own_ab_interventions(call, found);

    ab_status status = ab_interventions_status(found);
    study_phenotype_names(call->out, phenotypes);
    out_field(call->out, "size", "Most targets at once");
    out_count(call->out, targets.most);
    out_field(call->out, "partial", NULL);
    out_flag(call->out, status != AB_OK);
    write_interventions(call, found);
    if (status == AB_OK && ab_interventions_count(found) == 0)
        out_remark(call->out, "None of this size makes the phenotype certain; try --size %u.",
                   targets.most + 1);
    if (status == AB_ERR_TIME_LIMIT)
        return cli_fail(call, "the result is partial; raise --time-limit, or name fewer --targets");
    return AB_OK;
}

static ab_status
run(struct cli_call *call)
{
    struct phenotypes phenotypes;
    ab_network *network;
    ab_options *options;

    CLI_TRY(check_usage(call));
    CLI_TRY(model_load(call, &network));
    CLI_TRY(study_phenotypes_of(call, &option_outcome, network, &phenotypes));
    CLI_TRY(model_options(call, network, &options));
    CLI_TRY(ab_options_set_phenotypes(call->ctx, options, phenotypes.conditions, phenotypes.count));
    if (cli_has(call, &option_certain))
        return run_certain(call, network, options, &phenotypes);
    return run_screen(call, network, options, &phenotypes);
}

const struct cli_command command_screen = {
    .name = "screen",
    .operands = "MODEL",
    .summary = "Rank knock-outs and over-expressions by their effect on a phenotype",
    .description =
        "Hold each variable, or each pair, at its lowest or highest level, and rank these "
        "perturbations by how they change a phenotype's long-run probability. The first row is the "
        "unperturbed network.\n\n"
        "With --certain, list instead the smallest interventions after which the phenotype holds "
        "in every state of every attractor that the start can reach. They are proved, not "
        "estimated.",
    .options = CLI_OPTIONS(&option_outcome, &option_targets, &option_kind, &option_size,
                           &option_perturb, &option_list, &option_rank, &option_resume,
                           &option_certain, MODEL_OPTIONS, &option_start, WEIGHT_OPTIONS,
                           ENGINE_OPTIONS, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"Which single perturbations change the cell's fate most?",
         "apoptosis.bnet --phenotype dying=C3a"},
        {"Which pairs of knock-outs protect it?",
         "apoptosis.bnet --phenotype dying=C3a --kind knock-out --size 2 --rank decrease"},
        {"What makes it die for certain?", "apoptosis.bnet --phenotype dying=C3a --certain"}),
    .run = run,
};
