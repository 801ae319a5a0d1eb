#include "base/machine.h"

#include "base/library.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Where one version of the control groups keeps a limit. */
struct limit_file {
    const char *controller; /* "" in version 2 */
    const char *name;
    const char *period_name; /* of a quota whose period is not on the same line; else NULL */
};

static void
read_line(const char *folder, const char *name, char *line, int size)
{
    char path[PATH_MAX];
    FILE *file =
        snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;

    if (file == NULL || fgets(line, size, file) == NULL)
        line[0] = '\0';
    if (file != NULL)
        fclose(file);
}

/* One group's limit; a quota is divided by its period, and rounded up. */
static uint64_t
read_limit(const char *folder, const struct limit_file *limit)
{
    char line[64], *end;

    read_line(folder, limit->name, line, sizeof line);
    long long value = strtoll(line, &end, 10);
    if (value <= 0) /* "max", -1, or no file */
        return UINT64_MAX;
    if (limit->period_name != NULL)
        read_line(folder, limit->period_name, end = line, sizeof line);
    long long period = strtoll(end, NULL, 10);
    return (uint64_t)(period > 0 ? (value - 1) / period + 1 : value);
}

/* A group is bound by its ancestors' limits too. A container sees its own group at the top. */
static uint64_t
tightest_limit(const char *root, char *group, const struct limit_file *limit)
{
    uint64_t tightest = UINT64_MAX;
    char folder[PATH_MAX];

    for (char *end = group + strlen(group); end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        if (snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, limit->controller,
                     group) < PATH_MAX) {
            uint64_t here = read_limit(folder, limit);
            tightest = BASE_MIN(tightest, here);
        }
    }
    return tightest;
}

/* The group in a line such as "4:cpu,cpuacct:/job", if the line has this controller; or NULL. */
static char *
group_of(char *line, const char *controller)
{
    char *next = strchr(line, ':'), *group = next != NULL ? strchr(next + 1, ':') : NULL;

    for (size_t length; group != NULL && next < group; next += length) {
        length = strcspn(++next, ",:");
        if (length == strlen(controller) && strncmp(next, controller, length) == 0)
            return group + 1;
    }
    return NULL;
}

static uint64_t
group_limit(const char *root, struct limit_file limit)
{
    uint64_t tightest = UINT64_MAX;
    char line[PATH_MAX];

    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    if (file == NULL)
        return tightest;
    while (fgets(line, sizeof line, file) != NULL) {
        line[strcspn(line, "\n")] = '\0';
        char *group = group_of(line, limit.controller);
        if (group != NULL)
            tightest = tightest_limit(root, group, &limit);
    }
    fclose(file);
    return tightest;
}

uint64_t
base_machine_cpu_quota(const char *root)
{
    uint64_t unified = group_limit(root, (struct limit_file){"", "cpu.max", NULL});
    uint64_t separate =
        group_limit(root, (struct limit_file){"cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"});

    return BASE_MIN(unified, separate);
}

static uint64_t
resource_limit(int resource)
{
    struct rlimit limit;

    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    return limit.rlim_cur;
}

uint64_t
base_machine_memory(void)
{
    const uint64_t limits[] = {
        (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
        resource_limit(RLIMIT_AS),
        resource_limit(RLIMIT_DATA),
        group_limit("", (struct limit_file){"", "memory.max", NULL}),
        group_limit("", (struct limit_file){"memory", "memory.limit_in_bytes", NULL}),
    };
    uint64_t memory = SIZE_MAX;

    for (size_t i = 0; i < BASE_LENGTH(limits); i++)
        memory = BASE_MIN(memory, limits[i]);
    return memory;
}

unsigned
base_machine_cpus(void)
{
    long cpus = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cpus = CPU_COUNT(&allowed);
#endif
    uint64_t quota = base_machine_cpu_quota("");
    return cpus < 1 ? 1 : (unsigned)BASE_MIN((uint64_t)cpus, quota);
}

unsigned
base_machine_vector_bits(void)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))
        return 128;
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl"))
        return 256;
    return 512;
#else
    return 128;
#endif
}
