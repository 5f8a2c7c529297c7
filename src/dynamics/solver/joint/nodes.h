// What a pass does to a node in each lane: eliminating it from its tree, and substituting back.
//
// It solves for the pass's whole impulse, after taking out the one that its bodies already have.
#ifndef KM_DYNAMICS_SOLVER_JOINT_NODES_H
#define KM_DYNAMICS_SOLVER_JOINT_NODES_H

#include "dynamics/solver/joint/elimination.h"

// Makes the rows. A substep starts from the impulses of the last, and any other pass from none.
static void begin_node(node_lanes *n, joint_pass *pass, node_sides sides) {
    make_rows(n, sides, NULL);
    if (pass->first || pass->kind != SUBSTEP_PASS)
        measure_errors(n, pass);
    if (pass->kind == SUBSTEP_PASS)
        return;
    memset(n->applied, 0, sizeof(n->applied));
    for (uint32_t i = n->equality_count; i < n->row_count; i++)
        n->rows[i].kept = lanes_zero();
}

// Adds a pass's impulses to the step's.
static void end_node(node_lanes *n, joint_pass *pass) {
    const bool is_substep = pass->kind == SUBSTEP_PASS;
    if (pass->kind == PROJECTION_PASS)
        return;
    for (joint_lanes *joint = n->joints; joint < n->joints + n->batch->joint_count; joint++) {
        joint->total.force = lanes3_add(joint->total.force, joint->impulse.force);
        joint->total.torque = lanes3_add(joint->total.torque, joint->impulse.torque);
        if (is_substep)
            joint->last = joint->impulse;
    }
    for (joint_row *row = n->rows + n->equality_count; row < n->rows + n->row_count; row++) {
        row->total = lanes_add(row->total, row->kept);
        row->last = is_substep ? row->kept : lanes_add(row->last, row->kept);
    }
}

// Whether a node is one joint that allows no motion.
KM_INLINE bool is_weld(const node_lanes *n) {
    enum { ALL_SIX = (1 << KM_AXIS_DISTANCE) - 1 };
    return n->batch->joint_count == 1 && n->batch->masks[0].locked == ALL_SIX;
}

// Makes the joints' impulses, with the given angular parts, the ones that the node has applied.
// Each side's load gains the change in them, and all of their tension. A weld cannot zigzag, so it
// has none: added inertia would only make its compliance follow its load, which sets a beam
// ringing.
KM_INLINE void replace_applied(node_lanes *n, const lanes3 angular[2], load_lanes *const loads[2]) {
    lanes3 linear = lanes3_zero();
    for (const joint_lanes *joint = n->joints; joint < n->joints + n->batch->joint_count; joint++) {
        const wrench_lanes *w = &joint->impulse;
        const lanes force = lanes_sqrt(lanes3_dot(w->force, w->force)),
                    torque = lanes_sqrt(lanes3_dot(w->torque, w->torque));
        linear = lanes3_add(linear, w->force);
        for (int side = 0; side < 2 && !is_weld(n); side++)
            loads[side]->tension =
                lanes_add(loads[side]->tension, lanes_add_mul(torque, force, joint->levers[side]));
    }
    const lanes3 change = lanes3_sub(linear, n->applied[0]);
    n->applied[0] = linear;
    KM_UNROLL
    for (int side = 0; side < 2; side++) {
        const lanes3 turning = lanes3_sub(angular[side], n->applied[1 + side]);
        n->applied[1 + side] = angular[side];
        KM_UNROLL
        for (int k = 0; k < 6; k++)
            loads[side]->impulse[k] = (side ? lanes_add : lanes_sub)(
                loads[side]->impulse[k], lanes3_at(k < 3 ? change : turning, k % 3));
    }
}

static void apply_rows(node_lanes *n, const lanes impulses[], load_lanes *const loads[2]) {
    const km_node_batch *batch = n->batch;
    lanes3 angular[2] = {lanes3_zero(), lanes3_zero()};
    for (uint32_t i = 0; i < n->row_count; i++)
        for (int side = 0; side < 2; side++)
            angular[side] = lanes3_add_scaled(angular[side], n->rows[i].angular[side], impulses[i]);
    const lanes *pins = impulses;
    for (uint32_t joint = 0; joint < batch->joint_count; joint++) {
        n->joints[joint].impulse =
            (wrench_lanes){batch->pinned[joint] ? lanes3_of(pins) : lanes3_zero(), lanes3_zero()};
        pins += batch->pinned[joint] ? 3 : 0;
    }
    for (uint32_t i = batch->pin_count; i < n->row_count; i++) {
        wrench_lanes *w = &n->joints[batch->rows[i].joint].impulse;
        lanes3 *sum = batch->rows[i].angular ? &w->torque : &w->force;
        *sum = lanes3_add_scaled(*sum, n->rows[i].direction, impulses[i]);
    }
    replace_applied(n, angular, loads);
}

static void eliminate_node(node_lanes *n, joint_pass *pass) {
    body_lanes copy;
    const size_t needed = pass->iteration == 0 ? 0 : offsetof(side_lanes, diagonal);
    side_lanes *parent = &open_bodies(&n->parents, &copy, needed, sizeof(side_lanes))->side;
    node_sides sides = {parent, &n->child.side};
    if (pass->iteration == 0)
        begin_node(n, pass, sides);
    assemble(n, sides, parent);
    eliminate_equalities(n, pass, KM_JOINT_BAUMGARTE / pass->region->substep,
                         is_weld(n) ? KM_WELD_COMPLIANCE : KM_JOINT_COMPLIANCE, parent);
    if (n->row_count > n->equality_count) {
        const bool solved_before = pass->iteration > 0;
        apply_laws(n, pass, 0, false);
        guess_active_set(n, (unsigned)(solved_before || pass->kind == SUBSTEP_PASS)
                                    << KM_MOTOR_ROW |
                                (unsigned)solved_before << KM_LIMIT_ROW);
        eliminate_bounded(n, parent);
    }
    close_bodies(&n->parents, &copy, offsetof(side_lanes, velocity), sizeof(side_lanes));
}

// What the parent's impulse so far adds to a row's residual. That impulse is from the nodes that
// were eliminated after the row's.
KM_INLINE lanes later_effect(const joint_row *row, const load_lanes *parent) {
    return lanes_add(lanes3_dot(lanes3_of(row->response), lanes3_of(parent->impulse)),
                     lanes3_dot(lanes3_of(row->response + 3), lanes3_of(parent->impulse + 3)));
}

static void substitute_node(node_lanes *n, joint_pass *pass) {
    body_lanes copy;
    lanes impulses[KM_NODE_ROWS];
    load_lanes *const loads[2] = {&open_bodies(&n->parents, &copy, BYTES_OF(load))->load,
                                  &n->child.load};
    for (joint_row *row = n->rows; row < n->rows + n->row_count; row++)
        row->residual = lanes_add(row->residual, later_effect(row, loads[KM_PARENT]));
    if (n->row_count > n->equality_count)
        pass->unsettled |= substitute_bounded(n, pass, impulses);
    substitute_equalities(n, impulses);
    apply_rows(n, impulses, loads);
    close_bodies(&n->parents, &copy, BYTES_OF(load));
}

// Gives a packet's bodies the impulses that the eliminated rows' residuals ask for.
static void substitute_trees(joint_pass *pass, km_joint_packet packet) {
    each_node_backwards(pass, packet.first_branch, packet.roots, substitute_node);
    each_node(pass, packet.first_branch, packet.roots + 1, push_body);
}

static void solve_trees(joint_pass *pass, km_joint_packet packet) {
    each_node(pass, packet.first_branch, packet.roots + 1, free_body);
    each_node(pass, packet.first_branch, packet.roots, eliminate_node);
    substitute_trees(pass, packet);
}

#endif
