// Keeps the staging world, and swaps its records with the real world's.
#include "snapshot/state/staging_world.h"

#include "dynamics/objects/block_edits.h"
#include "dynamics/objects/edits.h"

bool km_begin_staging(km_transfer *t) {
    km_world *world = t->def.world;
    if (!world)
        return true;
    if (!world->staging_world) {
        km_world_def def = km_world_def_default();
        def.allocator = &world->allocator;
        def.time_step = world->time_step;
        if (!archive_has_memory(&t->archive,
                                km_world_create(&def, &world->staging_world, NULL) == KM_OK))
            return false;
    }
    t->world = world->staging_world;
    t->world->handles = world->handles;
    return true;
}

void km_clear_staging(km_transfer *t) {
    km_world *w = t->world;
    if (!w)
        return;
    for (uint32_t i = 0; i < w->colliders.count; i++)
        km_shape_release(world_collider(w, i)->shape);
    w->bodies.count = w->colliders.count = w->joints.count = w->vehicles.count = 0;
    w->contacts.count = w->contacts.free_list.count = w->active.count = 0;
    w->manifolds.count = w->manifolds.free_list.count = w->wheels.count =
        w->wheels.free_list.count = 0;
    w->move_buffer.count = w->to_wake.count = 0;
    w->moving_count = w->overflow_bound = w->reported_count = w->features = 0;
    w->sleep_threshold = (km_sleep_threshold){0, 0};
}

void km_reserve_for_install(km_transfer *t) {
    km_world *world = t->def.world, *staged = t->world;
    uint32_t counts[KM_LAYER_COUNT] = {0};
    for (uint32_t i = 0; i < staged->colliders.count; i++)
        if (world_has_collider(staged, i) &&
            !(world_has_collider(world, i) &&
              world_proxy(world, i)->layer == world_proxy(staged, i)->layer))
            counts[world_proxy(staged, i)->layer]++;
    bool enough = KM_RESERVE(&world->allocator, world->edits, staged->bodies.count) &&
                  KM_RESERVE(&world->allocator, world->moved, staged->bodies.count) &&
                  KM_RESERVE_MORE(&world->allocator, staged->pending_ends, staged->reported_count);
    for (int layer = 0; layer < KM_LAYER_COUNT; layer++)
        enough = enough && km_space_reserve(&world->space, &world->allocator, (km_layer)layer,
                                            counts[layer], staged->colliders.count);
    archive_has_memory(&t->archive, enough);
}

static void list_moved(km_world *world, const km_world *staged) {
    world->events.count = world->moved.count = 0;
    for (uint32_t i = 0; i < staged->bodies.count; i++) {
        km_body_record *body = world_body(staged, i);
        const km_body_record *now = world_has_body(world, i) ? world_body(world, i) : NULL;
        if (body->generation == 0)
            continue;
        body->listed_as_moved = !now || now->generation != body->generation || body_is_awake(now) ||
                                body_is_awake(body) ||
                                !pose_equals(body_pose(now), body_pose(body));
        if (body->listed_as_moved)
            KM_PUSH(world->moved) = body_handle(staged, i);
    }
}

// The trees are edited and not rebuilt, so unmoved static colliders cost next to nothing.
static void install_colliders(km_world *world, km_world *staged) {
    for (uint32_t i = 0; i < maxu(world->colliders.count, staged->colliders.count); i++)
        km_space_replace(&world->space, i, world_has_collider(world, i),
                         world_has_collider(staged, i) ? world_proxy(staged, i) : NULL);
    KM_SWAP(world->colliders, staged->colliders);
    KM_SWAP(world->block_watches, staged->block_watches);
    world->first_block_map = world->last_block_map = KM_NONE;
    for (uint32_t i = 0; i < world->colliders.count; i++) {
        if (!shape_voxels(world_collider(world, i)->shape))
            continue;
        const uint64_t pending_edits = world_block_watch(world, i)->version;
        km_watch_blocks(world, i);
        world_block_watch(world, i)->version -= pending_edits;
    }
}

void km_install_world(km_transfer *t) {
    km_world *world = t->def.world, *staged = t->world;
    km_forget_all_edits(world);
    list_moved(world, staged);
    install_colliders(world, staged);
    KM_SWAP(world->bodies, staged->bodies);
    KM_SWAP(world->fixed_masses, staged->fixed_masses);
    KM_SWAP(world->effects, staged->effects);
    KM_SWAP(world->gravity_fields, staged->gravity_fields);
    KM_SWAP(world->local_gravities, staged->local_gravities);
    KM_SWAP(world->contacts, staged->contacts);
    KM_SWAP(world->collider_links, staged->collider_links);
    KM_SWAP(world->manifolds, staged->manifolds);
    KM_SWAP(world->joints, staged->joints);
    KM_SWAP(world->vehicles, staged->vehicles);
    KM_SWAP(world->wheels, staged->wheels);
    KM_SWAP(world->ignored_pairs, staged->ignored_pairs);
    KM_SWAP(world->targets, staged->targets);
    KM_SWAP(world->awake, staged->awake);
    KM_SWAP(world->active, staged->active);
    KM_SWAP(world->move_buffer, staged->move_buffer);
    KM_SWAP(world->to_wake, staged->to_wake);
    KM_SWAP(world->pending_ends, staged->pending_ends);
    world->gravity = staged->gravity;
    world->sleep_threshold = staged->sleep_threshold;
    world->features |= staged->features;
    world->unspent_time = staged->unspent_time;
    world->interpolating = staged->interpolating;
    world->step_count = staged->step_count;
    world->overflow_bound = staged->overflow_bound;
    world->most_joint_rows = maxu(world->most_joint_rows, staged->most_joint_rows);
    world->moving_count = staged->moving_count;
    world->reported_count = staged->reported_count;
    if (world->shares_handles || staged->handles.last_generation > world->handles.last_generation)
        world->handles = staged->handles;
}
