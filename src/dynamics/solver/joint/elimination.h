// Block LDLᵀ of J M⁻¹ Jᵀ, one node in each lane.
//
// Eliminating a node couples all the other joints of its parent, but only through the parent's six
// velocities. So the Schur complement is kept as a 6 × 6 mobility for each body, which is the
// inverse of its articulated inertia, and a hub makes no fill. Being an inverse, it may be
// singular: a body can be held by the ground or have locked axes.
#ifndef KM_DYNAMICS_SOLVER_JOINT_ELIMINATION_H
#define KM_DYNAMICS_SOLVER_JOINT_ELIMINATION_H

#include "dynamics/solver/joint/assembly.h"
#include "dynamics/solver/joint/laws.h"

// Eliminates a row from those after it, and from the parent if that is given. In the lanes where
// `inverse_pivot` is zero, nothing changes.
KM_INLINE void eliminate_row(node_lanes *n, uint32_t i, lanes inverse_pivot, side_lanes *parent) {
    const uint32_t count = n->row_count;
    const lanes residual = n->rows[i].residual;
    lanes column[KM_NODE_ROWS], response[6], *couplings = matrix_row(n, i + 1);
    joint_row *later = &n->rows[i + 1];
    memcpy(response, n->rows[i].response, sizeof(response));
    for (uint32_t j = i + 1; j < count; couplings += ++j, later++) {
        column[j] = couplings[i];
        const lanes multiplier = lanes_mul(column[j], inverse_pivot);
        for (uint32_t k = i + 1; k <= j; k++)
            couplings[k] = lanes_sub_mul(couplings[k], multiplier, column[k]);
        later->residual = lanes_sub_mul(later->residual, multiplier, residual);
        if (!parent)
            continue;
        KM_UNROLL
        for (int k = 0; k < 6; k++)
            later->response[k] = lanes_sub_mul(later->response[k], multiplier, response[k]);
    }
    if (!parent)
        return;
    KM_UNROLL
    for (int j = 0; j < 6; j++) {
        const lanes multiplier = lanes_mul(response[j], inverse_pivot);
        parent->velocity[j] = lanes_sub_mul(parent->velocity[j], multiplier, residual);
        KM_UNROLL
        for (int k = 0; k <= j; k++)
            parent->mobility[triangle_at(j, k)] =
                lanes_sub_mul(parent->mobility[triangle_at(j, k)], multiplier, response[k]);
    }
}

// Eliminates the equality rows. Their compliance makes redundant rows share their load.
KM_INLINE void eliminate_equalities(node_lanes *n, const joint_pass *pass, float rate,
                                    float compliance, side_lanes *parent) {
    for (uint32_t i = 0; i < n->equality_count; i++) {
        joint_row *row = &n->rows[i];
        row->residual = lanes_add(row->residual, equality_target(n, pass, i, rate));
        row->inverse_pivot =
            lanes_inverse_or_zero(lanes_add_mul(lanes_max(matrix_row(n, i)[i], lanes_zero()),
                                                row->own_inverse_mass, lanes_splat(compliance)));
        eliminate_row(n, i, row->inverse_pivot, parent);
    }
}

// Takes a change in a bounded row's impulse out of the residuals of all the bounded rows.
KM_INLINE void push_row(node_lanes *n, uint32_t i, lanes change) {
    const uint32_t count = n->row_count;
    joint_row *rows = n->rows;
    const lanes *entry = matrix_row(n, i) + n->equality_count;
    for (uint32_t j = n->equality_count; j < count; entry += j < i ? 1 : j + 1, j++)
        rows[j].residual = lanes_sub_mul(rows[j].residual, *entry, change);
}

KM_INLINE lanes is_active(const joint_row *row) {
    return lanes_and(lanes_less(row->lower, row->impulse), lanes_less(row->impulse, row->upper));
}

// Guesses which bounded rows are active, by projected Gauss-Seidel on the node alone. The joints
// that are not yet eliminated keep their last impulses meanwhile.
//
// The node alone makes its parent seem too light, and so a slipping motor seem able to hold. So the
// kinds of row in `trusted` stay at a bound where the last whole solve left them.
static void guess_active_set(node_lanes *n, unsigned trusted) {
    for (uint32_t i = n->equality_count; i < n->row_count; i++) {
        n->rows[i].inverse_pivot = lanes_inverse_or_zero(matrix_row(n, i)[i]);
        if (trusted >> n->batch->rows[i].kind & 1)
            n->rows[i].inverse_pivot = lanes_and(is_active(&n->rows[i]), n->rows[i].inverse_pivot);
        push_row(n, i, n->rows[i].impulse);
    }
    const int sweeps = n->row_count > n->equality_count + 1 ? KM_ACTIVE_SET_SWEEPS : 1;
    for (int sweep = 0; sweep < sweeps; sweep++)
        for (uint32_t i = n->equality_count; i < n->row_count; i++) {
            joint_row *row = &n->rows[i];
            lanes wanted = lanes_add_mul(row->impulse, row->residual, row->inverse_pivot);
            wanted = lanes_min(lanes_max(wanted, row->lower), row->upper);
            push_row(n, i, lanes_sub(wanted, row->impulse));
            row->impulse = wanted;
        }
}

// Applies each bounded row's guessed impulse, and eliminates the active ones.
static void eliminate_bounded(node_lanes *n, side_lanes *parent) {
    for (uint32_t i = n->equality_count; i < n->row_count; i++) {
        KM_UNROLL
        for (int k = 0; k < 6; k++)
            parent->velocity[k] =
                lanes_sub_mul(parent->velocity[k], n->rows[i].response[k], n->rows[i].impulse);
    }
    for (uint32_t i = n->equality_count; i < n->row_count; i++) {
        joint_row *row = &n->rows[i];
        row->inverse_pivot = lanes_inverse_or_zero(
            lanes_max(matrix_row(n, i)[i],
                      lanes_mul(row->own_inverse_mass, lanes_splat(KM_JOINT_COMPLIANCE))));
        if (lanes_bits(is_active(row)))
            eliminate_row(n, i, lanes_and(is_active(row), row->inverse_pivot), parent);
    }
}

// What is left of a row's residual once the rows after it have their `impulses`.
KM_INLINE lanes residual_after(const node_lanes *n, uint32_t i, lanes residual,
                               const lanes impulses[]) {
    for (uint32_t j = n->row_count - 1; j > i; j--)
        residual = lanes_sub_mul(residual, matrix_row(n, j)[i], impulses[j]);
    return residual;
}

// Keeps the nearest impulse to `wanted` that a bounded row may have. Returns the lanes in which the
// row is then too wrong to be left with the impulse `given`.
KM_INLINE lanes keep_within_bounds(node_lanes *n, const joint_pass *pass, uint32_t i, lanes wanted,
                                   lanes given) {
    joint_row *row = &n->rows[i];
    row->kept = lanes_min(lanes_max(wanted, row->lower), row->upper);
    // A motor that is out by no more than its own range can wait for the next substep.
    const lanes range = lanes_sub(row->upper, row->lower);
    const lanes pardon = lanes_and(lanes_less(range, lanes_splat(FLT_MAX / 2)), range);
    const lanes excess = lanes_sub(lanes_abs(lanes_sub(given, row->kept)), pardon);
    return lanes_less(
        lanes_mul(row_unit(n, i), lanes_splat(KM_ACTIVE_SET_TOLERANCE / pass->region->time_step)),
        lanes_mul(excess, row->inverse_mass));
}

// Solves for the bounded rows' impulses, and returns whether an active set was wrong. The impulses
// are not clamped even so: that would open the joints nearer the root, whereas any active set gives
// a projection, which keeps them shut and adds no energy.
static bool substitute_bounded(node_lanes *n, const joint_pass *pass, lanes impulses[]) {
    bool wrong = false;
    for (uint32_t i = n->row_count; i-- > n->equality_count;) {
        joint_row *row = &n->rows[i];
        const lanes change =
            lanes_mul(residual_after(n, i, row->residual, impulses), row->inverse_pivot);
        impulses[i] = lanes_and(is_active(row), change);
        wrong |= any_lane(n, keep_within_bounds(n, pass, i, lanes_add(row->impulse, change),
                                                lanes_add(row->impulse, impulses[i])));
    }
    for (uint32_t i = n->equality_count; i < n->row_count; i++)
        impulses[i] = lanes_add(impulses[i], n->rows[i].impulse);
    return wrong;
}

KM_INLINE void substitute_equalities(const node_lanes *n, lanes impulses[]) {
    for (uint32_t i = n->equality_count; i-- > 0;)
        impulses[i] = lanes_mul(residual_after(n, i, n->rows[i].residual, impulses),
                                n->rows[i].inverse_pivot);
}

#endif
