#include "trust.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void
mix(uint64_t *digest, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *digest = (*digest ^ ((const uint8_t *)bytes)[i]) * 1099511628211U + 1;
}

static struct answer *
open_answer(struct record *noted)
{
    if (noted->answer_count == BASE_LENGTH(noted->answers))
        ck_abort_msg("a scenario has too many answers");
    return &noted->answers[noted->answer_count];
}

void
note(struct trial *trial, const void *bytes, size_t size)
{
    mix(&trial->noted.digest, bytes, size);
    mix(&open_answer(&trial->noted)->content, bytes, size);
}

void
note_number(struct trial *trial, double number)
{
    note(trial, &(double){isnan(number) ? NAN : number}, sizeof number);
}

void
note_text(struct trial *trial, const char *text)
{
    note(trial, text, strlen(text) + 1);
}

/* Without stdio, which would allocate. */
void
note_file(struct trial *trial, const char *path)
{
    int file = open(path, O_RDONLY);
    char bytes[4096];

    if (file < 0)
        ck_abort_msg("%s was not written", path);
    for (ssize_t got; (got = read(file, bytes, sizeof bytes)) > 0;)
        note(trial, bytes, (size_t)got);
    close(file);
}

void
note_bounded(struct trial *trial, const void *bytes, size_t size)
{
    mix(&trial->noted.digest, bytes, size);
}

/* One 95% interval in twenty misses, so it is widened from two standard errors to three. */
void
note_bounds(struct trial *trial, const char *subject, double lower, double upper, bool is_exact)
{
    struct record *noted = &trial->noted;
    double margin = is_exact ? 1e-9 : (upper - lower) / 4;
    struct bounds bounds = {noted->answer_count, 0, lower - margin, upper + margin};

    if (isnan(lower) || isnan(upper))
        return;
    if (noted->bounds_count == BASE_LENGTH(noted->bounds))
        ck_abort_msg("a scenario has too many bounds");
    note_bounded(trial, (double[]){lower, upper}, 2 * sizeof(double));
    mix(&bounds.subject, subject, strlen(subject));
    noted->bounds[noted->bounds_count++] = bounds;
}

void
note_if_known(struct trial *trial, const char *subject, double number)
{
    note_bounds(trial, subject, number, number, true);
}

void
end_answer(struct trial *trial, const char *method, bool is_partial)
{
    struct answer *answer = open_answer(&trial->noted);
    base_context *ctx = trial->ctx;

    for (size_t i = 0; i < ctx->warning_count; i++) {
        note_text(trial, ctx->warnings[i]);
        mix(&answer->warnings, ctx->warnings[i], strlen(ctx->warnings[i]));
    }
    BASE_PUBLIC(context_clear_warnings)(ctx);
    note(trial, method, strlen(method));
    mix(&answer->method, method, strlen(method));
    answer->is_partial = is_partial;
    trial->noted.answer_count++;
}

static bool
differs_in_silence(const struct answer *answer, const struct answer *expected)
{
    bool warns = answer->warnings != 0 && answer->warnings != expected->warnings;

    return answer->content != expected->content && answer->method == expected->method &&
           !answer->is_partial && !warns;
}

/* Both hold the true value, so they must overlap. */
static bool
contradicts(const struct bounds *bounds, const struct record *expected)
{
    for (size_t i = 0; i < expected->bounds_count; i++) {
        const struct bounds *known = &expected->bounds[i];
        if (known->answer == bounds->answer && known->subject == bounds->subject &&
            (bounds->lower > known->upper || bounds->upper < known->lower))
            return true;
    }
    return false;
}

const char *
disagreement(const struct record *noted, const struct record *expected)
{
    static char fault[128];

    if (noted->answer_count != expected->answer_count)
        return "another number of answers";
    for (size_t i = 0; i < noted->answer_count; i++)
        if (differs_in_silence(&noted->answers[i], &expected->answers[i])) {
            snprintf(fault, sizeof fault, "answer %zu differs, and does not say so", i);
            return fault;
        }
    for (const struct bounds *b = noted->bounds; b < noted->bounds + noted->bounds_count; b++)
        if (contradicts(b, expected)) {
            snprintf(fault, sizeof fault, "answer %zu has the wrong bounds %g to %g", b->answer,
                     b->lower, b->upper);
            return fault;
        }
    return NULL;
}

base_status
note_refusal(base_context *ctx, struct trial *trial, base_status status)
{
    if (status == BASE_OK)
        ck_abort_msg("a call that should have been refused succeeded");
    if (status == BASE_STATUS(ERR_NO_MEMORY) || status == BASE_STATUS(ERR_CANCELLED) ||
        status == BASE_STATUS(ERR_TIME_LIMIT))
        return status;
    note_number(trial, status);
    note_text(trial, ctx->error);
    return BASE_OK;
}

struct test_path
input_path(const char *name)
{
    return source_path("tests/trust/inputs/%s", name);
}

struct test_path
trial_path(const struct trial *trial, const char *name)
{
    struct test_path path;

    snprintf(path.text, sizeof path.text, "%s/%s", trial->folder, name);
    return path;
}

void
add_tests(TCase *tests)
{
    add_condition_tests(tests);
    add_system_tests(tests);
}
