// Checking, attaching and freeing colliders.
#ifndef KM_DYNAMICS_OBJECTS_COLLIDER_H
#define KM_DYNAMICS_OBJECTS_COLLIDER_H

#include "dynamics/world.h"

// Refuses a shape that is not convex on a dynamic body.
km_status km_check_shape_for_type(const km_shape *shape, km_body_type type, km_error *error);

// Copies and checks a caller's definition, for a body of the given type.
km_status km_read_collider_def(km_collider_def *def, const void *given, km_body_type type,
                               km_error *error);

// Reserves room for `count` more colliders with these features, so that attaching them cannot fail.
km_status km_reserve_colliders(km_world *world, km_body_type type, uint32_t count,
                               uint32_t features, km_error *error);

// Adds a collider to a body and returns its index. The caller then updates the body's mass.
uint32_t km_attach_collider(km_world *world, km_body_record *body, const km_collider_def *def);

// Derives a body's `last_collider` and `collider_count`, and its colliders' `previous`, from
// `next`.
void km_relink_colliders(const km_world *world, km_body_record *body);

// As km_collider_set_def, but a new shape of the old one's kind goes on with its contacts.
km_status km_refit_collider(km_world *world, km_collider handle, const km_collider_def *def);

// Frees a collider that has no contacts left. The caller unlinks it from its body.
void km_free_collider(km_world *world, uint32_t collider);

// The KM_COLLIDER_* bits that a definition asks for.
uint32_t km_features_of(const km_collider_def *def);

// A collider's settings. The shape is borrowed.
km_collider_def km_collider_def_of(const km_world *world, uint32_t index);

// Makes room for colliders with these features in the first `slots`. False if there is no memory.
bool km_reserve_effects(km_world *world, uint32_t features, uint32_t slots);

#endif
