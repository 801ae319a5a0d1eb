/**
 * @file
 * Reading and writing model files. doc/formats.md says how each format is understood.
 */
#ifndef ASYNCBOOL_FORMATS_H
#define ASYNCBOOL_FORMATS_H

#include <asyncbool/network.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ab_format {
    AB_FORMAT_AUTO = 0, /**< From the file's extension, else from its content. */
    AB_FORMAT_BNET = 1,
    AB_FORMAT_SBML = 2,
    AB_FORMAT_GINML = 3, /**< Plain or zipped. It is read, but not written. */
    AB_FORMAT_AEON = 4,
    AB_FORMAT_BOOLEANNET = 5,    /**< It is read, but not written. */
    AB_FORMAT_MABOSS = 6,        /**< The .bnd file. */
    AB_FORMAT_MABOSS_CONFIG = 7, /**< The .cfg file; it is read only with its .bnd. */

    /**
     * The library's own bytes, which keep everything: levels, rates, the start, fixed values,
     * display names, annotations, and stored states and mutants. They carry a version, and are the
     * same on every machine.
     */
    AB_FORMAT_SNAPSHOT = 8,

    AB_FORMAT_SIF = 9 /**< CellNOpt's, with AND gates. It is read, but not written. */
} ab_format;

/** Bytes that the library wrote. */
typedef struct ab_bytes ab_bytes;

/** A short name, such as "bnet" or "sbml"; NULL if there is no such format. */
AB_API const char *ab_format_name(ab_format format);

/** The format with this short name or extension, in any case. The error lists the names. */
AB_API AB_MUST_CHECK ab_status ab_format_lookup(ab_context *ctx, const char *name,
                                                ab_format *format);

/**
 * Read a model file. A syntax error names the file, line, column and cause.
 * A MaBoSS model such as a.bnd takes a.cfg, or else a.bnd.cfg, if one is beside it.
 */
AB_API AB_MUST_CHECK ab_status ab_network_load(ab_context *ctx, const char *path, ab_format format,
                                               ab_network **out);

/** Read a model from memory. @p data need not be terminated. */
AB_API AB_MUST_CHECK ab_status ab_network_parse(ab_context *ctx, const void *data, size_t length,
                                                ab_format format, ab_network **out);

/** Read a MaBoSS model with a given .cfg file; with none if @p config_path is NULL. */
AB_API AB_MUST_CHECK ab_status ab_network_load_maboss(ab_context *ctx, const char *path,
                                                      const char *config_path, ab_network **out);

/** The same with any number of .cfg files, of which a later one overrides an earlier one. */
AB_API AB_MUST_CHECK ab_status ab_network_load_maboss_configs(ab_context *ctx, const char *path,
                                                              const char *const *config_paths,
                                                              size_t count, ab_network **out);

/**
 * The same with other values for some parameters. Those derived from them follow.
 *
 * @param config_paths  NULL for the .cfg file beside the model.
 * @param parameters    Such as "$u_A=2, $Low_B=1", with or without the dollars. May be NULL.
 */
AB_API AB_MUST_CHECK ab_status ab_network_load_maboss_with(ab_context *ctx, const char *path,
                                                           const char *const *config_paths,
                                                           size_t count, const char *parameters,
                                                           ab_network **out);

/** Read a MaBoSS model and its configuration, which may be NULL, from memory. */
AB_API AB_MUST_CHECK ab_status ab_network_parse_maboss(ab_context *ctx, const void *data,
                                                       size_t length, const void *config,
                                                       size_t config_length, ab_network **out);

/** The same with other values for some parameters, as in ab_network_load_maboss_with(). */
AB_API AB_MUST_CHECK ab_status ab_network_parse_maboss_with(ab_context *ctx, const void *data,
                                                            size_t length, const void *config,
                                                            size_t config_length,
                                                            const char *parameters,
                                                            ab_network **out);

/**
 * Write a model file, whole or not at all. Warns of all that the format cannot hold.
 * MaBoSS gets its .cfg file beside it. One that is there already is replaced only together with its
 * model, and is kept under another name, with a warning, unless it is as this library wrote it.
 */
AB_API AB_MUST_CHECK ab_status ab_network_save(ab_context *ctx, const ab_network *network,
                                               const char *path, ab_format format);

/** Write a model to memory, with the same warnings. */
AB_API AB_MUST_CHECK ab_status ab_network_write(ab_context *ctx, const ab_network *network,
                                                ab_format format, ab_bytes **out);

/** Write each variable's rule on a line, for display: names stay as they are, in quotes if odd. */
AB_API AB_MUST_CHECK ab_status ab_network_write_rules(ab_context *ctx, const ab_network *network,
                                                      ab_bytes **out);

/** The bytes, and then a zero that their size does not count. They live as long as the handle. */
AB_API const char *ab_bytes_data(const ab_bytes *bytes);

/** How many bytes there are. */
AB_API size_t ab_bytes_size(const ab_bytes *bytes);

/** Release the bytes. */
AB_API void ab_bytes_free(ab_bytes *bytes);

#ifdef __cplusplus
}
#endif

#endif
