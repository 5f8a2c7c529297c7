// Removing the bodies of a scene's objects.
#ifndef KM_SCENE_PHYSICS_BODIES_H
#define KM_SCENE_PHYSICS_BODIES_H

#include "scene/scene.h"

// Destroys the object's bodies, if it has any, and unbinds them. Its attributes stay as they are.
void km_destroy_bodies(km_scene *scene, km_object_record *object);

// Drops the object's body handles and resets its attributes to its markup's, once the bodies are
// gone from the world. The caller sees to their bindings and the scene's `body_count`.
void km_forget_bodies(km_scene *scene, uint32_t object);

#endif
