// Ties are joints and wheels. Each is a handful of rows between two bodies, and those of one form
// and colour are solved across lanes. A joint's rows are made afresh in every pass, since chains
// turn too fast for fixed ones.
#ifndef KM_DYNAMICS_SOLVER_TIES_H
#define KM_DYNAMICS_SOLVER_TIES_H

#include "dynamics/joint.h"

struct km_solver;
struct km_solver_body;

enum {
    KM_BATCH = 8, // manifolds or ties solved together, on every target
    KM_BAND = 32
};

// One way of pushing B and, against it, A: a force, what that does to each one's scaled spin, and
// its couple.
typedef struct km_wrench {
    vec3 force, spins[2], couple;
} km_wrench;

// A locked axis of a joint that is part of a chain: see chains.c.
typedef struct km_lock {
    km_wrench row;
    float error, impulse, change, inverse_pivot;
    struct km_tie *tie;
    uint32_t width; // how many of the locks before it may share a body with it
    float band[KM_BAND];
} km_lock;

// What the kernel gathers is laid out in rows of four floats.
typedef struct km_tie {
    struct km_solver_body *bodies[2];
    uint32_t color;
    uint32_t next[2], visit; // for finding chains; a link is 2 × tie + the side that the body is on
    km_lock *locks;          // NULL unless it is part of one
    km_joint_record *joint;  // NULL for a wheel
    km_wrench applied, total; // in the last substep, and in them all
    union {
        km_stance stance; // as the step began
        struct {
            km_wheel_record *wheel;
            km_wrench rows[3]; // along the normal, ahead and aside
            float reach, travel, stiffness, damping;
            float lean; // the cosine between the normal and the suspension
            float grip;
            float drive, brake; // N s in a substep
            float mass;         // that which it carries
        };
    };
} km_tie;

// Spare lanes repeat the last.
typedef struct km_tie_batch {
    void *ties[KM_BATCH];
    uint32_t count;
} km_tie_batch;

// `at` is from each body's centre.
km_wrench km_make_wrench(const km_tie *tie, const vec3 at[2], vec3 force, vec3 couple);

// Has its bodies start the step with an impulse from the last.
void km_warm_tie(km_tie *tie, const km_wrench *row, float impulse);

// Adds to what it has given its bodies in this substep.
void km_tie_give(km_tie *tie, const km_wrench *row, float impulse);

// How fast B is going from A along a row, and how far it has gone in this step.
float km_tie_rate(const km_tie *tie, const km_wrench *row);
float km_tie_travel(const km_tie *tie, const km_wrench *row);

void km_find_chains(struct km_solver *solver);
void km_batch_ties(struct km_solver *solver);

// After each pass over the ties.
void km_solve_chains(const struct km_solver *solver, bool biased);

#endif
