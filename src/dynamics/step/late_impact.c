// Finishes a step from a late impact, so that the impact costs no time.
//
// Free bodies are put at the impact, collided, and sent on with their new velocities. A jointed
// body cannot move alone. It is held at the impact and pulls its neighbours after it, or else its
// island keeps the shape that it had then and slides on as one. The next step's solver has the
// contact.
#include "dynamics/step/late_impact.h"

#include "base/hot.h"
#include "dynamics/objects/events.h"
#include "dynamics/objects/joint_frames.h"
#include "dynamics/objects/proxy.h"
#include "dynamics/objects/sleep.h"
#include "dynamics/step/energy.h"
#include "dynamics/step/impulse.h"
#include "dynamics/step/motion.h"
#include "dynamics/step/projection.h"
#include "dynamics/step/terms.h"

bool km_is_jointed(const km_world *world, const km_body_record *body) {
    KM_EACH_JOINT_EDGE (edge, world, body)
        if (!world_joint(world, edge_joint(edge))->idle)
            return true;
    return false;
}

static km_motion *motion_of(km_world *world, const km_body_record *body) {
    KM_ASSERT(body->awake_index < world->motions.count);
    return &world->motions.items[body->awake_index];
}

static void mark_redirected(km_world *world, const km_body_record *body) {
    if (motion_of(world, body)->redirected)
        return;
    motion_of(world, body)->redirected = motion_of(world, body)->pressed = true;
    KM_PUSH(world->redirected) = body_index(world, body);
}

// Moves a body along its motion by a fraction of the step.
static void move_along(km_body_record *body, const km_motion *motion, float time) {
    km_displace_body(body, v3_scale(motion->translation, time), v3_scale(motion->rotation, time));
}

// Replaces the rest of a body's motion from `time` on.
static void redirect(km_world *world, km_body_record *body, float time, km_velocity rates) {
    km_motion *motion = motion_of(world, body);
    move_along(body, motion, time - 1);
    motion_set_rates(motion, body, v3_mul(rates.linear, unlocked_axes(body->locks)), rates.angular);
    motion->since = time;
    move_along(body, motion, 1 - time);
    body->velocity = km_body_limit_velocity(body, body->velocity);
    body->step_rotation = body_rotation_in_step(body);
    km_pose_colliders(world, body, VEC3_ZERO);
}

// Lists as redirected all that is jointed to the bodies listed from `first` on. Returns whether
// they are anchored, and then in `translation` how the anchor moves.
static bool gather_island(km_world *world, uint32_t first, vec3 *translation) {
    bool anchored = false;
    for (uint32_t i = first; i < world->redirected.count; i++)
        KM_EACH_JOINT_EDGE (edge, world, world_body(world, world->redirected.items[i])) {
            const km_body_record *other = jointed_body(world, edge);
            if (other && other->type == KM_DYNAMIC && body_is_awake(other)) {
                mark_redirected(world, other);
            } else if (!world_joint(world, edge_joint(edge))->idle) {
                anchored = true;
                *translation = other ? body_motion(world, other)->translation : VEC3_ZERO;
            }
        }
    return anchored;
}

static vec3 mean_translation(const km_world *world, const uint32_t *bodies, uint32_t count) {
    vec3 momentum = VEC3_ZERO;
    float mass = 0;
    for (uint32_t i = 0; i < count; i++) {
        const km_body_record *body = world_body(world, bodies[i]);
        momentum = v3_add_scaled(momentum, body_motion(world, body)->translation, body->mass.mass);
        mass += body->mass.mass;
    }
    return v3_scale(momentum, 1 / mass);
}

// Moves an island from the end of the step back to `time`, or with a `direction` of 1 on again.
static void rewind_island(km_world *world, const uint32_t *island, uint32_t count, float time,
                          float direction) {
    for (uint32_t i = 0; i < count; i++) {
        km_body_record *body = world_body(world, island[i]);
        const km_motion *motion = motion_of(world, body);
        move_along(body, motion, direction * (1 - maxf(time, motion->since)));
    }
}

// The latest time up to an impact's at which an island's joints are shut. Its bodies are taken to
// move straight, which opens the joints of any that swing far in a step.
static float last_shut_time(km_world *world, const uint32_t *island, uint32_t count, float time) {
    while (time > KM_CCD_EARLIEST_REWIND) {
        bool open = false;
        rewind_island(world, island, count, time, -1);
        for (uint32_t i = 0; i < count && !open; i++)
            KM_EACH_JOINT_EDGE (edge, world, world_body(world, island[i])) {
                km_joint_record *joint = world_joint(world, edge_joint(edge));
                open = open || (!joint->idle && km_joint_is_open(world, joint));
            }
        rewind_island(world, island, count, time, 1);
        if (!open)
            return time;
        time /= 2;
    }
    return 0;
}

// Sends the islands of an impact on as one rigid thing, which slides along a fixed obstacle. The
// solver has failed to hold them, so they ask it for more substeps.
static void slide_islands(km_world *world, km_body_record *const bodies[2],
                          const km_late_impact *late, bool stops) {
    uint32_t first = world->redirected.count;
    for (int side = 0; side < 2; side++)
        if (bodies[side]->type == KM_DYNAMIC)
            mark_redirected(world, bodies[side]);
    vec3 translation = VEC3_ZERO;
    bool anchored = gather_island(world, first, &translation);
    const uint32_t *island = world->redirected.items + first;
    uint32_t count = world->redirected.count - first;

    if (!anchored)
        translation = mean_translation(world, island, count);
    if (!anchored && bodies[0]->type != KM_DYNAMIC) {
        vec3 obstacle =
            v3_scale(body_velocity_at(bodies[0], bodies[1]->center), (float)world->time_step);
        float closing = v3_dot(v3_sub(obstacle, translation), late->impact.normal);
        translation = v3_add_scaled(translation, late->impact.normal, maxf(closing, 0));
    }
    km_energy before = km_energy_of(world, island, count);
    const float time = last_shut_time(world, island, count, late->impact.time);
    for (uint32_t i = 0; i < count; i++) {
        km_body_record *body = world_body(world, island[i]);
        body->substep_demand =
            minf(maxf(2 * body->substep_demand, KM_CCD_MISSED_SUBSTEPS), KM_MAX_SUBSTEPS);
        redirect(world, body, maxf(time, motion_of(world, body)->since),
                 (km_velocity){stops ? VEC3_ZERO : translation, VEC3_ZERO});
    }
    km_limit_energy(world, island, count, before);
}

// Takes a limb back to its impact with a fixed obstacle, and has projection bring its neighbours
// after it. False, with nothing changed, if they cannot follow.
static bool hold_limb(km_world *world, km_body_record *const bodies[2],
                      const km_late_impact *late) {
    km_body_record *limb = bodies[1];
    const km_body_record solved = *limb;
    const km_motion motion = *motion_of(world, limb);
    if (bodies[0]->type != KM_STATIC)
        return false;
    const float along = v3_dot(motion.translation, late->impact.normal);
    redirect(world, limb, late->impact.time,
             (km_velocity){v3_add_scaled(motion.translation, late->impact.normal, -minf(along, 0)),
                           VEC3_ZERO});
    if (km_project_joints(world, late->body)) {
        mark_redirected(world, limb);
        return true;
    }
    *limb = solved;
    *motion_of(world, limb) = motion;
    km_pose_colliders(world, limb, VEC3_ZERO);
    return false;
}

// Finds the points of an impact between two bodies that are posed at it. Returns the number of A's
// material there.
static uint32_t find_points(const km_world *world, const km_body_record posed[2],
                            const km_late_impact *late, km_impulse_problem *problem) {
    km_posed_shape shapes[2];
    float travel = 0;
    for (int side = 0; side < 2; side++) {
        const km_collider_record *collider = world_collider(world, late->colliders[side]);
        shapes[side] = (km_posed_shape){collider->shape, collider_pose(&posed[side], collider)};
        travel += body_motion(world, &posed[side])->travel;
    }
    km_collide_result hit;
    hit.axis = late->impact.normal;
    hit.count = 0;
    km_collide(&shapes[0], &shapes[1], KM_CCD_REACH * travel, &hit);

    problem->offset = d3_between(posed[0].center, posed[1].center);
    problem->count = 0;
    vec3 arm = d3_between(posed[1].center, shapes[1].pose.position);
    for (const km_patch *patch = hit.patches; patch < hit.patches + hit.count; patch++)
        for (uint32_t i = 0; i < patch->count; i++)
            problem->points[problem->count++] = (km_impulse_point){
                v3_add(arm, patch->points[i].position), patch->normal, patch->points[i].separation};
    // A sunken, spinning body can have its deepest point leaving while its centre goes in.
    if (late->impact.centered || problem->count == 0)
        problem->points[problem->count++] = (km_impulse_point){
            v3_add(arm, quat_rotate(shapes[1].pose.rotation, shapes[1].shape->center)),
            late->impact.normal, -late->depth};
    return hit.count > 0 ? km_material_of_patch(shapes[0].shape, hit.patches[0].triangle) : 0;
}

static void report_impact(km_world *world, const km_late_impact *late, dvec3 center,
                          const km_impulse_result *result) {
    km_motion *motion = motion_of(world, world_body(world, late->body));
    if (motion->reported || result->impulse <= 0)
        return;
    motion->reported = true;
    km_report_late_impact(world, late->colliders,
                          (km_event){.point = d3_offset(center, result->point.arm),
                                     .normal = result->point.normal,
                                     .speed = result->closing_speed,
                                     .impulse = result->impulse});
}

// A light body that is wedged between heavy ones passes only its own momentum on in each round. So
// from then on each round takes the root of a pair's mass ratio, and the heavy one is soon stopped.
static void level_masses(km_impulse_problem *problem, const km_body_record posed[2], int roots) {
    const int heavy = posed[1].mass.mass > posed[0].mass.mass;
    if (posed[1 - heavy].type != KM_DYNAMIC || roots <= 0)
        return;
    const float ratio = posed[heavy].mass.mass / posed[1 - heavy].mass.mass;
    float left = ratio;
    for (; roots > 0; roots--)
        left = sqrtf(left);
    km_inverse_mass *inverse = &problem->inverse_masses[heavy];
    const float root = sqrtf(ratio / left);
    inverse->linear = v3_scale(inverse->linear, ratio / left);
    inverse->angular =
        (mat3){v3_scale(inverse->angular.x, root), v3_scale(inverse->angular.y, root),
               v3_scale(inverse->angular.z, root)};
}

// The rates at which a body that stops at its impact goes on: those that keep its place on a
// kinematic obstacle, which would otherwise pass through it.
static km_velocity stopped_rates(const km_world *world, const km_body_record posed[2], float left) {
    if (posed[0].type != KM_KINEMATIC)
        return (km_velocity){VEC3_ZERO, VEC3_ZERO};
    const km_motion *motion = body_motion(world, &posed[0]);
    const vec3 arm = d3_between(posed[0].center, posed[1].center);
    const quat turn = km_quat_from_rotation_vector(v3_scale(motion->rotation, left));
    return (km_velocity){
        v3_add_scaled(motion->translation, v3_sub(quat_rotate(turn, arm), arm), 1 / left),
        motion->rotation};
}

// Collides two bodies of which at least one is free. Every dynamic one takes the impulse, but only
// a free one leaves its path.
static void bounce(km_world *world, km_body_record *const bodies[2], const km_late_impact *late,
                   int round) {
    const float dt = (float)world->time_step, left = 1 - late->impact.time;
    km_body_record posed[2] = {*bodies[0], *bodies[1]};
    km_impulse_problem problem;
    uint32_t dynamic[2], dynamic_count = 0;
    for (int side = 0; side < 2; side++) {
        if (posed[side].type != KM_STATIC)
            move_along(&posed[side], body_motion(world, bodies[side]), -left);
        problem.inverse_masses[side] = (km_inverse_mass){.linear = VEC3_ZERO};
        problem.velocities[side] = posed[side].velocity;
        if (posed[side].type == KM_DYNAMIC) {
            problem.inverse_masses[side] = km_body_inverse_mass(&posed[side]);
            dynamic[dynamic_count++] = body_index(world, bodies[side]);
        }
    }
    km_energy before = km_energy_of(world, dynamic, dynamic_count);
    level_masses(&problem, posed, round - KM_CCD_TRUE_MASS_ROUNDS + 1);
    const uint32_t material = find_points(world, posed, late, &problem);
    km_contact_terms terms;
    km_agree_terms(world, late->colliders, d3_offset(posed[1].center, problem.points[0].arm),
                   late->impact.normal, material, &terms);
    problem.surface_velocity = terms.surface_velocity;
    km_impulse_result result =
        km_solve_impact(&problem, left * dt, terms.friction, terms.restitution);
    report_impact(world, late, posed[1].center, &result);

    bool is_free[2];
    for (int side = 0; side < 2; side++) {
        const km_motion *motion = body_motion(world, bodies[side]);
        km_velocity *v = &problem.velocities[side];
        is_free[side] = posed[side].type == KM_DYNAMIC && !km_is_jointed(world, bodies[side]);
        if (posed[side].type == KM_DYNAMIC) {
            vec3 spin = quat_rotate(bodies[side]->rotation,
                                    quat_unrotate(posed[side].rotation, v->angular));
            bodies[side]->velocity =
                km_body_limit_velocity(bodies[side], (km_velocity){v->linear, spin});
        }
        if (is_free[side]) {
            *v = km_body_limit_velocity(&posed[side], *v);
        } else {
            problem.inverse_masses[side] = (km_inverse_mass){.linear = VEC3_ZERO};
            *v = (km_velocity){v3_scale(motion->translation, 1 / dt),
                               v3_scale(motion->rotation, 1 / dt)};
        }
    }
    km_solve_overlap(&problem, left * dt, late->depth);
    for (int side = 0; side < 2; side++) {
        if (!is_free[side])
            continue;
        km_velocity v = km_body_limit_velocity(&posed[side], problem.velocities[side]);

        mark_redirected(world, bodies[side]);
        redirect(world, bodies[side], late->impact.time,
                 km_round_stops(round)
                     ? stopped_rates(world, posed, left)
                     : (km_velocity){v3_scale(v.linear, dt), v3_scale(v.angular, dt)});
    }
    const bool is_driven = (bodies[0]->type == KM_KINEMATIC && body_has_velocity(bodies[0])) ||
                           v3_length_sq(terms.surface_velocity) > 0;
    if (!is_driven && terms.restitution <= 1)
        km_limit_energy(world, dynamic, dynamic_count, before);
}

void km_resolve_late_impact(km_world *world, const km_late_impact *late, int round) {
    km_body_record *const bodies[2] = {
        world_body(world, world_collider(world, late->colliders[0])->body),
        world_body(world, late->body)};
    bool any_free = false;
    for (int side = 0; side < 2; side++)
        if (bodies[side]->type == KM_DYNAMIC) {
            km_wake(world, bodies[side]);
            any_free |= !km_is_jointed(world, bodies[side]);
        }
    km_add_woken_motions(world);
    if (any_free)
        bounce(world, bodies, late, round);
    else if (round >= KM_CCD_TRUE_MASS_ROUNDS || !hold_limb(world, bodies, late))
        slide_islands(world, bodies, late, km_round_stops(round));
}
