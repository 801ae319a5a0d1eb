/* Full disks, closed pipes and oversized input, in a host that has set up nothing for them. */
#include "trust.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static base_context *ctx;
static struct given *given;
static char folder[] = "/tmp/trust-XXXXXX";

static void
begin(void)
{
    ctx = BASE_PUBLIC(context_new)();
    given = given_new(ctx);
    ck_assert(mkdtemp(folder) != NULL && chdir(folder) == 0);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
}

static void
end(void)
{
    ck_assert_msg(chdir("/") == 0 && rmdir(folder) == 0, "a file was left in %s", folder);
    given_free(given);
    BASE_PUBLIC(context_free)(ctx);
}

static void
check_io_error(base_status status, const char *words)
{
    ck_assert_int_eq(status, BASE_STATUS(ERR_IO));
    ck_assert_msg(strstr(ctx->error, words) != NULL, "%s", ctx->error);
}

START_TEST(a_full_device_or_closed_pipe_is_an_error)
{
    int ends[2];
    sigset_t blocked;

    begin();
    check_io_error(write_file(ctx, given, (size_t)_i, "/dev/full"), "No space left");
    ck_assert(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0);
    check_io_error(write_file(ctx, given, (size_t)_i, "/dev/stdout"), "Broken pipe");
    ck_assert(sigprocmask(SIG_BLOCK, NULL, &blocked) == 0 && !sigismember(&blocked, SIGPIPE));
    end();
}
END_TEST

static base_status
write_to_small_disk(size_t way)
{
    limit_file_size(20);
    base_status status = write_file(ctx, given, way, "file");
    limit_file_size(0);
    return status;
}

START_TEST(a_disk_that_fills_leaves_no_half_written_file)
{
    struct stat info;

    begin();
    check_io_error(write_to_small_disk((size_t)_i), "File too large");
    ck_assert_int_ne(access("file", F_OK), 0);

    int file = creat("file", 0600);
    ck_assert(write(file, "old", 3) == 3 && close(file) == 0);
    check_io_error(write_to_small_disk((size_t)_i), "File too large");
    ck_assert(stat("file", &info) == 0 && info.st_size == 3 && unlink("file") == 0);
    end();
}
END_TEST

static int
count_reads(void *polls, const char *stage, double fraction)
{
    (void)fraction;
    *(int *)polls += strcmp(stage, "reading") == 0;
    return 0;
}

/* Sanitizers and emulators reserve more addresses than the limit allows. */
static void
limit_addresses(void)
{
    struct rlimit limit = {256 << 20, 256 << 20};
    bool plain = ADDRESS_SANITIZER + THREAD_SANITIZER == 0;

    if (plain)
        ck_assert(setrlimit(RLIMIT_AS, &limit) == 0 && getrlimit(RLIMIT_AS, &limit) == 0);
    bool limited = plain && limit.rlim_cur == 256 << 20;
    BASE_PUBLIC(context_set_memory_limit)(ctx, limited ? 0 : 64 << 20);
    ck_assert_uint_le(BASE_PUBLIC(context_memory_limit)(ctx), 256 << 20);
}

START_TEST(oversized_input_is_refused)
{
    int polls = 0;

    begin();
    int file = creat("sparse", 0600);
    ck_assert(ftruncate(file, (off_t)8 << 30) == 0 && close(file) == 0);
    limit_addresses();
    ctx->progress_interval = 0;
    BASE_PUBLIC(context_set_progress)(ctx, count_reads, &polls);
    ck_assert_int_ne(read_file(ctx, given, (size_t)_i, "sparse"), BASE_OK);
    ck_assert_msg(strstr(ctx->error, "sparse") != NULL, "%s", ctx->error);
    ck_assert_msg(polls == 0, "it was read before it was refused");

    ck_assert_int_ne(read_file(ctx, given, (size_t)_i, "/dev/zero"), BASE_OK);
    ck_assert_int_eq(unlink("sparse"), 0);
    end();
}
END_TEST

START_TEST(a_context_without_memory_is_null)
{
    bool failed = malloc_can_fail();

    for (int64_t turn = 1; failed; turn++) {
        malloc_countdown = turn;
        ctx = BASE_PUBLIC(context_new)();
        failed = atomic_exchange(&malloc_countdown, 0) <= 0;
        ck_assert(ctx == NULL ? failed : turn > 1 && ctx->threads > 0);
        BASE_PUBLIC(context_free)(ctx);
    }
}
END_TEST

void
add_system_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_full_device_or_closed_pipe_is_an_error, 0, (int)writer_count);
    tcase_add_loop_test(tests, a_disk_that_fills_leaves_no_half_written_file, 0, (int)writer_count);
    tcase_add_loop_test(tests, oversized_input_is_refused, 0, (int)reader_count);
    tcase_add_test(tests, a_context_without_memory_is_null);
}
