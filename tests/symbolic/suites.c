#include "symbolic/suites.h"

void
add_tests(TCase *tests)
{
    add_diagram_tests(tests);
    add_oracle_tests(tests);
    add_limit_tests(tests);
    add_trap_tests(tests);
    add_succession_tests(tests);
}
