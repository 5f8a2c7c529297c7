// Sequential impulses on the points of one impact, with Newton's restitution and Coulomb's
// friction.
#include "dynamics/step/impulse.h"

#include "base/hot.h"

typedef struct point_row {
    float target; // the least separating speed
    float impulse;
    vec3 friction_impulse;
} point_row;

static vec3 arm_of(const km_impulse_problem *p, const km_impulse_point *point, int side) {
    return side == 0 ? v3_add(point->arm, p->offset) : point->arm;
}

// B's velocity at a point, relative to A's.
static vec3 velocity_at(const km_impulse_problem *p, const km_impulse_point *point) {
    vec3 at[2];
    for (int side = 0; side < 2; side++)
        at[side] = v3_add(p->velocities[side].linear,
                          v3_cross(p->velocities[side].angular, arm_of(p, point, side)));
    return v3_sub(at[1], at[0]);
}

static float effective_mass(const km_impulse_problem *p, const km_impulse_point *point,
                            vec3 direction) {
    float inverse = 0;
    for (int side = 0; side < 2; side++) {
        const km_inverse_mass *m = &p->inverse_masses[side];
        vec3 torque = v3_cross(arm_of(p, point, side), direction);
        inverse += v3_dot(v3_mul(m->linear, direction), direction) +
                   v3_length_sq(mat3_apply_transpose(&m->angular, torque));
    }
    return inverse > FLT_MIN ? 1 / inverse : 0;
}

static void apply_impulse(km_impulse_problem *p, const km_impulse_point *point, vec3 on_b) {
    for (int side = 0; side < 2; side++) {
        const km_inverse_mass *m = &p->inverse_masses[side];
        km_velocity *v = &p->velocities[side];
        vec3 impulse = side == 0 ? v3_neg(on_b) : on_b;
        vec3 torque = mat3_apply_transpose(&m->angular, v3_cross(arm_of(p, point, side), impulse));
        v->linear = v3_add(v->linear, v3_mul(m->linear, impulse));
        v->angular = v3_add(v->angular, mat3_apply(&m->angular, torque));
    }
}

static void solve_normal(km_impulse_problem *p, const km_impulse_point *point, point_row *row) {
    float error = row->target - v3_dot(velocity_at(p, point), point->normal);
    float impulse = maxf(row->impulse + effective_mass(p, point, point->normal) * error, 0);
    apply_impulse(p, point, v3_scale(point->normal, impulse - row->impulse));
    row->impulse = impulse;
}

static void solve_friction(km_impulse_problem *p, const km_impulse_point *point, point_row *row,
                           float friction) {
    vec3 velocity = v3_sub(velocity_at(p, point), p->surface_velocity);
    vec3 slip = v3_add_scaled(velocity, point->normal, -v3_dot(velocity, point->normal));
    float mass = effective_mass(p, point, v3_normalize_or(slip, VEC3_ZERO));
    vec3 impulse =
        v3_limit(v3_add_scaled(row->friction_impulse, slip, -mass), friction * row->impulse);
    apply_impulse(p, point, v3_sub(impulse, row->friction_impulse));
    row->friction_impulse = impulse;
}

static void solve_rows(km_impulse_problem *p, point_row *rows, float friction) {
    for (int iteration = 0; iteration < KM_CCD_IMPULSE_ITERATIONS; iteration++) {
        for (uint32_t i = 0; i < p->count && friction > 0; i++)
            if (rows[i].impulse > 0 || v3_length_sq(rows[i].friction_impulse) > 0)
                solve_friction(p, &p->points[i], &rows[i], friction);
        for (uint32_t i = 0; i < p->count; i++)
            solve_normal(p, &p->points[i], &rows[i]);
    }
}

km_impulse_result km_solve_impact(km_impulse_problem *p, float seconds, float friction,
                                  float restitution) {
    KM_ASSERT(p->count > 0 && seconds > 0);
    point_row rows[KM_MAX_IMPULSE_POINTS];
    float closing[KM_MAX_IMPULSE_POINTS];
    for (uint32_t i = 0; i < p->count; i++) {
        const km_impulse_point *point = &p->points[i];
        closing[i] = -v3_dot(velocity_at(p, point), point->normal);
        float bounce = closing[i] > KM_RESTITUTION_THRESHOLD ? restitution * closing[i] : 0;
        rows[i] =
            (point_row){.target = point->separation > 0 ? -point->separation / seconds : bounce};
    }
    solve_rows(p, rows, friction);

    uint32_t strongest = 0;
    float total = 0;
    for (uint32_t i = 0; i < p->count; i++) {
        strongest = rows[i].impulse > rows[strongest].impulse ? i : strongest;
        total += rows[i].impulse;
    }
    return (km_impulse_result){p->points[strongest], closing[strongest], total};
}

void km_solve_overlap(km_impulse_problem *p, float seconds, float depth) {
    point_row rows[KM_MAX_IMPULSE_POINTS];
    for (uint32_t i = 0; i < p->count; i++)
        rows[i] = (point_row){.target = minf(-p->points[i].separation, depth) / seconds};
    solve_rows(p, rows, 0);
}
