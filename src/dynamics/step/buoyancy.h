// What fluids do to a body in one step: lift and drag. docs/gameplay.md gives the model.
#ifndef KM_DYNAMICS_STEP_BUOYANCY_H
#define KM_DYNAMICS_STEP_BUOYANCY_H

#include "dynamics/world.h"

// A body that is too light for its load to be integrated explicitly is stepped with more inertia.
// That is a step of backward Euler, so it moves no equilibrium.
typedef struct km_fluid_load {
    vec3 force, torque;
    vec3 mobility; // its mass over the mass to step it with, along each of the world's axes
    vec3 moments;  // the principal moments of inertia to step it with
} km_fluid_load;

// Works out the load on a dynamic body. False if it is in no fluid.
bool km_fluid_load_on(const km_world *world, const km_body_record *body, km_fluid_load *load);

#endif
