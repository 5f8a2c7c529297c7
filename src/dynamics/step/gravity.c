// Combines the fields of the gravity volumes that each body is in.
#include "dynamics/step/gravity.h"

#include "base/hash.h"
#include "base/sort.h"
#include "dynamics/objects/gravity_field.h"

bool km_reserve_gravities(km_world *world) {
    return !(world->features & KM_COLLIDER_GRAVITY) ||
           (KM_RESERVE(&world->allocator, world->volume_order, world->contacts.count) &&
            KM_EXTEND(&world->allocator, world->local_gravities, world->bodies.count));
}

// A number that is the same for the colliders of one volume.
static uint32_t volume_hash(const km_world *world, uint32_t collider) {
    return (uint32_t)hash_bytes(hash_mix(1, world_collider(world, collider)->body),
                                &world->gravity_fields.items[collider], KM_GRAVITY_FIELD_BYTES);
}

static bool are_one_volume(const km_world *world, uint32_t a, uint32_t b) {
    return world_collider(world, a)->body == world_collider(world, b)->body &&
           gravity_fields_equal(&world->gravity_fields.items[a], &world->gravity_fields.items[b]);
}

// Fills `volume_order` with one collider of each volume that a body overlaps, by falling priority.
static void list_volumes(km_world *world, const km_body_record *body) {
    km_keys *order = &world->volume_order;
    order->count = 0;
    KM_EACH_CONTACT_EDGE (edge, world, body) {
        const km_contact *contact = world_contact(world, edge_contact(edge));
        const uint32_t other = contact->colliders[1 - edge_side(edge)];
        if (contact->overlapping && world_collider(world, other)->features & KM_COLLIDER_GRAVITY)
            KM_PUSH(*order) = key_of(volume_hash(world, other), other);
    }
    km_sort_keys(order->items, order->count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < order->count; i++) {
        const uint32_t collider = key_low(order->items[i]);
        const int64_t priority = world->gravity_fields.items[collider].priority;
        if (kept == 0 || !are_one_volume(world, key_low(order->items[kept - 1]), collider))
            order->items[kept++] = key_of((uint32_t)(INT32_MAX - priority), collider);
    }
    order->count = kept;
    km_sort_keys(order->items, order->count);
}

// The substeps move a body as if its whole change of velocity came at one moment of the step.
// Reading a field where the body then is makes the step symplectic, so that orbits do not grow.
static vec3 pull_of(const km_world *world, uint32_t collider, const km_body_record *body) {
    const float lead = (float)world->time_step * (KM_SUBSTEPS - 1) / (2 * KM_SUBSTEPS);
    const km_body_record *owner = world_body(world, world_collider(world, collider)->body);
    const vec3 velocity = v3_sub(body->velocity.linear, body_velocity_at(owner, body->center)),
               point = v3_add_scaled(d3_between(owner->origin, body->center), velocity, lead);
    return quat_rotate(owner->rotation, km_gravity_field_at(&world->gravity_fields.items[collider],
                                                            quat_unrotate(owner->rotation, point)));
}

static vec3 combine_volumes(const km_world *world, const km_body_record *body) {
    vec3 sum = VEC3_ZERO;
    for (uint32_t i = 0; i < world->volume_order.count; i++) {
        const uint32_t collider = key_low(world->volume_order.items[i]);
        const km_gravity_field *field = &world->gravity_fields.items[collider];
        sum = v3_add(field->replace ? VEC3_ZERO : sum, pull_of(world, collider, body));
        if (field->stop)
            return sum;
    }
    return v3_add(sum, world->gravity);
}

void km_find_gravities(km_world *world) {
    for (uint32_t i = 0; world->features & KM_COLLIDER_GRAVITY && i < world->awake.count; i++) {
        km_body_record *body = world_body(world, world->awake.items[i]);
        body->in_gravity_volume = false;
        if (body->type != KM_DYNAMIC || body->is_player)
            continue;
        list_volumes(world, body);
        body->in_gravity_volume = world->volume_order.count > 0;
        world->local_gravities.items[world->awake.items[i]] =
            v3_limit(combine_volumes(world, body), KM_MAX_GRAVITY);
    }
}
