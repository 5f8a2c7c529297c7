// The joints between a ragdoll's limbs, and their motors.
#ifndef KM_SCENE_PHYSICS_RAGDOLL_JOINTS_H
#define KM_SCENE_PHYSICS_RAGDOLL_JOINTS_H

#include "scene/ragdoll/ragdoll.h"

// Makes or remakes the joints so that the limbs' present pose is within them, and has the limbs
// that overlap in it ignore each other. The only failure is running out of memory.
km_status km_fit_ragdoll_joints(km_scene *scene, km_ragdoll *ragdoll, km_error *error);

// Makes the joint that holds a powered ragdoll's root to its place, if it is missing.
km_status km_add_root_joint(km_scene *scene, km_ragdoll *ragdoll, km_error *error);

// Aims the motors at the playing pose, or if it is not powered leaves only their friction. A motor
// that stays the same wakes nothing.
void km_aim_ragdoll_motors(km_scene *scene, const km_ragdoll *ragdoll);

#endif
