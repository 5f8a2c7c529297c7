// A joint's coordinates: frame B's position on each axis of frame A, as KHR_physics_rigid_bodies
// defines them.
#ifndef KM_DYNAMICS_SOLVER_JOINT_COORDINATES_H
#define KM_DYNAMICS_SOLVER_JOINT_COORDINATES_H

#include "base/simd/lanes_rotation.h"
#include "dynamics/records/joint.h"

// A km_joint_frames in each lane, for joints that have the same axis masks.
typedef struct frames {
    km_axis_masks masks;
    const lanes *angles; // each twist is unwrapped towards one of these
    lanes3 arms[2], gap;
    lanes4 rotations[2];
    lanes3 frame[3]; // frame A's axes
    lanes4 rotation; // of frame B, relative to frame A
} frames;

// A coordinate, and its gradient: the direction in which moving or rotating B increases it.
typedef struct axis_coordinate {
    lanes position;
    lanes3 direction;
} axis_coordinate;

KM_INLINE lanes3 unit_along(uint32_t axes) {
    return (lanes3){lanes_splat(axes & 1 ? 1.0f : 0), lanes_splat(axes & 2 ? 1.0f : 0),
                    lanes_splat(axes & 4 ? 1.0f : 0)};
}

static void derive_axes(frames *s) {
    s->rotation = lanes_quat_mul(lanes_quat_inverse(s->rotations[0]), s->rotations[1]);
    s->frame[0] = lanes_rotate(s->rotations[0], unit_along(1));
    s->frame[1] = lanes_rotate(s->rotations[0], unit_along(2));
    s->frame[2] = lanes3_cross(s->frame[0], s->frame[1]);
}

// A vector's length as a coordinate. For a zero vector the direction is the first of `axes`.
static axis_coordinate length_coordinate(lanes3 v, uint32_t axes) {
    lanes length = lanes_sqrt(lanes3_dot(v, v)), none = lanes_less(length, lanes_splat(1e-12f));
    v = lanes3_add_scaled(v, unit_along(axes & -axes), lanes_and(none, lanes_splat(1)));
    return (axis_coordinate){
        length,
        lanes3_scale(v, lanes_div(lanes_splat(1), lanes_select(none, lanes_splat(1), length)))};
}

// The twist about an axis, by swing-twist decomposition.
static axis_coordinate twist_coordinate(lanes4 q, lanes3 axis_vector) {
    lanes along = lanes3_dot(q.xyz, axis_vector), half = lanes_atan2(along, q.w);
    lanes3 slope =
        lanes3_scale(lanes3_add_scaled(lanes3_cross(q.xyz, axis_vector), axis_vector, q.w), q.w);
    lanes size = lanes_max(lanes_add_mul(lanes_mul(q.w, q.w), along, along), lanes_splat(0.01f));
    return (axis_coordinate){
        lanes_add(half, half),
        lanes3_scale(lanes3_add_scaled(slope, q.xyz, along), lanes_div(lanes_splat(1), size))};
}

static axis_coordinate swing_coordinate(lanes4 q, uint32_t axes) {
    lanes3 axis_vector = unit_along(~axes), turned = lanes_rotate(q, axis_vector);
    bool whole = axes == 7;
    lanes sign = lanes_select(lanes_less(q.w, lanes_zero()), lanes_splat(-1), lanes_splat(1));
    axis_coordinate r = length_coordinate(
        whole ? lanes3_scale(q.xyz, sign) : lanes3_cross(axis_vector, turned), axes);
    r.position =
        lanes_mul(lanes_atan2(r.position, whole ? lanes_abs(q.w) : lanes3_dot(axis_vector, turned)),
                  lanes_splat(whole ? 2 : 1));
    return r;
}

// A locked angle of a hinge, measured by a cross product: a twist is undefined at a swing of half a
// turn, which a hinge reaches.
static axis_coordinate hinge_error(const frames *s, km_axis hinge, km_axis axis) {
    const lanes3 on_b = lanes_rotate(s->rotations[1], unit_along(1u << (hinge - KM_AXIS_TURN_X)));
    const lanes3 direction = s->frame[axis - KM_AXIS_TURN_X];
    return (axis_coordinate){
        lanes3_dot(direction, lanes3_cross(s->frame[hinge - KM_AXIS_TURN_X], on_b)), direction};
}

static axis_coordinate coordinate_of(const frames *s, km_axis axis) {
    const km_axis hinge = hinge_axis(s->masks);
    if (hinge != KM_AXIS_COUNT && axis != hinge && axis >= KM_AXIS_TURN_X && axis <= KM_AXIS_TURN_Z)
        return hinge_error(s, hinge, axis);
    if (axis <= KM_AXIS_Z)
        return (axis_coordinate){lanes3_dot(s->frame[axis], s->gap), s->frame[axis]};
    if (axis == KM_AXIS_DISTANCE && s->masks.distance_axes == 7)
        return length_coordinate(s->gap, 7);
    axis_coordinate r;
    if (axis == KM_AXIS_DISTANCE) {
        lanes3 gap = {lanes3_dot(s->frame[0], s->gap), lanes3_dot(s->frame[1], s->gap),
                      lanes3_dot(s->frame[2], s->gap)};
        r = length_coordinate(lanes3_mul(gap, unit_along(s->masks.distance_axes)),
                              s->masks.distance_axes);
    } else if (axis == KM_AXIS_SWING) {
        r = swing_coordinate(s->rotation, s->masks.swing_axes);
    } else {
        r = twist_coordinate(s->rotation, unit_along(1u << (axis - KM_AXIS_TURN_X)));
        r.position = lanes_angle_near(r.position, s->angles[axis - KM_AXIS_TURN_X]);
    }
    lanes3 d = r.direction;
    r.direction = lanes3_add_scaled(
        lanes3_add_scaled(lanes3_scale(s->frame[0], d.x), s->frame[1], d.y), s->frame[2], d.z);
    return r;
}

static float measure_coordinate(const km_joint_record *joint, const km_joint_frames *at,
                                km_axis axis, vec3 *gradient) {
    lanes angles[3];
    float values[4][KM_LANES];
    frames s = {.masks = joint->masks, .angles = angles, .gap = lanes3_splat(at->gap)};
    for (int k = 0; k < 3; k++)
        angles[k] = lanes_splat(joint->states[KM_AXIS_TURN_X + k].angle);
    for (int end = 0; end < 2; end++)
        s.rotations[end] = (lanes4){lanes3_splat(quat_vector(at->rotations[end])),
                                    lanes_splat(at->rotations[end].w)};
    derive_axes(&s);
    const axis_coordinate found = coordinate_of(&s, axis);
    lanes_store(values[0], found.direction.x);
    lanes_store(values[1], found.direction.y);
    lanes_store(values[2], found.direction.z);
    lanes_store(values[3], found.position);
    *gradient = v3(values[0][0], values[1][0], values[2][0]);
    return values[3][0];
}

#endif
