// A scene's frame: animations and ragdolls pose their objects, bodies follow the objects that have
// moved, the world steps, and objects follow the bodies that moved.
#include "base/tuning.h"
#include "dynamics/world.h"
#include "scene/graph/tree_cache.h"
#include "scene/physics/following.h"
#include "scene/physics/playback.h"
#include "scene/physics/ragdoll_modes.h"

// Ages the meshes' trees by one frame, unless a player's move has aged them since the last.
static void count_frame(km_scene *scene) {
    if (!scene->cache.player_moved)
        km_age_trees(scene);
    scene->cache.player_moved = false;
}

static void begin_frame(km_scene *scene, double seconds) {
    count_frame(scene);
    km_pose_animations_ahead(scene, seconds);
    km_drive_ragdolls(scene, seconds);
}

static void end_frame(km_scene *scene, double seconds) {
    km_advance_animations(scene, seconds);
    km_advance_ragdolls(scene, seconds);
}

km_status km_scene_update(km_scene *scene, double seconds, km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    KM_TRY(km_check_range(seconds, 0, KM_MAX_FRAME, "update: seconds", error));
    const double played = km_world_limit_frame(scene->world, seconds);
    begin_frame(scene, played);
    if (scene->world) {
        km_move_bodies(scene, km_plan_frame(scene->world, seconds));
        const km_status status = km_world_update(scene->world, seconds, error);
        km_move_objects(scene);
        KM_TRY(status);
    }
    end_frame(scene, played);
    return KM_OK;
}

km_status km_scene_step(km_scene *scene, km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    const double seconds =
        scene->world ? scene->world->time_step : km_world_def_default().time_step;
    begin_frame(scene, seconds);
    if (scene->world) {
        km_move_bodies(scene, (km_frame){1, 0});
        KM_TRY(km_world_step(scene->world, error));
        km_move_objects(scene);
    }
    end_frame(scene, seconds);
    return KM_OK;
}
