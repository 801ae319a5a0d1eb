#include "suites.h"

ab_context *ctx;

static void
set_up(void)
{
    ctx = ab_context_new();
}

static void
tear_down(void)
{
    ab_context_free(ctx);
}

void
add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_metadata_tests(tests);
    add_reading_tests(tests);
    add_refusing_tests(tests);
    add_snapshot_tests(tests);
    add_writing_tests(tests);
}
