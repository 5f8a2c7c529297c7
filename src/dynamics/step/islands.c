// Finds the islands of awake bodies by union-find, and puts those at rest to sleep.
//
// The solver's lists are dense, so this is cheaper than keeping islands as contacts come and go. A
// sleeping island is kept as a ring through its bodies.
#include "dynamics/step/islands.h"

#include "base/hot.h"
#include "base/sort.h"
#include "dynamics/objects/sleep.h"

static uint32_t find_root(uint32_t *parents, uint32_t index) {
    for (; parents[index] != index; index = parents[index])
        parents[index] = parents[parents[index]];
    return index;
}

// A parent always has a lower index than its child.
static void join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = find_root(parents, a);
    b = find_root(parents, b);
    parents[maxu(a, b)] = minu(a, b);
}

static bool is_dynamic(const km_solver *solver, uint32_t index) {
    return solver->schedules.items[index].mass > 0;
}

static void wheel_bodies(const km_solver *solver, uint32_t index, uint32_t bodies[2]) {
    for (int side = 0; side < 2; side++)
        bodies[side] =
            (uint32_t)(solver->constraints.items[index].bodies[side] - solver->bodies.items);
}

// A ghost contact is not solved, but it does wake its bodies, so they must sleep together.
static void join_ghosts(const km_world *world, uint32_t *parents) {
    for (uint32_t i = 0; i < world->seam_contacts.count; i++) {
        const km_contact *contact = world_contact(world, key_low(world->seam_contacts.items[i]));
        const uint32_t a = solver_index_of(world_body(world, contact->bodies[0])->awake_index),
                       b = solver_index_of(world_body(world, contact->bodies[1])->awake_index);
        if (is_dynamic(&world->solver, a) && is_dynamic(&world->solver, b))
            join(parents, a, b);
    }
}

static void join_all(const km_solver *solver, uint32_t *parents) {
    for (uint32_t i = 0; i < solver->bodies.count; i++)
        parents[i] = i;
    for (uint32_t i = 0; i < solver->entries.count; i++) {
        const km_contact_entry *entry = &solver->entries.items[i];
        if (entry->a_is_dynamic)
            join(parents, entry->bodies[0], entry->bodies[1]);
    }
    for (uint32_t i = 0; i < solver->joints.count; i++) {
        const km_joint_link *link = &solver->joints.items[i].link;
        if (!link->fixed[0] && !link->fixed[1])
            join(parents, link->bodies[0], link->bodies[1]);
    }
    for (uint32_t i = 0, bodies[2]; i < solver->constraints.count; i++) {
        wheel_bodies(solver, i, bodies);
        if (is_dynamic(solver, bodies[0]))
            join(parents, bodies[0], bodies[1]);
    }
}

// Notes that a dynamic body has a constraint with a fixed one.
static void ground(const km_world *world, uint32_t fixed, uint32_t dynamic) {
    km_island *island = island_of(world, dynamic);
    island->grounded = true;
    if (fixed > 0 && body_has_velocity(world_body(world, world->awake.items[fixed - 1])))
        island->carried = island->driven = true;
}

static void add_constraints(const km_world *world) {
    const km_solver *solver = &world->solver;
    for (uint32_t i = 0; i < solver->entries.count; i++) {
        const km_contact_entry *entry = &solver->entries.items[i];
        if (!entry->a_is_dynamic)
            ground(world, entry->bodies[0], entry->bodies[1]);
    }
    for (uint32_t i = 0; i < solver->joints.count; i++) {
        const km_joint_link *link = &solver->joints.items[i].link;
        km_island *island = island_of(world, link->bodies[link->fixed[0]]);
        island->joint_count++;

        if (link->fixed[0] || link->fixed[1])
            ground(world, link->bodies[link->fixed[1]], link->bodies[link->fixed[0]]);
    }
    for (uint32_t i = 0, bodies[2]; i < solver->constraints.count; i++) {
        wheel_bodies(solver, i, bodies);
        km_island *island = island_of(world, bodies[1]);
        island->has_wheels = island->driven = true;
        if (!is_dynamic(solver, bodies[0]))
            ground(world, bodies[0], bodies[1]);
    }
}

// A belt carries its load as a moving body would.
static void add_belts(const km_world *world) {
    const km_solver *solver = &world->solver;
    for (uint32_t i = 0; i < solver->entries.count; i++) {
        const km_contact_entry *entry = &solver->entries.items[i];
        km_island *island = island_of(world, entry->bodies[1]);
        if (manifold_is_on_belt(world_manifold(world, entry->manifold)))
            island->carried = island->driven = true;
    }
    for (uint32_t i = 0, bodies[2]; i < solver->constraints.count; i++) {
        wheel_bodies(solver, i, bodies);
        island_of(world, bodies[1])->carried |=
            v3_length_sq(solver->constraints.items[i].surface_speeds) > 0;
    }
}

void km_find_islands(km_world *world) {
    const km_solver *solver = &world->solver;
    uint32_t *numbers = world->island_of.items;
    join_all(solver, numbers);
    join_ghosts(world, numbers);
    world->island_of.count = solver->bodies.count;
    world->islands.count = 0;
    for (uint32_t i = 0; i < solver->bodies.count; i++) {
        if (numbers[i] == i) {
            numbers[i] = world->islands.count;
            KM_PUSH(world->islands) = (km_island){.first_sleeper = KM_NONE};
        } else {
            numbers[i] = numbers[numbers[i]];
        }
        const km_body_schedule *schedule = &solver->schedules.items[i];
        km_island *island = island_of(world, i);
        island->body_count += schedule->mass > 0;
        island->contact_ends += schedule->manifold_count;
        island->has_hub |= solver_overflow_bound(schedule->manifold_count) > 0;
    }
    add_constraints(world);
    if (world->features & (KM_COLLIDER_BELT | KM_COLLIDER_HOOKED))
        add_belts(world);
}

static void fall_asleep(km_world *world, km_body_record *body, km_island *island) {
    if (island->first_sleeper == KM_NONE) {
        island->first_sleeper = body_index(world, body);
    } else {
        km_body_record *first = world_body(world, island->first_sleeper);
        body->next_sleeper = first->next_sleeper;
        first->next_sleeper = body_index(world, body);
    }
    body->awake_index = KM_NONE;
    body->in_contact = true;
    body->velocity = (km_velocity){VEC3_ZERO, VEC3_ZERO};
    body->force = body->torque = body->step_rotation = VEC3_ZERO;
    body->previous_center = body->center;
    body->previous_rotation = body->rotation;
}

// Bodies that a late impact has woken are in no island, and stay awake.
void km_put_islands_to_sleep(km_world *world) {
    const uint32_t count = world->awake.count, solved = world->solver.bodies.count - 1;
    bool any_ready = false;
    for (uint32_t i = 0; i < solved && world->sleep; i++) {
        const km_body_record *body = world_body(world, world->awake.items[i]);
        const bool ready = body->sleep_time >= time_to_sleep(world, body);
        km_island *island = island_of(world, solver_index_of(i));
        island->stays_awake |= !ready || island->carried;
        any_ready |= ready;
    }
    if (!any_ready)
        return;

    world->awake.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = world->awake.items[i];
        km_body_record *body = world_body(world, index);
        if (i >= solved || island_of(world, solver_index_of(i))->stays_awake) {
            body->awake_index = world->awake.count;
            KM_PUSH(world->awake) = index;
        } else {
            fall_asleep(world, body, island_of(world, solver_index_of(i)));
        }
    }
}
