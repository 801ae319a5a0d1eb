/* Reading trap spaces out of their graph. */
#include "base/memory.h"
#include "network/draw.h"
#include "symbolic/traps.h"

#include <string.h>

/* One subspace of a sum. */
struct ab_trap_choice {
    uint32_t sum, number;
};

ab_status
ab_trap_reader_open(ab_context *ctx, const struct ab_traps *traps, struct ab_trap_reader *reader)
{
    uint64_t n = traps->encoding.count;

    *reader = (struct ab_trap_reader){.traps = traps};
    reader->values = BASE_NEW(ctx, uint8_t, n);
    reader->choices = BASE_NEW(ctx, struct ab_trap_choice, n + 1);
    reader->followers = BASE_NEW(ctx, uint32_t, n);
    reader->stack = BASE_NEW(ctx, ab_set, n + 2);
    reader->stamps = BASE_NEW(ctx, uint64_t, 2 * (uint64_t)traps->node_count);
    if (reader->values == NULL || reader->choices == NULL || reader->followers == NULL ||
        reader->stack == NULL || reader->stamps == NULL)
        return AB_ERR_NO_MEMORY;
    return AB_OK;
}

void
ab_trap_reader_close(struct ab_trap_reader *reader)
{
    base_free(reader->values);
    base_free(reader->choices);
    base_free(reader->followers);
    base_free(reader->stack);
    base_free(reader->stamps);
}

/* Whether a set holds in all of the reader's subspace. */
static bool
is_implied(struct ab_trap_reader *reader, ab_set root)
{
    const struct ab_dd_node *nodes = reader->traps->nodes;
    size_t depth = 0;

    reader->stamp++;
    for (reader->stack[depth++] = root; depth > 0;) {
        ab_set set = reader->stack[--depth];

        if (set == AB_DD_FALSE)
            return false;
        if (set == AB_DD_TRUE || reader->stamps[set] == reader->stamp)
            continue;
        reader->stamps[set] = reader->stamp;
        for (unsigned value = 0; value < 2; value++)
            if (reader->values[ab_dd_top_var(nodes, set) / 2] != !value)
                reader->stack[depth++] = ab_dd_child(nodes, set, value);
    }
    return true;
}

static bool
term_fits(const struct ab_traps *traps, const struct ab_trap_term *term, const char *state)
{
    for (uint32_t i = 0; i < term->setting_count; i++) {
        uint32_t setting = ab_term_word(&traps->graph, term, i);
        char digit = state[traps->encoding.variables[ab_setting_position(setting)]];

        if (ab_setting_value(setting) == (digit == '0'))
            return false;
    }
    return true;
}

/* The term that fits a state, or else the last. */
static const struct ab_trap_term *
term_of_state(const struct ab_traps *traps, uint32_t sum, const char *state)
{
    const struct ab_trap_term *term = ab_sum_terms(&traps->graph, sum);
    const struct ab_trap_term *last = term + traps->graph.sums[sum].term_count - 1;

    while (term < last && !term_fits(traps, term, state))
        term++;
    return term;
}

/* Applies the settings of the chosen terms, and lists their followers. Returns how many. */
static size_t
read_terms(struct ab_trap_reader *reader, uint32_t number, const char *state)
{
    const struct ab_trap_graph *graph = &reader->traps->graph;
    size_t depth = 0, follower_count = 0;

    for (reader->choices[depth++] = (struct ab_trap_choice){reader->traps->sum, number};
         depth > 0;) {
        struct ab_trap_choice choice = reader->choices[--depth];
        const struct ab_trap_term *term = state != NULL
                                              ? term_of_state(reader->traps, choice.sum, state)
                                              : ab_sum_select(graph, choice.sum, &choice.number);

        for (uint32_t i = 0; i < term->setting_count; i++) {
            uint32_t setting = ab_term_word(graph, term, i);
            if (ab_setting_value(setting) == AB_VALUE_OPEN)
                reader->followers[follower_count++] = ab_setting_position(setting);
            else
                reader->values[ab_setting_position(setting)] = ab_setting_value(setting);
        }
        for (uint32_t f = 0; f < term->factor_count; f++) {
            uint32_t factor = ab_term_factor(graph, term, f);
            uint32_t size = BASE_MAX(ab_sum_size(graph, factor), 1); /* no factor is empty */

            reader->choices[depth++] = (struct ab_trap_choice){factor, choice.number % size};
            choice.number /= size;
        }
    }
    return follower_count;
}

static void
read_pattern(struct ab_trap_reader *reader, uint32_t number, const char *state, char *pattern)
{
    const struct ab_encoding *encoding = &reader->traps->encoding;

    memset(reader->values, AB_VALUE_FREE, encoding->count);
    for (size_t i = read_terms(reader, number, state); i-- > 0;) {
        uint32_t position = reader->followers[i];
        const ab_set *keeps = reader->traps->keeps + 2 * (size_t)position;

        reader->values[position] = is_implied(reader, keeps[1])   ? 1
                                   : is_implied(reader, keeps[0]) ? 0
                                                                  : AB_VALUE_FREE;
    }
    memcpy(pattern, encoding->trap_space, encoding->width);
    for (uint32_t position = 0; position < encoding->count; position++)
        pattern[encoding->variables[position]] = "01*"[reader->values[position]];
}

void
ab_trap_read(struct ab_trap_reader *reader, uint32_t number, char *pattern)
{
    read_pattern(reader, number, NULL, pattern);
}

void
ab_trap_read_around(struct ab_trap_reader *reader, const char *state, char *pattern)
{
    read_pattern(reader, 0, state, pattern);
}

bool
ab_trap_is_fixed_point(struct ab_trap_reader *reader, const uint64_t *state)
{
    const struct ab_traps *traps = reader->traps;
    const struct ab_encoding *encoding = &traps->encoding;

    for (uint32_t v = 0; v < encoding->width; v++) {
        if (encoding->positions[v] != AB_NO_VERTEX)
            reader->values[encoding->positions[v]] = ab_state_bit(state, v);
        else if (encoding->trap_space[v] != "01"[ab_state_bit(state, v)])
            return false;
    }
    for (size_t i = 0; i < traps->keep_count; i++)
        if (!is_implied(reader, traps->keeps[2 * i + (i >= encoding->count || reader->values[i])]))
            return false;
    return true;
}
