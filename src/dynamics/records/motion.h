// What continuous collision keeps for each awake body. None of it outlasts a step.
#ifndef KM_DYNAMICS_RECORDS_MOTION_H
#define KM_DYNAMICS_RECORDS_MOTION_H

#include "collision/cast/time_of_impact.h"

// A body's motion: as predicted before the solver, and as solved after it.
typedef struct km_motion {
    vec3 translation; // a rate per whole step, as `rotation` is
    float turning;    // metres: the most that the rotation moves any of its surface
    vec3 rotation;
    float travel;            // the same for the whole motion
    float last_travel;       // and for the motion of the step before
    float radius;            // the body's outer radius
    float tolerance;         // metres of relative travel that need no sweep; 0 unless dynamic
    float surprise;          // metres by which the solved motion strays from the predicted one
    float since;             // the fraction of the step from which the rates hold
    uint8_t layers_to_sweep; // how many of the broad phase's, for a motion that is not cleared
    bool hits;               // it has a contact that was made at a predicted impact
    bool redirected;         // by a late impact, in the current round
    bool pressed;            // it may end the step sunk into something
    bool reported;           // a late impact of its has given events
} km_motion;

// A body's first impact in the solved motion. Colliders are in the order of a contact's.
typedef struct km_late_impact {
    km_impact impact;           // its time is a fraction of the whole step
    uint32_t body, layer_count; // the body that is swept, and against how many layers
    uint32_t colliders[2];
    float depth;  // metres that the pair was allowed to sink
    bool pressed; // it has another impact, which is left to projection
} km_late_impact;

#endif
