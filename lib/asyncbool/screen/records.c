/* Finished rows as text, in memory and in a resume file. doc/screens.md gives the format. */
#include "base/file.h"
#include "base/memory.h"
#include "screen/screen.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TITLE "asyncbool screen\t"

enum {
    FIRST_VERSION = 1, /* which has no bounds for the changes */
    VERSION = 2,
    VERSION_WIDTH = 2, /* with the separator after it, like the next */
    HASH_WIDTH = 17,
    HEADER_SIZE = sizeof TITLE + VERSION_WIDTH + HASH_WIDTH + HASH_WIDTH
};

/* In the order of ab_row_state. The first stands for a row that failed and is due again. */
static const char *const state_words[] = {"retry", "exact", "sampled", "partial", "failed"};

/* The version that some text claims, if it is an earlier one. */
static unsigned
read_version(const char *text, size_t length)
{
    return length > strlen(TITLE) && text[strlen(TITLE)] == '0' + FIRST_VERSION ? FIRST_VERSION
                                                                                : VERSION;
}

static void
write_header(const ab_context *ctx, const ab_screen *screen, unsigned version, char *header)
{
    base_format(ctx, header, HEADER_SIZE, TITLE "%u\t%016" PRIx64 "\t%016" PRIx64 "\n", version,
                screen->fingerprint.model, screen->fingerprint.options);
}

static void
write_row(struct base_text *text, const ab_screen *screen, unsigned version, size_t row,
          const struct ab_row *outcome, const struct ab_estimate *estimates)
{
    size_t count = screen->setup.phenotypes.count;

    base_printf(text, "%s\t%s\t", screen->perturbations.names[row],
                state_words[outcome->retry ? 0 : outcome->state]);
    for (size_t i = 0; i < count; i++) {
        const struct ab_estimate *change = &estimates[count + i];
        base_printf(text, "%.17g\t%.17g\t%.17g\t", estimates[i].value, estimates[i].lower,
                    estimates[i].upper);
        if (version > FIRST_VERSION)
            base_printf(text, "%.17g\t%.17g\t", change->lower, change->upper);
    }
    for (const char *next = outcome->message; next != NULL && *next != '\0'; next++)
        base_append(text, *next == '\n' ? " " : next, 1);
    base_puts(text, "\n");
}

static ab_status
fail_on_file(ab_context *ctx, const char *path)
{
    return base_fail(ctx, AB_ERR_IO, "cannot write %s: %s", path, strerror_l(errno, ctx->c_locale));
}

/* A failure leaves no part of a line for the next to follow. */
static ab_status
append_to_file(ab_context *ctx, const ab_screen *screen, const char *data, size_t length)
{
    off_t end = lseek(screen->file, 0, SEEK_END);
    int error = base_write(screen->file, data, length);

    if (error == 0)
        return AB_OK;
    if (ftruncate(screen->file, end) == 0)
        errno = error;
    return fail_on_file(ctx, screen->path);
}

static ab_status
append_row(ab_context *ctx, const ab_screen *screen, size_t row, const struct ab_row *outcome,
           const struct ab_estimate *estimates)
{
    struct base_text text = {.ctx = ctx};

    write_row(&text, screen, screen->file_version, row, outcome, estimates);
    ab_status status =
        text.status == AB_OK ? append_to_file(ctx, screen, text.data, text.length) : text.status;
    base_free(text.data);
    return status;
}

ab_status
ab_screen_finish_row(ab_context *ctx, ab_screen *screen, size_t row, const struct ab_row *outcome,
                     const struct ab_estimate *estimates)
{
    char *message = NULL;

    if (screen->path != NULL)
        BASE_TRY(append_row(ctx, screen, row, outcome, estimates));
    if (outcome->message != NULL && outcome->message[0] != '\0') {
        message = base_copy_text(ctx, outcome->message, strlen(outcome->message));
        if (message == NULL)
            return AB_ERR_NO_MEMORY;
    }
    base_free(screen->rows[row].message);
    screen->rows[row] = (struct ab_row){outcome->state, outcome->retry, message};
    memcpy(ab_row_estimates(screen, row), estimates, ab_row_width(screen) * sizeof *estimates);
    return AB_OK;
}

static ab_status
save(ab_context *ctx, ab_screen *screen, unsigned version)
{
    struct base_text saved = {.ctx = ctx};
    char header[HEADER_SIZE];

    write_header(ctx, screen, version, header);
    base_puts(&saved, header);
    for (size_t row = 0; row < screen->perturbations.count; row++)
        if (screen->rows[row].state != AB_ROW_PENDING)
            write_row(&saved, screen, version, row, &screen->rows[row],
                      ab_row_estimates(screen, row));
    base_free(screen->saved);
    screen->saved = saved.data;
    return saved.status;
}

ab_status
ab_screen_save(ab_context *ctx, ab_screen *screen, const char **text)
{
    BASE_ENTER(ctx, text, screen != NULL);
    BASE_TRY(save(ctx, screen, VERSION));
    *text = screen->saved;
    return AB_OK;
}

/* Passes any start of the right header, which is what an early interruption leaves. */
static ab_status
check_header(ab_context *ctx, const ab_screen *screen, const char *text, size_t length)
{
    char header[HEADER_SIZE];
    size_t same = 0;

    write_header(ctx, screen, read_version(text, length), header);
    while (same < length && same < HEADER_SIZE - 1 && text[same] == header[same])
        same++;
    if (same == length || same == HEADER_SIZE - 1)
        return AB_OK;
    if (same < strlen(TITLE))
        return base_fail(ctx, AB_ERR_SYNTAX, "this is not a saved screen");
    if (same < strlen(TITLE) + VERSION_WIDTH)
        return base_fail(ctx, AB_ERR_UNSUPPORTED,
                         "this screen was saved in another version of the format; run it anew");
    if (same < strlen(TITLE) + VERSION_WIDTH + HASH_WIDTH)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "this screen was saved from another model, or with other fixed variables");
    if (same == HEADER_SIZE - 2)
        return base_fail(ctx, AB_ERR_SYNTAX, "the first line of this saved screen is damaged");
    return base_fail(ctx, AB_ERR_ARGUMENT,
                     "this screen was saved with other options: phenotypes, time, start, weights, "
                     "chain, engine, tolerance, seed or effort");
}

/* Cuts the next field off a line. NULL if no tab ends it. */
static char *
take_field(char **line)
{
    char *field = *line, *tab = strchr(field, '\t');

    if (tab == NULL)
        return NULL;
    *tab = '\0';
    *line = tab + 1;
    return field;
}

static bool
take_number(const ab_context *ctx, char **line, double *value)
{
    char *field = take_field(line), *end;

    if (field == NULL)
        return false;
    *value = base_parse_number(ctx, field, &end);
    return end != field && *end == '\0';
}

/* Sums of probabilities may pass 1 by rounding. */
static bool
take_probability(const ab_context *ctx, char **line, bool failed, double *value)
{
    return take_number(ctx, line, value) &&
           (failed ? isnan(*value) : *value >= 0 && *value < 1.001);
}

static bool
take_change(const ab_context *ctx, char **line, unsigned version, struct ab_estimate *change)
{
    *change = (struct ab_estimate){NAN, NAN, NAN};
    return version == FIRST_VERSION ||
           (take_number(ctx, line, &change->lower) && take_number(ctx, line, &change->upper) &&
            (change->lower <= change->upper || (isnan(change->lower) && isnan(change->upper))));
}

/* Reads all after the perturbation. The message stays in the line. */
static bool
parse_outcome(const ab_context *ctx, char *line, unsigned version, size_t count,
              struct ab_row *outcome, struct ab_estimate *estimates)
{
    const char *word = take_field(&line);
    size_t state = 0;

    while (word != NULL && state < BASE_LENGTH(state_words) &&
           strcmp(word, state_words[state]) != 0)
        state++;
    if (word == NULL || state == BASE_LENGTH(state_words))
        return false;
    bool failed = state == 0 || state == AB_ROW_FAILED;
    for (size_t i = 0; i < count; i++)
        if (!take_probability(ctx, &line, failed, &estimates[i].value) ||
            !take_probability(ctx, &line, failed, &estimates[i].lower) ||
            !take_probability(ctx, &line, failed, &estimates[i].upper) ||
            !take_change(ctx, &line, version, &estimates[count + i]))
            return false;
    *outcome = (struct ab_row){failed ? AB_ROW_FAILED : (ab_row_state)state, state == 0, line};
    return true;
}

static ab_status
restore_line(ab_context *ctx, ab_screen *screen, char *line, unsigned version, size_t number,
             struct ab_estimate *estimates)
{
    const char *perturbation = take_field(&line);
    struct ab_row outcome;

    if (perturbation == NULL ||
        !parse_outcome(ctx, line, version, screen->setup.phenotypes.count, &outcome, estimates))
        return base_fail(ctx, AB_ERR_SYNTAX,
                         "line %zu of this saved screen is damaged; remove it to run its row again",
                         number);
    uint32_t row = base_names_find(&screen->perturbations, perturbation, strlen(perturbation));
    if (row == BASE_NO_NAME || !ab_row_is_due(&screen->rows[row]))
        return AB_OK;
    return ab_screen_finish_row(ctx, screen, row, &outcome, estimates);
}

/* Uses the text up. `whole` receives the length of its whole lines. */
static ab_status
restore(ab_context *ctx, ab_screen *screen, char *text, size_t length, size_t *whole)
{
    BASE_TRY(check_header(ctx, screen, text, length));
    struct ab_estimate *estimates = BASE_NEW(ctx, struct ab_estimate, ab_row_width(screen));
    unsigned version = read_version(text, length);
    ab_status status = estimates != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    base_stage(ctx, "reading finished rows", 0);
    *whole = 0;
    for (size_t number = 1; status == AB_OK && *whole < length; number++) {
        char *line = text + *whole, *end = memchr(line, '\n', length - *whole);
        if (end == NULL)
            break;
        *end = '\0';
        *whole = (size_t)(end + 1 - text);
        if (number > 1)
            status = restore_line(ctx, screen, line, version, number, estimates);
        if (status == AB_OK)
            status = base_poll_loop(ctx, number);
    }
    base_free(estimates);
    return status;
}

ab_status
ab_screen_restore(ab_context *ctx, ab_screen *screen, const char *text)
{
    size_t whole;

    BASE_REQUIRE(ctx, screen != NULL && text != NULL);
    char *copy = base_copy_text(ctx, text, strlen(text));
    if (copy == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = restore(ctx, screen, copy, strlen(text), &whole);
    base_free(copy);
    return status;
}

void
ab_screen_close_file(ab_screen *screen)
{
    if (screen->path != NULL)
        close(screen->file);
    base_free(screen->path);
    screen->path = NULL;
}

/*
 * Restores the file's rows, and cuts it back to its `whole` lines. Before that it saves the header,
 * and the rows that were finished without the file.
 */
static ab_status
read_file(ab_context *ctx, ab_screen *screen, const char *path, int file, size_t *whole)
{
    struct base_text text = {.ctx = ctx};
    struct stat info;

    if (fstat(file, &info) != 0 || !S_ISREG(info.st_mode))
        return base_fail(ctx, AB_ERR_IO, "cannot resume from %s: it is not a regular file", path);
    /* Another file may be huge, so it is refused unread. */
    char head[HEADER_SIZE];
    ssize_t got = pread(file, head, sizeof head, 0);
    ab_status status = check_header(ctx, screen, head, got > 0 ? (size_t)got : 0);
    if (status != AB_OK) {
        base_prefix_error(ctx, "%s: ", path);
        return status;
    }
    screen->file_version = got >= HEADER_SIZE - 1 ? read_version(head, (size_t)got) : VERSION;
    BASE_TRY(save(ctx, screen, screen->file_version));
    status = base_read_output(ctx, path, SIZE_MAX / 2, &text);
    if (status == AB_OK) {
        status = restore(ctx, screen, text.data, text.length, whole);
        if (status != AB_OK)
            base_prefix_error(ctx, "%s: ", path);
    }
    if (status == AB_OK && *whole < text.length && ftruncate(file, (off_t)*whole) != 0)
        status = fail_on_file(ctx, path);
    base_free(text.data);
    return status;
}

ab_status
ab_screen_resume(ab_context *ctx, ab_screen *screen, const char *path)
{
    size_t whole = 0;

    BASE_REQUIRE(ctx, screen != NULL && path != NULL);
    ab_screen_close_file(screen);
    BASE_TRY(base_guard_file(ctx, path, true));
    screen->file = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    if (screen->file < 0)
        return fail_on_file(ctx, path);

    ab_status status = read_file(ctx, screen, path, screen->file, &whole);
    screen->path = status == AB_OK ? base_copy_text(ctx, path, strlen(path)) : NULL;
    if (screen->path == NULL) {
        close(screen->file);
        return status != AB_OK ? status : AB_ERR_NO_MEMORY;
    }
    const char *earlier = screen->saved + (whole > 0 ? HEADER_SIZE - 1 : 0);
    status = append_to_file(ctx, screen, earlier, strlen(earlier));
    if (status != AB_OK)
        ab_screen_close_file(screen);
    return status;
}
