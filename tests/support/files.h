/* Files that tests read and write. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

struct test_path {
    char text[4096];
};

/* A path below the project's root, such as source_path("examples/%s.bnet", name).text. */
struct test_path source_path(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Stands in for a disk that fills up; 0 ends it. Check writes a file, so assert nothing till then.
 */
void limit_file_size(unsigned long bytes);

#endif
