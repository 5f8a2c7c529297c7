// Builds contact rows from manifolds and warm-starts them, and stores their impulses afterwards.
#ifndef KM_DYNAMICS_SOLVER_CONTACT_PREPARE_H
#define KM_DYNAMICS_SOLVER_CONTACT_PREPARE_H

#include "dynamics/solver/contact/restitution.h"

typedef struct pair_inverse_mass {
    lanes3 angular[2][3];
    lanes3 linear; // both bodies' inverse masses together
    lanes a_is_dynamic;
    lanes impulse_scale; // from a manifold's cached impulses to those of a substep
    lanes3 offset[2];    // added to a manifold's point, gives each body's lever arm
    bool has_spinners;
    lanes3 swing[2]; // a spinner's rotation by mid-step, less its twist; zero for other bodies
} pair_inverse_mass;

KM_INLINE void load_inverse_masses(pair_inverse_mass *r, contact_rows *c) {
    for (int side = 0; side < 2; side++) {
        lanes4 columns[3];
        for (size_t i = 0; i < 3; i++) {
            columns[i] = lanes_gather(c->bodies[side],
                                      offsetof(km_solver_body, inverse_mass) + i * sizeof(quad));
            r->angular[side][i] = columns[i].xyz;
        }
        c->inverse_mass[side] = (lanes3){columns[0].w, columns[1].w, columns[2].w};
    }
    r->linear = lanes3_add(c->inverse_mass[0], c->inverse_mass[1]);
}

// A spinner's rows are built for its pose at mid-step. From the start they would lag its
// precession, and a top would lean further with every turn.
KM_INLINE void load_swings(pair_inverse_mass *r, const contact_rows *c,
                           const km_solver_region *region) {
    r->has_spinners = region->plan.spinners.count > 0;
    for (int side = 0; side < 2 && r->has_spinners; side++) {
        void *schedules[KM_LANES];
        for (int lane = 0; lane < KM_LANES; lane++)
            schedules[lane] = region_schedule(region, c->bodies[side][lane]);
        r->swing[side] = lanes_gather(schedules, offsetof(km_body_schedule, swing)).xyz;
    }
}

KM_INLINE lanes3 scale_torque(const lanes3 columns[3], lanes3 torque) {
    return (lanes3){lanes3_dot(columns[0], torque), lanes3_dot(columns[1], torque),
                    lanes3_dot(columns[2], torque)};
}

// A direction in the world, as a body's rows see it.
KM_INLINE lanes3 unswing(const pair_inverse_mass *r, int side, lanes3 direction) {
    return r->has_spinners ? lanes3_sub(direction, lanes3_cross(r->swing[side], direction))
                           : direction;
}

KM_INLINE angular_jacobian jacobian_of_torque(const pair_inverse_mass *r, lanes3 axis) {
    return (angular_jacobian){scale_torque(r->angular[0], unswing(r, 0, axis)),
                              scale_torque(r->angular[1], unswing(r, 1, axis))};
}

// `at` is relative to B's centre.
KM_INLINE angular_jacobian jacobian_of_force(const pair_inverse_mass *r, lanes3 at,
                                             lanes3 direction) {
    return (angular_jacobian){scale_torque(r->angular[0], lanes3_cross(lanes3_add(at, r->offset[0]),
                                                                       unswing(r, 0, direction))),
                              scale_torque(r->angular[1], lanes3_cross(lanes3_add(at, r->offset[1]),
                                                                       unswing(r, 1, direction)))};
}

// The speed that a unit impulse on one row adds to another row: its linear and its angular part.

KM_INLINE lanes linear_coupling(const pair_inverse_mass *r, lanes3 first, lanes3 second) {
    return lanes3_dot(lanes3_mul(r->linear, first), second);
}

KM_INLINE lanes angular_coupling(const pair_inverse_mass *r, const angular_jacobian *first,
                                 const angular_jacobian *second) {
    return lanes_add_mul(lanes3_dot(first->b, second->b), lanes3_dot(first->a, second->a),
                         r->a_is_dynamic);
}

// v3_basis, across lanes.
KM_INLINE void find_tangents(contact_rows *c) {
    lanes3 n = c->normal;
    lanes one = lanes_splat(1),
          sign = lanes_select(lanes_less(n.z, lanes_zero()), lanes_splat(-1), one);
    lanes a = lanes_div(lanes_splat(-1), lanes_add(sign, n.z));
    lanes b = lanes_mul(lanes_mul(n.x, n.y), a), signed_x = lanes_mul(sign, n.x);
    c->tangents[0] = (lanes3){lanes_add_mul(one, lanes_mul(signed_x, n.x), a), lanes_mul(sign, b),
                              lanes_neg(signed_x)};
    c->tangents[1] = (lanes3){b, lanes_add_mul(sign, lanes_mul(n.y, n.y), a), lanes_neg(n.y)};
}

// Loads the points' positions, and returns the greatest distance from the first to another in use.
KM_INLINE lanes load_points(lanes3 positions[], void *const manifolds[], const lanes separations[],
                            int count) {
    lanes span_sq = lanes_splat(squaref(KM_MIN_SIZE));
    for (int i = 0; i < count; i++) {
        positions[i] = lanes_gather(manifolds, offsetof(km_manifold, points) +
                                                   (size_t)i * sizeof(km_contact_point))
                           .xyz;
        const lanes3 chord = lanes3_sub(positions[i], positions[0]);
        const lanes used = lanes_less(separations[i], lanes_splat(KM_FAR_APART / 2));
        span_sq = i > 0 ? lanes_max(span_sq, lanes_and(used, lanes3_dot(chord, chord))) : span_sq;
    }
    return lanes_sqrt(span_sq);
}

// Builds the normal rows. Returns the friction centre: the points' mean, weighted towards those
// that touch.
KM_INLINE lanes3 prepare_points(contact_rows *c, const pair_inverse_mass *r,
                                void *const manifolds[], const body_pair *velocities, int count) {
    lanes impulses[4], separations[4];
    lanes_load_columns(impulses, manifolds, offsetof(km_manifold, impulses));
    lanes_load_columns(separations, manifolds, offsetof(km_manifold, separations));
    lanes sliding = linear_coupling(r, c->normal, c->normal),
          speed = linear_speed(velocities, c->normal);
    lanes nearest = lanes_min(lanes_min(separations[0], separations[1]),
                              lanes_min(separations[2], separations[3]));
    nearest = lanes_max(nearest, lanes_zero());
    c->preload = lanes_gather(manifolds, offsetof(km_manifold, result)).xyz.z;

    lanes3 positions[KM_PATCH_POINTS], center = lanes3_zero();
    c->span = load_points(positions, manifolds, separations, count);
    const lanes fade = lanes_div(lanes_splat(1 / KM_FRICTION_TILT), c->span);
    lanes total_weight = lanes_zero();
    for (int i = 0; i < count; i++) {
        point_row *point = &c->points[i];
        point->angular = jacobian_of_force(r, positions[i], c->normal);
        point->mass = lanes_inverse_or_zero(
            lanes_add(sliding, angular_coupling(r, &point->angular, &point->angular)));
        point->separation = point->start_separation = lanes_sub(separations[i], c->preload);
        point->impulse = lanes_mul(impulses[i], r->impulse_scale);
        point->total_impulse = lanes_zero();
        c->closing_speeds[i] =
            lanes_neg(lanes_add(speed, angular_speed(velocities, &point->angular)));
        for (int j = 0; j < i; j++)
            c->coupling[coupling_of(i, j)] =
                lanes_add(sliding, angular_coupling(r, &point->angular, &c->points[j].angular));

        lanes lift = lanes_max(lanes_sub(separations[i], nearest), lanes_zero());
        lanes weight = lanes_max(lanes_sub_mul(lanes_splat(1), lift, fade), lanes_zero());
        center = lanes3_add_scaled(center, positions[i], weight);
        total_weight = lanes_add(total_weight, weight);
    }
    center = lanes3_scale(center, lanes_inverse_or_zero(total_weight));
    for (int i = 0; i < count; i++) {
        lanes3 spoke = lanes3_sub(positions[i], center);
        c->points[i].friction_radius = lanes_sqrt(lanes3_dot(spoke, spoke));
    }
    return center;
}

// Sets a pair of rows' mass and warm start. `inverse_masses` is their symmetric matrix: 00, 01, 11.
KM_INLINE void finish_disc(disc_rows *rows, const contact_rows *c, const lanes inverse_masses[3],
                           lanes3 impulse) {
    rows->safe_mass = lanes_inverse_or_zero(
        lanes_add(lanes_max(inverse_masses[0], inverse_masses[2]), lanes_abs(inverse_masses[1])));
    for (int i = 0; i < 2; i++)
        rows->impulse[i] = lanes3_dot(impulse, c->tangents[i]);
}

KM_INLINE void prepare_friction(contact_rows *c, const pair_inverse_mass *r,
                                void *const manifolds[], lanes3 center) {
    angular_jacobian *rows = c->tangent.angular;
    for (int i = 0; i < 2; i++)
        rows[i] = jacobian_of_force(r, center, c->tangents[i]);
    lanes inverse_masses[3];
    for (int i = 0; i < 3; i++)
        inverse_masses[i] =
            lanes_add(linear_coupling(r, c->tangents[i / 2], c->tangents[(i + 1) / 2]),
                      angular_coupling(r, &rows[i / 2], &rows[(i + 1) / 2]));
    lanes4 last = lanes_gather(manifolds, offsetof(km_manifold, friction_impulse));
    finish_disc(&c->tangent, c, inverse_masses, lanes3_scale(last.xyz, r->impulse_scale));

    // The matrix is scaled to about 1 and regularised, since locked axes would make it singular.
    lanes scale = c->tangent.safe_mass, lower = lanes_splat(1e-4f);
    lanes k00 = lanes_add_mul(lower, inverse_masses[0], scale),
          k11 = lanes_add_mul(lower, inverse_masses[2], scale);
    lanes k01 = lanes_mul(inverse_masses[1], scale);
    scale = lanes_mul(scale, lanes_inverse_or_zero(lanes_sub_mul(lanes_mul(k00, k11), k01, k01)));
    c->stick_mass[0] = lanes_mul(k11, scale);
    c->stick_mass[1] = lanes_neg(lanes_mul(k01, scale));
    c->stick_mass[2] = lanes_mul(k00, scale);

    c->twist = jacobian_of_torque(r, c->normal);
    c->twist_mass = lanes_inverse_or_zero(angular_coupling(r, &c->twist, &c->twist));
    c->twist_impulse = lanes_mul(last.w, r->impulse_scale);
}

static void prepare_rolling(contact_rows *c, const pair_inverse_mass *r, void *const manifolds[]) {
    angular_jacobian *rows = c->rolling.angular;
    for (int i = 0; i < 2; i++)
        rows[i] = jacobian_of_torque(r, c->tangents[i]);
    lanes inverse_masses[3];
    for (int i = 0; i < 3; i++)
        inverse_masses[i] = angular_coupling(r, &rows[i / 2], &rows[(i + 1) / 2]);
    lanes4 last = lanes_gather(manifolds, offsetof(km_manifold, rolling_impulse));
    finish_disc(&c->rolling, c, inverse_masses, lanes3_scale(last.xyz, r->impulse_scale));
    c->rolling_arm = last.w;
}

// Adds the last step's impulses to each body's warm-start velocity.
KM_INLINE void warm_start(const contact_rows *c, lanes a_is_dynamic, int count) {
    body_pair p = load_pair(c, offsetof(km_solver_body, warm_start));
    p.dynamic[0] = a_is_dynamic;
    lanes load = lanes_zero();
    for (int i = 0; i < count; i++) {
        load = lanes_add(load, c->points[i].impulse);
        apply_angular(&p, &c->points[i].angular, c->points[i].impulse);
    }
    apply_linear(&p, c, lanes3_add_scaled(along_tangents(c, c->tangent.impulse), c->normal, load));
    apply_angular(&p, &c->twist, c->twist_impulse);
    for (int i = 0; i < 2; i++) {
        apply_angular(&p, &c->tangent.angular[i], c->tangent.impulse[i]);
        if (c->rolls)
            apply_angular(&p, &c->rolling.angular[i], c->rolling.impulse[i]);
    }
    p.dynamic[0] = lanes_zero();
    store_pair(c, offsetof(km_solver_body, warm_start), &p);
}

static void prepare_contact(contact_rows *c, const km_solver_region *region,
                            const km_contact_batch *batch, int first_lane) {
    void *const *manifolds = batch->manifolds + first_lane;
    for (int side = 0; side < 2; side++)
        memcpy((void *)c->bodies[side], (const void *)(batch->bodies[side] + first_lane),
               sizeof(c->bodies[side]));
    c->a_is_static = batch->a_is_static;
    c->a_is_fixed = batch->a_is_fixed;
    c->rolls = lanes_bits(lanes_less(
        lanes_zero(), lanes_gather(manifolds, offsetof(km_manifold, rolling_impulse)).w));
    lanes4 head = lanes_gather(manifolds, offsetof(km_manifold, normal));
    c->normal = head.xyz;
    c->friction = head.w;
    find_tangents(c);

    body_pair velocities = load_pair(c, VELOCITY);
    pair_inverse_mass r;
    load_inverse_masses(&r, c);
    load_swings(&r, c, region);
    r.a_is_dynamic = velocities.dynamic[0];
    r.impulse_scale = lanes_splat(region_substep_scale(region));
    // A kinematic body's velocity is taken where its load will be at mid-step, with the centripetal
    // acceleration from there. Otherwise a turntable would carry its load off along the tangent.
    lanes3 relative_velocity = lanes3_scale(lanes3_sub(velocities.linear[1], velocities.linear[0]),
                                            lanes_sub(lanes_splat(1), r.a_is_dynamic));
    r.offset[1] = lanes_gather(manifolds, offsetof(km_manifold, anchor_drift)).xyz;
    r.offset[0] = lanes3_add_scaled(lanes_gather(manifolds, offsetof(km_manifold, offset)).xyz,
                                    relative_velocity, lanes_splat(region->time_step / 2));
    for (int i = 0; i < 2; i++)
        c->surface_acceleration[i] =
            lanes3_dot(lanes3_cross(velocities.angular[0], relative_velocity), c->tangents[i]);
    const lanes3 belt = lanes_gather(manifolds, offsetof(km_manifold, surface_speeds)).xyz;
    c->surface_speeds[0] = belt.x;
    c->surface_speeds[1] = belt.y;

    int count = (int)batch->point_count;
    prepare_friction(c, &r, manifolds, prepare_points(c, &r, manifolds, &velocities, count));
    if (c->rolls)
        prepare_rolling(c, &r, manifolds);
    prepare_restitution(c, manifolds, region->substep);
    warm_start(c, r.a_is_dynamic, count);
}

// The speed that the load on a contact would give its points in one substep, which is what its
// compression is in proportion to.
KM_INLINE lanes load_speed(const contact_rows *c, uint32_t count) {
    lanes load = lanes_zero(), mass = lanes_zero();
    for (uint32_t i = 0; i < count; i++) {
        const point_row *point = &c->points[i];
        load = lanes_add(load, point->impulse);
        mass = lanes_add(mass, lanes_and(lanes_less(lanes_zero(), point->impulse), point->mass));
    }
    return lanes_mul(load, lanes_inverse_or_zero(mass));
}

// Whether three points or more bear a load, so that the pair cannot rock on them.
KM_INLINE lanes is_seated(const contact_rows *c, uint32_t count) {
    lanes bearing = lanes_zero();
    for (uint32_t i = 0; i < count; i++)
        bearing = lanes_add(
            bearing, lanes_and(lanes_less(lanes_zero(), c->points[i].impulse), lanes_splat(1)));
    return lanes_less(lanes_splat(2), bearing);
}

// The preload is an augmented Lagrangian's multiplier: it slowly takes over most of a steady load
// from the spring. Its lag would feed any oscillation, so it ignores small changes of load, and
// grows only under a pair that is seated.
KM_INLINE lanes next_preload(const contact_rows *c, lanes compression, lanes seated,
                             float time_step) {
    const lanes most = lanes_min(lanes_mul(c->span, lanes_splat(KM_MAX_PRELOAD_FRACTION)),
                                 lanes_splat(KM_MAX_PRELOAD));
    const lanes wanted = lanes_min(lanes_mul(compression, lanes_splat(KM_PRELOAD_FRACTION)), most);
    const lanes excess = lanes_sub(c->preload, wanted);
    const lanes beyond = lanes_sub(
        excess, lanes_clamp_abs(excess, lanes_mul(wanted, lanes_splat(KM_PRELOAD_DEAD_BAND))));
    return lanes_sub_mul(c->preload, lanes_select(seated, beyond, lanes_max(beyond, lanes_zero())),
                         lanes_splat(minf(time_step / KM_PRELOAD_TIME, 1.0f / 15)));
}

// The fraction of a contact's load that it bore in the last step too. The rest is a blow, which is
// over before more substeps could help.
KM_INLINE lanes steady_fraction(void *const manifolds[], const lanes impulses[KM_PATCH_POINTS]) {
    lanes last[KM_PATCH_POINTS];
    lanes_load_columns(last, manifolds, offsetof(km_manifold, impulses));
    const lanes before = lanes_add(lanes_add(last[0], last[1]), lanes_add(last[2], last[3]));
    const lanes now =
        lanes_add(lanes_add(impulses[0], impulses[1]), lanes_add(impulses[2], impulses[3]));
    return lanes_mul(lanes_min(before, now), lanes_inverse_or_zero(now));
}

// Raises the `compression` and `depth` of each dynamic body's schedule to this contact's, and notes
// a restitution that adds energy.
KM_INLINE void record_compression(const contact_rows *c, km_solver_region *region,
                                  lanes compression, lanes depth) {
    float compressions[KM_LANES], depths[KM_LANES];
    const unsigned lively = lanes_bits(lanes_less(lanes_splat(1), c->restitution));
    lanes_store(compressions, compression);
    lanes_store(depths, depth);
    for (int side = c->a_is_fixed; side < 2; side++)
        for (int lane = 0; lane < KM_LANES; lane++) {
            km_body_schedule *schedule = region_schedule(region, c->bodies[side][lane]);
            schedule->compression = maxf(compressions[lane], schedule->compression);
            schedule->depth = maxf(depths[lane], schedule->depth);
            schedule->driven |= lively >> lane & 1;
        }
}

// The factor from a last substep's impulses to the next step's warm start, which is for the usual
// substep. A load grows with the substep's length, but a blow does not: as a force, it would throw
// the bodies apart. So the impulses grow only as far as the whole step's bear them out.
KM_INLINE lanes carried_scale(const contact_rows *c, const km_solver_region *region,
                              uint32_t count) {
    if (region->substep_count == KM_SUBSTEPS)
        return lanes_splat(1);
    lanes last = lanes_zero(), total = lanes_zero();
    for (uint32_t i = 0; i < count; i++) {
        last = lanes_add(last, c->points[i].impulse);
        total = lanes_add(total, c->points[i].total_impulse);
    }
    const lanes borne = lanes_mul(lanes_mul(total, lanes_splat(KM_MAX_LOAD_RISE / KM_SUBSTEPS)),
                                  lanes_inverse_or_zero(last));
    return lanes_min(lanes_max(borne, lanes_splat(1)),
                     lanes_splat((float)region->substep_count / KM_SUBSTEPS));
}

static void store_impulses(const contact_rows *c, km_solver_region *region,
                           const km_contact_batch *batch, int first_lane) {
    void *const *manifolds = batch->manifolds + first_lane;
    lanes zero = lanes_zero(), impulses[4] = {zero, zero, zero, zero};
    const lanes scale = carried_scale(c, region, batch->point_count);
    lanes outcome[4] = {c->impact_speed, c->total_impact_impulse, zero, zero}, separation = zero;
    for (int i = 0; i < (int)batch->point_count; i++) {
        const point_row *point = &c->points[i];
        impulses[i] = lanes_mul(point->impulse, scale);

        separation = lanes_min(separation, point->separation);
        outcome[0] = lanes_max(
            outcome[0], lanes_and(lanes_less(zero, point->total_impulse), c->closing_speeds[i]));
        outcome[1] = lanes_add(outcome[1], point->total_impulse);
    }
    const km_softness *soft = &region->contact_softness;
    const lanes speed = load_speed(c, batch->point_count);
    outcome[2] =
        next_preload(c, lanes_mul(speed, lanes_splat(soft->impulse_scale / soft->bias_rate)),
                     is_seated(c, batch->point_count), region->time_step);
    record_compression(
        c, region,
        lanes_mul(lanes_mul(lanes_mul(speed, scale), steady_fraction(manifolds, impulses)),
                  lanes_splat(region->time_step / (KM_SUBSTEPS * KM_CONTACT_STIFFNESS))),
        lanes_neg(lanes_add(separation, c->preload)));
    lanes_store_columns(impulses, manifolds, offsetof(km_manifold, impulses));
    lanes_store_columns(outcome, manifolds, offsetof(km_manifold, result));
    lanes_scatter(manifolds, offsetof(km_manifold, friction_impulse),
                  lanes3_scale(along_tangents(c, c->tangent.impulse), scale),
                  lanes_mul(c->twist_impulse, scale));
    if (c->rolls)
        lanes_scatter(manifolds, offsetof(km_manifold, rolling_impulse),
                      lanes3_scale(along_tangents(c, c->rolling.impulse), scale), c->rolling_arm);
}

#endif
