/* Files that tests read: the project's own, and the reference collection in ../shared. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include <stdbool.h>

struct test_path {
    char text[4096];
};

/* A path below the project's root, such as source_path("examples/%s.bnet", name).text. */
struct test_path source_path(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A path below ../shared. */
struct test_path shared_path(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* False, after saying that the test is skipped, if ../shared is absent. */
bool shared_present(void);

/* Stands in for a disk that fills up; 0 ends it. Check writes a file, so assert nothing till then.
 */
void limit_file_size(unsigned long bytes);

#define REQUIRE_SHARED()                                                                           \
    do {                                                                                           \
        if (!shared_present())                                                                     \
            return;                                                                                \
    } while (0)

#endif
