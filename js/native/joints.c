// Joints. Their definitions go through `io`, in the order of these two lists.
#include "glue.h"

enum {
    FRAMES,
    LOCAL_FRAMES = 14,
    AXIS,
    DISTANCE_AXES = AXIS + 3,
    SWING_AXES,
    BREAK_FORCE,
    BREAK_TORQUE,
    COLLIDE,
    AXES
};
enum {
    MIN,
    MAX,
    SPRING,
    MAX_FORCE = SPRING + 3,
    MAX_ACCELERATION,
    SPEED,
    POSITION,
    MOTOR_SPRING,
    AXIS_SIZE = MOTOR_SPRING + 3
};

km_spring spring_at(const double *in) {
    return (km_spring){(float)in[0], (float)in[1], in[2] != 0};
}

double *put_spring(double *out, km_spring spring) {
    return put_vector(out, (km_vec3){spring.stiffness, spring.damping, spring.per_mass});
}

static km_joint_def def_at(const double *in) {
    km_joint_def def = {.size = sizeof(def),
                        .frames = {pose_at(in + FRAMES), pose_at(in + FRAMES + 7)},
                        .local_frames = in[LOCAL_FRAMES] != 0,
                        .axis = vector_at(in + AXIS),
                        .distance_axes = (uint32_t)in[DISTANCE_AXES],
                        .swing_axes = (uint32_t)in[SWING_AXES],
                        .break_force = (float)in[BREAK_FORCE],
                        .break_torque = (float)in[BREAK_TORQUE],
                        .collide = in[COLLIDE] != 0};
    for (size_t i = 0; i < KM_AXIS_COUNT; i++) {
        const double *at = in + AXES + i * AXIS_SIZE;
        def.axes[i] =
            (km_joint_axis){(float)at[MIN],
                            (float)at[MAX],
                            spring_at(at + SPRING),
                            {(float)at[MAX_FORCE], (float)at[MAX_ACCELERATION], (float)at[SPEED],
                             (float)at[POSITION], spring_at(at + MOTOR_SPRING)}};
    }
    return def;
}

void put_joint_def(double *out, const km_joint_def *def) {
    put_pose(put_pose(out, def->frames[0]), def->frames[1]);
    out[LOCAL_FRAMES] = def->local_frames;
    put_vector(out + AXIS, def->axis);
    out[DISTANCE_AXES] = def->distance_axes;
    out[SWING_AXES] = def->swing_axes;
    out =
        put_vector(out + BREAK_FORCE, (km_vec3){def->break_force, def->break_torque, def->collide});
    for (const km_joint_axis *axis = def->axes; axis < def->axes + KM_AXIS_COUNT; axis++) {
        *out++ = axis->min;
        *out++ = axis->max;
        out = put_spring(out, axis->spring);
        *out++ = axis->motor.max_force;
        out = put_vector(
            out, (km_vec3){axis->motor.max_acceleration, axis->motor.speed, axis->motor.position});
        out = put_spring(out, axis->motor.spring);
    }
}

EXPORT void jointDefaults(km_joint_kind kind) {
    km_joint_def def =
        km_joint_def_default(kind, (km_body){0}, (km_body){0}, (km_position){0, 0, 0});
    put_joint_def(io, &def);
}

// Makes it or changes it.
EXPORT km_status jointWrite(km_world *world, slot s, slot a, slot b, bool exists) {
    km_joint_def def = def_at(io);
    km_joint joint = {exists ? handles[s] : 0};
    def.bodies[0] = body_at(a);
    def.bodies[1] = body_at(b);
    def.user = user_of(s);
    km_status status = exists ? km_joint_set_def(world, joint, &def, &error)
                              : km_joint_create(world, &def, &joint, &error);
    handles[s] = joint.id;
    return status;
}

// In: the target.
EXPORT km_status jointSetTarget(km_world *world, slot s) {
    return km_joint_set_target(world, (km_joint){handles[s]}, position_at(io), &error);
}

EXPORT km_status jointSetMotor(km_world *world, slot s, km_axis axis) {
    return km_joint_set_motor(world, (km_joint){handles[s]}, axis, def_at(io).axes[axis].motor,
                              &error);
}

// Out: the position of each axis, the force and the torque. Returns whether it is broken.
EXPORT bool jointState(const km_world *world, slot s) {
    km_joint_state state = km_joint_state_default();
    km_joint_get_state(world, (km_joint){handles[s]}, &state, NULL);
    for (int i = 0; i < KM_AXIS_COUNT; i++)
        io[i] = state.positions[i];
    put_vector(put_vector(io + KM_AXIS_COUNT, state.force), state.torque);
    return state.broken;
}

EXPORT void jointDestroy(km_world *world, slot s) {
    km_joint_destroy(world, (km_joint){handles[s]}, NULL);
}

// Out: its definition, with local frames, and the slots of its bodies.
EXPORT void jointRead(const km_world *world, slot s) {
    km_joint_def def = {.size = sizeof(def)};
    km_joint_get_def(world, (km_joint){handles[s]}, &def, NULL);
    put_joint_def(io, &def);
    for (int side = 0; side < 2; side++)
        io[AXES + KM_AXIS_COUNT * AXIS_SIZE + side] =
            slot_of(km_body_get_user(world, def.bodies[side]));
}
