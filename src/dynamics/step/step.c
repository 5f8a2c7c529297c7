// The step: runs the stages in order, and turns frames of any length into fixed steps.
//
// begin_step finds contacts and reserves all the memory that finish_step needs. It changes only
// caches, so it can fail and be run again. finish_step changes what users see, and cannot fail.
#include "dynamics/step/step.h"

#include "base/hot.h"
#include "base/sort.h"
#include "base/threads.h"
#include "dynamics/objects/block_edits.h"
#include "dynamics/objects/body_mass.h"
#include "dynamics/objects/events.h"
#include "dynamics/objects/kinematic_target.h"
#include "dynamics/objects/sleep.h"
#include "dynamics/step/broad_phase.h"
#include "dynamics/step/continuous.h"
#include "dynamics/step/crowding.h"
#include "dynamics/step/gravity.h"
#include "dynamics/step/integrate.h"
#include "dynamics/step/islands.h"
#include "dynamics/step/joints.h"
#include "dynamics/step/motion.h"
#include "dynamics/step/narrow_phase.h"
#include "dynamics/step/projection.h"
#include "dynamics/step/seams.h"
#include "dynamics/step/solve.h"
#include "dynamics/step/wheels.h"
#include "dynamics/validate.h"

// Adds the time since the last call to a stage's total.
static void record_time(km_world *world, double *stage) {
    double now = km_now();
    *stage += now - world->lap_start;
    world->lap_start = now;
}

static bool begin_step(km_world *world) {
    km_space_rebuild_if_worn(&world->space);
    km_notice_block_edits(world);
    bool enough = km_predict_motions(world) && km_find_pairs(world);
    record_time(world, &world->times.pairs_time);
    enough = enough && km_update_contacts(world) && km_admit_contacts(world);
    record_time(world, &world->times.contacts_time);
    return enough && km_reserve_events(world) &&
           KM_RESERVE(&world->allocator, world->islands, world->moving_count + 1) &&
           KM_RESERVE(&world->allocator, world->island_of, world->moving_count + 1) &&
           km_reserve_continuous(world) && km_reserve_gravities(world) &&
           km_solver_reserve(&world->solver, &world->allocator,
                             (km_solver_bounds){.bodies = world->moving_count,
                                                .manifolds = KM_SLOTS_USED(world->manifolds),
                                                .joints = KM_SLOTS_USED(world->joints),
                                                .wheels = KM_SLOTS_USED(world->wheels),
                                                .overflow = world->overflow_bound,
                                                .joint_rows = world->most_joint_rows,
                                                .threads = world->tasks.thread_count});
}

static void finish_constraints(km_world *world) {
    km_finish_joints(world);
    for (uint32_t i = 0; i < world->solver.constraints.count; i++)
        km_finish_wheel(world, &world->solver.constraints.items[i]);
}

// Wakes the bodies that the narrow phase listed. The list is sorted and checked because a step that
// failed leaves it in another order, and may leave a destroyed body in it.
static void wake_disturbed(km_world *world) {
    km_sort_keys(world->to_wake.items, world->to_wake.count);
    for (uint32_t i = 0; i < world->to_wake.count; i++) {
        km_body_record *body = world_body(world, (uint32_t)world->to_wake.items[i]);
        if (body->generation == 0)
            continue;
        km_wake(world, body);
        body_grant_credit(body);
    }
    world->to_wake.count = 0;
    km_wake_through_joints(world);
}

static void finish_step(km_world *world) {
    km_profile *times = &world->times;
    wake_disturbed(world);
    km_find_wheel_grounds(world);
    km_find_gravities(world);
    km_mark_ghost_contacts(world);
    record_time(world, &times->other_time);
    km_load_solver_bodies(world);
    record_time(world, &times->motion_time);
    km_solve_step(world);
    record_time(world, &times->solver_time);
    km_report_contacts(world);
    record_time(world, &times->other_time);
    km_integrate_bodies(world);
    finish_constraints(world);
    record_time(world, &times->motion_time);
    km_solve_continuous(world);
    km_project_overlaps(world);
    record_time(world, &times->continuous_time);
    km_report_moved(world);
    km_put_islands_to_sleep(world);
    record_time(world, &times->other_time);
    km_finish_edits(world);
    world->step_count++;
    KM_VALIDATE(km_validate_world(world));
}

typedef struct steps {
    km_world *world;
    uint32_t wanted, taken;
} steps;

static void take_steps(km_workers *workers, void *context) {
    steps *s = context;
    s->world->workers = workers;
    s->world->lap_start = km_now();
    for (; s->taken < s->wanted && begin_step(s->world); s->taken++) {
        if (s->taken == 0)
            km_clear_reports(s->world);
        finish_step(s->world);
    }
    s->world->motions.count = 0;
    s->world->workers = NULL;
}

// Takes `count` steps, or as many as there is room for, and returns how many.
static uint32_t step_by(km_world *world, uint32_t count) {
    steps s = {world, count, 0};
    km_finish_edits(world);
    km_apply_kinematic_targets(world, count);
    km_workers_run(world->awake.count >= KM_MIN_PARALLEL_BODIES ? &world->tasks : NULL, take_steps,
                   &s);
    return s.taken;
}

static void clear_forces(km_world *world) {
    for (uint32_t i = 0; i < world->awake.count; i++) {
        km_body_record *body = world_body(world, world->awake.items[i]);
        body->force = body->torque = VEC3_ZERO;
    }
}

km_status km_world_step(km_world *world, km_error *error) {
    KM_REQUIRE(world, "world", error);
    if (step_by(world, 1) == 0)
        return km_step_failure(world, "step", error);
    clear_forces(world);
    world->interpolating = false;
    return KM_OK;
}

km_frame km_plan_frame(const km_world *world, double seconds) {
    // Frames exactly one step long must not drift into taking none and then two.
    double in_steps = (world->unspent_time + seconds) / world->time_step;
    double whole = floor(in_steps + 1e-6);
    return (km_frame){(uint32_t)mind(whole, world->max_steps),
                      maxd(in_steps - whole, 0) * world->time_step};
}

km_status km_report_poses(km_world *world, bool interpolating, km_error *error) {
    if (!KM_RESERVE(&world->allocator, world->moved, world->moving_count))
        return KM_NO_MEMORY(error, "update");
    world->interpolating = interpolating;
    km_clear_reports(world);
    km_report_moved(world);
    return KM_OK;
}

double km_world_limit_frame(const km_world *world, double seconds) {
    return world && seconds > world->max_steps * world->time_step
               ? world->max_steps * world->time_step
               : seconds;
}

km_status km_world_update(km_world *world, double seconds, km_error *error) {
    KM_REQUIRE(world, "world", error);
    KM_TRY(km_check_range(seconds, 0, KM_MAX_FRAME, "update: seconds", error));
    km_frame frame = km_plan_frame(world, seconds);
    uint32_t taken = frame.steps > 0 ? step_by(world, frame.steps) : 0;
    if (frame.steps > 0 ? taken == 0
                        : !KM_RESERVE(&world->allocator, world->moved, world->moving_count))
        return km_step_failure(world, "update", error);
    if (frame.steps == 0)
        km_clear_reports(world);
    world->unspent_time = frame.unspent_time;
    world->interpolating = true;
    km_report_moved(world);
    clear_forces(world);
    return taken == frame.steps ? KM_OK : km_step_failure(world, "update", error);
}
