// The solver's inner loops, written once over the lane type. Each kernel_*.c compiles them for one
// instruction set.
#ifndef KM_DYNAMICS_SOLVER_KERNEL_H
#define KM_DYNAMICS_SOLVER_KERNEL_H

#include "dynamics/solver/bounce.h"
#include "dynamics/solver/joints.h"
#include "dynamics/solver/prepare.h"
#include "dynamics/solver/wheels.h"

enum { PER_BATCH = KM_BATCH / KM_LANES };

typedef enum stage { BEFORE_FIRST, BETWEEN, AFTER_LAST } stage;

// Moves the bodies through the substep that has been solved, and starts the next.
//
// Warm starting needs no pass over the contacts. Their rows are fixed, so applying last substep's
// impulses again would add to each body just what they added then. While a substep runs, `carried`
// holds the velocity that the body would have had without them.
KM_INLINE void integrate(km_solver *solver, stage when) {
    quad substep = quad_splat(solver->substep);
    for (uint32_t i = 1; i < solver->bodies.count; i++) {
        km_solver_body *body = &solver->bodies.items[i];
        KM_UNROLL
        for (size_t at = 0; at < sizeof(km_row); at += sizeof(quad)) {
            char *motion = (char *)&body->motion + at, *carried = (char *)&body->carried + at;
            quad velocity = quad_load((char *)&body->velocity + at);
            if (when != BEFORE_FIRST)
                quad_store(motion, quad_add_mul(quad_load(motion), velocity, substep));
            if (when == AFTER_LAST)
                continue;
            quad warm =
                when == BEFORE_FIRST ? quad_load(carried) : quad_sub(velocity, quad_load(carried));
            quad unhindered = quad_add(velocity, quad_load((char *)&body->push + at));
            quad_store((char *)&body->velocity + at, quad_add(unhindered, warm));
            quad_store(carried, unhindered);
        }
    }
}

static void iterate_all(km_solver *solver, constraint *constraints, bool biased,
                        float substeps_in) {
    float inverse_substep = 1 / solver->substep,
          time = (substeps_in - KM_SUBSTEPS / 2.0f) * solver->substep;
    for (uint32_t i = 0; i < solver->batches.count * PER_BATCH; i++) {
        const km_batch *batch = &solver->batches.items[i / PER_BATCH];
        km_softness soft = solver->softness[batch->on_scenery];
        if (batch->point_count == 1)
            iterate(&constraints[i], batch->rolls, biased ? &soft : NULL, inverse_substep, time, 1);
        else if (batch->point_count == 2)
            iterate(&constraints[i], batch->rolls, biased ? &soft : NULL, inverse_substep, time, 2);
        else
            iterate(&constraints[i], batch->rolls, biased ? &soft : NULL, inverse_substep, time,
                    KM_PATCH_POINTS);
    }
}

static void tug_all(const km_solver *solver, bool biased) {
    tug t;
    wrench applied;
    t.soft = biased ? &solver->tie_softness : NULL;
    t.substep = solver->substep;
    for (uint32_t i = 0; i < solver->tie_batches.count; i++) {
        const km_tie_batch *batch = &solver->tie_batches.items[i];
        for (uint32_t lane = 0; lane < batch->count; lane += KM_LANES) {
            t.ties = batch->ties + lane;
            begin_tug(&t, &applied);
            (((km_tie *)t.ties[0])->joint ? tug_joints : tug_wheels)(&t);
            finish_tug(&t, &applied);
        }
    }
}

static void solve(km_solver *solver) {
    constraint *constraints = (constraint *)solver->constraints.items;
    const km_batch *batches = solver->batches.items;
    uint32_t count = solver->batches.count * PER_BATCH;
    for (uint32_t i = 0; i < count; i++)
        prepare(&constraints[i], &batches[i / PER_BATCH], (int)(i % PER_BATCH) * KM_LANES,
                solver->substep);

    // One more pass than there are substeps, in one loop so that there is one copy of its code.
    for (int substep = 0; substep <= KM_SUBSTEPS; substep++) {
        bool last = substep == KM_SUBSTEPS;
        if (substep == 0)
            integrate(solver, BEFORE_FIRST);
        else if (!last)
            integrate(solver, BETWEEN);
        else
            integrate(solver, AFTER_LAST);
        tug_all(solver, !last);
        km_solve_chains(solver, !last);
        iterate_all(solver, constraints, !last, (float)substep + (last ? 0 : 0.5f));
    }

    for (uint32_t i = 0; i < count; i++) {
        const km_batch *batch = &batches[i / PER_BATCH];
        int first_lane = (int)(i % PER_BATCH) * KM_LANES;
        if (batch->bounces)
            bounce(&constraints[i], batch, first_lane, 1 / solver->substep);
        save_impulses(&constraints[i], solver, batch, first_lane);
    }
}

static const km_kernel kernel = {KM_LANES_NAME, PER_BATCH * sizeof(constraint), solve, measure};

#endif
