// A ragdoll's modes, and what each does in a frame.
#ifndef KM_SCENE_PHYSICS_RAGDOLL_MODES_H
#define KM_SCENE_PHYSICS_RAGDOLL_MODES_H

#include "scene/ragdoll/ragdoll.h"

// Whether any of its limbs has been given a body.
bool km_ragdoll_has_bodies(const km_scene *scene, const km_ragdoll *ragdoll);

// Works out which of its bones the ragdoll holds, after a change of its mode or its bodies.
void km_update_held_bones(const km_scene *scene, const km_ragdoll *ragdoll);

// Aims the powered ragdolls at their playing poses, and poses those that are blending as they will
// be in `seconds`.
void km_drive_ragdolls(km_scene *scene, double seconds);

// Moves the blends on, once the frame has succeeded.
void km_advance_ragdolls(km_scene *scene, double seconds);

#endif
