// Takes a node's local transform from the bodies at and above it, since a game that steps only the
// world leaves the objects behind.
#include "io/node_tracks.h"

#include "kinemesh/skin.h"
#include "scene/animation/skins.h"
#include "scene/graph/objects.h"
#include "scene/graph/playing_pose.h"
#include "scene/graph/transforms.h"

static bool is_at_or_under_playing_pose(const km_scene *scene, const km_object_record *object) {
    while (object->parent != KM_NONE && !object->playing)
        object = scene_object(scene, object->parent);
    return object->playing != NULL;
}

bool km_needs_node_track(const km_recording *recording, const km_object_record *object) {
    const km_scene *scene = recording->file->scene;
    if (!object->bodies || object->instances)
        return object->playing != NULL;
    if (object->first_bone)
        return true;
    const km_body_type type = km_type_of_body(scene, object->bodies[0]);
    return type != KM_DYNAMIC && is_at_or_under_playing_pose(scene, object);
}

bool km_add_node_track(km_recording *recording, km_object handle) {
    const km_scene *scene = recording->file->scene;
    const km_object_record *object = scene_object(scene, handle_index(handle.id));
    if (!KM_RESERVE_MORE(&recording->file->allocator, recording->node_tracks, 1))
        return false;
    const km_node_track track = {handle, recording->numbers_per_frame,
                                 object->deformer ? object_morph_count(scene, object) : 0};
    KM_PUSH(recording->node_tracks) = track;
    recording->numbers_per_frame += KM_NODE_KEY_SIZE + track.weight_count;
    return true;
}

// False if the object has no body of its own, or if the body is following the object.
static bool body_transform(const km_recording *recording, const km_object_record *object,
                           affine *world) {
    const km_body_binding *binding =
        object->bodies && !object->instances
            ? scene_body_binding(recording->file->scene, object->bodies[0])
            : NULL;
    km_pose pose;
    if (!binding || binding->dirty || binding->follows_object ||
        km_body_get_pose(recording->world, binding->body, &pose, NULL) != KM_OK)
        return false;
    *world = affine_of_pose(pose, binding->stretch);
    return true;
}

static affine world_transform(const km_recording *recording, const km_object_record *object) {
    affine below = AFFINE_IDENTITY, world = AFFINE_IDENTITY;
    for (; object->parent != KM_NONE && !body_transform(recording, object, &world);
         object = scene_object(recording->file->scene, object->parent))
        below = affine_mul(&object->local, &below);
    return affine_mul(&world, &below);
}

// The playing pose's own parts are used where they serve, since they keep a mirror on one axis.
static km_trs local_parts(const km_recording *recording, const km_object_record *object) {
    km_trs playing = km_playing_trs(object);
    affine local = object->local, world, from_world;
    if (body_transform(recording, object, &world)) {
        const affine above =
            world_transform(recording, scene_object(recording->file->scene, object->parent));
        local = km_affine_inverse(&above, &from_world) ? affine_mul(&from_world, &world) : local;
    }
    if (object->playing && affine_equals(&local, &object->playing->local))
        return playing;
    playing.translation = local.translation;
    return km_rotation_under(local.linear, dmat3_diagonal(playing.scale), &playing.rotation)
               ? playing
               : km_trs_of_affine(&local);
}

// An object that has been removed stays as it was last seen.
void km_record_node_tracks(km_recording *recording) {
    const km_scene *scene = recording->file->scene;
    const bool has_last = recording->numbers.count > 0;
    for (uint32_t i = 0, index; i < recording->node_tracks.count; i++) {
        const km_node_track *track = &recording->node_tracks.items[i];
        float *numbers = recording->numbers.items + recording->numbers.count + track->offset;
        if (has_last)
            memcpy(numbers, numbers - recording->numbers_per_frame,
                   (KM_NODE_KEY_SIZE + track->weight_count) * sizeof(float));
        if (km_find_object(scene, track->object, &index, NULL) != KM_OK)
            continue;
        const km_trs parts = local_parts(recording, scene_object(scene, index));
        const km_node_key key = {v3_from(parts.translation), quat_normalize(parts.rotation),
                                 v3_from(parts.scale)};
        memcpy(numbers, &key, sizeof(key));
        km_scene_get_morph_weights(scene, track->object, numbers + KM_NODE_KEY_SIZE,
                                   track->weight_count);
    }
    recording->numbers.count += recording->numbers_per_frame;
}
