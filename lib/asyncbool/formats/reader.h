/* What the readers share. A reader that fails may leave a network in `out`, for its caller to free.
 */
#ifndef FORMATS_READER_H
#define FORMATS_READER_H

#include "base/text.h"
#include "formats/prover.h"

/* A model being read into a builder. */
struct ab_reader {
    ab_context *ctx;
    const struct ab_source *source;
    ab_builder *builder;
    struct ab_parser parser;
    struct ab_evaluator evaluator;
    struct ab_prover prover;
};

/* Clear the reader even if this fails. */
ab_status ab_reader_init(struct ab_reader *reader, const struct ab_source *source,
                         const struct ab_syntax *syntax);
void ab_reader_clear(struct ab_reader *reader);

/* The species of a name that the parser found, which must not be a constant. */
ab_status ab_reader_species(struct ab_reader *reader, struct ab_term name, uint32_t *species);

/* Declares a species whose rule begins at `name`. Fails, naming both lines, if it has one. */
ab_status ab_reader_define(struct ab_reader *reader, struct ab_term name, uint32_t *species);

/* Parses an expression and makes it the rule of `species`. */
ab_status ab_reader_rule(struct ab_reader *reader, uint32_t species);

struct ab_outcome {
    ab_literal when;
    uint32_t level;
};

/* The species tends to the level of the first outcome that holds, else to `otherwise`. */
void ab_reader_outcomes(struct ab_reader *reader, uint32_t species,
                        const struct ab_outcome *outcomes, size_t count, uint32_t otherwise);

/* Where outcomes of different levels hold at once: AB_FALSE if that is provably nowhere. */
ab_literal ab_reader_conflict(struct ab_reader *reader, const struct ab_outcome *outcomes,
                              size_t count);

/* Fails for a name without a rule that is more likely a slip: a lone number, or a sum. */
ab_status ab_reader_check_inputs(const struct ab_reader *reader);

/* A species' number in the finished network. */
uint32_t ab_reader_placed(const struct ab_reader *reader, const ab_network *network,
                          uint32_t species);

/* Makes the network, unless the text had no variables. */
ab_status ab_reader_finish(struct ab_reader *reader, ab_network **out);

/* Hands the XML that is left of a file over to its network. */
void ab_reader_keep(ab_network *network, struct base_text *document, unsigned extras);

#define AB_SNAPSHOT_MAGIC "\211asyncbool\r\n"

static inline bool
ab_is_zip(const struct ab_source *source)
{
    const char *text = source->text;

    return text[0] == 'P' && text[1] == 'K' && (text[2] == 3 || text[2] == 5);
}

ab_status ab_read_bnet(const struct ab_source *source, ab_network **out);
ab_status ab_read_aeon(const struct ab_source *source, ab_network **out);
ab_status ab_read_booleannet(const struct ab_source *source, ab_network **out);
ab_status ab_read_sif(const struct ab_source *source, ab_network **out);
ab_status ab_read_sbml(const struct ab_source *source, ab_network **out);
ab_status ab_read_zginml(const struct ab_source *source, ab_network **out);

/* `stored` are the entries of its archive that hold states and mutants. */
ab_status ab_read_ginml(const struct ab_source *source, const struct ab_source *stored,
                        size_t stored_count, ab_network **out);

/* MaBoSS's .cfg files, and values that override their parameters. */
struct ab_configs {
    const struct ab_source *items;
    size_t count;
    const char *parameters; /* or NULL */
};

ab_status ab_read_maboss(const struct ab_source *source, struct ab_configs configs,
                         ab_network **out);
ab_status ab_read_snapshot(const struct ab_source *source, ab_network **out);

#endif
