/*
 * A rule for observed rows, as a decision tree that splits on the most telling column. Its cost
 * follows the rows, and a nested canalising rule such as a & (b | c) comes out in that form.
 */
#include "base/memory.h"
#include "operational/sufficient.h"

#include <string.h>

enum {
    ROWS_PER_POLL = 1024
};

struct branch {
    uint32_t begin, middle, end; /* in `order`; rows with the column on come first */
    uint32_t column;
    bool has_yes;
    ab_literal yes;
};

struct fitting {
    ab_context *ctx;
    const struct ab_rows *rows;
    uint32_t *order;
    uint32_t (*on)[2]; /* for each column: the rows of each value that have it on */
    struct branch *stack;
};

static double
impurity(double zeros, double ones)
{
    return zeros * ones / (zeros + ones);
}

/* Sets the branch's column, or AB_NO_ROW if its rows have one value. */
static ab_status
choose_column(const struct fitting *fitting, struct branch *branch)
{
    const struct ab_rows *rows = fitting->rows;
    uint32_t all[2] = {0, 0};
    double best = 0;

    memset(fitting->on, 0, rows->width * sizeof *fitting->on);
    for (uint32_t at = branch->begin; at < branch->end; at++) {
        const uint64_t *row = ab_row(rows, fitting->order[at]);
        all[row[rows->words]]++;
        for (size_t i = 0; i < rows->words; i++)
            for (uint64_t left = row[i]; left != 0; left &= left - 1)
                fitting->on[64 * i + (size_t)__builtin_ctzll(left)][row[rows->words]]++;
        if (at % ROWS_PER_POLL == 0)
            BASE_TRY(base_poll(fitting->ctx, 0));
    }
    branch->column = AB_NO_ROW;
    for (uint32_t column = 0; column < rows->width && all[0] > 0 && all[1] > 0; column++) {
        const uint32_t *on = fitting->on[column];
        if (on[0] + on[1] == 0 || on[0] + on[1] == all[0] + all[1])
            continue;
        double yes = impurity(on[0], on[1]), no = impurity(all[0] - on[0], all[1] - on[1]);
        /* A column that settles one side goes first, since it is then read only once. */
        double score = yes + no + (yes == 0 || no == 0 ? 0 : rows->table.count);
        if (branch->column == AB_NO_ROW || score < best) {
            branch->column = column;
            best = score;
        }
    }
    return AB_OK;
}

static void
partition(const struct fitting *fitting, struct branch *branch)
{
    uint32_t *order = fitting->order;

    branch->middle = branch->begin;
    for (uint32_t at = branch->begin; at < branch->end; at++) {
        uint32_t number = order[at];
        if (ab_state_bit(ab_row(fitting->rows, number), branch->column)) {
            order[at] = order[branch->middle];
            order[branch->middle++] = number;
        }
    }
}

static ab_status
grow_tree(const struct fitting *fitting, struct ab_circuit *circuit, const ab_literal *columns,
          ab_literal *rule)
{
    struct branch *top = fitting->stack;

    for (uint32_t number = 0; number < fitting->rows->table.count; number++)
        fitting->order[number] = number;
    *top = (struct branch){.end = fitting->rows->table.count};
    for (;;) {
        BASE_TRY(choose_column(fitting, top));
        if (top->column != AB_NO_ROW) {
            partition(fitting, top);
            top[1] = (struct branch){.begin = top->begin, .end = top->middle};
            top++;
            continue;
        }
        *rule = *ab_row_note(fitting->rows, fitting->order[top->begin]) ? AB_TRUE : AB_FALSE;
        for (; top > fitting->stack && top[-1].has_yes; top--)
            *rule = ab_choose(circuit, columns[top[-1].column], top[-1].yes, *rule);
        if (top == fitting->stack)
            return circuit->status;
        top[-1].has_yes = true;
        top[-1].yes = *rule;
        *top = (struct branch){.begin = top[-1].middle, .end = top[-1].end};
    }
}

ab_status
ab_fit_rule(struct ab_circuit *circuit, const struct ab_rows *rows, const ab_literal *columns,
            ab_literal *rule)
{
    ab_context *ctx = circuit->ctx;
    struct fitting fitting = {ctx, rows, BASE_NEW(ctx, uint32_t, rows->table.count),
                              base_alloc(ctx, rows->width, sizeof *fitting.on),
                              BASE_NEW(ctx, struct branch, rows->width + 1)};
    ab_status status = AB_ERR_NO_MEMORY;

    if (fitting.order != NULL && fitting.on != NULL && fitting.stack != NULL)
        status = grow_tree(&fitting, circuit, columns, rule);
    base_free(fitting.order);
    base_free(fitting.on);
    base_free(fitting.stack);
    return status;
}
