// The belts, one-way platforms and fluids that a scene's meshes stand for.
#ifndef KM_SCENE_PHYSICS_EFFECTS_H
#define KM_SCENE_PHYSICS_EFFECTS_H

#include "scene/scene.h"

// The effects of an instance of an object's mesh, in the world's axes. They are those of its body's
// first collider, which the game may have changed. A part, or a mesh with no body, has its
// markup's.
km_collider_effects km_effects_of_mesh(const km_scene *scene, uint32_t object, uint32_t instance);

#endif
