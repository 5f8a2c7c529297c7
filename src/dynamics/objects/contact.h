// Creating and destroying contacts, and invalidating them when a body changes.
#ifndef KM_DYNAMICS_OBJECTS_CONTACT_H
#define KM_DYNAMICS_OBJECTS_CONTACT_H

#include "dynamics/world.h"

// Reserves room for `more` contacts, so that creating them cannot fail. False if there is no
// memory.
bool km_reserve_contacts(km_world *world, uint32_t more);
// Creates an active contact with no manifolds, and returns its index.
uint32_t km_create_contact(km_world *world, uint32_t collider_a, uint32_t collider_b);

// Puts a contact edge at the head of its collider's list.
void km_link_to_collider(km_world *world, uint32_t edge);

// The contact between two colliders, or KM_NONE. It takes time for the one with fewer contacts.
uint32_t km_find_contact(const km_world *world, uint32_t collider_a, uint32_t collider_b);

// Destroys a contact and queues its end event. The contact keeps its `next` edges, so a loop over a
// body's contacts may destroy the one that it is at.
void km_destroy_contact(km_world *world, uint32_t contact);

// Sets a contact's manifold count, and keeps the totals of its bodies in step.
void km_count_manifolds(km_world *world, km_contact *contact, uint32_t count);

// Add a contact to the list that the narrow phase visits, and remove it. Both may be repeated.
void km_activate_contact(km_world *world, uint32_t contact);
void km_deactivate_contact(km_world *world, km_contact *contact);

// Marks the contact for a fresh narrow phase, and wakes its bodies if they touch.
void km_refresh_contact(km_world *world, uint32_t contact);

// Wakes a body and the bodies jointed to it, and refreshes all of its contacts.
void km_refresh_contacts(km_world *world, km_body_record *body);

// Refreshes the contacts of a collider's body, destroys those of the collider that the filter now
// forbids, and has the broad phase look for those that it now allows.
void km_refilter_collider(km_world *world, uint32_t collider);

// Refreshes the contacts of the more mobile of two bodies, or of `a` if they are alike. Then
// destroys those between the two, or has the broad phase look for them if they may now be
// `allowed`.
void km_refilter_pair(km_world *world, km_body_record *a, km_body_record *b, bool allowed);

// Has each one-way platform that holds a body let go, until the body is clear of it.
void km_release_from_platforms(km_world *world, km_body_record *body);

// Destroys the contacts of one of a body's colliders, or with KM_NONE of all, and wakes what they
// touched.
void km_reset_contacts(km_world *world, km_body_record *body, uint32_t collider);

#endif
