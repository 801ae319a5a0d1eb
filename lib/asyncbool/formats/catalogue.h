/* The formats: their names and extensions, and how their content looks. */
#ifndef FORMATS_CATALOGUE_H
#define FORMATS_CATALOGUE_H

#include "base/text.h"
#include "network/source.h"

#include <asyncbool/formats.h>

/* Fails unless the number is that of a format, or AB_FORMAT_AUTO. */
ab_status ab_format_check(ab_context *ctx, ab_format format);

/* For a sentence, such as "SBML-qual". */
const char *ab_format_title(ab_format format);

/* Both give AB_FORMAT_AUTO where they cannot tell. */
ab_format ab_format_of_path(const char *path);
ab_format ab_format_of_content(const struct ab_source *source);

/* At its dot; or the end of the path if there is none. */
const char *ab_find_extension(const char *path);

#endif
