// The signed distance between two convex shapes, with its direction: the distance when they are
// apart, and the penetration depth when they overlap.
#ifndef KM_COLLISION_DISTANCE_SEPARATION_H
#define KM_COLLISION_DISTANCE_SEPARATION_H

#include "base/tuning.h"
#include "collision/distance/convex.h"

typedef struct km_separation {
    vec3 normal;    // from A to B
    float distance; // between the surfaces; negative when they overlap
    vec3 point;     // on B's surface
} km_separation;

// Lengths in metres that scale with a pair, so that a marble and a boulder behave alike.
typedef struct km_tolerances {
    float speculative_distance; // contact starts this far out, to stop slow bodies before they meet
    float coplanar_tolerance;   // surfaces nearer than this are one surface
    float precision;            // searches stop within this of the answer
} km_tolerances;

// The tolerances of a pair, from the outer radii of the smaller and the larger shape.
static inline km_tolerances tolerances_for(float smaller, float larger) {
    float speculative = clampf(minf(KM_MAX_SPECULATIVE_FRACTION * smaller,
                                    KM_SPECULATIVE_BASE + KM_SPECULATIVE_FRACTION * smaller),
                               KM_MIN_SPECULATIVE_DISTANCE, KM_MAX_SPECULATIVE_DISTANCE);
    float noise = KM_TOLERANCE_NOISE * larger;
    return (km_tolerances){speculative, maxf(speculative / KM_COPLANAR_DIVISOR, noise),
                           maxf(speculative / KM_PRECISION_DIVISOR, noise)};
}

// Finds the separation of two convexes in one frame, in closed form where the pair has one. `guess`
// is a unit direction from A to B, and last step's normal saves work. Beyond `max_distance` the
// answer may be only a lower bound, with no point.
km_separation km_separate(const km_convex *a, const km_convex *b, vec3 guess, float max_distance,
                          const km_tolerances *tolerances);

// The gap between the surfaces along a unit direction from A to B. The signed distance is the
// greatest such gap.
static inline float separation_along(const km_convex *a, const km_convex *b, vec3 normal) {
    vec3 between = v3_sub(convex_support(b, v3_neg(normal)), convex_support(a, normal));
    return v3_dot(between, normal) - a->convex_radius - b->convex_radius;
}

#endif
