/* Snapshots give back the very network that was written, now and in every later release. */
#include "suites.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/random.h"
#include "support/files.h"

enum {
    SPECIES_COUNT = 3
};

static const char *const names[SPECIES_COUNT] = {"p", "q", "r"};

static ab_expression
draw_condition(ab_builder *builder, uint64_t *seed)
{
    static const char *const texts[] = {"r",      "!r",    "q >= 1",    "p >= 2",     "p = 1",
                                        "q != 2", "p < q", "r ^ p > 2", "!q & p < 3", "true"};
    ab_expression when;

    CHECK_OK(ctx, ab_builder_parse(ctx, builder, texts[base_random_below(seed, BASE_LENGTH(texts))],
                                   &when));
    return when;
}

/* With levels, and rates that may be 0 under a condition. `r` is named before it is declared. */
static ab_network *
draw_network(uint64_t seed)
{
    ab_builder *builder;
    ab_expression unused;
    ab_network *network;

    CHECK_OK(ctx, ab_builder_new(ctx, &builder));
    CHECK_OK(ctx, ab_builder_parse(ctx, builder, "r", &unused));
    for (unsigned s = 0; s < SPECIES_COUNT; s++)
        CHECK_OK(ctx, ab_builder_add_variable(ctx, builder, names[s], SPECIES_COUNT - s, NULL));
    for (unsigned s = 0; s < SPECIES_COUNT; s++) {
        for (unsigned level = 1; level <= SPECIES_COUNT - s; level++)
            CHECK_OK(ctx, ab_builder_set_target(ctx, builder, names[s], level,
                                                draw_condition(builder, &seed)));
        for (unsigned cases = base_random_below(&seed, 8); cases > 0; cases--) {
            ab_expression when = draw_condition(builder, &seed);
            CHECK_OK(ctx, ab_builder_add_rate(ctx, builder, names[s], (ab_flip)(cases % 2), when,
                                              base_random_below(&seed, 4) / 2.0));
        }
    }
    CHECK_OK(ctx, ab_builder_finish(ctx, builder, &network));
    ab_builder_free(builder);
    return network;
}

/* A screen takes rows only from the same model, as a worker process has it. */
static void
check_same_model(const ab_network *network, const ab_network *copy)
{
    ab_options *options;
    ab_screen *ours, *theirs;
    const char *rows;

    check_same_flips(network, copy, true);
    CHECK_OK(ctx, ab_options_new(ctx, &options));
    CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, (const char *[]){"true"}, 1));
    CHECK_OK(ctx, ab_screen_new(ctx, network, options, &ours));
    CHECK_OK(ctx, ab_screen_new(ctx, copy, options, &theirs));
    CHECK_OK(ctx, ab_screen_save(ctx, theirs, &rows));
    CHECK_OK(ctx, ab_screen_restore(ctx, ours, rows));
    ab_screen_free(theirs);
    ab_screen_free(ours);
    ab_options_free(options);
}

static void
check_exact_copy(const ab_network *network)
{
    ab_bytes *first, *second;
    ab_network *copy;

    CHECK_OK(ctx, ab_network_write(ctx, network, AB_FORMAT_SNAPSHOT, &first));
    size_t size = ab_bytes_size(first);
    CHECK_OK(ctx, ab_network_parse(ctx, ab_bytes_data(first), size, AB_FORMAT_AUTO, &copy));
    check_same_model(network, copy);
    CHECK_OK(ctx, ab_network_write(ctx, copy, AB_FORMAT_SNAPSHOT, &second));
    ck_assert(ab_bytes_size(second) == size &&
              memcmp(ab_bytes_data(first), ab_bytes_data(second), size) == 0);
    ab_bytes_free(first);
    ab_bytes_free(second);
    ab_network_free(copy);
}

START_TEST(levels_and_forbidden_flips_are_copied_exactly)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        ab_network *network = draw_network(seed);
        check_exact_copy(network);
        ab_network_free(network);
    }
}
END_TEST

/* The shares of these weights add up to just under 1. */
static ab_network *
network_with_start(void)
{
    static const char model[] = "NODE a { logic = !b; rate_up = b ? 0 : 2; } NODE b { logic = a; }",
                      config[] = "[a, b].istate = 1 [0, 0], 4 [0, 1], 1 [1, 1];";
    ab_network *network;

    CHECK_OK(ctx,
             ab_network_parse_maboss(ctx, model, strlen(model), config, strlen(config), &network));
    return network;
}

START_TEST(a_start_is_copied_exactly)
{
    ab_network *network = network_with_start();

    check_exact_copy(network);
    ab_network_free(network);
}
END_TEST

/* Users keep such files. These two must never be written anew. */
START_TEST(stored_snapshots_of_version_1_open)
{
    ab_network *made = _i == 0 ? network_with_start() : draw_network(7), *stored;
    struct test_path path = source_path("tests/formats/%s.absnap", _i == 0 ? "start" : "levels");

    CHECK_OK(ctx, ab_network_load(ctx, path.text, AB_FORMAT_AUTO, &stored));
    check_same_model(made, stored);
    ab_network_free(stored);
    ab_network_free(made);
}
END_TEST

/* Reads a snapshot in which one byte has changed, under a checksum that fits. */
static ab_status
read_altered(const struct base_text *file, size_t at, char byte, ab_network **out)
{
    char *bytes = base_copy(ctx, file->data, file->length, 1);
    uint32_t hash = 2166136261U;

    bytes[at] = byte;
    for (size_t i = 0; i < file->length - 4; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 16777619U;
    for (size_t i = 0; i < 4; i++)
        bytes[file->length - 4 + i] = (char)(hash >> 8 * i);
    ab_status status = ab_network_parse(ctx, bytes, file->length, AB_FORMAT_SNAPSHOT, out);
    base_free(bytes);
    return status;
}

START_TEST(no_bytes_make_a_rate_of_zero_or_none)
{
    struct base_text file = {.ctx = ctx};
    ab_network *network;
    size_t refused = 0;

    CHECK_OK(ctx,
             base_read_file(ctx, source_path("tests/formats/levels.absnap").text, 1 << 16, &file));
    for (size_t at = 0; at < file.length; at++) {
        if (read_altered(&file, at, 0, &network) != AB_OK) {
            refused++;
            continue;
        }
        for (uint32_t flip = 0; flip < 2 * network->variable_count; flip++) {
            struct ab_rate rate = network->variables[flip / 2].rates[flip % 2];
            const struct ab_rate_case *cases = network->rate_cases + rate.first;
            for (uint32_t i = 0; i < rate.count; i++)
                ck_assert(cases[i].rate > 0 && cases[rate.count - 1].when == AB_TRUE);
        }
        ab_network_free(network);
    }
    ck_assert(refused > 0 && refused < file.length);
    base_free(file.data);
}
END_TEST

void
add_snapshot_tests(TCase *tests)
{
    tcase_add_test(tests, levels_and_forbidden_flips_are_copied_exactly);
    tcase_add_test(tests, a_start_is_copied_exactly);
    tcase_add_loop_test(tests, stored_snapshots_of_version_1_open, 0, 2);
    tcase_add_test(tests, no_bytes_make_a_rate_of_zero_or_none);
}
