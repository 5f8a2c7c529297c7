// The passes over a packet of jointed islands. Each is a Gauss-Seidel pass over the joints that
// close loops, and then a direct solve of the trees, repeated while their active set is wrong.
#ifndef KM_DYNAMICS_SOLVER_JOINT_SOLVE_H
#define KM_DYNAMICS_SOLVER_JOINT_SOLVE_H

#include "dynamics/solver/joint/prepare.h"
#include "dynamics/solver/joint/tightening.h"

static void finish_body(node_lanes *n, joint_pass *pass) {
    scatter_body(&n->child, pass);
    end_node(n, pass);
}

static void solve_packet(joint_pass *pass, km_joint_packet packet) {
    const bool tightens = packet.loop_iterations > 0;
    pass->loop_iterations = packet.loop_iterations;
    each_node(pass, packet.first_loop, packet.first_branch, close_loop);
    pass->unsettled = true;
    for (pass->iteration = 0; pass->unsettled && pass->iteration < KM_MAX_JOINT_ITERATIONS;
         pass->iteration++) {
        if (tightens && pass->iteration > 0)
            bound_loops(pass, packet);
        pass->unsettled = false;
        solve_trees(pass, packet);
        if (tightens)
            tighten_loops(pass, packet);
    }
    each_node(pass, packet.first_loop, packet.first_branch, end_node);
    each_node(pass, packet.first_branch, packet.roots + 1, finish_body);
}

static void clear_pass_vector(node_lanes *n, joint_pass *pass) {
    const lanes zero = lanes_zero();
    scatter_six((lanes[6]){zero, zero, zero, zero, zero, zero}, zero, n->child.targets,
                pass_vector(pass));
}

// Shuts the joints that a violent step has left open, by Newton's method on the positions. The
// velocities are then relaxed again, for the new poses.
static void project_packet(joint_pass *pass, km_joint_packet packet) {
    if (!pass->torn)
        return;
    int count = 0;
    pass->kind = PROJECTION_PASS;
    for (; count < KM_MAX_JOINT_PROJECTIONS && pass->torn; count++) {
        pass->torn = false;
        each_node(pass, packet.first_branch, packet.roots + 1, clear_pass_vector);
        solve_packet(pass, packet);
    }
    pass->kind = RELAX_PASS;
    for (int i = 0; i < count; i++)
        solve_packet(pass, packet);
}

static void prepare_packet(km_solver_region *region, km_joint_packet packet) {
    joint_pass pass = {.region = region};
    for (uint32_t i = packet.first_loop; i <= packet.roots; i++) {
        const km_node_batch *batch = &region->forest->batches.items[i];
        for (uint32_t lane = 0; lane < batch->count; lane += KM_LANES)
            load_node(region, batch, lane, i < packet.first_branch);
    }
    for (uint32_t i = packet.first_loop; i < packet.first_branch && packet.loop_iterations > 0; i++)
        link_loop_ends(&pass, i);
    each_node(&pass, packet.first_loop, packet.first_branch, warm_start_loop);
    each_node(&pass, packet.first_branch, packet.roots, warm_start_branch);
    each_node(&pass, packet.first_branch, packet.roots + 1, warm_start_body);
}

// Does one of the step's passes, which are counted through its substeps and then its relaxing.
static void advance_packet(km_solver_region *region, km_joint_packet packet, uint32_t index) {
    joint_pass pass = {.region = region,
                       .kind = index < region->substep_count ? SUBSTEP_PASS : RELAX_PASS,
                       .elapsed = region_time_at(region, index),
                       .first = index == 0};
    solve_packet(&pass, packet);
    if (index + 1 == region->substep_count)
        each_node(&pass, packet.first_loop, packet.roots, store_bounded_rows);
    if (index + 1 == region->pass_count) {
        project_packet(&pass, packet);
        each_node(&pass, packet.first_loop, packet.roots, store_node);
    }
}

#endif
