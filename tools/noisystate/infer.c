#include "commands.h"
#include "common/output.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

CLI_OWNER(ns_structure)
CLI_OWNER(ns_data)
CLI_OWNER(ns_options)
CLI_OWNER(ns_result)

static const struct cli_option states = {
    .name = "output",
    .letter = 'o',
    .kind = CLI_OUTPUT,
    .value = "FILE",
    .help =
        "Write the states to FILE; with no file to write, they are printed in place of the report",
};
static const struct cli_option probabilities = {
    .name = "probabilities",
    .kind = CLI_OUTPUT,
    .value = "FILE",
    .help = "Write the probability that each gene is on, in the layout of DATA",
};
static const struct cli_option genes = {
    .name = "genes",
    .kind = CLI_OUTPUT,
    .value = "FILE",
    .help = "Write each gene's levels, fit and rule",
};
static const struct cli_option bnet = {
    .name = "bnet",
    .kind = CLI_OUTPUT,
    .value = "FILE",
    .help = "Write the learned network, for asyncbool and other tools",
};
static const struct cli_option edges = {
    .name = "edges",
    .kind = CLI_OUTPUT,
    .value = "FILE",
    .help = "Write each edge's learned sign, and how strongly the data support it",
};
static const struct cli_option steady = {
    .name = "steady",
    .help = "Each sample is a steady state, rather than a point of a time series",
};
static const struct cli_option method = {
    .name = "method",
    .kind = CLI_CHOICE,
    .value = "rules|entropy|threshold",
    .help = "Learn the rules (the default), lower the entropy, or compare with the boundary",
};
static const struct cli_option levels = {
    .name = "levels",
    .kind = CLI_CHOICE,
    .value = "auto|centred|shared|per-gene",
    .help = "Where off and on lie: around 0, the same for all genes, or each gene's own "
            "(default: chosen from the data)",
};
static const struct cli_option fixed_levels = {
    .name = "fixed-levels",
    .kind = CLI_TEXT,
    .value = "LOW,HIGH,NOISE",
    .help = "Give the mean values of off and on, and the standard deviation of the noise",
};
static const struct cli_option threshold = {
    .name = "threshold",
    .kind = CLI_TEXT,
    .value = "GENE=VALUE",
    .repeatable = true,
    .help = "Call GENE on wherever its value is above VALUE",
};
static const struct cli_option steps = {
    .name = "steps",
    .kind = CLI_COUNT,
    .value = "N",
    .help =
        "Rules: at most N sweeps (default 100). Entropy: exactly N steps, or with --stop at most N",
};
static const struct cli_option stop = {
    .name = "stop",
    .kind = CLI_CHOICE,
    .value = "peak|fixed|tau",
    .help = "Entropy: stop when the gain peaks (the default), after --steps, or below --tau",
};
static const struct cli_option eta = {
    .name = "eta",
    .kind = CLI_NUMBER,
    .value = "X",
    .help = "Entropy: the step size (default 1)",
};
static const struct cli_option tau = {
    .name = "tau",
    .kind = CLI_NUMBER,
    .value = "X",
    .help = "Entropy: stop when a step gains less than X for each gene (default 0.005)",
};

static const struct cli_option *const outputs[] = {
    [NS_OUTPUT_STATES] = &states, [NS_OUTPUT_PROBABILITIES] = &probabilities,
    [NS_OUTPUT_GENES] = &genes,   [NS_OUTPUT_BNET] = &bnet,
    [NS_OUTPUT_EDGES] = &edges,
};

static ns_status
set_levels(struct cli_call *call, ns_options *options)
{
    const char *text = cli_text(call, &fixed_levels);
    double numbers[3];

    ns_options_set_levels(options, (ns_levels)cli_count(call, &levels, NS_LEVELS_AUTO));
    if (text == NULL)
        return NS_OK;
    if (cli_has(call, &levels))
        return cli_misuse(call, "give --levels or --fixed-levels, not both");
    for (size_t i = 0; i < 3; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || *end != (i < 2 ? ',' : '\0'))
            return cli_misuse(call, "--fixed-levels takes three numbers, such as 2,8,1.5");
        text = end + 1;
    }
    ns_options_set_fixed_levels(options, numbers[0], numbers[1], numbers[2]);
    return NS_OK;
}

static ns_status
set_threshold(struct cli_call *call, ns_options *options, const char *text)
{
    const char *sign = strrchr(text, '=');
    char *end = NULL;
    double value = sign != NULL ? strtod(sign + 1, &end) : 0;

    if (sign == NULL || sign == text || end == sign + 1 || *end != '\0')
        return cli_misuse(call, "--threshold takes a gene and a number, such as SOX2=0.5");
    size_t length = (size_t)(sign - text);
    char *gene = memcpy(cli_alloc(call, length + 1, 1), text, length);
    return ns_options_set_threshold(call->ctx, options, gene, value);
}

static ns_status
read_options(struct cli_call *call, ns_options *options)
{
    ns_method chosen = (ns_method)cli_count(call, &method, NS_METHOD_RULES);
    uint64_t count = cli_count(call, &steps, 0);
    ns_stop implied = cli_has(call, &tau) ? NS_STOP_TAU : count > 0 ? NS_STOP_FIXED : NS_STOP_PEAK;
    const struct cli_option *network = cli_has(call, &bnet) ? &bnet : &edges;

    if (chosen != NS_METHOD_ENTROPY &&
        (cli_has(call, &stop) || cli_has(call, &eta) || cli_has(call, &tau)))
        return cli_misuse(call, "--stop, --eta and --tau need --method entropy");
    if (chosen != NS_METHOD_RULES && cli_has(call, network))
        return cli_misuse(call, "--%s needs --method rules, the only one that learns rules",
                          network->name);
    if (call->operands[1] == NULL && cli_has(call, network))
        return cli_misuse(call, "--%s needs a WIRING before the data", network->name);
    if (cli_has(call, &steps) && (count == 0 || count > UINT_MAX))
        return cli_misuse(call, "--steps must be at least 1, and at most a million");
    ns_options_set_method(options, chosen);
    ns_options_set_steady(options, cli_has(call, &steady));
    ns_options_set_steps(options, (unsigned)count);
    ns_options_set_stop(options, (ns_stop)cli_count(call, &stop, implied));
    if (cli_has(call, &eta))
        ns_options_set_eta(options, cli_number(call, &eta, 0));
    if (cli_has(call, &tau))
        ns_options_set_tau(options, cli_number(call, &tau, 0));
    for (size_t i = 0; cli_nth(call, &threshold, i) != NULL; i++)
        CLI_TRY(set_threshold(call, options, cli_nth(call, &threshold, i)));
    return set_levels(call, options);
}

/* Unlike a pipe, it can be read twice. */
static bool
is_file(const char *path)
{
    struct stat info;

    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

/* Says so if the files are only in the wrong order. */
static ns_status
load_inputs(struct cli_call *call, ns_structure **structure, ns_data **data)
{
    const char *first = call->operands[0], *second = call->operands[1];

    if (second == NULL) {
        CLI_TRY(ns_data_load(call->ctx, first, NULL, data));
        own_ns_data(call, *data);
        return NS_OK;
    }
    ns_status status = ns_structure_load(call->ctx, first, structure);
    own_ns_structure(call, *structure);
    if (status == NS_OK)
        status = ns_data_load(call->ctx, second, *structure, data);
    own_ns_data(call, *data);
    if (status == NS_OK)
        return NS_OK;
    cli_fail(call, "%s", ns_context_error(call->ctx));
    if (!is_file(first) || !is_file(second) ||
        ns_structure_load(call->ctx, second, structure) != NS_OK)
        return status;
    own_ns_structure(call, *structure);
    if (ns_data_load(call->ctx, first, *structure, data) != NS_OK)
        return status;
    own_ns_data(call, *data);
    if (ns_data_gene_count(*data) < 2 || ns_data_sample_count(*data) < 2)
        return status; /* a faulty list of edges, with its column of signs */
    return cli_misuse(call, "give the wiring, %s, before the data", second);
}

static ns_status
print_output(struct cli_call *call, const ns_result *result, ns_output output)
{
    char *text;

    CLI_TRY(ns_result_text(call->ctx, result, output, &text));
    out_document(call->out, text, strlen(text));
    ns_text_free(text);
    cli_note(call, "levels: %s%s; noise: %s", ns_levels_name(ns_result_levels(result)),
             ns_result_log_scale(result) ? ", on a logarithmic scale" : "",
             ns_result_noise(result));
    return NS_OK;
}

static ns_status
run(struct cli_call *call)
{
    ns_options *options;
    ns_structure *structure = NULL;
    ns_data *data = NULL;
    ns_result *result;
    ns_output printed = NS_OUTPUT_STATES;
    bool has_file = false, has_dash = false;

    CLI_TRY(ns_options_new(call->ctx, &options));
    own_ns_options(call, options);
    CLI_TRY(read_options(call, options));
    CLI_TRY(load_inputs(call, &structure, &data));
    CLI_TRY(ns_infer(call->ctx, structure, data, options, &result));
    own_ns_result(call, result);

    for (size_t o = 0; o < CLI_LENGTH(outputs); o++) {
        const char *path = cli_text(call, outputs[o]);
        if (cli_is_dash(path)) {
            printed = (ns_output)o;
            has_dash = true;
        } else if (path != NULL) {
            CLI_TRY(ns_result_save(call->ctx, result, (ns_output)o, path));
            has_file = true;
        }
    }
    report_notes(call, result);
    if (has_dash || (!has_file && out_format(call->out) == OUT_PLAIN))
        return print_output(call, result, printed);
    report_result(call, result, cli_has(call, &steady));
    return NS_OK;
}

const struct cli_command command_infer = {
    .name = "infer",
    .operands = "[WIRING] DATA",
    .summary = "Find the on/off state behind each value, and the genes' rules",
    .description =
        "WIRING says who regulates whom, as an edge list, a SIF file or a matrix; without it, "
        "only the states are called. DATA is a "
        "table of expression values with genes in columns or in rows, and with series "
        "and time if there are several series. The states have the layout of DATA, with "
        "0 and 1 for the values. A low fit shows a gene whose regulators do not explain it.",
    .options =
        CLI_OPTIONS(&states, &probabilities, &genes, &edges, &bnet, &steady, &method, &levels,
                    &fixed_levels, &threshold, &steps, &stop, &eta, &tau, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"When is each gene on?", "wiring.tsv expression.csv -o states.csv"},
        {"Learn a network for asyncbool", "wiring.tsv expression.csv --bnet learned.bnet"},
        {"Which edges do the data support?", "wiring.tsv expression.csv --edges -"},
        {"Without a wiring", "expression.csv -o states.csv"},
        {"The published method, with eight steps",
         "wiring.tsv expression.csv -o states.csv --method entropy --steps 8"}),
    .run = run,
};
