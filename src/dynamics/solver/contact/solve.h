// One solver pass over a contact: its normal rows as a block, then rolling, twist and sliding
// friction.
#ifndef KM_DYNAMICS_SOLVER_CONTACT_SOLVE_H
#define KM_DYNAMICS_SOLVER_CONTACT_SOLVE_H

#include "dynamics/solver/contact/rows.h"

// What is the same for every contact in a pass.
typedef struct contact_pass {
    bool biased; // false for the relax pass
    km_softness softness;
    float inverse_substep;
    float max_depenetration_speed; // m/s
    float tolerance;               // spans a second
    float time;                    // seconds from the middle of the step
    float elapsed;                 // seconds from its start
} contact_pass;

// A manifold's normal rows, solved together by projected Gauss-Seidel on their couplings. The
// bodies are not touched until the end, so a further iteration costs little.
typedef struct point_block {
    lanes speed[KM_PATCH_POINTS]; // includes the other points' changes so far, but not its own
    lanes mass[KM_PATCH_POINTS];  // the unclamped impulse is target - mass × speed
    lanes target[KM_PATCH_POINTS];
    lanes impulse[KM_PATCH_POINTS];
    lanes lower[KM_PATCH_POINTS];
} point_block;

// Iterates while some point's speed is still changing: once at rest, and several times in a crash.
// With one iteration the first point takes too much, and a box that lands flat is thrown spinning.
// A lane that has converged is frozen, so its result does not depend on the other lanes.
KM_INLINE void solve_point_block(point_block *s, const contact_rows *c, int count,
                                 lanes tolerance) {
    lanes live = lanes_less(lanes_zero(), lanes_splat(1));
    for (int iteration = 0; iteration < (count > 1 ? KM_MAX_BLOCK_ITERATIONS : 1); iteration++) {
        lanes excess = lanes_zero();
        KM_UNROLL
        for (int i = 0; i < count; i++) {
            lanes wanted =
                lanes_max(lanes_sub_mul(s->target[i], s->mass[i], s->speed[i]), s->lower[i]);

            wanted = iteration > 0 ? lanes_select(live, wanted, s->impulse[i]) : wanted;
            lanes change = lanes_sub(wanted, s->impulse[i]);
            s->impulse[i] = wanted;
            KM_UNROLL
            for (int j = 0; j < count; j++)
                if (j != i)
                    s->speed[j] =
                        lanes_add_mul(s->speed[j], c->coupling[coupling_of(i, j)], change);
            if (i > 0)
                excess = lanes_max(excess, lanes_sub_mul(lanes_abs(change), s->mass[i], tolerance));
        }
        live = lanes_less(lanes_zero(), excess);
        if (lanes_bits(live) == 0)
            break;
    }
}

// Solves the normal rows, and returns the sum of their impulses.
KM_INLINE lanes solve_points(contact_rows *c, body_pair *p, const contact_pass *pass, int count) {
    const km_softness *soft = pass->biased ? &pass->softness : NULL;
    point_block s;
    lanes sliding = linear_speed(p, c->normal);
    KM_UNROLL
    for (int i = 0; i < count; i++) {
        const point_row *point = &c->points[i];
        // A speculative point may close its gap within the substep, and no more.
        lanes bias = lanes_mul(lanes_max(point->separation, lanes_zero()),
                               lanes_splat(pass->inverse_substep));
        lanes kept = point->impulse;
        s.mass[i] = point->mass;
        s.speed[i] = lanes_add(sliding, angular_speed(p, &point->angular));
        s.lower[i] = lanes_zero();
        if (soft) {
            lanes apart = lanes_less(lanes_zero(), point->separation);
            lanes push = lanes_mul(point->separation, lanes_splat(soft->bias_rate));
            lanes scale = lanes_select(apart, lanes_splat(1), lanes_splat(soft->mass_scale));
            bias = lanes_select(apart, bias, push);
            kept = lanes_mul(kept, scale);
            s.mass[i] = lanes_mul(point->mass, scale);
            // The spring may bear any load, but may not open the overlap faster than the limit.
            s.target[i] = lanes_min(lanes_sub_mul(kept, point->mass, bias),
                                    lanes_add_mul(point->impulse, s.mass[i],
                                                  lanes_splat(pass->max_depenetration_speed)));
        } else {
            // When relaxing, a separating point may take back its whole impulse of this step.
            lanes opening = lanes_less(lanes_zero(), s.speed[i]);
            bias = lanes_select(opening, lanes_zero(), bias);
            s.lower[i] = lanes_and(opening, lanes_sub(point->impulse, point->total_impulse));
            // A point that has not yet pushed is left for the next step, with all its speed.
            s.mass[i] = lanes_and(lanes_less(lanes_zero(), point->total_impulse), point->mass);
            s.target[i] = lanes_sub_mul(kept, s.mass[i], bias);
        }
        s.impulse[i] = point->impulse;
    }
    solve_point_block(&s, c, count, lanes_mul(c->span, lanes_splat(pass->tolerance)));

    lanes load = lanes_zero(), total_change = lanes_zero();
    KM_UNROLL
    for (int i = 0; i < count; i++) {
        lanes change = lanes_sub(s.impulse[i], c->points[i].impulse);
        c->points[i].impulse = soft ? s.impulse[i] : lanes_max(s.impulse[i], lanes_zero());
        c->points[i].total_impulse =
            lanes_add(c->points[i].total_impulse, soft ? s.impulse[i] : change);
        apply_angular(p, &c->points[i].angular, change);
        total_change = lanes_add(total_change, change);
        load = lanes_add(load, c->points[i].impulse);
    }
    apply_linear(p, c, lanes3_scale(c->normal, total_change));
    return load;
}

KM_INLINE lanes length_sq_of(const lanes v[2]) {
    return lanes_add_mul(lanes_mul(v[0], v[0]), v[1], v[1]);
}

// One gradient step on a pair of friction rows, clamped to a disc of radius `limit`.
KM_INLINE void solve_disc(const disc_rows *rows, const lanes speeds[2], lanes limit,
                          lanes result[2]) {
    result[0] = lanes_sub_mul(rows->impulse[0], rows->safe_mass, speeds[0]);
    result[1] = lanes_sub_mul(rows->impulse[1], rows->safe_mass, speeds[1]);
    lanes length = lanes_max(lanes_sqrt(length_sq_of(result)), lanes_splat(1e-18f));
    lanes scale = lanes_min(lanes_div(limit, length), lanes_splat(1));
    result[0] = lanes_mul(result[0], scale);
    result[1] = lanes_mul(result[1], scale);
}

// Applies a new impulse to a pair of rows, and replaces `impulse` with the change.
KM_INLINE void set_disc_impulse(disc_rows *rows, body_pair *p, lanes impulse[2]) {
    KM_UNROLL
    for (int i = 0; i < 2; i++) {
        lanes change = lanes_sub(impulse[i], rows->impulse[i]);
        rows->impulse[i] = impulse[i];
        impulse[i] = change;
        apply_angular(p, &rows->angular[i], change);
    }
}

// Coulomb friction. The exact sticking impulse is used where it is within the limit. Scaling that
// one down to the limit would not oppose the motion, and a sliding plank would veer.
KM_INLINE void solve_sliding(contact_rows *c, body_pair *p, lanes limit, float time) {
    lanes speeds[2], impulse[2], stick[2];
    KM_UNROLL
    for (int i = 0; i < 2; i++)
        speeds[i] = lanes_sub_mul(
            lanes_add(lanes_sub(linear_speed(p, c->tangents[i]), c->surface_speeds[i]),
                      angular_speed(p, &c->tangent.angular[i])),
            c->surface_acceleration[i], lanes_splat(time));
    KM_UNROLL
    for (int i = 0; i < 2; i++)
        stick[i] = lanes_sub_mul(lanes_sub_mul(c->tangent.impulse[i], c->stick_mass[i], speeds[0]),
                                 c->stick_mass[i + 1], speeds[1]);
    solve_disc(&c->tangent, speeds, limit, impulse);
    lanes sticks = lanes_less(length_sq_of(stick), lanes_mul(limit, limit));
    impulse[0] = lanes_select(sticks, stick[0], impulse[0]);
    impulse[1] = lanes_select(sticks, stick[1], impulse[1]);
    set_disc_impulse(&c->tangent, p, impulse);
    apply_linear(p, c, along_tangents(c, impulse));
}

KM_INLINE void solve_twist(contact_rows *c, body_pair *p, lanes limit) {
    // A single point has no twist friction.
    if (lanes_bits(lanes_less(lanes_zero(), lanes_add(limit, lanes_abs(c->twist_impulse)))) == 0)
        return;
    lanes impulse = lanes_sub_mul(c->twist_impulse, c->twist_mass, angular_speed(p, &c->twist));
    impulse = lanes_clamp_abs(impulse, limit);
    apply_angular(p, &c->twist, lanes_sub(impulse, c->twist_impulse));
    c->twist_impulse = impulse;
}

KM_INLINE void solve_rolling(contact_rows *c, body_pair *p, lanes limit) {
    lanes speeds[2] = {angular_speed(p, &c->rolling.angular[0]),
                       angular_speed(p, &c->rolling.angular[1])},
          impulse[2];
    solve_disc(&c->rolling, speeds, limit, impulse);
    set_disc_impulse(&c->rolling, p, impulse);
}

// Updates the separations from the bodies' displacements, through the same rows as the speeds.
KM_INLINE void update_separations(contact_rows *c, const body_pair *velocities, float elapsed,
                                  int count) {
    body_pair displacement = load_pair(c, offsetof(km_solver_body, displacement));
    if (c->a_is_fixed && !c->a_is_static) {
        displacement.linear[0] = lanes3_scale(velocities->linear[0], lanes_splat(elapsed));
        displacement.angular[0] = lanes3_scale(velocities->angular[0], lanes_splat(elapsed));
    }
    lanes shift = linear_speed(&displacement, c->normal);
    KM_UNROLL
    for (int i = 0; i < count; i++) {
        point_row *point = &c->points[i];
        point->separation =
            lanes_add(point->start_separation,
                      lanes_add(shift, angular_speed(&displacement, &point->angular)));
    }
}

KM_INLINE void solve_contact(contact_rows *c, const contact_pass *pass, int count) {
    body_pair p = load_pair(c, VELOCITY);
    update_separations(c, &p, pass->elapsed, count);
    lanes load = solve_points(c, &p, pass, count), twist_limit = lanes_zero();
    if (c->bounces) {
        load = lanes_add(load, c->impact_impulse);
        c->total_impact_impulse = lanes_add(c->total_impact_impulse, c->impact_impulse);
        c->impact_impulse = lanes_zero();
    }
    KM_UNROLL
    for (int i = 0; i < count; i++)
        twist_limit =
            lanes_add_mul(twist_limit, c->points[i].friction_radius, c->points[i].impulse);
    twist_limit = lanes_mul(twist_limit, c->friction);
    if (c->rolls) {
        lanes limit = lanes_mul(c->rolling_arm, load);
        solve_rolling(c, &p, limit);
        twist_limit = lanes_add(twist_limit, limit);
    }
    solve_twist(c, &p, twist_limit);
    solve_sliding(c, &p, lanes_mul(c->friction, load), pass->time);
    store_pair(c, VELOCITY, &p);
}

#endif
