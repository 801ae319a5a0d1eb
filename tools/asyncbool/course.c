#include "commands.h"
#include "study.h"

#include <stdlib.h>
#include <string.h>

CLI_OWNER(ab_course)

enum {
    MOST_POINTS = 1000000
};

static const struct cli_option option_until = {
    .name = "until",
    .kind = CLI_NUMBER,
    .value = "TIME",
    .help = "Follow the network until this time (default: 10)",
};

static const struct cli_option option_points = {
    .name = "points",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "Report at time 0 and at N evenly spaced times after it (default: 20)",
};

static const struct cli_option option_at = {
    .name = "at",
    .kind = CLI_TEXT,
    .value = "0.5,1,2",
    .help = "Report at these times instead",
    .repeatable = true,
};

struct times {
    double *values;
    size_t count;
};

static ab_status
read_listed_times(struct cli_call *call, const char *text, struct times *times)
{
    if (cli_has(call, &option_until) || cli_has(call, &option_points))
        return cli_misuse(call, "--at takes the place of --until and --points");
    times->values = cli_alloc(call, strlen(text) + 1, sizeof(double));
    for (text += strspn(text, ", "); *text != '\0'; text += strspn(text, ", ")) {
        int length = (int)strcspn(text, ", ");
        char *end;
        times->values[times->count++] = strtod(text, &end);
        if (end != text + length)
            return cli_misuse(call, "--at: '%.*s' is not a time", length, text);
        text = end;
    }
    return AB_OK;
}

static ab_status
read_times(struct cli_call *call, struct times *times)
{
    uint64_t points = cli_count(call, &option_points, 20);
    double until = cli_number(call, &option_until, 10);

    if (cli_has(call, &option_at))
        return read_listed_times(call, cli_joined(call, &option_at), times);
    if (points < 1 || points > MOST_POINTS)
        return cli_misuse(call, "--points must be from 1 to %d", MOST_POINTS);
    times->count = until > 0 ? points + 1 : 1;
    times->values = cli_alloc(call, times->count, sizeof(double));
    for (size_t i = 0; i < times->count; i++)
        times->values[i] = until * (double)i / (double)points;
    return AB_OK;
}

static void
write_course(struct cli_call *call, const ab_network *network, const struct phenotypes *phenotypes,
             const struct times *times, const ab_course *course)
{
    study_begin_table(call, network, phenotypes, "course", "Probability of being on",
                      &(struct out_column){"time", "Time", 0}, 1);
    for (size_t t = 0; t < times->count; t++) {
        out_number(call->out, times->values[t]);
        study_row(call->out, network, phenotypes,
                  ab_course_values(course) + t * ab_course_column_count(course),
                  ab_course_error_bound(course));
    }
    out_end_table(call->out);
}

static ab_status
run(struct cli_call *call)
{
    struct out *out = call->out;
    struct phenotypes phenotypes;
    struct times times = {NULL, 0};
    ab_network *network;
    ab_options *options;
    ab_course *course;

    CLI_TRY(read_times(call, &times));
    CLI_TRY(model_load(call, &network));
    CLI_TRY(study_phenotypes(call, network, &phenotypes));
    CLI_TRY(model_options(call, network, &options));
    CLI_TRY(ab_options_set_phenotypes(call->ctx, options, phenotypes.conditions, phenotypes.count));
    CLI_TRY(ab_course_run(call->ctx, network, options, times.values, times.count, &course));
    own_ab_course(call, course);

    report_variables(out, network);
    study_phenotype_names(out, &phenotypes);
    out_field(out, "method", "Method");
    out_text(out, ab_course_method(course));
    out_field(out, "exact", NULL);
    out_flag(out, ab_course_trajectories(course) == 0);
    if (ab_course_trajectories(course) > 0)
        report_sample(out, (double)ab_course_trajectories(course), ab_course_error_bound(course));
    else
        study_bound(out, ab_course_error_bound(course));
    write_course(call, network, &phenotypes, &times, course);
    return AB_OK;
}

const struct cli_command command_course = {
    .name = "course",
    .operands = "MODEL",
    .summary = "Follow each variable and phenotype through time",
    .description = "Give the probability that each variable is on, and that each phenotype holds, "
                   "as time passes. Unless a MaBoSS model asks for discrete time, a variable that "
                   "disagrees with its rule "
                   "flips at its rate, which is 1 unless the model or a weight says otherwise.",
    .options =
        CLI_OPTIONS(MODEL_OPTIONS, &option_start, WEIGHT_OPTIONS, &option_phenotype, &option_until,
                    &option_points, &option_at, ENGINE_OPTIONS, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"Give TNF to a resting cell", "apoptosis.bnet --start 100001010001 --until 20"},
        {"Follow a phenotype, for a spreadsheet",
         "apoptosis.bnet --phenotype 'dying=C3a & !IAP' --csv"}),
    .run = run,
};
