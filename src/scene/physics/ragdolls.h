// Making and removing a ragdoll's bodies.
#ifndef KM_SCENE_PHYSICS_RAGDOLLS_H
#define KM_SCENE_PHYSICS_RAGDOLLS_H

#include "scene/ragdoll/ragdoll.h"

// Makes the ragdoll of an object, or on failure nothing. `error` must not be NULL.
// KM_INVALID_ARGUMENT means that it cannot be one.
km_status km_make_ragdoll(km_scene *scene, uint32_t object, const km_markup *markup,
                          km_error *error);

// Records the limbs' rest transforms and attributes, once the call that made them cannot fail.
void km_commit_ragdoll(km_scene *scene, const km_ragdoll *ragdoll);

// Destroys the limbs' bodies, and lets go of the bones. Accepts NULL.
void km_remove_ragdoll_bodies(km_scene *scene, const km_ragdoll *ragdoll);

// Frees the record of the object's ragdoll, if it has one. Its bodies must be gone, or be left to
// their world.
void km_free_ragdoll(km_scene *scene, km_object_record *object);

#endif
