// What has been removed from the scene since the save is passed over, and what has been added since
// is stopped or left as it is.
#include "snapshot/state/animation.h"

#include "scene/graph/deformer.h"
#include "scene/graph/transforms.h"
#include "scene/physics/ragdoll_modes.h"

static bool gather_clips(km_transfer *t) {
    const km_scene *scene = t->def.scene;
    if (!KM_RESERVE(t->archive.allocator, t->animation.clips, scene->clips.count))
        return false;
    for (uint32_t i = 0; i < scene->clips.count; i++)
        if (scene->clips.items[i].generation != 0)
            KM_PUSH(t->animation.clips) =
                (km_saved_clip){clip_handle(scene, i), scene->clips.items[i].playback};
    return true;
}

static bool gather_poses(km_transfer *t) {
    const km_scene *scene = t->def.scene;
    km_saved_animation *saved = &t->animation;
    if (!KM_RESERVE(t->archive.allocator, saved->poses, scene->playing_poses))
        return false;
    for (uint32_t i = 0; saved->poses.count < scene->playing_poses; i++) {
        const km_object_record *object = scene_object(scene, i);
        const uint32_t weight_count = object->deformer ? object->deformer->morph_weights.count : 0;
        if (!object->playing)
            continue;
        if (!KM_RESERVE_MORE(t->archive.allocator, saved->weights, weight_count))
            return false;
        KM_PUSH(saved->poses) =
            (km_saved_pose){object_handle(scene, i), *object->playing, object->local, weight_count};
        for (uint32_t k = 0; k < weight_count; k++)
            KM_PUSH(saved->weights) = object->deformer->morph_weights.items[k];
    }
    return true;
}

static bool gather_ragdoll(km_transfer *t, const km_ragdoll *ragdoll) {
    km_saved_animation *saved = &t->animation;
    const uint32_t start_count =
        ragdoll->control.blend_elapsed < ragdoll->control.blend_time ? ragdoll->bones.count : 0;
    if (!KM_RESERVE_MORE(t->archive.allocator, saved->ragdolls, 1) ||
        !KM_RESERVE_MORE(t->archive.allocator, saved->limbs, ragdoll->limbs.count) ||
        !KM_RESERVE_MORE(t->archive.allocator, saved->blend_starts, start_count))
        return false;
    KM_PUSH(saved->ragdolls) =
        (km_saved_ragdoll){ragdoll->object, ragdoll->control, ragdoll->limbs.count, start_count};
    for (uint32_t i = 0; i < ragdoll->limbs.count; i++)
        KM_PUSH(saved->limbs) =
            (km_saved_limb){ragdoll->limbs.items[i].strength, ragdoll->limbs.items[i].joint};
    for (uint32_t i = 0; i < start_count; i++)
        KM_PUSH(saved->blend_starts) = ragdoll->bones.items[i].blend_start;
    return true;
}

void km_gather_animation(km_transfer *t) {
    const km_scene *scene = t->def.scene;
    bool enough = !scene || (gather_clips(t) && gather_poses(t));
    for (uint32_t i = 0; scene && t->def.world && enough && i < scene->ragdolls.count; i++)
        enough = gather_ragdoll(t, scene->ragdolls.items[i]);
    archive_has_memory(&t->archive, enough);
}

// NULL if the object has been removed.
static km_object_record *find_object(const km_transfer *t, km_object handle) {
    uint32_t index;
    return km_find_object(t->def.scene, handle, &index, NULL) == KM_OK
               ? scene_object(t->def.scene, index)
               : NULL;
}

static km_ragdoll *find_ragdoll(const km_transfer *t, const km_saved_ragdoll *saved) {
    const km_object_record *object = find_object(t, saved->object);
    return object ? object->ragdoll : NULL;
}

void km_match_animation(km_transfer *t) {
    const km_saved_animation *saved = &t->animation;
    uint64_t weights = 0, limbs = 0, starts = 0;
    for (uint32_t i = 0; i < saved->poses.count; i++)
        weights += saved->poses.items[i].weight_count;
    for (uint32_t i = 0; i < saved->ragdolls.count && archive_enter(&t->archive, "ragdoll", i);
         i++) {
        const km_saved_ragdoll *then = &saved->ragdolls.items[i];
        const km_ragdoll *now = find_ragdoll(t, then);
        limbs += then->limb_count;
        starts += then->start_count;
        if (now && (now->limbs.count != then->limb_count ||
                    (then->start_count > 0 && now->bones.count != then->start_count)))
            km_archive_fail(&t->archive, KM_INVALID_ARGUMENT,
                            "the scene's has another number of bones or limbs");
    }
    archive_enter(&t->archive, NULL, 0);
    archive_require(&t->archive,
                    weights == saved->weights.count && limbs == saved->limbs.count &&
                        starts == saved->blend_starts.count,
                    "the lengths of its animation's lists");
}

// An object that nothing has animated, then or since, is the game's to put back.
static void install_pose(km_transfer *t, const km_saved_pose *saved, const float *weights) {
    km_object_record *object = find_object(t, saved->object);
    if (!object || !object->playing || !(object->playing->in_use || saved->playing.in_use))
        return;
    km_playing_pose *playing = object->playing;
    playing->local = saved->playing.local;
    playing->trs = saved->playing.trs;
    playing->has_trs = saved->playing.has_trs;
    playing->in_use = saved->playing.in_use || playing->ragdoll;
    if (object->deformer && weights && saved->weight_count > 0 &&
        object->deformer->morph_weights.count == saved->weight_count) {
        memcpy(object->deformer->morph_weights.items, weights, saved->weight_count * sizeof(float));
        km_mark_deformer_stale(t->def.scene, object->deformer);
    }
    if ((object->bodies && !object->instances) || affine_equals(&object->local, &saved->local))
        return;
    object->local = saved->local;
    km_update_children(t->def.scene, handle_index(saved->object.id));
}

void km_install_playback(km_transfer *t) {
    km_scene *scene = t->def.scene;
    const km_saved_animation *saved = &t->animation;
    if (!scene || !saved->is_present)
        return;
    for (uint32_t i = 0; i < scene->clips.count; i++)
        scene->clips.items[i].playback.playing = false;
    for (uint32_t i = 0; i < saved->clips.count; i++) {
        km_clip *clip;
        if (km_find_clip(scene, saved->clips.items[i].handle, &clip, NULL) == KM_OK)
            clip->playback = saved->clips.items[i].playback;
    }
    for (uint32_t i = 0, first = 0; i < saved->poses.count;
         first += saved->poses.items[i++].weight_count)
        install_pose(t, &saved->poses.items[i],
                     saved->weights.count > 0 ? saved->weights.items + first : NULL);
}

void km_install_ragdolls(km_transfer *t) {
    const km_scene *scene = t->def.scene;
    const km_saved_animation *saved = &t->animation;
    for (uint32_t i = 0, limb = 0, start = 0; i < saved->ragdolls.count; i++) {
        const km_saved_ragdoll *then = &saved->ragdolls.items[i];
        km_ragdoll *now = find_ragdoll(t, then);
        for (uint32_t k = 0; now && k < then->limb_count; k++) {
            now->limbs.items[k].strength = saved->limbs.items[limb + k].strength;
            now->limbs.items[k].joint = saved->limbs.items[limb + k].joint;
        }
        for (uint32_t k = 0; now && k < then->start_count; k++)
            now->bones.items[k].blend_start = saved->blend_starts.items[start + k];
        if (now)
            now->control = then->control;
        limb += then->limb_count;
        start += then->start_count;
    }
    for (uint32_t i = 0; scene && i < scene->ragdolls.count; i++)
        km_update_held_bones(scene, scene->ragdolls.items[i]);
}
