#include "commands.h"
#include "model.h"

static const struct cli_option option_to = {
    .name = "to",
    .kind = CLI_TEXT,
    .value = "NAME",
    .help = "Write bnet, sbml, aeon or maboss (default: by the output's extension, or bnet)",
};

static const struct cli_option option_output = {
    .name = "output",
    .letter = 'o',
    .kind = CLI_OUTPUT,
    .value = "FILE",
    .help = "Another way to give OUTPUT",
};

static ab_status
run(struct cli_call *call)
{
    const char *path = cli_text(call, &option_output);
    ab_network *network;
    ab_format format;

    if (path != NULL && call->operands[1] != NULL)
        return cli_misuse(call, "give OUTPUT or --output, not both");
    if (call->operands[1] != NULL && !cli_is_dash(call->operands[1]))
        CLI_TRY(cli_check_output(call, call->operands[1]));
    if (path == NULL)
        path = call->operands[1] != NULL ? call->operands[1] : "-";
    CLI_TRY(model_format(call, &option_to, &format));
    CLI_TRY(model_load(call, &network));
    return model_save(call, network, path, format);
}

const struct cli_command command_convert = {
    .name = "convert",
    .operands = "MODEL [OUTPUT]",
    .summary = "Write a model as .bnet, SBML-qual, .aeon or MaBoSS",
    .description = "Write a model in another format, to OUTPUT or else to standard output. A file "
                   "is written whole or not at all, and a MaBoSS model gets its .cfg file beside "
                   "it. Whatever the format cannot hold, such as rates or levels, is reported.",
    .options = CLI_OPTIONS(&option_to, &option_output, MODEL_OPTIONS),
    .examples = CLI_EXAMPLES({"For GINsim or Cell Collective", "apoptosis.bnet apoptosis.sbml"},
                             {"A mutant for MaBoSS", "apoptosis.bnet mutant.bnd --fix IAP=0"},
                             {"See the rules as AEON takes them", "apoptosis.bnet --to aeon"}),
    .run = run,
};
