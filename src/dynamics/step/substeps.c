// Works out what each body asks for, and from that each island's pace.
#include "dynamics/step/substeps.h"

#include "base/hot.h"
#include "dynamics/step/islands.h"
#include "dynamics/step/motion.h"

// A sphere's contacts stay where they are however it spins, and a joint's rows follow their bodies.
bool km_spins_on_contact(const km_world *world, const km_body_record *body) {
    return v3_length(body->velocity.angular) * (float)world->time_step > KM_SPINNER_ANGLE &&
           body->first_joint == KM_NONE && !(body->locks & KM_LOCK_TURN) &&
           (body->first_collider != body->last_collider ||
            world_collider(world, body->first_collider)->shape->traits.core != KM_CORE_POINT);
}

km_body_schedule km_schedule_body(const km_world *world, const km_body_record *body) {
    if (body->type != KM_DYNAMIC)
        return (km_body_schedule){0};
    km_body_schedule schedule = {.mass = body->mass.mass,
                                 .outer_radius = body->outer_radius,
                                 .manifold_count = body->manifold_count};
    const float angle = v3_length(body->velocity.angular) * (float)world->time_step;
    schedule.spins = body->manifold_count > 0 && km_spins_on_contact(world, body);
    schedule.demand = maxf(body->substep_demand, schedule.spins ? angle / KM_MAX_SUBSTEP_ANGLE : 0);
    schedule.struck = schedule.hits = body_motion(world, body)->hits;
    if (schedule.hits)
        schedule.demand = maxf(schedule.demand, KM_IMPACT_SUBSTEPS);
    schedule.placed = !body->in_contact && body->manifold_count > 1;
    if (body->first_joint != KM_NONE)
        schedule.demand = maxf(schedule.demand, angle / KM_MAX_JOINTED_SUBSTEP_ANGLE);
    return schedule;
}

static float substeps_for_compression(const km_body_record *body, float compression) {
    const float outer = maxf(body->outer_radius, KM_MIN_SIZE),
                inner = maxf(body->inner_radius, KM_MIN_SIZE);
    const float allowed =
        body->first_joint == KM_NONE
            ? minf(KM_COMPRESSION_FRACTION * outer, KM_THIN_COMPRESSION_FRACTION * inner)
            : minf(KM_LIMB_COMPRESSION_FRACTION * outer, KM_THIN_LIMB_COMPRESSION_FRACTION * inner);
    return minf(KM_SUBSTEPS * sqrtf(compression / allowed), KM_MAX_SUBSTEPS);
}

// Provides at once for a load that the solver has yet to measure, given as the acceleration that it
// would give the body.
static void expect_load(const km_world *world, km_body_record *body, float acceleration) {
    const float compression =
        acceleration * squaref((float)world->time_step / KM_SUBSTEPS) / KM_CONTACT_STIFFNESS;
    body->substep_demand = maxf(body->substep_demand, substeps_for_compression(body, compression));
}

void km_update_substep_demand(km_body_record *body, float compression, float dt) {
    const float needed = substeps_for_compression(body, compression);
    // Each change of stiffness makes a stack stir, so the demand falls slowly and stops short.
    const float fallen = maxf(body->substep_demand * maxf(1 - dt / KM_SUBSTEP_DECAY_TIME, 0),
                              KM_SUBSTEP_HYSTERESIS * needed);
    body->substep_demand = maxf(needed, minf(body->substep_demand, fallen));
}

static km_body_record *solved_body(const km_world *world, uint32_t index) {
    return world_body(world, world->awake.items[index - 1]);
}

static float closing_speed(const km_body_record *a, const km_body_record *b,
                           const km_manifold *manifold, float dt) {
    float fastest = 0;
    for (uint32_t i = 0; i < manifold->count; i++) {
        const dvec3 point = d3_offset(b->center, manifold->points[i].position);
        const float speed = v3_dot(v3_sub(body_velocity_at(a, point), body_velocity_at(b, point)),
                                   manifold->normal);
        if (speed * dt > manifold->separations[i])
            fastest = maxf(fastest, speed);
    }
    return fastest;
}

// The acceleration with which B's weight presses on A through a manifold that bears no load yet.
static float new_weight(const km_world *world, vec3 gravity, const km_manifold *manifold) {
    float load = 0, gap = KM_FAR_APART;
    for (uint32_t i = 0; i < manifold->count; i++) {
        load += manifold->impulses[i];
        gap = minf(gap, manifold->separations[i]);
    }
    const float weight = -v3_dot(gravity, manifold->normal);
    return load == 0 && gap < fabsf(weight) * squaref((float)world->time_step) ? weight : 0;
}

// A heavy body that strikes a light one which cannot get away goes on into it for about as many
// substeps as the root of their mass ratio, and for none if they weigh the same. That depth must be
// small beside the light body.
static void demand_for_impact(const km_world *world, const km_contact_entry *entry) {
    km_body_schedule *schedules = world->solver.schedules.items;
    const bool b_is_light = schedules[entry->bodies[1]].mass <= schedules[entry->bodies[0]].mass;
    km_body_schedule *schedule = &schedules[entry->bodies[b_is_light]];
    const float ratio = schedules[entry->bodies[!b_is_light]].mass / schedule->mass;
    if (ratio <= 1)
        return;
    km_body_record *a = solved_body(world, entry->bodies[0]),
                   *b = solved_body(world, entry->bodies[1]), *light = b_is_light ? b : a;
    if (light->manifold_count < 2 && light->first_joint == KM_NONE)
        return;
    const km_manifold *manifold = world_manifold(world, entry->manifold);
    const float dt = (float)world->time_step, speed = closing_speed(a, b, manifold, dt);
    const float heavy_side = b_is_light ? -a->gravity_scale : b->gravity_scale;
    const vec3 gravity = gravity_at_body(world, b_is_light ? a : b);
    expect_load(world, light, ratio * maxf(heavy_side * new_weight(world, gravity, manifold), 0));
    const float allowed = KM_IMPACT_DEPTH_FRACTION * maxf(light->inner_radius, KM_MIN_SIZE);
    const float stopping_substeps = minf(sqrtf(ratio), 2 * (sqrtf(ratio) - 1));
    schedule->demand = maxf(maxf(schedule->demand, light->substep_demand),
                            speed * dt * stopping_substeps / allowed);
    schedule->struck |=
        ratio >= KM_HEAVY_RATIO && speed * dt > KM_STRIKE_FRACTION * light->inner_radius;
}

// The counts go up by about √2, so that islands share runs of the solver.
static uint32_t next_level(uint32_t substeps) {
    return (substeps & (substeps - 1)) == 0 ? substeps + substeps / 2 : substeps + substeps / 3;
}

// How badly an island needs more substeps.
typedef enum need {
    NEED_USUAL,
    NEED_URGENT, // its joints count at what they cost when they fill the lanes
    NEED_DIRE    // and it has a larger budget, since it would collapse and cost more still
} need;

static bool is_affordable(const km_island *island, uint32_t substeps, need how) {
    const uint64_t size =
        island->contact_ends +
        (uint64_t)island->joint_count * (how == NEED_USUAL ? KM_JOINT_COST : KM_URGENT_JOINT_COST);
    return substeps <= KM_MAX_SUBSTEPS && size > 0 &&
           (substeps - KM_SUBSTEPS) * size <=
               (how == NEED_DIRE ? KM_DIRE_SUBSTEP_BUDGET : KM_SUBSTEP_BUDGET);
}

// A wheel's rows are made for the usual substep.
static bool may_refine(const km_island *island) {
    return !island->has_wheels && is_affordable(island, next_level(KM_SUBSTEPS), NEED_URGENT);
}

// A heavy load rings on the spring that warm starting makes of a light body's contacts, unless
// their impulses are forgotten in about a radian of that ringing.
static uint32_t memory_for(float mass_ratio) {
    uint32_t memory = KM_MIN_LOADED_MEMORY;
    while (memory < KM_MAX_SUBSTEPS &&
           squaref(KM_LOADED_DAMPING * (float)next_level(memory)) < mass_ratio)
        memory = next_level(memory);
    return memory;
}

static void raise_demand(km_island *island, float demand, float mass) {
    island->neediest_mass = demand > island->demand ? mass : island->neediest_mass;
    island->demand = maxf(island->demand, demand);
}

static float sturdiness(const km_body_schedule *schedule) {
    return schedule->mass * schedule->outer_radius;
}

void km_gather_demands(km_world *world) {
    const km_solver *solver = &world->solver;
    for (uint32_t i = 0; i < solver->entries.count; i++) {
        const km_contact_entry *entry = &solver->entries.items[i];
        if (entry->a_is_dynamic && may_refine(island_of(world, entry->bodies[1])))
            demand_for_impact(world, entry);
    }
    for (uint32_t i = 1; i < solver->bodies.count; i++) {
        const km_body_schedule *schedule = &solver->schedules.items[i];
        km_island *island = island_of(world, i);
        island->struck |= schedule->struck;
        island->hits |= schedule->hits;
        island->total_mass += schedule->mass;
        raise_demand(island, schedule->demand, schedule->mass);
        if (schedule->placed &&
            (island->frailest == 0 ||
             sturdiness(schedule) < sturdiness(&solver->schedules.items[island->frailest])))
            island->frailest = i;
    }
}

// A stack that has just been placed would sink into itself and then jump, if its load had first to
// be measured. So any of its bodies is taken to bear them all.
static void expect_whole_weight(const km_world *world, km_island *island) {
    km_body_record *body = solved_body(world, island->frailest);
    expect_load(world, body,
                v3_length(gravity_at_body(world, body)) * island->total_mass / body->mass.mass);
    raise_demand(island, body->substep_demand, body->mass.mass);
}

static need need_beyond(const km_island *island, uint32_t substeps) {
    if (island->demand > KM_DIRE_SHORTFALL * (float)substeps)
        return NEED_DIRE;
    return island->hits && substeps < KM_IMPACT_SUBSTEPS ? NEED_URGENT : NEED_USUAL;
}

km_pace km_choose_pace(const km_world *world, km_island *island) {
    if (!may_refine(island))
        return KM_USUAL_PACE;
    if (island->frailest > 0)
        expect_whole_weight(world, island);
    uint32_t substeps = KM_SUBSTEPS;
    while ((float)substeps < island->demand &&
           is_affordable(island, next_level(substeps), need_beyond(island, substeps)))
        substeps = next_level(substeps);
    if (substeps == KM_SUBSTEPS &&
        !(island->struck && is_affordable(island, next_level(KM_SUBSTEPS), NEED_USUAL)))
        return KM_USUAL_PACE;
    return (km_pace){(uint16_t)substeps,
                     (uint16_t)memory_for(island->total_mass / island->neediest_mass),
                     island->struck};
}
