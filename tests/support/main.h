/* What every test program shares. */
#ifndef TESTS_SUPPORT_MAIN_H
#define TESTS_SUPPORT_MAIN_H

#include <check.h>

/* Each program defines this. */
void add_tests(TCase *tests);

/* For a test that returns early. scripts/tally.py shows the reason, and counts no pass. */
void report_skip(const char *reason);

#endif
