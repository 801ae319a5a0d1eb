#ifndef TESTS_FORMATS_SUITES_H
#define TESTS_FORMATS_SUITES_H

#include "support/main.h"
#include "support/states.h"

#include <string.h>

/* Pieces of SBML-qual, under an unusual prefix. */
#define SBML(species, transitions)                                                                 \
    "<sbml xmlns:q='http://www.sbml.org/sbml/level3/version1/qual/version1'>\n<model>\n"           \
    "<q:listOfQualitativeSpecies>" species "</q:listOfQualitativeSpecies>\n"                       \
    "<q:listOfTransitions>" transitions "</q:listOfTransitions></model></sbml>"
#define SPECIES(id, more) "<q:qualitativeSpecies q:id='" id "' " more "/>"
#define TRANSITION(id, inputs, terms)                                                              \
    "<q:transition><q:listOfInputs>" inputs "</q:listOfInputs><q:listOfOutputs>"                   \
    "<q:output q:qualitativeSpecies='" id "'/></q:listOfOutputs><q:listOfFunctionTerms>" terms     \
    "</q:listOfFunctionTerms></q:transition>\n"
#define TERM(level, math)                                                                          \
    "<q:functionTerm q:resultLevel='" #level "'><math>" math "</math></q:functionTerm>"
#define DEFAULT(level) "<q:defaultTerm q:resultLevel='" #level "'/>"
#define APPLY(function, operands) "<apply><" #function "/>" operands "</apply>"
#define CI(name) "<ci> " #name " </ci>"
#define CN(number) "<cn type='integer'>" #number "</cn>"

#define GINML(order, body)                                                                         \
    "<!DOCTYPE gxl SYSTEM 'GINML_2_2.dtd'>\n<gxl><graph class='regulatory' nodeorder='" order      \
    "'>\n" body "</graph></gxl>"

extern ab_context *ctx;

/* Each is a model, and the same network in plain .bnet. */
extern const char *const samples[][2];
extern const size_t sample_count;

/* Writes a network and reads that. */
ab_network *round_trip(const ab_network *network, ab_format format);

void add_metadata_tests(TCase *tests);
void add_reading_tests(TCase *tests);
void add_refusing_tests(TCase *tests);
void add_snapshot_tests(TCase *tests);
void add_writing_tests(TCase *tests);

#endif
