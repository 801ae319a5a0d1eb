#include "base/file.h"
#include "base/machine.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/parallel.h"
#include "support/main.h"

#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static ab_context *ctx;

static void
open_context(void)
{
    ctx = ab_context_new();
    ck_assert_ptr_nonnull(ctx);
}

static void
close_context(void)
{
    ck_assert_uint_eq(ctx->account->used, 0);
    ab_context_free(ctx);
}

static void
assert_error_has(const char *part)
{
    ck_assert_msg(strstr(ab_context_error(ctx), part) != NULL, "%s", ab_context_error(ctx));
}

START_TEST(blocks_outlive_their_context)
{
    ab_context *own = ab_context_new();
    int *small = BASE_NEW(own, int, 10), *large = BASE_NEW(own, int, 1 << 22);

    ab_context_free(own);
    ck_assert_int_eq(small[9] + large[(1 << 22) - 1], 0);
    ck_assert_uint_eq(((uintptr_t)small | (uintptr_t)large) % 64, 0);
    base_free(small);
    base_free(large);
}
END_TEST

START_TEST(the_memory_limit_counts_live_blocks)
{
    ab_context_set_memory_limit(ctx, 1000);
    char *first = BASE_NEW(ctx, char, 600);
    ck_assert_ptr_nonnull(first);
    ck_assert_ptr_null(BASE_NEW(ctx, char, 600));
    assert_error_has("needs 1.17 KiB");
    base_free(first);
    ck_assert_uint_eq(base_memory_left(ctx), 1000);

    ab_context_set_memory_limit(ctx, UINT64_MAX);
    ck_assert_ptr_null(BASE_NEW(ctx, double, UINT64_MAX / 8 + 2)); /* the product wraps to 8 */
#if SIZE_MAX == UINT32_MAX
    ck_assert_ptr_null(BASE_NEW(ctx, char, (UINT64_C(1) << 32) + 8));
    assert_error_has("needs 4 GiB of memory, but the limit is 2 GiB");
#endif
}
END_TEST

START_TEST(a_failed_growth_keeps_the_array)
{
    int *numbers = NULL;
    size_t capacity = 0;

    for (int i = 0; i < 1000; i++) {
        ck_assert_int_eq(BASE_RESERVE(ctx, numbers, capacity, (size_t)i + 1), AB_OK);
        numbers[i] = i;
    }
    ctx->account->fail_after = 1;
    ck_assert_int_eq(BASE_RESERVE(ctx, numbers, capacity, 100000), AB_ERR_NO_MEMORY);
    for (int i = 0; i < 1000; i++)
        ck_assert_int_eq(numbers[i], i);
    ck_assert(!base_release(base_retain(numbers)));
    ck_assert(base_release(numbers));
    base_free(numbers);
}
END_TEST

START_TEST(names_keep_their_numbers)
{
    struct base_names table = {0};
    char name[16];
    uint32_t number;

    for (uint32_t i = 0; i < 4000; i++) {
        int length = snprintf(name, sizeof name, "g%u", i % 2000);
        ck_assert_int_eq(base_names_add(ctx, &table, name, (size_t)length, &number), AB_OK);
        ck_assert_uint_eq(number, i % 2000);
    }
    ck_assert_uint_eq(base_names_find(&table, "g123", 3), 12);
    ck_assert_uint_eq(base_names_find(&table, "g", 1), BASE_NO_NAME);
    base_names_clear(&table);
}
END_TEST

START_TEST(close_names_are_suggested)
{
    static const char *const names[] = {"NFkBnuc", "NFkB", "FLIP"};
    struct base_names table = {0};
    uint32_t number;

    for (size_t i = 0; i < BASE_LENGTH(names); i++)
        ck_assert_int_eq(base_names_add(ctx, &table, names[i], strlen(names[i]), &number), AB_OK);
    struct base_hint hint = base_names_suggest(ctx, &table, "nfkb", 4);
    ck_assert_str_eq(hint.text, "; did you mean NFkB or NFkBnuc?");
    hint = base_names_suggest(ctx, &table, "caspase", 7);
    ck_assert_str_eq(hint.text, "");
    base_names_clear(&table);
}
END_TEST

START_TEST(text_grows_and_is_cut_between_characters)
{
    struct base_text text = {.ctx = ctx};
    char cut[5];

    base_printf(&text, "%500s|%.1f", "", 0.5);
    ck_assert_str_eq(text.data + 500, "|0.5");
    ctx->account->fail_after = 1;
    base_printf(&text, "%5000s", "");
    base_puts(&text, "lost");
    ck_assert_int_eq(text.status, AB_ERR_NO_MEMORY);
    ck_assert_uint_eq(text.length, 504);
    base_free(text.data);

    base_format(ctx, cut, sizeof cut, "abc%s", "\xCE\xBA");
    ck_assert_str_eq(cut, "abc");
}
END_TEST

START_TEST(warnings_gather_until_cleared)
{
    for (int i = 0; i < 20; i++)
        ck_assert_int_eq(base_warn(ctx, "number %d", i), AB_OK);
    ck_assert_str_eq(ab_context_warning(ctx, 19), "number 19");
    ck_assert_ptr_null(ab_context_warning(ctx, 20));
    ab_context_clear_warnings(ctx);
    ck_assert_uint_eq(ab_context_warning_count(ctx), 0);
    base_free(ctx->warnings);
    ctx->warnings = NULL;
}
END_TEST

START_TEST(a_rewritten_file_keeps_its_mode_and_links)
{
    char folder[] = "/tmp/base-XXXXXX";
    struct base_text text = {.ctx = ctx};
    struct stat info;

    ck_assert(mkdtemp(folder) != NULL && chdir(folder) == 0);
    ck_assert_int_eq(base_write_file(ctx, "file", "old", 3), AB_OK);
    ck_assert(chmod("file", 0600) == 0 && symlink("file", "link") == 0);
    ck_assert_int_eq(base_write_file(ctx, "link", "newer", 5), AB_OK);
    ck_assert_int_eq(base_read_file(ctx, "file", 5, &text), AB_OK);
    ck_assert_str_eq(text.data, "newer");
    ck_assert(stat("file", &info) == 0 && (info.st_mode & 0777) == 0600);

    ck_assert(freopen("file", "a", stderr) != NULL);
    ck_assert_int_eq(base_write_file(ctx, "/dev/stderr", "!", 1), AB_OK);
    ck_assert(stat("file", &info) == 0 && info.st_size == 6);

    ck_assert_int_eq(base_read_file(ctx, "file", 4, &text), AB_ERR_TOO_LARGE);
    ck_assert_int_eq(base_read_file(ctx, "/dev/zero", 100000, &text), AB_ERR_TOO_LARGE);
    ck_assert_int_eq(base_write_file(ctx, "/dev/full", "x", 1), AB_ERR_IO);
    ck_assert_int_eq(base_write_file(ctx, "absent/file", "x", 1), AB_ERR_IO);
    assert_error_has("cannot write absent/file");
    base_free(text.data);
    /* Fails if a temporary file was left. */
    ck_assert(unlink("link") == 0 && unlink("file") == 0 && chdir("/") == 0 && rmdir(folder) == 0);
}
END_TEST

enum {
    ITEMS = 1000
};

static ab_status
visit(ab_context *own, void *job, size_t item, unsigned worker)
{
    (void)worker;
    ((int *)job)[item]++;
    return item == ITEMS ? base_fail(own, AB_ERR_NUMERIC, "item %zu", item) : base_poll(own, 1);
}

START_TEST(workers_do_each_item_once_and_report_a_failure)
{
    int visits[2 * ITEMS] = {0};

    ck_assert_int_eq(base_parallel(ctx, _i, ITEMS, visit, visits), AB_OK);
    for (int i = 0; i < 2 * ITEMS; i++)
        ck_assert_int_eq(visits[i], i < ITEMS);
    ck_assert_int_eq(base_parallel(ctx, _i, BASE_LENGTH(visits), visit, visits), AB_ERR_NUMERIC);
    ck_assert_str_eq(ab_context_error(ctx), "item 1000");
}
END_TEST

/* The calling thread leaves its item early, and must still be able to stop the others. */
static ab_status
spin(ab_context *own, void *job, size_t item, unsigned worker)
{
    _Atomic bool *spinning = job;

    (void)item;
    while (worker == 0 && own->team != NULL && !*spinning)
        ;
    if (worker == 0 && own->team != NULL)
        return AB_OK;
    for (*spinning = true;;)
        BASE_TRY(base_poll(own, 0));
}

static int
cancel_on_own_thread(void *user, const char *stage, double fraction)
{
    (void)stage;
    (void)fraction;
    ck_assert(pthread_equal(*(pthread_t *)user, pthread_self()));
    return 1;
}

START_TEST(endless_work_can_be_stopped)
{
    pthread_t self = pthread_self();
    _Atomic bool spinning = false;

    ab_context_set_progress(ctx, cancel_on_own_thread, &self);
    ck_assert_int_eq(base_parallel(ctx, _i, 8, spin, &spinning), AB_ERR_CANCELLED);
    ab_context_set_progress(ctx, NULL, NULL);
    ab_context_set_time_limit(ctx, 0.01);
    spinning = false;
    base_stage(ctx, "spinning", 0);
    ck_assert_int_eq(base_parallel(ctx, _i, 8, spin, &spinning), AB_ERR_TIME_LIMIT);
    assert_error_has("while spinning");
}
END_TEST

/* Writes a file below the working folder, and the folders that it needs. */
static void
plant(const char *path, const char *text)
{
    char folder[256];

    for (const char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
    }
    ck_assert_int_eq(base_write_file(ctx, path, text, strlen(text)), AB_OK);
}

static int
remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info, (void)kind, (void)place;
    return remove(path);
}

START_TEST(cpu_quotas_of_both_versions_count)
{
    char root[] = "/tmp/groups-XXXXXX";

    ck_assert(mkdtemp(root) != NULL && chdir(root) == 0);
    ck_assert_uint_eq(base_machine_cpu_quota(root), UINT64_MAX);
    plant("proc/self/cgroup", "5:cpuacct,cpu:/queue/job\n4:cpuset:/other\n0::/unit\n");
    plant("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1\n");
    plant("sys/fs/cgroup/cpu/queue/job/cpu.cfs_quota_us", "-1\n");
    plant("sys/fs/cgroup/cpu/queue/job/cpu.cfs_period_us", "100000\n");
    plant("sys/fs/cgroup/unit/cpu.max", "max 100000\n");
    ck_assert_uint_eq(base_machine_cpu_quota(root), UINT64_MAX);
    plant("sys/fs/cgroup/cpu/queue/job/cpu.cfs_quota_us", "750000\n");
    ck_assert_uint_eq(base_machine_cpu_quota(root), 8);
    plant("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000\n");
    plant("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
    ck_assert_uint_eq(base_machine_cpu_quota(root), 3);
    plant("sys/fs/cgroup/unit/cpu.max", "50000 100000\n");
    ck_assert_uint_eq(base_machine_cpu_quota(root), 1);
    ck_assert(chdir("/") == 0 && nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_context, close_context);
    tcase_add_test(tests, blocks_outlive_their_context);
    tcase_add_test(tests, the_memory_limit_counts_live_blocks);
    tcase_add_test(tests, a_failed_growth_keeps_the_array);
    tcase_add_test(tests, cpu_quotas_of_both_versions_count);
    tcase_add_test(tests, names_keep_their_numbers);
    tcase_add_test(tests, close_names_are_suggested);
    tcase_add_test(tests, text_grows_and_is_cut_between_characters);
    tcase_add_test(tests, warnings_gather_until_cleared);
    tcase_add_test(tests, a_rewritten_file_keeps_its_mode_and_links);
    tcase_add_loop_test(tests, workers_do_each_item_once_and_report_a_failure, 1, 5);
    tcase_add_loop_test(tests, endless_work_can_be_stopped, 1, 4);
}
