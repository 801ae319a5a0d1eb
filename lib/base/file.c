#include "base/file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
    INFLATED_BYTES = 1 << 20 /* between two polls */
};

static base_status
fail_io(base_context *ctx, const char *action, const char *path, int error)
{
    return base_fail(ctx, BASE_STATUS(ERR_IO), "cannot %s %s: %s", action, path,
                     strerror_l(error, ctx->c_locale));
}

struct input {
    const char *path;
    int file;
    gzFile zlib; /* NULL to take the bytes as they are */
};

/* Gives 0 bytes at the end of the file. */
static base_status
read_some(base_context *ctx, const struct input *input, char *room, size_t size, size_t *length)
{
    ssize_t got;
    int error;

    if (input->zlib == NULL) {
        while ((got = read(input->file, room, size)) < 0 && errno == EINTR)
            BASE_TRY(base_poll(ctx, 0));
        error = got < 0 ? Z_ERRNO : Z_OK;
    } else {
        got = gzread(input->zlib, room, (unsigned)BASE_MIN(size, INFLATED_BYTES));
        gzerror(input->zlib, &error);
    }
    *length = got > 0 ? (size_t)got : 0;
    if (error == Z_ERRNO)
        return fail_io(ctx, "read", input->path, errno);
    if (error == Z_MEM_ERROR)
        return base_fail(ctx, BASE_STATUS(ERR_NO_MEMORY), "no memory to read %s", input->path);
    if (error != Z_OK)
        return base_fail(ctx, BASE_STATUS(ERR_SYNTAX),
                         "%s is gzipped, but damaged or cut short; download it again", input->path);
    return BASE_OK;
}

static base_status
read_all(base_context *ctx, const struct input *input, size_t limit, struct base_text *text)
{
    struct stat info;
    uint64_t expected =
        fstat(input->file, &info) == 0 && info.st_size > 0 ? (uint64_t)info.st_size : 0;
    size_t start = text->length, got;

    base_stage(ctx, "reading", 0);
    while (expected <= limit && text->length - start <= limit) {
        uint64_t needed = BASE_MAX(start + expected, text->length) + 4096;
        BASE_TRY(BASE_RESERVE(ctx, text->data, text->capacity, needed));
        BASE_TRY(read_some(ctx, input, text->data + text->length, text->capacity - text->length - 1,
                           &got));
        if (got == 0)
            return BASE_OK;
        text->length += got;
        text->data[text->length] = '\0';
        BASE_TRY(base_poll(ctx, 0));
    }
    return base_fail(ctx, BASE_STATUS(ERR_TOO_LARGE), "%s is larger than the limit of %s",
                     input->path, base_format_bytes(ctx, (double)limit).text);
}

base_status
base_guard_file(base_context *ctx, const char *path, bool writes)
{
    if (ctx->file_guard == NULL || ctx->file_guard(ctx->file_guard_user, path, writes) == 0)
        return BASE_OK;
    return base_fail(ctx, BASE_STATUS(ERR_IO), "the program does not let %s be %s", path,
                     writes ? "written" : "read");
}

static base_status
read_file(base_context *ctx, const char *path, size_t limit, struct base_text *text)
{
    struct input input = {.path = path, .file = open(path, O_RDONLY | O_CLOEXEC)};

    if (input.file < 0)
        return fail_io(ctx, "read", path, errno);
    base_status status = read_all(ctx, &input, limit, text);
    close(input.file);
    return status;
}

base_status
base_read_inflated(base_context *ctx, const char *path, size_t limit, struct base_text *text)
{
    BASE_TRY(base_guard_file(ctx, path, false));
    struct input input = {.path = path, .file = open(path, O_RDONLY | O_CLOEXEC)};

    if (input.file < 0)
        return fail_io(ctx, "read", path, errno);
    input.zlib = gzdopen(input.file, "rb");
    if (input.zlib == NULL) {
        close(input.file);
        return base_fail(ctx, BASE_STATUS(ERR_NO_MEMORY), "no memory to read %s", path);
    }
    base_status status = read_all(ctx, &input, limit, text);
    gzclose(input.zlib);
    return status;
}

base_status
base_read_file(base_context *ctx, const char *path, size_t limit, struct base_text *text)
{
    BASE_TRY(base_guard_file(ctx, path, false));
    return read_file(ctx, path, limit, text);
}

base_status
base_read_output(base_context *ctx, const char *path, size_t limit, struct base_text *text)
{
    BASE_TRY(base_guard_file(ctx, path, true));
    return read_file(ctx, path, limit, text);
}

static int
write_bytes(int file, const char *data, size_t length)
{
    while (length > 0) {
        ssize_t put = write(file, data, length);
        if (put >= 0) {
            data += put;
            length -= (size_t)put;
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

int
base_write(int file, const char *data, size_t length)
{
    sigset_t fatal, host, pending;

    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &host);
    int error = write_bytes(file, data, length), raised = error == EPIPE ? SIGPIPE : SIGXFSZ;

    /* A host that blocks the signal itself also collects it. */
    if ((error == EPIPE || error == EFBIG) && !sigismember(&host, raised) &&
        sigpending(&pending) == 0 && sigismember(&pending, raised)) {
        sigemptyset(&fatal);
        sigaddset(&fatal, raised);
        sigwait(&fatal, &raised);
    }
    pthread_sigmask(SIG_SETMASK, &host, NULL);
    return error;
}

/* Closes the file too. Returns 0 or an errno value. */
static int
write_all(int file, const char *data, size_t length, bool sync)
{
    int error = base_write(file, data, length);

    if (error == 0 && sync && fsync(file) != 0)
        error = errno;
    if (close(file) != 0 && error == 0)
        error = errno;
    return error;
}

/* mkstemp() would ignore the umask, which cannot be read without changing it. */
static int
create_beside(const char *path, char *temporary)
{
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(temporary, PATH_MAX, "%s.%ld-%u", path, (long)getpid(), attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
}

static int
replace_file(const char *path, const struct stat *old, const void *data, size_t length)
{
    char target[PATH_MAX], temporary[PATH_MAX];

    if (old != NULL && (realpath(path, target) == NULL || access(target, W_OK) != 0))
        return errno;
    if (old != NULL)
        path = target;
    int file = create_beside(path, temporary);
    if (file < 0)
        return errno;
    if (old != NULL)
        fchmod(file, old->st_mode & 0777);
    int error = write_all(file, data, length, true);
    if (error == 0 && rename(temporary, path) != 0)
        error = errno;
    if (error != 0)
        unlink(temporary);
    return error;
}

/* Replacing the file behind such a name would lose what was written to it before. */
static bool
names_open_file(const char *path)
{
    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0;
}

base_status
base_write_file(base_context *ctx, const char *path, const void *data, size_t length)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int error;

    BASE_TRY(base_guard_file(ctx, path, true));
    if (exists && (!S_ISREG(old.st_mode) || names_open_file(path))) {
        int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        error = file < 0 ? errno : write_all(file, data, length, false);
    } else {
        error = replace_file(path, exists ? &old : NULL, data, length);
    }
    return error == 0 ? BASE_OK : fail_io(ctx, "write", path, error);
}
