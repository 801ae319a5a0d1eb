/*
 * The library's own format: the magic bytes, then 32-bit little-endian words.
 *
 *     version
 *     species:   count; each with its highest level, name, display name, and fixed level plus 1
 *     gates:     count, less the constant; each with its kind and two operands
 *     dynamics:  for each species, its targets, then its two lists of rate cases
 *     mentions:  count; each with its source, target, and sign plus 1
 *     start:     group count plus 1, or 0; each with its width, row count, variables, rows, weights
 *     sections:  from version 2 on, any number; each with its kind, and what that kind holds
 *     a checksum of all before it
 *
 * Text is a length and bytes, and a double is two words. Targets and rates are taken as they stand,
 * since a saved screen knows its model by their shape. A builder derives the rules from the
 * targets, so no bytes can make one that leads out of the admissible states.
 *
 * A network that needs nothing of version 2, which also allows rates that mean "at once", is
 * written as version 1.
 */
#include "base/memory.h"
#include "formats/reader.h"
#include "formats/writer.h"
#include "network/priority.h"
#include "network/start.h"

#include <string.h>

enum {
    VERSION = 2,
    MAGIC_SIZE = sizeof AB_SNAPSHOT_MAGIC - 1
};

enum section {
    SECTION_TICK = 1,        /* a double */
    SECTION_DOCUMENT = 2,    /* its extras, then as text the XML beside the rules */
    SECTION_POSITION = 3,    /* a species, then two doubles */
    SECTION_CLASSES = 4,     /* each variable's priority class for rising, and for falling */
    SECTION_SIMULATIONS = 5, /* as text, the XML with the priority classes that GINsim stored */
    SECTION_STORED = 6,      /* its ab_stored_kind, then as texts its name and its definition */
    SECTION_CONFINED = 7,    /* a variable */
    SECTION_OUTPUT = 8,      /* a species */
    SECTION_MAX_TIME = 9     /* a double */
};

static uint32_t
checksum(const char *bytes, size_t length)
{
    uint32_t hash = 2166136261U;

    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 16777619U;
    return hash;
}

static void
put(struct base_text *out, uint64_t word)
{
    char bytes[4] = {(char)word, (char)(word >> 8), (char)(word >> 16), (char)(word >> 24)};

    base_append(out, bytes, sizeof bytes);
}

static void
put_number(struct base_text *out, double number)
{
    uint64_t bits;

    memcpy(&bits, &number, sizeof bits);
    put(out, bits);
    put(out, bits >> 32);
}

static void
put_text(struct base_text *out, const char *text)
{
    put(out, strlen(text));
    base_append(out, text, strlen(text) + 1);
}

static void
put_dynamics(struct base_text *out, const ab_network *network, const struct ab_species *species)
{
    const struct ab_variable *parts = network->variables + species->first;

    for (uint32_t k = 0; k < species->max_level; k++)
        put(out, parts[k].target);
    for (unsigned leaving = 0; leaving < 2; leaving++) {
        struct ab_rate rate = parts->rates[leaving];
        put(out, rate.count);
        for (uint32_t i = rate.first; i < rate.first + rate.count; i++) {
            put(out, network->rate_cases[i].when);
            put_number(out, network->rate_cases[i].rate);
        }
    }
}

static void
put_start(struct base_text *out, const ab_start *start)
{
    put(out, start != NULL ? start->group_count + 1 : 0);
    for (size_t i = 0; start != NULL && i < start->group_count; i++) {
        const struct ab_start_group *group = &start->groups[i];
        put(out, group->width);
        put(out, group->row_count);
        for (uint32_t j = 0; j < group->width; j++)
            put(out, group->variables[j]);
        base_append(out, group->rows, (size_t)group->width * group->row_count);
        for (uint32_t j = 0; j < group->row_count; j++)
            put_number(out, group->probabilities[j]);
    }
}

static void
put_sections(struct base_text *out, const ab_network *network)
{
    const struct ab_metadata *metadata = &network->metadata;

    if (network->tick > 0) {
        put(out, SECTION_TICK);
        put_number(out, network->tick);
    }
    if (metadata->document != NULL) {
        put(out, SECTION_DOCUMENT);
        put(out, metadata->extras);
        put(out, metadata->length);
        base_append(out, metadata->document, metadata->length + 1);
    }
    for (size_t s = 0; metadata->positions != NULL && s < network->species_names.count; s++) {
        if (!metadata->positions[s].known)
            continue;
        put(out, SECTION_POSITION);
        put(out, s);
        put_number(out, metadata->positions[s].x);
        put_number(out, metadata->positions[s].y);
    }
    if (metadata->simulations != NULL) {
        put(out, SECTION_SIMULATIONS);
        put_text(out, metadata->simulations);
    }
}

/* What a question may take from the model's file, and the ranges of levels. */
static void
put_defaults(struct base_text *out, const ab_network *network)
{
    for (int kind = 0; kind < AB_STORED_KINDS; kind++) {
        const struct ab_stored_list *list = &network->stored.lists[kind];
        for (size_t i = 0; i < list->names.count; i++) {
            put(out, SECTION_STORED);
            put(out, (uint64_t)kind);
            put_text(out, list->names.names[i]);
            put_text(out, list->definitions[i]);
        }
    }
    for (uint32_t v = 0; v < network->variable_count; v++) {
        if (network->variables[v].confined) {
            put(out, SECTION_CONFINED);
            put(out, v);
        }
    }
    for (size_t s = 0; network->declared_outputs != NULL && s < network->species_names.count; s++) {
        if (network->declared_outputs[s]) {
            put(out, SECTION_OUTPUT);
            put(out, s);
        }
    }
    if (network->max_time > 0) {
        put(out, SECTION_MAX_TIME);
        put_number(out, network->max_time);
    }
}

static void
put_classes(struct base_text *out, const ab_network *given)
{
    if (ab_count_classes(given) == 0)
        return;
    put(out, SECTION_CLASSES);
    for (size_t flip = 0; flip < 2 * (size_t)given->variable_count; flip++)
        put(out, given->variables[flip / 2].classes[flip % 2]);
}

ab_status
ab_write_snapshot(struct ab_writer *writer)
{
    const ab_network *fixed = writer->network;
    const ab_network *whole = fixed->origin != NULL ? fixed->origin : fixed;
    ab_network view;
    const ab_network *network = ab_network_as_given(whole, &view);
    struct base_text *out = &writer->text;

    base_puts(out, AB_SNAPSHOT_MAGIC);
    put(out, 1);
    put(out, network->species_names.count);
    for (uint32_t s = 0; s < network->species_names.count; s++) {
        const struct ab_species *species = &network->species[s];
        int level = 0;
        for (uint32_t k = 0; k < species->max_level; k++)
            level += fixed->variables[species->first + k].fixed;
        put(out, species->max_level);
        put_text(out, network->species_names.names[s]);
        put_text(out, ab_network_display_name(network, species->first));
        put(out, level < 0 ? 0 : (uint32_t)level + 1);
    }
    put(out, network->logic.count - 1);
    for (size_t g = 1; g < network->logic.count; g++) {
        put(out, network->logic.gates[g].kind);
        put(out, network->logic.gates[g].left);
        put(out, network->logic.gates[g].right);
    }
    for (uint32_t s = 0; s < network->species_names.count; s++)
        put_dynamics(out, network, &network->species[s]);
    put(out, network->mention_count);
    for (size_t i = 0; i < network->mention_count; i++) {
        put(out, network->mentions[i].source);
        put(out, network->mentions[i].target);
        put(out, (uint32_t)network->mentions[i].sign + 1);
    }
    put_start(out, network->declared_start);

    size_t length = out->length;
    put_sections(out, network);
    put_defaults(out, network);
    put_classes(out, fixed);
    if (out->status == AB_OK && (out->length > length || ab_has_instant_rates(whole)))
        out->data[MAGIC_SIZE] = VERSION;
    put(out, checksum(out->data, out->length));
    return AB_OK;
}

/* Once `damaged` is set, every read gives 0. */
struct unpacker {
    ab_context *ctx;
    const char *next, *end;
    bool damaged;
    ab_builder *builder;
    struct base_text pattern; /* of the fixed values */
    uint32_t *classes;        /* of each flip; or NULL */
    ab_literal *images;
    uint32_t gate_count;
};

static const char *
take(struct unpacker *in, uint64_t size)
{
    in->damaged |= size > (uint64_t)(in->end - in->next);
    if (in->damaged)
        return NULL;
    in->next += size;
    return in->next - size;
}

static uint32_t
get_below(struct unpacker *in, uint64_t bound)
{
    const unsigned char *bytes = (const unsigned char *)take(in, 4);
    uint32_t word = 0;

    for (int i = 0; bytes != NULL && i < 4; i++)
        word |= (uint32_t)bytes[i] << 8 * i;
    in->damaged |= word >= bound;
    return in->damaged ? 0 : word;
}

/* Each thing counted takes at least a byte, which bounds what a false count can allocate. */
static uint32_t
get_count(struct unpacker *in)
{
    return get_below(in, (uint64_t)(in->end - in->next));
}

static double
get_number(struct unpacker *in)
{
    uint64_t bits = get_below(in, UINT64_MAX);
    double number;

    bits |= (uint64_t)get_below(in, UINT64_MAX) << 32;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static const char *
get_text(struct unpacker *in)
{
    uint32_t length = get_count(in);
    const char *text = take(in, (uint64_t)length + 1);

    in->damaged |= text != NULL && text[length] != '\0';
    return in->damaged ? "" : text;
}

static ab_literal
get_literal(struct unpacker *in)
{
    return ab_literal_image(in->images, get_below(in, 2 * (uint64_t)in->gate_count));
}

static ab_status
get_species(struct unpacker *in)
{
    for (uint32_t count = get_count(in); count > 0; count--) {
        uint32_t max_level = get_below(in, AB_MAX_LEVEL + 1);
        const char *name = get_text(in), *display = get_text(in);
        uint32_t fixed = get_below(in, max_level + 2);

        if (in->damaged)
            break;
        BASE_TRY(ab_builder_add_variable(in->ctx, in->builder, name, max_level, display));
        for (uint32_t k = 1; k <= max_level; k++)
            base_puts(&in->pattern, fixed == 0 ? "*" : k < fixed ? "1" : "0");
    }
    return in->pattern.status;
}

static ab_status
get_gates(struct unpacker *in)
{
    struct ab_circuit *circuit = &in->builder->circuit;
    uint32_t count = get_count(in);

    in->images = BASE_NEW(in->ctx, ab_literal, (uint64_t)count + 1);
    if (in->images == NULL)
        return AB_ERR_NO_MEMORY;
    for (in->gate_count = 1; in->gate_count <= count && !in->damaged; in->gate_count++) {
        uint32_t kind = get_below(in, AB_GATE_XOR + 1);
        uint32_t left =
            kind == AB_GATE_VARIABLE ? get_below(in, in->builder->variable_count) : get_literal(in);
        ab_literal right = get_literal(in);
        in->images[in->gate_count] = kind == AB_GATE_VARIABLE ? ab_read_variable(circuit, left)
                                     : kind == AB_GATE_AND    ? ab_and(circuit, left, right)
                                                              : ab_xor(circuit, left, right);
    }
    return circuit->status;
}

static ab_status
get_dynamics(struct unpacker *in, uint32_t species)
{
    struct ab_span span = in->builder->species[species].span;
    bool input = true;

    for (uint32_t k = 0; k < span.count; k++) {
        ab_literal target = get_literal(in);
        input &= target == ab_read_variable(&in->builder->circuit, span.first + k);
        ab_draft_add_target(in->builder, species, k + 1, target);
    }
    in->builder->species[species].has_rule = !input;
    for (unsigned leaving = 0; leaving < 2; leaving++) {
        for (uint32_t count = get_count(in); count > 0 && !in->damaged; count--) {
            ab_literal when = get_literal(in);
            double rate = get_number(in);
            in->damaged |= rate == 0 || (count == 1 && when != AB_TRUE);
            BASE_TRY(ab_draft_add_rate(in->builder, species, leaving, when, rate));
        }
    }
    return in->builder->circuit.status;
}

/* `used` has a place for each variable. As in every file, a start is over Boolean variables. */
static ab_status
get_group(struct unpacker *in, ab_network *network, bool *used)
{
    struct ab_start_group group = {.width = get_count(in)};
    ab_status status = AB_OK;

    group.row_count = get_count(in);
    group.variables = BASE_NEW(in->ctx, uint32_t, group.width);
    group.probabilities = BASE_NEW(in->ctx, double, group.row_count);
    if (group.variables == NULL || group.probabilities == NULL)
        status = AB_ERR_NO_MEMORY;
    for (uint32_t i = 0; status == AB_OK && i < group.width; i++) {
        uint32_t v = group.variables[i] = get_below(in, network->variable_count);
        in->damaged |=
            used[v] || network->variables[v].threshold > 0 || (i > 0 && v < group.variables[i - 1]);
        used[v] = true;
    }
    uint64_t size = (uint64_t)group.width * group.row_count;
    group.rows = (char *)take(in, size);
    for (uint64_t i = 0; !in->damaged && i < size; i++)
        in->damaged = group.rows[i] != '0' && group.rows[i] != '1';
    for (uint32_t row = 0; status == AB_OK && row < group.row_count; row++)
        group.probabilities[row] = get_number(in);
    if (status == AB_OK && !in->damaged)
        status = ab_start_add_group(in->ctx, network->declared_start, &group);
    base_free(group.variables);
    base_free(group.probabilities);
    return status;
}

static ab_status
get_start(struct unpacker *in, ab_network *network)
{
    uint32_t count = get_count(in);

    if (count == 0)
        return AB_OK;
    BASE_TRY(ab_start_new(in->ctx, network, &network->declared_start));
    bool *used = BASE_NEW(in->ctx, bool, network->variable_count);
    ab_status status = used != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    while (status == AB_OK && !in->damaged && --count > 0)
        status = get_group(in, network, used);
    base_free(used);
    return status;
}

/* The XML is checked when it is used. */
static ab_status
get_document(struct unpacker *in, struct ab_metadata *metadata)
{
    metadata->extras = get_below(in, AB_EXTRA_ALL + 1);
    metadata->length = get_count(in);

    const char *text = take(in, (uint64_t)metadata->length + 1);
    in->damaged |= metadata->document != NULL;
    if (in->damaged)
        return AB_OK;
    metadata->document = base_copy_text(in->ctx, text, metadata->length);
    return metadata->document != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

static ab_status
get_position(struct unpacker *in, ab_network *network)
{
    uint32_t species = get_below(in, network->species_names.count);
    struct ab_position position = {.x = get_number(in), .known = true};

    position.y = get_number(in);
    return ab_network_place(in->ctx, network, species, position);
}

static ab_status
get_classes(struct unpacker *in, const ab_network *network)
{
    size_t count = 2 * (size_t)network->variable_count;

    base_free(in->classes);
    in->classes = BASE_NEW(in->ctx, uint32_t, count);
    if (in->classes == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t flip = 0; flip < count; flip++)
        in->classes[flip] = get_below(in, count + 1);
    return AB_OK;
}

static ab_status
get_simulations(struct unpacker *in, struct ab_metadata *metadata)
{
    const char *text = get_text(in);

    base_free(metadata->simulations);
    metadata->simulations = base_copy_text(in->ctx, text, strlen(text));
    return metadata->simulations != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

static ab_status
get_stored(struct unpacker *in, struct ab_stored *stored)
{
    enum ab_stored_kind kind = get_below(in, AB_STORED_KINDS);
    const char *name = get_text(in), *definition = get_text(in);

    return in->damaged ? AB_OK : ab_stored_add(in->ctx, stored, kind, name, definition);
}

static void
get_confined(struct unpacker *in, ab_network *network)
{
    uint32_t v = get_below(in, network->variable_count);
    struct ab_variable *given =
        ab_orders_flips(network) ? network->given.variables : network->variables;

    given[v].confined = network->variables[v].confined = true;
    given[v].bound = network->variables[v].bound = given[v].target == AB_TRUE;
}

/* A range keeps the lowest variables of a species on, and the highest off. */
static bool
has_sound_ranges(const ab_network *network)
{
    ab_network view;
    const struct ab_variable *parts = ab_network_as_given(network, &view)->variables;

    for (uint32_t v = 0; v < network->variable_count; v++) {
        bool on = parts[v].target == AB_TRUE;
        bool outermost = parts[v].threshold == (on ? 1 : ab_network_max_level(network, v));

        if (parts[v].confined &&
            (parts[v].threshold == 0 || ab_literal_gate(parts[v].target) != 0 ||
             (!outermost && ab_held_value(&parts[on ? v - 1 : v + 1]) != on)))
            return false;
    }
    return true;
}

static ab_status
get_output(struct unpacker *in, ab_network *network)
{
    if (network->declared_outputs == NULL)
        network->declared_outputs = BASE_NEW(in->ctx, bool, network->species_names.count);
    if (network->declared_outputs == NULL)
        return AB_ERR_NO_MEMORY;
    network->declared_outputs[get_below(in, network->species_names.count)] = true;
    return AB_OK;
}

/* They reach up to the checksum. */
static ab_status
get_sections(struct unpacker *in, ab_network *network)
{
    while (!in->damaged && in->end - in->next > 4) {
        switch (get_below(in, UINT64_MAX)) {
        case SECTION_TICK:
            network->tick = get_number(in);
            in->damaged |= !ab_is_factor(network->tick);
            break;
        case SECTION_DOCUMENT:
            BASE_TRY(get_document(in, &network->metadata));
            break;
        case SECTION_POSITION:
            BASE_TRY(get_position(in, network));
            break;
        case SECTION_CLASSES:
            BASE_TRY(get_classes(in, network));
            break;
        case SECTION_SIMULATIONS:
            BASE_TRY(get_simulations(in, &network->metadata));
            break;
        case SECTION_STORED:
            BASE_TRY(get_stored(in, &network->stored));
            break;
        case SECTION_CONFINED:
            get_confined(in, network);
            break;
        case SECTION_OUTPUT:
            BASE_TRY(get_output(in, network));
            break;
        case SECTION_MAX_TIME:
            network->max_time = get_number(in);
            in->damaged |= !ab_is_factor(network->max_time);
            break;
        default:
            in->damaged = true;
        }
    }
    in->damaged |= !has_sound_ranges(network);
    return AB_OK;
}

static ab_status
get_network(struct unpacker *in, ab_network **out)
{
    BASE_TRY(ab_builder_new(in->ctx, &in->builder));
    in->builder->settled = true;
    BASE_TRY(get_species(in));
    BASE_TRY(get_gates(in));

    size_t species_count = in->builder->names.count;
    for (uint32_t s = 0; s < species_count; s++)
        BASE_TRY(get_dynamics(in, s));
    for (uint32_t count = get_count(in); count > 0 && !in->damaged; count--) {
        struct ab_mention mention = {.source = get_below(in, species_count)};
        mention.target = get_below(in, species_count);
        mention.sign = (int)get_below(in, 3) - 1;
        BASE_TRY(ab_draft_mention(in->builder, mention));
    }
    if (in->damaged)
        return AB_OK;
    BASE_TRY(ab_builder_finish(in->ctx, in->builder, out));
    BASE_TRY(get_start(in, *out));
    return get_sections(in, *out);
}

ab_status
ab_read_snapshot(const struct ab_source *source, ab_network **out)
{
    ab_context *ctx = source->ctx;
    const char *end = source->text + source->length;
    struct unpacker in = {.ctx = ctx, .next = source->text, .end = end, .pattern.ctx = ctx};
    ab_network *network = NULL;

    if (source->length < MAGIC_SIZE + 8 ||
        memcmp(take(&in, MAGIC_SIZE), AB_SNAPSHOT_MAGIC, MAGIC_SIZE) != 0)
        return base_fail(ctx, AB_ERR_SYNTAX, "this is not a snapshot of a network");
    uint32_t version = get_below(&in, UINT64_MAX);
    if (version < 1 || version > VERSION)
        return base_fail(ctx, AB_ERR_UNSUPPORTED,
                         "this snapshot has version %u, but this library reads up to version %d",
                         version, VERSION);
    struct unpacker tail = {.next = end - 4, .end = end};
    in.damaged = get_below(&tail, UINT64_MAX) != checksum(source->text, source->length - 4);

    ab_status status = get_network(&in, &network);
    if (status == AB_OK && (in.damaged || in.next != end - 4))
        status = base_fail(ctx, AB_ERR_SYNTAX, "this snapshot is damaged or cut short");
    if (status == AB_OK && in.classes != NULL) {
        ab_network *plain = network;
        status = ab_network_set_classes(ctx, plain, in.classes, &network);
        ab_network_free(plain);
    }
    if (status == AB_OK && strpbrk(in.pattern.data, "01") != NULL)
        status = ab_network_fix_pattern(ctx, network, in.pattern.data, out);
    else if (status == AB_OK)
        *out = base_retain(network);
    ab_network_free(network);
    ab_builder_free(in.builder);
    base_free(in.pattern.data);
    base_free(in.classes);
    base_free(in.images);
    return status;
}
