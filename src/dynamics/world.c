// Creating and destroying a world, its settings, and the hash of its state.
#include "dynamics/world.h"

#include "dynamics/objects/edits.h"
#include "dynamics/objects/sleep.h"

km_status km_world_create(const km_world_def *given, km_world **world, km_error *error) {
    km_world_def def = km_world_def_default();
    km_allocator allocator;
    KM_REQUIRE(world, "world: the place for the result", error);
    if (given)
        KM_TRY(km_read_def(&def, given, "world", error));
    KM_TRY(km_choose_allocator(def.allocator, &allocator, error));
    KM_TRY(km_check_vector(def.gravity, KM_MAX_GRAVITY, "world: gravity", error));
    KM_TRY(km_check_range(def.time_step, 1e-5, 1, "world: time_step", error));
    KM_TRY(km_check_range(def.max_steps, 1, UINT32_MAX, "world: max_steps", error));
    KM_TRY(km_check_range(def.hit_speed, 0, FLT_MAX, "world: hit_speed", error));
    KM_TRY(km_check_range(def.simd, KM_SIMD_WIDEST, KM_SIMD_128, "world: simd", error));
    KM_TRY(km_check_range(def.handle_tag, 0, KM_MAX_HANDLE_TAG, "world: handle_tag", error));

    km_tasks tasks;
    KM_TRY(km_choose_tasks(def.tasks, &tasks, error));

    km_world *made = KM_NEW(&allocator, km_world);
    if (!made)
        return KM_NO_MEMORY(error, "world");
    made->allocator = allocator;
    made->tasks = tasks;
    made->shares_handles = def.handle_tag != 0;
    made->handles =
        made->shares_handles ? (km_handle_source){def.handle_tag, 0} : handle_source_new();
    made->gravity = def.gravity;
    made->time_step = def.time_step;
    made->max_steps = def.max_steps;
    made->hit_speed = def.hit_speed;
    made->sleep = def.sleep;
    made->first_block_map = made->last_block_map = KM_NONE;
    km_space_init(&made->space);
    km_solver_init(&made->solver, def.simd, (float)def.time_step);
    *world = made;
    return KM_OK;
}

void km_world_destroy(km_world *world) {
    if (!world)
        return;
    const km_allocator allocator = world->allocator;
    weak_refs_expire(&world->referrers);
    km_world_destroy(world->staging_world);
    for (uint32_t i = 0; i < world->colliders.count; i++)
        km_shape_release(world_collider(world, i)->shape);
    km_forget_all_edits(world);
    km_free(&allocator, world->edits.items);
    km_free(&allocator, world->block_watches.items);
    km_free(&allocator, world->fixed_masses.items);
    km_free(&allocator, world->effects.items);
    km_free(&allocator, world->gravity_fields.items);
    km_free(&allocator, world->local_gravities.items);
    km_free(&allocator, world->volume_order.items);
    km_free(&allocator, world->collider_links.items);
    KM_SLOTS_FREE(&allocator, world->bodies);
    KM_SLOTS_FREE(&allocator, world->colliders);
    KM_SLOTS_FREE(&allocator, world->contacts);
    KM_SLOTS_FREE(&allocator, world->manifolds);
    KM_SLOTS_FREE(&allocator, world->joints);
    KM_SLOTS_FREE(&allocator, world->vehicles);
    KM_SLOTS_FREE(&allocator, world->wheels);
    km_space_free(&world->space, &allocator);
    km_solver_free(&world->solver, &allocator);
    void *arrays[] = {world->ignored_pairs.items,
                      world->targets.items,
                      world->awake.items,
                      world->active.items,
                      world->move_buffer.items,
                      world->pending_ends.items,
                      world->new_pairs.items,
                      world->to_wake.items,
                      world->seam_contacts.items,
                      world->events.items,
                      world->moved.items,
                      world->islands.items,
                      world->island_of.items,
                      world->motions.items,
                      world->late_impacts.items,
                      world->impact_order.items,
                      world->redirected.items,
                      world->contact_updates.items,
                      world};
    for (size_t i = 0; i < KM_COUNT_OF(arrays); i++)
        km_free(&allocator, arrays[i]);
}

static void wake_all(km_world *world) {
    for (uint32_t i = 0; i < world->bodies.count; i++)
        if (world_body(world, i)->generation != 0)
            km_wake(world, world_body(world, i));
}

km_status km_world_set_gravity(km_world *world, km_vec3 gravity, km_error *error) {
    KM_REQUIRE(world, "world", error);
    KM_TRY(km_check_vector(gravity, KM_MAX_GRAVITY, "world: gravity", error));
    world->gravity = gravity;
    wake_all(world);
    return KM_OK;
}

km_status km_world_set_sleep_threshold(km_world *world, km_sleep_threshold threshold,
                                       km_error *error) {
    KM_REQUIRE(world, "world", error);
    KM_TRY(km_check_sleep_threshold(threshold, "world", error));
    world->sleep_threshold = threshold;
    wake_all(world);
    return KM_OK;
}

km_sleep_threshold km_world_get_sleep_threshold(const km_world *world) {
    return world ? world->sleep_threshold : (km_sleep_threshold){0, 0};
}

km_status km_world_set_contact_hook(km_world *world, km_contact_hook hook, km_error *error) {
    KM_REQUIRE(world, "world", error);
    world->contact_hook = hook;
    return KM_OK;
}

km_vec3 km_world_get_gravity(const km_world *world) { return world ? world->gravity : VEC3_ZERO; }

double km_world_get_time_step(const km_world *world) { return world ? world->time_step : 0; }

uint64_t km_world_get_step_count(const km_world *world) { return world ? world->step_count : 0; }

const char *km_world_get_simd_name(const km_world *world) {
    return world ? world->solver.kernel->name : "";
}

static uint64_t hash_vector(uint64_t hash, vec3 v) { return hash_floats(hash, &v, 3); }

uint64_t km_world_get_hash(const km_world *world) {
    uint64_t hash = 1;
    for (uint32_t i = 0; world && i < world->bodies.count; i++) {
        const km_body_record *body = world_body(world, i);
        if (body->generation == 0)
            continue;
        hash = hash_double(hash_double(hash, body->origin.x), body->origin.y);
        hash = hash_float(hash_double(hash, body->origin.z), body->rotation.w);
        hash = hash_vector(hash, quat_vector(body->rotation));
        hash = hash_vector(hash_vector(hash, body->velocity.linear), body->velocity.angular);
        hash = hash_mix(hash, body_is_awake(body));
    }
    return hash;
}
