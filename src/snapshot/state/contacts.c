// Checks restored contacts, or rebuilds them from the list of pairs that are owed an end event.
#include "snapshot/state/contacts.h"

#include "base/sort.h"
#include "dynamics/objects/contact.h"
#include "dynamics/objects/events.h"
#include "dynamics/objects/pair_filter.h"
#include "dynamics/objects/proxy.h"
#include "dynamics/step/broad_phase.h"
#include "dynamics/step/narrow_phase.h"
#include "dynamics/step/seams.h"

void km_gather_begun_pairs(km_transfer *t) {
    const km_world *world = t->world;
    t->has_begun_pairs = true;
    if (!archive_has_memory(
            &t->archive, KM_RESERVE(t->archive.allocator, t->begun_pairs, world->reported_count)))
        return;
    for (uint32_t i = 0; i < world->contacts.count; i++) {
        const km_contact *contact = world_contact(world, i);
        if (world_has_contact(world, i) && contact->reported)
            KM_PUSH(t->begun_pairs) = key_of(contact->colliders[0], contact->colliders[1]);
    }
}

static void link_contact(km_archive *a, km_world *world, km_contact *contact) {
    for (int side = 0; side < 2; side++) {
        if (!archive_require(a, world_has_collider(world, contact->colliders[side]), "collider"))
            return;
        contact->bodies[side] = world_collider(world, contact->colliders[side])->body;
        contact->sensor |= world_collider(world, contact->colliders[side])->sensor;
    }
    archive_require(a,
                    contact->bodies[0] != contact->bodies[1] &&
                        !(pair_features(world, contact->colliders) & KM_COLLIDER_DISABLED) &&
                        (contact->sensor
                             ? contact->manifold_count == 0
                             : world_body(world, contact->bodies[1])->type == KM_DYNAMIC),
                    "collider");
    const uint32_t manifold_count = contact->manifold_count;
    contact->manifold_count = 0;
    km_count_manifolds(world, contact, manifold_count);
    contact->active_index = contact->surplus = KM_NONE;
    world->reported_count += contact->reported;
}

// Checks a body's list of contacts and fills in its back links. `left` counts edges down.
static void link_edges(km_archive *a, km_world *world, uint32_t body, uint32_t *left) {
    uint32_t previous = KM_NONE;
    KM_EACH_CONTACT_EDGE (edge, world, world_body(world, body)) {
        km_contact *contact = world_has_contact(world, edge_contact(edge))
                                  ? world_contact(world, edge_contact(edge))
                                  : NULL;
        const bool linked =
            contact && contact->bodies[edge_side(edge)] == body && (*left)-- > 0 &&
            (contact->active_index != KM_NONE || !body_is_awake(world_body(world, body)));
        if (!archive_require(a, linked, "its list of contacts") || !linked)
            return;
        contact->previous[edge_side(edge)] = previous;
        previous = edge;
    }
}

void km_link_contacts(km_transfer *t) {
    km_archive *a = &t->archive;
    km_world *world = t->world;
    for (uint32_t i = 0; i < world->contacts.count && archive_enter(a, "contact", i); i++)
        if (world_has_contact(world, i))
            link_contact(a, world, world_contact(world, i));
    for (uint32_t i = 0; i < world->active.count && archive_enter(a, "active contact", i); i++)
        if (archive_require(a, world_has_contact(world, world->active.items[i]), "index"))
            world_contact(world, world->active.items[i])->active_index = i;
    uint32_t left = 2 * KM_SLOTS_USED(world->contacts);
    for (uint32_t i = 0; i < world->bodies.count && archive_enter(a, "body", i); i++)
        if (world_has_body(world, i))
            link_edges(a, world, i, &left);
    t->has_contacts = archive_require(a, left == 0, "its list of contacts");
}

// Whether a contact can be used with its colliders' shapes, whose triangles it names by number.
static bool fits_shapes(const km_world *world, const km_contact *contact) {
    const km_shape *a = world_collider(world, contact->colliders[0])->shape;
    KM_EACH_MANIFOLD (index, world, contact)
        if (shape_has_triangles(a) &&
            !km_surface_has_triangle(a, world_manifold(world, index)->triangle))
            return false;
    return shape_is_convex(world_collider(world, contact->colliders[1])->shape);
}

// A pair that was listed twice, in either order, would get two contacts.
static void check_begun_pairs_differ(km_transfer *t) {
    km_archive *a = &t->archive;
    km_keys sorted = {0};
    if (!archive_has_memory(a, KM_RESERVE(a->allocator, sorted, t->begun_pairs.count)))
        return;
    for (uint32_t i = 0; i < t->begun_pairs.count; i++) {
        const uint32_t first = key_high(t->begun_pairs.items[i]),
                       second = key_low(t->begun_pairs.items[i]);
        KM_PUSH(sorted) = key_of(minu(first, second), maxu(first, second));
    }
    km_sort_keys(sorted.items, sorted.count);
    for (uint32_t i = 1; i < sorted.count; i++)
        archive_require(a, sorted.items[i - 1] != sorted.items[i], "the list of begun pairs");
    km_free(a->allocator, sorted.items);
}

void km_decide_on_contacts(km_transfer *t) {
    km_archive *a = &t->archive;
    const km_world *world = t->world;
    bool keep = t->has_contacts && t->missing_shapes.count == 0;
    for (uint32_t i = 0; keep && a->untrusted && i < world->contacts.count; i++)
        keep = !world_has_contact(world, i) || fits_shapes(world, world_contact(world, i));
    if (keep)
        return;
    if (t->has_contacts && !t->has_begun_pairs)
        km_gather_begun_pairs(t);
    t->has_contacts = false;
    if (a->untrusted && archive_ok(a))
        check_begun_pairs_differ(t);

    // Events hold handles, which stay meaningful when refitting frees and reuses colliders' slots.
    archive_has_memory(a, KM_RESERVE(a->allocator, t->owed_ends, t->begun_pairs.count));
    for (uint32_t i = 0; i < t->begun_pairs.count && archive_enter(a, "begun pair", i); i++) {
        const uint32_t first = key_high(t->begun_pairs.items[i]),
                       second = key_low(t->begun_pairs.items[i]);
        if (archive_require(a,
                            world_has_collider(world, first) && world_has_collider(world, second),
                            "collider"))
            KM_PUSH(t->owed_ends) = km_end_event(world, first, second);
    }
}

static void clear_contacts(km_world *world) {
    world->contacts.count = world->contacts.free_list.count = 0;
    world->manifolds.count = world->manifolds.free_list.count = 0;
    world->active.count = world->to_wake.count = 0;
    world->overflow_bound = world->reported_count = 0;
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        world_body(world, i)->first_contact = KM_NONE;
        world_body(world, i)->manifold_count = 0;
    }
}

static bool collider_exists(const km_world *world, km_collider collider) {
    return km_collider_get_body(world, collider).id != 0;
}

// Makes a begun pair's contact again. A pair that can no longer have one ends in the next step.
static void restore_begun_pair(km_world *world, uint64_t pair, const km_event *end) {
    if (!collider_exists(world, end->colliders[0]) || !collider_exists(world, end->colliders[1]) ||
        !km_may_collide(world, key_high(pair), key_low(pair)) ||
        !aabb_overlaps(world_collider(world, key_high(pair))->paired_box,
                       world_collider(world, key_low(pair))->paired_box)) {
        KM_PUSH(world->pending_ends) = *end;
        return;
    }
    world_contact(world, km_create_contact(world, key_high(pair), key_low(pair)))->reported = true;
    world->reported_count++;
}

// Lists for waking the sleepers whose contacts have ended since the last step, since those may have
// held them up. False if there is no memory.
static bool list_unsupported(km_world *world) {
    if (!KM_RESERVE_MORE(&world->allocator, world->to_wake,
                         2 * (uint64_t)world->pending_ends.count))
        return false;
    for (uint32_t i = 0; i < world->pending_ends.count; i++) {
        const km_event *end = &world->pending_ends.items[i];
        for (int side = 0; side < 2 && end->kind == KM_CONTACT_END; side++) {
            const uint32_t index = handle_index(end->bodies[side].id);
            if (km_body_exists(world, end->bodies[side]) &&
                world_body(world, index)->type == KM_DYNAMIC &&
                !body_is_awake(world_body(world, index)))
                KM_PUSH(world->to_wake) = index;
        }
    }
    return true;
}

// Gives a collider its proxy. With no stored fat box it gets a fresh one, and is marked as
// refiltered so that the broad phase adds just the contacts that it lacks.
static void stage_proxy(km_world *world, uint32_t index, bool has_box) {
    km_collider_record *collider = world_collider(world, index);
    const km_body_record *body = world_body(world, collider->body);
    const km_posed_shape posed = {collider->shape, collider_pose(body, collider)};
    km_proxy *proxy = world_proxy(world, index);
    if (has_box) {
        *proxy = (km_proxy){.posed = posed, .box = proxy->box, .layer = layer_of(body->type)};
        // A snapshot does not say whether the broad phase has seen a static collider with no
        // contacts.
        if (body->type == KM_STATIC && collider->first_contact == KM_NONE &&
            !collider->in_move_buffer)
            collider->paired_box = AABB_EMPTY;
    } else {
        *proxy = km_make_proxy(posed, layer_of(body->type));
        collider->paired_box = proxy->box;
        collider->in_move_buffer = collider->refiltered = true;
    }
    if (collider->in_move_buffer)
        KM_PUSH(world->move_buffer) = index;
}

// Gives each collider its list of contacts, in the order of its body's.
static void link_to_colliders(km_world *world, const km_body_record *body) {
    uint32_t edge = KM_NONE;
    KM_EACH_COLLIDER (index, world, body)
        world_collider(world, index)->first_contact = KM_NONE;
    KM_EACH_CONTACT_EDGE (later, world, body)
        edge = later;
    for (; edge != KM_NONE;
         edge = world_contact(world, edge_contact(edge))->previous[edge_side(edge)])
        km_link_to_collider(world, edge);
}

void km_stage_contacts(km_transfer *t) {
    km_archive *a = &t->archive;
    km_world *world = t->world;
    const uint32_t count = world->colliders.count;
    if (!t->has_contacts)
        clear_contacts(world);
    if (!archive_has_memory(
            a, KM_RESERVE(a->allocator, world->space.proxies, count) &&
                   KM_RESERVE(a->allocator, world->move_buffer, count) &&
                   KM_RESERVE_MORE(a->allocator, world->pending_ends, t->owed_ends.count) &&
                   KM_RESERVE(a->allocator, world->collider_links,
                              2 * (uint64_t)world->contacts.count) &&
                   km_reserve_contacts(world, t->owed_ends.count)))
        return;
    for (uint32_t i = 0; i < world->bodies.count; i++)
        if (world_has_body(world, i))
            link_to_colliders(world, world_body(world, i));
    for (uint32_t i = 0; i < count; i++)
        if (world_has_collider(world, i))
            stage_proxy(world, i, t->has_contacts);
    for (uint32_t i = 0; i < t->owed_ends.count; i++)
        restore_begun_pair(world, t->begun_pairs.items[i], &t->owed_ends.items[i]);
    if (!t->has_contacts)
        archive_has_memory(a, list_unsupported(world));
}

// The least separation among a contact's manifolds; FLT_MAX if it has none.
static float least_separation(const km_world *world, const km_contact *contact, bool with_ghosts) {
    float least = FLT_MAX;
    KM_EACH_MANIFOLD (index, world, contact)
        if (with_ghosts || !world_manifold(world, index)->ghost)
            least = minf(least, manifold_separation(world_manifold(world, index)));
    return least;
}

// Whether a pair that had begun is clearly apart, or one that had not is clearly overlapping. Then
// something changed just before the save, or the shapes have changed since.
static bool has_changed(const km_world *world, const km_contact *contact) {
    return contact->reported ? least_separation(world, contact, true) > KM_CONTACT_END_DISTANCE
                             : least_separation(world, contact, false) < -KM_CONTACT_END_DISTANCE;
}

void km_find_dropped_contacts(km_transfer *t) {
    km_world *world = t->def.world;
    const uint32_t unsupported_count = world->to_wake.count;
    if (t->has_contacts || !km_find_pairs(world) || !km_update_contacts(world) ||
        !km_reserve_events(world))
        return;
    km_mark_ghost_contacts(world);
    // The narrow phase wakes the bodies of every new contact, but these are not really new.
    world->to_wake.count = unsupported_count;
    for (uint32_t i = 0; i < world->active.count; i++) {
        km_contact *contact = world_contact(world, world->active.items[i]);
        if (!t->has_begun_pairs) {
            // With no list to go by, the pairs that touch now are taken to have begun.
            contact->reported = contact->overlapping ||
                                least_separation(world, contact, false) <= KM_CONTACT_END_DISTANCE;
            world->reported_count += contact->reported;
        } else if (contact->sensor) {
            // The next step skips a contact with no awake body unless it is stale, and this one may
            // be owed an event.
            contact->stale = contact->overlapping != contact->reported;
        } else if (has_changed(world, contact)) {
            KM_PUSH(world->to_wake) = contact->bodies[1];
        }
    }
}
