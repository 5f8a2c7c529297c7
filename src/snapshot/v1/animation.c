// Version 1 of ANIM: each animation's playback, the playing poses, and the ragdolls' modes.
#include "snapshot/v1/v1.h"

static void transfer_clip(km_archive *a, km_handle_source handles, km_saved_clip *clip) {
    km_archive_handle(a, handles, &clip->handle.id);
    ARCHIVE_DOUBLES(a, clip->playback.time, 1, KM_FARTHEST);
    ARCHIVE_DOUBLES(a, clip->playback.speed, 1, KM_MAX_COEFFICIENT);
    ARCHIVE_FLAGS(a, &clip->playback.playing, &clip->playback.repeats);
}

// Transforms are unchecked, since an object at NaN just draws nothing.
static void transfer_pose(km_archive *a, km_handle_source handles, km_saved_pose *pose) {
    km_archive_handle(a, handles, &pose->object.id);
    ARCHIVE(a, pose->local, 96);
    ARCHIVE(a, pose->playing.local, 96);
    ARCHIVE(a, pose->weight_count, 4);
    ARCHIVE_FLAGS(a, &pose->playing.has_trs, &pose->playing.in_use);
    if (pose->playing.has_trs)
        ARCHIVE(a, pose->playing.trs, 64);
}

static void transfer_ragdoll(km_archive *a, km_handle_source handles, km_saved_ragdoll *ragdoll) {
    km_archive_handle(a, handles, &ragdoll->object.id);
    ARCHIVE_BYTE(a, ragdoll->control.mode, KM_RAGDOLL_ANIMATED);
    ARCHIVE_DOUBLES(a, ragdoll->control.blend_time, 1, KM_FARTHEST);
    ARCHIVE_DOUBLES(a, ragdoll->control.blend_elapsed, 1, KM_FARTHEST);
    archive_require(a, ragdoll->control.blend_elapsed >= 0, "blend_elapsed");
    ARCHIVE(a, ragdoll->limb_count, 4);
    ARCHIVE(a, ragdoll->start_count, 4);
}

void km_v1_animation(km_transfer *t) {
    km_archive *a = &t->archive;
    km_saved_animation *saved = &t->animation;
    const km_handle_source handles =
        t->def.scene ? t->def.scene->handles : (km_handle_source){0, 0};
    saved->is_present = t->def.scene != NULL;
    ARCHIVE_FLAGS(a, &saved->is_present);
    ARCHIVE_LENGTH(a, saved->clips, 25);
    for (uint32_t i = 0; i < saved->clips.count && archive_enter(a, "animation", i); i++)
        transfer_clip(a, handles, &saved->clips.items[i]);
    ARCHIVE_LENGTH(a, saved->poses, 205);
    for (uint32_t i = 0; i < saved->poses.count && archive_enter(a, "playing pose", i); i++)
        transfer_pose(a, handles, &saved->poses.items[i]);
    ARCHIVE_LENGTH(a, saved->weights, 4);
    for (uint32_t i = 0; i < saved->weights.count && archive_enter(a, "morph weight", i); i++)
        ARCHIVE_FLOATS(a, saved->weights.items[i], 1, KM_LARGEST);
    ARCHIVE_LENGTH(a, saved->ragdolls, 33);
    for (uint32_t i = 0; i < saved->ragdolls.count && archive_enter(a, "ragdoll", i); i++)
        transfer_ragdoll(a, handles, &saved->ragdolls.items[i]);
    ARCHIVE_LENGTH(a, saved->limbs, 12);
    for (uint32_t i = 0; i < saved->limbs.count && archive_enter(a, "limb", i); i++) {
        ARCHIVE_FLOATS(a, saved->limbs.items[i].strength, 1, 1);
        km_archive_handle(a, world_handles(t), &saved->limbs.items[i].joint.id);
    }
    ARCHIVE_LENGTH(a, saved->blend_starts, 96);
    for (uint32_t i = 0; i < saved->blend_starts.count; i++)
        ARCHIVE(a, saved->blend_starts.items[i], 96);
}
