/* What a file says beside its rules. */
#include "suites.h"

#include "base/memory.h"
#include "base/text.h"
#include "support/files.h"

#include <math.h>

#define NOTE(words) "<notes><h:p>" words "</h:p></notes>"

/* clang-format off */
static const char annotated[] =
    "<?xml version='1.0' encoding='ISO-8859-1'?>\n"
    "<sbml xmlns:q='http://www.sbml.org/sbml/level3/version1/qual/version1' q:required='true' "
    "xmlns:h='http://www.w3.org/1999/xhtml' xmlns:l='urn:layout' l:required='false'>"
    "<model id='pond' name='A &quot;pond&quot;'>" NOTE("caf\xE9 <h:br/><![CDATA[a<b]]>")
    "<listOfCompartments><compartment id='air'/><compartment id='water'/></listOfCompartments>"
    "<l:listOfLayouts><l:layout><l:listOfAdditionalGraphicalObjects>"
    "<l:generalGlyph l:reference='frog'><l:boundingBox><l:position l:x='12.5' l:y='-3'/>"
    "</l:boundingBox></l:generalGlyph></l:listOfAdditionalGraphicalObjects></l:layout></l:listOfLayouts>"
    "<q:listOfQualitativeSpecies>" SPECIES("rain", "q:initialLevel='1'") SPECIES("reed", "")
    "<q:qualitativeSpecies q:id='frog' metaid='m1' q:compartment='water'>"
    "<annotation><x:is xmlns:x='urn:x' x:resource='urn:frog&amp;1'/></annotation></q:qualitativeSpecies>"
    "</q:listOfQualitativeSpecies><q:listOfTransitions>"
    "<q:transition q:id='tr_1'>" NOTE("of the transition") "<q:listOfInputs>"
    "<q:input q:qualitativeSpecies='reed' q:sign='negative'>" NOTE("without effect") "</q:input>"
    "<q:input q:id='in' q:qualitativeSpecies='rain'>" NOTE("of the input") "</q:input>"
    "</q:listOfInputs><q:listOfOutputs><q:output q:qualitativeSpecies='frog' metaid='m2'/>"
    "</q:listOfOutputs><q:listOfFunctionTerms>" DEFAULT(0) TERM(1, CI(rain))
    "</q:listOfFunctionTerms></q:transition></q:listOfTransitions></model></sbml>";

static const char drawn[] =
    "<gxl xmlns:xlink='urn:xlink'><graph id='pond' nodeorder='rain frog'>"
    "<node id='frog'><value val='1'><exp str='rain'/></value>"
    "<annotation><linklist><link xlink:href='urn:frog'/></linklist><comment>a &lt; b</comment></annotation>"
    "<nodevisualsetting><ellipse x='12.5' y='-3'/></nodevisualsetting></node>"
    "<node id='rain' input='true'><nodevisualsetting x='7' y='8'/></node>"
    "<edge id='e' from='rain' to='frog'><annotation><comment>wet</comment></annotation></edge>"
    "</graph></gxl>";
/* clang-format on */

/* Each of `parts` must follow the one before it in the network's SBML. */
static void
check_sbml_has(const ab_network *network, const char *const *parts, size_t count)
{
    ab_bytes *bytes;

    CHECK_OK(ctx, ab_network_write(ctx, network, AB_FORMAT_SBML, &bytes));
    const char *rest = ab_bytes_data(bytes);
    for (size_t i = 0; i < count; i++) {
        rest = strstr(rest, parts[i]);
        ck_assert_msg(rest != NULL, "%s is missing", parts[i]);
    }
    ab_bytes_free(bytes);
}

static void
check_annotated(const ab_network *network)
{
    static const char *const parts[] = {
        "qual:required=\"true\" xmlns:q=",
        "xmlns:h=\"http://www.w3.org/1999/xhtml\" xmlns:l=\"urn:layout\" l:required=\"false\">",
        "<model id=\"pond\" name=\"A &#34;pond&#34;\">",
        NOTE("café <h:br/>a&#60;b"),
        "<l:position l:x=\"12.5\" l:y=\"-3\"/>",
        "qual:id=\"frog\" qual:name=\"frog\" qual:compartment=\"water\"",
        "metaid=\"m1\">",
        "<annotation><x:is xmlns:x=\"urn:x\" x:resource=\"urn:frog&#38;1\"/></annotation>",
        "<qual:transition qual:id=\"tr_1\">",
        NOTE("of the transition"),
        "qual:id=\"in\" qual:qualitativeSpecies=\"rain\"",
        NOTE("of the input"),
        "\"reed\" qual:transitionEffect=\"none\" qual:sign=\"negative\">",
        NOTE("without effect"),
        "metaid=\"m2\"/>",
    };

    ab_context_clear_warnings(ctx);
    check_sbml_has(network, parts, BASE_LENGTH(parts));
    ck_assert(!warned_of(ctx, "lost"));
    ck_assert(ab_network_position_x(network, 2) == 12.5 && ab_network_position_y(network, 2) == -3);
    ck_assert(isnan(ab_network_position_x(network, 0)) && isnan(ab_network_position_y(network, 3)));
}

START_TEST(sbml_keeps_it_all_through_fixing_and_snapshots)
{
    static const char *const assignments[] = {"", "rain=0", "frog=1"};
    ab_network *network = network_from(ctx, annotated), *fixed;

    CHECK_OK(ctx, ab_network_fix(ctx, network, assignments[_i], &fixed));
    ab_network_free(network);
    ab_network *stored = round_trip(fixed, AB_FORMAT_SNAPSHOT);
    ab_network *again = round_trip(stored, AB_FORMAT_SBML);
    check_annotated(fixed);
    check_annotated(stored);
    check_annotated(again);
    check_sbml_has(again, (const char *[]){_i == 1 ? "\"tr_1_\"" : "qual:initialLevel=\"1\""}, 1);
    ab_network_free(fixed);
    ab_network_free(stored);
    ab_network_free(again);
}
END_TEST

/* Users keep such files. This one must never be written anew. */
START_TEST(a_stored_snapshot_keeps_it_all)
{
    ab_network *stored;

    CHECK_OK(ctx, ab_network_load(ctx, source_path("tests/formats/annotated.absnap").text,
                                  AB_FORMAT_AUTO, &stored));
    check_annotated(stored);
    ab_network_free(stored);
}
END_TEST

START_TEST(utf16_keeps_it_all)
{
    const char *body = strchr(annotated, '\n');
    struct base_text wide = {.ctx = ctx};
    ab_network *network;

    base_puts(&wide, "\xFF\xFE");
    for (; *body != '\0'; body++)
        base_append(&wide, (const char[]){*body, 0}, 2);
    CHECK_OK(ctx, ab_network_parse(ctx, wide.data, wide.length, AB_FORMAT_SBML, &network));
    ab_network *stored = round_trip(network, AB_FORMAT_SNAPSHOT);
    check_annotated(stored);
    ab_network_free(stored);
    ab_network_free(network);
    base_free(wide.data);
}
END_TEST

START_TEST(ginml_gives_its_comments_and_positions)
{
    static const char *const parts[] = {"name=\"pond\"", "qual:id=\"frog\"",
                                        "<p>urn:frog</p><pre>a &#60; b</pre></body></notes>",
                                        "<qual:input ", "<pre>wet</pre>"};
    static const ab_format formats[] = {AB_FORMAT_SBML, AB_FORMAT_AEON, AB_FORMAT_SNAPSHOT};
    ab_network *network = network_from(ctx, drawn), *copy = round_trip(network, formats[_i]);

    check_sbml_has(network, parts, BASE_LENGTH(parts));
    ck_assert(warned_of(ctx, "not the colours"));
    ck_assert(ab_network_position_x(copy, 0) == 7 && ab_network_position_y(copy, 0) == 8);
    ck_assert(ab_network_position_x(copy, 1) == 12.5 && ab_network_position_y(copy, 1) == -3);
    ab_network_free(network);
    ab_network_free(copy);
}
END_TEST

START_TEST(a_warning_names_what_is_lost)
{
    static const struct {
        const char *text;
        ab_format format;
        const char *words;
    } cases[] = {
        {annotated, AB_FORMAT_BNET, "the model's name, notes, annotations and layout,"},
        {drawn, AB_FORMAT_MABOSS, "the model's name, notes, annotations and layout,"},
        {drawn, AB_FORMAT_AEON, "layout (other than positions)"},
        {"#position:a:1,2\n$a: a", AB_FORMAT_BNET, "the model's layout,"},
        {SBML(SPECIES("x", ""),
              TRANSITION("x", "",
                         "<q:functionTerm "
                         "q:resultLevel='1'><notes/><math><true/></math></q:functionTerm>")),
         AB_FORMAT_SBML, "such as a <functionTerm> of x"},
    };

    for (size_t i = 0; i < BASE_LENGTH(cases); i++) {
        ab_network *network = network_from(ctx, cases[i].text);
        ab_context_clear_warnings(ctx);
        ab_network_free(round_trip(network, cases[i].format));
        ck_assert_msg(warned_of(ctx, cases[i].words), "no warning of %s", cases[i].words);
        ab_network_free(network);
    }
}
END_TEST

void
add_metadata_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sbml_keeps_it_all_through_fixing_and_snapshots, 0, 3);
    tcase_add_test(tests, a_stored_snapshot_keeps_it_all);
    tcase_add_test(tests, utf16_keeps_it_all);
    tcase_add_loop_test(tests, ginml_gives_its_comments_and_positions, 0, 3);
    tcase_add_test(tests, a_warning_names_what_is_lost);
}
