// The gravity of bodies that are in gravity volumes. docs/gameplay.md gives the rules.
#ifndef KM_DYNAMICS_STEP_GRAVITY_H
#define KM_DYNAMICS_STEP_GRAVITY_H

#include "dynamics/world.h"

// Reserves what km_find_gravities needs. False if there is no memory.
bool km_reserve_gravities(km_world *world);

// Sets each awake body's gravity for this step, from the volumes that it overlaps.
void km_find_gravities(km_world *world);

#endif
