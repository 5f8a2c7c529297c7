// Turns contacts' states into begin, hit, end and sensor events, and lists the bodies that moved.
#include "dynamics/objects/events.h"

#include "base/hot.h"
#include "base/prefetch.h"
#include "dynamics/objects/contact.h"

// Waking can make any contact active, and each gives at most two events in a step. A late impact
// gives at most three.
bool km_reserve_events(km_world *world) {
    const km_allocator *allocator = &world->allocator;
    uint64_t touching = (uint64_t)KM_SLOTS_USED(world->manifolds) + world->overlap_count;
    uint64_t ends = (uint64_t)world->pending_ends.count + world->reported_count + touching +
                    world->moving_count;
    return KM_RESERVE(allocator, world->pending_ends, ends) &&
           KM_RESERVE_MORE(allocator, world->events,
                           ends + touching + 2 * (uint64_t)world->moving_count +
                               KM_SLOTS_USED(world->joints)) &&
           KM_RESERVE(allocator, world->moved, world->moving_count);
}

// An event between two colliders. A sensor comes first, and otherwise A does.
static km_event event_between(const km_world *world, uint32_t a, uint32_t b, km_event_kind kind) {
    if (world_collider(world, b)->sensor)
        KM_SWAP(a, b);
    return (km_event){.kind = kind,
                      .bodies = {body_handle(world, world_collider(world, a)->body),
                                 body_handle(world, world_collider(world, b)->body)},
                      .colliders = {collider_handle(world, a), collider_handle(world, b)}};
}

static km_event event_for(const km_world *world, const km_contact *contact, km_event_kind kind) {
    return event_between(world, contact->colliders[0], contact->colliders[1], kind);
}

km_event km_end_event(const km_world *world, uint32_t collider_a, uint32_t collider_b) {
    const bool sensor =
        world_collider(world, collider_a)->sensor || world_collider(world, collider_b)->sensor;
    return event_between(world, collider_a, collider_b, sensor ? KM_SENSOR_EXIT : KM_CONTACT_END);
}

void km_report_end(km_world *world, km_contact *contact) {
    if (!contact->reported)
        return;
    KM_ASSERT(world->reported_count > 0);
    contact->reported = false;
    world->reported_count--;
    KM_PUSH(world->pending_ends) =
        km_end_event(world, contact->colliders[0], contact->colliders[1]);
}

static void report_begin(km_world *world, km_contact *contact, km_event event) {
    KM_ASSERT(!contact->reported);
    contact->reported = true;
    world->reported_count++;
    KM_PUSH(world->events) = event;
}

// A begin or hit event. Its point is the mean of the points that are about as deep as the deepest.
static km_event touch_event(const km_world *world, const km_contact *contact,
                            const km_manifold *manifold, km_event_kind kind) {
    vec3 sum = VEC3_ZERO;
    float count = 0, deepest = FLT_MAX;
    for (uint32_t i = 0; i < manifold->count; i++)
        deepest = minf(deepest, manifold->points[i].separation);
    for (uint32_t i = 0; i < manifold->count; i++)
        if (manifold->points[i].separation <= deepest + KM_MAX_SPECULATIVE_DISTANCE / 20) {
            sum = v3_add(sum, point_on_a(manifold->points[i], manifold->normal));
            count++;
        }
    const km_body_record *b = world_body(world, contact->bodies[1]);
    float seconds = manifold->impact_time * (float)world->time_step;
    vec3 approach = v3_scale(b->velocity.linear, seconds);
    km_event event = event_for(world, contact, kind);
    event.point = d3_offset(b->center, v3_add_scaled(approach, sum, 1 / count));
    event.normal = manifold->normal;
    event.speed = manifold->result.closing_speed;
    if (seconds > 0 && !b->in_contact && world_body(world, contact->bodies[0])->type == KM_STATIC) {
        // A body in flight goes on falling until the impact.
        vec3 velocity = v3_add_scaled(b->velocity.linear, gravity_at_body(world, b),
                                      b->gravity_scale * seconds);
        velocity = v3_add(velocity, v3_cross(b->velocity.angular, v3_scale(sum, 1 / count)));
        event.speed = maxf(event.speed, -v3_dot(velocity, event.normal));
    }
    KM_EACH_MANIFOLD (index, world, contact)
        event.impulse += world_manifold(world, index)->result.impulse;
    return event;
}

// The touching manifold with the highest closing speed, or NULL if none touches.
static const km_manifold *strongest_manifold(const km_world *world, const km_contact *contact) {
    const km_manifold *strongest = NULL;
    KM_EACH_MANIFOLD (index, world, contact) {
        const km_manifold *manifold = world_manifold(world, index);
        if (manifold_touches(manifold, contact->reported) &&
            (!strongest || manifold->result.closing_speed > strongest->result.closing_speed))
            strongest = manifold;
    }
    return strongest;
}

static void report_contact(km_world *world, km_contact *contact) {
    const km_manifold *strongest = strongest_manifold(world, contact);
    if (!strongest) {
        km_report_end(world, contact);
        return;
    }
    if (!contact->reported)
        report_begin(world, contact, touch_event(world, contact, strongest, KM_CONTACT_BEGIN));
    if (strongest->result.closing_speed > world->hit_speed)
        KM_PUSH(world->events) = touch_event(world, contact, strongest, KM_CONTACT_HIT);
}

static void publish_ends(km_world *world) {
    for (uint32_t i = 0; i < world->pending_ends.count; i++)
        KM_PUSH(world->events) = world->pending_ends.items[i];
    world->pending_ends.count = 0;
}

KM_INLINE void prefetch_ahead(const km_world *world, uint32_t at, uint32_t end) {
    if (at % KM_PREFETCH_BURST != 0 || at + 16 + KM_PREFETCH_BURST > end)
        return;
    for (uint32_t i = at + 16; i < at + 16 + KM_PREFETCH_BURST; i++)
        if (world->contact_updates.items[i].first_manifold != KM_NONE)
            prefetch(
                &world_manifold(world, world->contact_updates.items[i].first_manifold)->result);
}

// Most contacts have begun already and bear a load, which their one manifold's result shows.
KM_INLINE bool is_eventless(const km_world *world, uint32_t at) {
    const km_contact_update *update = &world->contact_updates.items[at];
    const km_manifold *strongest = world_manifold(world, update->first_manifold);
    if (update->point_count == 0 || !(strongest->result.impulse > 0))
        strongest = strongest_manifold(world, world_contact(world, world->active.items[at]));
    const bool reported = update->flags & KM_UPDATE_REPORTED;
    return strongest ? reported && strongest->result.closing_speed <= world->hit_speed : !reported;
}

static void mark_eventless(void *context, uint32_t first, uint32_t end) {
    const km_world *world = context;
    km_contact_update *updates = world->contact_updates.items;
    for (uint32_t i = first; i < end; i++) {
        prefetch_ahead(world, i, end);
        if (updates[i].first_manifold != KM_NONE && is_eventless(world, i))
            updates[i].flags |= KM_UPDATE_NO_EVENT;
    }
}

void km_report_contacts(km_world *world) {
    km_parallel_for(world->workers, world->contact_updates.count, KM_GRAIN_EVENTS, mark_eventless,
                    world);
    // Ends from before the step go first, since a pair that was reset may begin again in this step.
    publish_ends(world);
    for (uint32_t i = 0; i < world->active.count; i++) {
        km_contact *contact = world_contact(world, world->active.items[i]);
        if (i < world->contact_updates.count &&
            world->contact_updates.items[i].flags & KM_UPDATE_NO_EVENT)
            continue;
        if (!contact->sensor) {
            if (contact->first_manifold == KM_NONE ||
                body_is_awake(world_body(world, contact->bodies[1])))
                report_contact(world, contact);
        } else if (!contact->overlapping) {
            km_report_end(world, contact);
        } else if (!contact->reported) {
            report_begin(world, contact, event_for(world, contact, KM_SENSOR_ENTER));
        }
    }
    publish_ends(world);
}

// A pair that the broad phase has not found has no contact to owe it an end, so it ends at once.
void km_report_late_impact(km_world *world, const uint32_t colliders[2], km_event touch) {
    const uint32_t index = km_find_contact(world, colliders[0], colliders[1]);
    km_contact *contact = index == KM_NONE ? NULL : world_contact(world, index);
    bool swaps = contact && contact->colliders[0] != colliders[0];
    km_event event = event_between(world, colliders[swaps], colliders[!swaps], KM_CONTACT_BEGIN);
    event.point = touch.point;
    event.normal = swaps ? v3_neg(touch.normal) : touch.normal;
    event.speed = touch.speed;
    event.impulse = touch.impulse;
    if (!contact)
        KM_PUSH(world->events) = event;
    else if (!contact->reported)
        report_begin(world, contact, event);
    event.kind = KM_CONTACT_HIT;
    if (event.speed > world->hit_speed)
        KM_PUSH(world->events) = event;
    if (!contact)
        KM_PUSH(world->events) = km_end_event(world, colliders[0], colliders[1]);
}

void km_report_moved(km_world *world) {
    for (uint32_t i = 0; i < world->awake.count; i++) {
        km_body_record *body = world_body(world, world->awake.items[i]);
        if (!body->listed_as_moved)
            KM_PUSH(world->moved) = body_handle(world, world->awake.items[i]);
        body->listed_as_moved = true;
    }
}

void km_clear_reports(km_world *world) {
    for (uint32_t i = 0; i < world->moved.count; i++)
        world_body(world, handle_index(world->moved.items[i].id))->listed_as_moved = false;
    world->moved.count = world->events.count = 0;
}

km_events km_world_get_events(const km_world *world) {
    return (km_events){world ? world->events.items : NULL, world ? world->events.count : 0,
                       sizeof(km_event)};
}

const km_body *km_world_get_moved_bodies(const km_world *world, uint32_t *count) {
    if (count)
        *count = world ? world->moved.count : 0;
    return world ? world->moved.items : NULL;
}
