// One Gauss-Seidel step on the nodes that close loops, before the trees are solved.
#ifndef KM_DYNAMICS_SOLVER_JOINT_LOOPS_H
#define KM_DYNAMICS_SOLVER_JOINT_LOOPS_H

#include "dynamics/solver/joint/nodes.h"

// Gives a loop's bodies their loads. `velocity` in each side holds the vector that is changed.
KM_INLINE void push_loop(loop_lanes *loop, const load_lanes loads[2], size_t vector) {
    KM_UNROLL
    for (int side = 0; side < 2; side++) {
        lanes pushed[6];
        KM_UNROLL
        for (int k = 0; k < 6; k++)
            pushed[k] = lanes_add_mul(loop->sides[side].velocity[k], loop->sides[side].diagonal[k],
                                      loads[side].impulse[k]);
        scatter_six(pushed, loads[side].tension, loop->targets[side], vector);
    }
}

// How a pass holds its loops: the rate in 1/s at which their errors close, and their compliance as
// a fraction of their own inverse mass.
typedef struct loop_law {
    float rate, compliance;
} loop_law;

// A loop that is far from converging has to be as soft as a contact to be stable. Conjugate
// gradients converge on a condition number that goes as the square of their iterations, and the
// compliance is what bounds that number.
KM_INLINE loop_law law_of_loops(const joint_pass *pass) {
    const km_softness soft = pass->region->constraint_softness;
    if (pass->loop_iterations == KM_EXACT_LOOP_ITERATIONS ||
        (pass->loop_iterations == 0 && pass->kind != SUBSTEP_PASS))
        return (loop_law){KM_JOINT_BAUMGARTE / pass->region->substep, 0};
    return (loop_law){soft.bias_rate / soft.mass_scale,
                      soft.impulse_scale / soft.mass_scale /
                          squaref((float)(1 + pass->loop_iterations))};
}

// Records each row's impulse, and each equality's law, for conjugate gradients to go on from.
static void record_step(node_lanes *n, const joint_pass *pass, const lanes impulses[],
                        loop_law law) {
    for (uint32_t i = 0; i < n->row_count; i++)
        n->rows[i].loop.impulse = impulses[i];
    for (uint32_t i = 0; i < n->equality_count; i++) {
        joint_row *row = &n->rows[i];
        row->loop.target = equality_target(n, pass, i, law.rate);
        row->loop.compliance =
            lanes_mul(row->own_inverse_mass, lanes_splat(law.compliance + KM_JOINT_COMPLIANCE));
    }
}

// Such a node sees only its own two bodies.
static void close_loop(node_lanes *n, joint_pass *pass) {
    const loop_law law = law_of_loops(pass);
    loop_lanes *loop = &n->loop;
    node_sides sides = {&loop->sides[0], &loop->sides[1]};
    load_lanes loads[2];
    lanes impulses[KM_NODE_ROWS];
    KM_UNROLL
    for (int side = 0; side < 2; side++) {
        void *const *bodies = loop->bodies[side];
        loads[side] = (load_lanes){
            .tension = gather_six(loop->sides[side].velocity, bodies, pass_vector(pass))};
        loop->sides[side].shift = gather_shift(bodies, pass);
        loop->sides[side].turn = lanes_gather(loop->turns[side], 0);
    }
    begin_node(n, pass, sides);
    assemble(n, sides, NULL);
    const lanes softening = lanes_splat(1 + law.compliance);
    for (lanes *entry = n->matrix; entry < matrix_row(n, n->equality_count); entry++)
        *entry = lanes_mul(*entry, softening);
    eliminate_equalities(n, pass, law.rate, KM_JOINT_COMPLIANCE, NULL);
    if (n->row_count > n->equality_count) {
        apply_laws(n, pass, law.compliance, true);
        guess_active_set(n, 0);
    }
    for (uint32_t i = n->equality_count; i < n->row_count; i++)
        impulses[i] = n->rows[i].kept = n->rows[i].impulse;
    substitute_equalities(n, impulses);
    apply_rows(n, impulses, (load_lanes *const[]){&loads[0], &loads[1]});
    push_loop(loop, loads, pass_vector(pass));
    if (pass->loop_iterations > 0)
        record_step(n, pass, impulses, law);
}

#endif
