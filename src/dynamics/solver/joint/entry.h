// A joint as the solver is given it, for one step.
#ifndef KM_DYNAMICS_SOLVER_JOINT_ENTRY_H
#define KM_DYNAMICS_SOLVER_JOINT_ENTRY_H

#include "dynamics/records/joint.h"

// All that the order of solving depends on. It has no padding, so two can be compared as bytes.
typedef struct km_joint_link {
    uint32_t bodies[2]; // indices in the solver
    km_axis_masks masks;
    bool fixed[2];
    bool pinned, weighed; // as in km_joint_record
} km_joint_link;

typedef struct km_joint_entry {
    km_joint_record *joint;
    km_joint_link link;
    bool watched;           // it can break, or has a motor that keeps its bodies awake
    bool works;             // it has a spring or a running motor
    km_joint_frames frames; // at the start of the step
    float size;             // metres: the outer radius of its larger dynamic body
} km_joint_entry;

#endif
