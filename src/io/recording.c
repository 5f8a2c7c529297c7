// Records the poses of a scene's bodies, a frame at a time.
#include "io/recording.h"

#include "base/assert.h"
#include "base/check.h"
#include "base/tuning.h"
#include "io/gltf/uri.h"
#include "io/node_tracks.h"

// A body that does not exist counts as static.
static km_body_type type_of(const km_world *world, km_body body) {
    km_body_def def = km_body_def_default();
    return km_body_get_def(world, body, &def, NULL) == KM_OK ? def.type : KM_STATIC;
}

// Whether an ancestor of the object has a body that moves.
static bool has_moving_ancestor(const km_recording *recording, km_object_def def) {
    const km_scene *scene = recording->file->scene;
    for (km_object above = def.parent; km_scene_get_object(scene, above, &def, NULL) == KM_OK;
         above = def.parent)
        if (!def.instances &&
            type_of(recording->world, km_scene_get_body(scene, above, 0)) != KM_STATIC)
            return true;
    return false;
}

// Adds a track for each of an object's instances that needs one. False if there is no memory.
static bool add_tracks(km_recording *recording, km_object object) {
    const km_scene *scene = recording->file->scene;
    km_object_def def = km_object_def_default();
    km_scene_get_object(scene, object, &def, NULL);
    if (km_needs_node_track(recording, scene_object(scene, handle_index(object.id)))) {
        if (!km_add_node_track(recording, object))
            return false;
        if (!def.instances)
            return true;
    }
    for (uint32_t i = 0; i < (def.instances ? def.instance_count : 1); i++) {
        km_track track = {
            .object = object, .instance = i, .body = km_scene_get_body(scene, object, i)};
        bool moves = type_of(recording->world, track.body) != KM_STATIC;
        km_matrix offset;
        if (km_scene_get_body_offset(scene, track.body, &offset, NULL) != KM_OK ||
            km_body_get_pose(recording->world, track.body, &track.start, NULL) != KM_OK ||
            !(moves || has_moving_ancestor(recording, def)))
            continue;
        track.stretch = affine_from_matrix(&offset).linear;
        if (moves && recording->column_count == 0 &&
            d3_length(track.start.position) > KM_FAR_FROM_ORIGIN)
            recording->origin = track.start.position;
        track.column = moves ? recording->column_count++ : KM_NONE;
        if (!KM_RESERVE_MORE(&recording->file->allocator, recording->tracks, 1))
            return false;
        KM_PUSH(recording->tracks) = track;
    }
    return true;
}

km_status km_recording_create(const km_file *file, const km_world *world, km_recording **recording,
                              km_error *error) {
    KM_REQUIRE(file, "recording: file", error);
    KM_REQUIRE(world, "recording: world", error);
    KM_REQUIRE(recording, "recording: the place for the result", error);
    KM_TRY(km_gltf_warn_of_outside_images(&file->gltf, file->scene, error));
    km_recording *made = KM_NEW(&file->allocator, km_recording);
    if (!made)
        return KM_NO_MEMORY(error, "recording");
    *made =
        (km_recording){.file = file, .world = world, .first_step = km_world_get_step_count(world)};

    km_status status = KM_OK;
    for (km_object object = {0};
         status == KM_OK && (object = km_scene_get_next_object(file->scene, object)).id;)
        status = add_tracks(made, object) ? KM_OK : KM_NO_MEMORY(error, "recording");
    if (status == KM_OK)
        status = km_recording_add_frame(made, error);
    if (status == KM_OK)
        *recording = made;
    else
        km_recording_destroy(made);
    return status;
}

void km_recording_destroy(km_recording *recording) {
    if (!recording)
        return;
    const km_allocator *allocator = &recording->file->allocator;
    km_free(allocator, recording->tracks.items);
    km_free(allocator, recording->times.items);
    km_free(allocator, recording->keys.items);
    km_free(allocator, recording->node_tracks.items);
    km_free(allocator, recording->numbers.items);
    km_free(allocator, recording);
}

km_status km_recording_check_room(const km_recording *recording, uint64_t frames, km_error *error) {
    KM_REQUIRE(recording, "recording", error);
    const uint64_t frame_size = (uint64_t)recording->column_count * sizeof(km_keyframe) +
                                (recording->numbers_per_frame + UINT64_C(1)) * sizeof(float);
    const uint64_t room = UINT32_MAX / frame_size - recording->times.count;
    if (frames > room)
        return KM_FAIL(error, KM_LIMIT_PASSED,
                       "recording: it would pass a .glb's limit of 4 GiB; there is room for %u "
                       "more frames of its %u moving bodies",
                       (unsigned)room, recording->column_count + recording->node_tracks.count);
    return KM_OK;
}

km_status km_recording_add_frame(km_recording *recording, km_error *error) {
    KM_REQUIRE(recording, "recording", error);
    uint64_t steps = km_world_get_step_count(recording->world) - recording->first_step;
    float time = (float)((double)steps * km_world_get_time_step(recording->world));
    if (recording->times.count > 0 && time <= recording->times.items[recording->times.count - 1])
        return KM_OK;
    KM_TRY(km_recording_check_room(recording, 1, error));
    const km_allocator *allocator = &recording->file->allocator;
    if (!KM_RESERVE_MORE(allocator, recording->times, 1) ||
        !KM_RESERVE_MORE(allocator, recording->keys, recording->column_count) ||
        !KM_RESERVE_MORE(allocator, recording->numbers, recording->numbers_per_frame))
        return KM_NO_MEMORY(error, "recording");

    for (uint32_t i = 0; i < recording->tracks.count; i++) {
        const km_track *track = &recording->tracks.items[i];
        km_pose pose;
        if (track->column == KM_NONE)
            continue;
        // A body that has been destroyed stays where it was last seen.
        km_keyframe key =
            km_body_get_pose(recording->world, track->body, &pose, NULL) == KM_OK
                ? (km_keyframe){d3_between(recording->origin, pose.position), pose.rotation}
                : recording->keys.items[recording->keys.count - recording->column_count];
        KM_PUSH(recording->keys) = key;
    }
    km_record_node_tracks(recording);
    KM_PUSH(recording->times) = time;
    KM_ASSERT(recording->keys.count == recording->times.count * recording->column_count);
    return KM_OK;
}
