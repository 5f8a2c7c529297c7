// A course puts boxes in order: by when a travelling box comes to them, or by how far they are from
// a point. Rays, sweeps and searches for the nearest point all follow one through their trees.
#ifndef KM_GEOMETRY_COURSE_H
#define KM_GEOMETRY_COURSE_H

#include "base/sort.h"
#include "geometry/split.h"

typedef struct km_course {
    quad front[3], back[3]; // of the box where it starts
    quad rate[3];           // distance for each unit along an axis
    bool backwards[3];
    bool spreading;
} km_course;

// The children that a walk has still to visit, each keyed by its distance, the nearest on top.
typedef struct km_waiting {
    uint32_t count;
    uint64_t keys[KM_TREE_STACK];
} km_waiting;

// How much larger the boxes within `bounds` must count, so that no rounding loses a grazed one.
static inline vec3 slack_for(vec3 origin, aabb bounds) {
    return v3_scale(v3_add(v3_abs(origin), v3_max(v3_abs(bounds.min), v3_abs(bounds.max))),
                    16 * FLT_EPSILON);
}

// A zero would make 0 × ∞ of a ray that lies in a box's face.
static inline float rate_along(float direction) {
    return 1 / (fabsf(direction) < 1e-20f ? 1e-20f : direction);
}

// Distances are in lengths of `direction`.
KM_INLINE km_course course_along(vec3 origin, vec3 direction, vec3 half_extents) {
    km_course course;
    course.spreading = false;
    KM_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        float rate = rate_along(v3_at(direction, axis));
        float ahead = copysignf(v3_at(half_extents, axis), rate);
        course.backwards[axis] = rate < 0;
        course.front[axis] = quad_splat(v3_at(origin, axis) + ahead);
        course.back[axis] = quad_splat(v3_at(origin, axis) - ahead);
        course.rate[axis] = quad_splat(rate);
    }
    return course;
}

// A unit along each axis is `rates` long, or longer.
static inline km_course course_about(vec3 origin, vec3 rates, vec3 half_extents) {
    km_course course = course_along(origin, v3_splat(1), half_extents);
    for (int axis = 0; axis < 3; axis++)
        course.rate[axis] = quad_splat(v3_at(rates, axis));
    course.spreading = true;
    return course;
}

// Finds when the course enters each of four boxes, and returns a bit for each that is within reach.
KM_INLINE unsigned course_cross(const km_course *course, const quad min[3], const quad max[3],
                                float reach, float entries[4]) {
    quad enter = quad_splat(0), leave = quad_splat(reach);
    if (course->spreading) {
        for (int axis = 0; axis < 3; axis++) {
            quad gap = quad_max(quad_sub(min[axis], course->front[axis]),
                                quad_sub(course->back[axis], max[axis]));
            gap = quad_mul(quad_max(gap, quad_splat(0)), course->rate[axis]);
            enter = quad_add_mul(enter, gap, gap);
        }
        enter = quad_sqrt(enter);
    } else {
        KM_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            quad near = quad_mul(
                quad_sub(course->backwards[axis] ? max[axis] : min[axis], course->front[axis]),
                course->rate[axis]);
            quad far = quad_mul(
                quad_sub(course->backwards[axis] ? min[axis] : max[axis], course->back[axis]),
                course->rate[axis]);
            enter = quad_max(near, enter);
            leave = quad_min(far, leave);
        }
    }
    enter = quad_mul(enter, quad_splat(1 - 8 * FLT_EPSILON));
    quad_store(entries, enter);
    return quad_bits(quad_less_equal(enter, leave));
}

static inline void waiting_begin(km_waiting *waiting, uint32_t root) {
    waiting->keys[0] = root;
    waiting->count = root != KM_NONE;
}

// The next child that is still within reach, or KM_NONE.
KM_INLINE uint32_t waiting_take(km_waiting *waiting, float reach) {
    while (waiting->count > 0) {
        uint64_t key = waiting->keys[--waiting->count];
        if (float_of_bits(key_high(key)) <= reach)
            return key_low(key);
    }
    return KM_NONE;
}

// Where to go after a node: its nearest child among `hits`, leaving the others to wait, or else
// back to one that is waiting. Entries are never negative, so their bits sort as they do.
KM_INLINE uint32_t waiting_choose(km_waiting *waiting, unsigned hits, const uint32_t *children,
                                  const float *entries, float reach) {
    if (!hits)
        return waiting_take(waiting, reach);
    int slot = first_lane(hits);
    if (!(hits &= hits - 1))
        return children[slot];

    uint64_t nearest = key_of(float_bits(entries[slot]), children[slot]), *keys = waiting->keys;
    uint32_t base = waiting->count;
    do {
        slot = first_lane(hits);
        uint64_t key = key_of(float_bits(entries[slot]), children[slot]);
        uint64_t further = key > nearest ? key : nearest;
        nearest = key > nearest ? nearest : key;
        uint32_t at = waiting->count++;
        for (; at > base && keys[at - 1] < further; at--)
            keys[at] = keys[at - 1];
        keys[at] = further;
    } while (hits &= hits - 1);
    return key_low(nearest);
}

#endif
