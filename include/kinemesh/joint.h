// Joints. A joint connects a frame on body B to a frame on body A, with limits and motors on each
// axis of their relative motion. A kind of joint is only a set of defaults for those.
//
// Destroying either body destroys the joint. Creating or changing a joint wakes its bodies.
#ifndef KINEMESH_JOINT_H
#define KINEMESH_JOINT_H

#include "body.h"

#include <float.h>

typedef struct km_joint {
    uint64_t id;
} km_joint;

typedef enum km_joint_kind {
    KM_JOINT_FIXED,
    KM_JOINT_BALL,     // limit KM_AXIS_SWING for a cone, and KM_AXIS_TURN_X for its twist
    KM_JOINT_HINGE,    // turns on KM_AXIS_TURN_X
    KM_JOINT_SLIDER,   // slides on KM_AXIS_X
    KM_JOINT_DISTANCE, // keeps its starting KM_AXIS_DISTANCE; with a min of 0, a rope
    KM_JOINT_SPRING,   // a soft distance joint: 2 Hz with a damping ratio of 0.2
    KM_JOINT_SIX_AXIS, // every axis starts free
    KM_JOINT_TARGET    // pulls B's anchor to a point, at up to 100 g: see km_joint_set_target
} km_joint_kind;

// A joint's coordinates: the position and rotation of B's frame in A's, in metres and radians.
typedef enum km_axis {
    KM_AXIS_X,
    KM_AXIS_Y,
    KM_AXIS_Z,
    KM_AXIS_TURN_X, // counts whole turns if KM_AXIS_TURN_Y and KM_AXIS_TURN_Z are locked
    KM_AXIS_TURN_Y,
    KM_AXIS_TURN_Z,
    KM_AXIS_DISTANCE, // between the frames, along `distance_axes`
    KM_AXIS_SWING,    // the angle between the frames, about `swing_axes`
    KM_AXIS_COUNT
} km_axis;

// A damped spring. A stiffness or damping of FLT_MAX or infinity is rigid.
typedef struct km_spring {
    float stiffness; // N/m, or N m/rad
    float damping;   // N s/m, or N m s/rad
    bool per_mass;   // multiply both by the effective mass or inertia that the spring moves
} km_spring;

// A spring with a given frequency, whatever mass it moves. A damping ratio of 1 is critical
// damping: just enough not to overshoot.
static inline km_spring km_spring_at(float hertz, float damping_ratio) {
    float rate = 6.2831853f * hertz;
    km_spring spring = {rate * rate, 2 * damping_ratio * rate, true};
    return spring;
}

// Drives one axis. Its force is
// stiffness × (`position` - the axis's position) + damping × (`speed` - the axis's speed).
typedef struct km_motor {
    // The force is limited to max_force + max_acceleration × the effective mass. Default 0: off.
    float max_force, max_acceleration;
    float speed;      // the target, in m/s or rad/s; at 0 the motor acts as friction
    float position;   // the target, in metres or radians
    km_spring spring; // default no stiffness and rigid damping, which holds the speed
} km_motor;

// Motors that hold a speed or go to a position. Their force is unlimited unless you set max_force.
static inline km_motor km_motor_at_speed(float speed) {
    km_motor motor = {FLT_MAX, 0, speed, 0, {0, FLT_MAX, false}};
    return motor;
}
static inline km_motor km_motor_to_position(float position) {
    km_motor motor = {FLT_MAX, 0, 0, position, km_spring_at(5, 1)};
    return motor;
}

typedef struct km_joint_axis {
    // The limits. Equal values lock the axis, and -FLT_MAX and FLT_MAX leave it free. For
    // KM_AXIS_DISTANCE, KM_LENGTH_AS_MADE in either means the distance when the definition is
    // applied.
    float min, max;
    km_spring spring; // acts beyond the limits; default rigid
    km_motor motor;
} km_joint_axis;

#define KM_LENGTH_AS_MADE (-1.0f)

typedef struct km_joint_def {
    uint32_t size;
    km_body bodies[2]; // A and B; zero is the world
    km_pose frames[2]; // in world space at the bodies' current poses, unless `local_frames`
    bool local_frames; // each frame is in its body's space; default false
    km_vec3 axis;      // unless it is zero, both frames are rotated to have this as their X
    km_joint_axis axes[KM_AXIS_COUNT];
    uint32_t distance_axes;          // bits for X, Y and Z; default all three
    uint32_t swing_axes;             // two or three of those bits; default Y and Z, a cone about X
    float break_force, break_torque; // N and N m, over a step; default FLT_MAX
    bool collide; // the two bodies collide; default true only for distance, spring and target
    void *user;
} km_joint_def;

// The defaults for a kind of joint, with both frames at `anchor` in world space.
static inline km_joint_def km_joint_def_default(km_joint_kind kind, km_body a, km_body b,
                                                km_position anchor) {
    const km_joint_axis loose = {
        -FLT_MAX, FLT_MAX, {FLT_MAX, 0, false}, {0, 0, 0, 0, {0, FLT_MAX, false}}};
    const bool stretches = kind == KM_JOINT_DISTANCE || kind == KM_JOINT_SPRING;
    km_joint_def def = {sizeof(km_joint_def),
                        {a, b},
                        {{anchor, {0, 0, 0, 1}}, {anchor, {0, 0, 0, 1}}},
                        false,
                        {0, 0, 0},
                        {loose, loose, loose, loose, loose, loose, loose, loose},
                        7,
                        6,
                        FLT_MAX,
                        FLT_MAX,
                        stretches || kind == KM_JOINT_TARGET,
                        NULL};
    const unsigned locked[] = {077, 007, 067, 076, 0, 0, 0, 0};
    for (int i = 0; i < KM_AXIS_DISTANCE; i++) {
        const km_motor pull = {0, 1000, 0, 0, km_spring_at(5, 0.7f)},
                       calm = {0, 1000, 0, 0, {0, 4, true}};
        if (locked[kind & 7] >> i & 1)
            def.axes[i].min = def.axes[i].max = 0;
        if (kind == KM_JOINT_TARGET)
            def.axes[i].motor = i < KM_AXIS_TURN_X ? pull : calm;
    }
    if (stretches)
        def.axes[KM_AXIS_DISTANCE].min = def.axes[KM_AXIS_DISTANCE].max = KM_LENGTH_AS_MADE;
    if (kind == KM_JOINT_SPRING)
        def.axes[KM_AXIS_DISTANCE].spring = km_spring_at(2, 0.2f);
    return def;
}

typedef struct km_joint_state {
    uint32_t size;
    float positions[KM_AXIS_COUNT];
    km_vec3 force, torque; // on B at its anchor, during the last step that it was awake
    bool broken;           // a broken joint does nothing until km_joint_set_def is called
} km_joint_state;

static inline km_joint_state km_joint_state_default(void) {
    km_joint_state state = {sizeof(km_joint_state), {0}, {0, 0, 0}, {0, 0, 0}, false};
    return state;
}

// The world owns a joint until it is destroyed, or either of its bodies is. `joint` may be NULL.
KM_API km_status km_joint_create(km_world *world, const km_joint_def *def, km_joint *joint,
                                 km_error *error);
KM_API km_status km_joint_destroy(km_world *world, km_joint joint, km_error *error);
KM_API bool km_joint_exists(const km_world *world, km_joint joint);

// Iterates over the joints. Pass a zero handle to get the first; zero comes back after the last.
KM_API km_joint km_world_get_next_joint(const km_world *world, km_joint joint);

// A definition is read back with `local_frames` set. Setting one can change anything but the
// bodies.
KM_API km_status km_joint_get_def(const km_world *world, km_joint joint, km_joint_def *def,
                                  km_error *error);
KM_API km_status km_joint_set_def(km_world *world, km_joint joint, const km_joint_def *def,
                                  km_error *error);
// Fills in `state`, which must start from km_joint_state_default.
KM_API km_status km_joint_get_state(const km_world *world, km_joint joint, km_joint_state *state,
                                    km_error *error);

// Stores a pointer of the game's, which the world never follows or frees.
KM_API km_status km_joint_set_user(km_world *world, km_joint joint, void *user, km_error *error);
// NULL for an invalid handle.
KM_API void *km_joint_get_user(const km_world *world, km_joint joint);

// Replaces the motor of one axis, and keeps the rest of the joint.
KM_API km_status km_joint_set_motor(km_world *world, km_joint joint, km_axis axis, km_motor motor,
                                    km_error *error);
// Moves A's anchor to a point in world space. A KM_JOINT_TARGET pulls B towards it.
KM_API km_status km_joint_set_target(km_world *world, km_joint joint, km_position target,
                                     km_error *error);

#endif
