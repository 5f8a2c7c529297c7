// Wheels in a step: waking their vehicles, making their constraints, and spinning them.
#include "dynamics/step/wheels.h"

#include "dynamics/objects/sleep.h"
#include "dynamics/objects/vehicle.h"
#include "dynamics/step/wheel_ground.h"

// Whether a sleeping vehicle's ground has moved or gone. A wheel has no contact that could wake it,
// so it casts its ray now and then.
static bool is_disturbed(const km_world *world, const km_vehicle_record *vehicle) {
    bool checks = (world->step_count + vehicle->body) % KM_WHEEL_SLEEP_CHECK_STEPS == 0;
    KM_EACH_WHEEL (index, world, vehicle) {
        const km_wheel_record *wheel = &world->wheels.items[index];
        const km_body_record *ground = km_wheel_ground(world, wheel);
        if (ground ? body_has_velocity(ground) || world_collider(world, wheel->ground)->features &
                                                      (KM_COLLIDER_BELT | KM_COLLIDER_DISABLED)
                   : wheel->ground != KM_NONE)
            return true;
        if (!checks)
            continue;
        km_wheel_record now = *wheel;
        km_find_wheel_ground(world, vehicle, &now);
        if (fabsf(minf(now.ground_distance, wheel->def.travel) -
                  minf(wheel->ground_distance, wheel->def.travel)) > KM_WHEEL_WAKE_DISTANCE)
            return true;
    }
    return false;
}

void km_find_wheel_grounds(km_world *world) {
    for (uint32_t i = 0; i < world->vehicles.count; i++) {
        const km_vehicle_record *vehicle = &world->vehicles.items[i];
        km_body_record *body = world_body(world, vehicle->body);
        if (vehicle->generation == 0 || body->type != KM_DYNAMIC)
            continue;
        if (!body_is_awake(body) && is_disturbed(world, vehicle))
            km_wake(world, body);
        for (uint32_t index = vehicle->first_wheel; body_is_awake(body) && index != KM_NONE;
             index = world->wheels.items[index].next) {
            km_find_wheel_ground(world, vehicle, &world->wheels.items[index]);
            km_body_record *ground = km_wheel_ground(world, &world->wheels.items[index]);
            if (ground && ground->type == KM_DYNAMIC && !body_is_awake(ground))
                km_wake(world, ground);
        }
    }
}

static void add_wheel(km_world *world, const km_body_record *body, km_wheel_record *wheel,
                      float mass) {
    const km_body_record *ground = km_wheel_ground(world, wheel);
    km_constraint *constraint = km_solver_add_constraint(
        &world->solver, solver_index_of(ground->awake_index), solver_index_of(body->awake_index));
    mat3 axes = mat3_from_quat(quat_mul(body->rotation, wheel_heading(wheel)));
    vec3 ahead = v3_normalize_or(v3_cross(wheel->normal, axes.x), VEC3_ZERO);
    const vec3 at[2] = {d3_between(ground->center, wheel->point),
                        d3_between(body->center, wheel->point)};
    constraint->wheel = wheel;
    const vec3 directions[3] = {wheel->normal, ahead, v3_cross(ahead, wheel->normal)};
    for (int i = 0; i < 3; i++) {
        constraint->rows[i] = km_make_jacobian_row(constraint, at, directions[i], VEC3_ZERO);
        km_constraint_warm_start(constraint, &constraint->rows[i],
                                 i ? wheel->impulses[i + 1] : wheel_load(wheel));
    }
    const vec3 belt = world_effects(world, wheel->ground).surface_velocity;
    constraint->surface_speeds = v3(0, v3_dot(belt, directions[1]), v3_dot(belt, directions[2]));
    const km_spring spring = wheel->def.suspension;
    const float per_torque = world->solver.substep / wheel->def.radius;
    constraint->ground_distance = wheel->ground_distance;
    constraint->travel = wheel->def.travel;
    constraint->stiffness = minf(spring.stiffness * (spring.per_mass ? mass : 1), FLT_MAX);
    constraint->damping = minf(spring.damping * (spring.per_mass ? mass : 1), FLT_MAX);
    constraint->drive = wheel->def.drive * per_torque;
    constraint->brake = minf(wheel->def.brake, KM_MAX_QUANTITY) * per_torque;
    constraint->normal_cosine = maxf(v3_dot(wheel->normal, axes.y), KM_WHEEL_MIN_NORMAL_COSINE);
    constraint->grip =
        wheel->def.grip *
        sqrtf(2 *
              collider_material(world_collider(world, wheel->ground), wheel->material)->friction);
    constraint->mass = mass;
}

static void spin_freely(km_wheel_record *wheel, float torque, float mass, float dt) {
    float per_torque = dt / (KM_WHEEL_MASS_FRACTION * mass * squaref(wheel->def.radius));
    float spin = wheel->spin * maxf(1 - dt / 4, 0) + torque * per_torque,
          slowing = wheel->def.brake * per_torque;
    wheel->spin =
        clampf(spin - clampf(spin, -slowing, slowing), -KM_WHEEL_MAX_SPIN, KM_WHEEL_MAX_SPIN);
}

static void advance_wheel(km_wheel_record *wheel, float extension, float dt) {
    const float full_turn = 2 * (float)KM_PI;
    wheel->extensions[0] = wheel->extensions[1];
    wheel->extensions[1] = clampf(extension, 0, wheel->def.travel);
    wheel->angles[0] = wheel->angles[1] - full_turn * floorf(wheel->angles[1] / full_turn);
    wheel->angles[1] = wheel->angles[0] + wheel->spin * dt;
}

void km_add_wheels(km_world *world) {
    for (uint32_t i = 0; i < world->vehicles.count; i++) {
        const km_vehicle_record *vehicle = &world->vehicles.items[i];
        const km_body_record *body = world_body(world, vehicle->body);
        if (vehicle->generation == 0 || body->type != KM_DYNAMIC)
            continue;
        float mass = body->mass.mass / (float)vehicle->wheel_count;
        KM_EACH_WHEEL (index, world, vehicle) {
            km_wheel_record *wheel = &world->wheels.items[index];
            if (!body_is_awake(body)) {
                wheel->spin = 0;
                advance_wheel(wheel, wheel->extensions[1], 0);
            } else if (km_wheel_ground(world, wheel)) {
                add_wheel(world, body, wheel, mass);
            } else {
                memset(wheel->impulses, 0, sizeof(wheel->impulses));
                spin_freely(wheel, wheel->def.drive, mass, (float)world->time_step);
                advance_wheel(wheel, wheel->def.travel, (float)world->time_step);
            }
        }
    }
}

// A wheel rolls with the ground, unless its drive or brake torque is more than its grip can hold.
void km_finish_wheel(km_world *world, const km_constraint *constraint) {
    km_wheel_record *wheel = constraint->wheel;
    float dt = (float)world->time_step,
          rolling = (km_constraint_displacement(constraint, &constraint->rows[1]) -
                     constraint->surface_speeds.y * dt) /
                    (dt * wheel->def.radius);
    float max_impulse = constraint->grip * wheel_load(wheel),
          max_torque = max_impulse / world->solver.substep * wheel->def.radius;
    wheel->sliding = max_impulse > 0 && squaref(wheel->impulses[KM_WHEEL_LONGITUDINAL]) +
                                                squaref(wheel->impulses[KM_WHEEL_LATERAL]) >
                                            squaref(0.999f * max_impulse);
    float excess = wheel->def.drive - clampf(wheel->def.drive, -max_torque, max_torque);
    if (max_torque == 0 || excess != 0 || (wheel->sliding && wheel->def.brake > max_torque))
        spin_freely(wheel, excess, constraint->mass, dt);
    else
        wheel->spin = rolling;
    advance_wheel(wheel,
                  wheel->ground_distance +
                      km_constraint_displacement(constraint, &constraint->rows[0]) /
                          constraint->normal_cosine,
                  dt);
}
