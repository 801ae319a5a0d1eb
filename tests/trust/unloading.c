/* A host that links neither library loads each, computes on threads, and unloads it again. */
#include "support/files.h"
#include "support/main.h"

#include <asyncbool/asyncbool.h>
#include <dlfcn.h>
#include <noisystate/noisystate.h>
#include <stdlib.h>

static void *library;

static void *
find(const char *name)
{
    void *function = dlsym(library, name);

    ck_assert_msg(function != NULL, "%s is missing", name);
    return function;
}

#define CALL(name) ((__typeof__(&name))find(#name)) /* NOLINT(bugprone-macro-parentheses) */

static void
use_asyncbool(void)
{
    ab_context *ctx = CALL(ab_context_new)();
    ab_network *network;
    ab_options *options;
    ab_analysis *analysis;

    CALL(ab_context_set_threads)(ctx, 3);
    ck_assert(!CALL(ab_network_load)(ctx, getenv("ZGINML"), AB_FORMAT_AUTO, &network));
    CALL(ab_network_free)(network);
    ck_assert(!CALL(ab_network_load)(ctx, source_path("examples/apoptosis.bnet").text,
                                     AB_FORMAT_AUTO, &network));
    ck_assert(!CALL(ab_options_new)(ctx, &options));
    CALL(ab_options_set_engine)(options, AB_ENGINE_SAMPLING);
    ck_assert(!CALL(ab_analyze)(ctx, network, options, &analysis));
    ck_assert_double_eq(CALL(ab_analysis_figure)(analysis, AB_FIGURE_ATTRACTORS), 3);
    CALL(ab_analysis_free)(analysis);
    CALL(ab_options_free)(options);
    CALL(ab_network_free)(network);
    CALL(ab_context_free)(ctx);
}

static void
use_noisystate(void)
{
    ns_context *ctx = CALL(ns_context_new)();
    ns_structure *structure;
    ns_data *data;
    ns_result *result;

    CALL(ns_context_set_threads)(ctx, 3);
    ck_assert(
        !CALL(ns_structure_load)(ctx, source_path("examples/noisy/wiring.tsv").text, &structure));
    ck_assert(!CALL(ns_data_load)(ctx, source_path("examples/noisy/expression.csv").text, structure,
                                  &data));
    ck_assert(!CALL(ns_infer)(ctx, structure, data, NULL, &result));
    ck_assert(CALL(ns_result_uses_structure)(result));
    CALL(ns_result_free)(result);
    CALL(ns_data_free)(data);
    CALL(ns_structure_free)(structure);
    CALL(ns_context_free)(ctx);
}

START_TEST(a_library_unloads_and_loads_again)
{
    const char *path = getenv(_i == 0 ? "LIBASYNCBOOL" : "LIBNOISYSTATE");

    for (int round = 0; round < 3; round++) {
        library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        ck_assert_msg(library != NULL, "%s", dlerror());
        (_i == 0 ? use_asyncbool : use_noisystate)();
        ck_assert_msg(dlsym(library, "dgemm_") == NULL, "%s links a BLAS", path);
        ck_assert_int_eq(dlclose(library), 0);
        ck_assert_msg(dlopen(path, RTLD_NOW | RTLD_NOLOAD) == NULL, "%s stayed loaded", path);
    }
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_library_unloads_and_loads_again, 0, 2);
}
