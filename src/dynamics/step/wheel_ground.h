// Finding the ground under a wheel.
#ifndef KM_DYNAMICS_STEP_WHEEL_GROUND_H
#define KM_DYNAMICS_STEP_WHEEL_GROUND_H

#include "dynamics/world.h"

// Sets the wheel's ground, with its distance, point, normal and material.
void km_find_wheel_ground(const km_world *world, const km_vehicle_record *vehicle,
                          km_wheel_record *wheel);

#endif
