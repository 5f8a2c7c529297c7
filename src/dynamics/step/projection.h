// Pushing apart what a step has left sunk deep.
#ifndef KM_DYNAMICS_STEP_PROJECTION_H
#define KM_DYNAMICS_STEP_PROJECTION_H

#include "dynamics/world.h"

// Whether the solver has left a dynamic body deep enough in something to be worth colliding again.
bool km_may_be_sunk(const km_world *world, const km_body_record *body);

// Whether a pair that met along `normal` has ended the step on the same sides of each other, and
// shallow enough to be pushed apart.
bool km_can_project(const km_world *world, uint32_t collider_a, uint32_t collider_b, vec3 normal);

// Looks at the bodies whose motions are marked `pressed`, and moves any that the step has sunk too
// deep, with whatever is jointed to them or in their way.
void km_project_overlaps(km_world *world);

// Shuts the joints of a body that has been moved on its own, without sinking it or what it pulls
// along into anything. False, with nothing moved, if there is no way to.
bool km_project_joints(km_world *world, uint32_t body);

#endif
