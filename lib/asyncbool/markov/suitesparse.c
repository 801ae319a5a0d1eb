#include "markov/suitesparse.h"

#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <sys/mman.h>

#define QUOTED(text) #text
#ifdef AB_SUITESPARSE_FILE /* one that imports both, as in a wheel */
#define FILE_OF(name, version) AB_SUITESPARSE_FILE
#elif defined(__APPLE__)
#define FILE_OF(name, version) AB_SUITESPARSE_PATH "lib" name "." QUOTED(version) ".dylib"
#else
#define FILE_OF(name, version) AB_SUITESPARSE_PATH "lib" name ".so." QUOTED(version)
#endif

/* OpenBLAS maps 128 MiB for each thread that calls it; the rest is for the factors beside that. */
#define OPENBLAS_BYTES ((size_t)192 << 20)

static bool
has_room_for(unsigned threads)
{
    size_t bytes = (size_t)BASE_MIN((uint64_t)OPENBLAS_BYTES * threads, SIZE_MAX);
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    return block != MAP_FAILED && munmap(block, bytes) == 0;
}

/*
 * On being loaded, OpenBLAS starts a thread for each CPU that the caller may use, and one that
 * cannot get its buffer never ends. So where they would not fit, it is shown a single CPU.
 */
static void *
open_within_limits(const char *file, int *error)
{
#ifdef CPU_COUNT
    cpu_set_t allowed, one = {0};
    bool narrowed = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                    !has_room_for((unsigned)CPU_COUNT(&allowed));

    CPU_SET(sched_getcpu(), &one);
    narrowed = narrowed && sched_setaffinity(0, sizeof one, &one) == 0;
#endif
    errno = 0;
    void *handle = dlopen(file, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    *error = errno;
#ifdef CPU_COUNT
    if (narrowed)
        sched_setaffinity(0, sizeof allowed, &allowed);
#endif
    return handle;
}

static ab_status
open_library(ab_context *ctx, const char *file, void **handle)
{
    int error;

    *handle = open_within_limits(file, &error);
    if (*handle != NULL)
        return AB_OK;
    if (error == ENOMEM)
        return base_fail(ctx, AB_ERR_NO_MEMORY, "the system could not provide memory for %s", file);
    return base_fail(ctx, AB_ERR_IO, "this needs SuiteSparse, which cannot be loaded: %s",
                     dlerror());
}

ab_status
ab_suitesparse_load(ab_context *ctx, struct ab_suitesparse *out)
{
    const char *missing = NULL;
    void *handle;

#define FIND(name)                                                                                 \
    out->name = (__typeof__(out->name))dlsym(handle, #name);                                       \
    missing = out->name == NULL ? #name : missing;

    BASE_TRY(open_library(ctx, FILE_OF("cholmod", CHOLMOD_MAIN_VERSION), &handle));
    AB_CHOLMOD_FUNCTIONS(FIND)
    dlclose(handle);
    BASE_TRY(open_library(ctx, FILE_OF("umfpack", UMFPACK_MAIN_VERSION), &handle));
    AB_UMFPACK_FUNCTIONS(FIND)
    out->has_openblas = dlsym(handle, "openblas_get_config") != NULL;
    dlerror(); /* the host's next call should not find ours */
    dlclose(handle);
    return missing == NULL ? AB_OK
                           : base_fail(ctx, AB_ERR_IO, "this SuiteSparse lacks %s", missing);
}

bool
ab_blas_has_room(const ab_context *ctx, const struct ab_suitesparse *library)
{
    return !library->has_openblas || has_room_for(ctx->threads);
}
