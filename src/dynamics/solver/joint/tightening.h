// Tightens an island's loops by conjugate gradients.
//
// A loop's node sees only its own two bodies, though the trees tie those to far more mass. The true
// response S to the loops' impulses is one solve of the factored trees, as for the auxiliary
// constraints of Baraff (1996). Here S is never formed: each iteration applies it once.
//
// The correction goes through the same factors, so it holds for the active set that the trees were
// solved with, and is a projection as their solve is.
#ifndef KM_DYNAMICS_SOLVER_JOINT_TIGHTENING_H
#define KM_DYNAMICS_SOLVER_JOINT_TIGHTENING_H

#include "dynamics/solver/joint/loops.h"

// Gives each lane its island's factor.
static lanes island_factors(const node_lanes *n, const joint_pass *pass) {
    float factors[KM_LANES];
    lanes result;
    for (int lane = 0; lane < KM_LANES; lane++)
        factors[lane] = lane < (int)n->count ? pass->factors[n->loop.islands[lane]] : 0;
    memcpy(&result, factors, sizeof(result));
    return result;
}

static void add_by_island(const node_lanes *n, joint_pass *pass, lanes value) {
    float values[KM_LANES];
    lanes_store(values, value);
    for (uint32_t lane = 0; lane < n->count; lane++)
        pass->sums[n->loop.islands[lane]] += values[lane];
}

// The opposite of a loop's relative velocity, by the six numbers at `first` in its bodies.
static both_sides loop_lack(const node_lanes *n, size_t first, size_t end) {
    body_lanes copies[2];
    const char *bodies[2];
    for (int side = 0; side < 2; side++)
        bodies[side] = (const char *)open_bodies(&n->loop.ends[side], &copies[side], first, end);
    return lack_between((const lanes *)(bodies[0] + first), (const lanes *)(bodies[1] + first));
}

// Adds the impulses of a node's rows to its two sides' loads.
static void load_rows(const node_lanes *n, const lanes impulses[], load_lanes *const loads[2]) {
    for (uint32_t i = 0; i < n->row_count; i++) {
        const joint_row *row = &n->rows[i];
        lanes3 linear = n->batch->rows[i].angular ? lanes3_zero() : unit_along(1u << i % 3);
        if (i >= n->batch->pin_count && !n->batch->rows[i].angular)
            linear = row->direction;
        for (int side = 0; side < 2; side++) {
            const lanes impulse = side == KM_CHILD ? impulses[i] : lanes_neg(impulses[i]);
            for (int k = 0; k < 6; k++)
                loads[side]->impulse[k] =
                    lanes_add_mul(loads[side]->impulse[k],
                                  lanes3_at(k < 3 ? linear : row->angular[side], k % 3), impulse);
        }
    }
}

static void load_loop_ends(node_lanes *n, const lanes impulses[], bool for_good) {
    body_lanes copies[2];
    load_lanes *const loads[2] = {&open_bodies(&n->loop.ends[0], &copies[0], BYTES_OF(load))->load,
                                  &open_bodies(&n->loop.ends[1], &copies[1], BYTES_OF(load))->load};
    if (for_good)
        apply_rows(n, impulses, loads);
    else
        load_rows(n, impulses, loads);
    for (int side = 0; side < 2; side++)
        close_bodies(&n->loop.ends[side], &copies[side], BYTES_OF(load));
}

// One application of S, in the order that these are defined.

static void clear_impulse(node_lanes *n, joint_pass *pass) {
    (void)pass;
    memset(n->child.load.impulse, 0, sizeof(n->child.load.impulse));
}

static void try_direction(node_lanes *n, joint_pass *pass) {
    (void)pass;
    lanes impulses[KM_NODE_ROWS];
    for (uint32_t i = 0; i < n->row_count; i++)
        impulses[i] = n->rows[i].loop.direction;
    load_loop_ends(n, impulses, false);
}

static void begin_trial(node_lanes *n, joint_pass *pass) {
    body_lanes *body = &n->child;
    for (int k = 0; k < 6; k++)
        body->trial[k] = body->side.velocity[k] =
            lanes_mul(body->side.diagonal[k], body->load.impulse[k]);
    clear_impulse(n, pass);
}

KM_INLINE lanes active_pivot(const node_lanes *n, uint32_t i) {
    const joint_row *row = &n->rows[i];
    return i < n->equality_count ? row->inverse_pivot
                                 : lanes_and(is_active(row), row->inverse_pivot);
}

static void solve_forwards(node_lanes *n, joint_pass *pass) {
    (void)pass;
    body_lanes copy;
    lanes *parent = open_bodies(&n->parents, &copy, BYTES_OF(side.velocity))->side.velocity;
    const both_sides lack = lack_between(parent, n->child.side.velocity);
    lanes scaled[KM_NODE_ROWS];
    for (uint32_t i = 0; i < n->row_count; i++) {
        joint_row *row = &n->rows[i];
        row->trial = any_row_dot(n, i, &lack);
        for (uint32_t j = 0; j < i; j++)
            row->trial = lanes_sub_mul(row->trial, matrix_row(n, i)[j], scaled[j]);
        scaled[i] = lanes_mul(row->trial, active_pivot(n, i));
        for (int k = 0; k < 6; k++)
            parent[k] = lanes_sub_mul(parent[k], row->response[k], scaled[i]);
    }
    close_bodies(&n->parents, &copy, BYTES_OF(side.velocity));
}

static void solve_backwards(node_lanes *n, joint_pass *pass) {
    (void)pass;
    body_lanes copy;
    lanes impulses[KM_NODE_ROWS];
    load_lanes *const loads[2] = {&open_bodies(&n->parents, &copy, BYTES_OF(load))->load,
                                  &n->child.load};
    for (uint32_t i = n->row_count; i-- > 0;) {
        const lanes residual =
            lanes_add(n->rows[i].trial, later_effect(&n->rows[i], loads[KM_PARENT]));
        impulses[i] = lanes_mul(residual_after(n, i, residual, impulses), active_pivot(n, i));
    }
    load_rows(n, impulses, loads);
    close_bodies(&n->parents, &copy, BYTES_OF(load));
}

static void end_trial(node_lanes *n, joint_pass *pass) {
    body_lanes *body = &n->child;
    for (int k = 0; k < 6; k++)
        body->trial[k] =
            lanes_add_mul(body->trial[k], body->side.diagonal[k], body->load.impulse[k]);
    clear_impulse(n, pass);
}

// Sums direction · S direction.
static void measure_effect(node_lanes *n, joint_pass *pass) {
    const both_sides lack = loop_lack(n, BYTES_OF(trial));
    lanes sum = lanes_zero();
    for (uint32_t i = 0; i < n->row_count; i++) {
        joint_row *row = &n->rows[i];
        row->loop.effect = lanes_sub(lanes_mul(row->loop.compliance, row->loop.direction),
                                     any_row_dot(n, i, &lack));
        sum = lanes_add_mul(sum, row->loop.direction, row->loop.effect);
    }
    add_by_island(n, pass, sum);
}

static void apply_response(joint_pass *pass, km_joint_packet packet) {
    each_node(pass, packet.first_loop, packet.first_branch, try_direction);
    each_node(pass, packet.first_branch, packet.roots + 1, begin_trial);
    each_node(pass, packet.first_branch, packet.roots, solve_forwards);
    each_node_backwards(pass, packet.first_branch, packet.roots, solve_backwards);
    each_node(pass, packet.first_branch, packet.roots + 1, end_trial);
    each_node(pass, packet.first_loop, packet.first_branch, measure_effect);
}

// The steps of conjugate gradients.

static void find_residuals(node_lanes *n, joint_pass *pass) {
    (void)pass;
    const both_sides lack = loop_lack(n, BYTES_OF(velocity));
    for (uint32_t i = 0; i < n->row_count; i++) {
        joint_row *row = &n->rows[i];
        row->loop.direction = row->loop.effect = row->loop.correction = lanes_zero();
        row->residual = lanes_sub_mul(lanes_add(row->loop.target, any_row_dot(n, i, &lack)),
                                      row->loop.compliance, row->loop.impulse);
        row->loop.weight =
            lanes_inverse_or_zero(lanes_add(row->own_inverse_mass, row->loop.compliance));
        if (i >= n->equality_count)
            row->loop.weight = lanes_and(is_active(row), row->loop.weight);
    }
}

// Moves along the direction, and sums the squares of the preconditioned residuals.
static void advance_correction(node_lanes *n, joint_pass *pass) {
    const lanes length = island_factors(n, pass);
    lanes sum = lanes_zero();
    for (joint_row *row = n->rows; row < n->rows + n->row_count; row++) {
        row->loop.correction = lanes_add_mul(row->loop.correction, row->loop.direction, length);
        row->residual = lanes_sub_mul(row->residual, row->loop.effect, length);
        sum = lanes_add_mul(sum, row->residual, lanes_mul(row->residual, row->loop.weight));
    }
    add_by_island(n, pass, sum);
}

static void turn_direction(node_lanes *n, joint_pass *pass) {
    const lanes kept = island_factors(n, pass);
    for (joint_row *row = n->rows; row < n->rows + n->row_count; row++)
        row->loop.direction =
            lanes_add_mul(lanes_mul(row->residual, row->loop.weight), row->loop.direction, kept);
}

static void sum_over_loops(joint_pass *pass, km_joint_packet packet, node_visitor *visit) {
    memset(pass->sums, 0, sizeof(pass->sums));
    each_node(pass, packet.first_loop, packet.first_branch, visit);
}

static void find_correction(joint_pass *pass, km_joint_packet packet) {
    float first[KM_BATCH_SIZE], squares[KM_BATCH_SIZE];
    bool any = true;
    memset(pass->factors, 0, sizeof(pass->factors));
    each_node(pass, packet.first_loop, packet.first_branch, find_residuals);
    sum_over_loops(pass, packet, advance_correction);
    memcpy(first, pass->sums, sizeof(first));
    for (uint32_t iteration = 0; any && iteration < packet.loop_iterations; iteration++) {
        memcpy(squares, pass->sums, sizeof(squares));
        sum_over_loops(pass, packet, turn_direction);
        apply_response(pass, packet);
        for (int i = 0; i < KM_BATCH_SIZE; i++) {
            const bool goes_on =
                squares[i] > KM_LOOP_CONVERGENCE * first[i] && pass->sums[i] > FLT_MIN;
            pass->factors[i] = goes_on ? squares[i] / pass->sums[i] : 0;
        }
        sum_over_loops(pass, packet, advance_correction);
        any = false;
        for (int i = 0; i < KM_BATCH_SIZE; i++) {
            any |= pass->factors[i] > 0 && pass->sums[i] > KM_LOOP_CONVERGENCE * first[i];
            pass->factors[i] = pass->factors[i] > 0 ? pass->sums[i] / squares[i] : 0;
        }
    }
}

// Applying the correction, in the order that these are defined.

// Gives the loops their corrected impulses, and finds whether their own active set was wrong.
static void apply_correction(node_lanes *n, joint_pass *pass) {
    lanes impulses[KM_NODE_ROWS];
    for (uint32_t i = 0; i < n->row_count; i++) {
        joint_row *row = &n->rows[i];
        impulses[i] = row->loop.impulse = lanes_add(row->loop.impulse, row->loop.correction);
        if (i < n->equality_count)
            continue;
        const lanes change = lanes_select(is_active(row), lanes_zero(),
                                          lanes_mul(row->residual, row->inverse_pivot));
        pass->unsettled |= any_lane(
            n, keep_within_bounds(n, pass, i, lanes_add(impulses[i], change), impulses[i]));
    }

    load_loop_ends(n, impulses, true);
}

static void take_correction(node_lanes *n, joint_pass *pass) {
    push_body(n, pass);
    begin_trial(n, pass);
    n->child.load.tension = lanes_zero();
}

static void correct_residuals(node_lanes *n, joint_pass *pass) {
    solve_forwards(n, pass);
    for (joint_row *row = n->rows; row < n->rows + n->row_count; row++)
        row->residual = lanes_add(row->residual, row->trial);
}

// Corrects the impulses of the loops and of the trees, which have just been solved.
static void tighten_loops(joint_pass *pass, km_joint_packet packet) {
    each_node(pass, packet.first_branch, packet.roots + 1, clear_impulse);
    find_correction(pass, packet);
    pass->unsettled = false;
    each_node(pass, packet.first_loop, packet.first_branch, apply_correction);
    each_node(pass, packet.first_branch, packet.roots + 1, take_correction);
    each_node(pass, packet.first_branch, packet.roots, correct_residuals);
    substitute_trees(pass, packet);
}

static void apply_bounds(node_lanes *n, joint_pass *pass) {
    (void)pass;
    lanes impulses[KM_NODE_ROWS];
    for (uint32_t i = 0; i < n->row_count; i++) {
        joint_row *row = &n->rows[i];
        if (i >= n->equality_count)
            row->loop.impulse = row->impulse = row->kept;
        impulses[i] = row->loop.impulse;
    }
    load_loop_ends(n, impulses, true);
}

// Brings the loops' bounded rows within their bounds, for another iteration.
static void bound_loops(joint_pass *pass, km_joint_packet packet) {
    each_node(pass, packet.first_branch, packet.roots + 1, clear_impulse);
    each_node(pass, packet.first_loop, packet.first_branch, apply_bounds);
    each_node(pass, packet.first_branch, packet.roots + 1, push_body);
}

#endif
