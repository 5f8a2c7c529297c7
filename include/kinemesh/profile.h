// A world's timings, counts and memory use.
#ifndef KINEMESH_PROFILE_H
#define KINEMESH_PROFILE_H

#include "world.h"

typedef struct km_profile {
    uint32_t size;
    // Wall-clock seconds, summed over all steps so far. WebAssembly has no clock, and gives 0.
    double pairs_time;      // broad phase: finding colliders whose boxes overlap
    double contacts_time;   // narrow phase: finding their contact points
    double solver_time;     // contacts, joints and wheels
    double motion_time;     // integrating bodies, and updating their boxes
    double continuous_time; // continuous collision for fast bodies
    double other_time;      // waking, removing ghost contacts, events and sleep

    uint32_t bodies, awake_bodies, colliders, joints;
    uint32_t pairs, active_pairs;     // broad-phase pairs, and those with an awake body
    uint32_t contacts;                // contact manifolds, of up to four points each
    size_t bytes;                     // the world's memory, not counting shapes
    size_t body_bytes, contact_bytes; // the parts for bodies and colliders, and pairs and contacts
} km_profile;

static inline km_profile km_profile_default(void) {
    km_profile profile = {sizeof(km_profile), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    return profile;
}

// Fills in `profile`, which must start from km_profile_default.
KM_API km_status km_world_get_profile(const km_world *world, km_profile *profile, km_error *error);

#endif
