// Jointed bodies in the direct solve, and the geometric stiffness against their turning.
//
// A force that a joint holds turns with its bodies, and so acts as a spring across the joint:
// tension is what straightens a chain. Fixed rows integrate that spring explicitly, which fails
// once it is stiffer than I / h². Tournier and others (2015) add h² K to the inertia. As Andrews,
// Teichmann and Kry (2017) do, only its diagonal is added here, and only as much as stability
// needs.
//
// The added inertia starts each substep a little slower than the body. With no speed it would damp
// a slow swing as much as a fast zigzag, and with all of it neither.
#ifndef KM_DYNAMICS_SOLVER_JOINT_BODIES_H
#define KM_DYNAMICS_SOLVER_JOINT_BODIES_H

#include "base/simd/lanes_rotation.h"
#include "dynamics/solver/joint/layout.h"

KM_INLINE lanes3 lanes3_of(const lanes numbers[3]) {
    return (lanes3){numbers[0], numbers[1], numbers[2]};
}

// Gathers a km_body_vector as six numbers, and returns its `tension`.
KM_INLINE lanes gather_six(lanes six[6], void *const bodies[], size_t vector) {
    lanes columns[8];
    lanes_load_columns(columns, bodies, vector);
    lanes_load_columns(columns + 4, bodies, vector + sizeof(quad));
    KM_UNROLL
    for (int k = 0; k < 6; k++)
        six[k] = columns[k + k / 3];
    return columns[7];
}

KM_INLINE void scatter_six(const lanes six[6], lanes tension, void *const bodies[], size_t vector) {
    const float dynamic = vector == offsetof(km_solver_body, velocity) ? 1 : 0;
    lanes_scatter(bodies, vector, lanes3_of(six), lanes_splat(dynamic));
    lanes_scatter(bodies, vector + sizeof(quad), lanes3_of(six + 3), tension);
}

// Sets a side to a free body at the start of the step. `from` points at inverse masses.
static void begin_side(side_lanes *side, void *const from[], size_t offset) {
    for (size_t k = 0; k < 3; k++) {
        const lanes4 column = lanes_gather(from, offset + k * sizeof(quad));
        side->axes[k] = column.xyz;
        side->diagonal[k] = column.w;
        side->diagonal[k + 3] = lanes_splat(1);
    }
    side->shift = lanes3_zero();
    side->turn = (lanes4){lanes3_zero(), lanes_splat(1)};
}

// `sources` must be set, and `targets` and `turns`.
static void begin_body(body_lanes *body, float substep) {
    begin_side(&body->side, body->sources, offsetof(km_solver_body, inverse_mass));
    gather_six(body->velocity, body->sources, offsetof(km_solver_body, velocity));
    body->dynamic = lanes_gather(body->sources, offsetof(km_solver_body, velocity)).w;
    for (int k = 0; k < 3; k++) {
        body->tension_scale[k] = lanes_mul(
            lanes3_dot(body->side.axes[k], body->side.axes[k]),
            lanes_mul(body->dynamic, lanes_splat(KM_GEOMETRIC_STIFFNESS_MARGIN * substep)));
        body->side.diagonal[k + 3] = body->dynamic;
        body->spin_change[k] = lanes_zero();
    }
    memset(&body->load, 0, sizeof(body->load));
    lanes_scatter(body->turns, 0, body->side.turn.xyz, body->side.turn.w);
}

// How far bodies have moved in the step. A bounce may have moved them before the first pass, which
// must see the joints as the step found them.
KM_INLINE lanes3 gather_shift(void *const bodies[], const joint_pass *pass) {
    return pass->first ? lanes3_zero()
                       : lanes_gather(bodies, offsetof(km_solver_body, displacement)).xyz;
}

static void gather_body(body_lanes *body, const joint_pass *pass) {
    for (int k = 0; k < 3; k++)
        body->last_spin[k] = lanes_mul(body->velocity[3 + k], lanes_splat(KM_ADDED_INERTIA_SPEED));
    const lanes loop_tension = gather_six(body->velocity, body->sources, pass_vector(pass));
    body->side.shift = lanes3_add_scaled(
        gather_shift(body->sources, pass), lanes3_of(body->velocity),
        lanes_mul(lanes_sub(lanes_splat(1), body->dynamic), lanes_splat(pass->elapsed)));
    if (pass->kind == SUBSTEP_PASS) {
        const lanes tension = lanes_add(body->load.tension, loop_tension);
        body->last_stiffness = pass->first ? tension : body->stiffness;
        body->stiffness = tension;
    } else if (pass->kind == PROJECTION_PASS) {
        body->stiffness = lanes_max(body->stiffness, loop_tension);
        body->last_stiffness = lanes_zero();
        memset(body->spin_change, 0, sizeof(body->spin_change));
        for (int k = 0; k < 6; k++)
            body->velocity[k] = lanes_mul(body->velocity[k], body->dynamic);
    }
}

// Shares the body's momentum about each axis with its added inertia. Inertia that is new in this
// substep comes in at rest, so that a rising tension brings no energy.
KM_INLINE void add_inertia(body_lanes *body) {
    const lanes zero = lanes_zero(), one = lanes_splat(1);
    KM_UNROLL
    for (int k = 0; k < 3; k++) {
        const lanes scale = body->tension_scale[k];
        const lanes inertia = lanes_max(lanes_mul(body->stiffness, scale), one);
        const lanes moving = lanes_max(
            lanes_sub(lanes_min(lanes_mul(body->last_stiffness, scale), inertia), one), zero);
        const lanes free = lanes_sub(body->velocity[3 + k], body->spin_change[k]);
        const lanes mobility = lanes_div(one, inertia);
        body->velocity[3 + k] =
            lanes_mul(lanes_add_mul(free, moving, body->last_spin[k]), mobility);
        body->spin_change[k] = lanes_sub(body->velocity[3 + k], free);
        body->side.diagonal[3 + k] = lanes_mul(mobility, body->dynamic);
    }
}

// Makes a body free of its joints, for an iteration to eliminate them again.
static void free_body(node_lanes *n, joint_pass *pass) {
    body_lanes *body = &n->child;
    if (pass->iteration == 0)
        gather_body(body, pass);
    if (pass->kind != RELAX_PASS)
        add_inertia(body);
    KM_UNROLL
    for (int i = 0; i < 6; i++) {
        KM_UNROLL
        for (int k = 0; k <= i; k++)
            body->side.mobility[i * (i + 1) / 2 + k] =
                k == i ? body->side.diagonal[i] : lanes_zero();
        body->side.velocity[i] = body->velocity[i];
        body->load.impulse[i] = lanes_zero();
    }
    body->load.tension = lanes_zero();
}

KM_INLINE bool any_lane(const node_lanes *n, lanes mask) {
    return (lanes_bits(mask) & ((1u << n->count) - 1)) != 0;
}

// Gives a body its joints' impulses. If their tension has risen past what its inertia can bear, a
// chain has been jerked taut, and is solved again.
static void push_body(node_lanes *n, joint_pass *pass) {
    body_lanes *body = &n->child;
    KM_UNROLL
    for (int k = 0; k < 6; k++)
        body->velocity[k] =
            lanes_add_mul(body->velocity[k], body->side.diagonal[k], body->load.impulse[k]);
    if (pass->kind == RELAX_PASS)
        return;
    const lanes *scales = body->tension_scale, tension = body->load.tension;
    const lanes rise = lanes_splat(KM_TENSION_RISE);
    for (int k = 0; k < 3; k++)
        body->spin_change[k] = lanes_add_mul(body->spin_change[k], body->load.impulse[3 + k],
                                             lanes_sub(body->side.diagonal[3 + k], body->dynamic));
    const lanes overstrained = lanes_and(
        lanes_less(lanes_mul(rise, body->stiffness), tension),
        lanes_less(lanes_splat(KM_BEARABLE_TENSION),
                   lanes_mul(tension, lanes_max(scales[0], lanes_max(scales[1], scales[2])))));
    body->stiffness = lanes_select(overstrained, tension, body->stiffness);
    pass->unsettled |= any_lane(n, overstrained);
}

// Hands a body's velocity back to the solver, and turns the body through the substep.
static void scatter_body(body_lanes *body, const joint_pass *pass) {
    const lanes substep = lanes_splat(pass->region->substep);
    side_lanes *side = &body->side;
    if (pass->kind == PROJECTION_PASS)
        lanes_scatter(body->targets, offsetof(km_solver_body, displacement),
                      lanes3_add_scaled(side->shift, lanes3_of(body->velocity), substep),
                      lanes_zero());
    else
        scatter_six(body->velocity, lanes_zero(), body->targets,
                    offsetof(km_solver_body, velocity));
    if (pass->kind == RELAX_PASS)
        return;
    lanes3 rotation = lanes3_zero();
    for (int k = 0; k < 3; k++)
        rotation =
            lanes3_add_scaled(rotation, side->axes[k], lanes_mul(body->velocity[3 + k], substep));
    side->turn = lanes_quat_mul(lanes_quat_from_vector(rotation), side->turn);
    lanes_scatter(body->turns, 0, side->turn.xyz, side->turn.w);
}

#endif
