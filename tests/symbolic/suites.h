/* The parts of the symbolic engine's test program. */
#ifndef TESTS_SYMBOLIC_SUITES_H
#define TESTS_SYMBOLIC_SUITES_H

#include "support/main.h"

void add_diagram_tests(TCase *tests);
void add_limit_tests(TCase *tests);
void add_oracle_tests(TCase *tests);
void add_succession_tests(TCase *tests);
void add_trap_tests(TCase *tests);

#endif
