// The record behind km_joint. Every kind of joint is the same six-axis joint, with its axes set
// differently.
#ifndef KM_DYNAMICS_RECORDS_JOINT_H
#define KM_DYNAMICS_RECORDS_JOINT_H

#include "base/dmath.h"
#include "kinemesh/joint.h"

// How each of a joint's axes is solved, as a bit for each km_axis.
typedef struct km_axis_masks {
    uint8_t locked, limited, motorized;
    uint8_t soft; // the limit is a spring
    uint8_t limits_per_mass, motors_per_mass;
    uint8_t distance_axes, swing_axes;
} km_axis_masks;

typedef struct km_axis_state {
    float limit_impulse, motor_impulse; // from the last substep
    float angle; // angles are unwrapped towards this: a hinge's last, or else mid-range
    float padding;
} km_axis_state;

// A body's joints form a doubly linked list of edges. An edge is 2 × joint + the body's side.
typedef struct km_joint_record {
    uint32_t generation; // 0 while the slot is free
    uint32_t bodies[2];  // KM_NONE for the world
    uint32_t next[2], previous[2];
    km_axis_masks masks;
    bool collide, broken;
    bool idle;    // it holds nothing: it is broken, or one of its bodies is disabled
    bool pinned;  // its locks hold its two anchors together
    bool weighed; // a spring or a motor is given for each unit of mass
    bool running; // a motor has a speed
    bool elastic; // a spring can store energy
    float break_force, break_torque;
    km_pose frames[2];
    // The solver stores these four together.
    vec3 impulse, angular_impulse; // on B, in the last substep
    vec3 force, torque;            // on B, averaged over the last step
    void *user;
    // A plain ball joint needs nothing from here on in a step.
    km_joint_axis axes[KM_AXIS_COUNT];
    km_axis_state states[KM_AXIS_COUNT];
} km_joint_record;

static inline uint32_t edge_joint(uint32_t edge) { return edge / 2; }

// A joint's two frames at one moment, in the world's axes.
typedef struct km_joint_frames {
    vec3 arms[2]; // from each body's centre to its anchor
    vec3 gap;     // from A's anchor to B's
    quat rotations[2];
} km_joint_frames;

static inline bool axis_is_angular(km_axis axis) {
    return axis == KM_AXIS_SWING || (axis >= KM_AXIS_TURN_X && axis <= KM_AXIS_TURN_Z);
}

// The rotation axis that is left when the other two are locked, or KM_AXIS_COUNT if none is.
static inline km_axis hinge_axis(km_axis_masks masks) {
    uint32_t free = ~(uint32_t)masks.locked >> KM_AXIS_TURN_X & 7;
    return free == 1 || free == 2 || free == 4 ? (km_axis)(KM_AXIS_TURN_X + free / 2)
                                               : KM_AXIS_COUNT;
}

// The axes that have a lock, or a limit that is no spring.
static inline uint32_t hard_axes(km_axis_masks masks) {
    return masks.locked | (masks.limited & ~(uint32_t)masks.soft);
}

static inline bool holds_distance(km_axis_masks masks) {
    return (masks.locked | masks.limited | masks.motorized) >> KM_AXIS_DISTANCE & 1;
}

enum { KM_SWAY_ROWS = 2 }; // across a distance, for its geometric stiffness

// The rows that the solver needs for a joint.
static inline uint32_t joint_row_count(km_axis_masks masks) {
    return count_bits((uint32_t)masks.motorized << KM_AXIS_COUNT | masks.locked | masks.limited) +
           (holds_distance(masks) ? KM_SWAY_ROWS : 0);
}

#endif
