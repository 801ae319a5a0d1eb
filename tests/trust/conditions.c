/* Every scenario gives the result of an undisturbed run, or else the error that fits. */
#include "trust.h"

#include "base/memory.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#if ADDRESS_SANITIZER
#include <sanitizer/lsan_interface.h>
#endif

enum {
    THREADS = 3,
    SMALL_STACK = 256 << 10
};

/* A context, and what it last gave. */
struct runner {
    base_context *ctx;
    struct trial trial;
    base_status status;
};

static const struct scenario *scenario;
static struct given *given;
static struct runner own;
static struct record expected;

static void
open_runner(struct runner *runner, unsigned threads)
{
    base_context *ctx = BASE_PUBLIC(context_new)();

    *runner = (struct runner){ctx, {ctx, given, "/tmp/trust-XXXXXX", {0}}, BASE_OK};
    ck_assert(runner->ctx != NULL && mkdtemp(runner->trial.folder) != NULL);
    BASE_PUBLIC(context_set_threads)(runner->ctx, threads);
    runner->ctx->progress_interval = 0;
}

static void
close_runner(struct runner *runner)
{
    DIR *folder = opendir(runner->trial.folder);

    for (struct dirent *entry; folder != NULL && (entry = readdir(folder)) != NULL;)
        unlinkat(dirfd(folder), entry->d_name, 0);
    ck_assert(folder != NULL && closedir(folder) == 0 && rmdir(runner->trial.folder) == 0);
    BASE_PUBLIC(context_free)(runner->ctx);
}

static void *
run(void *argument)
{
    struct runner *runner = argument;
    base_context *ctx = runner->ctx;

    runner->trial.noted = (struct record){0};
    ctx->error[0] = '\0';
    runner->status = scenario->run(ctx, &runner->trial);
    end_answer(&runner->trial, "", false);
    return NULL;
}

static bool
is_as_expected(const struct runner *runner)
{
    return runner->trial.noted.digest == expected.digest;
}

static void
check_undisturbed(const struct runner *runner)
{
    ck_assert_msg(runner->status == BASE_OK, "%s: %s", scenario->name, runner->ctx->error);
    ck_assert_msg(is_as_expected(runner), "%s gave another result", scenario->name);
}

static void
begin(int index)
{
    base_context *maker = BASE_PUBLIC(context_new)();

    scenario = &scenarios[index];
    given = given_new(maker);
    BASE_PUBLIC(context_free)(maker);
    open_runner(&own, 1);
    run(&own);
    expected = own.trial.noted;
    check_undisturbed(&own);
    ck_assert_msg(expected.digest != 0, "%s noted no result", scenario->name);
    BASE_PUBLIC(context_set_threads)(own.ctx, scenario->traits & LARGE ? THREADS : 1);
}

/* Whatever the context went through, it still works. */
static void
end(void)
{
    run(&own);
    check_undisturbed(&own);
    close_runner(&own);
    given_free(given);
}

static int
lowest_free_descriptor(void)
{
    int file = open("/dev/null", O_RDONLY);

    close(file);
    return file;
}

/* The list of warnings stays, even when it is empty. */
static size_t
blocks_held(void)
{
    return own.ctx->account->owners - (own.ctx->warnings != NULL);
}

/* Runs into a trap that the caller has set. Returns the status. */
static base_status
run_into(base_status failure, int64_t turn)
{
    int descriptor = lowest_free_descriptor();
    size_t held = blocks_held();
    const char *fault = NULL;

    run(&own);
    if (own.status != BASE_OK && own.status != failure)
        fault = "the wrong status";
    else if (own.status != BASE_OK && own.ctx->error[0] == '\0')
        fault = "no message";
    else if (blocks_held() != held)
        fault = "a leak";
    else if (lowest_free_descriptor() != descriptor)
        fault = "a file left open";
    else if (own.status == BASE_OK && !is_as_expected(&own))
        fault = scenario->traits & FLEXIBLE ? disagreement(&own.trial.noted, &expected)
                                            : "another result";
    if (fault != NULL) {
        malloc_countdown = 0;
        ck_abort_msg("%s, turn %lld: %s; status %d, \"%s\"", scenario->name, (long long)turn, fault,
                     own.status, own.ctx->error);
    }
    return own.status;
}

/* Returns how many allocations there were to fail. */
static int64_t
fail_each(_Atomic int64_t *countdown)
{
    int64_t turn = 0;

    do {
        *countdown = ++turn;
        run_into(BASE_STATUS(ERR_NO_MEMORY), turn);
    } while (atomic_exchange(countdown, 0) <= 0);
    return turn - 1;
}

START_TEST(any_allocation_may_fail)
{
    begin(_i);
    ck_assert_int_gt(fail_each(&own.ctx->account->fail_after), 0);
    end();
}
END_TEST

/* Under AddressSanitizer, our own blocks do not come from malloc(), so only the others remain. */
START_TEST(any_allocation_of_another_library_may_fail)
{
    if (!malloc_can_fail()) {
        report_skip("malloc() cannot be replaced here");
        return;
    }
    begin(_i);
    BASE_PUBLIC(context_set_threads)(own.ctx, 1); /* sanitizers allocate for a new thread */
#if ADDRESS_SANITIZER
    if (scenario->traits & UNZIPS)
        __lsan_disable();
#endif
    fail_each(&malloc_countdown);
#if ADDRESS_SANITIZER
    if (scenario->traits & UNZIPS)
        __lsan_enable();
#endif
    end();
}
END_TEST

START_TEST(any_memory_limit_is_kept)
{
    uint64_t limit = 256;

    begin(_i);
    do {
        limit += limit / 3;
        BASE_PUBLIC(context_set_memory_limit)(own.ctx, limit);
    } while (run_into(BASE_STATUS(ERR_NO_MEMORY), (int64_t)limit) != BASE_OK ||
             !is_as_expected(&own));
    BASE_PUBLIC(context_set_memory_limit)(own.ctx, 0);
    end();
}
END_TEST

static int
cancel_at_zero(void *polls, const char *stage, double fraction)
{
    if (stage[0] == '\0' || !(fraction <= 1))
        ck_abort_msg("%s reports \"%s\" at %g", scenario->name, stage, fraction);
    return --*(int64_t *)polls == 0;
}

static int
run_out_of_time_at_zero(void *polls, const char *stage, double fraction)
{
    if (cancel_at_zero(polls, stage, fraction))
        BASE_PUBLIC(context_set_time_limit)(own.ctx, 1e-300);
    return 0;
}

static void
stop_at_each_poll(base_progress_fn stop, base_status failure)
{
    int64_t polls = 0;

    for (int64_t turn = 1; polls <= 0; turn += scenario->traits & LARGE ? 1 + turn / 4 : 1) {
        polls = turn;
        BASE_PUBLIC(context_set_progress)(own.ctx, stop, &polls);
        if (run_into(failure, turn) == BASE_OK && polls <= 0 && stop == cancel_at_zero)
            ck_abort_msg("%s ignored a cancellation at poll %d", scenario->name, (int)turn);
        BASE_PUBLIC(context_set_time_limit)(own.ctx, 0);
    }
    BASE_PUBLIC(context_set_progress)(own.ctx, NULL, NULL);
}

START_TEST(any_poll_may_cancel)
{
    begin(_i);
    stop_at_each_poll(cancel_at_zero, BASE_STATUS(ERR_CANCELLED));
    end();
}
END_TEST

START_TEST(any_poll_may_meet_the_time_limit)
{
    begin(_i);
    stop_at_each_poll(run_out_of_time_at_zero, BASE_STATUS(ERR_TIME_LIMIT));
    end();
}
END_TEST

/* The handles are fresh, so that whatever they compute on first use is contended too. */
START_TEST(threads_share_handles_on_small_stacks)
{
    struct runner runners[THREADS];
    pthread_t threads[THREADS];
    pthread_attr_t small;

    begin(_i);
    base_context *maker = BASE_PUBLIC(context_new)();
    given_free(given);
    own.trial.given = given = given_new(maker);
    BASE_PUBLIC(context_free)(maker);
    /* As the default, it holds for the library's own threads too. */
    ck_assert(pthread_attr_init(&small) == 0 &&
              pthread_attr_setstacksize(&small, SMALL_STACK) == 0 &&
              pthread_setattr_default_np(&small) == 0);
    for (unsigned i = 0; i < THREADS; i++) {
        open_runner(&runners[i], 1 + 2 * i);
        BASE_PUBLIC(context_set_vector_bits)(runners[i].ctx, 128U << i);
    }
    for (unsigned i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run, &runners[i]), 0);
    for (unsigned i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (unsigned i = 0; i < THREADS; i++) {
        check_undisturbed(&runners[i]);
        close_runner(&runners[i]);
    }
    pthread_attr_destroy(&small);
    end();
}
END_TEST

START_TEST(a_forked_child_computes_on)
{
    int status;

    begin(_i);
    run(&own);
    pid_t child = fork();
    if (child == 0) {
        run(&own);
        _exit(own.status != BASE_OK || !is_as_expected(&own));
    }
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(status == 0, "%s failed in the child", scenario->name);
    end();
}
END_TEST

/* Turkish has a decimal comma, letters above ASCII, and another capital for i. */
START_TEST(the_locale_changes_nothing)
{
    char half[8];

    if (getenv("LOCPATH") == NULL) {
        report_skip("the build found no localedef, or no sources of locales");
        return;
    }
    begin(_i);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "turkish-test"));
    end();
    snprintf(half, sizeof half, "%.1f", 0.5);
    ck_assert_str_eq(half, "0,5");
}
END_TEST

void
add_condition_tests(TCase *tests)
{
    tcase_add_loop_test(tests, threads_share_handles_on_small_stacks, 0, (int)scenario_count);
    for (int i = 0; i < (int)scenario_count; i++) {
        if (scenarios[i].traits & DEEP)
            continue;
        tcase_add_loop_test(tests, any_poll_may_cancel, i, i + 1);
        if (THREAD_SANITIZER)
            continue;
        tcase_add_loop_test(tests, any_poll_may_meet_the_time_limit, i, i + 1);
        tcase_add_loop_test(tests, any_allocation_may_fail, i, i + 1);
        tcase_add_loop_test(tests, any_allocation_of_another_library_may_fail, i, i + 1);
        tcase_add_loop_test(tests, any_memory_limit_is_kept, i, i + 1);
        tcase_add_loop_test(tests, a_forked_child_computes_on, i, i + 1);
        tcase_add_loop_test(tests, the_locale_changes_nothing, i, i + 1);
    }
}
