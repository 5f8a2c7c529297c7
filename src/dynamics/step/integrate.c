// Loads the awake bodies into the solver, and integrates their poses from its result.
#include "dynamics/step/integrate.h"

#include "base/hot.h"
#include "dynamics/objects/proxy.h"
#include "dynamics/step/buoyancy.h"
#include "dynamics/step/continuous.h"
#include "dynamics/step/islands.h"
#include "dynamics/step/motion.h"
#include "dynamics/step/passivity.h"
#include "dynamics/step/sleep_timer.h"
#include "dynamics/step/substeps.h"

// exp(-x), by a series that stays between 0 and 1 however large x is.
static float decay(float x) { return 1 / (1 + x * (1 + x * (0.5f + x * (1.0f / 6)))); }

// Damps over half a step. Doing so before and after the solver is accurate to second order.
static km_velocity damp(const km_body_record *body, km_velocity velocity, float dt) {
    if (body->damping.linear == 0 && body->damping.angular == 0)
        return velocity;
    return (km_velocity){v3_scale(velocity.linear, decay(body->damping.linear * dt / 2)),
                         v3_scale(velocity.angular, decay(body->damping.angular * dt / 2))};
}

static vec3 scale_angular(const km_body_record *body, const km_inverse_mass *inverse_mass,
                          vec3 angular) {
    if (body->locks & KM_LOCK_TURN)
        return mat3_apply_transpose(&inverse_mass->angular, km_body_apply_inertia(body, angular));
    return v3_mul(body->mass.moments, mat3_apply_transpose(&inverse_mass->angular, angular));
}

static void load_dynamic(const km_world *world, const km_body_record *body,
                         km_solver_body *solver_body) {
    float dt = (float)world->time_step;
    km_inverse_mass inverse_mass = km_body_inverse_mass(body);
    km_velocity velocity = damp(body, body->velocity, dt);
    solver_body_init(solver_body, &inverse_mass, velocity.linear,
                     scale_angular(body, &inverse_mass, velocity.angular), true);

    vec3 gravity = v3_mul(v3_scale(gravity_at_body(world, body), body->gravity_scale * dt),
                          unlocked_axes(body->locks));
    solver_body->external.linear = v3_scale(gravity, 1.0f / KM_SUBSTEPS);
    if (v3_length_sq(body->force) + v3_length_sq(body->torque) > 0) {
        km_velocity change =
            km_body_velocity_from(body, v3_scale(body->force, dt), v3_scale(body->torque, dt));
        solver_body->external.linear =
            v3_add_scaled(solver_body->external.linear, change.linear, 1.0f / KM_SUBSTEPS);
        solver_body->external.angular =
            v3_scale(scale_angular(body, &inverse_mass, change.angular), 1.0f / KM_SUBSTEPS);
    }
}

// Loads a body again if it is in a fluid, and returns whether it is. The fluid's load goes on a
// copy, so the user's forces are left alone.
static bool load_immersed(const km_world *world, const km_body_record *body,
                          km_solver_body *solver_body, km_body_schedule *schedule) {
    km_fluid_load load;
    if (!km_fluid_load_on(world, body, &load))
        return false;
    km_body_record laden = *body;
    laden.force = v3_limit(v3_add(body->force, load.force), KM_MAX_QUANTITY);
    laden.torque = v3_limit(v3_add(body->torque, load.torque), KM_MAX_QUANTITY);
    laden.mass.moments = load.moments;
    load_dynamic(world, &laden, solver_body);
    for (int axis = 0; axis < 3; axis++)
        solver_body->inverse_mass[axis].linear *= v3_at(load.mobility, axis);
    solver_body->external.linear = v3_mul(solver_body->external.linear, load.mobility);
    schedule->spins &= v3_length_sq(v3_sub(load.moments, body->mass.moments)) == 0;
    schedule->driven = true;
    return true;
}

static void load_bodies(void *context, uint32_t first, uint32_t end) {
    const km_world *world = context;
    for (uint32_t i = first; i < end; i++) {
        km_body_record *body = world_body(world, world->awake.items[i]);
        km_solver_body *solver_body = &world->solver.bodies.items[solver_index_of(i)];
        km_body_schedule *schedule = &world->solver.schedules.items[solver_index_of(i)];
        *schedule = km_schedule_body(world, body);
        if (body->type == KM_DYNAMIC) {
            load_dynamic(world, body, solver_body);
            km_open_energy_account(body, solver_body, schedule);
            body->immersed = world->features & KM_COLLIDER_FLUID &&
                             load_immersed(world, body, solver_body, schedule);
        } else {
            solver_body_init(solver_body, &(km_inverse_mass){VEC3_ZERO, MAT3_IDENTITY},
                             body->velocity.linear, body->velocity.angular, false);
        }
    }
}

void km_load_solver_bodies(km_world *world) {
    km_solver_begin(&world->solver, world->awake.count, world->manifolds.items);
    km_parallel_for(world->workers, world->awake.count, KM_GRAIN_LOAD_BODIES, load_bodies, world);
}

static void add_gyroscopic_motion(const km_world *world, km_body_record *body,
                                  const km_solver_body *solver_body, vec3 *angular_velocity) {
    const km_body_schedule *schedule =
        &world->solver.schedules.items[solver_index_of(body->awake_index)];
    // A jointed body keeps the solver's rotation, or its joints would open.
    vec3 discarded_rotation = body->step_rotation;
    if (schedule->spins)
        km_finish_spinner(&world->solver.spinners.items[schedule->spinner], body,
                          solver_body->velocity.angular, &body->step_rotation, angular_velocity);
    else if (!(body->locks & KM_LOCK_TURN))
        km_apply_gyroscopic_term(body, (float)world->time_step,
                                 body->first_joint == KM_NONE ? &body->step_rotation
                                                              : &discarded_rotation,
                                 angular_velocity);
}

// A jointed body's rotation is composed from those of its substeps, and their sum tells how many
// whole turns it holds.
static vec3 solved_rotation(const km_solver *solver, const km_solver_body *body) {
    const vec3 sum = solver_body_unscale(body, body->displacement.angular);
    if (!solver_body_is_jointed(body))
        return sum;
    const vec3 shortest = km_rotation_vector_of(solver->turns.items[body - solver->bodies.items]);
    const vec3 axis = v3_normalize_or(shortest, VEC3_ZERO);
    const float whole = 2 * (float)KM_PI;
    const float turns = floorf(v3_dot(v3_sub(sum, shortest), axis) / whole + 0.5f);
    return v3_add_scaled(shortest, axis, whole * turns);
}

static void integrate_body(km_world *world, km_body_record *body,
                           const km_solver_body *solver_body) {
    float dt = (float)world->time_step;
    vec3 shift = v3_limit(solver_body->displacement.linear, 2 * KM_MAX_SPEED * dt);
    body->step_rotation =
        v3_limit(solved_rotation(&world->solver, solver_body), 200 * KM_MAX_SPEED * dt);
    if (body->type == KM_DYNAMIC) {
        km_velocity velocity = {solver_body->velocity.linear,
                                solver_body_unscale(solver_body, solver_body->velocity.angular)};
        add_gyroscopic_motion(world, body, solver_body, &velocity.angular);
        body->energy_credit = island_of(world, solver_index_of(body->awake_index))->account.credit;
        body->velocity = km_body_limit_velocity(body, damp(body, velocity, dt));
    }

    body->previous_center = body->center;
    body->previous_rotation = body->rotation;
    body->center = d3_offset(body->center, shift);
    if (v3_length_sq(body->step_rotation) > 0)
        body->rotation = quat_normalize(
            quat_mul(km_quat_from_rotation_vector(body->step_rotation), body->rotation));
    body->origin = body_origin_at(body, body->center, body->rotation);
    km_update_substep_demand(
        body, world->solver.schedules.items[solver_index_of(body->awake_index)].compression, dt);
    km_run_sleep_timer(world, body, shift);
    body->in_contact = solver_body_in_contact(solver_body);
    km_pose_colliders(world, body, v3_scale(body->velocity.linear, dt));
    km_take_solved_motion(world, body);
}

static void integrate_bodies(void *context, uint32_t first, uint32_t end) {
    km_world *world = context;
    for (uint32_t i = first; i < end; i++) {
        prefetch_awake_body(world, i, end);
        integrate_body(world, world_body(world, world->awake.items[i]),
                       &world->solver.bodies.items[solver_index_of(i)]);
    }
}

void km_integrate_bodies(km_world *world) {
    km_add_woken_motions(world);
    km_parallel_for(world->workers, world->awake.count, KM_GRAIN_MOVE_BODIES, integrate_bodies,
                    world);
    km_update_awake_proxies(world);
}
