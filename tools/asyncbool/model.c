#include "model.h"

#include "common/output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const struct cli_option option_fix = {
    .name = "fix",
    .kind = CLI_TEXT,
    .value = "A=0,B=1",
    .help =
        "Hold variables at a value or in a range such as 0..1: a knock-out, an over-expression or "
        "a chosen input; @NAME is a mutant that the file stores",
    .repeatable = true,
};

const struct cli_option option_rule = {
    .name = "rule",
    .kind = CLI_TEXT,
    .value = "A=RULE",
    .help = "Give a variable another rule, such as 'IAP=NFkBnuc & !C3a'",
    .repeatable = true,
};

const struct cli_option option_parameter = {
    .name = "parameter",
    .kind = CLI_TEXT,
    .value = "NAME=2",
    .help = "Give a $parameter of a MaBoSS model another value",
    .repeatable = true,
};

const struct cli_option option_priority = {
    .name = "priority",
    .kind = CLI_TEXT,
    .value = "A,B",
    .help = "A class of variables that flip before all later classes and the rest; A/up is one "
            "direction, and @NAME the classes that a .zginml file stores",
    .repeatable = true,
};

const struct cli_option option_format = {
    .name = "format",
    .kind = CLI_TEXT,
    .value = "NAME",
    .help = "Read the model as bnet, sbml, ginml, aeon, booleannet, sif or maboss (default: by its "
            "extension, else its content)",
};

const struct cli_option option_config = {
    .name = "config",
    .kind = CLI_PATH,
    .value = "FILE",
    .help = "The .cfg file of a MaBoSS model; a later one overrides an earlier one (default: "
            "MODEL.cfg or MODEL.bnd.cfg)",
    .repeatable = true,
};

const struct cli_option option_start = {
    .name = "start",
    .kind = CLI_TEXT,
    .value = "A=1,B=0.3",
    .help = "Start with these probabilities of being on, or from a pattern such as 1*0*; *=0 sets "
            "the rest, @NAME is a state that the file stores, and attractor:A=1 an attractor "
            "(default: the file's start, or every state alike)",
    .repeatable = true,
};

const struct cli_option option_only_from = {
    .name = "start",
    .kind = CLI_TEXT,
    .value = "STATES",
    .help =
        "Keep to the states that these reach: a pattern such as 1*0*, or values such as A=1,B=0",
    .repeatable = true,
};

const struct cli_option option_within = {
    .name = "within",
    .kind = CLI_TEXT,
    .value = "STATES",
    .help = "The same as --start",
    .repeatable = true,
};

const struct cli_option option_graph_engine = {
    .name = "engine",
    .kind = CLI_CHOICE,
    .value = "auto|explicit|reached",
    .help = "Take all states, or only those that the start reaches, be it the file's own",
};

const struct cli_option option_phenotype = {
    .name = "phenotype",
    .kind = CLI_TEXT,
    .value = "NAME=CONDITION",
    .help = "Also report a condition, such as 'dying=C3a & !IAP'",
    .repeatable = true,
};

const struct cli_option option_group = {
    .name = "group-by",
    .kind = CLI_TEXT,
    .value = "A,B",
    .help = "Also group the attractors by the values of these variables",
    .repeatable = true,
};

const struct cli_option option_limit = {
    .name = "limit",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "List at most N rows; 0 for all (default: a screenful, or all with --json or --csv)",
};

const struct cli_option option_branch_probabilities = {
    .name = "probabilities",
    .help = "Give the probability of each node and branch of the succession diagram",
};

const struct cli_option option_weight = {
    .name = "weight",
    .kind = CLI_TEXT,
    .value = "A,B=5",
    .help = "Make variables flip this many times as readily; A/up=2 is one direction, and "
            "fast:A,B=5 a named class",
    .repeatable = true,
};

const struct cli_option option_weight_file = {
    .name = "weight-file",
    .kind = CLI_PATH,
    .value = "FILE",
    .help = "Read weights from a file, one entry a line; --weight overrides them",
};

const struct cli_option option_engine = {
    .name = "engine",
    .kind = CLI_CHOICE,
    .value = "auto|explicit|reached|sampling",
    .help = "Enumerate all states, or those that the start reaches, or sample trajectories "
            "(default: the first that is affordable)",
};

const struct cli_option option_tolerance = {
    .name = "tolerance",
    .kind = CLI_NUMBER,
    .value = "ERROR",
    .help = "Allow this error in each probability (default: 1e-6 or less if exact; for a sample, "
            "0.005 at 95% confidence)",
};

const struct cli_option option_seed = {
    .name = "seed",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "Draw another sample (default: 0)",
};

const struct cli_option option_effort = {
    .name = "effort",
    .kind = CLI_NUMBER,
    .value = "FACTOR",
    .help = "Work this many times as long before settling for less (default: 1)",
};

const struct cli_option option_chain = {
    .name = "chain",
    .kind = CLI_CHOICE,
    .value = "states|components",
    .help = "Use the exact chain of states (the default), or Tournier and Chaves's approximation",
};

ab_status
model_format(struct cli_call *call, const struct cli_option *option, ab_format *format)
{
    const char *name = cli_text(call, option);

    *format = AB_FORMAT_AUTO;
    if (name != NULL && ab_format_lookup(call->ctx, name, format) != AB_OK)
        return cli_misuse(call, "--%s: %s", option->name, ab_context_error(call->ctx));
    return AB_OK;
}

const char **
model_values(struct cli_call *call, const struct cli_option *option, size_t *count)
{
    const char **values = cli_alloc(call, call->given_count + 1, sizeof *values);

    for (*count = 0; (values[*count] = cli_nth(call, option, *count)) != NULL;)
        ++*count;
    return values;
}

static ab_status
read_file(struct cli_call *call, ab_network **network)
{
    size_t count;
    const char **configs = model_values(call, &option_config, &count);
    const char *parameters = cli_joined(call, &option_parameter);
    ab_format format;

    *network = NULL;
    CLI_TRY(model_format(call, &option_format, &format));
    if (count == 0 && parameters == NULL)
        return ab_network_load(call->ctx, call->operands[0], format, network);
    if (format != AB_FORMAT_AUTO && format != AB_FORMAT_MABOSS)
        return cli_misuse(call, "--%s is for MaBoSS models, not for %s",
                          count > 0 ? option_config.name : option_parameter.name,
                          ab_format_name(format));
    return ab_network_load_maboss_with(call->ctx, call->operands[0], count > 0 ? configs : NULL,
                                       count, parameters, network);
}

static ab_status
read_rules(struct cli_call *call, ab_network **network)
{
    const char *text;

    for (size_t i = 0; (text = cli_nth(call, &option_rule, i)) != NULL; i++) {
        const char *name = text + strspn(text, " "), *equals = strchr(name, '=');
        size_t length = equals != NULL ? (size_t)(equals - name) : 0;

        while (length > 0 && name[length - 1] == ' ')
            length--;
        if (length == 0)
            return cli_misuse(call, "--rule: expected NAME=RULE, but found '%s'", text);
        name = memcpy(cli_alloc(call, length + 1, 1), name, length);
        CLI_TRY(cli_blame(call, &option_rule,
                          ab_network_replace_rule(call->ctx, *network, name, equals + 1, network)));
        own_ab_network(call, *network);
    }
    return AB_OK;
}

static ab_status
read_priorities(struct cli_call *call, ab_network **network)
{
    size_t count;
    const char **classes = model_values(call, &option_priority, &count);

    if (count == 0)
        return AB_OK;
    CLI_TRY(cli_blame(call, &option_priority,
                      ab_network_prioritize(call->ctx, *network, classes, count, network)));
    own_ab_network(call, *network);
    return AB_OK;
}

static ab_status
load_unfixed(struct cli_call *call, ab_network **network)
{
    CLI_TRY(read_file(call, network));
    own_ab_network(call, *network);
    if (ab_network_time_tick(*network) > 0)
        cli_note(call, "time is discrete, as the model asks: every flip takes %g",
                 ab_network_time_tick(*network));
    CLI_TRY(read_rules(call, network));
    return read_priorities(call, network);
}

static ab_status
read_fixes(struct cli_call *call, const ab_network *unfixed, ab_network **network)
{
    const char *fixes = cli_joined(call, &option_fix);

    if (fixes == NULL)
        return AB_OK;
    CLI_TRY(cli_blame(call, &option_fix, ab_network_fix(call->ctx, unfixed, fixes, network)));
    own_ab_network(call, *network);
    return AB_OK;
}

ab_status
model_load(struct cli_call *call, ab_network **network)
{
    CLI_TRY(load_unfixed(call, network));
    return read_fixes(call, *network, network);
}

ab_status
model_save(struct cli_call *call, const ab_network *network, const char *path, ab_format format)
{
    ab_bytes *bytes;

    if (!cli_is_dash(path))
        return ab_network_save(call->ctx, network, path, format);
    CLI_TRY(ab_network_write(call->ctx, network, format != AB_FORMAT_AUTO ? format : AB_FORMAT_BNET,
                             &bytes));
    own_ab_bytes(call, bytes);
    if (format == AB_FORMAT_MABOSS)
        cli_note(call,
                 "this is the .bnd file alone; --to cfg prints its start values and settings");
    out_document(call->out, ab_bytes_data(bytes), ab_bytes_size(bytes));
    return AB_OK;
}

/* Commands word some options in their own way, so those go by name. */
static const struct cli_option *
named(const struct cli_call *call, const struct cli_option *like)
{
    for (const struct cli_option *const *next = call->command->options; *next != NULL; next++)
        if (strcmp((*next)->name, like->name) == 0)
            return *next;
    return like;
}

bool
model_has_limit(const struct cli_call *call)
{
    return cli_has(call, named(call, &option_limit));
}

uint64_t
model_limit(const struct cli_call *call)
{
    bool for_people = out_format(call->out) == OUT_PLAIN;
    uint64_t limit = cli_count(call, named(call, &option_limit), for_people ? SCREENFUL : 0);
    return limit > 0 ? limit : UINT64_MAX;
}

/* The name in "attractor:NAME"; NULL if the text is no such start. */
static const char *
attractor_in(const char *text)
{
    static const char prefix[] = "attractor:";

    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* It is an attractor of the model before --fix, and any other starts change it. */
static ab_status
make_start(struct cli_call *call, const struct cli_option *option, const ab_network *unfixed,
           struct model *model)
{
    const char *all = cli_joined(call, option), *attractor = NULL, *text;
    char *changes = cli_alloc(call, strlen(all) + 2, 1), *end = changes;

    for (size_t i = 0; (text = cli_nth(call, option, i)) != NULL; i++) {
        if (attractor_in(text) == NULL)
            end = stpcpy(stpcpy(end, text), ",");
        else if (attractor == NULL)
            attractor = attractor_in(text);
        else
            return cli_misuse(call, "--%s takes one attractor", option->name);
    }
    model->follows_file = attractor == NULL && strchr(all, '=') != NULL && strchr(all, '*') == NULL;
    return cli_blame(call, option,
                     attractor == NULL
                         ? ab_start_parse(call->ctx, model->network, all, &model->start)
                         : ab_start_from_attractor(call->ctx, unfixed, model->options, attractor,
                                                   changes, &model->start));
}

static ab_status
read_start(struct cli_call *call, const ab_network *unfixed, struct model *model)
{
    const struct cli_option *option = named(call, &option_start);

    model->start = NULL;
    model->follows_file = true;
    if (cli_has(call, option) && cli_has(call, &option_within))
        return cli_misuse(call, "choose one of --start and --within");
    option = cli_has(call, &option_within) ? &option_within : option;
    if (!cli_has(call, option))
        return AB_OK;
    CLI_TRY(make_start(call, option, unfixed, model));
    own_ab_start(call, model->start);
    ab_options_set_start(model->options, model->start);
    return AB_OK;
}

static ab_status
read_weights(struct cli_call *call, const ab_network *network, ab_weights **weights)
{
    const char *path = cli_text(call, &option_weight_file), *text;

    *weights = NULL;
    if (path == NULL && !cli_has(call, &option_weight))
        return AB_OK;
    CLI_TRY(ab_weights_new(call->ctx, network, weights));
    own_ab_weights(call, *weights);
    if (path != NULL)
        CLI_TRY(ab_weights_load(call->ctx, *weights, path));
    for (size_t i = 0; (text = cli_nth(call, &option_weight, i)) != NULL; i++)
        CLI_TRY(cli_blame(call, &option_weight, ab_weights_parse(call->ctx, *weights, text)));
    return AB_OK;
}

static ab_status
read_options(struct cli_call *call, struct model *model)
{
    const struct cli_option *phenotype = named(call, &option_phenotype);
    ab_options *options = model->options;
    ab_weights *weights;
    const char *text;

    CLI_TRY(read_weights(call, model->network, &weights));
    ab_options_set_weights(options, weights);
    for (size_t i = 0; (text = cli_nth(call, phenotype, i)) != NULL; i++)
        CLI_TRY(
            cli_blame(call, phenotype,
                      ab_options_add_phenotype(call->ctx, options, model->network, NULL, text)));
    ab_options_set_chain(options, (ab_chain_kind)cli_count(call, &option_chain, AB_CHAIN_STATES));
    ab_options_set_engine(options,
                          (ab_engine)cli_count(call, named(call, &option_engine), AB_ENGINE_AUTO));
    ab_options_set_tolerance(options, cli_number(call, &option_tolerance, 0));
    ab_options_set_seed(options, cli_count(call, &option_seed, 0));
    ab_options_set_effort(options, cli_number(call, &option_effort, 0));
    ab_options_set_row_limit(options, model_limit(call));
    ab_options_set_at_limit(options, AB_AT_LIMIT_KEEP);
    return ab_options_set_grouping(call->ctx, options,
                                   cli_joined(call, named(call, &option_group)));
}

ab_status
model_open_whole(struct cli_call *call, struct model *model)
{
    ab_network *unfixed;

    CLI_TRY(load_unfixed(call, &unfixed));
    model->network = unfixed;
    CLI_TRY(read_fixes(call, unfixed, &model->network));
    CLI_TRY(ab_options_new(call->ctx, &model->options));
    own_ab_options(call, model->options);
    CLI_TRY(read_options(call, model));
    return read_start(call, unfixed, model);
}

ab_status
model_open(struct cli_call *call, struct model *model)
{
    CLI_TRY(model_open_whole(call, model));
    if (ab_network_has_start(model->network) && model->follows_file)
        cli_note(call, "starting from the start values in the model's file%s",
                 model->start == NULL ? "; --start overrides them" : ", except as --start says");
    return AB_OK;
}

ab_status
model_open_long_run(struct cli_call *call, struct model *model)
{
    CLI_TRY(model_open(call, model));
    double time = ab_network_max_time(model->network);
    if (time > 0)
        cli_note(call, "this is the long run; for the file's max_time, use `course --at %g`", time);
    return AB_OK;
}

void
model_note_all_states(struct cli_call *call, const struct model *model, const ab_result *result)
{
    if (model->start == NULL && ab_network_has_start(model->network) &&
        strcmp(ab_result_method(result), "explicit") == 0)
        cli_note(call, "all states count, also those that the file's start cannot reach; --engine "
                       "reached leaves those out");
}

ab_status
model_component(struct cli_call *call, const struct cli_option *option, uint32_t *component)
{
    uint64_t number = cli_count(call, option, AB_NO_COMPONENT);

    *component = (uint32_t)number;
    if (cli_has(call, option) && number >= AB_NO_COMPONENT)
        return cli_fail(call, "there is no component %" PRIu64, number);
    return AB_OK;
}

ab_status
model_times(struct cli_call *call, const struct cli_option *option, struct times *times)
{
    const char *text = cli_joined(call, option);

    times->values = cli_alloc(call, strlen(text) + 1, sizeof(double));
    for (text += strspn(text, ", "); *text != '\0'; text += strspn(text, ", ")) {
        int length = (int)strcspn(text, ", ");
        char *end;
        times->values[times->count++] = strtod(text, &end);
        if (end != text + length)
            return cli_misuse(call, "--%s: '%.*s' is not a number", option->name, length, text);
        text = end;
    }
    return AB_OK;
}
