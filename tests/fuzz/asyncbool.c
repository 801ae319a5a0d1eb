#include "fuzz.h"

#include "base/memory.h"
#include "base/text.h"
#include "formats/reader.h"

#include <asyncbool/asyncbool.h>
#include <math.h>
#include <sanitizer/lsan_interface.h>
#include <string.h>

/* Worker processes get their network as a snapshot, and send back rows. */
static void
compare_screens(ab_context *ctx, const ab_network *network, const ab_network *copy)
{
    ab_options *options = NULL;
    ab_screen *ours = NULL, *theirs = NULL;
    const char *text;

    if (ab_options_new(ctx, &options) == AB_OK &&
        ab_options_set_phenotypes(ctx, options, (const char *[]){"true"}, 1) == AB_OK &&
        ab_screen_new(ctx, network, options, &ours) == AB_OK &&
        ab_screen_new(ctx, copy, options, &theirs) == AB_OK &&
        ab_screen_save(ctx, theirs, &text) == AB_OK)
        require(ctx, ab_screen_restore(ctx, ours, text) == AB_OK, "a snapshot is the same model");
    ab_screen_free(theirs);
    ab_screen_free(ours);
    ab_options_free(options);
}

/* Whatever was read can be written, and what is written can be read. */
static void
write_and_read(ab_context *ctx, const ab_network *network, ab_format format)
{
    ab_network *copy = NULL;
    ab_bytes *bytes = NULL;

    if (!accepted(ctx, ab_network_write(ctx, network, format, &bytes)))
        return;
    ab_status status =
        ab_network_parse(ctx, ab_bytes_data(bytes), ab_bytes_size(bytes), format, &copy);
    require(ctx, status == AB_OK || status == AB_ERR_NO_MEMORY || status == AB_ERR_TOO_LARGE,
            "a written model can be read");
    if (status == AB_OK)
        require(ctx, ab_network_variable_count(copy) == ab_network_variable_count(network),
                "a written model keeps its variables");
    if (status == AB_OK && format == AB_FORMAT_SNAPSHOT)
        compare_screens(ctx, network, copy);
    ab_network_free(copy);
    ab_bytes_free(bytes);
}

static void
analyse(ab_context *ctx, const ab_network *network, const ab_options *options)
{
    ab_analysis *analysis = NULL;
    double sum = 0;

    if (ab_network_variable_count(network) > 6 ||
        !accepted(ctx, ab_analyze(ctx, network, options, &analysis)))
        return;
    for (size_t a = 0; a < ab_analysis_listed(analysis); a++)
        sum += ab_analysis_attractor_figure(analysis, a, AB_ATTRACTOR_PROBABILITY);
    require(ctx, !ab_analysis_is_exact(analysis) || fabs(sum - 1) < 1e-8,
            "the probabilities add up to 1");
    ab_analysis_free(analysis);
}

/* Takes the network. To stay quick, the input's length chooses one thing to do with it. */
static void
use(ab_context *ctx, ab_network *network, struct input input)
{
    static const ab_format formats[] = {AB_FORMAT_BNET, AB_FORMAT_SBML, AB_FORMAT_AEON,
                                        AB_FORMAT_MABOSS, AB_FORMAT_SNAPSHOT};
    size_t choice = input.length % (BASE_LENGTH(formats) + 2);
    ab_wiring *wiring = NULL;

    if (choice < BASE_LENGTH(formats))
        write_and_read(ctx, network, formats[choice]);
    else if (choice == BASE_LENGTH(formats))
        analyse(ctx, network, NULL);
    else if (accepted(ctx, ab_wiring_find(ctx, network, &wiring)))
        ab_wiring_free(wiring);
    ab_network_free(network);
}

static void
read_model(ab_context *ctx, struct input input, ab_format format)
{
    ab_network *network = NULL;

    if (accepted(ctx, ab_network_parse(ctx, input.text, input.length, format, &network)))
        use(ctx, network, input);
}

#define READER(name, format)                                                                       \
    static void name(ab_context *ctx, struct input input)                                          \
    {                                                                                              \
        read_model(ctx, input, format);                                                            \
    }

READER(bnet, AB_FORMAT_BNET)
READER(aeon, AB_FORMAT_AEON)
READER(booleannet, AB_FORMAT_BOOLEANNET)
READER(sif, AB_FORMAT_SIF)
READER(sbml, AB_FORMAT_SBML)
READER(ginml, AB_FORMAT_GINML)

/* Only files can give a model several configurations. */
static ab_status
read_maboss(ab_context *ctx, struct input model, struct input configs, ab_network **out)
{
    const char *paths[FILES - 1];
    struct input config = configs;
    size_t count = 0;

    if (configs.text == NULL || split(&config).text == NULL)
        return ab_network_parse_maboss(ctx, model.text, model.length, configs.text, configs.length,
                                       out);
    while (configs.text != NULL && count < BASE_LENGTH(paths)) {
        config = configs;
        configs = split(&config);
        paths[count++] = as_file(config);
    }
    return ab_network_load_maboss_configs(ctx, as_file(model), paths, count, out);
}

static void
maboss(ab_context *ctx, struct input input)
{
    struct input configs = split(&input);
    ab_network *network = NULL;

    if (accepted(ctx, read_maboss(ctx, input, configs, &network)))
        use(ctx, network, input);
}

/* The checksum is mended, or no change would get past it. */
static void
snapshot(ab_context *ctx, struct input input)
{
    char *bytes = base_copy(ctx, input.text, input.length, 1);
    uint32_t hash = 2166136261U;

    for (size_t i = 0; i < input.length; i++) {
        if (i + 4 < input.length) {
            hash = (hash ^ (unsigned char)bytes[i]) * 16777619U;
        } else {
            bytes[i] = (char)(hash & 0xFF);
            hash >>= 8;
        }
    }
    read_model(ctx, (struct input){bytes, input.length}, AB_FORMAT_SNAPSHOT);
    base_free(bytes);
}

/* What typed text refers to. */
static ab_builder *
small_model(ab_context *ctx)
{
    ab_builder *builder = NULL;

    require(ctx,
            ab_builder_new(ctx, &builder) == AB_OK &&
                ab_builder_add_variable(ctx, builder, "p53", 2, "the guardian") == AB_OK &&
                ab_builder_set_rule(ctx, builder, "A", "!B | p53 >= 2") == AB_OK &&
                ab_builder_set_rule(ctx, builder, "B", "!A & TNF") == AB_OK,
            "the model builds");
    return builder;
}

struct built {
    ab_network *network;
    ab_graph *graph;
    ab_dag *dag;
};

static const struct built *
build_once(ab_context *ctx, ab_builder *(*model)(ab_context *ctx), struct built *built)
{
    if (built->network == NULL) {
        __lsan_disable(); /* it is kept, and the pointer to an empty block looks like none */
        ab_builder *builder = model(ctx);
        require(ctx,
                ab_builder_finish(ctx, builder, &built->network) == AB_OK &&
                    ab_graph_build(ctx, built->network, &built->graph) == AB_OK &&
                    ab_dag_build(ctx, built->graph, &built->dag) == AB_OK,
                "the model builds");
        ab_builder_free(builder);
        __lsan_enable();
    }
    return built;
}

static const ab_network *
small_network(ab_context *ctx)
{
    static struct built built;

    return build_once(ctx, small_model, &built)->network;
}

/* With one cyclic attractor among its fixed points. */
static ab_builder *
clocked_model(ab_context *ctx)
{
    ab_builder *builder = small_model(ctx);

    require(ctx, ab_builder_set_rule(ctx, builder, "C", "!C & B & p53 < 1") == AB_OK,
            "the model builds");
    return builder;
}

static const struct built *
clocked(ab_context *ctx)
{
    static struct built built;

    return build_once(ctx, clocked_model, &built);
}

static void
drop_answer(ab_context *ctx, ab_status status, ab_result **result)
{
    if (accepted(ctx, status))
        ab_result_free(*result);
}

static ab_options *
new_options(ab_context *ctx)
{
    ab_options *options = NULL;

    require(ctx, ab_options_new(ctx, &options) == AB_OK, "there is memory for options");
    return options;
}

/* As a rule, and as a phenotype with or without a name. */
static void
expression(ab_context *ctx, struct input input)
{
    ab_builder *builder = small_model(ctx);
    ab_options *options = new_options(ctx);
    ab_network *network = NULL;

    if (accepted(ctx, ab_builder_set_rule(ctx, builder, "x", input.text)) &&
        accepted(ctx, ab_builder_finish(ctx, builder, &network))) {
        use(ctx, network, input);
        if (accepted(ctx, ab_options_set_phenotypes(ctx, options, &input.text, 1)))
            analyse(ctx, small_network(ctx), options);
    }
    if (accepted(ctx, ab_options_add_phenotype(ctx, options, small_network(ctx), NULL, input.text)))
        analyse(ctx, small_network(ctx), options);
    ab_options_free(options);
    ab_builder_free(builder);
}

/* Starts, fixes, regions, groupings and goals. */
static void
settings(ab_context *ctx, struct input input)
{
    const ab_network *network = small_network(ctx);
    ab_options *options = new_options(ctx);
    ab_operational *operational = NULL;
    ab_network *fixed = NULL;
    ab_start *start = NULL;
    ab_result *result;
    char successor[8];

    if (accepted(ctx, ab_start_parse(ctx, network, input.text, &start)))
        ab_options_set_start(options, start);
    else
        accepted(ctx, ab_options_set_grouping(ctx, options, input.text));
    analyse(ctx, network, options);
    if (accepted(ctx, ab_network_fix(ctx, network, input.text, &fixed)))
        use(ctx, fixed, input);
    if (accepted(ctx, ab_network_replace_rule(ctx, network, "p53_b2", input.text, &fixed)))
        use(ctx, fixed, input);
    accepted(ctx, ab_operational_from_states(ctx, network, input.text, 3, &operational));
    accepted(ctx, ab_synchronous_successor(ctx, network, input.text, successor));
    drop_answer(ctx, ab_ask_reach(ctx, network, options, input.text, NULL, 1, &result), &result);
    ab_operational_free(operational);
    ab_start_free(start);
    ab_options_free(options);
}

typedef void typed_fn(ab_context *ctx, const ab_options *options, const char *text);

static void
name_attractor(ab_context *ctx, const ab_options *options, const char *text)
{
    ab_start *start = NULL;
    size_t attractor;

    if (accepted(ctx, ab_dag_lookup_attractor(ctx, clocked(ctx)->dag, text, &attractor)))
        require(ctx, attractor < ab_dag_attractor_count(clocked(ctx)->dag), "the attractor exists");
    accepted(ctx, ab_start_from_attractor(ctx, clocked(ctx)->network, options, text, NULL, &start));
    ab_start_free(start);
}

static void
change_attractor(ab_context *ctx, const ab_options *options, const char *text)
{
    ab_start *start = NULL;

    accepted(ctx, ab_start_from_attractor(ctx, clocked(ctx)->network, options, "p53=0,B=1", text,
                                          &start));
    ab_start_free(start);
}

static void
mark_turns(ab_context *ctx, const ab_options *options, const char *text)
{
    ab_result *result;

    drop_answer(ctx, ab_ask_cycle_order(ctx, clocked(ctx)->network, options, NULL, text, &result),
                &result);
}

static void
reprogram(ab_context *ctx, const ab_options *options, const char *text)
{
    int pulse = (int)(strlen(text) % 2);
    ab_result *result;

    drop_answer(ctx,
                ab_ask_reprogramming(ctx, small_network(ctx), options, &text, 1, pulse, &result),
                &result);
}

static void
switch_values(ab_context *ctx, const ab_options *options, const char *text)
{
    ab_switch *change = NULL;

    accepted(ctx, ab_switch_find(ctx, small_network(ctx), options, text, (int)(strlen(text) % 2),
                                 &change));
    ab_switch_free(change);
}

/* Alone, and beside another, with which it may share a target. */
static void
give_drug(ab_context *ctx, const ab_options *options, const char *text)
{
    ab_screen *made = NULL;
    ab_result *result;

    require(ctx,
            ab_screen_new(ctx, small_network(ctx), options, &made) == AB_OK &&
                ab_screen_add(ctx, made, "B=0", NULL) == AB_OK,
            "the screen builds");
    if (accepted(ctx, ab_screen_add(ctx, made, text, NULL)))
        accepted(ctx, ab_screen_run(ctx, made, NULL, 0));
    drop_answer(ctx, ab_screen_doses(ctx, made, text, NULL, NULL, 0, &result), &result);
    drop_answer(ctx, ab_screen_doses(ctx, made, "B=0", text, NULL, 0, &result), &result);
    ab_screen_free(made);
}

/* What questions take as text. To stay quick, the first byte chooses one, and the rest is typed. */
static void
arguments(ab_context *ctx, struct input input)
{
    static typed_fn *const uses[] = {name_attractor, change_attractor, mark_turns,
                                     reprogram,      switch_values,    give_drug};

    if (input.length == 0)
        return;
    ab_options *options = new_options(ctx);
    ab_options_set_tolerance(options, 0.3);
    require(ctx, ab_options_set_phenotypes(ctx, options, (const char *[]){"A"}, 1) == AB_OK,
            "there is memory");
    uses[(unsigned char)input.text[0] % BASE_LENGTH(uses)](ctx, options, input.text + 1);
    ab_options_free(options);
}

static void
weights(ab_context *ctx, struct input input)
{
    ab_options *options = new_options(ctx);
    ab_weights *made = NULL;

    require(ctx, ab_weights_new(ctx, small_network(ctx), &made) == AB_OK, "there is memory");
    accepted(ctx, ab_weights_parse(ctx, made, input.text));
    if (accepted(ctx, ab_weights_load(ctx, made, as_file(input)))) {
        ab_options_set_weights(options, made);
        analyse(ctx, small_network(ctx), options);
    }
    ab_weights_free(made);
    ab_options_free(options);
}

/* As a class that a person types, and as the settings in a .zginml file. */
static void
priorities(ab_context *ctx, struct input input)
{
    ab_network stored = *small_network(ctx), *made = NULL;

    if (accepted(ctx, ab_network_prioritize(ctx, small_network(ctx), &input.text, 1, &made)))
        analyse(ctx, made, NULL);
    ab_network_free(made);
    stored.origin = (ab_network *)small_network(ctx);
    stored.metadata.simulations = (char *)input.text;
    if (accepted(ctx, ab_network_prioritize(ctx, &stored, (const char *[]){"@fast"}, 1, &made)))
        analyse(ctx, made, NULL);
    ab_network_free(made);
}

static void
use_stored(ab_context *ctx, const ab_network *network, const char *text, struct input input)
{
    ab_network *fixed = NULL;
    ab_start *start = NULL;

    if (accepted(ctx, ab_network_fix(ctx, network, text, &fixed)))
        use(ctx, fixed, input);
    accepted(ctx, ab_start_parse(ctx, network, text, &start));
    ab_start_free(start);
}

/* The states or mutants in a .zginml file, and then text that may name them. */
static void
stored(ab_context *ctx, struct input input)
{
    static const char model[] =
        "<gxl><graph><node id='p' maxvalue='3' input='true'/><node id='y'/>"
        "<node id='x' maxvalue='2'><value val='2'><exp str='p:1 | y'/></value></node>"
        "<edge id='p:x' from='p' to='x' effects='1 3'/><edge id='y:x' from='y' to='x'/>"
        "</graph></gxl>";
    struct input typed = split(&input);
    char *entry = base_copy_text(ctx, input.text, input.length);
    ab_network *network = NULL;

    if (accepted(ctx,
                 ab_read_ginml(&(struct ab_source){ctx, NULL, model, sizeof model - 1},
                               &(struct ab_source){ctx, NULL, entry, input.length}, 1, &network))) {
        use_stored(ctx, network, typed.text != NULL ? typed.text : "", input);
        for (int kind = 0; kind < AB_STORED_KINDS; kind++)
            for (size_t i = 0; i < network->stored.lists[kind].names.count; i++)
                use_stored(ctx, network, network->stored.lists[kind].definitions[i], input);
    }
    ab_network_free(network);
    base_free(entry);
}

static void
parameters(ab_context *ctx, struct input input)
{
    static const char model[] = "node a { rate_up = $k; rate_down = $slow; }";
    static const char config[] = "$k = 1; $slow = $k / 2;";
    ab_network *network = NULL;

    if (accepted(ctx, ab_network_parse_maboss_with(ctx, model, sizeof model - 1, config,
                                                   sizeof config - 1, input.text, &network)))
        use(ctx, network, input);
}

/* A list of perturbations, and rows to resume from, behind a header that fits the screen. */
static void
screen(ab_context *ctx, struct input input)
{
    ab_options *options = new_options(ctx);
    struct base_text file = {.ctx = ctx};
    ab_screen *made = NULL;
    const char *text = "";
    size_t order[64];

    require(ctx,
            ab_options_set_phenotypes(ctx, options, (const char *[]){"A"}, 1) == AB_OK &&
                ab_screen_new(ctx, small_network(ctx), options, &made) == AB_OK &&
                ab_screen_add_all(ctx, made, NULL, 0, AB_PERTURB_BOTH, 1) == AB_OK &&
                ab_screen_save(ctx, made, &text) == AB_OK,
            "the screen builds");
    base_puts(&file, text);
    base_append(&file, input.text, input.length);
    accepted(ctx, ab_screen_restore(ctx, made, input.text));
    if (accepted(ctx,
                 ab_screen_resume(ctx, made, as_file((struct input){file.data, file.length}))) &&
        accepted(ctx, ab_screen_rank(ctx, made, 0, AB_RANK_CHANGE, order)) &&
        accepted(ctx, ab_screen_save(ctx, made, &text)))
        require(ctx, ab_screen_restore(ctx, made, text) == AB_OK, "a saved screen can be restored");
    accepted(ctx, ab_screen_add_file(ctx, made, as_file(input)));
    base_free(file.data);
    ab_screen_free(made);
    ab_options_free(options);
}

static void
observations(ab_context *ctx, struct input input)
{
    ab_operational *found = NULL;

    if (accepted(ctx, ab_operational_from_file(ctx, as_file(input), 1, &found)))
        require(ctx, ab_network_variable_count(ab_operational_network(found)) > 0,
                "a table has variables");
    ab_operational_free(found);
}

const struct target targets[] = {
    {"bnet", bnet},
    {"aeon", aeon},
    {"booleannet", booleannet},
    {"sif", sif},
    {"maboss", maboss},
    {"sbml", sbml},
    {"ginml", ginml},
    {"zginml", ginml}, /* from other seeds */
    {"snapshot", snapshot},
    {"expression", expression},
    {"settings", settings},
    {"arguments", arguments},
    {"weights", weights},
    {"priorities", priorities},
    {"stored", stored},
    {"parameters", parameters},
    {"screen", screen},
    {"observations", observations},
    {NULL, NULL},
};
