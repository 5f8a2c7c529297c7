#include "base/hash.h"
#include "base/sort.h"
#include "dynamics/solver/solver.h"

static vec3 scale_torque(const km_solver_body *body, vec3 torque) {
    return v3(v3_dot(body->response[0].angular, torque), v3_dot(body->response[1].angular, torque),
              v3_dot(body->response[2].angular, torque));
}

km_wrench km_make_wrench(const km_tie *tie, const vec3 at[2], vec3 force, vec3 couple) {
    return (km_wrench){force,
                       {scale_torque(tie->bodies[0], v3_add(v3_cross(at[0], force), couple)),
                        scale_torque(tie->bodies[1], v3_add(v3_cross(at[1], force), couple))},
                       couple};
}

static void add_wrench(km_wrench *sum, const km_wrench *row, float impulse) {
    sum->force = v3_add_scaled(sum->force, row->force, impulse);
    sum->spins[0] = v3_add_scaled(sum->spins[0], row->spins[0], impulse);
    sum->spins[1] = v3_add_scaled(sum->spins[1], row->spins[1], impulse);
    sum->couple = v3_add_scaled(sum->couple, row->couple, impulse);
}

static void give(km_tie *tie, const km_wrench *row, float impulse, bool carried) {
    for (int side = 0; side < 2; side++) {
        km_solver_body *body = tie->bodies[side];
        km_row *to = carried ? &body->carried : &body->velocity;
        float share = side ? impulse : -impulse;
        if (body->velocity.dynamic == 0)
            continue;
        to->linear =
            v3_add_scaled(to->linear, v3_mul(solver_inverse_mass(body), row->force), share);
        to->angular = v3_add_scaled(to->angular, row->spins[side], share);
    }
    add_wrench(&tie->applied, row, impulse);
}

void km_warm_tie(km_tie *tie, const km_wrench *row, float impulse) {
    give(tie, row, impulse, true);
}

void km_tie_give(km_tie *tie, const km_wrench *row, float impulse) {
    give(tie, row, impulse, false);
    add_wrench(&tie->total, row, impulse);
}

static float along(const km_wrench *row, const km_row *a, const km_row *b) {
    return v3_dot(row->force, v3_sub(b->linear, a->linear)) + v3_dot(row->spins[1], b->angular) -
           v3_dot(row->spins[0], a->angular);
}

float km_tie_rate(const km_tie *tie, const km_wrench *row) {
    return along(row, &tie->bodies[0]->velocity, &tie->bodies[1]->velocity);
}

float km_tie_travel(const km_tie *tie, const km_wrench *row) {
    return along(row, &tie->bodies[0]->motion, &tie->bodies[1]->motion);
}

// Ties that give the same number take the same path through the kernel.
static uint64_t form_of(const km_tie *tie) {
    if (!tie->joint)
        return 0;
    km_joint_form form = tie->joint->form;
    uint64_t bits;
    form.swing_axes |= tie->locks ? 8 : 0;
    memcpy(&bits, &form, sizeof(bits));
    return bits;
}

void km_batch_ties(km_solver *solver) {
    uint64_t *keys = solver->tie_keys.items;
    for (uint32_t i = 0; i < solver->ties.count; i++) {
        const km_tie *tie = &solver->ties.items[i];
        keys[i] = key_of(tie->color << 24 | (uint32_t)hash_slot(form_of(tie), 1 << 24), i);
    }
    km_sort_keys(keys, solver->ties.count);

    km_tie_batch *batch = NULL;
    for (uint32_t i = 0; i < solver->ties.count; i++) {
        km_tie *tie = &solver->ties.items[key_low(keys[i])];
        const km_tie *first = batch ? batch->ties[0] : NULL;
        if (!first || batch->count == KM_BATCH || tie->color == KM_COLORS ||
            tie->color != first->color || form_of(tie) != form_of(first)) {
            colors_add_batch(&solver->tie_colors, solver->tie_batches.count,
                             !first || tie->color != first->color, tie->color == KM_COLORS);
            batch = &KM_PUSH(solver->tie_batches);
            batch->count = 0;
        }
        for (uint32_t lane = batch->count++; lane < KM_BATCH; lane++)
            batch->ties[lane] = tie;
    }
}
