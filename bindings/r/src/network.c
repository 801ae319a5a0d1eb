/* Reading, building, writing and describing networks; their starts and weights. */
#include "model.h"

#include <string.h>

KIND(ab_builder)
KIND(ab_wiring)

void
put_variables(SEXP record, const ab_network *network)
{
    size_t count = ab_network_variable_count(network);
    SEXP names = put(record, "variables", Rf_allocVector(STRSXP, (R_xlen_t)count));

    for (size_t v = 0; v < count; v++)
        SET_STRING_ELT(names, (R_xlen_t)v, make_text(ab_network_variable_name(network, v)));
}

void
put_snapshot(SEXP record, const ab_bytes *snapshot)
{
    size_t size = ab_bytes_size(snapshot);

    memcpy(RAW(put(record, "snapshot", Rf_allocVector(RAWSXP, (R_xlen_t)size))),
           ab_bytes_data(snapshot), size);
}

static void
put_network(struct call *call, const ab_network *network)
{
    ab_bytes *snapshot;

    put_variables(call->result, network);
    SEXP table = put_table(call->result, "info", (double)ab_network_variable_count(network));
    TEXTS(table, "variable", ab_network_variable_name(network, i));
    TEXTS(table, "species", ab_network_species_name(network, i));
    TEXTS(table, "display_name", ab_network_display_name(network, i));
    TEXTS(table, "label", ab_network_label(network, i));
    INTEGERS(table, "threshold", ab_network_threshold(network, i));
    INTEGERS(table, "max_level", ab_network_max_level(network, i));
    FLAGS(table, "input", ab_network_is_input(network, i));
    INTEGERS(table, "fixed",
             ab_network_fixed_value(network, i) < 0 ? NA_INTEGER
                                                    : ab_network_fixed_value(network, i));
    put_flag(call->result, "has_rates", ab_network_has_rates(network));
    put_flag(call->result, "has_start", ab_network_has_start(network));
    put_number(call->result, "time_tick",
               ab_network_time_tick(network) > 0 ? ab_network_time_tick(network) : NA_REAL);
    put_number(call->result, "max_time",
               ab_network_max_time(network) > 0 ? ab_network_max_time(network) : NA_REAL);
    MAKE(ab_bytes, snapshot, ab_network_write, network, AB_FORMAT_SNAPSHOT);
    put_snapshot(call->result, snapshot);
    put_handle(call, network);
}

static ab_format
arg_format(struct call *call)
{
    ab_format format = AB_FORMAT_AUTO;

    if (has(call, "format"))
        RUN(ab_format_lookup, arg_text(call, "format"), &format);
    return format;
}

static void
load(struct call *call)
{
    const char *path = arg_path(call, "path"), *parameters = arg_text_or_null(call, "parameters");
    ab_network *network;

    if (!has(call, "config") && parameters == NULL)
        MAKE(ab_network, network, ab_network_load, path, arg_format(call));
    else if (Rf_isLogical(arg(call, "config")) && !arg_flag(call, "config"))
        MAKE(ab_network, network, ab_network_load_maboss_with, path, &path, 0, parameters);
    else
        MAKE(ab_network, network, ab_network_load_maboss_with, path,
             has(call, "config") ? arg_paths(call, "config") : NULL, arg_length(call, "config"),
             parameters);
    put_network(call, network);
}

static void
parse(struct call *call)
{
    bool raw = TYPEOF(arg(call, "text")) == RAWSXP;
    const char *text = raw ? (const char *)RAW(arg(call, "text")) : arg_text(call, "text");
    const char *config = has(call, "config") ? arg_text(call, "config") : NULL;
    size_t length = raw ? arg_length(call, "text") : strlen(text);
    ab_network *network;

    if (config != NULL || has(call, "parameters"))
        MAKE(ab_network, network, ab_network_parse_maboss_with, text, length, config,
             config != NULL ? strlen(config) : 0, arg_text_or_null(call, "parameters"));
    else
        MAKE(ab_network, network, ab_network_parse, text, length, arg_format(call));
    put_network(call, network);
}

static void
fix(struct call *call)
{
    ab_network *network;

    MAKE(ab_network, network, ab_network_fix, HANDLE(ab_network, "network"), arg_text(call, "fix"));
    put_network(call, network);
}

static void
replace_rule(struct call *call)
{
    ab_network *network;

    MAKE(ab_network, network, ab_network_replace_rule, HANDLE(ab_network, "network"),
         arg_text(call, "name"), arg_text(call, "rule"));
    put_network(call, network);
}

static void
prioritize(struct call *call)
{
    size_t count = arg_length(call, "classes");
    ab_network *network;

    MAKE(ab_network, network, ab_network_prioritize, HANDLE(ab_network, "network"),
         arg_texts(call, "classes", count), count);
    put_network(call, network);
}

/* The call, with the fields of one item of a list as its arguments. */
static struct call
item_of(const struct call *call, const char *name, size_t index)
{
    struct call item = *call;

    if (TYPEOF(arg(call, name)) != VECSXP)
        refuse(name, "a list");
    item.arguments = VECTOR_ELT(arg(call, name), (R_xlen_t)index);
    return item;
}

/* A rule is text, or a truth table over some inputs. */
static ab_expression
make_rule(struct call *call, ab_builder *builder, const struct call *item)
{
    size_t count = arg_length(item, "inputs");
    ab_expression rule, *operands = SCRATCH(ab_expression, count);

    if (!has(item, "table")) {
        RUN(ab_builder_parse, builder, arg_text(item, "rule"), &rule);
        return rule;
    }
    const char *const *inputs = arg_texts(item, "inputs", count);
    for (size_t i = 0; i < count; i++)
        RUN(ab_builder_parse, builder, inputs[i], &operands[i]);
    if (count > 24)
        refuse("inputs", "at most 24");
    RUN(ab_builder_table, builder, operands, count, arg_bits(item, "table", (size_t)1 << count),
        &rule);
    return rule;
}

static void
build(struct call *call)
{
    ab_builder *builder;
    ab_network *network;

    MAKE(ab_builder, builder, ab_builder_new);
    for (size_t i = 0; i < arg_length(call, "variables"); i++) {
        struct call item = item_of(call, "variables", i);
        RUN(ab_builder_add_variable, builder, arg_text(&item, "name"),
            (unsigned)arg_whole(&item, "max_level", UINT32_MAX),
            has(&item, "display_name") ? arg_text(&item, "display_name") : NULL);
    }
    for (size_t i = 0; i < arg_length(call, "targets"); i++) {
        struct call item = item_of(call, "targets", i);
        RUN(ab_builder_set_target, builder, arg_text(&item, "name"),
            (unsigned)arg_whole(&item, "level", UINT32_MAX), make_rule(call, builder, &item));
    }
    for (size_t i = 0; i < arg_length(call, "rates"); i++) {
        struct call item = item_of(call, "rates", i);
        int flip = arg_choice(&item, "direction", (const char *const[]){"up", "down", NULL});
        RUN(ab_builder_add_rate, builder, arg_text(&item, "variable"), (ab_flip)flip,
            make_rule(call, builder, &item), arg_amount(&item, "rate"));
    }
    MAKE(ab_network, network, ab_builder_finish, builder);
    put_network(call, network);
}

static void
save(struct call *call)
{
    RUN(ab_network_save, HANDLE(ab_network, "network"), arg_path(call, "path"), arg_format(call));
}

static void
write_text(struct call *call)
{
    ab_format format = arg_format(call);
    ab_bytes *bytes;

    MAKE(ab_bytes, bytes, ab_network_write, HANDLE(ab_network, "network"), format);
    if (format == AB_FORMAT_SNAPSHOT)
        put_snapshot(call->result, bytes);
    else
        put_text(call->result, "text", ab_bytes_data(bytes));
}

static void
rules(struct call *call)
{
    ab_bytes *bytes;

    MAKE(ab_bytes, bytes, ab_network_write_rules, HANDLE(ab_network, "network"));
    put_text(call->result, "text", ab_bytes_data(bytes));
}

static void
wiring(struct call *call)
{
    const ab_network *network = HANDLE(ab_network, "network");
    ab_wiring *found;

    MAKE(ab_wiring, found, ab_wiring_find, network);
    SEXP table = put_table(call->result, "interactions", (double)ab_wiring_count(found));
    TEXTS(table, "source", ab_network_species_name(network, ab_wiring_source(found, i)));
    TEXTS(table, "target", ab_network_species_name(network, ab_wiring_target(found, i)));
    TEXTS(table, "sign", ab_sign_name(ab_wiring_sign(found, i)));
}

static void
successor(struct call *call)
{
    const ab_network *network = HANDLE(ab_network, "network");
    size_t count = arg_length(call, "state");
    const char *const *states = arg_texts(call, "state", count);
    char *pattern = SCRATCH(char, ab_network_variable_count(network));
    SEXP table = put_table(call->result, "states", (double)count);

    TEXTS(table, "successor",
          (RUN(ab_synchronous_successor, network, states[i], pattern), pattern));
}

/* What attractor_start() gives: its arguments, with the network as a snapshot. */
static ab_start *
start_in_attractor(struct call *call, SEXP given)
{
    SEXP outer = call->arguments, snapshot = element(given, "snapshot");
    ab_network *network;
    ab_start *start;

    call->arguments = given;
    MAKE(ab_network, network, ab_network_parse, RAW(snapshot), (size_t)XLENGTH(snapshot),
         AB_FORMAT_SNAPSHOT);
    MAKE(ab_start, start, ab_start_from_attractor, network, arg_options(call, network),
         arg_text(call, "attractor"), arg_text_or_null(call, "changes"));
    call->arguments = outer;
    return start;
}

const ab_start *
arg_start(struct call *call, const ab_network *network)
{
    SEXP given = arg(call, "start");
    ab_start *start = NULL;

    if (Rf_isString(given)) {
        MAKE(ab_start, start, ab_start_parse, network, arg_text(call, "start"));
    } else if (TYPEOF(element(given, "snapshot")) == RAWSXP) {
        start = start_in_attractor(call, given);
    } else if (TYPEOF(given) == VECSXP) {
        const struct call table = {.arguments = given};
        size_t count = arg_length(&table, "pattern");
        MAKE(ab_start, start, ab_start_from_patterns, network, arg_texts(&table, "pattern", count),
             has(&table, "weight") ? arg_numbers(&table, "weight", count) : NULL, count);
    } else if (given != R_NilValue) {
        MAKE(ab_start, start, ab_start_from_probabilities, network,
             arg_numbers(call, "start", ab_network_variable_count(network)));
    }
    return start;
}

static void
check_start(struct call *call)
{
    arg_start(call, HANDLE(ab_network, "network"));
}

static void
set_weights(struct call *call, const ab_network *network, ab_weights *weights)
{
    const struct call table = {.arguments = arg(call, "weights")};
    size_t count = arg_length(&table, "variable"), variable;
    const char *const *names = arg_texts(&table, "variable", count);
    const double *up = arg_numbers(&table, "up", count), *down = arg_numbers(&table, "down", count);

    for (size_t i = 0; i < count; i++) {
        RUN(ab_network_lookup, network, names[i], &variable);
        /* The name of a multi-level variable stands for all its parts. */
        bool part = strcmp(names[i], ab_network_variable_name(network, variable)) == 0;
        for (size_t k = 0; k < (part ? 1 : ab_network_max_level(network, variable)); k++) {
            RUN(ab_weights_set, weights, variable + k, AB_FLIP_UP, up[i]);
            RUN(ab_weights_set, weights, variable + k, AB_FLIP_DOWN, down[i]);
        }
    }
}

const ab_weights *
arg_weights(struct call *call, const ab_network *network)
{
    ab_weights *weights = NULL;

    if (has(call, "weights") || has(call, "file"))
        MAKE(ab_weights, weights, ab_weights_new, network);
    if (has(call, "file"))
        RUN(ab_weights_load, weights, arg_path(call, "file"));
    if (TYPEOF(arg(call, "weights")) == VECSXP)
        set_weights(call, network, weights);
    else if (has(call, "weights"))
        RUN(ab_weights_parse, weights, arg_text(call, "weights"));
    return weights;
}

static const char *
class_of(const ab_weights *weights, size_t variable, ab_flip flip)
{
    return ab_weights_class_name(weights, ab_weights_class(weights, variable, flip));
}

static void
list_weights(struct call *call)
{
    const ab_network *network = HANDLE(ab_network, "network");
    const ab_weights *weights = arg_weights(call, network);
    SEXP table = put_table(call->result, "weights", (double)ab_network_variable_count(network));

    TEXTS(table, "variable", ab_network_variable_name(network, i));
    NUMBERS(table, "up", weights != NULL ? ab_weights_get(weights, i, AB_FLIP_UP) : 1);
    NUMBERS(table, "down", weights != NULL ? ab_weights_get(weights, i, AB_FLIP_DOWN) : 1);
    TEXTS(table, "up_class", weights != NULL ? class_of(weights, i, AB_FLIP_UP) : NULL);
    TEXTS(table, "down_class", weights != NULL ? class_of(weights, i, AB_FLIP_DOWN) : NULL);
}

/* What plots need beyond a network's `info`. */
static void
roles(struct call *call)
{
    const ab_network *network = HANDLE(ab_network, "network");
    uint8_t *outputs = SCRATCH(uint8_t, ab_network_variable_count(network));
    SEXP table = put_table(call->result, "roles", (double)ab_network_variable_count(network));

    RUN(ab_network_outputs, network, outputs);
    FLAGS(table, "output", outputs[i]);
    NUMBERS(table, "x", ab_network_position_x(network, i));
    NUMBERS(table, "y", ab_network_position_y(network, i));
}

static void
labels(struct call *call)
{
    size_t count = arg_length(call, "patterns");

    ANSWER(ab_ask_labels, HANDLE(ab_network, "network"), arg_texts(call, "patterns", count), count);
}

static void
settings(struct call *call)
{
    put_text(call->result, "asyncbool", ab_version());
    put_text(call->result, "noisystate", ns_version());
    put_number(call->result, "threads", ab_context_threads(call->ab));
    put_number(call->result, "memory", (double)ab_context_memory_limit(call->ab));
    put_number(call->result, "vector_bits", ab_context_vector_bits(call->ab));
}

const struct routine network_routines[] = {
    {"load", load},
    {"parse", parse},
    {"fix", fix},
    {"prioritize", prioritize},
    {"replace_rule", replace_rule},
    {"check_start", check_start},
    {"build", build},
    {"save", save},
    {"write", write_text},
    {"rules", rules},
    {"wiring", wiring},
    {"successor", successor},
    {"weights", list_weights},
    {"roles", roles},
    {"labels", labels},
    {"settings", settings},
    {0},
};
