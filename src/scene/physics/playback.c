// Playing, stopping and seeking animations, and giving their poses to objects and bodies.
#include "scene/physics/playback.h"

#include "scene/animation/sampling.h"
#include "scene/graph/objects.h"
#include "scene/graph/playing_pose.h"
#include "scene/graph/transforms.h"
#include "scene/physics/following.h"

static bool has_listed_ancestor(const km_scene *scene, const km_object_record *object) {
    while (object->parent != KM_ROOT) {
        object = scene_object(scene, object->parent);
        if (object->playing && object->playing->listed)
            return true;
    }
    return false;
}

// Gives the listed objects their playing poses, and goes down each subtree once.
static void apply_poses(km_scene *scene, bool teleports) {
    const km_indices *listed = &scene->posed_objects;
    for (uint32_t i = 0; i < listed->count; i++) {
        km_object_record *object = scene_object(scene, listed->items[i]);
        object->playing->listed =
            !object->playing->held && (object->instances || !km_has_dynamic_body(scene, object, 0));
        if (object->playing->listed)
            object->local = object->playing->local;
    }
    for (uint32_t i = 0; i < listed->count; i++) {
        const km_object_record *object = scene_object(scene, listed->items[i]);
        if (!object->playing->listed || has_listed_ancestor(scene, object))
            continue;
        km_propagate_animation(scene, listed->items[i]);
        if (teleports)
            km_teleport_bodies(scene, listed->items[i]);
    }
    while (scene->posed_objects.count > 0)
        scene_object(scene, listed->items[--scene->posed_objects.count])->playing->listed = false;
}

static double time_ahead(const km_clip *clip, double seconds) {
    return km_time_within(clip, clip->playback.time + clip->playback.speed * seconds);
}

static void pose_ahead(km_scene *scene, double seconds, km_sampling sampling) {
    for (uint32_t i = 0; i < scene->clips.count; i++) {
        const km_clip *clip = &scene->clips.items[i];
        if (clip->playback.playing)
            km_sample_clip(scene, clip, time_ahead(clip, seconds), sampling);
    }
    apply_poses(scene, sampling == KM_SAMPLE_JUMPS);
}

// A jump takes no time and has no velocity, so its bodies are teleported first. Going that far in a
// step would throw their loads, the harder the shorter the step.
void km_pose_animations_ahead(km_scene *scene, double seconds) {
    pose_ahead(scene, seconds, KM_SAMPLE_JUMPS);
    pose_ahead(scene, seconds, KM_SAMPLE_CHANGES);
}

static bool is_at_end(const km_clip *clip) {
    const km_playback *playback = &clip->playback;
    return !playback->repeats && playback->speed != 0 &&
           playback->time == (playback->speed > 0 ? clip->duration : 0);
}

void km_advance_animations(km_scene *scene, double seconds) {
    for (uint32_t i = 0; i < scene->clips.count; i++) {
        km_clip *clip = &scene->clips.items[i];
        if (!clip->playback.playing)
            continue;
        clip->playback.time = time_ahead(clip, seconds);
        clip->playback.playing = !is_at_end(clip);
    }
}

static void jump_to(km_scene *scene, km_clip *clip, double time) {
    clip->playback.time = km_time_within(clip, time);
    km_sample_clip(scene, clip, clip->playback.time, KM_SAMPLE_ALL);
    apply_poses(scene, true);
}

km_status km_animation_play(km_scene *scene, km_animation handle, km_error *error) {
    km_clip *clip;
    KM_TRY(km_find_clip(scene, handle, &clip, error));
    if (!clip->playback.playing)
        jump_to(scene, clip,
                is_at_end(clip) ? clip->duration - clip->playback.time : clip->playback.time);
    clip->playback.playing = true;
    return KM_OK;
}

km_status km_animation_stop(km_scene *scene, km_animation handle, km_error *error) {
    km_clip *clip;
    KM_TRY(km_find_clip(scene, handle, &clip, error));
    clip->playback.playing = false;
    return KM_OK;
}

km_status km_animation_seek(km_scene *scene, km_animation handle, double seconds, km_error *error) {
    km_clip *clip;
    KM_TRY(km_find_clip(scene, handle, &clip, error));
    KM_TRY(km_check_range(seconds, -KM_MAX_POSITION, KM_MAX_POSITION, "animation: seconds", error));
    jump_to(scene, clip, seconds);
    return KM_OK;
}

km_status km_animation_set_speed(km_scene *scene, km_animation handle, double speed,
                                 km_error *error) {
    km_clip *clip;
    KM_TRY(km_find_clip(scene, handle, &clip, error));
    KM_TRY(
        km_check_range(speed, -KM_MAX_COEFFICIENT, KM_MAX_COEFFICIENT, "animation: speed", error));
    clip->playback.speed = speed;
    return KM_OK;
}

km_status km_animation_set_repeats(km_scene *scene, km_animation handle, bool repeats,
                                   km_error *error) {
    km_clip *clip;
    KM_TRY(km_find_clip(scene, handle, &clip, error));
    clip->playback.repeats = repeats;
    clip->repeats_is_set = true;
    return KM_OK;
}

static bool has_kinematic_body(const km_scene *scene, const km_object_record *object) {
    for (uint32_t i = 0; object->bodies && i < object_instance_count(object); i++)
        if (km_type_of_body(scene, object->bodies[i]) == KM_KINEMATIC)
            return true;
    return false;
}

// A dynamic body takes all that is under it along its own way.
static bool moves_kinematic_body(const km_scene *scene, const km_clip *clip) {
    for (uint32_t i = 0, top, last = KM_NONE; i < clip->channels.count; i++) {
        const km_channel *channel = &clip->channels.items[i];
        if (channel->path == KM_CHANNEL_WEIGHTS ||
            km_find_object(scene, channel->object, &top, NULL) != KM_OK || top == last)
            continue;
        bool descend;
        for (uint32_t at = last = top; at != KM_NONE;
             at = km_next_object(scene, at, top, descend)) {
            const km_object_record *object = scene_object(scene, at);
            if (has_kinematic_body(scene, object))
                return true;
            descend = object->instances || !km_has_dynamic_body(scene, object, 0);
        }
    }
    return false;
}

km_status km_animation_get_state(const km_scene *scene, km_animation handle,
                                 km_animation_state *given, km_error *error) {
    km_clip *clip;
    KM_TRY(km_find_clip(scene, handle, &clip, error));
    const km_playback *playback = &clip->playback;
    const km_animation_state state = {sizeof(state),    clip->name,      clip->duration,
                                      playback->time,   playback->speed, playback->playing,
                                      playback->repeats};
    return km_write_def(&state, given, "animation: state", error);
}

bool km_animation_moves_kinematic_body(const km_scene *scene, km_animation handle) {
    km_clip *clip;
    return km_find_clip(scene, handle, &clip, NULL) == KM_OK && moves_kinematic_body(scene, clip);
}
