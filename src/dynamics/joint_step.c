// Joints' part in a step.
#include "dynamics/world.h"

km_stance km_joint_stance(const km_world *world, const km_joint_record *joint) {
    km_stance stance;
    km_pose frames[2];
    for (int side = 0; side < 2; side++) {
        const km_body_record *body =
            joint->bodies[side] == KM_NONE ? NULL : world_body(world, joint->bodies[side]);
        frames[side] = joint->frames[side];
        if (body)
            frames[side] = pose_compose(body_pose(body), v3_from(frames[side].position),
                                        frames[side].rotation);
        stance.arms[side] = body ? d3_between(body->center, frames[side].position) : VEC3_ZERO;
        stance.rotations[side] = frames[side].rotation;
    }
    stance.gap = d3_between(frames[0].position, frames[1].position);
    return stance;
}

float km_measure_joint(const km_world *world, km_joint_record *joint, km_axis axis) {
    km_tie tie = {.joint = joint, .stance = km_joint_stance(world, joint)};
    return world->solver.kernel->measure(&tie, axis);
}

static km_body_record *body_beyond(const km_world *world, uint32_t link) {
    const km_joint_record *joint = world_joint(world, link / 2);
    uint32_t other = joint->bodies[1 - link % 2];
    return other == KM_NONE || joint->broken ? NULL : world_body(world, other);
}

bool km_joint_forbids_contact(const km_world *world, uint32_t a, uint32_t b) {
    if (world_body(world, a)->first_joint == KM_NONE ||
        world_body(world, b)->first_joint == KM_NONE)
        return false;
    // Scenery's list can be very long.
    bool swap = world_body(world, a)->type != KM_DYNAMIC;
    KM_EACH_JOINT (link, world, world_body(world, swap ? b : a))
        if (!world_joint(world, link / 2)->collide &&
            body_beyond(world, link) == world_body(world, swap ? a : b))
            return true;
    return false;
}

void km_wake_jointed(km_world *world, const km_body_record *body) {
    KM_EACH_JOINT (link, world, body) {
        km_body_record *other = body_beyond(world, link);
        if (other && other->type == KM_DYNAMIC && !body_is_awake(other))
            km_wake(world, other);
    }
}

void km_wake_through_joints(km_world *world) {
    for (uint32_t i = 0; world->joints.count > 0 && i < world->awake.count; i++) {
        const km_body_record *body = world_body(world, world->awake.items[i]);
        if (body->type == KM_DYNAMIC || body_has_velocity(body))
            km_wake_jointed(world, body);
    }
}

static void add_joint(km_world *world, km_joint_record *joint, uint32_t row_a, uint32_t row_b) {
    km_tie *tie = km_solver_add_tie(&world->solver, row_a, row_b);
    tie->joint = joint;
    tie->stance = km_joint_stance(world, joint);
    const vec3 at[2] = {v3_add(tie->stance.arms[0], tie->stance.gap), tie->stance.arms[1]};
    km_wrench last = km_make_wrench(tie, at, joint->impulse, joint->angular_impulse);
    km_warm_tie(tie, &last, 1);
}

// Each joint is added by the first of its bodies that is dynamic.
void km_add_joints(km_world *world) {
    for (uint32_t i = 0; world->joints.count > 0 && i < world->awake.count; i++) {
        const km_body_record *body = world_body(world, world->awake.items[i]);
        KM_EACH_JOINT (link, world, body) {
            km_joint_record *joint = world_joint(world, link / 2);
            const km_body_record *other = body_beyond(world, link);
            if (body->type != KM_DYNAMIC || joint->broken ||
                (link % 2 == 1 && other && other->type == KM_DYNAMIC))
                continue;
            uint32_t own_row = solver_row_of(i),
                     other_row = other ? solver_row_of(other->awake_index) : 0;
            add_joint(world, joint, link % 2 ? other_row : own_row, link % 2 ? own_row : other_row);
        }
    }
}

static bool is_running(const km_joint_record *joint) {
    for (uint32_t bits = joint->form.driven; bits; bits &= bits - 1)
        if (joint->axes[first_lane(bits)].motor.speed != 0)
            return true;
    return false;
}

static void snap(km_world *world, km_joint_record *joint) {
    km_event event = {
        .kind = KM_JOINT_BREAK,
        .bodies = {body_handle(world, joint->bodies[0]), body_handle(world, joint->bodies[1])},
        .normal = v3_normalize_or(joint->force, VEC3_ZERO),
        .impulse = v3_length(joint->force) * (float)world->time_step,
        .joint = joint_handle(world, (uint32_t)(joint - world->joints.items))};
    int side = joint->bodies[1] != KM_NONE;
    event.point = pose_compose(body_pose(world_body(world, joint->bodies[side])),
                               v3_from(joint->frames[side].position), QUAT_IDENTITY)
                      .position;
    KM_PUSH(world->events) = event;
    joint->broken = true;
    km_stir_joint(world, joint, !joint->collide);
}

void km_finish_joint(km_world *world, const km_tie *tie) {
    km_joint_record *joint = tie->joint;
    float dt = (float)world->time_step;
    joint->force = v3_limit(v3_scale(tie->total.force, 1 / dt), KM_MAX_QUANTITY);
    joint->torque = v3_limit(v3_scale(tie->total.couple, 1 / dt), KM_MAX_QUANTITY);
    joint->impulse = tie->applied.force;
    joint->angular_impulse = tie->applied.couple;
    float force = v3_length(joint->force);
    for (int side = 0; side < 2; side++) {
        if (tie->bodies[side]->velocity.dynamic == 0)
            continue;
        km_body_record *body = world_body(world, joint->bodies[side]);
        body->tension += force * v3_length(tie->stance.arms[side]);
        body->still_time = is_running(joint) ? 0 : body->still_time;
    }
    if (force > joint->break_force || v3_length(joint->torque) > joint->break_torque)
        snap(world, joint);
}
