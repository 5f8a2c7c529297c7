// A rigid, instant collision between two bodies, for impacts that come after the solver has run.
#ifndef KM_DYNAMICS_STEP_IMPULSE_H
#define KM_DYNAMICS_STEP_IMPULSE_H

#include "collision/manifold/collide.h"
#include "dynamics/records/body.h"

enum { KM_MAX_IMPULSE_POINTS = KM_MAX_PATCHES * KM_PATCH_POINTS + 1 };

typedef struct km_impulse_point {
    vec3 arm;    // from B's centre
    vec3 normal; // from A to B
    float separation;
} km_impulse_point;

typedef struct km_impulse_problem {
    km_inverse_mass inverse_masses[2]; // zero for a body that does not yield
    km_velocity velocities[2];         // which solving changes
    vec3 offset;                       // from A's centre to B's
    vec3 surface_velocity;             // at which friction carries B along A
    uint32_t count;
    km_impulse_point points[KM_MAX_IMPULSE_POINTS];
} km_impulse_problem;

typedef struct km_impulse_result {
    km_impulse_point point; // the one that took the most impulse
    float closing_speed;    // there, beforehand
    float impulse;          // along the normals, over all the points
} km_impulse_result;

// Applies the impulses of an impact. Points that are apart may close their gaps in `seconds`.
km_impulse_result km_solve_impact(km_impulse_problem *problem, float seconds, float friction,
                                  float restitution);

// Changes the velocities by the least that opens the overlaps in `seconds`, by up to `depth`
// metres.
void km_solve_overlap(km_impulse_problem *problem, float seconds, float depth);

#endif
