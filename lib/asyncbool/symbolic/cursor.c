/* Reading attractors out of their diagrams, one module's label at a time. */
#include "base/memory.h"
#include "network/draw.h"
#include "symbolic/attractors.h"

#include <string.h>

static ab_status
open_reader(ab_context *ctx, ab_cursor *cursor)
{
    const ab_attractors *attractors = cursor->attractors;
    size_t n = attractors->network->variable_count;

    const struct ab_traps *traps =
        attractors->subspaces != NULL ? attractors->subspaces : attractors->fixed_points;

    if (traps == NULL)
        return AB_OK;
    cursor->lone.encoding.width = (uint32_t)n;
    cursor->lone.encoding.trap_space = BASE_NEW(ctx, char, n);
    cursor->lone.constants = BASE_NEW(ctx, uint64_t, 2 * (n / 64 + 1));
    if (cursor->lone.encoding.trap_space == NULL || cursor->lone.constants == NULL)
        return AB_ERR_NO_MEMORY;
    return ab_trap_reader_open(ctx, traps, &cursor->reader);
}

ab_status
ab_cursor_new(ab_context *ctx, const ab_attractors *attractors, ab_cursor **out)
{
    BASE_ENTER(ctx, out, attractors != NULL);
    size_t n = attractors->network->variable_count, most_nodes = 0;
    ab_cursor *cursor = BASE_NEW(ctx, ab_cursor, 1);
    if (cursor == NULL)
        return AB_ERR_NO_MEMORY;

    for (size_t p = 0; p < attractors->part_count; p++)
        most_nodes = BASE_MAX(most_nodes, attractors->parts[p].node_count);
    cursor->attractors = base_retain(attractors);
    cursor->values = BASE_NEW(ctx, uint8_t, 2 * (uint64_t)n);
    cursor->probe = BASE_NEW(ctx, uint8_t, 2 * (uint64_t)n);
    cursor->verdicts = BASE_NEW(ctx, uint64_t, 2 * (uint64_t)most_nodes);
    cursor->epochs = BASE_NEW(ctx, uint64_t, n);
    cursor->path = BASE_NEW(ctx, ab_set, 2 * (uint64_t)n + 1);
    cursor->pattern = BASE_NEW(ctx, char, n + 1);
    cursor->state = BASE_NEW(ctx, char, n + 1);
    cursor->bits = BASE_NEW(ctx, uint64_t, n / 64 + 1);
    if (cursor->values == NULL || cursor->probe == NULL || cursor->verdicts == NULL ||
        cursor->epochs == NULL || cursor->path == NULL || cursor->pattern == NULL ||
        cursor->state == NULL || cursor->bits == NULL || open_reader(ctx, cursor) != AB_OK) {
        ab_cursor_free(cursor);
        return AB_ERR_NO_MEMORY;
    }
    *out = cursor;
    return AB_OK;
}

void
ab_cursor_free(ab_cursor *cursor)
{
    if (cursor == NULL)
        return;
    ab_attractors_free(cursor->attractors);
    ab_attractors_free(cursor->local);
    ab_part_clear(&cursor->lone);
    ab_trap_reader_close(&cursor->reader);
    base_free(cursor->values);
    base_free(cursor->probe);
    base_free(cursor->verdicts);
    base_free(cursor->epochs);
    base_free(cursor->path);
    base_free(cursor->pattern);
    base_free(cursor->state);
    base_free(cursor->bits);
    ab_count_clear(&cursor->size);
    ab_count_clear(&cursor->basins[0]);
    ab_count_clear(&cursor->basins[1]);
    ab_number_clear(&cursor->product);
    ab_number_clear(&cursor->factor);
    base_free(cursor);
}

/* Follows the labels upstream, down to a leaf or to one of the module's own vars. */
static inline ab_set
skip_upstream(const ab_cursor *cursor, uint32_t module, ab_set set)
{
    const struct ab_part *part = cursor->part;

    while (set > AB_DD_TRUE) {
        uint32_t var = ab_dd_top_var(part->nodes, set);
        if (part->encoding.module_of[var / 2] == module)
            break;
        set = ab_dd_child(part->nodes, set, cursor->values[var]);
    }
    return set;
}

/* 0 or 1 if it is known whether a set has a path, otherwise more. */
static inline uint64_t
verdict(const ab_cursor *cursor, uint32_t module, ab_set set)
{
    return set <= AB_DD_TRUE ? set : cursor->verdicts[set] ^ 2 * cursor->epochs[module];
}

/* Whether some values of the module's vars, with the labels upstream, lie in the set. */
static bool
has_path(ab_cursor *cursor, uint32_t module, ab_set set)
{
    const struct ab_dd_node *nodes = cursor->part->nodes;
    size_t depth = 0;

    set = skip_upstream(cursor, module, set);
    if (verdict(cursor, module, set) > 1)
        cursor->path[depth++] = set;
    while (depth > 0) {
        ab_set top = cursor->path[depth - 1];
        ab_set child = skip_upstream(cursor, module, ab_dd_child(nodes, top, false));

        if (verdict(cursor, module, child) == 0)
            child = skip_upstream(cursor, module, ab_dd_child(nodes, top, true));
        if (verdict(cursor, module, child) > 1) {
            cursor->path[depth++] = child;
        } else {
            cursor->verdicts[top] = 2 * cursor->epochs[module] + verdict(cursor, module, child);
            depth--;
        }
    }
    return verdict(cursor, module, set) == 1;
}

static inline ab_set
branch(const ab_cursor *cursor, uint32_t module, ab_set set, uint32_t var, bool value)
{
    if (ab_dd_top_var(cursor->part->nodes, set) == var)
        set = ab_dd_child(cursor->part->nodes, set, value);
    return skip_upstream(cursor, module, set);
}

/*
 * Writes to `values` the first assignment to the module's vars that lies in the set and agrees
 * with `values` above `from`. If it `forks`, returns the last var at which a later assignment could
 * differ first, or AB_NO_VERTEX if this is the last. If not, there must be such an assignment.
 */
static uint32_t
complete(ab_cursor *cursor, uint32_t module, ab_set set, uint32_t from, bool forks, uint8_t *values)
{
    const struct ab_part *part = cursor->part;
    const uint32_t *first = part->encoding.first_member + module;
    uint32_t fork = AB_NO_VERTEX;

    set = skip_upstream(cursor, module, set);
    for (uint32_t i = first[0]; i < first[1]; i++) {
        uint32_t position = part->encoding.members[i], last = ab_value_var(position);

        values[ab_oscillation_var(position)] &= part->oscillates[position];
        for (uint32_t var = last - part->oscillates[position]; var <= last; var++) {
            ab_set low = branch(cursor, module, set, var, false);
            ab_set high = branch(cursor, module, set, var, true);

            if (var >= from)
                values[var] = (forks || (low != high && high != AB_DD_FALSE)) &&
                              !has_path(cursor, module, low);
            if (forks && !values[var] && has_path(cursor, module, high))
                fork = var;
            set = values[var] ? high : low;
        }
    }
    return fork;
}

static uint32_t
complete_label(ab_cursor *cursor, uint32_t module, uint32_t from)
{
    return complete(cursor, module, ab_module_sets(cursor->part, module)[AB_MODULE_LABELS], from,
                    true, cursor->values);
}

/* Gives each module from `first` on its first label. */
static void
restart_modules(ab_cursor *cursor, uint32_t first)
{
    for (uint32_t m = first; m < cursor->part->encoding.module_count; m++) {
        cursor->epochs[m] = ++cursor->clock;
        complete_label(cursor, m, 0);
    }
}

bool
ab_cursor_has_rivals(ab_cursor *cursor, uint32_t module)
{
    const struct ab_part *part = cursor->part;
    ab_set labels = ab_module_sets(part, module)[AB_MODULE_LABELS];

    return complete(cursor, module, labels, 0, true, cursor->probe) != AB_NO_VERTEX;
}

/* Counts like an odometer, whose last wheel is the last module. */
static bool
advance_in_part(ab_cursor *cursor)
{
    for (uint32_t m = cursor->part->encoding.module_count; m-- > 0;) {
        uint32_t fork = cursor->part->modules[m].determined ? AB_NO_VERTEX
                                                            : complete_label(cursor, m, UINT32_MAX);
        if (fork != AB_NO_VERTEX) {
            cursor->values[fork] = 1;
            complete_label(cursor, m, fork + 1);
            restart_modules(cursor, m + 1);
            return true;
        }
    }
    return false;
}

static bool
in_trap_space(const struct ab_part *part, const uint64_t *state, size_t variable_count)
{
    for (size_t word = 0; 64 * word < variable_count; word++) {
        if ((state[word] & part->constants[2 * word]) != part->constants[2 * word + 1])
            return false;
    }
    return true;
}

static bool
lone_lies_in_part(ab_cursor *cursor)
{
    const ab_attractors *attractors = cursor->attractors;
    size_t n = attractors->network->variable_count, p = 0;

    for (size_t word = 0; 64 * word < n; word++)
        cursor->bits[word] = cursor->lone.constants[2 * word + 1];
    while (p < attractors->part_count && !in_trap_space(&attractors->parts[p], cursor->bits, n))
        p++;
    return p < attractors->part_count;
}

/* Moves to the next fixed point that lies in no part, if there is one. */
static ab_status
advance_lone(ab_context *ctx, ab_cursor *cursor)
{
    const struct ab_traps *points = cursor->attractors->fixed_points;

    cursor->part = NULL;
    while (points != NULL && cursor->next_number < ab_traps_numbered(points)) {
        BASE_TRY(base_poll_loop(ctx, cursor->next_number));
        ab_trap_read(&cursor->reader, cursor->next_number++, cursor->lone.encoding.trap_space);
        ab_part_pack_constants(&cursor->lone);
        if (!lone_lies_in_part(cursor)) {
            cursor->part = &cursor->lone;
            break;
        }
    }
    return AB_OK;
}

/* Makes `local` the attractors in a trap space. */
static ab_status
search_subspace(ab_context *ctx, ab_cursor *cursor, const char *trap_space)
{
    cursor->part = NULL;
    ab_attractors_free(cursor->local);
    cursor->local = NULL;
    BASE_TRY(ab_attractors_find_parts(ctx, cursor->attractors, trap_space, &cursor->local));
    for (size_t p = 0; p < cursor->local->part_count; p++)
        BASE_TRY(BASE_RESERVE(ctx, cursor->verdicts, cursor->verdict_capacity,
                              2 * (uint64_t)cursor->local->parts[p].node_count));
    return AB_OK;
}

/* Each subspace holds an attractor. One without a free variable needs no search. */
static ab_status
advance_subspace(ab_context *ctx, ab_cursor *cursor)
{
    char *trap_space = cursor->lone.encoding.trap_space;

    cursor->part = NULL;
    if (cursor->next_number == ab_traps_numbered(cursor->attractors->subspaces))
        return AB_OK;
    ab_trap_read(&cursor->reader, cursor->next_number++, trap_space);
    if (memchr(trap_space, '*', cursor->lone.encoding.width) == NULL) {
        ab_part_pack_constants(&cursor->lone);
        cursor->part = &cursor->lone;
        return AB_OK;
    }
    BASE_TRY(search_subspace(ctx, cursor, trap_space));
    cursor->part = cursor->local->parts;
    restart_modules(cursor, 0);
    return AB_OK;
}

/* The result that holds the cursor's parts. */
static const ab_attractors *
holder(const ab_cursor *cursor)
{
    return cursor->local != NULL ? cursor->local : cursor->attractors;
}

static ab_status
advance(ab_context *ctx, ab_cursor *cursor)
{
    size_t next = holder(cursor)->part_count;

    if (cursor->part == NULL) {
        cursor->next_number = 0;
        next = cursor->local == NULL ? 0 : next;
    } else if (cursor->part != &cursor->lone) {
        if (advance_in_part(cursor))
            return AB_OK;
        next = (size_t)(cursor->part - holder(cursor)->parts) + 1;
    }
    if (next == holder(cursor)->part_count)
        return (cursor->attractors->subspaces != NULL ? advance_subspace : advance_lone)(ctx,
                                                                                         cursor);
    cursor->part = &holder(cursor)->parts[next];
    restart_modules(cursor, 0);
    return AB_OK;
}

ab_status
ab_cursor_next(ab_context *ctx, ab_cursor *cursor, int *found)
{
    BASE_ENTER(ctx, found, cursor != NULL);
    BASE_TRY(advance(ctx, cursor));
    if (cursor->part == NULL)
        return AB_OK;
    BASE_TRY(ab_cursor_describe(ctx, cursor));
    *found = 1;
    return AB_OK;
}

ab_status
ab_cursor_read(ab_context *ctx, ab_cursor *cursor, size_t most, char *patterns, char *states,
               double *sizes, size_t *count, int *found)
{
    BASE_ENTER(ctx, count,
               cursor != NULL && patterns != NULL && states != NULL && sizes != NULL &&
                   found != NULL);
    *found = 1;
    for (size_t row = 0; row < most && (row == 0 || sizes[row - 1] < 0x1p53); row++) {
        BASE_TRY(base_poll_loop(ctx, row));
        BASE_TRY(ab_cursor_next(ctx, cursor, found));
        if (!*found)
            break;
        patterns = stpcpy(patterns, ab_cursor_pattern(cursor)) + 1;
        states = stpcpy(states, ab_cursor_state(cursor)) + 1;
        sizes[row] = ab_cursor_size(cursor);
        *count = row + 1;
    }
    return AB_OK;
}

void
ab_load_module(const struct ab_encoding *encoding, uint32_t module, const uint64_t *state,
               uint8_t *values)
{
    for (uint32_t i = encoding->first_member[module]; i < encoding->first_member[module + 1]; i++) {
        values[ab_oscillation_var(encoding->members[i])] = 0;
        values[ab_value_var(encoding->members[i])] =
            ab_state_bit(state, encoding->variables[encoding->members[i]]);
    }
}

/* The layer whose diagram `which` holds under `values`, or NULL. */
static const ab_set *
find_layer(const struct ab_part *part, uint32_t module, int which, const uint8_t *values)
{
    for (uint32_t l = 0; l < part->modules[module].layer_count; l++) {
        const ab_set *layer = ab_layer_sets(part, module, l);
        if (ab_dd_evaluate(part->nodes, layer[which], values) == AB_DD_TRUE)
            return layer;
    }
    return NULL;
}

const ab_set *
ab_cursor_layer(const ab_cursor *cursor, uint32_t module)
{
    return find_layer(cursor->part, module, AB_LAYER_LABEL, cursor->values);
}

static bool
seek_in_part(ab_cursor *cursor, const uint64_t *state)
{
    const struct ab_part *part = cursor->part;

    for (uint32_t m = 0; m < part->encoding.module_count; m++) {
        cursor->epochs[m] = ++cursor->clock;
        ab_load_module(&part->encoding, m, state, cursor->values);
        if (ab_dd_evaluate(part->nodes, ab_module_sets(part, m)[AB_MODULE_FIXED], cursor->values))
            continue;

        const ab_set *layer = find_layer(part, m, AB_LAYER_STATES, cursor->values);
        if (layer == NULL)
            return false;
        complete(cursor, m, layer[AB_LAYER_LABEL], 0, false, cursor->values);
    }
    return true;
}

bool
ab_cursor_seek(ab_cursor *cursor, const uint64_t *state)
{
    const ab_attractors *attractors = holder(cursor);

    for (size_t p = 0; p < attractors->part_count; p++) {
        cursor->part = &attractors->parts[p];
        if (in_trap_space(cursor->part, state, attractors->network->variable_count) &&
            seek_in_part(cursor, state))
            return true;
    }
    cursor->part = NULL;
    if (attractors->fixed_points == NULL || !ab_trap_is_fixed_point(&cursor->reader, state))
        return false;
    for (uint32_t v = 0; v < cursor->lone.encoding.width; v++)
        cursor->lone.encoding.trap_space[v] = "01"[ab_state_bit(state, v)];
    ab_part_pack_constants(&cursor->lone);
    cursor->part = &cursor->lone;
    return true;
}

void
ab_cursor_identify(ab_cursor *cursor)
{
    const struct ab_encoding *encoding = &cursor->part->encoding;
    size_t n = cursor->attractors->network->variable_count;

    memcpy(cursor->pattern, encoding->trap_space, n);
    memcpy(cursor->state, encoding->trap_space, n);
    for (uint32_t m = 0; m < encoding->module_count; m++) {
        const ab_set *layer = ab_cursor_layer(cursor, m);
        const uint8_t *member = layer != NULL ? cursor->probe : cursor->values;

        if (layer != NULL)
            complete(cursor, m, layer[AB_LAYER_STATES], 0, false, cursor->probe);
        for (uint32_t i = encoding->first_member[m]; i < encoding->first_member[m + 1]; i++) {
            uint32_t position = encoding->members[i], v = encoding->variables[position];
            cursor->state[v] = (char)('0' + member[ab_value_var(position)]);
            if (!cursor->values[ab_oscillation_var(position)])
                cursor->pattern[v] = cursor->state[v];
        }
    }
}

void
ab_cursor_move_inside(ab_cursor *cursor, uint64_t *state)
{
    const struct ab_encoding *encoding = &cursor->part->encoding;

    for (uint32_t m = 0; m < encoding->module_count; m++) {
        const ab_set *layer = ab_cursor_layer(cursor, m);
        if (layer == NULL)
            continue;
        ab_set set = skip_upstream(cursor, m, layer[AB_LAYER_STATES]);
        for (uint32_t i = encoding->first_member[m]; i < encoding->first_member[m + 1]; i++) {
            uint32_t var = ab_value_var(encoding->members[i]);
            uint32_t v = encoding->variables[encoding->members[i]];

            if (!has_path(cursor, m, branch(cursor, m, set, var, ab_state_bit(state, v))))
                ab_state_flip(state, v);
            set = branch(cursor, m, set, var, ab_state_bit(state, v));
        }
    }
}

ab_status
ab_cursor_describe(ab_context *ctx, ab_cursor *cursor)
{
    const struct ab_part *part = cursor->part;

    ab_cursor_identify(cursor);
    cursor->basin_known[0] = cursor->basin_known[1] = false;
    cursor->part = NULL; /* until nothing can fail */
    BASE_TRY(ab_number_set(ctx, &cursor->product, 1));
    for (uint32_t m = 0; m < part->encoding.module_count; m++) {
        if (part->modules[m].layer_count == 0)
            continue;
        ab_set size = ab_module_sets(part, m)[AB_MODULE_SIZE];
        BASE_TRY(ab_number_read(ctx, &cursor->factor, part->nodes,
                                ab_dd_evaluate(part->nodes, size, cursor->values)));
        BASE_TRY(ab_number_multiply(ctx, &cursor->product, &cursor->factor));
    }
    BASE_TRY(ab_count_take(ctx, &cursor->size, &cursor->product));
    cursor->part = part;
    return AB_OK;
}

static ab_status
read_state(ab_context *ctx, ab_cursor *cursor, const char *state)
{
    size_t n = cursor->attractors->network->variable_count, digits = strspn(state, "01");

    if (state[digits] != '\0')
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "a state has only 0 and 1, but character %zu is neither", digits + 1);
    if (digits != n)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "the state has %zu digits, but the network has %zu variables", digits, n);
    memset(cursor->bits, 0, (n / 64 + 1) * sizeof *cursor->bits);
    for (size_t v = 0; v < n; v++)
        cursor->bits[v / 64] |= (uint64_t)(state[v] == '1') << v % 64;
    return AB_OK;
}

ab_status
ab_cursor_locate(ab_context *ctx, ab_cursor *cursor, const char *state, int *found)
{
    BASE_ENTER(ctx, found, cursor != NULL && state != NULL);
    BASE_TRY(read_state(ctx, cursor, state));
    if (cursor->attractors->subspaces != NULL) {
        ab_trap_read_around(&cursor->reader, state, cursor->lone.encoding.trap_space);
        BASE_TRY(search_subspace(ctx, cursor, cursor->lone.encoding.trap_space));
    }
    if (ab_cursor_seek(cursor, cursor->bits)) {
        BASE_TRY(ab_cursor_describe(ctx, cursor));
        *found = 1;
    }
    return AB_OK;
}

ab_status
ab_cursor_contains(ab_context *ctx, ab_cursor *cursor, const char *state, int *contains)
{
    BASE_ENTER(ctx, contains, cursor != NULL && state != NULL);
    BASE_TRY(read_state(ctx, cursor, state));
    const struct ab_part *part = cursor->part;
    if (part == NULL ||
        !in_trap_space(part, cursor->bits, cursor->attractors->network->variable_count))
        return AB_OK;

    for (uint32_t m = 0; m < part->encoding.module_count; m++) {
        const ab_set *layer = ab_cursor_layer(cursor, m);

        ab_load_module(&part->encoding, m, cursor->bits, cursor->probe);
        if (layer != NULL && !ab_dd_evaluate(part->nodes, layer[AB_LAYER_STATES], cursor->probe))
            return AB_OK;
        for (uint32_t i = part->encoding.first_member[m]; i < part->encoding.first_member[m + 1];
             i++) {
            uint32_t var = ab_oscillation_var(part->encoding.members[i]);
            if (layer == NULL && cursor->probe[var + 1] != cursor->values[var + 1])
                return AB_OK;
            memcpy(cursor->probe + var, cursor->values + var, 2);
        }
    }
    *contains = 1;
    return AB_OK;
}

const char *
ab_cursor_pattern(const ab_cursor *cursor)
{
    return cursor != NULL && cursor->part != NULL ? cursor->pattern : NULL;
}

const char *
ab_cursor_state(const ab_cursor *cursor)
{
    return cursor != NULL && cursor->part != NULL ? cursor->state : NULL;
}

double
ab_cursor_size(const ab_cursor *cursor)
{
    return ab_count_value(cursor != NULL && cursor->part != NULL ? &cursor->size : NULL);
}

size_t
ab_cursor_size_digits(const ab_cursor *cursor, char *digits, size_t size)
{
    return ab_count_digits(cursor != NULL && cursor->part != NULL ? &cursor->size : NULL, digits,
                           size);
}
