// A scene's frame: animations and ragdolls pose their objects, bodies follow the objects that have
// moved, the world steps, and objects follow the bodies that moved.
#include "base/tuning.h"
#include "dynamics/world.h"
#include "scene/physics/following.h"
#include "scene/physics/playback.h"
#include "scene/physics/ragdoll_modes.h"

static void begin_frame(km_scene *scene, double seconds) {
    km_scene_age_trees(scene);
    km_pose_animations_ahead(scene, seconds);
    km_drive_ragdolls(scene, seconds);
}

static void end_frame(km_scene *scene, double seconds) {
    km_advance_animations(scene, seconds);
    km_advance_ragdolls(scene, seconds);
}

static km_status check_update(const km_scene *scene, double seconds, km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    if (scene->stepwise.under_way)
        return KM_INVALID(error, "update: one has begun, and km_scene_end_update must end it");
    return km_check_range(seconds, 0, KM_MAX_FRAME, "update: seconds", error);
}

km_status km_scene_update(km_scene *scene, double seconds, km_error *error) {
    KM_TRY(check_update(scene, seconds, error));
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

static km_status step_bodies(km_scene *scene, km_frame frame, km_error *error) {
    if (!scene->world)
        return KM_OK;
    km_move_bodies(scene, frame);
    KM_TRY(km_world_step(scene->world, error));
    km_move_objects(scene);
    return KM_OK;
}

static km_status step_within_update(km_scene *scene, km_error *error) {
    km_frame *frame = &scene->stepwise.frame;
    if (frame->steps == 0)
        return KM_INVALID(error, "step: the update that has begun has no more steps due");
    KM_TRY(step_bodies(scene, *frame, error));
    frame->steps--;
    return KM_OK;
}

km_status km_scene_step(km_scene *scene, km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    if (scene->stepwise.under_way)
        return step_within_update(scene, error);
    const double seconds =
        scene->world ? scene->world->time_step : km_world_def_default().time_step;
    begin_frame(scene, seconds);
    KM_TRY(step_bodies(scene, (km_frame){1, 0}, error));
    end_frame(scene, seconds);
    return KM_OK;
}

km_status km_scene_begin_update(km_scene *scene, double seconds, uint32_t *steps, km_error *error) {
    KM_TRY(check_update(scene, seconds, error));
    KM_REQUIRE(steps, "update: the place for the number of steps", error);
    km_world *world = scene->world;
    const double played = km_world_limit_frame(world, seconds);
    km_frame frame = {0, 0};
    begin_frame(scene, played);
    if (world) {
        frame = km_plan_frame(world, seconds);
        km_move_bodies(scene, (km_frame){0, 0});
        KM_TRY(km_report_poses(world, false, error));
        km_move_objects(scene);
    }
    scene->stepwise = (km_stepwise_update){true, frame.steps > 0, played, frame};
    *steps = frame.steps;
    return KM_OK;
}

km_status km_scene_end_update(km_scene *scene, km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    const km_stepwise_update update = scene->stepwise;
    if (!update.under_way)
        return KM_INVALID(error, "update: none has begun");
    scene->stepwise = (km_stepwise_update){0};
    km_status status = KM_OK;
    if (scene->world) {
        scene->world->unspent_time = update.frame.unspent_time;
        status = update.has_steps ? km_report_poses(scene->world, true, error)
                                  : km_world_update(scene->world, 0, error);
        km_move_objects(scene);
    }
    end_frame(scene, update.seconds);
    return status;
}
