// Under-relaxes the steps of an island that rattles.
//
// A small body on a curved surface, such as a coin on its rim, may rock faster than it is collided.
// Each step then overshoots the place where it would rest, and the next comes back further. Taking
// only a part of each such step converges on that place, as it does for any iteration.
#include "dynamics/step/rattling.h"

#include "base/hot.h"
#include "dynamics/step/islands.h"
#include "dynamics/step/motion.h"
#include "dynamics/step/sleep_timer.h"

static bool may_rattle(const km_island *island) {
    return island->grounded && island->contact_ends > 0 && !island->driven && !island->travels;
}

// A body's step counts towards a rattle if it turns back after a stroke of only a step or two, and
// against one if its stroke has been longer, as before a bounce.
static void add_body(const km_world *world, uint32_t index, km_island *island) {
    const km_solver_body *solved = &world->solver.bodies.items[index];
    const km_body_record *body = world_body(world, world->awake.items[index - 1]);
    const km_velocity last = {d3_between(body->previous_center, body->center), body->step_rotation},
                      next = {solved->displacement.linear,
                              solver_body_unscale(solved, solved->displacement.angular)};
    const float radius = body->outer_radius, along = motion_dot(last, next, radius);
    // A rattle that can be seen may also have all but stopped in the last step.
    const float next_sq = motion_dot(next, next, radius),
                step_sq = maxf(motion_dot(last, last, radius),
                               next_sq > squaref(KM_SLEEP_STROKE_FRACTION * radius) ? next_sq : 0);
    const bool is_short =
        motion_dot(body->stroke, body->stroke, radius) <= squaref(KM_RATTLE_STEPS) * step_sq;
    island->reversal -= is_short ? along : fabsf(along);
    island->travels = next_sq >= squaref(tremor_length(world, body)) ||
                      (solver_body_is_jointed(solved) &&
                       v3_length_sq(next.angular) > squaref(KM_MAX_RATTLE_TURN));
}

static void shorten(km_body_vector *motion) {
    motion->linear = v3_scale(motion->linear, KM_RATTLE_RELAXATION);
    motion->angular = v3_scale(motion->angular, KM_RATTLE_RELAXATION);
}

void km_calm_rattles(km_world *world) {
    const km_solver *solver = &world->solver;
    for (uint32_t i = 1; i < solver->bodies.count; i++)
        if (may_rattle(island_of(world, i)))
            add_body(world, i, island_of(world, i));
    for (uint32_t i = 1; i < solver->bodies.count; i++) {
        km_solver_body *body = &solver->bodies.items[i];
        if (!(island_of(world, i)->reversal > 0) || !may_rattle(island_of(world, i)))
            continue;
        shorten(&body->velocity);
        shorten(&body->displacement);
        if (solver_body_is_jointed(body))
            solver->turns.items[i] = km_quat_from_rotation_vector(
                v3_scale(km_rotation_vector_of(solver->turns.items[i]), KM_RATTLE_RELAXATION));
    }
}
