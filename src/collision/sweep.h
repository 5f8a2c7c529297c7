// When in a step a moving convex shape first meets another shape, which may be moving too.
#ifndef KM_COLLISION_SWEEP_H
#define KM_COLLISION_SWEEP_H

#include "collision/collide.h"

// A frame that goes in a straight line while turning steadily, from time 0 to time 1.
typedef struct km_motion {
    km_pose start;
    vec3 shift, turn;
} km_motion;

// A shape that such a frame carries.
typedef struct km_mover {
    const km_shape *shape;
    km_motion motion;
    vec3 offset;
    quat rotation;
} km_mover;

typedef struct km_impact {
    float time;       // 1 for none
    vec3 normal;      // the target's, in the world's axes
    bool last_resort; // the mover's centre was going through the surface
} km_impact;

// When `mover` touches `target` on its way to sinking more than `depth` into it. Sliding along and
// grazing are not hits. Where the two touch from the start, it is when the mover has sunk that far.
km_impact km_sweep(const km_mover *target, const km_mover *mover, float depth);

// A box in the world round everywhere that the mover goes.
aabb km_swept_box(const km_mover *mover);

static inline km_pose motion_at(const km_motion *motion, float time) {
    km_pose pose = {d3_offset(motion->start.position, v3_scale(motion->shift, time)),
                    motion->start.rotation};
    if (time > 0 && v3_length_sq(motion->turn) > 0)
        pose.rotation =
            quat_mul(km_quat_from_rotation_vector(v3_scale(motion->turn, time)), pose.rotation);
    return pose;
}

#endif
