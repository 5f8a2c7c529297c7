// Fitting a collider to each limb's part of the skin.
#ifndef KM_SCENE_RAGDOLL_LIMB_SHAPES_H
#define KM_SCENE_RAGDOLL_LIMB_SHAPES_H

#include "scene/ragdoll/skeleton.h"

// Gives each limb its points and their centre. False if there is no memory.
bool km_share_out_skin(km_skeleton *skeleton);

// Fits the convex collider that the markup names, or else the closest of a capsule, a sphere and a
// box. The fit's moments are those of the points' hull. The caller releases its shape.
km_status km_fit_limb(const km_limb_plan *limb, uint32_t collider, const km_allocator *allocator,
                      km_fit *fit, km_error *error);

#endif
