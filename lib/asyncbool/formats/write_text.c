/* Writing .bnet and .aeon. */
#include "formats/writer.h"

#include <string.h>

static const struct ab_style bnet_style = {
    {"(", "(", "("}, {" & ", " | ", " ^ "}, {")", ")", ")"}, {"0", "1"}, ab_print_name, true, true};

static const struct ab_style aeon_style = {{"(", "(", "("},
                                           {" & ", " | ", " ^ "},
                                           {")", ")", ")"},
                                           {"false", "true"},
                                           ab_print_name,
                                           true,
                                           false};

void
ab_comment_display_names(struct ab_writer *writer, const char *mark)
{
    const ab_network *network = writer->network;

    for (uint32_t s = 0; s < network->species_names.count; s++) {
        const struct ab_species *species = &network->species[s];
        if (species->display != BASE_NO_NAME)
            base_printf(&writer->text, "%s %s is %s\n", mark, writer->names.names[species->first],
                        network->display_names.names[species->display]);
    }
}

static void
print_rules(struct ab_writer *writer, const char *before, const char *after)
{
    for (uint32_t v = 0; v < writer->network->variable_count; v++) {
        base_printf(&writer->text, "%s%s%s", before, writer->names.names[v], after);
        ab_print(writer, writer->network->variables[v].rule, v);
        base_puts(&writer->text, "\n");
    }
}

ab_status
ab_write_bnet(struct ab_writer *writer)
{
    /* BoolNet's words, and those that mpbn and MaBoSS take for operators or constants. */
    static const char reserved[] = " all any maj sumgt sumlt sumis timeis timelt timegt targets "
                                   "not and or xor none ";

    BASE_TRY(ab_rewrite_without_idle(writer, AB_WIRING_BOOLEAN));
    BASE_TRY(ab_writer_begin(writer, &bnet_style, &writer->network->names, reserved));
    base_puts(&writer->text, "targets, factors\n");
    ab_comment_display_names(writer, "#");
    print_rules(writer, "", ", ");
    return ab_warn_of_renaming(writer);
}

static void
print_own_name(struct ab_writer *writer, uint32_t variable, bool negated)
{
    const char *name = writer->network->names.names[variable];
    const char *quote = strcmp(name, writer->names.names[variable]) == 0 ? ""
                        : strchr(name, '"') != NULL                      ? "'"
                                                                         : "\"";

    base_printf(&writer->text, "%s%s%s%s", negated ? "!" : "", quote, name, quote);
}

ab_status
ab_write_rules(struct ab_writer *writer)
{
    static const struct ab_style style = {{"(", "(", "("},
                                          {" & ", " | ", " ^ "},
                                          {")", ")", ")"},
                                          {"0", "1"},
                                          print_own_name,
                                          true,
                                          false};

    BASE_TRY(ab_writer_begin(writer, &style, &writer->network->names, ""));
    for (uint32_t v = 0; v < writer->network->variable_count; v++) {
        ab_print(writer, writer->network->variables[v].rule, v);
        base_puts(&writer->text, "\n");
    }
    return writer->text.status;
}

static void
print_positions(struct ab_writer *writer)
{
    const ab_network *network = writer->network;

    for (uint32_t v = 0; network->metadata.positions != NULL && v < network->variable_count; v++) {
        struct ab_position position = network->metadata.positions[network->species_of[v]];
        if (position.known)
            base_printf(&writer->text, "#position:%s:%.15g,%.15g\n", writer->names.names[v],
                        position.x, position.y);
    }
}

/* AEON checks each arrow against the rule, so they must be exact. */
ab_status
ab_write_aeon(struct ab_writer *writer)
{
    static const char arrows[][4] = {"-??", "->", "-|", "-?", "-??", "-??"};

    BASE_TRY(ab_writer_begin(writer, &aeon_style, &writer->network->names, ""));
    BASE_TRY(ab_wiring_derive(writer->ctx, writer->network, AB_WIRING_BOOLEAN, &writer->wiring));
    const ab_wiring *wiring = writer->wiring;
    ab_comment_display_names(writer, "#");
    print_positions(writer);
    for (size_t i = 0; i < wiring->count; i++)
        base_printf(&writer->text, "%s %s %s\n", writer->names.names[wiring->wires[i].source],
                    arrows[wiring->wires[i].effect], writer->names.names[wiring->wires[i].target]);
    print_rules(writer, "$", ": ");
    return ab_warn_of_renaming(writer);
}
