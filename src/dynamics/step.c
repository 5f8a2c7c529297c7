// A step has two halves. The first finds contacts and gets all the memory that the second needs; it
// touches only caches, so it can fail and be run again. The second changes what users see.
#include "dynamics/world.h"

static bool prepare(km_world *world) {
    km_space_tidy(&world->space);
    km_notice_block_edits(world);
    return km_find_pairs(world) && km_update_contacts(world) && km_reserve_events(world) &&
           KM_RESERVE(&world->allocator, world->islands, world->moving_count) &&
           KM_RESERVE(&world->allocator, world->threatened, world->moving_count) &&
           km_solver_reserve(&world->solver, &world->allocator, world->moving_count,
                             KM_POOL_USED(world->manifolds), world->crowding,
                             KM_POOL_USED(world->joints) + KM_POOL_USED(world->wheels));
}

// Contacts with a sleeping body are left out, since whatever could disturb it has woken it.
static void solve(km_world *world) {
    for (uint32_t i = 0; i < world->active.count; i++) {
        const km_contact *contact = world_contact(world, world->active.items[i]);
        if (contact->first_manifold == KM_NONE)
            continue;
        const km_body_record *a = world_body(world, contact->bodies[0]);
        const km_body_record *b = world_body(world, contact->bodies[1]);
        KM_EACH_MANIFOLD (index, world, contact)
            if (body_is_awake(b) && !world_manifold(world, index)->hidden)
                km_solver_add(&world->solver, world_manifold(world, index),
                              solver_row_of(a->awake_index), solver_row_of(b->awake_index),
                              a->type == KM_DYNAMIC);
    }
    km_add_joints(world);
    km_add_wheels(world);
    km_solver_run(&world->solver);
}

static void finish_ties(km_world *world) {
    for (uint32_t i = 0; i < world->solver.ties.count; i++) {
        const km_tie *tie = &world->solver.ties.items[i];
        (tie->joint ? km_finish_joint : km_finish_wheel)(world, tie);
    }
}

static void advance(km_world *world) {
    // After a step that failed, the list may name a body that has since been destroyed.
    for (uint32_t i = 0; i < world->to_wake.count; i++)
        if (world_body(world, world->to_wake.items[i])->generation != 0)
            km_wake(world, world_body(world, world->to_wake.items[i]));
    world->to_wake.count = 0;
    km_wake_through_joints(world);
    km_find_wheel_grounds(world);
    km_hide_seams(world);

    km_begin_motion(world);
    solve(world);
    km_report_contacts(world);
    km_finish_motion(world);
    finish_ties(world);
    km_stop_tunnelling(world);
    km_report_moved(world);
    km_put_islands_to_sleep(world);
    world->step_count++;
}

static void clear_forces(km_world *world) {
    for (uint32_t i = 0; i < world->awake.count; i++) {
        km_body_record *body = world_body(world, world->awake.items[i]);
        body->force = body->torque = VEC3_ZERO;
    }
}

km_status km_world_step(km_world *world, km_error *error) {
    KM_REQUIRE(world, "world", error);
    km_steer(world, 1);
    if (!prepare(world))
        return KM_NO_MEMORY(error, "step");
    km_clear_reports(world);
    advance(world);
    clear_forces(world);
    world->interpolating = false;
    return KM_OK;
}

km_frame km_plan_frame(const km_world *world, double seconds) {
    // Frames exactly one step long must not drift into taking none and then two.
    double in_steps = (world->unspent_time + seconds) / world->time_step;
    double whole = floor(in_steps + 1e-6);
    return (km_frame){(uint32_t)mind(whole, world->max_steps),
                      maxd(in_steps - whole, 0) * world->time_step};
}

km_status km_world_update(km_world *world, double seconds, km_error *error) {
    KM_REQUIRE(world, "world", error);
    KM_TRY(km_check_range(seconds, 0, KM_MAX_FRAME, "update: seconds", error));
    km_frame frame = km_plan_frame(world, seconds);
    if (frame.steps > 0)
        km_steer(world, frame.steps);
    if (!(frame.steps > 0 ? prepare(world)
                          : KM_RESERVE(&world->allocator, world->moved, world->moving_count)))
        return KM_NO_MEMORY(error, "update");
    km_clear_reports(world);
    world->unspent_time = frame.unspent_time;
    world->interpolating = true;

    bool enough = true;
    for (uint32_t i = 0; i < frame.steps && enough; i++) {
        enough = i == 0 || prepare(world);
        if (enough)
            advance(world);
    }
    km_report_moved(world);
    clear_forces(world);
    return enough ? KM_OK : KM_NO_MEMORY(error, "update");
}
