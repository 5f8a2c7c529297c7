// Joints before and after the solver.
#ifndef KM_DYNAMICS_STEP_JOINTS_H
#define KM_DYNAMICS_STEP_JOINTS_H

#include "dynamics/world.h"

// Gives the solver each joint of an awake dynamic body, unless it is idle.
void km_add_joints(km_world *world);

// Breaks the solved joints whose reactions are past their limits.
void km_finish_joints(km_world *world);

#endif
