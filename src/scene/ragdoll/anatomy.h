// Tells what each of a ragdoll's joints is from the shape of its skeleton, with no use of names.
#ifndef KM_SCENE_RAGDOLL_ANATOMY_H
#define KM_SCENE_RAGDOLL_ANATOMY_H

#include "scene/ragdoll/skeleton.h"

// Gives each limb its role, its rest rotation and its axes. The limbs must have their points.
void km_assign_roles(const km_skeleton *skeleton, km_ragdoll *ragdoll);

// A role's limits in radians. A hinge has none of these.
typedef struct km_cone_limits {
    float swing, twist;
} km_cone_limits;

km_cone_limits km_limits_of_role(km_limb_role role);

// Writes why a limb was chosen, and got its collider and its joint.
void km_explain_limb(const km_limb *limb, const km_shape *shape, bool shape_was_asked, char *text,
                     size_t size);

#endif
