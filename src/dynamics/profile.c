#include "dynamics/world.h"

#define BYTES(array) ((size_t)(array).capacity * sizeof(*(array).items))
#define POOL_BYTES(pool) (BYTES(pool) + BYTES((pool).spare))

static size_t body_bytes(const km_world *w) {
    size_t bytes = POOL_BYTES(w->bodies) + POOL_BYTES(w->colliders) + BYTES(w->space.items) +
                   BYTES(w->awake) + BYTES(w->to_pair) + BYTES(w->islands) + BYTES(w->threatened) +
                   BYTES(w->moved) + BYTES(w->solver.bodies);
    for (const km_dynamic_tree *tree = w->space.trees; tree < w->space.trees + KM_LAYER_COUNT;
         tree++)
        bytes += BYTES(tree->nodes) + BYTES(tree->homes) + BYTES(tree->items);
    return bytes;
}

static size_t contact_bytes(const km_world *w) {
    const km_solver *s = &w->solver;
    return POOL_BYTES(w->contacts) + POOL_BYTES(w->manifolds) + BYTES(w->active) + BYTES(w->notes) +
           BYTES(w->new_pairs) + BYTES(w->to_wake) + BYTES(w->on_seams) + BYTES(w->ends) +
           BYTES(w->events) + BYTES(s->jobs) + BYTES(s->order) + BYTES(s->batches) +
           BYTES(s->constraints);
}

static size_t other_bytes(const km_world *w) {
    const km_solver *s = &w->solver;
    return sizeof(*w) + POOL_BYTES(w->joints) + POOL_BYTES(w->vehicles) + POOL_BYTES(w->wheels) +
           BYTES(w->exceptions) + BYTES(w->targets) + BYTES(s->ties) + BYTES(s->tie_keys) +
           BYTES(s->tie_batches) + BYTES(s->locks) + BYTES(s->run);
}

km_status km_world_get_profile(const km_world *world, km_profile *given, km_error *error) {
    KM_REQUIRE(world, "world", error);
    km_profile profile = world->times;
    profile.size = sizeof(profile);
    profile.bodies = KM_POOL_USED(world->bodies);
    profile.awake_bodies = world->awake.count;
    profile.colliders = KM_POOL_USED(world->colliders);
    profile.joints = KM_POOL_USED(world->joints);
    profile.pairs = KM_POOL_USED(world->contacts);
    profile.active_pairs = world->active.count;
    profile.contacts = KM_POOL_USED(world->manifolds);
    profile.body_bytes = body_bytes(world);
    profile.contact_bytes = contact_bytes(world);
    profile.bytes = 0;
    for (; world; world = world->understudy)
        profile.bytes += body_bytes(world) + contact_bytes(world) + other_bytes(world);
    return km_write_def(&profile, given, "profile", error);
}
