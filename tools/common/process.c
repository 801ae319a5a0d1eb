#include "common/process.h"

#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 24
};

static const double quiet_seconds = 0.3; /* a quick job shows no bar */

static volatile sig_atomic_t caught;
static bool cancelled, bar_wanted, bar_shown;
static struct timespec started;

static void
catch_signal(int number)
{
    caught = number;
}

static void
draw_bar(const char *stage, double fraction)
{
    struct timespec now;
    struct winsize window = {0};
    char bar[BAR_WIDTH + 1] = "", line[160];

    clock_gettime(CLOCK_MONOTONIC, &now);
    double seconds =
        (double)(now.tv_sec - started.tv_sec) + 1e-9 * (double)(now.tv_nsec - started.tv_nsec);
    if (seconds < quiet_seconds)
        return;
    if (fraction >= 0) {
        memset(bar, '#', (size_t)(fraction * BAR_WIDTH));
        snprintf(line, sizeof line, "[%-*s] %3d%% %4.0f s  %s", BAR_WIDTH, bar,
                 (int)(100 * fraction), seconds, stage);
    } else {
        snprintf(line, sizeof line, "%4.0f s  %s", seconds, stage);
    }
    /* A line that wrapped could not be redrawn. */
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col > 0 ? window.ws_col - 1 : 79, line);
    bar_shown = true;
}

static int
report_progress(void *user, const char *stage, double fraction)
{
    (void)user;
    cancelled = caught != 0;
    if (bar_wanted && !cancelled)
        draw_bar(stage, fraction);
    return cancelled;
}

void
cli_watch(cli_context *ctx, bool show_progress)
{
    static const int stops[] = {SIGINT, SIGTERM};
    /* The handler serves once, so that a second Ctrl-C ends the process at once. */
    struct sigaction action = {.sa_handler = catch_signal, .sa_flags = SA_RESETHAND}, inherited;
    const char *terminal = getenv("TERM");

    for (size_t i = 0; i < CLI_LENGTH(stops); i++)
        if (sigaction(stops[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(stops[i], &action, NULL);
    /* A failed write then returns an error, and a temporary file is removed. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    /* A threaded BLAS reads these when it is loaded. --threads alone says how many threads run. */
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    setenv("OMP_NUM_THREADS", "1", 1);

    bar_wanted = show_progress && isatty(STDERR_FILENO) &&
                 (terminal == NULL || strcmp(terminal, "dumb") != 0);
    clock_gettime(CLOCK_MONOTONIC, &started);
    CLI_PUBLIC(context_set_progress)(ctx, report_progress, NULL);
}

void
cli_clear_progress(void)
{
    if (bar_shown)
        fputs("\r\033[K", stderr);
    bar_shown = false;
}

bool
cli_interrupted(void)
{
    return caught != 0;
}

void
cli_honour_interrupt(void)
{
    if (caught == 0)
        return;
    cli_clear_progress();
    warnx("interrupted");
    raise(caught);
}

static void
fail_to_write(void)
{
    cli_honour_interrupt();
    if (errno != EPIPE) /* `| head` needs no remark */
        warn("cannot write the output");
    _exit(EXIT_FAILURE);
}

void
cli_write(const char *bytes, size_t length)
{
    cli_clear_progress();
    if (!cancelled)
        cli_honour_interrupt();
    if (length > 0 && (fwrite(bytes, 1, length, stdout) != length || fflush(stdout) != 0))
        fail_to_write();
}

void
cli_close_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout) || (fclose(stdout) != 0 && errno != EBADF))
        fail_to_write();
}

void *
cli_need(void *block)
{
    if (block != NULL)
        return block;
    cli_clear_progress();
    warnx("out of memory");
    _exit(EXIT_FAILURE);
}
