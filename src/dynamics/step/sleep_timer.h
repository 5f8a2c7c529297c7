// The sleep timer, which counts how long a body has been at rest.
#ifndef KM_DYNAMICS_STEP_SLEEP_TIMER_H
#define KM_DYNAMICS_STEP_SLEEP_TIMER_H

#include "dynamics/world.h"

// Advances or resets a body's sleep timer, after a step that moved its centre by `shift`. Threads
// may do different bodies at once.
void km_run_sleep_timer(const km_world *world, km_body_record *body, vec3 shift);

// The dot product of two motions, with rotation counted as the motion of a point at `radius`.
static inline float motion_dot(km_velocity a, km_velocity b, float radius) {
    return v3_dot(a.linear, b.linear) + v3_dot(a.angular, b.angular) * squaref(radius);
}

// The metres within which contacts can shake a body at any speed: about what it falls in a step.
static inline float tremor_length(const km_world *world, const km_body_record *body) {
    return v3_length(gravity_at_body(world, body)) * squaref((float)world->time_step);
}

#endif
