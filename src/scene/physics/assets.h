// Marked instances of marked assets. An instance is a marked object whose only meshes belong to one
// marked object under it, its asset. The asset gets the body, with the instance's fields over its
// own.
#ifndef KM_SCENE_PHYSICS_ASSETS_H
#define KM_SCENE_PHYSICS_ASSETS_H

#include "scene/scene.h"

// Whether markup gives an object that has no mesh at or under it a box or a sphere.
bool km_is_empty_collider(const km_scene *scene, uint32_t object, const km_markup *markup);

// The object that has an instance's body, through any instances of instances. Any other object
// gives itself.
uint32_t km_innermost_asset(const km_scene *scene, uint32_t object);

// Lays the fields of each instance that an object is the asset of over `markup`. False if there is
// no such instance.
bool km_apply_instance_markup(const km_scene *scene, uint32_t object, km_markup *markup);

// Whether an instance of the object has a `joint`, which replaces the object's own.
bool km_are_joints_overridden(const km_scene *scene, uint32_t object);

#endif
