// What each kind of row asks for: its target speed, its compliance and the bounds on its impulse.
#ifndef KM_DYNAMICS_SOLVER_JOINT_LAWS_H
#define KM_DYNAMICS_SOLVER_JOINT_LAWS_H

#include "dynamics/solver/joint/rows.h"

typedef struct row_law {
    lanes target, compliance, lower, upper;
} row_law;

// The metres or radians that a row's tolerances are fractions of.
KM_INLINE lanes row_unit(const node_lanes *n, uint32_t i) {
    const km_row_label label = n->batch->rows[i];
    return label.angular ? lanes_splat(1) : n->joints[label.joint].size;
}

// The speed that closes a row's error at a rate in 1/s.
KM_INLINE lanes correction_speed(const node_lanes *n, const joint_pass *pass, uint32_t i,
                                 lanes error, float rate) {
    const lanes most =
        lanes_mul(row_unit(n, i), lanes_splat(KM_MAX_JOINT_CORRECTION / pass->region->time_step));
    const float least = n->batch->rows[i].angular ? 0 : KM_MIN_JOINT_CORRECTION_SPEED;
    return lanes_clamp_abs(lanes_mul(error, lanes_splat(-rate)),
                           lanes_max(most, lanes_splat(least)));
}

KM_INLINE bool is_hard_limit(const node_lanes *n, km_row_label label) {
    return label.kind == KM_LIMIT_ROW && !(n->batch->masks[label.joint].soft >> label.axis & 1);
}

KM_INLINE bool is_rigid_row(const node_lanes *n, uint32_t i) {
    return i < n->equality_count || is_hard_limit(n, n->batch->rows[i]);
}

// The distance from a limit row's position to the nearer end of its range; negative beyond it.
KM_INLINE lanes limit_gap(const joint_row *row) {
    return lanes_min(lanes_sub(row->position, row->limit.min),
                     lanes_sub(row->limit.max, row->position));
}

// The metres or radians by which a step may leave a row more broken than it found it.
KM_INLINE lanes row_tolerance(const node_lanes *n, uint32_t i) {
    return lanes_mul(row_unit(n, i), lanes_splat(KM_JOINT_TOLERANCE));
}

// The error that projection leaves alone. One that was there at the start of the step closes only
// at a limited speed, so that a joint whose body was teleported does not snap shut.
KM_INLINE lanes allowed_error(const node_lanes *n, uint32_t i) {
    const lanes half = lanes_mul(row_tolerance(n, i), lanes_splat(0.5f));
    return lanes_max(lanes_sub(n->rows[i].start_error, half), half);
}

// Records the errors at the start of a step, and at its end finds whether any has grown too far.
static void measure_errors(node_lanes *n, joint_pass *pass) {
    for (uint32_t i = 0; i < n->row_count; i++) {
        joint_row *row = &n->rows[i];
        if (!is_rigid_row(n, i))
            continue;
        const lanes error =
            i < n->equality_count ? lanes_abs(row->position) : lanes_neg(limit_gap(row));
        if (pass->first)
            row->start_error = error;
        else
            pass->torn |=
                any_lane(n, lanes_less(lanes_max(row->start_error, row_tolerance(n, i)), error));
    }
}

// The target speed of an equality row, which in a substep closes its error at `rate` in 1/s.
KM_INLINE lanes equality_target(const node_lanes *n, const joint_pass *pass, uint32_t i,
                                float rate) {
    const lanes error = n->rows[i].position;
    if (pass->kind == PROJECTION_PASS)
        return lanes_div(lanes_sub(lanes_clamp_abs(error, allowed_error(n, i)), error),
                         lanes_splat(pass->region->substep));
    return pass->kind == SUBSTEP_PASS ? correction_speed(n, pass, i, error, rate) : lanes_zero();
}

// A spring and damper that draw a row towards an error of zero and towards `speed`. A slow spring
// is integrated explicitly, which loses no energy, and a fast one implicitly, which is stable.
KM_INLINE row_law spring_law(const joint_row *row, float substep, lanes error, lanes speed) {
    const lanes h = lanes_splat(substep), rigid = lanes_splat(1e12f);
    const lanes unit = lanes_mul(h, row->inverse_mass);
    const lanes stiffness = lanes_min(lanes_mul(lanes_mul(row->stiffness, h), unit), rigid);
    const lanes damping =
        lanes_add_mul(lanes_min(lanes_mul(row->damping, unit), rigid), stiffness,
                      lanes_min(lanes_mul(stiffness, lanes_splat(4)), lanes_splat(1)));
    const lanes give = lanes_div(lanes_splat(1), lanes_max(damping, lanes_splat(1e-12f)));
    return (row_law){lanes_sub_mul(speed, lanes_mul(stiffness, give),
                                   lanes_mul(error, lanes_splat(1 / substep))),
                     lanes_mul(row->inverse_mass, give), lanes_splat(-FLT_MAX),
                     lanes_splat(FLT_MAX)};
}

// A motor. One that holds a speed asks for no more than a hard limit allows, or with unlimited
// force it would push through. That limit is the next row.
KM_INLINE row_law motor_law(const joint_pass *pass, const joint_row *row, bool has_stop) {
    const float substep = pass->region->substep;
    const lanes zero = lanes_zero();
    const lanes holds_speed = lanes_less_equal(lanes_splat(FLT_MAX), row->damping);
    lanes speed = row->motor.speed;
    if (has_stop) {
        const lanes rate = lanes_splat(1 / substep);
        const lanes least = lanes_mul(lanes_sub(row[1].limit.min, row->position), rate),
                    most = lanes_mul(lanes_sub(row[1].limit.max, row->position), rate);
        speed = lanes_select(
            holds_speed, lanes_min(lanes_max(speed, lanes_min(least, zero)), lanes_max(most, zero)),
            speed);
    }
    const lanes error =
        pass->kind == SUBSTEP_PASS ? lanes_sub(row->position, row->motor.position) : zero;
    row_law law = spring_law(row, substep, error, speed);
    law.upper = row->motor.max_impulse;
    law.lower = lanes_neg(law.upper);
    if (pass->kind != SUBSTEP_PASS) {
        const lanes acts = pass->kind == RELAX_PASS ? holds_speed : zero;
        law.lower = lanes_and(acts, lanes_min(lanes_sub(law.lower, row->last), zero));
        law.upper = lanes_and(acts, lanes_max(lanes_sub(law.upper, row->last), zero));
    }
    return law;
}

// A hard limit, `gap` away. It lets the gap close within a substep and no further. From beyond it,
// the way back takes a whole step, and the relax pass may take back all that the limit gave in the
// step, which is `given`. So the correction neither overshoots nor leaves any speed behind.
KM_INLINE row_law stop_law(const node_lanes *n, const joint_pass *pass, uint32_t i, lanes gap,
                           lanes given) {
    const km_solver_region *region = pass->region;
    const lanes apart = lanes_less(lanes_zero(), gap);
    row_law law = {lanes_mul(gap, lanes_splat(-1 / region->substep)), lanes_zero(), lanes_zero(),
                   lanes_splat(FLT_MAX)};
    if (pass->kind == RELAX_PASS) {
        const lanes pushed = lanes_less(lanes_zero(), given);
        law.target = lanes_select(pushed, lanes_zero(), lanes_and(apart, law.target));
        law.lower = lanes_and(pushed, lanes_neg(given));
        law.upper = lanes_select(lanes_and(pushed, apart), lanes_zero(), law.upper);
    } else if (pass->kind == SUBSTEP_PASS) {
        law.target = lanes_select(apart, law.target,
                                  correction_speed(n, pass, i, gap, 1 / region->time_step));
    }
    return law;
}

// The nearer end of an axis's range.
KM_INLINE row_law limit_law(const node_lanes *n, const joint_pass *pass, uint32_t i) {
    const joint_row *row = &n->rows[i];
    const lanes at_min = lanes_less(lanes_sub(row->position, row->limit.min),
                                    lanes_sub(row->limit.max, row->position));
    const lanes sign = lanes_select(at_min, lanes_splat(1), lanes_splat(-1)), zero = lanes_zero();
    lanes gap = limit_gap(row);
    row_law law;
    if (is_hard_limit(n, n->batch->rows[i])) {
        if (pass->kind == PROJECTION_PASS)
            gap = lanes_add(gap, allowed_error(n, i));
        law = stop_law(n, pass, i, gap, lanes_mul(sign, row->total));
    } else {
        const lanes acts = pass->kind == SUBSTEP_PASS ? lanes_less_equal(gap, zero) : zero;
        law = spring_law(row, pass->region->substep, lanes_min(gap, zero), zero);
        law.lower =
            lanes_and(lanes_and(acts, lanes_less_equal(row->limit.max, row->limit.min)), law.lower);
        law.upper = lanes_and(acts, law.upper);
    }
    return (row_law){lanes_mul(sign, law.target), law.compliance,
                     lanes_select(at_min, law.lower, lanes_neg(law.upper)),
                     lanes_select(at_min, law.upper, lanes_neg(law.lower))};
}

// Geometric stiffness across a distance, which is its tension over its length. It is a damper of
// h K less what the bodies' mass can bear, between the two bodies, and so keeps their momentum.
static row_law apply_sway_law(node_lanes *n, const joint_pass *pass, uint32_t i) {
    joint_row *row = &n->rows[i];
    lanes *diagonal = &matrix_row(n, i)[i];
    const lanes3 pull = n->joints[n->batch->rows[i].joint].impulse.force;
    const lanes stiffness = lanes_div(lanes_sqrt(lanes3_dot(pull, pull)),
                                      lanes_max(row->position, lanes_splat(KM_MIN_ROPE_LENGTH)));
    const lanes excess =
        lanes_sub(lanes_mul(lanes_mul(stiffness, row->own_inverse_mass),
                            lanes_splat(KM_GEOMETRIC_STIFFNESS_MARGIN * pass->region->substep)),
                  lanes_splat(1));
    const lanes acts = pass->kind == SUBSTEP_PASS ? lanes_less(lanes_zero(), excess) : lanes_zero();
    const lanes give = lanes_add(lanes_inverse_or_zero(excess), lanes_splat(KM_JOINT_COMPLIANCE));
    row->upper = lanes_and(acts, lanes_splat(FLT_MAX));
    row->lower = lanes_neg(row->upper);
    row->impulse = row->inverse_mass = lanes_zero();
    const row_law law = {lanes_zero(), lanes_mul(row->own_inverse_mass, give), row->lower,
                         row->upper};
    *diagonal = lanes_add(lanes_max(*diagonal, lanes_zero()), law.compliance);
    return law;
}

// Puts a motor's or a limit's law into its row, with its last impulse as a first guess. A hard
// limit gets a compliance of `softness` times its inverse mass, on top of what every row has.
KM_INLINE row_law apply_law(node_lanes *n, const joint_pass *pass, uint32_t i, float softness) {
    const km_row_label label = n->batch->rows[i];
    const km_axis_masks masks = n->batch->masks[label.joint];
    joint_row *row = &n->rows[i];
    lanes *diagonal = &matrix_row(n, i)[i];
    const lanes least = lanes_mul(row->own_inverse_mass, lanes_splat(KM_JOINT_COMPLIANCE));
    row->inverse_mass = lanes_max(*diagonal, least);
    row_law law = label.kind == KM_MOTOR_ROW
                      ? motor_law(pass, row, (masks.limited & ~masks.soft) >> label.axis & 1)
                      : limit_law(n, pass, i);
    const lanes moves = lanes_less(lanes_splat(1e-30f), least);
    row->lower = lanes_and(moves, law.lower);
    row->upper = lanes_and(moves, law.upper);
    row->impulse = lanes_min(lanes_max(row->kept, row->lower), row->upper);
    // The least compliance acts only on the change in a motor's impulse, so a brake does not creep.
    if (is_hard_limit(n, label))
        law.compliance = lanes_mul(row->inverse_mass, lanes_splat(softness));
    else
        law.target = lanes_add_mul(law.target, least, row->impulse);
    law.target = lanes_and(moves, law.target);
    law.compliance = lanes_and(moves, lanes_add(law.compliance, least));
    row->residual = lanes_add(row->residual, law.target);
    *diagonal = lanes_add(row->inverse_mass, law.compliance);
    return law;
}

// The rows of a node that closes a loop keep their laws, for conjugate gradients.
static void apply_laws(node_lanes *n, const joint_pass *pass, float softness, bool is_loop) {
    for (uint32_t i = n->equality_count; i < n->row_count; i++) {
        const row_law law = n->batch->rows[i].kind == KM_SWAY_ROW ? apply_sway_law(n, pass, i)
                                                                  : apply_law(n, pass, i, softness);
        if (is_loop) {
            n->rows[i].loop.target = law.target;
            n->rows[i].loop.compliance = law.compliance;
        }
    }
}

#endif
