/*
 * Each library has a table of scenarios, which together call all its features through the public
 * API. conditions.c runs every scenario under every hardship that a host may bring.
 */
#ifndef TESTS_TRUST_TRUST_H
#define TESTS_TRUST_TRUST_H

#include "base/context.h"
#include "support/files.h"
#include "support/main.h"

/* Finished handles, which the scenarios of one library share. */
struct given;

/* What a scenario noted up to a call of end_answer(). The integers are digests. */
struct answer {
    uint64_t content, method, warnings;
    bool is_partial;
};

/* The bounds that an answer puts on a figure. */
struct bounds {
    size_t answer;
    uint64_t subject;
    double lower, upper;
};

/* Of fixed size, since a trial must not allocate. */
struct record {
    uint64_t digest; /* of everything */
    struct answer answers[32];
    struct bounds bounds[512];
    size_t answer_count, bounds_count;
};

struct trial {
    base_context *ctx;
    const struct given *given;
    char folder[64]; /* for its own files */
    struct record noted;
};

enum trait {
    LARGE = 1,    /* enough for threads, and too long to stop at every one of its polls */
    FLEXIBLE = 2, /* short of memory or time, it may give another answer that says so */
    DEEP = 4,     /* for the stack's sake: smaller ones make the same calls fail */
    UNZIPS = 8    /* libzip 1.7 loses private blocks when one of its own allocations fails */
};

struct scenario {
    const char *name;
    base_status (*run)(base_context *ctx, struct trial *trial);
    unsigned traits;
};

#define SCENARIO(name, traits)                                                                     \
    {                                                                                              \
#name, name, traits                                                                        \
    }

extern const struct scenario scenarios[];
extern const size_t scenario_count;
struct given *given_new(base_context *ctx);
void given_free(struct given *given);

/* Each way in which the library writes a file, and in which it reads one. */
extern const size_t writer_count, reader_count;
base_status write_file(base_context *ctx, const struct given *given, size_t way, const char *path);
base_status read_file(base_context *ctx, const struct given *given, size_t way, const char *path);

void note(struct trial *trial, const void *bytes, size_t size);
void note_number(struct trial *trial, double number);
void note_text(struct trial *trial, const char *text);
void note_file(struct trial *trial, const char *path);

/*
 * These three may differ in silence, provided that the bounds overlap those of the undisturbed run.
 * `subject` names the figure, in the same words whichever method finds it.
 */
void note_bounds(struct trial *trial, const char *subject, double lower, double upper,
                 bool is_exact);
void note_if_known(struct trial *trial, const char *subject, double number); /* or NaN */
void note_bounded(struct trial *trial, const void *bytes, size_t size); /* figures with bounds */

/* Makes one answer of what was noted since the last, and of the warnings, which it clears. */
void end_answer(struct trial *trial, const char *method, bool is_partial);

/* Why `noted` cannot stand in for `expected`, until the next call; NULL if it can. */
const char *disagreement(const struct record *noted, const struct record *expected);

/* Notes the status and message of a call that must refuse. Passes on any other failure. */
base_status note_refusal(base_context *ctx, struct trial *trial, base_status status);

struct test_path input_path(const char *name);
struct test_path trial_path(const struct trial *trial, const char *name);

/* The call of malloc() that counts this to 0 fails. False where malloc() cannot be replaced. */
extern _Atomic int64_t malloc_countdown;
bool malloc_can_fail(void);

void add_condition_tests(TCase *tests);
void add_system_tests(TCase *tests);

#define MUST(ctx, call)                                                                            \
    do {                                                                                           \
        if ((call) != BASE_OK)                                                                     \
            ck_abort_msg("%s: %s", #call, (ctx)->error);                                           \
    } while (0)

/* OWNED(type, name) declares a handle that is freed on return, once OWNER(type) has been said. */
#define OWNER(type)                                                                                \
    __attribute__((unused)) static inline void drop_##type(type **handle) /* NOLINT */             \
    {                                                                                              \
        type##_free(*handle);                                                                      \
    }
#define OWNED(type, name) __attribute__((cleanup(drop_##type))) type *name = NULL /* NOLINT */

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer)
#define THREAD_SANITIZER 1
#else
#define THREAD_SANITIZER 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define ADDRESS_SANITIZER 1
#else
#define ADDRESS_SANITIZER 0
#endif

#endif
