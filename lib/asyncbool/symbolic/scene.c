#include "symbolic/scene.h"

#include "base/memory.h"

#include <string.h>

static void
set_up(struct ab_scene *scene)
{
    struct ab_dd *dd = &scene->dd;
    const struct ab_encoding *encoding = &scene->encoding;

    scene->rules = AB_DD_NEW(dd, ab_set, encoding->count);
    scene->flips = AB_DD_NEW(dd, struct ab_dd_flip, encoding->count);
    if (scene->rules == NULL || scene->flips == NULL ||
        ab_encoding_rules(dd, scene->network, encoding, scene->rules) != AB_OK)
        return;
    scene->cube = scene->admissible = AB_DD_TRUE;
    for (uint32_t place = encoding->count; place-- > 0;) {
        uint32_t level = ab_value_level(place);
        ab_set guard = ab_dd_equal(dd, ab_dd_not(ab_dd_variable(dd, level)), scene->rules[place]);

        scene->flips[place] = (struct ab_dd_flip){level, guard};
        scene->cube = ab_dd_branch(dd, level, AB_DD_FALSE, scene->cube);
        scene->admissible = ab_dd_and(
            dd, scene->admissible,
            ab_encoding_admissible(dd, scene->network, encoding, encoding->variables[place]));
    }
}

ab_status
ab_scene_run(ab_context *ctx, const ab_network *network, const char *space, double steps,
             ab_scene_fn *job, void *data)
{
    struct ab_schedule schedule = ab_schedule_start(network, steps);
    bool overran = true;
    ab_status status = AB_ERR_TOO_LARGE;

    for (; overran && schedule.left > 0; ab_schedule_advance(&schedule)) {
        struct ab_scene scene = {.network = network};

        status = ab_encoding_make(ctx, network, NULL, space, schedule.ordering, &scene.encoding);
        if (status == AB_OK) {
            ab_schedule_open(ctx, &schedule, &scene.encoding, &scene.dd);
            set_up(&scene);
            status = ab_dd_ok(&scene.dd) ? job(&scene, data) : scene.dd.status;
        }
        overran = scene.dd.status == AB_ERR_TOO_LARGE;
        ab_schedule_close(&schedule, &scene.dd);
        ab_encoding_clear(&scene.encoding);
        base_free(scene.rules);
        base_free(scene.flips);
    }
    return status;
}

ab_set
ab_scene_pattern(struct ab_scene *scene, const char *pattern)
{
    ab_set states = AB_DD_TRUE;

    for (uint32_t place = scene->encoding.count; place-- > 0;) {
        char value = pattern[scene->encoding.variables[place]];
        states =
            ab_dd_branch(&scene->dd, ab_value_level(place), value == '1' ? AB_DD_FALSE : states,
                         value == '0' ? AB_DD_FALSE : states);
    }
    return ab_dd_and(&scene->dd, states, scene->admissible);
}

/* The scene's diagram for a level of the cursor's part, as one module's states read it. */
static ab_set
level_image(struct ab_scene *scene, const ab_cursor *cursor, uint32_t module, uint32_t level)
{
    const struct ab_encoding *encoding = &cursor->part->encoding;

    if (encoding->module_of[level / 2] != module)
        return cursor->values[level] ? AB_DD_TRUE : AB_DD_FALSE;
    return ab_encoding_variable(&scene->dd, &scene->encoding, encoding->variables[level / 2]);
}

/* Rebuilds a module's states in the scene's order. `images` has a zero for each node, and keeps it.
 */
static ab_set
import_states(struct ab_scene *scene, const ab_cursor *cursor, uint32_t module, ab_set states,
              ab_set *images)
{
    const struct ab_dd_node *nodes = cursor->part->nodes;
    struct ab_dd *dd = &scene->dd;
    uint32_t root = states >> 1;

    /* First flag the nodes that the labels upstream leave in reach. */
    images[root] = AB_DD_TRUE;
    for (uint32_t i = root; i > 0; i--) {
        if (images[i] == AB_DD_FALSE)
            continue;
        ab_set choice = level_image(scene, cursor, module, nodes[i].level);
        images[nodes[i].low >> 1] |= choice != AB_DD_TRUE;
        images[nodes[i].high >> 1] |= choice != AB_DD_FALSE;
    }
    images[0] = AB_DD_FALSE;
    for (uint32_t i = 1; i <= root; i++) {
        if (images[i] != AB_DD_FALSE)
            images[i] = ab_dd_if(dd, level_image(scene, cursor, module, nodes[i].level),
                                 images[nodes[i].high >> 1] ^ (nodes[i].high & 1),
                                 images[nodes[i].low >> 1]);
    }
    ab_set imported = images[root] ^ (states & 1);
    memset(images, 0, (root + 1) * sizeof *images);
    return imported;
}

static bool
oscillates_in_scene(const struct ab_scene *scene, const ab_cursor *cursor, uint32_t module)
{
    const struct ab_encoding *encoding = &cursor->part->encoding;

    for (uint32_t i = encoding->first_member[module]; i < encoding->first_member[module + 1]; i++) {
        uint32_t v = encoding->variables[encoding->members[i]];
        if (cursor->pattern[v] == '*')
            return scene->encoding.space[v] == '*';
    }
    return false;
}

ab_set
ab_scene_attractor(struct ab_scene *scene, ab_cursor *cursor)
{
    const struct ab_part *part = cursor->part;
    const uint32_t *first = part->encoding.first_member;
    ab_set states = ab_scene_pattern(scene, cursor->pattern), *images = NULL;

    for (uint32_t m = 0; m < part->encoding.module_count && ab_dd_ok(&scene->dd); m++) {
        if (first[m + 1] - first[m] == 1 || !oscillates_in_scene(scene, cursor, m))
            continue;
        if (images == NULL && (images = AB_DD_NEW(&scene->dd, ab_set, part->node_count)) == NULL)
            break;
        ab_set layer = ab_cursor_layer(cursor, m)[AB_LAYER_STATES];
        states = ab_dd_and(&scene->dd, states, import_states(scene, cursor, m, layer, images));
    }
    base_free(images);
    return states;
}

ab_status
ab_scene_count(struct ab_scene *scene, ab_set states, struct ab_number *number)
{
    struct ab_dd *dd = &scene->dd;
    ab_set count = ab_dd_sum(dd, ab_dd_and(dd, states, scene->admissible), scene->cube);

    BASE_TRY(dd->status);
    return ab_number_read(dd->ctx, number, dd->nodes, count);
}
