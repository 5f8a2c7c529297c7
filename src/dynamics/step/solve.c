// Hands the awake manifolds, joints and wheels to the solver, and runs it.
#include "dynamics/step/solve.h"

#include "base/hot.h"
#include "dynamics/step/islands.h"
#include "dynamics/step/joints.h"
#include "dynamics/step/overflow.h"
#include "dynamics/step/passivity.h"
#include "dynamics/step/rattling.h"
#include "dynamics/step/regions.h"
#include "dynamics/step/substeps.h"
#include "dynamics/step/wheels.h"

static void add_entry(km_solver *solver, uint32_t manifold, const uint32_t bodies[2],
                      uint32_t point_count) {
    KM_ASSERT(point_count >= 1 && solver->schedules.items[bodies[1]].mass > 0);
    KM_PUSH(solver->entries) = (km_contact_entry){manifold,
                                                  {bodies[0], bodies[1]},
                                                  (uint8_t)point_count,
                                                  solver->schedules.items[bodies[0]].mass > 0,
                                                  0};
}

// Contacts of sleeping bodies are left out, since whatever could disturb those has woken them.
static void add_contact(km_world *world, const km_contact *contact) {
    const uint32_t bodies[2] = {
        solver_index_of(world_body(world, contact->bodies[0])->awake_index),
        solver_index_of(world_body(world, contact->bodies[1])->awake_index)};
    KM_EACH_MANIFOLD (index, world, contact)
        if (bodies[1] > 0 && !world_manifold(world, index)->ghost)
            add_entry(&world->solver, index, bodies, world_manifold(world, index)->count);
}

static void add_contacts(km_world *world) {
    for (uint32_t i = 0; i < world->contact_updates.count; i++) {
        const km_contact_update *update = &world->contact_updates.items[i];
        if (update->point_count > 0)
            add_entry(&world->solver, update->first_manifold, update->solver_bodies,
                      update->point_count);
        else if (update->first_manifold != KM_NONE)
            add_contact(world, world_contact(world, world->active.items[i]));
    }
    for (uint32_t i = world->contact_updates.count; i < world->active.count; i++)
        add_contact(world, world_contact(world, world->active.items[i]));
}

static void move_kinematic_bodies(km_solver *solver) {
    for (uint32_t i = 1; i < solver->bodies.count; i++) {
        km_solver_body *body = &solver->bodies.items[i];
        if (solver->schedules.items[i].mass > 0)
            continue;
        body->displacement.linear = v3_scale(body->velocity.linear, solver->time_step);
        body->displacement.angular = v3_scale(body->velocity.angular, solver->time_step);
    }
}

void km_solve_step(km_world *world) {
    add_contacts(world);
    km_add_joints(world);
    km_add_wheels(world);
    km_find_islands(world);
    km_gather_demands(world);
    km_plan_regions(world);
    km_solver_run(&world->solver, world->workers, world->tasks.thread_count);
    move_kinematic_bodies(&world->solver);
    km_contain_overflow(world);
    km_settle_energy_accounts(world);
    km_calm_rattles(world);
}
