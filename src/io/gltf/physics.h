// Adding the glTF physics extensions, KHR and OMI, to a scene. The core's km_rig has already
// translated them into markup, collision-only meshes and joints.
#ifndef KM_IO_GLTF_PHYSICS_H
#define KM_IO_GLTF_PHYSICS_H

#include "io/gltf/document.h"
#include "kinemesh/rig.h"

// Translates the document's physics extensions, keeps their gravity, and gives the scene their
// warnings. `*rig` stays NULL if it uses none. The caller destroys the rig, even after a failure.
km_status km_gltf_read_rig(km_gltf *gltf, km_scene *scene, km_rig **rig, km_error *error);

// Whether a key of `extras` is markup: `physics` itself, or one with that prefix.
bool km_is_physics_key(const char *key);

enum { KM_KEPT_EXTRAS = 4 };

// Makes extras that hold `physics` and the collision flags of `extras`, which may be NULL. The
// result points into `buffer`.
km_value km_gltf_replace_physics(const km_value *extras, const km_value *physics,
                                 km_value buffer[KM_KEPT_EXTRAS]);

// Adds a collision-only child of `object` for each of the node's parts. `meshes` caches the
// document's meshes by index, with zero for those not yet read.
km_status km_gltf_add_parts(km_gltf *gltf, km_scene *scene, const km_rig_node *node,
                            km_object object, km_mesh *meshes, km_error *error);

// Adds the node's joint between two objects. If `b` is zero, because the connected node is not in
// the scene, it gives a warning instead.
km_status km_gltf_add_joint(km_scene *scene, const km_rig_node *node, km_object a, km_object b,
                            km_error *error);

#endif
