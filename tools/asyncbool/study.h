/* What the commands on chains share. Their results last until the command ends. */
#ifndef ASYNCBOOL_STUDY_H
#define ASYNCBOOL_STUDY_H

#include "report.h"

/* A model and its chain, as the options ask. */
struct study {
    ab_network *network;
    ab_start *start;     /* may be NULL */
    ab_weights *weights; /* may be NULL */
    const ab_dag *dag;
    ab_chain *chain;
    bool lumped;
    ab_csr *members;
    char *pattern; /* room for one */
};

/* Which states the graph holds. */
enum scope {
    SCOPE_ENOUGH, /* at least those that the start reaches */
    SCOPE_START,  /* just those that --start or the file's start reaches; without either, all */
    SCOPE_EXACTLY /* all, or with --start just those that it reaches */
};

/* study_begin() is study_dag() and then study_chain(). */
ab_status study_begin(struct cli_call *call, enum scope scope, struct study *study);
ab_status study_dag(struct cli_call *call, enum scope scope, struct study *study);
ab_status study_chain(struct cli_call *call, struct study *study);

/* Sets `pattern` to that of a state or component. */
ab_status study_place(struct cli_call *call, struct study *study, uint64_t place);

/* Zeroed numbers; NULL, with the failure recorded, if they are over the memory limit. */
double *study_numbers(struct cli_call *call, uint64_t rows, uint64_t columns);

/* Sizes that differ by rounding alone count as equal. */
struct ranked {
    float size;
    uint32_t index;
};

struct ranking {
    struct ranked *items;
    size_t count, listed; /* the latter within --limit */
};

/* Orders values by their size, the greatest first. Those that are 0 count only with `zeros`. */
struct ranking study_rank(struct cli_call *call, const double *values, size_t count, bool zeros);

/* report_left_out(), as the field "<things>_left_out". */
void study_left_out(struct cli_call *call, const char *things, uint64_t count, uint64_t listed);

extern const struct cli_option option_phenotype;

struct phenotypes {
    const char **names, **conditions;
    size_t count;
};

/* Reads --phenotype. */
ab_status study_phenotypes(struct cli_call *call, const ab_network *network,
                           struct phenotypes *phenotypes);

/* The same from another option. */
ab_status study_phenotypes_of(struct cli_call *call, const struct cli_option *option,
                              const ab_network *network, struct phenotypes *phenotypes);

/* The field "phenotypes". */
void study_phenotype_names(struct out *out, const struct phenotypes *phenotypes);

/*
 * A table whose rows end with a probability for each variable and phenotype: as two lists in JSON,
 * and otherwise as a column for each name.
 */
void study_begin_table(struct cli_call *call, const ab_network *network,
                       const struct phenotypes *phenotypes, const char *key, const char *title,
                       const struct out_column *leading, size_t leading_count);
void study_row(struct out *out, const ab_network *network, const struct phenotypes *phenotypes,
               const double *values, double bound);

/* One list in JSON, and otherwise a value each. People see no digits far below the bound. */
void study_probabilities(struct out *out, const double *values, size_t count, double bound);

/* One value: a bound, which people see rounded up to one digit. */
void study_error(struct out *out, double bound);

/* The field "error_bound". */
void study_bound(struct out *out, double bound);

#endif
