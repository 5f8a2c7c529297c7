// The Jacobian rows of a manifold in each lane, which stay fixed through a step. A target that is
// four lanes wide makes two of these from each batch.
#ifndef KM_DYNAMICS_SOLVER_CONTACT_ROWS_H
#define KM_DYNAMICS_SOLVER_CONTACT_ROWS_H

#include "base/simd/lanes.h"
#include "dynamics/solver/solver.h"

// The angular part of a Jacobian row, for A's and B's scaled angular velocities.
typedef struct angular_jacobian {
    lanes3 a, b;
} angular_jacobian;

typedef struct point_row {
    angular_jacobian angular;
    lanes mass;
    lanes separation, start_separation;
    lanes impulse, total_impulse;
    lanes friction_radius; // its distance from the friction centre
} point_row;

// Two rows whose joint impulse is limited to a disc: sliding or rolling friction.
typedef struct disc_rows {
    angular_jacobian angular[2];
    lanes impulse[2];
    lanes safe_mass; // a bound on the least effective mass in any direction
} disc_rows;

typedef struct contact_rows {
    void *bodies[2][KM_LANES];
    bool a_is_static; // in every lane, so A's velocity is zero and is not fetched
    bool a_is_fixed;  // in every lane, so A is not written: other threads may be reading it
    bool rolls;       // some lane has rolling resistance
    bool bounces;     // some lane has restitution
    lanes3 normal, tangents[2];
    lanes3 inverse_mass[2];

    lanes friction;
    disc_rows tangent;
    lanes stick_mass[3];           // the tangent rows' 2 × 2 effective mass: 00, 01 and 11
    lanes surface_acceleration[2]; // of a rotating kinematic A, along the tangents
    lanes surface_speeds[2];       // of a belt, likewise
    angular_jacobian twist;
    lanes twist_mass, twist_impulse;

    // A unit impulse at point i adds coupling[coupling_of(i, j)] to the speed of point j.
    point_row points[KM_PATCH_POINTS];
    lanes coupling[6];
    lanes span; // metres across the points

    lanes closing_speeds[KM_PATCH_POINTS];

    lanes preload; // see km_manifold
    lanes rolling_arm;
    disc_rows rolling;

    lanes restitution, bounce_threshold;
    lanes normal_pull; // the speed along the normal that gravity and forces add in a substep
    lanes impact_impulse,
        total_impact_impulse; // of bounces: in this substep, and in the earlier ones
    lanes impact_speed;       // the fastest of them
} contact_rows;

// One km_body_vector of each of the two bodies, in each lane.
typedef struct body_pair {
    lanes3 linear[2], angular[2];
    lanes dynamic[2];
} body_pair;

KM_INLINE int coupling_of(int i, int j) {
    return i < j ? j * (j - 1) / 2 + i : i * (i - 1) / 2 + j;
}

// Gathers the km_body_vector at offset `row` in both bodies' km_solver_body.
KM_INLINE body_pair load_pair(const contact_rows *c, size_t row) {
    body_pair p;
    KM_UNROLL
    for (int side = 0; side < 2; side++) {
        if (side == 0 && c->a_is_static) {
            p.linear[0] = p.angular[0] = lanes3_zero();
            p.dynamic[0] = lanes_zero();
            continue;
        }
        lanes4 linear = lanes_gather(c->bodies[side], row + offsetof(km_body_vector, linear));
        p.linear[side] = linear.xyz;
        p.dynamic[side] = linear.w;
        p.angular[side] =
            lanes_gather(c->bodies[side], row + offsetof(km_body_vector, angular)).xyz;
    }
    return p;
}

KM_INLINE void store_pair(const contact_rows *c, size_t row, const body_pair *p) {
    KM_UNROLL
    for (int side = 0; side < 2; side++) {
        if (side == 0 && c->a_is_fixed)
            continue;
        lanes_scatter(c->bodies[side], row + offsetof(km_body_vector, linear), p->linear[side],
                      p->dynamic[side]);
        lanes_scatter(c->bodies[side], row + offsetof(km_body_vector, angular), p->angular[side],
                      lanes_zero());
    }
}

#define VELOCITY offsetof(km_solver_body, velocity)

// B's speed relative to A along a row: its linear part, and its angular part.

KM_INLINE lanes linear_speed(const body_pair *p, lanes3 direction) {
    return lanes3_dot(lanes3_sub(p->linear[1], p->linear[0]), direction);
}

KM_INLINE lanes angular_speed(const body_pair *p, const angular_jacobian *row) {
    return lanes_sub(lanes3_dot(row->b, p->angular[1]), lanes3_dot(row->a, p->angular[0]));
}

// An impulse acts on B, and its opposite on A.

KM_INLINE void apply_linear(body_pair *p, const contact_rows *c, lanes3 impulse) {
    p->linear[0] = lanes3_sub(p->linear[0], lanes3_mul(c->inverse_mass[0], impulse));
    p->linear[1] = lanes3_add(p->linear[1], lanes3_mul(c->inverse_mass[1], impulse));
}

KM_INLINE void apply_angular(body_pair *p, const angular_jacobian *row, lanes impulse) {
    p->angular[0] = lanes3_sub_scaled(p->angular[0], row->a, lanes_mul(impulse, p->dynamic[0]));
    p->angular[1] = lanes3_add_scaled(p->angular[1], row->b, impulse);
}

KM_INLINE lanes3 along_tangents(const contact_rows *c, const lanes amounts[2]) {
    return lanes3_add_scaled(lanes3_scale(c->tangents[0], amounts[0]), c->tangents[1], amounts[1]);
}

#endif
