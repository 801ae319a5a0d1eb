/* What the code for MaBoSS's two files shares. */
#ifndef FORMATS_MABOSS_H
#define FORMATS_MABOSS_H

#include "base/text.h"
#include "formats/reader.h"

#include <asyncbool/formats.h>

/* MaBoSS's defaults. */
#define AB_MABOSS_TICK 0.5
#define AB_MABOSS_MAX_TIME 1000

extern const struct ab_syntax ab_maboss_syntax;

/* Start from {.time_tick = AB_MABOSS_TICK}. */
struct ab_maboss_config {
    struct base_names parameters; /* with their '$' */
    double *values;
    size_t value_capacity;
    size_t set_count; /* of the first parameters, which the caller set and no file changes */
    bool *met;        /* for each of those, whether a file has it */
    bool *internal;   /* for each node; NULL until a file says of any */
    ab_start *start;  /* NULL without start values; it does not know its network's identity yet */
    bool discrete_time;
    double time_tick, max_time;
};

/* Reads "$k=2, slow=0.5" into an empty `config`. */
ab_status ab_maboss_set_parameters(ab_context *ctx, const char *text,
                                   struct ab_maboss_config *config);

/* A parameter's number, or BASE_NO_NAME. It counts as met. */
uint32_t ab_maboss_find_parameter(struct ab_maboss_config *config, const char *name, size_t length);

/* Fails for a parameter that the caller set, but that the model does not have. */
ab_status ab_maboss_check_parameters(ab_context *ctx, const struct ab_maboss_config *config);

/* Adds a file to `config`. `nodes` are the model's variables, in their final order. */
ab_status ab_maboss_read_config(const struct ab_source *source, const struct base_names *nodes,
                                struct ab_maboss_config *config);
void ab_maboss_config_clear(struct ab_maboss_config *config);

/* Takes a string in double quotes, if one is next. */
ab_status ab_maboss_skip_string(struct ab_parser *parser, bool *found);

/* The path of the .cfg file beside a model, for base_free(); NULL, with a warning, if none is. */
ab_status ab_maboss_find_config(ab_context *ctx, const char *path, char **out);

/* Writes the bytes of a .bnd file, and the network's .cfg file beside it: both or neither. */
ab_status ab_maboss_save(ab_context *ctx, const ab_network *network, const char *path,
                         const ab_bytes *model);

/* Ends a .cfg file with a checksum, by which it is known not to have been edited since. */
void ab_maboss_sign_config(struct base_text *text);

#endif
