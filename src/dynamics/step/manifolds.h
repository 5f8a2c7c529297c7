// Turning a collide result into manifolds that keep the last step's impulses.
#ifndef KM_DYNAMICS_STEP_MANIFOLDS_H
#define KM_DYNAMICS_STEP_MANIFOLDS_H

#include "dynamics/world.h"

// Which of a collide result's patches were made at a time of impact, and where the bodies were
// then.
typedef struct km_predicted_impact {
    uint32_t first_patch;                        // KM_MAX_PATCHES if none was
    float time;                                  // a fraction of the step
    vec3 offset;                                 // from A's centre to B's
    float gaps[KM_MAX_PATCHES][KM_PATCH_POINTS]; // each point's, at the start of the step
    vec3 to_collider;                            // from B's centre to its collider's position
} km_predicted_impact;

// Works out the terms of each patch, and drops those at which the pair passes through each other.
// Returns whether it dropped any.
bool km_select_patches(const km_world *world, const km_contact *contact, km_collide_result *result,
                       km_predicted_impact *impact, km_contact_terms terms[KM_MAX_PATCHES]);

// Replaces a contact's manifolds. If it gains some, the manifold pool must have room. If it loses
// some, they wait in `surplus`, so that threads need not share the pool. `terms` is NULL for a pair
// that goes by its materials alone.
void km_replace_manifolds(km_world *world, km_contact *contact, const km_collide_result *result,
                          const km_predicted_impact *impact, const km_contact_terms *terms);

// Returns a contact's surplus manifolds to the pool.
void km_drop_surplus(km_world *world, km_contact *contact);

// Picks static or dynamic friction for each of a contact's manifolds, by its sliding speed.
void km_choose_friction(km_world *world, const km_contact *contact);

#endif
