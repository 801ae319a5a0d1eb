#include "fuzz.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

const char *
as_file(struct input input)
{
    static struct {
        int descriptor;
        char path[64];
    } files[FILES], *file;

    file = file == NULL || file == &files[FILES - 1] ? files : file + 1;
    if (file->path[0] == '\0') {
        file->descriptor = memfd_create("input", 0);
        snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", file->descriptor);
    }
    if (ftruncate(file->descriptor, 0) != 0 ||
        pwrite(file->descriptor, input.text, input.length, 0) != (ssize_t)input.length)
        abort();
    return file->path;
}

struct input
split(struct input *input)
{
    const char *cut = memchr(input->text, '\f', input->length), *end = input->text + input->length;

    if (cut == NULL)
        return (struct input){NULL, 0};
    input->length = (size_t)(cut - input->text);
    return (struct input){cut + 1, (size_t)(end - cut - 1)};
}

void
require(const base_context *ctx, bool holds, const char *claim)
{
    if (!holds) {
        fprintf(stderr, "It is not so that %s. The last error: %s\n", claim, ctx->error);
        abort();
    }
}

bool
accepted(const base_context *ctx, base_status status)
{
    require(ctx, status == BASE_OK || ctx->error[0] != '\0', "a failure has a message");
    return status == BASE_OK;
}

static const struct target *
chosen_target(void)
{
    const char *name = getenv("FUZZ_TARGET");

    for (const struct target *target = targets; name != NULL && target->name != NULL; target++)
        if (strcmp(target->name, name) == 0)
            return target;
    for (const struct target *target = targets; target->name != NULL; target++)
        puts(target->name);
    fflush(stdout);
    _Exit(name != NULL); /* libFuzzer takes exit() for a finding */
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct target *target;
    static base_context *ctx;

    if (target == NULL) {
        target = chosen_target();
        ctx = BASE_PUBLIC(context_new)();
        BASE_PUBLIC(context_set_threads)(ctx, 1);
        BASE_PUBLIC(context_set_memory_limit)(ctx, 256 << 20);
    }
    char *text = base_copy_text(ctx, (const char *)data, size);
    ctx->error[0] = '\0';
    target->run(ctx, (struct input){text, size});
    BASE_PUBLIC(context_clear_warnings)(ctx);
    base_free(text);
    return 0;
}
