// One solver pass over a wheel in each lane: suspension, bump stop and tyre friction. A wheel has
// no mass of its own, so drive and brake are forces on the ground, within the friction circle.
#ifndef KM_DYNAMICS_SOLVER_JOINT_WHEELS_H
#define KM_DYNAMICS_SOLVER_JOINT_WHEELS_H

#include "dynamics/solver/joint/context.h"

static void solve_suspension(constraint_context *ctx, const jacobian *up, lanes normal_cosine,
                             lanes impulses[KM_WHEEL_ROWS]) {
    enum { GROUND_DISTANCE, TRAVEL, STIFFNESS, DAMPING };
    lanes suspension[4], moved[9];
    lanes_load_columns(suspension, ctx->constraints, offsetof(km_constraint, ground_distance));
    load_relative(ctx, true, moved);
    lanes mass = lanes_inverse_or_zero(inverse_effective_mass(ctx, up));
    lanes extension =
        lanes_add(suspension[GROUND_DISTANCE], lanes_div(jacobian_dot(up, moved), normal_cosine));

    row_state d = {impulses[KM_WHEEL_SPRING], mass,
                   lanes_sub(lanes_max(extension, lanes_zero()), suspension[TRAVEL]),
                   jacobian_dot(up, ctx->velocities)};
    lanes wanted =
        lanes_max(spring_impulse(ctx, d, suspension[STIFFNESS], suspension[DAMPING]), lanes_zero());
    set_impulse(ctx, up, &impulses[KM_WHEEL_SPRING],
                lanes_and(lanes_less(extension, suspension[TRAVEL]), wanted));

    // A kerb can put the wheel far past its bump stop at once, and must not launch the body.
    d = (row_state){impulses[KM_WHEEL_BUMP_STOP], mass, lanes_mul(extension, normal_cosine),
                    jacobian_dot(up, ctx->velocities)};
    set_impulse(ctx, up, &impulses[KM_WHEEL_BUMP_STOP], limit_impulse(ctx, d, KM_BUMP_STOP_SPEED));
}

static void solve_wheels(constraint_context *ctx) {
    enum { NORMAL_COSINE, GRIP, DRIVE, BRAKE };
    void *wheels[KM_LANES];
    jacobian rows[3];
    lanes impulses[KM_WHEEL_ROWS], tyre[4];
    for (int lane = 0; lane < KM_LANES; lane++)
        wheels[lane] = ((km_constraint *)ctx->constraints[lane])->wheel;
    lanes_load_columns(impulses, wheels, offsetof(km_wheel_record, impulses));
    lanes_load_columns(tyre, ctx->constraints, offsetof(km_constraint, normal_cosine));
    for (size_t i = 0; i < 3; i++) {
        load_jacobian(&rows[i], ctx->constraints,
                      offsetof(km_constraint, rows) + i * sizeof(km_jacobian_row));
        apply_impulse(ctx, &rows[i], i ? impulses[i + 1] : lanes_add(impulses[0], impulses[1]));
    }
    solve_suspension(ctx, &rows[0], tyre[NORMAL_COSINE], impulses);

    // Both rows use one mass, so that a locked wheel's friction opposes its sliding.
    lanes mass = lanes_inverse_or_zero(
        lanes_max(inverse_effective_mass(ctx, &rows[1]), inverse_effective_mass(ctx, &rows[2])));
    const lanes3 belt = lanes_gather(ctx->constraints, offsetof(km_constraint, surface_speeds)).xyz;
    lanes along = lanes_sub_mul(impulses[KM_WHEEL_LONGITUDINAL], mass,
                                lanes_sub(jacobian_dot(&rows[1], ctx->velocities), belt.y));
    lanes across = lanes_sub_mul(impulses[KM_WHEEL_LATERAL], mass,
                                 lanes_sub(jacobian_dot(&rows[2], ctx->velocities), belt.z));
    along = lanes_add(tyre[DRIVE], lanes_clamp_abs(lanes_sub(along, tyre[DRIVE]), tyre[BRAKE]));
    lanes limit =
        lanes_mul(tyre[GRIP], lanes_add(impulses[KM_WHEEL_SPRING], impulses[KM_WHEEL_BUMP_STOP]));
    lanes size = lanes_sqrt(lanes_add_mul(lanes_mul(along, along), across, across));
    lanes scale = lanes_min(lanes_mul(limit, lanes_inverse_or_zero(size)), lanes_splat(1));
    set_impulse(ctx, &rows[1], &impulses[KM_WHEEL_LONGITUDINAL], lanes_mul(along, scale));
    set_impulse(ctx, &rows[2], &impulses[KM_WHEEL_LATERAL], lanes_mul(across, scale));
    lanes_store_columns(impulses, wheels, offsetof(km_wheel_record, impulses));
}

#endif
