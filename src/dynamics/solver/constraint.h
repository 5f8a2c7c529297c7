// Constraints: the solver's view of wheels, each a few Jacobian rows between two bodies that stay
// fixed through a step. Joints turn too fast for that: see joint/solve.h.
#ifndef KM_DYNAMICS_SOLVER_CONSTRAINT_H
#define KM_DYNAMICS_SOLVER_CONSTRAINT_H

#include "dynamics/records/vehicle.h"

struct km_solver;
struct km_solver_body;

enum { KM_BATCH_SIZE = 8 }; // manifolds or constraints solved together, on every target

// One row of a Jacobian. A unit impulse on it applies `linear` and `torque` to B, and their
// opposites to A. `angular` is the resulting change in each body's scaled angular velocity.
typedef struct km_jacobian_row {
    vec3 linear, angular[2], torque;
} km_jacobian_row;

// A wheel, for one step. The fields that the kernel gathers are in groups of four floats.
typedef struct km_constraint {
    struct km_solver_body *bodies[2];
    uint32_t color;
    km_wheel_record *wheel;
    km_jacobian_row applied; // the impulse of the last substep
    km_jacobian_row rows[3]; // normal, longitudinal and lateral
    float ground_distance, travel, stiffness, damping;
    float normal_cosine; // between the ground's normal and the suspension
    float grip;
    float drive, brake;  // N s in a substep
    vec3 surface_speeds; // of a belt, along the rows
    float mass;          // kg that the wheel carries
} km_constraint;

// Wheels that the kernel solves together. Unused lanes repeat the last.
typedef struct km_constraint_batch {
    void *constraints[KM_BATCH_SIZE];
    uint32_t count;
} km_constraint_batch;

// The row for a force and a torque, where `arms` go from each body's centre to the force.
km_jacobian_row km_make_jacobian_row(const km_constraint *constraint, const vec3 arms[2],
                                     vec3 force, vec3 torque);

// Warm-starts the constraint's bodies with an impulse from the last step.
void km_constraint_warm_start(km_constraint *constraint, const km_jacobian_row *row, float impulse);

// B's displacement relative to A along a row, so far in this step.
float km_constraint_displacement(const km_constraint *constraint, const km_jacobian_row *row);

// Sorts the solver's wheels by colour, and packs them into batches.
void km_batch_wheels(struct km_solver *solver);

#endif
