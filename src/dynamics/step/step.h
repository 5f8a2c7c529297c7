// Dividing a frame's time into fixed steps.
#ifndef KM_DYNAMICS_STEP_STEP_H
#define KM_DYNAMICS_STEP_STEP_H

#include "dynamics/world.h"

#define KM_MAX_FRAME 1e9 // seconds

typedef struct km_frame {
    uint32_t steps;
    double unspent_time; // seconds left over for the next frame
} km_frame;

// The steps that km_world_update would take for a frame of this length.
km_frame km_plan_frame(const km_world *world, double seconds);

// Chooses whether drawn poses are interpolated, and starts the reports afresh with the awake
// bodies.
km_status km_report_poses(km_world *world, bool interpolating, km_error *error);

#endif
