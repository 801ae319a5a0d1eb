#include "names.h"

#include "common/process.h"

#include <stdio.h>
#include <string.h>

enum {
    READABLE_PATTERN = 24
};

bool
names_replace_patterns(const struct out *out, const ab_network *network)
{
    return out_format(out) == OUT_PLAIN && ab_network_variable_count(network) > READABLE_PATTERN;
}

ab_status
names_outputs(struct cli_call *call, const ab_network *network, uint8_t *flags)
{
    ab_context *unlimited = cli_need(ab_context_new());
    ab_status status = ab_network_outputs(unlimited, network, flags);

    if (status != AB_OK)
        status = cli_fail(call, "%s", ab_context_error(unlimited));
    ab_context_free(unlimited);
    return status;
}

struct levels
names_levels(const ab_network *network, const char *pattern, size_t variable)
{
    struct levels levels = {0, 0};

    for (size_t k = variable; k < variable + ab_network_max_level(network, variable); k++) {
        levels.low += pattern[k] == '1';
        levels.high += pattern[k] == '1' || pattern[k] == '*';
    }
    return levels;
}

const char *
names_species(const struct out *out, const ab_network *network, size_t variable)
{
    return (out_format(out) == OUT_PLAIN ? ab_network_label : ab_network_species_name)(network,
                                                                                       variable);
}

const char *
names_separator(const struct out *out, const ab_network *network)
{
    for (size_t i = 0; i < ab_network_variable_count(network); i++)
        if (strchr(names_species(out, network, i), ' ') != NULL)
            return ", ";
    return " ";
}

/* Such as "p53>=2", "p53=2" or "p53=0..2". */
static const char *
spell_levels(const char *name, const char *relation, struct levels levels, struct label *room)
{
    snprintf(room->text, sizeof room->text, levels.low == levels.high ? "%s%s%u" : "%s%s%u..%u",
             name, relation, levels.low, levels.high);
    return room->text;
}

const char *
names_label(const struct out *out, const ab_network *network, size_t variable, struct label *room)
{
    unsigned threshold = ab_network_threshold(network, variable);
    const char *label = ab_network_label(network, variable);

    if (out_format(out) != OUT_PLAIN)
        return ab_network_variable_name(network, variable);
    return threshold == 0 ? label
                          : spell_levels(label, ">=", (struct levels){threshold, threshold}, room);
}

void
names_variable(struct out *out, const ab_network *network, size_t variable)
{
    struct label room;
    out_text(out, names_label(out, network, variable, &room));
}

/* The first species from `variable` on that is off, on or changing, as `digit` says. */
static size_t
find_species(const ab_network *network, const char *pattern, char digit, size_t variable)
{
    for (; pattern[variable] != '\0'; variable += ab_network_max_level(network, variable)) {
        struct levels levels = names_levels(network, pattern, variable);
        if (pattern[variable] != '-' && digit == (levels.low < levels.high ? '*'
                                                  : levels.low > 0         ? '1'
                                                                           : '0'))
            break;
    }
    return variable;
}

void
names_each(struct out *out, const ab_network *network, const char *pattern, char digit)
{
    struct label room;

    for (size_t i = 0; pattern[i = find_species(network, pattern, digit, i)] != '\0';
         i += ab_network_max_level(network, i)) {
        const char *name = names_species(out, network, i);
        out_text(out, ab_network_max_level(network, i) == 1 || digit == '0'
                          ? name
                          : spell_levels(name, "=", names_levels(network, pattern, i), &room));
    }
}

bool
names_any(const ab_network *network, const char *pattern, char digit)
{
    return pattern[find_species(network, pattern, digit, 0)] != '\0';
}

void
names_in_pattern(struct out *out, const ab_network *network, const char *pattern, char digit)
{
    if (!out_wanted(out) || (out_format(out) == OUT_PLAIN && !names_any(network, pattern, digit))) {
        out_null(out);
        return;
    }
    out_begin_list(out, names_separator(out, network));
    names_each(out, network, pattern, digit);
    out_end_list(out);
}

static bool
mostly_changes(const char *pattern)
{
    size_t off = 0, changing = 0;

    for (; *pattern != '\0'; pattern++) {
        off += *pattern == '0';
        changing += *pattern == '*';
    }
    return changing > off;
}

static void
write_labelled(struct out *out, const ab_network *network, const char *pattern, char digit,
               const char *label)
{
    if (!names_any(network, pattern, digit))
        return;
    out_begin_list(out, names_separator(out, network));
    out_prefix(out, label);
    names_each(out, network, pattern, digit);
    out_end_list(out);
}

void
names_pattern(struct out *out, const ab_network *network, const char *pattern)
{
    if (!names_replace_patterns(out, network) || !out_wanted(out)) {
        out_text(out, pattern);
        return;
    }
    out_begin_list(out, "; ");
    write_labelled(out, network, pattern, '1', "on: ");
    if (mostly_changes(pattern)) {
        write_labelled(out, network, pattern, '0', "off: ");
        out_text(out, "any others changing");
    } else {
        write_labelled(out, network, pattern, '*', "changing: ");
        out_text(out, strpbrk(pattern, "1*") != NULL ? "any others off" : "all off");
    }
    out_end_list(out);
}
