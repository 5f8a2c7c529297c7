// Checks a joint's definition, and converts between it and the joint's record.
#include "dynamics/objects/joint_def.h"

#include "dynamics/objects/joint_frames.h"

km_status km_check_spring(km_spring spring, km_error *error) {
    KM_TRY(km_check_range(spring.stiffness, 0, INFINITY, "stiffness", error));
    return km_check_range(spring.damping, 0, INFINITY, "damping", error);
}

km_status km_check_motor(km_motor motor, km_error *error) {
    KM_TRY(km_check_range(motor.max_force, 0, INFINITY, "motor: max_force", error));
    KM_TRY(km_check_range(motor.max_acceleration, 0, KM_MAX_QUANTITY, "motor: max_acceleration",
                          error));
    KM_TRY(km_check_range(motor.speed, -KM_MAX_SPEED, KM_MAX_SPEED, "motor: speed", error));
    KM_TRY(km_check_range(motor.position, -KM_MAX_SIZE, KM_MAX_SIZE, "motor: position", error));
    return km_check_spring(motor.spring, error);
}

// Checks one axis. A distance or a swing is never negative, so a minimum of 0 is no limit there.
static km_status read_axis(const km_world *world, km_joint_record *joint, km_axis axis,
                           km_error *error) {
    km_joint_axis *range = &joint->axes[axis];
    if (axis == KM_AXIS_DISTANCE) {
        float length = km_joint_coordinate(world, joint, axis);
        range->min = range->min == KM_LENGTH_AS_MADE ? length : range->min;
        range->max = range->max == KM_LENGTH_AS_MADE ? length : range->max;
    }
    KM_TRY(km_check_range(range->min, -INFINITY, KM_MAX_SIZE, "min", error));
    KM_TRY(km_check_range(range->max, maxf(range->min, axis < KM_AXIS_DISTANCE ? -KM_MAX_SIZE : 0),
                          INFINITY, "max", error));
    KM_TRY(km_check_spring(range->spring, error));
    range->min =
        axis >= KM_AXIS_DISTANCE && range->min <= 0 ? -FLT_MAX : maxf(range->min, -FLT_MAX);
    range->max = minf(range->max, FLT_MAX);
    return km_check_motor(range->motor, error);
}

// A distance or swing that is limited to zero has no direction to push in, so it becomes a lock on
// each of the axes that it spans.
static void expand_zero_limit(km_joint_record *joint, km_axis axis, uint32_t axes) {
    km_joint_axis *whole = &joint->axes[axis];
    if (whole->max > 0)
        return;
    for (; axes; axes &= axes - 1) {
        km_joint_axis *part = &joint->axes[first_lane(axes)];
        *part = (km_joint_axis){0, 0, whole->spring, part->motor};
    }
    whole->max = FLT_MAX;
}

static uint8_t with_bit(uint8_t bits, uint32_t axis, bool set) {
    return (uint8_t)((bits & ~(1u << axis)) | (uint32_t)set << axis);
}

static bool is_pinned(const km_joint_record *joint) {
    for (km_axis axis = KM_AXIS_X; axis <= KM_AXIS_Z; axis++)
        if (!(joint->masks.locked >> axis & 1) || joint->axes[axis].min != 0)
            return false;
    return true;
}

static bool needs_mass(const km_joint_record *joint) {
    const km_axis_masks masks = joint->masks;
    for (uint32_t bits = masks.motorized; bits; bits &= bits - 1)
        if (joint->axes[first_lane(bits)].motor.max_acceleration > 0)
            return true;
    return (masks.motorized & masks.motors_per_mass) ||
           (masks.limited & masks.soft & masks.limits_per_mass);
}

static bool has_running_motor(const km_joint_record *joint) {
    for (uint32_t bits = joint->masks.motorized; bits; bits &= bits - 1)
        if (joint->axes[first_lane(bits)].motor.speed != 0)
            return true;
    return false;
}

static bool has_spring(const km_joint_record *joint) {
    for (uint32_t bits = joint->masks.motorized; bits; bits &= bits - 1)
        if (joint->axes[first_lane(bits)].motor.spring.stiffness > 0)
            return true;
    return joint->masks.limited & joint->masks.soft;
}

void km_update_axis_masks(km_world *world, km_joint_record *joint) {
    km_axis_masks *masks = &joint->masks;
    for (uint32_t axis = 0; axis < KM_AXIS_COUNT; axis++) {
        const km_joint_axis *range = &joint->axes[axis];
        km_axis_state *state = &joint->states[axis];
        bool soft = range->spring.stiffness < FLT_MAX, locked = range->min == range->max && !soft;
        bool limited = !locked && (range->min > -FLT_MAX || range->max < FLT_MAX);
        bool motorized = !locked && range->motor.max_force + range->motor.max_acceleration > 0;
        masks->locked = with_bit(masks->locked, axis, locked);
        masks->limited = with_bit(masks->limited, axis, limited);
        masks->motorized = with_bit(masks->motorized, axis, motorized);
        masks->soft = with_bit(masks->soft, axis, soft);
        masks->limits_per_mass = with_bit(masks->limits_per_mass, axis, range->spring.per_mass);
        masks->motors_per_mass =
            with_bit(masks->motors_per_mass, axis, range->motor.spring.per_mass);
        state->limit_impulse = limited ? state->limit_impulse : 0;
        state->motor_impulse = motorized ? state->motor_impulse : 0;
    }
    for (km_axis axis = KM_AXIS_TURN_X; axis <= KM_AXIS_TURN_Z; axis++)
        if (axis != hinge_axis(*masks))
            joint->states[axis].angle =
                (clampf(joint->axes[axis].min, -4, 4) + clampf(joint->axes[axis].max, -4, 4)) / 2;
    joint->pinned = is_pinned(joint);
    joint->weighed = needs_mass(joint);
    joint->running = has_running_motor(joint);
    joint->elastic = has_spring(joint);
    world->most_joint_rows = maxu(world->most_joint_rows, joint_row_count(*masks));
}

km_pose km_joint_body_pose(const km_world *world, const km_joint_record *joint, int side) {
    return joint->bodies[side] == KM_NONE ? (km_pose){DVEC3_ZERO, QUAT_IDENTITY}
                                          : body_pose(world_body(world, joint->bodies[side]));
}

static km_status read_frames(const km_world *world, km_joint_record *joint, const km_joint_def *def,
                             km_error *error) {
    KM_TRY(km_check_vector(def->axis, KM_MAX_QUANTITY, "axis", error));
    mat3 axes = {.x = v3_normalize_or(def->axis, VEC3_ZERO)};
    v3_basis(axes.x, &axes.y, &axes.z);
    for (int side = 0; side < 2; side++) {
        km_pose frame = def->frames[side], body = km_joint_body_pose(world, joint, side);
        KM_TRY(km_check_position(frame.position, "anchor", error));
        KM_TRY(km_check_rotation(&frame.rotation, "frame: rotation", error));
        if (v3_length_sq(axes.x) > 0)
            frame.rotation = km_quat_from_mat3(axes);
        if (!def->local_frames)
            frame = (km_pose){pose_to_local(&body, frame.position),
                              quat_mul(quat_inverse(body.rotation), frame.rotation)};
        if (joint->bodies[side] != KM_NONE)
            KM_TRY(km_check_vector(v3_from(frame.position), KM_MAX_SIZE, "anchor, from its body,",
                                   error));
        joint->frames[side] = frame;
    }
    return KM_OK;
}

km_status km_set_up_joint(km_world *world, km_joint_record *joint, const km_joint_def *def,
                          km_error *error) {
    static const char *const names[] = {"x",      "y",      "z",        "turn_x",
                                        "turn_y", "turn_z", "distance", "swing"};
    if (joint->bodies[0] == joint->bodies[1])
        return KM_INVALID(error, "it needs two different bodies, or one and the world");
    KM_TRY(read_frames(world, joint, def, error));
    KM_TRY(km_check_range(def->distance_axes, 1, 7, "distance_axes", error));
    if (def->swing_axes > 7 || (def->swing_axes & (def->swing_axes - 1)) == 0)
        return KM_INVALID(error, "swing_axes must have two or three of the lowest three bits");
    KM_TRY(km_check_range(def->break_force, 0, INFINITY, "break_force", error));
    KM_TRY(km_check_range(def->break_torque, 0, INFINITY, "break_torque", error));
    memcpy(joint->axes, def->axes, sizeof(joint->axes));
    joint->masks.distance_axes = (uint8_t)def->distance_axes;
    joint->masks.swing_axes = (uint8_t)def->swing_axes;
    joint->break_force = def->break_force;
    joint->break_torque = def->break_torque;
    joint->collide = def->collide;
    joint->broken = false;
    update_idle(world, joint);
    joint->user = def->user;
    for (km_axis axis = KM_AXIS_X; axis < KM_AXIS_COUNT; axis++)
        if (read_axis(world, joint, axis, error) != KM_OK) {
            km_add_context(error, "%s", names[axis]);
            return KM_INVALID_ARGUMENT;
        }
    expand_zero_limit(joint, KM_AXIS_DISTANCE, def->distance_axes);
    expand_zero_limit(joint, KM_AXIS_SWING, def->swing_axes << KM_AXIS_TURN_X);
    km_update_axis_masks(world, joint);
    return KM_OK;
}

km_joint_def km_joint_def_of(const km_world *world, const km_joint_record *j) {
    km_joint_def def = {
        .size = sizeof(def),
        .bodies = {body_handle(world, j->bodies[0]), body_handle(world, j->bodies[1])},
        .frames = {j->frames[0], j->frames[1]},
        .local_frames = true,
        .distance_axes = j->masks.distance_axes,
        .swing_axes = j->masks.swing_axes,
        .break_force = j->break_force,
        .break_torque = j->break_torque,
        .collide = j->collide,
        .user = j->user};
    memcpy(def.axes, j->axes, sizeof(def.axes));
    return def;
}
