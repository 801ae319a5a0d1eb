#include "support/files.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

__attribute__((format(printf, 2, 0))) static struct test_path
join(const char *folder, const char *format, va_list args)
{
    const char *root = getenv("SOURCE_DIR");
    struct test_path path;
    size_t used =
        (size_t)snprintf(path.text, sizeof path.text, "%s/%s", root != NULL ? root : ".", folder);

    if (used < sizeof path.text)
        vsnprintf(path.text + used, sizeof path.text - used, format, args);
    return path;
}

struct test_path
source_path(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    struct test_path path = join("", format, args);
    va_end(args);
    return path;
}

struct test_path
shared_path(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    struct test_path path = join("../shared/", format, args);
    va_end(args);
    return path;
}

bool
shared_present(void)
{
    if (access(shared_path("models").text, F_OK) == 0)
        return true;
    /* scripts/tally.py counts these lines. */
    puts("SKIPPED: ../shared is absent");
    fflush(stdout);
    return false;
}

void
limit_file_size(unsigned long bytes)
{
    struct rlimit limit;

    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = bytes > 0 ? bytes : limit.rlim_max;
    setrlimit(RLIMIT_FSIZE, &limit);
}
