// Gathers islands into regions, and sorts bodies, contacts and joints into them by counting.
#include "dynamics/step/regions.h"

#include "base/hot.h"
#include "dynamics/step/islands.h"
#include "dynamics/step/substeps.h"

// The last region of each pace and kind. There are thirteen counts of substeps, each with the
// usual memory or one of fifteen, struck or not.
typedef struct open_regions {
    uint32_t indices[2 * 2 * 13 * 16];
    uint32_t count;
} open_regions;

static uint32_t choose_region(km_solver *solver, open_regions *open, km_region_plan wanted) {
    km_region_plan *plans = solver->regions.items;
    uint32_t at = 0;
    while (at < open->count && !(plans[open->indices[at]].shared == wanted.shared &&
                                 pace_equals(plans[open->indices[at]].pace, wanted.pace)))
        at++;
    KM_ASSERT(at < KM_COUNT_OF(open->indices));
    if (at < open->count &&
        (wanted.shared || plans[open->indices[at]].size + wanted.size <= KM_REGION_SIZE)) {
        plans[open->indices[at]].size += wanted.size;
        plans[open->indices[at]].members.count += wanted.members.count;
        plans[open->indices[at]].joints.count += wanted.joints.count;
    } else {
        open->count += at == open->count;
        open->indices[at] = solver->regions.count;
        KM_PUSH(solver->regions) = wanted;
    }
    return open->indices[at];
}

static void choose_regions(km_world *world) {
    open_regions open;
    open.count = 0;
    for (uint32_t i = 0; i < world->islands.count; i++) {
        km_island *island = &world->islands.items[i];
        const uint32_t size = island->contact_ends + island->body_count;
        const bool shared = size > KM_MAX_SMALL_REGION || island->joint_count > 0 ||
                            island->has_wheels || island->has_hub;
        if (island->body_count > 0)
            island->region = choose_region(&world->solver, &open,
                                           (km_region_plan){.pace = km_choose_pace(world, island),
                                                            .shared = shared,
                                                            .size = size,
                                                            .members.count = island->body_count,
                                                            .joints.count = island->joint_count});
    }
}

static km_region_plan *plan_of(const km_world *world, uint32_t solver_index) {
    return &world->solver.regions.items[island_of(world, solver_index)->region];
}

// Gives a span that has been counted its place, and empties it to be filled.
static void place(km_span *span, uint32_t *next) {
    const uint32_t count = span->count;
    *span = (km_span){*next, 0};
    *next += count;
}

static void append(const km_indices *list, km_span *span, uint32_t item) {
    KM_ASSERT(span->first + span->count < list->capacity);
    list->items[span->first + span->count++] = item;
}

static void make_spinners(km_world *world, km_region_plan *plan) {
    km_solver *solver = &world->solver;
    plan->spinners.first = solver->spinners.count;
    for (uint32_t i = 0; i < plan->members.count; i++) {
        const uint32_t index = solver->members.items[plan->members.first + i];
        km_body_schedule *schedule = &solver->schedules.items[index];
        if (!schedule->spins)
            continue;
        const km_body_record *body = world_body(world, world->awake.items[index - 1]);
        const km_spinner spinner = km_make_spinner(body, index);
        schedule->spinner = solver->spinners.count;
        schedule->swing = km_spinner_swing(&spinner, body, solver->time_step / 2);
        KM_PUSH(solver->spinners) = spinner;
        plan->spinners.count++;
    }
}

void km_plan_regions(km_world *world) {
    km_solver *solver = &world->solver;
    choose_regions(world);
    for (uint32_t i = 0; i < solver->entries.count; i++)
        plan_of(world, solver->entries.items[i].bodies[1])->contacts.count++;
    for (uint32_t i = 0, members = 0, contacts = 0, joints = 0; i < solver->regions.count; i++) {
        place(&solver->regions.items[i].members, &members);
        place(&solver->regions.items[i].contacts, &contacts);
        place(&solver->regions.items[i].joints, &joints);
    }

    for (uint32_t i = 1; i < solver->bodies.count; i++)
        if (solver->schedules.items[i].mass > 0)
            append(&solver->members, &plan_of(world, i)->members, i);
    for (uint32_t i = 0; i < solver->entries.count; i++)
        append(&solver->contact_order,
               &plan_of(world, solver->entries.items[i].bodies[1])->contacts, i);
    for (uint32_t i = 0; i < solver->joints.count; i++) {
        const km_joint_link *link = &solver->joints.items[i].link;
        append(&solver->joint_order, &plan_of(world, link->bodies[link->fixed[0]])->joints, i);
    }
    for (uint32_t i = 0; i < solver->regions.count; i++)
        make_spinners(world, &solver->regions.items[i]);
}
