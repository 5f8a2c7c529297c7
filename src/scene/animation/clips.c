// Adding, finding and removing animations, and checking their channels.
#include "scene/animation/clips.h"

#include "base/tuning.h"
#include "scene/animation/skins.h"
#include "scene/graph/deformer.h"
#include "scene/graph/object_warnings.h"
#include "scene/graph/objects.h"
#include "scene/graph/playing_pose.h"

km_status km_find_clip(const km_scene *scene, km_animation handle, km_clip **clip,
                       km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    const uint32_t index = handle_index(handle.id);
    if (index >= scene->clips.count || scene->clips.items[index].generation == 0 ||
        clip_handle(scene, index).id != handle.id)
        return KM_FAIL(error, KM_INVALID_HANDLE,
                       "animation: the handle is zero, removed, or from another scene");
    *clip = &scene->clips.items[index];
    return KM_OK;
}

km_status km_scene_add_animation(km_scene *scene, const char *name, km_animation *handle,
                                 km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    name = name ? name : "";
    if (KM_SLOTS_USED(scene->clips) == KM_SCENE_MAX_OBJECTS)
        return KM_FAIL(error, KM_LIMIT_PASSED, "animation: a scene's limit is %d",
                       KM_SCENE_MAX_OBJECTS);
    const size_t size = strlen(name) + 1;
    char *copy = KM_SLOTS_RESERVE(&scene->allocator, scene->clips, 1)
                     ? KM_ALLOCATE(&scene->allocator, char, size)
                     : NULL;
    if (!copy)
        return KM_NO_MEMORY(error, "animation");
    const uint32_t index = KM_SLOT_ACQUIRE(scene->clips);
    scene->clips.items[index] =
        (km_clip){.generation = handle_next_generation(&scene->clip_handles),
                  .name = memcpy(copy, name, size),
                  .is_closed = true,
                  .playback.speed = 1};
    if (handle)
        *handle = clip_handle(scene, index);
    return KM_OK;
}

static uint64_t number_count(const km_channel *channel) {
    return channel->key_count *
           (1 + (uint64_t)channel->width * values_per_key(channel->interpolation));
}

void km_free_clip(km_scene *scene, km_clip *clip) {
    for (uint32_t i = 0; i < clip->channels.count; i++) {
        scene->key_numbers -= number_count(&clip->channels.items[i]);
        km_free(&scene->allocator, clip->channels.items[i].times);
    }
    km_free(&scene->allocator, clip->channels.items);
    km_free(&scene->allocator, clip->name);
    *clip = (km_clip){.generation = 0};
}

km_status km_scene_remove_animation(km_scene *scene, km_animation handle, km_error *error) {
    km_clip *clip;
    KM_TRY(km_find_clip(scene, handle, &clip, error));
    km_free_clip(scene, clip);
    KM_SLOT_RELEASE(scene->clips, handle_index(handle.id));
    return KM_OK;
}

km_animation km_scene_get_next_animation(const km_scene *scene, km_animation handle) {
    for (uint32_t i = handle.id == 0 ? 0 : handle_index(handle.id) + 1;
         scene && i < scene->clips.count; i++)
        if (scene->clips.items[i].generation != 0)
            return clip_handle(scene, i);
    return (km_animation){0};
}

km_animation km_scene_find_animation(const km_scene *scene, const char *name) {
    for (uint32_t i = 0; scene && name && i < scene->clips.count; i++)
        if (scene->clips.items[i].generation != 0 && strcmp(scene->clips.items[i].name, name) == 0)
            return clip_handle(scene, i);
    return (km_animation){0};
}

static km_status check_keys(const km_channel_def *def, const km_channel *channel, km_error *error) {
    KM_REQUIRE(def->times, "times", error);
    KM_REQUIRE(def->values, "values", error);
    for (uint32_t i = 0; i < def->key_count; i++) {
        if (!(fabsf(def->times[i]) <= KM_MAX_SIZE))
            return KM_INVALID(error, "time %u is %g; it must be a number within ±%g", i,
                              def->times[i], KM_MAX_SIZE);
        if (i > 0 && def->times[i] < def->times[i - 1])
            return KM_INVALID(error, "its times are out of order: time %u is %g, after %g", i,
                              def->times[i], def->times[i - 1]);
    }
    for (uint32_t i = 0; i < def->value_count; i++)
        if (!(fabsf(def->values[i]) <= KM_MAX_POSITION))
            return KM_INVALID(error, "key %u has the value %g; it must be a number within ±%g",
                              i / channel->width / values_per_key(def->interpolation),
                              def->values[i], KM_MAX_POSITION);
    return KM_OK;
}

// Fills in all of a channel but its keys.
static km_status read_channel(const km_scene *scene, const km_object_record *object,
                              const km_channel_def *def, km_channel *channel, km_error *error) {
    KM_TRY(km_check_range(def->path, KM_CHANNEL_TRANSLATION, KM_CHANNEL_WEIGHTS, "path", error));
    KM_TRY(km_check_range(def->interpolation, KM_INTERPOLATE_LINEAR, KM_INTERPOLATE_CUBIC,
                          "interpolation", error));
    const uint32_t widths[] = {3, 4, 3, object_morph_count(scene, object)};
    *channel = (km_channel){def->object,    def->path,         def->interpolation,
                            def->key_count, widths[def->path], NULL};
    if (channel->width == 0)
        return KM_INVALID(error, "it has no morph targets");
    if (def->key_count == 0)
        return KM_INVALID(error, "there are no keys");
    if (number_count(channel) != (uint64_t)def->key_count + def->value_count)
        return KM_INVALID(error, "there are %u numbers for %u keys, which each need %u",
                          def->value_count, def->key_count,
                          channel->width * values_per_key(def->interpolation));
    if (scene->key_numbers + number_count(channel) > KM_SCENE_MAX_KEY_NUMBERS)
        return KM_FAIL(error, KM_LIMIT_PASSED, "a scene's limit is %d numbers in its keyframes",
                       KM_SCENE_MAX_KEY_NUMBERS);
    return check_keys(def, channel, error);
}

// Whether the last key is the first, to within a little of the way that the channel goes. A
// quaternion and its negative are one rotation.
static bool ends_where_it_began(const km_channel *channel) {
    const float *first = channel_value(channel, 0);
    float furthest = 0, last = 0, size = 0;
    for (uint32_t key = 0; key < channel->key_count; key++) {
        const float *value = channel_value(channel, key);
        float apart = 0, opposite = 0;
        for (uint32_t i = 0; i < channel->width; i++) {
            apart = maxf(apart, fabsf(value[i] - first[i]));
            opposite = maxf(opposite, fabsf(value[i] + first[i]));
            size = maxf(size, fabsf(value[i]));
        }
        last = channel->path == KM_CHANNEL_ROTATION ? minf(apart, opposite) : apart;
        furthest = maxf(furthest, last);
    }
    return last <= KM_CLOSED_TRAVEL_FRACTION * furthest + KM_CLOSED_VALUE_FRACTION * size;
}

static km_status add_channel(km_scene *scene, km_clip *clip, uint32_t index,
                             const km_channel_def *def, km_error *error) {
    km_channel channel;
    KM_TRY(read_channel(scene, scene_object(scene, index), def, &channel, error));
    if (!KM_RESERVE_MORE(&scene->allocator, clip->channels, 1) ||
        !km_get_playing_pose(scene, scene_object(scene, index)) ||
        (def->path == KM_CHANNEL_WEIGHTS && !km_get_deformer(scene, index)) ||
        !(channel.times = KM_ALLOCATE(&scene->allocator, float, (size_t)number_count(&channel))))
        return KM_NO_MEMORY(error, "channel");
    memcpy(channel.times, def->times, def->key_count * sizeof(float));
    memcpy(channel.times + def->key_count, def->values, def->value_count * sizeof(float));
    KM_PUSH(clip->channels) = channel;
    scene->key_numbers += number_count(&channel);
    clip->duration = maxd(clip->duration, def->times[def->key_count - 1]);
    clip->is_closed = clip->is_closed && ends_where_it_began(&channel);
    if (!clip->repeats_is_set)
        clip->playback.repeats = clip->is_closed;
    return KM_OK;
}

km_status km_animation_add_channel(km_scene *scene, km_animation handle,
                                   const km_channel_def *given, km_error *error) {
    km_channel_def def = km_channel_def_default((km_object){0}, KM_CHANNEL_TRANSLATION);
    km_clip *clip;
    uint32_t index;
    KM_TRY(km_find_clip(scene, handle, &clip, error));
    KM_TRY(km_read_def(&def, given, "channel", error));
    KM_TRY(km_find_object(scene, def.object, &index, error));
    KM_TRY_IN(add_channel(scene, clip, index, &def, error), error, "channel of %s",
              km_label_of(scene_object(scene, index)).text);
    return KM_OK;
}
