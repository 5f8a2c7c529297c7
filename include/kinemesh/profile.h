// Where a world's time and memory go.
#ifndef KINEMESH_PROFILE_H
#define KINEMESH_PROFILE_H

#include "world.h"

typedef struct km_profile {
    uint32_t size;
    // Seconds by the wall clock, in all the steps so far. WebAssembly has no clock, and gives 0.
    double pairs_time;      // finding colliders whose boxes overlap
    double contacts_time;   // finding where they touch
    double solver_time;     // contacts, joints and wheels
    double motion_time;     // taking bodies to and from the solver, and moving their boxes
    double continuous_time; // sweeping fast bodies
    double other_time;      // waking, seams, events and sleep

    uint32_t bodies, awake_bodies, colliders, joints;
    uint32_t pairs, active_pairs;     // the second have an awake body
    uint32_t contacts;                // patches of up to four points
    size_t bytes;                     // that the world holds, without its shapes
    size_t body_bytes, contact_bytes; // of that: for bodies and colliders; for pairs and contacts
} km_profile;

static inline km_profile km_profile_default(void) {
    km_profile profile = {sizeof(km_profile), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    return profile;
}

KM_API km_status km_world_get_profile(const km_world *world, km_profile *profile, km_error *error);

#endif
