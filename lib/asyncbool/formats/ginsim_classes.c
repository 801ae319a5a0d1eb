/*
 * A set is a <priorityClassList id="..."> of <class rank="1" mode="1" content="A B,+ C,-"/>.
 * Classes of equal rank compete, and mode 0 updates a class's variables together. As in GINsim, a
 * name that the model lacks is passed over, and a flip that no class lists belongs to the first in
 * the file.
 */
#include "formats/ginsim_classes.h"

#include "base/memory.h"
#include "formats/xml.h"
#include "network/priority.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum element {
    OTHER = AB_XML_ROOT + 1,
    WANTED_SET
};

struct reading {
    const ab_network *network;
    struct base_names *names;
    const char *wanted;          /* or NULL, for the names alone */
    struct base_text simulation; /* the name of the last one: old files name no set within it */
    double *ranks;               /* of each flip */
    bool has_class;
};

/* A word of a class's content is "A", "A,+" or "A,-". Returns the species, or BASE_NO_NAME. */
static uint32_t
rank_word(const struct reading *r, const char *word, size_t length, double rank)
{
    bool directed = length > 2 && word[length - 2] == ',' && strchr("+-", word[length - 1]) != NULL;
    uint32_t number =
        base_names_find(&r->network->species_names, word, directed ? length - 2 : length);

    if (number == BASE_NO_NAME)
        return number;
    const struct ab_species *species = &r->network->species[number];
    for (size_t flip = 0; flip < 2 * (size_t)species->max_level; flip++)
        if (!directed || word[length - 1] == "+-"[flip % 2])
            r->ranks[2 * (size_t)species->first + flip] = rank;
    return number;
}

static ab_status
read_class(struct ab_xml *xml, struct reading *r)
{
    ab_context *ctx = xml->source->ctx;
    uint32_t first = BASE_NO_NAME;
    const char *word, *typed;
    char *end;

    BASE_TRY(ab_xml_required(xml, "content", &word));
    BASE_TRY(ab_xml_required(xml, "rank", &typed));
    double rank = base_parse_number(ctx, typed, &end);
    if (end == typed || !isfinite(rank))
        return base_fail(ctx, AB_ERR_SYNTAX, "a rank must be a number, not '%.200s'", typed);
    for (size_t flip = 0; !r->has_class && flip < 2 * (size_t)r->network->variable_count; flip++)
        r->ranks[flip] = rank;
    r->has_class = true;
    for (; *(word += strspn(word, " ")) != '\0'; word += strcspn(word, " ")) {
        uint32_t species = rank_word(r, word, strcspn(word, " "), rank);
        first = first == BASE_NO_NAME ? species : first;
        if (species != BASE_NO_NAME && species != first && ab_xml_is(xml, "mode", "0"))
            return base_fail(ctx, AB_ERR_UNSUPPORTED,
                             "the set '%.200s' has a synchronous class, but here variables update "
                             "one at a time; list the classes to have them asynchronous",
                             r->wanted);
    }
    return AB_OK;
}

/* Of two sets with one name, the first counts. */
static ab_status
open_set(struct ab_xml *xml, struct reading *r, struct ab_xml_element *element)
{
    const char *id = ab_xml_attribute(xml, "id"), *name = id != NULL ? id : r->simulation.data;
    size_t known = r->names->count;
    uint32_t number;

    if (name == NULL)
        return AB_OK;
    BASE_TRY(base_names_add(xml->source->ctx, r->names, name, strlen(name), &number));
    if (number == known && r->wanted != NULL && strcmp(name, r->wanted) == 0)
        element->kind = WANTED_SET;
    return AB_OK;
}

static ab_status
open_element(struct ab_xml *xml, struct ab_xml_element *parent, const char *name,
             struct ab_xml_element *element)
{
    struct reading *r = xml->user;

    element->kind = OTHER;
    if (parent->kind == WANTED_SET && strcmp(name, "class") == 0)
        return read_class(xml, r);
    if (strcmp(name, "priorityClassList") == 0)
        return open_set(xml, r, element);
    if (strcmp(name, "parameter") == 0 && ab_xml_attribute(xml, "name") != NULL) {
        r->simulation.length = 0;
        base_puts(&r->simulation, ab_xml_attribute(xml, "name"));
    }
    return r->simulation.status;
}

static ab_status
close_element(struct ab_xml *xml, struct ab_xml_element *element)
{
    (void)xml;
    (void)element;
    return AB_OK;
}

static ab_status
read_sets(ab_context *ctx, struct reading *r)
{
    const char *text = r->network->metadata.simulations;

    if (text == NULL)
        return AB_OK;
    struct ab_source source = {ctx, "the archive's reg2dyn_parameters", text, strlen(text)};
    r->simulation.ctx = ctx;
    ab_status status =
        ab_xml_read(&(struct ab_xml){&source, r, open_element, .close = close_element});
    base_free(r->simulation.data);
    return status;
}

ab_status
ab_stored_priorities(ab_context *ctx, const ab_network *network, struct base_names *names)
{
    return read_sets(ctx, &(struct reading){network, .names = names});
}

static ab_status
fail_unknown(ab_context *ctx, const struct reading *r)
{
    struct base_text list = {.ctx = ctx};

    for (size_t i = 0; i < r->names->count && list.length < BASE_MESSAGE_SIZE; i++)
        base_printf(&list, "%s'%s'", i == 0 ? "; it has " : ", ", r->names->names[i]);
    if (list.status == AB_OK)
        list.status = base_fail(ctx, AB_ERR_ARGUMENT,
                                "the model's file stores no priority classes named '%.200s'%s",
                                r->wanted, list.data != NULL ? list.data : "");
    base_free(list.data);
    return list.status;
}

static int
compare_ranks(const void *left, const void *right)
{
    double a = **(const double *const *)left, b = **(const double *const *)right;

    return (a > b) - (a < b);
}

/* Numbers the distinct ranks from 1. */
static ab_status
number_ranks(ab_context *ctx, const double *ranks, size_t count, uint32_t *classes)
{
    const double **sorted = BASE_NEW(ctx, const double *, count);
    uint32_t number = 0;

    if (sorted == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        sorted[i] = &ranks[i];
    qsort((void *)sorted, count, sizeof *sorted, compare_ranks);
    for (size_t i = 0; i < count; i++) {
        number += i == 0 || *sorted[i] != *sorted[i - 1];
        classes[sorted[i] - ranks] = number;
    }
    base_free((void *)sorted);
    return AB_OK;
}

static ab_status
read_stored(ab_context *ctx, const ab_network *network, const char *name, uint32_t *classes)
{
    size_t count = 2 * (size_t)network->variable_count;
    struct base_names names = {0};
    struct reading r = {network, &names, name, .ranks = BASE_NEW(ctx, double, count)};
    ab_status status = r.ranks != NULL ? read_sets(ctx, &r) : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        status = base_names_find(&names, name, strlen(name)) != BASE_NO_NAME
                     ? number_ranks(ctx, r.ranks, count, classes)
                     : fail_unknown(ctx, &r);
    base_names_clear(&names);
    base_free(r.ranks);
    return status;
}

ab_status
ab_network_prioritize(ab_context *ctx, const ab_network *network, const char *const *classes,
                      size_t count, ab_network **out)
{
    BASE_ENTER(ctx, out, network != NULL && (classes != NULL || count == 0));
    for (size_t i = 0; i < count; i++) {
        BASE_REQUIRE(ctx, classes[i] != NULL);
        if (classes[i][0] == '@' && count > 1)
            return base_fail(ctx, AB_ERR_ARGUMENT,
                             "%.200s stands for all the classes, so give no others", classes[i]);
    }
    uint32_t *numbers = BASE_NEW(ctx, uint32_t, 2 * (uint64_t)network->variable_count);
    if (numbers == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = count == 1 && classes[0][0] == '@'
                           ? read_stored(ctx, network, classes[0] + 1, numbers)
                           : ab_classes_parse(ctx, network, classes, count, numbers);
    if (status == AB_OK)
        status = ab_network_set_classes(ctx, network, numbers, out);
    base_free(numbers);
    return status;
}
