/* Writing SBML-qual. Each transition is of the plainest kind, which every reader understands. */
#include "formats/writer.h"

#include <string.h>

/* MaBoSS knows only "eq", "geq" and, above level 0, "leq". */
static void
print_test(struct ab_writer *writer, uint32_t variable, const char *relation, uint32_t level)
{
    base_printf(&writer->text, "<apply><%s/><ci>%s</ci><cn type=\"integer\">%u</cn></apply>",
                relation, writer->names.names[writer->network->species_of[variable]], level);
}

static void
print_comparison(struct ab_writer *writer, uint32_t variable, bool negated)
{
    uint32_t threshold = writer->network->variables[variable].threshold;

    if (threshold == 0 || (negated && threshold == 1))
        print_test(writer, variable, "eq", !negated);
    else
        print_test(writer, variable, negated ? "leq" : "geq", threshold - negated);
}

static const struct ab_style mathml_style = {
    .open = {"<apply><and/>", "<apply><or/>", "<apply><xor/>"},
    .between = {"", "", ""},
    .close = {"</apply>", "</apply>", "</apply>"},
    .constants = {"<false/>", "<true/>"},
    .leaf = print_comparison,
    .avoids_xor = true,
};

static void
print_escaped(struct base_text *text, const char *string)
{
    for (; *string != '\0'; string++) {
        if (strchr("<>&\"", *string) != NULL)
            base_printf(text, "&#%d;", *string);
        else
            base_append(text, string, 1);
    }
}

static bool
is_input(const ab_network *network, const struct ab_species *species)
{
    for (uint32_t k = 0; k < species->max_level; k++)
        if (!ab_network_is_input(network, species->first + k))
            return false;
    return true;
}

static void
print_species(struct ab_writer *writer, uint32_t number)
{
    const struct ab_species *species = &writer->network->species[number];
    struct base_text *text = &writer->text;

    base_printf(text, "      <qual:qualitativeSpecies qual:id=\"%s\" qual:name=\"",
                writer->names.names[number]);
    print_escaped(text, ab_network_display_name(writer->network, species->first));
    base_printf(text,
                "\" qual:compartment=\"sbml_compartment\" qual:constant=\"%s\" "
                "qual:maxLevel=\"%u\"/>\n",
                is_input(writer->network, species) ? "true" : "false", species->max_level);
}

static void
print_inputs(struct ab_writer *writer, const struct ab_wire *wires, size_t count)
{
    static const char signs[][9] = {"unknown", "positive", "negative",
                                    "dual",    "unknown",  "unknown"};
    size_t listed = 0;

    for (size_t i = 0; i < count; i++) {
        if (wires[i].effect == AB_SIGN_NONE)
            continue;
        base_printf(&writer->text,
                    "%s          <qual:input qual:qualitativeSpecies=\"%s\" "
                    "qual:transitionEffect=\"none\" qual:sign=\"%s\"/>\n",
                    listed++ == 0 ? "        <qual:listOfInputs>\n" : "",
                    writer->names.names[writer->network->species_of[wires[i].source]],
                    signs[wires[i].effect]);
    }
    if (listed > 0)
        base_puts(&writer->text, "        </qual:listOfInputs>\n");
}

/* Where `reached` holds and `passed` does not. For lack of constants, MaBoSS gets a test. */
static void
print_condition(struct ab_writer *writer, ab_literal reached, ab_literal passed, uint32_t owner,
                uint32_t tested)
{
    struct base_text *text = &writer->text;

    if (reached == passed || (reached == AB_TRUE && passed == AB_FALSE)) {
        base_puts(text, reached == passed ? "<apply><not/>" : "");
        print_test(writer, tested, "geq", 0);
        base_puts(text, reached == passed ? "</apply>" : "");
    } else if (reached == AB_TRUE || passed == AB_FALSE) {
        ab_print(writer, reached == AB_TRUE ? ab_not(passed) : reached, owner);
    } else {
        base_puts(text, mathml_style.open[AB_JOIN_AND]);
        ab_print(writer, reached, owner);
        ab_print(writer, ab_not(passed), owner);
        base_puts(text, mathml_style.close[AB_JOIN_AND]);
    }
}

/*
 * The terms exclude each other, as the standard asks. MaBoSS needs one for every level, and reads
 * the default only of a Boolean constant. `tested` is a variable that the terms may mention.
 */
static void
print_terms(struct ab_writer *writer, const struct ab_species *species, uint32_t tested)
{
    const struct ab_variable *parts = writer->network->variables + species->first;
    struct base_text *text = &writer->text;
    bool constant = species->max_level == 1 && parts->target <= AB_TRUE;

    base_printf(text, "          <qual:defaultTerm qual:resultLevel=\"%d\"/>\n",
                constant && parts->target == AB_TRUE);
    for (uint32_t k = 0; !constant && k < species->max_level; k++) {
        base_printf(text,
                    "          <qual:functionTerm qual:resultLevel=\"%u\">\n"
                    "            <math xmlns=\"http://www.w3.org/1998/Math/MathML\">",
                    k + 1);
        print_condition(writer, parts[k].target,
                        k + 1 < species->max_level ? parts[k + 1].target : AB_FALSE, species->first,
                        tested);
        base_puts(text, "</math>\n          </qual:functionTerm>\n");
    }
}

/* All ids share one namespace, so a transition's must differ from every species'. */
static void
print_transition_id(struct ab_writer *writer, uint32_t number)
{
    struct base_text *text = &writer->text;
    size_t start = text->length;

    base_printf(text, "tr_%u", number + 1);
    while (text->status == AB_OK && base_names_find(&writer->names, text->data + start,
                                                    text->length - start) != BASE_NO_NAME)
        base_puts(text, "_");
}

static void
print_transitions(struct ab_writer *writer, const ab_wiring *wiring)
{
    const ab_network *network = writer->network;
    struct base_text *text = &writer->text;
    size_t next = 0, count = 0;

    for (uint32_t s = 0; s < network->species_names.count; s++) {
        size_t first = next;
        uint32_t tested = network->species[s].first;
        for (; next < wiring->count && wiring->wires[next].target == network->species[s].first;
             next++)
            if (wiring->wires[next].effect != AB_SIGN_NONE)
                tested = wiring->wires[next].source;
        if (is_input(network, &network->species[s]))
            continue;
        if (count++ == 0)
            base_puts(text, "    <qual:listOfTransitions>\n");
        base_puts(text, "      <qual:transition qual:id=\"");
        print_transition_id(writer, s);
        base_puts(text, "\">\n");
        if (next > first)
            print_inputs(writer, wiring->wires + first, next - first);
        base_printf(text,
                    "        <qual:listOfOutputs>\n"
                    "          <qual:output qual:qualitativeSpecies=\"%s\" "
                    "qual:transitionEffect=\"assignmentLevel\"/>\n"
                    "        </qual:listOfOutputs>\n"
                    "        <qual:listOfFunctionTerms>\n",
                    writer->names.names[s]);
        print_terms(writer, &network->species[s], tested);
        base_puts(text, "        </qual:listOfFunctionTerms>\n      </qual:transition>\n");
    }
    if (count > 0)
        base_puts(text, "    </qual:listOfTransitions>\n");
}

ab_status
ab_write_sbml(struct ab_writer *writer)
{
    const ab_network *network = writer->network;

    BASE_TRY(ab_rewrite_without_idle(writer, AB_WIRING_SPECIES));
    BASE_TRY(ab_writer_begin(writer, &mathml_style, &network->species_names,
                             " sbml_model sbml_compartment "));
    base_puts(&writer->text,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
              "<sbml xmlns=\"http://www.sbml.org/sbml/level3/version1/core\" level=\"3\" "
              "version=\"1\"\n"
              "      xmlns:qual=\"http://www.sbml.org/sbml/level3/version1/qual/version1\" "
              "qual:required=\"true\">\n"
              "  <model id=\"sbml_model\">\n"
              "    <listOfCompartments>\n"
              "      <compartment id=\"sbml_compartment\" constant=\"true\"/>\n"
              "    </listOfCompartments>\n"
              "    <qual:listOfQualitativeSpecies>\n");
    for (uint32_t s = 0; s < network->species_names.count; s++)
        print_species(writer, s);
    base_puts(&writer->text, "    </qual:listOfQualitativeSpecies>\n");
    print_transitions(writer, writer->wiring);
    base_puts(&writer->text, "  </model>\n</sbml>\n");
    return AB_OK;
}
