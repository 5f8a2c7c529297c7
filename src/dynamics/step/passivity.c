// A passivity observer and controller (Hannaford and Ryu 2002) for each island.
//
// Contact rows are linear and last a whole step, so a curved or newly found surface is met a little
// too deep, and pushing out of it lifts a body for free. That is enough to keep a round body
// rocking in a hollow for ever. Contacts and joints are also springs, which rightly give back what
// they have just taken. So energy that the solver takes becomes a credit, which fades, and a gain
// beyond the credit is a debt, which is paid in speed.
#include "dynamics/step/passivity.h"

#include "base/hot.h"
#include "dynamics/step/islands.h"

static float kinetic_energy(float mass, const km_body_vector *velocity) {
    return (mass * v3_length_sq(velocity->linear) + v3_length_sq(velocity->angular)) / 2;
}

void km_open_energy_account(const km_body_record *body, const km_solver_body *loaded,
                            km_body_schedule *schedule) {
    schedule->energy =
        kinetic_energy(schedule->mass, &loaded->velocity) + schedule->mass * body->energy_credit;
    schedule->power = schedule->mass * v3_dot(loaded->external.linear, loaded->velocity.linear);
    schedule->driven = v3_length_sq(body->force) + v3_length_sq(body->torque) > 0;
}

// The work that gravity has done on a body. Each substep moved it at its velocity at the end, and
// the work goes by that at the middle.
static float work_of_gravity(const km_solver *solver, uint32_t index, float substeps) {
    const km_solver_body *body = &solver->bodies.items[index];
    const km_body_schedule *schedule = &solver->schedules.items[index];
    const vec3 speeds =
        v3_add_scaled(v3_scale(body->displacement.linear, substeps / solver->time_step),
                      body->velocity.linear, -0.5f);
    return schedule->mass * v3_dot(body->external.linear, speeds) +
           schedule->power * (KM_SUBSTEPS / 2.0f) / substeps;
}

static void add_body(km_world *world, uint32_t index) {
    const km_solver *solver = &world->solver;
    const km_body_vector *velocity = &solver->bodies.items[index].velocity;
    const km_body_schedule *schedule = &solver->schedules.items[index];
    km_island *island = island_of(world, index);
    km_energy_account *account = &island->account;
    const float kinetic = kinetic_energy(schedule->mass, velocity);
    account->kinetic += kinetic;
    account->balance +=
        schedule->energy - kinetic +
        work_of_gravity(solver, index, solver->regions.items[island->region].pace.substeps);
    account->mass_radius += schedule->mass * schedule->outer_radius;
    account->depth += schedule->depth;
    account->momentum = v3_add_scaled(account->momentum, velocity->linear, schedule->mass);
    island->driven |= schedule->driven;
    if (world->features & KM_COLLIDER_GRAVITY) {
        const km_body_record *body = world_body(world, world->awake.items[index - 1]);
        account->gravity = maxf(account->gravity, v3_length(gravity_at_body(world, body)));
    }
}

// The work of a joint's mean force and torque on one side, which it pushes at the end of `arm`.
static float work_on_side(const km_solver *solver, const km_joint_entry *entry, int side,
                          vec3 arm) {
    const uint32_t index = entry->link.bodies[side];
    if (entry->link.fixed[side])
        return 0;
    const km_solver_body *body = &solver->bodies.items[index];
    const vec3 shift = v3_add(body->displacement.linear,
                              v3_sub(quat_rotate(solver->turns.items[index], arm), arm));
    return v3_dot(entry->joint->force, shift) +
           v3_dot(entry->joint->torque, solver_body_unscale(body, body->displacement.angular));
}

// Notes a joint's length, and credits the work of its springs.
static void add_joint(km_world *world, const km_joint_entry *entry) {
    const km_joint_frames *frames = &entry->frames;
    const vec3 reach = v3_add(frames->arms[0], frames->gap);
    km_island *island = island_of(world, entry->link.bodies[entry->link.fixed[0]]);
    km_energy_account *account = &island->account;
    account->arm_sq =
        maxf(account->arm_sq,
             maxf(entry->link.fixed[0] ? v3_length_sq(frames->gap) : v3_length_sq(reach),
                  entry->link.fixed[1] ? 0 : v3_length_sq(frames->arms[1])));
    if (!entry->works)
        return;
    const float work = work_on_side(&world->solver, entry, 1, frames->arms[1]) -
                       work_on_side(&world->solver, entry, 0,
                                    holds_distance(entry->link.masks) ? frames->arms[0] : reach);
    account->balance += work + KM_SPRING_WORK_ERROR * fabsf(work);
    island->driven |= entry->joint->running;
}

// Pays off some of a debt, and all that is beyond `most`, and returns what is left. An island that
// touches nothing fixed keeps its momentum, and pays from the motion about that.
static float pay(km_island *island, float debt, float most) {
    km_energy_account *account = &island->account;
    account->momentum = island->grounded ? VEC3_ZERO : account->momentum;
    const float spare =
        maxf(account->kinetic - v3_length_sq(account->momentum) / (2 * island->total_mass), 0);
    const float paid = minf(clampf(KM_ENERGY_PAYMENT * spare, debt - most, debt), spare);
    account->loss = paid > 0 ? 1 - sqrtf(1 - paid / spare) : 0;
    return minf(debt - paid, most);
}

// As much credit as the rounding of heights could take never fades.
static void settle(const km_world *world, km_island *island) {
    km_energy_account *account = &island->account;
    const float dt = world->solver.time_step, gravity = world->features & KM_COLLIDER_GRAVITY
                                                            ? account->gravity
                                                            : v3_length(world->gravity);
    const float weight = gravity * island->total_mass, lift = gravity * account->mass_radius;
    const float most = KM_MAX_ENERGY_CREDIT * (lift + account->kinetic) + weight * account->depth;
    const float noise = KM_ENERGY_ROUNDING * (lift + weight * sqrtf(account->arm_sq));
    float balance = island->driven
                        ? most
                        : minf(account->balance + KM_ENERGY_ROUNDING * account->kinetic, most);
    if (balance < 0 && island->contact_ends + island->joint_count > 0)
        balance =
            -pay(island, -balance,
                 minf(KM_MAX_ENERGY_DEBT * lift, KM_MAX_DEBT_FALL * weight * gravity * dt * dt));
    if (balance < 0)
        balance *= maxf(1 - dt / KM_ENERGY_DEBT_TIME, 0);
    else if (balance > noise)
        balance = noise + (balance - noise) * maxf(1 - dt / KM_ENERGY_CREDIT_TIME, 0);
    account->credit = balance / island->total_mass;
}

static void slow_down(const km_island *island, km_body_vector *velocity) {
    const km_energy_account *account = &island->account;
    const vec3 drift = v3_scale(account->momentum, 1 / island->total_mass);
    velocity->linear = v3_lerp(velocity->linear, drift, account->loss);
    velocity->angular = v3_scale(velocity->angular, 1 - account->loss);
}

void km_settle_energy_accounts(km_world *world) {
    const km_solver *solver = &world->solver;
    bool any_pays = false;
    for (uint32_t i = 1; i < solver->bodies.count; i++)
        if (solver->schedules.items[i].mass > 0)
            add_body(world, i);
    for (uint32_t i = 0; i < solver->joints.count; i++)
        add_joint(world, &solver->joints.items[i]);
    for (km_island *island = world->islands.items;
         island < world->islands.items + world->islands.count; island++) {
        if (island->body_count > 0)
            settle(world, island);
        any_pays |= island->account.loss > 0;
    }
    for (uint32_t i = 1; i < solver->bodies.count && any_pays; i++)
        if (island_of(world, i)->account.loss > 0)
            slow_down(island_of(world, i), &solver->bodies.items[i].velocity);
}
