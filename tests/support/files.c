#include "support/files.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

struct test_path
source_path(const char *format, ...)
{
    const char *root = getenv("SOURCE_DIR");
    struct test_path path;
    size_t used = (size_t)snprintf(path.text, sizeof path.text, "%s/", root != NULL ? root : ".");
    va_list args;

    va_start(args, format);
    if (used < sizeof path.text)
        vsnprintf(path.text + used, sizeof path.text - used, format, args);
    va_end(args);
    return path;
}

void
limit_file_size(unsigned long bytes)
{
    struct rlimit limit;

    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = bytes > 0 ? bytes : limit.rlim_max;
    setrlimit(RLIMIT_FSIZE, &limit);
}
