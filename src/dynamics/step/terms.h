// The terms on which two colliders meet: their materials, belts, one-way platforms and the hook.
// Contacts and continuous collision both ask here.
#ifndef KM_DYNAMICS_STEP_TERMS_H
#define KM_DYNAMICS_STEP_TERMS_H

#include "dynamics/world.h"

// The coefficients of a pair of materials, by their rules for combining.
float km_friction_between(const km_material *a, const km_material *b, bool at_rest);
float km_restitution_between(const km_material *a, const km_material *b);

// Whether B hardly slips along A at a point, given the velocity at which a belt carries it.
bool km_is_at_rest(const km_body_record *a, const km_body_record *b, dvec3 point, vec3 normal,
                   vec3 surface_velocity);

// Works out the terms at a point, with a normal from A to B and the number of A's material there.
// Returns false if the pair passes through each other.
bool km_agree_terms(const km_world *world, const uint32_t colliders[2], dvec3 point, vec3 normal,
                    uint32_t material, km_contact_terms *terms);

// Whether a pair with these patches is part-way through a one-way platform, and goes on through.
bool km_is_part_way_through(const km_world *world, const km_contact *contact,
                            const km_collide_result *result);

// Whether a pair's shapes overlap with no patch to show it: B is wholly inside A's closed mesh.
bool km_is_enclosed(const km_world *world, const km_contact *contact);

#endif
