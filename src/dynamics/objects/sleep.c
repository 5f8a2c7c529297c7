// Wakes sleeping islands, and keeps the list of awake bodies. step/islands.c puts them to sleep.
#include "dynamics/objects/sleep.h"

#include "dynamics/objects/contact.h"

void km_wake(km_world *world, km_body_record *body) {
    if (body->type == KM_STATIC || body->disabled)
        return;
    body->sleep_time = 0;
    while (!body_is_awake(body)) {
        KM_ASSERT(body->generation != 0 && body->type != KM_STATIC);
        body->awake_index = world->awake.count;
        KM_PUSH(world->awake) = body_index(world, body);
        body->sleep_time = 0;
        KM_EACH_CONTACT_EDGE (edge, world, body)
            km_activate_contact(world, edge_contact(edge));

        uint32_t next = body->next_sleeper;
        body->next_sleeper = body_index(world, body);
        body = world_body(world, next);
    }
}

void km_remove_from_awake(km_world *world, km_body_record *body) {
    if (!body_is_awake(body))
        return;
    KM_ASSERT(world->awake.items[body->awake_index] == body_index(world, body));
    uint32_t last = world->awake.items[--world->awake.count];
    world->awake.items[body->awake_index] = last;
    world_body(world, last)->awake_index = body->awake_index;
    body->awake_index = KM_NONE;
}

void km_wake_jointed(km_world *world, const km_body_record *body) {
    KM_EACH_JOINT_EDGE (edge, world, body) {
        km_body_record *other = jointed_body(world, edge);
        if (other && other->type == KM_DYNAMIC && !body_is_awake(other))
            km_wake(world, other);
    }
}

void km_wake_through_joints(km_world *world) {
    for (uint32_t i = 0; world->joints.count > 0 && i < world->awake.count &&
                         world->awake.count < world->moving_count;
         i++) {
        const km_body_record *body = world_body(world, world->awake.items[i]);
        if (body->type == KM_DYNAMIC || body_has_velocity(body))
            km_wake_jointed(world, body);
    }
}

km_status km_check_sleep_threshold(km_sleep_threshold threshold, const char *owner,
                                   km_error *error) {
    if (km_check_range(threshold.speed, 0, KM_MAX_SPEED, "sleep speed", error) == KM_OK &&
        km_check_range(threshold.time, 0, INFINITY, "sleep time", error) == KM_OK)
        return KM_OK;
    km_add_context(error, "%s", owner);
    return KM_INVALID_ARGUMENT;
}
