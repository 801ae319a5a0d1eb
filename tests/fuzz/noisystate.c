#include "fuzz.h"

#include "base/memory.h"
#include "base/text.h"

#include <noisystate/noisystate.h>
#include <stdlib.h>
#include <string.h>

static void
structure(ns_context *ctx, struct input input)
{
    bool is_gzipped = strncmp(input.text, "\x1f\x8b", 2) == 0;
    ns_structure *read = NULL;

    if (accepted(ctx, ns_structure_load(ctx, as_file(input), &read)))
        require(ctx, is_gzipped || ns_structure_edge_count(read) <= input.length * input.length,
                "edges come from the file, though a gate joins each input to each output");
    ns_structure_free(read);
}

static void
infer(ns_context *ctx, const ns_structure *wiring, const ns_data *values, size_t choice)
{
    size_t cells = ns_data_sample_count(values) * ns_data_gene_count(values);
    ns_options *options = NULL;
    ns_result *result = NULL;
    char *text = NULL;

    require(ctx, ns_options_new(ctx, &options) == NS_OK, "there is memory for options");
    ns_options_set_method(options, (ns_method)(choice % 3));
    ns_options_set_steady(options, choice % 5 == 0);
    ns_options_set_steps(options, 2);
    if (accepted(ctx, ns_infer(ctx, wiring, values, options, &result))) {
        const double *on = ns_result_probabilities(result);
        for (size_t i = 0; i < cells; i++)
            require(ctx, on[i] >= 0 && on[i] <= 1, "probabilities lie between 0 and 1");
        accepted(ctx, ns_result_text(ctx, result, (ns_output)(choice / 3 % 5), &text));
    }
    ns_text_free(text);
    ns_result_free(result);
    ns_options_free(options);
}

static ns_structure *
small_wiring(ns_context *ctx)
{
    static const char *const regulators[] = {"A", "B", "A"}, *const regulated[] = {"B", "A", "A"};
    ns_structure *wiring = NULL;

    require(ctx, ns_structure_new(ctx, regulators, regulated, 3, &wiring) == NS_OK,
            "the structure builds");
    return wiring;
}

static void
data(ns_context *ctx, struct input input)
{
    ns_structure *wiring = small_wiring(ctx);
    ns_data *values = NULL;

    if (accepted(ctx, ns_data_load(ctx, as_file(input), wiring, &values)))
        infer(ctx, wiring, values, input.length);
    ns_data_free(values);
    ns_structure_free(wiring);
}

static void
data_alone(ns_context *ctx, struct input input)
{
    ns_data *values = NULL;

    if (accepted(ctx, ns_data_load(ctx, as_file(input), NULL, &values)))
        infer(ctx, NULL, values, input.length);
    ns_data_free(values);
}

enum {
    ROWS = 16,
    COLUMNS = 8
};

struct frame {
    size_t rows, columns;
    const char *headers[COLUMNS], *cells[COLUMNS][ROWS];
    double values[COLUMNS][ROWS];
};

/* Cuts the text into cells. A short line leaves the rest of its row NULL. */
static void
cut_frame(char *text, struct frame *frame)
{
    char *line = strsep(&text, "\n");

    while (line != NULL && frame->columns < COLUMNS)
        frame->headers[frame->columns++] = strsep(&line, ",\t");
    for (; text != NULL && text[0] != '\0' && frame->rows < ROWS; frame->rows++) {
        line = strsep(&text, "\n");
        for (size_t c = 0; c < frame->columns; c++)
            frame->cells[c][frame->rows] = strsep(&line, ",\t");
    }
}

/* NULL unless every cell is a number. */
static const double *
numbers_of(struct frame *frame, size_t column)
{
    for (size_t row = 0; row < frame->rows; row++) {
        char *end = NULL;
        if (frame->cells[column][row] != NULL)
            frame->values[column][row] = strtod(frame->cells[column][row], &end);
        if (end == NULL || end == frame->cells[column][row] || *end != '\0')
            return NULL;
    }
    return frame->values[column];
}

/* A data frame of Python or R, as edges and as expression. */
static void
data_frame(ns_context *ctx, struct input input)
{
    char *text = base_copy_text(ctx, input.text, input.length);
    ns_structure *wiring = input.length % 2 ? small_wiring(ctx) : NULL, *edges = NULL;
    const char *const *texts[COLUMNS];
    const double *numbers[COLUMNS];
    struct frame frame = {0};
    ns_data *values = NULL;

    cut_frame(text, &frame);
    for (size_t c = 0; c < frame.columns; c++) {
        texts[c] = frame.cells[c];
        numbers[c] = numbers_of(&frame, c);
    }
    accepted(ctx,
             ns_structure_from_frame(ctx, frame.rows, frame.columns, frame.headers, texts, &edges));
    if (accepted(ctx, ns_data_from_frame(ctx, frame.rows, frame.columns, frame.headers, numbers,
                                         texts, wiring, &values)))
        infer(ctx, wiring, values, input.length);
    ns_data_free(values);
    ns_structure_free(edges);
    ns_structure_free(wiring);
    base_free(text);
}

const struct target targets[] = {
    {"structure", structure},   {"data", data}, {"data_alone", data_alone},
    {"data_frame", data_frame}, {NULL, NULL},
};
