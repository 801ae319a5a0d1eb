/*
 * A clock for a copy of the command, which moves by a millisecond each time it is read. The library
 * reads it once a poll, so a time limit passes at the same poll on any machine, under any load.
 * With INTERRUPT_AT=N in the environment, Ctrl-C comes at the N-th reading.
 */
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int
clock_gettime(clockid_t clock, struct timespec *now) /* NOLINT(readability-inconsistent-*) */
{
    static _Atomic long readings;

    if (clock != CLOCK_MONOTONIC)
        return (int)syscall(SYS_clock_gettime, clock, now);

    const char *interrupt = getenv("INTERRUPT_AT");
    long reading = ++readings;

    if (interrupt != NULL && strtol(interrupt, NULL, 10) == reading)
        raise(SIGINT);
    *now = (struct timespec){.tv_sec = reading / 1000, .tv_nsec = reading % 1000 * 1000000};
    return 0;
}
