// Turns each channel of a glTF animation, with its sampler, into a channel of the scene's.
#include "io/gltf/animations.h"

#include "io/gltf/fields.h"
#include "io/gltf/optional.h"
#include "io/gltf/transforms.h"
#include "kinemesh/animation.h"

typedef struct reader {
    km_gltf *gltf;
    km_scene *scene;
    const km_object *objects;
    uint64_t numbers_read; // those of faulty channels too
    km_error *error;

    // The animation at hand.
    const json_t *json;
    km_animation animation;
} reader;

// A word's index in a list, or KM_NONE.
static uint32_t index_of(const json_t *word, const char *const *words, uint32_t count) {
    for (uint32_t i = 0; i < count && json_is_string(word); i++)
        if (strcmp(json_string_value(word), words[i]) == 0)
            return i;
    return KM_NONE;
}

static km_status read_keys(reader *r, const json_t *sampler, const char *key, uint32_t width,
                           km_accessor_data *data) {
    uint32_t accessor = 0;
    KM_TRY(km_gltf_index(sampler, key, true, &accessor, r->error));
    KM_TRY_IN(km_gltf_read_optional_floats(r->gltf, accessor, width, data, r->error), r->error,
              "%s", key);
    r->numbers_read += (uint64_t)data->count * width;
    if (r->numbers_read > KM_SCENE_MAX_KEY_NUMBERS)
        return KM_FAIL(r->error, KM_LIMIT_PASSED,
                       "the keyframes pass the limit of %d numbers, so no more are read",
                       KM_SCENE_MAX_KEY_NUMBERS);
    return KM_OK;
}

// The caller frees `keys`, which are the times and the values.
static km_status read_sampler(reader *r, const json_t *channel, km_channel_def *def,
                              km_accessor_data keys[2]) {
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    static const uint32_t widths[] = {3, 4, 3, 1};
    uint32_t index = 0;
    KM_TRY(km_gltf_index(channel, "sampler", true, &index, r->error));
    const json_t *sampler = json_array_get(json_object_get(r->json, "samplers"), index),
                 *interpolation = json_object_get(sampler, "interpolation");
    if (!json_is_object(sampler))
        return KM_BAD(r->error, "there is no sampler %u", index);
    const uint32_t kind =
        interpolation ? index_of(interpolation, interpolations, KM_COUNT_OF(interpolations)) : 0;
    if (kind == KM_NONE)
        return KM_BAD(r->error, "interpolation is not LINEAR, STEP or CUBICSPLINE");
    KM_TRY(read_keys(r, sampler, "input", 1, &keys[0]));
    KM_TRY(read_keys(r, sampler, "output", widths[def->path], &keys[1]));
    *def = (km_channel_def){
        def->size,      def->object,   def->path,      (km_interpolation)kind,
        keys[0].floats, keys[0].count, keys[1].floats, keys[1].count * widths[def->path]};
    return KM_OK;
}

// A channel with no node is an extension's, and one for a node of another scene has nothing to
// move.
static km_status read_channel(reader *r, const json_t *channel) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    const json_t *target = json_object_get(channel, "target");
    uint32_t index = KM_NONE;
    json_t *node;
    if (!json_is_object(target))
        return KM_BAD(r->error, "target is missing");
    KM_TRY(km_gltf_index(target, "node", false, &index, r->error));
    if (index == KM_NONE)
        return KM_OK;
    KM_TRY_IN(km_gltf_item(r->gltf, "nodes", index, &node, r->error), r->error, "node");
    const uint32_t path = index_of(json_object_get(target, "path"), paths, KM_COUNT_OF(paths));
    if (path == KM_NONE)
        return KM_BAD(r->error, "path is not translation, rotation, scale or weights");
    if (r->objects[index].id == 0)
        return KM_OK;

    km_trs trs;
    if (!json_object_get(node, "matrix") && km_gltf_read_trs(node, &trs, NULL) == KM_OK)
        KM_TRY(km_scene_set_trs(r->scene, r->objects[index], trs, r->error));
    km_channel_def def = km_channel_def_default(r->objects[index], (km_channel_path)path);
    km_accessor_data keys[2] = {{.count = 0}, {.count = 0}};
    km_status status = read_sampler(r, channel, &def, keys);
    if (status == KM_OK)
        status = km_animation_add_channel(r->scene, r->animation, &def, r->error);
    km_free(r->gltf->allocator, keys[0].floats);
    km_free(r->gltf->allocator, keys[1].floats);
    return status;
}

static km_status read_animation(reader *r, size_t index) {
    char numbered[32];
    km_format(numbered, sizeof(numbered), "animation %zu", index);
    const char *name = json_string_value(json_object_get(r->json, "name"));
    json_t *channels;
    if (km_gltf_list(r->json, "channels", &channels, r->error) != KM_OK ||
        km_scene_add_animation(r->scene, name ? name : numbered, &r->animation, r->error) != KM_OK)
        return km_warn_of_optional(r->scene, KM_WARNING_INVALID_ANIMATION, r->error,
                                   "%s \"%.100s\"", numbered, name ? name : "");
    for (size_t i = 0; i < json_array_size(channels) && r->numbers_read <= KM_SCENE_MAX_KEY_NUMBERS;
         i++)
        if (read_channel(r, json_array_get(channels, i)) != KM_OK)
            KM_TRY(km_warn_of_optional(r->scene, KM_WARNING_INVALID_ANIMATION, r->error,
                                       "channel %zu of %s \"%.100s\"", i, numbered,
                                       name ? name : ""));
    return KM_OK;
}

km_status km_gltf_read_animations(km_gltf *gltf, km_scene *scene, const km_object *objects,
                                  km_error *error) {
    km_error cause;
    reader r = {.gltf = gltf, .scene = scene, .objects = objects, .error = &cause};
    const json_t *animations = json_object_get(gltf->root, "animations");
    for (size_t i = 0; (r.json = json_array_get(animations, i)); i++)
        if (read_animation(&r, i) != KM_OK)
            return KM_NO_MEMORY(error, "animations");
    return KM_OK;
}
