/* Writing a network in a chosen format, and saying what that loses. */
#include "base/file.h"
#include "base/memory.h"
#include "formats/catalogue.h"
#include "formats/maboss.h"
#include "formats/metadata.h"
#include "formats/writer.h"

#include <string.h>

struct ab_bytes {
    char *data;
    size_t size;
};

const char *
ab_bytes_data(const ab_bytes *bytes)
{
    return bytes != NULL ? bytes->data : NULL;
}

size_t
ab_bytes_size(const ab_bytes *bytes)
{
    return bytes != NULL ? bytes->size : 0;
}

void
ab_bytes_free(ab_bytes *bytes)
{
    if (bytes != NULL)
        base_free(bytes->data);
    base_free(bytes);
}

static ab_status
warn_of_losses(ab_context *ctx, const ab_network *network, ab_format format)
{
    const char *title = ab_format_title(format);
    const char *levelled = NULL, *fixed = NULL, *confined = NULL;

    if (format == AB_FORMAT_SNAPSHOT || format == AB_FORMAT_MABOSS_CONFIG)
        return AB_OK;
    for (uint32_t v = network->variable_count; v-- > 0;) {
        if (network->variables[v].threshold > 0)
            levelled = ab_network_species_name(network, v);
        if (network->variables[v].fixed >= 0)
            fixed = ab_network_species_name(network, v);
        else if (network->variables[v].confined)
            confined = ab_network_species_name(network, v);
    }
    if (levelled != NULL && format != AB_FORMAT_SBML)
        BASE_TRY(base_warn(ctx,
                           "the levels are lost: %s has none, so a variable such as %s becomes one "
                           "for each level; the attractors are the same, but states that stand for "
                           "no level now count in basins; "
                           "SBML-qual keeps levels",
                           title, levelled));
    if (ab_network_has_rates(network) && format != AB_FORMAT_MABOSS)
        BASE_TRY(base_warn(ctx, "the rates are lost: %s has none; MaBoSS keeps them", title));
    if (network->instant != AB_FALSE && format != AB_FORMAT_MABOSS)
        BASE_TRY(base_warn(ctx,
                           "flips that happen at once no longer go first in %s, which may "
                           "change the attractors",
                           title));
    if (network->tick > 0 && format != AB_FORMAT_MABOSS)
        BASE_TRY(base_warn(ctx, "discrete time is lost: %s has none; MaBoSS keeps it", title));
    if (ab_network_has_start(network) && format != AB_FORMAT_MABOSS)
        BASE_TRY(base_warn(ctx, "the start values are lost in %s; MaBoSS keeps them", title));
    if ((network->declared_outputs != NULL || network->max_time > 0) && format != AB_FORMAT_MABOSS)
        BASE_TRY(base_warn(ctx, "%s lost in %s; MaBoSS keeps %s",
                           network->declared_outputs == NULL ? "max_time is"
                           : network->max_time > 0           ? "the outputs and max_time are"
                                                             : "the outputs are",
                           title, network->declared_outputs == NULL ? "it" : "them"));
    if (network->stored.longest_name > 0)
        BASE_TRY(base_warn(ctx,
                           "the stored states and mutants are lost: %s has none; a snapshot "
                           "(.absnap) keeps them",
                           title));
    if (confined != NULL && format != AB_FORMAT_MABOSS)
        BASE_TRY(base_warn(ctx,
                           "a range such as that of %s stays in its rule, but no longer limits "
                           "where it starts",
                           confined));
    if (network->display_names.count > 0 && format != AB_FORMAT_SBML)
        BASE_TRY(base_warn(ctx, "%s has no display names, so they are only in comments", title));
    BASE_TRY(ab_warn_of_lost_metadata(ctx, network, format));
    if (fixed != NULL)
        BASE_TRY(base_warn(ctx,
                           "a fixed variable such as %s gets a constant rule, so its other values "
                           "are states again",
                           fixed));
    return AB_OK;
}

static ab_status
write_as(struct ab_writer *writer, ab_format format)
{
    if (format == AB_FORMAT_BNET || format == AB_FORMAT_AEON || format == AB_FORMAT_MABOSS)
        BASE_TRY(ab_rewrite_levels(writer));
    switch (format) {
    case AB_FORMAT_BNET:
        return ab_write_bnet(writer);
    case AB_FORMAT_SBML:
        return ab_write_sbml(writer);
    case AB_FORMAT_AEON:
        return ab_write_aeon(writer);
    case AB_FORMAT_MABOSS:
        return ab_write_maboss(writer);
    case AB_FORMAT_MABOSS_CONFIG:
        return ab_write_maboss_config(writer);
    case AB_FORMAT_SNAPSHOT:
        return ab_write_snapshot(writer);
    case AB_FORMAT_AUTO:
        return base_fail(writer->ctx, AB_ERR_ARGUMENT,
                         "name a format to write: bnet, sbml, aeon or maboss");
    default:
        return base_fail(writer->ctx, AB_ERR_UNSUPPORTED,
                         "%s is read but not written; write bnet, sbml, aeon or maboss",
                         ab_format_title(format));
    }
}

static ab_status
hand_over(struct ab_writer *writer, ab_status status, ab_bytes **out)
{
    if (status == AB_OK && (*out = BASE_NEW(writer->ctx, ab_bytes, 1)) == NULL)
        status = AB_ERR_NO_MEMORY;
    if (status == AB_OK) {
        **out = (ab_bytes){writer->text.data, writer->text.length};
        writer->text.data = NULL;
    }
    ab_writer_clear(writer);
    return status;
}

ab_status
ab_network_write(ab_context *ctx, const ab_network *network, ab_format format, ab_bytes **out)
{
    struct ab_writer writer = {.ctx = ctx, .text.ctx = ctx};
    ab_network view;

    BASE_ENTER(ctx, out, network != NULL);
    writer.network = ab_network_as_given(network, &view);
    BASE_TRY(ab_format_check(ctx, format));
    if (ab_has_priorities(network) && format != AB_FORMAT_SNAPSHOT && format != AB_FORMAT_AUTO)
        return base_fail(ctx, AB_ERR_UNSUPPORTED,
                         "%s cannot hold priority classes, and without them the model behaves "
                         "differently; write a snapshot (.absnap), or leave the classes out",
                         ab_format_title(format));
    base_stage(ctx, "writing the model", 0);
    ab_status status = write_as(&writer, format);
    if (status == AB_OK)
        status = writer.text.status;
    if (status == AB_OK)
        status = warn_of_losses(ctx, network, format);
    return hand_over(&writer, status, out);
}

ab_status
ab_network_write_rules(ab_context *ctx, const ab_network *network, ab_bytes **out)
{
    struct ab_writer writer = {.ctx = ctx, .text.ctx = ctx};
    ab_network view;

    BASE_ENTER(ctx, out, network != NULL);
    writer.network = ab_network_as_given(network, &view);
    base_stage(ctx, "writing the rules", 0);
    return hand_over(&writer, ab_write_rules(&writer), out);
}

ab_status
ab_network_save(ab_context *ctx, const ab_network *network, const char *path, ab_format format)
{
    ab_bytes *bytes;

    BASE_REQUIRE(ctx, network != NULL && path != NULL);
    if (format == AB_FORMAT_AUTO)
        format = ab_format_of_path(path);
    size_t length = strlen(path);
    if (format == AB_FORMAT_AUTO && length > 4 && ab_is_word(path + length - 4, 4, ".xml"))
        format = AB_FORMAT_SBML;
    if (format == AB_FORMAT_AUTO)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "cannot tell a format from the name %s; end it in .bnet, .sbml, .aeon or "
                         ".bnd, or name the format",
                         path);
    BASE_TRY(ab_network_write(ctx, network, format, &bytes));
    ab_status status = format == AB_FORMAT_MABOSS
                           ? ab_maboss_save(ctx, network, path, bytes)
                           : base_write_file(ctx, path, bytes->data, bytes->size);
    ab_bytes_free(bytes);
    return status;
}
